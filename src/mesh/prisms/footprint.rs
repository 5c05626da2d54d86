//! The outline of a cell seen from above, whole or cut at a border between levels.

use crate::grid::STEPS;
use crate::terrain::HexColumns;
use glam::{DVec3, IVec2};

/// A convex outline, counter-clockwise.
#[derive(Default)]
pub struct Footprint {
    /// Each corner's unit vector, and the column beyond the side that ends there. A cut has none.
    pub corners: Vec<(DVec3, Option<usize>)>,
}

impl Footprint {
    pub fn whole(&mut self, hex_columns: &HexColumns, column: usize) {
        let centre = hex_columns.spokes[column];
        let around = hex_columns.around(column);
        let pairs = around.iter().zip(around.iter().cycle().skip(1)).map(|(&a, &b)| (a as usize, b as usize));
        self.corners.clear();
        self.corners.extend(
            pairs.map(|(a, b)| ((centre + hex_columns.spokes[a] + hex_columns.spokes[b]).normalize(), Some(a))),
        );
    }

    /// The part of a border cell that lies within its patch.
    ///
    /// The neighbours in the patch form a fan. The outline runs from the middle of the side towards the first, through
    /// the corners between them, to the middle of the side towards the last, and back by the cell's centre.
    pub fn cut(&mut self, hex_columns: &HexColumns, column: usize, local: IVec2) {
        let neighbour = |turn: usize| HexColumns::index(local + STEPS[turn % 6]);
        let first = (0..6).find(|&turn| neighbour(turn).is_some() && neighbour(turn + 5).is_none()).unwrap_or(0);
        let fan: Vec<_> = (first..first + 6).map_while(neighbour).collect();
        let centre = hex_columns.spokes[column];
        let last = fan[fan.len() - 1];
        // Across an edge of the icosahedron, the middle of a side is not the middle of the step to the neighbour.
        // So it adds the side's two corners, each a sum of three spokes.
        let middle = |beyond: usize| {
            let around = hex_columns.around(column);
            let turn = around.iter().position(|&other| other as usize == beyond).unwrap_or(0);
            let flank = |turn: usize| hex_columns.spokes[around[turn % around.len()] as usize];
            (2.0 * (centre + hex_columns.spokes[beyond]) + flank(turn + 1) + flank(turn + around.len() - 1)).normalize()
        };
        self.corners.clear();
        self.corners.push((middle(fan[0]), None));
        for pair in fan.windows(2) {
            self.corners.push((
                (centre + hex_columns.spokes[pair[0]] + hex_columns.spokes[pair[1]]).normalize(),
                Some(pair[0]),
            ));
        }
        self.corners.push((middle(last), Some(last)));
        // Along a side of the patch, the cut runs straight through the centre.
        if fan.len() < 4 {
            self.corners.push((centre.normalize(), None));
        }
    }

    /// Each side's first and second corner, and the column beyond it.
    pub fn sides(&self) -> impl Iterator<Item = (DVec3, DVec3, Option<usize>)> {
        let before = self.corners.iter().cycle().skip(self.corners.len() - 1);
        before.zip(&self.corners).map(|(from, to)| (from.0, to.0, to.1))
    }
}

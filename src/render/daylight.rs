//! The daylight on a piece's ground, by place, for the objects that stand on it.

use super::pieces::Bounds;
use crate::mesh::Piece;
use glam::Vec3;

pub struct Daylight {
    bounds: Bounds,
    /// For each cell of an 8³ grid over the bounds: the sum of its vertices' daylight, each from 0 to 127, and their
    /// count. It is empty if the piece has no objects, or is all in full daylight.
    cells: Vec<[u32; 2]>,
    /// The same over all cells, for an object in a cell with no vertex.
    whole: [u32; 2],
}

impl Daylight {
    const SIDE: usize = 8;

    pub fn new(piece: &Piece, bounds: Bounds) -> Self {
        let mut daylight = Self { bounds, cells: Vec::new(), whole: [127, 1] };
        if !piece.objects.is_empty() && piece.ground.vertices.iter().any(|vertex| vertex.normal[3] < 127) {
            daylight.cells = vec![[0; 2]; Self::SIDE.pow(3)];
            for vertex in &piece.ground.vertices {
                let cell = daylight.cell(vertex.position);
                for [sum, count] in [&mut daylight.cells[cell], &mut daylight.whole] {
                    *sum += vertex.normal[3].max(0) as u32;
                    *count += 1;
                }
            }
        }
        daylight
    }

    fn cell(&self, position: Vec3) -> usize {
        let share = (position - self.bounds.min) / (self.bounds.max - self.bounds.min).max_element();
        share
            .to_array()
            .iter()
            .fold(0, |index, share| index * Self::SIDE + ((share * Self::SIDE as f32) as usize).min(Self::SIDE - 1))
    }

    /// From 0 to 1.
    pub fn at(&self, position: Vec3) -> f32 {
        let [sum, count] = self.cells.get(self.cell(position)).filter(|cell| cell[1] > 0).unwrap_or(&self.whole);
        *sum as f32 / (*count as f32 * 127.0)
    }
}

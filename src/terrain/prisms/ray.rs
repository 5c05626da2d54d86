//! Following a ray from cell to cell.

use crate::grid::{Cell, HexGrid};
use crate::terrain::{Ground, Hit, Terrain};
use glam::DVec3;

/// The most cells that a ray is followed through. Towards a globe's centre they grow ever narrower.
const MOST_CELLS: usize = 100_000;

/// A ray's way into a cell.
#[derive(Clone, Copy)]
struct Entry {
    cell: Cell,
    distance: f64,
    /// The cell's outward normal there.
    normal: DVec3,
}

impl Terrain {
    /// The first solid cell along a ray, whose `direction` is a unit vector.
    pub(in crate::terrain) fn cast_at_cells(
        &self,
        grid: HexGrid,
        from: DVec3,
        direction: DVec3,
        reach: f64,
        ground: Ground,
    ) -> Option<Hit> {
        let first = Entry { cell: grid.cell_at(from), distance: 0.0, normal: self.space().up(from) };
        let entries = std::iter::successors(Some(first), |entry| Some(next(grid, entry, from, direction)));
        let mut entries = entries.take_while(|entry| entry.distance <= reach).take(MOST_CELLS).peekable();
        while entries.peek().is_some() {
            let batch: Vec<_> = entries.by_ref().take(64).collect();
            let solid = self.cells_are_solid(grid, &batch.iter().map(|entry| entry.cell).collect::<Vec<_>>(), ground);
            if let Some((entry, _)) = batch.iter().zip(solid).find(|&(_, is_solid)| is_solid) {
                return self
                    .cell_hits(grid, &[(entry.cell, from + direction * entry.distance, entry.normal)], ground)
                    .pop();
            }
        }
        None
    }
}

/// Where a ray goes on leaving a cell: through its top, its bottom, or a side.
fn next(grid: HexGrid, &Entry { cell, distance, .. }: &Entry, from: DVec3, direction: DVec3) -> Entry {
    let closest = -from.dot(direction);
    let miss_squared = (from + direction * closest).length_squared();
    let half_chord_squared = |layer: i32| (grid.radius + f64::from(layer)).powi(2) - miss_squared;
    let (rise, exit) = match half_chord_squared(cell.layer) {
        squared if squared > 0.0 && distance < closest => (-1, closest - squared.sqrt()),
        _ => (1, closest + half_chord_squared(cell.raised(1).layer).max(0.0).sqrt()),
    };
    let normal = (from + direction * exit).normalize_or(DVec3::Y) * f64::from(-rise);
    let mut first = Entry { cell: cell.raised(rise), distance: exit, normal };
    for side in grid.sides(cell.column).filter(|side| side.outward.dot(direction) > 1e-9) {
        let exit = side.outward.dot(side.corner * from.length() - from) / side.outward.dot(direction);
        if exit < first.distance {
            first = Entry { cell: Cell { column: side.beyond, ..cell }, distance: exit, normal: -side.outward };
        }
    }
    Entry { distance: first.distance.max(distance), ..first }
}

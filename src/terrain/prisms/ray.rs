//! Following a ray from prism to prism, as a DDA does through cubes.
//!
//! A prism is bounded by two spheres round the globe's centre, and by five or six planes through that centre. The ray
//! leaves through whichever of those it meets first, and the next prism is the one beyond it.

use crate::grid::{Cell, HexGrid};
use glam::DVec3;

/// A ray's way into a cell.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub cell: Cell,
    /// In metres along the ray.
    pub distance: f64,
    /// The cell's outward unit normal there. In the cell where the ray starts, it is up.
    pub normal: DVec3,
}

impl Entry {
    /// Every cell along a ray, without end. `direction` is a unit vector.
    pub fn along(grid: HexGrid, from: DVec3, direction: DVec3) -> impl Iterator<Item = Self> {
        let first = Self { cell: grid.cell_at(from), distance: 0.0, normal: from.normalize_or(DVec3::Y) };
        std::iter::successors(Some(first), move |entry| Some(entry.next(grid, from, direction)))
    }

    /// Where the ray goes on leaving this cell: through its top, its bottom, or a side.
    fn next(&self, grid: HexGrid, from: DVec3, direction: DVec3) -> Self {
        let cell = self.cell;
        // The ray comes nearest to the centre after `closest` metres, and misses it by m. By Pythagoras it meets a
        // sphere of radius r at `closest` ± √(r² - m²).
        let closest = -from.dot(direction);
        let miss_squared = (from + direction * closest).length_squared();
        let half_chord_squared = |layer: i32| (grid.radius + f64::from(layer)).powi(2) - miss_squared;
        // It leaves by the bottom only if it is still falling and falls that far. Else it rises through the top.
        let (rise, exit) = match half_chord_squared(cell.layer) {
            squared if squared > 0.0 && self.distance < closest => (-1, closest - squared.sqrt()),
            _ => (1, closest + half_chord_squared(cell.raised(1).layer).max(0.0).sqrt()),
        };
        let normal = (from + direction * exit).normalize_or(DVec3::Y) * f64::from(-rise);
        let mut first = Self { cell: cell.raised(rise), distance: exit, normal };
        // Only a side that the ray heads out of can be its exit, so it never turns back through the one it came in by.
        for side in grid.sides(cell.column).filter(|side| side.outward.dot(direction) > 1e-9) {
            // Any point of the plane would do. One near `from` keeps the precision that the centre would lose.
            let exit = side.outward.dot(side.corner * from.length() - from) / side.outward.dot(direction);
            if exit < first.distance {
                first = Self { cell: Cell { column: side.beyond, ..cell }, distance: exit, normal: -side.outward };
            }
        }
        // At an edge, rounding can put the exit a little before the entry.
        Self { distance: first.distance.max(self.distance), ..first }
    }
}

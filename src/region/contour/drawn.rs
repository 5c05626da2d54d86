//! A drawn [`Line`] in the place of traced contours.

use super::super::tiling::{Tile, Tiling};
use crate::field::Foot;
use crate::grid::Aabb;
use crate::region::Line;

/// Pieces that are shorter than this many metres are left out.
const SHORTEST: f64 = 1e-5;

/// The parts of a line's segments that lie in a tile.
pub fn clip(line: &Line, tiling: &Tiling, tile: Tile) -> Vec<[Foot; 2]> {
    let tile_of = |foot: Foot| tiling.containing(tiling.project(foot));
    // On a globe a chord dips under the surface.
    let Aabb { min, max } = tiling.bounds(tile);
    let area = Aabb { min: min - 1.0, max: max + 1.0 };
    let mut pieces = Vec::new();
    for pair in line.runs_in(&area).flat_map(|run| line.feet[run].windows(2)) {
        let mut start = pair[0];
        let end = pair[1];
        // Tiles are convex, so a segment leaves each one once. Bisection finds where.
        while tile_of(start) != tile_of(end) {
            let mut inside = start;
            let mut outside = end;
            while inside.distance(outside) > SHORTEST {
                let middle = inside.midpoint(outside);
                *if tile_of(middle) == tile_of(start) { &mut inside } else { &mut outside } = middle;
            }
            pieces.push([start, inside]);
            start = outside;
        }
        pieces.push([start, end]);
    }
    pieces.retain(|&[start, end]| tile_of(start) == tile && start.distance(end) > SHORTEST);
    pieces
}

//! The nearest feature to each of many places.
//!
//! The places are halved again and again, and each half keeps only the features that could be nearest to some place
//! in it. Those are then compared with a vector of places at a time. Only hopeless features are dropped, so the answer is
//! the one that a search of all of them would give.

mod distances;
pub mod places;
mod search;
#[cfg(test)]
mod tests;

pub use distances::distances_listed;

use super::tiling::{Tile, Tiling};
use crate::field::Foot;
use crate::grid::Aabb;
use glam::{DVec2, DVec3};
use places::{Ball, Place, bounds, for_each_tile};
use search::Search;
use std::sync::Arc;

/// Metres added to each bound, to cover rounding.
const SLACK: f64 = 1e-3;

/// Something on the surface that has a distance.
pub trait Feature: Copy {
    /// The way to a foot from the nearest part of it. It runs in SIMD lanes, so it should be inlined and have no branch.
    fn way_to(&self, foot: Foot) -> DVec3;

    /// The most metres between two parts of it.
    fn length(&self) -> f64 {
        0.0
    }
}

/// Features that lie in the tiles of a tiling.
pub trait Layout {
    type Feature: Feature;

    fn tiling(&self) -> &Tiling;

    fn features(&self, tile: Tile) -> Arc<Vec<Self::Feature>>;
}

/// Calls `found(index, feature, distance)` for each foot that has a feature nearer than `reach`, in a straight line.
/// Of features equally near, the first in the tiling's order wins.
pub fn nearest<L: Layout>(layout: &L, feet: &[Foot], reach: f64, mut found: impl FnMut(usize, &L::Feature, f64)) {
    let mut places = Place::all(layout.tiling(), feet);
    let mut search = Search::new(reach);
    let mut groups = vec![&mut places[..]];
    while let Some(group) = groups.pop().filter(|group| !group.is_empty()) {
        let ball = Ball::around(&bounds(group));
        if ball.radius > layout.tiling().side.max(reach / 4.0) {
            groups.extend(ball.halve(group));
        } else {
            search.gather(layout, &ball);
            search.narrow(group, &ball, 0, &mut found);
        }
    }
}

/// The features within `reach` that can be nearest to some place in a tile.
pub fn shortlist<L: Layout>(layout: &L, tile: Tile, reach: f64) -> Vec<L::Feature> {
    let centre = layout.tiling().foot(tile, DVec2::splat(0.5));
    let corners = layout.tiling().corners(tile).map(|corner| corner.distance(centre));
    let ball = Ball { centre, radius: corners.into_iter().fold(0.0, f64::max), longest_axis: 0 };
    let mut search = Search::new(reach);
    search.gather(layout, &ball);
    let start = search.sift(&ball, 0);
    search.stack.split_off(start)
}

/// [`nearest`], given each tile's [`shortlist`] for this reach or a greater one.
fn nearest_listed<F: Feature>(
    tiling: &Tiling,
    shortlist: impl Fn(Tile) -> Arc<Vec<F>>,
    feet: &[Foot],
    reach: f64,
    mut found: impl FnMut(usize, &F, f64),
) {
    let mut search = Search::new(reach);
    for_each_tile(tiling, Place::all(tiling, feet), |tile, places, feet| {
        search.among(&shortlist(tile), places, &Ball::around(feet), &mut found);
    });
}

/// A place at altitude 0, and how far from it a foot in a box can be once it is projected there too. `None` if the box
/// holds so much of a globe that this would tell nothing.
pub fn enclosing_circle(tiling: &Tiling, feet: &Aabb) -> Option<(Foot, f64)> {
    let middle = (feet.min + feet.max) / 2.0;
    let radius = feet.min.distance(feet.max) / 2.0;
    let centre = tiling.project(middle);
    // Projecting onto a sphere of radius R stretches a short way that is r from its centre by R / r at most, and a foot
    // of the box is at least |middle| - radius from there. A plane stretches nothing, and its middle is not moved.
    let stretch = match tiling.space.up(middle).dot(centre) {
        0.0 => 1.0,
        globe => Some(middle.length() - radius).filter(|&least| least > globe / 2.0).map(|least| globe / least)?,
    };
    Some((centre, radius * stretch + SLACK))
}

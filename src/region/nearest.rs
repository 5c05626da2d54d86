//! The nearest feature to each of many places.
//!
//! The places are halved again and again, and each half keeps only the features that could be nearest to some place
//! in it. Only hopeless features are dropped, so the answer is the one that a search of all of them would give.

use super::tiling::{Tile, Tiling};
use crate::field::Foot;
use crate::grid::Aabb;
use glam::{DVec2, DVec3};
use std::sync::Arc;

/// Metres added to each bound, to cover rounding.
const SLACK: f64 = 1e-3;

/// A group of places is not halved once it needs no more comparisons than this.
const FEW: usize = 128;

/// Something on the surface that has a distance.
pub trait Feature: Copy {
    /// The way to a foot from the nearest part of it.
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
    let mut places = places(layout.tiling(), feet);
    let mut search = Search::new(reach);
    let mut groups = vec![&mut places[..]];
    while let Some(group) = groups.pop().filter(|group| !group.is_empty()) {
        let ball = Ball::around(group);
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
pub fn nearest_listed<F: Feature>(
    tiling: &Tiling,
    shortlist: impl Fn(Tile) -> Arc<Vec<F>>,
    feet: &[Foot],
    reach: f64,
    mut found: impl FnMut(usize, &F, f64),
) {
    let mut places: Vec<_> =
        places(tiling, feet).into_iter().map(|place| (tiling.containing(place.0), place)).collect();
    places.sort_by_key(|(tile, _)| (tile.face, tile.index.y, tile.index.x));
    let mut search = Search::new(reach);
    let mut group = Vec::new();
    for sharing in places.chunk_by(|a, b| a.0 == b.0) {
        search.stack.clear();
        search.stack.extend_from_slice(&shortlist(sharing[0].0));
        if !search.stack.is_empty() {
            group.clear();
            group.extend(sharing.iter().map(|&(_, place)| place));
            let ball = Ball::around(&group);
            search.narrow(&mut group, &ball, 0, &mut found);
        }
    }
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

/// A foot and its index.
type IndexedFoot = (Foot, usize);

fn places(tiling: &Tiling, feet: &[Foot]) -> Vec<IndexedFoot> {
    feet.iter().map(|&foot| tiling.project(foot)).zip(0..).collect()
}

/// A ball that holds some places.
struct Ball {
    centre: DVec3,
    radius: f64,
    longest_axis: usize,
}

impl Ball {
    fn around(places: &[IndexedFoot]) -> Self {
        let grow = |(low, high): (DVec3, DVec3), place: &IndexedFoot| (low.min(place.0), high.max(place.0));
        let (low, high) = places.iter().fold((DVec3::MAX, DVec3::MIN), grow);
        let size = high - low;
        Self { centre: (low + high) / 2.0, radius: size.length() / 2.0, longest_axis: size.max_position() }
    }

    /// Two groups, neither empty as long as the ball is wider than rounding.
    fn halve<'a>(&self, places: &'a mut [IndexedFoot]) -> [&'a mut [IndexedFoot]; 2] {
        let mut lower = 0;
        for index in 0..places.len() {
            let is_lower = places[index].0[self.longest_axis] < self.centre[self.longest_axis];
            places.swap(lower, index);
            lower += usize::from(is_lower);
        }
        places.split_at_mut(lower).into()
    }
}

struct Search<F> {
    reach: f64,
    /// The candidates of each group now being searched, one group after another.
    stack: Vec<F>,
    /// The way to the centre of the latest ball from each of its candidates.
    ways: Vec<DVec3>,
}

impl<F: Feature> Search<F> {
    fn new(reach: f64) -> Self {
        Self { reach, stack: Vec::new(), ways: Vec::new() }
    }

    /// Fetches candidates from tiles, in a widening circle, so that a near feature spares tracing the far ones.
    fn gather(&mut self, layout: &impl Layout<Feature = F>, ball: &Ball) {
        let mut searched = ball.radius + self.reach.min(layout.tiling().side / 8.0) + SLACK;
        loop {
            self.stack.clear();
            layout
                .tiling()
                .near(ball.centre, searched)
                .for_each(|tile| self.stack.extend_from_slice(&layout.features(tile)));
            let needed = self.farthest(ball, 0).0;
            if needed <= searched {
                return;
            }
            searched = if needed < 3.0 * searched { needed } else { 2.0 * searched };
        }
    }

    /// How far from a ball's centre a candidate can lie and still win, and the way to there from the nearest.
    fn farthest(&mut self, ball: &Ball, start: usize) -> (f64, DVec3) {
        self.ways.clear();
        self.ways.extend(self.stack[start..].iter().map(|feature| feature.way_to(ball.centre)));
        let mut best = (f64::INFINITY, DVec3::ZERO);
        for &way in &self.ways {
            best = if way.length_squared() < best.0 { (way.length_squared(), way) } else { best };
        }
        (ball.radius + self.reach.min(best.0.sqrt() + ball.radius) + SLACK, best.1)
    }

    /// Stacks those candidates from `start` on that can win somewhere in a ball, and returns where they start.
    fn sift(&mut self, ball: &Ball, start: usize) -> usize {
        let end = self.stack.len();
        let (farthest, best) = self.farthest(ball, start);
        let diameter = 2.0 * (ball.radius + SLACK);
        for (index, &way) in (start..end).zip(&self.ways) {
            // Across the ball, a rival's squared distance gains on the best one's by the diameter times the gap between
            // the two at most. That drops the rest of a line that passes far off, where all of it is about as near.
            let lag = way.length_squared() - best.length_squared() - diameter * self.stack[index].length();
            let can_gain = lag <= 0.0 || lag * lag <= diameter * diameter * way.distance_squared(best);
            if can_gain && way.length_squared() <= farthest * farthest {
                self.stack.push(self.stack[index]);
            }
        }
        end
    }

    fn narrow(
        &mut self,
        places: &mut [IndexedFoot],
        ball: &Ball,
        start: usize,
        found: &mut impl FnMut(usize, &F, f64),
    ) {
        if places.len() <= 2 {
            return self.compare(places, start, found);
        }
        let start = self.sift(ball, start);
        let count = self.stack.len() - start;
        if count <= 5 || count * places.len() <= FEW || ball.radius < 0.1 {
            self.compare(places, start, found);
        } else {
            ball.halve(places).into_iter().for_each(|half| self.narrow(half, &Ball::around(half), start, found));
        }
        self.stack.truncate(start);
    }

    fn compare(&self, places: &[IndexedFoot], start: usize, found: &mut impl FnMut(usize, &F, f64)) {
        for &(foot, index) in places {
            let mut least = self.reach * self.reach;
            let mut winner = None;
            for feature in &self.stack[start..] {
                let distance = feature.way_to(foot).length_squared();
                if distance < least {
                    least = distance;
                    winner = Some(feature);
                }
            }
            if let Some(feature) = winner {
                found(index, feature, least.sqrt());
            }
        }
    }
}

//! The nearest feature to each of many places.
//!
//! The places are halved again and again, and each half keeps only the features that could be nearest to some place
//! in it. Only hopeless features are dropped, so the answer is the one that a search of all of them would give.

use super::tiling::{Tile, Tiling};
use crate::field::Foot;
use glam::DVec3;
use std::sync::Arc;

/// Metres added to each bound, to cover rounding.
const SLACK: f64 = 1e-3;

/// A group of places is not halved once it needs no more comparisons than this.
const FEW: usize = 192;

/// Something on the surface that has a distance.
pub trait Feature: Copy {
    fn distance_squared(&self, foot: Foot) -> f64;
}

/// Features that lie in the tiles of a tiling.
pub trait Layout {
    type Feature: Feature;

    fn tiling(&self) -> &Tiling;

    fn features(&self, tile: Tile) -> Arc<[Self::Feature]>;
}

/// Calls `found(index, feature, distance)` for each foot that has a feature nearer than `reach`, in a straight line.
/// Of features equally near, the first in the tiling's order wins.
pub fn nearest<L: Layout>(layout: &L, feet: &[Foot], reach: f64, found: impl FnMut(usize, &L::Feature, f64)) {
    let mut places: Vec<Place> = feet.iter().map(|&foot| layout.tiling().project(foot)).zip(0..).collect();
    if !places.is_empty() {
        Search { layout, reach, found, stack: Vec::new() }.gather(&mut places);
    }
}

/// A foot and its index.
type Place = (Foot, usize);

/// A ball that holds some places.
struct Ball {
    centre: DVec3,
    radius: f64,
    longest_axis: usize,
}

impl Ball {
    fn around(places: &[Place]) -> Self {
        let (low, high) =
            (places.iter()).fold((DVec3::MAX, DVec3::MIN), |(low, high), place| (low.min(place.0), high.max(place.0)));
        Self {
            centre: (low + high) / 2.0,
            radius: (high - low).length() / 2.0,
            longest_axis: (high - low).max_position(),
        }
    }

    /// Two groups, neither empty as long as the ball is wider than rounding.
    fn halve<'a>(&self, places: &'a mut [Place]) -> [&'a mut [Place]; 2] {
        let mut lower = 0;
        for index in 0..places.len() {
            let is_lower = places[index].0[self.longest_axis] < self.centre[self.longest_axis];
            places.swap(lower, index);
            lower += usize::from(is_lower);
        }
        places.split_at_mut(lower).into()
    }
}

struct Search<'a, L: Layout, F> {
    layout: &'a L,
    reach: f64,
    found: F,
    /// The candidates of each group now being searched, with their squared distances from its centre.
    stack: Vec<(L::Feature, f64)>,
}

impl<L: Layout, F: FnMut(usize, &L::Feature, f64)> Search<'_, L, F> {
    /// Fetches candidates from tiles, in a widening circle, so that a near feature spares tracing the far ones.
    fn gather(&mut self, places: &mut [Place]) {
        let (ball, tiling) = (Ball::around(places), self.layout.tiling());
        if ball.radius > tiling.side.max(self.reach / 4.0) {
            return ball.halve(places).into_iter().for_each(|half| self.gather(half));
        }
        let mut searched = ball.radius + self.reach.min(tiling.side / 2.0) + SLACK;
        loop {
            self.stack.clear();
            for tile in tiling.near(ball.centre, searched) {
                self.stack.extend(self.layout.features(tile).iter().map(|&feature| (feature, 0.0)));
            }
            let needed = self.measure(&ball, 0);
            if needed <= searched {
                return self.narrow(places, &ball, 0, needed);
            }
            searched = needed.min(searched * 2.0);
        }
    }

    /// Measures the candidates from `start` on. Returns how far from the ball's centre one can lie and still win.
    fn measure(&mut self, ball: &Ball, start: usize) -> f64 {
        let mut least = f64::INFINITY;
        for (feature, distance) in &mut self.stack[start..] {
            *distance = feature.distance_squared(ball.centre);
            least = if *distance < least { *distance } else { least };
        }
        ball.radius + self.reach.min(least.sqrt() + ball.radius) + SLACK
    }

    fn narrow(&mut self, places: &mut [Place], ball: &Ball, start: usize, needed: f64) {
        let end = self.stack.len();
        for index in start..end {
            if self.stack[index].1 <= needed * needed {
                self.stack.push(self.stack[index]);
            }
        }
        let count = self.stack.len() - end;
        if count <= 4 || places.len() <= 4 || count * places.len() <= FEW || ball.radius < 0.1 {
            self.compare(places, end);
        } else {
            for half in ball.halve(places) {
                let ball = Ball::around(half);
                let needed = self.measure(&ball, end);
                self.narrow(half, &ball, end, needed);
            }
        }
        self.stack.truncate(end);
    }

    fn compare(&mut self, places: &[Place], start: usize) {
        for &(foot, index) in places {
            let (mut least, mut winner) = (self.reach * self.reach, None);
            for (feature, _) in &self.stack[start..] {
                let distance = feature.distance_squared(foot);
                if distance < least {
                    (least, winner) = (distance, Some(feature));
                }
            }
            if let Some(feature) = winner {
                (self.found)(index, feature, least.sqrt());
            }
        }
    }
}

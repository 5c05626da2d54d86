//! Narrowing a list of candidates down to the nearest for each place.

use super::places::{Ball, PACKET, Packet, Place, bounds};
use super::{Feature, Layout, SLACK};
use crate::field::SimdLevel;
use glam::DVec3;

/// Sifting a candidate costs about as much as comparing it with this many places.
const SIFT_COST: usize = 2 * PACKET;

/// Halving a place's group costs about as much as comparing it with half of this many candidates.
const FEW: usize = 16;

pub struct Search<F> {
    reach: f64,
    /// The candidates of each group now being searched, one group after another.
    pub stack: Vec<F>,
    /// The way to the centre of the latest ball from each of its candidates.
    ways: Vec<DVec3>,
}

impl<F: Feature> Search<F> {
    pub fn new(reach: f64) -> Self {
        Self { reach, stack: Vec::new(), ways: Vec::new() }
    }

    /// Fetches candidates from tiles, in a widening circle, so that a near feature spares tracing the far ones.
    pub fn gather(&mut self, layout: &impl Layout<Feature = F>, ball: &Ball) {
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
    pub fn sift(&mut self, ball: &Ball, start: usize) -> usize {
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

    /// Those of some features that can win somewhere in a ball.
    pub fn sifted(&mut self, features: &[F], ball: &Ball) -> &[F] {
        self.stack.clear();
        self.stack.reserve(2 * features.len());
        self.stack.extend_from_slice(features);
        let start = self.sift(ball, 0);
        &self.stack[start..]
    }

    /// Calls `found` for each of some places in a ball that has one of `features` within reach.
    pub fn among(&mut self, features: &[F], places: &mut [Place], ball: &Ball, found: &mut impl FnMut(usize, &F, f64)) {
        if places.len() <= SIFT_COST || features.is_empty() {
            return self.compare(places, features, found);
        }
        self.stack.clear();
        self.stack.extend_from_slice(features);
        self.narrow(places, ball, 0, found);
    }

    /// The same for the candidates from `start` on.
    pub fn narrow(&mut self, places: &mut [Place], ball: &Ball, start: usize, found: &mut impl FnMut(usize, &F, f64)) {
        if places.len() <= SIFT_COST {
            return self.compare(places, &self.stack[start..], found);
        }
        let start = self.sift(ball, start);
        if self.stack.len() - start <= FEW || places.len() <= 4 * SIFT_COST || ball.radius < 0.1 {
            self.compare(places, &self.stack[start..], found);
        } else {
            for half in ball.halve(places) {
                self.narrow(half, &Ball::around(&bounds(half)), start, found);
            }
        }
        self.stack.truncate(start);
    }

    /// Compares every place with every feature.
    fn compare(&self, places: &[Place], features: &[F], found: &mut impl FnMut(usize, &F, f64)) {
        if features.is_empty() {
            return;
        }
        SimdLevel::active().widen(
            #[inline(always)]
            || {
                for places in places.chunks(PACKET) {
                    match places.len() {
                        1 => self.compare_packet::<1>(places, features, found),
                        _ => self.compare_packet::<PACKET>(places, features, found),
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn compare_packet<const N: usize>(&self, places: &[Place], features: &[F], found: &mut impl FnMut(usize, &F, f64)) {
        let packet = Packet::<N>::new(places);
        let mut least = [self.reach * self.reach; N];
        let mut winners = [usize::MAX; N];
        for (number, feature) in features.iter().enumerate() {
            for lane in 0..N {
                let squared = feature.way_to(packet.foot(lane)).length_squared();
                let is_nearer = squared < least[lane];
                least[lane] = if is_nearer { squared } else { least[lane] };
                winners[lane] = if is_nearer { number } else { winners[lane] };
            }
        }
        for squared in &mut least {
            *squared = squared.sqrt();
        }
        for ((place, &winner), &distance) in places.iter().zip(&winners).zip(&least) {
            if let Some(feature) = features.get(winner) {
                found(place.index, feature, distance);
            }
        }
    }
}

//! Finding the places that a wide sample misses: the small, the thin and the distant.
//!
//! Whatever is small or distant in a world is so because a formula compares a field with a number, or an image has a
//! spot. Newton's method moves points onto such [thresholds](Threshold), one after another, so that they end up round
//! sites, along rings and at the corners of boxes.

use crate::blueprint::Blueprint;
use crate::field::{Tape, Threshold};
use crate::grid::{self, Point};
use fastrand::Rng;
use glam::DVec3;

/// The most steps that a point takes towards a threshold.
const STEPS: usize = 14;
/// A point has arrived once its next step would be shorter than this, in metres.
const ARRIVED: f64 = 0.02;
/// The least and greatest metres over which a gradient is taken. The greater ones see past plateaus.
const PITCHES: [f64; 2] = [0.25, 4096.0];
/// How far from the origin a point may go, in metres.
const FARTHEST: f64 = 1e8;

/// How many of a whole world's thresholds are visited, and how many operations deep their fields may be.
const WORLD_THRESHOLDS: usize = 256;
const WORLD_HEIGHT: u32 = 24;
/// How many of one definition's are.
const OWN_THRESHOLDS: usize = 32;
/// The points that may seek one threshold, times the steps of its tape.
const BUDGET: usize = 1 << 13;

/// How many points stand for the surroundings of one, and their least and greatest metres from it.
const SPRAY: usize = 6;
const SPRAY_REACH: [f64; 2] = [0.05, 50.0];

/// A search of one world. Its results are the same on every run.
pub struct Search<'a> {
    blueprint: &'a Blueprint,
    pub random: Rng,
}

/// A point on its way to a threshold.
struct Seeker {
    index: usize,
    /// By how much the field misses the threshold there.
    miss: f64,
    /// The next step to try, in metres east, south and up.
    step: DVec3,
    pitch: f64,
}

impl<'a> Search<'a> {
    pub fn new(blueprint: &'a Blueprint) -> Self {
        Self { blueprint, random: Rng::with_seed(0) }
    }

    /// Places where something happens in the world: in its images, on its thresholds, and far beyond `starts`.
    pub fn landmarks(&mut self, starts: &[Point]) -> Vec<Point> {
        let graph = &self.blueprint.graph;
        let mut landmarks: Vec<_> = graph.landmarks().into_iter().map(|foot| Point { foot, altitude: 0.0 }).collect();
        let mut thresholds = graph.all_thresholds(WORLD_HEIGHT);
        thresholds.retain(|threshold| graph.is_surface(threshold.field));
        let mut latest = Vec::new();
        for threshold in self.at_most(WORLD_THRESHOLDS, thresholds) {
            // Neighbouring thresholds are often the sides of one thing, so some points go on from the last.
            let pools = [&latest[..], &landmarks, starts];
            let mut points: Vec<_> = pools.into_iter().filter_map(|pool| self.random.choice(pool).copied()).collect();
            points.extend(latest.last());
            let arrived = self.approach(threshold, &mut points);
            if !arrived.is_empty() {
                latest = arrived.into_iter().map(|index| points[index]).collect();
                landmarks.extend(&latest);
            }
        }
        // A continent may be wider than the whole sample.
        for &start in starts.iter().step_by(8) {
            let way = self.direction().with_z(0.0) * libm::exp10(4.0 + 2.0 * self.random.f64());
            landmarks.push(self.moved(start, way));
        }
        landmarks
    }

    /// Where some points end up once each has sought a choice of the thresholds, in their order. Those that seek none
    /// are left out.
    pub fn wander(&mut self, starts: &[Point], thresholds: Vec<Threshold>) -> Vec<Point> {
        let mut points = starts.to_vec();
        // Some masks need all their thresholds at once, and in others those exclude each other.
        let chances: Vec<_> = points.iter().map(|_| 0.2 + self.random.f64()).collect();
        for threshold in self.at_most(OWN_THRESHOLDS, thresholds) {
            let mut chosen: Vec<_> = (0..points.len()).filter(|&index| self.random.f64() < chances[index]).collect();
            // Where the budget is short, the same few points have it each time.
            chosen.sort_by(|&a, &b| chances[b].total_cmp(&chances[a]));
            let mut seekers: Vec<_> = chosen.iter().map(|&index| points[index]).collect();
            self.approach(threshold, &mut seekers);
            chosen.into_iter().zip(seekers).for_each(|(index, point)| points[index] = point);
        }
        points.into_iter().zip(starts).filter(|(point, start)| point != *start).map(|(point, _)| point).collect()
    }

    /// Each point, and a few more round it at all scales. One on a threshold then has neighbours on either side.
    pub fn spray(&mut self, points: &[Point]) -> Vec<Point> {
        let [least, most] = SPRAY_REACH;
        let mut sprayed = Vec::with_capacity(points.len() * SPRAY);
        for &point in points {
            sprayed.push(point);
            for _ in 1..SPRAY {
                let way = self.direction() * least * libm::pow(most / least, self.random.f64().powi(2));
                sprayed.push(self.moved(point, way));
            }
        }
        sprayed
    }

    /// Moves as many of the points as the budget allows nearer to a threshold, by damped Newton steps along its field's
    /// gradient. Returns the indices of those that arrive.
    pub fn approach(&self, Threshold { field, value }: Threshold, points: &mut [Point]) -> Vec<usize> {
        let graph = &self.blueprint.graph;
        let tape = Tape::new(graph, &[field]);
        let axes = &DVec3::AXES[..if graph.is_surface(field) { 2 } else { 3 }];
        let count = points.len().min((BUDGET / tape.steps.len()).max(8));
        let start = |index| Seeker { index, miss: f64::INFINITY, step: DVec3::ZERO, pitch: 1.0 };
        let mut seekers: Vec<_> = (0..count).map(start).collect();
        let mut arrived = Vec::new();
        for _ in 0..STEPS {
            let mut tries = Vec::new();
            for seeker in &seekers {
                let next = self.moved(points[seeker.index], seeker.step);
                tries.push(next);
                tries.extend(axes.iter().map(|&axis| self.moved(next, axis * seeker.pitch)));
            }
            let values = tape.sample(&tries).swap_remove(0);
            let mut results = tries.chunks(1 + axes.len()).zip(values.chunks(1 + axes.len()));
            seekers.retain_mut(|seeker| {
                let Some((tries, values)) = results.next() else { return false };
                let miss = f64::from(values[0]) - f64::from(value);
                if miss.abs() > seeker.miss.abs() {
                    seeker.step /= 3.0;
                    return seeker.step.length() > ARRIVED;
                }
                points[seeker.index] = tries[0];
                let rises = axes.iter().zip(&values[1..]).map(|(&axis, &beside)| axis * f64::from(beside - values[0]));
                let gradient = rises.sum::<DVec3>() / seeker.pitch;
                let is_flat = gradient == DVec3::ZERO;
                seeker.miss = miss;
                seeker.step = if is_flat { DVec3::ZERO } else { gradient * (-miss / gradient.length_squared()) };
                seeker.pitch = if is_flat { seeker.pitch * 16.0 } else { self.pitch(tries[0], seeker.step) };
                let has_arrived = !is_flat && seeker.step.length() < ARRIVED.max(self.resolution(tries[0]));
                arrived.extend(has_arrived.then_some(seeker.index));
                !has_arrived && seeker.pitch <= PITCHES[1]
            });
            if seekers.is_empty() {
                break;
            }
        }
        arrived
    }

    /// The metres between the coordinates that a formula can tell apart at a point.
    fn resolution(&self, point: Point) -> f64 {
        point.foot.abs().max_element() * f64::from(f32::EPSILON)
    }

    /// The metres over which to take the gradient after a step. They shrink with the steps, as far as rounding allows.
    fn pitch(&self, from: Point, step: DVec3) -> f64 {
        (step.length() / 256.0).max(8.0 * self.resolution(from)).clamp(PITCHES[0], PITCHES[1])
    }

    /// The point that lies some metres east, south and up, or as far that way as the world goes.
    fn moved(&self, point: Point, way: DVec3) -> Point {
        let world = &self.blueprint.world;
        let up = world.space.up(point.foot);
        let east = grid::east(up);
        let aside = (east * way.x + east.cross(up) * way.y).clamp_length_max(FARTHEST);
        let foot = world.space.project(point.foot + aside).clamp_length_max(FARTHEST);
        let [lowest, highest] = world.altitude.map(f64::from);
        Point { foot, altitude: (point.altitude + way.z).clamp(lowest, highest) }
    }

    fn direction(&mut self) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.random.f64() - 0.5)).normalize_or(DVec3::X)
    }

    /// A few stretches of the thresholds, in their order, since neighbours belong together.
    fn at_most(&mut self, count: usize, thresholds: Vec<Threshold>) -> Vec<Threshold> {
        const STRETCH: usize = 8;
        let mut stretches: Vec<_> = thresholds.chunks(STRETCH).enumerate().collect();
        self.random.shuffle(&mut stretches);
        stretches.truncate(count / STRETCH);
        stretches.sort_by_key(|&(order, _)| order);
        stretches.into_iter().flat_map(|(_, stretch)| stretch).copied().collect()
    }
}

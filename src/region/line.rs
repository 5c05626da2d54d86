//! A smooth line through places that a mod gives: a centripetal Catmull-Rom spline, which neither loops nor has cusps
//! within a leg.

use super::Fingerprint;
use crate::field::Foot;
use crate::grid::{Aabb, Space};

/// The most metres from one foot of a line to the next.
const STEP: f64 = 4.0;

/// How many segments share a box.
const RUN: usize = 32;

/// Places that are nearer to each other than this many metres count as one.
const SAME_PLACE: f64 = 0.01;

/// Why some places make no line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineError {
    TooFewPlaces,
    /// The metres from place to place add up to this, which is more than [`Line::LONGEST`].
    TooLong(f64),
    /// A leg goes more than a quarter of the way round a globe, so the way that it takes is unclear.
    WideLeg,
}

#[derive(Debug)]
pub struct Line {
    /// At least two, from the first place to the last.
    pub feet: Vec<Foot>,
    /// For each foot, the metres along the line to it.
    pub chainages: Vec<f64>,
    /// A box round each [`RUN`] of segments.
    boxes: Vec<Aabb>,
    pub fingerprint: u128,
}

impl Line {
    /// The most metres that the legs may add up to. The ground is sampled along all of a line at once.
    pub const LONGEST: f64 = 100_000.0;

    pub fn through(space: Space, places: &[Foot]) -> Result<Self, LineError> {
        let mut places = places.to_vec();
        places.dedup_by(|next, kept| next.distance(*kept) < SAME_PLACE);
        let chords = || places.windows(2).map(|leg| leg[0].distance(leg[1]));
        let length: f64 = chords().map(|chord| space.arc(chord)).sum();
        if places.len() < 2 {
            return Err(LineError::TooFewPlaces);
        } else if length > Self::LONGEST {
            return Err(LineError::TooLong(length));
        } else if chords().any(|chord| chord > 1.415 * space.curvature_radius()) {
            return Err(LineError::WideLeg);
        }

        let feet = interpolate(space, &places);
        let mut chainages = vec![0.0];
        for pair in feet.windows(2) {
            chainages.push(chainages[chainages.len() - 1] + pair[0].distance(pair[1]));
        }
        let run = |first: usize| Aabb::enclosing(feet[first..feet.len().min(first + RUN + 1)].iter().copied());
        let boxes = (0..feet.len() - 1).step_by(RUN).map(run).collect();
        let fingerprint = Fingerprint::new("line", space).numbers(places.iter().flat_map(Foot::to_array)).finish();
        Ok(Self { feet, chainages, boxes, fingerprint })
    }

    /// In metres.
    pub fn length(&self) -> f64 {
        self.chainages[self.chainages.len() - 1]
    }

    /// The indices of the feet of each run of segments that may pass through a box, in order.
    pub fn runs_in(&self, area: &Aabb) -> impl Iterator<Item = std::ops::Range<usize>> {
        let runs = self.boxes.iter().enumerate().filter(move |(_, run)| run.touches(area));
        runs.map(|(index, _)| index * RUN..self.feet.len().min((index + 1) * RUN + 1))
    }

    /// A few feet along it, for searches that have nothing else to lead them there.
    pub fn landmarks(&self) -> Vec<Foot> {
        self.feet.iter().copied().step_by(self.feet.len().div_ceil(64)).collect()
    }
}

/// Feet at most [`STEP`] apart, among which are the places themselves.
fn interpolate(space: Space, places: &[Foot]) -> Vec<Foot> {
    let mut feet = vec![places[0]];
    for (index, leg) in places.windows(2).enumerate() {
        // Past either end the line is taken to go straight on.
        let before = index.checked_sub(1).map_or(2.0 * leg[0] - leg[1], |before| places[before]);
        let after = places.get(index + 2).copied().unwrap_or(2.0 * leg[1] - leg[0]);
        let count = (space.arc(leg[0].distance(leg[1])) / (0.75 * STEP)).ceil().max(2.0);
        for step in 1..=count as usize {
            let from = feet[feet.len() - 1];
            let to = space.project(catmull_rom([before, leg[0], leg[1], after], step as f64 / count));
            // The spline's speed varies, so a step can be longer than the mean.
            let parts = (from.distance(to) / (0.99 * STEP)).ceil();
            feet.extend((1..=parts as usize).map(|part| space.project(from.lerp(to, part as f64 / parts))));
        }
    }
    feet
}

/// The point a share of the way from the second to the third, by Barry and Goldman's pyramid of blends. The knots lie
/// the square root of each chord apart, which is what makes the spline centripetal.
fn catmull_rom(points: [Foot; 4], share: f64) -> Foot {
    let mut knots = [0.0; 4];
    for index in 1..4 {
        knots[index] = knots[index - 1] + points[index].distance(points[index - 1]).sqrt();
    }
    let at = knots[1] + share * (knots[2] - knots[1]);
    let blend = |a: Foot, b: Foot, from: usize, to: usize| a.lerp(b, (at - knots[from]) / (knots[to] - knots[from]));
    let lines = [0, 1, 2].map(|index| blend(points[index], points[index + 1], index, index + 1));
    let parabolas = [0, 1].map(|index| blend(lines[index], lines[index + 1], index, index + 2));
    blend(parabolas[0], parabolas[1], 1, 2)
}

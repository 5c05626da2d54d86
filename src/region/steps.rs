//! The parts of contours across which a height steps up or down.

use super::tiling::Tiling;
use crate::field::{Foot, InnerTape, Interval};
use crate::grid;
use glam::DVec2;
use std::f64::consts::FRAC_1_SQRT_2 as DIAGONAL;

/// How far from a line its sides are sampled, in metres. Tracing finds even a hard edge more closely than this.
const ASIDE: f64 = 0.25;

/// A segment's own normal can miss a side where it cuts a corner, so each of its ends is sampled all round.
const COMPASS: [DVec2; 8] = [
    DVec2::X,
    DVec2::new(DIAGONAL, DIAGONAL),
    DVec2::Y,
    DVec2::new(-DIAGONAL, DIAGONAL),
    DVec2::NEG_X,
    DVec2::new(-DIAGONAL, -DIAGONAL),
    DVec2::NEG_Y,
    DVec2::new(DIAGONAL, -DIAGONAL),
];

/// Tells where a height is the same on both sides of a field's zero contour.
#[derive(Clone, Debug)]
pub(super) struct StepFilter {
    /// Its outputs are the traced field, then the height.
    pub tape: InnerTape,
    /// The most metres between heights that count as the same.
    pub tolerance: f32,
}

impl StepFilter {
    /// Drops the segments that are level across at both their ends. The others stay whole.
    pub fn apply(&self, tiling: &Tiling, segments: &mut Vec<[Foot; 2]>) {
        let round = |&end: &Foot| {
            let up = tiling.space.up(end);
            let east = grid::east(up);
            COMPASS.map(|way| tiling.point(end + (east * way.x + east.cross(up) * way.y) * ASIDE))
        };
        let points: Vec<_> = segments.as_flattened().iter().flat_map(round).collect();
        let rows = self.tape.sample(&points);
        let is_level = |(sides, heights): (&[f32], &[f32])| {
            let [sides, heights] = [sides, heights].map(Interval::around);
            sides.low < 0.0 && sides.high >= 0.0 && heights.high - heights.low <= self.tolerance
        };
        let ends: Vec<_> = rows[0].chunks(COMPASS.len()).zip(rows[1].chunks(COMPASS.len())).map(is_level).collect();
        let mut ends = ends.chunks(2);
        segments.retain(|_| ends.next() != Some(&[true, true]));
    }
}

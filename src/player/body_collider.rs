//! The body's collision shape, and its tests for room, floor and slope. Lengths are in metres.
//!
//! It stands in for a capsule as a set of sample points: an upright line from the feet to the crown, and three rings
//! round it from the height of a step upwards. Whatever is lower than a step passes under the rings, and the feet are
//! then lifted onto it.

use super::Surroundings;
use crate::grid::{self};
use glam::{DVec2, DVec3};

pub(super) const HEIGHT: f64 = 1.8;
const RADIUS: f64 = 0.3;

/// The tangent of the steepest slope that a body stands on: 50°.
const MAX_SLOPE: f64 = 1.19;
/// How far to each side the slope is measured. A ledge lower than this times [`MAX_SLOPE`] is never steep.
const SLOPE_PROBE_RADIUS: f64 = 0.45;

/// The distance between the first samples of a vertical ray. A thinner floor may be missed.
const RAY_STEP: f64 = 0.07;

/// Twelve level unit vectors, 30° apart. Entry `i + 6` is the opposite of entry `i`.
pub(super) const DIRECTIONS: [DVec2; 12] = {
    let cos_30 = 0.866_025_403_784_438_6;
    let sin_30 = 0.5;
    let mut marks = [DVec2::X; 12];
    let mut index = 1;
    while index < 12 {
        let DVec2 { x, y } = marks[index - 1];
        marks[index] = DVec2::new(x * cos_30 - y * sin_30, x * sin_30 + y * cos_30);
        index += 1;
    }
    marks
};

/// A body's shape among its surroundings, upright at one place.
pub(super) struct BodyCollider<'a> {
    pub around: &'a Surroundings,
    pub up: DVec3,
    /// The highest ledge that it walks onto.
    pub step: f64,
    /// Unit vectors to the east and the south.
    sides: [DVec3; 2],
}

impl<'a> BodyCollider<'a> {
    pub fn at(around: &'a Surroundings, feet: DVec3) -> Self {
        let up = around.space().up(feet);
        let east = grid::east(up);
        // Prisms rise by whole cells, and a step must clear one.
        let step = (around.terrain().cells().grain() + 0.1).max(0.65);
        Self { around, up, step, sides: [east, east.cross(up)] }
    }

    /// The level vector that goes `parts.x` east and `parts.y` south.
    pub fn level(&self, parts: DVec2) -> DVec3 {
        self.sides[0] * parts.x + self.sides[1] * parts.y
    }

    /// Whether the whole body has room with its feet here.
    pub fn fits(&self, feet: DVec3) -> bool {
        self.first_fit([feet]).is_some()
    }

    /// Whether it has room from the height of a step upwards.
    pub fn clears(&self, feet: DVec3) -> bool {
        !self.around.solid(&self.points(feet, self.step).collect::<Vec<_>>()).contains(&true)
    }

    /// The first of some neighbouring places for the feet where the whole body has room.
    pub fn first_fit(&self, places: impl IntoIterator<Item = DVec3>) -> Option<DVec3> {
        let points: Vec<_> = places.into_iter().flat_map(|feet| self.points(feet, 0.0)).collect();
        let each = self.points(DVec3::ZERO, 0.0).count();
        let place = self.around.solid(&points).chunks(each).position(|solid| !solid.contains(&true))?;
        Some(points[place * each])
    }

    /// The points of the body that are `lowest` metres or more above its feet. The lowest comes first.
    fn points(&self, feet: DVec3, lowest: f64) -> impl Iterator<Item = DVec3> {
        let line = (0..=12).map(|mark| f64::from(mark) * HEIGHT / 12.0).filter(move |&height| height >= lowest);
        let heights = [self.step, (self.step + HEIGHT - 0.1) / 2.0, HEIGHT - 0.1];
        let rings =
            heights.into_iter().flat_map(|height| DIRECTIONS.map(|way| self.up * height + self.level(way) * RADIUS));
        line.map(|height| self.up * height).chain(rings).map(move |offset| feet + offset)
    }

    /// The height over `feet`, from `-depth` to a step, at which they would rest on a floor.
    pub fn floor(&self, feet: DVec3, depth: f64) -> Option<f64> {
        let mut air = self.step;
        let mut gap = RAY_STEP;
        let mut count = ((self.step + depth) / gap).ceil() as usize;
        // Each round looks closer at the gap where the last one met the floor, down to a third of a millimetre.
        for round in 0..3 {
            let line: Vec<_> = (1..=count).map(|mark| feet + self.up * (air - gap * mark as f64)).collect();
            let met = self.around.solid(&line).iter().position(|&solid| solid);
            air -= gap * met.or((round > 0).then_some(count - 1))? as f64;
            gap /= 16.0;
            count = 16;
        }
        // A hair above the floor, so that rounding never puts the feet in it.
        Some(air + 0.004).filter(|&height| height >= -depth)
    }

    /// The level direction down the floor at `feet`, if that is too steep to stand on.
    pub fn downhill(&self, feet: DVec3) -> Option<DVec3> {
        // It is steep only if it both rises on one side and falls on the other: not on a ledge, nor at a wall's foot.
        let beside = DIRECTIONS.map(|way| feet + self.level(way) * SLOPE_PROBE_RADIUS);
        let probes: Vec<_> = beside
            .iter()
            .flat_map(|&at| [1.0, -1.0].map(|side| at + self.up * side * SLOPE_PROBE_RADIUS * MAX_SLOPE))
            .collect();
        let solid = self.around.solid(&probes);
        let steep = |index: &usize| solid[2 * index] && !solid[2 * ((index + 6) % 12) + 1];
        let uphill: DVec2 = (0..12).filter(steep).map(|index| DIRECTIONS[index]).sum();
        let underfoot = uphill.try_normalize().map(|way| -self.level(way))?;
        // On a ledge with a wall behind it, the floor right by the feet is level.
        let lower =
            self.around.solid(&[feet + underfoot * 0.06 - self.up * 0.03, feet - underfoot * 0.06 + self.up * 0.02]);
        (lower == [false, true]).then_some(underfoot)
    }
}

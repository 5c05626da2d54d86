//! The flowing rivers near a place.

use super::{ProbeBuilder, Reading};
use crate::blueprint::{FlowingRiver, Kind};
use crate::grid::Point;
use std::fmt;

/// The most metres to a river that the probe names.
const REACH: f64 = 256.0;

/// The nearest point of a river's centre line. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NearRiver {
    pub distance: f32,
    pub level: f32,
    pub width: f32,
    /// In km². It is 0 for a drawn river.
    pub catchment: f32,
}

impl fmt::Display for NearRiver {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:.1} m away, level {:.2} m, {:.1} m wide", self.distance, self.level, self.width)?;
        if self.catchment > 0.0 { write!(out, ", catchment {:.2} km²", self.catchment) } else { Ok(()) }
    }
}

impl ProbeBuilder<'_> {
    pub(super) fn rivers(&self, point: Point) -> Vec<Reading<NearRiver>> {
        let blueprint = self.terrain.blueprint();
        let read = |river: &FlowingRiver| {
            let nearest = river.course.nearest(point.foot, REACH)?;
            let near = NearRiver {
                distance: nearest.foot.distance(point.foot) as f32,
                level: nearest.level,
                width: 2.0 * river.course.size(nearest.catchment).half_width,
                catchment: river.drained(nearest.catchment),
            };
            Some(Reading::of(blueprint.named(Kind::River, &river.name)?, near))
        };
        blueprint.flowing_rivers.iter().filter_map(read).collect()
    }
}

//! Following a flowing river to its end.

use super::Terrain;
use crate::grid::Point;
use crate::region::{Ending, Waypoint};
use glam::DVec3;

/// The most metres to a river that is followed.
const REACH: f64 = 2000.0;

/// The most metres from one point to the next.
const STEP: f64 = 8.0;

#[derive(Clone, Copy, Debug)]
pub struct RiverPoint {
    /// The middle of the water's surface.
    pub at: DVec3,
    /// In metres.
    pub width: f32,
    /// In km². It is 0 for a drawn river.
    pub catchment: f32,
}

impl Terrain {
    /// The way down the nearest flowing river within 2 km, through any lakes on the way, and what it ends in.
    pub fn downstream(&self, from: Point) -> Option<(Vec<RiverPoint>, Ending)> {
        let space = self.space();
        let rivers = self.blueprint.flowing_rivers.iter();
        let ways = rivers.filter_map(|river| Some((river, river.course.downstream(space, from.foot, REACH, STEP)?)));
        let distance = |waypoints: &[Waypoint]| waypoints[0].foot.distance(from.foot);
        let (river, (waypoints, ending)) = ways.min_by(|(_, a), (_, b)| distance(&a.0).total_cmp(&distance(&b.0)))?;
        let point = |Waypoint { foot, level, catchment }| RiverPoint {
            at: space.position(Point { foot, altitude: level.into() }),
            width: 2.0 * river.course.size(catchment).half_width,
            catchment: river.drained(catchment),
        };
        Some((waypoints.into_iter().map(point).collect(), ending))
    }
}

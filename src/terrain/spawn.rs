//! Where a player starts.

use super::{Hit, Query};
use crate::grid::{Aabb, Point, Space};
use glam::DVec3;

/// Ground this steep or less is level, in degrees.
const LEVEL: f32 = 12.0;

/// No trunk or rock stands this close to the start, in metres.
const ELBOW_ROOM: f64 = 2.0;

/// How many places are tried, and how many at a time.
const TRIES: usize = 2048;
const AT_ONCE: usize = 64;

impl Query<'_> {
    /// Where a player's feet start: the world's `spawn`, else dry, level ground near the origin.
    pub fn spawn(self) -> DVec3 {
        let world = &self.terrain.blueprint.world;
        // A flat world's spawn would lie deep inside the globe that it is turned into.
        let is_inside =
            |spawn: &DVec3| world.space != Space::Flat && world.space.point(*spawn).altitude < world.altitude[0].into();
        world.spawn.filter(|spawn| !is_inside(spawn)).or_else(|| self.best_start()).unwrap_or_else(|| {
            let altitude = 0f32.clamp(world.altitude[0], world.altitude[1]);
            world.space.position(world.space.locate([0.0; 2]).with_altitude(altitude.into()))
        })
    }

    /// The nearest place that is dry, level and clear. Failing that the least steep dry one, or the water's surface.
    fn best_start(self) -> Option<DVec3> {
        let places: Vec<_> = (0..TRIES).map(|index| spiral(self.space(), index)).collect();
        let mut dry = None::<Hit>;
        let mut wet = None;
        for hit in places.chunks(AT_ONCE).flat_map(|places| self.surfaces(places)).flatten() {
            let point = self.space().point(hit.at);
            match self.water_level(point).map(f64::from).filter(|&level| level > hit.altitude - 0.5) {
                Some(level) => wet = wet.or(Some(self.space().position(point.with_altitude(level.max(hit.altitude))))),
                None if hit.slope <= LEVEL && self.is_clear(hit.at) => return Some(hit.at),
                None => dry = dry.filter(|best| best.slope <= hit.slope).or(Some(hit)),
            }
        }
        dry.map(|hit| hit.at).or(wet)
    }

    fn is_clear(self, feet: DVec3) -> bool {
        let objects = self.terrain.scatterer().solid_objects(&Aabb::around(feet, DVec3::ZERO));
        objects.iter().all(|object| object.at.distance(feet) > ELBOW_ROOM)
    }
}

/// Places ever further from the origin, out to 16 km or the far side of a globe. Each is turned from the last by the
/// golden angle, as a sunflower's seeds are, so that no direction is favoured.
fn spiral(space: Space, index: usize) -> Point {
    let share = index as f64 / TRIES as f64;
    let (east, north) = libm::sincos(index as f64 * std::f64::consts::PI * (3.0 - 5f64.sqrt()));
    let reach = |furthest: f64| 4.0 * (libm::pow(furthest / 4.0 + 1.0, share.sqrt()) - 1.0);
    match space {
        Space::Flat => space.locate([east, north].map(|part| (part * reach(16_000.0)).round())),
        Space::Globe { radius } => {
            let (aside, ahead) = libm::sincos(reach(std::f64::consts::PI * radius) / radius);
            space.point(DVec3::new(east * aside, north * aside, ahead) * radius)
        }
    }
}

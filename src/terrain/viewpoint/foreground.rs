//! What stands close in front of a start, at full detail: rises of the ground, and trees.

use crate::field::Tape;
use crate::grid::{Aabb, Space};
use crate::terrain::{Object, Terrain};
use glam::DVec3;

/// The rays across a picture, in degrees from its heading, and the metres at which they sample the ground.
const TURNS: [f64; 7] = [-42.0, -28.0, -14.0, 0.0, 14.0, 28.0, 42.0];
const REACHES: [f64; 6] = [6.0, 14.0, 30.0, 60.0, 110.0, 180.0];

/// Objects count if they are this many metres tall, out to this many metres.
const TALL: f32 = 2.0;
const OBJECT_REACH: f64 = 90.0;

/// The eye's metres over the feet.
const EYE: f64 = 1.7;

/// A ray is wholly open if all that is near lies under the first rise over run, and shut if any reaches the second.
const HORIZONS: [f64; 2] = [-0.15, 0.12];

/// An object as an upright cylinder.
struct Obstacle {
    foot: DVec3,
    radius: f64,
    /// The altitude of its top.
    top: f64,
}

pub struct Foreground<'a> {
    space: Space,
    ground: &'a Tape,
    yaw: f64,
    obstacles: Vec<Obstacle>,
}

impl<'a> Foreground<'a> {
    /// What lies towards `yaw` from some spots, of which there is at least one. `ground` gives the land's height.
    pub fn new(terrain: &Terrain, ground: &'a Tape, spots: &[DVec3], yaw: f64) -> Self {
        let space = terrain.space();
        let ways = TURNS.map(|turn| space.heading(spots[0], yaw + turn) * OBJECT_REACH);
        let ends = spots.iter().flat_map(|&spot| ways.map(|way| spot + way));
        let Aabb { min, max } = Aabb::enclosing(ends.chain(spots.iter().copied()));
        // Trees that stand well below the spots can still reach into the view.
        let margin = space.up(spots[0]).abs() * 30.0 + 8.0;
        let objects = terrain.scatterer().large_objects(&Aabb { min: min - margin, max: max + margin }, TALL);
        let obstacle = |object: &Object| {
            let [low, high] = object.model.bounds.map(|corner| corner * object.size);
            let base = space.point(object.at);
            let radius = (high - low).with_y(0.0).max_element() / 2.0;
            let top = base.altitude + f64::from(high.y);
            (high.y >= TALL).then_some(Obstacle { foot: base.foot, radius: radius.into(), top })
        };
        Self { space, ground, yaw, obstacles: objects.iter().filter_map(obstacle).collect() }
    }

    /// From 0 where the view from some feet is shut, to 1 where the ground falls away and nothing stands in it.
    pub fn openness(&self, feet: DVec3) -> f64 {
        let space = self.space;
        let stand = space.point(feet);
        let eye = stand.altitude + EYE;
        let ways = TURNS.map(|turn| space.heading(feet, self.yaw + turn));
        let points = ways.map(|way| REACHES.map(|metres| space.point(space.along(stand.foot, way, metres))));
        let heights = self.ground.sample(points.as_flattened()).swap_remove(0);
        let ray = |(way, heights): (DVec3, &[f32])| {
            let rises = heights.iter().zip(REACHES).map(|(&height, metres)| (f64::from(height) - eye) / metres);
            let objects = self.obstacles.iter().filter_map(|obstacle| {
                let offset = obstacle.foot - stand.foot;
                let ahead = offset.dot(way);
                // A ray stands for 7° to either side of it.
                let width = obstacle.radius + 0.12 * ahead;
                let is_in_way = ahead > -obstacle.radius && (offset - way * ahead).length_squared() < width * width;
                is_in_way.then(|| (obstacle.top - eye) / ahead.max(1.0))
            });
            let horizon = rises.chain(objects).fold(f64::MIN, f64::max);
            ((HORIZONS[1] - horizon) / (HORIZONS[1] - HORIZONS[0])).clamp(0.0, 1.0)
        };
        ways.into_iter().zip(heights.chunks(REACHES.len())).map(ray).sum::<f64>() / TURNS.len() as f64
    }
}

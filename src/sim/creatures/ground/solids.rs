//! A tile's objects, sorted into a few buckets as seen from above.

use super::tiles::TileArea;
use crate::blueprint::Locomotion;
use crate::grid::{Aabb, east};
use crate::terrain::{Collider, Object, Terrain};
use glam::{DVec2, DVec3};

/// Buckets along a side. Those on the border reach outwards without end.
const BUCKETS: usize = 4;
const BUCKET: f64 = TileArea::SIDE / BUCKETS as f64;

/// No test of a body reaches further sideways from its feet, in metres.
const BODY_REACH: f64 = 1.8;

/// Fliers clear objects that reach this many metres from their origins, solid or not.
const TREE: f32 = 2.0;
/// How far outside a tile such a one is sought, in metres.
const CROWN: f64 = 8.0;

pub struct Solids {
    centre: DVec3,
    /// East and south.
    axes: [DVec3; 2],
    colliders: [Collider; BUCKETS * BUCKETS],
    /// The altitude of the highest object in each bucket, in a world with fliers.
    canopy: [f64; BUCKETS * BUCKETS],
}

impl Solids {
    pub fn gather(terrain: &Terrain, area: &TileArea) -> Self {
        let space = terrain.space();
        let centre = area.centre();
        let up = space.up(centre);
        let axes = [east(up), east(up).cross(up)];
        let mut solids = Self { centre, axes, colliders: Default::default(), canopy: [f64::NEG_INFINITY; _] };
        // Nothing stands under the world, and near a globe's centre one tile lies under the whole surface.
        if area.altitudes[1] < f64::from(terrain.blueprint().world.altitude[0]) {
            return solids;
        }
        let objects = terrain.scatterer().solid_objects(&area.bounds);
        if terrain.blueprint().creatures.iter().any(|species| species.moves == Locomotion::Fly) {
            let wider = Aabb { min: area.bounds.min - CROWN, max: area.bounds.max + CROWN };
            // A tall tree stands far under the tile that its crown is in.
            let lower = wider.union(Aabb { min: wider.min - up * 24.0, max: wider.max - up * 24.0 });
            for object in objects.iter().chain(&terrain.scatterer().large_objects(&lower, TREE)) {
                solids.raise_canopy(object, space.point(object.at).altitude);
            }
        }
        let all = Collider::new(objects);
        // A tile of a globe is wider at a great altitude, and turned against these axes.
        let half_side = area.radius() + BODY_REACH;
        solids.colliders = std::array::from_fn(|bucket| {
            all.filtered(|bounds| {
                let half = (bounds.max - bounds.min) / 2.0;
                let reach = DVec2::from(axes.map(|axis| axis.abs().dot(half)));
                let place = solids.place(bounds.min + half);
                (place.abs() - reach).max_element() <= half_side && meets(bucket, place, reach + BODY_REACH)
            })
        });
        solids
    }

    fn raise_canopy(&mut self, object: &Object, altitude: f64) {
        let [least, most] = object.model.bounds;
        let reach = DVec2::splat(f64::from(least.abs().max(most.abs()).with_y(0.0).max_element() * object.size));
        let place = self.place(object.at);
        if (place.abs() - reach).max_element() <= 0.75 * TileArea::SIDE {
            for bucket in (0..BUCKETS * BUCKETS).filter(|&bucket| meets(bucket, place, reach)) {
                self.canopy[bucket] = self.canopy[bucket].max(altitude + f64::from(most.y * object.size));
            }
        }
    }

    /// At least the objects that a body can touch from a position in the tile.
    #[inline]
    pub fn near(&self, position: DVec3) -> &Collider {
        &self.colliders[self.bucket(position)]
    }

    pub fn canopy(&self, position: DVec3) -> f64 {
        self.canopy[self.bucket(position)]
    }

    /// The metres east and south of the tile's centre.
    #[inline]
    fn place(&self, position: DVec3) -> DVec2 {
        self.axes.map(|axis| axis.dot(position - self.centre)).into()
    }

    #[inline]
    fn bucket(&self, position: DVec3) -> usize {
        let [x, y] = cell(self.place(position));
        y * BUCKETS + x
    }
}

#[inline]
fn cell(place: DVec2) -> [usize; 2] {
    place.to_array().map(|metres| ((metres / BUCKET + BUCKETS as f64 / 2.0) as usize).min(BUCKETS - 1))
}

/// Whether a rectangle round a place reaches into a bucket.
fn meets(bucket: usize, place: DVec2, reach: DVec2) -> bool {
    let [west, north] = cell(place - reach);
    let [east, south] = cell(place + reach);
    (west..=east).contains(&(bucket % BUCKETS)) && (north..=south).contains(&(bucket / BUCKETS))
}

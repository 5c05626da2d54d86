//! What is solid, and what is wet.

use crate::blueprint::WorldConfig;
use crate::grid::{Aabb, Space};
use crate::terrain::{Collider, Object, Terrain};
use glam::DVec3;
use std::{cell::RefCell, sync::Arc};

/// How far past a query the objects are fetched, in metres, so that the next queries need no new search.
const PREFETCH_MARGIN: f64 = 6.0;

/// The collision world: a terrain, with a cache of the solid objects near the body.
pub struct Surroundings {
    terrain: Arc<Terrain>,
    nearby: RefCell<Nearby>,
}

/// The solid objects that may reach into an area.
#[derive(Default)]
struct Nearby {
    area: Option<Aabb>,
    objects: Vec<(Arc<Collider>, Object)>,
}

impl Surroundings {
    pub fn new(terrain: Arc<Terrain>) -> Self {
        Self { terrain, nearby: RefCell::default() }
    }

    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain
    }

    pub(super) fn world(&self) -> &WorldConfig {
        &self.terrain.blueprint().world
    }

    pub(super) fn space(&self) -> Space {
        self.world().space
    }

    /// Whether each position is in the ground.
    pub(super) fn ground(&self, positions: &[DVec3]) -> Vec<bool> {
        self.terrain.query().are_solid(positions)
    }

    /// Whether each of some neighbouring positions is in the ground or in a solid object.
    pub(super) fn solid(&self, positions: &[DVec3]) -> Vec<bool> {
        let mut solid = self.ground(positions);
        let Aabb { min, max } = Aabb::enclosing(positions.iter().copied());
        let mut nearby = self.nearby.borrow_mut();
        if !positions.is_empty() && nearby.area.is_none_or(|area| area.gap(min) + area.gap(max) != DVec3::ZERO) {
            let area = Aabb { min: min - PREFETCH_MARGIN, max: max + PREFETCH_MARGIN };
            let objects = self.terrain.scatterer().solid_objects(&area).into_iter();
            let objects = objects.map(|object| (Collider::of(&object.model), object));
            *nearby = Nearby { area: Some(area), objects: objects.collect() };
        }
        for (collider, object) in &nearby.objects {
            let inward = object.rotation.inverse();
            for (solid, &position) in solid.iter_mut().zip(positions) {
                *solid |= collider.holds(inward * (position - object.at).as_vec3() / object.size);
            }
        }
        solid
    }

    /// The velocity of the water at a position, or 0.
    pub(super) fn current(&self, position: DVec3) -> DVec3 {
        self.terrain.query().current_at(position)
    }

    pub(super) fn is_wet(&self, position: DVec3) -> bool {
        self.terrain.query().water_at(position).is_some()
    }
}

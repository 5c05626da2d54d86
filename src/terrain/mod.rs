//! A snapshot's voxels, water and objects, and questions about single places.

mod scatter;

use crate::blueprint::{Blueprint, MaterialId, Model};
use crate::edit::Edits;
use crate::grid::{Aabb, ChunkKey, Point};
use glam::{DVec3, Quat, Vec3};
use std::sync::Arc;

/// A blueprint with the edits so far. All that it answers is a pure function of those two and a position.
///
/// Share it between threads in an `Arc`. Its caches are bounded.
pub struct Terrain {
    blueprint: Arc<Blueprint>,
    edits: Edits,
}

/// Where a ray or a plumb line meets the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub at: DVec3,
    pub altitude: f64,
    pub normal: Vec3,
    /// In degrees: 0 on a floor, 180 on a ceiling.
    pub slope: f32,
    pub material: MaterialId,
    /// An index into the blueprint's biomes.
    pub biome: Option<usize>,
}

/// A model standing in the world.
#[derive(Clone, Debug)]
pub struct Object {
    /// What edits know it by. A scattered object keeps its own while its rule keeps its name and spacing.
    pub id: u64,
    /// The full name of its scatter rule, unless a player placed it.
    pub rule: Option<Arc<str>>,
    pub model: Arc<Model>,
    /// Where the model's origin is.
    pub at: DVec3,
    /// The whole turn from the model's axes to the world's, yaw included.
    pub rotation: Quat,
    pub size: f32,
    /// In degrees.
    pub yaw: f32,
    pub sway: f32,
    pub solid: bool,
    /// The draw distance, in metres.
    pub view: f32,
}

#[allow(unused_variables)]
impl Terrain {
    pub fn new(blueprint: Arc<Blueprint>, edits: Edits) -> Self {
        Self { blueprint, edits }
    }
    /// The terrain after a reload or an edit. It shares whatever cached work still holds. With the same blueprint it is cheap.
    pub fn successor(&self, blueprint: Arc<Blueprint>, edits: Edits) -> Self {
        Self { blueprint, edits }
    }
    pub fn blueprint(&self) -> &Arc<Blueprint> {
        &self.blueprint
    }
    pub fn edits(&self) -> &Edits {
        &self.edits
    }
    /// Densities at positions, edits included.
    pub fn densities(&self, positions: &[DVec3]) -> Vec<f32> {
        todo!()
    }
    /// The material of the ground at a position, edits included, or `None` outside the ground.
    pub fn material(&self, position: DVec3) -> Option<MaterialId> {
        todo!()
    }
    /// The topmost ground over a point's foot, edits included.
    pub fn surface(&self, point: Point) -> Option<Hit> {
        todo!()
    }
    /// The same for many points at once, far faster; give it neighbours.
    pub fn surfaces(&self, points: &[Point]) -> Vec<Option<Hit>> {
        todo!()
    }
    /// The first ground within `reach` metres along a ray, edits included.
    pub fn raycast(&self, from: DVec3, direction: DVec3, reach: f64) -> Option<Hit> {
        todo!()
    }
    /// Where a player's feet start: the world's `spawn`, else dry, level ground near the origin.
    pub fn spawn(&self) -> DVec3 {
        todo!()
    }
    /// Whether ground could meet air in a chunk. It is far cheaper than generating it, but may sample its columns.
    pub fn may_have_surface(&self, key: ChunkKey) -> bool {
        todo!()
    }
    /// Drops the cached voxels and columns that lie outside `bounds`.
    pub fn forget_outside(&self, bounds: &Aabb) {}
    /// The bytes of voxels in the cache, and how many chunks' densities this terrain and its forebears have generated.
    pub fn usage(&self) -> Usage {
        todo!()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub voxel_bytes: u64,
    pub chunks_generated: u64,
}

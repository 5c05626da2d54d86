//! The models that pieces use, each kept on the device once, with its stand-ins.

use super::arena::{Allocation, Arena};
use super::glow::{self, Emission};
use super::instance::Triangles;
use crate::blueprint::Model;
use crate::mesh::{Mesh, Vertex};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// A model's fingerprint, so that one that a reload leaves as it was is not sent again.
pub type ModelKey = u128;

struct Level {
    block: Allocation,
    triangles: Triangles,
    /// Roughly how far it lies from the model, in metres.
    error: f32,
}

struct Held {
    users: usize,
    /// From the finest.
    levels: Vec<Level>,
    emission: Option<Emission>,
}

impl Held {
    fn new(arena: &mut Arena, model: &Model) -> Self {
        let meshes: Vec<_> =
            std::iter::successors(Some(model), |model| model.distant.as_deref()).map(mesh_of).collect();
        let store = |mesh: &Mesh| {
            let vertices = bytemuck::cast_slice(&mesh.vertices);
            let block = arena.store(&[vertices, bytemuck::cast_slice(&mesh.indices)])?;
            let triangles = Triangles::within(block, [0, vertices.len()], mesh.indices.len());
            Some(Level { block, triangles, error: 0.4 * model.extent() / (mesh.triangles() as f32).sqrt() })
        };
        Self { users: 0, levels: meshes.iter().filter_map(store).collect(), emission: glow::of_model(&meshes[0]) }
    }
}

fn mesh_of(model: &Model) -> Mesh {
    let vertices = model.vertices.iter().map(|vertex| {
        let normal = (vertex.normal * 127.0).as_i8vec3().extend(0).to_array();
        Vertex { position: vertex.position, normal, color: vertex.color }
    });
    Mesh { vertices: vertices.collect(), indices: model.indices.clone() }
}

#[derive(Default)]
pub struct Models(FxHashMap<ModelKey, Held>);

impl Models {
    /// Counts one more user of a model. Returns the light that it gives.
    pub fn acquire(&mut self, arena: &mut Arena, model: &Model) -> Option<Emission> {
        let held = self.0.entry(model.fingerprint).or_insert_with(|| Held::new(arena, model));
        held.users += 1;
        held.emission
    }

    pub fn release(&mut self, arena: &mut Arena, key: ModelKey) {
        if let Entry::Occupied(mut held) = self.0.entry(key) {
            held.get_mut().users -= 1;
            if held.get().users == 0 {
                held.remove().levels.iter().for_each(|level| arena.release(level.block));
            }
        }
    }

    /// The coarsest level that is off by no more than `error` metres, or else the finest.
    pub fn level(&self, key: ModelKey, error: f32) -> Option<Triangles> {
        let levels = &self.0.get(&key)?.levels;
        levels.iter().rfind(|level| level.error <= error).or(levels.first()).map(|level| level.triangles)
    }
}

//! The models that pieces use, each kept on the device once, with its levels of detail (LODs).

use super::arena::{Allocation, Arena};
use super::instance::IndexRange;
use super::lights::{self, Emission};
use crate::blueprint::Model;
use crate::mesh::{Mesh, Vertex};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// A model's fingerprint, so that one that a reload leaves as it was is not sent again.
pub type ModelKey = u128;

struct Lod {
    allocation: Allocation,
    triangles: IndexRange,
    /// Roughly how far it lies from the model, in metres.
    error: f32,
}

struct GpuModel {
    /// A reference count: how many batches draw it.
    users: usize,
    /// From the finest.
    lods: Vec<Lod>,
    emission: Option<Emission>,
}

impl GpuModel {
    fn new(arena: &mut Arena, model: &Model) -> Self {
        let meshes: Vec<_> =
            std::iter::successors(Some(model), |model| model.distant.as_deref()).map(mesh_of).collect();
        let store = |mesh: &Mesh| {
            let vertices = bytemuck::cast_slice(&mesh.vertices);
            let allocation = arena.store(&[vertices, bytemuck::cast_slice(&mesh.indices)])?;
            let triangles = IndexRange::within(allocation, [0, vertices.len()], mesh.indices.len());
            Some(Lod { allocation, triangles, error: 0.4 * model.extent() / (mesh.triangles() as f32).sqrt() })
        };
        Self { users: 0, lods: meshes.iter().filter_map(store).collect(), emission: lights::of_model(&meshes[0]) }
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
pub struct Models(FxHashMap<ModelKey, GpuModel>);

impl Models {
    /// Counts one more user of a model. Returns the light that it gives.
    pub fn acquire(&mut self, arena: &mut Arena, model: &Model) -> Option<Emission> {
        let entry = self.0.entry(model.fingerprint).or_insert_with(|| GpuModel::new(arena, model));
        entry.users += 1;
        entry.emission
    }

    pub fn release(&mut self, arena: &mut Arena, key: ModelKey) {
        if let Entry::Occupied(mut entry) = self.0.entry(key) {
            entry.get_mut().users -= 1;
            if entry.get().users == 0 {
                entry.remove().lods.iter().for_each(|lod| arena.release(lod.allocation));
            }
        }
    }

    /// The coarsest level that is off by no more than `error` metres, or else the finest.
    pub fn lod(&self, key: ModelKey, error: f32) -> Option<IndexRange> {
        let lods = &self.0.get(&key)?.lods;
        lods.iter().rfind(|lod| lod.error <= error).or(lods.first()).map(|lod| lod.triangles)
    }
}

//! The models that pieces use, each kept on the device once, with its levels of detail (LODs).
//!
//! A new model can be drawn at once, from stand-ins: its own triangles without textures, and its plainest `distant`
//! model. Its textures and its true levels take their place when the baker has made them.

use super::arena::{Allocation, Arena};
use super::instance::IndexRange;
use super::lights::{self, Emission};
use super::lod::{Baked, Baker, Impostor, Job};
use super::model_textures::{Material, ModelTextures};
use super::model_vertices::{mesh_of, store, store_quad, store_submesh};
use super::night_lights::NightMesh;
use crate::blueprint::{Model, Submesh};
use crate::gpu::Gpu;
use crate::terrain::Object;
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::Instant;

/// The fingerprint of a model's appearance, so that one that a reload leaves as it was is not sent again.
pub type ModelKey = u128;

/// A building has a hundred kinds of piece, and an impostor for each would take 4 MiB. Those with no more triangles than
/// this are cheap enough as meshes.
const PLAIN_PIECE: usize = 2000;

/// Triangles that one draw can take.
pub struct Part {
    allocation: Allocation,
    pub triangles: IndexRange,
    pub material: Option<Arc<Material>>,
}

impl Part {
    fn new((allocation, triangles): (Allocation, IndexRange), material: Option<Arc<Material>>) -> Self {
        Self { allocation, triangles, material }
    }
}

pub struct Lod {
    pub parts: Vec<Part>,
    /// How far it strays from the model, in metres.
    error: f32,
}

impl Lod {
    /// `None` if it is more than the device can hold.
    fn single(stored: Option<(Allocation, IndexRange)>, material: Option<Arc<Material>>, error: f32) -> Option<Self> {
        Some(Self { parts: vec![Part::new(stored?, material)], error })
    }

    fn release(self, arena: &mut Arena) {
        self.parts.iter().for_each(|part| arena.release(part.allocation));
    }
}

struct GpuModel {
    /// A reference count: how many batches draw it.
    users: usize,
    /// From the finest.
    lods: Vec<Lod>,
    emission: Option<Emission>,
    night_mesh: Option<NightMesh>,
    /// While `lods` are stand-ins.
    job: Option<Job>,
    wants_impostor: bool,
    was_drawn: Cell<bool>,
}

impl GpuModel {
    fn new(arena: &mut Arena, baker: &Baker, model: &Model, wants_impostor: bool) -> Self {
        let appearance = &model.appearance;
        let full = mesh_of(&appearance.baked);
        let mut lods = Vec::from_iter(Lod::single(store(arena, &full.vertices, &full.indices), None, 0.0));
        let plainest = std::iter::successors(Some(model), |model| model.distant.as_deref()).last().unwrap_or(model);
        if plainest.indices.len() < full.indices.len() {
            let submesh = Submesh::untextured(plainest.vertices.clone(), plainest.indices.clone());
            lods.extend(Lod::single(store_submesh(arena, &submesh), None, model.extent() / 16.0));
        }
        Self {
            users: 0,
            lods,
            emission: lights::of_model(&full),
            night_mesh: NightMesh::new(arena, &appearance.night_lights),
            job: Some(baker.request(appearance, wants_impostor)),
            wants_impostor,
            was_drawn: Cell::new(false),
        }
    }

    fn replace_stand_ins(&mut self, arena: &mut Arena, textures: &mut ModelTextures, baked: &Baked) {
        let Baked { appearance, lods, mipmaps } = baked;
        // Without textures, the finest stand-in is the model itself.
        let kept = self.lods.iter().take_while(|lod| lod.error == 0.0 && !appearance.is_textured()).take(1).count();
        self.lods.drain(kept..).for_each(|lod| lod.release(arena));
        let mut materials = FxHashMap::default();
        for (texture, mipmaps) in appearance.textures().zip(mipmaps) {
            materials.insert(texture.fingerprint, textures.texture(texture, mipmaps));
            arena.count_staged(mipmaps.bytes());
        }
        let levels = lods.levels.iter().map(|level| (&level.submeshes, level.error));
        for (submeshes, error) in [(&appearance.submeshes, 0.0)].into_iter().chain(levels).skip(kept) {
            let part = |submesh: &Submesh| {
                let material = submesh.texture.as_ref().map(|texture| materials[&texture.fingerprint].clone());
                Some(Part::new(store_submesh(arena, submesh)?, material))
            };
            let lod = Lod { parts: submeshes.iter().filter_map(part).collect(), error };
            if lod.parts.len() == submeshes.len() {
                self.lods.push(lod);
            } else {
                lod.release(arena);
            }
        }
        if let Some(impostor) = &lods.impostor {
            let (material, layer) = textures.impostor(impostor);
            arena.count_staged(Impostor::BYTES);
            self.lods.extend(Lod::single(store_quad(arena, impostor, layer), Some(material), lods.impostor_error));
        }
    }
}

pub struct Models {
    models: FxHashMap<ModelKey, GpuModel>,
    textures: ModelTextures,
    baker: Baker,
}

impl Models {
    pub fn new(gpu: &Gpu) -> Self {
        Self { models: FxHashMap::default(), textures: ModelTextures::new(gpu), baker: Baker::new() }
    }

    /// Counts one more user of an object's model. Returns the light that it gives.
    pub fn acquire(&mut self, arena: &mut Arena, Object { model, shelters, .. }: &Object) -> Option<Emission> {
        let wants_impostor = !shelters || model.indices.len() > 3 * PLAIN_PIECE;
        let entry = self.models.entry(model.appearance.fingerprint);
        let entry = entry.or_insert_with(|| GpuModel::new(arena, &self.baker, model, wants_impostor));
        if wants_impostor && !std::mem::replace(&mut entry.wants_impostor, true) {
            entry.job = Some(self.baker.request(&model.appearance, true));
        }
        entry.users += 1;
        entry.emission
    }

    pub fn release(&mut self, arena: &mut Arena, key: ModelKey) {
        if let Entry::Occupied(mut entry) = self.models.entry(key) {
            entry.get_mut().users -= 1;
            if entry.get().users == 0 {
                let model = entry.remove();
                model.lods.into_iter().for_each(|lod| lod.release(arena));
                model.night_mesh.into_iter().for_each(|mesh| arena.release(mesh.allocation));
                self.textures.sweep();
            }
        }
    }

    /// Uploads what the baker has finished: one model, and more until the deadline. Returns whether that replaced
    /// stand-ins that had been drawn.
    pub fn receive(&mut self, arena: &mut Arena, deadline: Instant) -> bool {
        let mut changed = false;
        while let Ok(baked) = self.baker.results.try_recv() {
            changed |= self.take(arena, &baked);
            if Instant::now() >= deadline {
                break;
            }
        }
        changed
    }

    /// The same, but it waits until no model has stand-ins.
    pub fn receive_all(&mut self, arena: &mut Arena) -> bool {
        let mut changed = false;
        while self.models.values().any(|model| model.job.is_some())
            && let Ok(baked) = self.baker.results.recv()
        {
            changed |= self.take(arena, &baked);
        }
        changed
    }

    fn take(&mut self, arena: &mut Arena, baked: &Baked) -> bool {
        let awaits =
            |model: &&mut GpuModel| model.job.is_some() && model.wants_impostor == baked.lods.impostor.is_some();
        let Some(model) = self.models.get_mut(&baked.appearance.fingerprint).filter(awaits) else { return false };
        model.job = None;
        model.replace_stand_ins(arena, &mut self.textures, baked);
        model.was_drawn.get()
    }

    pub fn night_mesh(&self, key: ModelKey) -> Option<&NightMesh> {
        self.models.get(&key)?.night_mesh.as_ref()
    }

    /// The coarsest level that is off by no more than `error` metres, or else the finest.
    pub fn lod(&self, key: ModelKey, error: f32) -> Option<&Lod> {
        let GpuModel { lods, was_drawn, .. } = self.models.get(&key)?;
        was_drawn.set(true);
        lods.iter().rfind(|lod| lod.error <= error).or(lods.first())
    }
}

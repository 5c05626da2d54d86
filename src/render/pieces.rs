//! The pieces that are on the device.

use super::arena::{Allocation, Arena};
use super::daylight::Daylight;
use super::instance::{IndexRange, Instance, InstanceRange};
use super::lights::{self, LightClusters, PointLight};
use super::models::{ModelKey, Models};
use crate::gpu::Gpu;
use crate::mesh::{Mesh, Piece, PieceKey};
use crate::terrain::Object;
use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

/// A box round something, relative to the origin of its piece.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    const EMPTY: Self = Self { min: Vec3::MAX, max: Vec3::MIN };

    fn of(mesh: &Mesh) -> Self {
        mesh.vertices.iter().fold(Self::EMPTY, |bounds, vertex| bounds.with(vertex.position, 0.0))
    }

    fn with(self, centre: Vec3, radius: f32) -> Self {
        self.union(Self { min: centre - radius, max: centre + radius })
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

/// A piece's objects that share a model and a draw distance.
pub struct InstanceBatch {
    pub model: ModelKey,
    pub instances: InstanceRange,
    pub bounds: Bounds,
    /// The draw distance, in metres.
    pub view: f32,
    /// The greatest scale among them, and the radius that gives the model, in metres.
    pub size: f32,
    pub radius: f32,
}

/// A piece that is resident on the device.
pub struct Resident {
    allocation: Allocation,
    pub origin: DVec3,
    pub bounds: Bounds,
    /// Where the ground and water stand.
    pub instance: InstanceRange,
    pub ground: IndexRange,
    pub water: IndexRange,
    pub batches: Vec<InstanceBatch>,
    pub lights: Vec<PointLight>,
    /// Whether it has ground, and no daylight reaches any of it.
    pub buried: bool,
}

pub struct Pieces {
    pub arena: Arena,
    pub models: Models,
    pub residents: FxHashMap<PieceKey, Resident>,
}

impl Pieces {
    pub fn new(gpu: &Gpu) -> Self {
        Self { arena: Arena::new(gpu), models: Models::default(), residents: FxHashMap::default() }
    }

    /// Shows an uploaded piece in place of the one with its key. The new one already holds its models, so those that
    /// the two share are not uploaded again.
    pub fn replace(&mut self, key: PieceKey, resident: Option<Resident>) {
        self.remove(key);
        self.residents.extend(resident.map(|resident| (key, resident)));
    }

    pub fn remove(&mut self, key: PieceKey) {
        let Some(resident) = self.residents.remove(&key) else { return };
        self.arena.release(resident.allocation);
        resident.batches.iter().for_each(|batch| self.models.release(&mut self.arena, batch.model));
    }

    /// Stores a piece in one allocation: its instances, then its vertices, then its indices.
    pub fn upload(&mut self, piece: &Piece) -> Option<Resident> {
        let Piece { origin, ground, water, .. } = piece;
        if ground.indices.is_empty() && water.indices.is_empty() && piece.objects.is_empty() {
            return None;
        }
        let mut bounds = Bounds::of(ground).union(Bounds::of(water));
        let groups = grouped(&piece.objects);
        let daylight = Daylight::new(piece, bounds);
        let mut instances = vec![Instance::ground(*origin, !matches!(piece.key, PieceKey::Seam(..)))];
        let place = |object: &&Object| Instance::object(object, daylight.at((object.at - origin).as_vec3()));
        instances.extend(groups.iter().flatten().map(place));

        let parts: [&[u8]; 5] = [
            bytemuck::cast_slice(&instances),
            bytemuck::cast_slice(&ground.vertices),
            bytemuck::cast_slice(&water.vertices),
            bytemuck::cast_slice(&ground.indices),
            bytemuck::cast_slice(&water.indices),
        ];
        let allocation = self.arena.store(&parts)?;
        let start = |part: usize| parts[..part].iter().map(|bytes| bytes.len()).sum();

        let mut lights = LightClusters::default();
        let lights_matter = (bounds.max - bounds.min).max_element() < lights::RANGE;
        if lights_matter {
            lights.add_surface(ground);
            lights.add_surface(water);
        }
        let mut batches = Vec::new();
        let mut skipped = 1;
        for group in &groups {
            if let Some(emission) = self.models.acquire(&mut self.arena, &group[0].model).filter(|_| lights_matter) {
                for object in group {
                    let at = (object.at - origin).as_vec3();
                    lights.add(emission.placed(object.size, |centre| at + object.rotation * (centre + Vec3::Y * 0.5)));
                }
            }
            let batch = InstanceBatch::new(group, *origin, InstanceRange::within(allocation, skipped, group.len()));
            bounds = bounds.union(batch.bounds);
            skipped += group.len();
            batches.push(batch);
        }
        Some(Resident {
            allocation,
            origin: *origin,
            bounds,
            instance: InstanceRange::within(allocation, 0, 1),
            ground: IndexRange::within(allocation, [start(1), start(3)], ground.indices.len()),
            water: IndexRange::within(allocation, [start(2), start(4)], water.indices.len()),
            batches,
            lights: lights.lights(),
            buried: !ground.vertices.is_empty() && ground.vertices.iter().all(|vertex| vertex.normal[3] <= 0),
        })
    }
}

impl InstanceBatch {
    fn new(objects: &[&Object], origin: DVec3, instances: InstanceRange) -> Self {
        let Object { model, view, .. } = objects[0];
        let size = objects.iter().map(|object| object.size).fold(0.0, f32::max);
        let radius = model.reach() * size;
        let bounds = objects.iter().fold(Bounds::EMPTY, |all, object| all.with((object.at - origin).as_vec3(), radius));
        Self { model: model.fingerprint, instances, bounds, view: *view, size, radius }
    }
}

fn grouped(objects: &[Object]) -> Vec<Vec<&Object>> {
    let mut groups = Vec::<Vec<&Object>>::new();
    let mut places = FxHashMap::default();
    for object in objects {
        let place = *places.entry((object.model.fingerprint, object.view.to_bits())).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(object);
    }
    groups
}

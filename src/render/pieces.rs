//! The pieces that are on the device.

use super::arena::{Allocation, Arena};
use super::daylight::Daylight;
use super::detail::DetailMap;
use super::fades::Fade;
use super::flowing::{FlowVertex, Flowing, SPRAY_REACH};
use super::ghosts::GhostDraws;
use super::instance::{IndexRange, Instance, InstanceRange};
use super::lights::{self, LightClusters, PointLight};
use super::models::{ModelKey, Models};
use super::rising::{self, MarkedWater, Positions};
use crate::gpu::Gpu;
use crate::grid::ChunkKey;
use crate::mesh::{EditedVertex, Mesh, Piece, PieceKey};
use crate::terrain::Object;
use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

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
    pub shelters: bool,
}

/// A piece that is resident on the device.
pub struct Resident {
    allocation: Allocation,
    pub origin: DVec3,
    pub bounds: Bounds,
    /// The coarse chunk that it is, or whose seam it is.
    pub footprint: Option<ChunkKey>,
    /// Where the ground and water stand.
    pub instance: InstanceRange,
    /// While new water rises: the instance that it is drawn with instead, and the time at which that ends.
    pub rise: Option<(InstanceRange, f64)>,
    flooded: Positions,
    pub ground: IndexRange,
    /// All its water is in one of these two: the second if any of it has a current.
    pub water: IndexRange,
    pub flowing_water: IndexRange,
    pub spray: IndexRange,
    pub batches: Vec<InstanceBatch>,
    pub lights: Vec<PointLight>,
    /// Whether any of its models has night lights, and what they shed at full strength.
    pub has_night_lights: bool,
    pub night_lights: Vec<PointLight>,
    /// Whether it has ground, and no daylight reaches any of it.
    pub buried: bool,
    pub fade: Option<Fade>,
}

impl Resident {
    pub fn with_fade(self, fade: Option<Fade>) -> Self {
        Self { fade, ..self }
    }
}

pub struct Pieces {
    pub arena: Arena,
    pub models: Models,
    pub detail: DetailMap,
    pub ghosts: GhostDraws,
    pub residents: FxHashMap<PieceKey, Resident>,
    /// Those that have been replaced by another level of detail, and are fading out.
    pub departing: Vec<Resident>,
    /// Whether the new floods of the update in hand rise, and the last frame's time, from which they do.
    pub floods_rise: bool,
    time: f64,
}

impl Pieces {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            arena: Arena::new(gpu),
            models: Models::new(gpu),
            detail: DetailMap::new(gpu),
            ghosts: GhostDraws::default(),
            residents: FxHashMap::default(),
            departing: Vec::new(),
            floods_rise: false,
            time: 0.0,
        }
    }

    /// Shows an uploaded piece in place of the one with its key. The new one already holds its models, so those that
    /// the two share are not uploaded again.
    pub fn replace(&mut self, key: PieceKey, resident: Option<Resident>) {
        self.remove(key);
        self.residents.extend(resident.map(|resident| (key, resident)));
    }

    pub fn remove(&mut self, key: PieceKey) {
        if let PieceKey::Detail(tile) = key {
            return self.detail.remove(tile);
        }
        if let Some(resident) = self.residents.remove(&key) {
            self.release(resident);
        }
    }

    /// Removes a piece once it has faded out.
    pub fn fade_out(&mut self, key: PieceKey) {
        // Fades wait for frames, and a hidden window draws none.
        const MOST_DEPARTING: usize = 512;
        match self.residents.remove(&key) {
            Some(old) if self.departing.len() < MOST_DEPARTING => {
                self.departing.push(Resident { fade: Some(Fade::OUT), ..old })
            }
            Some(old) => self.release(old),
            None => self.remove(key),
        }
    }

    /// Moves the fades and the rising water on to a frame's time.
    pub fn advance_fades(&mut self, time: f64) {
        let is_over = |resident: &mut Resident| resident.fade.take_if(|fade| fade.advance(time)).is_some();
        self.time = time;
        for resident in self.residents.values_mut() {
            is_over(resident);
            resident.rise.take_if(|&mut (_, end)| !(end - 2.0 * rising::DURATION..end).contains(&time));
        }
        let gone: Vec<_> = self.departing.extract_if(.., is_over).collect();
        gone.into_iter().for_each(|resident| self.release(resident));
    }

    fn release(&mut self, resident: Resident) {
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
        let mut instances = vec![Instance::ground(*origin, piece.key)];
        let place = |&object: &&Object| {
            let given = piece.objects.element_offset(object).and_then(|index| piece.daylight.get(index));
            let near = || daylight.at((object.at - origin).as_vec3());
            Instance::object(object, given.map_or_else(near, |&light| f32::from(light) / 127.0))
        };
        instances.extend(groups.iter().flatten().map(place));

        let none = Positions::default();
        let before = self.residents.get(&piece.key).map_or(&none, |old| &old.flooded);
        let marked = MarkedWater::of(piece, self.floods_rise.then_some(before));
        let risen_at = self.time + rising::DURATION;
        if marked.rises {
            instances.push(instances[0].rising_until(risen_at));
        }

        // The shader finds an edited vertex by the sign of its daylight, and a built one by the lowest bit of that.
        let mut vertices = Cow::from(&ground.vertices);
        for &EditedVertex { index, is_built } in &piece.edited {
            let daylight = &mut vertices.to_mut()[index as usize].normal[3];
            *daylight = -((*daylight).max(2) & !1 | i8::from(is_built));
        }

        let flowing = Flowing::of(piece, &marked.vertices);
        let is_still = flowing.vertices.is_empty();
        let parts: [&[u8]; 7] = [
            bytemuck::cast_slice(&instances),
            bytemuck::cast_slice(&flowing.vertices),
            bytemuck::cast_slice(&vertices),
            if is_still { bytemuck::cast_slice(&marked.vertices) } else { &[] },
            bytemuck::cast_slice(&ground.indices),
            bytemuck::cast_slice(&water.indices),
            bytemuck::cast_slice(&flowing.spray),
        ];
        let allocation = self.arena.store(&parts)?;
        let start = |part: usize| parts[..part].iter().map(|bytes| bytes.len()).sum();

        let mut lights = LightClusters::default();
        let mut night_lights = LightClusters::default();
        let lights_matter = (bounds.max - bounds.min).max_element() < lights::RANGE;
        if lights_matter {
            lights.add_surface(ground);
            lights.add_surface(water);
        }
        let mut batches = Vec::new();
        let mut skipped = 1;
        for group in &groups {
            let always = self.models.acquire(&mut self.arena, group[0]);
            let at_night = self.models.night_mesh(group[0].model.appearance.fingerprint).and_then(|mesh| mesh.emission);
            for (emission, lights) in [(always, &mut lights), (at_night, &mut night_lights)] {
                if let Some(emission) = emission.filter(|_| lights_matter) {
                    group.iter().for_each(|object| lights.add_object(emission, object, (object.at - origin).as_vec3()));
                }
            }
            let batch = InstanceBatch::new(group, *origin, InstanceRange::within(allocation, skipped, group.len()));
            bounds = bounds.union(batch.bounds);
            skipped += group.len();
            batches.push(batch);
        }
        if !flowing.spray.is_empty() {
            bounds = Bounds { min: bounds.min - SPRAY_REACH, max: bounds.max + SPRAY_REACH };
        }
        let still_indices = if is_still { water.indices.len() } else { 0 };
        let with_flow = |part, indices| IndexRange::of::<FlowVertex>(allocation, [start(1), start(part)], indices);
        Some(Resident {
            allocation,
            origin: *origin,
            bounds,
            footprint: match piece.key {
                PieceKey::Chunk(chunk) | PieceKey::Seam(chunk, _) if chunk.level > 0 => Some(chunk),
                _ => None,
            },
            instance: InstanceRange::within(allocation, 0, 1),
            rise: marked.rises.then(|| (InstanceRange::within(allocation, instances.len() - 1, 1), risen_at)),
            flooded: marked.flooded,
            ground: IndexRange::within(allocation, [start(2), start(4)], ground.indices.len()),
            water: IndexRange::within(allocation, [start(3), start(5)], still_indices),
            flowing_water: with_flow(5, water.indices.len() - still_indices),
            spray: with_flow(6, flowing.spray.len()),
            batches,
            lights: lights.lights(),
            has_night_lights: groups.iter().any(|group| !group[0].model.appearance.night_lights.is_empty()),
            night_lights: night_lights.lights(),
            fade: None,
            buried: ground.is_buried(),
        })
    }
}

impl InstanceBatch {
    fn new(objects: &[&Object], origin: DVec3, instances: InstanceRange) -> Self {
        let Object { model, view, shelters, .. } = objects[0];
        let size = objects.iter().map(|object| object.size).fold(0.0, f32::max);
        let radius = model.appearance.reach() * size;
        let bounds = objects.iter().fold(Bounds::EMPTY, |all, object| all.with((object.at - origin).as_vec3(), radius));
        Self { model: model.appearance.fingerprint, instances, bounds, view: *view, size, radius, shelters: *shelters }
    }
}

fn grouped(objects: &[Object]) -> Vec<Vec<&Object>> {
    let mut groups = Vec::<Vec<&Object>>::new();
    let mut places = FxHashMap::default();
    for object in objects {
        let key = (object.model.appearance.fingerprint, object.view.to_bits(), object.shelters);
        let place = *places.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(object);
    }
    groups
}

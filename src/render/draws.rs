//! Choosing what a frame draws, and drawing it in a few calls.

use super::arena::Arena;
use super::fades::{Fade, FadeBand};
use super::frustum::Frustum;
use super::instance::{IndexRange, InstanceRange};
use super::lights::{self, PointLight};
use super::model_draws::ModelDraws;
use super::pieces::{Bounds, Pieces, Resident};
use super::pipelines::Pipeline;
use super::precipitation::PrecipitationDraws;
use super::preset::Preset;
use super::{RenderView, Stats};
use glam::Vec3;
use wgpu::util::DrawIndexedIndirectArgs;

/// From the open air, pieces that no daylight reaches are drawn within this many metres, to fill a cave's mouth.
const BURIED_RANGE: f32 = 96.0;

/// Draws with one pipeline, grouped by the pages that hold their triangles and their instances.
#[derive(Default)]
pub struct DrawList {
    groups: Vec<([u32; 2], Vec<DrawIndexedIndirectArgs>)>,
    /// Where it begins among the frame's indirect arguments, in bytes.
    offset: u64,
}

impl DrawList {
    pub fn push(&mut self, triangles: IndexRange, instances: InstanceRange) {
        if triangles.indices == 0 {
            return;
        }
        let pages = [triangles.page, instances.page];
        let group = self.groups.iter().position(|group| group.0 == pages).unwrap_or_else(|| {
            self.groups.push((pages, Vec::new()));
            self.groups.len() - 1
        });
        self.groups[group].1.push(DrawIndexedIndirectArgs {
            index_count: triangles.indices,
            instance_count: instances.count,
            first_index: triangles.first_index,
            base_vertex: triangles.base_vertex,
            first_instance: instances.first,
        });
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    fn draws(&self) -> impl Iterator<Item = &DrawIndexedIndirectArgs> {
        self.groups.iter().flat_map(|group| &group.1)
    }

    /// `arguments` holds [`Draws::arguments`], if the device can draw from a buffer.
    pub fn record(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &Pipeline,
        arena: &Arena,
        arguments: Option<&wgpu::Buffer>,
    ) {
        if !self.is_empty() {
            pass.set_pipeline(pipeline);
        }
        let mut offset = self.offset;
        for ([triangles, instances], draws) in &self.groups {
            pass.set_vertex_buffer(0, arena.page(*triangles).slice(..));
            pass.set_index_buffer(arena.page(*triangles).slice(..), wgpu::IndexFormat::Uint32);
            pass.set_vertex_buffer(1, arena.page(*instances).slice(..));
            if let Some(arguments) = arguments {
                pass.multi_draw_indexed_indirect(arguments, offset, draws.len() as u32);
                offset += size_of_val(&draws[..]) as u64;
                continue;
            }
            for draw in draws {
                let instances = draw.first_instance..draw.first_instance + draw.instance_count;
                pass.draw_indexed(draw.first_index..draw.first_index + draw.index_count, draw.base_vertex, instances);
            }
        }
    }
}

/// The opaque things that one frustum sees.
#[derive(Default)]
pub struct OpaqueDraws {
    pub ground: DrawList,
    pub objects: ModelDraws,
}

#[derive(Default)]
pub struct Draws {
    /// For each frustum: the eye's, the cascades', and then the sky maps' if those are to be drawn again.
    pub opaque: Vec<OpaqueDraws>,
    /// What the eye sees of pieces that are changing their level of detail.
    pub fading: Vec<(FadeBand, OpaqueDraws)>,
    pub water: DrawList,
    pub flowing_water: DrawList,
    pub spray: DrawList,
    /// The ground on which the detail map may show water.
    pub wet_ground: DrawList,
    pub lights: Vec<PointLight>,
    pub night_lights: DrawList,
    pub precipitation: PrecipitationDraws,
}

/// A piece relative to the eye.
struct Placed<'a> {
    piece: &'a Resident,
    /// Its origin, from the eye.
    origin: Vec3,
    /// From the eye to the nearest point of its bounds, in metres.
    distance: f32,
}

impl Placed<'_> {
    fn distance_to(&self, bounds: Bounds) -> f32 {
        Vec3::ZERO.max(bounds.min + self.origin).min(bounds.max + self.origin).length()
    }

    fn shows(&self, bounds: Bounds, frustum: &Frustum) -> bool {
        frustum.intersects(bounds.min + self.origin, bounds.max + self.origin)
    }
}

impl Draws {
    /// `frusta` are the eye's, then the cascades'.
    pub fn choose(pieces: &Pieces, view: &RenderView, frusta: &[Frustum], preset: &Preset) -> Self {
        let opaque = frusta.iter().map(|_| OpaqueDraws::default()).collect();
        let mut draws = Self { opaque, ..Self::default() };
        let mut seen_by = Vec::with_capacity(frusta.len());
        for placed in nearest_first(pieces, view) {
            let piece = placed.piece;
            seen_by.clear();
            // A piece that is fading out leaves its shadows, water and lights to the one that takes its place.
            let is_staying = piece.fade.is_none_or(|fade| fade.band().is_arriving());
            let candidates = 0..if is_staying { frusta.len() } else { 1 };
            seen_by.extend(candidates.filter(|&frustum| placed.shows(piece.bounds, &frusta[frustum])));
            seen_by
                .iter()
                .for_each(|&frustum| draws.list(frustum, piece.fade).ground.push(piece.ground, piece.instance));
            if seen_by.first() == Some(&0) && is_staying {
                let water = piece.rise.map_or(piece.instance, |(instance, _)| instance);
                draws.water.push(piece.water, water);
                draws.flowing_water.push(piece.flowing_water, water);
                draws.spray.push(piece.spray, piece.instance);
                if piece.footprint.is_some_and(|chunk| !piece.buried && pieces.detail.has_water(chunk)) {
                    draws.wet_ground.push(piece.ground, piece.instance);
                }
            }
            draws.add_objects(&placed, pieces, frusta, &seen_by, preset);
            if is_staying {
                draws.add_night_lights(piece, pieces, view, &frusta[0]);
            }
            if placed.distance < lights::RANGE && is_staying {
                let lights = piece.lights.iter().map(|light| PointLight { at: light.at + placed.origin, ..*light });
                draws.lights.extend(
                    lights.filter(|light| frusta[0].intersects(light.at - light.reach, light.at + light.reach)),
                );
            }
        }
        lights::keep_nearest(&mut draws.lights, preset.lights);
        draws
    }

    fn list(&mut self, frustum: usize, fade: Option<Fade>) -> &mut OpaqueDraws {
        let Some(band) = fade.filter(|_| frustum == 0).map(Fade::band) else { return &mut self.opaque[frustum] };
        let index = self.fading.iter().position(|(other, _)| *other == band).unwrap_or_else(|| {
            self.fading.push((band, OpaqueDraws::default()));
            self.fading.len() - 1
        });
        &mut self.fading[index].1
    }

    fn add_objects(
        &mut self,
        placed: &Placed,
        pieces: &Pieces,
        frusta: &[Frustum],
        seen_by: &[usize],
        preset: &Preset,
    ) {
        for batch in placed.piece.batches.iter().filter(|batch| !seen_by.is_empty() && placed.distance < batch.view) {
            let distance = placed.distance_to(batch.bounds);
            for &frustum in seen_by {
                // A shadow needs no more detail than its texels hold, nor than the eye can tell.
                let pixel = frusta[frustum].pixel(distance).max(frusta[0].pixel(distance));
                let least = if frustum == 0 { 0.3 * pixel } else { 2.0 * frusta[frustum].pixel(distance) };
                if distance < batch.view
                    && batch.radius > least
                    && placed.shows(batch.bounds, &frusta[frustum])
                    && let Some(lod) = pieces.models.lod(batch.model, pixel * preset.model_error / batch.size)
                {
                    self.list(frustum, placed.piece.fade).objects.push(lod, batch.instances);
                }
            }
        }
    }

    /// All the draws as the device reads them. Each list remembers its place.
    pub fn arguments(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let opaque = self.opaque.iter_mut().chain(self.fading.iter_mut().map(|(_, opaque)| opaque));
        let opaque = opaque.flat_map(|opaque| [&mut opaque.ground].into_iter().chain(opaque.objects.lists_mut()));
        let wet = [&mut self.water, &mut self.flowing_water, &mut self.spray, &mut self.wet_ground];
        for list in opaque.chain(wet).chain([&mut self.night_lights]) {
            list.offset = bytes.len() as u64;
            list.groups.iter().for_each(|group| bytes.extend_from_slice(bytemuck::cast_slice(&group.1)));
        }
        bytes
    }

    /// The lists that are drawn over the opaque picture.
    pub fn wet(&self) -> [&DrawList; 4] {
        [&self.water, &self.flowing_water, &self.spray, &self.wet_ground]
    }

    /// What the eye sees, and the calls for all frusta.
    pub fn stats(&self) -> Stats {
        let OpaqueDraws { ground, objects } = &self.opaque[0];
        let seen =
            [ground, &self.water, &self.flowing_water].into_iter().chain(objects.lists()).flat_map(DrawList::draws);
        let lists = self.opaque.iter().flat_map(|opaque| opaque.objects.lists().chain([&opaque.ground]));
        let calls = lists.chain(self.wet()).chain([&self.night_lights]).map(|list| list.groups.len());
        Stats {
            pieces: ground.draws().count(),
            triangles: seen.map(|draw| u64::from(draw.index_count / 3) * u64::from(draw.instance_count)).sum(),
            objects: objects.count(),
            draw_calls: calls.sum(),
            ..Stats::default()
        }
    }
}

/// In this order, the depth test spares most hidden pixels their shading.
fn nearest_first<'a>(pieces: &'a Pieces, view: &RenderView) -> Vec<Placed<'a>> {
    let place = |piece: &'a Resident| {
        let placed = Placed { piece, origin: (piece.origin - view.camera.eye).as_vec3(), distance: 0.0 };
        Placed { distance: placed.distance_to(piece.bounds), ..placed }
    };
    let mut placed: Vec<_> = pieces.residents.values().chain(&pieces.departing).map(place).collect();
    // From the foot of a shaft the sky is overhead, but dark halls may run off a long way at the eye's own level.
    let up = view.world.space.up(view.camera.eye).as_vec3();
    let is_hall = |placed: &Placed| {
        let centre = placed.origin + placed.piece.bounds.min.midpoint(placed.piece.bounds.max);
        placed.piece.buried && placed.distance < BURIED_RANGE && centre.dot(up) > 0.0
    };
    if !view.underground && !placed.iter().any(is_hall) {
        placed.retain(|placed| !placed.piece.buried || placed.distance < BURIED_RANGE);
    }
    placed.sort_unstable_by_key(|placed| placed.distance.to_bits());
    placed
}

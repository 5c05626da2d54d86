//! Creatures, skinned on the device from buffers of joint matrices.
//!
//! A thread of their own prepares each model (`model`), with poses sampled along all its clips (`poses`). A far figure
//! just names one of those. Only the near ones are posed in each frame, up to a budget of bones.

mod lods;
mod model;
mod poses;
mod workshop;

pub use model::{FIGURE_VERTICES, FigureLayouts};

use super::frustum::Frustum;
use super::instance::Instance;
use super::pipelines::Pipeline;
use super::preset::Preset;
use super::{RenderView, Stats};
use crate::blueprint::Poser;
use crate::gpu::Gpu;
use crate::sim::Figure;
use model::FigureModel;
use poses::JointMatrix;
use std::ops::Range;
use std::sync::{Arc, LazyLock};
use wgpu::BufferUsages;
use workshop::Workshop;

/// The most bones that are posed in a frame.
const LIVE_BONES: usize = 3072;
/// Marks the index of a pose that was made in this frame. Mirrors `LIVE_POSE` in shaders/render/figure.wgsl.
const LIVE_POSE: u32 = 1 << 31;
/// A figure whose radius is fewer pixels than this takes a sampled pose. One between two clips has a quarter of it.
const NEAR_PIXELS: f32 = 24.0;
/// The share of an object's allowed error that a figure gets. A leg collapses to nothing at an error of half its width, and
/// is missed even when it is thinner than a pixel.
const LIMB_ERROR: f32 = 0.12;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct FigureInstance {
    instance: Instance,
    /// The index of its first joint's matrix.
    pose: u32,
}

pub const FIGURE_INSTANCES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<FigureInstance>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &{
        let offset = size_of::<Instance>() as u64;
        let mut all = [wgpu::VertexAttribute { format: wgpu::VertexFormat::Uint32, offset, shader_location: 9 }; 7];
        all.split_at_mut(6).0.copy_from_slice(&Instance::ATTRIBUTES);
        all
    },
};

/// Each pair is for meshes with no texture, and for those with one. They are compiled when a world first has a figure.
pub struct FigurePipelines {
    pub lit: [Pipeline; 2],
    pub shadow: [Pipeline; 2],
}

impl FigurePipelines {
    pub fn compile(&self) {
        self.lit.iter().chain(&self.shadow).for_each(|pipeline| _ = LazyLock::force(pipeline));
    }
}

/// A figure that some frustum may see.
struct Candidate {
    figure: Figure,
    /// An index into the models of this frame.
    model: usize,
    /// From the eye, in metres.
    distance: f32,
    radius: f32,
    /// A bit for each frustum that sees it.
    seen_by: u32,
}

/// Instances of one level of detail of one model.
struct Batch {
    model: usize,
    lod: usize,
    instances: Range<u32>,
}

/// It holds nothing until it meets a figure.
#[derive(Default)]
pub struct FigureDraws {
    workshop: Option<Workshop>,
    poser: Poser,
    instances: Option<wgpu::Buffer>,
    models: Vec<Arc<FigureModel>>,
    /// For the eye, and then for each cascade.
    batches: Vec<Vec<Batch>>,
}

impl FigureDraws {
    /// Takes in the models that are ready. Returns whether there were any.
    pub fn receive(&mut self) -> bool {
        self.workshop.as_mut().is_some_and(Workshop::receive)
    }

    /// Waits until every figure of a view can be drawn. Returns whether it took in any model.
    pub fn wait_for(&mut self, gpu: &Gpu, pipelines: &Arc<FigurePipelines>, view: &RenderView) -> bool {
        for figure in view.figures.latest() {
            self.workshop.get_or_insert_with(|| Workshop::new(gpu)).model(&figure.model, pipelines);
        }
        self.workshop.as_mut().is_some_and(Workshop::finish)
    }

    /// Culls and poses a view's figures, and sends them to the device. `frusta` are the eye's, then the cascades'.
    pub fn choose(
        &mut self,
        gpu: &Gpu,
        pipelines: &Arc<FigurePipelines>,
        view: &RenderView,
        frusta: &[Frustum],
        preset: &Preset,
    ) {
        self.models.clear();
        self.batches.clear();
        self.workshop.iter_mut().for_each(Workshop::begin_frame);
        if view.figures.latest().is_empty() {
            return;
        }
        let mut candidates = self.cull(gpu, pipelines, view, frusta);
        candidates.sort_unstable_by_key(|candidate| (candidate.distance.to_bits(), candidate.figure.id));
        let posed = self.pose(gpu, &candidates, &frusta[0]);
        let mut instances = Vec::new();
        for (index, frustum) in frusta.iter().enumerate() {
            let seen = candidates.iter().zip(&posed).filter(|(candidate, _)| candidate.seen_by >> index & 1 == 1);
            let with_lod = |(candidate, instance): (&Candidate, &FigureInstance)| {
                let pixel = frustum.pixel(candidate.distance).max(frusta[0].pixel(candidate.distance));
                let lod = self.models[candidate.model]
                    .lod(pixel * preset.model_error.min(1.5) * LIMB_ERROR / candidate.figure.size);
                ((candidate.model, lod), *instance)
            };
            let mut seen: Vec<_> = seen.map(with_lod).collect();
            seen.sort_by_key(|&(key, _)| key);
            let batch = |run: &[((usize, usize), FigureInstance)]| {
                let (model, lod) = run[0].0;
                let first = instances.len() as u32;
                instances.extend(run.iter().map(|&(_, instance)| instance));
                Batch { model, lod, instances: first..instances.len() as u32 }
            };
            self.batches.push(seen.chunk_by(|a, b| a.0 == b.0).map(batch).collect());
        }
        let bytes = size_of_val(&instances[..]) as u64;
        if bytes > 0 {
            self.instances.take_if(|buffer| buffer.size() < bytes);
            let create = || gpu.buffer("figures", 2 * bytes, BufferUsages::VERTEX | BufferUsages::COPY_DST);
            gpu.queue.write_buffer(self.instances.get_or_insert_with(create), 0, bytemuck::cast_slice(&instances));
        }
    }

    /// A figure whose model is not ready yet is left out.
    fn cull(
        &mut self,
        gpu: &Gpu,
        pipelines: &Arc<FigurePipelines>,
        view: &RenderView,
        frusta: &[Frustum],
    ) -> Vec<Candidate> {
        let workshop = self.workshop.get_or_insert_with(|| Workshop::new(gpu));
        let mut candidates = Vec::with_capacity(view.figures.latest().len());
        for figure in view.figures.iter() {
            let Some(model) = workshop.model(&figure.model, pipelines) else { continue };
            let at = (figure.at - view.camera.eye).as_vec3();
            let distance = at.length();
            let radius = model.poses.reach * figure.size;
            let sees = |&(index, frustum): &(usize, &Frustum)| {
                let least = if index == 0 { 0.3 } else { 2.0 } * frustum.pixel(distance);
                distance < figure.view.min(view.distance)
                    && radius > least
                    && frustum.intersects(at - radius, at + radius)
            };
            let seen_by = frusta.iter().enumerate().filter(sees).map(|(index, _)| 1 << index).sum();
            if seen_by != 0 {
                let model = self.models.iter().position(|other| Arc::ptr_eq(other, model)).unwrap_or_else(|| {
                    self.models.push(model.clone());
                    self.models.len() - 1
                });
                candidates.push(Candidate { figure, model, distance, radius, seen_by });
            }
        }
        candidates
    }

    /// An instance for each candidate. They are given nearest first.
    fn pose(&mut self, gpu: &Gpu, candidates: &[Candidate], eye: &Frustum) -> Vec<FigureInstance> {
        let mut matrices = Vec::new();
        let mut bones_left = LIVE_BONES;
        let instance = |Candidate { figure, model, distance, radius, .. }: &Candidate| {
            let FigureModel { rig, poses, .. } = &*self.models[*model];
            let least = if figure.fading.is_some() { NEAR_PIXELS / 4.0 } else { NEAR_PIXELS };
            let is_near = figure.playing.is_some() && *radius > least * eye.pixel(*distance);
            let cost = rig.bones().max(rig.joints());
            let pose = if is_near && cost <= bones_left {
                bones_left -= cost;
                let first = matrices.len() as u32;
                matrices.extend(self.poser.pose(rig, figure.playing, figure.fading).iter().map(JointMatrix::new));
                LIVE_POSE | first
            } else {
                let stronger = figure.fading.filter(|&(_, weight)| weight > 0.5).map(|(fading, _)| fading);
                poses.nearest(stronger.or(figure.playing))
            };
            FigureInstance { instance: Instance::figure(figure), pose }
        };
        let instances = candidates.iter().map(instance).collect();
        if let Some(workshop) = self.workshop.as_ref().filter(|_| !matrices.is_empty()) {
            gpu.queue.write_buffer(&workshop.live_poses, 0, bytemuck::cast_slice(&matrices));
        }
        instances
    }

    /// Draws what a frustum sees, if it is one of those that they were chosen for. It may rebind group 2.
    pub fn record(&self, pass: &mut wgpu::RenderPass, pipelines: &[Pipeline; 2], frustum: usize) {
        let batches = self.batches.get(frustum).filter(|batches| !batches.is_empty());
        let Some((batches, instances)) = batches.zip(self.instances.as_ref()) else { return };
        pass.set_vertex_buffer(1, instances.slice(..));
        for Batch { model, lod, instances } in batches {
            self.models[*model].record(pass, pipelines, *lod, instances.clone());
        }
    }

    /// Adds what the eye sees, and the calls for all frusta.
    pub fn count(&self, stats: &mut Stats) {
        for batch in self.batches.first().into_iter().flatten() {
            stats.objects += batch.instances.len();
            stats.triangles += self.models[batch.model].triangles(batch.lod) * batch.instances.len() as u64;
        }
        stats.draw_calls += self.batches.iter().flatten().map(|batch| self.models[batch.model].calls()).sum::<usize>();
    }
}

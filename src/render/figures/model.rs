//! A creature's model on the device.

use super::lods;
use super::poses::SampledPoses;
use crate::blueprint::{JointWeights, ModelVertex, Rig, SkinnedMesh};
use crate::gpu::Gpu;
use crate::mesh::Vertex;
use crate::render::lod::Mipmaps;
use crate::render::model_textures::{Material, ModelTextures};
use crate::render::model_vertices::plain;
use crate::render::pipelines::Pipeline;
use glam::Vec2;
use std::ops::Range;
use std::sync::Arc;
use wgpu::util::DeviceExt;
use wgpu::{BindGroupLayout, BindingResource, BindingType, BufferUsages, ShaderStages};

/// Mirrors `SkinnedVertex` in shaders/render/figure.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct SkinnedVertex {
    vertex: Vertex,
    uv: Vec2,
    weights: JointWeights,
}

pub const FIGURE_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<SkinnedVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Snorm8x4, 2 => Unorm8x4, 15 => Float32x2, 10 => Uint16x4, 11 => Unorm16x4
    ],
};

/// Of group 2: the sampled poses and the live ones, then a texture and its sampler.
const BINDINGS: [u32; 4] = [4, 5, 0, 1];

/// Group 2 of the figures' pipelines, without a texture and with one.
pub struct FigureLayouts(pub [BindGroupLayout; 2]);

impl FigureLayouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let ty = wgpu::BufferBindingType::Storage { read_only: true };
        let poses =
            (ShaderStages::VERTEX, BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None });
        let texture = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let all = [poses, poses, (ShaderStages::FRAGMENT, texture), (ShaderStages::FRAGMENT, sampler)];
        let entry = |(binding, (visibility, ty))| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = BINDINGS.into_iter().zip(all).map(entry).collect();
        let layout =
            |entries| device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        Self([layout(&entries[..2]), layout(&entries)])
    }
}

pub struct FigureModel {
    pub rig: Arc<Rig>,
    pub poses: SampledPoses,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    meshes: Vec<Mesh>,
}

struct Mesh {
    group: wgpu::BindGroup,
    /// Holding it lets other models share the texture.
    material: Option<Arc<Material>>,
    /// Its indices at each level of detail.
    lods: [Range<u32>; lods::ERRORS.len()],
}

impl FigureModel {
    pub fn new(gpu: &Gpu, rig: Arc<Rig>, textures: &mut ModelTextures, live_poses: &wgpu::Buffer) -> Self {
        let device = &gpu.device;
        let buffer = |usage, contents: &[u8]| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some("figure"), contents, usage })
        };
        let layouts = FigureLayouts::new(device);
        let (poses, matrices) = SampledPoses::of(&rig);
        let matrices = buffer(BufferUsages::STORAGE, bytemuck::cast_slice(&matrices));
        let mut vertices = Vec::new();
        let mut indices = Vec::new();
        let mesh = |mesh: &SkinnedMesh| {
            let base = vertices.len() as u32;
            vertices.extend(skinned_vertices(mesh));
            let lods = lods::ERRORS.map(|share| {
                let first = indices.len() as u32;
                indices.extend(lods::simplified(mesh, share * poses.reach).iter().map(|index| base + index));
                first..indices.len() as u32
            });
            let material =
                mesh.submesh.texture.as_ref().map(|texture| textures.texture(texture, &Mipmaps::of(texture)));
            let mut resources = vec![matrices.as_entire_binding(), live_poses.as_entire_binding()];
            if let Some((view, sampler)) = material.as_ref().and_then(|material| material.texture.as_ref()) {
                resources.extend([BindingResource::TextureView(view), BindingResource::Sampler(sampler)]);
            }
            let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
            let entries: Vec<_> = BINDINGS.into_iter().zip(resources).map(entry).collect();
            let layout = &layouts.0[usize::from(material.is_some())];
            let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
            Mesh { group, material, lods }
        };
        let meshes = rig.meshes.iter().map(mesh).collect();
        let vertices = buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&vertices));
        let indices = buffer(BufferUsages::INDEX, bytemuck::cast_slice(&indices));
        Self { rig, poses, vertices, indices, meshes }
    }

    /// The coarsest level of detail that is off by no more than `error` metres.
    pub fn lod(&self, error: f32) -> usize {
        lods::ERRORS.iter().rposition(|share| share * self.poses.reach <= error).unwrap_or(0)
    }

    pub fn triangles(&self, lod: usize) -> u64 {
        self.meshes.iter().map(|mesh| mesh.lods[lod].len() as u64 / 3).sum()
    }

    pub fn calls(&self) -> usize {
        self.meshes.len()
    }

    /// The instances' buffer must be bound.
    pub fn record(&self, pass: &mut wgpu::RenderPass, pipelines: &[Pipeline; 2], lod: usize, instances: Range<u32>) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        for mesh in &self.meshes {
            pass.set_pipeline(&pipelines[usize::from(mesh.material.is_some())]);
            pass.set_bind_group(2, &mesh.group, &[]);
            pass.draw_indexed(mesh.lods[lod].clone(), 0, instances.clone());
        }
    }
}

fn skinned_vertices(SkinnedMesh { submesh, weights }: &SkinnedMesh) -> impl Iterator<Item = SkinnedVertex> {
    let vertex = |(index, vertex): (usize, &ModelVertex)| SkinnedVertex {
        vertex: plain(vertex),
        uv: submesh.uvs.get(index).copied().unwrap_or_default(),
        weights: weights[index],
    };
    submesh.vertices.iter().enumerate().map(vertex)
}

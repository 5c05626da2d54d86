//! The vertices of models, as the device reads them.

use super::arena::{Allocation, Arena, UNIT};
use super::instance::IndexRange;
use super::lod::Impostor;
use crate::blueprint::{ModelVertex, Submesh};
use crate::mesh::{Mesh, Vertex};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

/// Mirrors `TexturedVertex` in shaders/render/object.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct TexturedVertex {
    position: Vec3,
    normal: [i8; 4],
    color: [u8; 4],
    uv: Vec2,
    /// Up to the arena's unit.
    padding: [u32; 3],
}

/// Mirrors `ImpostorVertex` in shaders/render/impostor.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ImpostorVertex {
    centre: Vec3,
    extent: [f32; 4],
    corner: Vec2,
    layer: [u16; 2],
}

pub const TEXTURED_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<TexturedVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm8x4, 2 => Unorm8x4, 15 => Float32x2],
};

pub const IMPOSTOR_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<ImpostorVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x4, 2 => Float32x2, 15 => Uint16x2],
};

pub fn plain(vertex: &ModelVertex) -> Vertex {
    let normal = (vertex.normal * 127.0).as_i8vec3().extend(0).to_array();
    Vertex { position: vertex.position, normal, color: vertex.color }
}

/// A submesh without its texture.
pub fn mesh_of(submesh: &Submesh) -> Mesh {
    Mesh {
        vertices: submesh.vertices.iter().map(plain).collect(),
        indices: submesh.indices.to_vec(),
        ..Mesh::default()
    }
}

pub fn store_submesh(arena: &mut Arena, submesh: &Submesh) -> Option<(Allocation, IndexRange)> {
    let vertices = submesh.vertices.iter().map(plain);
    if submesh.texture.is_none() {
        return store(arena, &vertices.collect::<Vec<_>>(), &submesh.indices);
    }
    let textured = |(vertex, &uv): (Vertex, &Vec2)| TexturedVertex {
        position: vertex.position,
        normal: vertex.normal,
        color: vertex.color,
        uv,
        padding: [0; 3],
    };
    store(arena, &vertices.zip(submesh.uvs.iter()).map(textured).collect::<Vec<_>>(), &submesh.indices)
}

/// The quad of an impostor whose atlas is in this layer of its textures.
pub fn store_quad(arena: &mut Arena, impostor: &Impostor, layer: u16) -> Option<(Allocation, IndexRange)> {
    let cylinder = impostor.cylinder;
    let extent = [cylinder.radius, cylinder.half_height, cylinder.foot, cylinder.slenderness()];
    let layer = [layer, impostor.glows().into()];
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(Vec2::from);
    let vertices = corners.map(|corner| ImpostorVertex { centre: cylinder.centre, extent, corner, layer });
    store(arena, &vertices, &[0, 1, 2, 0, 2, 3])
}

pub fn store<V: Pod>(arena: &mut Arena, vertices: &[V], indices: &[u32]) -> Option<(Allocation, IndexRange)> {
    const { assert!(UNIT.is_multiple_of(size_of::<V>() as u64)) };
    let allocation = arena.store(&[bytemuck::cast_slice(vertices), bytemuck::cast_slice(indices)])?;
    let base_vertex = (allocation.offset() / size_of::<V>() as u64) as i32;
    let triangles = IndexRange::within(allocation, [0, size_of_val(vertices)], indices.len());
    Some((allocation, IndexRange { base_vertex, ..triangles }))
}

//! Meshes that scatter rules and players place.

use glam::Vec3;

/// An index into a blueprint's models.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModelId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct ModelVertex {
    /// In metres, with y up and the origin where the model meets the ground.
    pub position: Vec3,
    pub normal: Vec3,
    /// sRGB, then glow.
    pub color: [u8; 4],
}

/// Triangles that are counter-clockwise from outside. Thin parts have both their sides.
#[derive(Clone, Debug)]
pub struct Model {
    /// The full name, `mod:name`.
    pub name: String,
    pub vertices: Vec<ModelVertex>,
    pub indices: Vec<u32>,
    /// The least and greatest corner.
    pub bounds: [Vec3; 2],
}

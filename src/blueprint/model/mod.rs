//! Meshes that scatter rules and players place, built from parts or read from glTF and MagicaVoxel files.

mod parts;

pub use parts::{Part, Shape};

use glam::Vec3;
use std::sync::Arc;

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
    /// A hash of the vertices and indices.
    pub fingerprint: u128,
    /// A stand-in with fewer triangles, for objects that are a few pixels tall.
    pub distant: Option<Arc<Model>>,
}

/// Why a model cannot be made. It reads well after the name of the model's file and a colon.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ModelError {
    #[error("{0}")]
    Unreadable(String),
    #[error("a model's file must be .glb, .gltf or .vox")]
    UnknownFormat,
    #[error("it is damaged or cut short ({0})")]
    Damaged(String),
    #[error("it uses {0}, which Loam does not read; export it again without")]
    Unsupported(String),
    #[error("its nodes form a cycle")]
    Cyclic,
    #[error("it has over 2 million triangles")]
    TooManyTriangles,
    #[error("it has over {0}")]
    TooLarge(&'static str),
    #[error("it has no triangles")]
    Empty,
    #[error("it points to `{0}`, which is outside the mod's folder")]
    Outside(String),
}

/// Reads a file by its path from the mod's folder, or says why not.
pub type ReadFile<'a> = dyn FnMut(&str) -> Result<Vec<u8>, String> + 'a;

#[allow(unused_variables)]
impl Model {
    pub fn from_parts(name: &str, parts: &[Part]) -> Result<Self, ModelError> {
        todo!()
    }

    /// Reads `file`, and the buffers and textures that it names, through `read`.
    ///
    /// `scale` is the metres in one of the file's units: by default 1 for glTF, and 0.1 for a MagicaVoxel voxel.
    pub fn from_file(name: &str, file: &str, scale: Option<f32>, read: &mut ReadFile) -> Result<Self, ModelError> {
        todo!()
    }
}

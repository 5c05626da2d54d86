//! Drawing ground, water, objects and sky to any texture.

mod view;

pub use view::{Brush, BrushShape, Camera, View};

use crate::gpu::{Gpu, GpuError};
use crate::mesh::{Piece, PieceKey};
use crate::source::Report;
use crate::stream::Quality;

/// Holds pieces on the device, and draws them.
pub struct Renderer {}

/// What the last frame drew.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    pub pieces: usize,
    pub triangles: u64,
    pub objects: usize,
    pub draw_calls: usize,
    /// Held on the device for meshes.
    pub bytes: u64,
}

#[allow(unused_variables)]
impl Renderer {
    /// The format for a renderer that only takes pictures.
    pub const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    /// A renderer for targets of `format`, which may be sRGB or not.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, quality: Quality) -> Self {
        Self {}
    }
    pub fn set_quality(&mut self, quality: Quality) {}
    /// Adds a piece, or replaces the one with its key.
    pub fn insert(&mut self, piece: &Piece) {}
    pub fn remove(&mut self, key: PieceKey) {}
    pub fn clear(&mut self) {}
    /// Draws a frame over all of `target`, and submits it.
    pub fn draw(&mut self, view: &View, target: &wgpu::TextureView) {}
    /// A frame as rows of sRGB pixels from the top, four bytes each.
    pub fn picture(&mut self, view: &View, [width, height]: [u32; 2]) -> Result<Vec<u8>, GpuError> {
        Ok(vec![255; (width * height * 4) as usize])
    }
    /// In a checkout, takes up shaders saved since the last call. `None` if there were none. A bad one changes nothing.
    pub fn reload_shaders(&mut self) -> Option<Result<(), Report>> {
        None
    }
    pub fn stats(&self) -> Stats {
        Stats::default()
    }
}

//! The world drawn in a part of the window. Its picture is kept, so that typing beside it does not draw it again.

use crate::render::{RenderView, Renderer};
use egui::epaint::{Mesh, Primitive};
use egui::{ClippedPrimitive, Color32, Rect, TextureId, pos2};

pub struct WorldTexture {
    picture: wgpu::TextureView,
    pub id: TextureId,
    /// What the picture shows, and the renderer's revision when it was drawn.
    shown: Option<(RenderView, u64)>,
}

impl WorldTexture {
    /// `size` is in pixels. The painter holds the picture until it is told to free `id`.
    pub fn new(device: &wgpu::Device, renderer: &Renderer, painter: &mut egui_wgpu::Renderer, size: [u32; 2]) -> Self {
        let picture = renderer.canvas(size, wgpu::TextureUsages::TEXTURE_BINDING).create_view(&Default::default());
        let id = painter.register_native_texture(device, &picture, wgpu::FilterMode::Nearest);
        Self { picture, id, shown: None }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.picture.texture().width(), self.picture.texture().height()]
    }

    /// Brings the picture up to date, and returns what shows it in a rectangle.
    pub fn draw(&mut self, renderer: &mut Renderer, view: &RenderView, rect: Rect) -> ClippedPrimitive {
        if self.shown.replace((view.clone(), renderer.revision())) != self.shown {
            renderer.draw(view, &self.picture);
        }
        let mut mesh = Mesh::with_texture(self.id);
        mesh.add_rect_with_uv(rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        ClippedPrimitive { clip_rect: rect, primitive: Primitive::Mesh(mesh) }
    }
}

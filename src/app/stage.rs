//! The world drawn in a part of the window. Its picture is kept, so that typing beside it does not draw it again.

use crate::gpu::Gpu;
use crate::render::{Renderer, View};
use egui::epaint::{Mesh, Primitive};
use egui::{ClippedPrimitive, Color32, Rect, TextureId, pos2};
use wgpu::TextureUsages;

#[derive(Default)]
pub struct Stage {
    picture: Option<(wgpu::TextureView, TextureId)>,
    /// What the picture shows, unless the land has changed since.
    shown: Option<View>,
}

impl Stage {
    pub fn invalidate(&mut self) {
        self.shown = None;
    }

    /// Makes room for a picture of this size, in the renderer's format.
    pub fn fit(
        &mut self,
        gpu: &Gpu,
        painter: &mut egui_wgpu::Renderer,
        format: wgpu::TextureFormat,
        [width, height]: [u32; 2],
    ) {
        let size = wgpu::Extent3d { width: width.max(1), height: height.max(1), depth_or_array_layers: 1 };
        if let Some((_, id)) = self.picture.take_if(|(picture, _)| picture.texture().size() != size) {
            painter.free_texture(&id);
        }
        if self.picture.is_none() {
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("stage"),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            let picture = texture.create_view(&Default::default());
            let id = painter.register_native_texture(&gpu.device, &picture, wgpu::FilterMode::Nearest);
            (self.picture, self.shown) = (Some((picture, id)), None);
        }
    }

    /// Brings the picture up to date, and returns what shows it in a rectangle.
    pub fn draw(&mut self, renderer: &mut Renderer, view: &View, rect: Rect) -> Option<ClippedPrimitive> {
        let (picture, id) = self.picture.as_ref()?;
        if self.shown.replace(view.clone()).as_ref() != Some(view) {
            renderer.draw(view, picture);
        }
        let mut mesh = Mesh::with_texture(*id);
        mesh.add_rect_with_uv(rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        Some(ClippedPrimitive { clip_rect: rect, primitive: Primitive::Mesh(mesh) })
    }
}

//! A window's surface, and drawing the world and the panels on it.

use super::world_texture::WorldTexture;
use crate::gpu::{Gpu, GpuError};
use crate::render::{RenderView, Renderer};
use crate::stream::Quality;
use crate::ui::studio::Viewport;
use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

/// What shows while there is no world.
const BACKDROP: wgpu::Color = wgpu::Color { r: 0.17, g: 0.2, b: 0.19, a: 1.0 };

pub struct Screen {
    pub renderer: Renderer,
    world_texture: Option<WorldTexture>,
    gpu: Gpu,
    /// It is dropped after the queue, which on a lost device may still hold one of its frames.
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    painter: egui_wgpu::Renderer,
}

/// A frame of the panels.
pub struct UiFrame {
    pub primitives: Vec<egui::ClippedPrimitive>,
    pub textures: egui::TexturesDelta,
    pub pixels_per_point: f32,
    pub viewport: Viewport,
}

impl Screen {
    pub fn new(gpu: &Gpu, surface: wgpu::Surface<'static>, quality: Quality) -> Result<Self, GpuError> {
        let config = surface.get_default_config(&gpu.adapter, 1, 1);
        let mut config = config.ok_or_else(|| GpuError::Surface("the adapter has no format for it".into()))?;
        // egui blends in gamma space.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        config.format = formats.into_iter().find(|format| plain.contains(format)).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let renderer = Renderer::new(gpu, config.format, quality);
        let painter = egui_wgpu::Renderer::new(&gpu.device, config.format, Default::default());
        Ok(Self { renderer, world_texture: None, gpu: gpu.clone(), surface, config, configured: false, painter })
    }

    /// The size of the last frame, in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.config.width, self.config.height]
    }

    /// Draws a frame, and says whether the window could take one just now.
    pub fn draw(&mut self, window: &Window, view: Option<&RenderView>, mut panels: UiFrame) -> Result<bool, GpuError> {
        let gpu = self.gpu.clone();
        let freed = std::mem::take(&mut panels.textures.free);
        for (id, changes) in panels.textures.set.drain() {
            changes.iter().for_each(|change| self.painter.update_texture(&gpu.device, &gpu.queue, id, change));
        }
        let drawn = gpu.guard(|| {
            let Some(frame) = self.acquire(window)? else { return Ok(false) };
            let target = frame.texture.create_view(&Default::default());
            let is_filled = view.is_some_and(|view| self.draw_world(view, &target, &mut panels));
            unwind_on_fault(&gpu);
            self.paint(&panels, &target, !is_filled);
            unwind_on_fault(&gpu);
            window.pre_present_notify();
            gpu.queue.present(frame);
            Ok(true)
        });
        freed.iter().for_each(|id| self.painter.free_texture(id));
        gpu.check().and(drawn)
    }

    /// Draws the world where the panels leave room for it, and says whether that is all of the target.
    fn draw_world(&mut self, view: &RenderView, target: &wgpu::TextureView, panels: &mut UiFrame) -> bool {
        match panels.viewport {
            Viewport::Whole => self.renderer.draw(view, target),
            Viewport::Part(rect) => {
                let pixels = (rect.size() * panels.pixels_per_point).round();
                let size = [0, 1].map(|axis| (pixels[axis] as u32).clamp(1, self.size()[axis]));
                let Self { renderer, world_texture, gpu, painter, .. } = self;
                world_texture
                    .take_if(|world_texture| world_texture.size() != size)
                    .inspect(|world_texture| painter.free_texture(&world_texture.id));
                let world_texture =
                    world_texture.get_or_insert_with(|| WorldTexture::new(&gpu.device, renderer, painter, size));
                panels.primitives.insert(0, world_texture.draw(renderer, view, rect));
            }
            Viewport::Hidden => {}
        }
        panels.viewport == Viewport::Whole
    }

    fn acquire(&mut self, window: &Window) -> Result<Option<wgpu::SurfaceTexture>, GpuError> {
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        let size = <[u32; 2]>::from(window.inner_size()).map(|side| side.clamp(1, limit));
        if !std::mem::replace(&mut self.configured, true) || size != self.size() {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&self.gpu.device, &self.config);
        }
        self.gpu.check()?;
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => Ok(Some(frame)),
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.configured = false;
                Ok(Some(frame))
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => Ok(None),
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => {
                self.configured = false;
                Ok(None)
            }
            CurrentSurfaceTexture::Lost => Err(GpuError::Surface("its surface was lost".into())),
        }
    }

    fn paint(&mut self, panels: &UiFrame, target: &wgpu::TextureView, clear: bool) {
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: self.size(), pixels_per_point: panels.pixels_per_point };
        let Gpu { device, queue, .. } = &self.gpu;
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, &panels.primitives, &screen);
        let load = if clear { wgpu::LoadOp::Clear(BACKDROP) } else { wgpu::LoadOp::Load };
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let attachment = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        self.painter.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &panels.primitives, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}

/// Leaves a frame that is under way for [`Gpu::guard`], in silence, if the device has failed.
///
/// Returning would not do. wgpu takes a frame back from a lost device only while the thread unwinds, and panics when a
/// surface is dropped with one still out.
fn unwind_on_fault(gpu: &Gpu) {
    if let Err(fault) = gpu.check() {
        std::panic::resume_unwind(Box::new(fault));
    }
}

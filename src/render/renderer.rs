//! The renderer's face to the rest of the program.

use super::RenderView;
use super::bindings::Bindings;
use super::draws::Draws;
use super::figures::FigureDraws;
use super::frame::FrameUniforms;
use super::frustum::Frustum;
use super::passes::Passes;
use super::pieces::Pieces;
use super::pipelines::{Compiler, Pipelines};
use super::precipitation::Precipitation;
use super::preset::Preset;
use super::shaders::{ShaderSources, ShaderWatcher};
use super::shelter::Shelter;
use super::sun::KeyLight;
use super::targets::{self, Targets};
use super::upload_queue::UploadQueue;
use crate::gpu::{Gpu, GpuError};
use crate::source::Report;
use crate::stream::{Quality, Update};
use std::time::{Duration, Instant};
use wgpu::{BufferUsages, TextureUsages};

/// The longest side of a picture, in pixels. A square one takes about 5 GB to draw.
const LONGEST_SIDE: u32 = 8192;

/// Holds pieces on the device, and draws them.
pub struct Renderer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    preset: Preset,
    /// The last that compiled.
    sources: ShaderSources,
    pub(super) watcher: Option<ShaderWatcher>,
    bindings: Bindings,
    pipelines: Pipelines,
    targets: Option<Targets>,
    pieces: Pieces,
    figures: FigureDraws,
    shelter: Shelter,
    precipitation: Precipitation,
    uploads: UploadQueue,
    /// For indirect draws, if the device has them.
    pub(super) arguments: Option<wgpu::Buffer>,
    /// Whether changes of level fade, and floods rise. That takes a steady run of frames, whose time moves on.
    pub fades: bool,
    revision: u64,
    stats: Stats,
}

/// What the last frame drew.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    pub pieces: usize,
    pub triangles: u64,
    pub objects: usize,
    /// For meshes, shadows included.
    #[cfg_attr(not(feature = "dev-tools"), allow(dead_code, reason = "only benchmarks and tests read it"))]
    pub draw_calls: usize,
    /// Held on the device for meshes.
    pub bytes: u64,
    /// The CPU's time from choosing what to draw to submitting it.
    #[cfg_attr(not(feature = "dev-tools"), allow(dead_code, reason = "only benchmarks and tests read it"))]
    pub submitted_in: Duration,
}

impl Renderer {
    /// The format for a renderer that only takes pictures.
    pub const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    /// A renderer for targets of `format`, which may be sRGB or not.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, quality: Quality) -> Self {
        let preset = Preset::of(quality);
        let sources = ShaderSources::built_in();
        let (bindings, pipelines) = prepare(gpu, &sources, &preset, format);
        let indirect = gpu.device.features().contains(wgpu::Features::INDIRECT_FIRST_INSTANCE);
        Self {
            gpu: gpu.clone(),
            format,
            preset,
            sources,
            watcher: ShaderWatcher::find(),
            bindings,
            pipelines,
            targets: None,
            pieces: Pieces::new(gpu),
            figures: FigureDraws::default(),
            shelter: Shelter::default(),
            precipitation: Precipitation::default(),
            uploads: UploadQueue::default(),
            arguments: indirect.then(|| argument_buffer(gpu, 1 << 16)),
            fades: false,
            revision: 0,
            stats: Stats::default(),
        }
    }

    pub fn set_quality(&mut self, quality: Quality) {
        if self.preset != Preset::of(quality) {
            self.preset = Preset::of(quality);
            (self.bindings, self.pipelines) = prepare(&self.gpu, &self.sources, &self.preset, self.format);
            self.targets = None;
            self.revision += 1;
        }
    }

    /// It changes whenever the same view may give another picture: with the pieces, the quality or the shaders.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Takes an update, to be shown whole once [`Renderer::receive`] has uploaded it. Any before it is finished first.
    pub fn offer(&mut self, update: Update) {
        self.receive_all();
        self.pieces.floods_rise = self.fades && !update.changes_level;
        self.uploads.put(Update { changes_level: update.changes_level && self.fades, ..update });
    }

    /// Takes an update, and shows it however long that takes.
    pub fn show(&mut self, update: Update) {
        self.offer(update);
        self.receive_all();
    }

    /// When the uploads of a frame that starts now must stop.
    pub fn upload_deadline(&mut self) -> Instant {
        self.uploads.deadline(Instant::now())
    }

    /// Uploads until the deadline. Returns whether all that was offered is shown.
    pub fn receive(&mut self, deadline: Instant) -> bool {
        self.revision += u64::from(self.uploads.work(&mut self.pieces, deadline));
        self.revision += u64::from(self.pieces.models.receive(&mut self.pieces.arena, deadline));
        self.revision += u64::from(self.figures.receive());
        self.uploads.is_empty()
    }

    fn receive_all(&mut self) {
        while !self.receive(Instant::now()) {}
    }

    pub fn clear(&mut self) {
        self.pieces = Pieces::new(&self.gpu);
        self.uploads = UploadQueue::default();
        self.revision += 1;
    }

    /// A texture that it can draw to, and that has this use too.
    pub fn canvas(&self, [width, height]: [u32; 2], usage: TextureUsages) -> wgpu::Texture {
        let descriptor = targets::describe([width, height, 1], self.format, TextureUsages::RENDER_ATTACHMENT | usage);
        self.gpu.device.create_texture(&descriptor)
    }

    /// Draws a frame over all of `target`, and submits it.
    pub fn draw(&mut self, view: &RenderView, target: &wgpu::TextureView) {
        let start = Instant::now();
        let Self { gpu, preset, bindings, pipelines, pieces, figures, .. } = self;
        let size = [target.texture().width(), target.texture().height()];
        self.targets.take_if(|targets| targets.size != size);
        let targets = self.targets.get_or_insert_with(|| Targets::new(&gpu.device, &bindings.layouts, preset, size));

        let mut frusta = vec![Frustum::of_eye(&view.camera, size)];
        frusta.extend(Frustum::cascades(&view.camera, KeyLight::of(&view.world), view.distance, preset));
        bindings.fit_cascades(&gpu.device, preset, frusta.len() - 1);
        figures.choose(gpu, &pipelines.figures, view, &frusta, preset);
        pieces.advance_fades(view.time);
        pieces.ghosts.show(&mut pieces.arena, &view.ghosts);
        let mut draws = Draws::choose(pieces, view, &frusta, preset);
        let frame = FrameUniforms::new(view, size, &frusta[1..], &draws.lights, !self.format.is_srgb());
        let (sky_views, sheltering) = self.shelter.update(pieces, self.revision, view, preset);
        let mut frame = frame.with_sky_views(&sky_views);
        frusta.extend(sky_views);
        draws.opaque.extend(sheltering);
        let scene = (&*pieces, self.revision);
        draws.precipitation = self.precipitation.update(scene, view, preset, &mut frusta, &mut frame.weather);
        bindings.write(&gpu.queue, &frusta, &frame);
        if let Some(buffer) = &mut self.arguments {
            let bytes = draws.arguments();
            if buffer.size() < bytes.len() as u64 {
                *buffer = argument_buffer(gpu, bytes.len().next_power_of_two() as u64);
            }
            gpu.queue.write_buffer(buffer, 0, &bytes);
        }

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let arena = &pieces.arena;
        let arguments = self.arguments.as_ref();
        let detail = &pieces.detail.bind(&bindings.layouts.detail, view.camera.eye);
        let brush = view.brush.is_some();
        let ghosts = &pieces.ghosts.list;
        Passes {
            preset,
            bindings,
            pipelines,
            targets,
            arena,
            draws: &draws,
            arguments,
            detail,
            brush,
            ghosts,
            figures,
        }
        .record(&mut encoder, target);
        pieces.arena.submit(Some(encoder.finish()));
        self.stats = Stats { bytes: pieces.arena.bytes(), submitted_in: start.elapsed(), ..draws.stats() };
        figures.count(&mut self.stats);
    }

    /// A frame as rows of sRGB pixels from the top: red, green, blue and 255. The format must have 8-bit channels.
    pub fn picture(&mut self, view: &RenderView, [width, height]: [u32; 2]) -> Result<Vec<u8>, GpuError> {
        let gpu = self.gpu.clone();
        let limit = gpu.device.limits().max_texture_dimension_2d.min(LONGEST_SIDE);
        if !(1..=limit).contains(&width) || !(1..=limit).contains(&height) {
            return Err(GpuError::PictureSize { width, height, limit });
        }
        self.revision += u64::from(self.pieces.models.receive_all(&mut self.pieces.arena));
        self.revision += u64::from(self.figures.wait_for(&gpu, &self.pipelines.figures, view));
        let texture = self.canvas([width, height], TextureUsages::COPY_SRC);
        self.draw(view, &texture.create_view(&Default::default()));

        let row = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.buffer("picture", u64::from(row * height), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        let mut pixels = gpu.read(&buffer, buffer.size(), gpu.queue.submit([encoder.finish()]), |bytes| {
            bytes.chunks(row as usize).map(|row| &row[..width as usize * 4]).collect::<Vec<_>>().concat()
        })?;
        if self.format.remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm {
            pixels.chunks_mut(4).for_each(|pixel| pixel.swap(0, 2));
        }
        Ok(pixels)
    }

    /// In a checkout, takes up shaders saved since the last call. `None` if there were none. A bad one changes nothing.
    pub fn reload_shaders(&mut self) -> Option<Result<(), Report>> {
        let sources = self.watcher.as_mut()?.changed()?;
        let device = &self.gpu.device;
        let prelude = self.preset.wgsl();
        let scopes =
            [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation].map(|kind| device.push_error_scope(kind));
        // Every pipeline is compiled now, so that its errors are caught here.
        let compiler = Compiler { device: device.clone(), module: sources.module(device, &prelude), is_lazy: false };
        let pipelines = Pipelines::new(&compiler, &self.bindings.layouts, &self.preset, self.format);
        pipelines.figures.compile();
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        if let Some(error) = errors.first() {
            return Some(Err(sources.explain(&compiler.module, &prelude, error)));
        }
        self.sources = sources;
        self.pipelines = pipelines;
        self.revision += 1;
        Some(Ok(()))
    }

    pub fn stats(&self) -> Stats {
        self.stats
    }
}

fn prepare(gpu: &Gpu, sources: &ShaderSources, preset: &Preset, format: wgpu::TextureFormat) -> (Bindings, Pipelines) {
    let bindings = Bindings::new(gpu, preset);
    let module = sources.module(&gpu.device, &preset.wgsl());
    // A software adapter stalls at a pipeline's first draw anyway, and keeps megabytes for each.
    let compiler = Compiler { device: gpu.device.clone(), module, is_lazy: gpu.is_software() };
    let pipelines = Pipelines::new(&compiler, &bindings.layouts, preset, format);
    (bindings, pipelines)
}

fn argument_buffer(gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
    gpu.buffer("draws", bytes, BufferUsages::INDIRECT | BufferUsages::COPY_DST)
}

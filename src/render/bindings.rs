//! What the shaders are given whatever the picture's size: uniforms, noise and shadow maps.

use super::fades::FadeBand;
use super::frame::FrameUniforms;
use super::frustum::Frustum;
use super::preset::Preset;
use super::shelter::SKY_VIEWS;
use super::targets::{self, describe};
use crate::gpu::{Gpu, bind};
use glam::{Mat4, Vec4};
use wgpu::util::DeviceExt;
use wgpu::{BindGroupLayout, BindingResource, BindingType, TextureSampleType, TextureUsages, TextureViewDimension};

/// Bytes from one frustum's projection to the next. Every device can bind at this spacing.
pub const FRUSTUM_STRIDE: u32 = 256;

pub struct Layouts {
    /// Group 0.
    pub frame: BindGroupLayout,
    /// Group 1.
    pub shadows: BindGroupLayout,
    /// Group 2, of all passes but the one that reads the depth buffer.
    pub inputs: BindGroupLayout,
    pub depth: BindGroupLayout,
    /// Group 3.
    pub detail: BindGroupLayout,
}

impl Layouts {
    pub fn new(device: &wgpu::Device, preset: &Preset) -> Self {
        let layout = |first: u32, types: &[BindingType]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (first..).zip(types).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let uniform = |has_dynamic_offset, size: usize| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: wgpu::BufferSize::new(size as u64),
        };
        let texture = |sample_type, view_dimension, multisampled| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled,
        };
        let floats = |filterable, dimension| texture(TextureSampleType::Float { filterable }, dimension, false);
        let picture = floats(true, TextureViewDimension::D2);
        let exact = floats(false, TextureViewDimension::D2);
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let noise = floats(true, TextureViewDimension::D3);
        let shadow_maps = texture(TextureSampleType::Depth, TextureViewDimension::D2Array, false);
        let [frame, frustum] = [uniform(false, size_of::<FrameUniforms>()), uniform(true, size_of::<Mat4>())];
        let texels = texture(TextureSampleType::Uint, TextureViewDimension::D2Array, false);
        Self {
            detail: layout(0, &[uniform(false, 0), texels, texels]),
            frame: layout(0, &[frame, frustum, noise, sampler, sampler, uniform(true, size_of::<Vec4>())]),
            shadows: layout(0, &[shadow_maps, BindingType::Sampler(wgpu::SamplerBindingType::Comparison), shadow_maps]),
            inputs: layout(0, &[picture, picture, exact, picture]),
            depth: layout(3, &[texture(TextureSampleType::Depth, TextureViewDimension::D2, preset.samples > 1)]),
        }
    }
}

pub struct Bindings {
    pub layouts: Layouts,
    pub frame: wgpu::BindGroup,
    pub shadows: ShadowMaps,
    /// The sky's views, then the cover map.
    pub sky_maps: DepthMaps,
    /// The frusta, then the frame.
    uniforms: wgpu::Buffer,
}

impl Bindings {
    const FRAME_AT: usize = (1 + Preset::MOST_CASCADES + SKY_VIEWS + 1) * FRUSTUM_STRIDE as usize;

    pub fn new(gpu: &Gpu, preset: &Preset) -> Self {
        let device = &gpu.device;
        let layouts = Layouts::new(device, preset);
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let uniforms = gpu.buffer("frame", (Self::FRAME_AT + size_of::<FrameUniforms>()) as u64, usage);
        let frame = bind(
            device,
            &layouts.frame,
            [
                uniforms.slice(Self::FRAME_AT as u64..).try_into().expect("a frame has a size"),
                uniforms.slice(..size_of::<Mat4>() as u64).try_into().expect("a matrix has a size"),
                BindingResource::TextureView(&white_noise(gpu)),
                BindingResource::Sampler(&sampler(device, wgpu::AddressMode::Repeat, None)),
                BindingResource::Sampler(&sampler(device, wgpu::AddressMode::ClampToEdge, None)),
                fade_bands(gpu).slice(..size_of::<Vec4>() as u64).try_into().expect("a band has a size"),
            ],
        );
        let sky_maps = DepthMaps::new(device, preset.sky_map_size(), SKY_VIEWS as u32 + 1);
        let shadows = ShadowMaps::new(device, &layouts, preset, 2, &sky_maps);
        Self { layouts, frame, shadows, sky_maps, uniforms }
    }

    /// Makes the shadow maps again if a view needs another number of them. Each takes 16 MiB at medium quality.
    pub fn fit_cascades(&mut self, device: &wgpu::Device, preset: &Preset, count: usize) {
        if self.shadows.layers.len() != count {
            self.shadows = ShadowMaps::new(device, &self.layouts, preset, count as u32, &self.sky_maps);
        }
    }

    pub fn write(&self, queue: &wgpu::Queue, frusta: &[Frustum], frame: &FrameUniforms) {
        let mut bytes = vec![0; Self::FRAME_AT];
        for (slot, frustum) in bytes.chunks_mut(FRUSTUM_STRIDE as usize).zip(frusta) {
            slot[..size_of::<Mat4>()].copy_from_slice(bytemuck::bytes_of(&frustum.project));
        }
        bytes.extend_from_slice(bytemuck::bytes_of(frame));
        queue.write_buffer(&self.uniforms, 0, &bytes);
    }
}

/// A depth map for each cascade.
pub struct ShadowMaps {
    /// Group 1.
    pub group: wgpu::BindGroup,
    pub layers: Vec<wgpu::TextureView>,
}

impl ShadowMaps {
    fn new(device: &wgpu::Device, layouts: &Layouts, preset: &Preset, count: u32, sky_maps: &DepthMaps) -> Self {
        let DepthMaps { all, layers } = DepthMaps::new(device, preset.shadow_size, count);
        let nearer = sampler(device, wgpu::AddressMode::ClampToEdge, Some(wgpu::CompareFunction::GreaterEqual));
        let [cascades, sky] = [&all, &sky_maps.all].map(BindingResource::TextureView);
        Self { group: bind(device, &layouts.shadows, [cascades, BindingResource::Sampler(&nearer), sky]), layers }
    }
}

/// An array of square depth maps: whole to be read, and by layers to be drawn to.
pub struct DepthMaps {
    all: wgpu::TextureView,
    pub layers: Vec<wgpu::TextureView>,
}

impl DepthMaps {
    fn new(device: &wgpu::Device, side: u32, count: u32) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let maps = device.create_texture(&describe([side, side, count], targets::DEPTH, usage));
        let view = |dimension, base_array_layer, layers| {
            maps.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(dimension),
                base_array_layer,
                array_layer_count: Some(layers),
                ..Default::default()
            })
        };
        Self {
            all: view(TextureViewDimension::D2Array, 0, count),
            layers: (0..count).map(|layer| view(TextureViewDimension::D2, layer, 1)).collect(),
        }
    }
}

fn sampler(device: &wgpu::Device, mode: wgpu::AddressMode, compare: Option<wgpu::CompareFunction>) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: mode,
        address_mode_v: mode,
        address_mode_w: mode,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        compare,
        ..Default::default()
    })
}

/// Each [`FadeBand`] in turn, as far apart as the frusta.
fn fade_bands(gpu: &Gpu) -> wgpu::Buffer {
    let mut bands = [[0f32; FRUSTUM_STRIDE as usize / 4]; FadeBand::COUNT];
    FadeBand::all().for_each(|band| bands[band.index()][..2].copy_from_slice(&band.ends()));
    let contents = bytemuck::cast_slice(&bands);
    gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: Some("fades"),
        contents,
        usage: wgpu::BufferUsages::UNIFORM,
    })
}

fn white_noise(gpu: &Gpu) -> wgpu::TextureView {
    let texel = |index: u32| xxhash_rust::xxh3::xxh3_64(&index.to_le_bytes()) as u32;
    let texels: Vec<u8> = (0..32 * 32 * 32).flat_map(|index| texel(index).to_le_bytes()).collect();
    let descriptor = wgpu::TextureDescriptor {
        dimension: wgpu::TextureDimension::D3,
        ..describe([32; 3], wgpu::TextureFormat::Rgba8Unorm, TextureUsages::TEXTURE_BINDING)
    };
    let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &texels);
    texture.create_view(&Default::default())
}

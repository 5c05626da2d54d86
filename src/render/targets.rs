//! The textures that passes draw to, which follow the picture's size.

use super::bindings::Layouts;
use super::preset::Preset;
use wgpu::{BindGroup, BindingResource, TextureFormat, TextureView};

/// Linear HDR colour.
pub const LIGHT: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const DISTANCE: TextureFormat = TextureFormat::R32Float;
pub const OCCLUSION: TextureFormat = TextureFormat::Rg16Float;

/// A texture, and the bind group that offers it to a later pass as `first`.
pub struct PassTarget {
    pub view: TextureView,
    pub as_input: BindGroup,
}

pub struct Targets {
    pub size: [u32; 2],
    /// What is drawn to when there are several samples a pixel.
    pub multisampled: Option<TextureView>,
    pub depth: PassTarget,
    pub distance: TextureView,
    /// The picture without water, and with it.
    pub solid: PassTarget,
    pub whole: PassTarget,
    pub noisy_occlusion: PassTarget,
    pub occlusion: TextureView,
    /// Each half the size of the one before.
    pub bloom: Vec<PassTarget>,
    /// What the last pass reads, after `solid` and after `whole`.
    pub finish: [BindGroup; 2],
}

impl Targets {
    pub fn new(device: &wgpu::Device, layouts: &Layouts, preset: &Preset, size: [u32; 2]) -> Self {
        let texture = |format, shrink: u32, sample_count| {
            let [width, height] = size.map(|side| side.div_ceil(shrink));
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
            let descriptor = wgpu::TextureDescriptor { sample_count, ..describe([width, height, 1], format, usage) };
            device.create_texture(&descriptor).create_view(&Default::default())
        };
        let distance = texture(DISTANCE, 1, 1);
        let occlusion = texture(OCCLUSION, 2, 1);
        let unused = texture(LIGHT, u32::MAX, 1);
        let inputs = |first: &TextureView, second: &TextureView, occlusion: &TextureView| {
            let views = [first, second, &distance, occlusion].map(BindingResource::TextureView);
            crate::gpu::bind(device, &layouts.inputs, views)
        };
        let target = |format, shrink| {
            let view = texture(format, shrink, 1);
            PassTarget { as_input: inputs(&view, &unused, &unused), view }
        };
        let solid = target(LIGHT, 1);
        let whole = target(LIGHT, 1);
        let bloom = Vec::from([4, 8, 16, 32, 64].map(|shrink| target(LIGHT, shrink)));
        let depth = texture(DEPTH, 1, preset.samples);
        let depth_input = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layouts.depth,
            entries: &[wgpu::BindGroupEntry { binding: 3, resource: BindingResource::TextureView(&depth) }],
        });
        Self {
            size,
            multisampled: (preset.samples > 1).then(|| texture(LIGHT, 1, preset.samples)),
            depth: PassTarget { view: depth, as_input: depth_input },
            noisy_occlusion: target(OCCLUSION, 2),
            finish: [&solid, &whole].map(|picture| inputs(&picture.view, &bloom[0].view, &occlusion)),
            solid,
            whole,
            bloom,
            distance,
            occlusion,
        }
    }
}

/// A flat texture, or an array of them, with one sample and no mipmaps.
pub fn describe(
    [width, height, depth_or_array_layers]: [u32; 3],
    format: TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

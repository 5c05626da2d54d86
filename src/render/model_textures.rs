//! Models' textures and impostors' atlases on the device. Each is group 2 of the pipelines that draw with it.

use super::lod::impostor::{Atlas, MIPS};
use super::lod::{Impostor, Mipmaps};
use super::targets::describe;
use crate::blueprint::{Texture, WrappingMode};
use crate::gpu::{Gpu, bind};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Weak};
use wgpu::{BindGroup, BindGroupLayout, BindingResource, BindingType, TextureFormat, TextureViewDimension};

/// How many impostors share one set of array textures, and so one draw call. An unused layer still takes 4 MiB.
const LAYERS: usize = 4;

pub struct ModelLayouts {
    pub texture: BindGroupLayout,
    pub impostors: BindGroupLayout,
}

impl ModelLayouts {
    /// Layouts with equal entries stand for each other, so pipelines and textures can each make their own.
    pub fn new(device: &wgpu::Device) -> Self {
        let layout = |types: &[BindingType]| {
            let visibility = wgpu::ShaderStages::FRAGMENT;
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let sample_type = wgpu::TextureSampleType::Float { filterable: true };
        let texture = |view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        Self {
            texture: layout(&[texture(TextureViewDimension::D2), sampler]),
            impostors: layout(&[texture(TextureViewDimension::D2Array); 3]),
        }
    }
}

/// What some triangles are drawn with, besides the colours of their vertices. Holding it keeps that on the device.
pub struct Material {
    /// Materials with the same one have the same `group`.
    pub id: u64,
    pub group: BindGroup,
    pub is_impostor: bool,
    /// What is in a texture's `group`, for figures, which bind it beside their poses.
    pub texture: Option<(wgpu::TextureView, wgpu::Sampler)>,
}

/// Array textures with a layer for each of several impostors.
struct Sheet {
    id: u64,
    /// Colours, shapes and glows.
    textures: [wgpu::Texture; 3],
    group: BindGroup,
    /// A layer is free once its material has been dropped.
    layers: [Weak<Material>; LAYERS],
}

impl Sheet {
    fn free_layer(&self) -> Option<usize> {
        self.layers.iter().position(|material| material.strong_count() == 0)
    }
}

pub struct ModelTextures {
    gpu: Gpu,
    layouts: ModelLayouts,
    /// By the fingerprint of the texture.
    textures: FxHashMap<u128, Weak<Material>>,
    /// By wrapping and by whether they are pixelated. A device may have room for only a few thousand.
    samplers: FxHashMap<([wgpu::AddressMode; 2], bool), wgpu::Sampler>,
    sheets: Vec<Sheet>,
    last_id: u64,
}

impl ModelTextures {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            layouts: ModelLayouts::new(&gpu.device),
            textures: FxHashMap::default(),
            samplers: FxHashMap::default(),
            sheets: Vec::new(),
            last_id: 0,
        }
    }

    /// Uploads a texture, unless another model has.
    pub fn texture(&mut self, texture: &Texture, mipmaps: &Mipmaps) -> Arc<Material> {
        if let Some(known) = self.textures.get(&texture.fingerprint).and_then(Weak::upgrade) {
            return known;
        }
        let uploaded = self.create(mipmaps.size, 1, mipmaps.levels.len(), TextureFormat::Rgba8UnormSrgb);
        for (mip, texels) in mipmaps.levels.iter().enumerate() {
            self.write(&uploaded, 0, mip, texels.as_flattened());
        }
        let view = uploaded.create_view(&Default::default());
        let sampler = self.sampler(texture);
        let resources = [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)];
        let group = bind(&self.gpu.device, &self.layouts.texture, resources);
        let material =
            Arc::new(Material { id: self.next_id(), group, is_impostor: false, texture: Some((view, sampler)) });
        self.textures.insert(texture.fingerprint, Arc::downgrade(&material));
        material
    }

    /// Uploads an impostor's atlas. Also returns the layer that it has.
    pub fn impostor(&mut self, impostor: &Impostor) -> (Arc<Material>, u16) {
        let free = self.sheets.iter().enumerate().find_map(|(index, sheet)| Some((index, sheet.free_layer()?)));
        let (index, layer) = free.unwrap_or_else(|| (self.add_sheet(), 0));
        let sheet = &self.sheets[index];
        for (mip, Atlas { colors, shapes, glows }) in impostor.mips.iter().enumerate() {
            let planes: [&[u8]; 3] = [colors.as_flattened(), bytemuck::cast_slice(shapes), glows];
            sheet.textures.iter().zip(planes).for_each(|(texture, bytes)| self.write(texture, layer, mip, bytes));
        }
        let material =
            Arc::new(Material { id: sheet.id, group: sheet.group.clone(), is_impostor: true, texture: None });
        self.sheets[index].layers[layer] = Arc::downgrade(&material);
        (material, layer as u16)
    }

    /// Forgets what no model uses any more.
    pub fn sweep(&mut self) {
        self.textures.retain(|_, material| material.strong_count() > 0);
        self.sheets.retain(|sheet| sheet.layers.iter().any(|material| material.strong_count() > 0));
    }

    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    fn add_sheet(&mut self) -> usize {
        let formats = [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba8Snorm, TextureFormat::R8Unorm];
        let textures = formats.map(|format| self.create(Atlas::size(0), LAYERS, MIPS, format));
        let views = textures.each_ref().map(|texture| texture.create_view(&Default::default()));
        let group = bind(&self.gpu.device, &self.layouts.impostors, views.iter().map(BindingResource::TextureView));
        let id = self.next_id();
        self.sheets.push(Sheet { id, textures, group, layers: Default::default() });
        self.sheets.len() - 1
    }

    fn sampler(&mut self, texture: &Texture) -> wgpu::Sampler {
        let modes = texture.wrap.map(|wrap| match wrap {
            WrappingMode::ClampToEdge => wgpu::AddressMode::ClampToEdge,
            WrappingMode::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
            WrappingMode::Repeat => wgpu::AddressMode::Repeat,
        });
        let descriptor = wgpu::SamplerDescriptor {
            address_mode_u: modes[0],
            address_mode_v: modes[1],
            mag_filter: if texture.is_pixelated { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            // Anisotropic filtering needs linear filters, and is slow in software.
            anisotropy_clamp: if texture.is_pixelated || self.gpu.is_software() { 1 } else { 8 },
            ..Default::default()
        };
        let known = self.samplers.entry((modes, texture.is_pixelated));
        known.or_insert_with(|| self.gpu.device.create_sampler(&descriptor)).clone()
    }

    fn create(&self, [width, height]: [usize; 2], layers: usize, mips: usize, format: TextureFormat) -> wgpu::Texture {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let descriptor = describe([width, height, layers].map(|side| side as u32), format, usage);
        self.gpu.device.create_texture(&wgpu::TextureDescriptor { mip_level_count: mips as u32, ..descriptor })
    }

    /// Fills one mip level of one layer.
    fn write(&self, texture: &wgpu::Texture, layer: usize, mip: usize, bytes: &[u8]) {
        let [width, height] = [texture.width(), texture.height()].map(|side| (side >> mip).max(1));
        let origin = wgpu::Origin3d { x: 0, y: 0, z: layer as u32 };
        let destination = wgpu::TexelCopyTextureInfo { mip_level: mip as u32, origin, ..texture.as_image_copy() };
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(bytes.len() as u32 / height), ..Default::default() };
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        self.gpu.queue.write_texture(destination, bytes, layout, size);
    }
}

//! The detail map on the device: for each level, a window of tiles round the eye.
//!
//! A tile's slot is its index modulo the window's width, so nothing moves when the eye does. Each frame tells the shader
//! which slots hold the tile that belongs there.

use super::targets::describe;
use crate::gpu::{Gpu, bind};
use crate::grid::{Aabb, ChunkKey, DetailKey};
use crate::terrain::{DetailTile, Texel};
use bytemuck::Zeroable;
use glam::{DVec3, IVec2, UVec2, Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, TextureFormat, TextureUsages};

/// Enough for the longest view at the lowest quality.
const MOST_LEVELS: usize = 10;
/// Texels along a tile's side.
const TEXELS: u32 = DetailKey::SIDE as u32 + 1;
/// No format holds all of a [`Texel`], so its first 16 bytes go in one texture and the rest in another.
const FORMATS: [TextureFormat; 2] = [TextureFormat::Rgba32Uint, TextureFormat::Rg32Uint];

/// Mirrors `DetailUniforms` in shaders/render/detail.wgsl, which says what each field is.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct DetailUniforms {
    levels: u32,
    tiles: i32,
    eye_altitude: f32,
    padding: u32,
    windows: [Window; MOST_LEVELS],
}

/// Mirrors `DetailWindow`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Window {
    eye: Vec2,
    first_slot: IVec2,
    present: [u32; 12],
}

pub struct DetailMap {
    gpu: Gpu,
    /// The windows' radius, in tiles.
    tiles: i32,
    /// Each has a layer for each level.
    textures: [wgpu::Texture; 2],
    uniforms: wgpu::Buffer,
    /// By level and slot: the index of the tile that is there, and whether it has water.
    slots: FxHashMap<(u8, IVec2), (IVec2, bool)>,
}

impl DetailMap {
    pub fn new(gpu: &Gpu) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let uniforms = gpu.buffer("detail", size_of::<DetailUniforms>() as u64, usage);
        Self { gpu: gpu.clone(), tiles: 0, textures: textures(gpu, 0, 1), uniforms, slots: FxHashMap::default() }
    }

    /// Slots along a window's side.
    fn width(&self) -> i32 {
        2 * self.tiles + 1
    }

    fn slot(&self, key: DetailKey) -> (u8, IVec2) {
        (key.level, key.index.rem_euclid(IVec2::splat(self.width())))
    }

    /// If the tile's disc has a new radius, the quality has changed, and all other tiles are about to be replaced.
    pub fn insert(&mut self, key: DetailKey, tile: &DetailTile) {
        self.make_room(tile.disc, u32::from(key.level) + 1);
        let slot = self.slot(key);
        self.slots.insert(slot, (key.index, tile.is_wet));
        let words: &[[u32; size_of::<Texel>() / 4]] = bytemuck::cast_slice(&tile.texels);
        let first: Vec<_> = words.iter().map(|&[a, b, c, d, ..]| [a, b, c, d]).collect();
        let rest: Vec<_> = words.iter().map(|&[.., e, f]| [e, f]).collect();
        let UVec2 { x, y } = slot.1.as_uvec2() * TEXELS;
        for (texture, bytes) in self.textures.iter().zip([bytemuck::cast_slice(&first), bytemuck::cast_slice(&rest)]) {
            let origin = wgpu::Origin3d { x, y, z: key.level.into() };
            let bytes_per_row = Some(<[u8]>::len(bytes) as u32 / TEXELS);
            self.gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                bytes,
                wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() },
                wgpu::Extent3d { width: TEXELS, height: TEXELS, depth_or_array_layers: 1 },
            );
        }
    }

    pub fn remove(&mut self, key: DetailKey) {
        let slot = self.slot(key);
        if self.slots.get(&slot).is_some_and(|&(index, _)| index == key.index) {
            self.slots.remove(&slot);
        }
    }

    /// Layers come four at a time, which is what a view of 2 km takes.
    fn make_room(&mut self, tiles: i32, levels: u32) {
        if tiles == self.tiles && levels <= self.textures[0].depth_or_array_layers() {
            return;
        }
        let old = std::mem::replace(&mut self.textures, textures(&self.gpu, tiles, levels.next_multiple_of(4)));
        if std::mem::replace(&mut self.tiles, tiles) != tiles {
            return self.slots.clear();
        }
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        for (old, new) in old.iter().zip(&self.textures) {
            encoder.copy_texture_to_texture(old.as_image_copy(), new.as_image_copy(), old.size());
        }
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// Whether any level that is drawn on a chunk has water there.
    pub fn has_water(&self, chunk: ChunkKey) -> bool {
        let Aabb { min, max } = chunk.bounds();
        (chunk.level.saturating_sub(2)..=chunk.level).any(|level| {
            let [first, last] = [min, max - 1.0].map(|corner| DetailKey::containing(corner.xz(), level).index);
            let mut indices = (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z)));
            indices.any(|index| self.slots.get(&self.slot(DetailKey { level, index })) == Some(&(index, true)))
        })
    }

    /// Group 3 of a frame that is seen from `eye`.
    pub fn bind(&self, layout: &wgpu::BindGroupLayout, eye: DVec3) -> wgpu::BindGroup {
        let mut uniforms = DetailUniforms { tiles: self.tiles, eye_altitude: eye.y as f32, ..Zeroable::zeroed() };
        let first_tile = |level| DetailKey::containing(eye.xz(), level).index - self.tiles;
        for (level, window) in (0..).zip(&mut uniforms.windows) {
            let first = DetailKey { level, index: first_tile(level) };
            window.eye = ((eye - first.bounds(0.0).min).xz() / f64::from(first.step())).as_vec2();
            window.first_slot = self.slot(first).1;
        }
        for (&(level, _), &(index, _)) in &self.slots {
            let within = index - first_tile(level);
            if within.min_element() >= 0 && within.max_element() < self.width() {
                let bit = (within.y * self.width() + within.x) as usize;
                uniforms.windows[usize::from(level)].present[bit / 32] |= 1 << (bit % 32);
                uniforms.levels = uniforms.levels.max(u32::from(level) + 1);
            }
        }
        self.gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
        let layers =
            wgpu::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::D2Array), ..Default::default() };
        let [first, rest] = self.textures.each_ref().map(|texture| texture.create_view(&layers));
        let views = [&first, &rest].map(BindingResource::TextureView);
        bind(&self.gpu.device, layout, [self.uniforms.as_entire_binding()].into_iter().chain(views))
    }
}

fn textures(gpu: &Gpu, tiles: i32, levels: u32) -> [wgpu::Texture; 2] {
    let side = (2 * tiles as u32 + 1) * TEXELS;
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::COPY_SRC;
    FORMATS.map(|format| gpu.device.create_texture(&describe([side, side, levels], format, usage)))
}

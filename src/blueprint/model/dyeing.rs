//! Models in the colour of a material.

use super::texture::Bitmap;
use super::{Appearance, Model, ModelVertex, Part, Submesh, Texture};
use crate::blueprint::{Color, linear, srgb};
use glam::Vec3;
use quick_cache::sync::Cache;
use std::sync::{Arc, LazyLock};
use xxhash_rust::xxh3::xxh3_128;

/// A model that is darker than this, in linear light, counts as having this luminance. Black thus takes a dye too.
const DARKEST: f32 = 0.002;

impl Model {
    /// The same shape with a colour and a glow from 0 to 1, to be placed. It has no clips.
    ///
    /// If it has parts that take a dye, only those change. Otherwise all of it does: each place gets the colour times its
    /// own luminance over the model's mean, which keeps light and dark.
    pub fn dyed(&self, color: Color, glow: f32) -> Self {
        self.dyed_by_day(color, glow).with_night_lights(self.appearance.night_lights.clone())
    }

    fn dyed_by_day(&self, color: Color, glow: f32) -> Self {
        let dye = |part: &Part| if part.takes_dye { Part { color, glow: part.glow.max(glow), ..*part } } else { *part };
        let parts: Vec<_> = self.dyeable_parts.iter().map(dye).collect();
        // They made this model, so they fail only if there are none.
        if let Ok(model) = Self::from_parts(&self.name, &parts) {
            return Self { bvh: self.bvh.clone(), ..model };
        }
        let recoloring = Recoloring {
            gain: Vec3::from(color.0.map(linear)) / self.mean_luminance(),
            glow: (glow * 255.0).round() as u8,
        };
        let model = recoloring.model(self);
        let baked = Submesh::untextured(model.vertices.clone(), model.indices.clone());
        let textured = if self.appearance.is_textured() { &self.appearance.submeshes[..] } else { &[] };
        let submeshes = textured.iter().map(|submesh| recoloring.submesh(submesh)).collect();
        let appearance = Appearance::new(baked, model.fingerprint, model.bounds, submeshes);
        model.drawn_as(&Arc::new(appearance))
    }

    /// Whether each of its parts takes a dye. It is empty if none does.
    pub fn dye_mask(&self) -> Vec<bool> {
        self.dyeable_parts.iter().map(|part| part.takes_dye).collect()
    }

    /// In linear light, by area.
    fn mean_luminance(&self) -> f32 {
        let mut sum = 0.0;
        let mut total = 0.0;
        for triangle in self.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| self.vertices[index as usize]);
            let area = f64::from((b.position - a.position).cross(c.position - a.position).length()).max(1e-12);
            sum += area * f64::from(luminance(a.color) + luminance(b.color) + luminance(c.color)) / 3.0;
            total += area;
        }
        (sum / total) as f32
    }
}

/// Of an sRGB colour, in linear light, by the weights of Rec. 709.
fn luminance([red, green, blue, _]: [u8; 4]) -> f32 {
    (0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue)).max(DARKEST)
}

#[derive(Clone, Copy)]
struct Recoloring {
    /// The linear colour that a luminance of 1 becomes.
    gain: Vec3,
    glow: u8,
}

impl Recoloring {
    fn vertices(self, vertices: &[ModelVertex]) -> Arc<[ModelVertex]> {
        let recolored = |vertex: &ModelVertex| {
            let color = self.gain * luminance(vertex.color);
            // What would be brighter than white keeps its hue.
            let [red, green, blue] = (color / color.max_element().max(1.0)).to_array().map(srgb);
            ModelVertex { color: [red, green, blue, vertex.color[3].max(self.glow)], ..*vertex }
        };
        vertices.iter().map(recolored).collect()
    }

    /// With its plainer models, but still with the old appearance.
    fn model(self, model: &Model) -> Model {
        let vertices = self.vertices(&model.vertices);
        let hashes = [model.fingerprint, xxh3_128(bytemuck::cast_slice(&vertices))];
        let fingerprint = xxh3_128(hashes.map(u128::to_le_bytes).as_flattened());
        let distant = model.distant.as_ref().map(|distant| Arc::new(self.model(distant)));
        Model { vertices, fingerprint, distant, rig: None, ..model.clone() }
    }

    /// A texture turns grey, and the vertices that it multiplies carry the dye. They cannot be brighter than white, so
    /// the texture takes over the rest of the gain, as a power of two: few such textures then serve all dyes.
    fn submesh(self, submesh: &Submesh) -> Submesh {
        let brightest = submesh.vertices.iter().map(|vertex| luminance(vertex.color)).fold(0.0, f32::max);
        let needed = (self.gain.max_element() * brightest).ceil() as u32;
        let boost = if submesh.texture.is_some() { needed.next_power_of_two() } else { 1 };
        let vertices = Self { gain: self.gain / boost as f32, ..self }.vertices(&submesh.vertices);
        Submesh { vertices, texture: submesh.texture.as_ref().map(|texture| grey(texture, boost)), ..submesh.clone() }
    }
}

/// A texture's luminance times `boost`, with its holes.
fn grey(texture: &Texture, boost: u32) -> Arc<Texture> {
    // The pieces of a kit mostly have one texture between them.
    static KNOWN: LazyLock<Cache<u128, Arc<Bitmap>>> = LazyLock::new(|| Cache::new(8));
    let source = &texture.bitmap;
    let fingerprint = xxh3_128([source.fingerprint, boost.into()].map(u128::to_le_bytes).as_flattened());
    let bitmap = KNOWN.get(&fingerprint).unwrap_or_else(|| {
        let [width, height] = source.size;
        let pixels = (0..height).flat_map(|y| (0..width).map(move |x| source.pixel(x, y)));
        let pixels = pixels.flat_map(|pixel| [srgb((luminance(pixel) * boost as f32).min(1.0)), pixel[3]]).collect();
        let bitmap = Arc::new(Bitmap::new(source.size, 2, pixels, fingerprint));
        KNOWN.insert(fingerprint, bitmap.clone());
        bitmap
    });
    Arc::new(Texture::new(bitmap, texture.wrap, texture.is_pixelated, texture.cutoff))
}

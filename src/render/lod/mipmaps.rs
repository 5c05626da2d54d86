//! A texture's mip levels, made so that a cut-out keeps its area and its colour from afar.
//!
//! Colours are averaged in linear light over the pixels that are not holes, and a hole takes its colour from the next
//! level (pull-push), so that filtering never meets what a painter left under it. Each level's alpha is rescaled so
//! that the same share of it lies over one half as is solid in the picture (Castaño's alpha coverage).

use super::encode;
use crate::blueprint::{Texture, linear};
use glam::{Vec3, Vec4};

/// A cut-out's last level is at least this long. Fewer texels could not hold its coverage.
const LEAST_CUT_OUT: usize = 8;

pub struct Mipmaps {
    /// Of the first level. Each side is halved from one to the next, and rounded down to no less than 1.
    pub size: [usize; 2],
    /// sRGB and alpha, from the finest.
    pub levels: Vec<Vec<[u8; 4]>>,
}

/// Linear colours, premultiplied by the share of each texel that is solid, and then that share.
struct Layer {
    size: [usize; 2],
    texels: Vec<Vec4>,
}

impl Layer {
    /// Box-filters a picture of `from` pixels down to `size`.
    fn filtered(from: [usize; 2], size: [usize; 2], pixel: impl Fn(usize, usize) -> Vec4) -> Self {
        let span = |axis: usize, at: usize| at * from[axis] / size[axis]..(at + 1) * from[axis] / size[axis];
        let spans: Vec<_> = (0..size[0]).map(|x| span(0, x)).collect();
        let mut texels = Vec::with_capacity(size[0] * size[1]);
        for rows in (0..size[1]).map(|y| span(1, y)) {
            crate::cancel::check();
            for columns in &spans {
                let mut sum = Vec4::ZERO;
                for y in rows.clone() {
                    columns.clone().for_each(|x| sum += pixel(x, y));
                }
                texels.push(sum / (rows.len() * columns.len()) as f32);
            }
        }
        Self { size, texels }
    }

    fn halved(&self) -> Option<Self> {
        let size = self.size.map(|side| (side / 2).max(1));
        (size != self.size).then(|| Self::filtered(self.size, size, |x, y| self.texels[y * self.size[0] + x]))
    }

    /// Divides the colours by their shares, and gives the holes those of `coarser`, which has been through this.
    fn fill_holes(&mut self, coarser: Option<&Self>) {
        let [width, height] = self.size;
        for (index, texel) in self.texels.iter_mut().enumerate() {
            if texel.w > 0.0 {
                *texel = (*texel / texel.w).with_w(texel.w);
            } else if let Some(Self { size, texels }) = coarser {
                *texel =
                    texels[index / width * size[1] / height * size[0] + index % width * size[0] / width].with_w(0.0);
            }
        }
    }

    /// Alphas of which the share `coverage` lies over one half.
    fn alphas(&self, coverage: f32) -> Vec<f32> {
        // A fine, regular pattern averages to one value, so a little noise decides which of its texels stay.
        let noise = |index: usize| f32::from(xxhash_rust::xxh3::xxh3_64(&index.to_le_bytes()) as u16) / 65536.0;
        let share = |(index, texel): (usize, &Vec4)| texel.w * (1.0 + 0.2 * (1.0 - texel.w) * (noise(index) - 0.5));
        let shares: Vec<f32> = self.texels.iter().enumerate().map(share).collect();
        let holes = ((1.0 - coverage) * shares.len() as f32) as usize;
        let cutoff = *shares.clone().select_nth_unstable_by(holes.min(shares.len() - 1), f32::total_cmp).1;
        shares.iter().map(|&share| centred(share, cutoff.clamp(0.01, 0.99))).collect()
    }
}

/// Stretches an alpha so that `cutoff` comes to one half, while 0 and 1 stay.
fn centred(alpha: f32, cutoff: f32) -> f32 {
    if alpha < cutoff { 0.499 * alpha / cutoff } else { 0.5 + 0.5 * (alpha - cutoff) / (1.0 - cutoff) }
}

impl Mipmaps {
    pub fn of(texture: &Texture) -> Self {
        let bitmap = &texture.bitmap;
        let size = texture.drawn_size();
        let pixel = |x, y| match bitmap.pixel(x, y) {
            [.., alpha] if alpha < texture.cutoff => Vec4::ZERO,
            [red, green, blue, _] => Vec3::new(linear(red), linear(green), linear(blue)).extend(1.0),
        };
        let first = Layer::filtered(bitmap.size, size, pixel);
        let mut layers: Vec<_> = std::iter::successors(Some(first), Layer::halved).collect();
        let solid: f64 = layers[0].texels.iter().map(|texel| f64::from(texel.w)).sum();
        let coverage = (solid / (size[0] * size[1]) as f64) as f32;
        let mut coarser = None;
        for layer in layers.iter_mut().rev() {
            layer.fill_holes(coarser);
            coarser = Some(&*layer);
        }
        let has_holes = coverage < 1.0;
        layers.retain(|layer| !has_holes || layer.size == size || layer.size[0].max(layer.size[1]) >= LEAST_CUT_OUT);
        let level = |layer: &Layer| {
            let alphas = if !has_holes {
                vec![1.0; layer.texels.len()]
            } else if layer.size == bitmap.size {
                // The picture's own alpha places an edge within a pixel.
                let alpha = |index: usize| f32::from(bitmap.pixel(index % size[0], index / size[0])[3]) / 255.0;
                let cutoff = (f32::from(texture.cutoff) - 0.5) / 255.0;
                (0..layer.texels.len()).map(|index| centred(alpha(index), cutoff)).collect()
            } else {
                layer.alphas(coverage)
            };
            layer.texels.iter().zip(alphas).map(|(texel, alpha)| encode(texel.truncate(), alpha)).collect()
        };
        Self { size, levels: layers.iter().map(level).collect() }
    }

    pub fn bytes(&self) -> usize {
        self.levels.iter().map(|level| size_of_val(&level[..])).sum()
    }
}

//! Woods as a cover on the ground, which takes over where their trees are too small to draw.

use super::{Samples, Texel};
use crate::blueprint::{Facing, Scatter};
use crate::field::Field;
use crate::terrain::scatter::Rule;
use glam::Vec3;

/// Objects shorter than this many metres make no woods.
const SHORTEST: f32 = 3.0;
/// Nor do those that cover less of the ground than this at their thickest.
const SPARSEST: f32 = 0.01;
/// About how far from the eye a level's texels are drawn, in texels.
const DISTANCE: f32 = 192.0;

/// A scatter rule that shows from afar.
pub(super) struct Wood {
    spec: Scatter,
    /// Which of the looks is its `where`.
    share: Option<usize>,
    /// How many times over its crowns cover the ground where it takes every place.
    cover: f32,
    /// sRGB, from 0 to 255.
    color: Vec3,
}

impl Wood {
    /// For texels `pitch` metres apart. `look` asks for a field at each sample, and tells where it will be.
    pub fn of(rule: &Rule, pitch: f64, look: &mut impl FnMut(Field) -> usize) -> Option<Self> {
        let size = rule.spec.size[0].midpoint(rule.spec.size[1]);
        let is_tall = rule.models.iter().any(|model| model.extent() * size >= SHORTEST);
        // Under the trees that are still drawn, it comes in as the shade of their floor.
        let strength = (DISTANCE * pitch as f32 / rule.view_under_canopy()).min(1.0);
        let cover = rule.cover() * strength * strength;
        let stands_in_the_open = matches!(rule.spec.surface, Facing::Top | Facing::Floors);
        (is_tall && stands_in_the_open && cover >= SPARSEST).then(|| Self {
            spec: rule.spec.clone(),
            share: rule.spec.share.map(look),
            cover,
            color: rule.models.iter().map(|model| model.color_from_above()).sum::<Vec3>() / rule.models.len() as f32,
        })
    }

    /// Whether its filters other than `where` admit a sample, under `water` metres of water.
    fn admits(&self, samples: &Samples, index: usize, water: f32) -> bool {
        let Scatter { on, slope, altitude, biomes, .. } = &self.spec;
        let biome = samples.looks[0][index];
        (biomes.is_empty() || biome >= 0.0 && biomes.contains(&(biome as usize)))
            && (on.is_empty() || on.contains(&samples.materials[index]))
            && slope.is_none_or(|range| range.contains(samples.relief.slopes[index]))
            && altitude.is_none_or(|range| range.contains(samples.relief.heights[index]))
            && self.spec.water.map_or(water <= 0.0, |range| range.contains(water.max(0.0)))
    }
}

/// Gives the texels their canopy. `depths` are those of the water.
pub(super) fn cover(woods: &[Wood], samples: &Samples, depths: &[f32], texels: &mut [Texel]) {
    for (index, texel) in texels.iter_mut().enumerate().take_while(|_| !woods.is_empty()) {
        let mut cover = 0.0;
        let mut color = Vec3::ZERO;
        for wood in woods {
            let share = wood.share.map_or(1.0, |look| samples.looks[look][index].min(1.0));
            if share > 0.0 && wood.admits(samples, index, depths[index]) {
                cover += wood.cover * share;
                color += wood.color * (wood.cover * share);
            }
        }
        if cover > 0.0 {
            texel.set_canopy(cover, color / cover);
        }
    }
}

//! The colours of materials at places.

use super::Painter;
use crate::blueprint::{Blueprint, Color, MaterialId, Tint, Water};
use crate::field::Tape;
use glam::{DVec3, Vec3};
use std::sync::OnceLock;

/// What a material that no loaded mod defines looks like.
const PLACEHOLDER: [u8; 4] = [0xd0, 0x50, 0xc8, 0];

/// The colour of plain water, in sRGB, and its glow.
pub(super) const PLAIN_WATER: [u8; 4] = [0x2f, 0x7f, 0xb5, 0];

/// Each material's colour and glow, and for a palette the tape that picks from it.
pub struct Tints(Vec<([u8; 4], Option<OnceLock<Tape>>)>);

impl Tints {
    pub fn new(blueprint: &Blueprint) -> Self {
        let tints = blueprint.materials.iter().map(|material| {
            let (Color([red, green, blue]), picker) = match &material.tint {
                Tint::Plain(color) => (*color, None),
                Tint::Palette { colors, .. } => (colors[0], Some(OnceLock::new())),
            };
            ([red, green, blue, (material.glow * 255.0).round() as u8], picker)
        });
        Self(tints.collect())
    }
}

impl Painter<'_> {
    /// The sRGB colour and the glow of a water, at each of `count` positions.
    pub fn water_colors(&self, water: &Water, count: usize, position: impl Fn(usize) -> DVec3) -> Vec<[u8; 4]> {
        let look = |material: MaterialId| self.colors(&vec![material; count], position);
        water.material.map_or_else(|| vec![PLAIN_WATER; count], look)
    }

    /// The sRGB colour and the glow of each material, at the position with its index.
    pub fn colors(&self, materials: &[MaterialId], position: impl Fn(usize) -> DVec3) -> Vec<[u8; 4]> {
        self.colors_apart(materials, 0.0, position)
    }

    /// The same for positions `pitch` metres apart. See [`Tape::blurred`].
    pub fn colors_apart(
        &self,
        materials: &[MaterialId],
        pitch: f64,
        position: impl Fn(usize) -> DVec3,
    ) -> Vec<[u8; 4]> {
        let mut varied = Vec::new();
        let plain = materials.iter().enumerate().map(|(index, material)| {
            let Some((color, picker)) = self.terrain.tints.0.get(usize::from(material.0)) else { return PLACEHOLDER };
            if picker.is_some() {
                varied.push((usize::from(material.0), index));
            }
            *color
        });
        let mut out: Vec<_> = plain.collect();

        varied.sort_by_key(|&(material, _)| material);
        for group in varied.chunk_by(|a, b| a.0 == b.0) {
            let material = group[0].0;
            if let (Tint::Palette { colors, by }, Some(picker)) =
                (&self.terrain.blueprint.materials[material].tint, &self.terrain.tints.0[material].1)
            {
                let points: Vec<_> =
                    group.iter().map(|&(_, index)| self.terrain.space().point(position(index))).collect();
                let shares = picker
                    .get_or_init(|| {
                        self.terrain.program.coarsening.tape(Tape::new(&self.terrain.blueprint.graph, &[*by]))
                    })
                    .blurred(pitch)
                    .sample(&points);
                for (&(_, index), &share) in group.iter().zip(&shares[0]) {
                    out[index][..3].copy_from_slice(&blend(colors, share));
                }
            }
        }
        out
    }
}

/// The colour `share` of the way along a palette.
pub(super) fn blend(colors: &[Color], share: f32) -> [u8; 3] {
    let along = share.clamp(0.0, 1.0) * (colors.len() - 1) as f32;
    let first = along as usize;
    let [from, to] =
        [first, (first + 1).min(colors.len() - 1)].map(|index| Vec3::from_array(colors[index].0.map(f32::from)));
    (from + (to - from) * (along - first as f32) + 0.5).to_array().map(|channel| channel as u8)
}

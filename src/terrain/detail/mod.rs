//! Detail maps: the look of a flat world's topmost ground, seen from above, finer than the far meshes that it lies on.
//!
//! A texel holds the height, the normal, the colour, and whatever covers the ground: water, woods, and rings too thin
//! for the texels. Borders of materials, shores and those rings are kept as distances, so they are drawn sharp and smooth
//! at any size. The maps know nothing of edits: ground that edits reach keeps its vertices' colours.

mod borders;
mod canopy;
mod lines;
mod relief;
#[cfg(test)]
mod tests;
mod texel;

pub use texel::Texel;

use super::columns::Columns;
use super::tint::{PLAIN_WATER, blend};
use super::{Program, Terrain, Volume};
use crate::blueprint::{Blueprint, MaterialId, Tint};
use crate::field::Field;
use crate::grid::{DetailKey, Lattice};
use canopy::Wood;
use lines::Lines;
use relief::Relief;

/// Samples along a side of a tile, with the apron of one that its normals and borders need.
const WIDTH: usize = DetailKey::SIDE as usize + 3;

/// The texels of one tile, row by row along x.
#[derive(Clone, Debug)]
pub struct DetailTile {
    pub texels: Vec<Texel>,
    /// Whether any of them has water.
    pub is_wet: bool,
    /// The radius of the disc of tiles that it was planned in. The stream fills that in.
    pub disc: i32,
}

/// What the tiles of one level share.
pub(super) struct DetailProgram {
    program: Program,
    /// By [`MaterialId`].
    palettes: Vec<Palette>,
    woods: Vec<Wood>,
    lines: Lines,
}

/// A material's sRGB colours and glow.
struct Palette {
    /// One, or 256 from where its `by` is 0 to where it is 1.
    colors: Vec<[u8; 4]>,
    /// Which of the looks is its `by`.
    by: Option<usize>,
    /// Whether that varies with altitude.
    is_bedded: bool,
}

/// All that is sampled for a tile, for each sample with the apron.
struct Samples {
    lattice: Lattice,
    columns: Columns,
    relief: Relief,
    materials: Vec<MaterialId>,
    /// The heaviest biome, then the fields that palettes and woods read.
    looks: Vec<Vec<f32>>,
}

impl Terrain {
    pub fn detail_tile(&self, key: DetailKey) -> DetailTile {
        self.detail_program(key.level).tile(&self.blueprint, key)
    }
}

impl DetailProgram {
    /// `terrain` has the maps for the level.
    pub(super) fn new(terrain: &Terrain) -> Self {
        let blueprint = terrain.blueprint();
        let coarsening = &terrain.program.coarsening;
        let mut looks = Vec::new();
        let mut look = |field: Field| {
            1 + looks.iter().position(|&known| known == field).unwrap_or_else(|| {
                looks.push(field);
                looks.len() - 1
            })
        };
        let palette = |material: &crate::blueprint::Material| {
            let glowing = |[red, green, blue]: [u8; 3]| [red, green, blue, (material.glow * 255.0).round() as u8];
            match &material.tint {
                Tint::Plain(color) => Palette { colors: vec![glowing(color.0)], by: None, is_bedded: false },
                Tint::Palette { colors, by } => Palette {
                    colors: (0..=255u8).map(|share| glowing(blend(colors, f32::from(share) / 255.0))).collect(),
                    by: Some(look(*by)),
                    is_bedded: !blueprint.graph.is_surface(*by),
                },
            }
        };
        let palettes = blueprint.materials.iter().map(palette).collect();
        let pitch = coarsening.pitch();
        let woods = terrain.rules.iter().filter_map(|rule| Wood::of(rule, pitch, &mut look)).collect();
        Self {
            program: Program::for_detail(blueprint, coarsening.clone(), &looks),
            palettes,
            woods,
            lines: Lines::new(blueprint, coarsening),
        }
    }

    fn tile(&self, blueprint: &Blueprint, key: DetailKey) -> DetailTile {
        let lattice = key.texels(1);
        let columns = Columns::of(&self.program, &lattice);
        let relief = Relief::new(self, blueprint, &columns, lattice.step as f32);
        let materials = relief.run(&columns, Volume::Paint).swap_remove(0);
        let materials = materials.into_iter().map(|id| MaterialId(id as u16)).collect();
        let looks = relief.run(&columns, Volume::Biome);
        let samples = Samples { lattice, columns, relief, materials, looks };

        let borders = borders::distances(&samples);
        let texel = |index: usize| {
            let material = samples.materials[index];
            let color = self.color(&samples, material, index);
            Texel::ground(
                samples.relief.heights[index],
                samples.relief.normal(index),
                (material, color),
                borders[index],
            )
            .bedded(self.palettes.get(usize::from(material.0)).is_some_and(|palette| palette.is_bedded))
        };
        let mut texels: Vec<_> = (0..WIDTH * WIDTH).map(texel).collect();
        let depths = self.flood(blueprint, &samples, &mut texels);
        canopy::cover(&self.woods, &samples, &depths, &mut texels);
        self.draw_lines(&samples, &depths, &mut texels);

        let rows: Vec<_> = texels.as_chunks::<WIDTH>().0[1..WIDTH - 1].iter().map(|row| &row[1..WIDTH - 1]).collect();
        let texels = rows.concat();
        DetailTile { is_wet: texels.iter().any(Texel::is_wet), texels, disc: 0 }
    }

    /// A material's colour at the sample with an index.
    fn color(&self, samples: &Samples, material: MaterialId, index: usize) -> [u8; 4] {
        let Some(Palette { colors, by, .. }) = self.palettes.get(usize::from(material.0)) else { return [0; 4] };
        colors[by.map_or(0, |by| usize::from((samples.looks[by][index] * 255.0 + 0.5) as u8))]
    }

    /// Gives the texels their water, and returns its depth in metres: negative on dry land, and 0 along a shore.
    fn flood(&self, blueprint: &Blueprint, samples: &Samples, texels: &mut [Texel]) -> Vec<f32> {
        let mut depths = vec![f32::MIN; texels.len()];
        for (water, fields) in blueprint.waters.iter().zip(&self.program.waters) {
            let [level, floor, extent] = fields.map(|field| samples.columns.water_row(&self.program, field));
            if extent.hull.high <= 0.0 {
                continue;
            }
            for (index, (deepest, texel)) in depths.iter_mut().zip(&mut *texels).enumerate() {
                let bed = samples.relief.heights[index].max(floor.at(index));
                // Where the water has no edge nearby, only the sign of its extent is known.
                let inside = if extent.hull.low > 0.0 { f32::MAX } else { extent.at(index) };
                let depth = (level.at(index) - bed).min(inside);
                if depth > *deepest {
                    *deepest = depth;
                    let color = water.material.map_or(PLAIN_WATER, |material| self.color(samples, material, index));
                    texel.set_water(depth, color);
                }
            }
        }
        depths
    }
}

//! The ground in its own colours, lit from the north-west, under its water.

use super::woods;
use crate::blueprint::MaterialId;
use crate::export::{Sheet, Tile};
use crate::grid::{Point, Space};
use crate::terrain::{Ground, Plumbs, Spot, Terrain};
use glam::{Vec2, Vec3, Vec4};
use std::ops::Range;

/// The colour of a place with nothing in it.
pub(super) const VOID: Vec3 = Vec3::new(34.0, 37.0, 44.0);
/// Towards the light: x is right, y is down the picture, and z is out of it.
pub(super) const SUN: Vec3 = Vec3::new(-0.5, -0.5, std::f32::consts::FRAC_1_SQRT_2);
const SUNLIGHT: Vec3 = Vec3::new(0.71, 0.67, 0.56);
const SKYLIGHT: Vec3 = Vec3::new(0.52, 0.54, 0.61);

/// A pixel of the map, and what lies there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pixel {
    /// sRGB, opaque.
    pub color: [u8; 4],
    /// Of the topmost ground; NaN if there is none.
    pub altitude: f32,
    pub material: Option<MaterialId>,
    /// An index into the blueprint's biomes.
    pub biome: Option<u16>,
}

/// A tile being drawn. Its lists have a value for each pixel, and for a border of one pixel round it.
pub(super) struct Canvas<'a> {
    pub sheet: &'a Sheet,
    /// With the border.
    pub tile: Tile,
    pub points: &'a [Point],
    pub altitudes: Vec<f32>,
    /// sRGB from 0 to 255.
    pub colors: Vec<Vec3>,
}

/// The pixels of some rows, from all threads.
pub fn relief(terrain: &Terrain, sheet: &Sheet, rows: Range<usize>) -> Vec<Pixel> {
    sheet.by_tiles(rows, |tile| draw(terrain, sheet, tile))
}

pub(super) fn opaque(color: Vec3) -> [u8; 4] {
    (color + 0.5).extend(255.0).to_array().map(|level| level as u8)
}

/// What the sun and the sky give to a surface. Level ground keeps its colour.
pub(super) fn light(normal: Vec3) -> Vec3 {
    SKYLIGHT * (0.7 + 0.3 * normal.z) + SUNLIGHT * normal.dot(SUN).max(0.0)
}

fn draw(terrain: &Terrain, sheet: &Sheet, inner: Tile) -> Vec<Pixel> {
    let tile = Tile { corner: inner.corner - 1, size: inner.size + 2 };
    let points = sheet.points(tile);
    let plumbs = terrain.plumbs_apart(&points, Ground::Edited, sheet.pitch(0).y / 2.0);
    let spots: Vec<_> = plumbs.tops().into_iter().map(|top| top.spot).collect();
    let mut canvas = Canvas {
        sheet,
        tile,
        points: &points,
        altitudes: vec![f32::NAN; points.len()],
        colors: vec![VOID; points.len()],
    };
    spots.iter().for_each(|spot| canvas.altitudes[spot.column] = spot.altitude as f32);

    let mut contents = vec![(None, None); points.len()];
    let biomes = plumbs.columns.sample(&terrain.program().biome, &spots);
    for ((spot, material), biome) in spots.iter().zip(canvas.paint(terrain, &plumbs, &spots)).zip(biomes) {
        contents[spot.column] = (Some(material), (biome >= 0.0).then_some(biome as u16));
    }
    canvas.flood(terrain, &plumbs);
    woods::draw(terrain, &mut canvas);

    let pixel = |index: usize| {
        let (material, biome) = contents[index];
        Pixel { color: opaque(canvas.colors[index]), altitude: canvas.altitudes[index], material, biome }
    };
    inner.pixels().map(|place| pixel(tile.index(place))).collect()
}

impl Canvas<'_> {
    /// The metres that the ground rises from this pixel to the next across, and down.
    fn rise(&self, index: usize) -> Vec2 {
        let here = self.altitudes[index];
        let beside = |index: usize| self.altitudes.get(index).copied().filter(|it| !it.is_nan()).unwrap_or(here);
        let along = |stride: usize| (beside(index + stride) - beside(index.wrapping_sub(stride))) / 2.0;
        Vec2::new(along(1), along(self.tile.size.x as usize))
    }

    /// Colours and lights the ground at `spots`, and returns its materials.
    fn paint(&mut self, terrain: &Terrain, plumbs: &Plumbs, spots: &[Spot]) -> Vec<MaterialId> {
        let Tile { corner, size } = self.tile;
        let pitches: Vec<_> = (0..size.y).map(|row| self.sheet.pitch(corner.y + row).as_vec2()).collect();
        let gradient = |spot: &Spot| self.rise(spot.column) / pitches[spot.column / size.x as usize];
        let gradients: Vec<_> = spots.iter().map(gradient).collect();
        let slopes = gradients.iter().map(|gradient| libm::atanf(gradient.length()).to_degrees()).collect();
        let space = terrain.space();
        let ups: Vec<_> = spots.iter().map(|spot| space.up(self.points[spot.column].foot).as_vec3()).collect();
        let materials = plumbs.surface_materials(spots, &ups, slopes);
        let position =
            |index: usize| space.position(self.points[spots[index].column].with_altitude(spots[index].altitude));

        // Wide pixels average slopes away, so the light exaggerates them. Prisms are all steps, and get less.
        let emphasis = pitches[0].y.clamp(1.0, 4096.0).sqrt().sqrt() * if space == Space::Flat { 1.5 } else { 0.8 };
        for ((spot, gradient), look) in
            spots.iter().zip(gradients).zip(terrain.colors_apart(&materials, self.sheet.pitch(0).y / 2.0, position))
        {
            let look = Vec4::from(look.map(f32::from));
            let lit = light((-gradient * emphasis).extend(1.0).normalize());
            self.colors[spot.column] = look.truncate() * lit.lerp(Vec3::ONE, look.w / 255.0);
        }
        materials
    }

    /// Lays water over the ground: clear and pale at the shore, dark where it is deep.
    fn flood(&mut self, terrain: &Terrain, plumbs: &Plumbs) {
        let mut is_covered = vec![false; self.points.len()];
        for soundings in terrain.soundings(&plumbs.columns).rev() {
            let depth = |index: usize| {
                let (sounding, altitude) = (soundings.at(index), self.altitudes[index]);
                let depth = if altitude.is_nan() { f32::MAX } else { sounding.level - altitude };
                (depth > 0.0 && sounding.extent > 0.0 && sounding.floor < sounding.level).then_some((index, depth))
            };
            let wet: Vec<_> = (0..self.points.len()).filter(|&index| !is_covered[index]).filter_map(depth).collect();
            let position = |number: usize| {
                let index = wet[number].0;
                terrain.space().position(self.points[index].with_altitude(soundings.at(index).level.into()))
            };
            for (&(index, depth), look) in wet.iter().zip(terrain.water_colors(soundings.water, wet.len(), position)) {
                let look = Vec4::from(look.map(f32::from));
                let (shallow, deep) =
                    (look.truncate().lerp(Vec3::new(150.0, 225.0, 220.0), 0.45), look.truncate() * 0.68);
                let water =
                    shallow.lerp(deep, 1.0 - 7.0 / (7.0 + depth)).lerp(look.truncate(), (look.w / 64.0).min(1.0));
                // The shore crosses this pixel if the ground rises more in it than the water is deep.
                let share = (depth / self.rise(index).length().max(1e-3)).min(1.0);
                let opacity = (1.0 - 0.6 / (1.5 + depth)).max(look.w / 64.0).min(1.0);
                self.colors[index] = self.colors[index].lerp(water, share * opacity);
                is_covered[index] = true;
            }
        }
    }
}

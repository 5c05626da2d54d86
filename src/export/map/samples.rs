//! What lies at each pixel of a tile: the topmost ground, and any water over it.

use crate::blueprint::MaterialId;
use crate::export::{PixelRect, Raster};
use crate::grid::{Cells, Point};
use crate::terrain::Volume;
use crate::terrain::{ColumnCasts, Spot, Terrain};
use glam::{IVec2, Vec2, Vec4};

/// On a raster with pixels no wider than this many metres, plain ground is sampled at every second one.
const FINE: f64 = 1.01;

#[derive(Clone, Copy)]
pub struct PixelSample {
    /// NaN where there is no ground.
    pub altitude: f32,
    pub material: Option<MaterialId>,
    pub biome: Option<u16>,
    /// sRGB and glow, from 0 to 255.
    pub look: Vec4,
    /// Its level and look.
    pub water: Option<(f32, Vec4)>,
}

/// Samples at every `stride`th pixel of a raster. The tile counts in samples.
pub struct PixelSamples<'a> {
    pub raster: &'a Raster,
    pub tile: PixelRect,
    stride: i32,
    pub values: Vec<PixelSample>,
}

impl PixelSample {
    const NOTHING: Self = Self { altitude: f32::NAN, material: None, biome: None, look: Vec4::ZERO, water: None };

    /// The sample midway, and whether it can be trusted: no edge or cliff lies between the two, `apart` metres apart.
    fn midway(self, other: Self, apart: f32) -> (Self, bool) {
        let kind = |sample: Self| (sample.material, sample.biome, sample.water.map(|(level, _)| level));
        let is_cliff = (self.altitude - other.altitude).abs() > apart;
        let altitude = (self.altitude + other.altitude) / 2.0;
        let look = (self.look + other.look) / 2.0;
        (Self { altitude, look, ..self }, kind(self) == kind(other) && !is_cliff)
    }
}

impl<'a> PixelSamples<'a> {
    /// A sample for each pixel.
    pub fn of(terrain: &Terrain, raster: &'a Raster, tile: PixelRect) -> Self {
        // Prisms are all steps, so no height can be guessed from its neighbours.
        if terrain.cells() != Cells::Smooth || raster.pitch(0).max_element() > FINE {
            return Self::exact(terrain, raster, tile, 1);
        }
        // One more all round gives the outermost their slopes.
        let corner = (tile.corner >> 1) - 1;
        let coarse =
            Self::exact(terrain, raster, PixelRect { corner, size: ((tile.corner + tile.size) >> 1) + 2 - corner }, 2);
        let apart = 2.0 * raster.pitch(0).as_vec2();
        let mut doubtful = Vec::new();
        let guess = |(index, pixel): (usize, IVec2)| {
            let first = coarse.tile.index(pixel >> 1);
            let odd = (pixel & 1).as_usizevec2();
            let along = |first: usize| coarse.values[first].midway(coarse.values[first + odd.x], apart.x);
            let upper = along(first);
            let lower = along(first + odd.y * coarse.tile.size.x as usize);
            let (sample, is_plain) = upper.0.midway(lower.0, apart.y);
            doubtful.extend((!(is_plain && upper.1 && lower.1)).then_some(index));
            sample
        };
        let mut fine = Self { raster, tile, stride: 1, values: tile.pixels().enumerate().map(guess).collect() };
        fine.take(terrain, &doubtful);
        fine
    }

    pub(super) fn exact(terrain: &Terrain, raster: &'a Raster, tile: PixelRect, stride: i32) -> Self {
        let count = tile.size.element_product() as usize;
        let mut samples = Self { raster, tile, stride, values: vec![PixelSample::NOTHING; count] };
        samples.take(terrain, &Vec::from_iter(0..count));
        samples
    }

    /// The metres that the ground rises from this sample to the next across, and down.
    pub fn rise(&self, index: usize) -> Vec2 {
        let altitude = |index: usize| self.values.get(index).map(|it| it.altitude).filter(|it| !it.is_nan());
        let beside = |other: usize| altitude(other).unwrap_or(self.values[index].altitude);
        let along = |step: usize| (beside(index + step) - beside(index.wrapping_sub(step))) / 2.0;
        Vec2::new(along(1), along(self.tile.size.x as usize))
    }

    /// The metres between the samples of each row.
    pub fn pitches(&self) -> Vec<Vec2> {
        let pitch = |row| self.raster.pitch((self.tile.corner.y + row) * self.stride).as_vec2() * self.stride as f32;
        (0..self.tile.size.y).map(pitch).collect()
    }

    /// Asks the terrain for the samples with these indices.
    fn take(&mut self, terrain: &Terrain, indices: &[usize]) {
        if indices.is_empty() {
            return;
        }
        let width = self.tile.size.x as usize;
        let pixel = |index: usize| {
            (self.tile.corner + IVec2::new((index % width) as i32, (index / width) as i32)) * self.stride
        };
        let points: Vec<_> = indices.iter().map(|&index| self.raster.point(pixel(index).as_dvec2())).collect();
        let casts = terrain.query().cast_columns(&points);
        let spots: Vec<_> = casts.tops().into_iter().map(|top| top.spot).collect();
        indices.iter().for_each(|&index| self.values[index] = PixelSample::NOTHING);
        spots.iter().for_each(|spot| self.values[indices[spot.column]].altitude = spot.altitude as f32);

        let space = terrain.space();
        let pitches = self.pitches();
        let slope = |index: usize| libm::atanf((self.rise(index) / pitches[index / width]).length()).to_degrees();
        let slopes = spots.iter().map(|spot| slope(indices[spot.column])).collect();
        let ups: Vec<_> = spots.iter().map(|spot| space.up(points[spot.column].foot).as_vec3()).collect();
        let materials = casts.surface_materials(&spots, &ups, slopes);
        let position = |spot: Spot| space.position(points[spot.column].with_altitude(spot.altitude));
        let looks = terrain.painter().colors(&materials, |number| position(spots[number]));
        let biomes = casts.columns.sample(Volume::Biome, &spots);
        for (number, spot) in spots.iter().enumerate() {
            let sample = &mut self.values[indices[spot.column]];
            sample.material = Some(materials[number]);
            sample.look = looks[number].map(f32::from).into();
            sample.biome = (biomes[number] >= 0.0).then_some(biomes[number] as u16);
        }
        self.flood(terrain, &casts, &points, indices);
    }

    /// Finds the water that is open to the sky. Where bodies overlap, the later one counts.
    fn flood(&mut self, terrain: &Terrain, casts: &ColumnCasts, points: &[Point], indices: &[usize]) {
        for water_columns in terrain.water_columns(&casts.columns) {
            let is_wet = |&column: &usize| {
                let water_column = water_columns.at(column);
                let is_covered = self.values[indices[column]].altitude >= water_column.level;
                water_column.extent > 0.0 && water_column.floor < water_column.level && !is_covered
            };
            let wet: Vec<_> = (0..points.len()).filter(is_wet).collect();
            let top = |column: usize| points[column].with_altitude(water_columns.at(column).level.into());
            let looks = terrain
                .painter()
                .water_colors(water_columns.water, wet.len(), |number| terrain.space().position(top(wet[number])));
            for (&column, look) in wet.iter().zip(looks) {
                self.values[indices[column]].water = Some((water_columns.at(column).level, look.map(f32::from).into()));
            }
        }
        // A flood is open to the sky if it covers the topmost ground.
        for (point, &index) in points.iter().zip(indices).filter(|_| terrain.edits().has_flooding()) {
            let sample = &mut self.values[index];
            let bed = point.with_altitude(f64::from(sample.altitude) + 0.01);
            if let Some((water, level)) = terrain.query().flood_at(bed).filter(|_| sample.water.is_none()) {
                let top = terrain.space().position(point.with_altitude(level.into()));
                let look = terrain.painter().water_colors(water, 1, |_| top)[0];
                sample.water = Some((level, look.map(f32::from).into()));
            }
        }
    }
}

//! What lies at each pixel of a chart. None of this runs on the frame's thread.

use super::{Plane, Subject};
use crate::blueprint::MaterialId;
use crate::cancel::Cancel;
use crate::export::map;
use crate::field::{Field, Tape};
use crate::terrain::Volume;
use crate::terrain::{ColumnCasts, Spot, Terrain};
use crate::ui::worker::ByAddress;
use egui::Color32;
use glam::DVec2;
use rayon::prelude::*;

/// How many rows of a map, or columns of a section, are sampled between two chances to give up.
const STRIP: usize = 64;
const COLUMNS_PER_TASK: usize = 8;

const SKY: Color32 = Color32::from_rgb(0xcf, 0xe3, 0xf0);
const CAVE: Color32 = Color32::from_rgb(0x24, 0x21, 0x26);

/// A picture to make.
#[derive(Clone, PartialEq)]
pub struct ChartRequest {
    pub terrain: ByAddress<Terrain>,
    pub subject: Subject,
    pub plane: Plane,
    pub corners: [DVec2; 2],
    /// Its width and height in pixels, at least 1.
    pub size: [usize; 2],
}

#[derive(Clone, Copy)]
pub struct PixelSample {
    /// A field's colours are not known until all its values are. Until then this is the light that falls on it.
    pub color: Color32,
    /// The field's value, or else the ground's altitude. NaN where there is none.
    pub value: f32,
    /// The index of its material, or of its biome counted from 1.
    pub category: Option<u16>,
}

impl ChartRequest {
    /// Each row of pixels from the top, unless it is told to give up.
    pub fn sample(&self, give_up: &dyn Fn() -> bool) -> Option<Vec<PixelSample>> {
        let [width, height] = self.size;
        let is_map = matches!(self.plane, Plane::Map(_));
        let strips = if is_map { height } else { width };
        let mut samples = Vec::with_capacity(width * height);
        for first in (0..strips).step_by(STRIP) {
            if give_up() {
                return None;
            }
            let strip = first..strips.min(first + STRIP);
            if is_map {
                samples.extend(self.map_rows(strip));
            } else {
                let columns: Vec<_> = strip.collect();
                let cancel = Cancel::current();
                samples.par_extend(
                    columns
                        .par_chunks(COLUMNS_PER_TASK)
                        .flat_map_iter(|columns| cancel.enter(|| self.section_columns(columns))),
                );
            }
        }
        Some(if is_map {
            samples
        } else {
            (0..width * height).map(|at| samples[at % width * height + at / width]).collect()
        })
    }

    /// The place of a pixel's centre.
    fn place(&self, pixel: [usize; 2]) -> DVec2 {
        let [low, high] = self.corners;
        let whole = |pair: [usize; 2]| DVec2::from(pair.map(|it| it as f64));
        low + (high - low) * (whole(pixel) + 0.5) / whole(self.size)
    }

    fn field(&self) -> Option<Field> {
        if let Subject::Field(name) = &self.subject { self.terrain.blueprint().field_or_biome(name) } else { None }
    }

    fn biome(&self, biome: Option<usize>) -> (Color32, Option<u16>) {
        let [red, green, blue] = self.terrain.blueprint().biome_color(biome).0;
        (Color32::from_rgb(red, green, blue), Some(biome.map_or(0, |index| index as u16 + 1)))
    }

    fn map_rows(&self, rows: std::ops::Range<usize>) -> Vec<PixelSample> {
        let raster = Plane::raster(self.terrain.space(), self.corners, self.size);
        if let Some(field) = self.field() {
            let values = map::field_values(&self.terrain, &raster, field, rows);
            return values
                .into_iter()
                .map(|value| PixelSample { color: Color32::WHITE, value, category: None })
                .collect();
        }
        let sample = |pixel: map::Pixel| {
            let color = opaque(pixel.color);
            let value = pixel.altitude;
            if self.subject == Subject::Land || pixel.material.is_none() {
                return PixelSample { color, value, category: pixel.material.map(|material| material.0) };
            }
            let (tint, category) = self.biome(pixel.biome.map(usize::from));
            PixelSample {
                color: tint.lerp_to_gamma(Color32::from_gray((color.intensity() * 255.0) as u8), 0.35),
                value,
                category,
            }
        };
        map::relief(&self.terrain, &raster, rows).into_iter().map(sample).collect()
    }

    /// Column by column, each from the top.
    fn section_columns(&self, columns: &[usize]) -> Vec<PixelSample> {
        let points: Vec<_> = columns.iter().map(|&column| self.plane.point(self.place([column, 0]))).collect();
        let spot = |column, row| Spot { column, altitude: -self.place([0, row]).y };
        let spots: Vec<_> =
            (0..points.len()).flat_map(|column| (0..self.size[1]).map(move |row| spot(column, row))).collect();
        let casts = self.terrain.query().cast_columns(&points);
        let point = |spot: &Spot| points[spot.column].with_altitude(spot.altitude);
        let densities = casts.densities(&spots);
        if let Some(field) = self.field() {
            let tape = Tape::new(&self.terrain.blueprint().graph, &[field]);
            let values = tape.sample(&spots.iter().map(point).collect::<Vec<_>>()).swap_remove(0);
            let is_edge =
                |at: usize| !at.is_multiple_of(self.size[1]) && (densities[at] > 0.0) != (densities[at - 1] > 0.0);
            let light = |at: usize| {
                Color32::from_gray(if is_edge(at) {
                    30
                } else if densities[at] > 0.0 {
                    255
                } else {
                    185
                })
            };
            return values
                .into_iter()
                .enumerate()
                .map(|(at, value)| PixelSample { color: light(at), value, category: None })
                .collect();
        }
        let position = |spot: &Spot| self.terrain.space().position(point(spot));
        let mut samples = self.air(&casts, &spots, &position);
        let solid: Vec<_> = (0..spots.len()).filter(|&at| densities[at] > 0.0).collect();
        let (spots, densities): (Vec<_>, Vec<_>) = solid.iter().map(|&at| (spots[at], densities[at])).unzip();
        let looks: Vec<_> = if self.subject == Subject::Biomes {
            let biomes = casts.columns.sample(Volume::Biome, &spots);
            biomes.into_iter().map(|biome| self.biome((biome >= 0.0).then_some(biome as usize))).collect()
        } else {
            let materials = casts.buried_materials(&spots, densities);
            let colors = self.terrain.painter().colors(&materials, |index| position(&spots[index]));
            colors.into_iter().zip(materials).map(|(color, MaterialId(id))| (opaque(color), Some(id))).collect()
        };
        for ((at, spot), (color, category)) in solid.into_iter().zip(spots).zip(looks) {
            samples[at] = PixelSample { color, value: spot.altitude as f32, category };
        }
        samples
    }

    /// What each spot would be with no ground in it: sky, cave or water.
    fn air(&self, casts: &ColumnCasts, spots: &[Spot], position: &dyn Fn(&Spot) -> glam::DVec3) -> Vec<PixelSample> {
        let shade = |depth: f32| SKY.lerp_to_gamma(CAVE, (depth / 4.0).clamp(0.0, 1.0));
        let mut colors: Vec<_> = casts.depths(spots).into_iter().map(shade).collect();
        for (spot, color) in spots.iter().zip(&mut colors).filter(|_| self.terrain.edits().has_flooding()) {
            if let Some((water, _)) = self.terrain.query().flood_at(self.terrain.space().point(position(spot))) {
                *color = opaque(self.terrain.painter().water_colors(water, 1, |_| position(spot))[0]);
            }
        }
        for water_columns in self.terrain.water_columns(&casts.columns) {
            let wet: Vec<_> =
                (0..spots.len()).filter(|&at| water_columns.at(spots[at].column).holds(spots[at].altitude)).collect();
            let looks = self
                .terrain
                .painter()
                .water_colors(water_columns.water, wet.len(), |index| position(&spots[wet[index]]));
            wet.iter().zip(looks).for_each(|(&at, look)| colors[at] = opaque(look));
        }
        colors.into_iter().map(|color| PixelSample { color, value: f32::NAN, category: None }).collect()
    }
}

pub fn opaque([red, green, blue, _]: [u8; 4]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

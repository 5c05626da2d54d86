//! The topmost ground as a 16-bit grey PNG, a pixel to the metre.

use super::area::limit;
use super::picture::png_fault;
use super::{Area, AreaError, Output, Progress, Raster, WriteError};
use crate::grid::Space;
use crate::terrain::Terrain;
use std::fs::File;
use std::io::{self, Read, Seek, Write};

/// In pixels: 32 km with both its ends.
const LONGEST_SIDE: u128 = 32_769;

pub struct Heightmap {
    raster: Raster,
    span: Option<[f64; 2]>,
}

impl Heightmap {
    pub fn of_area(space: Space, area: Option<Area>) -> Result<Self, AreaError> {
        let mut area = Area::to_generate(area, space)?;
        if space == Space::Flat {
            area.low = area.low.round();
            area.high = area.high.round();
        }
        let size = Raster::extent(space, &area).round() + 1.0;
        if size.min_element() < 2.0 {
            return Err(AreaError::Empty);
        }
        limit(size.max_element() as u128, LONGEST_SIDE, "pixels along a side")?;
        Ok(Self {
            raster: Raster::spanning(space, &area, size.to_array().map(|side| side as usize)),
            span: area.heights,
        })
    }

    /// The altitudes of black and white, if the area gives them.
    pub fn span(&self) -> Option<[f64; 2]> {
        self.span
    }

    /// Returns the altitudes of black and white. Where there is no ground, it is black.
    pub fn write(&self, output: Output, terrain: &Terrain, progress: Progress) -> Result<[f64; 2], WriteError> {
        output.fill(|output| {
            let mut heights = output.scratch()?;
            let found = self.measure(terrain, &mut heights, progress)?;
            let span = self.span.unwrap_or(found);
            heights.rewind()?;
            self.encode(&mut heights, span, output)?;
            Ok(span)
        })
    }

    /// Writes the altitudes as floats, NaN for none, and returns whole metres that enclose them.
    fn measure(&self, terrain: &Terrain, heights: &mut File, progress: Progress) -> io::Result<[f64; 2]> {
        let mut low = f64::INFINITY;
        let mut high = f64::NEG_INFINITY;
        for rows in self.raster.bands() {
            let band = self.raster.sample(rows.clone(), |points| {
                terrain
                    .query()
                    .surfaces(points)
                    .into_iter()
                    .map(|hit| hit.map_or(f32::NAN, |hit| hit.altitude as f32))
                    .collect()
            });
            for &height in &band {
                low = low.min(height.into());
                high = high.max(height.into());
            }
            heights.write_all(bytemuck::cast_slice(&band))?;
            progress(rows.end as f64 / self.raster.size[1] as f64);
        }
        // Adding 0 keeps -0 from being printed.
        Ok(if low > high { [0.0, 1.0] } else { [low.floor() + 0.0, high.ceil().max(low.floor() + 1.0) + 0.0] })
    }

    fn encode(&self, heights: &mut File, [low, high]: [f64; 2], output: &mut Output) -> io::Result<()> {
        let [width, height] = self.raster.size;
        let mut encoder = png::Encoder::new(output, width as u32, height as u32);
        encoder.set_color(png::ColorType::Grayscale);
        encoder.set_depth(png::BitDepth::Sixteen);
        encoder.add_text_chunk("Comment".into(), format!("span {low} {high}")).map_err(png_fault)?;
        let mut writer = encoder.write_header().map_err(png_fault)?;
        let mut stream = writer.stream_writer().map_err(png_fault)?;
        let mut row = vec![0f32; width];
        for _ in 0..height {
            heights.read_exact(bytemuck::cast_slice_mut(&mut row))?;
            // The cast saturates, and takes NaN to 0.
            let grey = |&altitude: &f32| ((f64::from(altitude) - low) / (high - low) * 65535.0).round() as u16;
            stream.write_all(&row.iter().map(grey).flat_map(u16::to_be_bytes).collect::<Vec<_>>())?;
        }
        stream.finish().and_then(|()| writer.finish()).map_err(png_fault)
    }
}

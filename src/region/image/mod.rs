//! Pictures as surface fields.

mod drape;

use super::png_file::{open_png, read_shades, shade_size};
use super::{Product, Store};
use crate::field::Interval;
use glam::DVec2;
use png::Transformations;
use std::{fmt, sync::Arc};
use xxhash_rust::xxh3::xxh3_128;

/// The most pixels along a side.
const MAX_SIDE: usize = 16_384;

/// Why an image is refused. Each message reads on from the image's name.
#[derive(Debug, thiserror::Error)]
pub enum ImageError {
    #[error("is not a PNG file")]
    NotPng,
    #[error("is damaged: {0}")]
    Damaged(#[from] png::DecodingError),
    #[error("is damaged: its palette ends within a colour")]
    Palette,
    #[error("is {0} × {1} pixels, but a side must have from 1 to 16,384")]
    Size(usize, usize),
    #[error("has {found} values, but its width and height call for {expected}")]
    Count { found: usize, expected: usize },
    #[error("has a value that is not a finite number, at index {0}")]
    NotFinite(usize),
}

enum Pixels {
    Eight(Vec<u8>),
    /// Two bytes each, the high one first.
    Sixteen(Vec<u8>),
    Values(Vec<f32>),
}

/// Rows of shades, 0 for black and 1 for white.
pub struct Image {
    width: usize,
    height: usize,
    pixels: Pixels,
    range: Interval,
    hash: u128,
}

impl Image {
    /// The memory that [`Image::decode`] would take, from the file's header.
    pub fn decoded_bytes(bytes: &[u8]) -> Result<usize, ImageError> {
        let reader = open_png(bytes, Transformations::IDENTITY)?;
        Ok(reader.info().width as usize * reader.info().height as usize * shade_size(&reader))
    }

    /// Reads a PNG of any depth and colour type. Colours count by their luma, and alpha is ignored.
    pub fn decode(bytes: &[u8]) -> Result<Self, ImageError> {
        let reader = open_png(bytes, Transformations::IDENTITY)?;
        let width = reader.info().width as usize;
        let height = reader.info().height as usize;
        let pixels = if shade_size(&reader) == 1 { Pixels::Eight } else { Pixels::Sixteen }(read_shades(reader)?);
        Ok(Self { width, height, pixels, range: Interval::new(0.0, 1.0), hash: xxh3_128(bytes) })
    }

    /// The same, unless an earlier load that is still in use has decoded these very bytes.
    pub fn decode_once(store: &Store, bytes: &[u8]) -> Result<Arc<Self>, ImageError> {
        store.share(Product::Image, xxh3_128(bytes), || Self::decode(bytes))
    }

    /// Takes values row by row. They may lie outside 0 to 1.
    pub fn from_values(width: usize, height: usize, values: Vec<f32>) -> Result<Self, ImageError> {
        check_size(width, height)?;
        if values.len() != width * height {
            return Err(ImageError::Count { found: values.len(), expected: width * height });
        }
        if let Some(index) = values.iter().position(|value| !value.is_finite()) {
            return Err(ImageError::NotFinite(index + 1));
        }
        let values: Vec<_> = values.into_iter().map(|value| value.clamp(-1e30, 1e30)).collect();
        let (low, high) = values.iter().fold((f32::MAX, f32::MIN), |(low, high), &v| (low.min(v), high.max(v)));
        let hash = xxh3_128(bytemuck::cast_slice(&values));
        Ok(Self { width, height, pixels: Pixels::Values(values), range: Interval::new(low, high), hash })
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        match &self.pixels {
            Pixels::Eight(bytes) | Pixels::Sixteen(bytes) => bytes.len(),
            Pixels::Values(values) => size_of_val(&values[..]),
        }
    }

    /// The pixels along its longer side.
    pub fn longer_side(&self) -> usize {
        self.width.max(self.height)
    }

    /// The extent along x and z that has square pixels and `size` metres along the longer side.
    pub fn extent(&self, size: f64) -> [f64; 2] {
        let steps = [self.width, self.height].map(|side| (side - 1).max(1) as f64);
        steps.map(|side| size * side / steps[0].max(steps[1]))
    }

    fn shade(&self, column: usize, row: usize) -> f64 {
        let index = row * self.width + column;
        match &self.pixels {
            Pixels::Eight(bytes) => f64::from(bytes[index]) / 255.0,
            Pixels::Sixteen(bytes) => f64::from(u16::from_be_bytes(bytes.as_chunks().0[index])) / 65535.0,
            Pixels::Values(values) => values[index].into(),
        }
    }

    /// The shade between pixels' centres. The column after the last is the first.
    fn interpolate(&self, at: DVec2) -> f64 {
        let column = at.x as usize % self.width;
        let row = at.y as usize;
        let along = |row| mix(self.shade(column, row), self.shade((column + 1) % self.width, row), at.x.fract());
        mix(along(row), along((row + 1).min(self.height - 1)), at.y.fract())
    }

    fn row_mean(&self, row: usize) -> f64 {
        (0..self.width).map(|column| self.shade(column, row)).sum::<f64>() / self.width as f64
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({} × {})", self.width, self.height)
    }
}

fn mix(a: f64, b: f64, t: f64) -> f64 {
    a + (b - a) * t
}

pub(super) fn check_size(width: usize, height: usize) -> Result<(), ImageError> {
    let fits = |side| (1..=MAX_SIDE).contains(&side);
    if fits(width) && fits(height) { Ok(()) } else { Err(ImageError::Size(width, height)) }
}

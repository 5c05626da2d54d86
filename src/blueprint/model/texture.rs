//! The pictures that colour a glTF model. Loam keeps only their colours at its vertices.

use super::{ModelError, damaged};
use glam::{DVec2, Vec3};
use std::io::Cursor;
use zune_jpeg::zune_core::{colorspace::ColorSpace, options::DecoderOptions};

pub(super) struct Texture {
    size: [usize; 2],
    channels: usize,
    pixels: Vec<u8>,
}

impl Texture {
    /// Decodes a PNG or JPEG. `spend` is asked first for the bytes that this takes.
    pub fn decode(bytes: &[u8], spend: impl FnOnce(usize) -> Result<(), ModelError>) -> Result<Self, ModelError> {
        if bytes.starts_with(b"\xff\xd8") {
            let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
            let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(bytes), options);
            decoder.decode_headers().map_err(damaged)?;
            let (width, height) = decoder.dimensions().unwrap_or_default();
            spend(width * height * 3)?;
            return Self::new([width, height], decoder.decode().map_err(damaged)?);
        }
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(damaged)?;
        let length = reader.output_buffer_size().unwrap_or(usize::MAX);
        spend(length)?;
        let mut pixels = vec![0; length];
        let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
        pixels.truncate(frame.buffer_size());
        Self::new([frame.width as usize, frame.height as usize], pixels)
    }

    fn new(size: [usize; 2], pixels: Vec<u8>) -> Result<Self, ModelError> {
        let channels = pixels.len().checked_div(size[0] * size[1]).filter(|&channels| channels > 0);
        Ok(Self { size, channels: channels.ok_or_else(|| damaged("a texture has no pixels"))?, pixels })
    }

    /// The linear colour of the nearest pixel. The picture repeats.
    pub fn sample(&self, uv: DVec2) -> Vec3 {
        let [x, y] =
            [0, 1].map(|axis| ((uv.fract_gl()[axis] * self.size[axis] as f64) as usize).min(self.size[axis] - 1));
        let pixel = &self.pixels[(y * self.size[0] + x) * self.channels..];
        let rgb = if self.channels < 3 { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] };
        Vec3::from(rgb.map(linear))
    }
}

fn linear(srgb: u8) -> f32 {
    let value = f32::from(srgb) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) }
}

pub(super) fn srgb(linear: f32) -> u8 {
    let value = if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055 };
    (value * 255.0).round() as u8
}

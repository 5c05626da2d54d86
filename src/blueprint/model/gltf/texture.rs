//! The pictures that colour a glTF model. Loam keeps only their colours at its vertices.

use super::MemoryBudget;
use crate::blueprint::material::linear;
use crate::blueprint::model::ModelError;
use crate::region::open_png;
use glam::{DVec2, Vec3};
use gltf::json::texture::WrappingMode;
use std::fmt::Display;
use std::io::Cursor;
use zune_jpeg::zune_core::{colorspace::ColorSpace, options::DecoderOptions};

pub(super) struct Texture {
    size: [usize; 2],
    channels: usize,
    pixels: Vec<u8>,
}

impl Texture {
    /// Decodes a PNG or JPEG, which errors call by `name`.
    pub fn decode(name: &str, bytes: &[u8], budget: &mut MemoryBudget) -> Result<Self, ModelError> {
        let refuse = |why: String| ModelError::Texture(name.into(), why);
        let damaged = |why: &dyn Display| refuse(format!("is damaged: {}", why.to_string().trim_end()));
        let (size, pixels) = if bytes.starts_with(b"\xff\xd8") {
            let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
            let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(bytes), options);
            // Otherwise a file that is cut short passes, with the rest of it grey.
            decoder.set_incremental_mode(true);
            decoder.decode_headers().map_err(|why| damaged(&why))?;
            // A file that gives its height only after its rows is counted at the greatest.
            let length = decoder.output_buffer_size().unwrap_or(usize::MAX);
            budget.add(length)?;
            // While one with several scans is decoded, each of up to four samples takes two more bytes.
            let mut meanwhile = *budget;
            meanwhile.add(length / 3 * 8)?;
            let pixels = decoder.decode().map_err(|why| damaged(&why))?;
            (decoder.dimensions().unwrap_or_default().into(), pixels)
        } else if bytes.starts_with(b"\x89PNG") {
            let mut reader = open_png(bytes, png::Transformations::STRIP_16).map_err(|why| refuse(why.to_string()))?;
            let length = reader.output_buffer_size().unwrap_or(usize::MAX);
            budget.add(length)?;
            let mut pixels = vec![0; length];
            let frame = reader.next_frame(&mut pixels).map_err(|why| damaged(&why))?;
            ([frame.width as usize, frame.height as usize], pixels)
        } else {
            return Err(refuse("is neither a PNG nor a JPEG".into()));
        };
        let channels = pixels.len().checked_div(size[0] * size[1]).filter(|&channels| channels > 0);
        Ok(Self { size, channels: channels.ok_or_else(|| damaged(&"it has no pixels"))?, pixels })
    }

    /// The linear colour of the nearest pixel.
    pub fn sample(&self, uv: DVec2, wrap: [WrappingMode; 2]) -> Vec3 {
        let [x, y] = [0, 1].map(|axis| {
            let share = match wrap[axis] {
                WrappingMode::Repeat => uv[axis].rem_euclid(1.0),
                WrappingMode::MirroredRepeat => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                WrappingMode::ClampToEdge => uv[axis],
            };
            ((share * self.size[axis] as f64) as usize).min(self.size[axis] - 1)
        });
        let pixel = &self.pixels[(y * self.size[0] + x) * self.channels..];
        let rgb = if self.channels < 3 { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] };
        Vec3::from(rgb.map(linear))
    }
}

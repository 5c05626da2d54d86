//! Opens PNG files, for images and for the textures of models.

use super::image::{ImageError, check_size};
use png::{Decoder, Reader, Transformations};
use std::io::Cursor;

/// Reads up to the first row, and sets aside no memory for the picture. Its rows have no palette and whole bytes.
pub fn open_png(bytes: &[u8], more: Transformations) -> Result<Reader<Cursor<&[u8]>>, ImageError> {
    if !bytes.starts_with(b"\x89PNG\r\n\x1a\n") {
        return Err(ImageError::NotPng);
    }
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND | more);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info()?.size();
    check_size(width as usize, height as usize)?;
    let reader = decoder.read_info()?;
    // `png` accepts a palette that ends within a colour, and panics on the first row.
    if reader.info().palette.as_ref().is_some_and(|palette| !palette.len().is_multiple_of(3)) {
        return Err(ImageError::Palette);
    }
    Ok(reader)
}

/// The bytes of each pixel's shade: 1 or 2.
pub(super) fn shade_size(reader: &Reader<Cursor<&[u8]>>) -> usize {
    reader.output_color_type().1 as usize / 8
}

/// The picture's shades, row by row, with the high byte first. A colour counts by its luma, and alpha is ignored.
pub(super) fn read_shades(mut reader: Reader<Cursor<&[u8]>>) -> Result<Vec<u8>, ImageError> {
    let samples = reader.output_color_type().0.samples();
    let depth = shade_size(&reader);
    let stride = reader.info().width as usize * depth;
    let height = reader.info().height as usize;
    let mut shades = vec![0; stride * height];
    let mut line = Vec::new();
    let mut rows = 0;
    while let Some(row) = reader.next_interlaced_row()? {
        line.clear();
        row.data().chunks_exact(samples * depth).for_each(|pixel| push_shade(pixel, depth, &mut line));
        match row.interlace() {
            png::InterlaceInfo::Adam7(pass) => {
                png::expand_interlaced_row(&mut shades, stride, &line, pass, depth as u8 * 8);
            }
            png::InterlaceInfo::Null(_) => shades[rows * stride..][..line.len()].copy_from_slice(&line),
        }
        rows += 1;
    }
    reader.finish()?;
    Ok(shades)
}

/// Appends the shade of a pixel whose samples have `depth` bytes each.
fn push_shade(pixel: &[u8], depth: usize, line: &mut Vec<u8>) {
    if pixel.len() < 3 * depth {
        return line.extend_from_slice(&pixel[..depth]);
    }
    let samples = pixel.chunks_exact(depth).map(|bytes| bytes.iter().fold(0, |sum, &byte| sum << 8 | u32::from(byte)));
    let luma = (samples.zip([2126, 7152, 722]).map(|(sample, weight)| sample * weight).sum::<u32>() + 5000) / 10_000;
    line.extend_from_slice(&luma.to_be_bytes()[4 - depth..]);
}

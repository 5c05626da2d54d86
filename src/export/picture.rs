//! Pictures as PNG files.

use super::{Output, WriteError};
use std::io;
use std::path::Path;

/// Writes rows of sRGB pixels from the top, four bytes each. The fourth is dropped.
pub fn write_png(path: &Path, [width, height]: [u32; 2], pixels: &[u8]) -> Result<(), WriteError> {
    Output::create(path)?.fill(|output| {
        let mut encoder = png::Encoder::new(output, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let opaque: Vec<_> =
            pixels.as_chunks().0.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
        let mut writer = encoder.write_header().map_err(png_fault)?;
        writer.write_image_data(&opaque).and_then(|()| writer.finish()).map_err(png_fault)
    })
}

/// Keeps the kind of a failed write, by which a closed pipe is known.
pub(super) fn png_fault(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        error => io::Error::other(error),
    }
}

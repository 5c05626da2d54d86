//! A save's small picture of its view.

use super::schema::Schema;
use super::{details, file};
use rusqlite::Connection;
use std::{fmt, io::Cursor, path::Path, sync::Arc};

/// A picture with a longer side is not decoded.
const LONGEST_SIDE: u32 = 512;

/// A PNG of 8-bit RGB. One that was read from a save may be anything at all until it is decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture(Arc<[u8]>);

/// A picture as rows from the top.
#[derive(Clone, PartialEq, Eq)]
pub struct Pixels {
    /// The width and the height.
    pub size: [u32; 2],
    /// Red, green, blue and 255.
    pub rgba: Vec<u8>,
}

impl fmt::Debug for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} pixels", self.size)
    }
}

impl Picture {
    /// The width and height of those that Loam takes.
    pub const SIZE: [u32; 2] = [256, 144];

    pub(super) const KEY: &str = "picture";

    /// `None` if there are not as many pixels as their size says.
    pub fn encode(Pixels { size: [width, height], rgba }: &Pixels) -> Option<Self> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, *width, *height);
        encoder.set_color(png::ColorType::Rgb);
        let rgb: Vec<_> = rgba.as_chunks().0.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
        let mut writer = encoder.write_header().ok()?;
        writer.write_image_data(&rgb).and_then(|()| writer.finish()).ok()?;
        Some(Self(bytes.into()))
    }

    /// The picture of the save at `path`, if it has a sound one.
    pub fn pixels_in(path: &Path) -> Option<Pixels> {
        file::inspect(path, |moment| Ok(Self::read(moment, &Schema::of(moment)?)?)).ok()??.decode()
    }

    pub(super) fn read(connection: &Connection, schema: &Schema) -> rusqlite::Result<Option<Self>> {
        Ok(details::get::<Vec<u8>>(connection, schema, Self::KEY)?.map(|bytes| Self(bytes.into())))
    }

    pub(super) fn png(&self) -> &[u8] {
        &self.0
    }

    fn decode(&self) -> Option<Pixels> {
        let limits = png::Limits { bytes: 1 << 20 };
        let mut reader = png::Decoder::new_with_limits(Cursor::new(self.png()), limits).read_info().ok()?;
        let (width, height) = reader.info().size();
        if width.max(height) > LONGEST_SIDE || reader.output_color_type() != (png::ColorType::Rgb, png::BitDepth::Eight)
        {
            return None;
        }
        let mut rgb = vec![0; (width * height * 3) as usize];
        reader.next_frame(&mut rgb).ok()?;
        let rgba = rgb.as_chunks().0.iter().flat_map(|&[red, green, blue]| [red, green, blue, 255]).collect();
        Some(Pixels { size: [width, height], rgba })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stripes(size: [u32; 2]) -> Pixels {
        Pixels { size, rgba: (0..size[0] * size[1]).flat_map(|index| [index as u8, 7, 200, 255]).collect() }
    }

    #[test]
    fn only_a_small_sound_picture_is_decoded() {
        let round_trip = |pixels: &Pixels| Picture::encode(pixels).unwrap().decode();
        assert_eq!(round_trip(&stripes(Picture::SIZE)), Some(stripes(Picture::SIZE)));
        assert_eq!(round_trip(&stripes([513, 1])), None);
        assert_eq!(round_trip(&stripes([1, 100_000])), None);

        let sound = Picture::encode(&stripes([9, 5])).unwrap();
        for place in 0..sound.png().len() {
            let mut bytes = sound.png().to_vec();
            bytes[place] ^= 0x55;
            for broken in [&bytes[..], &bytes[..place]] {
                assert!(Picture(broken.into()).decode().is_none_or(|pixels| pixels == stripes([9, 5])), "{place}");
            }
        }
    }
}

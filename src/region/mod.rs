//! The surface maps: contours, sites and images.
//!
//! Contours and sites are worked out a tile at a time, on a tiling that is fixed to the world, and kept in bounded
//! caches. What a tile holds depends on the tile alone, so a sample depends on its position alone.

mod contour;
mod image;

mod levelling;
mod nearest;
mod png_file;
mod sites;
#[cfg(test)]
mod tests;
mod tiling;
mod trace;

pub use contour::{ContourSpec, Contours, MAX_REACH};
pub use image::Image;
pub use png_file::open_png;
pub use sites::{Sites, SitesSpec};

/// The fingerprint of a map of some kind, from all that decides its samples.
fn fingerprint(kind: &str, fields: impl IntoIterator<Item = u128>, numbers: &[f64]) -> u128 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    hasher.update(kind.as_bytes());
    fields.into_iter().for_each(|field| hasher.update(&field.to_le_bytes()));
    numbers.iter().for_each(|number| hasher.update(&number.to_le_bytes()));
    hasher.digest128()
}

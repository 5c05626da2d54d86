//! The world as files and figures: glTF meshes, heightmaps, maps and hashes.

mod area;
mod glb;
mod globe_area;
mod hashes;
mod heightmap;
pub mod map;
mod output;
mod picture;
mod raster;
mod survey;

pub use area::{Area, AreaError};
pub use glb::write_glb;
pub use hashes::Hashes;
pub use heightmap::Heightmap;
pub use output::{Output, WriteError, abandon_outputs};
pub use picture::write_png;
pub use raster::{PixelRect, Raster};
pub use survey::{Survey, Traversal};

/// Told, now and then and from any thread, the share of a long task that is done, from 0 to 1.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

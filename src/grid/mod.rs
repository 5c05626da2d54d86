//! Where things are: the flat and globe spaces, chunks and their levels of detail, and the packed voxel.

mod chunk;
mod darts;
mod space;
mod voxel;

pub use chunk::{Aabb, CHUNK, ChunkKey, Face, Lattice};
pub use darts::{Dart, Darts, Neighbours};
pub use space::{Point, Space};
pub use voxel::Voxel;

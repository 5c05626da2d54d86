//! Where things are: the flat and globe spaces, chunks and their levels of detail, and the packed voxel.

mod chunk;
mod hex;
mod mask;
mod poisson;
mod space;
mod voxel;

pub use chunk::{Aabb, CHUNK, ChunkKey, Face, Lattice};
#[cfg(test)]
pub use hex::Cuts;
pub use hex::{Around, Cell, Column, HexGrid, Patch, PrismKey, STEPS};
pub use mask::{CORE, LAYER, Mask, SIDE, STRIDES, set_bits};
pub use poisson::{NeighbourGrid, PoissonDisk, PoissonPoint};
pub use space::{Point, Space, WORLD_EDGE, east, is_in_world};
pub use voxel::Voxel;

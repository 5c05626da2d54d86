//! Where things are: the shape of a world, the cells that fill it, chunks and their levels of detail (LOD).
//!
//! Two questions are kept apart. [`Space`] is the shape, a plane or a sphere, and answers geometry. [`Cells`] is what
//! the ground is made of, smooth voxels or hexagonal prisms. Code elsewhere calls their methods, and does not ask
//! which of each it has.

mod cells;
mod chart;
mod chunk;
mod coordinates;
mod cube_sphere;
mod detail;
mod hex;
mod mask;
mod poisson;
mod space;
mod surface_grid;
mod voxel;

pub use cells::Cells;
pub use chart::Chart;
pub use chunk::{Aabb, CHUNK, ChunkKey, Face, Lattice};
pub use coordinates::CoordinateError;
pub use cube_sphere::Warp;
pub use detail::DetailKey;
#[cfg(test)]
pub use hex::Cuts;
pub use hex::{Cell, Column, HexGrid, Neighbours, Patch, PrismKey, STEPS};
pub use mask::{CORE, LAYER, Mask, SIDE, STRIDES, set_bits};
pub use poisson::{NeighbourGrid, PoissonDisk, PoissonPoint};
pub use space::{Point, Space, WORLD_EDGE, east, is_in_world};
pub use surface_grid::SurfaceGrid;
pub use voxel::Voxel;

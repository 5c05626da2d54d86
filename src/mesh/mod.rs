//! Voxels to triangles.

use crate::grid::{Aabb, ChunkKey, Face};
use crate::terrain::{Object, Terrain};
use glam::{DVec3, Vec3};

#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Metres from the origin of its piece.
    pub position: Vec3,
    /// The unit normal times 127. Then, for ground, how much daylight gets here, from 0 deep in a cave to 127; for
    /// water, its depth in quarters of a metre.
    pub normal: [i8; 4],
    /// sRGB, then glow.
    pub color: [u8; 4],
}

/// Indexed triangles, counter-clockwise seen from the air.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

/// The name of a piece of the world that is meshed, drawn and replaced as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PieceKey {
    Chunk(ChunkKey),
    /// The strip that closes the crack between a chunk and the four finer ones beyond one of its faces.
    Seam(ChunkKey, Face),
}

/// All that there is to draw in one place.
#[derive(Clone, Debug)]
pub struct Piece {
    pub key: PieceKey,
    /// What the vertices are relative to.
    pub origin: DVec3,
    pub ground: Mesh,
    pub water: Mesh,
    pub objects: Vec<Object>,
}

/// A way to turn terrain into pieces.
pub trait Backend: Send + Sync {
    /// `cpu`, or `gpu` and the adapter's name.
    fn name(&self) -> String;

    /// How many pieces it likes to be asked for at once.
    fn batch_size(&self) -> usize;

    /// The painted ground of each piece, in order, at its full detail. It blocks, and many threads may call it at once.
    fn ground(&self, terrain: &Terrain, keys: &[PieceKey]) -> Vec<Mesh>;
}

pub struct Cpu;

#[allow(unused_variables)]
impl Backend for Cpu {
    fn name(&self) -> String {
        "cpu".into()
    }
    fn batch_size(&self) -> usize {
        1
    }
    fn ground(&self, terrain: &Terrain, keys: &[PieceKey]) -> Vec<Mesh> {
        todo!()
    }
}

/// Whole pieces: ground from the back end, with their water and objects.
pub fn build_pieces(_backend: &dyn Backend, _terrain: &Terrain, _keys: &[PieceKey]) -> Vec<Piece> {
    todo!()
}

#[allow(unused_variables)]
impl Mesh {
    pub fn triangles(&self) -> usize {
        self.indices.len() / 3
    }
    /// A hash of the triangles that ignores their order. Add the hashes of several meshes, wrapping, to combine them.
    pub fn hash(&self, origin: DVec3) -> u128 {
        todo!()
    }
    /// About `ratio` of the triangles, fewer only where that moves the surface by under `error` metres. Borders stay.
    pub fn simplified(&self, ratio: f32, error: f32) -> Self {
        todo!()
    }
    /// Keeps the triangles of the cells inside `area`, whose corners are whole metres, so that neighbouring areas meet.
    pub fn clip(&mut self, origin: DVec3, area: &Aabb) {
        todo!()
    }
}

/// A hash of the voxels of a full-detail chunk that lie in `area`, as `loam hash` defines it. Combine by adding.
pub fn hash_voxels(_terrain: &Terrain, _key: ChunkKey, _area: &Aabb) -> u128 {
    todo!()
}

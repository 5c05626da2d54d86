//! The pieces that a world is meshed, drawn and replaced in.

use super::objects::chunk_objects;
use super::{Backend, Mesh};
use crate::grid::{ChunkKey, Face};
use crate::terrain::{Object, Terrain};
use glam::DVec3;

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

/// Whole pieces: ground from the back end, with their water and objects.
pub fn build_pieces(backend: &dyn Backend, terrain: &Terrain, keys: &[PieceKey]) -> Vec<Piece> {
    let piece = |(&key, ground)| {
        let (PieceKey::Chunk(chunk) | PieceKey::Seam(chunk, _)) = key;
        let (water, objects) = match key {
            PieceKey::Chunk(_) => (super::water::water(terrain, chunk), chunk_objects(terrain, chunk, &ground)),
            PieceKey::Seam(..) => Default::default(),
        };
        Piece { key, origin: chunk.origin().as_dvec3(), ground, water, objects }
    };
    keys.iter().zip(backend.ground(terrain, keys)).map(piece).collect()
}

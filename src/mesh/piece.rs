//! The pieces that a world is meshed, drawn and replaced in.

use super::objects::chunk_objects;
use super::{Backend, Mesh};
use crate::grid::{ChunkKey, Face, PrismKey};
use crate::terrain::{Object, Terrain};
use glam::DVec3;

/// The name of a piece of the world that is meshed, drawn and replaced as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PieceKey {
    Chunk(ChunkKey),
    /// The strip that closes the crack between a chunk and the four finer ones beyond one of its faces.
    Seam(ChunkKey, Face),
    /// A chunk of a globe. Every back end leaves these to the CPU.
    Prisms(PrismKey),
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
    let flat: Vec<_> = keys.iter().copied().filter(|key| !matches!(key, PieceKey::Prisms(_))).collect();
    let mut grounds = if flat.is_empty() { Vec::new() } else { backend.ground(terrain, &flat) }.into_iter();
    let piece = |&key: &PieceKey| match key {
        PieceKey::Chunk(chunk) => {
            let ground = grounds.next().unwrap_or_default();
            let water = super::water::water(terrain, chunk);
            let objects = chunk_objects(terrain, chunk, &ground);
            Piece { key, origin: chunk.origin().as_dvec3(), ground, water, objects }
        }
        PieceKey::Seam(chunk, _) => {
            let ground = grounds.next().unwrap_or_default();
            let water = Mesh::default();
            Piece { key, origin: chunk.origin().as_dvec3(), ground, water, objects: Vec::new() }
        }
        PieceKey::Prisms(prisms) => super::prisms::piece(terrain, prisms, &|_| true),
    };
    keys.iter().map(piece).collect()
}

//! The pieces that a world is meshed, drawn and replaced in.

use super::objects::{chunk_objects, placed_piece};
use super::{Backend, Flow, Mesh, Vertex};
use crate::grid::{ChunkKey, DetailKey, Face, Mask, PrismKey};
use crate::terrain::{DetailTile, Object, Terrain};
use glam::{DVec3, Vec3};

/// The name of a piece of the world that is meshed, drawn and replaced as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PieceKey {
    Chunk(ChunkKey),
    /// The strip that closes the crack between a chunk and the four finer ones beyond one of its faces.
    Seam(ChunkKey, Face),
    /// A chunk of a globe. Every back end leaves these to the CPU.
    Prisms(PrismKey),
    /// A tile of a flat world's detail map. It has no triangles.
    Detail(DetailKey),
    /// In a view, the objects that players have placed in a chunk. Placing one more then leaves the ground alone.
    Placed(AnyChunk),
}

/// A chunk of either kind of cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AnyChunk {
    Chunk(ChunkKey),
    Prisms(PrismKey),
}

impl PieceKey {
    /// The chunk whose ground this piece is, closes or stands on. A tile of the detail map has none.
    pub fn chunk(self) -> Option<AnyChunk> {
        match self {
            Self::Chunk(chunk) | Self::Seam(chunk, _) => Some(AnyChunk::Chunk(chunk)),
            Self::Prisms(prisms) => Some(AnyChunk::Prisms(prisms)),
            Self::Placed(chunk) => Some(chunk),
            Self::Detail(_) => None,
        }
    }
}

/// All that there is to draw in one place.
#[derive(Clone, Debug)]
pub struct Piece {
    pub key: PieceKey,
    /// What the vertices are relative to.
    pub origin: DVec3,
    pub ground: Mesh,
    pub water: Mesh,
    /// How many of the water's vertices, at the end, belong to floods.
    pub flooded: usize,
    pub objects: Vec<Object>,
    /// For each object, its daylight from 0 to 127. If this is empty, they have that of the ground near them.
    pub daylight: Vec<u8>,
    /// In a view, the vertices of the ground that edits reach. The detail map does not describe those.
    pub edited: Vec<EditedVertex>,
    /// In a view, how the water moves at each of its vertices. It is empty if all of it is still.
    pub flows: Vec<Flow>,
    pub detail: Option<DetailTile>,
}

#[derive(Clone, Copy, Debug)]
pub struct EditedVertex {
    pub index: u32,
    /// Whether an edit gave it its material. Its colour then ends sharply, and does not blend with the land's.
    pub is_built: bool,
}

impl Piece {
    pub fn empty(key: PieceKey, origin: DVec3) -> Self {
        let (ground, water, flooded, objects, edited) = Default::default();
        Self {
            key,
            origin,
            ground,
            water,
            flooded,
            objects,
            daylight: Vec::new(),
            edited,
            flows: Vec::new(),
            detail: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.ground.triangles() + self.water.triangles() + self.objects.len() == 0 && self.detail.is_none()
    }

    /// Fills in [`Piece::edited`]. A vertex counts if edits reach either end of its edge.
    pub fn mark_edits(&mut self, terrain: &Terrain) {
        let PieceKey::Chunk(chunk) = self.key else { return };
        let lattice = chunk.samples();
        if terrain.edits().stamp(&lattice.bounds()) == 0 {
            return;
        }
        let mut reached = Mask::default();
        let mut built = Mask::default();
        for (index, transform) in terrain.transforms(&lattice).iter() {
            reached.set(*index as usize, true);
            built.set(*index as usize, transform.material.is_some());
        }
        let mark = |(index, vertex): (u32, &Vertex)| {
            // The lattice begins a voxel before the chunk.
            let cell = vertex.position / chunk.step() as f32 + 1.0;
            let [low, high] = [cell.floor(), cell.ceil()].map(|end| lattice.index(end.as_ivec3()));
            let normal = Vec3::from_slice(&vertex.normal.map(f32::from));
            let solid = if normal.dot(cell.ceil() - cell.floor()) > 0.0 { low } else { high };
            (reached.get(low) || reached.get(high)).then(|| EditedVertex { index, is_built: built.get(solid) })
        };
        self.edited = (0..).zip(&self.ground.vertices).filter_map(mark).collect();
    }
}

/// Whole pieces: ground from the back end, with their water and objects.
pub fn build_pieces(backend: &dyn Backend, terrain: &Terrain, keys: &[PieceKey]) -> Vec<Piece> {
    let smooth: Vec<_> =
        keys.iter().copied().filter(|key| matches!(key, PieceKey::Chunk(_) | PieceKey::Seam(..))).collect();
    let mut grounds = if smooth.is_empty() { Vec::new() } else { backend.ground(terrain, &smooth) }.into_iter();
    let piece = |&key: &PieceKey| match key {
        PieceKey::Chunk(chunk) => {
            let ground = grounds.next().unwrap_or_default();
            let (water, flooded) = super::water::water(terrain, chunk);
            let objects = chunk_objects(terrain, chunk, &ground);
            Piece { ground, water, flooded, objects, ..Piece::empty(key, chunk.origin().as_dvec3()) }
        }
        PieceKey::Seam(chunk, _) => {
            Piece { ground: grounds.next().unwrap_or_default(), ..Piece::empty(key, chunk.origin().as_dvec3()) }
        }
        PieceKey::Prisms(prisms) => super::prisms::piece(terrain, prisms, &|_| true),
        PieceKey::Placed(chunk) => placed_piece(terrain, chunk),
        PieceKey::Detail(tile) => Piece { detail: Some(terrain.detail_tile(tile)), ..Piece::empty(key, DVec3::ZERO) },
    };
    keys.iter().map(piece).collect()
}

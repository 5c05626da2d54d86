//! What a stream tells whoever draws it.

use crate::mesh::{Piece, PieceKey};

/// A change to the scene, to be made between two frames.
#[derive(Debug, Default)]
pub struct Update {
    /// Each replaces the piece with its key, if there is one.
    pub insert: Vec<Piece>,
    pub remove: Vec<PieceKey>,
    /// Whether it only swaps land for the same land at another level of detail, and so may fade.
    pub changes_level: bool,
}

/// What a settled view holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// Chunks with anything to draw.
    pub chunks: usize,
    /// Of ground and water, as drawn.
    pub triangles: usize,
    /// A hash of the ground and water before simplification.
    pub mesh: u128,
}

/// What a stream has to tell. The numbers are those that its terrains were offered with.
#[derive(Debug)]
pub enum News {
    Update(Update),
    /// The updates so far hold all of this load's land within 64 m of the eye.
    NearReady(u64),
    /// The updates so far hold the whole view. It comes again each time that a move or an edit has been caught up with.
    Settled(u64, Totals),
    /// Building some pieces panicked, with this message. They count as empty.
    Failed(String),
    /// The back end has handed work to the CPU, for this reason.
    FellBack(String),
}

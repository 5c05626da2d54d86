//! Turns planned pieces into meshes.

use super::{Planned, Quality};
use crate::mesh::{Backend, Piece, PieceKey, build_pieces};
use crate::terrain::{Terrain, thin_crowds};

/// A piece that has been built, with what the totals of a view need to know of it.
#[derive(Debug, Default)]
pub struct Built {
    /// `None` if there is nothing to draw.
    pub piece: Option<Piece>,
    /// Of the ground and water before simplification.
    pub hash: u128,
}

/// The pieces that have anything in them, in order, at their full detail.
pub fn build(backend: &dyn Backend, terrain: &Terrain, keys: &[PieceKey]) -> Vec<Piece> {
    let keys: Vec<_> = keys.iter().copied().filter(|&key| may_hold_anything(terrain, key)).collect();
    if keys.is_empty() {
        return Vec::new();
    }
    let mut pieces = build_pieces(backend, terrain, &keys);
    pieces.retain(|piece| piece.ground.triangles() + piece.water.triangles() + piece.objects.len() > 0);
    pieces
}

fn may_hold_anything(terrain: &Terrain, key: PieceKey) -> bool {
    match key {
        PieceKey::Chunk(chunk) => {
            terrain.generator().may_have_surface(chunk) || terrain.edits().object_stamp(&chunk.bounds()) != 0
        }
        PieceKey::Prisms(_) => true,
        // The finer side may have ground where the coarse one has none.
        PieceKey::Seam(chunk, face) => {
            let mut facing = chunk.neighbour(face).children().filter(|child| child.bounds().touches(&chunk.bounds()));
            terrain.generator().may_have_surface(chunk)
                || facing.any(|child| terrain.generator().may_have_surface(child))
        }
    }
}

/// One result for each planned piece, ready to draw.
pub fn build_for_view(backend: &dyn Backend, terrain: &Terrain, planned: &[Planned], quality: Quality) -> Vec<Built> {
    let keys: Vec<_> = planned.iter().map(|planned| planned.key).collect();
    let mut pieces = build(backend, terrain, &keys).into_iter().peekable();
    let finish = |planned: &Planned| {
        let Some(mut piece) = pieces.next_if(|piece| piece.key == planned.key) else { return Built::default() };
        let hash = piece.ground.hash(piece.origin).wrapping_add(piece.water.hash(piece.origin));
        if let Some((ratio, error)) = simplification(planned, quality) {
            piece.ground = piece.ground.simplified(ratio, error);
        }
        thin_crowds(&mut piece.objects, planned.step);
        Built { piece: Some(piece), hash }
    };
    planned.iter().map(finish).collect()
}

/// The share of triangles to aim for, and the metres by which the surface may move.
///
/// Full detail is left alone: it is what the player stands on, and what a reload or a dig is waiting for.
fn simplification(planned: &Planned, quality: Quality) -> Option<(f32, f32)> {
    let (ratio, error) = match quality {
        Quality::Low => (0.2, 0.25),
        Quality::Medium => (0.4, 0.1),
        Quality::High => (0.5, 0.06),
    };
    (planned.step > 1.0 && matches!(planned.key, PieceKey::Chunk(_))).then_some((ratio, error * planned.step as f32))
}

//! Turns planned pieces into meshes.

use super::{Planned, Quality};
use crate::grid::ChunkKey;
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
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// A cheap test, which most pieces of an area fail.
pub fn may_hold_anything(terrain: &Terrain, key: PieceKey) -> bool {
    let may_have_surface = |chunk: ChunkKey| terrain.at_level(chunk.level).generator().may_have_surface(chunk);
    match key {
        PieceKey::Chunk(chunk) => {
            may_have_surface(chunk)
                || !terrain.is_for_view() && terrain.edits().placed_stamp(&chunk.bounds()) != 0
                || terrain.scatterer().has_built(chunk.bounds(), chunk.level)
                || !terrain.floods().shown_in(&chunk.samples().bounds(), chunk.level).is_empty()
        }
        PieceKey::Prisms(_) | PieceKey::Detail(_) | PieceKey::Placed(_) => true,
        PieceKey::Seam(chunk, face) => {
            let facing = chunk.neighbour(face).children().filter(|child| child.bounds().touches(&chunk.bounds()));
            let mut signs = facing.map(|child| terrain.at_level(child.level).generator().sign(child));
            // The two levels can differ even where neither has a surface.
            let own = terrain.at_level(chunk.level).generator().sign(chunk);
            own.is_none() || signs.any(|sign| sign != own)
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
        if let Some((ratio, error)) = simplification(planned, quality).filter(|_| !piece.ground.is_buried()) {
            piece.ground = piece.ground.simplified(ratio, error);
        }
        piece.mark_edits(terrain);
        piece.mark_flows(terrain);
        piece.detail.iter_mut().for_each(|tile| tile.disc = quality.detail_tiles());
        thin_crowds(&mut piece.objects, planned.step);
        Built { piece: Some(piece), hash }
    };
    planned.iter().map(finish).collect()
}

/// The share of triangles to aim for, and the metres by which the surface may move.
///
/// It costs more time than all else that a chunk needs, and only a software adapter is the faster for it. Full detail
/// is left alone: it is what the player stands on, and what a reload or a dig is waiting for. So are buried chunks, which are
/// seldom drawn.
fn simplification(planned: &Planned, quality: Quality) -> Option<(f32, f32)> {
    let is_coarse_chunk = planned.step > 1.0 && matches!(planned.key, PieceKey::Chunk(_));
    (quality == Quality::Low && is_coarse_chunk).then_some((0.2, 0.25 * planned.step as f32))
}

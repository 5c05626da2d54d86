//! Where two bodies of one water meet at the same level.
//!
//! Each body ends in a wall, which between two such bodies would show through their surface. So one of them draws the
//! whole of each cell that they share, as if the other's water were its own.

use super::outline::Corner;
use super::{CORNERS, index, square};
use crate::blueprint::Water;
use crate::grid::CHUNK;
use glam::IVec2;
use rustc_hash::FxHashMap;

/// A body of water in one chunk.
pub struct Body<'a> {
    pub water: &'a Water,
    /// At each corner of the chunk's cells, row by row.
    pub corners: Vec<Corner>,
    /// The cells that it shares: their corners with the others' water too, or `None` if another body draws them.
    pub shared: FxHashMap<IVec2, Option<[Corner; 4]>>,
}

impl Body<'_> {
    /// A cell's corners, unless another body draws it.
    pub fn cell(&self, cell: IVec2) -> Option<[Corner; 4]> {
        let own = || Some(CORNERS.map(|corner| self.corners[index(cell + corner)]));
        self.shared.get(&cell).copied().unwrap_or_else(own)
    }
}

/// Gives each cell in which bodies join to the first of them.
pub fn join(mut bodies: &mut [Body]) {
    while let [first, later @ ..] = bodies {
        for second in later.iter_mut().filter(|second| second.water.is_like(first.water)) {
            for cell in square(CHUNK) {
                let Some((ours, theirs)) = first.cell(cell).zip(second.cell(cell)) else { continue };
                if are_level(&ours, &theirs) {
                    let wetter = |at: usize| if ours[at].extent >= theirs[at].extent { ours[at] } else { theirs[at] };
                    first.shared.insert(cell, Some(std::array::from_fn(wetter)));
                    second.shared.insert(cell, None);
                }
            }
        }
        bodies = later;
    }
}

/// Whether both have water in a cell, and their levels meet there.
fn are_level(ours: &[Corner; 4], theirs: &[Corner; 4]) -> bool {
    let is_wet = |corner: &&Corner| corner.extent > 0.0;
    let pairs = ours.iter().filter(is_wet).flat_map(|a| theirs.iter().filter(is_wet).map(move |b| a.level - b.level));
    let Some(nearest) = pairs.map(f32::abs).reduce(f32::min) else { return false };
    // A sloping level differs from one corner to the next, so the two are also compared corner by corner.
    let gaps = || ours.iter().zip(theirs).filter(|(a, b)| is_wet(a) || is_wet(b)).map(|(a, b)| a.level - b.level);
    nearest <= Water::SAME_LEVEL
        || gaps().any(|gap| gap <= Water::SAME_LEVEL) && gaps().any(|gap| gap >= -Water::SAME_LEVEL)
}

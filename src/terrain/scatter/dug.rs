//! Which scattered objects have had their ground dug away.

use super::rule::ScatteredObject;
use super::{Plot, tile};
use crate::grid::{Cells, ChunkKey, Mask};
use crate::terrain::Terrain;
use glam::IVec3;

/// An object goes once an edit has lowered the density under it by this much.
const DUG: f32 = -0.15;

/// Where in a plot edits may have dug.
pub(super) enum Digs {
    Nowhere,
    /// The samples of a full-detail chunk that edits lower. Most of its grass stands by none, and needs no more thought.
    Near(ChunkKey, Mask),
    Anywhere,
}

impl Digs {
    pub fn within(terrain: &Terrain, plot: &Plot) -> Self {
        if terrain.edits.stamp(&tile::widened(&plot.bounds, 2.0)) == 0 {
            return Self::Nowhere;
        }
        let key = ChunkKey::containing(plot.bounds.min, 0);
        if terrain.cells != Cells::Smooth || plot.bounds != key.bounds() {
            return Self::Anywhere;
        }
        let mut lowered = Mask::default();
        for (index, transform) in terrain.edits.transforms(&key.samples()).iter() {
            // A blend of transforms is no lower than its lowest, but for rounding.
            if transform.offset < DUG / 2.0 || transform.high < DUG / 2.0 {
                lowered.set(*index as usize, true);
            }
        }
        Self::Near(key, lowered)
    }

    /// Whether an object of the plot is gone.
    pub fn undermine(&self, terrain: &Terrain, instance: &ScatteredObject) -> bool {
        let is_near = match self {
            Self::Nowhere => false,
            Self::Near(key, lowered) => {
                let cell = instance.anchor.floor().as_ivec3() - key.origin();
                (0..8).any(|corner| lowered.at_corner(cell + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2)))
            }
            Self::Anywhere => true,
        };
        // A prism goes whole, if an edit reaches its centre.
        let support = || terrain.cells.support(instance.anchor, instance.outward.as_dvec3());
        is_near && terrain.edits.transform_at(support()).is_some_and(|transform| transform.apply(0.0) < DUG)
    }
}

//! The player's changes, as operations at absolute positions that replay over any terrain.

use crate::grid::{Aabb, Lattice};
use glam::DVec3;
use std::sync::Arc;

/// The edits so far. It is immutable and cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Edits {}

/// What a run of edits does to one sample: its density `d` becomes `clamp(scale·d + offset, low, high)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fold {
    pub scale: f32,
    pub offset: f32,
    pub low: f32,
    pub high: f32,
    /// An index into [`Edits::materials`], if an edit chose the material here.
    pub material: Option<u16>,
}

impl Fold {
    pub fn apply(&self, density: f32) -> f32 {
        (self.scale * density + self.offset).max(self.low).min(self.high)
    }
}

impl Edits {
    /// The full names of the materials that edits use.
    pub fn materials(&self) -> &[Arc<str>] {
        &[]
    }

    /// A hash of the ground edits that reach into `bounds`, or 0 if none do. Equal stamps mean equal folds there.
    pub fn stamp(&self, _bounds: &Aabb) -> u64 {
        0
    }

    /// What the edits do at one position, if any reaches it.
    pub fn fold_at(&self, _position: DVec3) -> Option<Fold> {
        None
    }

    /// [`Edits::fold_at`], bit for bit, for each sample of a lattice that edits reach, by rising index.
    pub fn folds(&self, _lattice: &Lattice) -> Arc<[(u32, Fold)]> {
        Arc::new([])
    }
}

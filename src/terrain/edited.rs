//! The player's edits, applied only within the world's altitudes. Beyond those, nothing can be dug or built.

use super::Terrain;
use crate::edit::Fold;
use crate::grid::{ChunkKey, Lattice};
use glam::DVec3;
use std::sync::Arc;

impl Terrain {
    pub fn fold_at(&self, position: DVec3) -> Option<Fold> {
        self.edits.fold_at(position).filter(|_| self.can_edit(position))
    }

    /// The fold of each sample that edits reach, by rising index.
    pub fn folds(&self, lattice: &Lattice) -> Arc<[(u32, Fold)]> {
        let (folds, bounds) = (self.edits.folds(lattice), lattice.bounds());
        if self.can_edit(bounds.min) && self.can_edit(bounds.max) {
            return folds;
        }
        let is_within = |&(index, _): &(u32, Fold)| self.can_edit(lattice.position(lattice.cell(index as usize)));
        folds.iter().copied().filter(is_within).collect()
    }

    /// Edits densities, given the position with each one's index.
    pub(super) fn apply_edits(&self, densities: &mut [f32], position: impl Fn(usize) -> DVec3) {
        if !self.edits.is_empty() {
            for (index, density) in densities.iter_mut().enumerate() {
                *density = self.fold_at(position(index)).map_or(*density, |fold| fold.apply(*density));
            }
        }
    }

    /// A hash of the edits that a chunk's voxels depend on, or 0 if there are none.
    pub(super) fn stamp(&self, key: ChunkKey) -> u64 {
        self.edits.stamp(&key.samples().bounds())
    }

    pub(super) fn is_edited(&self, key: ChunkKey) -> bool {
        self.stamp(key) != 0
    }

    pub(super) fn can_edit(&self, position: DVec3) -> bool {
        let (world, altitude) = (&self.blueprint.world, self.space().point(position).altitude as f32);
        world.altitude[0] <= altitude && altitude <= world.altitude[1]
    }
}

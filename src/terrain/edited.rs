//! The player's edits, applied only within the world's altitudes. Beyond those, nothing can be dug or built.

use super::Terrain;
use crate::edit::DensityTransform;
use crate::grid::{ChunkKey, Lattice};
use glam::DVec3;
use std::sync::Arc;

impl Terrain {
    pub fn transform_at(&self, position: DVec3) -> Option<DensityTransform> {
        self.edits.transform_at(position).filter(|_| self.can_edit(position))
    }

    /// The transform of each sample that edits reach, by rising index.
    pub fn transforms(&self, lattice: &Lattice) -> Arc<[(u32, DensityTransform)]> {
        let transforms = self.edits.transforms(lattice);
        let bounds = lattice.bounds();
        if self.can_edit(bounds.min) && self.can_edit(bounds.max) {
            return transforms;
        }
        let is_within =
            |&(index, _): &(u32, DensityTransform)| self.can_edit(lattice.position(lattice.cell(index as usize)));
        transforms.iter().copied().filter(is_within).collect()
    }

    /// A hash of the edits that a chunk's voxels depend on, or 0 if there are none.
    pub(super) fn stamp(&self, key: ChunkKey) -> u64 {
        self.edits.stamp(&key.samples().bounds())
    }

    pub(super) fn is_edited(&self, key: ChunkKey) -> bool {
        self.stamp(key) != 0
    }

    pub(super) fn can_edit(&self, position: DVec3) -> bool {
        let world = &self.blueprint.world;
        let altitude = self.space().point(position).altitude as f32;
        world.altitude[0] <= altitude && altitude <= world.altitude[1]
    }
}

//! What `loam hash` prints.

use super::{Progress, Survey};
use crate::mesh::{Backend, PieceKey};
use crate::terrain::{Object, Terrain};
use std::convert::Infallible;

/// Each is a sum over an area's parts, so it depends neither on their order nor on how they were shared out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hashes {
    pub voxels: u128,
    /// Ground and water.
    pub mesh: u128,
    pub objects: u128,
}

impl Hashes {
    pub fn of(survey: &Survey, backend: &dyn Backend, terrain: &Terrain, progress: Progress) -> Self {
        let work = |keys: &[PieceKey]| {
            let mut sum = Self::default();
            for piece in survey.build(backend, terrain, keys) {
                let mesh = piece.ground.hash(piece.origin).wrapping_add(piece.water.hash(piece.origin));
                sum.add(Self {
                    voxels: 0,
                    mesh,
                    objects: piece.objects.iter().map(Object::hash).fold(0, u128::wrapping_add),
                });
            }
            sum.voxels = keys.iter().map(|&key| survey.hash_voxels(terrain, key)).fold(0, u128::wrapping_add);
            sum
        };
        let mut total = Self::default();
        let Ok(()) = survey.walk((backend, terrain), progress, work, |part| {
            total.add(part);
            Ok::<_, Infallible>(())
        });
        total
    }

    fn add(&mut self, other: Self) {
        self.voxels = self.voxels.wrapping_add(other.voxels);
        self.mesh = self.mesh.wrapping_add(other.mesh);
        self.objects = self.objects.wrapping_add(other.objects);
    }
}

//! Choosing materials, only where ground can be seen or is asked about.

use super::columns::{Columns, Spot};
use super::skin::Skin;
use super::{Terrain, Volume};
use crate::blueprint::MaterialId;
use crate::edit::DensityTransform;
use crate::field::{Binary, Given, LANES, Leaf, SimdLevel};
use crate::grid::{ChunkKey, Point};
use crate::region::Product;
use glam::Vec3;
use std::sync::Arc;

/// The given fields at some spots.
pub struct Conditions {
    pub density: Vec<f32>,
    pub depth: Vec<f32>,
    pub slope: Vec<f32>,
}

/// Gives a terrain's ground its materials, and those their colours. [`Terrain::painter`] gives one.
#[derive(Clone, Copy)]
pub struct Painter<'a> {
    pub(super) terrain: &'a Terrain,
}

impl Painter<'_> {
    /// The materials that the mods' paints give.
    pub fn paint(self, columns: &Columns, spots: &[Spot], conditions: &Conditions) -> Vec<MaterialId> {
        let given = |kind| match kind {
            Given::Density => &conditions.density[..],
            Given::Depth => &conditions.depth[..],
            Given::Slope => &conditions.slope[..],
        };
        columns.sample_given(Volume::Paint, spots, &given).into_iter().map(|id| MaterialId(id as u16)).collect()
    }

    /// The material that an edit chose, if it chose one.
    pub fn chosen(self, transform: &DensityTransform) -> Option<MaterialId> {
        transform.material.map(|index| self.terrain.edit_materials[usize::from(index)])
    }

    /// The material of each voxel of a chunk's skin, whose samples have these numbers, edits included.
    pub(super) fn skin_materials(self, key: ChunkKey, skin: &Skin, numbers: &[u16]) -> Arc<Vec<MaterialId>> {
        let Self { terrain } = self;
        let fingerprint = terrain.program.fingerprints.paint.wrapping_add(self.uses_own_slopes(key).into());
        let entry = terrain.generator().chunk_entry(Product::Paint, fingerprint, key);
        let mut materials = terrain.store().get_or_compute(entry, || {
            let spots = skin.spots(&key.samples(), numbers);
            let slope = self.skin_slopes(key, skin, &spots);
            let conditions = Conditions { density: vec![0.0; spots.len()], depth: skin.depths(), slope };
            self.paint(&terrain.generator().columns(key), &spots, &conditions)
        });
        for &(voxel, material) in &skin.edited {
            if let Some(material) = material {
                Arc::make_mut(&mut materials)[usize::from(voxel)] = terrain.edit_materials[usize::from(material)];
            }
        }
        materials
    }

    /// Whether a chunk's paints read the slopes of its own voxels. Otherwise those are taken over 2 m, or cliffs would turn
    /// to turf in the distance. Under a detail map that is not worth its cost, since the map colours the open ground.
    pub fn uses_own_slopes(self, key: ChunkKey) -> bool {
        key.level == 0 || self.terrain.has_detail_map
    }

    /// Where edits have been, the chunk's own voxels always serve.
    fn skin_slopes(self, key: ChunkKey, skin: &Skin, spots: &[Spot]) -> Vec<f32> {
        let Self { terrain } = self;
        if self.uses_own_slopes(key) || !terrain.program.tape(Volume::Paint).reads(Leaf::Given(Given::Slope)) {
            return skin.slopes.to_vec();
        }
        let entry = terrain.generator().chunk_entry(Product::Slopes, terrain.program.fingerprints.densities, key);
        Arc::unwrap_or_clone(terrain.store().get_or_compute(entry, || {
            let lattice = key.samples();
            let point = |spot: &Spot| Point {
                foot: lattice.position(lattice.cell(spot.column)).with_y(0.0),
                altitude: spot.altitude,
            };
            let points: Vec<_> = spots.iter().map(point).collect();
            let mut slopes = terrain.program.slope(&terrain.blueprint).sample(&points).swap_remove(0);
            skin.edited.iter().map(|edited| usize::from(edited.0)).for_each(|voxel| slopes[voxel] = skin.slopes[voxel]);
            slopes
        }))
    }
}

/// The depth of the surface between a solid and an airy place, given theirs. It is 0 unless that air was hollowed out.
pub(super) fn depth_between([solid, air]: [f32; 2], share: f32) -> f32 {
    if air > 0.0 { (solid + (air - solid) * share).max(0.0) } else { 0.0 }
}

/// Slopes in degrees, from the level part of each density gradient and how much the density falls upwards.
pub(super) fn slopes(gradients: impl Iterator<Item = (Vec3, f32)>) -> Vec<f32> {
    let (mut level, mut fall): (Vec<_>, Vec<_>) =
        gradients.map(|(level, fall)| (level.length().min(1e30), fall)).unzip();
    let count = level.len();
    let mut slopes = vec![0.0; count.next_multiple_of(LANES)];
    level.resize(slopes.len(), 0.0);
    fall.resize(slopes.len(), 0.0);
    Binary::Atan2.run(SimdLevel::active(), &level, &fall, &mut slopes);
    slopes.truncate(count);
    slopes.iter_mut().for_each(|slope| *slope = slope.to_degrees().min(180.0));
    slopes
}

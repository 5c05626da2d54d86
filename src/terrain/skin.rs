//! A chunk's skin, the solid voxels that have air beside them, as paints will find it.
//!
//! It holds all that painting needs of the exact densities, which the voxels keep only roughly. So a paint can change
//! without any density being generated again.

use super::columns::Spot;
use super::daylight::daylight;
use super::paint::{depth_between, slopes};
use super::sampler::Sampler;
use super::{Samples, Volume};
use crate::edit::DensityTransform;
use crate::field::Shortcuts;
use crate::grid::{LAYER, Lattice, SIDE};
use glam::{IVec3, Vec3};
use std::hint::select_unpredictable;

/// Each list has an item for each voxel of the skin, in the order of their numbers.
///
/// A voxel is painted where the surface crosses the edge to its emptiest neighbour, and not at its own centre.
/// Otherwise turf would shrink as voxels grow.
#[derive(Debug, PartialEq)]
pub struct Skin {
    /// Where that crossing is over the voxel, in voxels: from -1 to 1, and 0 on a level edge.
    rises: Box<[f32]>,
    /// In degrees, from the voxel's six neighbours.
    pub slopes: Box<[f32]>,
    /// Metres under the uncarved surface. It is empty if all are 0.
    depths: Box<[f32]>,
    /// From 0 deep in a cave to 127 in the open.
    pub daylight: Box<[u8]>,
    /// Only the voxels that edits reach: the place of each in the lists, and the edits' material there, if any.
    pub edited: Box<[(u16, Option<u16>)]>,
}

/// An edge of a lattice that the surface crosses.
struct Edge {
    solid: u16,
    air: u16,
    /// How far the surface is from the solid end, from 0 to 1.
    share: f32,
}

impl Skin {
    /// Of the samples with some numbers. The depth is 0 all over the surface unless it `is_hollowed` by carving or edits.
    pub(super) fn measure(
        sampler: &Sampler,
        samples: &Samples,
        numbers: &[u16],
        transforms: &[(u32, DensityTransform)],
        is_hollowed: bool,
    ) -> Self {
        let edges: Vec<_> = numbers.iter().map(|&solid| Edge::to_emptiest(samples, solid)).collect();
        let slopes = slopes(numbers.iter().map(|&solid| {
            let round = samples.round(solid.into());
            let level = Vec3::new(round[LAYER + 1] - round[LAYER - 1], 0.0, round[LAYER + SIDE] - round[LAYER - SIDE]);
            (level, -(round[2 * LAYER] - round[0]))
        }));
        let depths = if is_hollowed { depths(sampler, &edges) } else { vec![0.0; edges.len()] };
        let daylight = daylight(sampler.columns, &depths, |edge| spot(&sampler.lattice, edges[edge].air));
        Self {
            rises: edges.iter().map(Edge::rise).collect(),
            slopes: slopes.into(),
            depths: if depths.iter().any(|&depth| depth != 0.0) { depths.into() } else { Box::default() },
            daylight: daylight.into(),
            edited: edited(numbers, transforms).into(),
        }
    }

    /// Where each voxel is painted: in its own column, at the altitude of its crossing.
    pub(super) fn spots(&self, lattice: &Lattice, numbers: &[u16]) -> Vec<Spot> {
        let crossing = |(&number, &rise): (&u16, &f32)| {
            let solid = spot(lattice, number);
            Spot { altitude: solid.altitude + f64::from(lattice.step) * f64::from(rise), ..solid }
        };
        numbers.iter().zip(&self.rises).map(crossing).collect()
    }

    pub(super) fn depths(&self) -> Vec<f32> {
        if self.depths.is_empty() { vec![0.0; self.rises.len()] } else { self.depths.to_vec() }
    }

    pub(super) fn bytes(&self) -> usize {
        let Self { rises, slopes, depths, daylight, edited } = self;
        4 * (rises.len() + slopes.len() + depths.len()) + daylight.len() + size_of_val(&**edited)
    }
}

impl Edge {
    fn to_emptiest(samples: &Samples, solid: u16) -> Self {
        let round = samples.round(solid.into());
        let mut air = 2 * LAYER;
        let mut least = round[2 * LAYER];
        for other in [LAYER + 1, LAYER - 1, LAYER + SIDE, LAYER - SIDE, 0] {
            air = select_unpredictable(round[other] < least, other, air);
            least = if round[other] < least { round[other] } else { least };
        }
        Self { solid, air: solid - LAYER as u16 + air as u16, share: round[LAYER] / (round[LAYER] - least) }
    }

    fn rise(&self) -> f32 {
        let layer = |number: u16| f32::from(number / LAYER as u16);
        (layer(self.air) - layer(self.solid)) * self.share
    }
}

fn depths(sampler: &Sampler, edges: &[Edge]) -> Vec<f32> {
    let tape = sampler.columns.tape(Volume::Depth);
    let sample = |ends: &[u16]| sampler.sample(tape, &Shortcuts::default(), ends);
    let mut depths = sample(&edges.iter().map(|edge| edge.air).collect::<Vec<_>>());
    // The solid end matters only where the air was hollowed out.
    let hollow: Vec<_> = (0..edges.len()).filter(|&edge| depths[edge] > 0.0).collect();
    let solids: Vec<_> = hollow.iter().map(|&edge| edges[edge].solid).collect();
    for (edge, solid) in hollow.into_iter().zip(sample(&solids)) {
        depths[edge] = depth_between([solid, depths[edge]], edges[edge].share);
    }
    depths.iter_mut().for_each(|depth| *depth = if *depth > 0.0 { *depth } else { 0.0 });
    depths
}

/// See [`Skin::edited`]. Both lists are in the order of the samples' numbers.
fn edited(numbers: &[u16], transforms: &[(u32, DensityTransform)]) -> Vec<(u16, Option<u16>)> {
    let mut pairs = Vec::new();
    let mut index = 0;
    for (number, transform) in transforms {
        index += numbers[index..].iter().take_while(|&&other| u32::from(other) < *number).count();
        if numbers.get(index).is_some_and(|&other| u32::from(other) == *number) {
            pairs.push((index as u16, transform.material));
        }
    }
    pairs
}

fn spot(lattice: &Lattice, number: u16) -> Spot {
    let layer = number / LAYER as u16;
    let column = number % LAYER as u16;
    Spot { column: column.into(), altitude: lattice.position(IVec3::Y * i32::from(layer)).y }
}

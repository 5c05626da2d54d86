//! Choosing materials, only where ground can be seen or is asked about.

use super::Terrain;
use super::columns::{Columns, Spot};
use super::sampler::Sampler;
use super::voxels::{Samples, SurfaceSample};
use crate::blueprint::MaterialId;
use crate::edit::DensityTransform;
use crate::field::{Binary, Given, LANES, Leaf, Shortcuts, SimdLevel};
use crate::grid::{ChunkKey, LAYER, Lattice, Point, SIDE};
use glam::{IVec3, Vec3};
use std::hint::select_unpredictable;

/// The given fields at some spots.
pub struct Conditions {
    pub density: Vec<f32>,
    pub depth: Vec<f32>,
    pub slope: Vec<f32>,
}

/// An edge of a lattice that the surface crosses.
struct Edge {
    solid: u16,
    air: u16,
    /// How far the surface is from the solid end, from 0 to 1.
    share: f32,
}

impl Terrain {
    /// The materials that the mods' paints give.
    pub fn paint(&self, columns: &Columns, spots: &[Spot], conditions: &Conditions) -> Vec<MaterialId> {
        let given = |kind| match kind {
            Given::Density => &conditions.density[..],
            Given::Depth => &conditions.depth[..],
            Given::Slope => &conditions.slope[..],
        };
        let ids = columns.sample_given(&self.program().paint, spots, &given);
        ids.into_iter().map(|id| MaterialId(id as u16)).collect()
    }

    /// The material that an edit chose, if it chose one.
    pub fn chosen(&self, transform: &DensityTransform) -> Option<MaterialId> {
        transform.material.map(|index| self.edit_materials[usize::from(index)])
    }

    /// The surface sample of each of some solid samples that have air beside them.
    ///
    /// A voxel is painted where the surface crosses the edge to its emptiest neighbour, not at its own centre, and
    /// the slope is always taken over 2 m. Otherwise turf would shrink as voxels grow.
    pub(super) fn paint_skin(
        &self,
        key: ChunkKey,
        columns: &Columns,
        samples: &Samples,
        skin: &[u16],
        transforms: &[(u32, DensityTransform)],
    ) -> Vec<SurfaceSample> {
        let lattice = key.samples();
        let edges: Vec<_> = skin.iter().map(|&solid| Edge::to_emptiest(samples, solid)).collect();
        let edits = edited(skin, transforms);

        let spots: Vec<_> = edges.iter().map(|edge| edge.surface(&lattice)).collect();
        let mut slope = slopes(skin.iter().map(|&solid| {
            let round = samples.round(solid.into());
            let level = Vec3::new(round[LAYER + 1] - round[LAYER - 1], 0.0, round[LAYER + SIDE] - round[LAYER - SIDE]);
            (level, -(round[2 * LAYER] - round[0]))
        }));
        if key.level > 0 && self.program().paint.reads(Leaf::Given(Given::Slope)) {
            let point = |spot: &Spot| Point {
                foot: lattice.position(lattice.cell(spot.column)).with_y(0.0),
                altitude: spot.altitude,
            };
            let mut true_slopes =
                self.program().slope(&self.blueprint).sample(&spots.iter().map(point).collect::<Vec<_>>());
            edits.iter().for_each(|&(edge, _)| true_slopes[0][edge] = slope[edge]);
            slope = true_slopes.swap_remove(0);
        }
        let depth = self.edge_depths(columns, &lattice, &edges, !transforms.is_empty());
        let conditions = Conditions { density: vec![0.0; edges.len()], depth, slope };

        let mut materials = self.paint(columns, &spots, &conditions);
        edits.iter().for_each(|&(edge, transform)| materials[edge] = self.chosen(transform).unwrap_or(materials[edge]));
        let daylight = self.daylight(columns, &conditions.depth, |edge| spot(&lattice, edges[edge].air));
        materials.into_iter().zip(daylight).map(|(material, daylight)| SurfaceSample { material, daylight }).collect()
    }

    fn edge_depths(&self, columns: &Columns, lattice: &Lattice, edges: &[Edge], edited: bool) -> Vec<f32> {
        let program = self.program();
        let Some(tape) = program.depth.as_ref().or(edited.then_some(&program.density)) else {
            return vec![0.0; edges.len()];
        };
        let sample = |ends: &[u16]| Sampler { lattice: *lattice, columns }.sample(tape, &Shortcuts::default(), ends);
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

    /// The solid end's column, at the altitude of the crossing.
    fn surface(&self, lattice: &Lattice) -> Spot {
        let solid = spot(lattice, self.solid);
        let air = spot(lattice, self.air);
        Spot { altitude: solid.altitude + (air.altitude - solid.altitude) * f64::from(self.share), ..solid }
    }
}

/// The index of each sample that has a transform, with that. Both lists are in order.
fn edited<'a>(numbers: &[u16], transforms: &'a [(u32, DensityTransform)]) -> Vec<(usize, &'a DensityTransform)> {
    let mut pairs = Vec::new();
    let mut index = 0;
    for (number, transform) in transforms {
        index += numbers[index..].iter().take_while(|&&other| u32::from(other) < *number).count();
        if numbers.get(index).is_some_and(|&other| u32::from(other) == *number) {
            pairs.push((index, transform));
        }
    }
    pairs
}

fn spot(lattice: &Lattice, index: u16) -> Spot {
    let layer = index / LAYER as u16;
    let column = index % LAYER as u16;
    Spot { column: column.into(), altitude: lattice.position(IVec3::Y * i32::from(layer)).y }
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

//! Choosing materials, only where ground can be seen or is asked about.

use super::Terrain;
use super::columns::{Columns, Spot};
use super::voxels::{Coat, Samples};
use crate::blueprint::MaterialId;
use crate::edit::Fold;
use crate::field::{Binary, Given, LANES, Leaf, SimdLevel};
use crate::grid::{ChunkKey, LAYER, Lattice, Mask, Point, STRIDES};
use glam::{IVec3, Vec3};

/// The given fields at some spots.
pub struct Conditions {
    pub density: Vec<f32>,
    pub depth: Vec<f32>,
    pub slope: Vec<f32>,
}

/// An edge of a lattice that the surface crosses.
struct Edge {
    solid: usize,
    air: usize,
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
    pub fn chosen(&self, fold: &Fold) -> Option<MaterialId> {
        fold.material.map(|index| self.edit_materials[usize::from(index)])
    }

    /// The number and coat of each solid sample among `ends`.
    ///
    /// A voxel is painted where the surface crosses the edge to its emptiest neighbour, not at its own centre, and
    /// the slope is always taken over 2 m. Otherwise turf would shrink as voxels grow.
    pub(super) fn paint_skin(
        &self,
        key: ChunkKey,
        columns: &Columns,
        samples: &Samples,
        ends: &Mask,
        folds: &[(u32, Fold)],
    ) -> Vec<(usize, Coat)> {
        let (lattice, density) = (key.samples(), &samples.density);
        let (mut edges, mut gradients) = (Vec::with_capacity(2048), Vec::with_capacity(2048));
        ends.with(&samples.solid, |ends, solid| ends & solid).each(|solid| {
            let mut air = solid + LAYER;
            for other in [solid + 1, solid - 1, solid + STRIDES[2], solid - STRIDES[2], solid - LAYER] {
                air = if density[other] < density[air] { other } else { air };
            }
            edges.push(Edge { solid, air, share: density[solid] / (density[solid] - density[air]) });
            gradients.push(Vec3::from_array(STRIDES.map(|stride| density[solid + stride] - density[solid - stride])));
        });
        let fold =
            |index: usize| folds.binary_search_by_key(&(index as u32), |fold| fold.0).ok().map(|at| &folds[at].1);

        let spots: Vec<_> = edges.iter().map(|edge| edge.surface(&lattice)).collect();
        let mut slope = slopes(gradients.iter().map(|gradient| (Vec3::new(gradient.x, 0.0, gradient.z), -gradient.y)));
        if key.level > 0 && self.program().paint.reads(Leaf::Given(Given::Slope)) {
            let point = |spot: &Spot| Point {
                foot: lattice.position(lattice.cell(spot.column)).with_y(0.0),
                altitude: spot.altitude,
            };
            let true_slopes =
                self.program().slope(&self.blueprint).sample(&spots.iter().map(point).collect::<Vec<_>>());
            for ((slope, edge), &true_slope) in slope.iter_mut().zip(&edges).zip(&true_slopes[0]) {
                *slope = if fold(edge.solid).is_some() { *slope } else { true_slope };
            }
        }
        let depth = self.edge_depths(columns, &lattice, &edges, !folds.is_empty());
        let conditions = Conditions { density: vec![0.0; edges.len()], depth, slope };

        let materials = self.paint(columns, &spots, &conditions);
        let daylight = self.daylight(columns, &conditions.depth, |edge| spot(&lattice, edges[edge].air));
        let coat = |((edge, painted), daylight): ((&Edge, MaterialId), u8)| {
            let material = fold(edge.solid).and_then(|fold| self.chosen(fold)).unwrap_or(painted);
            (edge.solid, Coat { material, daylight })
        };
        edges.iter().zip(materials).zip(daylight).map(coat).collect()
    }

    fn edge_depths(&self, columns: &Columns, lattice: &Lattice, edges: &[Edge], edited: bool) -> Vec<f32> {
        let program = self.program();
        let Some(tape) = program.depth.as_ref().or(edited.then_some(&program.density)) else {
            return vec![0.0; edges.len()];
        };
        let spots: Vec<_> =
            edges.iter().flat_map(|edge| [edge.solid, edge.air]).map(|end| spot(lattice, end)).collect();
        let depths = columns.sample(tape, &spots);
        edges.iter().zip(depths.as_chunks().0).map(|(edge, &ends)| depth_between(ends, edge.share)).collect()
    }
}

impl Edge {
    /// The solid end's column, at the altitude of the crossing.
    fn surface(&self, lattice: &Lattice) -> Spot {
        let (solid, air) = (spot(lattice, self.solid), spot(lattice, self.air));
        Spot { altitude: solid.altitude + (air.altitude - solid.altitude) * f64::from(self.share), ..solid }
    }
}

fn spot(lattice: &Lattice, index: usize) -> Spot {
    Spot { column: index % LAYER, altitude: lattice.position(IVec3::Y * (index / LAYER) as i32).y }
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

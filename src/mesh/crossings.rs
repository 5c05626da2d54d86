//! The vertices where the surface crosses a chunk's edges, a batch at a time.
//!
//! A vertex's place depends on its edge's two voxels alone, and is a whole number of 1024ths of the edge, so chunks
//! that share an edge put it at exactly the same point.

use super::Vertex;
use crate::blueprint::MaterialId;
use crate::grid::{LAYER, SIDE, STRIDES};
use crate::terrain::Samples;
use std::hint::select_unpredictable;

pub const BATCH: usize = 32;

/// How far along an edge the surface lies, given the densities at its ends. It is never quite at an end, so that no
/// triangle collapses.
#[inline(always)]
pub fn crossing(from: f32, to: f32) -> f32 {
    let steps = (from / (from - to) * 1024.0 + 0.5).floor();
    let steps = if steps > 1.0 { steps } else { 1.0 };
    (if steps < 1023.0 { steps } else { 1023.0 }) / 1024.0
}

/// What was read round each edge, in rows, so that the arithmetic runs in vectors.
#[derive(Default)]
pub struct Crossings {
    /// `4 · sample + axis`.
    edges: [u32; BATCH],
    /// At each end.
    densities: [[f32; BATCH]; 2],
    /// At each end, how much the density falls along each axis.
    falls: [[[f32; BATCH]; 3]; 2],
    daylight: [u8; BATCH],
}

impl Crossings {
    /// Fills a lane, and gives the material there.
    #[inline(always)]
    pub fn read(&mut self, lane: usize, samples: &Samples, edge: u32) -> MaterialId {
        let from = edge as usize / 4;
        let ends = [from, from + STRIDES[edge as usize % 4]];
        for (end, at) in ends.into_iter().enumerate() {
            let round = samples.round(at);
            self.densities[end][lane] = round[LAYER];
            for (axis, stride) in STRIDES.into_iter().enumerate() {
                self.falls[end][axis][lane] = round[LAYER - stride] - round[LAYER + stride];
            }
        }
        let surface_sample =
            samples.surface_samples[select_unpredictable(samples.density[from] > 0.0, ends[0], ends[1])];
        self.edges[lane] = edge;
        self.daylight[lane] = surface_sample.daylight;
        surface_sample.material
    }

    /// For voxels `step` metres wide. Those of lanes that were never filled mean nothing.
    #[inline(always)]
    pub fn vertices(&self, step: f32) -> [Vertex; BATCH] {
        let mut places = [[0.0; BATCH]; 3];
        let mut looks = [0u32; BATCH];
        for (lane, look) in looks.iter_mut().enumerate() {
            let edge = self.edges[lane];
            let from = self.densities[0][lane];
            let to = self.densities[1][lane];
            let share = crossing(from, to);
            let sample = (edge / 4) as u16;
            let side = SIDE as u16;
            let cell = [sample % side, sample / (side * side), sample / side % side];
            let mut normal = [0.0; 3];
            for axis in 0..3 {
                let along = if edge % 4 == axis as u32 { 1.0 } else { 0.0 };
                places[axis][lane] = (f32::from(cell[axis]) - 1.0 + along * share) * step;
                // In a sheet one voxel thick the gradient cancels out, and the edge's own direction is all there is.
                let downhill = self.falls[0][axis][lane] * (1.0 - share) + self.falls[1][axis][lane] * share;
                normal[axis] = downhill + along * (from - to) * 1e-3;
            }
            *look = Vertex::pack_normal(normal, self.daylight[lane]);
        }
        let mut vertices: [Vertex; BATCH] = [bytemuck::Zeroable::zeroed(); BATCH];
        for (lane, vertex) in vertices.iter_mut().enumerate() {
            vertex.position = [places[0][lane], places[1][lane], places[2][lane]].into();
            vertex.normal = bytemuck::cast(looks[lane].to_le_bytes());
        }
        vertices
    }
}

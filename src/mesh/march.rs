//! Marching cubes over a chunk's samples.
//!
//! A vertex lies on each edge of the core whose ends differ in sign. Its place depends on those two voxels alone, and
//! is a whole number of 1024ths of the edge, so chunks that share an edge put it at exactly the same point.

use super::{Mesh, Vertex};
use crate::blueprint::MaterialId;
use crate::grid::{CORE, LAYER, Mask, SIDE, STRIDES, set_bits};
use crate::terrain::Samples;
use glam::{Vec3, Vec3A};
use transvoxel_data::regular_cell_data::{REGULAR_CELL_CLASS, REGULAR_CELL_DATA, REGULAR_VERTEX_DATA};

/// The bits of a row at which a cell, or an edge along x, starts.
const CELL_BITS: u64 = Mask::CORE_BITS & Mask::CORE_BITS >> 1;

/// The triangles of one of the 256 ways that a cell's corners can be solid. Corner `x + 2y + 4z` is that bit of a case.
#[derive(Clone, Copy)]
pub struct Case {
    /// Three to a triangle. An edge is `3 · corner + axis`, where it runs along the axis from that corner.
    pub edges: [u8; 15],
    pub length: u8,
}

/// The tables of the Transvoxel algorithm, which settle an ambiguous face the same way from both its sides.
pub static CASES: [Case; 256] = {
    let mut cases = [Case { edges: [0; 15], length: 0 }; 256];
    let mut case = 0;
    while case < 256 {
        let class = &REGULAR_CELL_DATA[REGULAR_CELL_CLASS[case] as usize];
        let mut index = 0;
        while index < 15 && class.vertex_index[index] != u8::MAX {
            let ends = REGULAR_VERTEX_DATA[case][class.vertex_index[index] as usize] as u8;
            let (first, second) = (ends >> 4, ends & 0xf);
            cases[case].edges[index] = 3 * (first & second) + (first ^ second).trailing_zeros() as u8;
            index += 1;
        }
        cases[case].length = index as u8;
        case += 1;
    }
    cases
};

/// How far along an edge the surface lies, given the densities at its ends. It is never quite at an end, so that no
/// triangle collapses.
#[inline(always)]
pub fn crossing(from: f32, to: f32) -> f32 {
    ((from / (from - to) * 1024.0 + 0.5) as i32).clamp(1, 1023) as f32 / 1024.0
}

/// The surface in a chunk whose voxels are `step` metres wide, and the material at each vertex. Colours are left black.
pub fn march(samples: &Samples, step: f32) -> (Mesh, Vec<MaterialId>) {
    let mesh = Mesh { vertices: Vec::with_capacity(2048), indices: Vec::with_capacity(12_288) };
    let numbers = vec![0; 2 * 3 * LAYER];
    let mut marcher = Marcher { samples, step, mesh, materials: Vec::with_capacity(2048), numbers };
    for y in CORE {
        let (here, above) = (samples.solid.layer(y), samples.solid.layer((y + 1).min(*CORE.end())));
        let is_plain =
            |rows: &[u64]| rows[CORE].iter().fold(0, |odd, row| odd | (row ^ plain(here[1]))) & Mask::CORE_BITS == 0;
        if is_plain(here) && is_plain(above) && is_plain(samples.solid.layer((y - 1).max(1))) {
            continue;
        }
        marcher.add_vertices(y);
        if y > 1 {
            marcher.add_triangles(y - 1);
        }
    }
    marcher.mesh.vertices.shrink_to_fit();
    marcher.mesh.indices.shrink_to_fit();
    (marcher.mesh, marcher.materials)
}

/// A whole row with the sign that this one starts with.
fn plain(row: u64) -> u64 {
    (row >> 1 & 1).wrapping_neg()
}

struct Marcher<'a> {
    samples: &'a Samples,
    step: f32,
    mesh: Mesh,
    materials: Vec<MaterialId>,
    /// The vertex on each of the three edges that start at each sample of the last two layers.
    numbers: Vec<u32>,
}

fn slot(y: usize, column: usize, axis: usize) -> usize {
    3 * (y % 2 * LAYER + column) + axis
}

impl Marcher<'_> {
    /// Adds the vertices on the edges that start in a layer.
    fn add_vertices(&mut self, y: usize) {
        let (rows, last) = (&self.samples.solid.0, *CORE.end());
        for z in CORE {
            let here = rows[y * SIDE + z];
            let (above, beyond) = (rows[(y + 1).min(last) * SIDE + z], rows[y * SIDE + (z + 1).min(last)]);
            set_bits((here ^ here >> 1) & CELL_BITS).for_each(|x| self.add_vertex::<0>([x, y, z]));
            set_bits((here ^ above) & Mask::CORE_BITS).for_each(|x| self.add_vertex::<1>([x, y, z]));
            set_bits((here ^ beyond) & Mask::CORE_BITS).for_each(|x| self.add_vertex::<2>([x, y, z]));
        }
    }

    #[inline(always)]
    fn add_vertex<const AXIS: usize>(&mut self, [x, y, z]: [usize; 3]) {
        let (from, density) = (y * LAYER + z * SIDE + x, &self.samples.density);
        let to = from + STRIDES[AXIS];
        let share = crossing(density[from], density[to]);
        let downhill = |at: usize| {
            let round = &density[at - LAYER..][..=2 * LAYER];
            Vec3A::from_array(STRIDES.map(|stride| round[LAYER - stride]))
                - Vec3A::from_array(STRIDES.map(|stride| round[LAYER + stride]))
        };
        let outward = Vec3A::AXES[AXIS] * (density[from] - density[to]);
        // In a sheet one voxel thick the gradient cancels out, and the edge's own direction is all there is.
        let normal = downhill(from) * (1.0 - share) + downhill(to) * share + outward * 1e-3;
        let coat = self.samples.coats[if density[from] > 0.0 { from } else { to }];

        let corner = Vec3::new(x as u8 as f32, y as u8 as f32, z as u8 as f32) - 1.0;
        let position = (corner + Vec3::AXES[AXIS] * share) * self.step;
        self.numbers[slot(y, z * SIDE + x, AXIS)] = self.mesh.vertices.len() as u32;
        self.mesh.vertices.push(Vertex::new(position, normal, coat.daylight));
        self.materials.push(coat.material);
    }

    /// Adds the triangles of the cells between a layer and the next.
    fn add_triangles(&mut self, y: usize) {
        let slots: [usize; 32] = std::array::from_fn(|edge| {
            let (corner, axis) = (edge / 3, edge % 3);
            slot(y + (corner >> 1 & 1), (corner >> 2 & 1) * SIDE + (corner & 1), axis)
        });
        for z in 1..SIDE - 2 {
            let rows = [0, SIDE, 1, SIDE + 1].map(|row| self.samples.solid.0[y * SIDE + z + row]);
            let (any, all) = (rows[0] | rows[1] | rows[2] | rows[3], rows[0] & rows[1] & rows[2] & rows[3]);
            for x in set_bits((any | any >> 1) & !(all & all >> 1) & CELL_BITS) {
                let pair = |row: usize| (rows[row] >> x & 3) << (2 * row);
                let case = &CASES[(pair(0) | pair(1) | pair(2) | pair(3)) as usize];
                let numbers = &self.numbers[3 * (z * SIDE + x)..];
                // Most cells have two triangles. Writing that many each time spares the CPU a branch that it would miss.
                let (start, length) = (self.mesh.indices.len(), usize::from(case.length));
                let number = |edge: u8| numbers[slots[usize::from(edge) % 32]];
                self.mesh.indices.extend_from_slice(&[0, 1, 2, 3, 4, 5].map(|index| number(case.edges[index])));
                if length > 6 {
                    self.mesh.indices.extend(case.edges[6..length].iter().map(|&edge| number(edge)));
                }
                self.mesh.indices.truncate(start + length);
            }
        }
    }
}

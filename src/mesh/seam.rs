//! Closing the crack where a chunk meets those of the next finer level of detail (LOD), as Transvoxel does.
//!
//! On their shared face, the coarse and the fine surface end along slightly different lines. Transition cells fill the
//! sliver between them. Transvoxel gives those a thickness, and squeezes the coarse mesh to make room. Here they have
//! none, so neither side's mesh has to know of the other.

use super::crossings::crossing;
use super::{Mesh, Vertex};
use crate::grid::{CHUNK, ChunkKey, Face, Lattice, Voxel};
use crate::terrain::{SurfaceSample, Terrain};
use glam::{DVec3, IVec2, IVec3, Vec3};
use rustc_hash::FxHashMap;
use transvoxel_data::transition_cell_data::{TRANSITION_CELL_CLASS, TRANSITION_CELL_DATA, TRANSITION_VERTEX_DATA};

/// A transition cell's corners, in fine voxels: nine on its fine side, then four on its coarse side.
const CORNERS: [[i32; 2]; 13] =
    [[0, 0], [1, 0], [2, 0], [0, 1], [1, 1], [2, 1], [0, 2], [1, 2], [2, 2], [0, 0], [2, 0], [0, 2], [2, 2]];

/// The corner that each bit of a case stands for.
const CASE_CORNERS: [usize; 9] = [0, 1, 2, 5, 8, 7, 6, 3, 4];

/// The finer level's samples on a face of a chunk above level 0.
pub fn samples(key: ChunkKey, face: Face) -> Lattice {
    let across = face.normal().abs();
    let origin = key.origin() + face.normal().max(IVec3::ZERO) * key.size();
    Lattice { origin, step: key.step() / 2, size: 2 * CHUNK * (1 - across) + 1 }
}

/// The seam, relative to the chunk's origin, given the density at each of its [`samples`].
pub fn stitch(terrain: &Terrain, key: ChunkKey, face: Face, densities: &[f32]) -> Mesh {
    let lattice = samples(key, face);
    let [first, second] = [1, 2].map(|turn| IVec3::AXES[(usize::from(face.axis) + turn) % 3]);
    let mut edges = Vec::new();
    let mut numbers = FxHashMap::default();
    let mut indices = Vec::new();
    for cell in (0..CHUNK * CHUNK).map(|cell| 2 * IVec2::new(cell % CHUNK, cell / CHUNK)) {
        let sample = |corner: usize| {
            lattice.index(first * (cell.x + CORNERS[corner][0]) + second * (cell.y + CORNERS[corner][1]))
        };
        let case = (0..9).fold(0, |case, bit| case | usize::from(densities[sample(CASE_CORNERS[bit])] > 0.0) << bit);
        let class = TRANSITION_CELL_CLASS[case];
        let data = &TRANSITION_CELL_DATA[usize::from(class & 0x7f)];
        let start = indices.len();
        for &vertex in &data.vertex_index[..3 * usize::from(data.get_triangle_count())] {
            let ends = usize::from(TRANSITION_VERTEX_DATA[case][usize::from(vertex)]);
            let [a, b] = [ends >> 4 & 0xf, ends & 0xf].map(sample);
            let edge = [a.min(b), a.max(b)];
            indices.push(*numbers.entry(edge).or_insert_with(|| {
                edges.push(edge);
                edges.len() as u32 - 1
            }));
        }
        if (class & 0x80 != 0) != face.positive {
            indices[start..].reverse();
        }
    }
    if edges.is_empty() {
        return Mesh::default();
    }
    let mut mesh = Mesh { indices, ..vertices(terrain, key, &lattice, densities, &edges) };
    mesh.retain_triangles(|[a, b, c]| a != b && b != c && c != a);
    mesh
}

/// A vertex on each edge, exactly where marching cubes puts it at the level that the edge belongs to.
fn vertices(terrain: &Terrain, key: ChunkKey, lattice: &Lattice, densities: &[f32], edges: &[[usize; 2]]) -> Mesh {
    let mut positions = Vec::new();
    let mut crossings = Vec::new();
    for &edge in edges {
        let [from, to] = edge.map(|end| lattice.position(lattice.cell(end)));
        let [start, end] = edge.map(|end| Voxel::new(densities[end] / from.distance(to) as f32).density());
        let share = crossing(start, end);
        positions.push(from + (to - from) * f64::from(share));
        crossings.push(if start > 0.0 { (from, to, share) } else { (to, from, 1.0 - share) });
    }
    let surface_samples = terrain.query().surface_samples(&crossings);
    let origin = key.origin().as_dvec3();
    let vertex = |(position, (normal, surface_sample)): (&DVec3, &(Vec3, SurfaceSample))| {
        Vertex::new((position - origin).as_vec3(), (*normal).into(), surface_sample.daylight)
    };
    let mut mesh = Mesh { vertices: positions.iter().zip(&surface_samples).map(vertex).collect(), indices: Vec::new() };
    mesh.color(
        terrain,
        origin,
        &surface_samples.iter().map(|(_, surface_sample)| surface_sample.material).collect::<Vec<_>>(),
    );
    mesh
}

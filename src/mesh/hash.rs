//! Hashes of meshes and voxels that do not depend on how the work was skipped or shared out.
//!
//! Add the hashes of several pieces, wrapping, to combine them in any order.

use super::{Mesh, Vertex};
use crate::grid::{Aabb, CHUNK, ChunkKey, Mask, SIDE};
use crate::terrain::Terrain;
use glam::{DVec3, IVec3};
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128};

impl Mesh {
    /// A hash of the triangles that ignores their order, and which corner of each comes first.
    pub fn hash(&self, origin: DVec3) -> u128 {
        let seed = xxh3_64_with_seed(origin.to_array().map(f64::to_le_bytes).as_flattened(), 0);
        let hash = |vertex: &Vertex| xxh3_64_with_seed(bytemuck::bytes_of(vertex), seed);
        let vertices: Vec<_> = self.vertices.iter().map(hash).collect();
        self.indices.as_chunks::<3>().0.iter().fold(0, |sum: u128, triangle| {
            let [a, b, c] = triangle.map(|index| vertices[index as usize]);
            let corners = [a, b, c].min([b, c, a]).min([c, a, b]);
            sum.wrapping_add(xxh3_128(corners.map(u64::to_le_bytes).as_flattened()))
        })
    }
}

/// A hash of the voxels of a full-detail chunk that lie in `area`: each one's sign, and for those beside the surface
/// the density and the material's name. A chunk with no ground in the area adds nothing.
pub fn hash_voxels(terrain: &Terrain, key: ChunkKey, area: &Aabb) -> u128 {
    let lattice = key.samples();
    let [first, end] = [area.min, area.max].map(|corner| {
        (corner.ceil() - lattice.origin.as_dvec3()).as_ivec3().clamp(IVec3::ONE, IVec3::splat(SIDE as i32 - 1))
    });
    let own_end = end.min(IVec3::splat(CHUNK + 1));
    let bits = ((1u64 << own_end.x) - 1) & !((1 << first.x) - 1);
    let rows = (first.y..own_end.y).flat_map(|y| (first.z..own_end.z).map(move |z| y as usize * SIDE + z as usize));
    let row_bytes =
        |signs: &Mask| -> Vec<u8> { rows.clone().flat_map(|row| (signs.0[row] & bits).to_le_bytes()).collect() };

    let mut beside = Vec::new();
    let signs = terrain.generator().with_samples(key, |samples| {
        for index in samples.solid.ends().numbers().into_iter().map(usize::from) {
            let cell = lattice.cell(index);
            if first.cmple(cell).all() && cell.cmplt(end).all() {
                beside.extend(samples.density[index].to_le_bytes());
                if samples.solid.get(index) {
                    beside.extend(terrain.material_name(samples.surface_samples[index].material).as_bytes());
                }
            }
        }
        row_bytes(&samples.solid)
    });
    let signs = signs.unwrap_or_else(|| row_bytes(&terrain.generator().voxels(key).signs()));
    if beside.is_empty() && signs.iter().all(|&byte| byte == 0) {
        return 0;
    }
    xxh3_128(&[key.index.to_array().map(i32::to_le_bytes).as_flattened(), &signs, &beside].concat())
}

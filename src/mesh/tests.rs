//! Tests of the meshers, and the welding that other modules' tests share.

use super::*;
use crate::grid::{Aabb, ChunkKey, Mask};
use crate::terrain::tests::{CAVES, HILLS, terrain};
use crate::terrain::{Samples, Terrain};
use glam::{DVec3, IVec3};
use std::collections::HashMap;

backend_tests::stamp!(&Cpu);

/// Triangles in world coordinates, joined wherever their corners are exactly equal.
#[derive(Default)]
pub struct Welded(pub Vec<[DVec3; 3]>);

impl Welded {
    pub fn of(backend: &dyn Backend, terrain: &Terrain, keys: &[PieceKey]) -> Self {
        let mut welded = Self::default();
        build_pieces(backend, terrain, keys).iter().for_each(|piece| welded.add(&piece.ground, piece.origin));
        welded
    }

    pub fn add(&mut self, mesh: &Mesh, origin: DVec3) {
        self.0.extend(mesh.corners().map(|corners| corners.map(|vertex| origin + vertex.position.as_dvec3())));
    }

    /// The edges that are not run along as often one way as the other.
    pub fn open_edges(&self) -> Vec<[DVec3; 2]> {
        let mut balance = HashMap::new();
        for &[a, b, c] in &self.0 {
            for edge in [[a, b], [b, c], [c, a]] {
                let [from, to] = edge.map(|end| (end + 0.0).to_array().map(f64::to_bits));
                balance.entry([from.min(to), from.max(to)]).or_insert((0, edge)).0 += from.cmp(&to) as i32;
            }
        }
        balance.into_values().filter(|&(count, _)| count != 0).map(|(_, edge)| edge).collect()
    }

    /// The volume within, if the triangles close and face outwards.
    pub fn volume(&self) -> f64 {
        let start = self.0[0][0];
        self.0.iter().map(|&[a, b, c]| (a - start).dot((b - start).cross(c - start)) / 6.0).sum()
    }
}

pub fn round_corner(corner: IVec3, level: u8) -> Vec<PieceKey> {
    let parent = ChunkKey { level: level + 1, index: IVec3::ZERO };
    parent.children().map(|key| PieceKey::Chunk(ChunkKey { index: key.index + corner - 1, ..key })).collect()
}

pub fn ball(centre: DVec3, radius: f64) -> Terrain {
    let DVec3 { x, y, z } = centre;
    terrain(&format!(
        "loam.world {{ ground = false }}
        local distance = ((loam.x - {x})^2 + (loam.y - {y})^2 + (loam.z - {z})^2):sqrt()
        loam.layer('ball', {{ fill = {radius} - distance }})"
    ))
}

/// Marches a chunk that is air but for some samples.
fn march_cells(solid: impl Iterator<Item = (IVec3, f32)>) -> Welded {
    let lattice = ChunkKey { level: 0, index: IVec3::ZERO }.samples();
    Samples::with_scratch(|samples| {
        samples.solid = Mask::default();
        samples.density.fill(-1.0);
        for (cell, density) in solid {
            samples.density[lattice.index(cell)] = density;
            samples.solid.set(lattice.index(cell), density > 0.0);
        }
        let mut welded = Welded::default();
        welded.add(&march::march(samples, 1.0).0, DVec3::ZERO);
        welded
    })
}

#[test]
fn all_256_corner_cases_close_and_face_outwards() {
    for case in 0..256 {
        let corners = (0..8).filter(|corner| case >> corner & 1 == 1);
        let welded = march_cells(corners.map(|corner| (IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2) + 9, 1.0)));
        assert_eq!(welded.open_edges(), [] as [[DVec3; 2]; 0], "case {case}");
        assert!(if case == 0 { welded.0.is_empty() } else { welded.volume() > 0.16 }, "case {case}");
    }
}

#[test]
fn random_voxels_close_with_no_collapsed_triangle() {
    let mut random = fastrand::Rng::with_seed(1);
    let cells = (0..31 * 31 * 31).map(|index| IVec3::new(index % 31, index / 31 % 31, index / 961) + 2);
    let welded = march_cells(cells.map(|cell| (cell, [0.0, 60.0, -60.0, 0.01][random.usize(..4)])));
    assert!(welded.open_edges().is_empty());
    assert!(welded.0.iter().all(|&[a, b, c]| (b - a).cross(c - a) != DVec3::ZERO));
}

#[test]
fn turf_covers_as_much_at_every_level() {
    let terrain = terrain(&format!("{HILLS}{CAVES}"));
    let share = |level: u8| {
        let chunks = 8 >> level;
        let keys = (0..chunks * chunks * 4).map(|i| IVec3::new(i / 4 % chunks, i % 4 - 2, i / 4 / chunks));
        let keys: Vec<_> = keys.map(|index| PieceKey::Chunk(ChunkKey { level, index })).collect();
        let vertices: Vec<_> = Cpu.ground(&terrain, &keys).into_iter().flat_map(|mesh| mesh.vertices).collect();
        let lit = || vertices.iter().filter(|vertex| vertex.normal[3] == 127);
        lit().filter(|vertex| vertex.color == [0x5c, 0x9e, 0x3a, 0]).count() as f64 / lit().count() as f64
    };
    let near = share(0);
    let far = share(3);
    assert!(near > 0.5 && (near - far).abs() < 0.12, "{near} near, {far} far");
}

#[test]
fn simplified_and_clipped_meshes_still_meet() {
    let pieces = build_pieces(&Cpu, &ball(DVec3::splat(0.3), 25.0), &round_corner(IVec3::ZERO, 0));
    let mut simplified = Welded::default();
    let mut halves = Welded::default();
    for piece in &pieces {
        simplified.add(&piece.ground.simplified(0.25, 0.5), piece.origin);
        for (west, east) in [(-99.0, 7.0), (7.0, 99.0)] {
            let mut half = piece.ground.clone();
            half.clip(
                piece.origin,
                &Aabb { min: DVec3::splat(-99.0).with_x(west), max: DVec3::splat(99.0).with_x(east) },
            );
            assert!(
                half.vertices.iter().all(|it| (west..=east).contains(&(piece.origin.x + f64::from(it.position.x))))
            );
            halves.add(&half, piece.origin);
        }
    }
    let triangles: usize = pieces.iter().map(|piece| piece.ground.triangles()).sum();
    assert!(simplified.open_edges().is_empty() && simplified.0.len() <= triangles / 4);
    assert!(halves.open_edges().is_empty() && halves.0.len() == triangles);
}

#[test]
fn a_mesh_s_hash_ignores_only_order() {
    let Piece { ground, origin, .. } =
        build_pieces(&Cpu, &ball(DVec3::ZERO, 9.0), &round_corner(IVec3::ZERO, 0)).remove(0);
    let changed = |change: fn(&mut Mesh)| {
        let mut mesh = ground.clone();
        change(&mut mesh);
        mesh.hash(origin) != ground.hash(origin)
    };
    assert!(!changed(|mesh| mesh.indices.rotate_left(9)) && !changed(|mesh| mesh.indices[..3].rotate_left(1)));
    assert!(changed(|mesh| mesh.indices.swap(0, 1)) && changed(|mesh| mesh.vertices[0].color[0] ^= 1));
    assert_ne!(ground.hash(origin), ground.hash(origin + 32.0));
}

#[test]
fn a_ravine_is_lit_and_a_cave_is_dark() {
    let daylight_at_the_bottom = |hollow: &str| {
        let terrain = terrain(&format!("loam.layer('hollow', {{ carve = {hollow} }})"));
        let key = PieceKey::Chunk(ChunkKey { level: 0, index: IVec3::new(0, -2, 0) });
        Cpu.ground(&terrain, &[key])[0].vertices.iter().map(|vertex| vertex.normal[3]).max()
    };
    assert_eq!(daylight_at_the_bottom("(5 - (loam.x - 9):abs()):min(loam.y + 50)"), Some(100));
    assert_eq!(daylight_at_the_bottom("5 - (loam.y + 50):abs()"), Some(0));
}

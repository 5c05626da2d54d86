//! The exposed faces of a globe's prisms.
//!
//! At full detail every face belongs to one cell, so faces meet edge to edge, and a globe's ground is watertight.
//! Further off, a side is as tall as the step that it makes.

mod footprint;
mod merge;
mod mesher;
#[cfg(test)]
mod tests;

pub use merge::merged;

use super::{Mesh, Piece, PieceKey};
use crate::grid::{Cells, HexGrid, Patch, PrismKey};
use crate::terrain::{HexColumns, Object, Plot, Slab, Spot, SurfaceSample, Terrain};
use footprint::Footprint;
use glam::DVec3;
use mesher::PrismMesher;
use xxhash_rust::xxh3::xxh3_128;

/// What the vertices of a chunk's meshes are relative to. It has whole coordinates.
fn origin(grid: HexGrid, key: PrismKey) -> DVec3 {
    let altitude = key.altitudes().into_iter().min_by_key(|altitude| altitude.abs()).unwrap_or(0);
    (key.patch.cap(grid).0 * (grid.radius + f64::from(altitude))).round()
}

/// Accepts columns by their feet.
pub type Keep<'a> = &'a dyn Fn(DVec3) -> bool;

/// The ground, water and objects of some of a chunk's columns. It is empty if the ground is smooth.
pub fn piece(terrain: &Terrain, key: PrismKey, keep: Keep) -> Piece {
    let mut water = Mesh::default();
    let empty = Piece::empty(PieceKey::Prisms(key), DVec3::ZERO);
    let Cells::Prisms(grid) = terrain.cells() else { return empty };
    let slab = Slab::of(terrain, key);
    let mut objects = objects(terrain, grid, slab.as_ref(), key);
    objects.retain(|object| keep(terrain.space().point(object.at).foot));
    let origin = origin(grid, key);
    let Some(slab) = slab else { return Piece { origin, objects, ..empty } };
    let (ground, waters) = mesh_faces(&slab, key, keep);
    let mut flooded = 0;
    for (number, (mesher, &(index, _))) in waters.into_iter().zip(&slab.waters).enumerate() {
        let faces = mesher.finish_water(terrain, &slab, index);
        flooded += if number < slab.natural_waters { 0 } else { faces.vertices.len() };
        water.append(faces);
    }
    Piece { origin, ground: ground.finish_ground(terrain, &slab), water, flooded, objects, ..empty }
}

/// A hash of the places and materials of the solid cells that meet air, from which all others follow. Combine by adding.
pub fn hash_cells(terrain: &Terrain, key: PrismKey, keep: Keep) -> u128 {
    let Some(slab) = Slab::of(terrain, key) else { return 0 };
    let cells = mesh_faces(&slab, key, keep).0.cells;
    let (surface_samples, _) = slab.hex_columns.paint(terrain.query(), &cells, slab.rise.into());
    let hash = |(cell, surface_sample): (&Spot, SurfaceSample)| {
        let place = slab.hex_columns.spokes[cell.column].extend(cell.altitude).to_array().map(f64::to_le_bytes);
        xxh3_128(&[place.as_flattened(), terrain.material_name(surface_sample.material).as_bytes()].concat())
    };
    cells.iter().zip(surface_samples).map(hash).fold(0, u128::wrapping_add)
}

/// The objects that meet the ground in a chunk, set down on its prisms. One with no ground may still have a roof in it.
fn objects(terrain: &Terrain, grid: HexGrid, slab: Option<&Slab>, key: PrismKey) -> Vec<Object> {
    let patch = key.patch;
    let altitude = |anchor: DVec3| anchor.length() - grid.radius;
    let settle = |anchor: DVec3| {
        let column = HexColumns::index(patch.local_at(grid, anchor)).filter(|_| patch.level > 0);
        let ends = slab
            .zip(column)
            .into_iter()
            .flat_map(|(slab, column)| slab.solids.of(column))
            .flat_map(|run| [run.low, run.high]);
        let rises =
            ends.map(|end| f64::from(end) - altitude(anchor)).filter(|rise| rise.abs() < f64::from(2 << patch.level));
        Some(anchor.normalize() * rises.min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0))
    };
    let scatterer = terrain.scatterer();
    in_plot(terrain, key, |plot| match slab {
        Some(_) => scatterer.objects_of(&Plot { settle: &settle, ..plot }),
        None => scatterer.unscattered(&plot),
    })
}

/// Finds objects in a chunk's plot, which leaves them where they are.
pub(super) fn in_plot(terrain: &Terrain, key: PrismKey, find: impl FnOnce(Plot) -> Vec<Object>) -> Vec<Object> {
    let Cells::Prisms(grid) = terrain.cells() else { return Vec::new() };
    let patch = key.patch;
    let [bottom, top] = key.altitudes().map(f64::from);
    // A top at a slab's upper limit is that slab's, whichever way the anchor on it was rounded.
    let owns = |anchor: DVec3| {
        let altitude = anchor.length() - grid.radius;
        (bottom..top).contains(&(altitude - 0.01)) && Patch::containing(grid, anchor, patch.level) == patch
    };
    let [lowest, highest] = terrain.blueprint().world.altitude.map(f64::from);
    let bounds = patch.bounds(grid, [bottom.max(lowest - 1.0), top.min(highest + 1.0) + 0.1]);
    find(Plot { bounds, level: patch.level, owns: &owns, settle: &|_| Some(DVec3::ZERO) })
}

/// The faces of the ground, and of each of the slab's waters.
fn mesh_faces(slab: &Slab, key: PrismKey, keep: Keep) -> (PrismMesher, Vec<PrismMesher>) {
    let grid = slab.grid;
    let mut footprint = Footprint::default();
    let mut ground = PrismMesher::new(grid, key);
    let mut waters: Vec<_> = slab.waters.iter().map(|_| PrismMesher::new(grid, key)).collect();
    for (column, local) in HexColumns::locals().enumerate() {
        let is_cut = key.cuts.contains(local);
        if !(is_cut || key.patch.owns(grid, local))
            || !keep(slab.hex_columns.point(Spot { column, altitude: 0.0 }).foot)
        {
            continue;
        }
        if is_cut {
            footprint.cut(&slab.hex_columns, column, local)
        } else {
            footprint.whole(&slab.hex_columns, column)
        }
        ground.add_ground(slab, &footprint, column);
        for (mesher, (_, runs)) in waters.iter_mut().zip(&slab.waters) {
            mesher.add_water(slab, runs, &footprint, column);
        }
    }
    (ground, waters)
}

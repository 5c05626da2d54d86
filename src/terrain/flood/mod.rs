//! The water that flooding digs let in. It is no simulation, but a function of the terrain and its edits.
//!
//! The world is taken as columns of cells a metre tall: the samples of smooth ground, or the prisms. A *gap* is a run of
//! cells in one column that hold neither ground nor natural water. An *inlet* is a cell inside a flooding brush that
//! touches natural water. A [`Flood`] is a flood fill over gaps from the inlets of one tile, within a disc round that
//! tile. The water at a place is the highest of the floods that reach it.
//!
//! So a place depends only on the edits within two discs' radii of it, and a world with no flooding edit pays nothing.

mod fill;
mod flooded_tile;
mod gaps;
mod inlets;
#[cfg(test)]
pub mod tests;
mod tiling;

pub use flooded_tile::{FloodMap, FloodRun};
pub(super) use tiling::Tiling;

use super::Terrain;
use crate::grid::{Aabb, Point};
use crate::region::{Product, StoreKey};
use fill::Flood;
use flooded_tile::FloodedTile;
use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Arc;
use tiling::{Disc, Tile};

/// The metres from an inlet out to which its water is sure to run. Its disc is wider by the radius of its tile.
const REACH: f64 = 128.0;

/// No flood runs further from the centre of its tile, in metres. The widest tiles, on a globe, have a radius of 52 m.
const FARTHEST: f64 = REACH + 56.0;

/// The coarsest level of detail that shows floods. Its cells are 16 m wide, and a view has it out to about 1 km.
pub const COARSEST_FLOODED: u8 = 4;

/// A terrain's floods. [`Terrain::floods`] gives them.
#[derive(Clone, Copy)]
pub struct Floods<'a> {
    terrain: &'a Terrain,
    tiling: &'a dyn Tiling,
}

impl Terrain {
    /// Its floods. A terrain with coarse maps has none, since they are found at full detail.
    pub fn floods(&self) -> Floods<'_> {
        Floods { terrain: self, tiling: self.cells.tiling() }
    }
}

impl Floods<'_> {
    /// The floods that a piece at some level of detail shows, given a box round its samples.
    pub fn shown_in(self, bounds: &Aabb, level: u8) -> FloodMap {
        let mut flooded = FxHashMap::<Tile, Vec<Arc<FloodedTile>>>::default();
        if level <= COARSEST_FLOODED && self.may_reach(bounds) {
            for (_, flood) in self.reaching(self.disc_under(bounds)) {
                for (&tile, flooded_tile) in
                    flood.flooded.iter().filter(|(_, flooded_tile)| flooded_tile.bounds.touches(bounds))
                {
                    flooded.entry(tile).or_default().push(flooded_tile.clone());
                }
            }
        }
        let flooded = flooded.into_iter().map(|(tile, flooded)| (tile, FloodedTile::highest(flooded))).collect();
        FloodMap { cells: self.terrain.cells, flooded }
    }

    /// The flooded runs of the columns that decide what is over a foot: its prism's, or the corners of its cell.
    pub fn over(self, foot: DVec3) -> SmallVec<[FloodRun; 4]> {
        let mut runs = SmallVec::new();
        if self.is_possible()
            && self.terrain.edits.may_flood(&self.shaft(Disc { centre: foot, radius: 2.0 * FARTHEST }))
        {
            for columns in self.tiling.deciding(foot).chunk_by(|&a, &b| self.tiling.tile(a) == self.tiling.tile(b)) {
                let tile = self.tiling.tile(columns[0]);
                let Some(flooded_tile) = self.flooded_tile(tile) else { continue };
                runs.extend(columns.iter().flat_map(|&column| flooded_tile.of(tiling::place(tile, column))).copied());
            }
        }
        runs
    }

    /// Boxes round all the flooded cells that differ under the edits of an `earlier` terrain with the same blueprint.
    /// Those outside the box that `wanted` gives may be left out.
    pub fn changed_since(self, earlier: &Terrain, wanted: impl FnOnce() -> Aabb) -> Vec<Aabb> {
        let earlier = earlier.floods();
        if !self.is_possible() && !earlier.is_possible() {
            return Vec::new();
        }
        let Some(edited) = self.terrain.edits.differences(&earlier.terrain.edits) else { return Vec::new() };
        let mut area = self.disc_under(&edited).grown(2.0);
        // Edits that are spread this wide may lie far out of sight.
        if area.radius > FARTHEST {
            let seen = self.disc_under(&wanted());
            area = if seen.radius < area.radius { seen } else { area };
        }
        // The earlier floods come first, while they are still the latest in the store.
        let mut before: FxHashMap<_, _> = earlier.reaching(area).into_iter().collect();
        let none = Arc::<Flood>::default();
        let mut boxes = Vec::new();
        for (tile, after) in self.reaching(area) {
            boxes.extend(self.differences(before.remove(&tile).as_ref().unwrap_or(&none), &after));
        }
        boxes.extend(before.values().flat_map(|gone| self.differences(gone, &none)));
        boxes
    }

    /// For each tile, a box round the runs that only one of two floods has.
    fn differences(self, a: &Arc<Flood>, b: &Arc<Flood>) -> Vec<Aabb> {
        if Arc::ptr_eq(a, b) {
            return Vec::new();
        }
        let only = |ours: &Flood, theirs: &Flood| -> Vec<_> {
            let differing = |(&tile, flooded_tile): (&Tile, &Arc<FloodedTile>)| {
                let other = theirs.flooded.get(&tile);
                let is_shared = |run: &FloodRun| other.is_some_and(|other| other.of(run.place.into()).contains(run));
                let runs: Vec<_> = flooded_tile.runs.iter().copied().filter(|run| !is_shared(run)).collect();
                (!runs.is_empty()).then(|| self.bounds_of(tile, &runs))
            };
            ours.flooded.iter().filter_map(differing).collect()
        };
        [only(a, b), only(b, a)].concat()
    }

    /// A box round some runs of a tile, and the cells over and under them.
    fn bounds_of(self, tile: Tile, runs: &[FloodRun]) -> Aabb {
        let ends = |run: &FloodRun| {
            let foot = self.tiling.foot(tiling::column(tile, run.place.into()));
            [run.low - 1, run.high].map(|end| self.terrain.space().position(Point { foot, altitude: end.into() }))
        };
        Aabb::enclosing(runs.iter().flat_map(ends))
    }

    /// All the floods of a tile together, unless no edit is near.
    fn flooded_tile(self, tile: Tile) -> Option<Arc<FloodedTile>> {
        let disc = self.tiling.disc(tile);
        let stamp = self.terrain.edits.stamp(&self.shaft(disc.grown(2.0 * FARTHEST + 2.0 * disc.radius)));
        let compute = || {
            let floods = self.reaching(disc);
            let flooded = floods.iter().filter_map(|(_, flood)| flood.flooded.get(&tile).cloned());
            Arc::unwrap_or_clone(FloodedTile::highest(flooded.collect()))
        };
        (stamp != 0)
            .then(|| self.terrain.store().get_or_compute(self.key(Product::FloodedTile, tile, 0, stamp), compute))
    }

    /// The floods whose discs meet an area, each with its tile.
    fn reaching(self, area: Disc) -> Vec<(Tile, Arc<Flood>)> {
        let tiles = self.inlets_near(area.grown(REACH));
        tiles.into_iter().map(|(tile, inlets)| (tile, self.flood(tile, &inlets))).collect()
    }

    fn is_possible(self) -> bool {
        let Terrain { edits, blueprint, program, .. } = self.terrain;
        edits.has_flooding() && !blueprint.waters.is_empty() && program.coarsening.level == 0
    }

    fn may_reach(self, bounds: &Aabb) -> bool {
        self.is_possible() && self.terrain.edits.may_flood(&self.shaft(self.disc_under(bounds).grown(2.0 * FARTHEST)))
    }

    fn disc_under(self, bounds: &Aabb) -> Disc {
        let Aabb { min, max } = self.terrain.space().feet(bounds);
        Disc { centre: min.midpoint(max), radius: min.distance(max) / 2.0 }
    }

    /// A box round all of the world that lies over and under a disc.
    fn shaft(self, disc: Disc) -> Aabb {
        let space = self.terrain.space();
        let altitudes = self.altitudes().map(|altitude| altitude.max(-space.curvature_radius()));
        space.above(&Aabb::around(disc.centre, DVec3::splat(disc.radius)), altitudes)
    }

    fn altitudes(self) -> [f64; 2] {
        self.terrain.blueprint.world.altitude.map(f64::from)
    }

    /// The name in the store of something about a tile, under the edits with some stamp.
    fn key(self, product: Product, tile: Tile, slab: i32, stamp: u64) -> StoreKey {
        let fingerprint = self.terrain.program.fingerprints.columns ^ u128::from(stamp);
        let at = IVec3::from((tile.index, slab * 8 + i32::from(tile.root)));
        StoreKey { product, fingerprint, level: tile.level, tile: at.into() }
    }
}

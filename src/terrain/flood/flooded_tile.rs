//! Flooded water as runs of cells, tile by tile.

use super::tiling::{self, Tile};
use crate::grid::{Aabb, Cells, Column};
use crate::region::Stored;
use crate::terrain::water::WaterColumn;
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A gap that water has run into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloodRun {
    pub(super) place: u16,
    /// The index among the blueprint's waters of the one that it came from.
    pub body: u16,
    /// The gap's lowest cell, and the one above its highest. It ends one cell above the level at the most.
    pub low: i32,
    pub high: i32,
    pub level: f32,
}

impl FloodRun {
    /// Whether the gap goes on above the level. If not, the water reaches its roof.
    pub fn has_surface(self) -> bool {
        self.level < self.high as f32
    }

    /// The altitudes at which it fills air. Smooth ground begins somewhere between the lowest cell and the one below.
    pub fn filled(self, cells: Cells) -> WaterColumn {
        let floor = (self.low - 1) as f32 + cells.grain() as f32;
        WaterColumn { level: self.level.min(self.high as f32), floor, extent: 1.0 }
    }
}

/// The flooded runs of a tile.
#[derive(Clone)]
pub struct FloodedTile {
    /// By place, and then from the bottom up.
    pub runs: Vec<FloodRun>,
    pub bounds: Aabb,
}

impl FloodedTile {
    /// Of the runs that fill one gap, the highest stays.
    pub fn new(bounds: Aabb, mut runs: Vec<FloodRun>) -> Self {
        let gap = |run: &FloodRun| (run.place, run.low);
        runs.sort_unstable_by(|a, b| gap(a).cmp(&gap(b)).then(b.level.total_cmp(&a.level)).then(b.body.cmp(&a.body)));
        runs.dedup_by_key(|run| gap(run));
        runs.shrink_to_fit();
        Self { runs, bounds }
    }

    /// One tile of several floods, together.
    pub fn highest(flooded: Vec<Arc<Self>>) -> Arc<Self> {
        if let [only] = &flooded[..] {
            return only.clone();
        }
        let bounds = flooded.iter().fold(Aabb::enclosing([]), |all, flooded_tile| all.union(flooded_tile.bounds));
        Arc::new(Self::new(bounds, flooded.iter().flat_map(|flooded_tile| &flooded_tile.runs).copied().collect()))
    }

    pub fn of(&self, place: usize) -> &[FloodRun] {
        let rest = &self.runs[self.runs.partition_point(|run| usize::from(run.place) < place)..];
        &rest[..rest.iter().take_while(|run| usize::from(run.place) == place).count()]
    }
}

impl Stored for FloodedTile {
    fn bytes(&self) -> usize {
        self.runs.bytes()
    }
}

/// The flooded water in and round a box.
pub struct FloodMap {
    pub(super) cells: Cells,
    pub(super) flooded: FxHashMap<Tile, Arc<FloodedTile>>,
}

impl FloodMap {
    pub fn is_empty(&self) -> bool {
        self.flooded.is_empty()
    }

    /// A hash of all its water, or 0 if it has none.
    pub fn stamp(&self) -> u64 {
        let of_tile = |(tile, flooded_tile): (&Tile, &Arc<FloodedTile>)| {
            let mut hasher = FxHasher::default();
            tile.hash(&mut hasher);
            flooded_tile
                .runs
                .iter()
                .for_each(|run| (run.place, run.low, run.high, run.level.to_bits()).hash(&mut hasher));
            hasher.finish()
        };
        self.flooded.iter().map(of_tile).fold(0, u64::wrapping_add)
    }

    /// The runs of a column at full detail, from the bottom up. A flat world's columns are its whole x and z in root 0.
    pub fn of(&self, column: Column) -> &[FloodRun] {
        let tile = self.cells.tiling().tile(column);
        self.flooded.get(&tile).map_or(&[], |flooded_tile| flooded_tile.of(tiling::place(tile, column)))
    }
}

//! Which cells hold ground, natural water or neither, read a block at a time.

use super::Floods;
use super::tiling::{self, PLACES, Tile, bits};
use crate::blueprint::Water;
use crate::grid::{Aabb, CHUNK, Column, Point};
use crate::region::{Product, Stored};
use crate::terrain::water::WaterColumn;
use crate::terrain::{Columns, Run, Terrain};
use glam::IVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Arc;

/// The natural water of a tile.
#[derive(Default)]
pub struct Waters {
    pub pools: Vec<Pool>,
    /// The lowest floor and the highest level among them.
    pub altitudes: [f32; 2],
}

/// One of the blueprint's waters in a column where it stands.
#[derive(Clone, Copy)]
pub struct Pool {
    pub place: u16,
    /// Its index among the blueprint's.
    pub body: u16,
    pub water: WaterColumn,
}

impl Waters {
    /// `indices` gives the number among the columns of each of the tile's places.
    pub fn of(terrain: &Terrain, columns: &Columns, indices: &[usize]) -> Self {
        let mut pools = Vec::new();
        for (body, water_columns) in (0..).zip(terrain.water_columns(columns)).filter(|(_, it)| it.is_present()) {
            let all = (0..).zip(indices).map(|(place, &index)| Pool { place, body, water: water_columns.at(index) });
            pools.extend(all.filter(|Pool { water, .. }| water.extent > 0.0 && water.floor < water.level));
        }
        let widen = |[low, high]: [f32; 2], pool: &Pool| [low.min(pool.water.floor), high.max(pool.water.level)];
        Self { altitudes: pools.iter().fold([f32::MAX, f32::MIN], widen), pools }
    }
}

impl Stored for Waters {
    fn bytes(&self) -> usize {
        self.pools.bytes()
    }
}

/// The air in one slab of a tile.
pub struct Air {
    /// For each place, a bit for each cell, the lowest first.
    pub cells: Vec<u32>,
    /// See [`Voxels::floors`](crate::terrain::Voxels::floors). Prisms have none.
    pub floors: FxHashMap<IVec3, f32>,
}

/// The same, with the cells of it that hold no natural water.
struct Block {
    air: Air,
    dry: Vec<u32>,
    /// A box round all that it depends on, and the stamp of that.
    source: (Aabb, u64),
}

impl Stored for Block {
    fn bytes(&self) -> usize {
        self.air.cells.bytes() + self.dry.bytes() + self.air.floors.capacity() * size_of::<(IVec3, f32)>()
    }
}

impl Floods<'_> {
    pub(super) fn waters(self, tile: Tile) -> Arc<Waters> {
        let key = self.key(Product::FloodWaters, tile, 0, 0);
        self.terrain.store().get_or_compute(key, || self.tiling.waters(self.terrain, tile))
    }

    /// A box round a slab of a tile, and the cells that touch it.
    pub(super) fn block_bounds(self, tile: Tile, slab: i32) -> Aabb {
        self.tiling.bounds(tile, [slab * CHUNK - 1, (slab + 1) * CHUNK + 1].map(f64::from))
    }

    /// The metres above the altitude `n` at which cell `n` is sampled.
    pub(super) fn lift(self) -> f32 {
        self.terrain.cells.sample_altitude(0.0) as f32
    }

    fn block(self, tile: Tile, slab: i32) -> Arc<Block> {
        let bounds = self.block_bounds(tile, slab);
        let stamp = self.terrain.edits.stamp(&bounds);
        self.terrain.store().get_or_compute(self.key(Product::FloodBlock, tile, slab, stamp), || {
            let air = self.tiling.air(self.terrain, tile, slab);
            let mut dry = air.cells.clone();
            for pool in &self.waters(tile).pools {
                dry[usize::from(pool.place)] &= !bits(self.tiling.held(pool.water), slab);
            }
            Block { air, dry, source: (bounds, stamp) }
        })
    }

    /// The height of the land at each of a tile's places, as the mods made it. Where there is none, the world's bottom.
    fn ground(self, tile: Tile) -> Arc<Vec<f32>> {
        self.terrain.store().get_or_compute(self.key(Product::FloodGround, tile, 0, 0), || {
            let world = &self.terrain.blueprint.world;
            if !world.ground {
                return vec![world.altitude[0]; PLACES];
            }
            let point = |place| Point { foot: self.tiling.foot(tiling::column(tile, place)), altitude: 0.0 };
            self.terrain.river_beds(&(0..PLACES).map(point).collect::<Vec<_>>())
        })
    }
}

/// Reads gaps, and keeps the blocks that it has needed.
pub struct GapReader<'a> {
    floods: Floods<'a>,
    blocks: FxHashMap<(Tile, i32), Arc<Block>>,
    grounds: FxHashMap<Tile, Arc<Vec<f32>>>,
    /// The world's lowest cell.
    pub bottom: i32,
}

impl<'a> GapReader<'a> {
    pub fn new(floods: Floods<'a>) -> Self {
        let bottom = floods.altitudes()[0].floor() as i32;
        Self { floods, blocks: FxHashMap::default(), grounds: FxHashMap::default(), bottom }
    }

    /// The boxes that its answers have depended on, each with its stamp.
    pub fn sources(&self) -> Vec<(Aabb, u64)> {
        self.blocks.values().map(|block| block.source).collect()
    }

    /// The gaps of a column that have any of some cells, from the bottom up. They are cut off under the cell `ceiling`.
    pub fn gaps(&mut self, column: Column, cells: Run, ceiling: i32) -> SmallVec<[Run; 2]> {
        let mut gaps = SmallVec::new();
        let first = cells.low.max(self.bottom);
        let end = cells.high.min(ceiling);
        let mut cell = self.seek(column, first, end, true);
        while cell < end {
            let low = if cell == first { self.lowest_of_gap(column, cell) } else { cell };
            let high = self.seek(column, cell, ceiling, false);
            gaps.push(Run { low, high });
            cell = self.seek(column, high, end, true);
        }
        gaps
    }

    /// Whether a cell has no ground, though it may have water.
    pub fn is_air(&mut self, column: Column, cell: i32) -> bool {
        let (block, place) = self.block(column, cell);
        block.air.cells[place] >> cell.rem_euclid(CHUNK) & 1 == 1
    }

    /// Whether a gap has natural water under it, or the void under the world.
    pub fn is_bottomless(&mut self, column: Column, gap: Run) -> bool {
        self.is_air(column, gap.low - 1)
    }

    /// The altitude that water must be higher than to stand in a gap: just over the surface of smooth ground, or else
    /// where the lowest cell is sampled.
    pub fn bed(&mut self, column: Column, gap: Run) -> f32 {
        let lift = self.floods.lift();
        let under = gap.low - 1;
        let (block, _) = self.block(column, under);
        let corner = IVec3::new(column.at.x, under, column.at.y).rem_euclid(IVec3::splat(CHUNK));
        let rise = block.air.floors.get(&corner);
        rise.map_or(gap.low as f32 + lift, |rise| under as f32 + (rise + Water::SAME_LEVEL).min(1.0))
    }

    /// The height of the unedited land.
    pub fn ground(&mut self, column: Column) -> f32 {
        let tile = self.floods.tiling.tile(column);
        self.grounds.entry(tile).or_insert_with(|| self.floods.ground(tile))[tiling::place(tile, column)]
    }

    /// The first cell from `cell` up that is in a gap, or else that is in none. It is at least `end` if none is under that.
    fn seek(&mut self, column: Column, mut cell: i32, end: i32, is_dry: bool) -> i32 {
        while cell < end {
            let (block, place) = self.block(column, cell);
            let within = cell.rem_euclid(CHUNK);
            let wanted = (if is_dry { block.dry[place] } else { !block.dry[place] }) >> within;
            if wanted != 0 {
                return end.min(cell + wanted.trailing_zeros() as i32);
            }
            cell += CHUNK - within;
        }
        end
    }

    fn lowest_of_gap(&mut self, column: Column, mut cell: i32) -> i32 {
        while cell >= self.bottom {
            let (block, place) = self.block(column, cell);
            let within = cell.rem_euclid(CHUNK);
            let blocked = !block.dry[place] << (CHUNK - 1 - within);
            if blocked != 0 {
                return self.bottom.max(cell + 1 - blocked.leading_zeros() as i32);
            }
            cell -= within + 1;
        }
        self.bottom
    }

    /// The block that has a cell, and the column's place in it.
    fn block(&mut self, column: Column, cell: i32) -> (&Block, usize) {
        let tile = self.floods.tiling.tile(column);
        let slab = cell.div_euclid(CHUNK);
        (self.blocks.entry((tile, slab)).or_insert_with(|| self.floods.block(tile, slab)), tiling::place(tile, column))
    }
}

//! The flood fill from one tile's inlets.
//!
//! It is breadth first, and a gap keeps the level of the water that comes first. So beside a river that falls, each gap
//! has the level of its nearest inlet. The neighbouring tiles' inlets take part as *rivals*: what they reach first is
//! left to their own floods.
//!
//! Water that runs out over open land would end in a wall at the edge of the disc, or beside lower water. So such land
//! is searched first, and is left dry if it *drains*.

use super::flooded_tile::{FloodRun, FloodedTile};
use super::gaps::GapReader;
use super::inlets::Inlet;
use super::tiling::{self, Disc, Tile, first_cell_from};
use super::{FARTHEST, Floods, REACH};
use crate::cancel;
use crate::grid::{Aabb, Column};
use crate::region::{Product, Stored};
use crate::terrain::Run;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::Arc;

/// The tallest wall in which the water of a sea or a lake may end on open land, in metres. A flowing river's may have none.
const TALLEST_WALL: f32 = 10.0;

/// Dug ground counts as open land only if the land there lay this many metres under the level. Less than that is the
/// lip of a river, whose level differs a little from one column to the next.
const LIP: f32 = 0.5;

/// The most gaps that one fill takes, the nearest first. Its disc has about 70,000 columns, so only a maze of caves has as
/// many. It keeps a flood small enough for the store to hold.
const MOST_GAPS: usize = 400_000;

/// The water that one tile's inlets let in.
#[derive(Default)]
pub struct Flood {
    pub flooded: FxHashMap<Tile, Arc<FloodedTile>>,
    /// What it was made from: its seeds, and the boxes that it read, each with its stamp.
    seeds: Vec<FillSeed>,
    sources: Vec<(Aabb, u64)>,
}

impl Stored for Flood {
    fn bytes(&self) -> usize {
        self.flooded.values().map(|flooded_tile| flooded_tile.bytes()).sum::<usize>()
            + self.seeds.bytes()
            + self.sources.bytes()
    }
}

#[derive(Clone, Copy, PartialEq)]
struct FillSeed {
    inlet: Inlet,
    is_rival: bool,
}

impl Floods<'_> {
    /// The last flood that was found for a tile serves until an edit reaches something that it read.
    pub(super) fn flood(self, tile: Tile, inlets: &[Inlet]) -> Arc<Flood> {
        let store = self.terrain.store();
        let edits = &self.terrain.edits;
        let disc = self.tiling.disc(tile);
        let seeds = self.seeds(tile, inlets);
        let latest = self.key(Product::Flood, tile, 0, 0);
        let still_holds = |flood: &Arc<Flood>| {
            flood.seeds == seeds && flood.sources.iter().all(|(bounds, stamp)| edits.stamp(bounds) == *stamp)
        };
        if let Some(flood) = store.get(latest).filter(still_holds) {
            return flood;
        }
        let stamp = edits.stamp(&self.shaft(Disc { radius: FARTHEST + 2.0 * disc.radius, ..disc }));
        let flood =
            store.get_or_compute(self.key(Product::Flood, tile, 0, stamp), || self.fill(disc.grown(REACH), seeds));
        store.insert(latest, &flood);
        flood
    }

    /// A tile's inlets, and those of its neighbours that have the same water at other levels, in their order.
    fn seeds(self, tile: Tile, inlets: &[Inlet]) -> Vec<FillSeed> {
        let blueprint = &self.terrain.blueprint;
        let mut levels: Vec<_> = inlets.iter().map(|inlet| (inlet.body, inlet.level)).collect();
        levels.dedup();
        levels.retain(|&(body, _)| {
            let range = blueprint.graph.range(blueprint.waters[usize::from(body)].level);
            range.low < range.high
        });
        let mut seeds: Vec<_> = inlets.iter().map(|&inlet| FillSeed { inlet, is_rival: false }).collect();
        if !levels.is_empty() {
            let is_rival = |inlet: &&Inlet| {
                levels.iter().any(|&(body, _)| body == inlet.body) && !levels.contains(&(inlet.body, inlet.level))
            };
            for (_, others) in self.inlets_near(self.tiling.disc(tile)) {
                seeds.extend(others.iter().filter(is_rival).map(|&inlet| FillSeed { inlet, is_rival: true }));
            }
            seeds.sort_by(|a, b| a.inlet.order(&b.inlet));
        }
        seeds
    }

    fn fill(self, disc: Disc, seeds: Vec<FillSeed>) -> Flood {
        let mut reader = GapReader::new(self);
        let mut runs = FxHashMap::<Tile, Vec<FloodRun>>::default();
        for seeds in seeds.chunk_by(|a, b| a.inlet.body == b.inlet.body) {
            let Inlet { body, level: highest, .. } = seeds[0].inlet;
            let is_flowing = self.terrain.blueprint.waters[usize::from(body)].current.is_some();
            let fill = Fill {
                floods: self,
                reader: &mut reader,
                disc,
                ceiling: first_cell_from(highest, self.lift()) + 1,
                tallest_wall: if is_flowing { 0.0 } else { TALLEST_WALL },
                drained: FxHashMap::default(),
            };
            for Wet { column, gap, level } in fill.spread(seeds) {
                let tile = self.tiling.tile(column);
                let place = tiling::place(tile, column) as u16;
                let high = gap.high.min(first_cell_from(level, self.lift()) + 1);
                runs.entry(tile).or_default().push(FloodRun { place, body, low: gap.low, high, level });
            }
        }
        let flooded_tile =
            |(tile, runs): (Tile, Vec<_>)| (tile, Arc::new(FloodedTile::new(self.bounds_of(tile, &runs), runs)));
        Flood { flooded: runs.into_iter().map(flooded_tile).collect(), seeds, sources: reader.sources() }
    }
}

/// A gap, with the level of some water that stands in it, or would.
#[derive(Clone, Copy)]
struct Wet {
    column: Column,
    gap: Run,
    level: f32,
}

/// The fill of one of the blueprint's waters.
struct Fill<'a, 'r> {
    floods: Floods<'a>,
    reader: &'r mut GapReader<'a>,
    disc: Disc,
    /// Gaps are cut off under this cell, which leaves one above the highest level.
    ceiling: i32,
    tallest_wall: f32,
    /// Whether open land drains, by its column, its gap's lowest cell and the bits of a level.
    drained: FxHashMap<(Column, i32, u32), bool>,
}

impl Fill<'_, '_> {
    /// The gaps that the seeds reach before their rivals do.
    fn spread(mut self, seeds: &[FillSeed]) -> Vec<Wet> {
        let mut queue = VecDeque::new();
        for &FillSeed { inlet: Inlet { column, cell, level, .. }, is_rival } in seeds {
            let gaps = self.reader.gaps(column, Run { low: cell, high: cell + 1 }, self.ceiling);
            queue.extend(gaps.into_iter().map(|gap| (Wet { column, gap, level }, is_rival)));
        }
        let mut own_in_queue = queue.iter().filter(|(_, is_rival)| !is_rival).count();
        let mut taken = FxHashSet::default();
        let mut filled = Vec::new();
        while own_in_queue > 0
            && taken.len() < MOST_GAPS
            && let Some((wet, is_rival)) = queue.pop_front()
        {
            own_in_queue -= usize::from(!is_rival);
            if taken.contains(&(wet.column, wet.gap.low)) || !self.is_within(wet) || self.drains(wet) {
                continue;
            }
            cancel::check();
            taken.insert((wet.column, wet.gap.low));
            filled.extend((!is_rival).then_some(wet));
            self.each_beside(wet, |next| {
                if !taken.contains(&(next.column, next.gap.low)) {
                    own_in_queue += usize::from(!is_rival);
                    queue.push_back((next, is_rival));
                }
            });
        }
        filled
    }

    /// Visits the gaps that water runs on into.
    fn each_beside(&mut self, Wet { column, gap, level }: Wet, mut visit: impl FnMut(Wet)) {
        let surface = first_cell_from(level, self.floods.lift());
        let cells = Run { low: gap.low, high: gap.high.min(surface + 1) };
        for column in self.floods.tiling.beside(column) {
            for gap in self.reader.gaps(column, cells, self.ceiling) {
                if gap.low < surface || self.reader.bed(column, gap) < level {
                    visit(Wet { column, gap, level });
                }
            }
        }
    }

    fn is_within(&self, wet: Wet) -> bool {
        self.disc.holds(self.floods.tiling.foot(wet.column))
    }

    /// Whether the water would have its surface above the land, or no ground under it at all.
    fn is_on_open_land(&mut self, Wet { column, gap, level }: Wet) -> bool {
        if gap.low <= self.reader.bottom && self.reader.is_bottomless(column, gap) {
            return true;
        }
        if gap.high <= first_cell_from(level, self.floods.lift()) {
            return false;
        }
        let ground = self.reader.ground(column);
        ground < level - LIP || (ground < level && self.reader.bed(column, gap) > ground - 0.1)
    }

    /// Whether a gap is on open land that leads to lower water, or leaves the disc too far under the level.
    ///
    /// The search takes the lowest gap first, and of those the furthest out, so down a hillside it is a single line.
    fn drains(&mut self, start: Wet) -> bool {
        let name = |wet: &Wet| (wet.column, wet.gap.low, wet.level.to_bits());
        if !self.is_on_open_land(start) {
            return false;
        }
        if let Some(&drains) = self.drained.get(&name(&start)) {
            return drains;
        }
        let mut found = vec![start];
        let mut seen = FxHashSet::from_iter([name(&start)]);
        let mut heap = BinaryHeap::from([(Reverse(start.gap.low), 0, 0)]);
        let mut beside = Vec::new();
        let drains = loop {
            let Some((_, _, index)) = heap.pop() else { break false };
            let wet = found[index];
            cancel::check();
            if self.drained.get(&name(&wet)) == Some(&true) || self.reader.is_bottomless(wet.column, wet.gap) {
                break true;
            }
            if self.is_within(wet) {
                self.each_beside(wet, |next| beside.push(next));
            } else if wet.level - self.reader.bed(wet.column, wet.gap) > self.tallest_wall {
                break true;
            }
            for next in beside.drain(..) {
                if !seen.contains(&name(&next)) && self.is_on_open_land(next) {
                    let distance = self.floods.tiling.foot(next.column).distance_squared(self.disc.centre);
                    seen.insert(name(&next));
                    heap.push((Reverse(next.gap.low), distance as u32, found.len()));
                    found.push(next);
                }
            }
        };
        self.drained.extend(seen.into_iter().map(|name| (name, drains)));
        drains
    }
}

//! Finding the cells at which flooding digs touch natural water. Each belongs to the tile that the water is in.

use super::Floods;
use super::gaps::{GapReader, Pool, Waters};
use super::tiling::{self, DISTRICT, Disc, Tile, first_cell_from};
use crate::grid::{Aabb, CHUNK, Column, Point};
use crate::region::{Product, Stored};
use crate::terrain::Run;
use std::cmp::Ordering;
use std::sync::Arc;

/// A cell that lets water in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inlet {
    pub column: Column,
    pub cell: i32,
    /// The level of the water that it touches, and its index among the blueprint's.
    pub level: f32,
    pub body: u16,
}

impl Inlet {
    /// By their waters, the highest first within each, and then by place.
    pub fn order(&self, other: &Self) -> Ordering {
        let place = |inlet: &Self| (inlet.column.root, inlet.column.at.to_array(), inlet.cell);
        self.body.cmp(&other.body).then(other.level.total_cmp(&self.level)).then(place(self).cmp(&place(other)))
    }
}

/// Whether bounds leave it open that a tile has natural water.
struct MayBeWet(bool);

impl Stored for MayBeWet {
    fn bytes(&self) -> usize {
        0
    }
}

impl Floods<'_> {
    /// The tiles that meet a disc and have inlets, with those.
    pub(super) fn inlets_near(self, area: Disc) -> Vec<(Tile, Arc<Vec<Inlet>>)> {
        let mut found = Vec::new();
        let mut open = if self.is_possible() { self.tiling.roots(area) } else { Vec::new() };
        while let Some(tile) = open.pop() {
            if !self.tiling.disc(tile).meets(area) {
                continue;
            }
            if tile.level > DISTRICT {
                open.extend(tile.children());
            } else if self.is_dug(&self.tiling.bounds(tile, self.altitudes())) && self.may_be_wet(tile) {
                open.extend(tile.children());
                found.extend((tile.level == 0).then(|| self.inlets(tile)).flatten().map(|inlets| (tile, inlets)));
            }
        }
        found
    }

    /// Whether a flooding edit may reach a box.
    fn is_dug(self, bounds: &Aabb) -> bool {
        self.terrain.edits.may_flood(bounds) && self.terrain.edits.stamp(bounds) != 0
    }

    fn may_be_wet(self, tile: Tile) -> bool {
        let program = &self.terrain.program;
        let compute = || {
            let ranges = program.columns.ranges(&self.tiling.bounds(tile, [0.0; 2]));
            let may_stand = |&[level, floor, extent]: &[usize; 3]| {
                ranges[extent].high > 0.0 && ranges[floor].low < ranges[level].high
            };
            MayBeWet(program.waters.iter().any(may_stand))
        };
        self.terrain.store().get_or_compute(self.key(Product::FloodBounds, tile, 0, 0), compute).0
    }

    /// A tile's inlets in their order, if it has any.
    fn inlets(self, tile: Tile) -> Option<Arc<Vec<Inlet>>> {
        let waters = Some(self.waters(tile)).filter(|waters| !waters.pools.is_empty())?;
        let [lowest, highest] = self.altitudes();
        let [floor, level] = waters.altitudes.map(f64::from);
        let altitudes = [floor - 2.0, level + 2.0].map(|altitude| altitude.clamp(lowest, highest));
        let stamp = Some(self.terrain.edits.stamp(&self.tiling.bounds(tile, altitudes))).filter(|&stamp| stamp != 0)?;
        let inlets = self.terrain.store().get_or_compute(self.key(Product::Inlets, tile, 0, stamp), || {
            let [first, last] = altitudes.map(|altitude| (altitude.floor() as i32).div_euclid(CHUNK));
            let slabs = (first..=last).filter(|&slab| self.is_dug(&self.block_bounds(tile, slab)));
            let mut inlets: Vec<_> = slabs.flat_map(|slab| self.brinks(tile, slab, &waters)).collect();
            inlets.sort_by(Inlet::order);
            inlets.dedup();
            let position = |inlet: &Inlet| {
                let altitude = f64::from(inlet.cell) + f64::from(self.lift());
                self.terrain.space().position(Point { foot: self.tiling.foot(inlet.column), altitude })
            };
            let positions: Vec<_> = inlets.iter().map(position).collect();
            let mut are_let_in = self.terrain.edits.are_in_flooding_brushes(&positions).into_iter();
            inlets.retain(|_| are_let_in.next() == Some(true));
            inlets
        });
        (!inlets.is_empty()).then_some(inlets)
    }

    /// The cells of gaps in a slab that a tile's water touches, and would run into if it were let.
    fn brinks(self, tile: Tile, slab: i32, waters: &Waters) -> Vec<Inlet> {
        let mut reader = GapReader::new(self);
        let mut brinks = Vec::new();
        let in_slab = |low: i32, high: i32| Run { low: low.max(slab * CHUNK), high: high.min((slab + 1) * CHUNK) };
        for &Pool { place, body, water } in &waters.pools {
            let own = tiling::column(tile, place.into());
            let held = self.tiling.held(water);
            if held.low >= held.high || !self.tiling.owns(tile, own.at - tile.index * CHUNK) {
                continue;
            }
            let inlet = |column, cell| Inlet { column, cell, level: water.level, body };
            if !reader.gaps(own, in_slab(held.low - 1, held.low), held.low).is_empty() && reader.is_air(own, held.low) {
                brinks.push(inlet(own, held.low - 1));
            }
            // The first cell above the level counts too, for a gap whose bed lies between it and the one below.
            let surface = first_cell_from(water.level, self.lift());
            let beside = in_slab(held.low, surface + 1);
            for column in self.tiling.beside(own) {
                for gap in reader.gaps(column, beside, beside.high) {
                    if reader.is_bottomless(column, gap) || reader.bed(column, gap) >= water.level {
                        continue;
                    }
                    let end = gap.high.min(held.high.max(gap.low + 1));
                    let cells =
                        (gap.low.max(beside.low)..end).filter(|&cell| reader.is_air(own, cell.min(held.high - 1)));
                    brinks.extend(cells.map(|cell| inlet(column, cell)));
                }
            }
        }
        brinks
    }
}

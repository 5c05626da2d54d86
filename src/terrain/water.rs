//! Where water stands.

use super::Terrain;
use super::columns::Columns;
use crate::blueprint::{MaterialId, Water};
use crate::field::Interval;
use crate::grid::ChunkKey;
use glam::DVec3;

/// The colour of plain water, in sRGB, and its glow.
const PLAIN: [u8; 4] = [0x2f, 0x7f, 0xb5, 0];

/// A body of water in one column. See [`Water`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaterColumn {
    pub level: f32,
    pub floor: f32,
    pub extent: f32,
}

impl WaterColumn {
    /// Whether air at this altitude is filled.
    pub fn holds(self, altitude: f64) -> bool {
        self.extent > 0.0 && f64::from(self.floor) <= altitude && altitude < f64::from(self.level)
    }
}

/// A body of water in each of some columns.
#[derive(Clone, Copy)]
pub struct WaterColumns<'a> {
    pub water: &'a Water,
    rows: [&'a [f32]; 3],
    hulls: [Interval; 3],
}

impl WaterColumns<'_> {
    pub fn at(&self, column: usize) -> WaterColumn {
        let [level, floor, extent] = self.rows.map(|row| row[column]);
        WaterColumn { level, floor, extent }
    }

    /// Whether any of it may lie between two altitudes.
    pub fn may_reach(&self, [low, high]: [f32; 2]) -> bool {
        let [level, floor, extent] = self.hulls;
        extent.high > 0.0 && floor.low < level.high && floor.low <= high && low <= level.high
    }
}

impl Terrain {
    /// Each of the blueprint's waters in some columns. Where they overlap, the later one counts.
    pub fn water_columns<'a>(&'a self, columns: &'a Columns) -> impl DoubleEndedIterator<Item = WaterColumns<'a>> {
        self.blueprint.waters.iter().zip(&self.program().waters).map(|(water, leaves)| WaterColumns {
            water,
            rows: leaves.map(|leaf| columns.row(leaf)),
            hulls: leaves.map(|leaf| columns.hull(leaf)),
        })
    }

    /// Whether a chunk may hold a face of some water.
    pub fn may_have_water(&self, key: ChunkKey) -> bool {
        let bounds = key.bounds();
        let graph = &self.blueprint.graph;
        let altitudes = [bounds.min.y as f32, bounds.max.y as f32 + key.step() as f32];
        self.blueprint.waters.iter().any(|water| graph.range(water.level).high >= altitudes[0])
            && self.water_columns(&self.chunk_columns(key)).any(|water_columns| water_columns.may_reach(altitudes))
    }

    /// The sRGB colour and the glow of a water, at each of `count` positions.
    pub fn water_colors(&self, water: &Water, count: usize, position: impl Fn(usize) -> DVec3) -> Vec<[u8; 4]> {
        let look = |material: MaterialId| self.colors(&vec![material; count], position);
        water.material.map_or_else(|| vec![PLAIN; count], look)
    }
}

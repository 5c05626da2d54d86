//! Where water stands.

use super::Terrain;
use super::columns::{ColumnValues, Columns};
use crate::blueprint::Water;

use crate::grid::ChunkKey;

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
    rows: [&'a ColumnValues; 3],
}

impl WaterColumns<'_> {
    pub fn at(&self, column: usize) -> WaterColumn {
        let [level, floor, extent] = self.rows.map(|row| row.at(column));
        WaterColumn { level, floor, extent }
    }

    /// Whether it stands in any of the columns, at whatever altitude.
    pub fn is_present(&self) -> bool {
        self.rows[2].hull.high > 0.0
    }

    /// Whether any of it may lie between two altitudes.
    pub fn may_reach(&self, [low, high]: [f32; 2]) -> bool {
        let [level, floor, extent] = self.rows.map(|row| row.hull);
        extent.high > 0.0 && floor.low < level.high && floor.low <= high && low <= level.high
    }
}

impl Terrain {
    /// Each of the blueprint's waters in some columns. Where they overlap, the later one counts.
    pub fn water_columns<'a>(&'a self, columns: &'a Columns) -> impl DoubleEndedIterator<Item = WaterColumns<'a>> {
        self.blueprint.waters.iter().zip(&self.program().waters).map(|(water, fields)| WaterColumns {
            water,
            rows: fields.map(|field| columns.water_row(self.program(), field)),
        })
    }

    /// Whether a chunk may hold a face of some water.
    pub fn may_have_water(&self, key: ChunkKey) -> bool {
        let bounds = key.bounds();
        let graph = &self.blueprint.graph;
        let altitudes = [bounds.min.y as f32, bounds.max.y as f32 + key.step() as f32];
        self.blueprint.waters.iter().any(|water| graph.range(water.level).high >= altitudes[0])
            && self
                .water_columns(&self.generator().columns(key))
                .any(|water_columns| water_columns.may_reach(altitudes))
    }
}

//! The world as creatures know it: a layered heightfield, sampled a tile at a time, with the solid objects on it.
//!
//! | file | job |
//! |---|---|
//! | `columns` | the spans of air and water in some columns |
//! | `land` | a tile's columns, and the room between them |
//! | `solids` | a tile's objects |
//! | `tiles` | the cache |
//! | `stride` | whether a body can take a step. Planning and moving both ask this |
//! | `exact` | the true surface, where the samples are too coarse to tell it |
//! | `settle` | the nearest place for a body that has lost its own |

mod columns;
mod exact;
mod land;
mod settle;
mod solids;
mod stride;
mod tiles;

pub use stride::{Footing, PACE, SHUFFLE};
pub use tiles::Tiles;

use crate::grid::{Point, Space};
use crate::terrain::Terrain;
use glam::DVec3;
use std::cell::{Cell, Ref, RefCell};
use std::sync::Arc;
use tiles::{Tile, TileKey};

/// One thread's questions to some tiles. Every answer is a pure function of the terrain.
pub struct Ground<'a> {
    tiles: &'a Tiles,
    pub space: Space,
    latest: RefCell<Option<(TileKey, Arc<Tile>)>>,
    work: Cell<u64>,
}

impl<'a> Ground<'a> {
    pub fn new(tiles: &'a Tiles) -> Self {
        Self { tiles, space: tiles.terrain().space(), latest: RefCell::default(), work: Cell::default() }
    }

    pub fn terrain(&self) -> &'a Terrain {
        self.tiles.terrain()
    }

    /// What the questions so far have cost, in strides over open ground. It does not depend on what the cache holds, so
    /// a budget of it is deterministic.
    pub fn work(&self) -> u64 {
        self.work.get()
    }

    fn charge(&self, work: u64) {
        self.work.set(self.work.get() + work);
    }

    fn tile(&self, point: Point) -> Ref<'_, Tile> {
        let key = self.tiles.key(point);
        if self.latest.borrow().as_ref().is_none_or(|latest| latest.0 != key) {
            self.latest.replace(Some((key, self.tiles.get(key))));
        }
        Ref::map(self.latest.borrow(), |latest| &*latest.as_ref().expect("it was just filled").1)
    }

    /// Whether nothing has changed round a footing since it was found.
    pub fn is_unchanged(&self, footing: &Footing) -> bool {
        self.tile(self.space.point(footing.at)).stamp() == footing.stamp
    }

    /// From 0 in a deep cave to 1 in the open, at each position.
    pub fn daylight(&self, positions: &[DVec3]) -> Vec<f32> {
        let terrain = self.terrain();
        let is_all_open = !terrain.program().carves && terrain.edits().is_empty();
        if is_all_open || positions.is_empty() {
            return vec![1.0; positions.len()];
        }
        terrain.query().daylight(positions).into_iter().map(|daylight| f32::from(daylight) / 127.0).collect()
    }

    /// The altitude that a flier must clear at a point: that of the ground, the water and the objects under it.
    pub fn skyline(&self, point: Point) -> f64 {
        let tile = self.tile(point);
        let Some(room) = tile.land.room(point) else { return point.altitude + 10.0 };
        let objects = tile.solids.canopy(self.space.position(point));
        // Under a roof of rock, the objects may stand on top of that.
        room.highest_floor.max(room.water[1]).max(if objects < room.ceiling { objects } else { f64::NEG_INFINITY })
    }
}

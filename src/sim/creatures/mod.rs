//! Creatures: where they appear, and how they move.

use super::{Figure, Table};
use crate::blueprint::Model;
use crate::terrain::Terrain;
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// All the creatures that are awake, and what mods have done to any. It is cheap to clone, so that a handler works on a
/// copy that can be thrown away.
#[derive(Clone, Debug, Default)]
pub struct Creatures {}

#[derive(Clone, Debug)]
pub struct Creature {
    pub id: u64,
    /// The full name of its `loam.creature`.
    pub kind: Arc<str>,
    pub model: Arc<Model>,
    /// Its feet, if it walks, and otherwise its model's origin.
    pub at: DVec3,
    /// Where it appeared.
    pub home: DVec3,
    /// Where it has been told to go, until it arrives or gives up.
    pub goal: Option<DVec3>,
    pub is_fleeing: bool,
    pub size: f32,
    /// In degrees, anticlockwise from above.
    pub yaw: f32,
    pub state: Table,
}

/// Who gives a creature an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asker {
    /// Its own `think`, which will give the order again if it is still wanted.
    Itself,
    Other,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CreatureError {
    #[error("the creature is gone")]
    Gone,
}

/// What a save holds of the creatures.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CreatureRecords {}

#[allow(unused_variables)]
impl Creatures {
    pub fn restore(records: CreatureRecords) -> Self {
        Self {}
    }

    pub fn records(&self) -> CreatureRecords {
        CreatureRecords {}
    }

    /// Follows a new blueprint or new edits, and wakes all the creatures round the player. No time passes.
    pub fn gather(&mut self, terrain: &Arc<Terrain>, player: DVec3) {}

    /// Runs one tick. It also follows a new blueprint or new edits, and wakes and puts to sleep as the player moves.
    pub fn step(&mut self, terrain: &Arc<Terrain>, player: DVec3, tick: u64) {}

    /// The ids of those that think in this tick, with their kinds' full names, sorted by kind and then by id.
    pub fn due_to_think(&self, tick: u64) -> Vec<(Arc<str>, u64)> {
        Vec::new()
    }

    pub fn get(&self, id: u64) -> Option<&Creature> {
        None
    }

    /// Those within `radius` metres of a position, nearest first, however far the player is. [`Self::get`] then has them.
    pub fn near(&mut self, terrain: &Arc<Terrain>, at: DVec3, radius: f64) -> Result<Vec<u64>, CreatureError> {
        Ok(Vec::new())
    }

    /// Those that meet an upright cylinder that stands on `feet`.
    pub fn touching(&self, feet: DVec3, up: DVec3, radius: f64, height: f64) -> Vec<u64> {
        Vec::new()
    }

    /// The first that a ray meets, and how far along it. `direction` has length 1.
    pub fn raycast(&self, from: DVec3, direction: DVec3, reach: f64) -> Option<(u64, f64)> {
        None
    }

    /// `kind` is the full name of one of the blueprint's.
    pub fn spawn(&mut self, terrain: &Arc<Terrain>, kind: &str, at: DVec3) -> Result<u64, CreatureError> {
        Err(CreatureError::Gone)
    }

    pub fn go(&mut self, id: u64, to: DVec3, asker: Asker) -> Result<(), CreatureError> {
        Err(CreatureError::Gone)
    }

    /// Plays a clip by its name.
    pub fn play(&mut self, id: u64, clip: &str, asker: Asker) -> Result<(), CreatureError> {
        Err(CreatureError::Gone)
    }

    pub fn set_state(&mut self, id: u64, state: Table) -> Result<(), CreatureError> {
        Err(CreatureError::Gone)
    }

    pub fn remove(&mut self, id: u64) -> Result<(), CreatureError> {
        Err(CreatureError::Gone)
    }

    /// By rising id.
    pub fn figures(&self) -> Vec<Figure> {
        Vec::new()
    }
}

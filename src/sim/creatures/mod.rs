//! Creatures: where they appear, and how they move. All of it follows from the seed, the tick and what mods have asked.
//!
//! | files | job |
//! |---|---|
//! | `seeded`, `waking`, `following`, `records` | which creatures there are, as the player moves and the terrain changes |
//! | `commands`, `finding` | what mods ask |
//! | `tick`, `mind`, `order` | what each creature does next |
//! | `search`, `searches` | ways round obstacles |
//! | `route`, `crowd`, `flight`, `animation` | moving it |
//! | `ground` | where a body has room |

mod agent;
mod animation;
mod body;
mod commands;
mod crowd;
mod finding;
mod flight;
mod following;
mod geometry;
mod ground;
mod mind;
mod order;
mod records;
mod route;
mod search;
mod searches;
mod seeded;
#[cfg(test)]
mod tests;
mod tick;
mod waking;

use super::{Figure, TICK_RATE, Table};
use crate::blueprint::Model;
use crate::grid::{WORLD_EDGE, is_in_world};
use crate::terrain::Terrain;
use agent::Agent;
use glam::DVec3;
use ground::{Ground, Tiles};
use records::CreatureRecord;
use rustc_hash::FxHashMap;
use searches::Searches;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use waking::CellKey;

const MOST_AWAKE: usize = 2000;
/// The most that mods may have spawned or changed, and the most of the seed's that they may have removed.
const MOST_KEPT: usize = 10_000;
const MOST_REMOVED: usize = 100_000;
/// The most sleepers that [`Creatures::near`] finds.
const MOST_FOUND: usize = 10_000;

/// All the creatures that are awake, and what mods have done to any. It is cheap to clone, so that a handler works on a
/// copy that can be thrown away.
#[derive(Clone, Default)]
pub struct Creatures {
    /// Of the terrain that they stand on, if it has a kind of creature.
    tiles: Option<Arc<Tiles>>,
    /// By rising id.
    awake: Arc<Vec<Arc<Agent>>>,
    /// Sleepers that a mod may still hold: those with records, those that it has found, and those that were awake.
    dormant: Arc<FxHashMap<u64, Arc<Agent>>>,
    /// The records of those that are not awake.
    kept: Arc<BTreeMap<u64, Arc<CreatureRecord>>>,
    removed: Arc<BTreeSet<u64>>,
    spawned: u64,
    /// The cells whose groups have woken, and the player's foot when there was last no more to open.
    open: Arc<BTreeSet<CellKey>>,
    all_open_at: Option<DVec3>,
    /// Whether a cell has ever been too full to wake whole, so that an open one may still have sleepers.
    is_crowded: bool,
    searches: Searches,
    /// As of the latest tick.
    player: Option<DVec3>,
    tick: u64,
}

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
    #[error("the creature `{0}` is muted")]
    Muted(String),
    #[error("the position must be finite, and within {WORLD_EDGE} m of the origin")]
    OutOfWorld,
    #[error("there is no ground for the creature there")]
    NoGround,
    #[error("the model `{model}` has no clip `{clip}`; {advice}")]
    NoClip { model: String, clip: String, advice: String },
    #[error("too many of `{0}` live within that radius: the limit is {MOST_FOUND} creatures, so give a smaller one")]
    TooManyFound(Arc<str>),
    #[error("{MOST_AWAKE} creatures are awake already, which is the limit")]
    TooManyAwake,
    #[error("mods have spawned or changed {MOST_KEPT} creatures already, which is the limit; remove some")]
    TooManyKept,
    #[error("mods have removed {MOST_REMOVED} of the world's own creatures already, which is the limit")]
    TooManyRemoved,
}

impl std::fmt::Debug for Creatures {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} creatures awake and {} kept asleep", self.awake.len(), self.kept.len())
    }
}

impl Creatures {
    /// The greatest radius that [`Self::near`] should be given, in metres.
    pub const WIDEST_SEARCH: f64 = 1000.0;

    /// Follows a new blueprint or new edits, so that [`Self::get`] has those that mods have changed.
    pub fn catch_up(&mut self, terrain: &Arc<Terrain>) {
        self.follow(terrain);
    }

    /// Follows a new blueprint or new edits, and wakes all the creatures round the player. No time passes.
    pub fn gather(&mut self, terrain: &Arc<Terrain>, player: DVec3) {
        self.prepare(terrain, player, true);
    }

    /// Runs one tick. It also follows a new blueprint or new edits, and wakes and puts to sleep as the player moves.
    pub fn step(&mut self, terrain: &Arc<Terrain>, player: DVec3, tick: u64) {
        self.tick = tick;
        if let Some(tiles) = self.prepare(terrain, player, false) {
            let mut agents: Vec<_> = Arc::make_mut(&mut self.awake).iter_mut().map(Arc::make_mut).collect();
            tick::run(&tiles, &mut self.searches, &mut agents, player, tick);
        }
    }

    fn prepare(&mut self, terrain: &Arc<Terrain>, player: DVec3, wakes_all: bool) -> Option<Arc<Tiles>> {
        self.player = Some(player).filter(|&player| is_in_world(player));
        let tiles = self.follow(terrain)?;
        if let Some(player) = self.player {
            self.tend(&Ground::new(&tiles), player, wakes_all);
        }
        Some(tiles)
    }

    /// The ids of those that think in this tick, with their kinds' full names, sorted by kind and then by id.
    pub fn due_to_think(&self, tick: u64) -> Vec<(Arc<str>, u64)> {
        let Some(tiles) = &self.tiles else { return Vec::new() };
        let species = &tiles.terrain().blueprint().creatures;
        let is_due =
            |agent: &&Arc<Agent>| agent.creature.id % TICK_RATE == tick % TICK_RATE && species[agent.species].thinks;
        let mut due: Vec<_> =
            self.awake.iter().filter(is_due).map(|it| (it.creature.kind.clone(), it.creature.id)).collect();
        due.sort();
        due
    }

    pub fn get(&self, id: u64) -> Option<&Creature> {
        self.agent(id).map(|agent| &agent.creature)
    }

    /// Whether [`Self::get`] has it, and it is not awake.
    pub fn is_asleep(&self, id: u64) -> bool {
        self.dormant.contains_key(&id)
    }

    /// By rising id.
    pub fn figures(&self) -> Vec<Figure> {
        let Some(tiles) = &self.tiles else { return Vec::new() };
        self.awake.iter().map(|agent| agent.figure(tiles.terrain())).collect()
    }

    /// Where one stands among those that are awake.
    fn index(&self, id: u64) -> Option<usize> {
        self.awake.binary_search_by_key(&id, |agent| agent.creature.id).ok()
    }

    fn agent(&self, id: u64) -> Option<&Agent> {
        self.index(id).map(|index| &self.awake[index]).or_else(|| self.dormant.get(&id)).map(|agent| &**agent)
    }

    /// See [`CreatureRecord::shape`].
    fn shape(&self) -> f64 {
        self.tiles.as_ref().map_or(0.0, |tiles| tiles.terrain().space().to_number())
    }
}

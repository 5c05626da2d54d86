//! What outlasts sleep and the save: the creatures that mods have spawned, changed or removed.

use super::agent::Agent;
use super::{Asker, Creatures, MOST_KEPT, MOST_REMOVED};
use crate::grid::is_in_world;
use crate::sim::Table;
use crate::terrain::Terrain;
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

/// What a save holds of the creatures.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CreatureRecords {
    /// How many have ever been spawned, which gives the next one its id.
    spawned: u64,
    /// The ids of those that the seed would bring back.
    removed: Arc<BTreeSet<u64>>,
    /// By rising id.
    kept: Vec<Arc<CreatureRecord>>,
}

/// A creature that a mod has changed. Its model and size follow from its id and its kind's keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CreatureRecord {
    pub id: u64,
    /// The full name.
    pub kind: Arc<str>,
    /// The radius of the globe that it lives on, or 0 for a flat world.
    pub shape: f64,
    group: u64,
    /// The home of its group, unless it was spawned.
    origin: Option<DVec3>,
    home: DVec3,
    anchor: DVec3,
    pub at: DVec3,
    yaw: f32,
    /// Where a mod has sent it. An order from its own `think` is not kept.
    pub goal: Option<DVec3>,
    state: Table,
}

impl CreatureRecords {
    /// Whether no mod has done anything to a creature.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl CreatureRecord {
    pub fn of(agent: &Agent, shape: f64) -> Self {
        let creature = &agent.creature;
        Self {
            id: creature.id,
            kind: creature.kind.clone(),
            shape,
            group: agent.group,
            origin: agent.origin,
            home: creature.home,
            anchor: agent.anchor,
            at: creature.at,
            yaw: creature.yaw,
            goal: creature.goal.filter(|_| agent.is_commanded()),
            state: creature.state.clone(),
        }
    }

    /// The creature, not yet seated, if the terrain has its shape and its kind.
    pub fn revive(&self, terrain: &Terrain, tick: u64) -> Option<Agent> {
        let species = terrain.blueprint().creatures.iter().position(|species| species.habitat.name == self.kind);
        let species = species.filter(|_| self.shape == terrain.space().to_number())?;
        let mut agent = Agent::new(terrain, species, self.id, self.home);
        agent.put(terrain, self.at, self.yaw);
        agent.group = self.group;
        agent.origin = self.origin;
        agent.is_kept = true;
        agent.anchor = self.anchor;
        agent.creature.state = self.state.clone();
        if let Some(goal) = self.goal {
            agent.give_order(goal, Asker::Other, tick);
        }
        Some(agent)
    }

    fn is_valid(&self) -> bool {
        let mut places = [self.home, self.anchor, self.at].into_iter().chain(self.origin).chain(self.goal);
        places.all(is_in_world) && self.yaw.is_finite() && self.shape.is_finite()
    }
}

impl Creatures {
    /// It leaves out any record whose numbers no creature can have, and any past the limits.
    pub fn restore(records: CreatureRecords) -> Self {
        let CreatureRecords { spawned, mut removed, kept } = records;
        if removed.len() > MOST_REMOVED {
            removed = Arc::new(removed.iter().copied().take(MOST_REMOVED).collect());
        }
        let kept = kept.into_iter().filter(|record| record.is_valid() && !removed.contains(&record.id));
        let kept = Arc::new(kept.take(MOST_KEPT).map(|record| (record.id, record)).collect());
        Self { spawned, removed, kept, ..Self::default() }
    }

    pub fn records(&self) -> CreatureRecords {
        let mut kept: Vec<_> = self.kept.values().cloned().collect();
        let awake = self.awake.iter().filter(|agent| agent.is_kept);
        kept.extend(awake.map(|agent| Arc::new(CreatureRecord::of(agent, self.shape()))));
        kept.sort_by_key(|record| record.id);
        CreatureRecords { spawned: self.spawned, removed: self.removed.clone(), kept }
    }
}

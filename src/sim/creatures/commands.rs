//! What mods do to creatures.

use super::agent::Agent;
use super::ground::Ground;
use super::waking::SLEEP;
use super::{Asker, CreatureError, Creatures, MOST_AWAKE, MOST_KEPT, MOST_REMOVED, seeded};
use crate::grid::is_in_world;
use crate::sim::{TICK, Table};
use crate::source::either;
use crate::terrain::Terrain;
use glam::DVec3;
use std::sync::Arc;

impl Creatures {
    /// `kind` is the full name of one of the blueprint's. The creature takes the nearest place to `at` that suits it,
    /// and is asleep if that is far from the `player`.
    pub fn spawn(
        &mut self,
        terrain: &Arc<Terrain>,
        kind: &str,
        at: DVec3,
        player: DVec3,
    ) -> Result<u64, CreatureError> {
        let species = terrain.blueprint().creatures.iter().position(|species| *species.habitat.name == *kind);
        let (species, tiles) = species.zip(self.follow(terrain)).ok_or_else(|| CreatureError::Muted(kind.into()))?;
        if !is_in_world(at) {
            return Err(CreatureError::OutOfWorld);
        }
        self.check_room_to_keep()?;
        let foot = |position| terrain.space().point(position).foot;
        let is_awake = foot(player).distance(foot(at)) <= SLEEP;
        if is_awake && self.awake.len() >= MOST_AWAKE {
            return Err(CreatureError::TooManyAwake);
        }
        // A save's count of spawns may be wrong, and must still give a free id.
        let ids = (self.spawned..=u64::MAX).chain(0..).map(|number| (number, seeded::id_of([number, u64::MAX, 0])));
        let (number, id) = ids.into_iter().find(|&(_, id)| self.is_as_seeded(id)).expect("few ids are taken");
        let mut agent = Agent::new(terrain, species, id, at);
        if !agent.seat(&Ground::new(&tiles), false) {
            return Err(CreatureError::NoGround);
        }
        agent.is_kept = true;
        agent.creature.home = agent.creature.at;
        agent.anchor = agent.creature.at;
        agent.rests_until = self.tick + 20;
        self.spawned = number.wrapping_add(1);
        if is_awake {
            self.insert(agent)
        } else {
            self.lay_down(Arc::new(agent))
        }
        Ok(id)
    }

    /// An order from [`Asker::Other`] wakes a creature, and keeps it awake until it has arrived.
    pub fn go(&mut self, id: u64, to: DVec3, asker: Asker) -> Result<(), CreatureError> {
        let agent = self.agent(id).ok_or(CreatureError::Gone)?;
        if !is_in_world(to) {
            return Err(CreatureError::OutOfWorld);
        }
        if asker == Asker::Other {
            if !agent.is_kept {
                self.check_room_to_keep()?;
            }
            self.wake(id)?;
        }
        let tick = self.tick;
        self.change(id, |agent| {
            agent.is_kept |= asker == Asker::Other;
            agent.give_order(to, asker, tick);
        })
    }

    /// Plays a clip once, by its name. That is not saved.
    pub fn play(&mut self, id: u64, clip: &str) -> Result<(), CreatureError> {
        let model = &self.agent(id).ok_or(CreatureError::Gone)?.creature.model;
        let Some(index) = model.clip_named(clip) else {
            let advice = match model.clips() {
                [] => "it has none".into(),
                clips => format!("give {}", either(clips.iter().map(|clip| &clip.name))),
            };
            return Err(CreatureError::NoClip {
                model: model.name.clone(),
                clip: clip.chars().take(64).collect(),
                advice,
            });
        };
        let end = self.tick + (f64::from(model.clips()[index].seconds) / TICK).ceil().min(1e9) as u64;
        self.change(id, |agent| {
            agent.animation.play_once(index);
            // It stops wandering meanwhile, but not fleeing or going where it was sent.
            if agent.order.is_none() && !agent.creature.is_fleeing {
                agent.route = None;
                agent.rests_until = end + 1;
            }
        })
    }

    pub fn set_state(&mut self, id: u64, state: Table) -> Result<(), CreatureError> {
        let agent = self.agent(id).ok_or(CreatureError::Gone)?;
        if agent.creature.state == state {
            return Ok(());
        }
        if !agent.is_kept {
            self.check_room_to_keep()?;
        }
        // One of the seed's that is as it was again needs no record.
        let is_unsent = agent.anchor == agent.creature.home && !agent.is_commanded();
        let is_plain = state.is_empty() && agent.origin.is_some() && is_unsent && self.index(id).is_some();
        self.change(id, |agent| {
            agent.is_kept = !is_plain;
            agent.creature.state = state;
        })
    }

    pub fn remove(&mut self, id: u64) -> Result<(), CreatureError> {
        if self.agent(id).ok_or(CreatureError::Gone)?.origin.is_some() {
            if self.removed.len() >= MOST_REMOVED {
                return Err(CreatureError::TooManyRemoved);
            }
            Arc::make_mut(&mut self.removed).insert(id);
        }
        if let Some(index) = self.index(id) {
            Arc::make_mut(&mut self.awake).remove(index);
        } else {
            Arc::make_mut(&mut self.dormant).remove(&id);
            Arc::make_mut(&mut self.kept).remove(&id);
        }
        Ok(())
    }

    fn wake(&mut self, id: u64) -> Result<(), CreatureError> {
        let (Some(agent), Some(tiles)) = (self.dormant.get(&id), &self.tiles) else { return Ok(()) };
        if self.awake.len() >= MOST_AWAKE {
            return Err(CreatureError::TooManyAwake);
        }
        let mut agent = Agent::clone(agent);
        if !agent.seat(&Ground::new(tiles), false) {
            return Err(CreatureError::NoGround);
        }
        self.insert(agent);
        Ok(())
    }

    /// Changes a creature, whether it is awake or not.
    fn change(&mut self, id: u64, change: impl FnOnce(&mut Agent)) -> Result<(), CreatureError> {
        if let Some(index) = self.index(id) {
            change(Arc::make_mut(&mut Arc::make_mut(&mut self.awake)[index]));
        } else {
            let mut agent = self.dormant.get(&id).ok_or(CreatureError::Gone)?.clone();
            change(Arc::make_mut(&mut agent));
            self.lay_down(agent);
        }
        Ok(())
    }

    fn check_room_to_keep(&self) -> Result<(), CreatureError> {
        let is_full = self.kept.len() + self.awake.len() >= MOST_KEPT
            && self.kept.len() + self.awake.iter().filter(|agent| agent.is_kept).count() >= MOST_KEPT;
        if is_full { Err(CreatureError::TooManyKept) } else { Ok(()) }
    }
}

//! One tick of all the creatures that are awake.

use super::agent::Agent;
use super::crowd::crowding;
use super::ground::{Footing, Ground, Tiles};
use super::searches::Searches;
use crate::blueprint::{Locomotion, Species};
use crate::sim::TICK_RATE;
use glam::DVec3;
use std::cell::Cell;
use std::sync::Arc;

/// The [work](Ground::work) that a tick spends on trying straight ways. A creature that comes too late tries in the next.
const PLANNING: u64 = 6000;

/// What a creature knows in a tick.
pub struct Senses<'a> {
    pub ground: &'a Ground<'a>,
    pub player: DVec3,
    pub tick: u64,
    /// The groups that have a member too near to the player, in order.
    alarmed: Vec<u64>,
    planned: Cell<u64>,
}

impl<'a> Senses<'a> {
    pub fn species(&self, agent: &Agent) -> &'a Species {
        &self.ground.terrain().blueprint().creatures[agent.species]
    }

    pub fn is_alarmed(&self, group: u64) -> bool {
        self.alarmed.binary_search(&group).is_ok()
    }

    /// Does some planning, unless the tick has had its share.
    pub fn plan<T>(&self, plan: impl FnOnce() -> T) -> Option<T> {
        let before = self.ground.work();
        let planned = (self.planned.get() < PLANNING).then(plan);
        self.planned.set(self.planned.get() + self.ground.work() - before);
        planned
    }
}

/// `agents` rise by id.
pub fn run(tiles: &Arc<Tiles>, searches: &mut Searches, agents: &mut [&mut Agent], player: DVec3, tick: u64) {
    let ground = &Ground::new(tiles);
    let mut senses = Senses { ground, player, tick, alarmed: Vec::new(), planned: Cell::new(0) };
    senses.alarmed = agents.iter().filter(|agent| agent.is_startled(&senses)).map(|agent| agent.group).collect();
    senses.alarmed.sort_unstable();

    // Each tick starts with another creature, so that none is always too late to plan.
    let (last, first) = agents.split_at_mut((tick.wrapping_mul(97) % agents.len().max(1) as u64) as usize);
    for agent in first.iter_mut().chain(last) {
        agent.update_mood(&senses);
        if agent.body.moves != Locomotion::Fly {
            agent.decide(&senses);
        }
    }
    searches.run(tiles, agents);

    let before: Vec<_> = agents.iter().map(|agent| agent.footing).collect();
    let crowding = crowding(ground.space, player, agents);
    for (agent, crowding) in agents.iter_mut().zip(crowding) {
        match agent.body.moves {
            Locomotion::Fly => agent.fly(&senses),
            _ => agent.follow_route(&senses, crowding),
        }
    }
    take_back_unsound_steps(&senses, agents, &before);
    agents.iter_mut().zip(&before).for_each(|(agent, before)| agent.finish_tick(&senses, before));
    relight(&senses, agents);
}

/// Each creature on the move takes the light of its place once a second. Most places need no look at the terrain.
fn relight(senses: &Senses, agents: &mut [&mut Agent]) {
    let is_due = |agent: &Agent| agent.creature.id % TICK_RATE == senses.tick % TICK_RATE && agent.speed > 0.0;
    let may_be_dark = |agent: &Agent| agent.daylight < 1.0 || agent.footing.is_roofed;
    let mut due: Vec<_> = agents.iter_mut().filter(|agent| is_due(agent) && may_be_dark(agent)).collect();
    let daylight = senses.ground.daylight(&due.iter().map(|agent| agent.footing.at).collect::<Vec<_>>());
    due.iter_mut().zip(daylight).for_each(|(agent, daylight)| agent.daylight = daylight);
}

/// Tests the steps over rough ground against the terrain itself.
fn take_back_unsound_steps(senses: &Senses, agents: &mut [&mut Agent], before: &[Footing]) {
    let rough: Vec<_> = (0..agents.len()).filter(|&index| agents[index].footing.is_rough).collect();
    let footings = agents.iter_mut().filter(|agent| agent.footing.is_rough).map(|agent| {
        let stands = agent.body.moves == Locomotion::Walk;
        (&mut agent.footing, stands)
    });
    let are_sound = senses.ground.make_exact(&mut footings.collect::<Vec<_>>());
    for (index, _) in rough.into_iter().zip(are_sound).filter(|&(_, is_sound)| !is_sound) {
        agents[index].footing = before[index];
        agents[index].stumble(senses);
    }
}

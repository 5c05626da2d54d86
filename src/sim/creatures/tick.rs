//! One tick of all the creatures that are awake.

use super::beast::Beast;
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
pub struct Scene<'a> {
    pub ground: &'a Ground<'a>,
    pub player: DVec3,
    pub tick: u64,
    /// The groups that have a member too near to the player, in order.
    alarmed: Vec<u64>,
    planned: Cell<u64>,
}

impl<'a> Scene<'a> {
    pub fn species(&self, beast: &Beast) -> &'a Species {
        &self.ground.terrain().blueprint().creatures[beast.species]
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

/// `beasts` rise by id.
pub fn run(tiles: &Arc<Tiles>, searches: &mut Searches, beasts: &mut [&mut Beast], player: DVec3, tick: u64) {
    let ground = &Ground::new(tiles);
    let mut scene = Scene { ground, player, tick, alarmed: Vec::new(), planned: Cell::new(0) };
    scene.alarmed = beasts.iter().filter(|beast| beast.is_startled(&scene)).map(|beast| beast.group).collect();
    scene.alarmed.sort_unstable();

    // Each tick starts with another creature, so that none is always too late to plan.
    let (last, first) = beasts.split_at_mut((tick.wrapping_mul(97) % beasts.len().max(1) as u64) as usize);
    for beast in first.iter_mut().chain(last) {
        beast.update_mood(&scene);
        if beast.body.moves != Locomotion::Fly {
            beast.decide(&scene);
        }
    }
    searches.run(tiles, beasts);

    let before: Vec<_> = beasts.iter().map(|beast| beast.footing).collect();
    let crowding = crowding(ground.space, player, beasts);
    for (beast, crowding) in beasts.iter_mut().zip(crowding) {
        match beast.body.moves {
            Locomotion::Fly => beast.fly(&scene),
            _ => beast.follow_route(&scene, crowding),
        }
    }
    take_back_unsound_steps(&scene, beasts, &before);
    beasts.iter_mut().zip(&before).for_each(|(beast, before)| beast.finish_tick(&scene, before));
    relight(&scene, beasts);
}

/// Each creature on the move takes the light of its place once a second. Most places need no look at the terrain.
fn relight(scene: &Scene, beasts: &mut [&mut Beast]) {
    let is_due = |beast: &Beast| beast.creature.id % TICK_RATE == scene.tick % TICK_RATE && beast.speed > 0.0;
    let may_be_dark = |beast: &Beast| beast.daylight < 1.0 || beast.footing.is_roofed;
    let mut due: Vec<_> = beasts.iter_mut().filter(|beast| is_due(beast) && may_be_dark(beast)).collect();
    let daylight = scene.ground.daylight(&due.iter().map(|beast| beast.footing.at).collect::<Vec<_>>());
    due.iter_mut().zip(daylight).for_each(|(beast, daylight)| beast.daylight = daylight);
}

/// Tests the steps over rough ground against the terrain itself.
fn take_back_unsound_steps(scene: &Scene, beasts: &mut [&mut Beast], before: &[Footing]) {
    let rough: Vec<_> = (0..beasts.len()).filter(|&index| beasts[index].footing.is_rough).collect();
    let footings = beasts.iter_mut().filter(|beast| beast.footing.is_rough).map(|beast| {
        let stands = beast.body.moves == Locomotion::Walk;
        (&mut beast.footing, stands)
    });
    let are_sound = scene.ground.make_exact(&mut footings.collect::<Vec<_>>());
    for (index, _) in rough.into_iter().zip(are_sound).filter(|&(_, is_sound)| !is_sound) {
        beasts[index].footing = before[index];
        beasts[index].stumble(scene);
    }
}

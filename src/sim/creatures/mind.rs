//! What a creature does of its own accord: it takes fright, and wanders with its group.
//!
//! A group has no leader and no state. Its drift is a function of its id and the tick, and each member keeps that far from
//! its own home. So the group holds its formation, and a member that is held up finds the others again.

use super::agent::Agent;
use super::geometry::{in_disc, roll, turned, turned_towards, way};
use super::route::Route;
use super::tick::Senses;
use crate::blueprint::{Locomotion, Species};
use crate::sim::{TICK, TICK_RATE};
use glam::DVec3;

/// For how many ticks a creature watches the player before it walks off.
const STARE: u64 = 5 * TICK_RATE;

/// The fewest ticks for which it runs.
const BOLT: u64 = 2 * TICK_RATE;

/// How far beyond a safe distance it still runs with its group, in metres.
const CONTAGION: f64 = 12.0;

/// The longest stretch that it walks or runs straight, in metres.
const LEG: f64 = 10.0;

/// The turns from the best way that it tries, in radians.
const DODGES: [f64; 9] = [0.0, 0.5, -0.5, 1.0, -1.0, 1.5, -1.5, 2.1, -2.1];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mood {
    Calm,
    /// It has seen the player, at this tick.
    Wary(u64),
    /// It has run since this tick.
    Frightened(u64),
}

/// Within this many metres a creature notices the player.
pub fn notice_distance(species: &Species) -> f64 {
    1.5 * species.flee + 1.0
}

impl Agent {
    /// Whether the player is near enough to put its group to flight.
    pub fn is_startled(&self, senses: &Senses) -> bool {
        let flee = senses.species(self).flee;
        self.footing.at.distance_squared(senses.player) < flee * flee && !self.is_commanded()
    }

    pub fn update_mood(&mut self, senses: &Senses) {
        let species = senses.species(self);
        let distance = self.footing.at.distance(senses.player);
        let safe = 2.0 * species.flee + 4.0;
        let mood = match self.mood {
            _ if species.flee == 0.0 || self.is_commanded() => Mood::Calm,
            Mood::Frightened(since) if distance < safe || senses.tick < since + BOLT => self.mood,
            _ if distance < safe + CONTAGION && senses.is_alarmed(self.group) => match self.mood {
                Mood::Frightened(_) => self.mood,
                _ => Mood::Frightened(senses.tick),
            },
            Mood::Wary(_) if distance < notice_distance(species) + 2.0 => self.mood,
            _ if distance < notice_distance(species) => Mood::Wary(senses.tick),
            _ => Mood::Calm,
        };
        if mood != self.mood {
            // One that has got away finishes its stretch.
            if mood != Mood::Calm || self.order.is_some() {
                self.drop_route();
            }
            // The members of a group start a moment apart.
            let delay = if mood == Mood::Calm { 3 * TICK_RATE } else { self.creature.id % 5 };
            self.rests_until = senses.tick + delay;
            self.mood = mood;
            self.creature.is_fleeing = matches!(mood, Mood::Frightened(_));
        }
    }

    /// Gives a creature that walks or swims a route, if it has none and wants one.
    pub fn decide(&mut self, senses: &Senses) {
        if self.route.is_some() {
            return;
        }
        let is_rested = senses.tick >= self.rests_until;
        match self.mood {
            Mood::Wary(since) if senses.tick < since + STARE && self.body.moves == Locomotion::Walk => {
                let space = senses.ground.space;
                let up = space.up(self.footing.at);
                let towards = way(space, self.footing.at, senses.player).0;
                // It turns only as far as it must to keep the player in sight.
                if self.heading.dot(towards) < 0.6 {
                    self.turn_to(up, turned_towards(self.heading, towards, up, 2.0 * TICK));
                }
            }
            Mood::Wary(_) | Mood::Frightened(_) if is_rested => self.retreat(senses),
            Mood::Wary(_) | Mood::Frightened(_) => {}
            Mood::Calm if self.order.is_some() => self.pursue_order(senses),
            Mood::Calm if is_rested && senses.species(self).roam > 0.0 => self.wander(senses),
            Mood::Calm => {}
        }
    }

    fn retreat(&mut self, senses: &Senses) {
        let at = self.footing.at;
        let away = -way(senses.ground.space, at, senses.player).0;
        let Some(end) = senses.plan(|| self.open_leg(senses, at + away * LEG, DODGES.len())) else { return };
        self.route = end.map(Route::straight);
        self.rests_until = senses.tick + TICK_RATE / 2;
    }

    fn wander(&mut self, senses: &Senses) {
        let species = senses.species(self);
        let up = senses.ground.space.up(self.anchor);
        let seed = self.creature.id ^ senses.tick.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let is_alone = species.group[1] == 1 || self.group == self.creature.id;
        let stray = if is_alone { 0.4 * species.roam } else { (1.0 + self.body.girth).min(0.4 * species.roam) };
        let swims = self.body.moves == Locomotion::Swim;
        let depth = if swims { up * (3.0 * roll(seed, 2) - 1.0) } else { DVec3::ZERO };
        let spot = self.anchor + self.drift(senses, species.roam - stray) + in_disc(up, seed, 0) * stray + depth;
        let Some(end) = senses.plan(|| self.open_leg(senses, spot, 5)) else { return };
        self.route = end.map(Route::straight);
        let walk = end.map_or(0.0, |end| end.distance(self.footing.at)) / species.speed.max(0.01);
        // One that has fallen behind goes straight on.
        let is_behind = end.is_some_and(|end| way(senses.ground.space, end, spot).1 > 3.0);
        let pause = if is_behind {
            0.0
        } else if swims {
            0.3 + roll(seed, 3)
        } else {
            2.5 + 7.0 * roll(seed, 3)
        };
        self.rests_until = senses.tick + ((walk + pause) / TICK) as u64;
        self.grazes = roll(seed, 4) < 0.7;
    }

    /// How far its group is from home at this tick, within `reach` metres. It goes from one random place to the next.
    fn drift(&self, senses: &Senses, reach: f64) -> DVec3 {
        let up = senses.ground.space.up(self.anchor);
        let leisure = if self.body.moves == Locomotion::Swim { 2.0 } else { 4.5 };
        let seconds = 10.0 + leisure * reach / senses.species(self).speed.max(0.01);
        let phase = senses.tick as f64 * TICK / seconds + roll(self.group, 0);
        let place = |number: u64| in_disc(up, self.group, number + 1) * reach;
        place(phase as u64).lerp(place(phase as u64 + 1), phase.fract())
    }

    /// The end of a straight stretch towards a spot, or else to one side of it, among the first `tries` of the [`DODGES`].
    fn open_leg(&self, senses: &Senses, spot: DVec3, tries: usize) -> Option<DVec3> {
        let ground = senses.ground;
        let at = self.footing.at;
        let up = ground.space.up(at);
        let (direction, distance) = way(ground.space, at, spot);
        let length = distance.min(LEG);
        let rise = ground.space.point(spot).altitude - self.footing.altitude;
        let mut best = (0.3, None);
        for &dodge in &DODGES[..tries] {
            let aim = at + turned(direction, up, dodge) * length + up * rise;
            let (end, is_clear) = ground.line(&self.body, &self.footing, aim, LEG);
            let gone = end.at.distance(at);
            if gone > best.0 {
                best = (gone, Some(end.at));
            }
            if is_clear || gone > 0.5 * length {
                break;
            }
        }
        best.1
    }
}

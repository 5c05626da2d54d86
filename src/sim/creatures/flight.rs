//! Fliers. They search for no way: they steer for a target, and climb over the skyline that lies ahead.

use super::agent::Agent;
use super::geometry::{roll, turned, turned_towards, way};
use super::ground::{Footing, Ground, PACE};
use super::mind::{Mood, notice_distance};
use super::tick::Senses;
use crate::grid::east;
use crate::sim::{TICK, TICK_RATE};
use glam::DVec3;

/// The metres over its home at which a flier cruises.
pub const CRUISE: f64 = 10.0;

/// The metres that it keeps over the skyline.
const HEADROOM: f64 = 2.5;

/// Within this many metres of a goal, seen from above, it leaves the skyline and makes for the goal's altitude.
const APPROACH: f64 = 7.0;

/// In radians a second.
const TURN_RATE: f64 = 2.4;

/// A flock decides whether to land this often, in ticks, and does so this share of the time.
const SPELL: u64 = 25 * TICK_RATE;
const LANDINGS: f64 = 0.25;

/// It gives up an order once it has come no nearer and no higher for this many ticks.
const PATIENCE: u64 = 6 * TICK_RATE;

/// What a flier makes for.
#[derive(Clone, Copy)]
enum FlightTarget {
    /// It passes over the skyline on the way, and there too.
    Pass(DVec3),
    /// It stops there, and lands if that is on the ground.
    Stop(DVec3),
}

impl Agent {
    pub fn fly(&mut self, senses: &Senses) {
        let ground = senses.ground;
        let Some(aim) = self.aim(senses) else {
            self.speed = 0.0;
            return;
        };
        let (FlightTarget::Pass(target) | FlightTarget::Stop(target)) = aim;
        let at = self.footing.at;
        let up = ground.space.up(at);
        let (direction, distance) = way(ground.space, at, target);
        let stops = matches!(aim, FlightTarget::Stop(_));
        let target_altitude = ground.space.point(target).altitude;
        if self.is_perched && stops && distance < 1.0 && target_altitude < self.footing.altitude + 1.0 {
            return self.end_order(senses);
        }
        self.is_perched = false;
        let top_speed = self.top_speed(senses);
        let is_landing = stops && distance < APPROACH;
        let wanted =
            if is_landing { target_altitude } else { target_altitude.max(self.skyline_ahead(ground) + HEADROOM) };
        let rise = wanted - self.footing.altitude;
        if distance > 0.05 {
            let rate = TURN_RATE * if is_landing { 3.0 } else { 1.0 };
            self.turn_to(up, turned_towards(self.heading, direction, up, rate * TICK));
        }
        // It slows where it must turn or climb steeply, and as it nears its target.
        let ease = (0.65 + 0.35 * self.heading.dot(direction)) * (1.3 - rise / 12.0).clamp(0.3, 1.0);
        let speed = (top_speed * ease).min(1.5 * distance + if stops { 0.0 } else { 0.4 * top_speed });
        self.speed = speed.min(self.speed + 2.0 * top_speed * TICK);
        let climb = (2.0 * rise).clamp(-0.6 * top_speed, 0.7 * top_speed) * TICK;
        let before = self.footing;
        self.flap(
            ground,
            if is_landing && distance < 1.0 { direction } else { self.heading },
            climb,
            0.7 * top_speed * TICK,
        );
        let has_stopped = stops && distance < 0.2 && (self.footing.altitude - before.altitude).abs() < 0.2 * TICK;
        if has_stopped {
            let is_low = rise < -0.05 || self.order.is_none();
            if let Some(footing) = ground.perch(&self.body, self.footing.at).filter(|_| is_low) {
                self.move_to(footing, 0.0);
                self.is_perched = true;
                self.speed = 0.0;
            }
            self.end_order(senses);
        } else if let Some(order) = self.order.as_mut() {
            let left = self.footing.at.distance(order.goal);
            let is_climbing = self.footing.altitude > before.altitude + 0.01 && distance > APPROACH && rise > HEADROOM;
            if left < order.distance_left - 0.05 || is_climbing || self.mood != Mood::Calm {
                order.distance_left = left;
                order.gained_at = senses.tick;
            } else if senses.tick > order.gained_at + PATIENCE {
                self.end_order(senses);
            }
        }
    }

    fn aim(&self, senses: &Senses) -> Option<FlightTarget> {
        let species = senses.species(self);
        let space = senses.ground.space;
        let at = self.footing.at;
        let up = space.up(self.anchor);
        if matches!(self.mood, Mood::Frightened(_)) {
            let away = -way(space, at, senses.player).0;
            let lift = if self.footing.altitude < space.point(self.anchor).altitude + CRUISE { 3.0 } else { 0.0 };
            return Some(FlightTarget::Pass(at + away * 20.0 + up * lift));
        }
        if let Some(order) = self.order {
            return Some(FlightTarget::Stop(order.goal));
        }
        if species.roam == 0.0 || senses.tick < self.rests_until && (self.is_perched || self.is_kept) {
            return None;
        }
        let spell = (senses.tick + self.group % SPELL) / SPELL;
        if roll(self.group, spell + 2) < LANDINGS && senses.player.distance(self.anchor) > notice_distance(species) {
            let home = space.point(self.anchor);
            if senses.ground.skyline(home) < home.altitude + 1.2 {
                return Some(FlightTarget::Stop(self.anchor));
            }
        }
        // The flock follows a point round an epicycle, a little slower than it can fly.
        let radius = 0.7 * species.roam;
        let sense = if self.group.is_multiple_of(2) { 1.0 } else { -1.0 };
        let angle =
            sense * senses.tick as f64 * TICK * 0.5 * species.speed / radius.max(1.0) + 7.0 * roll(self.group, 0);
        let round = turned(east(up), up, angle) + turned(east(up), up, -1.3 * angle) * 0.35;
        let swoop = 2.0 * libm::sin(1.7 * angle + 2.0 * roll(self.creature.id, 4));
        Some(FlightTarget::Pass(self.anchor + round * radius + up * (self.cruise(species) + swoop)))
    }

    /// The highest that the skyline is here and over the next two seconds.
    fn skyline_ahead(&self, ground: &Ground) -> f64 {
        let over = |seconds: f64| {
            let ahead = self.footing.at + self.heading * (seconds * self.speed.clamp(2.0, 12.0));
            ground.skyline(ground.space.point(ahead))
        };
        [0.0, 0.6, 1.2, 2.0].map(over).into_iter().fold(f64::NEG_INFINITY, f64::max)
    }

    /// Moves it along a direction if it can, and otherwise up or to one side. `climb` and `most_climb` are in metres.
    fn flap(&mut self, ground: &Ground, direction: DVec3, climb: f64, most_climb: f64) {
        let up = ground.space.up(self.footing.at);
        let length = self.speed * TICK;
        let side = up.cross(direction) * if self.creature.id.is_multiple_of(2) { length } else { -length };
        let ahead = direction * length;
        let tries = [(ahead, climb), (ahead, 0.0), (DVec3::ZERO, most_climb), (side, 0.0), (-side, 0.0), (-ahead, 0.0)];
        let attempt = |(offset, climb): (DVec3, f64)| -> Option<Footing> {
            let strides = (offset.length() / PACE).ceil().max(1.0);
            (0..strides as u32).try_fold(self.footing, |footing, _| {
                ground.stride(&self.body, &footing, footing.at + offset / strides, climb / strides)
            })
        };
        if let Some(next) = tries.into_iter().find_map(attempt) {
            self.move_to(next, length.max(most_climb));
        }
    }
}

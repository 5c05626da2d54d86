//! Following a route, on foot or in the water.

use super::agent::Agent;
use super::geometry::{turned, turned_towards, way};
use super::ground::{Footing, Ground, PACE, SHUFFLE};
use super::tick::Senses;
use crate::blueprint::Locomotion;
use crate::sim::{TICK, TICK_RATE};
use glam::DVec3;
use std::sync::Arc;

/// How many waypoints a route may be cut short by, from the most to the fewest.
const SHORTCUTS: [usize; 5] = [28, 14, 7, 3, 1];

/// In radians a second, at a walk and at a run.
const TURN_RATES: [f64; 2] = [3.5, 8.0];

/// The seconds from a standstill to full speed.
const RUN_UP: f64 = 0.35;

/// A creature that others hold up for this many ticks stops giving way.
const PATIENCE: u32 = 2 * TICK_RATE as u32;

/// The metres a second at which creatures that overlap step apart.
const SIDLING: f64 = 0.8;

#[derive(Clone, Debug)]
pub struct Route {
    waypoints: Arc<[DVec3]>,
    /// The index of the one that it is making for.
    next: usize,
    /// Whether it has yet to look for a shortcut past that one.
    is_new: bool,
    /// The least metres that it has had to go to that one.
    least_distance: f64,
    /// For how many ticks others have kept it from coming nearer.
    held_up: u32,
}

impl Route {
    pub fn straight(end: DVec3) -> Self {
        Self { waypoints: Arc::new([end]), next: 0, is_new: false, least_distance: f64::MAX, held_up: 0 }
    }

    pub fn through(waypoints: Arc<[DVec3]>) -> Option<Self> {
        (!waypoints.is_empty()).then_some(Self {
            waypoints,
            next: 0,
            is_new: true,
            least_distance: f64::MAX,
            held_up: 0,
        })
    }

    fn is_on_last_leg(&self) -> bool {
        self.next + 1 == self.waypoints.len()
    }

    fn make_for(&mut self, next: usize) {
        self.next = next;
        self.least_distance = f64::MAX;
        self.held_up = 0;
    }

    /// Notes a tick's `distance` to the next waypoint, and says whether the creature has stopped giving way.
    fn note_progress(&mut self, distance: f64, is_crowded: bool) -> bool {
        if self.held_up < PATIENCE && distance < self.least_distance - 0.1 {
            self.least_distance = distance;
            self.held_up = 0;
        } else if is_crowded {
            self.held_up += 1;
        }
        self.held_up >= PATIENCE
    }
}

impl Agent {
    /// Moves it for one tick. `crowding` leads away from the creatures that it overlaps, by the metres of the overlap.
    pub fn follow_route(&mut self, senses: &Senses, crowding: DVec3) {
        let ground = senses.ground;
        let Some(mut route) = self.route.take() else {
            self.speed = 0.0;
            return self.sidle(ground, crowding);
        };
        let at = self.footing.at;
        let is_at_corner =
            (senses.tick ^ self.creature.id).is_multiple_of(4) && at.distance(route.waypoints[route.next]) < 1.5;
        if std::mem::take(&mut route.is_new) || is_at_corner {
            self.pull_straight(ground, &mut route);
        }
        let target = route.waypoints[route.next];
        let (direction, distance) = way(ground.space, at, target);
        let is_impatient = route.note_progress(distance, crowding != DVec3::ZERO);
        if is_impatient && (self.order.is_none() || route.is_on_last_leg() && distance < 2.0 * self.body.girth + 0.3) {
            return;
        }
        let up = ground.space.up(at);
        let steered = if is_impatient { direction } else { round_others(direction, crowding, up) };
        let top_speed = self.top_speed(senses);
        if distance > 1e-3 {
            let most = TURN_RATES[usize::from(self.creature.is_fleeing || top_speed > 3.0)] * TICK;
            self.turn_to(up, turned_towards(self.heading, steered, up, most));
        }
        // It slows for a sharp turn, so that it never moves far from the way that it faces.
        let wanted = top_speed * ((self.heading.dot(steered) - 0.4) / 0.5).clamp(0.0, 1.0);
        self.speed = wanted.min(self.speed + top_speed * TICK / RUN_UP);
        let length = (self.speed * TICK).min(distance);
        let dive = 0.5 * top_speed * TICK;
        let climb = (ground.space.point(target).altitude - self.footing.altitude).clamp(-dive, dive);
        let aside = (steered != direction).then(|| self.advance(ground, steered, length, climb)).flatten();
        let is_straight = aside.is_none();
        // The route may graze a corner between two of the places at which it was tested.
        let hop = || {
            [0.3, 0.6, 0.99]
                .map(|share| share * SHUFFLE)
                .iter()
                .find_map(|&hop| self.advance(ground, direction, distance.min(hop), climb))
        };
        let Some(next) = aside.or_else(|| self.advance(ground, direction, length, climb)).or_else(hop) else {
            return self.suffer_setback(senses);
        };
        let is_diving =
            self.body.moves == Locomotion::Swim && (next.altitude - self.footing.altitude).abs() > 0.2 * dive;
        self.move_to(next, length);
        let has_arrived = is_straight && distance - length < 1e-3 || !is_straight && distance < 0.3;
        if has_arrived && !route.is_on_last_leg() {
            route.make_for(route.next + 1);
            route.is_new = true;
        } else if has_arrived && !is_diving {
            return;
        }
        self.route = Some(route);
    }

    /// Its last step has led into something too small for its tile to show. It steps past that if it can.
    pub fn stumble(&mut self, senses: &Senses) {
        let ground = senses.ground;
        let up = ground.space.up(self.footing.at);
        let step = |turn: f64| self.advance(ground, turned(self.heading, up, turn), 0.8 * SHUFFLE, 0.0);
        let next = [0.0, 0.8, -0.8, 1.4, -1.4].into_iter().find_map(|turn| ground.verified(&self.body, step(turn)?));
        match next.filter(|_| self.route.is_some() && self.order.is_some()) {
            Some(next) => {
                self.move_to(next, 0.0);
                self.count_setback(senses);
            }
            None => self.suffer_setback(senses),
        }
    }

    /// The footing some metres ahead, if the way there is open.
    fn advance(&self, ground: &Ground, direction: DVec3, length: f64, climb: f64) -> Option<Footing> {
        let body = self.body.slim();
        let strides = (length / PACE).ceil().max(1.0);
        (0..strides as u32).try_fold(self.footing, |footing, _| {
            ground.stride(&body, &footing, footing.at + direction * length / strides, climb / strides)
        })
    }

    /// String pulling: makes for a later waypoint if the straight way to it is open.
    fn pull_straight(&self, ground: &Ground, route: &mut Route) {
        let last = route.waypoints.len() - 1;
        let mut tried = route.next;
        for index in SHORTCUTS.map(|skipped| (route.next + skipped).min(last)) {
            if index != route.next && index != std::mem::replace(&mut tried, index) {
                let waypoint = route.waypoints[index];
                let (end, is_clear) = ground.line(&self.body, &self.footing, waypoint, f64::MAX);
                if is_clear && (self.body.moves == Locomotion::Swim || end.at.distance(waypoint) < 0.5) {
                    return route.make_for(index);
                }
            }
        }
    }

    /// Steps out of a neighbour's way without turning.
    fn sidle(&mut self, ground: &Ground, crowding: DVec3) {
        if crowding != DVec3::ZERO {
            let offset = crowding.clamp_length_max(SIDLING * TICK);
            if let Some(next) = ground.stride(&self.body, &self.footing, self.footing.at + offset, 0.0) {
                self.move_to(next, offset.length());
            }
        }
    }
}

/// A direction bent so that it slides round other creatures, and out of them.
fn round_others(direction: DVec3, crowding: DVec3, up: DVec3) -> DVec3 {
    let Some(away) = crowding.try_normalize() else { return direction };
    let sliding = direction - away * direction.dot(away).min(0.0);
    let sliding = sliding.try_normalize().unwrap_or_else(|| up.cross(away));
    (sliding + away * (3.0 * crowding.length()).min(1.0)).normalize_or(direction)
}

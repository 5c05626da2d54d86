//! Going where a mod has said: straight while that is possible, and otherwise by a search.

use super::Asker;
use super::agent::Agent;
use super::geometry::{turned, way};
use super::ground::{Ground, SHUFFLE};
use super::route::Route;
use super::search::Found;
use super::tick::Senses;
use crate::blueprint::Locomotion;
use crate::sim::TICK_RATE;
use glam::DVec3;
use std::f64::consts::TAU;

/// How far ahead a straight way is tested, in metres.
const LOOKAHEAD: f64 = 24.0;

/// A goal within this many metres of the last one is the same.
const SAME_GOAL: f64 = 0.25;

/// A creature gives up once it has been stopped this often within a few metres.
const MOST_SETBACKS: u8 = 10;

/// For how many ticks a `think` cannot send its creature again to where it has just failed to go.
const RETRY_DELAY: u64 = 10 * TICK_RATE;

/// For how many ticks a creature stays where it was sent, before it wanders round that place.
const LINGER: u64 = 20 * TICK_RATE;

#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub goal: DVec3,
    pub asker: Asker,
    wait: Option<Wait>,
    /// Whether a straight way has failed it, so that only a search will do.
    needs_search: bool,
    /// Whether the end of its route is the end of the order.
    is_last_leg: bool,
    /// How often it has been stopped within a few metres of `stopped_at`.
    setbacks: u8,
    stopped_at: DVec3,
    /// For a flier: the metres that it had to go at its latest gain, and the tick of that.
    pub distance_left: f64,
    pub gained_at: u64,
}

/// A place in the queue for searches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wait {
    /// A tick.
    pub since: u64,
    /// The order's, as it was then.
    pub goal: DVec3,
    pub is_long: bool,
}

impl Agent {
    /// Its own `think` cannot countermand another's order.
    pub fn give_order(&mut self, goal: DVec3, asker: Asker, tick: u64) {
        let is_same = |other: DVec3| other.distance(goal) <= SAME_GOAL;
        let is_commanded = self.is_commanded();
        let is_refused =
            self.failed_goal.is_some_and(|(failed, at_tick)| is_same(failed) && tick < at_tick + RETRY_DELAY);
        if asker == Asker::Itself && (is_refused || is_commanded) {
            return;
        }
        if let Some(order) = self.order.as_mut().filter(|order| is_same(order.goal)) {
            order.asker = asker;
            return;
        }
        // A goal that keeps moving must not start its search again each time.
        let at = self.footing.at;
        let wait = self.wait().filter(|wait| wait.goal.distance(goal) < 0.3 * at.distance(goal));
        self.order = Some(Order {
            goal,
            asker,
            wait,
            needs_search: false,
            is_last_leg: false,
            setbacks: 0,
            stopped_at: at,
            distance_left: f64::MAX,
            gained_at: tick,
        });
        self.creature.goal = Some(goal);
        self.failed_goal = None;
        if asker == Asker::Other || !self.creature.is_fleeing {
            self.route = None;
        }
    }

    /// Whether it has an order that did not come from its own `think`. It then fears nothing, and stays awake.
    pub fn is_commanded(&self) -> bool {
        self.order.is_some_and(|order| order.asker == Asker::Other)
    }

    pub fn wait(&self) -> Option<Wait> {
        self.order?.wait
    }

    pub fn wait_for(&mut self, wait: Wait) {
        if let Some(order) = &mut self.order {
            order.wait = Some(wait);
        }
    }

    /// Forgets the way, but not the goal.
    pub fn drop_route(&mut self) {
        self.route = None;
        if let Some(order) = &mut self.order {
            order.wait = None;
            order.is_last_leg = false;
        }
    }

    /// Finds the next stretch of the way for a creature that has an order and no route.
    pub fn pursue_order(&mut self, senses: &Senses) {
        let Some(mut order) = self.order.filter(|order| order.wait.is_none()) else { return };
        if order.is_last_leg {
            return self.end_order(senses);
        }
        let ground = senses.ground;
        let is_near = way(ground.space, self.footing.at, order.goal).1 <= LOOKAHEAD;
        let straight = || {
            let goal = if is_near { ground.destination(&self.body, order.goal).0 } else { order.goal };
            let (end, is_clear) =
                ground.line(&self.body, &self.footing, goal, if is_near { f64::MAX } else { LOOKAHEAD });
            let swims = self.body.moves == Locomotion::Swim;
            let is_on_its_storey = !is_near || swims || end.at.distance(goal) <= 1.1;
            (is_clear && is_on_its_storey).then_some(if is_near && swims { goal } else { end.at })
        };
        let Some(end) = senses.plan(|| (!order.needs_search).then(straight).flatten()) else { return };
        order.is_last_leg = is_near && end.is_some();
        order.wait = end.is_none().then_some(Wait { since: senses.tick, goal: order.goal, is_long: false });
        self.route = end.map(Route::straight);
        self.order = Some(order);
    }

    pub fn take_way(&mut self, found: Found) {
        let Some(order) = &mut self.order else { return };
        let is_current = order.wait.take().is_some_and(|wait| wait.goal == order.goal);
        order.is_last_leg = found.is_final && is_current;
        order.needs_search = is_current;
        self.route = Route::through(found.waypoints);
    }

    /// Its route has turned out to be blocked.
    pub fn suffer_setback(&mut self, senses: &Senses) {
        self.drop_route();
        self.speed = 0.0;
        self.count_setback(senses);
        if let Some(order) = self.order.filter(|order| order.setbacks > 1) {
            self.step_aside(senses.ground, order.setbacks);
        }
    }

    /// A search from the very same place would find the same blocked way. So it takes a small step first, in another
    /// direction for each `attempt`.
    fn step_aside(&mut self, ground: &Ground, attempt: u8) {
        let at = self.footing.at;
        let step = |fifths: u8| {
            let direction = turned(self.heading, ground.space.up(at), TAU * f64::from(fifths) / 5.0);
            ground.verified(&self.body, ground.stride(&self.body, &self.footing, at + direction * 0.8 * SHUFFLE, 0.0)?)
        };
        if let Some(next) = (attempt..attempt + 5).find_map(step) {
            self.move_to(next, 0.0);
        }
    }

    pub fn count_setback(&mut self, senses: &Senses) {
        let at = self.footing.at;
        let Some(order) = self.order.as_mut().filter(|_| !self.creature.is_fleeing) else { return };
        if order.stopped_at.distance(at) >= 3.0 {
            order.setbacks = 0;
            order.stopped_at = at;
        }
        order.setbacks += 1;
        order.needs_search = true;
        if order.setbacks >= MOST_SETBACKS {
            self.end_order(senses);
        }
    }

    /// It has arrived, or come as near as it can.
    pub fn end_order(&mut self, senses: &Senses) {
        let Some(order) = self.order.take() else { return };
        self.creature.goal = None;
        self.route = None;
        let has_failed = order.needs_search && self.footing.at.distance(order.goal) > SAME_GOAL;
        self.failed_goal = has_failed.then_some((order.goal, senses.tick));
        self.rests_until = senses.tick + 2 * TICK_RATE;
        if order.asker == Asker::Other {
            self.anchor = self.footing.at;
            self.rests_until = senses.tick + LINGER;
        }
    }
}

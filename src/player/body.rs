//! How a body answers to its player and to gravity.

use super::body_collider::BodyCollider;
use super::{Surroundings, depenetration};
use crate::grid::{Space, is_in_world};
use glam::DVec3;

/// The time that one step covers, in seconds.
pub const STEP: f64 = 1.0 / 60.0;

// In metres and seconds. Each pair of speeds is without and with sprinting.
const WALK: [f64; 2] = [4.6, 8.5];
const SWIM: [f64; 2] = [2.8, 4.6];
const FLY: [f64; 2] = [16.0, 70.0];
const GRAVITY: f64 = 24.0;
/// The speed at take-off.
const JUMP: f64 = 7.9;
const TERMINAL_VELOCITY: f64 = 55.0;

/// For how many seconds after leaving the ground a jump still counts.
const COYOTE_TIME: f64 = 0.12;

/// How deep the feet hang under the surface of water when the body floats, in metres. Its eyes then stay dry.
const CHEST: f64 = 1.25;

/// A body wades where water is this many metres over its feet, and then drifts at this share of the current.
const SHINS: f64 = 0.3;
const WADING_DRIFT: f64 = 0.25;

/// What the player asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    /// The way to go, of length 1 at most. On foot, only its level part counts.
    pub way: DVec3,
    /// 1 to jump, or to swim or fly upwards; -1 to go down.
    pub rise: f64,
    pub sprint: bool,
    pub fly: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    pub feet: DVec3,
    /// In metres a second.
    pub velocity: DVec3,
    /// Whether it stands on something.
    pub grounded: bool,
    pub swimming: bool,
    /// The seconds left in which it may jump. It goes on falling below 0 while the body has no firm footing.
    coyote_time: f64,
    /// Metres added to the height of the eyes, from -1.1 to 0.1. A step up makes it negative and it decays, so the view
    /// rises smoothly.
    eye_offset: f64,
}

impl Body {
    /// The height of the eyes over the feet, in metres.
    pub const EYES: f64 = 1.62;

    pub fn at(feet: DVec3) -> Self {
        Self { feet, ..Self::default() }
    }

    pub fn eye(&self, space: Space) -> DVec3 {
        self.feet + space.up(self.feet) * (Self::EYES + self.eye_offset)
    }

    /// The body [`STEP`] seconds later. It is never in anything solid, even if it was before.
    pub fn step(self, around: &Surroundings, input: &Input) -> Self {
        let mut body = self.rescued(around, input);
        let collider = BodyCollider::at(around, body.feet);
        body.swimming = !input.fly && around.is_wet(body.feet + collider.up * (CHEST - 0.25));
        body.grounded &= !input.fly;
        if input.fly {
            body.fly(&collider, input);
        } else if body.swimming {
            body.swim(&collider, input);
        } else {
            body.walk(&collider, input);
        }
        body.travel(&collider);
        // On a globe, upright has turned a little on the way.
        body.feet =
            if around.space() == Space::Flat { body.feet } else { depenetration::depenetrate(around, body.feet) };
        body
    }

    /// Back at the start if it fell out of the world, and out of whatever has come to stand in its place.
    fn rescued(self, around: &Surroundings, input: &Input) -> Self {
        let world = around.world();
        let altitude = around.space().point(self.feet).altitude;
        let bottom = f64::from(world.altitude[0]);
        let margin = ((world.space.curvature_radius() + bottom) / 2.0).min(32.0);
        let fell_out = !world.ground && !input.fly && altitude < bottom - margin;
        let lost = !is_in_world(self.feet);
        let body = if fell_out || lost { Self::at(around.terrain().query().spawn()) } else { self };
        let feet = depenetration::depenetrate(around, body.feet);
        if feet.distance(body.feet) < 0.5 { Self { feet, ..body } } else { Self::at(feet) }
    }

    fn fly(&mut self, collider: &BodyCollider, input: &Input) {
        // Far above a globe, the ground would otherwise seem to stand still.
        let speed_factor = match collider.around.space() {
            Space::Flat => 1.0,
            space => (space.point(self.feet).altitude / 60.0).clamp(1.0, 1e5),
        };
        let way = (input.way + collider.up * input.rise).clamp_length_max(1.0);
        self.velocity = approach(self.velocity, way * FLY[usize::from(input.sprint)] * speed_factor, 9.0);
    }

    fn swim(&mut self, collider: &BodyCollider, input: &Input) {
        let way = (input.way + collider.up * input.rise).clamp_length_max(1.0) * SWIM[usize::from(input.sprint)];
        let under = collider.around.is_wet(self.feet + collider.up * CHEST);
        let climb = match way.dot(collider.up) {
            // At the surface, a kick is enough to get onto a bank.
            _ if !under && input.rise > 0.0 && self.is_held_back(collider, input) => {
                return self.velocity = self.velocity.reject_from_normalized(collider.up) + collider.up * JUMP;
            }
            climb if climb < -1.0 => climb,
            climb if under => climb + 0.7,
            _ => -0.1,
        };
        self.grounded &= climb <= 0.0;
        let stroke = way.reject_from_normalized(collider.up) + collider.up * climb;
        let current = collider.around.current(self.feet + collider.up * (CHEST - 0.25));
        self.velocity = approach(self.velocity, stroke + current, 5.0);
    }

    /// Whether something solid is within 0.3 m in the way that the player is heading.
    fn is_held_back(&self, collider: &BodyCollider, input: &Input) -> bool {
        let ahead = input.way.reject_from_normalized(collider.up).normalize_or_zero() * 0.3;
        !collider.fits(self.feet + ahead)
    }

    fn walk(&mut self, collider: &BodyCollider, input: &Input) {
        let wish = input.way.reject_from_normalized(collider.up).normalize_or_zero() * input.way.length().min(1.0);
        let current = collider.around.current(self.feet + collider.up * SHINS).reject_from_normalized(collider.up);
        // With no footing, as when it bobs up or goes over a fall, nothing holds it back.
        let drift = current * if self.grounded { WADING_DRIFT } else { 1.0 };
        let wish = wish * WALK[usize::from(input.sprint)] + drift;
        let level = self.velocity.reject_from_normalized(collider.up);
        let mut climb = self.velocity.dot(collider.up);
        let downhill = if self.grounded { collider.downhill(self.feet) } else { None };
        let level = match downhill {
            Some(down) => approach(level, wish.reject_from_normalized(down) / 2.0 + down * 9.0, 2.5),
            None => approach(level, wish, if self.grounded { 14.0 } else { 3.0 }),
        };
        // A body that is wedged on a steep slope, and so is not sliding, must be able to jump free.
        let firm = self.grounded && (downhill.is_none() || self.velocity == DVec3::ZERO && self.coyote_time < -1.0);
        self.coyote_time = if firm { COYOTE_TIME } else { self.coyote_time - STEP };
        if input.rise > 0.0 && self.coyote_time > 0.0 {
            climb = JUMP;
            self.coyote_time = 0.0;
            self.grounded = false;
        }
        self.velocity = level + collider.up * (climb - GRAVITY * STEP).max(-TERMINAL_VELOCITY);
    }

    /// Moves by the velocity for one step: level first, then up or down. The velocity becomes what collisions left of
    /// it.
    fn travel(&mut self, collider: &BodyCollider) {
        let mut level = self.velocity.reject_from_normalized(collider.up);
        let mut climb = self.velocity.dot(collider.up);
        let mut walked_on_floor = false;
        self.eye_offset *= 1.0 - 14.0 * STEP;
        if level.length() > 0.01 {
            let moved = collider.walk(self.feet, level * STEP, self.grounded);
            let shift = moved.feet - self.feet;
            let rise = (moved.feet - self.feet).dot(collider.up);
            // A slope moves the eyes at once; only what is steeper than any slope is eased.
            let slope = level.length() * STEP * 1.3;
            self.eye_offset = (self.eye_offset - (rise - rise.clamp(-slope, slope))).clamp(-1.1, 0.1);
            self.feet = moved.feet;
            level = shift.reject_from_normalized(collider.up) / STEP;
            walked_on_floor = moved.contact && shift != DVec3::ZERO && climb <= 0.0;
        } else {
            level = DVec3::ZERO;
        }
        self.grounded = walked_on_floor;
        if walked_on_floor {
            climb = 0.0;
        } else if climb.abs() > 0.01 {
            let moved = collider.rise(self.feet, climb * STEP);
            // At rest, finding the same floor again must not make the feet creep.
            self.feet = if moved.contact && moved.feet.distance(self.feet) < 0.002 { self.feet } else { moved.feet };
            self.grounded = moved.contact && climb < 0.0;
            climb = if moved.contact { 0.0 } else { climb };
        }
        self.velocity = level + collider.up * climb;
    }
}

/// One step of exponential easing towards `target`. `rate` is per second, so the time constant is `1 / rate`.
fn approach(value: DVec3, target: DVec3, rate: f64) -> DVec3 {
    value.lerp(target, rate * STEP)
}

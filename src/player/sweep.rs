//! Move and slide: sweeping the body through its surroundings in substeps. Every move ends at a place where it fits.

use super::body_collider::{BodyCollider, DIRECTIONS};
use glam::{DVec2, DVec3};

/// The longest substep between two checks, in metres, unless the move needs more than [`MAX_SUBSTEPS`].
const SUBSTEP: f64 = 0.25;
const MAX_SUBSTEPS: f64 = 24.0;

/// How far a walking body follows the floor down in one substep, in metres, rather than leave it.
const SNAP_DISTANCE: f64 = 0.45;

/// The turns, in degrees, by which a blocked substep tries to slide along what blocks it.
const SLIDE_ANGLES: [f64; 5] = [15.0, 32.0, 50.0, 66.0, 80.0];

/// How a move ended.
pub(super) struct Moved {
    pub feet: DVec3,
    /// Whether the body now stands on something or, in a move upwards, hit a ceiling.
    pub contact: bool,
}

fn substeps(distance: f64) -> f64 {
    (distance.abs() / SUBSTEP).ceil().clamp(1.0, MAX_SUBSTEPS)
}

impl BodyCollider<'_> {
    /// Moves by a level vector: up steps, along walls, and with `snap` down slopes.
    pub fn walk(&self, feet: DVec3, shift: DVec3, snap: bool) -> Moved {
        let count = substeps(shift.length());
        let mut moved = Moved { feet, contact: snap };
        for _ in 0..count as usize {
            let Some(next) = self.slide(moved.feet, shift / count, moved.contact && snap) else { break };
            moved = next;
        }
        moved
    }

    /// A substep straight ahead, or else turned by the least angle that frees it.
    ///
    /// A turned substep is the projection of the straight one onto the new direction, so its length falls with the
    /// angle's cosine, as it would along a wall with no friction.
    fn slide(&self, feet: DVec3, substep: DVec3, snap: bool) -> Option<Moved> {
        let try_step = |substep| self.try_step(feet, substep, snap);
        let turned = |degrees: f64| {
            let (sin, cos) = libm::sincos(degrees.to_radians());
            let ahead = substep * cos * cos;
            let aside = self.up.cross(substep) * sin * cos;
            match (try_step(ahead + aside), try_step(ahead - aside)) {
                // Head-on to a wall, neither side is the better.
                (Some(left), Some(_)) => try_step(ahead).or(Some(left)),
                (left, right) => left.or(right),
            }
        };
        try_step(substep).or_else(|| SLIDE_ANGLES.into_iter().find_map(turned))
    }

    /// One substep, up onto a ledge or down onto the floor. `None` if it is blocked, or would climb too steep a slope.
    fn try_step(&self, feet: DVec3, substep: DVec3, snap: bool) -> Option<Moved> {
        let ahead = feet + substep;
        if !self.clears(ahead) {
            return None;
        }
        if let Some(rise) = self.floor(ahead, if snap { SNAP_DISTANCE } else { 0.0 }) {
            let feet = ahead + self.up * rise;
            if rise > 0.002 && self.downhill(feet).is_some() {
                return None;
            }
            if self.fits(feet) {
                return Some(Moved { feet, contact: true });
            }
        }
        self.fits(ahead).then_some(Moved { feet: ahead, contact: false })
    }

    /// Moves up, or by a negative distance down, slipping past what it only grazes.
    pub fn rise(&self, mut feet: DVec3, distance: f64) -> Moved {
        let count = substeps(distance);
        let substep = distance / count;
        for _ in 0..count as usize {
            let floor = if substep < 0.0 { self.floor(feet, -substep) } else { None };
            if let Some(feet) = floor.and_then(|height| self.first_fit([feet + self.up * height])) {
                return Moved { feet, contact: true };
            }
            let ahead = feet + self.up * substep;
            let aside = |share: f64| DIRECTIONS.map(|way: DVec2| ahead + self.level(way) * substep.abs() * share);
            let mut tries = [0.4, 1.0].into_iter();
            match self.first_fit([ahead]).or_else(|| tries.find_map(|share| self.first_fit(aside(share)))) {
                Some(next) => feet = next,
                None => return Moved { feet, contact: true },
            }
        }
        Moved { feet, contact: false }
    }
}

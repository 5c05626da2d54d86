//! Moving a hull through its surroundings. Every move ends at a place where it fits.

use super::hull::{CLOCK, Hull};
use glam::{DVec2, DVec3};

/// The longest stride between two checks, in metres, unless the move needs more than [`MOST_STRIDES`].
const STRIDE: f64 = 0.25;
const MOST_STRIDES: f64 = 24.0;

/// How far a walking body follows the floor down in one stride, rather than leave it.
const CLING: f64 = 0.45;

/// The turns, in degrees, by which a blocked stride tries to glance off what blocks it.
const GLANCES: [f64; 5] = [15.0, 32.0, 50.0, 66.0, 80.0];

/// How a move ended.
pub(super) struct Moved {
    pub feet: DVec3,
    /// Whether something now bears the body, or in a move upwards stopped it.
    pub contact: bool,
}

fn strides(distance: f64) -> f64 {
    (distance.abs() / STRIDE).ceil().clamp(1.0, MOST_STRIDES)
}

impl Hull<'_> {
    /// Moves by a level vector: up steps, along walls, and with `cling` down slopes.
    pub fn walk(&self, feet: DVec3, shift: DVec3, cling: bool) -> Moved {
        let count = strides(shift.length());
        let mut moved = Moved { feet, contact: cling };
        for _ in 0..count as usize {
            let Some(next) = self.glance(moved.feet, shift / count, moved.contact && cling) else { break };
            moved = next;
        }
        moved
    }

    /// A stride straight ahead, or else turned as little as it takes, and shortened to match.
    fn glance(&self, feet: DVec3, stride: DVec3, cling: bool) -> Option<Moved> {
        let tread = |stride| self.tread(feet, stride, cling);
        let turned = |degrees: f64| {
            let (sin, cos) = libm::sincos(degrees.to_radians());
            let ahead = stride * cos * cos;
            let aside = self.up.cross(stride) * sin * cos;
            match (tread(ahead + aside), tread(ahead - aside)) {
                // Head-on to a wall, neither side is the better.
                (Some(left), Some(_)) => tread(ahead).or(Some(left)),
                (left, right) => left.or(right),
            }
        };
        tread(stride).or_else(|| GLANCES.into_iter().find_map(turned))
    }

    fn tread(&self, feet: DVec3, stride: DVec3, cling: bool) -> Option<Moved> {
        let ahead = feet + stride;
        if !self.clears(ahead) {
            return None;
        }
        if let Some(rise) = self.floor(ahead, if cling { CLING } else { 0.0 }) {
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
        let count = strides(distance);
        let stride = distance / count;
        for _ in 0..count as usize {
            let floor = if stride < 0.0 { self.floor(feet, -stride) } else { None };
            if let Some(feet) = floor.and_then(|height| self.first_fit([feet + self.up * height])) {
                return Moved { feet, contact: true };
            }
            let ahead = feet + self.up * stride;
            let aside = |share: f64| CLOCK.map(|way: DVec2| ahead + self.level(way) * stride.abs() * share);
            let mut tries = [0.4, 1.0].into_iter();
            match self.first_fit([ahead]).or_else(|| tries.find_map(|share| self.first_fit(aside(share)))) {
                Some(next) => feet = next,
                None => return Moved { feet, contact: true },
            }
        }
        Moved { feet, contact: false }
    }
}

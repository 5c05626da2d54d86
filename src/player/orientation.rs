//! Where the player looks.

use crate::grid;
use glam::{DQuat, DVec2, DVec3};

/// The steepest look up or down, in radians. Short of straight, a heading can still be read from the direction.
const STEEPEST: f64 = 89.5f64.to_radians();

/// A heading and a pitch. The heading is a vector and no compass angle, so it passes smoothly over a globe's poles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orientation {
    up: DVec3,
    /// A unit vector at right angles to `up`.
    heading: DVec3,
    /// In radians, positive upwards.
    pitch: f64,
}

impl Orientation {
    pub fn along(direction: DVec3, up: DVec3) -> Self {
        let direction = direction.normalize_or_zero();
        let north = up.cross(grid::east(up));
        let heading = Some(direction.reject_from_normalized(up)).filter(|level| level.length() > 1e-6);
        let pitch = direction.dot(up).clamp(-1.0, 1.0).asin().clamp(-STEEPEST, STEEPEST);
        Self { up, heading: heading.map_or(north, DVec3::normalize), pitch }
    }

    /// The same orientation at a place with another up. The heading turns by the least rotation between the two ups,
    /// which is parallel transport on a globe.
    pub fn carried(self, up: DVec3) -> Self {
        let heading = DQuat::from_rotation_arc(self.up, up) * self.heading;
        Self { up, heading: heading.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector()), ..self }
    }

    /// Turned to the right and downwards, in degrees.
    pub fn turned(self, by: DVec2) -> Self {
        let heading = (DQuat::from_axis_angle(self.up, -by.x.to_radians()) * self.heading).normalize();
        Self { heading, pitch: (self.pitch - by.y.to_radians()).clamp(-STEEPEST, STEEPEST), ..self }
    }

    pub fn direction(&self) -> DVec3 {
        self.heading * self.pitch.cos() + self.up * self.pitch.sin()
    }

    /// The way that keys for right (x) and forward (y) point.
    pub fn way(&self, keys: DVec2) -> DVec3 {
        (self.heading.cross(self.up) * keys.x + self.direction() * keys.y).normalize_or_zero()
    }
}

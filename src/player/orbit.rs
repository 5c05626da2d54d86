//! A camera that circles a globe.

use crate::grid;
use glam::{DQuat, DVec2, DVec3};

/// An eye that looks down on a globe, and tilts towards the horizon as it nears the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// The rotation to the world from axes in which the eye is on +z, with +y at the top of the picture.
    turn: DQuat,
    /// The globe's. It and the altitudes are in metres.
    radius: f64,
    altitude: f64,
    /// The altitude that it is gliding to.
    goal: f64,
}

impl Orbit {
    /// Over a position, with north at the top, climbing from there until the whole globe is in view.
    pub fn over(position: DVec3, radius: f64) -> Self {
        let up = position.normalize_or(DVec3::Z);
        let east = grid::east(up);
        let turn = DQuat::from_mat3(&glam::DMat3::from_cols(east, up.cross(east), up));
        Self { turn, radius, altitude: (position.length() - radius).max(1.0), goal: 1.6 * radius }
    }

    /// The same orbit, already at the altitude that it was gliding to.
    pub fn arrived(self) -> Self {
        Self { altitude: self.goal, ..self }
    }

    /// Moves the eye to the right and down the picture, by about so many degrees of view.
    pub fn pan(&mut self, by: DVec2) {
        let angle = by * (self.altitude / self.radius).min(1.5).to_radians();
        self.turn = (self.turn * DQuat::from_rotation_y(angle.x) * DQuat::from_rotation_x(angle.y)).normalize();
    }

    /// Goes nearer by some notches of a wheel, or with negative ones farther.
    pub fn zoom(&mut self, notches: f64) {
        self.goal = (self.goal * 0.75f64.powf(notches)).clamp(1.0, 4.0 * self.radius);
    }

    /// Heads for the ground.
    pub fn dive(&mut self) {
        self.goal = 1.0;
    }

    /// Eases the logarithm of the altitude towards the goal's, so that a dive looks equally fast at every height.
    pub fn glide(&mut self, seconds: f64) {
        self.altitude *= (self.goal / self.altitude).powf(1.0 - (-2.5 * seconds).exp());
    }

    /// Whether it is coming down, and has reached this altitude.
    pub fn is_down_to(&self, altitude: f64) -> bool {
        self.goal < self.altitude && self.altitude <= altitude
    }

    pub fn eye(&self) -> DVec3 {
        self.turn * DVec3::Z * (self.radius + self.altitude)
    }

    pub fn direction(&self) -> DVec3 {
        let tilt = 60f64.to_radians() * (1.0 - self.altitude / (self.radius / 2.0).min(2000.0)).max(0.0);
        self.turn * DVec3::new(0.0, tilt.sin(), -tilt.cos())
    }

    /// The top of the picture.
    pub fn top(&self) -> DVec3 {
        self.turn * DVec3::Y
    }
}

//! Directions along the ground, and random numbers.

use crate::grid::{PoissonPoint, Space, east};
use glam::DVec3;
use std::f64::consts::TAU;

/// The level unit vector from one position towards another, and the metres between them as seen from above.
#[inline]
pub fn way(space: Space, from: DVec3, to: DVec3) -> (DVec3, f64) {
    let up = space.up(from);
    let level = (to - from).reject_from_normalized(up);
    let length = level.length();
    let direction = if length > 1e-9 { level / length } else { east(up) };
    // Past a quarter of a globe the level part shrinks again.
    (direction, if up.dot(space.up(to)) > 0.0 { length } else { from.distance(to) })
}

/// A level vector turned anticlockwise, seen from above.
pub fn turned(vector: DVec3, up: DVec3, radians: f64) -> DVec3 {
    let (sin, cos) = libm::sincos(radians);
    vector * cos + up.cross(vector) * sin
}

/// A level unit vector turned towards another, by some radians at most.
pub fn turned_towards(heading: DVec3, wanted: DVec3, up: DVec3, most: f64) -> DVec3 {
    if heading.dot(wanted) >= 1.0 - most * most / 2.0 {
        return wanted;
    }
    let side = up.cross(heading).dot(wanted).signum();
    turned(heading, up, most * side).reject_from_normalized(up).normalize_or(wanted)
}

/// The level unit vector that a yaw faces, in degrees anticlockwise from the north.
pub fn heading_of(up: DVec3, yaw: f32) -> DVec3 {
    turned(up.cross(east(up)), up, f64::from(yaw).to_radians())
}

pub fn yaw_of(up: DVec3, heading: DVec3) -> f32 {
    let east = east(up);
    libm::atan2(-heading.dot(east), heading.dot(up.cross(east))).to_degrees().rem_euclid(360.0) as f32
}

/// A number from 0 up to 1, independent for each `stream`.
pub fn roll(seed: u64, stream: u64) -> f64 {
    PoissonPoint { foot: DVec3::ZERO, hash: seed }.roll(stream).into()
}

/// A level vector to a random point of the unit disc. It takes the streams `2 * stream` and the next.
pub fn in_disc(up: DVec3, seed: u64, stream: u64) -> DVec3 {
    let stream = stream.wrapping_mul(2);
    turned(east(up), up, TAU * roll(seed, stream)) * roll(seed, stream + 1).sqrt()
}

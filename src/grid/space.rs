//! The shape of a world, and positions as fields see them.

use glam::{DVec2, DVec3};

/// How far a world reaches from the origin along each axis, in metres. Chunks have 32-bit coordinates.
pub const WORLD_EDGE: f64 = 1e9;

/// Whether a position is finite, and not past the [`WORLD_EDGE`].
pub fn is_in_world(position: DVec3) -> bool {
    position.abs().cmple(DVec3::splat(WORLD_EDGE)).all()
}

/// The level unit vector to the east, given the one upwards. At a pole, and so in a flat world, it is +x.
pub fn east(up: DVec3) -> DVec3 {
    DVec3::Y.cross(up).normalize_or(DVec3::X)
}

/// The shape of a world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Space {
    #[default]
    Flat,
    /// A planet centred on the origin, with y towards its north pole.
    Globe { radius: f64 },
}

/// A position split as fields read it: a spot on the surface at altitude 0, and a height above that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// In a flat world, its y is 0.
    pub foot: DVec3,
    pub altitude: f64,
}

impl Point {
    pub fn with_altitude(self, altitude: f64) -> Self {
        Self { altitude, ..self }
    }
}

impl Space {
    pub fn point(self, position: DVec3) -> Point {
        match self {
            Self::Flat => Point { foot: position.with_y(0.0), altitude: position.y },
            Self::Globe { radius } => Point { foot: self.up(position) * radius, altitude: position.length() - radius },
        }
    }

    pub fn position(self, point: Point) -> DVec3 {
        point.foot + self.up(point.foot) * point.altitude
    }

    /// The unit vector against gravity.
    pub fn up(self, position: DVec3) -> DVec3 {
        match self {
            Self::Flat => DVec3::Y,
            Self::Globe { .. } => position.normalize_or(DVec3::Y),
        }
    }

    /// How far an eye sees with a view of `distance` metres. Rising from a globe, it sees ever more, out to the horizon.
    pub fn sight(self, eye: DVec3, distance: f64) -> f64 {
        let Self::Globe { radius } = self else { return distance };
        let altitude = (eye.length() - radius).max(0.0);
        distance + altitude + 11.0 * (altitude - (radius / 10.0).min(500.0)).max(0.0)
    }

    /// The point at altitude 0 that two numbers name: x and z, or on a globe latitude and longitude in degrees.
    ///
    /// Longitude 0 lies towards +z, and 90° east towards +x.
    pub fn locate(self, [first, second]: [f64; 2]) -> Point {
        let foot = match self {
            Self::Flat => DVec3::new(first, 0.0, second),
            Self::Globe { radius } => {
                let (rise, ring) = libm::sincos(first.to_radians());
                let (east, front) = libm::sincos(second.to_radians());
                DVec3::new(ring * east, rise, ring * front) * radius
            }
        };
        Point { foot, altitude: 0.0 }
    }

    /// The inverse of [`Space::locate`].
    pub fn coordinates(self, Point { foot, .. }: Point) -> [f64; 2] {
        match self {
            Self::Flat => [foot.x, foot.z],
            Self::Globe { .. } => {
                let ring = DVec2::new(foot.x, foot.z).length();
                [libm::atan2(foot.y, ring), libm::atan2(foot.x, foot.z)].map(f64::to_degrees)
            }
        }
    }
}

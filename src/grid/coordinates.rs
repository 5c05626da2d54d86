//! How people name places, and how maps lay them out.
//!
//! Two coordinates name a foot: x and z in metres, or on a globe latitude and longitude in degrees. Longitude 0 lies
//! towards +z, and 90° east towards +x.
//!
//! A map's coordinates run right and down the picture, with north up: x and z, or longitude and minus the latitude.
//! A globe's map is thus equirectangular.

use super::{Point, Space, WORLD_EDGE};
use glam::{DVec2, DVec3};

/// Why three numbers name no position.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum CoordinateError {
    #[error("a latitude must be from -90 to 90, not {0}")]
    Latitude(f64),
    #[error("an altitude must be above the globe's centre, at {0}")]
    BelowCentre(f64),
    #[error("only the altitude can have a `~`, as in {0}")]
    NotAltitude(&'static str),
    #[error("there is no ground or water there for the `~` to count from")]
    NoGround,
}

impl Space {
    /// Each coordinate's name, and the greatest magnitude that it may have.
    pub fn coordinate_limits(self) -> [(&'static str, f64); 2] {
        match self {
            Self::Flat => [("x", WORLD_EDGE), ("z", WORLD_EDGE)],
            Self::Globe { .. } => [("latitude", 90.0), ("longitude", 1e9)],
        }
    }

    /// The point at altitude 0 that two coordinates name.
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

    /// How far the time of day at a position is ahead of the world's clock, from -12 to 12 hours.
    pub fn hours_ahead(self, position: DVec3) -> f64 {
        if self == Self::Flat { 0.0 } else { self.coordinates(self.point(position))[1] / 15.0 }
    }

    /// The position that three numbers name: x, y and z, or on a globe latitude, longitude and altitude.
    pub fn parse(self, numbers: DVec3) -> Result<DVec3, CoordinateError> {
        let Self::Globe { radius } = self else { return Ok(numbers) };
        let [latitude, longitude, altitude] = numbers.to_array();
        if latitude.abs() > 90.0 {
            return Err(CoordinateError::Latitude(latitude));
        }
        if altitude <= -radius {
            return Err(CoordinateError::BelowCentre(-radius));
        }
        Ok(self.position(self.locate([latitude, longitude]).with_altitude(altitude)))
    }

    /// The foot that three numbers name, if the one at `altitude_index` is indeed their altitude.
    pub fn parse_foot(self, mut numbers: DVec3, altitude_index: usize) -> Result<Point, CoordinateError> {
        let (index, example) = match self {
            Self::Flat => (1, "X,~30,Z"),
            Self::Globe { .. } => (2, "LAT,LON,~30"),
        };
        if altitude_index != index {
            return Err(CoordinateError::NotAltitude(example));
        }
        numbers[index] = 0.0;
        self.parse(numbers).map(|foot| self.point(foot))
    }

    /// The level direction at a position that is `yaw` degrees anticlockwise from north, which on a flat world is -z.
    pub fn heading(self, position: DVec3, yaw: f64) -> DVec3 {
        let up = self.up(position);
        let east = super::east(up);
        let (west_part, north_part) = libm::sincos(yaw.to_radians());
        up.cross(east) * north_part - east * west_part
    }

    /// A point's three numbers as [`Space::parse`] takes them, with so many decimals for metres and for degrees.
    pub fn format_point(self, point: Point, metres: usize, degrees: usize) -> String {
        let [first, second] = self.coordinates(point);
        let altitude = point.altitude;
        match self {
            Self::Flat => format!("{first:.metres$}, {altitude:.metres$}, {second:.metres$}"),
            Self::Globe { .. } => format!("{first:.degrees$}°, {second:.degrees$}°, {altitude:.metres$} m"),
        }
    }

    /// A point's two coordinates with their names, for a message.
    pub fn describe(self, point: Point) -> String {
        let [first, second] = self.coordinates(point);
        match self {
            Self::Flat => format!("x = {first:.0}, z = {second:.0}"),
            Self::Globe { .. } => format!("latitude {first:.2}, longitude {second:.2}"),
        }
    }

    /// Where two coordinates lie on a map.
    pub fn coordinates_to_map(self, [first, second]: [f64; 2]) -> DVec2 {
        match self {
            Self::Flat => DVec2::new(first, second),
            Self::Globe { .. } => DVec2::new(second, -first),
        }
    }

    /// The inverse of [`Space::coordinates_to_map`].
    pub fn map_to_coordinates(self, place: DVec2) -> [f64; 2] {
        match self {
            Self::Flat => [place.x, place.y],
            Self::Globe { .. } => [0.0 - place.y, place.x],
        }
    }

    /// Where a point lies on a map. A globe's map repeats every 360°, and this is the place nearest to `middle` across.
    pub fn map_place(self, point: Point, middle: f64) -> DVec2 {
        let place = self.coordinates_to_map(self.coordinates(point));
        let Self::Globe { .. } = self else { return place };
        place.with_x(middle + (place.x - middle + 180.0).rem_euclid(360.0) - 180.0)
    }

    /// The least and greatest corner of a map that shows the whole world once, round `middle` across.
    pub fn map_limits(self, middle: f64) -> [DVec2; 2] {
        match self {
            Self::Flat => [DVec2::splat(-WORLD_EDGE), DVec2::splat(WORLD_EDGE)],
            Self::Globe { .. } => [DVec2::new(middle - 180.0, -90.0), DVec2::new(middle + 180.0, 90.0)],
        }
    }

    /// The metres in one unit down a map.
    pub fn map_unit(self) -> f64 {
        match self {
            Self::Flat => 1.0,
            Self::Globe { radius } => radius.to_radians(),
        }
    }

    /// The length of a unit across a map, as a share of one down it, at `down`. Meridians meet at the poles, where it
    /// stops at a hundredth so that one can divide by it.
    pub fn map_aspect(self, down: f64) -> f64 {
        match self {
            Self::Flat => 1.0,
            Self::Globe { .. } => libm::cos(down.to_radians()).max(0.01),
        }
    }
}

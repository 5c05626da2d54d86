//! The flat sheets that charts are drawn on, and how they lie in the world. Their y runs down the picture.

use crate::export::{Area, Raster};
use crate::grid::{Point, Space, east};
use glam::{DVec2, DVec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plane {
    /// From above: x and z, or on a globe longitude and minus the latitude.
    Map(Space),
    /// An upright cut through `foot`: the metres along `way` at altitude 0, and minus the altitude.
    Section { space: Space, foot: DVec3, way: DVec3 },
}

impl Plane {
    /// The cut through a position whose picture has a compass bearing, in degrees, to its right.
    pub fn section(space: Space, through: DVec3, bearing: f64) -> Self {
        let [east, north] = compass(space, through);
        let (sin, cos) = bearing.to_radians().sin_cos();
        Self::Section { space, foot: space.point(through).foot, way: east * sin + north * cos }
    }

    /// The metres in one of its units. On a globe's map that holds along a meridian.
    pub fn unit(self) -> f64 {
        if let Self::Map(Space::Globe { radius }) = self { radius.to_radians() } else { 1.0 }
    }

    /// The corners of all that there is to draw, for a view centred on `x`.
    pub fn limits(self, x: f64) -> [DVec2; 2] {
        match self {
            Self::Map(Space::Globe { .. }) => [DVec2::new(x - 180.0, -90.0), DVec2::new(x + 180.0, 90.0)],
            Self::Section { space: Space::Globe { radius }, .. } => {
                [DVec2::new(-1e9, -1e6), DVec2::new(1e9, radius - 1.0)]
            }
            Self::Section { .. } => [DVec2::new(-1e9, -1e6), DVec2::new(1e9, 1e6)],
            Self::Map(Space::Flat) => [DVec2::splat(-1e9), DVec2::splat(1e9)],
        }
    }

    /// The point at a place. A map's points have altitude 0.
    pub fn point(self, place: DVec2) -> Point {
        match self {
            Self::Map(space) => space.locate(Self::pair(space, place).into()),
            Self::Section { space: Space::Flat, foot, way } => Point { foot: foot + way * place.x, altitude: -place.y },
            Self::Section { space: Space::Globe { radius }, foot, way } => {
                let (sin, cos) = (place.x / radius).sin_cos();
                Point { foot: foot * cos + way * radius * sin, altitude: -place.y }
            }
        }
    }

    /// The place nearest to a position. Of those that a globe's map has for it, it is the one nearest to `x`.
    pub fn place(self, position: DVec3, x: f64) -> DVec2 {
        match self {
            Self::Map(Space::Flat) => DVec2::new(position.x, position.z),
            Self::Map(space) => {
                let [latitude, longitude] = space.coordinates(space.point(position));
                DVec2::new(longitude + ((x - longitude) / 360.0).round() * 360.0, -latitude)
            }
            Self::Section { space: Space::Flat, foot, way } => DVec2::new((position - foot).dot(way), -position.y),
            Self::Section { space: Space::Globe { radius }, foot, way } => {
                DVec2::new(position.dot(way).atan2(position.dot(foot) / radius) * radius, radius - position.length())
            }
        }
    }

    /// The pixels of a map between two corners.
    pub fn raster(space: Space, corners: [DVec2; 2], size: [usize; 2]) -> Raster {
        let [a, b] = corners.map(|corner| Self::pair(space, corner));
        Raster::covering(space, &Area { low: a.min(b), high: a.max(b), heights: None }, size)
    }

    /// The two numbers that name a place of a map.
    fn pair(space: Space, place: DVec2) -> DVec2 {
        if space == Space::Flat { place } else { DVec2::new(-place.y, place.x) }
    }
}

/// East and north at a position. In a flat world north is -z.
pub fn compass(space: Space, position: DVec3) -> [DVec3; 2] {
    let up = space.up(position);
    [east(up), up.cross(east(up))]
}

/// A position as people write it, and as `--at` takes it.
pub fn format_position(space: Space, point: Point) -> String {
    match (space, space.coordinates(point)) {
        (Space::Flat, [x, z]) => format!("{x:.0}, {:.0}, {z:.0}", point.altitude),
        (_, [latitude, longitude]) => format!("{latitude:.2}°, {longitude:.2}°, {:.0} m", point.altitude),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_and_positions_lead_to_each_other() {
        for space in [Space::Flat, Space::Globe { radius: 400.0 }] {
            let through = space.position(space.locate([40.0, -100.0]));
            for plane in [Plane::Map(space), Plane::section(space, through, 30.0)] {
                let place = DVec2::new(200.0, -35.0);
                assert!(plane.place(space.position(plane.point(place)), 150.0).distance(place) < 1e-6, "{plane:?}");
            }
            let raster = Plane::raster(space, [DVec2::new(10.0, -50.0), DVec2::new(30.0, -10.0)], [2, 2]);
            assert!(raster.point(DVec2::X).foot.distance(Plane::Map(space).point(DVec2::new(25.0, -40.0)).foot) < 1e-6);
        }
    }
}

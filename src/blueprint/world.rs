//! `loam.world`: what holds for the world as a whole.

use super::Color;
use super::schema::types::Location;
use super::schema::{Choice, Keys, Values, keys};
use crate::grid::Space;
use glam::DVec3;
use std::ops::RangeInclusive;

const VIEWS: RangeInclusive<f64> = 1.0..=32_768.0;

keys! {
    pub struct WorldKeys as "loam.WorldSpec" {
        /// A plane without end, or a planet.
        shape: WorldShape = choice().default("flat"),
        /// Of a globe.
        radius: f64 = number(Space::RADII).metres().default(400.0),
        /// Without it there is no sea.
        sea_level: Option<f32> = number(ALTITUDES).metres().or_false(),
        /// `false` starts from empty space.
        ground: bool = boolean().default(true),
        /// The world's extent: air above it, and unbreakable ground below it (air, with `ground = false`).
        altitude: [f32; 2] = span(ALTITUDES).metres().default([-512.0, 2048.0]),
        /// Where the player starts: on the ground at `{x, z}`, or at `{x, y, z}`. On a globe the pair is a latitude and
        /// a longitude. By default on dry, level, open ground near the origin.
        spawn: Option<Location> = location().or_false(),
        /// The player's first heading, anticlockwise from above: 0 faces -z, or north, and 90 faces -x, or west.
        facing: Option<f64> = number(FINITE).degrees().or_false(),
        /// Whether to search for a start with a view. It decides whichever of `spawn` and `facing` is not given.
        viewpoint: bool = boolean().default(false),
        /// How far the window and `loam render` see, unless `--view` or the player's options say otherwise.
        view: f64 = number(VIEWS).metres().default(WorldConfig::USUAL_VIEW),
        /// How far `loam render` sees, where that is to differ. A later call that gives `view` drops it.
        render_view: Option<f64> = number(VIEWS).metres().or_false(),
        /// See below.
        sky: Option<SkyKeys> = table().optional(),
    }
}

keys! {
    /// `sky` has these keys:
    pub struct SkyKeys as "loam.SkySpec" {
        /// The sky overhead at noon.
        color: Color = color().default(Color([0x5b, 0x9b, 0xe0])),
        /// 0 is clear, and 1 an ordinary day.
        fog: f32 = number(0.0..=100.0).default(1.0),
        /// The time of day. With `day_length`, the time at which a new world begins.
        hour: f32 = number(0.0..=24.0).default(10.0),
        /// The seconds in which 24 hours pass. Without it the sun stands still.
        day_length: Option<f64> = number(1.0..=1e9).or_false(),
        /// How much of the sky they cover.
        clouds: f32 = number(0.0..=1.0).default(0.3),
        /// Of the clouds' base over the sea, in a flat world. Higher land stands among them, or above.
        cloud_height: f32 = number(ALTITUDES).metres().default(1800.0),
        /// Until `world:set_weather` changes it. See below.
        weather: Option<WeatherKeys> = table().optional(),
    }
}

keys! {
    /// `weather` has these keys:
    pub struct WeatherKeys as "loam.WeatherSpec" {
        /// 1 is a downpour.
        rain: f32 = number(0.0..=1.0).default(0.0),
        /// 1 is a blizzard.
        snow: f32 = number(0.0..=1.0).default(0.0),
        /// 0 is still air, and 1 a gale.
        wind: f32 = number(0.0..=1.0).default(0.25),
        /// Besides the sky's own haze. At 1 one sees about 50 m.
        fog: f32 = number(0.0..=1.0).default(0.0),
    }
}

#[derive(Debug)]
pub enum WorldShape {
    Flat,
    Globe,
}

impl Choice for WorldShape {
    fn choices() -> Vec<(&'static str, Self)> {
        vec![("flat", Self::Flat), ("globe", Self::Globe)]
    }
}

/// What the calls of `loam.world` come to.
#[derive(Clone, Debug, PartialEq)]
pub struct WorldConfig {
    pub space: Space,
    pub sea_level: Option<f32>,
    /// Whether the density starts from the height, and not from empty space.
    pub ground: bool,
    /// The lowest and highest altitude, in metres.
    pub altitude: [f32; 2],
    pub spawn: Option<Location>,
    /// The yaw at the start, in degrees.
    pub facing: Option<f64>,
    /// Whether what those two leave open is chosen for the view.
    pub viewpoint: bool,
    /// How far the window sees, and how far a rendered picture does, in metres.
    pub view: f64,
    pub render_view: f64,
    pub sky: Sky,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sky {
    /// The sky overhead at noon.
    pub color: Color,
    /// How thick the haze is: 0 for none before the edge of the view, 1 for an ordinary day.
    pub fog: f32,
    /// From 0 to 24.
    pub hour: f32,
    /// The share of the sky that they cover.
    pub clouds: f32,
    /// In metres over the sea, or over altitude 0.
    pub cloud_height: f32,
    /// The seconds in which 24 hours pass, if the sun moves.
    pub day_length: Option<f64>,
    pub weather: Weather,
}

/// Each is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Weather {
    pub rain: f32,
    pub snow: f32,
    pub wind: f32,
    pub fog: f32,
}

impl WorldConfig {
    /// How far one sees in a world that does not say, in metres.
    pub const USUAL_VIEW: f64 = 2000.0;

    /// Adds a call of `loam.world` to those before it.
    pub fn merge(earlier: &mut Values, later: Values) {
        if later.has("view") {
            earlier.remove("render_view");
        }
        earlier.set_all(later);
    }

    pub(super) fn new(mut values: Values) -> Self {
        let WorldKeys {
            shape,
            radius,
            sea_level,
            ground,
            mut altitude,
            spawn,
            facing,
            viewpoint,
            view,
            render_view,
            sky,
        } = WorldKeys::take(&mut values);
        let SkyKeys { color, fog, hour, day_length, clouds, cloud_height, weather } =
            sky.unwrap_or_else(|| SkyKeys::take(&mut Values::default()));
        let space = match shape {
            WorldShape::Flat => Space::Flat,
            WorldShape::Globe => {
                // Columns narrow to nothing at a globe's centre, so its floor stays a tenth of the radius from there.
                altitude[0] = altitude[0].max((-0.9 * radius).ceil() as f32);
                altitude[1] = altitude[1].max(altitude[0] + 1.0);
                Space::Globe { radius }
            }
        };
        // A flat world's spawn lies deep inside the globe that another mod turns it into, or past its poles.
        let spawn = spawn.filter(|&spawn| match spawn {
            Location::Ground([first, _]) => first.abs() <= space.coordinate_limits()[0].1,
            Location::Position(at) => space == Space::Flat || space.point(at).altitude >= altitude[0].into(),
        });
        let sky = Sky {
            color,
            fog,
            hour,
            clouds,
            cloud_height,
            day_length,
            weather: weather.map_or_else(Weather::default, Weather::from),
        };
        let render_view = render_view.unwrap_or(view);
        Self { space, sea_level, ground, altitude, spawn, facing, viewpoint, view, render_view, sky }
    }

    /// Whether a new player begins on foot. Otherwise they begin on a globe by looking down from orbit.
    pub fn starts_on_foot(&self) -> bool {
        self.space == Space::Flat
            || self.facing.is_some()
            || self.viewpoint
            || matches!(self.spawn, Some(Location::Ground(_)))
    }

    /// Where a new player at `eye` looks: along `facing`, else along the yaw that was `found` for the start, and a little
    /// down; or from orbit straight down.
    pub fn first_look(&self, eye: DVec3, found: Option<f64>) -> DVec3 {
        let yaw = self.facing.or(found).unwrap_or(0.0);
        let up = self.space.up(eye);
        if self.space.is_in_orbit(eye) { -up } else { self.space.heading(eye, yaw) - up * 0.1 }
    }
}

impl Default for Weather {
    fn default() -> Self {
        WeatherKeys::take(&mut Values::default()).into()
    }
}

impl From<WeatherKeys> for Weather {
    fn from(WeatherKeys { rain, snow, wind, fog }: WeatherKeys) -> Self {
        Self { rain, snow, wind, fog }
    }
}

impl Default for WorldConfig {
    fn default() -> Self {
        Self::new(Values::default())
    }
}

#[cfg(test)]
mod tests {
    use crate::terrain::tests::terrain;

    #[test]
    fn a_picture_sees_as_far_as_the_window_unless_the_same_or_a_later_call_says_otherwise() {
        for (calls, views) in [
            ("", [2000.0, 2000.0]),
            ("loam.world { view = 9000 }", [9000.0, 9000.0]),
            ("loam.world { view = 9000, render_view = 500 } loam.world { sea_level = 0 }", [9000.0, 500.0]),
            ("loam.world { view = 9000, render_view = 500 } loam.world { view = 7000 }", [7000.0, 7000.0]),
        ] {
            let world = terrain(calls).blueprint().world.clone();
            assert_eq!([world.view, world.render_view], views, "{calls}");
        }
    }
}

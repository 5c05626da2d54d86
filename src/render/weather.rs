//! The weather as the shaders read it.

use super::RenderView;
use crate::blueprint::Weather;
use glam::{DVec3, Mat4, Vec3};

/// How fast clouds, gusts and ripples move in still air, as a share of their pace in the usual wind of 0.25.
const STILL_PACE: f64 = 0.2;
/// The way that the wind blows, towards the east and the south. Clouds go at these metres a second in the usual wind.
pub const WIND: DVec3 = DVec3::new(8.0, 0.0, 2.0);

/// The share of light that each metre takes. Three times its inverse hides 95%, which is the distance that one can see.
const THICKEST_FOG: f32 = 3.0 / 50.0;
const DOWNPOUR: f32 = 3.0 / 1500.0;
const BLIZZARD: f32 = 3.0 / 250.0;

/// How many seconds of [`RenderView::wind_time`] pass in one, at a wind from 0 to 1.
pub fn wind_pace(wind: f32) -> f64 {
    1.0 + (1.0 - STILL_PACE) * (4.0 * f64::from(wind) - 1.0)
}

/// The integral of the wind, from 0 to 1, over some seconds in which its own time moved on by `wind_seconds`.
pub fn wind_run(seconds: f64, wind_seconds: f64) -> f64 {
    (wind_seconds - STILL_PACE * seconds) / (4.0 * (1.0 - STILL_PACE))
}

/// From 0 to 1: how far the sky has closed. A drizzle already needs most of it.
pub fn overcast(weather: &Weather) -> f32 {
    let cause = (2.5 * weather.rain.max(weather.snow)).max(1.2 * weather.fog).min(1.0);
    cause * (2.0 - cause)
}

/// The view's weather. From orbit one sees none of it, so it fades out as `in_air` in shaders/render/day.wgsl does.
pub fn at_eye(view: &RenderView) -> Weather {
    let Weather { rain, snow, wind, fog } = view.world.sky.weather;
    let share = super::frame::atmosphere(view.world.space).map_or(1.0, |height| {
        let altitude = view.world.space.point(view.camera.eye).altitude as f32 - view.world.sea_level.unwrap_or(0.0);
        ((3.0 - altitude / height) / 1.4).clamp(0.0, 1.0)
    });
    Weather { rain: rain * share, snow: snow * share, wind, fog: fog * share }
}

/// Mirrors `WeatherUniforms` in shaders/render/weather.wgsl, which says what each field is.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct WeatherUniforms {
    pub cover: Mat4,
    pub rain_fallen: Vec3,
    rain: f32,
    pub snow_fallen: Vec3,
    snow: f32,
    pub rain_velocity: Vec3,
    overcast: f32,
    pub snow_velocity: Vec3,
    fog: f32,
    wind_time: f32,
    sway: f32,
    has_sea: f32,
    padding: f32,
}

impl WeatherUniforms {
    /// Without what [`Precipitation`](super::precipitation::Precipitation) adds.
    pub fn new(view: &RenderView) -> Self {
        let weather = at_eye(view);
        let Weather { rain, snow, wind, fog } = weather;
        Self {
            rain,
            snow,
            overcast: overcast(&weather),
            // Squared, or all but the start of the range would look alike.
            fog: THICKEST_FOG * fog * fog + DOWNPOUR * rain + BLIZZARD * snow * snow,
            wind_time: view.wind_time.rem_euclid(4096.0) as f32,
            sway: (4.0 * wind).powf(0.7),
            has_sea: view.world.sea_level.is_some().into(),
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_wind_keeps_time_and_any_wind_can_be_read_back_from_its_pace() {
        assert_eq!(wind_pace(Weather::default().wind), 1.0);
        for wind in [0.0, 0.25, 0.5, 1.0] {
            assert!((wind_run(2.0, 2.0 * wind_pace(wind)) - 2.0 * f64::from(wind)).abs() < 1e-12);
        }
    }
}

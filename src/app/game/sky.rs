//! The sky as the window shows it: it follows the simulation's clock and weather, smoothly.

use crate::blueprint::Weather;
use crate::render::{RenderView, wind_pace};
use crate::sim::Moment;

/// The time constant, in seconds, with which the hour follows the clock. It is three ticks, which irons out their steps.
const HOUR_LAG: f64 = 0.15;
/// The hours by which the sun must move to be worth a frame of its own. It is a quarter of a degree.
const HOUR_STEP: f64 = 1.0 / 60.0;
/// The seconds in which a part of the weather goes from 0 to 1.
const WEATHER_SECONDS: f64 = 3.0;

#[derive(Default)]
pub struct EasedSky {
    hour: f64,
    /// It keeps up with `hour` in a window that animates, and otherwise follows in steps.
    shown_hour: f64,
    weather: Weather,
    /// As in a [`RenderView`].
    time: f64,
    wind_time: f64,
}

impl EasedSky {
    /// Shows a moment at once, as after a load.
    pub fn jump_to(&mut self, moment: &Moment) {
        *self = Self { hour: moment.hour, shown_hour: moment.hour, weather: moment.weather, ..*self };
    }

    /// Lets some seconds pass, and says whether the hour or the weather has changed by enough to need a frame.
    pub fn follow(&mut self, moment: &Moment, seconds: f64, animates: bool) -> bool {
        let behind = hours_between(self.hour, moment.hour) * (-seconds / HOUR_LAG).exp();
        self.hour = (moment.hour - behind).rem_euclid(24.0);
        let has_stepped = hours_between(self.shown_hour, self.hour).abs() >= HOUR_STEP;
        if has_stepped || animates {
            self.shown_hour = self.hour;
        }
        let step = (seconds / WEATHER_SECONDS) as f32;
        let ease = |from: f32, to: f32| to.clamp(from - step, from + step);
        let before = self.weather;
        self.weather = Weather {
            rain: ease(before.rain, moment.weather.rain),
            snow: ease(before.snow, moment.weather.snow),
            wind: ease(before.wind, moment.weather.wind),
            fog: ease(before.fog, moment.weather.fog),
        };
        has_stepped || self.weather != before
    }

    /// Moves the wind, the water and the rain on by some seconds.
    pub fn animate(&mut self, seconds: f64) {
        self.time += seconds;
        self.wind_time += seconds * wind_pace(self.weather.wind);
    }

    /// Whether it rains or snows.
    pub fn is_falling(&self) -> bool {
        self.weather.rain > 0.0 || self.weather.snow > 0.0
    }

    pub fn apply(&self, view: &mut RenderView) {
        view.world.sky.hour = self.shown_hour as f32;
        view.world.sky.weather = self.weather;
        view.time = self.time;
        view.wind_time = self.wind_time;
    }
}

/// The shorter way round the clock, from -12 to 12.
fn hours_between(from: f64, to: f64) -> f64 {
    (to - from + 12.0).rem_euclid(24.0) - 12.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::TICK;

    const FRAME: f64 = 1.0 / 120.0;
    /// Hours a second.
    const RATE: f64 = 24.0 / 1200.0;

    /// The last tick before a frame, in a day that begins just before midnight.
    fn moment_at(frame: u32) -> Moment {
        Moment { hour: (23.96 + RATE * TICK * f64::from(frame / 6)) % 24.0, ..Moment::default() }
    }

    fn begin() -> EasedSky {
        let mut sky = EasedSky::default();
        sky.jump_to(&moment_at(0));
        sky
    }

    #[test]
    fn the_hour_moves_evenly_between_ticks_and_over_midnight() {
        let mut sky = begin();
        for frame in 0..480 {
            let before = sky.shown_hour;
            sky.follow(&moment_at(frame), FRAME, true);
            let speed = hours_between(before, sky.shown_hour) / FRAME / RATE;
            assert!(frame < 120 || (0.8..1.2).contains(&speed), "{speed} in frame {frame}");
        }
        assert!(sky.shown_hour < 1.0);
    }

    #[test]
    fn a_window_that_does_not_animate_gets_a_frame_for_each_minute_of_the_day() {
        let mut sky = begin();
        assert_eq!((0..1200).filter(|&frame| sky.follow(&moment_at(frame), FRAME, false)).count(), 11);
    }

    #[test]
    fn weather_takes_seconds_to_change_and_then_the_sky_rests() {
        let mut sky = begin();
        let weather = Weather { rain: 1.0, wind: 1.0, ..Weather::default() };
        let storm = Moment { hour: 18.0, weather, ..Moment::default() };
        let frames = (0..1000).take_while(|_| sky.follow(&storm, FRAME, false)).count();
        assert!((355..365).contains(&frames), "{frames}");
        assert!(sky.weather == weather && (sky.shown_hour - 18.0).abs() < HOUR_STEP);
    }
}

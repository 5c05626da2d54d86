//! The sky as the window shows it: it follows the simulation's clock and weather, smoothly.

use crate::blueprint::{Sky, Weather};
use crate::render::{RenderView, wind_pace};
use crate::sim::Moment;

/// The time constant, in seconds, with which the hour follows the clock. It is three ticks, which irons out their steps.
const HOUR_LAG: f64 = 0.15;
/// It has caught up when it is within this many hours.
const HOUR_CLOSE: f64 = 1e-5;
/// The seconds in which a part of the weather goes from 0 to 1.
const WEATHER_SECONDS: f64 = 3.0;

#[derive(Default)]
pub struct EasedSky {
    /// The hour and the weather. There are none from a load to its first moment, so what a save changed shows at once.
    shown: Option<(f64, Weather)>,
    /// The same before that load.
    last: Option<(f64, Weather)>,
    /// As in a [`RenderView`].
    time: f64,
    wind_time: f64,
}

impl EasedSky {
    pub fn note_load(&mut self) {
        self.last = self.shown.take().or(self.last);
    }

    pub fn note_moment(&mut self, moment: &Moment) {
        self.shown.get_or_insert((moment.hour, moment.weather));
    }

    /// Lets some seconds pass, and says whether the hour or the weather has changed.
    pub fn follow(&mut self, moment: &Moment, seconds: f64) -> bool {
        let Some((hour, weather)) = &mut self.shown else { return false };
        let before = (*hour, *weather);
        // The shorter way round the clock.
        let behind = (moment.hour - *hour + 12.0).rem_euclid(24.0) - 12.0;
        let left = behind * (-seconds / HOUR_LAG).exp();
        *hour = if left.abs() < HOUR_CLOSE { moment.hour } else { (moment.hour - left).rem_euclid(24.0) };
        let step = (seconds / WEATHER_SECONDS) as f32;
        let ease = |from: f32, to: f32| to.clamp(from - step, from + step);
        let to = moment.weather;
        *weather = Weather {
            rain: ease(weather.rain, to.rain),
            snow: ease(weather.snow, to.snow),
            wind: ease(weather.wind, to.wind),
            fog: ease(weather.fog, to.fog),
        };
        self.last.replace((*hour, *weather)).is_none_or(|last| last != before) || (*hour, *weather) != before
    }

    /// Moves the wind, the water and the rain on by some seconds.
    pub fn animate(&mut self, seconds: f64) {
        self.time += seconds;
        self.wind_time += seconds * self.shown.map_or(1.0, |(_, weather)| wind_pace(weather.wind));
    }

    /// Whether it rains or snows.
    pub fn is_falling(&self) -> bool {
        self.shown.is_some_and(|(_, weather)| weather.rain > 0.0 || weather.snow > 0.0)
    }

    pub fn apply(&self, view: &mut RenderView) {
        if let Some((hour, weather)) = self.shown.or(self.last) {
            view.world.sky = Sky { hour: hour as f32, weather, ..view.world.sky };
        }
        view.time = self.time;
        view.wind_time = self.wind_time;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::TICK;

    const FRAME: f64 = 1.0 / 120.0;

    fn at(hour: f64) -> Moment {
        Moment { hour, ..Moment::default() }
    }

    #[test]
    fn the_hour_moves_evenly_between_ticks_and_over_midnight() {
        let rate = 24.0 / 1200.0;
        let mut sky = EasedSky::default();
        sky.note_moment(&at(23.96));
        for frame in 0..480 {
            let before = sky.shown.unwrap().0;
            sky.follow(&at((23.96 + rate * TICK * f64::from(frame / 6)) % 24.0), FRAME);
            let speed = (sky.shown.unwrap().0 - before).rem_euclid(24.0) / FRAME / rate;
            assert!(frame < 120 || (0.8..1.2).contains(&speed), "{speed} in frame {frame}");
        }
        assert!(sky.shown.unwrap().0 < 1.0);
    }

    #[test]
    fn weather_takes_seconds_to_change_and_then_the_sky_rests() {
        let mut sky = EasedSky::default();
        sky.note_moment(&at(10.0));
        let storm = Moment { weather: Weather { rain: 1.0, wind: 1.0, ..Weather::default() }, ..at(18.0) };
        let frames = (0..1000).take_while(|_| sky.follow(&storm, FRAME)).count();
        assert!((355..365).contains(&frames), "{frames}");
        assert_eq!(sky.shown, Some((18.0, storm.weather)));
    }

    #[test]
    fn what_a_load_changes_shows_at_once_and_asks_for_one_frame() {
        let mut sky = EasedSky::default();
        for hour in [10.0, 22.0] {
            sky.note_load();
            sky.note_moment(&at(hour));
            assert_eq!([(); 2].map(|()| sky.follow(&at(hour), FRAME)), [true, false]);
            assert_eq!(sky.shown.unwrap().0, hour);
        }
    }
}

//! The time of day and the weather.

use super::TICK;
use crate::blueprint::{Sky, Weather};
use serde::{Deserialize, Serialize};

/// How far play has taken a world from what its `sky` says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    /// How many ticks the world has run.
    pub tick: u64,
    hour: Option<Adjusted<f64, (f32, bool)>>,
    weather: Option<Adjusted<Weather, Weather>>,
}

/// A value in place of the sky's. It holds only while the sky says what it did then, so that a save of a mod which
/// changes the hour or the weather shows at once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Adjusted<T, Basis> {
    value: T,
    from: Basis,
}

/// The sky's own hour, and whether its sun moves.
fn own_time(sky: &Sky) -> (f32, bool) {
    (sky.hour, sky.day_length.is_some())
}

impl Clock {
    /// From 0 to 24.
    pub fn hour(&self, sky: &Sky) -> f64 {
        self.hour.filter(|hour| hour.from == own_time(sky)).map_or(sky.hour.into(), |hour| hour.value)
    }

    /// Any finite hour is taken round the clock.
    pub fn set_hour(&mut self, sky: &Sky, hour: f64) {
        // The remainder of a tiny negative number rounds to 24.
        self.hour = Some(Adjusted { value: hour.rem_euclid(24.0) % 24.0, from: own_time(sky) });
    }

    pub fn weather(&self, sky: &Sky) -> Weather {
        self.weather.filter(|weather| weather.from == sky.weather).map_or(sky.weather, |weather| weather.value)
    }

    /// `None` returns to the sky's own.
    pub fn set_weather(&mut self, sky: &Sky, weather: Option<Weather>) {
        self.weather = weather.map(|value| Adjusted { value, from: sky.weather });
    }

    /// Takes up a new load's sky. What that has overruled does not come back with the old sky.
    pub fn follow(&mut self, sky: &Sky) {
        self.hour.take_if(|hour| hour.from != own_time(sky));
        self.weather.take_if(|weather| weather.from != sky.weather);
    }

    pub(super) fn advance(&mut self, sky: &Sky) {
        self.tick += 1;
        if let Some(seconds) = sky.day_length {
            self.set_hour(sky, self.hour(sky) + 24.0 * TICK / seconds);
        }
    }

    /// Whether play could have led to it. One that was read from a file may not.
    pub fn is_sound(&self) -> bool {
        let is_weather =
            |Weather { rain, snow, wind, fog }| [rain, snow, wind, fog].iter().all(|it| (0.0..=1.0).contains(it));
        self.tick < 1 << 53
            && self.hour.is_none_or(|hour| (0.0..24.0).contains(&hour.value))
            && self.weather.is_none_or(|weather| is_weather(weather.value))
    }
}

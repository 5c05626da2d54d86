//! The hour and the weather.

use crate::blueprint::schema::Keys;
use crate::blueprint::{Sky, Weather, WeatherKeys};
use crate::lua::api::call::Invocation;
use mlua::{Result, Value};

fn sky(call: &Invocation) -> Result<Sky> {
    call.play(|play| play.blueprint().world.sky)
}

pub fn hour(call: &Invocation) -> Result<Value> {
    let sky = sky(call)?;
    let at = call.optional(0).map(|at| at.position()).transpose()?;
    call.play(|play| {
        let hour = play.sim.clock.hour(&sky);
        let local = |at| (hour + play.blueprint().world.space.hours_ahead(at) + 24.0) % 24.0;
        Value::Number(at.map_or(hour, local))
    })
}

pub fn set_hour(call: &Invocation) -> Result<Value> {
    let sky = sky(call)?;
    let hour = call.argument(0).finite()?;
    call.change(|play| play.sim.clock.set_hour(&sky, hour)).map(|()| Value::Nil)
}

pub fn weather(call: &Invocation) -> Result<Value> {
    let sky = sky(call)?;
    let Weather { rain, snow, wind, fog } = call.play(|play| play.sim.clock.weather(&sky))?;
    // To six places, so that a mod reads back the 0.3 that it set, and not the nearest `f32`.
    let keys = [("rain", rain), ("snow", snow), ("wind", wind), ("fog", fog)];
    call.lua.create_table_from(keys.map(|(key, value)| (key, (f64::from(value) * 1e6).round() / 1e6))).map(Value::Table)
}

pub fn set_weather(call: &Invocation) -> Result<Value> {
    let sky = sky(call)?;
    let spec = call.argument(0).spec_table(WeatherKeys::schema())?;
    let given = Weather::from(spec.keys::<WeatherKeys>()?);
    let either = |key, given, own| if spec.get(key).is_some() { given } else { own };
    let weather = Weather {
        rain: either("rain", given.rain, sky.weather.rain),
        snow: either("snow", given.snow, sky.weather.snow),
        wind: either("wind", given.wind, sky.weather.wind),
        fog: either("fog", given.fog, sky.weather.fog),
    };
    call.change(|play| play.sim.clock.set_weather(&sky, Some(weather).filter(|it| *it != sky.weather)))?;
    Ok(Value::Nil)
}

//! Reads the specs of scatter rules.

use super::argument::Argument;
use super::keys::Keys;
use super::terrain::FOOTINGS;
use crate::blueprint::registry::{Places, Reference, ScatterKeys};
use crate::blueprint::{Facing, Scatter};
use crate::lua::sandbox;
use mlua::{Result, Value};

const MOST_AVOIDED: usize = 64;

pub fn scatter(keys: &Keys) -> Result<ScatterKeys> {
    let places = match keys.one_of(&["spacing", "sites"])? {
        Some(sites) if sites.key == "sites" => Places::Sites(sites.reference()?),
        _ => Places::Spacing(keys.number("spacing", Scatter::MIN_SPACING..=1e6)?.unwrap_or(8.0)),
    };
    Ok(ScatterKeys {
        models: keys.need("model")?.references()?,
        places,
        extent: keys.extent()?,
        on: keys.list("on", Argument::references)?,
        slope: keys.read("slope", Argument::range)?,
        altitude: keys.read("altitude", Argument::range)?,
        surface: keys.read("surface", |surface| surface.choice(&FOOTINGS))?.unwrap_or(Facing::Top),
        water: keys.read("water", Argument::range)?,
        avoid: keys.list("avoid", avoided)?,
        size: keys.read("size", sizes)?,
        align: keys.float("align", 0.0..=1.0)?,
        sink: keys.float("sink", -1000.0..=1000.0)?,
        sway: keys.read("sway", |sway| sway.boolean().map(f32::from).or_else(|_| sway.float(0.0..=10.0)))?,
        solid: keys.read("solid", Argument::boolean)?,
        view: keys.float("view", 1.0..=1e6)?,
    })
}

fn sizes(given: &Argument) -> Result<[f32; 2]> {
    let factor = |factor: &Argument| factor.float(0.001..=1000.0);
    if !given.value.is_table() {
        return Ok([factor(given)?; 2]);
    }
    given.range()?;
    given.array("a range `{low, high}`", factor)
}

fn avoided(given: &Argument) -> Result<Vec<(Reference, f32)>> {
    let table = given.value.as_table().filter(|table| table.raw_len() == 0);
    let table = table.ok_or_else(|| {
        given.fault("must give metres for each name").with_fix("write it like `avoid = { trails = 2 }`")
    })?;
    let names = sandbox::ordered_keys(given.lua, table)?;
    if names.raw_len() > MOST_AVOIDED {
        return Err(given.fault("may list at most 64 things").into());
    }
    let entry = |name: Result<Value>| {
        let name = given.with_value(name?);
        Ok((name.reference()?, given.with_value(table.raw_get(&name.value)?).float(0.0..=100_000.0)?))
    };
    names.sequence_values().map(entry).collect()
}

//! Reads the specs of the world, and of sites, biomes, materials, layers and paints.

use super::argument::Argument;
use super::call::Call;
use super::keys::Keys;
use super::{fields, noises};
use crate::blueprint::registry::{
    BiomeKeys, Expr, FieldArg, Formula, Id, LayerKeys, LayerMode, MaterialKeys, Op, PaintKeys, SitesKeys,
};
use crate::blueprint::{Color, Facing, split_name};
use crate::field::{NoiseSpec, seed_from};
use crate::grid::Space;
use crate::lua::host::Host;
use mlua::{Result, Value};
use std::ops::RangeInclusive;

/// The altitudes that a world can span, in metres.
pub const ALTITUDES: RangeInclusive<f64> = -100_000.0..=100_000.0;
pub const FOOTINGS: [(&str, Facing); 4] =
    [("top", Facing::Top), ("floors", Facing::Floors), ("walls", Facing::Walls), ("ceilings", Facing::Ceilings)];
const LAYER_MODES: [(&str, LayerMode); 5] = [
    ("height", LayerMode::Height),
    ("reshape", LayerMode::Reshape),
    ("density", LayerMode::Density),
    ("fill", LayerMode::Fill),
    ("carve", LayerMode::Carve),
];

pub fn world(call: &Call) -> Result<Value> {
    let keys = call.argument(0).keys("loam.WorldSpec")?;
    let (mut world, radius) = call.host.with_registry(|registry| (registry.world.clone(), registry.radius))?;
    let radius = keys.number("radius", 32.0..=6_371_000.0)?.or(radius);
    let is_globe = keys.read("shape", |shape| shape.choice(&[("flat", false), ("globe", true)]))?;
    let is_globe = is_globe.unwrap_or(world.space != Space::Flat);
    world.space = if is_globe { Space::Globe { radius: radius.unwrap_or(400.0) } } else { Space::Flat };
    world.sea_level =
        keys.read("sea_level", |level| unless_false(level, |level| level.float(ALTITUDES)))?.unwrap_or(world.sea_level);
    world.spawn = keys.read("spawn", |spawn| unless_false(spawn, Argument::position))?.unwrap_or(world.spawn);
    world.ground = keys.read("ground", Argument::boolean)?.unwrap_or(world.ground);
    world.altitude = keys.read("altitude", altitudes)?.unwrap_or(world.altitude);
    if let Some(keys) = keys.read("sky", |sky| sky.keys("loam.SkySpec"))? {
        let sky = &mut world.sky;
        sky.color = keys.read("color", Argument::color)?.unwrap_or(sky.color);
        sky.fog = keys.float("fog", 0.0..=100.0)?.unwrap_or(sky.fog);
        sky.hour = keys.float("hour", 0.0..=24.0)?.unwrap_or(sky.hour);
    }
    call.host.with_registry(|registry| (registry.world, registry.radius) = (world, radius))?;
    Ok(Value::Nil)
}

fn unless_false<'a, T>(given: &Argument<'a>, read: impl Fn(&Argument<'a>) -> Result<T>) -> Result<Option<T>> {
    (given.value != Value::Boolean(false)).then(|| read(given)).transpose()
}

/// An open end is the farthest that a world can reach.
fn altitudes(given: &Argument) -> Result<[f32; 2]> {
    let range = given.range()?;
    let [low, high] = [range.low, range.high].map(|end| match f64::from(end) {
        open if open.is_infinite() => Ok(ALTITUDES.end().copysign(open) as f32),
        end => given.with_value(Value::Number(end)).float(ALTITUDES),
    });
    let ends = [low?, high?];
    if ends[1] - ends[0] < 1.0 {
        return Err(given.fault("must span at least a metre").into());
    }
    Ok(ends)
}

pub fn sites(keys: &Keys) -> Result<SitesKeys> {
    Ok(SitesKeys { spacing: keys.need("spacing")?.number(0.1..=1e8)?, mask: keys.read("where", Argument::slot)? })
}

pub fn biome(keys: &Keys) -> Result<BiomeKeys> {
    Ok(BiomeKeys { mask: keys.read("where", Argument::slot)?, color: keys.read("color", Argument::color)? })
}

/// The key `label`, or else the bare name as words: "Red sand" for `red_sand`.
pub fn label(keys: &Keys, name: &str) -> Result<String> {
    let words = split_name(name).1.replace('_', " ");
    let mut letters = words.chars();
    let capitalised = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    Ok(keys.read("label", Argument::text)?.map_or(capitalised, |label| crate::source::harmless(&label).into()))
}

pub fn material(keys: &Keys, name: &str) -> Result<MaterialKeys> {
    let (colors, by) = match keys.get("color") {
        Some(color) if color.value.is_table() => palette(&color, name)?,
        Some(color) => (vec![color.color()?], None),
        None => (vec![Color([0x8c; 3])], None),
    };
    Ok(MaterialKeys {
        label: label(keys, name)?,
        colors,
        by,
        hardness: keys.float("hardness", 0.0..=1e6)?.unwrap_or(1.0),
        glow: keys.float("glow", 0.0..=1.0)?.unwrap_or(0.0),
    })
}

fn palette(given: &Argument, name: &str) -> Result<(Vec<Color>, Option<FieldArg>)> {
    if given.value.as_table().is_some_and(|table| table.raw_len() > 0) {
        let fix = "write \"#rrggbb\", or `{ palette = { \"#...\", \"#...\" }, by = mask }`";
        return Err(given.fault("must be a colour or a palette, not a list").with_fix(fix).into());
    }
    let keys = given.keys("loam.PaletteSpec")?;
    let colors = keys.need("palette")?.list(1..=256, "a list of colours", Argument::color)?;
    let by = keys.get("by").map_or_else(|| patches(given, name), Ok)?;
    Ok((colors, Some(by.slot()?)))
}

/// A mask for a palette that has none.
fn patches<'a>(given: &Argument<'a>, name: &str) -> Result<Argument<'a>> {
    let seed = seed_from(Host::of(given.lua).request.seed, split_name(name).1);
    let noise = noises::noise_node(given.lua, name, NoiseSpec { octaves: 2, ..NoiseSpec::new(24.0, seed) }, true)?;
    let operands = [noise].into_iter().chain([-0.8, 0.8, 0.0, 1.0].map(Expr::Number)).collect();
    Ok(given.with_value(fields::node(given.lua, Op::Formula(Formula::Remap), operands)?))
}

pub fn layer(keys: &Keys, id: Id) -> Result<LayerKeys> {
    let names = LAYER_MODES.map(|(name, _)| name);
    let given = keys.one_of(&names)?.ok_or_else(|| keys.lacks(&names))?;
    let mode = LAYER_MODES.iter().find(|(name, _)| *name == given.key).map_or(LayerMode::Height, |&(_, mode)| mode);
    if mode != LayerMode::Fill {
        keys.refuse("material", "with `fill`; a `loam.paint` colours other ground")?;
    }
    if mode != LayerMode::Fill && mode != LayerMode::Carve {
        keys.refuse("smooth", "with `fill` or `carve`")?;
    }
    Ok(LayerKeys {
        mode,
        field: if mode == LayerMode::Reshape { reshaped(&given, id)? } else { given }.slot()?,
        smooth: keys.read("smooth", |smooth| smooth.field_within(0.0..=1e9).and_then(|_| smooth.slot()))?,
        material: keys.read("material", Argument::reference)?,
        extent: keys.extent()?,
    })
}

/// Calls a layer's `reshape` with a stand-in for the height before it.
fn reshaped<'a>(given: &Argument<'a>, id: Id) -> Result<Argument<'a>> {
    let lua = given.lua;
    let host = Host::of(given.lua);
    let function = given
        .function()
        .map_err(|_| given.must_be("a function").with_fix("write `reshape = function(h) return ... end`"))?;
    if let Some((_, expr)) = host.definitions.reshaped.borrow().get(&id).filter(|(called, _)| *called == function) {
        return Ok(given.with_value(fields::value(lua, *expr)?));
    }
    let result = given.field_from(fields::node(lua, Op::HeightBefore(id), Vec::new())?)?;
    let expr = result.field()?;
    host.definitions.reshaped.borrow_mut().insert(id, (function, expr));
    Ok(result)
}

pub fn paint(keys: &Keys) -> Result<PaintKeys> {
    Ok(PaintKeys {
        material: keys.need("material")?.reference()?,
        depth: keys.read("depth", Argument::range)?,
        slope: keys.read("slope", Argument::range)?,
        altitude: keys.read("altitude", Argument::range)?,
        surface: keys.read("surface", |surface| surface.choice(&FOOTINGS[1..]))?,
        on: keys.list("on", Argument::references)?,
        extent: keys.extent()?,
    })
}

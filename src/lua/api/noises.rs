//! `loam.noise2` and `loam.noise3`.

use super::argument::Origin;
use super::call::Call;
use super::{definitions, fields};
use crate::blueprint::registry::{Expr, Op};
use crate::blueprint::{Kind, split_name};
use crate::field::{CellOutput, Fractal, NoiseKind, NoiseSpec, seed_from};
use crate::lua::host::Host;
use mlua::{Lua, Result, Value};
use std::ops::RangeInclusive;

const SCALES: RangeInclusive<f64> = 0.01..=1e8;
pub const OCTAVES: RangeInclusive<u32> = 1..=16;
pub const KINDS: [(&str, NoiseKind); 4] = [
    ("simplex", NoiseKind::Simplex),
    ("perlin", NoiseKind::Perlin),
    ("value", NoiseKind::Value),
    ("cellular", NoiseKind::Cellular(CellOutput::Distance)),
];
const FRACTALS: [(&str, Fractal); 3] =
    [("fbm", Fractal::Fbm), ("ridged", Fractal::Ridged), ("billow", Fractal::Billow)];
const OUTPUTS: [(&str, CellOutput); 3] =
    [("distance", CellOutput::Distance), ("edge", CellOutput::Edge), ("value", CellOutput::Value)];

pub fn noise(call: &Call, solid: bool) -> Result<Value> {
    let name = definitions::new_name(&call.argument(0))?;
    let keys = call.argument(1).keys("loam.NoiseSpec")?;
    let usual = NoiseSpec::new(100.0, seed_from(call.host.request.seed, split_name(&name).1));
    let mut kind = keys.read("kind", |kind| kind.choice(&KINDS))?.unwrap_or(usual.kind);
    match &mut kind {
        NoiseKind::Cellular(output) => {
            *output = keys.read("output", |given| given.choice(&OUTPUTS))?.unwrap_or(*output)
        }
        _ => keys.refuse("output", "with `kind = \"cellular\"`")?,
    }
    let spec = NoiseSpec {
        kind,
        fractal: keys.read("fractal", |fractal| fractal.choice(&FRACTALS))?.unwrap_or(usual.fractal),
        scale: keys.number("scale", SCALES)?.unwrap_or(usual.scale),
        octaves: keys.read("octaves", |octaves| octaves.whole(OCTAVES))?.unwrap_or(usual.octaves),
        gain: keys.number("gain", 0.0..=4.0)?.unwrap_or(usual.gain),
        lacunarity: keys.number("lacunarity", 1.0..=8.0)?.unwrap_or(usual.lacunarity),
        ..usual
    };
    noise_node(call.lua, &name, spec, solid).and_then(|expr| fields::value(call.lua, expr))
}

/// `name` is a full name, which may have been used before.
pub fn noise_node(lua: &Lua, name: &str, spec: NoiseSpec, solid: bool) -> Result<Expr> {
    let place = Origin::here(lua)?.place;
    let id = Host::of(lua).try_registry(|registry| {
        registry.find(Kind::Noise, name).map_or_else(|| registry.declare(Kind::Noise, name, &place), Ok)
    })?;
    fields::add_node(lua, Op::Noise { id, spec, solid }, Vec::new())
}

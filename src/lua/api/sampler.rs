//! `loam.sampler`: noise for plain Lua, from the `noise` crate.

use super::argument::Argument;
use super::call::Call;
use super::noises::{KINDS, OCTAVES};
use crate::field::{NoiseKind, seed_from};
use crate::lua::sandbox;
use mlua::{Lua, Result, Value};
use noise::{NoiseFn, OpenSimplex, Perlin, Worley};

pub fn sampler(call: &Call) -> Result<Value> {
    let keys = call.argument(0).keys("loam.SamplerSpec")?;
    let kind = keys.read("kind", |kind| kind.choice(&KINDS))?.unwrap_or(NoiseKind::Simplex);
    let scale = keys.number("scale", 1e-6..=1e8)?.unwrap_or(1.0);
    let octaves = keys.read("octaves", |octaves| octaves.whole(OCTAVES))?.unwrap_or(1);
    let world = call.host.request.seed;
    let seed = keys.read("seed", |seed| match &seed.value {
        Value::String(_) => Ok(seed_from(world, &seed.text()?)),
        _ => seed.seed().map(i64::cast_unsigned),
    })?;
    let stack: Vec<_> = (0..octaves)
        .map(|octave| octave_noise(kind, seed_from(seed.unwrap_or(world), &octave.to_string()) as u32))
        .collect();
    // Each octave has a table of 256 bytes.
    sandbox::hold(call.lua, 300 * stack.len())?;
    let callee = call.signature.name;
    let sample = move |lua: &Lua, (x, y, z): (Value, Value, Value)| {
        let axis = |name, value: Value| match value {
            Value::Nil if name != "x" => Ok(0.0),
            value => Argument::new(lua, value, name, callee, None).finite(),
        };
        Ok(sum_octaves(&stack, [axis("x", x)?, axis("y", y)?, axis("z", z)?].map(|metres| metres / scale)))
    };
    call.lua.create_function(sample).map(Value::Function)
}

/// One octave, and the factor that brings it to about -1 to 1.
type Octave = (Box<dyn NoiseFn<f64, 3>>, f64);

fn octave_noise(kind: NoiseKind, seed: u32) -> Octave {
    match kind {
        NoiseKind::Simplex => (Box::new(OpenSimplex::new(seed)), 1.8),
        NoiseKind::Perlin => (Box::new(Perlin::new(seed)), 1.0),
        NoiseKind::Value => (Box::new(noise::Value::new(seed)), 1.0),
        NoiseKind::Cellular(_) => {
            (Box::new(Worley::new(seed).set_return_type(noise::core::worley::ReturnType::Distance)), 1.0)
        }
    }
}

fn sum_octaves(stack: &[Octave], point: [f64; 3]) -> f64 {
    let mut sum = 0.0;
    let mut weights = 0.0;
    let mut weight = 1.0;
    for (noise, gain) in stack {
        // The shift keeps whole numbers off the lattice, where gradient noise is 0. The crate panics on huge inputs.
        let shifted = [0, 1, 2].map(|axis| (point[axis] / weight).clamp(-1e12, 1e12) + [0.37, 0.61, 0.19][axis]);
        sum += weight * (gain * noise.get(shifted)).clamp(-1.0, 1.0);
        weights += weight;
        weight /= 2.0;
    }
    sum / weights
}

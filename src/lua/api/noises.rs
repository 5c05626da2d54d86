//! Where fields start: noises and images. Also the sampler, which is noise for plain Lua.

use super::argument::Argument;
use super::call::Call;
use super::keys::Keys;
use super::{definitions, fields};
use crate::blueprint::draft::Op;
use crate::blueprint::{Kind, split_name};
use crate::field::{CellOutput, Fractal, Image, NoiseKind, NoiseSpec, seed_from};
use crate::lua::{host::Host, sandbox};
use crate::source::Report;
use mlua::{Result, Value};
use noise::{NoiseFn, OpenSimplex, Perlin, Worley};
use std::{ops::RangeInclusive, sync::Arc};

const SCALES: RangeInclusive<f64> = 0.01..=1e8;
const OCTAVES: RangeInclusive<u32> = 1..=16;
const KINDS: [(&str, NoiseKind); 4] = [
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
pub fn noise_node(lua: &mlua::Lua, name: &str, spec: NoiseSpec, solid: bool) -> Result<crate::blueprint::draft::Expr> {
    let place = super::argument::Origin::here(lua)?.place;
    let id = Host::of(lua).with_draft(|draft| {
        draft.find(Kind::Noise, name).map_or_else(|| draft.declare(Kind::Noise, name, &place), Ok)
    })?;
    fields::add_node(lua, Op::Noise { id, spec, solid }, Vec::new())
}

pub fn image(call: &Call) -> Result<Value> {
    let keys = call.argument(0).keys("loam.ImageSpec")?;
    let range = keys.read("range", |range| range.array("`{black, white}`", |end| end.float(-1e9..=1e9)))?;
    let side = |side: &Argument| side.number(0.001..=1e9);
    let sides = keys.read("size", |size| {
        if size.value.is_table() { size.list(2..=2, "`{x, z}`", side) } else { Ok(vec![side(size)?]) }
    })?;
    let image = match keys.one_of(&["file", "values"])? {
        Some(file) if file.key == "file" => read_image(call, &keys, &file)?,
        Some(values) => computed_image(&keys, &values)?,
        None => return Err(keys.lacks(&["file", "values"]).into()),
    };
    sandbox::hold(call.lua, image.bytes())?;
    let extent = match sides.as_deref() {
        Some(&[x, z]) => [x, z],
        Some(&[size]) => image.extent(size),
        _ => image.extent(image.longer_side().max(2) as f64 - 1.0),
    };
    fields::node(call.lua, Op::Image { image: Arc::new(image), extent, range: range.unwrap_or([0.0, 1.0]) }, Vec::new())
}

fn read_image(call: &Call, keys: &Keys, file: &Argument) -> Result<Image> {
    keys.refuse("width", "with `values`")?;
    keys.refuse("height", "with `values`")?;
    let name = file.text()?;
    let bytes = call.host.reader.asset(&file.origin()?.package.folder, &name).map_err(|error| error.report(&name))?;
    Ok(Image::decode(&bytes).map_err(|error| Report::error(format!("the image `{name}` {error}")))?)
}

fn computed_image(keys: &Keys, values: &Argument) -> Result<Image> {
    let [width, height] = ["width", "height"].map(|side| keys.need(side)?.whole(1..=16_384));
    let table = values.value.as_table().ok_or_else(|| values.must_be("a list of numbers"))?;
    let numbers = table.sequence_values::<f32>().map(|number| number.unwrap_or(f32::NAN)).collect();
    Ok(Image::from_values(width? as usize, height? as usize, numbers)
        .map_err(|error| Report::error(format!("the image {error}")))?)
}

pub fn sampler(call: &Call) -> Result<Value> {
    let keys = call.argument(0).keys("loam.SamplerSpec")?;
    let kind = keys.read("kind", |kind| kind.choice(&KINDS))?.unwrap_or(NoiseKind::Simplex);
    let scale = keys.number("scale", 1e-6..=1e8)?.unwrap_or(1.0);
    let octaves = keys.read("octaves", |octaves| octaves.whole(OCTAVES))?.unwrap_or(1);
    let world = call.host.request.seed;
    let seed = keys.read("seed", |seed| match &seed.value {
        Value::String(_) => Ok(seed_from(world, &seed.text()?)),
        Value::Integer(whole) => Ok(whole.cast_unsigned()),
        _ => seed
            .finite()
            .map(|number| if number.fract() == 0.0 { (number as i64).cast_unsigned() } else { number.to_bits() }),
    })?;
    let layers: Vec<_> =
        (0..octaves).map(|octave| layer(kind, seed_from(seed.unwrap_or(world), &octave.to_string()) as u32)).collect();
    // Each octave has a table of 256 bytes.
    sandbox::hold(call.lua, 300 * layers.len())?;
    let taker = call.signature.name;
    let sample = move |lua: &mlua::Lua, (x, y, z): (Value, Value, Value)| {
        let axis = |name, value: Value| match value {
            Value::Nil if name != "x" => Ok(0.0),
            value => Argument::new(lua, value, name, taker, None).finite(),
        };
        Ok(sum_octaves(&layers, [axis("x", x)?, axis("y", y)?, axis("z", z)?].map(|metres| metres / scale)))
    };
    call.lua.create_function(sample).map(Value::Function)
}

/// One octave, and the factor that brings it to about -1 to 1.
type Layer = (Box<dyn NoiseFn<f64, 3>>, f64);

fn layer(kind: NoiseKind, seed: u32) -> Layer {
    match kind {
        NoiseKind::Simplex => (Box::new(OpenSimplex::new(seed)), 1.8),
        NoiseKind::Perlin => (Box::new(Perlin::new(seed)), 1.0),
        NoiseKind::Value => (Box::new(noise::Value::new(seed)), 1.0),
        NoiseKind::Cellular(_) => {
            (Box::new(Worley::new(seed).set_return_type(noise::core::worley::ReturnType::Distance)), 1.0)
        }
    }
}

fn sum_octaves(layers: &[Layer], point: [f64; 3]) -> f64 {
    let (mut sum, mut weights, mut weight) = (0.0, 0.0, 1.0);
    for (layer, gain) in layers {
        // The shift keeps whole numbers off the lattice, where gradient noise is 0. The crate panics on huge inputs.
        let shifted = [0, 1, 2].map(|axis| (point[axis] / weight).clamp(-1e12, 1e12) + [0.37, 0.61, 0.19][axis]);
        sum += weight * (gain * layer.get(shifted)).clamp(-1.0, 1.0);
        weights += weight;
        weight /= 2.0;
    }
    sum / weights
}

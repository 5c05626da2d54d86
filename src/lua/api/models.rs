//! Reads the specs of models and their parts.

use super::argument::Argument;
use super::keys::Keys;
use crate::blueprint::registry::{ModelKeys, PartKeys};
use crate::blueprint::{Model, Part, PartShape};
use crate::lua::{host::Host, sandbox};
use crate::source::Report;
use mlua::Result;
use std::sync::Arc;

const MOST_PARTS: usize = 20_000;
const SHAPES: [(&str, PartShape); 5] = [
    ("box", PartShape::Box),
    ("sphere", PartShape::Sphere),
    ("cone", PartShape::Cone),
    ("cylinder", PartShape::Cylinder),
    ("blade", PartShape::Blade),
];

pub fn model(keys: &Keys, name: &str) -> Result<ModelKeys> {
    let given = keys.one_of(&["parts", "file"])?.ok_or_else(|| keys.lacks(&["parts", "file"]))?;
    if given.key == "file" {
        return read_file(&given, name, keys.float("scale", 1e-6..=1e6)?).map(Arc::new).map(ModelKeys::Read);
    }
    keys.refuse("scale", "with `file`")?;
    let parts = given.list(1..=MOST_PARTS, "a list of parts", part)?;
    let names: usize = parts.iter().flat_map(|part| &part.material).map(|material| material.name.len()).sum();
    sandbox::hold(given.lua, size_of_val(&parts[..]) + names)?;
    Ok(ModelKeys::Parts(parts))
}

fn read_file(given: &Argument, name: &str, scale: Option<f32>) -> Result<Model> {
    let file = given.text()?;
    let origin = given.origin()?;
    let host = Host::of(given.lua);
    let mut read =
        |path: &str| host.reader.asset(&origin.package.folder, path).map_err(|error| format!("`{path}` {error}"));
    let model = Model::from_file(name, &file, scale, &mut read).map_err(|error| {
        Report::error(format!("the model file `{file}` cannot be used: {error}")).at(&origin.place).narrowed_to("file")
    })?;
    sandbox::hold(given.lua, model.bytes())?;
    Ok(model)
}

fn part(given: &Argument) -> Result<PartKeys> {
    let keys = given.keys("loam.PartSpec")?;
    let usual = Part::new(keys.need("shape")?.choice(&SHAPES)?);
    let triple = |key, range, usual| -> Result<_> {
        Ok(keys.read(key, |given| given.extent(range))?.map_or(usual, glam::DVec3::as_vec3))
    };
    // Unlike a size, a place or a turn is never one number.
    keys.read("at", Argument::vector)?;
    keys.read("rotate", Argument::vector)?;
    let part = Part {
        at: triple("at", -10_000.0..=10_000.0, usual.at)?,
        size: triple("size", 0.0..=10_000.0, usual.size)?,
        rotate: triple("rotate", -1e6..=1e6, usual.rotate)?,
        tip: keys.read("tip", Argument::color)?,
        roughen: keys.float("roughen", 0.0..=1.0)?.unwrap_or(usual.roughen),
        sides: keys.read("sides", |sides| sides.whole(3..=64))?,
        taper: keys.float("taper", 0.0..=100.0)?.unwrap_or(usual.taper),
        ..usual
    };
    Ok(PartKeys {
        part,
        material: keys.read("material", Argument::reference)?,
        color: keys.read("color", Argument::color)?,
        glow: keys.float("glow", 0.0..=1.0)?,
    })
}

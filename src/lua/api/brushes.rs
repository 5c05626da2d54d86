//! The methods of `world` that edit it.

use super::argument::Argument;
use super::call::Call;
use super::keys::Keys;
use super::world::Play;
use crate::blueprint::Kind;
use crate::edit::{Brush, Edit, EditError, Placement, Shape};
use crate::source::Report;
use mlua::{Result, Value};
use std::sync::Arc;

pub fn dig(call: &Call) -> Result<Value> {
    push(call, Edit::Dig(brush(call)?.0))
}

pub fn build(call: &Call) -> Result<Value> {
    let (brush, material) = brush(call)?;
    push(call, Edit::Build(brush, material))
}

pub fn paint(call: &Call) -> Result<Value> {
    let (brush, material) = brush(call)?;
    push(call, Edit::Paint(brush, material.ok_or_else(|| Report::error("`world:paint` needs the key `material`"))?))
}

pub fn flatten(call: &Call) -> Result<Value> {
    let (brush, material) = brush(call)?;
    push(call, Edit::Flatten(brush, material))
}

pub fn smooth(call: &Call) -> Result<Value> {
    let terrain = call.play(Play::terrain)?;
    push(call, Edit::smooth(brush(call)?.0, terrain.space(), |positions| terrain.query().densities(positions)))
}

pub fn place(call: &Call) -> Result<Value> {
    let keys = call.argument(0).keys("loam.PlaceSpec")?;
    let placement = Placement {
        model: full_name(call, Kind::Model, &keys.need("model")?)?,
        at: keys.need("at")?.position()?,
        size: keys.read("size", Argument::finite)?.unwrap_or(1.0) as f32,
        yaw: keys.read("yaw", Argument::finite)?.unwrap_or(0.0) as f32,
        solid: keys.read("solid", Argument::boolean)?.unwrap_or(false),
    };
    push(call, Edit::place(placement).map_err(refused)?)
}

pub fn remove(call: &Call) -> Result<Value> {
    let given = call.argument(0);
    let not_object = || given.must_be("one of the objects that `world:objects` gave");
    let table = given.value.as_table().ok_or_else(not_object)?;
    let id = table.raw_get::<Value>("id")?.as_integer().ok_or_else(not_object)?;
    push(call, Edit::remove(id.cast_unsigned(), given.with_value(table.raw_get("at")?).position()?).map_err(refused)?)
}

/// The brush of the first argument, and its material's full name.
fn brush(call: &Call) -> Result<(Brush, Option<Arc<str>>)> {
    call.play(|_| ())?;
    let keys = call.argument(0).keys("loam.BrushSpec")?;
    Ok((outline(&keys)?, keys.read("material", |material| full_name(call, Kind::Material, material))?))
}

fn outline(keys: &Keys) -> Result<Brush> {
    let at = keys.need("at")?.position()?;
    let shape = keys.read("shape", |shape| shape.choice(&Shape::ALL.map(|shape| (shape.name(), shape))))?;
    let shape = shape.unwrap_or(Shape::Sphere);
    let brush = match keys.one_of(&["radius", "size"])? {
        Some(size) if size.key == "size" => Brush::with_size(shape, at, size.extent(f64::MIN..=f64::MAX)?),
        radius => Brush::with_radius(shape, at, radius.map_or(Ok(2.0), |radius| radius.any_number())?),
    };
    let yaw = keys.read("yaw", Argument::finite)?;
    Ok(brush.and_then(|brush| yaw.map_or(Ok(brush), |yaw| brush.turned(yaw))).map_err(refused)?)
}

fn full_name(call: &Call, kind: Kind, given: &Argument) -> Result<Arc<str>> {
    let name = given.text()?;
    let blueprint = call.play(|play| play.blueprint().clone())?;
    // The built-in grey has no definition.
    if kind == Kind::Material && blueprint.material(&name).is_some() {
        return Ok(name.into());
    }
    Ok(blueprint.definition(kind, &name, &call.host.current().name)?.name.as_str().into())
}

fn push(call: &Call, edit: Edit) -> Result<Value> {
    let pushed = call.play(|play| {
        if play.is_script {
            play.history.begin_step();
        }
        play.history.push(edit)
    })?;
    pushed.map(|()| Value::Nil).map_err(|error| refused(error).into())
}

fn refused(error: EditError) -> Report {
    Report::error(error.to_string())
}

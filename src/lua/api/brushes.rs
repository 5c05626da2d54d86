//! The methods of `world` that edit it.

use super::call::Invocation;
use super::world::CallState;
use crate::blueprint::Kind;
use crate::blueprint::schema::{Choice, Constraint, keys};
use crate::edit::{Brush, Edit, EditError, Placement, Shape};
use crate::source::Report;
use glam::DVec3;
use mlua::{Result, Value};
use std::sync::Arc;

keys! {
    pub struct BrushKeys as "loam.BrushSpec" {
        /// Its centre.
        at: DVec3 = position(),
        /// At most 128.
        radius: f64 = any_number().default(2.0),
        /// Instead of `radius`: its full extent.
        size: Option<DVec3> = size(FINITE).optional(),
        /// A cylinder stands upright.
        shape: Shape = choice().default("sphere"),
        /// Degrees about its upright axis, anticlockwise from above. By default it is not turned.
        yaw: Option<f64> = number(FINITE).optional(),
        /// For `build`, `paint` and `flatten`. Without it, new ground has what the paints give it.
        material: Option<String> = text().optional(),
    }
    constraints [Constraint::AtMostOne(&["radius", "size"])];
}

keys! {
    pub struct PlaceKeys as "loam.PlaceSpec" {
        /// A model's name.
        model: String = text(),
        /// Where its origin stands.
        at: DVec3 = position(),
        /// A scale factor.
        size: f32 = number(FINITE).default(1.0),
        /// Degrees about its upright axis, anticlockwise from above.
        yaw: f32 = number(FINITE).default(0.0),
        /// Whether it blocks the player.
        solid: bool = boolean().default(false),
    }
}

impl Choice for Shape {
    fn choices() -> Vec<(&'static str, Self)> {
        Self::ALL.map(|shape| (shape.name(), shape)).into()
    }
}

pub fn dig(call: &Invocation) -> Result<Value> {
    push(call, Edit::Dig(brush(call)?.0))
}

pub fn build(call: &Invocation) -> Result<Value> {
    let (brush, material) = brush(call)?;
    push(call, Edit::Build(brush, material))
}

pub fn paint(call: &Invocation) -> Result<Value> {
    let (brush, material) = brush(call)?;
    push(call, Edit::Paint(brush, material.ok_or_else(|| Report::error("`world:paint` needs the key `material`"))?))
}

pub fn flatten(call: &Invocation) -> Result<Value> {
    let (brush, material) = brush(call)?;
    push(call, Edit::Flatten(brush, material))
}

pub fn smooth(call: &Invocation) -> Result<Value> {
    let terrain = call.play(CallState::terrain)?;
    push(call, Edit::smooth(brush(call)?.0, terrain.space(), |positions| terrain.query().densities(positions)))
}

pub fn place(call: &Invocation) -> Result<Value> {
    let PlaceKeys { model, at, size, yaw, solid } = call.argument(0).keys()?;
    let placement = Placement { model: full_name(call, Kind::Model, &model)?, at, size, yaw, solid };
    let id = call.play(|play| play.history.edits().new_id(&placement))?;
    push(call, Edit::place(id, placement).map_err(refused)?)
}

pub fn remove(call: &Invocation) -> Result<Value> {
    let given = call.argument(0);
    let not_object = || given.must_be("one of the objects that `world:objects` gave");
    let table = given.value.as_table().ok_or_else(not_object)?;
    let id = table.raw_get::<Value>("id")?.as_integer().ok_or_else(not_object)?;
    push(call, Edit::remove(id.cast_unsigned(), given.with_value(table.raw_get("at")?).position()?).map_err(refused)?)
}

/// The brush of the first argument, and its material's full name.
fn brush(call: &Invocation) -> Result<(Brush, Option<Arc<str>>)> {
    call.play(|_| ())?;
    let BrushKeys { at, radius, size, shape, yaw, material } = call.argument(0).keys()?;
    let brush = match size {
        Some(size) => Brush::with_size(shape, at, size),
        None => Brush::with_radius(shape, at, radius),
    };
    let brush = brush.and_then(|brush| yaw.map_or(Ok(brush), |yaw| brush.turned(yaw))).map_err(refused)?;
    Ok((brush, material.map(|material| full_name(call, Kind::Material, &material)).transpose()?))
}

fn full_name(call: &Invocation, kind: Kind, name: &str) -> Result<Arc<str>> {
    let blueprint = call.play(|play| play.blueprint().clone())?;
    // The built-in grey has no definition.
    if kind == Kind::Material && blueprint.material(name).is_some() {
        return Ok(name.into());
    }
    Ok(blueprint.definition(kind, name, &call.host.current().name)?.name.as_str().into())
}

fn push(call: &Invocation, edit: Edit) -> Result<Value> {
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

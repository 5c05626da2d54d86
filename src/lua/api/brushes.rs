//! The methods of `world` that edit it.

use super::argument::Argument;
use super::call::Invocation;
use super::call_state::CallState;
use super::{life, vec};
use crate::blueprint::schema::{Choice, Constraint, keys};
use crate::blueprint::{Blueprint, Kind};
use crate::edit::{Brush, Edit, EditError, Placement, Shape};
use crate::grid::Space;
use crate::source::Report;
use glam::DVec3;
use mlua::{Lua, Result, Table, Value};
use std::sync::Arc;

keys! {
    pub struct BrushKeys as "loam.BrushSpec" {
        /// Its centre.
        at: Option<DVec3> = position().optional(),
        /// Instead of `at`: one end of a capsule, which is all within `radius` of the line to the other.
        from: Option<DVec3> = position().optional(),
        /// The other end, at most 256 m away.
        to: Option<DVec3> = position().optional(),
        /// At most 128.
        radius: f64 = any_number().default(2.0),
        /// Instead of `radius`: its full extent.
        size: Option<DVec3> = size(FINITE).optional(),
        /// A cylinder and a cone stand upright. A wedge has its full height at -z, and slopes down to nothing at +z. By default a sphere, or with `from` a capsule.
        shape: Option<Shape> = choice().optional(),
        /// Degrees about its upright axis, anticlockwise from above. By default it is not turned.
        yaw: Option<f64> = number(FINITE).optional(),
        /// For `build`, `paint` and `flatten`. Without it, new ground has what the paints give it.
        material: Option<String> = text().optional(),
        /// For `dig` and `flatten`: lets water into the hollow, and on through it.
        flood: bool = boolean().default(false),
    }
    constraints BrushKeys::CONSTRAINTS;
}

impl BrushKeys {
    pub const CONSTRAINTS: [Constraint; 6] = [
        Constraint::ExactlyOne(&["at", "from"]),
        Constraint::AtMostOne(&["radius", "size"]),
        Constraint::OnlyWith { key: "from", others: &["to"], hint: None },
        Constraint::OnlyWith { key: "to", others: &["from"], hint: None },
        Constraint::OnlyWith { key: "size", others: &["at"], hint: None },
        Constraint::OnlyWith { key: "yaw", others: &["at"], hint: None },
    ];

    pub fn brush(&self, space: Space) -> std::result::Result<Brush, Report> {
        let brush = match (self.at, self.from.zip(self.to), self.shape) {
            (_, Some((from, to)), None | Some(Shape::Capsule)) => Brush::capsule(space, from, to, self.radius),
            (_, _, Some(Shape::Capsule)) => return Err(Report::error("a capsule needs `from` and `to`, not `at`")),
            (None, ..) => return Err(Report::error("only a capsule has `from` and `to`; other shapes need `at`")),
            (Some(at), _, shape) => match self.size {
                Some(size) => Brush::with_size(shape.unwrap_or_default(), at, size),
                None => Brush::with_radius(shape.unwrap_or_default(), at, self.radius),
            },
        };
        let brush = brush.map(|brush| brush.flooding(self.flood));
        brush.and_then(|brush| self.yaw.map_or(Ok(brush), |yaw| brush.turned(yaw))).map_err(refused)
    }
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
        /// A material whose colour and glow the model takes.
        material: Option<String> = text().optional(),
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
    let blueprint = call.play(|play| play.blueprint().clone())?;
    let placement = placement(&call.argument(0), &blueprint, &call.host.current().name)?;
    let id = call.play(|play| play.history.edits().new_id(&placement))?;
    push(call, Edit::place(id, placement).map_err(refused)?)
}

/// Reads a table as `world:place` takes it. Bare names in it are those that the mod `from` sees.
pub fn placement(given: &Argument, blueprint: &Blueprint, from: &str) -> Result<Placement> {
    let PlaceKeys { model, at, size, yaw, solid, material } = given.keys()?;
    let material = material.map(|material| full_name(blueprint, from, Kind::Material, &material)).transpose()?;
    let placement =
        Placement { model: full_name(blueprint, from, Kind::Model, &model)?, at, size, yaw, solid, material };
    placement.check().map_err(refused)?;
    Ok(placement)
}

pub fn remove(call: &Invocation) -> Result<Value> {
    if let Some(removed) = life::remove_creature(call) {
        return removed;
    }
    let given = call.argument(0);
    let not_object = || given.must_be("one of the objects that `world:objects` gave");
    let table = given.value.as_table().ok_or_else(not_object)?;
    let id = table.raw_get::<Value>("id")?.as_integer().ok_or_else(not_object)?;
    push(call, Edit::remove(id.cast_unsigned(), given.with_value(table.raw_get("at")?).position()?).map_err(refused)?)
}

/// An edit of the ground as the name of the method that makes it, and the table that this takes.
pub fn describe(lua: &Lua, edit: &Edit, space: Space) -> Result<(&'static str, Table)> {
    let table = lua.create_table()?;
    let (kind, brush) = match edit {
        Edit::Dig(brush) => ("dig", brush),
        Edit::Build(brush, _) => ("build", brush),
        Edit::Paint(brush, _) => ("paint", brush),
        Edit::Flatten(brush, _) => ("flatten", brush),
        Edit::Smooth(brush, _) => ("smooth", brush),
        Edit::Place(..) | Edit::Remove(..) | Edit::Memo(_) => unreachable!("it has no brush"),
    };
    if brush.shape() == Shape::Capsule {
        let [from, to] = brush.ends(space);
        table.set("from", vec::value(lua, from)?)?;
        table.set("to", vec::value(lua, to)?)?;
    } else {
        table.set("at", vec::value(lua, brush.centre())?)?;
        table.set("yaw", brush.yaw())?;
    }
    match brush.size() {
        size if size == DVec3::splat(size.x) => table.set("radius", size.x / 2.0)?,
        size => table.set("size", vec::value(lua, size)?)?,
    }
    table.set("shape", brush.shape().name())?;
    table.set("material", edit.material().map(|name| &**name))?;
    table.set("flood", brush.floods())?;
    Ok((kind, table))
}

/// The brush of the first argument, and its material's full name.
fn brush(call: &Invocation) -> Result<(Brush, Option<Arc<str>>)> {
    let blueprint = call.play(|play| play.blueprint().clone())?;
    let full_name = |material: &String| full_name(&blueprint, &call.host.current().name, Kind::Material, material);
    let keys: BrushKeys = call.argument(0).keys()?;
    Ok((keys.brush(blueprint.world.space)?, keys.material.as_ref().map(full_name).transpose()?))
}

pub fn full_name(blueprint: &Blueprint, from: &str, kind: Kind, name: &str) -> Result<Arc<str>> {
    // The built-in grey has no definition.
    if kind == Kind::Material && blueprint.material(name).is_some() {
        return Ok(name.into());
    }
    Ok(blueprint.definition(kind, name, from)?.name.as_str().into())
}

fn push(call: &Invocation, edit: Edit) -> Result<Value> {
    call.change(|play| play.push(edit))?.map(|()| Value::Nil).map_err(|error| refused(error).into())
}

fn refused(error: EditError) -> Report {
    Report::error(error.to_string())
}

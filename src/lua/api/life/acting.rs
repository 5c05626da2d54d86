//! What a script does in the player's place: waiting, using things, and undoing.

use super::creatures::is_creature;
use super::events::{Trigger, fire_with};
use super::handlers::Event;
use super::transaction::{attempt, between_turns};
use crate::blueprint::Kind;
use crate::blueprint::schema::keys;
use crate::cancel;
use crate::edit::{History, Shape};
use crate::lua::api::brushes::full_name;
use crate::lua::api::call::Invocation;
use crate::lua::api::call_state::{Actor, CallState};
use crate::lua::{Aim, ToolUse};
use crate::player::Body;
use crate::sim::{Sim, TICK_RATE};
use crate::source::Report;
use crate::terrain::Terrain;
use glam::DVec3;
use mlua::{Result, Value};

/// In seconds: a week.
const LONGEST_WAIT: f64 = 604_800.0;
/// A point this many metres under the surface still counts as on it.
const SKIN: f64 = 0.05;

keys! {
    pub struct UseKeys as "loam.UseSpec" {
        /// The point that is aimed at, from above. If it is in the air, the hit is on the ground below.
        at: DVec3 = position(),
        /// Whether it is the right button.
        alt: bool = boolean().default(false),
        /// For a tool that drags, the point at which the button went down. By default `at`.
        start: Option<DVec3> = position().optional(),
        /// The brush's.
        radius: f64 = number(0.01..=128.0).metres().default(2.0),
        /// The brush's.
        shape: Shape = choice_except(&["cone", "wedge", "capsule"]).default("sphere"),
        /// The picker's. By default the first.
        material: Option<String> = text().optional(),
        /// The picker's. By default the first.
        model: Option<String> = text().optional(),
        /// How many quarter turns the key R has given.
        turns: u32 = integer(0..=3).default(0.0),
    }
}

/// Fails unless a script or the console has called.
fn check_actor(call: &Invocation) -> Result<()> {
    if !matches!(call.play(|play| play.actor)?, Actor::Script | Actor::Console) {
        let report = Report::error(format!("`{}` works only in a script or the console", call.signature.name));
        return Err(report.with_fix("in a mod, time passes by itself: count it in a \"tick\" handler").into());
    }
    Ok(())
}

pub fn wait(call: &Invocation) -> Result<Value> {
    check_actor(call)?;
    let seconds = call.argument(0).number(0.0..=LONGEST_WAIT)?;
    let ticks = call.play(|play| {
        // A twentieth has no exact float, so what lacks only a millionth of a tick is a whole one.
        let owed = play.ticks_owed + seconds * TICK_RATE as f64;
        let ticks = (owed + 1e-6).floor();
        play.ticks_owed = owed - ticks;
        ticks as u64
    })?;
    let tick = |_| {
        cancel::check();
        Trigger::Tick.run(call.lua)
    };
    between_turns(call.lua, || (0..ticks).try_for_each(tick)).map(|()| Value::Nil)
}

pub fn use_(call: &Invocation) -> Result<Value> {
    check_actor(call)?;
    let thing = call.argument(0);
    let is_object = || {
        let has =
            |key| thing.value.as_table().is_some_and(|table| table.raw_get::<Value>(key).is_ok_and(|it| !it.is_nil()));
        has("id") && has("model")
    };
    match call.optional(1) {
        _ if thing.value.is_string() => use_tool(call),
        _ if !is_creature(&thing.value) && !is_object() => {
            Err(thing.must_be("a tool's name, an object or a creature").into())
        }
        Some(options) => Err(options.fault("is only for a tool").into()),
        None => between_turns(call.lua, || fire_with(call.lua, Event::Use, &thing.value)),
    }
    .map(|()| Value::Nil)
}

fn use_tool(call: &Invocation) -> Result<()> {
    let lua = call.lua;
    let terrain = call.play(CallState::terrain)?;
    let blueprint = terrain.blueprint();
    let from = call.host.current().name.clone();
    let name = &blueprint.definition(Kind::Tool, &call.argument(0).text()?, &from)?.name;
    let tool = call.host.tools.borrow().iter().find(|tool| tool.name == *name).cloned();
    let tool = tool.expect("each tool of the outline is in the hotbar");
    let UseKeys { at, alt, start, radius, shape, material, model, turns } = call.argument(1).keys()?;
    let named = |kind, name: Option<String>| name.map(|name| full_name(blueprint, &from, kind, &name)).transpose();
    let first_material = || blueprint.materials.first().map(|material| material.name.clone()).unwrap_or_default();
    let first_model = || blueprint.models.first().map(|model| model.name.clone());
    let with = ToolUse {
        aim: from_above(&terrain, at),
        start: (tool.drags && !alt).then(|| from_above(&terrain, start.unwrap_or(at))),
        yaw: 90 * turns as u16,
        radius,
        shape: shape.name().into(),
        material: named(Kind::Material, material)?.map_or_else(first_material, |name| name.to_string()),
        model: named(Kind::Model, model)?.map(|name| name.to_string()).or_else(first_model),
    };
    between_turns(lua, || {
        let before = call.play(|play| play.history.edits().clone())?;
        attempt(lua, Actor::Tool, "the tool", || call.host.definitions.use_tool(lua, tool.id, alt, &with, &terrain))??;
        Trigger::Edited(call.play(|play| play.history.edits().shared_with(&before))?).run(lua)
    })
}

/// The aim of a player who stands over a point, and looks down at it.
fn from_above(terrain: &Terrain, at: DVec3) -> Aim {
    let up = terrain.space().up(at);
    let is_buried = terrain.query().are_solid(&[at + up * SKIN]) == [true];
    let from = if is_buried { at } else { at + up * SKIN };
    Aim { eye: at + up * Body::EYES, ..Aim::cast(terrain, from, -up) }
}

/// `world:undo` and `world:redo`.
pub fn step_through(call: &Invocation, step: fn(&mut Sim, &mut History) -> bool) -> Result<Value> {
    if call.change(|play| play.actor)? == Actor::Event {
        let report = Report::error(format!("a handler cannot call `{}`", call.signature.name));
        return Err(report.with_fix("the steps are the player's; make an edit that puts things back").into());
    }
    between_turns(call.lua, || call.play(|play| Value::Boolean(step(&mut play.sim, &mut play.history))))
}

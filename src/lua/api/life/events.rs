//! What happens in a tick, and which handlers hear of it.

use super::creatures::handle;
use super::handlers::Event;
use crate::edit::Edit;
use crate::grid::Space;
use crate::lua::Aim;
use crate::lua::api::brushes;
use crate::lua::api::call_state::CallState;
use crate::lua::api::objects::object_table;
use crate::lua::api::places::structure_table;
use crate::lua::api::world::WorldHandle;
use crate::lua::host::Host;
use crate::sim::{TICK, Thing, USE_REACH};
use mlua::{IntoLuaMulti, Lua, MultiValue, Result, Value};

/// Of one use of a tool. Its later edits are not told of.
const MOST_EDIT_EVENTS: usize = 1024;

/// Something for the handlers to hear of.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is one at a time")]
pub enum Trigger {
    /// Play begins on this load.
    Start,
    Tick,
    /// The player has pressed the use key.
    Use(Aim),
    /// A tool has made the edits from this number on.
    Edited(usize),
}

impl Trigger {
    pub fn run(&self, lua: &Lua) -> Result<()> {
        match self {
            Self::Start => fire(lua, Event::Start, || ().into_lua_multi(lua)),
            Self::Tick => tick(lua),
            Self::Use(aim) => use_aimed(lua, aim),
            Self::Edited(first) => tell_of_edits(lua, *first),
        }
    }
}

/// Calls each of an event's handlers with `world` and with arguments of its own, which no other can have changed.
pub fn fire(lua: &Lua, event: Event, arguments: impl Fn() -> Result<MultiValue>) -> Result<()> {
    for handler in Host::of(lua).handlers.of(event) {
        handler.run(lua, || handler.call(lua, (WorldHandle::value(lua)?, arguments()?)))?;
    }
    Ok(())
}

/// Moves the clock and the creatures, and then runs `think`, `"enter"`, `"touch"` and `"tick"`, in that order.
fn tick(lua: &Lua) -> Result<()> {
    let host = Host::of(lua);
    host.playing(|play| {
        let terrain = play.terrain();
        play.sim.advance(&terrain, play.player());
    })?;
    think(lua)?;
    if !host.handlers.of(Event::Enter).is_empty() {
        let terrain = host.playing(CallState::terrain)?;
        let near = &host.neighbourhood;
        for structure in host.playing(|play| play.sim.newly_entered(&terrain, &mut near.borrow_mut(), play.player()))? {
            fire(lua, Event::Enter, || structure_table(lua, &terrain, &structure)?.into_lua_multi(lua))?;
        }
    }
    if !host.handlers.of(Event::Touch).is_empty() {
        let terrain = host.playing(CallState::terrain)?;
        let near = &host.neighbourhood;
        for thing in host.playing(|play| play.sim.newly_touched(&terrain, &mut near.borrow_mut(), play.player()))? {
            fire_on(lua, Event::Touch, &thing)?;
        }
    }
    fire(lua, Event::Tick, || TICK.into_lua_multi(lua))
}

/// All the creatures of a kind that think in this tick do so in one turn, since each turn reads the mods' states back.
fn think(lua: &Lua) -> Result<()> {
    let host = Host::of(lua);
    let due = host.playing(|play| play.sim.creatures.due_to_think(play.sim.clock.tick))?;
    for group in due.chunk_by(|(first, _), (second, _)| first == second) {
        let Some(handler) = host.handlers.think(&group[0].0) else { continue };
        handler.run(lua, || {
            let world = WorldHandle::value(lua)?;
            for &(_, id) in group {
                // An earlier one may have removed it.
                if let Some(creature) = handle(lua, id)? {
                    host.playing(|play| play.thinker = Some(id))?;
                    handler.call(lua, (creature, &world))?;
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn fire_on(lua: &Lua, event: Event, thing: &Thing) -> Result<()> {
    match thing {
        Thing::Object(object) => fire(lua, event, || object_table(lua, object)?.into_lua_multi(lua)),
        Thing::Creature(id) => handle(lua, *id)?.map_or(Ok(()), |creature| fire_with(lua, event, &creature)),
    }
}

pub fn fire_with(lua: &Lua, event: Event, argument: &Value) -> Result<()> {
    fire(lua, event, || argument.into_lua_multi(lua))
}

fn use_aimed(lua: &Lua, &Aim { eye, direction, ref hit }: &Aim) -> Result<()> {
    let reach = hit.as_ref().map_or(USE_REACH, |ground| ground.at.distance(eye).min(USE_REACH));
    let thing =
        Host::of(lua).playing(|play| Thing::along(&play.terrain(), &play.sim.creatures, eye, direction, reach))?;
    thing.map_or(Ok(()), |thing| fire_on(lua, Event::Use, &thing))
}

fn tell_of_edits(lua: &Lua, first: usize) -> Result<()> {
    let (edits, space): (Vec<Edit>, Space) = Host::of(lua).playing(|play| {
        let of_ground = play.history.edits().since(first).filter(|edit| edit.brush().is_some());
        (of_ground.take(MOST_EDIT_EVENTS).cloned().collect(), play.history.edits().space())
    })?;
    edits
        .iter()
        .try_for_each(|edit| fire(lua, Event::Edit, || brushes::describe(lua, edit, space)?.into_lua_multi(lua)))
}

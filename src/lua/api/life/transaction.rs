//! Turns: the stretches of Lua whose changes are kept or dropped as one.
//!
//! A tool, a console line and a script are each a turn. So is each call of a handler, also in the midst of a script that
//! waits. The script's turn is then ended, and another is begun afterwards.

use super::state;
use crate::cancel::{self, Cancel};
use crate::lua::api::call_state::Actor;
use crate::lua::host::Host;
use crate::lua::sandbox::{self, Allowance};
use crate::source::Report;
use mlua::{Lua, Result};
use std::time::{Duration, Instant};

/// Under a second, so that one which runs away has been reported by then.
const TIME: Duration = Duration::from_millis(900);
/// How long a turn may wait besides, for land that has not been made yet. Otherwise a handler that asks about a far place
/// would fail on a slow machine, and pass on a fast one.
const PATIENCE: Duration = Duration::from_secs(20);

pub fn begin_turn(lua: &Lua) -> Result<()> {
    Host::of(lua).playing(|play| play.states_before = play.sim.states.clone())?;
    state::refresh(lua)
}

/// Takes in the turn's changes to state. Those of a tool or a console line become part of its step.
pub fn end_turn(lua: &Lua) -> Result<()> {
    state::read_back(lua)?;
    let pushed = Host::of(lua).playing(|play| {
        let is_step = matches!(play.actor, Actor::Tool | Actor::Console);
        let memo = is_step.then(|| play.sim.states.memo_since(&play.states_before)).flatten();
        memo.map_or(Ok(()), |memo| play.push(memo))
    })?;
    pushed.map_err(|error| Report::error(error.to_string()).into())
}

/// Does some work between two turns of whoever is running.
pub fn between_turns<T>(lua: &Lua, work: impl FnOnce() -> Result<T>) -> Result<T> {
    end_turn(lua)?;
    let result = work();
    begin_turn(lua)?;
    result
}

/// Runs a turn with a time limit of its own. If it fails, all that it did is dropped, and the inner result says why.
pub fn attempt(
    lua: &Lua,
    actor: Actor,
    work: &'static str,
    body: impl FnOnce() -> Result<()>,
) -> Result<std::result::Result<(), Report>> {
    let host = Host::of(lua);
    let (before, outer_actor, outer_tables) = host.playing(|play| {
        play.history.begin_step();
        (play.changes(), std::mem::replace(&mut play.actor, actor), std::mem::take(&mut play.creature_tables))
    })?;
    // Lua's hook cannot interrupt one long question to the terrain, so this does.
    let deadline = Cancel::default();
    deadline.cancel_at(Instant::now() + TIME + PATIENCE + TIME);
    let outer = Cancel::current();
    let allowance = Allowance { work, time: Some(TIME), cancel: outer.clone() };
    let result = sandbox::apart(lua, allowance, PATIENCE, || {
        // If it is cancelled, the check below says why.
        let ran = outer.or(&deadline).run(|| begin_turn(lua).and_then(|()| body())).unwrap_or(Ok(()));
        let checked = ran.and_then(|()| Ok(sandbox::check(lua)?)).and_then(|()| end_turn(lua));
        checked.map_err(|error| sandbox::report(lua, &error))
    })?;
    let is_unheard = host.playing(|play| {
        if result.is_err() {
            play.roll_back(before);
        }
        play.history.begin_step();
        play.actor = outer_actor;
        play.creature_tables = outer_tables;
        play.thinker = None;
        play.is_unheard
    })?;
    // Neither of these is the turn's own fault, and each ends the work round it.
    cancel::check();
    match result {
        Err(report) if is_unheard => Err(sandbox::stop(lua, report).into()),
        result => Ok(result),
    }
}

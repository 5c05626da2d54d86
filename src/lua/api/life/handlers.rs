//! `loam.on`, and running the functions that it and `think` have been given.

use super::transaction::attempt;
use crate::blueprint::registry::Id;
use crate::lua::api::argument::Origin;
use crate::lua::api::call::Invocation;
use crate::lua::api::call_state::Actor;
use crate::lua::host::Host;
use crate::lua::sandbox;
use crate::source::Report;
use mlua::{Function, IntoLuaMulti, Lua, Result, Value};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// For each event.
const MOST_HANDLERS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Start,
    Tick,
    Touch,
    Use,
    Enter,
    Edit,
}

impl Event {
    const ALL: [Self; 6] = [Self::Start, Self::Tick, Self::Touch, Self::Use, Self::Enter, Self::Edit];
    const NAMES: [&str; 6] = ["start", "tick", "touch", "use", "enter", "edit"];
}

/// What the mods tell the player in passing.
#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    /// By `world:say`. It is safe for a terminal.
    Said(String),
    /// A warning, or the error of a handler that is now off for the rest of this load.
    Fault(Report),
}

pub struct Handler {
    function: Function,
    origin: Origin,
    is_off: Cell<bool>,
}

/// One load's handlers.
#[derive(Default)]
pub struct Handlers {
    /// For each event, in the order that they were given.
    of_events: RefCell<[Vec<Rc<Handler>>; Event::ALL.len()]>,
    /// Each `think`, by the full name of its kind of creature.
    thinks: RefCell<BTreeMap<String, Rc<Handler>>>,
}

impl Handlers {
    /// The events that have any.
    pub fn events(&self) -> Vec<Event> {
        Event::ALL.into_iter().filter(|&event| !self.of(event).is_empty()).collect()
    }

    /// Those for an event that are not off.
    pub(super) fn of(&self, event: Event) -> Vec<Rc<Handler>> {
        self.of_events.borrow()[event as usize].iter().filter(|handler| !handler.is_off.get()).cloned().collect()
    }

    pub(super) fn think(&self, kind: &str) -> Option<Rc<Handler>> {
        self.thinks.borrow().get(kind).filter(|handler| !handler.is_off.get()).cloned()
    }

    /// Takes up the `think` of a kind of creature, if it has one once all overrides have applied.
    pub fn adopt_think(&self, lua: &Lua, id: Id, kind: &str) -> Result<()> {
        let think = Host::of(lua).definitions.optional_callback(lua, id, "think")?;
        self.thinks.borrow_mut().extend(think.map(|(function, origin)| (kind.into(), Handler::new(function, origin))));
        Ok(())
    }
}

impl Handler {
    fn new(function: Function, origin: Origin) -> Rc<Self> {
        Rc::new(Self { function, origin, is_off: Cell::new(false) })
    }

    /// Runs `calls`, which [call](Self::call) it, as one turn. If that fails, it is reported and the handler is left off.
    pub fn run(&self, lua: &Lua, calls: impl FnOnce() -> Result<()>) -> Result<()> {
        let host = Host::of(lua);
        let Origin { package, place } = &self.origin;
        let turn = || {
            *host.record.last_line.lock() = Some(place.clone());
            host.on_behalf_of(package, calls)
        };
        if let Err(report) = attempt(lua, Actor::Event, "the handler", turn)? {
            self.is_off.set(true);
            let off = format!("the handler at {}:{} is off until you save again", place.file.name, place.line);
            let fix = report.fix.as_ref().map_or(off.clone(), |fix| format!("{fix}; {off}"));
            host.record.remark(Remark::Fault(report.or_at(place).with_fix(fix)));
        }
        Ok(())
    }

    pub fn call(&self, lua: &Lua, arguments: impl IntoLuaMulti) -> Result<()> {
        Ok(sandbox::call(lua, &self.function, arguments).map(drop)?)
    }
}

/// `loam.on`.
pub fn on(call: &Invocation) -> Result<Value> {
    let event = call.argument(0).choice(&Event::NAMES)?;
    let function = call.argument(1).function()?;
    if call.host.check_loading().is_err() {
        let report = Report::error("`loam.on` works only while the mods load");
        return Err(report.with_fix("call it in a mod, outside any tool, handler or plan").into());
    }
    let handlers = &mut call.host.handlers.of_events.borrow_mut()[event];
    if handlers.len() == MOST_HANDLERS {
        let name = Event::NAMES[event];
        return Err(
            Report::error(format!("\"{name}\" has {MOST_HANDLERS} handlers already, which is the limit")).into()
        );
    }
    handlers.push(Handler::new(function, call.origin()?));
    Ok(Value::Nil)
}

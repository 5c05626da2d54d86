//! `world:state` and `creature.state`: ordinary tables, which are lent to Lua and read back when its turn ends.

use super::freeze::{Nested, freeze};
use super::handlers::Remark;
use super::refill::refill;
use crate::lua::api::call::Invocation;
use crate::lua::host::Host;
use crate::lua::{is_pseudo_mod, sandbox};
use crate::sim::{self, Creature, States};
use crate::source::{Place, Report};
use mlua::{Lua, Result, Table, Value};
use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::Arc;

/// In bytes, as [`sim::Table::bytes`] counts them.
const LARGEST_OF_CREATURE: usize = 16 << 10;
const MOST_MODS: usize = 256;

/// Tables that Lua has been given, each for its owner's state.
pub struct LentTables<Owner>(BTreeMap<Owner, Lent>);

impl<Owner> Default for LentTables<Owner> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

struct Lent {
    table: Table,
    nested: Nested,
    /// What it is known to hold. That is `None` while Lua runs, and so after a turn that has failed.
    holds: Option<sim::Table>,
    /// The line that last asked for it in this turn, which is blamed if it cannot be saved.
    asked_at: Option<Place>,
}

impl<Owner: Ord> LentTables<Owner> {
    fn lend(&mut self, lua: &Lua, owner: Owner, state: &sim::Table) -> Result<Value> {
        let lent = match self.0.entry(owner) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let mut lent = Lent::new(lua.create_table()?);
                lent.refresh(lua, state)?;
                place.insert(lent)
            }
        };
        lent.asked_at = sandbox::current_line(lua);
        Ok(Value::Table(lent.table.clone()))
    }
}

impl Lent {
    fn new(table: Table) -> Self {
        Self { table, nested: Nested::default(), holds: None, asked_at: None }
    }

    fn refresh(&mut self, lua: &Lua, state: &sim::Table) -> Result<()> {
        self.asked_at = None;
        if self.holds.take().as_ref() == Some(state) {
            Ok(())
        } else {
            refill(lua, &self.table, state, &mut self.nested)
        }
    }

    /// What it holds, if that is not `state`.
    fn read_back(&mut self, lua: &Lua, state: &sim::Table, name: &str, most: usize) -> Result<Option<sim::Table>> {
        let blamed = |error| {
            let report = sandbox::report(lua, &error);
            Report { place: self.asked_at.clone().or(report.place.clone()), ..report }
        };
        let changed =
            Some(freeze(&self.table, name, most, &mut self.nested).map_err(blamed)?).filter(|now| now != state);
        self.holds = Some(changed.as_ref().unwrap_or(state).clone());
        Ok(changed)
    }
}

/// Brings every lent table up to date with the simulation.
pub fn refresh(lua: &Lua) -> Result<()> {
    let host = Host::of(lua);
    host.playing(|play| {
        for (name, lent) in &mut host.state_tables.borrow_mut().0 {
            lent.refresh(lua, &play.sim.states.of(name))?;
        }
        for (&id, lent) in &mut play.creature_tables.0 {
            play.sim.creatures.get(id).map_or(Ok(()), |creature| lent.refresh(lua, &creature.state))?;
        }
        Ok(())
    })?
}

/// Gives the simulation what Lua has done to the lent tables.
pub fn read_back(lua: &Lua) -> Result<()> {
    let host = Host::of(lua);
    host.playing(|play| {
        for (name, lent) in &mut host.state_tables.borrow_mut().0 {
            if let Some(state) = lent.read_back(lua, &play.sim.states.of(name), "state", States::LARGEST)? {
                play.sim.states.set(name.clone(), state);
            }
        }
        for (&id, lent) in &mut play.creature_tables.0 {
            let Some(creature) = play.sim.creatures.get(id) else { continue };
            if let Some(state) = lent.read_back(lua, &creature.state, "creature.state", LARGEST_OF_CREATURE)? {
                let refused = |error: sim::CreatureError| Report {
                    place: lent.asked_at.clone(),
                    ..Report::error(error.to_string())
                };
                play.sim.creatures.set_state(id, state).map_err(refused)?;
            }
        }
        Ok(())
    })?
}

/// `world:state`.
pub fn of_mod(call: &Invocation) -> Result<Value> {
    let own = call.host.current().name.clone();
    let name: Arc<str> = match call.optional(0) {
        Some(name) => name.text()?.into(),
        None if is_pseudo_mod(&own) => {
            let report = Report::error("outside a mod, `world:state` needs the name of one");
            return Err(report.with_fix("write it as `world:state(\"hunt\")`").into());
        }
        None => own.clone(),
    };
    let states = call.play(|play| play.sim.states.clone())?;
    let mut tables = call.host.state_tables.borrow_mut();
    if !tables.0.contains_key(&name) && states.of(&name).is_empty() {
        let lent_only = tables.0.keys().filter(|name| states.of(name).is_empty()).count();
        if states.names().len() + lent_only >= MOST_MODS {
            return Err(Report::error(format!("{MOST_MODS} mods have state already, which is the limit")).into());
        }
        // A mod may well ask after an optional one, but in a script it is more likely a slip.
        if is_pseudo_mod(&own) && call.host.package(&name).is_none() {
            call.host.record.remark(Remark::Fault(unknown_mod(call, &name, &states)));
        }
    }
    tables.lend(call.lua, name.clone(), &states.of(&name))
}

fn unknown_mod(call: &Invocation, name: &str, states: &States) -> Report {
    let known = call.host.packages.iter().map(|package| &package.name).chain(states.names());
    let warning =
        Report::warning(format!("no mod called `{name}` is loaded or has left any state, so the table is empty"));
    Report { place: sandbox::current_line(call.lua), ..warning }.suggesting(name, known.map(|name| &**name))
}

/// `creature.state`.
pub fn of_creature(lua: &Lua, creature: &Creature) -> Result<Value> {
    Host::of(lua).playing(|play| play.creature_tables.lend(lua, creature.id, &creature.state))?
}

/// `creature.state = table`.
pub fn set_of_creature(lua: &Lua, id: u64, table: Table) -> Result<()> {
    let lent = Lent { asked_at: sandbox::current_line(lua), ..Lent::new(table) };
    Host::of(lua).playing(|play| _ = play.creature_tables.0.insert(id, lent))
}

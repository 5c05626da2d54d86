//! Naming definitions, and keeping what was written for them so that other mods can override it.

use super::argument::{Argument, Origin};
use super::call::Invocation;
use super::fields;
use super::handles::{ErosionHandle, SitesValue};
use super::load_context::Defining;
use super::overrides::Override;
use super::spec_table::SpecTable;
use crate::blueprint::kinds::{Constructor, Returns};
use crate::blueprint::registry::{ErosionValue, Expr, FieldArg, Id, Op, OrderKeys};
use crate::blueprint::schema::types::Location;
use crate::blueprint::schema::{Keys, Schema};
use crate::blueprint::{Kind, WorldConfig, WorldKeys, WorldShape, split_name};
use crate::lua::manual::manual;
use crate::lua::{host::Host, sandbox};
use crate::source::drives;
use mlua::{Function, Lua, Result, Table, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;

const LONGEST_NAME: usize = 128;

/// The Lua side of the definitions: what the registry cannot hold, since it knows no Lua.
#[derive(Default)]
pub struct Definitions {
    pub(super) written: RefCell<BTreeMap<Id, Written>>,
    pub(super) overrides: RefCell<Vec<Override>>,
    /// What each layer's `reshape` gave, so that it runs only once.
    pub(super) reshaped: RefCell<BTreeMap<Id, (Function, Expr)>>,
}

/// A spec as Lua last gave it.
#[derive(Clone)]
pub struct Written {
    kind: Kind,
    /// A copy that no mod can reach.
    pub table: Table,
    origin: Origin,
    /// The keys that overrides gave, each with its override's line.
    pub overridden: BTreeMap<String, Origin>,
}

impl Definitions {
    /// The function that a definition has for a key, as the last override left it, and who wrote it.
    pub fn callback(&self, lua: &Lua, id: Id, key: &'static str) -> Result<(Function, Origin)> {
        let given = self.written.borrow()[&id].spec_table(lua)?.argument(key);
        Ok((given.function()?, given.origin()?))
    }

    /// The same for a key that may be left out.
    pub fn optional_callback(&self, lua: &Lua, id: Id, key: &'static str) -> Result<Option<(Function, Origin)>> {
        let is_given = self.written.borrow()[&id].spec_table(lua)?.get(key).is_some();
        is_given.then(|| self.callback(lua, id, key)).transpose()
    }
}

impl Written {
    pub fn schema(&self) -> &'static Schema {
        (constructor(self.kind).schema)()
    }

    /// A table as the spec of this definition's function, written at `origin`.
    pub fn as_argument<'a>(&self, lua: &'a Lua, table: &Table, origin: &Origin) -> Argument<'a> {
        let function = manual().function(&format!("loam.{}", self.kind)).expect("the manual has every constructor");
        Argument::new(lua, Value::Table(table.clone()), "spec", function.name, Some(origin.clone()))
    }

    pub fn spec_table<'a>(&self, lua: &'a Lua) -> Result<SpecTable<'a>> {
        self.as_argument(lua, &self.table, &self.origin).overridden_spec_table(self.schema(), self.overridden.clone())
    }
}

fn constructor(kind: Kind) -> &'static Constructor {
    kind.info().constructor.as_ref().expect("only a kind with a constructor has a written spec")
}

/// The full name for a new definition of the running mod.
pub fn new_name(given: &Argument) -> Result<String> {
    let name = given.text().map_err(|_| {
        given.must_be("a string").with_fix(format!("begin with a name: `{}(\"name\", ...)`", given.callee))
    })?;
    let package = Host::of(given.lua).current();
    let (owner, bare) = split_name(&name);
    if owner.is_some_and(|owner| *owner != *package.name) {
        let fix = "a colon marks another mod's name; to change its definition, use `loam.override`";
        return Err(given.must_be("a name without a colon").with_fix(fix).into());
    }
    if bare.is_empty() || bare.len() > LONGEST_NAME || bare.contains(|c: char| c.is_control() || drives(c)) {
        return Err(given.must_be("from 1 to 128 bytes long, with no control characters").into());
    }
    Ok(format!("{}:{bare}", package.name))
}

/// `loam.field`.
pub fn publish(call: &Invocation) -> Result<Value> {
    let name = new_name(&call.argument(0))?;
    publish_field(call, name, call.argument(1).field_arg()?)
}

fn publish_field(call: &Invocation, name: String, field: FieldArg) -> Result<Value> {
    call.host.try_registry(|registry| {
        let id = registry.declare(Kind::Field, &name, &field.place)?;
        registry[id].spec = Box::new(field);
        Ok(())
    })?;
    fields::node(call.lua, Op::Published(call.origin()?.reference(name)), Vec::new())
}

/// `loam.KIND(name, spec)`, for every kind that has a constructor.
pub fn define(call: &Invocation) -> Result<Value> {
    let lua = call.lua;
    let kind = Kind::named(call.signature.short_name()).expect("a constructor has the name of its kind");
    let constructor = constructor(kind);
    let origin = call.origin()?;
    let name = new_name(&call.argument(0))?;
    call.argument(1).spec_table((constructor.schema)())?;
    let table = sandbox::copy::<Option<Table>>(lua, call.argument(1).value)?.map_or_else(|| lua.create_table(), Ok)?;
    let id = call.host.try_registry(|registry| registry.declare(kind, &name, &origin.place))?;
    let written = Written { kind, table, origin, overridden: BTreeMap::new() };
    let result = read(lua, id, written).and_then(|()| match constructor.returns {
        Returns::Nothing => Ok(Value::Nil),
        Returns::Name => lua.pack(name),
        Returns::Weight => fields::node(lua, Op::Weight(id), Vec::new()),
        Returns::Sites => lua.create_any_userdata(SitesValue(id)).map(Value::UserData),
        Returns::Erosion => {
            for value in ErosionValue::ALL {
                let field = fields::add_node(lua, Op::Eroded(id, value), Vec::new())?;
                publish_field(call, value.published_name(&name), call.argument(1).take_field(field)?)?;
            }
            lua.create_any_userdata(ErosionHandle(name)).map(Value::UserData)
        }
        Returns::PublishedField { .. } => {
            let field = fields::add_node(lua, Op::Definition(id), Vec::new())?;
            publish_field(call, name, call.argument(1).take_field(field)?)
        }
    });
    if result.is_err() {
        // The mod may catch the error and go on.
        call.host.with_registry(|registry| registry.withdraw(id))?;
    }
    result
}

/// Checks a spec, and puts it in the registry.
pub fn read(lua: &Lua, id: Id, written: Written) -> Result<()> {
    let host = Host::of(lua);
    let table = written.spec_table(lua)?;
    let name = host.with_registry(|registry| registry[id].name.clone())?;
    let mut values = table.values(Some(id))?;
    let anchor = OrderKeys::take(&mut values).anchor();
    let spec = (constructor(written.kind).build)(&mut values, &Defining { lua, name: &name, table: &table })?;
    host.with_registry(|registry| {
        registry[id].spec = spec;
        registry[id].anchor = anchor;
    })?;
    host.definitions.written.borrow_mut().insert(id, written);
    Ok(())
}

/// `loam.world`.
pub fn set_world(call: &Invocation) -> Result<Value> {
    let table = call.argument(0).spec_table(WorldKeys::schema())?;
    call.host.check_loading()?;
    let values = table.values(None)?;
    let WorldKeys { shape, spawn, .. } = WorldKeys::take(&mut values.clone());
    if let (WorldShape::Globe, Some(Location::Ground([latitude, _]))) = (shape, spawn)
        && latitude.abs() > 90.0
    {
        let report = table.argument("spawn").fault(format_args!("has the latitude {latitude}, which is past a pole"));
        return Err(report.with_fix("on a globe, write `{latitude, longitude}` in degrees").into());
    }
    call.host.with_registry(|registry| WorldConfig::merge(&mut registry.world, values))?;
    Ok(Value::Nil)
}

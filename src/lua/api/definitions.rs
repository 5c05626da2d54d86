//! Naming definitions, and keeping what was written for them so that other mods can override it.

use super::argument::{Argument, Origin};
use super::call::Call;
use super::fields::{self, SitesValue};
use super::keys::Keys;
use super::overrides::Override;
use super::{models, rings, scatter, terrain};
use crate::blueprint::registry::{Anchor, Expr, FieldArg, Id, Op, Spec};
use crate::blueprint::{Kind, split_name};
use crate::lua::manual::{Signature, manual};
use crate::lua::{host::Host, sandbox};
use crate::source::drives;
use mlua::{Function, Lua, Result, Table, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;

const LONGEST_NAME: usize = 128;

#[derive(Default)]
pub struct Definitions {
    pub(super) written: RefCell<BTreeMap<Id, Written>>,
    pub(super) changes: RefCell<Vec<Override>>,
    /// What each layer's `reshape` gave, so that it runs only once.
    pub(super) reshaped: RefCell<BTreeMap<Id, (Function, Expr)>>,
}

/// A spec as Lua last gave it.
#[derive(Clone)]
pub struct Written {
    pub kind: Kind,
    pub table: Table,
    origin: Origin,
    pub overridden: BTreeMap<String, Origin>,
}

impl Written {
    pub fn keys<'a>(&self, lua: &'a Lua) -> Result<Keys<'a>> {
        let signature = signature(self.kind);
        let whole =
            Argument::new(lua, Value::Table(self.table.clone()), "spec", signature.name, Some(self.origin.clone()));
        whole.keys_with(signature.parameters[1].kind, self.overridden.clone())
    }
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
pub fn publish(call: &Call) -> Result<Value> {
    let name = new_name(&call.argument(0))?;
    let slot = call.argument(1).slot()?;
    publish_slot(call, name, slot)
}

fn publish_slot(call: &Call, name: String, slot: FieldArg) -> Result<Value> {
    call.host.try_registry(|registry| {
        let id = registry.declare(Kind::Field, &name, &slot.place)?;
        registry[id].spec = Spec::Field(slot);
        Ok(())
    })?;
    fields::node(call.lua, Op::Published(call.origin()?.reference(name)), Vec::new())
}

/// `loam.KIND(name, spec)`.
pub fn define(call: &Call, kind: Kind) -> Result<Value> {
    let lua = call.lua;
    let origin = call.origin()?;
    let name = new_name(&call.argument(0))?;
    call.argument(1).keys(signature(kind).parameters[1].kind)?;
    let table = sandbox::copy::<Option<Table>>(lua, call.argument(1).value)?.map_or_else(|| lua.create_table(), Ok)?;
    let id = call.host.try_registry(|registry| registry.declare(kind, &name, &origin.place))?;
    let result =
        read(lua, id, Written { kind, table, origin, overridden: BTreeMap::new() }).and_then(|()| match kind {
            Kind::Biome => fields::node(lua, Op::Weight(id), Vec::new()),
            Kind::Sites => lua.create_any_userdata(SitesValue(id)).map(Value::UserData),
            Kind::River | Kind::Path => {
                let distance = fields::node(lua, Op::RingDistance(id), Vec::new())?;
                publish_slot(call, name, call.argument(1).with_value(distance).slot()?)
            }
            Kind::Material | Kind::Model | Kind::Scatter => lua.pack(name),
            _ => Ok(Value::Nil),
        });
    if result.is_err() {
        // The mod may catch the error and go on.
        call.host.with_registry(|registry| registry.withdraw(id))?;
    }
    result
}

pub fn signature(kind: Kind) -> &'static Signature {
    manual().function(&format!("loam.{kind}")).expect("the definitions describe every kind with a spec")
}

/// Checks a spec, and puts it in the registry.
pub fn read(lua: &Lua, id: Id, written: Written) -> Result<()> {
    let host = Host::of(lua);
    let keys = written.keys(lua)?;
    let name = host.with_registry(|registry| registry[id].name.clone())?;
    let spec = match written.kind {
        Kind::Sites => Spec::Sites(terrain::sites(&keys)?),
        Kind::Biome => Spec::Biome(terrain::biome(&keys)?),
        Kind::Material => Spec::Material(terrain::material(&keys, &name)?),
        Kind::Layer => Spec::Layer(terrain::layer(&keys, id)?),
        Kind::Paint => Spec::Paint(terrain::paint(&keys)?),
        Kind::River => Spec::Ring(rings::river(&keys)?),
        Kind::Path => Spec::Ring(rings::path(&keys)?),
        Kind::Water => Spec::Water(rings::water(&keys)?),
        Kind::Model => Spec::Model(models::model(&keys, &name)?),
        Kind::Scatter => Spec::Scatter(Box::new(scatter::scatter(&keys)?)),
        Kind::Tool => super::tools::read(&keys, id, &name).map(|_| Spec::Blank)?,
        Kind::Setting | Kind::Noise | Kind::Field => Spec::Blank,
    };
    let anchor = anchor(&keys)?;
    host.with_registry(|registry| (registry[id].spec, registry[id].anchor) = (spec, anchor))?;
    host.definitions.written.borrow_mut().insert(id, written);
    Ok(())
}

fn anchor(keys: &Keys) -> Result<Option<Anchor>> {
    let given = if keys.has_key("before") { keys.one_of(&["before", "after"])? } else { None };
    given
        .map(|given| given.reference().map(if given.key == "before" { Anchor::Before } else { Anchor::After }))
        .transpose()
}

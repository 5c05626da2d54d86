//! `loam.override` and `loam.remove`. They are carried out after all mods have run, when every name is known.

use super::argument::{Argument, Origin};
use super::call::Invocation;
use super::definitions::{Definitions, Written, read};
use super::fields;
use crate::blueprint::registry::{FieldArg, Id};
use crate::blueprint::schema::Constraint;
use crate::blueprint::{Kind, split_name};
use crate::field::seed_from;
use crate::lua::{host::Host, sandbox};
use crate::source::Report;
use mlua::{Function, Lua, Result, Table, Value};

const MOST_OVERRIDES: usize = 10_000;

/// A call of `loam.override`, or of `loam.remove` if it has no value.
#[derive(Clone)]
pub struct Override {
    kind: Kind,
    name: String,
    origin: Origin,
    value: Option<Value>,
}

pub fn queue_override(call: &Invocation) -> Result<Value> {
    let given = call.argument(2);
    let is_field = call.argument(0).text().is_ok_and(|kind| kind == "field");
    match &given.value {
        Value::Function(_) => {}
        _ if is_field => drop(given.field()?),
        Value::Table(_) => {}
        _ => return Err(given.must_be("a table of keys or a function").into()),
    }
    queue(call, Some(sandbox::copy(call.lua, given.value)?))
}

pub fn queue_removal(call: &Invocation) -> Result<Value> {
    queue(call, None)
}

fn queue(call: &Invocation, value: Option<Value>) -> Result<Value> {
    call.host.check_loading()?;
    let kind = Kind::ALL[call.argument(0).choice(&Kind::ALL.map(Kind::word))?];
    if let Some(fix) = kind.info().instead_of_override {
        return Err(Report::error(format!("a {kind} cannot be overridden or removed")).with_fix(fix).into());
    }
    let change = Override { kind, name: call.argument(1).reference()?.name, origin: call.origin()?, value };
    let mut queue = call.host.definitions.overrides.borrow_mut();
    if queue.len() >= MOST_OVERRIDES {
        return Err(Report::error("the mods have passed the limit of 10,000 overrides and removals").into());
    }
    queue.push(change);
    Ok(Value::Nil)
}

impl Definitions {
    /// Carries out the overrides and removals in the order asked. Those that they ask for in turn come last.
    pub fn apply_overrides(&self, lua: &Lua) -> std::result::Result<(), Report> {
        let host = Host::of(lua);
        for change in (0..).map_while(|index| self.overrides.borrow().get(index).cloned()) {
            let Origin { package, place } = &change.origin;
            *host.record.last_line.lock() = Some(place.clone());
            host.on_behalf_of(package, || self.apply(lua, &change)).map_err(|error| sandbox::report(lua, &error))?;
        }
        Ok(())
    }

    fn apply(&self, lua: &Lua, Override { kind, name, origin, value }: &Override) -> Result<()> {
        let host = Host::of(lua);
        let reference = origin.reference(name.clone());
        let Some(value) = value else {
            return Ok(
                host.try_registry(|registry| registry.remove(registry.lookup(&[*kind], &reference)?, &origin.place))?
            );
        };
        let (id, full_name) = host.try_registry(|registry| {
            registry.resolve(&[*kind], &reference).map(|id| (id, registry[id].name.clone()))
        })?;
        // What one override draws from `math.random` does not depend on the others.
        host.restart_random(lua, None, seed_from(0, split_name(&full_name).1).cast_signed())?;
        let given = Argument::new(lua, value.clone(), "change", "loam.override", Some(origin.clone()));
        if *kind == Kind::Field {
            override_field(id, &given)?;
        } else {
            let old = self.written.borrow()[&id].clone();
            read(lua, id, old.overridden_by(&given)?)?;
        }
        Ok(host.with_registry(|registry| registry[id].overrides.push(origin.place.clone()))?)
    }
}

fn override_field(id: Id, given: &Argument) -> Result<()> {
    let lua = given.lua;
    let host = Host::of(given.lua);
    let field = if given.value.is_function() {
        let old = host.with_registry(|registry| registry[id].spec::<FieldArg>().expr)?;
        given.field_from(fields::value(lua, old)?)?.field_arg()?
    } else {
        given.field_arg()?
    };
    Ok(host.with_registry(|registry| registry[id].spec = Box::new(field))?)
}

impl Written {
    /// The spec with the keys that an override gives. Each unsets its alternatives, and `false` unsets a key.
    fn overridden_by(mut self, given: &Argument) -> Result<Self> {
        let lua = given.lua;
        let origin = given.origin()?;
        let schema = self.schema();
        let changes = match &given.value {
            Value::Function(function) => self.changes_by(given, function)?,
            _ => given.value.as_table().cloned().map_or_else(|| lua.create_table(), Ok)?,
        };
        self.as_argument(lua, &changes, &origin).spec_table(schema)?;
        let is_given = |key: &str| changes.raw_get::<bool>(key).unwrap_or_default();
        for constraint in schema.all_constraints() {
            if let Constraint::AtMostOne(alternatives) | Constraint::ExactlyOne(alternatives) = constraint
                && alternatives.iter().any(|key| is_given(key))
            {
                alternatives.iter().try_for_each(|key| self.table.raw_remove(*key))?;
            }
        }
        for key in schema.all_keys() {
            match changes.raw_get(key.name)? {
                Value::Nil => continue,
                Value::Boolean(false) if !key.form.takes_boolean() => self.table.raw_remove(key.name)?,
                value => self.table.raw_set(key.name, value)?,
            }
            self.overridden.insert(key.name.into(), origin.clone());
        }
        Ok(self)
    }

    /// The keys that a function changes, by what it returns or in the spec that it is given.
    fn changes_by(&self, given: &Argument, function: &Function) -> Result<Table> {
        let lua = given.lua;
        let old: Table = sandbox::copy(lua, &self.table)?;
        let new = match sandbox::call(lua, function, &old)?.pop_front().unwrap_or(Value::Nil) {
            Value::Nil => old.clone(),
            Value::Table(new) => new,
            other => return Err(given.with_value(other).must_be("a function that returns a table of keys").into()),
        };
        let changes: Table = sandbox::copy(lua, &new)?;
        for (key, before) in self.table.pairs::<Value, Value>().flatten() {
            match changes.raw_get(&key)? {
                Value::Nil if new == old => changes.raw_set(key, false)?,
                // A name that is handed back unchanged is still the first mod's.
                after if is_alike(&before, &after, 4) => changes.raw_remove(key)?,
                _ => {}
            }
        }
        Ok(changes)
    }
}

/// Whether two values are equal, comparing tables by their contents down to `depth` levels.
fn is_alike(first: &Value, second: &Value, depth: u32) -> bool {
    let (Value::Table(first), Value::Table(second)) = (first, second) else { return first == second };
    let entries = |table: &Table| table.pairs::<Value, Value>().count();
    let is_shared =
        |(key, value): (Value, Value)| second.raw_get(key).is_ok_and(|other| is_alike(&value, &other, depth - 1));
    depth > 0 && entries(first) == entries(second) && first.pairs().flatten().all(is_shared)
}

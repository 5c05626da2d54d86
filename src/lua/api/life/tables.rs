//! Copying between Lua's tables and the plain data that a save can hold.

use crate::lua::api::argument::{described, shown_key};
use crate::lua::api::vec::{self, VecValue};
use crate::sim::{self, Datum, Key};
use crate::source::Report;
use glam::DVec3;
use mlua::{Lua, Result, Table, Value};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::ffi::c_void;

/// How many tables may lie within each other.
const DEEPEST: usize = 32;
/// What each key and each value counts for, besides the bytes of a string.
const BYTES_OF_VALUE: usize = 8;

/// Why a table cannot be saved.
pub enum Unsavable {
    Value(String),
    Key(String),
    Cycle,
    TooDeep,
    TooLarge,
    Lua(mlua::Error),
}

/// Reads one table, and those within it. Metatables are left out, and a table that is there twice is read twice.
struct Freezer {
    bytes_left: usize,
    /// The tables that are being read, the outermost first.
    open: Vec<*const c_void>,
    /// After a failure, the keys that lead to it, the innermost first.
    path: Vec<Value>,
}

/// A table as plain data, or why it cannot be. `name` is what the report calls it.
pub fn freeze(table: &Table, name: &str, most_bytes: usize) -> Result<sim::Table> {
    let mut freezer = Freezer { bytes_left: most_bytes, open: Vec::new(), path: Vec::new() };
    freezer.table(table).map_err(|why| {
        let path: String = freezer.path.iter().rev().take(8).map(as_index).collect();
        let kinds = "state holds numbers, strings, booleans, vecs and tables; of a creature, keep its `id`";
        let (complaint, fix) = match why {
            Unsavable::Lua(error) => return error,
            Unsavable::Value(what) => (format!("`{name}{path}` is {what}"), kinds),
            Unsavable::Key(what) => {
                (format!("`{name}{path}` has {what} as a key"), "index state by numbers, strings or booleans")
            }
            Unsavable::Cycle => (format!("`{name}{path}` is a table that holds itself"), "refer to it by a name or a number"),
            Unsavable::TooDeep => (format!("`{name}` is over {DEEPEST} tables deep"), "keep a list in one table"),
            Unsavable::TooLarge => (
                format!("`{name}` is larger than its limit of {} KiB", most_bytes >> 10),
                "look for a table that grows without end; each key and value counts 8 bytes, and a string its length too",
            ),
        };
        Report::error(format!("{complaint}, so it cannot be saved")).with_fix(fix).into()
    })
}

/// A key as it is written after its table.
fn as_index(key: &Value) -> String {
    let shown = shown_key(key);
    let is_name = !shown.starts_with(|c: char| c.is_ascii_digit())
        && shown.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if key.is_string() && is_name && !shown.is_empty() { format!(".{shown}") } else { format!("[{}]", described(key)) }
}

impl Freezer {
    fn table(&mut self, table: &Table) -> std::result::Result<sim::Table, Unsavable> {
        if self.open.contains(&table.to_pointer()) {
            return Err(Unsavable::Cycle);
        }
        if self.open.len() == DEEPEST {
            return Err(Unsavable::TooDeep);
        }
        self.open.push(table.to_pointer());
        let mut entries = Vec::new();
        for entry in table.pairs::<Value, Value>() {
            let (key, value) = entry.map_err(Unsavable::Lua)?;
            let plain = if key.is_table() || key.is_userdata() { None } else { self.key(&key)? };
            let plain = plain.ok_or_else(|| Unsavable::Key(described(&key)))?;
            entries.push((plain, self.value(&value).inspect_err(|_| self.path.push(key))?));
        }
        self.open.pop();
        Ok(sim::Table(BTreeMap::from_iter(entries).into()))
    }

    fn key(&mut self, key: &Value) -> std::result::Result<Option<Key>, Unsavable> {
        match self.value(key) {
            Err(Unsavable::Value(_)) => Ok(None),
            datum => Ok(datum?.try_into().ok()),
        }
    }

    fn value(&mut self, value: &Value) -> std::result::Result<Datum, Unsavable> {
        let bytes = BYTES_OF_VALUE + value.as_string().map_or(0, |text| text.as_bytes().len());
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or(Unsavable::TooLarge)?;
        Ok(match value {
            Value::Boolean(boolean) => Datum::Boolean(*boolean),
            Value::Integer(whole) => Datum::Integer(*whole),
            Value::Number(number) => Datum::Number(number.to_bits()),
            Value::String(text) => Datum::Text((*text.as_bytes()).into()),
            Value::UserData(data) if let Ok(vec) = data.borrow::<VecValue>() => {
                Datum::Vec(vec.0.to_array().map(f64::to_bits))
            }
            Value::Table(table) => Datum::Table(self.table(table)?),
            other => return Err(Unsavable::Value(described(other))),
        })
    }
}

/// Makes a table hold this data and nothing else. The tables within it stay the same tables where they can, since a mod
/// may have kept them in its locals.
pub fn refill(lua: &Lua, table: &Table, data: &sim::Table) -> Result<()> {
    refill_once(lua, table, data, &mut FxHashSet::from_iter([table.to_pointer()]))
}

fn refill_once(lua: &Lua, table: &Table, data: &sim::Table, filled: &mut FxHashSet<*const c_void>) -> Result<()> {
    let mut entries = Vec::with_capacity(data.0.len());
    for (key, datum) in data.0.iter() {
        let key = thawed(lua, &key.clone().into())?;
        let value = match (datum, table.raw_get(&key)?) {
            (Datum::Table(inner), Value::Table(old)) if filled.insert(old.to_pointer()) => {
                refill_once(lua, &old, inner, filled)?;
                Value::Table(old)
            }
            _ => thawed(lua, datum)?,
        };
        entries.push((key, value));
    }
    table.clear()?;
    entries.into_iter().try_for_each(|(key, value)| table.raw_set(key, value))
}

/// A new table that holds this data.
pub fn thaw(lua: &Lua, data: &sim::Table) -> Result<Table> {
    let table = lua.create_table()?;
    for (key, datum) in data.0.iter() {
        table.raw_set(thawed(lua, &key.clone().into())?, thawed(lua, datum)?)?;
    }
    Ok(table)
}

fn thawed(lua: &Lua, datum: &Datum) -> Result<Value> {
    Ok(match datum {
        Datum::Boolean(boolean) => Value::Boolean(*boolean),
        Datum::Integer(whole) => Value::Integer(*whole),
        Datum::Number(bits) => Value::Number(f64::from_bits(*bits)),
        Datum::Text(text) => Value::String(lua.create_string(text)?),
        Datum::Vec(bits) => vec::value(lua, DVec3::from_array(bits.map(f64::from_bits)))?,
        Datum::Table(data) => Value::Table(thaw(lua, data)?),
    })
}

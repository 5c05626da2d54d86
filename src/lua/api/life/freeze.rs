//! Reading Lua's tables as the plain data that a save can hold.

use crate::lua::api::argument::{described, shown_key};
use crate::lua::api::vec::VecValue;
use crate::sim::{self, Datum, Key, States};
use crate::source::Report;
use mlua::{Result, Table, Value};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ffi::c_void;

/// How many tables may lie within each other.
const DEEPEST: usize = 32;

/// The tables within a state, by their addresses. Each has what it has held whenever it was read, unless it has changed.
pub type Nested = FxHashMap<*const c_void, (Table, Option<sim::Table>)>;

/// Why a table cannot be saved.
enum Unsavable {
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
    /// Each inner table that has been read, with what it holds.
    read: Vec<(Table, sim::Table)>,
}

/// A table as plain data, if it can be.
pub fn freeze_quietly(table: &Table) -> Option<sim::Table> {
    Freezer::new(States::LARGEST).table(table).ok()
}

/// A table as plain data, or why it cannot be. `name` is what the report calls it. It brings `nested` up to date.
pub fn freeze(table: &Table, name: &str, most_bytes: usize, nested: &mut Nested) -> Result<sim::Table> {
    let mut freezer = Freezer::new(most_bytes);
    let frozen = freezer.table(table);
    if frozen.is_ok() {
        let entry = |(table, data): (Table, sim::Table)| {
            let is_constant = nested.get(&table.to_pointer()).is_none_or(|(_, always)| always.as_ref() == Some(&data));
            (table.to_pointer(), (table, is_constant.then_some(data)))
        };
        *nested = freezer.read.into_iter().map(entry).collect();
    }
    frozen.map_err(|why| {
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
    fn new(bytes_left: usize) -> Self {
        Self { bytes_left, open: Vec::new(), path: Vec::new(), read: Vec::new() }
    }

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
        let bytes = Datum::BYTES + value.as_string().map_or(0, |text| text.as_bytes().len());
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or(Unsavable::TooLarge)?;
        Ok(match value {
            Value::Boolean(boolean) => Datum::Boolean(*boolean),
            Value::Integer(whole) => Datum::Integer(*whole),
            Value::Number(number) => Datum::Number(number.to_bits()),
            Value::String(text) => Datum::Text((*text.as_bytes()).into()),
            Value::UserData(data) if let Ok(vec) = data.borrow::<VecValue>() => {
                Datum::Vec(vec.0.to_array().map(f64::to_bits))
            }
            Value::Table(table) => {
                let data = self.table(table)?;
                self.read.push((table.clone(), data.clone()));
                Datum::Table(data)
            }
            other => return Err(Unsavable::Value(described(other))),
        })
    }
}

//! Turning plain data into Lua's tables, new ones or those that a mod already holds.

use super::freeze::{Nested, freeze_quietly};
use crate::lua::api::vec;
use crate::sim::{self, Datum};
use glam::DVec3;
use mlua::{Lua, Result, Table, Value};
use rustc_hash::FxHashSet;
use std::ffi::c_void;

/// Makes a table hold this data and nothing else. `nested` knows the tables within it, and learns of new ones.
pub fn refill(lua: &Lua, table: &Table, data: &sim::Table, nested: &mut Nested) -> Result<()> {
    Refiller { lua, nested, filled: FxHashSet::from_iter([table.to_pointer()]) }.fill(table, data)
}

struct Refiller<'a> {
    lua: &'a Lua,
    nested: &'a mut Nested,
    /// A table that stands under two keys can be only one of them.
    filled: FxHashSet<*const c_void>,
}

impl Refiller<'_> {
    fn fill(&mut self, table: &Table, data: &sim::Table) -> Result<()> {
        let mut entries = Vec::with_capacity(data.0.len());
        for (key, datum) in data.0.iter() {
            let key = self.value(&key.clone().into(), Value::Nil)?;
            let value = self.value(datum, table.raw_get(&key)?)?;
            entries.push((key, value));
        }
        table.clear()?;
        entries.into_iter().try_for_each(|(key, value)| table.raw_set(key, value))
    }

    /// `old` is what stands in its place now.
    fn value(&mut self, datum: &Datum, old: Value) -> Result<Value> {
        Ok(match datum {
            Datum::Boolean(boolean) => Value::Boolean(*boolean),
            Datum::Integer(whole) => Value::Integer(*whole),
            Datum::Number(bits) => Value::Number(f64::from_bits(*bits)),
            Datum::Text(text) => Value::String(self.lua.create_string(text)?),
            Datum::Vec(bits) => vec::value(self.lua, DVec3::from_array(bits.map(f64::from_bits)))?,
            Datum::Table(data) => Value::Table(self.table(data, old)?),
        })
    }

    /// The same table stays if it can, since the mod may have kept it in a local. But one that the mod has never changed
    /// may be a constant, as in `state.level = LEVELS[2]`, and must not be overwritten.
    fn table(&mut self, data: &sim::Table, old: Value) -> Result<Table> {
        let known = old.as_table().and_then(|old| Some((old, self.nested.get(&old.to_pointer())?.1.clone())));
        let table = match known {
            Some((old, Some(always))) if freeze_quietly(old).as_ref() == Some(&always) => {
                if always == *data {
                    return Ok(old.clone());
                }
                self.lua.create_table()?
            }
            Some((old, _)) if self.filled.insert(old.to_pointer()) => old.clone(),
            _ => self.lua.create_table()?,
        };
        self.nested.insert(table.to_pointer(), (table.clone(), None));
        self.fill(&table, data).map(|()| table)
    }
}

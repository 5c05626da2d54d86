//! Reading a key that the API lacks is an error that suggests the nearest.

use super::argument::shown_key;
use crate::source::Report;
use mlua::{Lua, Result, Table, Value};

/// Makes it an error to read a key that the table lacks. `owner` names the table in a sentence.
pub fn refuse_other_keys(lua: &Lua, table: &Table, owner: &'static str) -> Result<()> {
    let refuse = lua.create_function(move |_, (table, key): (Table, Value)| -> Result<()> {
        Err(no_such_key(&table, &[], &key, owner).into())
    })?;
    table.set_metatable(Some(lua.create_table_from([("__index", refuse)])?))
}

/// A method from `methods`, or an error that suggests one, or one of the other keys.
pub fn look_up(methods: &Table, others: &[&str], key: &Value, owner: &str) -> Result<Value> {
    match methods.raw_get(key)? {
        Value::Nil => Err(no_such_key(methods, others, key, owner).into()),
        method => Ok(method),
    }
}

fn no_such_key(table: &Table, others: &[&str], key: &Value, owner: &str) -> Report {
    let key = shown_key(key);
    let known = string_keys(table);
    Report::error(format!("{owner} has no `{key}`"))
        .with_fix("`loam help reference` lists all that there is")
        .suggesting(&key, known.iter().map(String::as_str).chain(others.iter().copied()))
}

/// A table's short keys that are strings, in no order.
pub fn string_keys(table: &Table) -> Vec<String> {
    let keys = table.pairs::<Value, Value>().take(10_000).flatten();
    keys.filter_map(|(key, _)| {
        key.as_string().filter(|key| key.as_bytes().len() < 200).map(|key| key.to_string_lossy())
    })
    .collect()
}

//! Reads a spec: a table that may have the keys that the manual gives its class, and no others.

use super::argument::{Argument, Origin, shown_key};
use crate::blueprint::registry::Scope;
use crate::lua::manual::{Key, manual};
use crate::lua::sandbox;
use crate::source::{Report, either};
use mlua::{Result, Table, Value};
use std::collections::BTreeMap;

/// What other engines call some of our keys.
const SYNONYMS: [(&str, &str); 8] = [
    ("frequency", "scale"),
    ("wavelength", "scale"),
    ("persistence", "gain"),
    ("type", "kind"),
    ("mask", "where"),
    ("position", "at"),
    ("pos", "at"),
    ("rotation", "rotate"),
];

pub struct Keys<'a> {
    /// The whole spec.
    pub whole: Argument<'a>,
    table: Table,
    known: Vec<Key>,
    /// The keys that another line has replaced.
    overridden: BTreeMap<String, Origin>,
}

impl<'a> Argument<'a> {
    /// Nil counts as an empty spec.
    pub fn keys(&self, class: &str) -> Result<Keys<'a>> {
        self.keys_with(class, BTreeMap::new())
    }

    pub fn keys_with(&self, class: &str, overridden: BTreeMap<String, Origin>) -> Result<Keys<'a>> {
        let table = match &self.value {
            Value::Nil => self.lua.create_table()?,
            Value::Table(table) => table.clone(),
            _ => {
                let first = manual().keys(class)[0].name;
                return Err(self
                    .must_be("a table")
                    .with_fix(format!("name what you give: `{{ {first} = ... }}`"))
                    .into());
            }
        };
        let keys = Keys { whole: self.clone(), table, known: manual().keys(class), overridden };
        keys.refuse_unknown()?;
        Ok(keys)
    }
}

impl<'a> Keys<'a> {
    fn refuse_unknown(&self) -> Result<()> {
        let names = || self.known.iter().map(|key| key.name);
        let is_known = |key: &Value| key.as_string().is_some_and(|key| names().any(|name| *key == name));
        if self.table.pairs::<Value, Value>().flatten().all(|(key, _)| is_known(&key)) {
            return Ok(());
        }
        // The same key is blamed on every run.
        let ordered = sandbox::ordered_keys(self.whole.lua, &self.table)?;
        let unknown = ordered.sequence_values().flatten().find(|key| !is_known(key)).unwrap_or(Value::Nil);
        let word = shown_key(&unknown);
        let callee = self.whole.callee;
        let origin = self.overridden.get(&word).cloned().map_or_else(|| self.whole.origin(), Ok)?;
        let table = if self.whole.key == "spec" {
            format!("`{callee}`")
        } else {
            format!("`{}` in `{callee}`", self.whole.key)
        };
        let message = match unknown.is_string() {
            true => format!("{table} has no key `{word}`"),
            false => format!("{table} takes named keys, and one value has no name"),
        };
        let meant = SYNONYMS.iter().find(|&&(theirs, ours)| theirs == word && names().any(|name| name == ours));
        let report =
            Report::error(message).at(&origin.place).narrowed_to(&word).with_fix(format!("use {}", either(names())));
        Err(report.suggesting(meant.map_or(&word, |&(_, ours)| ours), names()).into())
    }

    /// The value of a key, even if it is nil.
    fn argument(&self, key: &'static str) -> Argument<'a> {
        debug_assert!(self.known.iter().any(|known| known.name == key), "the definitions lack `{key}`");
        let written = self.overridden.get(key).or(self.whole.written.as_ref()).cloned();
        Argument::new(self.whole.lua, self.table.raw_get(key).unwrap_or(Value::Nil), key, self.whole.callee, written)
    }

    pub fn get(&self, key: &'static str) -> Option<Argument<'a>> {
        Some(self.argument(key)).filter(|argument| !argument.value.is_nil())
    }

    pub fn need(&self, key: &'static str) -> Result<Argument<'a>> {
        self.get(key).ok_or_else(|| self.lacks(&[key]).into())
    }

    pub fn read<T>(&self, key: &'static str, read: impl FnOnce(&Argument<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).as_ref().map(read).transpose()
    }

    pub fn list<T>(&self, key: &'static str, read: impl FnOnce(&Argument<'a>) -> Result<Vec<T>>) -> Result<Vec<T>> {
        Ok(self.read(key, read)?.unwrap_or_default())
    }

    pub fn number(&self, key: &'static str, range: std::ops::RangeInclusive<f64>) -> Result<Option<f64>> {
        self.read(key, |value| value.number(range))
    }

    pub fn float(&self, key: &'static str, range: std::ops::RangeInclusive<f64>) -> Result<Option<f32>> {
        self.read(key, |value| value.float(range))
    }

    /// Whichever one of these keys is given, if any.
    pub fn one_of(&self, keys: &[&'static str]) -> Result<Option<Argument<'a>>> {
        let mut given = keys.iter().filter_map(|key| self.get(key));
        match (given.next(), given.next()) {
            (Some(first), Some(second)) => {
                let report = second.fault(format_args!("cannot stand beside `{}`", first.key));
                Err(report.with_fix(format!("give only one of {}", either(keys))).into())
            }
            (first, _) => Ok(first),
        }
    }

    pub fn lacks(&self, keys: &[&str]) -> Report {
        let report = Report::error(format!("`{}` needs the key {}", self.whole.callee, either(keys)));
        let place = self.whole.origin().ok().map(|origin| origin.place);
        Report {
            place,
            ..report.with_fix(format!("add `{} = ...`; a key whose value is nil counts as missing", keys[0]))
        }
    }

    /// Refuses a key that means nothing beside the others. `condition` says when it would.
    pub fn refuse(&self, key: &'static str, condition: &str) -> Result<()> {
        self.get(key).map_or(Ok(()), |value| Err(value.fault(format_args!("works only {condition}")).into()))
    }

    pub fn extent(&self) -> Result<Scope> {
        Ok(Scope { mask: self.read("where", Argument::slot)?, biomes: self.list("biome", Argument::references)? })
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.known.iter().any(|known| known.name == key)
    }
}

//! Reads a spec: a table that may have the keys of its [`Schema`], and no others.

use super::argument::{Argument, Origin, shown_key};
use super::check::check;
use crate::blueprint::registry::Id;
use crate::blueprint::schema::{Constraint, Key, Keys, Schema, Values};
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

/// A table that has no unknown keys. Its values are not checked yet.
pub struct SpecTable<'a> {
    /// The table as it was given.
    pub whole: Argument<'a>,
    table: Table,
    schema: &'static Schema,
    /// The keys that another line has replaced.
    overridden: BTreeMap<String, Origin>,
}

impl<'a> Argument<'a> {
    /// Checks a spec, and gives its keys. Nil counts as an empty spec.
    pub fn keys<K: Keys>(&self) -> Result<K> {
        self.spec_table(K::schema())?.keys()
    }

    pub fn spec_table(&self, schema: &'static Schema) -> Result<SpecTable<'a>> {
        self.overridden_spec_table(schema, BTreeMap::new())
    }

    pub fn overridden_spec_table(
        &self,
        schema: &'static Schema,
        overridden: BTreeMap<String, Origin>,
    ) -> Result<SpecTable<'a>> {
        let table = match &self.value {
            Value::Nil => self.lua.create_table()?,
            Value::Table(table) => table.clone(),
            _ => {
                let fix = format!("name what you give: `{{ {} = ... }}`", schema.keys[0].name);
                return Err(self.must_be("a table").with_fix(fix).into());
            }
        };
        let table = SpecTable { whole: self.clone(), table, schema, overridden };
        table.refuse_unknown()?;
        Ok(table)
    }
}

impl<'a> SpecTable<'a> {
    /// Checks the keys of `K`, but not those that it inherits, and gives them.
    pub fn keys<K: Keys>(&self) -> Result<K> {
        Ok(K::take(&mut self.checked(K::schema().keys.iter(), None)?))
    }

    /// Checks every key. `owner` is the definition that the table belongs to, if any.
    pub fn values(&self, owner: Option<Id>) -> Result<Values> {
        self.checked(self.schema.all_keys(), owner)
    }

    /// Which keys stand together is checked first, then each value, and last the constraints that compare values.
    fn checked<'k>(&self, keys: impl Iterator<Item = &'k Key>, owner: Option<Id>) -> Result<Values> {
        self.schema.all_constraints().try_for_each(|constraint| self.check_presence(constraint))?;
        let mut values = Values::default();
        for key in keys {
            match self.get(key.name) {
                Some(given) => values.set(key.name, check(&given, &key.form, owner)?),
                None if key.is_required() => return Err(self.lacks(&[key.name]).into()),
                None => {}
            }
        }
        self.schema.all_constraints().try_for_each(|constraint| self.compare_values(constraint))?;
        Ok(values)
    }

    fn check_presence(&self, constraint: &Constraint) -> Result<()> {
        match *constraint {
            Constraint::AtMostOne(keys) => self.one_of(keys).map(drop),
            Constraint::ExactlyOne(keys) => self.one_of(keys)?.map(drop).ok_or_else(|| self.lacks(keys).into()),
            Constraint::OnlyWith { key, others, hint } if others.iter().all(|other| self.get(other).is_none()) => {
                let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
                self.refuse(key, &format!("with {}{hint}", either(others)))
            }
            _ => Ok(()),
        }
    }

    fn compare_values(&self, constraint: &Constraint) -> Result<()> {
        match *constraint {
            Constraint::OnlyWhen { key, other, word }
                if self.argument(other).value.as_string().is_none_or(|it| *it != word) =>
            {
                self.refuse(key, &format!("with `{other} = \"{word}\"`"))
            }
            Constraint::Below { key, other } => match [key, other].map(|key| self.argument(key).as_number()) {
                [Some(low), Some(high)] if low >= high => {
                    let complaint = format!("is {low}, which is not below its `{other}`, {high}");
                    Err(self.argument(key).fault(complaint).into())
                }
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }

    fn refuse_unknown(&self) -> Result<()> {
        let names = || self.schema.all_keys().map(|key| key.name);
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
    pub fn argument(&self, key: &'static str) -> Argument<'a> {
        debug_assert!(self.schema.all_keys().any(|known| known.name == key), "the schema lacks `{key}`");
        let written = self.overridden.get(key).or(self.whole.written.as_ref()).cloned();
        Argument::new(self.whole.lua, self.table.raw_get(key).unwrap_or(Value::Nil), key, self.whole.callee, written)
    }

    pub fn get(&self, key: &'static str) -> Option<Argument<'a>> {
        Some(self.argument(key)).filter(|argument| !argument.value.is_nil())
    }

    /// Whichever one of these keys is given, if any.
    fn one_of(&self, keys: &[&'static str]) -> Result<Option<Argument<'a>>> {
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
}

//! Undoing what a tool did to the mods' state.
//!
//! A step that changes state ends with an [`Edit::Memo`] of the keys that it changed, so the save keeps that with the step.
//! Events may have changed the state since. Their changes stay, by a three-way merge.

use super::{Datum, Key, Sim, States, Table};
use crate::edit::{Edit, History};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// For each mod, the parts of its state that differ, before and after.
type Memo = BTreeMap<Arc<str>, [Table; 2]>;

impl States {
    /// The edit that records how they came from earlier ones, if they differ.
    pub fn memo_since(&self, before: &Self) -> Option<Edit> {
        let names = before.names().chain(self.names());
        let parts = names.map(|name| (name.clone(), differing(&before.of(name), &self.of(name))));
        let memo: Memo = parts.filter(|(_, [old, new])| old != new).collect();
        (!memo.is_empty()).then(|| {
            let mut bytes = Vec::new();
            ciborium::into_writer(&memo, &mut bytes).expect("all state is CBOR, and memory takes any write");
            Edit::Memo(bytes.into())
        })
    }

    /// Makes a memo's changes again, or takes them back. Bytes that are no memo change nothing.
    fn apply(&mut self, edit: &Edit, is_undo: bool) {
        let Edit::Memo(bytes) = edit else { return };
        for (name, [before, after]) in ciborium::from_reader::<Memo, _>(&bytes[..]).unwrap_or_default() {
            let [from, to] = if is_undo { [after, before] } else { [before, after] };
            // With what events have added since, it may not fit. The state then stays as it is.
            let state = merged(&self.of(&name), &from, &to);
            if state.bytes() <= Self::LARGEST {
                self.set(name, state);
            }
        }
    }
}

impl Sim {
    /// Takes back the newest step with its changes to state, and says whether there was one.
    pub fn undo(&mut self, history: &mut History) -> bool {
        history.undo_step().map(|step| step.iter().rev().for_each(|edit| self.states.apply(edit, true))).is_some()
    }

    pub fn redo(&mut self, history: &mut History) -> bool {
        history.redo_step().map(|step| step.iter().for_each(|edit| self.states.apply(edit, false))).is_some()
    }
}

fn keys<'a>(first: &'a Table, second: &'a Table) -> BTreeSet<&'a Key> {
    first.0.keys().chain(second.0.keys()).collect()
}

/// Both tables without what they have in common, at any depth.
fn differing(before: &Table, after: &Table) -> [Table; 2] {
    let mut parts = [BTreeMap::new(), BTreeMap::new()];
    for key in if before == after { BTreeSet::new() } else { keys(before, after) } {
        let values = match [before.0.get(key), after.0.get(key)] {
            [old, new] if old == new => continue,
            [Some(Datum::Table(old)), Some(Datum::Table(new))] => differing(old, new).map(Datum::Table).map(Some),
            values => values.map(|value| value.cloned()),
        };
        for (part, value) in parts.iter_mut().zip(values) {
            part.extend(value.map(|value| (key.clone(), value)));
        }
    }
    parts.map(|part| Table(part.into()))
}

/// `current`, changed as `from` would be to give `to`.
fn merged(current: &Table, from: &Table, to: &Table) -> Table {
    let mut result = (*current.0).clone();
    for key in keys(from, to) {
        match merged_value(current.0.get(key), from.0.get(key), to.0.get(key)) {
            Some(value) => result.insert(key.clone(), value),
            None => result.remove(key),
        };
    }
    Table(result.into())
}

/// A value that is no longer `from` has been changed by an event. A number then moves by the same amount, so that a score
/// keeps the event's points, and anything else stays.
fn merged_value(current: Option<&Datum>, from: Option<&Datum>, to: Option<&Datum>) -> Option<Datum> {
    let table = |datum: Option<&Datum>| match datum {
        Some(Datum::Table(table)) => Some(table.clone()),
        other => other.is_none().then(Table::default),
    };
    let integer = |datum: Option<&Datum>| match datum {
        Some(&Datum::Integer(whole)) => Some(whole),
        other => other.is_none().then_some(0),
    };
    let number = |datum: Option<&Datum>| match datum {
        Some(&Datum::Number(bits)) => Some(f64::from_bits(bits)),
        other => integer(other).map(|whole| whole as f64),
    };
    let values = [current, from, to];
    if let (Some(_), [Some(now), Some(old), Some(new)]) = (current, values.map(table)) {
        let table = merged(&now, &old, &new);
        (to.is_some() || !table.is_empty()).then_some(Datum::Table(table))
    } else if current == from {
        to.cloned()
    } else if let (Some(_), [Some(now), Some(old), Some(new)]) = (current, values.map(integer)) {
        Some(Datum::Integer(now.wrapping_sub(old).wrapping_add(new)))
    } else if let (Some(_), [Some(now), Some(old), Some(new)]) = (current, values.map(number)) {
        Some(Datum::Number((now - old + new).to_bits()))
    } else {
        current.cloned()
    }
}

//! What mods keep: plain data that outlives a Lua state. A save holds it as CBOR.

use ciborium::Value;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Arc};

/// A value that can be saved. Floats are kept as their bits, so that a NaN equals itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Datum {
    Boolean(bool),
    Integer(i64),
    Number(u64),
    /// Lua's strings need not be UTF-8.
    Text(Arc<[u8]>),
    Vec([u64; 3]),
    Table(Table),
}

/// What a table can be indexed by.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Boolean(bool),
    Integer(i64),
    /// The bits of an `f64` that is no whole number.
    Number(u64),
    Text(Arc<[u8]>),
}

/// A Lua table with no cycle in it. It is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Value", try_from = "Value")]
pub struct Table(pub Arc<BTreeMap<Key, Datum>>);

/// Each mod's state, by the mod's name. An empty one is not kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct States(Arc<BTreeMap<Arc<str>, Table>>);

/// The CBOR does not hold state.
#[derive(Debug, thiserror::Error)]
#[error("a value that no state can hold")]
pub struct NotState;

impl Datum {
    /// What each key and each value counts for in a table's size, besides the bytes of a string.
    pub const BYTES: usize = 8;

    fn bytes(&self) -> usize {
        Self::BYTES
            + match self {
                Self::Text(text) => text.len(),
                Self::Table(table) => table.bytes(),
                _ => 0,
            }
    }
}

impl Table {
    /// Its size, as the limits count it.
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|(key, value)| Datum::from(key.clone()).bytes() + value.bytes()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl States {
    /// The most [bytes](Table::bytes) in one.
    pub const LARGEST: usize = 1 << 20;

    pub fn of(&self, name: &str) -> Table {
        self.0.get(name).cloned().unwrap_or_default()
    }

    pub fn set(&mut self, name: Arc<str>, state: Table) {
        let states = Arc::make_mut(&mut self.0);
        if state.is_empty() {
            states.remove(&name)
        } else {
            states.insert(name, state)
        };
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &Arc<str>> {
        self.0.keys()
    }
}

impl From<Key> for Datum {
    fn from(key: Key) -> Self {
        match key {
            Key::Boolean(value) => Self::Boolean(value),
            Key::Integer(value) => Self::Integer(value),
            Key::Number(bits) => Self::Number(bits),
            Key::Text(text) => Self::Text(text),
        }
    }
}

impl TryFrom<Datum> for Key {
    type Error = NotState;

    fn try_from(datum: Datum) -> Result<Self, NotState> {
        match datum {
            Datum::Boolean(value) => Ok(Self::Boolean(value)),
            Datum::Integer(value) => Ok(Self::Integer(value)),
            Datum::Number(bits) if !f64::from_bits(bits).is_nan() => Ok(Self::Number(bits)),
            Datum::Text(text) => Ok(Self::Text(text)),
            _ => Err(NotState),
        }
    }
}

impl From<&Datum> for Value {
    fn from(datum: &Datum) -> Self {
        match datum {
            Datum::Boolean(value) => Self::Bool(*value),
            Datum::Integer(value) => Self::Integer((*value).into()),
            Datum::Number(bits) => Self::Float(f64::from_bits(*bits)),
            Datum::Text(text) => str::from_utf8(text).map_or_else(|_| Self::Bytes(text.to_vec()), Self::from),
            Datum::Vec(vec) => Self::Array(vec.map(f64::from_bits).map(Self::Float).into()),
            Datum::Table(table) => table.clone().into(),
        }
    }
}

impl From<Table> for Value {
    fn from(table: Table) -> Self {
        Self::Map(table.0.iter().map(|(key, value)| ((&Datum::from(key.clone())).into(), value.into())).collect())
    }
}

impl TryFrom<Value> for Datum {
    type Error = NotState;

    fn try_from(value: Value) -> Result<Self, NotState> {
        Ok(match value {
            Value::Bool(value) => Self::Boolean(value),
            Value::Integer(value) => Self::Integer(value.try_into().map_err(|_| NotState)?),
            Value::Float(value) => Self::Number(value.to_bits()),
            Value::Text(text) => Self::Text(text.into_bytes().into()),
            Value::Bytes(text) => Self::Text(text.into()),
            Value::Array(parts) => match parts[..] {
                [Value::Float(x), Value::Float(y), Value::Float(z)] => Self::Vec([x, y, z].map(f64::to_bits)),
                _ => return Err(NotState),
            },
            table => Self::Table(table.try_into()?),
        })
    }
}

impl TryFrom<Value> for Table {
    type Error = NotState;

    fn try_from(value: Value) -> Result<Self, NotState> {
        let entry = |(key, value): (Value, Value)| Ok((Datum::try_from(key)?.try_into()?, value.try_into()?));
        let entries = value.into_map().map_err(|_| NotState)?;
        Ok(Self(Arc::new(entries.into_iter().map(entry).collect::<Result<_, NotState>>()?)))
    }
}

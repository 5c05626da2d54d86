//! Values that have passed their keys' checks, on their way from Lua into the structs of [`keys!`](super::keys).

use super::types::{Callback, ColorOr, Location, NumberList, Seed};
use super::{Key, Presence};
use crate::blueprint::Color;
use crate::blueprint::registry::{Expr, FieldArg, Reference};
use crate::field::Interval;
use glam::DVec3;

#[derive(Clone, Debug)]
pub enum Value {
    /// An optional key that was left out, or set to `false` where that means none.
    Absent,
    Number(f64),
    Bits(u64),
    Boolean(bool),
    Text(String),
    Color(Color),
    Field(FieldArg),
    Operand(Expr),
    Callback,
    Vector(DVec3),
    Name(Reference),
    NumberList(Vec<f32>),
    List(Vec<Value>),
    Table(Values),
}

/// The keys that were given in one table.
#[derive(Clone, Debug, Default)]
pub struct Values(Vec<(&'static str, Value)>);

/// A type that a key is read as. The [`Type`](super::types::Type) of the key sees to it that the value suits it.
pub trait FromValue {
    fn from_value(value: Value) -> Self;
}

/// A type whose values mods give as words.
pub trait Choice: Sized {
    fn choices() -> Vec<(&'static str, Self)>;
}

impl Values {
    /// Sets a key. A table that is set over another replaces only the keys that it has.
    pub fn set(&mut self, key: &'static str, value: Value) {
        match (self.0.iter_mut().find(|(name, _)| *name == key), value) {
            (Some((_, Value::Table(old))), Value::Table(new)) => old.set_all(new),
            (Some((_, old)), new) => *old = new,
            (None, new) => self.0.push((key, new)),
        }
    }

    pub fn set_all(&mut self, newer: Self) {
        newer.0.into_iter().for_each(|(key, value)| self.set(key, value));
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(name, _)| *name == key)
    }

    pub fn remove(&mut self, key: &str) {
        self.0.retain(|(name, _)| *name != key);
    }

    /// Moves a key's value out, or else gives its default.
    pub fn take<T: FromValue>(&mut self, key: &Key) -> T {
        T::from_value(match (self.0.iter().position(|(name, _)| *name == key.name), &key.presence) {
            (Some(index), _) => self.0.swap_remove(index).1,
            (None, Presence::Default(default)) => default.clone(),
            (None, _) => Value::Absent,
        })
    }
}

impl Value {
    /// A default as a mod would write it.
    pub fn as_lua(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Boolean(boolean) => boolean.to_string(),
            Self::Text(text) => format!("{text:?}"),
            Self::Color(Color([red, green, blue])) => format!("\"#{red:02x}{green:02x}{blue:02x}\""),
            Self::Vector(DVec3 { x, y, z }) => format!("{{{x}, {y}, {z}}}"),
            Self::List(items) => format!("{{{}}}", items.iter().map(Self::as_lua).collect::<Vec<_>>().join(", ")),
            other => unreachable!("{other:?} cannot be a default"),
        }
    }

    pub fn into_table(self) -> Values {
        match self {
            Self::Table(values) => values,
            other => other.mismatch(),
        }
    }

    /// Only a default of the wrong type can lead here, and any use of its class shows that.
    #[track_caller]
    pub fn mismatch(self) -> ! {
        unreachable!("{self:?} does not suit its key's type")
    }
}

/// Implements `From<Type> for Value`, for the types that defaults are written in.
macro_rules! defaults {
    ($($given:ident: $type:ty => $value:expr,)*) => {
        $(impl From<$type> for Value {
            fn from($given: $type) -> Self {
                $value
            }
        })*
    };
}

defaults! {
    number: f64 => Value::Number(number),
    boolean: bool => Value::Boolean(boolean),
    word: &str => Value::Text(word.into()),
    color: Color => Value::Color(color),
    vector: DVec3 => Value::Vector(vector),
    ends: [f64; 2] => Value::List(ends.map(Value::Number).into()),
}

/// Implements [`FromValue`] for each type, from the values that it can be read from.
macro_rules! conversions {
    ($($type:ty { $($value:pat => $result:expr),+ })*) => {
        $(impl FromValue for $type {
            fn from_value(value: Value) -> Self {
                match value {
                    $($value => $result,)+
                    other => other.mismatch(),
                }
            }
        })*
    };
}

conversions! {
    f64 { Value::Number(number) => number }
    f32 { Value::Number(number) => number as f32 }
    u32 { Value::Number(number) => number as u32 }
    bool { Value::Boolean(boolean) => boolean }
    String { Value::Text(text) => text }
    Seed { Value::Bits(bits) => Seed::Bits(bits), Value::Text(text) => Seed::Text(text) }
    Color { Value::Color(color) => color }
    FieldArg { Value::Field(field) => field }
    Expr { Value::Operand(expr) => expr, Value::Number(number) => Expr::Number(number as f32) }
    Callback { Value::Callback => Callback }
    DVec3 { Value::Vector(vector) => vector, Value::Number(number) => DVec3::splat(number) }
    Location {
        Value::Vector(position) => Location::Position(position),
        pair @ Value::List(_) => Location::Ground(FromValue::from_value(pair))
    }
    Reference { Value::Name(reference) => reference }
    NumberList { Value::NumberList(numbers) => NumberList(numbers) }
}

impl<T: Choice> FromValue for T {
    fn from_value(value: Value) -> Self {
        let is_chosen = |word: &str| matches!(&value, Value::Text(text) if text == word);
        match T::choices().into_iter().find(|(word, _)| is_chosen(word)) {
            Some((_, choice)) => choice,
            None => value.mismatch(),
        }
    }
}

impl<K: FromValue> FromValue for ColorOr<K> {
    fn from_value(value: Value) -> Self {
        match value {
            Value::Color(color) => Self::Color(color),
            table => Self::Table(K::from_value(table)),
        }
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: Value) -> Self {
        match value {
            Value::Absent => None,
            given => Some(T::from_value(given)),
        }
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: Value) -> Self {
        match value {
            Value::Absent => Vec::new(),
            Value::List(items) => items.into_iter().map(T::from_value).collect(),
            single => vec![T::from_value(single)],
        }
    }
}

/// A single value stands for both halves.
impl<A: FromValue, B: FromValue> FromValue for (A, B) {
    fn from_value(value: Value) -> Self {
        let [first, second] = match value {
            Value::List(items) => items.try_into().unwrap_or_else(|items| Value::List(items).mismatch()),
            single => [single.clone(), single],
        };
        (A::from_value(first), B::from_value(second))
    }
}

impl<T: FromValue> FromValue for [T; 2] {
    fn from_value(value: Value) -> Self {
        <(T, T)>::from_value(value).into()
    }
}

impl FromValue for Interval {
    fn from_value(value: Value) -> Self {
        let (low, high) = FromValue::from_value(value);
        Self::new(low, high)
    }
}

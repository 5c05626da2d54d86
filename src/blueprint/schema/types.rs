//! The types that [`keys!`](super::keys) declares keys with. Each pairs a [`Form`] with the Rust type that it is read
//! as.
//!
//! A key must be given, unless its type ends in `.optional()`, `.or_empty()` or `.default(value)`.

use super::{Choice, Form, Key, Keys, Presence, Value};
use crate::blueprint::registry::{Expr, FieldArg, Reference};
use crate::blueprint::{Color, Kind};
use crate::field::Interval;
use glam::DVec3;
use std::marker::PhantomData;
use std::ops::RangeInclusive;

/// The altitudes that a world can span, in metres.
pub const ALTITUDES: RangeInclusive<f64> = -100_000.0..=100_000.0;
/// Every number but the infinities and NaN.
pub const FINITE: RangeInclusive<f64> = f64::MIN..=f64::MAX;

/// The type of a key whose value Rust gets as a `T`.
pub struct Type<T> {
    form: Form,
    unit: &'static str,
    presence: Presence,
    read_as: PhantomData<T>,
}

/// `f32` or `f64`.
pub trait Float {}

impl Float for f32 {}
impl Float for f64 {}

/// Says that a function was given. The function itself stays in the Lua state.
#[derive(Debug)]
pub struct Callback;

/// What [`color_or`] gives.
#[derive(Debug)]
pub enum ColorOr<K> {
    Color(Color),
    Table(K),
}

/// What [`seed`] gives.
#[derive(Debug)]
pub enum Seed {
    Bits(u64),
    Text(String),
}

/// What [`location`] gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Location {
    /// On the ground at x and z, or on a globe at a latitude and longitude.
    Ground([f64; 2]),
    /// x, y and z, on a globe too.
    Position(DVec3),
}

/// What [`number_list`] gives. An item that is no number is NaN.
#[derive(Debug)]
pub struct NumberList(pub Vec<f32>);

impl<T> Type<T> {
    fn of(form: Form) -> Self {
        Self { form, unit: "", presence: Presence::Required, read_as: PhantomData }
    }

    pub fn metres(self) -> Self {
        Self { unit: " m", ..self }
    }

    pub fn degrees(self) -> Self {
        Self { unit: "°", ..self }
    }

    /// The value, as a mod would write it, that stands in if the key is left out.
    pub fn default(self, value: impl Into<Value>) -> Self {
        Self { presence: Presence::Default(value.into()), ..self }
    }

    pub fn optional(self) -> Type<Option<T>> {
        Type { form: self.form, unit: self.unit, presence: Presence::Optional, read_as: PhantomData }
    }

    /// Optional, and `false` says outright that there is none.
    pub fn or_false(self) -> Type<Option<T>> {
        Self { form: Form::OrFalse(Box::new(self.form)), ..self }.optional()
    }

    pub fn into_key(self, name: &'static str, help: &'static str) -> Key {
        Key { name, form: self.form, unit: self.unit, presence: self.presence, help }
    }
}

impl<T> Type<Vec<T>> {
    /// Optional: the list is empty if the key is left out.
    pub fn or_empty(self) -> Self {
        Self { presence: Presence::Optional, ..self }
    }
}

pub fn number<T: Float>(range: RangeInclusive<f64>) -> Type<T> {
    Type::of(Form::Number(range))
}

/// A number that may be infinite or NaN, for a key whose user checks it.
pub fn any_number() -> Type<f64> {
    Type::of(Form::AnyNumber)
}

pub fn integer(range: RangeInclusive<u32>) -> Type<u32> {
    Type::of(Form::Integer(range))
}

/// A number, or `true` for 1 and `false` for 0.
pub fn amount(range: RangeInclusive<f64>) -> Type<f32> {
    Type::of(Form::Amount(range))
}

pub fn boolean() -> Type<bool> {
    Type::of(Form::Boolean)
}

pub fn text() -> Type<String> {
    Type::of(Form::Text)
}

/// A finite number, a boolean or a string.
pub fn scalar() -> Type<crate::blueprint::SettingValue> {
    Type::of(Form::Scalar)
}

/// A number, all of whose bits count, or a string.
pub fn seed() -> Type<Seed> {
    Type::of(Form::Seed)
}

/// One of the words of `T`.
pub fn choice<T: Choice>() -> Type<T> {
    choice_except(&[])
}

pub fn choice_except<T: Choice>(barred: &[&str]) -> Type<T> {
    let words = T::choices().into_iter().map(|(word, _)| word);
    Type::of(Form::Choice(words.filter(|word| !barred.contains(word)).collect()))
}

pub fn color() -> Type<Color> {
    Type::of(Form::Color)
}

/// A colour, or a table that describes a palette.
pub fn color_or<K: Keys>() -> Type<ColorOr<K>> {
    Type::of(Form::ColorOr(K::schema()))
}

/// A field or a number that a definition takes. The noises in it count as used.
pub fn field() -> Type<FieldArg> {
    Type::of(Form::Field(None))
}

/// As [`field`], but a plain number must lie in the range.
pub fn field_within(range: RangeInclusive<f64>) -> Type<FieldArg> {
    Type::of(Form::Field(Some(range)))
}

/// A field or a number that only goes into another field.
pub fn operand() -> Type<Expr> {
    Type::of(Form::Operand)
}

/// A function from the height before a layer to a field. It is called once, when the key is checked.
pub fn reshape() -> Type<FieldArg> {
    Type::of(Form::Reshape)
}

/// A function that is called later. `signature` is its type for LuaLS, with no spaces.
pub fn callback(signature: &'static str) -> Type<Callback> {
    Type::of(Form::Callback(signature))
}

/// `{low, high}`, in which `math.huge` leaves an end open.
pub fn range() -> Type<Interval> {
    Type::of(Form::Range)
}

/// `{low, high}` within `limits`, and at least 1 wide. An open end stands for the limit.
pub fn span(limits: RangeInclusive<f64>) -> Type<[f32; 2]> {
    Type::of(Form::Span(limits))
}

/// `{low, high}`, or one number for both.
pub fn number_or_range(limits: RangeInclusive<f64>) -> Type<[f32; 2]> {
    Type::of(Form::NumberOrRange(limits))
}

/// A point within the world's edge.
pub fn position() -> Type<DVec3> {
    Type::of(Form::Position)
}

/// A [`position`], or a pair that names a place on the ground.
pub fn location() -> Type<Location> {
    Type::of(Form::Location)
}

/// A number for each axis.
pub fn vector(range: RangeInclusive<f64>) -> Type<DVec3> {
    Type::of(Form::Vector(range))
}

/// A number for each axis, or one for all three.
pub fn size(range: RangeInclusive<f64>) -> Type<DVec3> {
    Type::of(Form::Size(range))
}

/// The name of a definition, or what the call that defined it returned. Lowering resolves it.
pub fn name(kind: Kind) -> Type<Reference> {
    Type::of(Form::Name(Some(kind)))
}

/// The name of another definition of the same kind.
pub fn sibling() -> Type<Reference> {
    Type::of(Form::Name(None))
}

/// A name or a list of them.
pub fn names(kind: Kind) -> Type<Vec<Reference>> {
    Type::of(Form::Names(kind))
}

/// `{ name = metres, ... }`, in the order of `pairs`.
pub fn numbers_by_name(most: usize, range: RangeInclusive<f64>) -> Type<Vec<(Reference, f32)>> {
    Type::of(Form::NumbersByName { most, range })
}

/// A list of numbers of any length, whose items are left for its user to check.
pub fn number_list() -> Type<NumberList> {
    Type::of(Form::NumberList)
}

/// From 1 to `most` items. `wanted` follows "must be" in errors.
pub fn list<T>(most: usize, wanted: &'static str, item: Type<T>) -> Type<Vec<T>> {
    Type::of(Form::List { lengths: 1..=most, wanted, item: Box::new(item.form) })
}

/// A list of two items. `wanted` follows "must be" in errors.
pub fn pair<T>(wanted: &'static str, item: Type<T>) -> Type<[T; 2]> {
    Type::of(Form::List { lengths: 2..=2, wanted, item: Box::new(item.form) })
}

/// One item alone, or a [`pair`].
pub fn one_or_pair<T>(wanted: &'static str, item: Type<T>) -> Type<Vec<T>> {
    Type::of(Form::OneOrPair { wanted, item: Box::new(item.form) })
}

/// A table with keys of its own.
pub fn table<K: Keys>() -> Type<K> {
    Type::of(Form::Table(K::schema()))
}

//! The forms that a key's value can take, and how the manual describes each.

use super::Schema;
use crate::blueprint::Kind;
use std::ops::RangeInclusive;

/// What a mod may give for a key. [`types`](super::types) describes each, and pairs it with the Rust type that it
/// gives.
#[derive(Debug)]
pub enum Form {
    Number(RangeInclusive<f64>),
    AnyNumber,
    Integer(RangeInclusive<u32>),
    Amount(RangeInclusive<f64>),
    Boolean,
    Text,
    Scalar,
    Seed,
    Choice(Vec<&'static str>),
    Color,
    ColorOr(&'static Schema),
    Field(Option<RangeInclusive<f64>>),
    Operand,
    Reshape,
    Callback(&'static str),
    Range,
    Span(RangeInclusive<f64>),
    NumberOrRange(RangeInclusive<f64>),
    Position,
    Location,
    Vector(RangeInclusive<f64>),
    Size(RangeInclusive<f64>),
    Name(Option<Kind>),
    Names(Kind),
    NumbersByName { most: usize, range: RangeInclusive<f64> },
    NumberList,
    List { lengths: RangeInclusive<usize>, wanted: &'static str, item: Box<Form> },
    OneOrPair { wanted: &'static str, item: Box<Form> },
    Table(&'static Schema),
    OrFalse(Box<Form>),
}

impl Form {
    /// Its type as LuaLS spells it, with no spaces.
    pub fn lua_type(&self) -> String {
        match self {
            Self::Number(_) | Self::AnyNumber => "number".into(),
            Self::Integer(_) => "integer".into(),
            Self::Amount(_) => "number|boolean".into(),
            Self::Boolean => "boolean".into(),
            Self::Scalar => "number|boolean|string".into(),
            Self::Seed => "integer|string".into(),
            Self::Choice(words) => words.iter().map(|word| format!("\"{word}\"")).collect::<Vec<_>>().join("|"),
            Self::Color => "loam.Color".into(),
            Self::ColorOr(schema) => format!("loam.Color|{}", schema.class),
            Self::Field(_) | Self::Operand => "loam.Value".into(),
            Self::Reshape => "fun(h:loam.Field):loam.Value".into(),
            Self::Callback(signature) => (*signature).into(),
            Self::Range | Self::Span(_) => "loam.Range".into(),
            Self::NumberOrRange(_) => "number|loam.Range".into(),
            Self::Position | Self::Vector(_) => "loam.Position".into(),
            Self::Location => "loam.Position|loam.Pair".into(),
            Self::Size(_) => "number|loam.Position".into(),
            Self::Name(Some(Kind::Sites)) => "string|loam.Sites".into(),
            Self::Name(Some(Kind::Erosion)) => "string|loam.Erosion".into(),
            Self::Text | Self::Name(_) => "string".into(),
            Self::Names(Kind::Biome) => "loam.Biomes".into(),
            Self::Names(_) => "string|string[]".into(),
            Self::NumbersByName { .. } => "table<string|loam.Field,number>".into(),
            Self::NumberList => "number[]".into(),
            Self::List { item, .. } => match item.lua_type() {
                union if union.contains('|') => format!("({union})[]"),
                single => format!("{single}[]"),
            },
            Self::OneOrPair { item, .. } => format!("{0}|{0}[]", item.lua_type()),
            Self::Table(schema) => schema.class.into(),
            Self::OrFalse(form) => format!("{}|false", form.lua_type()),
        }
    }

    /// The range that each number in it must lie in, unless any finite number will do.
    pub fn range(&self) -> Option<RangeInclusive<f64>> {
        match self {
            Self::Number(range)
            | Self::Amount(range)
            | Self::Field(Some(range))
            | Self::Span(range)
            | Self::NumberOrRange(range)
            | Self::Vector(range)
            | Self::Size(range)
            | Self::NumbersByName { range, .. } => Some(range.clone()).filter(|range| *range.end() < f64::MAX),
            Self::Integer(range) => Some(f64::from(*range.start())..=f64::from(*range.end())),
            Self::List { item: form, .. } | Self::OneOrPair { item: form, .. } | Self::OrFalse(form) => form.range(),
            _ => None,
        }
    }

    /// What it is limited to, as a phrase in lower case.
    pub(super) fn limit(&self, unit: &str) -> Option<String> {
        let range =
            self.range().map(|range| format!("from {} to {}{unit}", grouped(*range.start()), grouped(*range.end())));
        match self {
            Self::Field(_) => range.map(|range| format!("if a plain number, {range}")),
            Self::Span(_) => range.map(|range| format!("ends {range}, at least 1{unit} apart")),
            Self::Vector(_) | Self::Size(_) => range.map(|range| format!("{range} for each axis")),
            Self::NumbersByName { most, .. } => range.map(|range| format!("at most {most} entries, each {range}")),
            Self::List { lengths, .. } if lengths.start() != lengths.end() => {
                let each = range.map(|range| format!(", each {range}")).unwrap_or_default();
                Some(format!("at most {} items{each}", grouped(*lengths.end() as f64)))
            }
            _ => range,
        }
    }

    /// Whether `false` is a value of its own here. For other keys, an override's `false` unsets the key.
    pub fn takes_boolean(&self) -> bool {
        matches!(self, Self::Boolean | Self::Amount(_) | Self::Scalar)
    }

    /// The kind of definition that it names, if it names any and says which.
    pub fn named_kind(&self) -> Option<Kind> {
        match *self {
            Self::Name(kind) => kind,
            Self::Names(kind) => Some(kind),
            _ => None,
        }
    }

    /// The class of the tables that it holds.
    pub fn nested(&self) -> Option<&'static Schema> {
        match self {
            Self::Table(schema) | Self::ColorOr(schema) => Some(schema),
            Self::List { item: form, .. } | Self::OneOrPair { item: form, .. } | Self::OrFalse(form) => form.nested(),
            _ => None,
        }
    }
}

/// A number with commas between its thousands: `-1,000.5`.
fn grouped(number: f64) -> String {
    let mut text = number.to_string();
    let first_digit = usize::from(number < 0.0);
    let mut end = text.find('.').unwrap_or(text.len());
    while end > first_digit + 3 {
        end -= 3;
        text.insert(end, ',');
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_grouped_in_thousands() {
        let texts = [0.000001, -100.0, -1000.5, 100_000.0, 6_371_000.0].map(super::grouped);
        assert_eq!(texts, ["0.000001", "-100", "-1,000.5", "100,000", "6,371,000"]);
    }
}

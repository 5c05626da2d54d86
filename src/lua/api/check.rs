//! Checks one value against the form that its key declares.

use super::argument::Argument;
use super::fields;
use crate::blueprint::registry::{Id, Op};
use crate::blueprint::schema::{Form, Schema, Value as Checked};
use crate::grid::WORLD_EDGE;
use crate::lua::{host::Host, sandbox};
use mlua::{Result, Value};
use std::ops::RangeInclusive;

/// `owner` is the definition whose spec holds the value, if it is in one.
pub fn check(given: &Argument, form: &Form, owner: Option<Id>) -> Result<Checked> {
    let pair = |ends: [f32; 2]| Checked::from(ends.map(f64::from));
    let items =
        |lengths, wanted, item| given.list(lengths, wanted, |given| check(given, item, owner)).map(Checked::List);
    Ok(match form {
        Form::Number(range) => Checked::Number(given.number(range.clone())?),
        Form::AnyNumber => Checked::Number(given.any_number()?),
        Form::Integer(range) => Checked::Number(given.whole(range.clone())?.into()),
        Form::Amount(range) => match given.value {
            Value::Boolean(boolean) => Checked::Number(boolean.into()),
            _ => Checked::Number(given.number(range.clone())?),
        },
        Form::Boolean => Checked::Boolean(given.boolean()?),
        Form::Text => Checked::Text(given.text()?),
        Form::Scalar => match given.value {
            Value::Boolean(boolean) => Checked::Boolean(boolean),
            Value::String(_) => Checked::Text(given.text()?),
            _ => Checked::Number(given.finite().map_err(|_| given.must_be("a number, a boolean or a string"))?),
        },
        Form::Seed if given.value.is_string() => Checked::Text(given.text()?),
        Form::Seed => Checked::Bits(given.seed()?.cast_unsigned()),
        Form::Choice(words) => Checked::Text(words[given.choice(words)?].into()),
        Form::ColorOr(schema) if given.value.is_table() => palette(given, schema, owner)?,
        Form::Color | Form::ColorOr(_) => Checked::Color(given.color()?),
        Form::Field(range) => {
            range.clone().map(|range| given.field_within(range)).transpose()?;
            Checked::Field(given.field_arg()?)
        }
        Form::Operand => Checked::Operand(given.field()?),
        Form::Reshape => Checked::Field(reshaped(given, owner.expect("only a definition reshapes"))?.field_arg()?),
        Form::Callback(_) => given.function().map(|_| Checked::Callback)?,
        Form::Range => given.range().map(|range| pair([range.low, range.high]))?,
        Form::Span(limits) => pair(span(given, limits)?),
        Form::NumberOrRange(limits) if given.value.is_table() => {
            given.range()?;
            Checked::from(given.array::<_, 2>("a range `{low, high}`", |end| end.number(limits.clone()))?)
        }
        Form::NumberOrRange(limits) => Checked::Number(given.number(limits.clone())?),
        Form::Position => Checked::Vector(given.position()?),
        Form::Location => location(given)?,
        Form::Vector(range) => Checked::Vector(given.vector().and_then(|_| given.size(range.clone()))?),
        Form::Size(range) => Checked::Vector(given.size(range.clone())?),
        Form::Name(_) => Checked::Name(given.reference()?),
        Form::Names(_) => Checked::List(given.references()?.into_iter().map(Checked::Name).collect()),
        Form::NumbersByName { most, range } => numbers_by_name(given, *most, range)?,
        Form::NumberList => {
            let table = given.value.as_table().ok_or_else(|| given.must_be("a list of numbers"))?;
            Checked::NumberList(table.sequence_values().map(|number| number.unwrap_or(f32::NAN)).collect())
        }
        Form::List { lengths, wanted, item } => items(lengths.clone(), wanted, item)?,
        Form::OneOrPair { wanted, item } if given.value.is_table() => items(2..=2, wanted, item)?,
        Form::OrFalse(_) if given.value == Value::Boolean(false) => Checked::Absent,
        Form::OneOrPair { item: form, .. } | Form::OrFalse(form) => check(given, form, owner)?,
        Form::Table(schema) => Checked::Table(given.spec_table(schema)?.values(owner)?),
    })
}

fn location(given: &Argument) -> Result<Checked> {
    const WANTED: &str = "`{x, z}`, `{x, y, z}` or a `loam.vec`";
    let coordinate = |given: &Argument| given.number(-WORLD_EDGE..=WORLD_EDGE);
    let Some(table) = given.value.as_table() else {
        return given
            .vector()
            .map_err(|_| given.must_be(WANTED).into())
            .and_then(|_| given.position().map(Checked::Vector));
    };
    let named = |name| table.raw_get(name).map(|value| given.with_value(value));
    match table.raw_len() {
        0 if named("y")?.value.is_nil() && !named("x")?.value.is_nil() => {
            Ok(Checked::from([coordinate(&named("x")?)?, coordinate(&named("z")?)?]))
        }
        0 | 3 => given.position().map(Checked::Vector),
        _ => given.array::<_, 2>(WANTED, coordinate).map(Checked::from),
    }
}

fn palette(given: &Argument, schema: &'static Schema, owner: Option<Id>) -> Result<Checked> {
    if given.value.as_table().is_some_and(|table| table.raw_len() > 0) {
        let fix = "write \"#rrggbb\", or `{ palette = { \"#...\", \"#...\" }, by = mask }`";
        return Err(given.fault("must be a colour or a palette, not a list").with_fix(fix).into());
    }
    given.spec_table(schema)?.values(owner).map(Checked::Table)
}

/// Calls a layer's `reshape` with a node that stands for the height before the layer. An override of the layer's other
/// keys checks this one again, so the result is kept, and each function runs only once.
fn reshaped<'a>(given: &Argument<'a>, layer: Id) -> Result<Argument<'a>> {
    let lua = given.lua;
    let host = Host::of(given.lua);
    let function = given
        .function()
        .map_err(|_| given.must_be("a function").with_fix("write `reshape = function(h) return ... end`"))?;
    if let Some((_, expr)) = host.definitions.reshaped.borrow().get(&layer).filter(|(called, _)| *called == function) {
        return Ok(given.with_value(fields::value(lua, *expr)?));
    }
    let result = given.field_from(fields::node(lua, Op::HeightBefore(layer), Vec::new())?)?;
    let expr = result.field()?;
    host.definitions.reshaped.borrow_mut().insert(layer, (function, expr));
    Ok(result)
}

fn span(given: &Argument, limits: &RangeInclusive<f64>) -> Result<[f32; 2]> {
    let range = given.range()?;
    let [low, high] = [range.low, range.high].map(|end| match f64::from(end) {
        f64::NEG_INFINITY => Ok(*limits.start() as f32),
        f64::INFINITY => Ok(*limits.end() as f32),
        end => given.with_value(Value::Number(end)).float(limits.clone()),
    });
    let ends = [low?, high?];
    if ends[1] - ends[0] < 1.0 {
        return Err(given.fault("must span at least a metre").into());
    }
    Ok(ends)
}

fn numbers_by_name(given: &Argument, most: usize, range: &RangeInclusive<f64>) -> Result<Checked> {
    let table = given.value.as_table().filter(|table| table.raw_len() == 0);
    let table = table.ok_or_else(|| {
        let fix = format!("write it like `{} = {{ trails = 2 }}`", given.key);
        given.fault("must give metres for each name").with_fix(fix)
    })?;
    let names = sandbox::ordered_keys(given.lua, table)?;
    if names.raw_len() > most {
        return Err(given.fault(format_args!("may list at most {most} things")).into());
    }
    let entry = |name: Result<Value>| {
        let name = given.with_value(name?);
        let reference = name.reference()?;
        let number = given.with_value(table.raw_get(&name.value)?).number(range.clone())?;
        Ok(Checked::List(vec![Checked::Name(reference), Checked::Number(number)]))
    };
    names.sequence_values().map(entry).collect::<Result<_>>().map(Checked::List)
}

//! Reads one value that a mod gave, and says what is wrong with it.

use super::fields::FieldValue;
use super::handles::{ErosionHandle, SitesValue};
use super::vec::VecValue;
use crate::blueprint::Color;
use crate::blueprint::registry::{Expr, FieldArg, Op, Reference};
use crate::field::Interval;
use crate::grid::is_in_world;
use crate::lua::host::Host;
use crate::lua::package::Package;
use crate::lua::sandbox;
use crate::source::{Place, Report, either};
use glam::DVec3;
use mlua::{Error, Function, Lua, Result, Table, Value};
use std::{ops::RangeInclusive, rc::Rc};

const LONGEST_TEXT: usize = 1000;
const MOST_NAMES: usize = 256;

/// Who wrote a value, and where. Names and files in it are that mod's.
#[derive(Clone)]
pub struct Origin {
    pub package: Rc<Package>,
    pub place: Place,
}

impl Origin {
    /// The line that is running, in the mod on whose behalf it runs.
    pub fn here(lua: &Lua) -> std::result::Result<Self, Report> {
        let place = sandbox::current_line(lua).ok_or_else(|| Report::error("this must be called from a mod's file"))?;
        Ok(Self { package: Host::of(lua).current(), place })
    }

    pub fn reference(&self, name: String) -> Reference {
        Reference { name, from: self.package.name.clone(), place: self.place.clone() }
    }
}

/// An argument, the value of a spec's key, or an item in one of those.
#[derive(Clone)]
pub struct Argument<'a> {
    pub lua: &'a Lua,
    pub value: Value,
    pub key: &'static str,
    /// The function that it was given to.
    pub callee: &'static str,
    /// Where it was written, or None if that is the line that is running.
    pub written: Option<Origin>,
    /// Its position in a list, from 1.
    item: Option<usize>,
}

impl<'a> Argument<'a> {
    pub fn new(lua: &'a Lua, value: Value, key: &'static str, callee: &'static str, written: Option<Origin>) -> Self {
        Self { lua, value, key, callee, written, item: None }
    }

    /// Another value, to be blamed on the same key.
    pub fn with_value(&self, value: Value) -> Self {
        Self { value, ..self.clone() }
    }

    pub fn origin(&self) -> std::result::Result<Origin, Report> {
        self.written.clone().map_or_else(|| Origin::here(self.lua), Ok)
    }

    /// An error at its line, of the form "`key` in `callee` COMPLAINT".
    pub fn fault(&self, complaint: impl std::fmt::Display) -> Report {
        let item = self.item.map(|item| format!("item {item} of ")).unwrap_or_default();
        let report = Report::error(format!("{item}`{}` in `{}` {complaint}", self.key, self.callee));
        Report { place: self.origin().ok().map(|origin| origin.place), ..report }.narrowed_to(self.key)
    }

    /// An error of the form "`key` in `callee` must be WANTED, not VALUE".
    pub fn must_be(&self, wanted: &str) -> Report {
        let report = self.fault(format_args!("must be {wanted}, not {}", described(&self.value)));
        match &self.value {
            Value::String(text) if text.to_str().is_ok_and(|text| text.trim().parse::<f64>().is_ok()) => {
                report.with_fix("write numbers without quotes")
            }
            Value::Boolean(_) if wanted.contains("field") => report
                .with_fix("`==`, `and`, `or` and `not` do not work on fields: use `:above`, `:below` and `loam.mix`"),
            _ => report,
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        self.value.as_number().or(self.value.as_integer().map(|whole| whole as f64))
    }

    /// A number, even if it is not finite.
    pub fn any_number(&self) -> Result<f64> {
        self.as_number().ok_or_else(|| self.must_be("a number").into())
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64> {
        let wanted = || match (*range.start(), *range.end()) {
            (f64::MIN, f64::MAX) => "a finite number".into(),
            (low, high) => format!("a number from {low} to {high}"),
        };
        self.as_number().filter(|number| range.contains(number)).ok_or_else(|| self.must_be(&wanted()).into())
    }

    pub fn finite(&self) -> Result<f64> {
        self.number(f64::MIN..=f64::MAX)
    }

    pub fn float(&self, range: RangeInclusive<f64>) -> Result<f32> {
        Ok(self.number(range)? as f32)
    }

    /// A whole number, which may come as a float such as `8 / 2`.
    pub fn whole(&self, range: RangeInclusive<u32>) -> Result<u32> {
        let whole = self.as_number().filter(|number| (number - number.round()).abs() < 1e-9 && *number > -0.5);
        let wanted = || format!("a whole number from {} to {}", range.start(), range.end());
        whole
            .map(|whole| whole.round() as u32)
            .filter(|whole| range.contains(whole))
            .ok_or_else(|| self.must_be(&wanted()).into())
    }

    /// A seed, in which every bit of a number counts. `2` and `2.0` are the same.
    pub fn seed(&self) -> Result<i64> {
        let of_float = |number: f64| match number as i64 {
            whole if whole as f64 == number => whole,
            _ => number.to_bits().cast_signed(),
        };
        self.value.as_integer().map_or_else(|| self.finite().map(of_float), Ok)
    }

    pub fn boolean(&self) -> Result<bool> {
        self.value.as_boolean().ok_or_else(|| self.must_be("true or false").into())
    }

    pub fn text(&self) -> Result<String> {
        match self.value.as_string() {
            Some(text) if text.as_bytes().len() > LONGEST_TEXT => Err(self.fault("is longer than 1,000 bytes").into()),
            Some(text) => Ok(text.to_string_lossy()),
            None => Err(self.must_be("a string").into()),
        }
    }

    pub fn function(&self) -> Result<Function> {
        self.value.as_function().cloned().ok_or_else(|| self.must_be("a function").into())
    }

    /// The position among `words` of the one that it is.
    pub fn choice(&self, words: &[&str]) -> Result<usize> {
        let given = self.text().unwrap_or_default();
        let chosen = words.iter().position(|&word| word == given);
        chosen.ok_or_else(|| self.must_be(&either(words)).suggesting(&given, words.iter().copied()).into())
    }

    pub fn color(&self) -> Result<Color> {
        let text = self.text().unwrap_or_default();
        let digits = text
            .strip_prefix('#')
            .and_then(|hex| hex.chars().map(|c| Some(c.to_digit(16)? as u8)).collect::<Option<Vec<_>>>());
        match digits.as_deref() {
            Some(&[red, green, blue]) => Ok(Color([red, green, blue].map(|digit| digit * 17))),
            Some(digits @ [_, _, _, _, _, _]) => Ok(Color([0, 2, 4].map(|at| digits[at] * 16 + digits[at + 1]))),
            _ => Err(self
                .must_be("a colour")
                .with_fix("write it as \"#rrggbb\" or \"#rgb\", such as \"#5c9e3a\"")
                .into()),
        }
    }

    /// A field, or a number as one.
    pub fn field(&self) -> Result<Expr> {
        let field = || self.value.as_userdata()?.borrow::<FieldValue>().ok().map(|field| field.0);
        let number = self.as_number().map(|number| Expr::Number(number as f32));
        number.or_else(field).ok_or_else(|| self.must_be("a field or a number").into())
    }

    /// As [`Self::field`], but a plain number must be in a range.
    pub fn field_within(&self, range: RangeInclusive<f64>) -> Result<Expr> {
        self.as_number().map(|_| self.number(range)).transpose()?;
        self.field()
    }

    /// Calls it as a function of `given`. Its result must be a field, and is blamed on the same key.
    pub fn field_from(&self, given: Value) -> Result<Self> {
        let result = sandbox::call(self.lua, &self.function()?, given)?.pop_front();
        let result = self.with_value(result.unwrap_or(Value::Nil));
        result
            .field()
            .map_err(|_| result.must_be("a function that returns a field").with_fix("end it with `return`"))?;
        Ok(result)
    }

    /// A field that a definition takes.
    pub fn field_arg(&self) -> Result<FieldArg> {
        Ok(self.take_field(self.field()?)?)
    }

    /// Takes an expression for a definition, as if it had been given here.
    pub fn take_field(&self, expr: Expr) -> std::result::Result<FieldArg, Report> {
        Host::of(self.lua).with_registry(|registry| registry.note_use(expr))?;
        Ok(FieldArg { expr, key: self.key, place: self.origin()?.place })
    }

    /// A table with the keys 1 to n and no others.
    pub fn sequence(&self, lengths: RangeInclusive<usize>, wanted: &str) -> Result<Table> {
        let table = self.value.as_table().ok_or_else(|| self.must_be(wanted))?;
        let length = table.raw_len();
        if length <= *lengths.end() && table.pairs::<Value, Value>().take(length + 1).count() != length {
            return Err(self.fault(format_args!("must be {wanted}, with no named keys and no gaps")).into());
        }
        match length {
            _ if lengths.contains(&length) => Ok(table.clone()),
            _ if lengths.start() == lengths.end() || length < *lengths.start() => {
                Err(self.fault(format_args!("must be {wanted}, but has {length} items")).into())
            }
            _ => Err(self.fault(format_args!("has {length} items, and the limit is {}", lengths.end())).into()),
        }
    }

    pub fn list<T>(
        &self,
        lengths: RangeInclusive<usize>,
        wanted: &str,
        read: impl Fn(&Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let table = self.sequence(lengths, wanted)?;
        let item = |item| read(&Self { item: self.item.or(Some(item)), ..self.with_value(table.raw_get(item)?) });
        (1..=table.raw_len()).map(item).collect()
    }

    pub fn array<T, const N: usize>(&self, wanted: &str, read: impl Fn(&Self) -> Result<T>) -> Result<[T; N]> {
        self.list(N..=N, wanted, read)?.try_into().map_err(|_| self.must_be(wanted).into())
    }

    /// `{low, high}`, in which `math.huge` leaves an end open.
    pub fn range(&self) -> Result<Interval> {
        let end = |end: &Self| {
            end.as_number().filter(|end| !end.is_nan()).ok_or_else(|| Error::from(end.must_be("a number")))
        };
        let [low, high] = self.array("a range `{low, high}`", end)?;
        if low > high {
            let report = self.fault(format_args!("runs backwards, from {low} to {high}"));
            return Err(report.with_fix("write the lower end first").into());
        }
        Ok(Interval::new(low as f32, high as f32))
    }

    /// Any three numbers: a vec, `{x, y, z}` or `{x = , y = , z = }`.
    pub fn vector(&self) -> Result<DVec3> {
        if let Some(vector) = self.value.as_userdata().and_then(|data| data.borrow::<VecValue>().ok()) {
            return Ok(vector.0);
        }
        match self.value.as_table() {
            Some(table) if table.raw_len() == 0 && table.raw_get::<Value>("x")? != Value::Nil => {
                let axis = |name| self.with_value(table.raw_get(name)?).any_number();
                Ok(DVec3::new(axis("x")?, axis("y")?, axis("z")?))
            }
            _ => self.array("`{x, y, z}` or a `loam.vec`", Self::any_number).map(DVec3::from_array),
        }
    }

    pub fn position(&self) -> Result<DVec3> {
        match self.vector()? {
            at if !at.is_finite() => Err(self.fault(format_args!("is not finite: {at}")).into()),
            at if !is_in_world(at) => Err(self.fault("is over 1,000,000 km from the origin").into()),
            at => Ok(at),
        }
    }

    /// One number for all three axes, or one for each.
    pub fn size(&self, range: RangeInclusive<f64>) -> Result<DVec3> {
        if self.as_number().is_some() {
            return self.number(range).map(DVec3::splat);
        }
        let [x, y, z] =
            self.vector()?.to_array().map(|side| self.with_value(Value::Number(side)).number(range.clone()));
        Ok(DVec3::new(x?, y?, z?))
    }

    /// A name, or what the call that defined it returned.
    pub fn reference(&self) -> Result<Reference> {
        let origin = self.origin()?;
        let Some(data) = self.value.as_userdata() else {
            return if self.value.is_string() {
                Ok(origin.reference(self.text()?))
            } else {
                Err(self.must_be("a name").into())
            };
        };
        if let Ok(erosion) = data.borrow::<ErosionHandle>() {
            return Ok(origin.reference(erosion.0.clone()));
        }
        let name = Host::of(self.lua).try_registry(|registry| {
            Ok(match (data.borrow::<SitesValue>(), self.field()) {
                (Ok(sites), _) => Some(registry[sites.0].name.clone()),
                (_, Ok(Expr::Node(index))) => match &registry.nodes()[index].op {
                    Op::Weight(biome) => Some(registry[*biome].name.clone()),
                    Op::Published(reference) => Some(reference.name.clone()),
                    _ => None,
                },
                _ => None,
            })
        })?;
        name.map(|name| origin.reference(name)).ok_or_else(|| self.must_be("a name").into())
    }

    /// A name or a list of them.
    pub fn references(&self) -> Result<Vec<Reference>> {
        let references = match self.value.is_table() {
            true => self.list(1..=MOST_NAMES, "a name or a list of names", Self::reference)?,
            false => vec![self.reference()?],
        };
        sandbox::hold(
            self.lua,
            references.iter().map(|reference| size_of::<Reference>() + reference.name.len()).sum(),
        )?;
        Ok(references)
    }
}

/// A value as the end of "must be this, not ...".
pub fn described(value: &Value) -> String {
    match value {
        Value::Nil => "nil".into(),
        Value::Boolean(_) | Value::Integer(_) | Value::Number(_) => shown_key(value),
        Value::String(_) => format!("\"{}\"", shown_key(value)),
        Value::UserData(data) => {
            format!("a {}", data.type_name().map_or("value".into(), |name| name.to_string_lossy()))
        }
        other => format!("a {}", other.type_name()),
    }
}

/// A table's key as text, cut short.
pub fn shown_key(key: &Value) -> String {
    match key {
        Value::String(text) => String::from_utf8_lossy(&text.as_bytes()[..text.as_bytes().len().min(80)]).into(),
        Value::Boolean(boolean) => boolean.to_string(),
        Value::Integer(whole) => whole.to_string(),
        Value::Number(number) if number.abs() < 1e16 && number.abs() > 1e-6 => number.to_string(),
        Value::Number(number) => format!("{number:?}"),
        other => described(other),
    }
}

//! Values that a mod lets its users choose.

use super::argument::Argument;
use super::call::Call;
use super::definitions::new_name;
use crate::blueprint::{Kind, Names, split_name};
use crate::lua::sandbox;
use crate::source::{Place, Report, either, harmless};
use mlua::{Result, Value};
use std::fmt;

/// A call of `loam.setting`.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// The full name, `mod:name`.
    pub name: String,
    pub place: Place,
    pub value: SettingValue,
    pub default: SettingValue,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub step: Option<f64>,
    /// If there are any, the value is one of them.
    pub choices: Vec<SettingValue>,
    pub description: Option<String>,
}

/// It displays as `--set` takes it.
#[derive(Clone, Debug, PartialEq)]
pub enum SettingValue {
    Number(f64),
    Boolean(bool),
    Text(String),
}

impl fmt::Display for SettingValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Boolean(boolean) => boolean.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl Setting {
    /// The value that some typed text stands for, or what this setting takes instead.
    fn parse(&self, text: &str) -> std::result::Result<SettingValue, String> {
        let value = match self.default {
            SettingValue::Text(_) => Some(SettingValue::Text(text.into())),
            SettingValue::Number(_) => text.trim().parse().ok().map(SettingValue::Number),
            SettingValue::Boolean(_) => match &*text.trim().to_lowercase() {
                "true" | "yes" | "on" | "1" => Some(SettingValue::Boolean(true)),
                "false" | "no" | "off" | "0" => Some(SettingValue::Boolean(false)),
                _ => None,
            },
        };
        value.filter(|value| self.allows(value)).ok_or_else(|| self.allowed())
    }

    fn allows(&self, value: &SettingValue) -> bool {
        let range = self.min.unwrap_or(f64::MIN)..=self.max.unwrap_or(f64::MAX);
        let in_range = if let SettingValue::Number(number) = value { range.contains(number) } else { true };
        in_range && (self.choices.is_empty() || self.choices.contains(value))
    }

    fn allowed(&self) -> String {
        match (&self.default, self.min, self.max) {
            _ if !self.choices.is_empty() => either(&self.choices),
            (SettingValue::Boolean(_), ..) => "true or false".into(),
            (_, Some(min), Some(max)) => format!("a number from {min} to {max}"),
            (_, Some(min), None) => format!("a number from {min} up"),
            (_, None, Some(max)) => format!("a number up to {max}"),
            (_, None, None) => "a number".into(),
        }
    }

    /// The last of these values that is meant for it.
    fn pick<'a>(&self, values: &'a [(String, String)]) -> Option<&'a (String, String)> {
        values.iter().rfind(|(name, _)| *name == self.name || name == split_name(&self.name).1)
    }
}

/// `loam.setting`.
pub fn declare(call: &Call) -> Result<Value> {
    let mut setting = read(call)?;
    let request = &call.host.request;
    if let Some((name, text)) = setting.pick(&request.set) {
        let refuse =
            |allowed| Report::error(format!("`--set {name}={text}`: the setting `{}` takes {allowed}", setting.name));
        // A mod's `pcall` must not hide a mistake on the command line.
        setting.value = setting.parse(text).map_err(|allowed| sandbox::stop(call.lua, refuse(allowed)))?;
    } else if let Some(value) = setting.pick(&request.remembered).and_then(|(_, text)| setting.parse(text).ok()) {
        setting.value = value;
    }
    call.host.try_registry(|registry| registry.declare(Kind::Setting, &setting.name, &setting.place))?;
    sandbox::hold(call.lua, setting.choices.iter().map(|choice| 32 + choice.to_string().len()).sum())?;
    // Whole numbers print without a point, and serve as counts and keys. Large ones would wrap round in arithmetic.
    let value = match &setting.value {
        SettingValue::Number(number) if number.fract() == 0.0 && number.abs() < 1e9 => Value::Integer(*number as i64),
        SettingValue::Number(number) => Value::Number(*number),
        SettingValue::Boolean(boolean) => Value::Boolean(*boolean),
        SettingValue::Text(text) => call.lua.pack(text.as_str())?,
    };
    call.host.record.settings.lock().push(setting);
    Ok(value)
}

fn read(call: &Call) -> Result<Setting> {
    let name = new_name(&call.argument(0))?;
    let keys = call.argument(1).keys("loam.SettingSpec")?;
    let choices = keys.list("choices", |choices| choices.list(1..=256, "a list of values", value))?;
    let min = keys.read("min", Argument::finite)?;
    let fallback = choices.first().cloned().or(min.map(SettingValue::Number));
    let default = keys.read("default", value)?.or(fallback).ok_or_else(|| keys.lacks(&["default"]))?;
    if !matches!(default, SettingValue::Number(_)) {
        ["min", "max", "step"].into_iter().try_for_each(|key| keys.refuse(key, "with a number as the default"))?;
    }
    if choices.iter().any(|choice| std::mem::discriminant(choice) != std::mem::discriminant(&default)) {
        return Err(keys.need("choices")?.fault("must all be of the default's type").into());
    }
    let setting = Setting {
        name,
        place: call.origin()?.place,
        value: default.clone(),
        default,
        min,
        max: keys.read("max", Argument::finite)?,
        step: keys.number("step", 1e-9..=1e9)?,
        choices,
        description: keys.read("description", Argument::text)?.map(|text| harmless(&text).into()),
    };
    if setting.min.zip(setting.max).is_some_and(|(min, max)| min > max) {
        return Err(keys.need("min")?.fault("is more than `max`").into());
    }
    if !setting.allows(&setting.default) {
        return Err(keys.get("default").unwrap_or(keys.whole.clone()).must_be(&setting.allowed()).into());
    }
    Ok(setting)
}

fn value(given: &Argument) -> Result<SettingValue> {
    match given.value {
        Value::Boolean(boolean) => Ok(SettingValue::Boolean(boolean)),
        Value::String(_) => given.text().map(SettingValue::Text),
        _ => given
            .finite()
            .map(SettingValue::Number)
            .map_err(|_| given.must_be("a number, a boolean or a string").into()),
    }
}

/// Checks that each `--set` named exactly one setting.
pub fn check_set(set: &[(String, String)], names: &Names) -> std::result::Result<(), Report> {
    set.iter().try_for_each(|(name, text)| {
        let prefixed =
            |report: Report| Report { message: format!("`--set {name}={text}`: {}", report.message), ..report };
        names.resolve(&[Kind::Setting], name, "").map(drop).map_err(prefixed)
    })
}

//! `loam.setting`: values that a mod lets its users choose. They are settled while the mod runs, so none is lowered.

use super::KindInfo;
use crate::blueprint::schema::{FromValue, Value, keys};
use crate::blueprint::split_name;
use crate::source::{Place, either};
use std::fmt;

pub const KIND: KindInfo = KindInfo {
    instead_of_override: Some("set it with `--set name=value`, or with its control"),
    ..KindInfo::new("setting")
};

keys! {
    pub struct SettingKeys as "loam.SettingSpec" {
        /// Without it, the first choice, or else `min`.
        default: Option<SettingValue> = scalar().optional(),
        /// The least value allowed.
        min: Option<f64> = number(FINITE).optional(),
        /// The greatest value allowed.
        max: Option<f64> = number(FINITE).optional(),
        /// How far the control moves at a time.
        step: Option<f64> = number(1e-9..=1e9).optional(),
        /// The only values allowed.
        choices: Vec<SettingValue> = list(256, "a list of values", scalar()).or_empty(),
        /// Shown beside the control.
        description: Option<String> = text().optional(),
    }
}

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

impl FromValue for SettingValue {
    fn from_value(value: Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(number),
            Value::Boolean(boolean) => Self::Boolean(boolean),
            Value::Text(text) => Self::Text(text),
            other => other.mismatch(),
        }
    }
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
    pub(crate) fn parse(&self, text: &str) -> Result<SettingValue, String> {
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

    pub(crate) fn allows(&self, value: &SettingValue) -> bool {
        let range = self.min.unwrap_or(f64::MIN)..=self.max.unwrap_or(f64::MAX);
        let in_range = if let SettingValue::Number(number) = value { range.contains(number) } else { true };
        in_range && (self.choices.is_empty() || self.choices.contains(value))
    }

    /// What it takes, as the end of "must be ...".
    pub(crate) fn allowed(&self) -> String {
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
    pub(crate) fn pick<'a>(&self, values: &'a [(String, String)]) -> Option<&'a (String, String)> {
        values.iter().rfind(|(name, _)| *name == self.name || name == split_name(&self.name).1)
    }
}

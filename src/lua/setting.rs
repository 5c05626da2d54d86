//! Values that a mod lets its users choose.

use crate::source::Place;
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

//! `loam.setting`: reads its spec, and finds its value among those of the request.

use super::call::Invocation;
use super::definitions::new_name;
use crate::blueprint::kinds::setting::SettingKeys;
use crate::blueprint::schema::Keys;
use crate::blueprint::{Kind, Names, Setting, SettingValue};
use crate::lua::sandbox;
use crate::source::{Report, harmless};
use mlua::{Result, Value};

pub fn declare(call: &Invocation) -> Result<Value> {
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

fn read(call: &Invocation) -> Result<Setting> {
    let name = new_name(&call.argument(0))?;
    let table = call.argument(1).spec_table(SettingKeys::schema())?;
    let SettingKeys { default, min, max, step, choices, description } = table.keys()?;
    let fallback = choices.first().cloned().or(min.map(SettingValue::Number));
    let default = default.or(fallback).ok_or_else(|| table.lacks(&["default"]))?;
    if !matches!(default, SettingValue::Number(_)) {
        ["min", "max", "step"].into_iter().try_for_each(|key| table.refuse(key, "with a number as the default"))?;
    }
    if choices.iter().any(|choice| std::mem::discriminant(choice) != std::mem::discriminant(&default)) {
        return Err(table.argument("choices").fault("must all be of the default's type").into());
    }
    if min.zip(max).is_some_and(|(min, max)| min > max) {
        return Err(table.argument("min").fault("is more than `max`").into());
    }
    let place = call.origin()?.place;
    let description = description.map(|text| harmless(&text).into());
    let setting = Setting { name, place, value: default.clone(), default, min, max, step, choices, description };
    if !setting.allows(&setting.default) {
        return Err(table.get("default").unwrap_or(table.whole.clone()).must_be(&setting.allowed()).into());
    }
    Ok(setting)
}

/// Checks that each `--set` named exactly one setting.
pub fn check_set(set: &[(String, String)], names: &Names) -> std::result::Result<(), Report> {
    set.iter().try_for_each(|(name, text)| {
        let prefixed =
            |report: Report| Report { message: format!("`--set {name}={text}`: {}", report.message), ..report };
        names.resolve(&[Kind::Setting], name, "").map(drop).map_err(prefixed)
    })
}

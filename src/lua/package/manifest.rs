//! `mod.toml`.

use super::Dependency;
use crate::source::{Place, Report, SourceFile, either, pasted_text_fix};
use std::{ops::Range, sync::Arc};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const KEYS: [&str; 4] = ["description", "version", "depends", "optional"];
const MOST_DEPENDENCIES: usize = 256;

/// Checks the file, and gives its dependencies. `description` and `version` are for people who read it.
pub fn parse(file: &Arc<SourceFile>) -> Result<Vec<Dependency>, Report> {
    let table = DeTable::parse(&file.text).map_err(|error| {
        let report = Report::error(format!("this is not valid TOML: {}", error.message()));
        let place = place(file, error.span().unwrap_or_default());
        Report { fix: pasted_text_fix(place.text()).map(String::from), ..report.at(&place) }
    })?;
    let mut depends = Vec::new();
    for (key, value) in table.get_ref() {
        let at = place(file, key.span());
        let key = key.get_ref().as_ref();
        match key {
            "description" | "version" => _ = text(file, key, value)?,
            "depends" | "optional" => depends.extend(dependencies(file, key, value)?),
            "name" => {
                let report = Report::error("`name` is not a key of mod.toml").at(&at);
                return Err(report.with_fix("leave it out: a mod has the name of its folder"));
            }
            _ => {
                let report = Report::error(format!("`{key}` is not a key of mod.toml")).at(&at);
                return Err(report.with_fix(format!("use {}", either(KEYS))).suggesting(key, KEYS));
            }
        }
    }
    Ok(depends)
}

/// What the mod says of itself, if the file can be read that far.
pub fn description(file: &SourceFile) -> Option<String> {
    let table = DeTable::parse(&file.text).ok()?;
    Some(table.get_ref().get("description")?.get_ref().as_str()?.to_owned())
}

fn place(file: &Arc<SourceFile>, span: Range<usize>) -> Place {
    let line = file.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() as u32 + 1;
    Place { file: file.clone(), line }
}

/// A string, or a number as it was typed, as in `version = 1.10`.
fn text(file: &Arc<SourceFile>, key: &str, value: &Spanned<DeValue>) -> Result<String, Report> {
    match value.get_ref() {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Integer(_) | DeValue::Float(_) => Ok(file.text[value.span()].into()),
        _ => Err(Report::error(format!("`{key}` takes text in quotes")).at(&place(file, value.span()))),
    }
}

fn dependencies(file: &Arc<SourceFile>, key: &str, value: &Spanned<DeValue>) -> Result<Vec<Dependency>, Report> {
    let names = match value.get_ref() {
        DeValue::Array(names) => &names[..],
        _ => std::slice::from_ref(value),
    };
    if names.len() > MOST_DEPENDENCIES {
        return Err(Report::error(format!("`{key}` may list at most 256 mods")).at(&place(file, value.span())));
    }
    let dependency = |value: &Spanned<DeValue>| {
        let place = place(file, value.span());
        let is_name = |name: &String| !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\', ':']);
        match text(file, key, value).ok().map(|name| name.trim().to_owned()).filter(is_name) {
            Some(name) => Ok(Dependency { name, optional: key == "optional", place }),
            None => Err(Report::error(format!("`{key}` takes a list of mods' names, not paths or anything else"))
                .at(&place)
                .with_fix(format!("write it like `{key} = [\"meadows\"]`"))),
        }
    };
    names.iter().map(dependency).collect()
}

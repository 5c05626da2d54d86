//! `docs/reference.md`.

use crate::lua::manual::{Class, Item, Member, Signature, manual};

const HEAD: &str = "# Lua reference

<!-- Made from scripts/definitions and the keys declared in src. To write it again: LOAM_BLESS=1 cargo test --lib manual -->

All that a mod can say. The [tutorial](tutorial.md) shows it in use, [the standard library](library.md) has ready-made
land and plants, and [limits](limits.md) lists the largest values. A key in **bold** must be given.
";

pub fn markdown() -> String {
    let block = |item: &Item| match item {
        Item::Prose(text) => text.clone(),
        Item::Function(function) => function_block(function),
        Item::Class(class) => class_block(class),
    };
    let blocks: Vec<_> = manual().items.iter().map(block).filter(|block| !block.is_empty()).collect();
    format!("{HEAD}\n{}\n", blocks.join("\n\n"))
}

fn function_block(function: &Signature) -> String {
    let mut parts = vec![format!("### `{}`", function.usage()), function.about.clone()];
    let noted = function.parameters.iter().filter(|parameter| !parameter.about.is_empty());
    let mut notes: Vec<_> = noted.map(|parameter| format!("- `{}`: {}", parameter.name, parameter.about)).collect();
    let result = function.result.filter(|result| !result.about.is_empty());
    notes.extend(result.map(|result| format!("- The result: {}", result.about)));
    parts.extend((!notes.is_empty()).then(|| notes.join("\n")));
    parts.join("\n\n")
}

fn class_block(class: &Class) -> String {
    if class.keys.is_empty() || class.name == "loam.Vec" {
        return String::new();
    }
    let row = |key: &Member| {
        let name = match class.name {
            "loam" => format!("`loam.{}`", key.name),
            spec if spec.ends_with("Spec") && !key.optional => format!("**`{}`**", key.name),
            _ => format!("`{}`", key.name),
        };
        format!("| {name} | {} | {} |", in_words(key.lua_type), key.about)
    };
    let rows: Vec<_> = class.keys.iter().map(row).collect();
    let inherited = class.parent.filter(|parent| !manual().keys(parent).is_empty()).map(|parent| {
        let names: Vec<_> = manual().keys(parent).iter().map(|key| format!("`{}`", key.name)).collect();
        format!("\n\nAlso {}.", names.join(", "))
    });
    let about = if class.about.is_empty() { String::new() } else { format!("{}\n\n", class.about) };
    format!("{about}| key | type | meaning |\n|---|---|---|\n{}{}", rows.join("\n"), inherited.unwrap_or_default())
}

/// A LuaLS type for people.
fn in_words(kind: &str) -> String {
    let word = |kind: &str| match kind.trim_start_matches("loam.") {
        "Value" => "field".into(),
        "Color" => "colour".into(),
        "Biomes" => "biome or list".into(),
        literal if literal.starts_with('"') || literal == "false" => format!("`{literal}`"),
        other => other.trim_end_matches("Spec").to_lowercase(),
    };
    match kind {
        _ if kind.starts_with("fun(") => "function".into(),
        _ if kind.starts_with("table<") => "table".into(),
        _ if kind.starts_with('(') => "list".into(),
        _ => kind
            .split('|')
            .map(|kind| if kind.ends_with("[]") { "list".into() } else { word(kind) })
            .collect::<Vec<_>>()
            .join(", "),
    }
}

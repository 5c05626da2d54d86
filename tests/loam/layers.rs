//! A module imports only from lower rows.

use crate::harness::{files_under, repository};
use std::fs;

const ROWS: [&[&str]; 12] = [
    &["source", "grid", "cancel"],
    &["field"],
    &["region"],
    &["blueprint", "edit"],
    &["terrain"],
    &["mesh", "player"],
    &["sim"],
    &["lua", "save", "stream", "gpu"],
    &["export", "live", "render"],
    &["ui"],
    &["app"],
    &["cli", "api"],
];

/// Outside crates that only some modules may name.
const CONFINED: [(&str, &[&str]); 8] = [
    ("clap", &["cli"]),
    ("winit", &["app"]),
    ("mlua", &["lua"]),
    ("rusqlite", &["save"]),
    ("notify", &["live"]),
    ("wgpu", &["gpu", "render", "app"]),
    ("egui", &["ui", "app"]),
    ("anyhow", &["app", "cli"]),
];

fn row(module: &str) -> Option<usize> {
    ROWS.iter().position(|row| row.contains(&module))
}

/// The module, place and text of each line of code. Tests are left out: they may load mods from any row.
fn code() -> Vec<(String, String, String)> {
    let source = repository().join("src");
    let mut lines = Vec::new();
    for path in files_under(&source, "rs") {
        let name = path.strip_prefix(&source).unwrap();
        if name.iter().count() > 1 && !name.iter().any(|part| part.to_str().unwrap().contains("tests")) {
            let module = name.iter().next().unwrap().to_str().unwrap();
            let text = fs::read_to_string(&path).unwrap();
            let shipped = text.lines().zip(1..).take_while(|(line, _)| !line.ends_with("mod tests {"));
            for (line, number) in shipped.filter(|(line, _)| !line.trim_start().starts_with("//")) {
                lines.push((module.to_owned(), format!("src/{}:{number}", name.display()), line.to_owned()));
            }
        }
    }
    assert!(lines.len() > 1000);
    lines
}

#[test]
fn modules_import_only_from_lower_rows() {
    let mut faults = Vec::new();
    for (module, place, line) in code() {
        let own = row(&module).unwrap_or_else(|| panic!("{module} is in no row"));
        for path in line.split("crate::").skip(1) {
            // An import in braces names no module here, and so fails too.
            let used = path.split(|letter: char| !letter.is_alphanumeric()).next().unwrap();
            if used != module && row(used).is_none_or(|row| row >= own) {
                faults.push(format!("{place}: {}", line.trim()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn outside_crates_stay_in_their_modules() {
    let strays = code().into_iter().filter(|(module, _, line)| {
        CONFINED.iter().any(|(name, users)| line.contains(&format!("{name}::")) && !users.contains(&module.as_str()))
    });
    assert_eq!(strays.map(|(_, place, _)| place).collect::<Vec<_>>(), [""; 0]);
}

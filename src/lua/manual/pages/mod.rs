//! The files that are made from the manual, and tests that they are up to date.
//!
//! `LOAM_BLESS=1 cargo test --lib manual` writes them again.

mod limits;
mod reference;
mod specs;

use std::path::Path;

/// Compares a file with what `expected` makes of its present text, or writes that.
fn check(path: &str, expected: impl Fn(&str) -> String) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    let written = std::fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
    let expected = expected(&written);
    if written != expected {
        assert!(
            std::env::var_os("LOAM_BLESS").is_some(),
            "{path} is stale; run `LOAM_BLESS=1 cargo test --lib manual`"
        );
        std::fs::write(file, expected).unwrap();
    }
}

#[test]
fn the_reference_is_up_to_date() {
    check("docs/reference.md", |_| reference::markdown());
}

#[test]
fn the_limits_page_is_up_to_date() {
    check("docs/limits.md", limits::with_tables);
}

#[test]
fn the_editor_definitions_are_up_to_date() {
    check("scripts/definitions/specs.lua", |_| specs::lua());
}

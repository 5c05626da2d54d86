//! Every dependency, on every platform, may be built into a program that is offered as MIT OR Apache-2.0.

use crate::harness::repository;
use serde_json::Value;
use std::process::Command;

/// Licences that ask no more than that their notice is kept.
const PERMISSIVE: [&str; 11] = [
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "ISC",
    "MIT",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
];

/// These bind only the fonts that the README names, and not the program that holds them.
const FONTS: (&str, [&str; 2]) = ("epaint_default_fonts", ["OFL-1.1", "Ubuntu-font-1.0"]);

/// Whether the `allowed` licences are enough to meet an SPDX expression.
fn can_meet(expression: &str, allowed: &[&str]) -> bool {
    /// Reads up to the end, or to the bracket that closes it.
    fn choices<'a>(words: &mut impl Iterator<Item = &'a str>, allowed: &[&str]) -> bool {
        let mut is_met = false;
        let mut choice = None;
        while let Some(word) = words.next().filter(|&word| word != ")") {
            match word {
                "OR" => is_met |= choice.take() == Some(true),
                "AND" => {}
                // An exception only grants more.
                "WITH" => _ = words.next(),
                "(" => *choice.get_or_insert(true) &= choices(words, allowed),
                licence => *choice.get_or_insert(true) &= allowed.contains(&licence),
            }
        }
        is_met || choice == Some(true)
    }
    // Older crates write a slash for a choice.
    let spaced = expression.replace('/', " OR ").replace('(', " ( ").replace(')', " ) ");
    choices(&mut spaced.split_whitespace(), allowed)
}

#[test]
fn a_licence_expression_is_read_as_spdx_means_it() {
    for (expression, expected) in [
        ("GPL-2.0-only OR MIT", true),
        ("Unlicense/MIT", true),
        ("Apache-2.0 WITH LLVM-exception", true),
        ("(MIT OR GPL-3.0) AND Zlib", true),
        ("MIT OR Zlib AND GPL-3.0", true),
        ("(MIT OR Zlib) AND GPL-3.0", false),
        ("GPL-3.0 AND (MIT OR Zlib)", false),
        ("MPL-2.0", false),
        ("", false),
    ] {
        assert_eq!(can_meet(expression, &PERMISSIVE), expected, "{expression}");
    }
}

#[test]
#[ignore = "needs the crates of other platforms, which cargo downloads"]
fn the_licences_of_all_dependencies_agree_with_ours() {
    let arguments = ["metadata", "--locked", "--format-version", "1"];
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(repository()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    assert!(packages.iter().any(|package| package["name"] == "mlua"));
    let refuse = |package: &Value| {
        let name = package["name"].as_str().unwrap();
        let licence = package["license"].as_str().unwrap_or("none given");
        let allowed = [&PERMISSIVE[..], if name == FONTS.0 { &FONTS.1 } else { &[] }].concat();
        (!can_meet(licence, &allowed)).then(|| format!("{name}: {licence}"))
    };
    assert_eq!(packages.iter().filter_map(refuse).collect::<Vec<_>>(), [""; 0]);
}

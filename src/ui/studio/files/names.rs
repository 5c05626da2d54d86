//! The names that a mod's files may be given. A mod is passed round, so they must be good on every system.

use std::path::{Path, PathBuf};

/// The endings of the files that the editor opens and makes.
const TEXT_TYPES: [&str; 4] = ["lua", "toml", "md", "txt"];
/// The most bytes in one part of a path, on the common file systems.
const LONGEST_PART: usize = 255;

pub fn is_text(file: &Path) -> bool {
    file.extension().is_some_and(|ending| TEXT_TYPES.iter().any(|text| ending.eq_ignore_ascii_case(text)))
}

/// The path within a mod for a name as it was typed, or what is wrong with it.
///
/// `old` is the file that is to be renamed, if any. A name with no ending takes that file's, or else `.lua`.
pub fn checked_name(typed: &str, old: Option<&Path>) -> Result<PathBuf, String> {
    let typed = typed.trim().replace('\\', "/");
    if typed.starts_with(['/', '~']) || typed.split('/').any(|part| part == "..") {
        return Err("The file must stay inside the mod's folder.".into());
    }
    let mut file = typed.split('/').map(checked_part).collect::<Result<PathBuf, _>>()?;
    if file.extension().is_none() {
        file.set_extension(old.map_or("lua".as_ref(), |old| old.extension().unwrap_or_default()));
    }
    if old.is_none_or(is_text) && !is_text(&file) {
        return Err("The name must end in `.lua`, `.toml`, `.md` or `.txt`. For a subfolder, write `trees/oak`.".into());
    }
    let is_lua = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("lua"));
    if is_lua && file.to_string_lossy().strip_suffix(".lua").is_none_or(|stem| stem.contains('.')) {
        return Err("`require` finds only a name that ends in `.lua` and has no other dot.".into());
    }
    Ok(file)
}

fn checked_part(part: &str) -> Result<&str, String> {
    let is_barred =
        |letter: &char| letter.is_control() || crate::source::drives(*letter) || "<>:\"|?*".contains(*letter);
    let stem = part.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']
    );
    if part.is_empty() {
        Err("Give the file a name.".into())
    } else if let Some(letter) = part.chars().find(is_barred) {
        Err(format!("A name cannot have {letter:?} in it."))
    } else if part.starts_with(['.', ' ']) || part.ends_with(['.', ' ']) {
        Err("A name cannot begin or end with a dot or a space.".into())
    } else if is_device {
        Err(format!("Windows keeps the name `{stem}` for a device, so the mod would not work there."))
    } else if part.len() > LONGEST_PART {
        Err("That name is too long.".into())
    } else {
        Ok(part)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_takes_an_ending_and_may_have_folders() {
        for (typed, old, file) in [
            (" trees ", None, "trees.lua"),
            ("arbres\\chêne.lua", None, "arbres/chêne.lua"),
            ("notes.md", None, "notes.md"),
            ("maps/isle", Some("isle.png"), "maps/isle.png"),
            ("COPYING", Some("LICENSE"), "COPYING"),
        ] {
            assert_eq!(checked_name(typed, old.map(Path::new)), Ok(file.into()));
        }
    }

    #[test]
    fn a_bad_name_is_refused_with_its_reason() {
        let long = "a".repeat(300);
        for (typed, reason) in [
            ("", "Give the file a name"),
            ("trees/", "Give the file a name"),
            ("../out", "inside the mod's folder"),
            ("a\\..\\..\\out", "inside the mod's folder"),
            ("/out", "inside the mod's folder"),
            ("C:\\out", "':'"),
            ("a\tb", "'\\t'"),
            (".loam/a", "begin or end"),
            ("a /b", "begin or end"),
            ("aux.lua", "`AUX`"),
            ("trees.oak", "`trees/oak`"),
            ("trees.oak.lua", "no other dot"),
            ("trees.LUA", "ends in `.lua`"),
            (&long, "too long"),
        ] {
            let refusal = checked_name(typed, None).unwrap_err();
            assert!(refusal.contains(reason), "{typed}: {refusal}");
        }
    }
}

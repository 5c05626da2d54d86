//! Writes the folder of a new mod.

use super::{SCRIPTS, SHIPPED, refuse_reserved, shipped_mods};
use crate::blueprint::BASE;
use crate::source::{Report, either};
use include_dir::{Dir, DirEntry};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Tells the Lua language server where the API's definitions and the standard library are.
const EDITOR_SETTINGS: &str = r#"{
  "runtime.version": "Lua 5.4",
  "runtime.builtin": { "io": "disable", "os": "disable", "debug": "disable" },
  "workspace.library": [".loam"]
}
"#;

type Files = Vec<(PathBuf, &'static [u8])>;

/// Makes `folder` a small mod that runs, or a copy of the shipped mod `from`. It never overwrites, and the folder
/// appears whole or not at all.
pub fn create_mod(folder: &Path, from: Option<&str>) -> Result<(), Report> {
    let shown = folder.display();
    if folder.extension().is_some_and(|extension| extension == "lua") {
        return Err(Report::error(format!("`{shown}` would be a folder, not a Lua file")).with_fix("leave out `.lua`"));
    }
    if folder.file_name().is_some_and(|name| name == BASE) && from != Some(BASE) {
        return Err(Report::error("the name `base` is taken by the mod that every world starts with"));
    }
    refuse_reserved(&folder.file_name().unwrap_or_default().to_string_lossy())?;
    if folder.symlink_metadata().is_ok() {
        return Err(
            Report::error(format!("`{shown}` already exists, and is left as it is")).with_fix("choose another name")
        );
    }
    write_whole(folder, &files(from)?).map_err(|error| Report::error(format!("cannot create `{shown}`: {error}")))
}

fn write_whole(folder: &Path, files: &Files) -> io::Result<()> {
    let parent = std::path::absolute(folder)?.with_file_name("");
    fs::create_dir_all(&parent)?;
    let scratch = tempfile::Builder::new().prefix(".loam-").tempdir_in(parent)?;
    let staged = scratch.path().join("mod");
    for (path, contents) in files {
        fs::create_dir_all(staged.join(path).with_file_name(""))?;
        fs::write(staged.join(path), contents)?;
    }
    fs::rename(staged, folder)
}

fn files(from: Option<&str>) -> Result<Files, Report> {
    let mut files = Files::new();
    match from {
        None => gather(&SCRIPTS, "template", Path::new(""), &mut files),
        Some(name) if shipped_mods().contains(&name) => gather(&SHIPPED, name, Path::new(""), &mut files),
        Some(name) => {
            let report = Report::error(format!("no shipped mod is called `{name}`"));
            return Err(report.with_fix(format!("use {}", either(shipped_mods()))).suggesting(name, shipped_mods()));
        }
    }
    for part in ["definitions", "loam"] {
        gather(&SCRIPTS, part, &Path::new(".loam").join(part), &mut files);
    }
    files.push((".luarc.json".into(), EDITOR_SETTINGS.as_bytes()));
    Ok(files)
}

/// Adds all that lies under `folder` in a built-in tree, to be written under `target`.
fn gather(tree: &'static Dir, folder: &str, target: &Path, files: &mut Files) {
    let mut pending = Vec::from_iter(tree.get_dir(folder));
    while let Some(inner) = pending.pop() {
        for entry in inner.entries() {
            match entry {
                DirEntry::Dir(inner) => pending.push(inner),
                DirEntry::File(file) => {
                    files.extend(file.path().strip_prefix(folder).map(|path| (target.join(path), file.contents())));
                }
            }
        }
    }
}

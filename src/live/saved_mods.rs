//! Finding the mods that a save records, and saying when they are not those that a player would expect.

use crate::lua::{self, Request, shipped_mods};
use crate::save::{Contents, SavedMod, is_same_path};
use crate::source::Report;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// One of a save's mods, as things stand on the disk.
#[derive(Clone, Debug, PartialEq)]
pub struct ModChoice {
    pub name: String,
    /// What is asked for in its place: a path, or a shipped mod's name.
    pub given: PathBuf,
    /// The path in the save, if the mod is neither there nor beside the save.
    pub lost_at: Option<PathBuf>,
    /// Another mod of its name that is nearer, as in a copied project.
    pub nearer_copy: Option<PathBuf>,
}

impl ModChoice {
    pub(super) fn of(saved: &SavedMod, save: &Path) -> Self {
        let given = locate(saved, save);
        let lost_at = saved.path.clone().filter(|_| saved.on_disk(save).is_none());
        let nearer_copy = saved.nearer_copy(save).filter(|copy| !is_same_path(copy, &given));
        Self { name: saved.name.clone(), given, lost_at, nearer_copy }
    }
}

/// A request for a save's own mods.
pub(super) fn request(save: &Path, mods: &[SavedMod], dependencies: &[SavedMod]) -> Request {
    let found = |saved: &SavedMod| Some((saved.name.clone(), saved.on_disk(save).or(saved.path.clone())?));
    Request {
        mods: mods.iter().map(|saved| locate(saved, save)).collect(),
        found: dependencies.iter().filter_map(found).collect(),
        saved_in: Some(save.into()),
        ..Request::default()
    }
}

/// Where to look for a save's dependencies when it is given new mods.
pub(super) fn nearest(save: &Path, dependencies: &[SavedMod]) -> BTreeMap<String, PathBuf> {
    let found = |saved: &SavedMod| Some((saved.name.clone(), saved.nearer_copy(save).or_else(|| saved.on_disk(save))?));
    dependencies.iter().filter_map(found).collect()
}

/// What to ask for in place of a saved mod. One that is gone may have been a shipped mod read from a checkout.
fn locate(saved: &SavedMod, save: &Path) -> PathBuf {
    let missing = saved.path.clone().filter(|_| !shipped_mods().contains(&saved.name.as_str()));
    saved.on_disk(save).or(missing).unwrap_or_else(|| saved.name.clone().into())
}

/// A warning for each of a save's mods that has a stand-in, or that runs from afar though a copy of it is near.
pub(super) fn surprises(save: &Path, contents: &Contents, request: &Request) -> Vec<Report> {
    let loaded = lua::find_mods(request).unwrap_or_default();
    let command = || {
        let choices = contents.mods.iter().map(|saved| ModChoice::of(saved, save));
        play_command(save, &choices.map(|choice| choice.nearer_copy.unwrap_or(choice.given)).collect::<Vec<_>>())
    };
    let surprise = |saved: &SavedMod| {
        let SavedMod { name, path: Some(recorded) } = saved else { return None };
        let running = &loaded.iter().find(|info| info.name == *name)?.path;
        let lead = format!("the save {} has its mod `{name}` at `{}`", save.display(), recorded.display());
        if saved.on_disk(save).is_none() {
            let other =
                running.as_ref().map_or(format!("the shipped `{name}`"), |path| format!("`{}`", path.display()));
            let fix = format!("put the mod back, or beside the save. To settle on what is here, run: {}", command());
            return Some(Report::warning(format!("{lead}, which is gone, so {other} runs in its place")).with_fix(fix));
        }
        let copy = saved.nearer_copy(save).filter(|_| running.as_ref().is_some_and(|it| is_same_path(it, recorded)))?;
        let warning = Report::warning(format!("{lead}, so that one runs, and not `{}`", copy.display()));
        Some(warning.with_fix(format!("change the save's mods in the window's menu, or run: {}", command())))
    };
    contents.mods.iter().chain(&contents.dependencies).filter_map(surprise).collect()
}

/// The command line that plays a save. If mods are given, it makes them the save's own.
pub(super) fn play_command(save: &Path, mods: &[PathBuf]) -> String {
    let named: String = mods.iter().map(|given| format!("{} ", shell_word(given))).collect();
    format!("loam play {named}--save {}{}", shell_word(save), if mods.is_empty() { "" } else { " --keep-mods" })
}

/// A path as one word for this system's shells, which no command would take for a flag.
fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into_owned() };
    let is_plain = |c: char| c.is_alphanumeric() || "/._-:".contains(c) || cfg!(windows) && c == '\\';
    match text.chars().all(is_plain) {
        true => text,
        false if cfg!(windows) => format!("\"{text}\""),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_each_path_back_as_it_was() {
        for path in ["meadows", "my mods/it's \"here\".lua", "$HOME;*", "~"] {
            let script = format!("printf %s {}", shell_word(Path::new(path)));
            let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stdout), path);
        }
        assert_eq!(play_command(Path::new("-a b"), &["x".into()]), "loam play x --save './-a b' --keep-mods");
    }
}

//! The mods that a menu can offer.

use super::find::by_path;
use super::{Reader, manifest, shipped_mods};
use crate::blueprint::BASE;
use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// How many entries of a folder are looked at. The current folder may be any at all.
const MOST_ENTRIES: usize = 2000;

/// How many bytes of a loose Lua file are searched for a use of the API.
const SAMPLE: u64 = 64 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownMod {
    pub name: String,
    /// What to ask for: a shipped mod's name, or an absolute path.
    pub given: PathBuf,
    pub description: Option<String>,
    pub is_shipped: bool,
}

/// The shipped mods, then by name those in `./mods`, in the current folder and at the paths `used`. It reads the disk.
pub fn known_mods(used: impl IntoIterator<Item = PathBuf>) -> Vec<KnownMod> {
    known_mods_in(Path::new("."), used)
}

fn known_mods_in(current: &Path, used: impl IntoIterator<Item = PathBuf>) -> Vec<KnownMod> {
    let shipped = shipped_mods().into_iter().filter(|&name| name != BASE);
    let mut mods: Vec<_> = shipped.filter_map(|name| describe(name.into(), true)).collect();
    // A shipped mod's name already leads to its copy in `./mods`.
    let is_shadow = |path: &PathBuf| shipped_mods().iter().any(|&name| path.file_stem() == Some(name.as_ref()));
    let (shadows, in_mods): (Vec<_>, Vec<_>) = entries(&current.join("mods")).partition(is_shadow);
    // The files of a mod's own folder are its modules.
    let here = match current.join("init.lua").is_file() {
        true => vec![current.into()],
        false => entries(current).filter(|path| !path.is_file() || uses_the_api(path)).collect(),
    };
    let mut seen: HashSet<_> = shadows.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let own = in_mods.into_iter().chain(here).chain(used);
    let own = own.filter(|path| path.canonicalize().is_ok_and(|real| seen.insert(real)));
    mods.extend(own.filter_map(|path| describe(std::path::absolute(path).ok()?, false)));
    mods.sort_by_cached_key(|known| (!known.is_shipped, known.name.to_lowercase()));
    mods
}

/// The folders and Lua files in a folder that are not hidden.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten().take(MOST_ENTRIES);
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    shown
        .map(|entry| entry.path())
        .filter(|path| path.is_dir() || path.is_file() && path.extension() == Some("lua".as_ref()))
}

/// Tells a mod from a script for `loam run`, and from other programs' Lua.
fn uses_the_api(file: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(file).and_then(|file| file.take(SAMPLE).read_to_end(&mut start));
    read.is_ok() && String::from_utf8_lossy(&start).replace("loam.vec", "").contains("loam.")
}

fn describe(given: PathBuf, is_shipped: bool) -> Option<KnownMod> {
    let reader = Reader::default();
    let name = match by_path(&reader, &given) {
        Ok(package) => package.info.name,
        // Its `mod.toml` has a fault, which opening it will show.
        Err(report) if report.place.is_some() => given.file_name()?.to_string_lossy().into_owned(),
        Err(_) => return None,
    };
    let description = reader.sources().first().and_then(|file| manifest::description(file));
    Some(KnownMod { name, given, description, is_shipped })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_mods_are_listed_once_each_and_their_scripts_are_not() {
        let folder = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("project/mods/fjords/init.lua", ""),
            ("project/mods/fjords/mod.toml", "description = 'Deep water'"),
            ("project/mods/broken/init.lua", ""),
            ("project/mods/broken/mod.toml", "depends = "),
            ("project/mods/meadows/init.lua", ""),
            ("project/mods/notes.txt", "loam.layer"),
            ("project/Dunes.lua", "loam.layer('dunes', { height = 1 })"),
            ("project/survey.lua", "print(world:material(loam.vec(0, 0, 0)))"),
            ("project/valley/init.lua", ""),
            ("project/valley/trees.lua", "loam.scatter()"),
            ("project/pictures/cat.png", ""),
            ("elsewhere/atoll.lua", ""),
        ] {
            let path = folder.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let own = |current: &str, used: &[&str]| {
            let mods = known_mods_in(&folder.path().join(current), used.iter().map(|path| folder.path().join(path)));
            assert!(
                mods.iter().any(|known| known.is_shipped && known.name == "meadows" && known.description.is_some())
            );
            let line = |known: KnownMod| known.name + &known.description.map_or(String::new(), |it| format!(": {it}"));
            mods.into_iter().filter(|known| !known.is_shipped).map(line).collect::<Vec<_>>()
        };
        let used = ["elsewhere/atoll.lua", "elsewhere/gone.lua", "project/valley", "project/mods/meadows"];
        assert_eq!(own("project", &used), ["atoll", "broken", "Dunes", "fjords: Deep water", "valley"]);
        assert_eq!(own("project/valley", &[]), ["valley"]);
    }
}

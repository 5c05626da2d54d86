//! The folder of saves that `play` keeps unasked.

use super::{SavedMod, file, load};
use etcetera::BaseStrategy;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use xxhash_rust::xxh3::Xxh3;

const EXTENSION: &str = "loam";

/// A save as a menu shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub path: PathBuf,
    pub seed: u64,
    pub mods: Vec<SavedMod>,
    pub edits: u64,
    pub played: SystemTime,
}

fn folder() -> PathBuf {
    etcetera::choose_base_strategy().map_or_else(|_| std::env::temp_dir(), |home| home.data_dir()).join("loam/saves")
}

/// The save for a list of mods and a seed. Each mod is given as on the command line: a path, or a shipped mod's name.
pub fn default_path(mods: &[impl AsRef<Path>], seed: u64) -> PathBuf {
    let mut hash = Xxh3::new();
    let mut title = String::new();
    for given in mods.iter().map(AsRef::as_ref).chain(mods.is_empty().then_some(Path::new("meadows"))) {
        hash.update(identity(given).as_os_str().as_encoded_bytes());
        hash.update(&[0]);
        let name =
            std::path::absolute(given).ok().and_then(|path| Some(path.file_stem()?.to_string_lossy().into_owned()));
        title.extend(name.unwrap_or_default().chars().filter(|&c| c.is_alphanumeric() || c == '_').chain(['-']));
    }
    let title: String = title.chars().take(48).collect();
    folder().join(format!("{title}{seed}-{:08x}.{EXTENSION}", hash.digest() as u32))
}

/// What tells a mod from others, even one that has yet to be written. The names of saves depend on it.
fn identity(given: &Path) -> PathBuf {
    let is_name = given.extension().is_none() && given.parent() == Some(Path::new(""));
    let future = || {
        let path = std::path::absolute(given).ok().filter(|_| !is_name)?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    given.canonicalize().ok().or_else(future).unwrap_or_else(|| given.into())
}

/// A path like [`default_path`] at which there is no save yet.
pub fn fresh_path(mods: &[impl AsRef<Path>], seed: u64) -> PathBuf {
    let first = default_path(mods, seed);
    let others = (2..).map(|number| first.with_extension(format!("{number}.{EXTENSION}")));
    std::iter::once(first.clone()).chain(others).find(|path| !path.exists()).unwrap_or(first.clone())
}

/// The readable saves in the folder, the last played first. It reads the disk.
pub fn list() -> Vec<Listing> {
    let files = folder().read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut saves: Vec<_> =
        files.filter(|path| path.extension() == Some(EXTENSION.as_ref())).filter_map(listing).collect();
    saves.sort_by_key(|save| std::cmp::Reverse(save.played));
    saves
}

fn listing(path: PathBuf) -> Option<Listing> {
    let connection = file::connect(&path).ok().filter(|connection| load::has_tables(connection) == Ok(true))?;
    let (seed, edits) =
        connection.query_row("SELECT seed, edits FROM world", [], |row| <(i64, i64)>::try_from(row)).ok()?;
    let mods = load::mods(&connection).ok()?;
    let played = path.metadata().ok()?.modified().ok()?;
    Some(Listing { path, seed: seed.cast_unsigned(), mods, edits: edits.cast_unsigned(), played })
}

//! The folder of saves that `play` keeps unasked.

use super::{Listing, is_same_path};
use etcetera::BaseStrategy;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::Xxh3;

const EXTENSION: &str = "loam";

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
    let usual = default_path(mods, seed);
    if usual.exists() { numbered_path(&usual) } else { usual }
}

/// A free path in the folder, named after a save and numbered. It is never a [`default_path`].
pub(super) fn numbered_path(save: &Path) -> PathBuf {
    let stem: String = save.file_prefix().unwrap_or_default().to_string_lossy().chars().take(80).collect();
    let paths = (2..).map(|number| folder().join(format!("{stem}.{number}.{EXTENSION}")));
    paths.into_iter().find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

/// Whether a save is one of those that [`list`] finds.
pub(super) fn holds(save: &Path) -> bool {
    is_listed(save) && save.parent().is_some_and(|parent| is_same_path(parent, &folder()))
}

fn is_listed(path: &Path) -> bool {
    path.extension() == Some(EXTENSION.as_ref())
}

/// The saves in the folder, the last played first. It reads the disk, and changes nothing.
pub fn list() -> Vec<Listing> {
    let files = folder().read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut saves: Vec<_> = files.filter(|path| is_listed(path)).filter_map(|path| Listing::of(&path)).collect();
    saves.sort_by(|first, second| second.played.cmp(&first.played).then_with(|| first.path.cmp(&second.path)));
    saves
}

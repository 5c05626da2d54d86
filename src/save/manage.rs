//! Renaming, copying and deleting saves. Each waits for the disk.

use super::disk::OpenFile;
use super::error::Fault;
use super::lock::Lock;
use super::{Contents, Details, Listing, SaveError, file, library};
use std::path::{Path, PathBuf};
use std::{fs, io::ErrorKind};

/// Names a save that is not in play. Its file keeps its name, by which `play` finds it, and its place in the list.
pub fn rename(path: &Path, name: &str) -> Result<(), SaveError> {
    let rename = || {
        let played = Listing::of(path).ok_or(Fault::Missing)?.played;
        let mut file = OpenFile::open(path)?;
        let mut contents = file.contents.clone();
        contents.details.set_name(name);
        contents.details.played = Some(played);
        file.write(contents)
    };
    rename().map_err(|fault| refusal(fault, path))
}

/// Copies a save, which may be in play, into the folder of saves. It returns the copy's name.
pub fn copy(path: &Path) -> Result<String, SaveError> {
    copy_to(path, &library::numbered_path(path))
}

pub(super) fn copy_to(path: &Path, copy: &Path) -> Result<String, SaveError> {
    const SUFFIX: &str = " (copy)";
    let original = Listing::of(path).ok_or_else(|| Fault::Missing.in_file(path))?;
    let mut contents = super::read(path)?;
    let name = original.name.chars().take(Details::LONGEST_NAME - SUFFIX.len()).collect::<String>() + SUFFIX;
    contents.details.set_name(&name);
    contents.details.played = Some(original.played);
    // A mod that was found beside the original is not beside the copy.
    for saved in contents.mods.iter_mut().chain(&mut contents.dependencies) {
        saved.path = saved.on_disk(path).and_then(|found| std::path::absolute(found).ok()).or(saved.path.take());
    }
    let write =
        |mut file: OpenFile| if file.contents.seed.is_none() { file.write(contents) } else { Err(Fault::InUse) };
    OpenFile::open(copy).and_then(write).map_err(|fault| fault.in_file(copy))?;
    Ok(name)
}

/// Deletes a save that is not in play, even one that cannot be read.
pub fn delete(path: &Path) -> Result<(), SaveError> {
    delete_if(path, || true)
}

/// Deletes a save unless the player has done something in it besides looking round.
pub fn discard_if_unused(path: &Path) -> Result<(), SaveError> {
    let is_unused = |Contents { history, settings, details, sim, .. }: Contents| {
        let has_no_game = sim.states.names().len() == 0 && sim.creatures.records().is_empty();
        history.shapes().all(|edits| edits.is_empty()) && settings.is_empty() && details.name.is_none() && has_no_game
    };
    if path.exists() { delete_if(path, || super::read(path).is_ok_and(is_unused)) } else { Ok(()) }
}

fn delete_if(path: &Path, is_wanted: impl FnOnce() -> bool) -> Result<(), SaveError> {
    let remove = |path: PathBuf| match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Fault::from(error)),
        _ => Ok(()),
    };
    let delete = |_lock| match is_wanted() {
        true => remove(path.into()).and_then(|()| remove(file::companion(path, "-journal"))),
        false => Ok(()),
    };
    Lock::take(path).and_then(delete).map_err(|fault| refusal(fault, path))
}

/// The advice for a second writer, to choose another file, would make no sense here.
fn refusal(fault: Fault, path: &Path) -> SaveError {
    if fault == Fault::InUse { Fault::InPlay } else { fault }.in_file(path)
}

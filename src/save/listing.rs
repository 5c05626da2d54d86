//! What a list of saves shows of each. It costs the same however many edits a save has.

use super::error::Fault;
use super::schema::Schema;
use super::{Details, SavedMod, Seed, file, library, life, load, lock};
use rusqlite::Connection;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub path: PathBuf,
    /// The player's name for it, or else one made from its file or its first mod.
    pub name: String,
    pub played: SystemTime,
    /// Whether some Loam, perhaps this one, is writing it.
    pub in_play: bool,
    /// What it holds, or why it cannot be read.
    pub summary: Result<Summary, Fault>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub seed: Seed,
    pub mods: Vec<SavedMod>,
    pub dependencies: Vec<SavedMod>,
    pub edits: u64,
    /// Whether mods keep state or creatures in it.
    pub has_game: bool,
    /// Whether the player has named it, or chosen it when offered a related save.
    pub is_claimed: bool,
}

impl Listing {
    /// `None` if there is no such file, or it has no world yet. It changes nothing.
    pub fn of(path: &Path) -> Option<Self> {
        let modified = path.metadata().ok().filter(|file| file.is_file())?.modified().unwrap_or(SystemTime::UNIX_EPOCH);
        let (summary, details) = match file::inspect(path, summarise) {
            Ok(found) => found.map(|(summary, details)| (Ok(summary), details))?,
            Err(fault) => (Err(fault), Details::default()),
        };
        let first_mod = summary.as_ref().ok().and_then(|summary| summary.mods.first());
        let name = details.name.unwrap_or_else(|| match first_mod.filter(|_| library::holds(path)) {
            Some(saved) => capitalised(&saved.name),
            None => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        });
        let played = details.played.unwrap_or(modified);
        Some(Self { path: path.into(), name, played, in_play: lock::is_held(path), summary })
    }
}

fn summarise(moment: &Connection) -> Result<Option<(Summary, Details)>, Fault> {
    let schema = Schema::of(moment)?;
    if schema.is_empty() {
        return Ok(None);
    }
    let (seed, edits) = load::world(moment)?;
    let details = Details::read(moment, &schema)?;
    let summary = Summary {
        seed: Seed::restore(seed, details.seed_word.as_deref()),
        mods: load::mods(moment)?,
        dependencies: load::dependencies(moment)?,
        edits,
        has_game: life::has_game(moment, &schema)?,
        is_claimed: details.stands_alone || details.name.is_some(),
    };
    Ok(Some((summary, details)))
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars().take(Details::LONGEST_NAME);
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

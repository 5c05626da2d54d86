//! The saves and the mods that a player can choose from.

use super::ModChoice;
use crate::lua::{self, KnownMod};
use crate::save::{self, Listing, is_same_path};
use std::path::Path;

#[derive(Clone, Debug, Default)]
pub struct Library {
    /// The one being played, then the others, the last played first.
    pub saves: Vec<ListedSave>,
    pub mods: Vec<KnownMod>,
}

#[derive(Clone, Debug)]
pub struct ListedSave {
    pub listing: Listing,
    pub mods: Vec<ModChoice>,
    /// Whether this Loam is playing it.
    pub is_current: bool,
}

impl Library {
    /// `current` is the save being played, which may lie anywhere. It reads the disk, and changes nothing.
    pub fn read(current: Option<&Path>) -> Self {
        let is_current = |listing: &Listing| current.is_some_and(|current| is_same_path(current, &listing.path));
        let others = save::list().into_iter().filter(|listing| !is_current(listing));
        let listed = |listing: Listing| {
            let mods = listing.summary.iter().flat_map(|summary| &summary.mods);
            let mods = mods.map(|saved| ModChoice::of(saved, &listing.path)).collect();
            ListedSave { mods, is_current: Some(&*listing.path) == current, listing }
        };
        let saves: Vec<_> = current.and_then(Listing::of).into_iter().chain(others).map(listed).collect();
        let used = saves.iter().flat_map(|save| {
            let summary = save.listing.summary.iter();
            let mods = summary.flat_map(|summary| summary.mods.iter().chain(&summary.dependencies));
            mods.filter_map(|saved| saved.on_disk(&save.listing.path))
        });
        Self { mods: lua::known_mods(used), saves }
    }
}

//! Which save is played when none is named, and which other one the player may have meant.

use super::{Launch, SaveUse, saved_mods};
use crate::blueprint::BASE;
use crate::lua::{self, ModInfo, Request};
use crate::save::{self, Contents, Listing, SavedMod, Summary, is_same_path};
use crate::source::Report;
use std::fmt;
use std::path::{Path, PathBuf};

/// The save for a list of mods and a seed. It is the first that there is of:
///
/// 1. the save that was made for them, if none were named, or if it still has those mods and has been used;
/// 2. the last played save that has those mods and that seed now, and is not as empty as that one;
/// 3. the save that was made for them, whatever mods it has now, or else a new one.
///
/// A game's state counts only in the second. A `"start"` handler writes some at once, so it may be hours of play or none.
pub(super) fn path(mods: &[PathBuf], seed: u64) -> PathBuf {
    let made_for = save::default_path(mods, seed);
    let Some(asked) = find(mods) else { return made_for };
    let own = Listing::of(&made_for).filter(|listing| {
        mods.is_empty() || listing.summary.as_ref().ok().is_none_or(|summary| has_names(&summary.mods, &asked))
    });
    if own.as_ref().is_some_and(|own| mods.is_empty() || !is_unused(own)) {
        return made_for;
    }
    let fits = |listing: &Listing| {
        let summary = summary(listing, seed).filter(|it| own.is_none() || it.has_game || !is_unused(listing));
        summary.is_some_and(|summary| {
            has_names(&summary.mods, &asked) && is_same_choice(&find_saved(&listing.path, summary), &asked)
        })
    };
    save::list().into_iter().find(fits).map_or(made_for, |listing| listing.path)
}

/// Whether the player has neither built in a save nor chosen it over a related one.
fn is_unused(listing: &Listing) -> bool {
    listing.summary.as_ref().is_ok_and(|summary| summary.edits == 0 && !summary.is_claimed)
}

/// A warning if the usual save for the mods that were given has been changed to others.
pub(super) fn other_mods(save: &Path, saved: &[SavedMod], given: &[PathBuf]) -> Option<Report> {
    let asked = find(given).filter(|asked| !has_names(saved, asked))?;
    let message = format!(
        "this save's mods have been changed to {}. It keeps those, but runs with {} this time, as you asked",
        prose(saved.iter().map(|saved| &saved.name)),
        prose(requested(&asked).map(|info| &info.name)),
    );
    let fix = format!("to play it with its own mods, run: {}", saved_mods::play_command(save, &[]));
    Some(Report::warning(message).with_fix(fix))
}

/// A save with buildings in it, which the player may have expected in place of the empty one that is opening.
#[derive(Clone, Debug)]
pub struct Offer {
    pub save: Listing,
    /// Opens it with the mods that were asked for, which become its own. `None` if it has them already.
    pub carry_on: Option<Launch>,
    /// The names of the mods that it would gain and lose by that.
    pub gains: Vec<String>,
    pub losses: Vec<String>,
}

impl Offer {
    /// The last played save that has edits, the same seed and the same land, if the launch's usual save is unused.
    pub fn find(launch: &Launch) -> Option<Self> {
        let usual = launch.save_path().filter(|_| launch.save == SaveUse::Usual)?;
        if !Listing::of(&usual).as_ref().is_none_or(is_unused) {
            return None;
        }
        let seed = launch.seed_with(&Contents::default()).number();
        let asked = find(&launch.mods)?;
        save::list().into_iter().filter(|listing| listing.path != usual).find_map(|listing| {
            let saved = find_saved(&listing.path, summary(&listing, seed).filter(|summary| summary.edits > 0)?);
            let has_land_of = |mods, other| names(other).next().is_some_and(|land| names(mods).any(|it| it == land));
            let only_in = |mods, other| names(mods).filter(move |&name| names(other).all(|it| it != name)).cloned();
            let differs = !launch.mods.is_empty() && !is_same_choice(&saved, &asked);
            let save = SaveUse::Write(listing.path.clone());
            (has_land_of(&asked, &saved) || has_land_of(&saved, &asked)).then(|| Self {
                save: listing,
                carry_on: differs.then(|| Launch { save, keeps_mods: true, ..launch.clone() }),
                gains: only_in(&asked, &saved).collect(),
                losses: only_in(&saved, &asked).collect(),
            })
        })
    }

    /// What carrying on does to the save, as a clause: "adds `bridges`".
    pub fn effect(&self) -> String {
        match (self.gains.is_empty(), self.losses.is_empty()) {
            (false, true) => format!("adds {}", prose(&self.gains)),
            (true, false) => format!("takes out {}", prose(&self.losses)),
            (false, false) => format!("adds {} and takes out {}", prose(&self.gains), prose(&self.losses)),
            (true, true) => "takes its mods from where you named them, in your order".into(),
        }
    }
}

/// The offer for a terminal.
impl fmt::Display for Offer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Listing { path, name, .. } = &self.save;
        write!(f, "These mods have a save of their own, with nothing built in it. You built in the save \"{name}\".")?;
        if let Some(launch) = &self.carry_on {
            let command = saved_mods::play_command(path, &launch.mods);
            write!(f, "\nTo carry that on, which {}, run:\n  {command}", self.effect())?;
        }
        write!(f, "\nTo open it as it is, run:\n  {}", saved_mods::play_command(path, &[]))
    }
}

/// What a listed save holds, if it can be read and has this seed.
fn summary(listing: &Listing, seed: u64) -> Option<&Summary> {
    listing.summary.as_ref().ok().filter(|summary| summary.seed.number() == seed)
}

/// The mods that would run if these were given.
fn find(given: &[PathBuf]) -> Option<Vec<ModInfo>> {
    lua::find_mods(&Request { mods: given.into(), ..Request::default() }).ok()
}

/// The mods that a save would run. If some are missing, those that it records.
fn find_saved(save: &Path, Summary { mods, dependencies, .. }: &Summary) -> Vec<ModInfo> {
    let info = |saved: &SavedMod| ModInfo { name: saved.name.clone(), path: saved.path.clone(), requested: true };
    lua::find_mods(&saved_mods::request(save, mods, dependencies)).unwrap_or_else(|_| mods.iter().map(info).collect())
}

fn requested(mods: &[ModInfo]) -> impl Iterator<Item = &ModInfo> {
    mods.iter().filter(|info| info.requested)
}

/// In the order that they run, so the first is taken to be the one that makes the land.
fn names(mods: &[ModInfo]) -> impl Iterator<Item = &String> {
    mods.iter().map(|info| &info.name).filter(|&name| name != BASE)
}

fn has_names(saved: &[SavedMod], asked: &[ModInfo]) -> bool {
    saved.iter().map(|saved| &saved.name).eq(requested(asked).map(|info| &info.name))
}

/// Whether the same files were asked for, in the same order.
fn is_same_choice(first: &[ModInfo], second: &[ModInfo]) -> bool {
    let is_same = |(first, second): (&ModInfo, &ModInfo)| match (&first.path, &second.path) {
        (Some(first), Some(second)) => is_same_path(first, second),
        _ => first == second,
    };
    requested(first).count() == requested(second).count() && requested(first).zip(requested(second)).all(is_same)
}

/// Names as prose: "`a`, `b` and `c`".
fn prose<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let mut names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} and {last}", names.join(", ")),
        last => last.unwrap_or_default(),
    }
}

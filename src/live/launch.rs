//! What the user asked to open, and how a save fills in the rest.

use super::{Viewpoint, saved_mods, usual};
use crate::lua::Request;
use crate::save::{self, Contents, Save, SaveError, Seed};
use std::path::{Path, PathBuf};

/// A world to open. What is not given comes from the save, if there is one.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// Paths, or names of shipped mods.
    pub mods: Vec<PathBuf>,
    /// Whether `mods` become the save's own, once they have loaded well. Otherwise they hold for this run alone.
    pub keeps_mods: bool,
    pub seed: Option<Seed>,
    /// `[mod:]name`, and its value as typed.
    pub set: Vec<(String, String)>,
    pub save: SaveUse,
    pub viewpoint: Viewpoint,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum SaveUse {
    #[default]
    None,
    /// It must exist, and may be in play elsewhere.
    Read(PathBuf),
    /// It is created if need be.
    Write(PathBuf),
    /// The same, but the file is neither made nor changed until [`Save::flush`].
    Commit(PathBuf),
    /// Writes the user's save for this list of mods and seed.
    Usual,
    /// Writes a new save among the user's.
    Fresh,
}

impl Launch {
    /// Plays a save as it is.
    pub fn of_save(path: PathBuf) -> Self {
        Self { save: SaveUse::Write(path), ..Self::default() }
    }

    /// The save that it opens, if any. It may read the folder of saves.
    pub fn save_path(&self) -> Option<PathBuf> {
        let seed = self.seed_with(&Contents::default()).number();
        match &self.save {
            SaveUse::None => None,
            SaveUse::Read(path) | SaveUse::Write(path) | SaveUse::Commit(path) => Some(path.clone()),
            SaveUse::Usual => Some(usual::path(&self.mods, seed)),
            SaveUse::Fresh => Some(save::fresh_path(&self.mods, seed)),
        }
    }

    /// The seed to play, when the save holds this.
    pub(super) fn seed_with(&self, contents: &Contents) -> Seed {
        let saved = contents.seed.map(|number| Seed::restore(number, contents.details.seed_word.as_deref()));
        self.seed.clone().or(saved).unwrap_or_else(|| Request::default().seed.into())
    }

    /// What to load, when the save at `path` holds this.
    pub(super) fn request(&self, path: Option<&Path>, contents: &Contents) -> Request {
        let Contents { mods, dependencies, .. } = contents;
        let given = Request { mods: self.mods.clone(), ..Request::default() };
        let request = match path.filter(|_| contents.seed.is_some()) {
            Some(save) if self.mods.is_empty() => {
                let request = saved_mods::request(save, mods, dependencies);
                Request { notes: saved_mods::surprises(save, contents, &request), ..request }
            }
            Some(save) if self.keeps_mods => Request { found: saved_mods::nearest(save, dependencies), ..given },
            Some(save) if self.save == SaveUse::Usual => {
                Request { notes: usual::other_mods(save, mods, &self.mods).into_iter().collect(), ..given }
            }
            _ => given,
        };
        Request {
            seed: self.seed_with(contents).number(),
            set: self.set.clone(),
            remembered: contents.settings.clone().into_iter().collect(),
            ..request
        }
    }
}

impl SaveUse {
    /// What the save at `path` holds, and the save itself if it is to be written.
    pub(super) fn open(&self, path: Option<&Path>) -> Result<(Contents, Option<Save>), SaveError> {
        let Some(path) = path else { return Ok((Contents::default(), None)) };
        if let Self::Read(_) = self {
            return Ok((save::read(path)?, None));
        }
        let (save, contents) = Save::open(path)?;
        if let Self::Commit(_) = self {
            save.hold();
        }
        Ok((contents, Some(save)))
    }
}

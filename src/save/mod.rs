//! The save file: one SQLite database with the seed, mods, settings, player and edits. See `docs/save-format.md`.

mod disk;
mod error;
mod file;
mod library;
mod load;
mod lock;
mod tables;
#[cfg(test)]
mod tests;
mod writer;

pub use error::SaveError;
pub use library::{Listing, default_path, fresh_path, list};
pub use writer::{Save, close_all};

use crate::edit::History;
use crate::grid::{Space, is_in_world};
use glam::DVec3;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// All that a save holds. The default is that of a new one.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// It is `None` until a world has been recorded.
    pub seed: Option<u64>,
    /// Those that were asked for.
    pub mods: Vec<SavedMod>,
    /// The others that were loaded with them, but for shipped ones.
    pub dependencies: Vec<SavedMod>,
    /// By full name, as text that `--set` would take.
    pub settings: BTreeMap<String, String>,
    pub history: History,
    /// One for each shape that the world has had.
    poses: Vec<Pose>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedMod {
    pub name: String,
    /// Where it lies, unless it is shipped.
    pub path: Option<PathBuf>,
}

/// Where the player was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub space: Space,
    pub feet: DVec3,
    /// The direction of view, of any length but 0.
    pub look: DVec3,
    pub flying: bool,
}

impl Pose {
    fn is_sound(&self) -> bool {
        is_in_world(self.feet) && self.look.try_normalize().is_some()
    }
}

impl Contents {
    /// Where the player last was while the world had this shape.
    pub fn player(&self, space: Space) -> Option<Pose> {
        self.poses.iter().copied().find(|pose| pose.space == space)
    }

    pub fn set_player(&mut self, pose: Pose) {
        self.poses.retain(|other| other.space != pose.space);
        self.poses.push(pose);
    }
}

/// Reads a save and changes nothing in it, even while it is being played.
pub fn read(path: &Path) -> Result<Contents, SaveError> {
    let contents = file::connect(path).and_then(|mut connection| load::contents(&mut connection));
    contents.map_err(|fault| fault.in_file(path))
}

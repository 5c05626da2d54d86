//! The save file: one SQLite database with the seed, mods, settings, player, edits and life, a name and a
//! picture. See `docs/save-format.md`.

mod details;
mod disk;
mod error;
mod file;
mod library;
mod life;
mod listing;
mod load;
mod lock;
mod manage;
mod picture;
mod saved_mod;
mod schema;
mod seed;
mod tables;
#[cfg(test)]
mod tests;
mod writer;

pub use details::Details;
pub use error::SaveError;
pub use library::{default_path, fresh_path, list};
pub use listing::{Listing, Summary};
pub use manage::{copy, delete, discard_if_unused, rename};
pub use picture::{Picture, Pixels};
pub use saved_mod::{SavedMod, is_same_path};
pub use seed::Seed;
pub use writer::{Save, close_all};

use crate::edit::History;
use crate::grid::{Space, is_in_world};
use crate::sim::Sim;
use glam::DVec3;
use std::collections::BTreeMap;
use std::path::Path;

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
    pub details: Details,
    pub picture: Option<Picture>,
    pub history: History,
    pub sim: Sim,
    /// One for each shape that the world has had.
    poses: Vec<Pose>,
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
    file::inspect(path, load::contents).map_err(|fault| fault.in_file(path))
}

//! One load, from a request to a blueprint or a report.

use super::{Runtime, Setting};
use crate::blueprint::{Blueprint, Kind};
use crate::source::{Place, Report, SourceFile};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, atomic::AtomicBool};

/// What to load.
#[derive(Clone, Debug)]
pub struct Request {
    /// Paths of `.lua` files or mod folders, or names of shipped mods. None means `meadows`.
    pub mods: Vec<PathBuf>,
    pub seed: u64,
    /// `[mod:]name` and its value as typed; the last for a setting wins. One that fits no setting is an error.
    pub set: Vec<(String, String)>,
    /// Values from a save or a control, which `set` overrides. One that no longer fits is ignored.
    pub remembered: Vec<(String, String)>,
    /// Texts that stand in for files, by the path in their [`SourceFile`].
    pub overlays: BTreeMap<PathBuf, String>,
    /// Definitions that have no effect in this load, by full name.
    pub muted: BTreeSet<(Kind, String)>,
    /// If a kind is in here, its other definitions are muted.
    pub solo: BTreeSet<(Kind, String)>,
    /// Once set, the load soon ends with an error.
    pub cancel: Arc<AtomicBool>,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            mods: Vec::new(),
            seed: 1,
            set: Vec::new(),
            remembered: Vec::new(),
            overlays: BTreeMap::new(),
            muted: BTreeSet::new(),
            solo: BTreeSet::new(),
            cancel: Arc::default(),
        }
    }
}

impl Request {
    /// A request for one mod, called `test`, that is this Lua text.
    #[cfg(test)]
    pub fn from_text(text: &str) -> Self {
        let path = PathBuf::from("test.lua");
        Self { mods: vec![path.clone()], overlays: [(path, text.to_owned())].into(), ..Self::default() }
    }
}

/// How a load went. All but `result` is filled in as far as it got, after an error too.
#[derive(Debug)]
pub struct Load {
    pub result: Result<Loaded, Report>,
    pub settings: Vec<Setting>,
    pub log: Vec<LogLine>,
    pub warnings: Vec<Report>,
    /// In the order that they ran, `base` and dependencies included.
    pub mods: Vec<ModInfo>,
    /// The Lua files and `mod.toml`s that were read, built-in ones included.
    pub sources: Vec<Arc<SourceFile>>,
    pub inputs: Inputs,
}

/// A world, and the Lua state that its tools live in.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub blueprint: Arc<Blueprint>,
    pub runtime: Runtime,
}

/// What one `print` wrote. The text is safe for a terminal.
#[derive(Clone, Debug, PartialEq)]
pub struct LogLine {
    pub place: Option<Place>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModInfo {
    pub name: String,
    /// Its `.lua` file or its folder, unless it is built in.
    pub path: Option<PathBuf>,
    pub description: Option<String>,
    pub version: Option<String>,
    /// Whether the request named it, rather than another mod.
    pub requested: bool,
}

/// Every file that a load read or looked for. While none of them changes, the same request gives the same world.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inputs {
    /// Absolute paths, each with a hash of its bytes, or `None` if it could not be read.
    pub files: BTreeMap<PathBuf, Option<u128>>,
}

impl Inputs {
    /// The existing folders to watch, each without its subfolders, so as to hear of any change to the files.
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        let nearest = |file: &PathBuf| file.ancestors().skip(1).find(|folder| folder.is_dir()).map(PathBuf::from);
        self.files.keys().filter_map(nearest).collect()
    }

    /// Whether any file now differs from what the load saw. It reads them all.
    pub fn changed(&self) -> bool {
        let hash = |path| std::fs::read(path).ok().map(|bytes| xxhash_rust::xxh3::xxh3_128(&bytes));
        self.files.iter().any(|(path, seen)| hash(path) != *seen)
    }
}

/// Runs the mods in a fresh Lua state on a thread of its own, and waits for them.
pub fn load(_request: &Request) -> Load {
    todo!()
}

//! Mods as files: where they are, what they depend on, and reading from inside their folders.

mod catalogue;
mod find;
mod manifest;
mod reader;
mod scaffold;

pub use catalogue::{KnownMod, known_mods};
pub use find::{DEFAULT_WORLD, find_all};
pub use reader::{ReadError, Reader};
pub use scaffold::create_mod;

use crate::source::{Place, Report};
use include_dir::{Dir, include_dir};
use std::{path::PathBuf, sync::Arc};

/// What the engine's own names begin with, as in `loam:grey`. No mod may be called so.
const ENGINE: &str = "loam";

pub static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/mods");
/// The standard library in `loam/`, the editor definitions, and the template of a new mod.
pub static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");

/// A mod that was found.
#[derive(Clone, Debug)]
pub struct Package {
    pub name: Arc<str>,
    pub folder: Folder,
    /// The file to run, in the folder.
    pub entry: PathBuf,
    pub depends: Vec<Dependency>,
    pub info: ModInfo,
}

/// A folder that a mod's files stay inside.
#[derive(Clone, Debug)]
pub enum Folder {
    /// As the user spelt it, so it is empty for the current folder.
    Disk(PathBuf),
    /// A path in one of the trees that are built in.
    BuiltIn(&'static Dir<'static>, PathBuf),
}

#[derive(Clone, Debug)]
pub struct Dependency {
    pub name: String,
    pub optional: bool,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModInfo {
    pub name: String,
    /// Its `.lua` file or its folder, unless it is built in.
    pub path: Option<PathBuf>,
    /// Whether the request named it, rather than another mod.
    pub requested: bool,
}

/// What the package of a script or the console has before its name. No mod's name can begin so.
pub const PSEUDO_MOD_PREFIX: char = '/';

/// Whether a package's name is that of a script or the console.
pub fn is_pseudo_mod(name: &str) -> bool {
    name.starts_with(PSEUDO_MOD_PREFIX)
}

/// The names of the mods that are built in, sorted.
pub fn shipped_mods() -> Vec<&'static str> {
    let mut names: Vec<_> = SHIPPED.dirs().filter_map(|folder| folder.path().to_str()).collect();
    names.sort_unstable();
    names
}

fn refuse_reserved(name: &str) -> Result<(), Report> {
    let refusal = || Report::error("a mod cannot be called `loam`: the engine's own names begin with that");
    if name == ENGINE { Err(refusal().with_fix("give its file or folder another name")) } else { Ok(()) }
}

impl Folder {
    /// The names of the Lua files directly in it, without `.lua`, sorted.
    pub fn modules(&self) -> Vec<String> {
        let paths: Vec<PathBuf> = match self {
            Self::Disk(folder) => {
                let entries = PathBuf::from(".").join(folder).read_dir().into_iter().flatten().flatten();
                entries.take(1000).map(|entry| entry.path()).collect()
            }
            Self::BuiltIn(tree, folder) => {
                tree.get_dir(folder).into_iter().flat_map(Dir::files).map(|file| file.path().into()).collect()
            }
        };
        let module = |path: &PathBuf| Some(path.file_name()?.to_str()?.strip_suffix(".lua")?.to_owned());
        let mut modules: Vec<_> = paths.iter().filter_map(module).collect();
        modules.sort_unstable();
        modules
    }
}

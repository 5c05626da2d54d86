//! What is on disk of the world's mods: their files, and how loads spell the paths to them.

use crate::lua::ModInfo;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// How many entries of a mod's folders are looked at. The shallowest come first.
const MOST_ENTRIES: usize = 500;

/// A mod that is on disk.
#[derive(Debug)]
pub struct ModFolder {
    pub name: String,
    /// Where its `require` looks, as loads spell it. A mod that is one file shares this folder with other things.
    pub root: PathBuf,
    pub is_single_file: bool,
    /// The file that runs first, within `root`.
    pub entry: PathBuf,
    /// Within `root`, in order.
    pub files: BTreeSet<PathBuf>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Question {
    pub mods: Vec<ModInfo>,
    /// The mods that were asked for, and the files that were read. The former are known even if they were not found.
    pub requested: Vec<PathBuf>,
    pub sources: BTreeSet<PathBuf>,
    /// The paths of open files and drafts, which may lead to this world's files by another way.
    pub others: BTreeSet<PathBuf>,
    /// It is raised to have the disk looked at again.
    pub round: u64,
}

#[derive(Default)]
pub struct Survey {
    pub question: Question,
    pub mods: Vec<Arc<ModFolder>>,
    /// For each of the question's `others` that is in this world, the path by which loads read it.
    pub spellings: BTreeMap<PathBuf, PathBuf>,
}

impl Survey {
    /// It reads the disk.
    pub fn take(question: &Question) -> Self {
        let mod_paths = question.mods.iter().filter_map(|info| info.path.as_ref());
        let known = question.sources.iter().chain(mod_paths).chain(&question.requested);
        let known: Vec<_> = known.map(|path| (real_path(path), path)).collect();
        let spelling = |other: &PathBuf| {
            if question.sources.contains(other) {
                return Some(other.clone());
            }
            let real = real_path(other);
            known.iter().find_map(|(known, spelt)| {
                let rest = real.strip_prefix(known).ok()?;
                Some(if real == *known { spelt.to_path_buf() } else { spelt.join(rest) })
            })
        };
        Self {
            mods: question.mods.iter().filter_map(|info| mod_folder(info, question)).map(Arc::new).collect(),
            spellings: question.others.iter().filter_map(|other| Some((other.clone(), spelling(other)?))).collect(),
            question: question.clone(),
        }
    }
}

/// The absolute path with links followed, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
    let resolve = |existing: &Path| {
        let mut real = existing.canonicalize().ok()?;
        real.extend(path.strip_prefix(existing).ok()?);
        Some(real)
    };
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.clone())
}

fn mod_folder(info: &ModInfo, question: &Question) -> Option<ModFolder> {
    let path = info.path.as_ref()?;
    let is_single_file = !path.is_dir();
    let root = if is_single_file { path.parent()? } else { path };
    let entry = if is_single_file { path.file_name()?.into() } else { "init.lua".into() };
    let other_mods = || question.mods.iter().filter_map(|other| other.path.as_ref()).filter(|other| *other != path);
    let in_use = question.sources.iter().chain(&question.others);
    let in_use = in_use.filter(|file| file.is_file() && !other_mods().any(|other| file.starts_with(other)));
    let within = in_use.filter_map(|file| file.strip_prefix(root).ok());
    let within = within.filter(|file| file.components().all(|part| matches!(part, Component::Normal(_))));
    let mut files: BTreeSet<_> = within.map(PathBuf::from).collect();
    if !is_single_file {
        files.extend(files_under(root));
    }
    Some(ModFolder { name: info.name.clone(), root: root.into(), is_single_file, entry, files })
}

/// Hidden files are left out, and links to folders are not followed.
fn files_under(root: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut folders = VecDeque::from([PathBuf::new()]);
    let mut left = MOST_ENTRIES;
    while let Some(folder) = folders.pop_front() {
        for entry in root.join(&folder).read_dir().into_iter().flatten().flatten().take(left) {
            left -= 1;
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push_back(folder.join(entry.file_name()));
            } else if entry.path().is_file() {
                files.push(folder.join(entry.file_name()));
            }
        }
    }
    files
}

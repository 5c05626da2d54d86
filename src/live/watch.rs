//! Hears when the files of a load may have changed.

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// Watches the folders of some files, since many editors save by putting a new file in place of the old.
///
/// Not every change is heard: none on many network folders, no write in place with kqueue, no move of a folder with
/// Windows, and only about 20 folders with FSEvents. So its owner must also poll.
pub struct Watcher {
    /// `None` where the system has no watches to spare. Polling with [`Watcher::stamps`] then finds the changes.
    system: Option<RecommendedWatcher>,
    files: Vec<PathBuf>,
    folders: BTreeSet<PathBuf>,
    /// The names of the files and of the folders above them. Systems differ in how they spell whole paths.
    names: Arc<Mutex<BTreeSet<OsString>>>,
}

/// The length and time of each file that exists: a cheap sign of change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileStamps(Vec<Option<(u64, Option<SystemTime>)>>);

impl FileStamps {
    /// Whether a file that had contents is now missing or empty, as for a moment in the midst of many editors' saves.
    pub fn is_midway_from(&self, earlier: &Self) -> bool {
        let is_filled = |file: &Option<(u64, _)>| file.is_some_and(|(length, _)| length > 0);
        self.0.iter().zip(&earlier.0).any(|(now, before)| is_filled(before) && !is_filled(now))
    }
}

impl Watcher {
    /// `stir` is called, on another thread, whenever something is done to one of the files.
    pub fn new(stir: impl Fn() + Send + 'static) -> Self {
        let names = Arc::<Mutex<BTreeSet<OsString>>>::default();
        let known = names.clone();
        let hear = move |event: notify::Result<Event>| {
            // An error is left to polling. Setting the watch again at once could fail again, without end.
            if event.is_ok_and(|event| event.need_rescan() || is_change_to(&event, &known.lock())) {
                stir();
            }
        };
        Self { system: notify::recommended_watcher(hear).ok(), files: Vec::new(), folders: BTreeSet::new(), names }
    }

    /// Follows these absolute paths, which need not exist, in place of any others.
    pub fn follow(&mut self, files: impl Iterator<Item = PathBuf>) {
        self.files = files.collect();
        self.renew();
    }

    /// Sets the watches again. One is lost when its folder is removed or replaced.
    pub fn renew(&mut self) {
        let targets: Vec<_> = self.files.iter().filter_map(|file| file.canonicalize().ok()).collect();
        let paths = || self.files.iter().chain(&targets);
        *self.names.lock() = paths().flat_map(|path| path.iter()).map(OsString::from).collect();
        let nearest = |file: &PathBuf| file.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_path_buf);
        let folders: BTreeSet<_> = paths().filter_map(nearest).collect();
        if let Some(system) = &mut self.system {
            // Polling covers for a watch that cannot be set.
            for folder in self.folders.difference(&folders) {
                _ = system.unwatch(folder);
            }
            for folder in &folders {
                _ = system.watch(folder, RecursiveMode::NonRecursive);
            }
        }
        self.folders = folders;
    }

    pub fn stamps(&self) -> FileStamps {
        FileStamps(
            self.files.iter().map(|file| file.metadata().ok().map(|data| (data.len(), data.modified().ok()))).collect(),
        )
    }
}

/// Reading a file is an event too, and loading reads them all. kqueue names only the folder.
fn is_change_to(event: &Event, names: &BTreeSet<OsString>) -> bool {
    let is_read = matches!(event.kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write));
    !is_read && event.paths.iter().filter_map(|path| path.file_name()).any(|name| names.contains(name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::{fs, time::Duration};

    /// The tests of reloading would pass on polling alone.
    #[test]
    fn a_rename_over_a_file_is_heard_even_after_its_folder_is_made_anew() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("land");
        let temporary = root.path().join("draft");
        let (stir, stirs) = crossbeam_channel::unbounded();
        let mut watcher = Watcher::new(move || _ = stir.send(()));
        watcher.follow([folder.join("init.lua")].into_iter());
        let is_heard = || stirs.recv_timeout(Duration::from_secs(120)).is_ok();
        for round in 0..3 {
            match round {
                1 => fs::remove_dir_all(&folder).unwrap(),
                2 => fs::rename(&folder, root.path().join("old")).unwrap(),
                _ => {}
            }
            fs::create_dir(&folder).unwrap();
            fs::write(&temporary, "text").unwrap();
            watcher.renew();
            while stirs.recv_timeout(Duration::from_millis(100)).is_ok() {}
            fs::rename(&temporary, folder.join("init.lua")).unwrap();
            assert!(is_heard(), "round {round}");
        }
    }

    #[test]
    fn reading_and_other_files_are_no_change() {
        let names = ["land", "init.lua"].map(OsString::from).into();
        let is_change = |kind, path: &str| is_change_to(&Event::new(kind).add_path(path.into()), &names);
        assert!(is_change(EventKind::Access(AccessKind::Close(AccessMode::Write)), "/land/init.lua"));
        assert!(is_change(EventKind::Any, "/private/land"));
        assert!(!is_change(EventKind::Access(AccessKind::Open(AccessMode::Any)), "/land/init.lua"));
        assert!(!is_change(EventKind::Any, "/land/notes.txt"));
    }
}

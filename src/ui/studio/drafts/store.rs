//! Drafts on disk.
//!
//! Each run of Loam that has unsaved text makes a folder, with a TOML file for each draft and a file that it keeps
//! locked. The system frees the lock however the run ends, so a draft beside a free lock is an *orphan*. No run writes
//! in another's folder, and none reads or removes the drafts of one that is still alive.

use crate::export::Output;
use crate::lua::read_file;
use crate::source::decode;
use crate::ui::studio::files::real_path;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const RUN_PREFIX: &str = "run-";
const LOCK: &str = "lock";
/// An empty folder that is younger than this may be one whose run is just about to lock it.
const SETTLING: Duration = Duration::from_secs(60);

/// The unsaved text of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub path: PathBuf,
    pub text: String,
    /// What the file held when the text was typed.
    pub saved: String,
}

#[derive(Serialize, Deserialize)]
struct StoredDraft {
    file: StoredPath,
    text: String,
    saved: String,
}

/// TOML's strings are Unicode, and not every path is.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredPath {
    Unicode(String),
    Raw(OsString),
}

/// A draft that an ended run has left.
pub struct Orphan {
    /// Where the draft itself is.
    pub file: PathBuf,
    pub written: SystemTime,
    /// `None` if it is damaged.
    pub draft: Option<Draft>,
    pub disk: DiskState,
}

/// What has become of a draft's file since.
#[derive(Clone, Copy, PartialEq)]
pub enum DiskState {
    Same,
    Changed,
    Gone,
}

/// This run's drafts.
pub struct RunDrafts {
    root: PathBuf,
    /// Its folder and its lock, from the first draft on.
    run: Option<(PathBuf, File)>,
    /// By the id of their document.
    written: BTreeMap<u64, Draft>,
}

impl RunDrafts {
    pub fn new(root: PathBuf) -> Self {
        Self { root, run: None, written: BTreeMap::new() }
    }

    /// Makes the disk hold just these drafts. One that cannot be written keeps its last text, and holds up no other.
    pub fn keep(&mut self, drafts: &BTreeMap<u64, Draft>) -> io::Result<()> {
        if self.run.take_if(|(folder, _)| !folder.join(LOCK).exists()).is_some() {
            self.written.clear();
        }
        let stale: Vec<_> = self.written.keys().copied().filter(|id| !drafts.contains_key(id)).collect();
        let mut outcome = Ok(());
        for id in stale {
            let removed = self.file(id).and_then(|file| remove(&file));
            outcome = outcome.and(removed.map(|()| _ = self.written.remove(&id)));
        }
        for (&id, draft) in drafts {
            if self.written.get(&id) != Some(draft) {
                let written = self.file(id).and_then(|file| write(&file, draft));
                outcome = outcome.and(written.map(|()| _ = self.written.insert(id, draft.clone())));
            }
        }
        outcome
    }

    fn file(&mut self, id: u64) -> io::Result<PathBuf> {
        let (folder, _) = match &mut self.run {
            Some(run) => run,
            none => {
                fs::create_dir_all(&self.root)?;
                let folder = tempfile::Builder::new().prefix(RUN_PREFIX).tempdir_in(&self.root)?;
                let lock = File::create_new(folder.path().join(LOCK))?;
                lock.lock()?;
                none.insert((folder.keep(), lock))
            }
        };
        Ok(folder.join(format!("{id}.toml")))
    }
}

impl Drop for RunDrafts {
    fn drop(&mut self) {
        if let Some((folder, lock)) = self.run.take().filter(|_| self.written.is_empty()) {
            drop(lock);
            _ = fs::remove_dir_all(folder);
        }
    }
}

/// Removes a draft. One that is gone already is no error.
pub fn remove(file: &Path) -> io::Result<()> {
    fs::remove_file(file).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// The orphans, newest first. It clears away those whose text their file now holds, and folders that have none.
pub fn orphans(root: &Path) -> Vec<Orphan> {
    let entries = |folder: &Path| folder.read_dir().into_iter().flatten().flatten();
    let runs = entries(root).filter(|entry| entry.file_name().to_string_lossy().starts_with(RUN_PREFIX));
    let mut orphans = Vec::new();
    for folder in runs.map(|entry| entry.path()) {
        // They are listed before the lock is tried, since a run takes its lock before it writes any.
        let files = entries(&folder).map(|entry| entry.path());
        let files: Vec<_> = files.filter(|file| file.extension().is_some_and(|ending| ending == "toml")).collect();
        let has_ended = match File::open(folder.join(LOCK)) {
            Ok(lock) => lock.try_lock_shared().is_ok(),
            Err(error) => error.kind() == ErrorKind::NotFound,
        };
        if has_ended && files.is_empty() && modified(&folder).elapsed().is_ok_and(|age| age > SETTLING) {
            _ = fs::remove_dir_all(&folder);
        } else if has_ended {
            orphans.extend(files.into_iter().filter_map(orphan));
        }
    }
    orphans.sort_by_key(|orphan| std::cmp::Reverse(orphan.written));
    orphans
}

fn orphan(file: PathBuf) -> Option<Orphan> {
    let draft = read(&file);
    let on_disk = draft.as_ref().and_then(|draft| read_file(&draft.path).ok()).map(|bytes| decode(&bytes));
    let disk = match draft.as_ref().zip(on_disk) {
        Some((draft, text)) if text == draft.text => {
            _ = remove(&file);
            return None;
        }
        Some((draft, text)) if text == draft.saved => DiskState::Same,
        Some(_) => DiskState::Changed,
        None => DiskState::Gone,
    };
    Some(Orphan { written: modified(&file), file, draft, disk })
}

fn modified(path: &Path) -> SystemTime {
    path.metadata().and_then(|found| found.modified()).unwrap_or_else(|_| SystemTime::now())
}

fn read(file: &Path) -> Option<Draft> {
    let StoredDraft { file, text, saved } = toml::from_str(&decode(&read_file(file).ok()?)).ok()?;
    let path = match file {
        StoredPath::Unicode(path) => PathBuf::from(path),
        StoredPath::Raw(path) => path.into(),
    };
    path.is_absolute().then_some(Draft { path, text, saved })
}

fn write(file: &Path, draft: &Draft) -> io::Result<()> {
    let path = real_path(&draft.path).into_os_string();
    let stored = StoredDraft {
        file: path.into_string().map_or_else(StoredPath::Raw, StoredPath::Unicode),
        text: draft.text.clone(),
        saved: draft.saved.clone(),
    };
    let text = toml::to_string(&stored).map_err(io::Error::other)?;
    let written = Output::create(file).and_then(|output| output.fill(|output| output.write_all(text.as_bytes())));
    written.map_err(|error| io::Error::other(error.source().unwrap_or(&error).to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drafts_in(root: &Path) -> Vec<Option<Draft>> {
        orphans(root).into_iter().map(|orphan| orphan.draft).collect()
    }

    #[test]
    fn any_text_and_path_come_back_as_they_were_once_their_run_has_ended() {
        let root = tempfile::tempdir().unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let pieces = ["'''", "\"\"\"", "\\", "\n", "\r", "\t", "\0", "\x1a", "\u{feff}", "é山", "a = ", "\"", "'"];
        let mut text = || (0..random.usize(0..9)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        #[cfg(unix)]
        let odd_name = <OsString as std::os::unix::ffi::OsStringExt>::from_vec(b"caf\xe9.lua".into());
        #[cfg(not(unix))]
        let odd_name = OsString::from("café.lua");
        for name in [odd_name, "it's 山.lua".into()].iter().cycle().take(60) {
            let draft = Draft { path: real_path(&root.path().join(name)), text: text(), saved: text() };
            let mut run = RunDrafts::new(root.path().into());
            run.keep(&[(1, draft.clone())].into()).unwrap();
            assert_eq!(drafts_in(root.path()), []);
            drop(run);
            assert_eq!(drafts_in(root.path()), [Some(draft)]);
            remove(&orphans(root.path())[0].file).unwrap();
        }
    }

    #[test]
    fn a_draft_that_is_cut_short_is_never_taken_for_a_whole_one() {
        let root = tempfile::tempdir().unwrap();
        let draft = Draft { path: real_path(&root.path().join("a.lua")), text: "a\nb\n".into(), saved: "a".into() };
        RunDrafts::new(root.path().into()).keep(&[(1, draft)].into()).unwrap();
        let file = orphans(root.path()).remove(0).file;
        let whole = fs::read(&file).unwrap();
        for length in 0..whole.trim_ascii_end().len() {
            fs::write(&file, &whole[..length]).unwrap();
            assert_eq!(drafts_in(root.path()), [None], "{length} bytes");
        }
    }

    #[test]
    fn drafts_are_written_again_if_their_folder_is_removed_and_leave_nothing_behind() {
        let home = tempfile::tempdir().unwrap();
        let root = home.path().join("drafts");
        let draft = Draft { path: real_path(&home.path().join("a.lua")), text: "new".into(), saved: "old".into() };
        let drafts = [(1, draft.clone())].into();
        let mut run = RunDrafts::new(root.clone());
        run.keep(&drafts).unwrap();
        fs::remove_dir_all(&root).unwrap();
        run.keep(&drafts).unwrap();
        assert_eq!(read(&run.file(1).unwrap()), Some(draft.clone()));
        run.keep(&BTreeMap::new()).unwrap();
        drop(run);
        assert_eq!(root.read_dir().unwrap().count(), 0);

        // As after a kill between a save and the removal of its draft.
        RunDrafts::new(root.clone()).keep(&drafts).unwrap();
        fs::write(&draft.path, "new").unwrap();
        assert_eq!(drafts_in(&root), []);
    }
}

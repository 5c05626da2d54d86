//! A save that is open for writing, and the thread that writes it.

use super::disk::OpenFile;
use super::error::Fault;
use super::{Contents, Details, Picture, Pose, SaveError, SavedMod};
use crate::edit::History;
use crate::sim::Sim;
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::{thread::JoinHandle, time::Duration};

/// How often changes go to the disk. With the time that a write takes, it bounds what a kill can lose.
const PERIOD: Duration = Duration::from_millis(300);

/// Every save that is open for writing.
static OPEN: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());

/// A save that this process alone may write. Its setters never wait for the disk, and dropping it writes what is left.
///
/// It keeps the contents that the file should have, and its thread writes the difference. So a write that fails is
/// simply tried again, and nothing piles up meanwhile.
pub struct Save {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

struct Shared {
    path: PathBuf,
    pending: Mutex<PendingWrite>,
    closing: Condvar,
    /// `None` once [`close_all`] has taken it.
    disk: Mutex<Option<OpenFile>>,
}

struct PendingWrite {
    contents: Contents,
    unwritten: bool,
    /// Whether the changes wait for [`Save::flush`], and are dropped without it.
    held: bool,
    trouble: Option<SaveError>,
    closed: bool,
}

/// For a process that is about to exit without dropping its saves: writes and closes each, and says which failed.
///
/// Whoever then opens, flushes or drops a save waits for ever.
pub fn close_all() -> Vec<SaveError> {
    let close = |shared: Arc<Shared>| {
        let mut disk = shared.disk.lock();
        let written = disk.take().map_or(Ok(()), |mut disk| shared.write_to(&mut disk));
        std::mem::forget(disk);
        written.err()
    };
    MutexGuard::leak(OPEN.lock()).iter().filter_map(Weak::upgrade).filter_map(close).collect()
}

impl Save {
    /// Opens a save or creates it, with its folder, and reads it. Nothing is written until it has a world.
    pub fn open(path: &Path) -> Result<(Self, Contents), SaveError> {
        // Held from before the lock file is made, so that a signal meanwhile finds this save to close.
        let mut open = OPEN.lock();
        let disk = OpenFile::open(path).map_err(|fault| fault.in_file(path))?;
        let contents = disk.contents.clone();
        let mut pending =
            PendingWrite { contents: contents.clone(), unwritten: false, held: false, trouble: None, closed: false };
        // Once this has written it, the file's own time is right again.
        pending.contents.details.played = None;
        let shared = Arc::new(Shared {
            path: path.into(),
            pending: pending.into(),
            closing: Condvar::new(),
            disk: Some(disk).into(),
        });
        open.retain(|other| other.strong_count() > 0);
        open.push(Arc::downgrade(&shared));
        drop(open);
        let writer = shared.clone();
        let thread = std::thread::Builder::new().name("save".into()).spawn(move || writer.keep_writing());
        let thread = thread.map_err(|error| Fault::from(error).in_file(path))?;
        Ok((Self { shared, thread: Some(thread) }, contents))
    }

    /// Keeps all changes from the file until [`Save::flush`]. If that never comes, the file stays as it was, or absent.
    pub fn hold(&self) {
        self.shared.pending.lock().held = true;
    }

    pub fn set_world(&self, seed: u64, mods: Vec<SavedMod>) {
        self.change(|contents| (contents.seed, contents.mods) = (Some(seed), mods));
    }

    pub fn set_dependencies(&self, dependencies: Vec<SavedMod>) {
        if self.shared.pending.lock().contents.dependencies != dependencies {
            self.change(|contents| contents.dependencies = dependencies);
        }
    }

    /// Records a setting's value, or with `None` forgets it.
    pub fn set_setting(&self, name: &str, value: Option<String>) {
        self.change(|contents| match value {
            Some(value) => _ = contents.settings.insert(name.into(), value),
            None => _ = contents.settings.remove(name),
        });
    }

    pub fn change_details(&self, change: impl FnOnce(&mut Details)) {
        self.change(|contents| change(&mut contents.details));
    }

    pub fn set_picture(&self, picture: Picture) {
        if self.shared.pending.lock().contents.picture.as_ref() != Some(&picture) {
            self.change(|contents| contents.picture = Some(picture));
        }
    }

    /// The two are always written together, so that they agree after a kill.
    pub fn set_play(&self, history: &History, sim: &Sim) {
        self.change(|contents| (contents.history, contents.sim) = (history.clone(), sim.clone()));
    }

    /// Cheap enough to call on every frame.
    pub fn set_player(&self, pose: Pose) {
        if pose.is_sound() && self.shared.pending.lock().contents.player(pose.space) != Some(pose) {
            self.change(|contents| contents.set_player(pose));
        }
    }

    /// Why the last write failed, until one succeeds. The changes are kept and tried again.
    pub fn trouble(&self) -> Option<SaveError> {
        self.shared.pending.lock().trouble.clone()
    }

    /// Writes every change so far, and waits for the disk.
    pub fn flush(&self) -> Result<(), SaveError> {
        self.shared.pending.lock().held = false;
        self.shared.write()
    }

    fn change(&self, change: impl FnOnce(&mut Contents)) {
        let mut pending = self.shared.pending.lock();
        change(&mut pending.contents);
        pending.unwritten = true;
    }

    /// Makes SQLite report a full disk once the file has this many pages.
    #[cfg(test)]
    pub(super) fn limit_pages(&self, pages: u32) {
        self.shared.disk.lock().as_ref().unwrap().connection.pragma_update(None, "max_page_count", pages).unwrap();
    }
}

impl Drop for Save {
    fn drop(&mut self) {
        self.shared.pending.lock().closed = true;
        self.shared.closing.notify_all();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Shared {
    fn keep_writing(&self) {
        let mut closed = false;
        while !closed {
            let mut pending = self.pending.lock();
            self.closing.wait_while_for(&mut pending, |pending| !pending.closed, PERIOD);
            closed = pending.closed;
            drop(pending);
            // A failure is kept as the trouble.
            _ = self.write();
        }
    }

    fn write(&self) -> Result<(), SaveError> {
        self.disk.lock().as_mut().map_or(Ok(()), |disk| self.write_to(disk))
    }

    fn write_to(&self, disk: &mut OpenFile) -> Result<(), SaveError> {
        let mut pending = self.pending.lock();
        if pending.held || !std::mem::take(&mut pending.unwritten) || pending.contents.seed.is_none() {
            return Ok(());
        }
        let contents = pending.contents.clone();
        drop(pending);
        let written = disk.write(contents).map_err(|fault| fault.in_file(&self.path));
        let mut pending = self.pending.lock();
        pending.unwritten |= written.is_err();
        pending.trouble = written.clone().err();
        written
    }
}

//! A save that is open for writing, and the thread that writes it.

use super::error::Fault;
use super::lock::Lock;
use super::{Contents, Pose, SaveError, SavedMod, file, load, store};
use crate::edit::History;
use parking_lot::{Condvar, Mutex};
use rusqlite::Connection;
use std::path::{Path, PathBuf};
use std::{fs, sync::Arc, thread::JoinHandle, time::Duration};

/// How often changes go to the disk. With the time that a write takes, it bounds what a kill can lose.
const PERIOD: Duration = Duration::from_millis(300);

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
    wish: Mutex<Wish>,
    closing: Condvar,
    disk: Mutex<Disk>,
}

struct Wish {
    contents: Contents,
    unwritten: bool,
    trouble: Option<SaveError>,
    closed: bool,
}

struct Disk {
    connection: Connection,
    contents: Contents,
    _lock: Lock,
}

impl Save {
    /// Opens a save or creates it, with its folder, and reads it. Nothing is written until it has a world.
    pub fn open(path: &Path) -> Result<(Self, Contents), SaveError> {
        let disk = Disk::open(path).map_err(|fault| fault.in_file(path))?;
        let contents = disk.contents.clone();
        let wish = Wish { contents: contents.clone(), unwritten: false, trouble: None, closed: false };
        let shared =
            Arc::new(Shared { path: path.into(), wish: wish.into(), closing: Condvar::new(), disk: disk.into() });
        let writer = shared.clone();
        let thread = std::thread::Builder::new().name("save".into()).spawn(move || writer.keep_writing());
        let thread = thread.map_err(|error| Fault::from(error).in_file(path))?;
        Ok((Self { shared, thread: Some(thread) }, contents))
    }

    pub fn set_world(&self, seed: u64, mods: Vec<SavedMod>) {
        self.change(|contents| (contents.seed, contents.mods) = (Some(seed), mods));
    }

    /// Records a setting's value, or with `None` forgets it.
    pub fn set_setting(&self, name: &str, value: Option<String>) {
        self.change(|contents| match value {
            Some(value) => _ = contents.settings.insert(name.into(), value),
            None => _ = contents.settings.remove(name),
        });
    }

    pub fn set_history(&self, history: &History) {
        self.change(|contents| contents.history = history.clone());
    }

    /// Cheap enough to call on every frame.
    pub fn set_player(&self, pose: Pose) {
        if pose.is_sound() && self.shared.wish.lock().contents.player(pose.space) != Some(pose) {
            self.change(|contents| contents.set_player(pose));
        }
    }

    /// Why the last write failed, until one succeeds. The changes are kept and tried again.
    pub fn trouble(&self) -> Option<SaveError> {
        self.shared.wish.lock().trouble.clone()
    }

    /// Writes every change so far, and waits for the disk.
    pub fn flush(&self) -> Result<(), SaveError> {
        self.shared.write()
    }

    fn change(&self, change: impl FnOnce(&mut Contents)) {
        let mut wish = self.shared.wish.lock();
        change(&mut wish.contents);
        wish.unwritten = true;
    }

    /// Makes SQLite report a full disk once the file has this many pages.
    #[cfg(test)]
    pub(super) fn limit_pages(&self, pages: u32) {
        self.shared.disk.lock().connection.pragma_update(None, "max_page_count", pages).unwrap();
    }
}

impl Drop for Save {
    fn drop(&mut self) {
        self.shared.wish.lock().closed = true;
        self.shared.closing.notify_all();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Shared {
    fn keep_writing(&self) {
        let mut closed = false;
        while !closed {
            let mut wish = self.wish.lock();
            self.closing.wait_while_for(&mut wish, |wish| !wish.closed, PERIOD);
            closed = wish.closed;
            drop(wish);
            // A failure is kept as the trouble.
            _ = self.write();
        }
    }

    fn write(&self) -> Result<(), SaveError> {
        let disk = &mut *self.disk.lock();
        let mut wish = self.wish.lock();
        if !std::mem::take(&mut wish.unwritten) || wish.contents.seed.is_none() {
            return Ok(());
        }
        let contents = wish.contents.clone();
        drop(wish);
        let written = store::update(&mut disk.connection, &disk.contents, &contents);
        let written = written.map(|()| disk.contents = contents).map_err(|fault| fault.in_file(&self.path));
        let mut wish = self.wish.lock();
        wish.unwritten |= written.is_err();
        wish.trouble = written.clone().err();
        written
    }
}

impl Disk {
    fn open(path: &Path) -> Result<Self, Fault> {
        if !path.exists() {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::File::options().create(true).append(true).open(path)?;
        }
        file::check_header(path)?;
        let lock = Lock::take(path)?;
        let mut connection = file::connect(path)?;
        let contents = load::contents(&mut connection)?;
        if connection.is_readonly(rusqlite::MAIN_DB)? {
            return Err(Fault::ReadOnly);
        }
        // A program other than Loam knows nothing of the lock.
        connection.execute_batch("BEGIN IMMEDIATE; ROLLBACK")?;
        Ok(Self { connection, contents, _lock: lock })
    }
}

impl Drop for Disk {
    /// A world that never loaded leaves no empty file behind.
    fn drop(&mut self) {
        let unused = self.connection.path().filter(|path| fs::metadata(path).is_ok_and(|file| file.len() == 0));
        _ = unused.map(fs::remove_file);
    }
}

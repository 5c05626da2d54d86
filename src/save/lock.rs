//! Keeping a second writer away from a save.
//!
//! The save itself cannot be locked: on most systems that would keep its readers out too, as would holding one of
//! SQLite's own locks. So its writer locks two empty files, which the system frees even if the process is killed.

use super::error::Fault;
use super::file;
use std::fs::{self, File, TryLockError};
use std::hash::Hash;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::Xxh3;

const SUFFIX: &str = "-lock";

/// The right to write a save.
pub(super) struct Lock {
    save: PathBuf,
    /// Beside the save, where every machine and version that shares its folder looks.
    _by_path: LockFile,
    /// In the temporary folder, under a name that all hard links to the save share.
    _by_identity: Option<LockFile>,
}

impl Lock {
    pub fn take(save: &Path) -> Result<Self, Fault> {
        let save = save.canonicalize()?;
        // Windows cannot lock a file that is open only to append.
        let open = |path: &Path| File::options().create(true).write(true).truncate(false).open(path);
        let by_path = LockFile::take(file::companion(&save, SUFFIX), open)?;
        let by_identity = match LockFile::take(identity_path(&save)?, open_among_strangers) {
            Err(Fault::InUse) => return Err(Fault::InUse),
            // A temporary folder that cannot be written is no reason to lose a player's work.
            taken => taken.ok(),
        };
        Ok(Self { save, _by_path: by_path, _by_identity: by_identity })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A world that never loaded leaves no empty save. The file does no harm if it stays.
        if self.save.metadata().is_ok_and(|save| save.len() == 0) {
            _ = fs::remove_file(&self.save);
        }
    }
}

/// Whether a writer has opened the save by this path or through a symbolic link.
pub(super) fn is_held(save: &Path) -> bool {
    let lock = save.canonicalize().and_then(|save| File::open(file::companion(&save, SUFFIX)));
    lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn identity_path(save: &Path) -> io::Result<PathBuf> {
    let _access = file::FILE_ACCESS.lock();
    let handle = same_file::Handle::from_path(save)?;
    let mut hash = Xxh3::new();
    // The time of creation tells files apart where a file system gives them all one number.
    (&handle, handle.as_file().metadata()?.created().ok()).hash(&mut hash);
    Ok(std::env::temp_dir().join(format!("loam-{:016x}{SUFFIX}", hash.digest())))
}

/// Opens a lock file in a folder that other users write: it may be theirs, and a link there must not be followed.
fn open_among_strangers(path: &Path) -> io::Result<File> {
    match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists && path.symlink_metadata()?.is_file() => {
            File::open(path)
        }
        created => created,
    }
}

/// A locked file that is deleted when this is dropped.
struct LockFile {
    _file: File,
    path: PathBuf,
}

impl LockFile {
    fn take(path: PathBuf, open: impl Fn(&Path) -> io::Result<File>) -> Result<Self, Fault> {
        loop {
            let file = open(&path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => return Err(Fault::InUse),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                // The last holder may have deleted the file between our opening it and our locking it.
                Ok(()) if is_deleted(&file) => {}
                Ok(()) => return Ok(Self { _file: file, path }),
            }
        }
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

#[cfg(unix)]
fn is_deleted(file: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|metadata| metadata.nlink() == 0)
}

#[cfg(not(unix))]
fn is_deleted(_: &File) -> bool {
    false
}

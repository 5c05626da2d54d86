//! Keeping a second writer away from a save.

use super::error::Fault;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

/// The right to write a save: a lock on a file beside it. The system frees it even if the process is killed.
///
/// SQLite's own locks cannot serve, since holding one would also keep readers out.
pub(super) struct Lock {
    _file: File,
    save: PathBuf,
    path: PathBuf,
}

impl Lock {
    pub fn take(save: &Path) -> Result<Self, Fault> {
        let save = save.canonicalize()?;
        let mut path = save.clone().into_os_string();
        path.push("-lock");
        loop {
            // Windows cannot lock a file that is open only to append.
            let file = File::options().create(true).write(true).truncate(false).open(&path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => return Err(Fault::InUse),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                // The last holder may have deleted the file between our opening it and our locking it.
                Ok(()) if is_deleted(&file) => {}
                Ok(()) => return Ok(Self { _file: file, save, path: path.into() }),
            }
        }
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

impl Drop for Lock {
    fn drop(&mut self) {
        // A world that never loaded leaves no empty save. Either file does no harm if it stays.
        if self.save.metadata().is_ok_and(|save| save.len() == 0) {
            _ = std::fs::remove_file(&self.save);
        }
        _ = std::fs::remove_file(&self.path);
    }
}

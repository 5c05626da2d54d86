//! What can be wrong with a save.

use rusqlite::{ErrorCode, ffi::SQLITE_READONLY_DBMOVED};
use std::path::{Path, PathBuf};

/// A save that cannot be read or written, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the save {} {fault}", path.display())]
pub struct SaveError {
    pub path: PathBuf,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("does not exist")]
    Missing,
    #[error("is not a Loam save, and was left as it is")]
    Foreign,
    #[error("is damaged ({0}), and was left as it is")]
    Damaged(String),
    #[error("has the newer format {0}, but this Loam reads up to format {known}: update Loam", known = super::file::VERSION)]
    Newer(u32),
    #[error("is in use: another process is writing it. Close that one, or choose another file with --save")]
    InUse,
    #[error("is open in another Loam, and was left as it is")]
    InPlay,
    #[error("cannot be written: it was moved or deleted while it was open. Move it back to go on saving")]
    Moved,
    #[error("cannot be written: the disk is full")]
    Full,
    #[error("cannot be written: it or its folder is read-only")]
    ReadOnly,
    #[error("cannot be used: {0}")]
    Io(String),
}

impl Fault {
    pub(super) fn in_file(self, path: &Path) -> SaveError {
        SaveError { path: path.into(), fault: self }
    }

    pub(super) fn damaged(detail: &str) -> Self {
        Self::Damaged(detail.into())
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        let detail = crate::source::harmless(&error.to_string()).to_string();
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::InUse,
            _ if error.sqlite_extended_error_code() == Some(SQLITE_READONLY_DBMOVED) => Self::Moved,
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => Self::ReadOnly,
            Some(ErrorCode::SystemIoFailure) => Self::Io(format!("{detail}; the disk may be full")),
            Some(ErrorCode::CannotOpen | ErrorCode::OutOfMemory) => Self::Io(detail),
            _ => Self::Damaged(detail),
        }
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind;
        match error.kind() {
            ErrorKind::NotFound => Self::Missing,
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Self::Full,
            ErrorKind::ReadOnlyFilesystem => Self::ReadOnly,
            _ => Self::Io(error.to_string()),
        }
    }
}

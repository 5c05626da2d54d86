//! Opening a save's file, and what its header must say.

use super::error::Fault;
use parking_lot::Mutex;
use rusqlite::{Connection, OpenFlags};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::{io::Read, time::Duration};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The format that this build writes, kept in SQLite's `user_version`. It reads the earlier ones too.
pub(super) const VERSION: u32 = 2;

/// Kept in SQLite's `application_id`.
pub(super) const APPLICATION: u32 = u32::from_be_bytes(*b"Loam");

/// Edits in a row of the `edits` table. A row each would make a large save slow to open.
pub(super) const BATCH: usize = 256;

/// Held while writing a save, and while one is open other than through SQLite, so that the two never overlap.
///
/// On POSIX, closing any handle to a file drops all the process's locks on it, SQLite's included. Were that to happen
/// during a write, another process would find a journal with no lock, take it for a crash, and roll the write back.
pub(super) static FILE_ACCESS: Mutex<()> = Mutex::new(());

pub(super) fn checksum(radius: f64, body: &[u8]) -> i64 {
    xxh3_64_with_seed(body, radius.to_bits()).cast_signed()
}

/// Refuses what is not ours before SQLite sees it, since merely opening a database can make SQLite tidy it.
///
/// An empty file passes: it is what a kill leaves of a save before its first write.
pub(super) fn check_header(path: &Path) -> Result<(), Fault> {
    if !path.metadata()?.is_file() {
        return Err(Fault::Foreign);
    }
    let mut header = Vec::new();
    let _access = FILE_ACCESS.lock();
    File::open(path)?.take(100).read_to_end(&mut header)?;
    let number = |at: usize| header.get(at..)?.first_chunk().copied().map(u32::from_be_bytes);
    match (number(68), number(60)) {
        _ if header.is_empty() => Ok(()),
        _ if !header.starts_with(b"SQLite format 3\0") => Err(Fault::Foreign),
        (None, _) => Err(Fault::damaged("it is cut short")),
        (Some(APPLICATION), Some(1..=VERSION)) => Ok(()),
        (Some(APPLICATION), Some(version)) if version > VERSION => Err(Fault::Newer(version)),
        (Some(APPLICATION), _) => Err(Fault::damaged("it has no format version")),
        _ => Err(Fault::Foreign),
    }
}

/// The path of a file that goes with a save, such as its `-journal`.
pub(super) fn companion(save: &Path, suffix: &str) -> PathBuf {
    let mut path = save.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// Opens a file that exists, for its writer. SQLite then rolls back any write that a kill left half done.
pub(super) fn connect(path: &Path) -> Result<Connection, Fault> {
    connect_with(path, OpenFlags::SQLITE_OPEN_READ_WRITE)
}

/// Looks at one moment of a save, which may be in play, and changes no byte of it.
pub(super) fn inspect<T>(path: &Path, look: impl Fn(&Connection) -> Result<T, Fault>) -> Result<T, Fault> {
    let look = |mut connection: Connection| look(&*connection.transaction()?);
    let look_in_place = || connect_with(path, OpenFlags::SQLITE_OPEN_READ_ONLY).and_then(look);
    match look_in_place() {
        // A write was cut short. Rolling it back is left to the next writer, so here that is done to a copy.
        Err(Fault::ReadOnly) => {
            let scratch = tempfile::tempdir()?;
            let copy = scratch.path().join("save");
            match copy_with_journal(&path.canonicalize()?, &copy) {
                // The next writer has come meanwhile.
                Err(Fault::Missing) => look_in_place(),
                copied => copied.and_then(|()| look(connect(&copy)?)),
            }
        }
        result => result,
    }
}

fn copy_with_journal(from: &Path, to: &Path) -> Result<(), Fault> {
    let _access = FILE_ACCESS.lock();
    for suffix in ["", "-journal"] {
        // `fs::copy` would make the copy of a read-only file read-only.
        std::io::copy(&mut File::open(companion(from, suffix))?, &mut File::create(companion(to, suffix))?)?;
    }
    Ok(())
}

fn connect_with(path: &Path, flags: OpenFlags) -> Result<Connection, Fault> {
    check_header(path)?;
    // An absolute path cannot be taken for `:memory:` or for a `file:` address.
    let connection = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
    connection.busy_timeout(Duration::from_secs(3))?;
    connection.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON")?;
    Ok(connection)
}

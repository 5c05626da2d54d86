//! What makes a file a save: its header and its tables.

use super::error::Fault;
use parking_lot::Mutex;
use rusqlite::{Connection, OpenFlags};
use std::{fs::File, io::Read, path::Path, time::Duration};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The format that this build writes, kept in SQLite's `user_version`.
pub(super) const VERSION: u32 = 1;

/// Kept in SQLite's `application_id`.
pub(super) const APPLICATION: u32 = u32::from_be_bytes(*b"Loam");

/// Edits in a row of the `edits` table. A row each would make a large save slow to open.
pub(super) const BATCH: usize = 256;

/// The definitions of the tables, as SQLite keeps them, in the order of their names.
pub(super) const TABLES: [&str; 5] = [
    "CREATE TABLE edits (radius REAL NOT NULL, first INTEGER NOT NULL, body BLOB NOT NULL, \
     checksum INTEGER NOT NULL, PRIMARY KEY (radius, first)) STRICT",
    "CREATE TABLE mods (position INTEGER PRIMARY KEY, name TEXT NOT NULL, path TEXT) STRICT",
    "CREATE TABLE player (radius REAL PRIMARY KEY, x REAL, y REAL, z REAL, \
     look_x REAL, look_y REAL, look_z REAL, flying INTEGER) STRICT",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT",
    "CREATE TABLE world (seed INTEGER NOT NULL, edits INTEGER NOT NULL) STRICT",
];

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
        (Some(APPLICATION), Some(VERSION)) => Ok(()),
        (Some(APPLICATION), Some(version)) if version > VERSION => Err(Fault::Newer(version)),
        (Some(APPLICATION), _) => Err(Fault::damaged("it has no format version")),
        _ => Err(Fault::Foreign),
    }
}

/// Opens a file that exists. Even a reader asks for the right to write, to roll back what a kill left half done.
pub(super) fn connect(path: &Path) -> Result<Connection, Fault> {
    check_header(path)?;
    // An absolute path cannot be taken for `:memory:` or for a `file:` address.
    let connection = Connection::open_with_flags(std::path::absolute(path)?, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.busy_timeout(Duration::from_secs(3))?;
    connection.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON")?;
    Ok(connection)
}

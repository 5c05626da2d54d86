//! A save's file while this process is its writer.

use super::error::Fault;
use super::lock::Lock;
use super::schema::Schema;
use super::{Contents, file, load, tables};
use rusqlite::{Connection, TransactionBehavior};
use std::fs;
use std::path::{Path, PathBuf};

pub(super) struct OpenFile {
    pub connection: Connection,
    /// What the file holds, unless another program has written it.
    pub contents: Contents,
    /// SQLite's `data_version` then. Only the writes of others change it.
    revision: i64,
    /// These come last, to be dropped once SQLite has closed the file.
    _lock: Lock,
    _folders: NewFolders,
}

/// The folders that were made for a save, the deepest first. They go again if it is never written.
struct NewFolders(Vec<PathBuf>);

impl Drop for NewFolders {
    fn drop(&mut self) {
        // Only an empty folder can be removed.
        _ = self.0.iter().try_for_each(fs::remove_dir);
    }
}

impl OpenFile {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let missing = path.ancestors().skip(1).take_while(|folder| folder.file_name().is_some() && !folder.exists());
        let folders = NewFolders(missing.map(PathBuf::from).collect());
        if !path.exists() {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::File::options().create(true).append(true).open(path)?;
        }
        file::check_header(path)?;
        let lock = Lock::take(path)?;
        let mut connection = file::connect(path)?;
        let revision = revision(&connection)?;
        let contents = load::contents(&*connection.transaction()?)?;
        if connection.is_readonly(rusqlite::MAIN_DB)? {
            return Err(Fault::ReadOnly);
        }
        // A program other than Loam knows nothing of the lock.
        connection.execute_batch("BEGIN IMMEDIATE; ROLLBACK")?;
        Ok(Self { connection, contents, revision, _lock: lock, _folders: folders })
    }

    /// Gives the file these contents, which have a seed: all of them, or none.
    ///
    /// A file of an earlier format is migrated by the same transaction, so until its first change it stays as it is.
    pub fn write(&mut self, contents: Contents) -> Result<(), Fault> {
        let _access = file::FILE_ACCESS.lock();
        let change = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let revision = revision(&change)?;
        if revision == self.revision && Schema::of(&change)?.is_current() {
            tables::update(&change, &self.contents, &contents)?;
        } else {
            // On top of another program's changes, only the difference would leave a file that cannot be read.
            tables::replace(&change, &contents)?;
        }
        change.commit()?;
        self.contents = contents;
        self.revision = revision;
        Ok(())
    }
}

fn revision(connection: &Connection) -> rusqlite::Result<i64> {
    connection.query_row("PRAGMA data_version", [], |row| row.get(0))
}

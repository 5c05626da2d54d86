//! A save's file while this process is its writer.

use super::error::Fault;
use super::lock::Lock;
use super::{Contents, file, load, tables};
use rusqlite::{Connection, TransactionBehavior};
use std::{fs, path::Path};

pub(super) struct OpenFile {
    pub connection: Connection,
    /// What the file holds, unless another program has written it.
    pub contents: Contents,
    /// SQLite's `data_version` then. Only the writes of others change it.
    revision: i64,
    /// It comes last, to be dropped once SQLite has closed the file.
    _lock: Lock,
}

impl OpenFile {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        if !path.exists() {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::File::options().create(true).append(true).open(path)?;
        }
        file::check_header(path)?;
        let lock = Lock::take(path)?;
        let mut connection = file::connect(path)?;
        let revision = revision(&connection)?;
        let contents = load::contents(&mut connection)?;
        if connection.is_readonly(rusqlite::MAIN_DB)? {
            return Err(Fault::ReadOnly);
        }
        // A program other than Loam knows nothing of the lock.
        connection.execute_batch("BEGIN IMMEDIATE; ROLLBACK")?;
        Ok(Self { connection, contents, revision, _lock: lock })
    }

    /// Gives the file these contents, which have a seed: all of them, or none.
    pub fn write(&mut self, contents: Contents) -> Result<(), Fault> {
        let _access = file::FILE_ACCESS.lock();
        let change = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let revision = revision(&change)?;
        if self.contents.seed.is_some() && revision == self.revision {
            tables::update(&change, &self.contents, &contents)?;
        } else {
            // On top of another program's changes, only the difference would leave a file that cannot be read.
            tables::clear(&change)?;
            tables::update(&change, &Contents::default(), &contents)?;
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

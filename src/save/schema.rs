//! The tables that a save may have.
//!
//! To add one, list it in [`ADDED`], read it in `load` if [`Schema::has`] it, and write it in `tables`. A file that
//! lacks it then opens as before, and gains it with its first change. A single value needs only a key in `details`.

use super::error::Fault;
use super::file::{APPLICATION, VERSION};
use rusqlite::Connection;

/// A table's name, and its definition as SQLite keeps it.
type Table = (&'static str, &'static str);

/// The tables of format 1, which every save has.
const ORIGINAL: [Table; 5] = [
    (
        "edits",
        "CREATE TABLE edits (radius REAL NOT NULL, first INTEGER NOT NULL, body BLOB NOT NULL, \
         checksum INTEGER NOT NULL, PRIMARY KEY (radius, first)) STRICT",
    ),
    ("mods", "CREATE TABLE mods (position INTEGER PRIMARY KEY, name TEXT NOT NULL, path TEXT) STRICT"),
    (
        "player",
        "CREATE TABLE player (radius REAL PRIMARY KEY, x REAL, y REAL, z REAL, \
         look_x REAL, look_y REAL, look_z REAL, flying INTEGER) STRICT",
    ),
    ("settings", "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT"),
    ("world", "CREATE TABLE world (seed INTEGER NOT NULL, edits INTEGER NOT NULL) STRICT"),
];

/// Those of format 2.
const ADDED: [Table; 2] = [
    ("details", "CREATE TABLE details (key TEXT PRIMARY KEY, value ANY NOT NULL) STRICT"),
    ("life", "CREATE TABLE life (key TEXT PRIMARY KEY, body BLOB NOT NULL, checksum INTEGER NOT NULL) STRICT"),
];

/// The format and the tables of one file.
pub(super) struct Schema {
    version: u32,
    tables: Vec<Table>,
}

impl Schema {
    /// Anything but our tables, or nothing yet, is refused: a view or a trigger could run without end.
    pub fn of(connection: &Connection) -> Result<Self, Fault> {
        // The header was checked before SQLite had the file, and a newer Loam may have written it since.
        let version = connection.query_row("PRAGMA user_version", [], |row| row.get::<_, i32>(0))?.cast_unsigned();
        if version > VERSION {
            return Err(Fault::Newer(version));
        }
        let mut query = connection.prepare("SELECT sql FROM sqlite_schema WHERE sql NOT NULL")?;
        let found: Vec<String> = query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        let tables: Vec<_> = all().filter(|(_, definition)| found.iter().any(|sql| sql == definition)).collect();
        let is_whole = tables.starts_with(&ORIGINAL) || version == 0;
        if is_whole && tables.len() == found.len() {
            Ok(Self { version, tables })
        } else {
            Err(Fault::damaged("its tables are not those of a save"))
        }
    }

    /// Whether the file has never been written.
    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    /// Whether it is as this build would write it.
    pub fn is_current(&self) -> bool {
        self.version == VERSION && self.tables.len() == all().count()
    }

    pub fn has(&self, table: &str) -> bool {
        self.tables.iter().any(|&(name, _)| name == table)
    }

    /// Leaves the file with the present format's tables, and no rows.
    pub fn reset(self, change: &Connection) -> rusqlite::Result<()> {
        change.pragma_update(None, "application_id", APPLICATION)?;
        change.pragma_update(None, "user_version", VERSION)?;
        all().try_for_each(|(name, definition)| match self.has(name) {
            true => change.execute_batch(&format!("DELETE FROM {name}")),
            false => change.execute_batch(definition),
        })
    }
}

fn all() -> impl Iterator<Item = Table> {
    ORIGINAL.into_iter().chain(ADDED)
}

//! A save's single values, such as its name. Each is a row of the `details` table, and none is needed to play.

use super::schema::Schema;
use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, ToSql, params};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// A longer value is ignored, so that a bad file cannot fill the memory of a menu that lists it.
const LONGEST_VALUE: u32 = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Details {
    /// The name that the player gave it.
    pub name: Option<String>,
    /// The word that the seed was made from.
    pub seed_word: Option<String>,
    /// When it was last played, if its file has been written since, as by renaming it.
    pub played: Option<SystemTime>,
    /// Whether the player chose this save when offered a related one.
    pub stands_alone: bool,
}

impl Details {
    /// The most characters in a name.
    pub const LONGEST_NAME: usize = 80;

    /// Takes a name as it was typed: on one line, and cut to length. A blank one is no name.
    pub fn set_name(&mut self, name: &str) {
        let name: String = name.trim().chars().filter(|c| !c.is_control()).take(Self::LONGEST_NAME).collect();
        self.name = (!name.is_empty()).then_some(name);
    }

    pub(super) fn read(connection: &Connection, schema: &Schema) -> rusqlite::Result<Self> {
        let played = get::<i64>(connection, schema, "played")?.and_then(|seconds| u64::try_from(seconds).ok());
        let mut details = Self {
            name: None,
            seed_word: get(connection, schema, "seed_word")?,
            played: played.and_then(|seconds| UNIX_EPOCH.checked_add(Duration::from_secs(seconds))),
            stands_alone: get(connection, schema, "stands_alone")?.unwrap_or(false),
        };
        details.set_name(&get::<String>(connection, schema, "name")?.unwrap_or_default());
        Ok(details)
    }

    pub(super) fn write(&self, change: &Connection) -> rusqlite::Result<()> {
        let played = self.played.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        set(change, "name", self.name.as_ref())?;
        set(change, "seed_word", self.seed_word.as_ref())?;
        set(change, "played", played.map(|time| time.as_secs().cast_signed()))?;
        set(change, "stands_alone", self.stands_alone.then_some(true))
    }
}

/// A key's value, unless it is missing, too long or of another type.
pub(super) fn get<T: FromSql>(connection: &Connection, schema: &Schema, key: &str) -> rusqlite::Result<Option<T>> {
    if !schema.has("details") {
        return Ok(None);
    }
    let query = "SELECT value FROM details WHERE key = ? AND octet_length(value) <= ?";
    Ok(connection.query_row(query, params![key, LONGEST_VALUE], |row| Ok(row.get(0).ok())).optional()?.flatten())
}

pub(super) fn set(change: &Connection, key: &str, value: Option<impl ToSql>) -> rusqlite::Result<()> {
    match value {
        Some(value) => change.execute("REPLACE INTO details VALUES (?, ?)", params![key, value]).map(drop),
        None => change.execute("DELETE FROM details WHERE key = ?", [key]).map(drop),
    }
}

//! Reading a save's tables, trusting nothing in them.

use super::error::Fault;
use super::{Contents, Pose, SavedMod, file};
use crate::edit::{Edits, History};
use crate::grid::Space;
use glam::DVec3;
use rusqlite::{Connection, Row};
use std::path::PathBuf;

pub(super) fn contents(connection: &mut Connection) -> Result<Contents, Fault> {
    // One transaction sees one moment of a save that is being played.
    let moment = connection.transaction()?;
    if !has_tables(&moment)? {
        return Ok(Contents::default());
    }
    if moment.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? != "ok" {
        return Err(Fault::damaged("SQLite finds faults in its pages"));
    }
    let (seed, count) = moment.query_row("SELECT seed, edits FROM world", [], |row| <(i64, i64)>::try_from(row))?;
    let history = history(&moment)?;
    if history.shapes().map(Edits::len).sum::<usize>() as i64 != count {
        return Err(Fault::damaged("some edits are missing"));
    }
    let poses = rows(&moment, "SELECT radius, x, y, z, look_x, look_y, look_z, flying FROM player", pose)?;
    Ok(Contents {
        seed: Some(seed.cast_unsigned()),
        mods: mods(&moment)?,
        dependencies: rows(&moment, "SELECT name, path FROM mods WHERE position < 0 ORDER BY position", saved_mod)?,
        settings: rows(&moment, "SELECT name, value FROM settings", |row| row.try_into())?.into_iter().collect(),
        history,
        poses: poses.into_iter().filter(Pose::is_sound).collect(),
    })
}

pub(super) fn mods(connection: &Connection) -> Result<Vec<SavedMod>, Fault> {
    rows(connection, "SELECT name, path FROM mods WHERE position >= 0 ORDER BY position", saved_mod)
}

fn saved_mod(row: &Row) -> rusqlite::Result<SavedMod> {
    Ok(SavedMod { name: row.get(0)?, path: row.get::<_, Option<String>>(1)?.map(PathBuf::from) })
}

/// Whether it has our tables, or nothing yet. Anything else is refused: a view or a trigger could run without end.
pub(super) fn has_tables(connection: &Connection) -> Result<bool, Fault> {
    // The header was checked before SQLite had the file, and a newer Loam may have written it since.
    let version = connection.query_row("PRAGMA user_version", [], |row| row.get::<_, i32>(0))?.cast_unsigned();
    if version > file::VERSION {
        return Err(Fault::Newer(version));
    }
    let query = "SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name";
    let found: Vec<String> = rows(connection, query, |row| row.get(0))?;
    if found == file::TABLES || connection.query_row("PRAGMA page_count", [], |row| row.get::<_, i64>(0))? == 0 {
        Ok(!found.is_empty())
    } else {
        Err(Fault::damaged("its tables are not those of a save"))
    }
}

fn history(connection: &Connection) -> Result<History, Fault> {
    let mut shapes: Vec<Edits> = Vec::new();
    let mut statement = connection.prepare("SELECT radius, first, body, checksum FROM edits ORDER BY radius, first")?;
    let mut batches = statement.query([])?;
    while let Some(batch) = batches.next()? {
        let (radius, first, body, checksum) = <(f64, u32, Vec<u8>, i64)>::try_from(batch)?;
        let space = Space::from_number(radius);
        let mut edits = shapes.pop_if(|edits| edits.space() == space).unwrap_or_else(|| Edits::new(space));
        let in_place = first as usize == edits.len() && edits.len().is_multiple_of(file::BATCH) && radius >= 0.0;
        if !in_place || checksum != file::checksum(radius, &body) || edits.decode(&body).is_err() {
            return Err(Fault::Damaged(format!("the edits from number {first} on cannot be read")));
        }
        shapes.push(edits);
    }
    Ok(shapes.into_iter().collect())
}

fn pose(row: &Row) -> rusqlite::Result<Pose> {
    let vector =
        |first: usize| Ok::<_, rusqlite::Error>(DVec3::new(row.get(first)?, row.get(first + 1)?, row.get(first + 2)?));
    Ok(Pose { space: Space::from_number(row.get(0)?), feet: vector(1)?, look: vector(4)?, flying: row.get(7)? })
}

fn rows<T>(
    connection: &Connection,
    query: &str,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>, Fault> {
    Ok(connection.prepare(query)?.query_map([], read)?.collect::<Result<_, _>>()?)
}

//! Reading a save's tables, trusting nothing in them.

use super::error::Fault;
use super::schema::Schema;
use super::{Contents, Details, Picture, Pose, SavedMod, file, life};
use crate::edit::{Decoder, Edits, History};
use crate::grid::Space;
use glam::DVec3;
use rusqlite::{Connection, Row};
use std::path::PathBuf;

/// `moment` is in a transaction, so that it sees one state of a save that is being played.
pub(super) fn contents(moment: &Connection) -> Result<Contents, Fault> {
    let schema = Schema::of(moment)?;
    if schema.is_empty() {
        return Ok(Contents::default());
    }
    if moment.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? != "ok" {
        return Err(Fault::damaged("SQLite finds faults in its pages"));
    }
    let (seed, count) = world(moment)?;
    let history = history(moment)?;
    if history.shapes().map(Edits::len).sum::<usize>() as u64 != count {
        return Err(Fault::damaged("some edits are missing"));
    }
    let poses = rows(moment, "SELECT radius, x, y, z, look_x, look_y, look_z, flying FROM player", pose)?;
    Ok(Contents {
        seed: Some(seed),
        mods: mods(moment)?,
        dependencies: dependencies(moment)?,
        settings: rows(moment, "SELECT name, value FROM settings", |row| row.try_into())?.into_iter().collect(),
        details: Details::read(moment, &schema)?,
        picture: Picture::read(moment, &schema)?,
        history,
        sim: life::read(moment, &schema)?,
        poses: poses.into_iter().filter(Pose::is_sound).collect(),
    })
}

/// The seed, and how many edits there are.
pub(super) fn world(connection: &Connection) -> Result<(u64, u64), Fault> {
    let (seed, edits) = connection.query_row("SELECT seed, edits FROM world", [], |row| <(i64, i64)>::try_from(row))?;
    Ok((seed.cast_unsigned(), edits.cast_unsigned()))
}

pub(super) fn dependencies(connection: &Connection) -> Result<Vec<SavedMod>, Fault> {
    rows(connection, "SELECT name, path FROM mods WHERE position < 0 ORDER BY position", saved_mod)
}

pub(super) fn mods(connection: &Connection) -> Result<Vec<SavedMod>, Fault> {
    rows(connection, "SELECT name, path FROM mods WHERE position >= 0 ORDER BY position", saved_mod)
}

fn saved_mod(row: &Row) -> rusqlite::Result<SavedMod> {
    Ok(SavedMod { name: row.get(0)?, path: row.get::<_, Option<String>>(1)?.map(PathBuf::from) })
}

fn history(connection: &Connection) -> Result<History, Fault> {
    let mut shapes: Vec<Decoder> = Vec::new();
    let mut statement = connection.prepare("SELECT radius, first, body, checksum FROM edits ORDER BY radius, first")?;
    let mut batches = statement.query([])?;
    while let Some(batch) = batches.next()? {
        let (radius, first, body, checksum) = <(f64, u32, Vec<u8>, i64)>::try_from(batch)?;
        let space = Space::from_number(radius);
        let mut shape = shapes.pop_if(|shape| shape.edits.space() == space).unwrap_or_else(|| Decoder::new(space));
        let in_place =
            first as usize == shape.edits.len() && shape.edits.len().is_multiple_of(file::BATCH) && radius >= 0.0;
        if !in_place || checksum != file::checksum(radius, &body) || shape.decode(&body).is_err() {
            return Err(Fault::Damaged(format!("the edits from number {first} on cannot be read")));
        }
        shapes.push(shape);
    }
    Ok(shapes.into_iter().map(|shape| shape.edits).collect())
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

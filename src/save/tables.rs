//! Bringing a save's tables up to date.

use super::error::Fault;
use super::{Contents, Pose, file, load};
use crate::edit::{Edits, History};
use rusqlite::{Connection, params};

/// Leaves the tables of a save, with no rows.
pub(super) fn clear(change: &Connection) -> Result<(), Fault> {
    if change.prepare("SELECT 1 FROM sqlite_schema")?.exists([])? && load::has_tables(change)? {
        let tables = ["edits", "mods", "player", "settings", "world"];
        return Ok(change.execute_batch(&tables.map(|table| format!("DELETE FROM {table};")).concat())?);
    }
    change.pragma_update(None, "application_id", file::APPLICATION)?;
    change.pragma_update(None, "user_version", file::VERSION)?;
    Ok(change.execute_batch(&file::TABLES.join(";"))?)
}

/// Writes what differs between the contents that the tables have and those that they should have.
pub(super) fn update(change: &Connection, old: &Contents, new: &Contents) -> rusqlite::Result<()> {
    if old.seed != new.seed || count(&old.history) != count(&new.history) {
        change.execute("DELETE FROM world", [])?;
        change.execute("INSERT INTO world VALUES (?, ?)", (new.seed.map(u64::cast_signed), count(&new.history)))?;
    }
    if old.mods != new.mods || old.dependencies != new.dependencies {
        change.execute("DELETE FROM mods", [])?;
        for (position, saved) in (-(new.dependencies.len() as i64)..).zip(new.dependencies.iter().chain(&new.mods)) {
            let path = saved.path.as_ref().map(|path| path.to_string_lossy());
            change.execute("INSERT INTO mods VALUES (?, ?, ?)", params![position, saved.name, path])?;
        }
    }
    if old.settings != new.settings {
        change.execute("DELETE FROM settings", [])?;
        for (name, value) in &new.settings {
            change.execute("INSERT INTO settings VALUES (?, ?)", [name, value])?;
        }
    }
    for &Pose { space, feet, look, flying } in new.poses.iter().filter(|pose| !old.poses.contains(pose)) {
        let values = params![space.to_number(), feet.x, feet.y, feet.z, look.x, look.y, look.z, flying];
        change.execute("REPLACE INTO player VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)?;
    }
    update_history(change, &old.history, &new.history)
}

fn count(history: &History) -> i64 {
    history.shapes().map(Edits::len).sum::<usize>() as i64
}

fn update_history(change: &Connection, old: &History, new: &History) -> rusqlite::Result<()> {
    let mut spaces = Vec::new();
    for space in old.shapes().chain(new.shapes()).map(Edits::space) {
        if !spaces.contains(&space) {
            spaces.push(space);
        }
    }
    for space in spaces {
        let [old, new] = [old, new].map(|history| history.shapes().find(|edits| edits.space() == space).cloned());
        let [old, new] = [old, new].map(|edits| edits.unwrap_or_else(|| Edits::new(space)));
        if old == new {
            continue;
        }
        let radius = space.to_number();
        let start = new.shared_with(&old) / file::BATCH * file::BATCH;
        change.execute("DELETE FROM edits WHERE radius = ? AND first >= ?", params![radius, start as i64])?;
        let mut insert = change.prepare("INSERT INTO edits VALUES (?, ?, ?, ?)")?;
        for first in (start..new.len()).step_by(file::BATCH) {
            let body = new.encode(first..first + file::BATCH);
            insert.execute(params![radius, first as i64, body, file::checksum(radius, &body)])?;
        }
    }
    Ok(())
}

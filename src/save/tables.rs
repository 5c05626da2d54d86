//! Bringing a save's tables up to date.

use super::error::Fault;
use super::schema::Schema;
use super::{Contents, Picture, Pose, details, file, life};
use crate::edit::{Edits, History};
use rusqlite::{Connection, params};

/// Gives the tables these contents and the present format, whatever they had.
pub(super) fn replace(change: &Connection, contents: &Contents) -> Result<(), Fault> {
    Schema::of(change)?.reset(change)?;
    Ok(update(change, &Contents::default(), contents)?)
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
    if old.details != new.details {
        new.details.write(change)?;
    }
    if old.picture != new.picture {
        details::set(change, Picture::KEY, new.picture.as_ref().map(Picture::png))?;
    }
    for &Pose { space, feet, look, flying } in new.poses.iter().filter(|pose| !old.poses.contains(pose)) {
        let values = params![space.to_number(), feet.x, feet.y, feet.z, look.x, look.y, look.z, flying];
        change.execute("REPLACE INTO player VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)?;
    }
    life::update(change, &old.sim, &new.sim)?;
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

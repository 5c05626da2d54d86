//! The table `life`: the clock, the player's contacts, the creatures and each mod's state, as CBOR.

use super::error::Fault;
use super::schema::Schema;
use crate::sim::{Clock, Creatures, Sim};
use rusqlite::{Connection, params};
use serde::{Serialize, de::DeserializeOwned};
use std::collections::BTreeSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const CLOCK: &str = "clock";
const CONTACTS: &str = "contacts";
const CREATURES: &str = "creatures";
/// A mod's name follows it.
const STATE: &str = "state:";

pub(super) fn read(connection: &Connection, schema: &Schema) -> Result<Sim, Fault> {
    let mut sim = Sim::default();
    if !schema.has("life") {
        return Ok(sim);
    }
    let mut statement = connection.prepare("SELECT key, body, checksum FROM life")?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let (key, body, sum) = <(String, Vec<u8>, i64)>::try_from(row)?;
        let mut take = || match key.as_str() {
            CLOCK => decode(&body).filter(Clock::is_sound).map(|clock| sim.clock = clock),
            CONTACTS => decode(&body).map(|contacts| sim.contacts = contacts),
            CREATURES => decode(&body).map(|records| sim.creatures = Creatures::restore(records)),
            other => {
                other.strip_prefix(STATE).zip(decode(&body)).map(|(name, state)| sim.states.set(name.into(), state))
            }
        };
        if sum != checksum(&key, &body) || take().is_none() {
            return Err(Fault::Damaged(format!("its row {key:?} of the table `life` cannot be read")));
        }
    }
    Ok(sim)
}

/// Whether mods keep state or creatures. It reads no row's body.
pub(super) fn has_game(connection: &Connection, schema: &Schema) -> rusqlite::Result<bool> {
    let query = "SELECT EXISTS (SELECT key FROM life WHERE key NOT IN (?, ?))";
    Ok(schema.has("life") && connection.query_row(query, [CLOCK, CONTACTS], |row| row.get(0))?)
}

/// Writes the rows that differ.
pub(super) fn update(change: &Connection, old: &Sim, new: &Sim) -> rusqlite::Result<()> {
    update_row(change, CLOCK, &old.clock, &new.clock)?;
    update_row(change, CONTACTS, &old.contacts, &new.contacts)?;
    update_row(change, CREATURES, &old.creatures.records(), &new.creatures.records())?;
    for name in old.states.names().chain(new.states.names()).collect::<BTreeSet<_>>() {
        update_row(change, &format!("{STATE}{name}"), &old.states.of(name), &new.states.of(name))?;
    }
    Ok(())
}

/// A value that is the default has no row.
fn update_row<T: Serialize + PartialEq + Default>(
    change: &Connection,
    key: &str,
    old: &T,
    new: &T,
) -> rusqlite::Result<()> {
    if old == new {
        return Ok(());
    }
    if *new == T::default() {
        return change.execute("DELETE FROM life WHERE key = ?", [key]).map(drop);
    }
    let mut body = Vec::new();
    ciborium::into_writer(new, &mut body).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
    change.execute("REPLACE INTO life VALUES (?, ?, ?)", params![key, body, checksum(key, &body)]).map(drop)
}

fn decode<T: DeserializeOwned>(body: &[u8]) -> Option<T> {
    ciborium::from_reader(body).ok()
}

fn checksum(key: &str, body: &[u8]) -> i64 {
    xxh3_64_with_seed(body, xxh3_64(key.as_bytes())).cast_signed()
}

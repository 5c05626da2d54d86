//! `loam.tool`, and what a tool's callbacks are given.

use super::argument::Argument;
use super::definitions::Definitions;
use super::keys::Keys;
use super::world::{WorldHandle, hit_table};
use super::{terrain, vec};
use crate::blueprint::registry::Id;
use crate::lua::{host::Host, sandbox};
use crate::source::Place;
use crate::terrain::{Hit, Terrain};
use glam::DVec3;
use mlua::{Lua, Result};

/// A call of `loam.tool`.
#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    /// The full name, `mod:name`.
    pub name: String,
    pub label: String,
    pub place: Place,
    pub has_alt: bool,
    pub(in crate::lua) id: Id,
}

/// What the player is pointing at and holding.
#[derive(Clone, Debug)]
pub struct ToolUse {
    pub hit: Option<Hit>,
    pub eye: DVec3,
    pub direction: DVec3,
    pub radius: f64,
    /// `sphere`, `box` or `cylinder`.
    pub shape: String,
    /// Full names.
    pub material: String,
    pub model: Option<String>,
}

pub fn read(keys: &Keys, id: Id, name: &str) -> Result<Tool> {
    keys.need("on_use")?.function()?;
    keys.read("anywhere", Argument::boolean)?;
    Ok(Tool {
        name: name.into(),
        label: terrain::label(keys, name)?,
        place: keys.whole.origin()?.place,
        has_alt: keys.read("on_alt", Argument::function)?.is_some(),
        id,
    })
}

impl Definitions {
    /// A tool as the last override left it.
    pub fn tool(&self, lua: &Lua, id: Id, name: &str) -> Result<Tool> {
        read(&self.written.borrow()[&id].keys(lua)?, id, name)
    }

    /// Runs a tool's callback, if it has one for this use.
    pub fn use_tool(&self, lua: &Lua, id: Id, alt: bool, with: &ToolUse, terrain: &Terrain) -> Result<()> {
        let keys = self.written.borrow()[&id].keys(lua)?;
        let applies = with.hit.is_some() || keys.read("anywhere", Argument::boolean)?.unwrap_or(false);
        let Some(callback) = keys.get(if alt { "on_alt" } else { "on_use" }).filter(|_| applies) else { return Ok(()) };
        let table = lua.create_table()?;
        table.set("hit", with.hit.as_ref().map(|hit| hit_table(lua, terrain, hit)).transpose()?)?;
        table.set("eye", vec::value(lua, with.eye)?)?;
        table.set("direction", vec::value(lua, with.direction)?)?;
        table.set("radius", with.radius)?;
        table.set("shape", with.shape.as_str())?;
        table.set("material", with.material.as_str())?;
        table.set("model", with.model.as_deref())?;
        let origin = callback.origin()?;
        let function = callback.function()?;
        let host = Host::of(lua);
        *host.record.last_line.lock() = Some(origin.place);
        let world = WorldHandle::value(lua)?;
        host.on_behalf_of(&origin.package, || sandbox::call(lua, &function, (world, table)))?;
        Ok(())
    }
}

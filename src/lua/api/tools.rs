//! `loam.tool`, and what a tool's callbacks are given.

use super::definitions::Definitions;
use super::vec;
use super::world::{WorldHandle, hit_table};
use crate::blueprint::kinds::tool::ToolKeys;
use crate::blueprint::label;
use crate::blueprint::registry::Id;
use crate::lua::{host::Host, sandbox};
use crate::source::{Place, harmless};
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
    /// What it does on a right click, if it does anything.
    pub alt_label: Option<String>,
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

impl Definitions {
    /// A tool as the last override left it.
    pub fn tool(&self, lua: &Lua, id: Id, name: &str) -> Result<Tool> {
        let spec = self.written.borrow()[&id].spec_table(lua)?;
        let keys: ToolKeys = spec.keys()?;
        // A mod that replaces another's `on_alt` and gives no label has left one that is no longer true.
        let author = |key| spec.argument(key).origin().map(|origin| origin.package.name.clone());
        let is_stale =
            author("on_alt")? != spec.whole.origin()?.package.name && author("on_alt")? != author("alt_label")?;
        let alt_label = keys.alt_label.as_deref().filter(|_| !is_stale).unwrap_or("its other use");
        Ok(Tool {
            name: name.into(),
            label: label(keys.label.as_deref(), name),
            place: spec.whole.origin()?.place,
            alt_label: keys.on_alt.map(|_| harmless(alt_label).into()),
            id,
        })
    }

    /// Runs a tool's callback, if it has one for this use.
    pub fn use_tool(&self, lua: &Lua, id: Id, alt: bool, with: &ToolUse, terrain: &Terrain) -> Result<()> {
        let spec = self.written.borrow()[&id].spec_table(lua)?;
        let applies = with.hit.is_some() || spec.keys::<ToolKeys>()?.anywhere;
        let Some(callback) = spec.get(if alt { "on_alt" } else { "on_use" }).filter(|_| applies) else { return Ok(()) };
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

//! The engine's own Lua, which runs once in each state, on the real globals that mods get copies of.
//!
//! It replaces the parts of Lua's library that could outlast the time limit, or give another result on another run.

use super::{Sandbox, chunks, failure, patterns, powers};
use mlua::{Function, Lua, Result, Table, Value};

/// Each is given the table `engine`, which no mod sees, and may add to it for those after it.
const FILES: [&str; 7] = [
    include_str!("arguments.lua"),
    include_str!("errors.lua"),
    include_str!("order.lua"),
    include_str!("strings.lua"),
    include_str!("lists.lua"),
    include_str!("powers.lua"),
    include_str!("values.lua"),
];

/// The functions that Rust calls.
pub struct Prelude {
    pub xpcall: Function,
    /// A message handler that makes a report of any error.
    pub handler: Function,
    pub ordered_keys: Function,
    pub base: Function,
    pub copy: Function,
    pub inspect: Function,
}

impl Prelude {
    pub fn run(lua: &Lua) -> Result<Self> {
        let engine = lua.create_table_from([
            ("locate", lua.create_function(failure::locate)?),
            ("explain", lua.create_function(failure::explain)?),
            ("ignore", lua.create_function(|_, _: Value| Ok(()))?),
            ("panicked", lua.create_function(failure::panicked)?),
            ("caught", lua.create_function(failure::caught)?),
            ("is_stopped", lua.create_function(|lua, ()| Ok(Sandbox::of(lua).budget.stopped().is_some()))?),
            ("search", lua.create_function(patterns::search)?),
            ("real_metatable", lua.create_function(|_, table: Table| Ok(table.metatable()))?),
            ("power", lua.create_function(|_, (base, exponent)| Ok(powers::power(base, exponent)))?),
        ])?;
        for file in FILES {
            lua.load(file).set_name(format!("={}", chunks::PRELUDE)).call::<()>(&engine)?;
        }
        Ok(Self {
            xpcall: engine.get("real_xpcall")?,
            handler: engine.get("handler")?,
            ordered_keys: engine.get("ordered_keys")?,
            base: engine.get("base")?,
            copy: engine.get("copy")?,
            inspect: engine.get("inspect")?,
        })
    }
}

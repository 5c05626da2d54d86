//! What a kind's module may ask of the Lua state while one of its definitions is read.

use super::spec_table::SpecTable;
use super::{fields, noises};
use crate::blueprint::kinds::LoadContext;
use crate::blueprint::registry::{Expr, FieldArg, Op};
use crate::field::NoiseSpec;
use crate::lua::{host::Host, sandbox};
use crate::source::{Place, Report};
use mlua::Lua;

pub struct Defining<'a> {
    pub lua: &'a Lua,
    pub name: &'a str,
    pub table: &'a SpecTable<'a>,
}

impl LoadContext for Defining<'_> {
    fn name(&self) -> &str {
        self.name
    }

    fn world_seed(&self) -> u64 {
        Host::of(self.lua).request.seed
    }

    fn place_of(&self, key: &'static str) -> Result<Place, Report> {
        Ok(self.table.argument(key).origin()?.place)
    }

    fn read_file(&self, key: &'static str, path: &str) -> Result<Vec<u8>, String> {
        let origin = self.table.argument(key).origin().map_err(|report| report.message)?;
        Host::of(self.lua).reader.asset(&origin.package.folder, path).map_err(|error| format!("`{path}` {error}"))
    }

    fn hold(&self, bytes: usize) -> Result<(), Report> {
        sandbox::hold(self.lua, bytes)
    }

    fn hold_shared(&self, fingerprint: u128, bytes: usize) -> Result<(), Report> {
        sandbox::hold_shared(self.lua, fingerprint, bytes)
    }

    fn noise3(&self, spec: NoiseSpec) -> Result<Expr, Report> {
        noises::noise_node(self.lua, self.name, spec, true)
    }

    fn field(&self, key: &'static str, op: Op, operands: Vec<Expr>) -> Result<FieldArg, Report> {
        self.table.argument(key).take_field(fields::add_node(self.lua, op, operands)?)
    }
}

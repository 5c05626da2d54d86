//! What a kind's module may ask of the Lua state while one of its definitions is read.

use super::spec_table::SpecTable;
use super::{fields, noises};
use crate::blueprint::Appearance;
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

    fn hold_textures(&self, appearance: &Appearance, place: &Place) -> bool {
        let host = Host::of(self.lua);
        let limit = host.request.limits.memory;
        let (fingerprints, held) = &mut *host.textures.borrow_mut();
        let new: Vec<_> = appearance.textures().filter(|it| !fingerprints.contains(&it.fingerprint)).collect();
        let wanted = *held + appearance.bytes() + new.iter().map(|texture| texture.bytes()).sum::<usize>();
        if wanted > limit {
            let message = format!(
                "`{}` is drawn without its textures, since all models' would need more than {} MiB",
                self.name,
                limit >> 20
            );
            let fix = "make the pictures smaller, or let models share one";
            host.warnings.borrow_mut().push(Report::warning(message).at(place).with_fix(fix));
            return false;
        }
        *held = wanted;
        fingerprints.extend(new.iter().map(|texture| texture.fingerprint));
        true
    }

    fn noise3(&self, spec: NoiseSpec) -> Result<Expr, Report> {
        noises::noise_node(self.lua, self.name, spec, true)
    }

    fn field(&self, key: &'static str, op: Op, operands: Vec<Expr>) -> Result<FieldArg, Report> {
        self.table.argument(key).take_field(fields::add_node(self.lua, op, operands)?)
    }
}

//! `loam.noise2` and `loam.noise3`.

use super::argument::Origin;
use super::call::Invocation;
use super::{definitions, fields};
use crate::blueprint::kinds::noise::NoiseKeys;
use crate::blueprint::registry::{Expr, Op};
use crate::blueprint::{Kind, split_name};
use crate::field::{NoiseSpec, seed_from};
use crate::lua::host::Host;
use crate::source::Report;
use mlua::{Lua, Value};

pub fn noise(call: &Invocation, is_3d: bool) -> mlua::Result<Value> {
    let name = definitions::new_name(&call.argument(0))?;
    let seed = seed_from(call.host.request.seed, split_name(&name).1);
    let spec = call.argument(1).keys::<NoiseKeys>()?.into_spec(seed);
    fields::value(call.lua, noise_node(call.lua, &name, spec, is_3d)?)
}

/// `name` is a full name, which may have been used before.
pub fn noise_node(lua: &Lua, name: &str, spec: NoiseSpec, is_3d: bool) -> Result<Expr, Report> {
    let place = Origin::here(lua)?.place;
    let id = Host::of(lua).try_registry(|registry| {
        registry.find(Kind::Noise, name).map_or_else(|| registry.declare(Kind::Noise, name, &place), Ok)
    })?;
    fields::add_node(lua, Op::Noise { id, spec, is_3d }, Vec::new())
}

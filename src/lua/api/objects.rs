//! Objects as Lua sees them, and `world:raycast`, which can meet them.

use super::call::Invocation;
use super::call_state::CallState;
use super::vec;
use super::world::hit_table;
use crate::blueprint::schema::keys;
use crate::terrain::{Object, ObjectHit, Terrain};
use mlua::{Lua, Result, Table, Value};

keys! {
    pub struct RayKeys as "loam.RaySpec" {
        /// Whether it also meets the triangles of objects, solid or not, in its first 1,000 m.
        objects: bool = boolean().default(false),
    }
}

pub fn object_table(lua: &Lua, object: &Object) -> Result<Table> {
    let table = lua.create_table()?;
    table.set("id", object.id.cast_signed())?;
    table.set("rule", object.rule.as_deref())?;
    table.set("model", object.model.name.as_str())?;
    table.set("at", vec::value(lua, object.at)?)?;
    table.set("size", object.size)?;
    table.set("yaw", object.yaw)?;
    table.set("material", object.material.as_deref())?;
    table.set("solid", object.solid)?;
    Ok(table)
}

/// A hit like those on the ground, with `object` and without `biome`.
pub fn object_hit_table(lua: &Lua, terrain: &Terrain, hit: &ObjectHit) -> Result<Table> {
    let blueprint = terrain.blueprint();
    let name = hit.object.material.as_deref();
    let material = blueprint.materials.iter().find(|material| Some(material.name.as_str()) == name);
    let normal = hit.normal.as_dvec3();
    let table = lua.create_table()?;
    table.set("at", vec::value(lua, hit.at)?)?;
    table.set("altitude", terrain.space().point(hit.at).altitude)?;
    table.set("normal", vec::value(lua, normal)?)?;
    table.set("slope", libm::acos(normal.dot(terrain.space().up(hit.at)).clamp(-1.0, 1.0)).to_degrees())?;
    table.set("material", name)?;
    table.set("hardness", material.map_or(1.0, |material| material.hardness))?;
    table.set("object", object_table(lua, &hit.object)?)?;
    Ok(table)
}

pub fn raycast(call: &Invocation) -> Result<Value> {
    let terrain = call.play(CallState::terrain)?;
    let from = call.argument(0).position()?;
    let given = call.argument(1);
    let direction =
        given.position()?.try_normalize().ok_or_else(|| given.fault("has no length, so it points nowhere"))?;
    let reach = call.optional(2).map_or(Ok(1000.0), |reach| reach.number(0.0..=f64::INFINITY))?;
    let options = call.optional(3).map(|options| options.keys::<RayKeys>()).transpose()?;
    let ground = terrain.query().raycast(from, direction, reach);
    if options.is_some_and(|options| options.objects) {
        let reach = ground.as_ref().map_or(reach, |ground| ground.at.distance(from));
        if let Some(hit) = terrain.scatterer().raycast(from, direction, reach) {
            return object_hit_table(call.lua, &terrain, &hit).map(Value::Table);
        }
    }
    ground.map_or(Ok(Value::Nil), |hit| hit_table(call.lua, &terrain, &hit).map(Value::Table))
}

//! The methods of `world` that find structures and roads.

use super::call::Invocation;
use super::vec;
use crate::grid::Point;
use crate::region::places::Structure;
use crate::terrain::Terrain;
use mlua::{Lua, Result, Table, Value};
use std::sync::Arc;

/// In metres.
const FARTHEST: f64 = 16_000.0;

/// The terrain, and the foot and the radius that the arguments give.
fn circle(call: &Invocation) -> Result<(Arc<Terrain>, Point, f64)> {
    let terrain = call.play(super::CallState::terrain)?;
    let centre = terrain.space().point(call.argument(0).position()?);
    let radius = call.argument(1).number(0.0..=FARTHEST)?;
    let widest = terrain.widest_search_of_places();
    if radius > widest {
        let report = call.argument(1).fault("would take in more than the limit of 20,000 sites");
        return Err(report
            .with_fix(format!("with this world's spacings, it can be {} at most", widest.floor()))
            .into());
    }
    Ok((terrain, centre, radius))
}

pub fn structures(call: &Invocation) -> Result<Value> {
    let (terrain, centre, radius) = circle(call)?;
    let tables = terrain.structures(centre.foot, radius).into_iter().map(|it| structure_table(call.lua, &terrain, &it));
    call.lua.create_sequence_from(tables.collect::<Result<Vec<_>>>()?).map(Value::Table)
}

pub fn structure_table(lua: &Lua, terrain: &Terrain, structure: &Structure) -> Result<Table> {
    let gates = structure.gates.iter().map(|&gate| vec::value(lua, terrain.space().position(gate)));
    let marks = lua.create_table()?;
    for (name, at) in &structure.marks {
        let list = marks.raw_get::<Option<Table>>(&**name)?.map_or_else(|| lua.create_table(), Ok)?;
        list.raw_push(vec::value(lua, *at)?)?;
        marks.raw_set(&**name, list)?;
    }
    let table = lua.create_table()?;
    table.set("id", structure.site.candidate.id.cast_signed())?;
    table.set("kind", &*structure.kind)?;
    table.set("at", vec::value(lua, structure.at)?)?;
    table.set("radius", structure.site.candidate.radius)?;
    table.set("gates", gates.collect::<Result<Vec<_>>>()?)?;
    table.set("marks", marks)?;
    Ok(table)
}

pub fn roads(call: &Invocation) -> Result<Value> {
    let lua = call.lua;
    let (terrain, centre, radius) = circle(call)?;
    let list = lua.create_table()?;
    for (kind, road) in terrain.roads(centre.foot, radius) {
        let points = lua.create_table()?;
        for station in &road.stations {
            let at = vec::value(lua, terrain.space().position(station.point()))?;
            points.raw_push(lua.create_table_from([("at", at), ("bridge", Value::Boolean(station.is_bridge))])?)?;
        }
        let table = lua.create_table()?;
        table.set("kind", &*kind.name)?;
        table.set("from", road.ends[0].id.cast_signed())?;
        table.set("to", road.ends[1].id.cast_signed())?;
        table.set("points", points)?;
        list.raw_push(table)?;
    }
    Ok(Value::Table(list))
}

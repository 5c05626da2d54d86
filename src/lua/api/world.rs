//! The `world` object: questions about the terrain, and the player. Its edits are in [`brushes`], and
//! what changes with time in [`life`].

use super::argument::Argument;
use super::call::{self, Binding, Invocation};
use super::call_state::CallState;
use super::lookup::look_up;
use super::objects::{object_table, raycast};
use super::{brushes, life, vec};
use crate::blueprint::{Blueprint, Distribution};
use crate::field::Tape;
use crate::grid::{Point, Space};
use crate::region::Ending;
use crate::terrain::{Hit, Terrain};
use mlua::{Lua, Result, Table, UserDataFields, UserDataMethods, Value};

/// How many places `world:objects` may look at. No limit of time or memory can stop its search once that has begun.
const MOST_PLACES: f64 = 4e6;

pub struct WorldHandle;

impl WorldHandle {
    pub fn value(lua: &Lua) -> Result<Value> {
        lua.create_any_userdata(Self).map(Value::UserData)
    }
}

const METHODS: [(&str, Binding); 20] = [
    ("world:surface", surface),
    ("world:water", water),
    ("world:downstream", downstream),
    ("world:sample", sample),
    ("world:material", material),
    ("world:raycast", raycast),
    ("world:objects", objects),
    ("world:structures", super::places::structures),
    ("world:roads", super::places::roads),
    ("world:up", |call| vec::value(call.lua, space(call)?.up(call.argument(0).position()?))),
    ("world:cell", cell),
    ("world:dig", brushes::dig),
    ("world:build", brushes::build),
    ("world:paint", brushes::paint),
    ("world:smooth", brushes::smooth),
    ("world:flatten", brushes::flatten),
    ("world:place", brushes::place),
    ("world:remove", brushes::remove),
    ("world:player", |call| vec::value(call.lua, call.play(|play| play.player())?)),
    ("world:teleport", |call| {
        let at = call.argument(0).position()?;
        call.change(|play| play.teleport = Some(at)).map(|()| Value::Nil)
    }),
];

pub fn install(lua: &Lua) -> Result<()> {
    let methods = call::bind_all(lua, &[&METHODS[..], &life::METHODS].concat())?;
    lua.register_userdata_type::<WorldHandle>(|world| {
        world.add_meta_field("__name", "world");
        world.add_meta_method("__tostring", |_, _, ()| Ok("world"));
        world.add_meta_method("__index", move |_, _, key: Value| look_up(&methods, &[], &key, "`world`"));
    })
}

fn space(call: &Invocation) -> Result<Space> {
    call.play(|play| play.blueprint().world.space)
}

/// The point that the first two arguments name.
fn foot(call: &Invocation) -> Result<Point> {
    let space = space(call)?;
    let [first, second] = [0, 1].map(|position| call.argument(position));
    let named = |key, given: Argument<'_>, most: f64| {
        Argument::new(call.lua, given.value, key, given.callee, None).number(-most..=most)
    };
    let [(first_key, first_most), (second_key, second_most)] = space.coordinate_limits();
    Ok(space.locate([named(first_key, first, first_most)?, named(second_key, second, second_most)?]))
}

pub fn hit_table(lua: &Lua, terrain: &Terrain, hit: &Hit) -> Result<Table> {
    let blueprint = terrain.blueprint();
    let table = lua.create_table()?;
    table.set("at", vec::value(lua, hit.at)?)?;
    table.set("altitude", hit.altitude)?;
    table.set("normal", vec::value(lua, hit.normal.as_dvec3())?)?;
    table.set("slope", hit.slope)?;
    table.set("material", terrain.material_name(hit.material))?;
    table.set(
        "hardness",
        blueprint.materials.get(usize::from(hit.material.0)).map_or(1.0, |material| material.hardness),
    )?;
    table.set("biome", hit.biome.and_then(|biome| blueprint.biomes.get(biome)).map(|biome| biome.name.as_str()))?;
    Ok(table)
}

fn surface(call: &Invocation) -> Result<Value> {
    let terrain = call.play(CallState::terrain)?;
    let hit = terrain.query().surface(foot(call)?);
    hit.map_or(Ok(Value::Nil), |hit| hit_table(call.lua, &terrain, &hit).map(Value::Table))
}

fn water(call: &Invocation) -> Result<Value> {
    call.lua.pack(call.play(CallState::terrain)?.query().water_level(foot(call)?))
}

fn downstream(call: &Invocation) -> Result<Value> {
    let lua = call.lua;
    let terrain = call.play(CallState::terrain)?;
    let Some((points, ending)) = terrain.downstream(foot(call)?) else { return Ok(Value::Nil) };
    let list = lua.create_table()?;
    for point in points {
        let table = lua.create_table()?;
        table.set("at", vec::value(lua, point.at)?)?;
        table.set("width", point.width)?;
        table.set("catchment", point.catchment)?;
        list.raw_push(table)?;
    }
    let ending = match ending {
        Ending::Sea => "sea",
        Ending::Lake => "lake",
        Ending::End => "end",
    };
    list.set("ending", ending)?;
    Ok(Value::Table(list))
}

fn sample(call: &Invocation) -> Result<Value> {
    let blueprint = call.play(|play| play.blueprint().clone())?;
    let name = call.argument(0).text()?;
    let at = call.argument(1).position()?;
    let own = blueprint.fields.get(&format!("{}:{name}", call.host.current().name)).copied();
    let value = match own {
        None if name == "density" => call.play(CallState::terrain)?.query().densities(&[at])[0],
        _ => {
            let field = own.map_or_else(|| blueprint.field(&name), Ok)?;
            let compile = || Tape::new(&blueprint.graph, &[field]);
            call.play(|play| {
                play.tapes.entry(field).or_insert_with(compile).sample_at(blueprint.world.space.point(at))[0]
            })?
        }
    };
    Ok(Value::Number(value.into()))
}

fn material(call: &Invocation) -> Result<Value> {
    let terrain = call.play(CallState::terrain)?;
    let at = call.argument(0).position()?;
    call.lua.pack(terrain.query().substance(at))
}

fn objects(call: &Invocation) -> Result<Value> {
    let lua = call.lua;
    let terrain = call.play(CallState::terrain)?;
    let at = call.argument(0).position()?;
    let radius = call.argument(1).number(0.0..=256.0)?;
    let widest = widest_search(terrain.blueprint());
    if radius > widest {
        let report = call.argument(1).fault("would take in more than the limit of 4,000,000 places of scatters");
        return Err(report
            .with_fix(format!("with this world's spacings, it can be {} at most", widest.floor()))
            .into());
    }
    let list = lua.create_table()?;
    for object in terrain.scatterer().objects(at, radius) {
        list.raw_push(object_table(lua, &object)?)?;
    }
    Ok(Value::Table(list))
}

/// The radius whose square holds [`MOST_PLACES`], counting one for each scatter in each square of its spacing.
fn widest_search(blueprint: &Blueprint) -> f64 {
    let spacings = blueprint.scatters.iter().map(|scatter| match scatter.distribution {
        Distribution::Spacing(spacing) => spacing,
        Distribution::Sites { disk, .. } => disk.spacing(),
    });
    let in_square_metre = spacings.fold(0.0, |sum, spacing| sum + 1.0 / (spacing * spacing));
    (MOST_PLACES / in_square_metre).sqrt() / 2.0
}

fn cell(call: &Invocation) -> Result<Value> {
    let lua = call.lua;
    let at = call.argument(0).position()?;
    let cells = call.play(|play| play.terrain().cells())?;
    let Some((centre, beside)) = cells.neighbourhood(at) else { return Ok(Value::Nil) };
    let neighbours = lua.create_table()?;
    for neighbour in beside {
        neighbours.raw_push(vec::value(lua, neighbour)?)?;
    }
    let keys = [("at", vec::value(lua, centre)?), ("neighbors", Value::Table(neighbours))];
    lua.create_table_from(keys).map(Value::Table)
}

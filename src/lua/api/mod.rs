//! The `loam` table and the `world` object. What they take and give is described in `scripts/definitions`.

mod argument;
mod brushes;
mod call;
mod definitions;
mod fields;
mod globals;
mod images;
mod keys;
mod lookup;
mod models;
mod noises;
mod overrides;
mod print;
mod rings;
mod sampler;
mod scatter;
mod setting;
mod terrain;
mod tools;
mod vec;
mod world;

pub use definitions::Definitions;
pub use globals::globals;
pub use print::print;
pub use setting::{Setting, SettingValue, check_set};
pub use tools::{Tool, ToolUse};
pub use world::{Play, WorldHandle};

use crate::blueprint::Kind;
use crate::blueprint::registry::{Engine, Expr};
use crate::field::Input;
use call::Binding;
use mlua::{Lua, Result, Table, Value};

const FUNCTIONS: [(&str, Binding); 24] = [
    ("loam.world", terrain::world),
    ("loam.setting", setting::declare),
    ("loam.override", overrides::queue_override),
    ("loam.remove", overrides::queue_removal),
    ("loam.loaded", |call| Ok(Value::Boolean(call.host.package(&call.argument(0).text()?).is_some()))),
    ("loam.vec", vec::new),
    ("loam.noise2", |call| noises::noise(call, false)),
    ("loam.noise3", |call| noises::noise(call, true)),
    ("loam.image", images::image),
    ("loam.sampler", sampler::sampler),
    ("loam.mix", fields::mix),
    ("loam.field", definitions::publish),
    ("loam.get", fields::get),
    ("loam.sites", |call| definitions::define(call, Kind::Sites)),
    ("loam.layer", |call| definitions::define(call, Kind::Layer)),
    ("loam.biome", |call| definitions::define(call, Kind::Biome)),
    ("loam.material", |call| definitions::define(call, Kind::Material)),
    ("loam.paint", |call| definitions::define(call, Kind::Paint)),
    ("loam.river", |call| definitions::define(call, Kind::River)),
    ("loam.path", |call| definitions::define(call, Kind::Path)),
    ("loam.water", |call| definitions::define(call, Kind::Water)),
    ("loam.model", |call| definitions::define(call, Kind::Model)),
    ("loam.scatter", |call| definitions::define(call, Kind::Scatter)),
    ("loam.tool", |call| definitions::define(call, Kind::Tool)),
];

const INPUTS: [(&str, Input); 6] = [
    ("x", Input::X),
    ("y", Input::Y),
    ("z", Input::Z),
    ("altitude", Input::Altitude),
    ("latitude", Input::Latitude),
    ("longitude", Input::Longitude),
];

/// Gives the state the types that all mods share.
pub fn install(lua: &Lua) -> Result<()> {
    fields::install(lua)?;
    vec::install(lua)?;
    world::install(lua)
}

/// A new `loam` table. Each mod has its own, so none can change another's.
fn loam_table(lua: &Lua) -> Result<Table> {
    let loam = call::bind_all(lua, &FUNCTIONS)?;
    loam.raw_set("seed", super::host::Host::of(lua).request.seed.cast_signed())?;
    for (name, input) in INPUTS {
        loam.raw_set(name, fields::value(lua, Expr::Input(input))?)?;
    }
    for engine in Engine::ALL {
        loam.raw_set(engine.name(), fields::value(lua, Expr::Engine(engine))?)?;
    }
    lookup::refuse_other_keys(lua, &loam, "`loam`")?;
    Ok(loam)
}

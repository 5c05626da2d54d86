//! The `loam` table and the `world` object. The [manual](super::manual) describes what they take and give.

mod aim;
mod argument;
mod brushes;
mod call;
mod call_state;
mod check;
mod definitions;
mod fields;
mod globals;
mod handles;
mod images;
mod landforms;
mod life;
mod load_context;
mod lookup;
mod noises;
mod objects;
mod overrides;
mod places;
mod print;
mod sampler;
mod setting;
mod silence;
mod site;
mod spec_table;
mod tools;
mod vec;
mod world;

pub use aim::Aim;
pub use call_state::{Actor, CallState};
pub use definitions::Definitions;
pub use fields::value as field_value;
pub use globals::globals;
pub use life::{Event, Handlers, LentTables, Remark, Trigger, begin_turn, end_turn};
pub use print::print;
pub use sampler::SamplerSpec;
pub use setting::check_set;
pub use site::SiteHandle;
pub use tools::{Tool, ToolUse};
pub use vec::{VecValue, value as vec_value};
pub use world::WorldHandle;

use crate::blueprint::kinds::noise::NoiseKeys;
use crate::blueprint::kinds::setting::SettingKeys;
use crate::blueprint::registry::{Engine, Expr};
use crate::blueprint::schema::{Keys, Schema};
use crate::blueprint::{Kind, WorldKeys};
use crate::field::Input;
use call::Binding;
use mlua::{Lua, Result, Table, Value};

/// All but the constructors, which come from the kinds.
const FUNCTIONS: &[(&str, Binding)] = &[
    ("loam.world", definitions::set_world),
    ("loam.setting", setting::declare),
    ("loam.override", overrides::queue_override),
    ("loam.remove", overrides::queue_removal),
    ("loam.silence", silence::silence),
    ("loam.loaded", |call| Ok(Value::Boolean(call.host.package(&call.argument(0).text()?).is_some()))),
    ("loam.vec", vec::new),
    ("loam.noise2", |call| noises::noise(call, false)),
    ("loam.noise3", |call| noises::noise(call, true)),
    ("loam.image", images::image),
    ("loam.sampler", sampler::sampler),
    ("loam.mix", fields::mix),
    ("loam.field", definitions::publish),
    ("loam.get", fields::get),
    ("loam.on", life::on),
];

const INPUTS: [(&str, Input); 6] = [
    ("x", Input::X),
    ("y", Input::Y),
    ("z", Input::Z),
    ("altitude", Input::Altitude),
    ("latitude", Input::Latitude),
    ("longitude", Input::Longitude),
];

/// The classes of spec that functions other than the constructors take, for the manual.
pub fn schemas() -> Vec<&'static Schema> {
    vec![
        WorldKeys::schema(),
        SettingKeys::schema(),
        NoiseKeys::schema(),
        images::ImageKeys::schema(),
        sampler::SamplerKeys::schema(),
        fields::WarpKeys::schema(),
        landforms::GullyKeys::schema(),
        brushes::BrushKeys::schema(),
        brushes::PlaceKeys::schema(),
        site::PadKeys::schema(),
        site::PieceKeys::schema(),
        site::SolidKeys::schema(),
        site::StreetKeys::schema(),
        objects::RayKeys::schema(),
        life::WidgetKeys::schema(),
        life::UseKeys::schema(),
    ]
}

/// Gives the state the types that all mods share.
pub fn install(lua: &Lua) -> Result<()> {
    fields::install(lua)?;
    vec::install(lua)?;
    life::install(lua)?;
    world::install(lua)
}

/// A new `loam` table. Each mod has its own, so none can change another's.
fn loam_table(lua: &Lua) -> Result<Table> {
    let kinds = Kind::ALL.into_iter().filter(|kind| kind.info().constructor.is_some());
    let names: Vec<_> = kinds.map(|kind| format!("loam.{kind}")).collect();
    let constructors = names.iter().map(|name| (name.as_str(), definitions::define as Binding));
    let loam = call::bind_all(lua, &FUNCTIONS.iter().copied().chain(constructors).collect::<Vec<_>>())?;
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

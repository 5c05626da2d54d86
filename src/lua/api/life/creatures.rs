//! Creatures as Lua sees them.

use super::state;
use crate::blueprint::Kind;
use crate::lua::api::argument::{Argument, shown_key};
use crate::lua::api::call::{self, Binding, Invocation};
use crate::lua::api::call_state::CallState;
use crate::lua::api::lookup::look_up;
use crate::lua::api::vec;
use crate::lua::host::Host;
use crate::sim::{Asker, Creature, CreatureError, Creatures};
use crate::source::Report;
use mlua::{Lua, Result, Table, UserDataFields, UserDataMethods, Value};

/// A creature as it was last seen. Its keys are read afresh for as long as it is there.
struct CreatureHandle(Creature);

const KEYS: [&str; 11] = ["id", "kind", "model", "at", "state", "home", "goal", "fleeing", "size", "yaw", "gone"];
/// The keys that only objects have. They are nil, so that one handler can take either.
const OBJECTS_KEYS: [&str; 3] = ["rule", "material", "solid"];

const METHODS: [(&str, Binding); 3] = [
    ("creature:go", |call| {
        let to = call.argument(0).position()?;
        order(call, &call.receiver(), |creatures, id, asker| creatures.go(id, to, asker))
    }),
    ("creature:play", |call| {
        let clip = call.argument(0).text()?;
        order(call, &call.receiver(), |creatures, id, _| creatures.play(id, &clip))
    }),
    ("creature:remove", |call| order(call, &call.receiver(), |creatures, id, _| creatures.remove(id))),
];

pub fn install(lua: &Lua) -> Result<()> {
    let methods = call::bind_all(lua, &METHODS)?;
    lua.register_userdata_type::<CreatureHandle>(|creature| {
        creature.add_meta_field("__name", "creature");
        creature.add_meta_method("__tostring", |_, CreatureHandle(it), ()| {
            Ok(format!("{} {}", it.kind, it.id.cast_signed()))
        });
        creature.add_meta_method("__eq", |_, handle, other: Value| Ok(id_of(&other) == Some(handle.0.id)));
        creature.add_meta_method_mut("__index", move |lua, handle, key: Value| handle.index(lua, &methods, &key));
        creature.add_meta_method("__newindex", |lua, handle, (key, value): (Value, Value)| match value {
            Value::Table(table) if key.as_string().is_some_and(|key| key == "state") => {
                state::set_of_creature(lua, handle.0.id, table)
            }
            _ => Err(Report::error(format!("a creature's `{}` cannot be set so", shown_key(&key)))
                .with_fix("keep your own values in the table `creature.state`, and move it with `creature:go`")
                .into()),
        });
    })
}

impl CreatureHandle {
    fn index(&mut self, lua: &Lua, methods: &Table, key: &Value) -> Result<Value> {
        let name = key.as_string().and_then(|key| KEYS.iter().chain(&OBJECTS_KEYS).find(|name| key == **name));
        let Some(&name) = name else { return look_up(methods, &KEYS, key, "a creature") };
        let now = Host::of(lua).playing(|play| play.sim.creatures.get(self.0.id).cloned())?;
        let is_gone = now.is_none();
        now.into_iter().for_each(|now| self.0 = now);
        let creature = &self.0;
        match name {
            "id" => lua.pack(creature.id.cast_signed()),
            "kind" => lua.pack(&*creature.kind),
            "model" => lua.pack(creature.model.name.as_str()),
            "at" => vec::value(lua, creature.at),
            "state" => state::of_creature(lua, creature),
            "home" => vec::value(lua, creature.home),
            "goal" => creature.goal.map_or(Ok(Value::Nil), |goal| vec::value(lua, goal)),
            "fleeing" => lua.pack(creature.is_fleeing),
            "size" => lua.pack(creature.size),
            "yaw" => lua.pack(creature.yaw),
            "gone" => lua.pack(is_gone),
            _ => Ok(Value::Nil),
        }
    }
}

fn id_of(value: &Value) -> Option<u64> {
    Some(value.as_userdata()?.borrow::<CreatureHandle>().ok()?.0.id)
}

pub fn is_creature(value: &Value) -> bool {
    id_of(value).is_some()
}

/// The creature with this id, if it is there.
pub fn handle(lua: &Lua, id: u64) -> Result<Option<Value>> {
    let creature = Host::of(lua).playing(|play| play.sim.creatures.get(id).cloned())?;
    creature.map(|creature| lua.create_any_userdata(CreatureHandle(creature)).map(Value::UserData)).transpose()
}

fn refused(error: CreatureError) -> mlua::Error {
    Report::error(error.to_string()).into()
}

/// Does something to a creature. Nothing happens if it is gone, since a mod cannot always know.
fn order(
    call: &Invocation,
    creature: &Argument,
    act: impl FnOnce(&mut Creatures, u64, Asker) -> std::result::Result<(), CreatureError>,
) -> Result<Value> {
    let id = id_of(&creature.value).ok_or_else(|| creature.must_be("a creature"))?;
    call.refuse_in_preview()?;
    let result = call.host.playing(|play| {
        act(&mut play.sim.creatures, id, if play.thinker == Some(id) { Asker::Itself } else { Asker::Other })
    })?;
    match result {
        Ok(()) | Err(CreatureError::Gone) => Ok(Value::Nil),
        Err(error) => Err(refused(error)),
    }
}

/// `world:remove`, if it is given a creature.
pub fn remove(call: &Invocation) -> Option<Result<Value>> {
    let given = call.argument(0);
    is_creature(&given.value).then(|| order(call, &given, |creatures, id, _| creatures.remove(id)))
}

/// `world:creatures`.
pub fn near(call: &Invocation) -> Result<Value> {
    let terrain = call.play(CallState::terrain)?;
    let at = call.argument(0).position()?;
    let radius = call.argument(1).number(0.0..=Creatures::WIDEST_SEARCH)?;
    let ids = call.play(|play| play.sim.creatures.near(&terrain, at, radius))?.map_err(refused)?;
    let handles = ids.into_iter().filter_map(|id| handle(call.lua, id).transpose());
    call.lua.create_sequence_from(handles.collect::<Result<Vec<_>>>()?).map(Value::Table)
}

/// `world:creature`.
pub fn by_id(call: &Invocation) -> Result<Value> {
    let terrain = call.play(CallState::terrain)?;
    call.play(|play| play.sim.creatures.catch_up(&terrain))?;
    let given = call.argument(0);
    let id = given.value.as_integer().ok_or_else(|| given.must_be("a creature's `id`"))?;
    Ok(handle(call.lua, id.cast_unsigned())?.unwrap_or(Value::Nil))
}

/// `world:spawn`.
pub fn spawn(call: &Invocation) -> Result<Value> {
    let terrain = call.play(CallState::terrain)?;
    let kind = terrain.blueprint().definition(Kind::Creature, &call.argument(0).text()?, &call.host.current().name)?;
    let at = call.argument(1).position()?;
    let player = call.play(|play| play.player())?;
    let id = call.change(|play| play.sim.creatures.spawn(&terrain, &kind.name, at, player))?.map_err(refused)?;
    Ok(handle(call.lua, id)?.unwrap_or(Value::Nil))
}

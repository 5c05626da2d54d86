//! The parts of Lua's library that are taken out, or replaced from Rust.

use super::{Sandbox, patterns};
use mlua::{Lua, LuaString, Table, Value};

pub fn install(lua: &Lua) -> mlua::Result<()> {
    let globals = lua.globals();
    for name in ["dofile", "loadfile", "load", "warn", "print", "_G"] {
        globals.raw_remove(name)?;
    }
    // A mod that could steer the collector could see its timing, or spend its time where no hook runs.
    let collect = |lua: &Lua, option: Option<String>| {
        Ok(if option.as_deref() == Some("count") { lua.used_memory() as f64 / 1024.0 } else { 0.0 })
    };
    globals.set("collectgarbage", lua.create_function(collect)?)?;

    let string: Table = globals.get("string")?;
    string.raw_remove("dump")?;
    string.set("find", lua.create_function(patterns::find)?)?;
    string.set("match", lua.create_function(patterns::first_match)?)?;
    // Lua's own follow the C locale, which opening a window on X11 sets to the user's.
    let recased = |recase: fn(&[u8]) -> Vec<u8>| {
        lua.create_function(move |lua, text: LuaString| lua.create_string(recase(&text.as_bytes())))
    };
    string.set("lower", recased(<[u8]>::to_ascii_lowercase)?)?;
    string.set("upper", recased(<[u8]>::to_ascii_uppercase)?)?;
    // All mods share the strings' metatable.
    lua.type_metatable::<LuaString>().map_or(Ok(()), |shared| shared.set("__metatable", false))?;
    string.set_metatable(Some(lua.create_table_from([("__index", lua.create_function(added_string_method)?)])?))?;

    install_math(lua, &globals.get("math")?)
}

/// Looks up `text:name` where Lua's library has no such method. Each mod adds to a `string` table of its own, so the
/// method is that of the mod whose code asks for it.
fn added_string_method(lua: &Lua, (_, name): (Table, Value)) -> mlua::Result<Value> {
    let globals = Sandbox::of(lua).chunks.borrow().callers_globals(lua);
    Ok(globals.map_or(Value::Nil, |globals| string_member(&globals, name)))
}

/// Whether any mod has added a function of this name to its `string` table.
pub fn is_added_to_string(lua: &Lua, name: &str) -> bool {
    let has_it = |globals: &Table| !string_member(globals, name).is_nil();
    !has_it(&lua.globals()) && Sandbox::of(lua).chunks.borrow().all_globals().any(has_it)
}

fn string_member(globals: &Table, name: impl mlua::IntoLua) -> Value {
    globals.raw_get::<Table>("string").and_then(|string| string.raw_get(name)).unwrap_or(Value::Nil)
}

/// The system's own functions differ in their last bits from one machine to the next.
fn install_math(lua: &Lua, math: &Table) -> mlua::Result<()> {
    type Function = fn(f64, Option<f64>) -> f64;
    let functions: [(&str, Function); 8] = [
        ("sin", |x, _| libm::sin(x)),
        ("cos", |x, _| libm::cos(x)),
        ("tan", |x, _| libm::tan(x)),
        ("asin", |x, _| libm::asin(x)),
        ("acos", |x, _| libm::acos(x)),
        ("atan", |y, x| libm::atan2(y, x.unwrap_or(1.0))),
        ("exp", |x, _| libm::exp(x)),
        ("log", |x, base| match base {
            None => libm::log(x),
            Some(2.0) => libm::log2(x),
            Some(10.0) => libm::log10(x),
            Some(base) => libm::log(x) / libm::log(base),
        }),
    ];
    for (name, function) in functions {
        let bound = move |lua: &Lua, (first, second): (Value, Option<Value>)| {
            let second = second.map(|second| number(lua, second, 2, name)).transpose()?;
            Ok(function(number(lua, first, 1, name)?, second))
        };
        math.set(name, lua.create_function(bound)?)?;
    }
    // Lua 5.4 may be built with these of Lua 5.2.
    ["cosh", "sinh", "tanh", "pow", "log10", "frexp", "ldexp"].into_iter().try_for_each(|name| math.raw_remove(name))
}

/// Fails in the words of Lua's own library, so that the same fixes are offered.
fn number(lua: &Lua, value: Value, position: usize, function: &str) -> mlua::Result<f64> {
    if let Some(number) = lua.coerce_number(value.clone())? {
        return Ok(number);
    }
    let kind = match &value {
        Value::UserData(data) => data.type_name()?.to_string_lossy(),
        other => other.type_name().into(),
    };
    let message = format!("bad argument #{position} to '{function}' (number expected, got {kind})");
    Err(mlua::Error::runtime(message))
}

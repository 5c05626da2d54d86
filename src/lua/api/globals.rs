//! A mod's own globals, in which a misspelt name is an error.

use super::argument::{Argument, shown_key};
use super::lookup::string_keys;
use crate::lua::host::Host;
use crate::lua::sandbox;
use crate::source::Report;
use mlua::{Lua, Result, Table, Value};

const WITHHELD: [&str; 9] = ["io", "os", "debug", "package", "load", "loadstring", "loadfile", "dofile", "warn"];

/// Copies of the library's tables, a `loam` and a `print`.
pub fn globals(lua: &Lua) -> Result<Table> {
    let globals: Table = sandbox::copy(lua, lua.globals())?;
    globals.raw_set("_G", &globals)?;
    globals.raw_set("loam", super::loam_table(lua)?)?;
    globals.raw_set("print", lua.create_function(super::print)?)?;
    globals.get::<Table>("math")?.raw_set("randomseed", lua.create_function(seed_random)?)?;

    // A global that has been set is known from then on, even while it is nil.
    let assigned = lua.create_table()?;
    let noted = assigned.clone();
    let write = lua.create_function(move |_, (globals, key, value): (Table, Value, Value)| {
        noted.raw_set(&key, true)?;
        globals.raw_set(key, value)
    })?;
    let read = lua.create_function(move |lua, (globals, key): (Table, Value)| match assigned.raw_get(&key)? {
        true => Ok(Value::Nil),
        false => Err(unknown_global(lua, &globals, &shown_key(&key)).into()),
    })?;
    globals.set_metatable(Some(lua.create_table_from([("__index", read), ("__newindex", write)])?))?;
    Ok(globals)
}

/// `math.randomseed`. Lua's own takes the time if it is given no seed.
fn seed_random(lua: &Lua, (seed, stream): (Value, Value)) -> Result<()> {
    let read = |value: Value, key| {
        (!value.is_nil()).then(|| Argument::new(lua, value, key, "math.randomseed", None).seed()).transpose()
    };
    Host::of(lua).restart_random(lua, read(seed, "x")?, read(stream, "y")?.unwrap_or(0))
}

fn unknown_global(lua: &Lua, globals: &Table, name: &str) -> Report {
    if WITHHELD.contains(&name) {
        return Report::error(format!("`{name}` is not available to mods"))
            .with_fix("a mod reaches only its own folder, through `require`, `loam.model` and `loam.image`");
    }
    let report = Report::error(format!("unknown global `{name}`"));
    if name == "world" {
        return report
            .with_fix("`world` is for tools, the console and `loam run`; a mod sets its world with `loam.world`");
    }
    for library in ["loam", "math", "table"] {
        if globals.raw_get::<Table>(library).and_then(|library| library.raw_get(name)).unwrap_or(false) {
            return report.with_fix(format!("did you mean `{library}.{name}`?"));
        }
    }
    let place = sandbox::caller(lua);
    let known = string_keys(globals);
    let locals = place.iter().flat_map(|place| locals(&place.file.text));
    let candidates = known.iter().map(String::as_str).chain(locals).filter(|&known| known != name);
    report
        .with_fix(format!("define it first, with `local {name} = ...`, or put quotes round a name"))
        .suggesting(name, candidates)
}

/// The names that follow `local` in some Lua, near enough for a suggestion.
fn locals(text: &str) -> impl Iterator<Item = &str> {
    let lists = text.split("local ").skip(1).take(10_000).filter_map(|rest| rest.split(['=', '(', '\n']).next());
    lists.flat_map(|list| list.split(',')).map(|name| name.trim().trim_start_matches("function "))
}

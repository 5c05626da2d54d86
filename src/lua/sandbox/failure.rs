//! Turns whatever Lua raises into a report with file, line and, where one is known, the fix.

use super::{Sandbox, current_line, library, stop};
use crate::lua::manual::manual;
use crate::source::{Report, pasted_text_fix};
use mlua::{Error, Lua, Value};

/// What Lua raises when its allocator refuses.
const OUT_OF_MEMORY: &str = "not enough memory";
/// Characters of a mod's own error that are kept.
const LONGEST_MESSAGE: usize = 2000;

/// Points a report that has no line at the one that is running.
pub fn placed(lua: &Lua, report: Report) -> Report {
    match report.place {
        Some(_) => report,
        None => Report { place: current_line(lua), ..report },
    }
}

/// The engine's message handler. It runs while the stack is still there.
pub fn explain(lua: &Lua, failure: Value) -> mlua::Result<Value> {
    Ok(Value::Error(Box::new(of_value(lua, failure).into())))
}

/// The message handler under a mod's `pcall`, which must leave the mod's own errors as they are.
pub fn locate(lua: &Lua, failure: Value) -> mlua::Result<Value> {
    if failure.is_error() { explain(lua, failure) } else { Ok(failure) }
}

/// Ends the work after a Rust panic, so that no `pcall` swallows it.
pub fn panicked(lua: &Lua, (): ()) -> mlua::Result<String> {
    Ok(stop(lua, Report::error("the engine failed at this line, which is a bug in Loam")).message)
}

/// What a mod's `pcall` returns for a failure.
pub fn caught(lua: &Lua, failure: Value) -> mlua::Result<Value> {
    let is_ours = failure.is_error() || failure.as_string().is_some_and(|text| *text == OUT_OF_MEMORY);
    let report = is_ours.then(|| of_value(lua, failure.clone()));
    super::check(lua)?;
    report.map_or(Ok(failure), |report| lua.pack(report.to_string()))
}

pub fn of_value(lua: &Lua, failure: Value) -> Report {
    let text = |text: &mlua::LuaString| {
        let bytes = text.as_bytes();
        String::from_utf8_lossy(&bytes[..bytes.len().min(4 * LONGEST_MESSAGE)]).into_owned()
    };
    let message = match &failure {
        Value::Error(error) => return of_error(lua, error),
        Value::String(message) => text(message),
        Value::Integer(number) => number.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Table(table) if let Ok(Value::String(message)) = table.raw_get("message") => text(&message),
        other => format!("an error was raised with a {} in place of a message", other.type_name()),
    };
    of_message(lua, &message)
}

pub fn of_error(lua: &Lua, error: &Error) -> Report {
    match error {
        Error::CallbackError { cause, .. } | Error::WithContext { cause, .. } => of_error(lua, cause),
        Error::ExternalError(cause) if let Some(report) = cause.downcast_ref::<Report>() => placed(lua, report.clone()),
        // Our stand-ins for Lua's library let mlua read only strings and integers, and it names them as Rust does.
        Error::BadArgument { pos, cause, .. } if let Error::FromLuaConversionError { from, to, .. } = &**cause => {
            let wanted = if to.eq_ignore_ascii_case("string") { "string" } else { "a whole number" };
            of_message(lua, &format!("bad argument #{pos} ({wanted} expected, got {from})"))
        }
        Error::MemoryError(_) => of_message(lua, OUT_OF_MEMORY),
        Error::SyntaxError { message, .. } => {
            let report = of_message(lua, message);
            Report { fix: syntax_fix(&report).map(String::from), ..report }
        }
        Error::RuntimeError(message) => of_message(lua, message.split("\nstack traceback:").next().unwrap_or(message)),
        other => of_message(lua, &other.to_string()),
    }
}

fn of_message(lua: &Lua, mut message: &str) -> Report {
    let sandbox = Sandbox::of(lua);
    let mut place = None;
    let mut in_library = None;
    while let Some((prefix, rest)) = sandbox.chunks.borrow().strip_prefix(message) {
        *(if prefix.is_library { &mut in_library } else { &mut place }) = prefix.place;
        message = rest;
    }
    if message == OUT_OF_MEMORY || message == "resulting string too large" {
        return stop(lua, sandbox.budget.out_of_memory());
    }
    let shown: String = message.chars().take(LONGEST_MESSAGE).collect();
    let mut report = placed(lua, Report { place, fix: runtime_fix(lua, message), ..Report::error(shown) });
    if report.place.as_ref().is_some_and(|place| reaches_for_string_metatable(message, place.text())) {
        report = report.with_fix("the strings' metatable is hidden; add a method with `function string.name(text)`");
    }
    match in_library.filter(|inner| report.place.as_ref() != Some(inner)) {
        Some(inner) => report.with_related(&inner, "in the standard library"),
        None => report,
    }
}

fn runtime_fix(lua: &Lua, message: &str) -> Option<String> {
    if message.contains("stack overflow") {
        return Some("look for a function that calls itself without end".into());
    }
    if let Some(name) =
        message.strip_prefix("attempt to call a nil value (method '").and_then(|it| it.strip_suffix("')"))
        && library::is_added_to_string(lua, name)
    {
        return Some(format!("`string.{name}` is a method only in the mod that adds it; define it in this one too"));
    }
    let function = message.strip_suffix("got field)")?.split('\'').nth(1)?;
    Some(match manual().function(&format!("f:{function}")) {
        Some(method) => format!("`math.{function}` takes plain numbers; for a field, write `{}`", method.usage()),
        None => "a field has a value at each place, and this takes one plain number".into(),
    })
}

/// Whether a line failed on the `false` that `getmetatable("")` gives.
fn reaches_for_string_metatable(message: &str, line: &str) -> bool {
    let line = line.replace([' ', '('], "");
    message.contains("index a boolean value") && ["getmetatable'", "getmetatable\""].iter().any(|it| line.contains(it))
}

/// The fix for a line that was written as in another language, or pasted from a document.
fn syntax_fix(report: &Report) -> Option<&'static str> {
    let code = report.place.as_ref()?.text().split("--").next()?;
    let in_code = |signs: &[&str]| signs.iter().any(|sign| code.contains(sign));
    let fixes = [
        (report.message.contains("near '<\\"), "outside quotes and comments, Lua takes only ASCII letters and signs"),
        (in_code(&["!="]), "Lua writes `~=` for not equal"),
        (in_code(&["+=", "-=", "*=", "/="]), "Lua has no `+=` and the like: write `a = a + b`"),
        (in_code(&["&&", "||"]), "Lua writes `and` and `or`; for masks, use `a * b` and `a:max(b)`"),
        (code.trim_start().starts_with(['/', '#']), "a comment in Lua begins with `--`"),
        (report.message.starts_with("'}' expected"), "look for a missing comma before this, or a missing `}`"),
    ];
    pasted_text_fix(code).or(fixes.into_iter().find(|&(applies, _)| applies).map(|(_, fix)| fix))
}

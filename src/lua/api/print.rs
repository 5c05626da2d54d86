//! `print`.

use crate::lua::host::{Host, LogLine};
use crate::lua::sandbox;
use crate::source::{Report, harmless};
use mlua::{Function, Lua, LuaString, MultiValue, Result};
use std::io::{ErrorKind, Write};

const MOST_LOG_LINES: usize = 10_000;
/// Bytes of a line that the log keeps.
const LONGEST_LOG_LINE: usize = 4096;
/// Bytes of a line that a script writes.
const LONGEST_OUTPUT_LINE: usize = 16 << 20;

/// Writes values to standard output from a script, else to the log.
pub fn print(lua: &Lua, values: MultiValue) -> Result<()> {
    let host = Host::of(lua);
    if host.play.borrow().as_ref().is_some_and(|play| play.is_script) {
        let text = line(lua, values, LONGEST_OUTPUT_LINE)?;
        return writeln!(std::io::stdout(), "{text}").map_err(|error| {
            if let Some(play) = &mut *host.play.borrow_mut() {
                play.is_unheard = error.kind() == ErrorKind::BrokenPipe;
            }
            sandbox::stop(lua, Report::error(format!("cannot write to standard output: {error}"))).into()
        });
    }
    let text = line(lua, values, LONGEST_LOG_LINE)?;
    let place = sandbox::caller(lua);
    let mut log = host.record.log.lock();
    match log.len() {
        ..MOST_LOG_LINES => log.push(LogLine { place, text }),
        MOST_LOG_LINES => log.push(LogLine { place, text: "(the log is full: later lines are left out)".into() }),
        _ => {}
    }
    Ok(())
}

/// The values with tabs between them, safe for a terminal and cut to `longest` bytes.
fn line(lua: &Lua, values: MultiValue, longest: usize) -> Result<String> {
    let tostring: Function = lua.globals().get("tostring")?;
    let mut bytes = Vec::new();
    for (position, value) in values.into_iter().enumerate() {
        bytes.extend((position > 0).then_some(b'\t'));
        let text: LuaString = tostring.call(value)?;
        bytes.extend(text.as_bytes().iter().take(longest.saturating_sub(bytes.len())));
    }
    let text = String::from_utf8_lossy(&bytes);
    let text = harmless(&text);
    Ok(text[..text.floor_char_boundary(longest)].into())
}

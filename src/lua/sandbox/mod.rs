//! A Lua state that reaches nothing outside itself, ends on time, and gives the same results on every run.

mod budget;
mod chunks;
mod failure;
mod hook;
mod library;
mod patterns;
mod powers;
mod prelude;

pub use budget::Allowance;
pub use chunks::NamedChunk;

use crate::source::{Place, Report, SourceFile};
use budget::Budget;
use chunks::LuaChunks;
use mlua::chunk::ChunkMode;
use mlua::{FromLua, Function, IntoLuaMulti, Lua, LuaOptions, MultiValue, StdLib, Table, Value};
use parking_lot::Mutex;
use prelude::Prelude;
use std::cell::{Cell, OnceCell, RefCell};
use std::{rc::Rc, sync::Arc, time::Duration};

/// Instructions between looks at the clock. One of them can take a tenth of a second, on a huge string.
const HOOK_PERIOD: i32 = 100;

/// A line that Lua ran not long ago, for errors that leave no stack behind. Other threads may read it.
pub type LastLine = Arc<Mutex<Option<Place>>>;

pub struct Sandbox {
    budget: Budget,
    chunks: RefCell<LuaChunks>,
    last_line: LastLine,
    ticks: Cell<u32>,
    prelude: OnceCell<Prelude>,
}

impl From<Report> for mlua::Error {
    fn from(report: Report) -> Self {
        Self::external(report)
    }
}

/// A state that may use `memory` bytes.
pub fn open(memory: usize, last_line: LastLine) -> mlua::Result<Lua> {
    let libraries = StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::UTF8 | StdLib::COROUTINE;
    let lua = Lua::new_with(libraries, LuaOptions::new())?;
    lua.set_memory_limit(memory)?;
    let sandbox = Rc::new(Sandbox {
        budget: Budget::new(memory),
        chunks: RefCell::default(),
        last_line,
        ticks: Cell::new(0),
        prelude: OnceCell::new(),
    });
    lua.set_app_data(sandbox.clone());
    library::install(&lua)?;
    hook::install(&lua, lua.create_function(tick)?)?;
    let _ = sandbox.prelude.set(Prelude::run(&lua)?);
    Ok(lua)
}

impl Sandbox {
    pub fn of(lua: &Lua) -> Rc<Self> {
        lua.app_data_ref::<Rc<Self>>().expect("every state is opened as a sandbox").clone()
    }

    fn prelude(&self) -> &Prelude {
        self.prelude.get().expect("the prelude has run")
    }
}

/// Starts the clock for a load or a call.
pub fn begin(lua: &Lua, allowance: Allowance) -> mlua::Result<()> {
    let sandbox = Sandbox::of(lua);
    sandbox.budget.begin(allowance);
    sandbox.ticks.set(0);
    sandbox.last_line.lock().take();
    hook::set_period(lua, HOOK_PERIOD)
}

/// Does some work in the midst of other work, with an allowance of its own. Its waits for land are forgiven, up to
/// `patience` in all. `work` must not unwind.
pub fn apart<T>(lua: &Lua, allowance: Allowance, patience: Duration, work: impl FnOnce() -> T) -> mlua::Result<T> {
    let budget = &Sandbox::of(lua).budget;
    let outer = budget.suspend();
    let result = begin(lua, allowance).map(|()| {
        budget.be_patient(patience);
        work()
    });
    budget.resume(outer);
    hook::set_period(lua, HOOK_PERIOD).and(result)
}

/// Tells that the time since the last [`check`] went on making land.
pub fn forgive_wait(lua: &Lua) {
    Sandbox::of(lua).budget.forgive_wait();
}

fn tick(lua: &Lua, (): ()) -> mlua::Result<()> {
    let sandbox = Sandbox::of(lua);
    let ticks = sandbox.ticks.replace(sandbox.ticks.get().wrapping_add(1));
    // Finding the line is slow. So it is noted often only at first, and when memory is large enough to run out soon.
    if ticks < 64 || ticks.is_multiple_of(256) || lua.used_memory() > 16 << 20 && ticks.is_multiple_of(4) {
        caller(lua);
    }
    let Err(report) = spend(lua, HOOK_PERIOD as u64) else { return Ok(()) };
    // From now on not one instruction runs, so `__close` handlers cannot keep each other going.
    hook::set_period(lua, 1)?;
    Err(report.into())
}

/// From now on Lua's instructions are counted, and so is what is [spent](spend) for it.
pub fn limit_steps(lua: &Lua, most: u64) {
    Sandbox::of(lua).budget.limit_steps(most);
}

/// Counts work outside Lua as so many of its instructions, and then does as [`check`].
pub fn spend(lua: &Lua, steps: u64) -> Result<(), Report> {
    Sandbox::of(lua).budget.spend(steps);
    check(lua)
}

/// The chunks that have been compiled, for a state that is to run copies of their functions.
pub fn chunks(lua: &Lua) -> Vec<NamedChunk> {
    Sandbox::of(lua).chunks.borrow().named()
}

/// Lets errors in those copies point at their files.
pub fn adopt_chunks(lua: &Lua, chunks: &[NamedChunk], globals: &Table) {
    Sandbox::of(lua).chunks.borrow_mut().adopt(chunks, globals);
}

/// Whether a function is written in Rust, in C or in the prelude, and not in a mod or the standard library.
pub fn is_engines(function: &Function) -> bool {
    let info = function.info();
    info.what == "C" || info.source.is_none_or(|source| source.strip_prefix('=') == Some(chunks::PRELUDE))
}

/// Fails once the work at hand has to end.
pub fn check(lua: &Lua) -> Result<(), Report> {
    Sandbox::of(lua).budget.reason_to_stop().map_or(Ok(()), |report| Err(stop(lua, report)))
}

/// Ends the work at hand with an error that no `pcall` can keep from ending it.
pub fn stop(lua: &Lua, report: Report) -> Report {
    let budget = &Sandbox::of(lua).budget;
    budget.stopped().unwrap_or_else(|| budget.stop(failure::placed(lua, report)))
}

/// Counts bytes that are kept outside Lua against the memory limit.
pub fn hold(lua: &Lua, bytes: usize) -> Result<(), Report> {
    Sandbox::of(lua).budget.hold(lua, bytes).map_err(|report| stop(lua, report))
}

/// The line of a mod that is running: the innermost one outside the standard library, if there is any.
pub fn caller(lua: &Lua) -> Option<Place> {
    let sandbox = Sandbox::of(lua);
    let place = sandbox.chunks.borrow().caller(lua)?;
    *sandbox.last_line.lock() = Some(place.clone());
    Some(place)
}

/// As [`caller`], or else the last line known to have run.
pub fn current_line(lua: &Lua) -> Option<Place> {
    caller(lua).or_else(|| Sandbox::of(lua).last_line.lock().clone())
}

/// Compiles source text, and never bytecode. Errors in a library's file are blamed on the line that called it.
pub fn compile(
    lua: &Lua,
    file: &Arc<SourceFile>,
    code: &str,
    globals: &Table,
    is_library: bool,
) -> Result<Function, Report> {
    let sandbox = Sandbox::of(lua);
    let name = sandbox.chunks.borrow_mut().add(file, globals, is_library);
    if !is_library {
        *sandbox.last_line.lock() = Some(Place { file: file.clone(), line: 1 });
    }
    let code = if code.starts_with("#!") { code.trim_start_matches(|c| c != '\n') } else { code };
    let load = |code: &str| {
        let chunk = lua.load(code).set_name(format!("={name}")).set_mode(ChunkMode::Text);
        chunk.set_environment(globals.clone()).into_function()
    };
    // The text is compiled as it was written first, so that a syntax error speaks of nothing else.
    let compiled = load(code).and_then(|as_written| match powers::rerouted(code) {
        Some(code) => load(&code)?.call(&sandbox.prelude().base),
        None => Ok(as_written),
    });
    compiled.map_err(|error| report(lua, &error))
}

/// Calls a mod's function. Its error comes back with file and line.
pub fn call(lua: &Lua, function: &Function, arguments: impl IntoLuaMulti) -> Result<MultiValue, Report> {
    let sandbox = Sandbox::of(lua);
    let Prelude { xpcall, handler, .. } = sandbox.prelude();
    let outcome = xpcall.call::<(bool, MultiValue)>((function, handler, arguments));
    let result = match outcome {
        Ok((true, results)) => Ok(results),
        Ok((false, mut results)) => Err(failure::of_value(lua, results.pop_front().unwrap_or(Value::Nil))),
        Err(error) => Err(report(lua, &error)),
    };
    sandbox.budget.stopped().map_or(result, Err)
}

/// An error from mlua, with file and line.
pub fn report(lua: &Lua, error: &mlua::Error) -> Report {
    failure::of_error(lua, error)
}

/// A table's keys in the order of `pairs`, as a sequence.
pub fn ordered_keys(lua: &Lua, table: &Table) -> mlua::Result<Table> {
    Sandbox::of(lua).prelude().ordered_keys.call(table)
}

/// A deep copy of a table, so that later changes to it do not count.
pub fn copy<T: FromLua>(lua: &Lua, value: impl IntoLuaMulti) -> mlua::Result<T> {
    Sandbox::of(lua).prelude().copy.call(value)
}

/// A value as text, with what a table holds.
pub fn inspect(lua: &Lua, value: Value) -> mlua::Result<Value> {
    Sandbox::of(lua).prelude().inspect.call(value)
}

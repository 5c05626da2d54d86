//! A mod reaches nothing outside itself, and cannot outlast its limits.

use super::*;
use std::time::Duration;

fn hurried(text: &str) -> Request {
    let mut request = Request::from_text(text);
    request.limits.time = Duration::from_millis(60);
    request
}

fn cramped(text: &str) -> Request {
    let mut request = Request::from_text(text);
    request.limits.memory = 8 << 20;
    request
}

/// The error of some Lua that has little time. It is known to have stopped, because the state answers again.
fn stopped(text: &str) -> Report {
    let runtime = loaded(&Request::from_text("")).runtime;
    let allow = |time| crate::lua::sandbox::Allowance { work: "it", time: Some(time), cancel: Default::default() };
    let file = Arc::new(crate::source::SourceFile { name: "test.lua".into(), path: None, text: text.into() });
    let report = runtime.work(allow(Duration::from_millis(30)), move |lua| {
        let host = host::Host::of(lua);
        let globals = host.globals(lua, &host.current(), false).unwrap();
        crate::lua::sandbox::call(lua, &crate::lua::sandbox::compile(lua, &file, &file.text, &globals, false)?, ())
            .map(drop)
    });
    assert_eq!(runtime.work(allow(Duration::from_secs(20)), |_| Ok(())), Ok(()), "{text} is still running");
    report.expect_err(text)
}

#[test]
fn the_system_is_out_of_reach() {
    for name in ["io", "os", "debug", "package", "load", "loadfile", "dofile"] {
        assert_says(&refusal(&Request::from_text(&format!("\nlocal _ = {name}"))), &["test.lua:2", "not available"]);
        assert_says(&refusal(&Request::from_text(&format!("require '{name}'"))), &["there is no module"]);
        assert_eq!(printed(&Request::from_text(&format!("print(rawget(_G, '{name}'))"))), ["nil"]);
    }
    let hidden = "print(string.dump, ('').dump, getmetatable(''), getmetatable(1), getmetatable(loam.x))";
    assert_eq!(printed(&Request::from_text(hidden)), ["nil\tnil\tfalse\tfalse\tfalse"]);
}

#[test]
fn bytecode_is_refused() {
    assert_says(&refusal(&Request::from_text("\x1bLuaT\0\x19")), &["test.lua", "bytecode"]);
    assert_says(&refusal(&Request::from_text("\u{feff}\x1bLuaT")), &["test.lua:1", "binary chunk"]);
}

#[test]
fn no_loop_outlasts_the_time_limit() {
    for text in [
        "while true do end",
        "for _ in tostring, 1, 1, setmetatable({}, { __close = function() while true do end end }) do end",
        "while true do pcall(function() while true do end end) end",
        "local function again() while true do pcall(again) end end again()",
        "xpcall(function() while true do end end, function() while true do end end)",
        "xpcall(error, function() while true do end end)",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "coroutine.wrap(function() local _ <close> = setmetatable({}, { __close = function() while true do end end }) while true do end end)()",
        "local m = {} function m.__close() local _ <close> = setmetatable({}, m) local _ <close> = setmetatable({}, m) while true do end end m.__close()",
        "print(setmetatable({}, { __tostring = function() while true do end end }))",
        "table.sort({ 1, 2 }, function() while true do end end)",
        "while true do table.move({}, 1, 6e7, 2) end",
        "table.insert(setmetatable({}, { __len = function() return 1 << 50 end }), 1, 0)",
        "table.remove(setmetatable({}, { __len = function() return 1 << 50 end }), 1)",
        "table.concat(setmetatable({}, { __index = rawlen }), '', 1, 1 << 50)",
        "('a'):rep(60):find(('a*'):rep(60) .. 'b')",
        "('a'):rep(60):match(('a-'):rep(60) .. 'b')",
        "('a'):rep(60):gsub(('a?'):rep(60) .. ('a'):rep(60) .. 'b', '')",
        "for _ in ('a'):rep(60):gmatch(('.*'):rep(60) .. 'b') do end",
        "('a'):rep(4e6):find(('a'):rep(2e6) .. 'b', 1, true)",
        "('('):rep(1e6):find('%b()')",
    ] {
        assert_says(&stopped(text), &["test.lua:1", "time limit"]);
    }
    assert_says(&refusal(&hurried("\nwhile true do end")), &["loading the mods ran past"]);
}

#[test]
fn what_no_hook_could_stop_is_refused_or_quick() {
    assert_says(&refusal(&Request::from_text("setmetatable({}, { __gc = print })")), &["test.lua:1", "`__gc`"]);
    assert_says(&refusal(&Request::from_text("table.move({}, 1, 1 << 50, 2)")), &["test.lua:1", "too many"]);
    assert_eq!(printed(&Request::from_text("print(#string.rep('', 1 << 60))")), ["0"]);
}

#[test]
fn no_script_outgrows_the_memory_limit() {
    for text in [
        "local t = {} while true do t[#t + 1] = {} end",
        "local s = 'x' while true do s = s .. s end",
        "while true do pcall(string.rep, 'x', 1 << 30) end",
        "local _ = ('xx'):rep(math.maxinteger)",
        "while true do coroutine.resume(coroutine.create(string.rep), 'x', 1 << 30) end",
        "local v = {} for i = 1, 1e4 do v[i] = 0 end while true do pcall(loam.image, { width = 100, height = 100, values = v }) end",
    ] {
        assert_says(&refusal(&cramped(text)), &["test.lua:1", "limit of 8 MiB"]);
    }
}

#[test]
fn the_node_limit_cannot_be_caught_and_long_chains_load() {
    let endless = "local f = loam.x\nwhile true do pcall(function() f = f + 1 end) end";
    assert_says(&refusal(&Request::from_text(endless)), &["test.lua:2", "100,000 graph nodes"]);
    let nested = "local f = loam.x\nfor _ = 1, 17 do f = f:contour_distance(9) - 1 end\nloam.field('f', f)";
    assert_says(&refusal(&Request::from_text(nested)), &["test.lua:", "16 deep"]);
    let chain = blueprint("local f = loam.x for _ = 1, 10000 do f = f + loam.z end loam.layer('a', { height = f })");
    assert_eq!(sample(&chain, "ground", [5.0, 0.0, 0.25]), 2505.0);
}

#[test]
fn warps_that_double_the_graph_are_stopped() {
    let text =
        "local f = loam.noise2('a')\nfor _ = 1, 40 do f = f:warp { x = f } + f:steepness() end\nloam.field('f', f)";
    assert_says(&refusal(&Request::from_text(text)), &["test.lua:2", "limit"]);
}

#[test]
fn endless_recursion_is_an_error() {
    for text in [
        "local function f() return 1 + f() end f()",
        "local function f(h) loam.layer('a' .. math.random(1e9), { reshape = f }) return h end f(0)",
        "local t = setmetatable({}, { __tostring = function(t) print(t) end }) print(t)",
    ] {
        assert_says(&refusal(&Request::from_text(text)), &["test.lua:1", "stack overflow"]);
    }
}

#[test]
fn an_error_at_the_deepest_call_is_not_taken_for_a_panic() {
    for deepest in ["pcall(loam.layer)", "xpcall(loam.layer, type)", "pcall(coroutine.wrap(loam.layer))"] {
        let text = format!("local function f() pcall(f) {deepest} end f() print 'done'");
        assert_eq!(printed(&Request::from_text(&text)), ["done"]);
    }
}

#[test]
fn a_cancelled_load_ends() {
    let request = Request::from_text("while true do end");
    request.cancel.cancel();
    assert_says(&refusal(&request), &["cancelled"]);
}

#[test]
fn pcall_does_not_swallow_a_panic() {
    for text in ["bug()", "pcall(bug)", "xpcall(bug, type)", "coroutine.resume(coroutine.create(bug))"] {
        let lua = crate::lua::sandbox::open(1 << 24, Arc::default()).unwrap();
        let bug = lua.create_function(|_, ()| -> mlua::Result<()> { panic!("a bug") });
        lua.globals().set("bug", bug.unwrap()).unwrap();
        let result = crate::lua::sandbox::call(&lua, &lua.load(text).into_function().unwrap(), ());
        assert_says(&result.expect_err(text), &["bug in Loam"]);
    }
}

#[test]
fn each_mod_has_its_own_globals_and_library() {
    let first = "shared = 1 math.pi = 3 loam.noise2 = nil string.upper = nil";
    let second = "print(rawget(_G, 'shared'), math.pi > 3, type(loam.noise2), ('a'):upper())";
    assert_eq!(printed(&mods(&[("a", first), ("b", second)])), ["nil\ttrue\tfunction\tA"]);
}

#[test]
fn the_log_is_bounded_and_drives_no_terminal() {
    let log = printed(&Request::from_text("print('\\27[2J', ('x'):rep(1e6)) for i = 1, 20000 do print(i) end"));
    assert!(log[0].starts_with("\\u{1b}[2J\txx") && log[0].len() < 5000);
    assert_eq!(log.len(), 10_001);
    assert_eq!(printed(&Request::from_text("print(('\\27'):rep(1e4))"))[0].len(), 4096);
}

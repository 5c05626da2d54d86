//! The LuaLS definitions describe the API that is really bound. A binding that they lack fails every load.

use super::playing::Session;
use super::*;
use crate::lua::manual::manual;

/// A good call for each class of spec, with `KEY` where one more key may go.
const CALLS: [(&str, &str); 21] = [
    ("World", "loam.world { KEY }"),
    ("Sky", "loam.world { sky = { KEY } }"),
    ("Setting", "loam.setting('a', { default = 1, KEY })"),
    ("Noise", "loam.noise2('a', { KEY })"),
    ("Image", "loam.image { width = 1, height = 1, values = { 0 }, KEY }"),
    ("Sites", "loam.sites('a', { spacing = 9, KEY })"),
    ("Sampler", "loam.sampler { KEY }"),
    ("Warp", "loam.x:warp { KEY }"),
    ("Layer", "loam.layer('a', { fill = 1, KEY })"),
    ("Biome", "loam.biome('a', { KEY })"),
    ("Material", "loam.material('a', { KEY })"),
    ("Palette", "loam.material('a', { color = { palette = { '#fff' }, KEY } })"),
    ("Paint", "loam.paint('a', { material = 'stone', KEY })"),
    ("River", "loam.river('a', { KEY })"),
    ("Path", "loam.path('a', { KEY })"),
    ("Water", "loam.water('a', { KEY })"),
    ("Model", "loam.model('a', { parts = { { shape = 'box' } }, KEY })"),
    ("Part", "loam.model('a', { parts = { { shape = 'box', KEY } } })"),
    ("Scatter", "loam.scatter('a', { model = 'lantern', KEY })"),
    ("Tool", "loam.tool('a', { on_use = print, KEY })"),
    ("Brush", "world:build { at = { 0, 0, 0 }, KEY }"),
];

#[test]
fn every_described_function_and_value_is_there() {
    let mut text = "local f, vec, sites = loam.x, loam.vec(0, 0, 0), loam.sites('a', { spacing = 9 })\n".to_owned();
    let mut session = Session::of("");
    for function in manual().functions() {
        let line = format!("assert(type({}) == 'function')\n", function.name.replace(':', "."));
        if function.name.starts_with("world") { drop(session.say(&line)) } else { text += &line }
    }
    for (owner, class) in [("loam", "loam"), ("sites", "loam.Sites"), ("vec", "loam.Vec")] {
        text.extend(manual().keys(class).iter().map(|key| format!("assert({owner}.{})\n", key.name)));
    }
    let described = manual().keys("loam").len() + manual().functions().filter(|f| f.name.starts_with("loam.")).count();
    text += "local count = 0 for _ in pairs(loam) do count = count + 1 end print(count)";
    assert_eq!(printed(&Request::from_text(&text)), [described.to_string()]);
}

#[test]
fn every_described_key_is_read() {
    let mut session = Session::of("");
    for (class, call) in
        CALLS.into_iter().chain([("Place", "world:place { model = 'lantern', at = { 0, 0, 0 }, KEY }")])
    {
        let mut error = |key: &str| match call.replace("KEY", key) {
            line if line.starts_with("world") => session.attempt(&line).err(),
            text => load(&Request::from_text(&text)).result.err(),
        };
        assert_eq!(error(""), None);
        let keys = manual().keys(&format!("loam.{class}Spec"));
        assert!(!keys.is_empty(), "{class}");
        for key in keys {
            let message = error(&format!("{} = coroutine.running()", key.name)).map(|report| report.message);
            assert!(
                message.as_ref().is_some_and(|text| text.contains(&format!("`{}`", key.name))),
                "{class}: {key:?}: {message:?}"
            );
        }
    }
}

#[test]
fn results_have_the_described_keys() {
    let mut session = Session::of(
        "loam.biome('a') loam.world { shape = 'globe' } loam.scatter('s', { model = 'lantern', spacing = 2 })",
    );
    for (class, value) in [
        ("loam.Hit", "world:surface(0, 0)"),
        ("loam.Cell", "world:cell { 0, 0, 400 }"),
        ("loam.Object", "world:objects({ 0, 0, 400 }, 9)[1]"),
    ] {
        let mut described: Vec<_> = manual().keys(class).iter().map(|key| key.name).collect();
        described.sort_unstable();
        assert_eq!(session.say(&format!("for key in pairs({value}) do print(key) end")), described.join("\n"));
    }
}

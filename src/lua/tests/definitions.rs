//! The manual describes the API that is really bound. A binding that it lacks fails every load.

use super::playing::Session;
use super::*;
use crate::blueprint::schema::{Form, Presence};
use crate::lua::manual::manual;

/// A good call for each class of spec, with `KEY` where one more key may go.
const CALLS: &[(&str, &str)] = &[
    ("World", "loam.world { KEY }"),
    ("Sky", "loam.world { sky = { KEY } }"),
    ("Setting", "loam.setting('a', { default = 1, KEY })"),
    ("Noise", "loam.noise2('a', { KEY })"),
    ("Image", "loam.image { width = 1, height = 1, values = { 0 }, KEY }"),
    ("Sites", "loam.sites('a', { spacing = 9, KEY })"),
    ("Sampler", "loam.sampler { KEY }"),
    ("Warp", "loam.x:warp { KEY }"),
    ("Layer", "loam.layer('a', { fill = 1, KEY })"),
    ("Erosion", "loam.erosion('a', { KEY })"),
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
    ("Landmark", "loam.place('a', { model = 'lantern', at = { 0, 0 }, KEY })"),
    ("Structure", "loam.structure('a', { spacing = 99, plan = print, KEY })"),
    ("Road", "loam.structure('a', { spacing = 99, plan = print }) loam.road('b', { joins = 'a', KEY })"),
    ("Creature", "loam.creature('a', { model = 'lantern', KEY })"),
    ("Tool", "loam.tool('a', { on_use = print, KEY })"),
    ("Brush", "world:build { at = { 0, 0, 0 }, KEY }"),
    ("Place", "world:place { model = 'lantern', at = { 0, 0, 0 }, KEY }"),
    ("Weather", "world:set_weather { KEY }"),
    ("Widget", "world:show('a', { text = 'a', KEY })"),
    ("Use", "world:use('paint', { at = { 0, 0, 0 }, KEY })"),
];

/// The error of one of the [`CALLS`], with `key` in it.
fn error_of(session: &mut Session, call: &str, key: &str) -> Option<Report> {
    match call.replace("KEY", key) {
        line if line.starts_with("world") => session.attempt(&line).err(),
        text => load(&Request::from_text(&text)).result.err(),
    }
}

#[test]
fn every_described_function_and_value_is_there() {
    let mut text = "local f, vec, sites = loam.x, loam.vec(0, 0, 0), loam.sites('a', { spacing = 9 })\n".to_owned();
    text += "local land = loam.erosion('a')\n";
    let mut session = Session::of("loam.creature('cat', { model = 'lantern' })");
    let mut plan = String::new();
    for function in manual().functions() {
        let line = format!("assert(type({}) == 'function')\n", function.name.replace(':', "."));
        match function.name.split(':').next() {
            Some("world") => drop(session.say(&line)),
            Some("site") => plan += &line,
            Some("creature") => {
                drop(session.say(&format!("local creature = world:spawn('cat', {{ 0, 0, 0 }}) {line}")))
            }
            _ => text += &line,
        }
    }
    let planned =
        Session::of(&format!("loam.structure('a', {{ at = {{ {{ 0, 0 }} }}, plan = function(site) {plan} end }})"));
    assert!(!plan.is_empty() && planned.terrain().structures(DVec3::ZERO, 1.0).len() == 1);
    for (owner, class) in [("loam", "loam"), ("sites", "loam.Sites"), ("land", "loam.Erosion"), ("vec", "loam.Vec")] {
        text.extend(manual().keys(class).iter().map(|key| format!("assert({owner}.{})\n", key.name)));
    }
    let described = manual().keys("loam").len() + manual().functions().filter(|f| f.name.starts_with("loam.")).count();
    text += "local count = 0 for _ in pairs(loam) do count = count + 1 end print(count)";
    assert_eq!(printed(&Request::from_text(&text)), [described.to_string()]);
}

#[test]
fn every_described_key_is_read() {
    let mut session = Session::of("");
    for (class, call) in CALLS {
        let mut error = |key: &str| error_of(&mut session, call, key);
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
fn every_declared_default_is_allowed_and_every_range_is_held() {
    let mut session = Session::of("");
    let mut checked = 0;
    for (class, call) in CALLS {
        for key in manual().keys(&format!("loam.{class}Spec")).into_iter().filter_map(|member| member.key) {
            let beside = match (*class, key.name) {
                (_, "catchment") => ", drains = loam.erosion('a', {})",
                ("Scatter", "offset") => ", along = 'way'",
                _ => "",
            };
            let mut refuses = |value: &str| {
                let error = error_of(&mut session, call, &format!("{} = {value}{beside}", key.name));
                error.is_some_and(|report| report.message.contains("must be"))
            };
            if let Presence::Default(default) = &key.presence {
                assert!(!refuses(&default.as_lua()), "{class}: {key:?}");
            }
            // A model's `scale` cannot stand beside `parts` at all.
            let takes_number = matches!(key.form, Form::Number(_) | Form::Integer(_)) && *class != "Model";
            if let Some(range) = key.form.range().filter(|_| takes_number) {
                let tried = [range.start() - 1.0, *range.start(), *range.end(), range.end() + 1.0];
                assert_eq!(tried.map(|it| refuses(&it.to_string())), [true, false, false, true], "{class}: {key:?}");
                checked += 1;
            }
        }
    }
    assert!(checked > 30, "{checked}");
}

#[test]
fn results_have_the_described_keys() {
    let mut session = Session::of(
        "loam.biome('a') loam.world { shape = 'globe' } loam.model('block', { parts = { { shape = 'box', size = 4 } } })
        loam.place('block', { model = 'block', at = { 0, 0 }, material = 'stone', solid = true })
        loam.structure('camps', { at = { { 0, 20 }, { 0, 50 } }, plan = function(site) site:gate(0, 9) end })
        loam.road('lanes', { joins = 'camps' })",
    );
    for (class, values) in [
        ("loam.Hit", "world:surface(0, 0), world:raycast({ 0.3, 0.2, 420 }, { 0, 0, -1 }, 30, { objects = true })"),
        ("loam.Structure", "world:structures({ 0, 0, 400 }, 999)[1]"),
        ("loam.Road", "world:roads({ 0, 0, 400 }, 999)[1]"),
        ("loam.Cell", "world:cell { 0, 0, 400 }"),
        ("loam.Object", "world:objects({ 0, 0, 400 }, 9)[1]"),
    ] {
        let mut described: Vec<_> = manual().keys(class).iter().map(|key| key.name).collect();
        described.sort_unstable();
        let line = format!(
            "local keys = {{}}
            for _, it in ipairs {{ {values} }} do for key in pairs(it) do keys[key] = true end end
            for key in pairs(keys) do print(key) end"
        );
        assert_eq!(session.say(&line), described.join("\n"));
    }
}

//! Handlers, ticks, the clock and the screen.

use super::playing::Session;
use super::*;

/// A block to stand on the level ground of an empty mod, which is at altitude 0.
const BLOCK: &str = "loam.model('block', { parts = { { shape = 'box', size = 1, at = { 0, 0.5, 0 } } } })\n";

/// The worlds of both shapes, each with a Lua function that gives the ground some metres east of the start.
const SHAPES: [&str; 2] = [
    "function east(world, metres) return world:surface(metres, 0).at end\n",
    "loam.world { shape = 'globe' } function east(world, metres) return world:surface(0, math.deg(metres / 400)).at end\n",
];

#[track_caller]
fn only_fault(session: &Session) -> Report {
    match &session.remarks()[..] {
        [Remark::Fault(fault)] => fault.clone(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_wait_runs_twenty_ticks_a_second_however_it_is_divided() {
    let mut session = Session::of(
        "loam.on('tick', function(world, seconds)
          local state = world:state()
          state.ticks, state.seconds = (state.ticks or 0) + 1, seconds
        end)",
    );
    assert_eq!(session.say("world:wait(3) return world:state('test')"), "{ seconds = 0.05, ticks = 60 }");
    assert_eq!(session.say("for _ = 1, 100 do world:wait(0.01) end return world:state('test').ticks"), "80");
    assert_eq!(session.say("local state = world:state('test') world:wait(0.15) return state.ticks"), "83");
}

#[test]
fn a_touch_comes_once_for_each_meeting_also_across_a_reload() {
    for shape in SHAPES {
        let text = format!(
            "{shape}{BLOCK}loam.on('start', function(world) world:place {{ model = 'block', at = east(world, 20) }} end)
            loam.on('touch', function(world, object) print(object.model, object.kind) end)
            loam.tool('go', {{ anywhere = true, on_use = function(world, use) world:teleport(east(world, use.radius)) end }})"
        );
        let mut session = Session::of(&text);
        session.tell(Trigger::Start);
        let go = |session: &mut Session, metres: f64| {
            session.say(&format!("world:use('go', {{ at = {{ 0, 0, 500 }}, radius = {metres} }}) world:wait(0.2)"))
        };
        let heard = [10.0, 18.0, 20.0, 20.1, 23.0, 20.0].map(|metres| go(&mut session, metres));
        assert_eq!(heard, ["", "", "test:block\tnil", "", "", "test:block\tnil"], "{shape}");
        assert_eq!(go(&mut session.reloaded(&text), 20.0), "");
    }
}

#[test]
fn a_body_that_a_solid_wall_has_stopped_touches_it_but_one_under_a_crown_does_not() {
    let mut session = Session::of(
        "loam.model('tree', { parts = {
          { shape = 'box', size = { 1, 4, 1 }, at = { 0, 2, 0 } }, { shape = 'box', size = { 9, 1, 9 }, at = { 0, 4, 0 } },
        } })
        loam.place('tree', { model = 'tree', at = { 50, 0 }, solid = true })
        loam.on('touch', function(_, object) print(object.rule) end)",
    );
    assert_eq!(session.say("world:teleport { 48, 0, 0 } world:wait(0.1)"), "");
    assert_eq!(session.say("world:teleport { 49.19, 0, 0 } world:wait(0.1)"), "test:tree");
}

#[test]
fn a_structure_is_entered_at_its_radius() {
    for (shape, at) in SHAPES.into_iter().zip(["{ 100, 0 }", "{ 0, math.deg(100 / 400) }"]) {
        let mut session = Session::of(&format!(
            "{shape}loam.structure('camps', {{ at = {{ {at} }}, radius = 20, plan = function(site) site:mark('fire', {{ 0, 0 }}) end }})
            loam.on('enter', function(_, camp) print(camp.kind, #camp.marks.fire) end)
            loam.tool('go', {{ anywhere = true, on_use = function(world, use) world:teleport(east(world, use.radius)) end }})"
        ));
        let heard = [1, 78, 82, 100, 125, 118].map(|metres| {
            session.say(&format!("world:use('go', {{ at = {{ 0, 0, 500 }}, radius = {metres} }}) world:wait(0.2)"))
        });
        assert_eq!(heard, ["", "", "test:camps\t1", "", "", "test:camps\t1"], "{shape}");
    }
}

#[test]
fn the_use_key_reaches_four_metres_and_looks_through_grass() {
    let mut session = Session::of(&format!(
        "{BLOCK}loam.scatter('reeds', {{ model = 'block', spacing = 0.5, sway = 1, where = loam.x:below(2, 0.01) }})
        loam.place('chest', {{ model = 'block', at = {{ 3.5, 0 }} }})
        loam.on('use', function(_, object) print(object.rule) end)"
    ));
    let mut press = |x: f64, direction: DVec3| {
        let aim = Aim::cast(&session.terrain(), DVec3::new(x, 0.5, 0.0), direction);
        session.tell(Trigger::Use(aim))
    };
    assert_eq!(press(0.0, DVec3::X), "test:chest");
    assert_eq!(press(0.0, DVec3::NEG_X), "test:reeds");
    assert_eq!([press(7.9, DVec3::NEG_X), press(8.1, DVec3::NEG_X)], ["test:chest", ""]);
    assert_eq!(session.say("world:use(world:objects({ 3.5, 0, 0 }, 0.1)[1])"), "test:chest");
}

#[test]
fn a_tools_edits_are_told_of_and_those_of_scripts_and_handlers_are_not() {
    let mut session = Session::of(
        "loam.on('edit', function(world, kind, brush)
          print(kind, brush.at, brush.radius, brush.material)
          brush.at = brush.at + loam.vec(50, 0, 0)
          world[kind](world, brush)
        end)
        loam.tool('pit', { on_use = function(world, use) world:dig { at = { 9, 0, 9 }, radius = use.radius } end })",
    );
    assert_eq!(session.click("test:pit", false, [1.0, 0.0, 0.0]).unwrap(), "dig\t(9, 0, 9)\t3.0\tnil");
    assert_eq!(session.say("world:material { 59, -1, 9 }"), "air");
    assert_eq!(session.say("world:use('pit', { at = { 0, 0, 0 } })"), "dig\t(9, 0, 9)\t2.0\tnil");
    assert_eq!(session.say("world:dig { at = { 0, 0, 0 } }"), "");
}

#[test]
fn a_script_uses_the_hotbar_where_it_points() {
    for shape in SHAPES {
        let mut session = Session::of(shape);
        session.say("at = world:surface(3, 4).at up = world:up(at)");
        let probe = "return world:material(at - up), world:material(at + up)";
        assert_eq!(session.say(&format!("world:use('dig', {{ at = at + up * 30 }}) {probe}")), "air\tair");
        let build = "world:undo() world:use('dig', { at = at, alt = true, material = 'brick' })";
        assert_eq!(session.say(&format!("{build} {probe}")), "base:brick\tbase:brick", "{shape}");
    }
}

#[test]
fn a_handler_that_fails_is_reported_once_and_leaves_no_trace() {
    let faults = [
        ("error('no luck')", "no luck"),
        ("while true do end", "ran past its time limit of 0.9 s"),
        ("while true do pcall(function() while true do end end) end", "time limit"),
        ("while true do world:surface(0, 0) end", "time limit"),
        ("world:wait(1)", "works only in a script or the console"),
        ("world:undo()", "a handler cannot call `world:undo`"),
        ("loam.on('tick', print)", "only while the mods load"),
    ];
    for (fault, message) in faults {
        let text = format!(
            "loam.on('tick', function(world)
              local state = world:state()
              state.first = (state.first or 0) + 1
              if state.first < 3 then return end
              world:dig {{ at = {{ 0, 0, 0 }} }} world:teleport {{ 5, 5, 5 }} world:show('a', {{ text = 'a' }})
              {fault}
            end)
            loam.on('tick', function(world) world:state().second = (world:state().second or 0) + 1 end)"
        );
        let mut session = Session::of(&text);
        assert_eq!(session.say("world:wait(1) return world:state('test')"), "{ first = 2, second = 20 }", "{fault}");
        assert_says(&only_fault(&session), &["test.lua:6", message, "the handler at test.lua:1 is off"]);
        assert_eq!(session.say("return world:player(), world:shown('test:a')"), "(0, 0, 0)\tnil");
        assert!(session.terrain().edits().is_empty());
        let mut mended = session.reloaded(&text.replace(fault, ""));
        assert_eq!(mended.say("world:wait(0.05) return world:state('test')"), "{ first = 3, second = 21 }");
    }
}

#[test]
fn the_day_passes_and_a_change_of_the_skys_own_hour_or_weather_shows_at_once() {
    let sky = |keys: &str| format!("loam.world {{ sky = {{ {keys} }} }}");
    let hour = "return ('%.3f'):format(world:hour())";
    let mut session = Session::of(&sky("hour = 22, day_length = 24, weather = { wind = 0.5 }"));
    assert_eq!(session.say(&format!("world:wait(3) {hour}")), "1.000");
    assert_eq!(session.say(&format!("world:set_hour(-1) world:wait(0.5) {hour}")), "23.500");
    let weather = "{ fog = 0.0, rain = 0.3, snow = 0.0, wind = 0.5 }";
    assert_eq!(
        session.say("world:set_weather { snow = 1 } world:set_weather { rain = 0.3 } return world:weather()"),
        weather
    );
    let mut session = session.reloaded(&sky("hour = 22, day_length = 48, weather = { wind = 0.5 }"));
    assert_eq!([session.say(hour), session.say("world:weather()")], ["23.500", weather]);
    let mut session = session.reloaded(&sky("hour = 7"));
    assert_eq!(session.say(&format!("world:wait(9) {hour}, world:weather().rain")), "7.000\t0.0");
}

#[test]
fn a_globe_has_an_hour_for_each_longitude() {
    let mut session = Session::of("loam.world { shape = 'globe', sky = { hour = 3 } }");
    let hours =
        [0, 90, -90].map(|east| session.say(&format!("('%.2f'):format(world:hour(world:surface(20, {east}).at))")));
    assert_eq!(hours, ["3.00", "9.00", "21.00"]);
}

#[test]
fn messages_and_widgets_are_plain_text_and_limited() {
    let mut session = Session::of("");
    session.say("for i = 1, 1000 do world:say('\\27[2J' .. i) end");
    let said = session.remarks();
    assert_eq!((said.len(), &said[0]), (64, &Remark::Said("\\u{1b}[2J1".into())));
    let shown = "world:show('a', { text = 7, bar = 3, color = '#f00' }) return world:shown('a')";
    assert_eq!(session.say(shown), "{ bar = 1.0, color = #ff0000, text = 7 }");
    assert_eq!(session.say("world:show('a') return world:shown('a')"), "nil");
    for (line, message) in [
        ("for i = 1, 65 do world:show('w' .. i, { text = i }) end", "64 widgets are shown already"),
        ("world:show('a', {})", "needs the key `text`, `bar` or `at`"),
        ("world:show('a', { text = ('a'):rep(1001) })", "longer than 1,000 bytes"),
        ("world:wait(-1)", "from 0 to 604800"),
        ("world:creatures({ 0, 0, 0 }, 1001)", "from 0 to 1000"),
        ("world:use('dug', { at = { 0, 0, 0 } })", "dig"),
        ("world:use(3)", "a tool's name, an object or a creature"),
        ("world:state()", "needs the name of one"),
    ] {
        assert_says(&session.attempt(line).unwrap_err(), &[message]);
    }
    assert_says(&refusal(&Request::from_text("loam.on('tock', print)")), &["test.lua:1", "tick"]);
    assert_says(&refusal(&Request::from_text("for _ = 1, 257 do loam.on('tick', print) end")), &["256 handlers"]);
}

//! Mods' state, and how undo treats it.

use super::playing::Session;
use super::*;

#[test]
fn state_keeps_every_kind_of_value_across_a_reload() {
    let mut session = Session::of("");
    session.say(
        "local shared = { 1 }
        world:state('test').all = {
          1, 2.0, math.mininteger, -0.0, 1 / 0, '\\255\\0', false, loam.vec(1, 2, 3), shared, shared, {},
          [0.5] = 'half', [true] = 0 / 0, ['1'] = 'text',
        }",
    );
    let check = "local all = world:state('test').all
        assert(all[6] == '\\255\\0' and all[true] ~= all[true] and all[9] ~= all[10])
        return all[1], all[2], all[3], all[4], all[5], all[7], all[8], all[9], all[10], all[11], all[0.5], all['1']";
    let values = "1\t2.0\t-9223372036854775808\t-0.0\tinf\tfalse\t(1, 2, 3)\t{ 1 }\t{ 1 }\t{  }\thalf\ttext";
    assert_eq!(session.reloaded("").say(check), values);
}

#[test]
fn tables_that_a_mod_keeps_in_its_locals_stay_its_state_through_a_failure_and_an_undo() {
    let mut session = Session::of(
        "local state, bag
        loam.on('start', function(world)
          state, bag = world:state(), { coins = 0 }
          state.bag = bag
        end)
        loam.tool('earn', { anywhere = true, on_use = function() bag.coins = bag.coins + 1 end,
          on_alt = function() bag.coins = 99 state.stray = true error('no') end })",
    );
    session.tell(Trigger::Start);
    let earn = "world:use('earn', { at = { 0, 0, 0 } })";
    session.say(&format!("{earn} {earn}"));
    assert!(session.click("test:earn", true, [0.0; 3]).is_err());
    assert_eq!(
        session.say(&format!("world:undo() {earn} {earn} return world:state('test')")),
        "{ bag = { coins = 3 } }"
    );
}

#[test]
fn an_undo_overwrites_no_constant_that_a_tool_has_put_in_the_state() {
    let mut session = Session::of(
        "local LEVELS = { { name = 'one' }, { name = 'two' } }
        loam.on('start', function(world) world:state().level = LEVELS[1] end)
        loam.tool('next', { anywhere = true, on_use = function(world) world:state().level = LEVELS[2] end })",
    );
    session.tell(Trigger::Start);
    let next = "world:use('next', { at = { 0, 0, 0 } })";
    let names =
        [next, "world:undo()", next].map(|line| session.say(&format!("{line} return world:state('test').level.name")));
    assert_eq!(names, ["two", "one", "two"]);
}

#[test]
fn an_undo_never_leaves_a_state_too_large_to_save() {
    let mut session = Session::of("loam.on('tick', function(world) world:state().new = ('b'):rep(700000) end)");
    session.say("world:state('test').old = ('a'):rep(700000)");
    session.say("world:state('test').old = nil");
    session.tell(Trigger::Tick);
    assert_eq!(session.say("world:undo() world:wait(1) return world:state('test').old"), "nil");
    assert_eq!(session.remarks(), []);
}

#[test]
fn an_object_that_an_event_removed_can_be_placed_again_after_an_undo() {
    let mut session =
        Session::of("loam.on('tick', function(world) world:remove(world:objects({ 0, 0, 0 }, 1)[1]) end)");
    let place = "world:place { model = 'lantern', at = { 0, 0, 0 } }";
    session.say("world:dig { at = { 50, 0, 0 } }");
    session.say(place);
    session.tell(Trigger::Tick);
    assert_eq!(session.say(&format!("world:undo() world:undo() {place} return #world:objects({{ 0, 0, 0 }}, 1)")), "1");
}

#[test]
fn state_that_cannot_be_saved_is_refused_at_the_line_that_asked_for_it() {
    for (change, message) in [
        ("state.bag = { { print } }", "`state.bag[1][1]` is a function"),
        ("state['a b'] = loam.x", "`state[\"a b\"]` is a field"),
        ("state.me = { state }", "`state.me[1]` is a table that holds itself"),
        ("state[{}] = 1", "`state` has a table as a key"),
        ("for i = 1, 70000 do state[i] = i end", "larger than its limit of 1024 KiB"),
        ("state.text = ('a'):rep(1 << 20)", "larger than its limit"),
        ("local twice = {} for _ = 1, 30 do twice = { twice, twice } end state.all = twice", "larger than its limit"),
        ("for _ = 1, 40 do state.next = {} state = state.next end", "over 32 tables deep"),
    ] {
        let mut session = Session::of(&format!(
            "loam.on('start', function(world) world:state().good = 1 end)
            loam.on('tick', function(world)
              local state = world:state()
              state.good = 2 {change}
            end)"
        ));
        session.tell(Trigger::Start);
        session.tell(Trigger::Tick);
        let [Remark::Fault(fault)] = &session.remarks()[..] else { panic!("{change}") };
        assert_says(fault, &["test.lua:3", message]);
        assert_eq!(session.say("world:state('test')"), "{ good = 1 }");
    }
}

#[test]
fn undo_takes_back_a_tools_edits_and_state_and_leaves_what_events_did() {
    let mut session = Session::of(
        "loam.tool('mine', { on_use = function(world, use)
          world:dig { at = use.hit.at }
          local state = world:state()
          state.score, state.last = (state.score or 0) + 1, 'tool'
          state.ore = state.ore or {}
          state.ore.iron = true
        end })
        loam.on('tick', function(world)
          world:dig { at = { 40, 0, 0 } }
          local state = world:state()
          state.score, state.last = (state.score or 0) + 10, 'event'
          if state.ore then state.ore.gold = true end
        end)",
    );
    let show =
        "return world:material { 0, -1, 0 } == 'air', world:material { 40, -1, 0 } == 'air', world:state('test')";
    let mut after = |line: &str| session.say(&format!("{line} {show}"));
    let mined = "true\tfalse\t{ last = tool, ore = { iron = true }, score = 1 }";
    assert_eq!(after("world:use('mine', { at = { 0, 0, 0 } })"), mined);
    assert_eq!(after("world:undo()"), "false\tfalse\t{  }");
    assert_eq!(after("world:redo()"), mined);
    assert_eq!(
        after("world:wait(0.05) world:undo()"),
        "false\ttrue\t{ last = event, ore = { gold = true }, score = 10 }"
    );
    assert_eq!(after("assert(not world:undo())"), "false\ttrue\t{ last = event, ore = { gold = true }, score = 10 }");
    let redone = "true\ttrue\t{ last = event, ore = { gold = true, iron = true }, score = 21 }";
    assert_eq!(after("world:wait(0.05) assert(world:redo())"), redone);
}

#[test]
fn a_preview_reads_state_and_cannot_change_it() {
    let mut session = Session::of(
        "loam.tool('ghost', { on_use = print, preview = function(world, use)
          local state = world:state()
          state.size = state.size + 1
          return { { model = 'lantern', at = use.hit.at, size = state.size } }
        end })",
    );
    session.say("world:state('test').size = 2");
    let with = ToolUse::click(Aim::cast(&session.terrain(), DVec3::Y, DVec3::NEG_Y), 1.0);
    let sizes = [(); 2].map(|()| session.preview("test:ghost", with.clone()).unwrap()[0].size);
    assert_eq!((sizes, session.say("world:state('test')").as_str()), ([3.0; 2], "{ size = 2 }"));
}

#[test]
fn a_script_that_misspells_a_mods_name_is_warned_once() {
    let mut session = Session::of("loam.on('start', function(world) print(next(world:state('optional'))) end)");
    session.tell(Trigger::Start);
    assert_eq!(session.say("world:state('test')"), "{  }");
    assert_eq!(session.remarks(), []);
    assert_eq!(session.say("return world:state('tset'), world:state('tset')"), "{  }\t{  }");
    let [Remark::Fault(warning)] = &session.remarks()[..] else { panic!("one warning is due") };
    assert_says(warning, &["console:1", "no mod called `tset`", "did you mean `test`?"]);
}

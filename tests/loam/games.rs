//! Mods that are games, played by scripts.

use crate::harness::Sandbox;

/// Finds relics as a player would: by the marker, the clue and the bar, and never from the game's state.
const HUNT: &str = r#"
    local WINDS = { "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west" }
    local function text(id) return (world:shown("relics:" .. id) or {}).text end
    for _ = 1, COUNT do
      local village = world:shown("relics:village").at
      world:teleport(village)
      world:wait(0.1)
      local metres, wind = text("clue"):match("(%d+) m to the ([%a-]+)")
      local relic
      for _, place in ipairs(world:structures(village, metres + 50)) do
        for _, altar in ipairs(place.marks.relic or {}) do
          local way = altar - village
          local turn = math.floor(math.atan(way.x, -way.z) / math.pi * 4 + 0.5) % 8
          if WINDS[turn + 1] == wind and math.abs(way:length() - metres) < 10 then
            world:teleport(altar + loam.vec(3, 0, 0))
            world:wait(0.1)
            for _, object in ipairs(world:objects(altar, 1)) do
              if object.model == "relics:relic" then relic = object end
            end
          end
        end
      end
      assert(relic and world:shown("relics:warmth").bar > 0.9)
      world:use(relic)
      print(relic.at, text("score"))
    end"#;

#[test]
fn a_script_plays_relics_to_its_end_in_one_run_or_across_a_quit_and_a_change_of_its_rules() {
    let sandbox = Sandbox::new();
    for count in 1..=3 {
        sandbox.write(&format!("find{count}.lua"), HUNT.replace("COUNT", &count.to_string()));
    }
    let whole = sandbox.loam("run find3.lua relics --threads 1");
    assert_eq!(whole.stderr.matches("You have found a relic.").count(), 3, "{}", whole.stderr);
    let whole = whole.ok();
    assert!(whole.ends_with("You have them all!\n") && whole.contains("2 of 3 relics"), "{whole}");

    let first = sandbox.loam("run find1.lua relics --threads 3 --save hunt.loam --set relics=1").ok();
    assert!(first.ends_with("You have them all!\n"), "{first}");
    let rest = sandbox.loam("run find2.lua --threads 3 --save hunt.loam --set relics=3").ok();
    assert_eq!(first.replace("You have them all!", "1 of 3 relics") + &rest, whole);
}

#[test]
fn a_failed_handler_is_reported_once_and_the_script_goes_on() {
    let sandbox = Sandbox::new();
    sandbox.write("game.lua", "loam.on('tick', function(world)\n  world:say('hello')\n  world:state().f = print\nend)");
    sandbox.write("play.lua", "world:wait(2) print(next(world:state('game')))");
    let ran = sandbox.loam("run play.lua game.lua");
    assert_eq!(["hello\n", "game.lua:3", "`state.f` is a function"].map(|it| ran.stderr.matches(it).count()), [1; 3]);
    assert_eq!(ran.ok(), "nil\n");
}

#[test]
fn state_outlives_its_mod_and_a_script_that_fails_keeps_none() {
    let sandbox = Sandbox::new();
    sandbox
        .write("plain.lua", "")
        .write("show.lua", "print(world:state('game').starts)")
        .write("fail.lua", "error('no')");
    sandbox.write(
        "game.lua",
        "loam.on('start', function(world) world:state().starts = (world:state().starts or 0) + 1 end)",
    );
    let starts = |mods: &str| sandbox.loam(&format!("run show.lua {mods} --keep-mods --save game.loam")).ok();
    assert_eq!([starts("game.lua"), starts("plain.lua")], ["1\n", "1\n"]);
    sandbox.loam("run fail.lua game.lua --save game.loam").fails(1, &["fail.lua:1"]);
    assert_eq!(starts("game.lua"), "2\n");
}

#[test]
fn a_later_run_finds_a_creature_by_its_id_and_repeats_no_touch() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "pet.lua",
        "loam.creature('dog', { model = 'lantern', appears = false, roam = 0 })
        loam.on('start', function(world)
          local state = world:state()
          if state.dog and world:creature(state.dog) then return end
          state.dog = world:spawn('dog', world:player()).id
        end)
        loam.on('touch', function(_, dog) dog.state.pats = (dog.state.pats or 0) + 1 end)",
    );
    sandbox.write(
        "look.lua",
        "world:teleport(world:player()) world:wait(1)
        for _, dog in ipairs(world:creatures(world:player(), 9)) do print(dog.kind, dog.rule, dog.state.pats) end",
    );
    for _ in 0..3 {
        assert_eq!(sandbox.loam("run look.lua pet.lua --save pet.loam").ok(), "pet:dog\tnil\t1\n");
    }
}

#[test]
fn a_think_that_fails_leaves_no_trace_and_the_creatures_live_on() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "ants.lua",
        "loam.creature('ants', { model = 'lantern', spacing = 30, think = function(ant, world)
          ant.state.age = (ant.state.age or 0) + 1
          if ant.state.age == 3 then ant:remove() world:spawn('ants', ant.at) error('too old') end
        end })",
    );
    sandbox.write(
        "look.lua",
        "local before = world:creatures(world:player(), 100)
        world:wait(9)
        for _, ant in ipairs(before) do assert(not ant.gone and (ant.state.age or 0) <= 2) end
        print(#before > 3, #world:creatures(world:player(), 100) == #before, before[1].state.age)",
    );
    let ran = sandbox.loam("run look.lua ants.lua");
    assert_eq!(ran.stderr.matches("error: too old").count(), 1, "{}", ran.stderr);
    assert_eq!(ran.ok(), "true\ttrue\t2\n");
}

#[test]
fn villagers_on_a_globe_keep_their_own_hours() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "people.lua",
        "loam.world { shape = 'globe', sky = { hour = 12 } }
        loam.creature('people', { model = 'lantern', appears = false, think = require('loam.habits').villager {} })",
    );
    sandbox.write(
        "look.lua",
        "for _, longitude in ipairs { 0, 180 } do
          local home = world:surface(0, longitude).at
          world:teleport(home)
          local person, has_strolled = world:spawn('people:people', home), false
          for _ = 1, 60 do
            world:wait(1)
            has_strolled = has_strolled or (person.at - person.home):length() > 1
          end
          print(has_strolled)
        end",
    );
    assert_eq!(sandbox.loam("run look.lua people.lua").ok(), "true\nfalse\n");
}

#[test]
fn creatures_that_are_spawned_far_away_at_the_start_sleep() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "army.lua",
        "loam.creature('guards', { model = 'lantern', appears = false })
        loam.on('start', function(world) world:spawn('guards', { 1000, 0, 0 }) end)",
    );
    sandbox.write(
        "more.lua",
        "for n = 1, 2500 do world:spawn('army:guards', { 1000 + n % 50, 0, n // 50 }) end
        print(#world:creatures({ 1000, 0, 0 }, 100))",
    );
    assert_eq!(sandbox.loam("run more.lua army.lua").ok(), "2501\n");
}

#[test]
fn a_villager_whose_way_grazes_the_corner_of_a_steep_bank_still_gets_home() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "walk.lua",
        "local home = loam.vec(7903.937, 8.243, 56.685)
        world:teleport(home + loam.vec(0, 50, 0))
        local villager = world:spawn('highlands:villagers', { 7894.9999, 6.6, 52.894 })
        villager:go(home)
        while villager.goal do world:wait(0.5) end
        print(math.floor((villager.at - home):length()))",
    );
    assert_eq!(sandbox.loam("run walk.lua highlands --seed 3").ok(), "0\n");
}

//! Edits through undo, saves, kills and changing mods.

use crate::harness::{ISLES, Sandbox};

/// 60 edits of every kind near the origin, the same each time.
const BUSY: &str = r#"
for step = 1, 60 do
  local hit = world:surface(math.random() * 24 - 12, math.random() * 24 - 12)
  local kind = ({ "dig", "build", "paint", "smooth", "flatten", "place", "remove" })[step % 7 + 1]
  if kind == "place" then
    world:place { model = "post", at = hit.at }
  elseif kind == "remove" then
    world:remove(world:objects(hit.at, 60)[1])
  else
    local shape = ({ "sphere", "box", "cylinder" })[step % 3 + 1]
    world[kind](world, { at = hit.at, radius = 1 + math.random() * 3, shape = shape, material = "rock" })
  end
end
"#;

fn hash(sandbox: &Sandbox, world: &str) -> String {
    sandbox.loam(&format!("hash {world} --area -20,-20,20,20")).ok()
}

fn run(sandbox: &Sandbox, script: &str, world: &str) -> String {
    sandbox.write("script.lua", script).loam(&format!("run script.lua {world}")).ok()
}

#[test]
fn any_run_of_edits_undone_gives_the_first_hash_and_redone_the_second() {
    let sandbox = Sandbox::with_isles();
    let first = hash(&sandbox, "isles.lua");
    run(&sandbox, BUSY, "isles.lua --save a.loam");
    let second = hash(&sandbox, "--save a.loam");
    assert!(first.lines().zip(second.lines()).all(|(first, second)| first != second), "{first}{second}");
    run(&sandbox, "for _ = 1, 45 do world:undo() end for _ = 1, 45 do world:redo() end", "--save a.loam");
    assert_eq!(hash(&sandbox, "--save a.loam"), second);
    run(&sandbox, "for _ = 1, 60 do world:undo() end", "--save a.loam");
    assert_eq!(hash(&sandbox, "--save a.loam"), first);
}

#[test]
fn a_reopened_save_has_the_very_densities_that_were_made() {
    let sandbox = Sandbox::with_isles();
    let survey = "for x = -12, 12, 0.7 do for y = -8, 8 do print(('%a'):format(world:sample('density', { x, y, x / 2 }))) end end";
    let made = run(&sandbox, &format!("{BUSY}{survey}"), "isles.lua --save a.loam");
    assert!(made == run(&sandbox, survey, "--save a.loam") && made != run(&sandbox, survey, "isles.lua"));
}

#[test]
fn a_removed_mods_material_is_a_named_placeholder_and_returns_with_it() {
    let sandbox = Sandbox::with_isles();
    sandbox.write(
        "quarry.lua",
        "loam.material('marble', { color = '#fff' }) loam.model('urn', { parts = { { shape = 'box', size = 1 } } })",
    );
    let script = "world:build { at = { 0, 30, 0 }, radius = 3, material = 'marble' } world:place { model = 'urn', at = { 0, 33, 0 } }";
    run(&sandbox, script, "isles.lua quarry.lua --save a.loam");
    let whole = hash(&sandbox, "--save a.loam");
    let name = run(&sandbox, "print(world:material { 0, 30, 0 })", "isles.lua --save a.loam");
    assert_eq!(name, "quarry:marble\n");
    assert_ne!(hash(&sandbox, "isles.lua --save a.loam"), whole);
    assert_eq!(hash(&sandbox, "--save a.loam"), whole);
}

#[test]
fn edits_made_on_another_shape_return_with_it() {
    let sandbox = Sandbox::with_isles();
    let dig = "world:dig { at = world:surface(0, 0).at, radius = 4 }";
    let look = "print(world:surface(0, 0).altitude)";
    let shapes = ["", "loam.world { shape = 'globe', radius = 64 }", "loam.world { shape = 'globe', radius = 90 }"];
    let on = |shape: &str, script: &str| {
        run(sandbox.write("isles.lua", format!("{ISLES}{shape}")), script, "isles.lua --save a.loam")
    };
    let whole = shapes.map(|shape| on(shape, look));
    let dug = shapes.map(|shape| on(shape, &format!("{dig} {look}")));
    assert!(whole.iter().zip(&dug).all(|(whole, dug)| whole != dug));
    assert_eq!(shapes.map(|shape| on(shape, look)), dug);
}

#[test]
fn digging_takes_the_objects_that_stood_there() {
    let script = "local post = world:objects(world:surface(0, 0).at, 60)[1]
        world:dig { at = post.at, radius = 2 } print(#world:objects(post.at, 1))
        world:undo() print(#world:objects(post.at, 1))";
    assert_eq!(run(&Sandbox::with_isles(), script, "isles.lua"), "0\n1\n");
}

#[test]
fn a_kill_at_any_moment_leaves_a_save_that_opens() {
    let sandbox = Sandbox::with_isles();
    sandbox.write("many.lua", "for x = 1, 3000 do world:build { at = { x, 40, 0 }, radius = 2 } end print('done')");
    let look = "print(world:material { 1, 40, 0 } == world:material { 3000, 40, 0 })";
    for round in 0..12 {
        let save = format!("isles.lua --save {round}.loam");
        let running = sandbox.spawn(&format!("run many.lua {save}"));
        // Whenever this lands, what follows must hold.
        std::thread::sleep(std::time::Duration::from_millis(round * round));
        drop(running);
        assert_eq!(run(&sandbox, look, &save), "true\n");
    }
}

#[test]
fn in_meadows_a_dug_tree_stays_gone_under_a_new_floor_and_no_grass_grows_through_that() {
    let script = "local tree
        for _, object in ipairs(world:objects(world:surface(0, -120).at, 120)) do
          if object.model:find('oak') and #world:objects(object.at, 3) > 5 then tree = tree or object end
        end
        local function count(radius) return #world:objects(tree.at, radius) end
        local before = count(3)
        world:dig { at = tree.at, radius = 1.5 }
        local dug = count(3)
        world:build { at = tree.at, shape = 'box', size = { 8, 6, 8 }, material = 'brick' }
        print(count(3))
        world:undo() print(count(0.1), count(3) == dug)
        world:undo() print(count(0.1), count(3) == before)";
    assert_eq!(run(&Sandbox::new(), script, "meadows"), "0\n0\ttrue\n1\ttrue\n");
}

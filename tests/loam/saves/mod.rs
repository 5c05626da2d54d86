//! What `--save` means to each command.

mod finding;
mod formats;
mod menu;
mod usual;

use crate::harness::{ISLES, Sandbox};

const AREA: &str = "--area -16,-16,16,16";

/// With `isles.loam` made from seed 5, a relief of 20, and a dig.
fn dug() -> Sandbox {
    let sandbox = Sandbox::with_isles().without_adapter();
    sandbox.write("dig.lua", "world:dig { at = world:surface(0, 0).at, radius = 5 }").write("idle.lua", "");
    sandbox.loam("run dig.lua isles.lua --seed 5 --set relief=20 --save isles.loam").ok();
    sandbox
}

#[test]
fn a_save_supplies_what_is_not_given_and_flags_do_not_rewrite_it() {
    let sandbox = dug();
    let hash = |flags: &str| sandbox.loam(&format!("hash {AREA} {flags}")).ok();
    let saved = hash("--save isles.loam");
    assert_eq!(saved, hash("isles.lua --seed 5 --set relief=20 --save isles.loam"));
    for other in
        ["isles.lua --seed 5 --set relief=20", "--save isles.loam --seed 6", "--save isles.loam --set relief=9"]
    {
        assert_ne!(saved, hash(other), "{other}");
    }
    sandbox.write("other.lua", "loam.layer('plain', { height = 1 })");
    sandbox.loam("run idle.lua --seed 6 --set relief=9 --save isles.loam").ok();
    sandbox.loam("run idle.lua other.lua --save isles.loam").ok();
    assert_eq!(saved, hash("--save isles.loam"));

    sandbox.write("elsewhere/file", "");
    let mut elsewhere = sandbox.command(&format!("hash {AREA} --save ../isles.loam"));
    elsewhere.current_dir(sandbox.path("elsewhere"));
    assert_eq!(saved, sandbox.spawn_command(elsewhere).finish().ok());
}

#[test]
fn a_save_finds_a_mod_that_has_moved_with_it() {
    let sandbox = dug();
    let moved = Sandbox::with_isles();
    let saved = sandbox.loam(&format!("hash {AREA} --save isles.loam")).ok();
    moved.write("isles.loam", sandbox.read("isles.loam"));
    std::fs::remove_file(sandbox.path("isles.lua")).unwrap();
    assert_eq!(moved.loam(&format!("hash {AREA} --save isles.loam")).ok(), saved);
    sandbox.loam(&format!("hash {AREA} --save isles.loam")).fails(1, &["isles.lua", "came from the save isles.loam"]);
}

#[test]
fn a_save_finds_its_dependencies_from_another_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("top/init.lua", "").write("top/mod.toml", "depends = ['floor']");
    for (folder, height) in [(".", 3), ("elsewhere", 9)] {
        sandbox.write(&format!("{folder}/mods/floor.lua"), format!("loam.layer('floor', {{ height = {height} }})"));
    }
    sandbox.write("look.lua", "print(world:sample('density', { 0, 0, 0 }))");
    assert_eq!(sandbox.loam("run look.lua top --save saves/top.loam").ok(), "3.0\n");
    let mut elsewhere = sandbox.command("run ../look.lua --save ../saves/top.loam");
    elsewhere.current_dir(sandbox.path("elsewhere"));
    assert_eq!(sandbox.spawn_command(elsewhere).finish().ok(), "3.0\n");
}

/// Its edits span two rows, and remove a placed object and a scattered one by their ids. Neither the file nor what is
/// expected of it may ever change.
#[test]
fn a_played_save_of_format_1_keeps_its_meaning_and_outlives_a_mod() {
    const PLAIN: &str = r##"
loam.material("rock", { color = "#777777" })
loam.layer("plain", { height = loam.setting("height", { default = 1 }) })
loam.paint("rock", { material = "rock" })
loam.model("post", { parts = { { shape = "box", size = 1, color = "#aa6633" } } })
loam.scatter("posts", { model = "post", spacing = 6 })
"##;
    const EXTRA: &str = r##"
loam.material("marble", { color = "#eeeeee" })
loam.model("urn", { parts = { { shape = "sphere", size = 1, color = "#eeeeee" } } })
"##;
    const LOOK: &str = r#"
for _, at in ipairs { { 170, 3, 0 }, { 37.5, 6.5, 1.5 }, { 42, 7.5, -1 }, { 50, 3, 0 }, { 60, 2, 1 }, { 63.5, 5, 0 } } do
  print(("%.3f %s"):format(world:sample("density", at), world:material(at)))
end
for _, object in ipairs(world:objects({ 0, 4, 0 }, 12)) do
  print(("%s %.2f %.2f"):format(object.model, object.at.x, object.at.z))
end
"#;
    const SEEN: &str = "\
-1.000 air
0.475 extra:marble
-1.028 air
1.000 extra:marble
0.500 plain:rock
-1.000 air
extra:urn 2.00 2.00
plain:post 5.62 -4.82
plain:post -6.28 -4.14
plain:post 7.59 5.92
";
    let sandbox = Sandbox::new();
    sandbox.write("plain.lua", PLAIN).write("mods/extra.lua", EXTRA).write("look.lua", LOOK);
    sandbox.write("old.loam", include_bytes!("../../fixtures/format-1-played.loam"));
    assert_eq!(sandbox.loam("run look.lua --save old.loam").ok(), SEEN);

    sandbox.write("dig.lua", "world:dig { at = { -100, 4, 0 } }").loam("run dig.lua plain.lua --save old.loam").ok();
    assert_eq!(sandbox.loam("run look.lua plain.lua --save old.loam").ok(), SEEN.replace("extra:urn 2.00 2.00\n", ""));
    assert_eq!(sandbox.loam("run look.lua --save old.loam").ok(), SEEN);
}

#[test]
fn a_preview_runs_beside_another_play_of_the_same_world() {
    let sandbox = Sandbox::with_isles().without_adapter();
    let mut play = sandbox.spawn("isles.lua --view 16 --size 8x8 --events events.jsonl");
    play.event("settled");
    sandbox.loam("isles.lua --size 4x4 --preview other.png").ok();
    assert_eq!(sandbox.picture("other.png").size, [4, 4]);
}

#[test]
fn edits_replay_on_changed_terrain_and_undo_in_a_later_run() {
    let sandbox = dug();
    let hash = |flags: &str| sandbox.loam(&format!("hash {AREA} {flags}")).ok();
    let saved = hash("--save isles.loam");
    sandbox.write("isles.lua", ISLES.replace("* relief", "* relief + 1"));
    assert_ne!(hash("--save isles.loam"), saved);
    assert_ne!(hash("--save isles.loam"), hash("isles.lua --seed 5 --set relief=20"));
    sandbox.write("isles.lua", ISLES);
    assert_eq!(hash("--save isles.loam"), saved);

    sandbox.write("undo.lua", "world:undo()").loam("run undo.lua --save isles.loam").ok();
    assert_eq!(hash("--save isles.loam"), hash("isles.lua --seed 5 --set relief=20"));
}

#[test]
fn a_script_that_fails_keeps_none_of_its_edits() {
    let sandbox = dug();
    let before = sandbox.loam(&format!("hash {AREA} --save isles.loam")).ok();
    sandbox.write("fail.lua", "world:build { at = { 0, 10, 0 }, radius = 8 }\nerror('no')");
    sandbox.loam("run fail.lua --save isles.loam").fails(1, &["fail.lua:2"]);
    assert_eq!(sandbox.loam(&format!("hash {AREA} --save isles.loam")).ok(), before);
}

#[test]
fn only_play_and_run_create_a_save() {
    let sandbox = Sandbox::with_isles();
    for command in ["hash", "check", "bench", "map -o map.png", "export -o land.glb"] {
        sandbox.loam(&format!("{command} isles.lua --save absent.loam")).fails(1, &["absent.loam"]);
    }
    assert_eq!(sandbox.listing(), ["isles.lua"]);
}

#[test]
fn a_save_in_play_can_be_read_but_not_written() {
    let sandbox = dug();
    let before = sandbox.loam(&format!("hash {AREA} --save isles.loam")).ok();
    let mut play = sandbox.spawn("play --save isles.loam --view 16 --size 8x8 --events events.jsonl");
    play.event("settled");
    assert_eq!(sandbox.loam(&format!("hash {AREA} --save isles.loam")).ok(), before);
    sandbox.loam("run dig.lua --save isles.loam").fails(1, &["isles.loam"]);
    std::fs::hard_link(sandbox.path("isles.loam"), sandbox.path("link.loam")).unwrap();
    sandbox.loam("run dig.lua --save link.loam").fails(1, &["link.loam", "in use"]);
}

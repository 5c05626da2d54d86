//! What `--save` means to each command.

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
    let (sandbox, moved) = (dug(), Sandbox::with_isles());
    let saved = sandbox.loam(&format!("hash {AREA} --save isles.loam")).ok();
    moved.write("isles.loam", sandbox.read("isles.loam"));
    std::fs::remove_file(sandbox.path("isles.lua")).unwrap();
    assert_eq!(moved.loam(&format!("hash {AREA} --save isles.loam")).ok(), saved);
    sandbox.loam(&format!("hash {AREA} --save isles.loam")).fails(1, &["isles.lua"]);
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
}

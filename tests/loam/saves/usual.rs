//! Which save `play` opens when none is named, and words as seeds.

use super::finding::advised;
use crate::harness::{Sandbox, files_under};
use std::path::PathBuf;

/// One whose saves are kept in its own folder. Its `meadows` is a plain that is quick to draw.
pub fn with_library() -> Sandbox {
    let sandbox = Sandbox::new();
    let plain = "loam.world { spawn = { 0, 1, 0 } } loam.material('clay', { color = '#e01010' })
                 loam.layer('plain', { height = 0 }) loam.model('post', { parts = { { shape = 'box', size = 1 } } })";
    sandbox.write("mods/meadows.lua", plain).write("build.lua", "world:build { at = { 0, 0, 0 }, radius = 100 }");
    let data = sandbox.path("data");
    sandbox.with_variable("XDG_DATA_HOME", data.to_str().unwrap()).with_variable("APPDATA", data.to_str().unwrap())
}

pub fn saves(sandbox: &Sandbox) -> Vec<PathBuf> {
    files_under(&sandbox.path("data/loam/saves"), "loam")
}

/// Plays with no window, and gives the picture and what was said.
fn preview(sandbox: &Sandbox, arguments: &str) -> (Vec<u8>, String) {
    let ran = sandbox.loam(&format!("play {arguments} --view 16 --size 16x16")).fails(0, &[]);
    (sandbox.picture("loam-preview.png").bytes, ran.stderr)
}

/// With a building in the save of plain `loam play`, and the pictures from before and after it.
fn built() -> (Sandbox, Vec<u8>, Vec<u8>) {
    let sandbox = with_library().without_adapter();
    let (empty, _) = preview(&sandbox, "");
    sandbox.loam(&format!("run build.lua --save {}", saves(&sandbox)[0].display())).ok();
    let (building, _) = preview(&sandbox, "");
    assert!(building != empty);
    (sandbox, empty, building)
}

#[test]
fn an_empty_world_says_how_to_carry_on_and_after_that_every_list_finds_the_building() {
    let (sandbox, empty, building) = built();
    let [save] = &saves(&sandbox)[..] else { panic!() };
    let before = std::fs::read(save).unwrap();
    let (picture, said) = preview(&sandbox, "meadows bridges");
    assert!(picture == empty && said.contains("adds `bridges`"), "{said}");
    assert_eq!(preview(&sandbox, "meadows bridges").1, said);
    assert!(std::fs::read(save).unwrap() == before);

    assert!(preview(&sandbox, advised(&said)).0 == building);
    for mods in ["", "meadows bridges", "meadows"] {
        let (picture, said) = preview(&sandbox, mods);
        assert!(picture == building, "{mods}: {said}");
        assert_eq!(said.contains("changed to `meadows` and `bridges`"), mods == "meadows", "{said}");
        assert_eq!(sandbox.loam(&format!("check --save {}", save.display())).ok(), "ok: base, meadows, bridges\n");
    }
}

#[test]
fn a_game_with_state_and_no_edits_opens_and_not_an_older_copy_of_it() {
    let sandbox = with_library().without_adapter();
    sandbox.write("game.lua", "").write("score.lua", "world:state('game').score = 5");
    preview(&sandbox, "game.lua");
    let original = saves(&sandbox).remove(0);
    sandbox.loam(&format!("run score.lua --save {}", original.display())).ok();
    let copy = original.with_file_name("copy.loam");
    std::fs::copy(&original, &copy).unwrap();
    let details = "REPLACE INTO details VALUES ('name', 'Game (copy)'), ('played', 1000)";
    rusqlite::Connection::open(&copy).unwrap().execute(details, []).unwrap();

    let mut game = sandbox.spawn("play game.lua --view 16 --size 16x16 --events events.jsonl");
    game.event("loaded");
    let is_open = |save: &PathBuf| save.with_extension("loam-lock").exists();
    assert_eq!([&original, &copy].map(is_open), [true, false]);
}

#[test]
fn no_argument_at_all_opens_the_newest_save_or_else_highlands() {
    let sandbox = with_library().without_adapter();
    sandbox.write("mods/highlands.lua", "print('in the highlands')").write("isle.lua", "print('on the isle')");
    sandbox.loam("").fails(0, &["in the highlands"]);
    preview(&sandbox, "isle.lua");
    sandbox.loam("").fails(0, &["on the isle"]);
    assert_eq!(saves(&sandbox).len(), 2);
    assert!(!preview(&sandbox, "").1.contains("the isle"));
    assert_eq!(saves(&sandbox).len(), 3);
}

#[test]
fn only_a_save_of_the_same_land_and_seed_is_offered() {
    let (sandbox, ..) = built();
    sandbox.write("tint/init.lua", "").write("tint/mod.toml", "depends = ['meadows']").write("other.lua", "");
    for (arguments, is_offered) in
        [("tint", true), ("bridges meadows", true), ("other.lua bridges", false), ("meadows bridges --seed 2", false)]
    {
        assert_eq!(preview(&sandbox, arguments).1.contains("You built in"), is_offered, "{arguments}");
    }
}

#[test]
fn a_word_is_a_seed_and_a_slip_in_a_number_is_not() {
    let sandbox = with_library().without_adapter();
    sandbox.write("seed.lua", "print(loam.seed)");
    assert_eq!(sandbox.loam("run seed.lua --seed forest --save forest.loam").ok(), "6771299711838580\n");
    assert_eq!(sandbox.loam("run seed.lua --save forest.loam").ok(), "6771299711838580\n");
    for seed in ["-5", "1.5", "18446744073709551616"] {
        sandbox.loam(&format!("check --seed {seed}")).fails(2, &["--seed", "plain digits"]);
    }
    sandbox.loam("check --seed=").fails(2, &["empty"]);
    for seed in ["../forest", "forest", "6771299711838580"] {
        preview(&sandbox, &format!("--seed {seed}"));
    }
    assert_eq!(saves(&sandbox).len(), 2);
}

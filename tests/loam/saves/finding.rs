//! A save whose mods are not where it left them.

use crate::harness::{Ran, Sandbox};

/// A project in `folder`, whose mod and its dependency each add `height`, and a script that prints the sum.
fn project(sandbox: &Sandbox, folder: &str, height: u32) {
    for (file, text) in [
        ("valley/init.lua", format!("loam.layer('valley', {{ height = {height} }})")),
        ("valley/mod.toml", "depends = ['floor']".into()),
        ("mods/floor.lua", format!("loam.layer('floor', {{ height = {height} }})")),
        ("look.lua", "print(world:sample('density', { 0, 0, 0 }))".into()),
    ] {
        sandbox.write(&format!("{folder}/{file}"), text);
    }
}

fn run_in(sandbox: &Sandbox, folder: &str, arguments: &str) -> Ran {
    let mut command = sandbox.command(arguments);
    command.current_dir(sandbox.path(folder));
    sandbox.spawn_command(command).finish()
}

/// The arguments of the first command line that a message gives.
pub fn advised(message: &str) -> &str {
    message.split_once("loam play ").and_then(|(_, rest)| rest.lines().next()).unwrap_or_else(|| panic!("{message}"))
}

#[test]
fn a_copied_project_says_that_it_runs_the_originals_mods_and_its_advice_changes_that() {
    let sandbox = Sandbox::new();
    project(&sandbox, "original", 1);
    project(&sandbox, "copy", 4);
    run_in(&sandbox, "original", "run look.lua valley --save world.loam").ok();
    sandbox.write("copy/world.loam", sandbox.read("original/world.loam"));
    let look = |folder| run_in(&sandbox, folder, "run look.lua --save world.loam");
    assert_eq!(look("original").stderr, "");

    let told = look("copy").fails(0, &["mod `valley`", "mod `floor`", "so that one runs"]);
    assert_eq!(told.stdout, "2.0\n");
    let findings = run_in(&sandbox, "copy", "check --json --save world.loam").json();
    assert_eq!(findings["warnings"].as_array().unwrap().len(), 2);
    run_in(&sandbox, "copy", &format!("run look.lua {}", advised(&told.stderr))).ok();
    let mended = look("copy");
    assert_eq!((mended.stdout.as_str(), mended.stderr.as_str()), ("8.0\n", ""));
}

#[test]
fn a_missing_dependency_is_an_error_that_names_the_save() {
    let sandbox = Sandbox::new();
    project(&sandbox, ".", 1);
    sandbox.loam("run look.lua valley --save world.loam").ok();
    std::fs::remove_file(sandbox.path("mods/floor.lua")).unwrap();
    sandbox.loam("check --save world.loam").fails(1, &["floor.lua", "came from the save", "mod.toml:1"]);
    std::fs::remove_file(sandbox.path("valley/init.lua")).unwrap();
    sandbox.loam("check --save world.loam").fails(1, &["no init.lua", "came from the save world.loam", "--keep-mods"]);
}

#[test]
fn a_shipped_mod_that_stands_in_for_a_missing_one_is_announced_until_that_is_back() {
    for mods in ["own/bridges.lua", "own/top"] {
        let sandbox = Sandbox::new();
        sandbox.write("own/top/init.lua", "").write("own/top/mod.toml", "depends = ['bridges']");
        sandbox.write("own/bridges.lua", "print('my own')").write("dig.lua", "world:dig { at = { 0, 0, 0 } }");
        sandbox.loam(&format!("run dig.lua {mods} --save world.loam")).ok();
        std::fs::rename(sandbox.path("own/bridges.lua"), sandbox.path("aside")).unwrap();
        for _ in 0..2 {
            sandbox
                .loam("run dig.lua --save world.loam")
                .fails(0, &["bridges.lua", "the shipped `bridges` runs in its place"]);
        }
        std::fs::rename(sandbox.path("aside"), sandbox.path("own/bridges.lua")).unwrap();
        assert_eq!(sandbox.loam("run dig.lua --save world.loam").stderr, "my own\n");
    }
}

#[test]
fn only_mods_that_load_are_kept() {
    let sandbox = super::dug();
    let before = sandbox.read("isles.loam");
    sandbox.write("broken.lua", "loam.layr()");
    sandbox.loam("run idle.lua isles.lua broken.lua --save isles.loam --keep-mods").fails(1, &["broken.lua:1"]);
    sandbox.loam("run idle.lua --save isles.loam --keep-mods").fails(2, &["MOD"]);
    assert!(sandbox.read("isles.loam") == before);
    sandbox.loam("run idle.lua isles.lua bridges --seed 9 --save isles.loam --keep-mods").ok();
    assert_eq!(sandbox.loam("check --save isles.loam").ok(), "ok: base, isles, bridges\n");
    assert_eq!(sandbox.write("seed.lua", "print(loam.seed)").loam("run seed.lua --save isles.loam").ok(), "5\n");
}

//! What happens to a save of each format, and to the ids of its objects.

use crate::harness::Sandbox;

const PLAYED: &[u8] = include_bytes!("../../fixtures/format-1-played.loam");

/// The fixture as `old.loam`, with its mods, and a script that prints the ids of its placed objects.
fn with_old_save() -> Sandbox {
    let sandbox = Sandbox::new().without_adapter();
    let model = |name| format!("loam.model('{name}', {{ parts = {{ {{ shape = 'box', size = 1 }} }} }})");
    sandbox.write("plain.lua", model("post")).write("extra.lua", model("urn")).write("old.loam", PLAYED);
    sandbox.write("ids.lua", "for _, object in ipairs(world:objects({ 0, 4, 0 }, 50)) do print(object.id) end");
    sandbox
}

#[test]
fn commands_that_only_read_or_that_fail_change_no_byte() {
    let sandbox = with_old_save();
    sandbox.write("fail.lua", "world:dig { at = { 0, 0, 0 } } error('no')");
    let before = sandbox.listing();
    for command in [
        "check",
        "run ids.lua",
        "probe --at 0,0,0",
        "hash --area 0,0,8,8",
        "bench --area 0,0,8,8",
        "map -o out.png --size 4 --area 0,0,8,8",
        "export -o out.png --area 0,0,8,8",
    ] {
        sandbox.loam(&format!("{command} --save old.loam")).ok();
        assert!(sandbox.read("old.loam") == PLAYED, "{command}");
    }
    std::fs::remove_file(sandbox.path("out.png")).unwrap();
    for flags in ["--save old.loam", "--save old.loam --keep-mods"] {
        sandbox.loam(&format!("run fail.lua plain.lua {flags}")).fails(1, &["fail.lua:1"]);
    }
    assert!(sandbox.read("old.loam") == PLAYED);
    assert_eq!(sandbox.listing(), before);
}

#[test]
fn a_script_that_fails_still_makes_a_new_save_but_keeps_no_edit() {
    let sandbox = with_old_save();
    sandbox.write("fail.lua", "world:dig { at = { 0, 0, 0 } } error('no')");
    sandbox.loam("run fail.lua plain.lua --save new.loam").fails(1, &["fail.lua:1"]);
    let hash = |world: &str| sandbox.loam(&format!("hash --area -8,-8,8,8 {world}")).ok();
    assert_eq!(hash("--save new.loam"), hash("plain.lua"));
}

#[test]
fn objects_keep_their_ids_through_migration_and_a_script_gives_the_same_ids_each_time() {
    /// That which the first release gave the urn. The save's other object is removed by its id.
    const URN: &str = "6270475782494597757\n";
    let placed = || {
        let sandbox = with_old_save();
        assert_eq!(sandbox.loam("run ids.lua --save old.loam").ok(), URN);
        sandbox.write("place.lua", "for _ = 1, 2 do world:place { model = 'extra:urn', at = { 20, 4, 0 } } end");
        sandbox.loam("run place.lua --save old.loam").ok();
        assert_eq!(sandbox.read("old.loam")[60..64], 2_u32.to_be_bytes());
        sandbox.loam("run ids.lua --save old.loam").ok()
    };
    let ids = placed();
    assert!(ids.starts_with(URN), "{ids}");
    assert_eq!(ids.lines().collect::<std::collections::BTreeSet<_>>().len(), 3);
    assert_eq!(placed(), ids);
}

/// The system kills a process that writes past its limit on a file's size. Here that is midway through the commit.
#[cfg(unix)]
#[test]
fn a_kill_in_the_middle_of_migrating_leaves_format_1_whole() {
    let sandbox = with_old_save();
    sandbox.write("dig.lua", "for x = 1, 20000 do world:dig { at = { x, -50, 0 } } end").write("idle.lua", "");
    let hash = || sandbox.loam("hash --area -8,-8,64,8 --save old.loam").ok();
    let before = hash();
    let mut command = std::process::Command::new("sh");
    command.args([
        "-c",
        "ulimit -c 0; ulimit -f 400; exec \"$0\" run dig.lua --save old.loam",
        env!("CARGO_BIN_EXE_loam"),
    ]);
    command.current_dir(sandbox.path(""));
    assert_eq!(sandbox.spawn_command(command).finish().status, None);

    let files = || [sandbox.read("old.loam"), sandbox.read("old.loam-journal")];
    let half_written = files();
    assert!(half_written[0].len() > PLAYED.len());
    assert_eq!(hash(), before);
    assert!(files() == half_written);
    sandbox.loam("run idle.lua --save old.loam").ok();
    assert!(sandbox.read("old.loam") == PLAYED);
}

#[test]
fn a_save_of_format_2_opens_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("game.loam", include_bytes!("../../fixtures/format-2.loam"));
    sandbox.write("game.lua", include_str!("../../fixtures/format-2.lua"));
    sandbox.write("look.lua", include_str!("../../fixtures/format-2.script.lua"));
    let expected = include_str!("../../fixtures/format-2.txt").replace('\r', "");
    assert_eq!(sandbox.loam("run look.lua --save game.loam").ok(), expected);
}

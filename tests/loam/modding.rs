//! A modder's first commands.

use crate::harness::Sandbox;

#[test]
fn a_new_mod_checks_clean_and_is_never_overwritten() {
    let sandbox = Sandbox::new();
    assert!(sandbox.loam("new valley").ok().contains("loam play valley"));
    assert_eq!(sandbox.loam("check valley --json").json()["warnings"], serde_json::json!([]));
    let settings: serde_json::Value = serde_json::from_slice(&sandbox.read("valley/.luarc.json")).unwrap();
    assert!(sandbox.path("valley").join(settings["workspace.library"][0].as_str().unwrap()).is_dir());

    sandbox.write("valley/init.lua", "-- mine");
    sandbox.loam("new valley --from meadows").fails(1, &["already exists"]);
    assert_eq!(sandbox.read("valley/init.lua"), b"-- mine");
}

#[test]
fn check_warns_and_still_succeeds() {
    let sandbox = Sandbox::new();
    sandbox.write("a.lua", "loam.noise2('idle')\nloam.paint('snow', { material = 'snow', altitude = { 50, 60 } })");
    let found = sandbox.loam("check a.lua --json").json();
    let lines: Vec<_> = found["warnings"].as_array().unwrap().iter().map(|warning| &warning["line"]).collect();
    assert_eq!(lines, [1, 2]);
}

#[test]
fn check_and_the_probe_name_the_path_that_erases_a_bridge() {
    let sandbox = Sandbox::new();
    let bridge = "loam.path('road', { along = loam.z, width = 5 })
        loam.layer('deck', { fill = (10 - loam.x:abs()):min(3 - loam.z:abs()):min(2 - loam.y), material = 'stone' })";
    sandbox.write("a.lua", bridge);
    assert!(sandbox.loam("probe a.lua --at 0,1,0").ok().contains("its `clearance` of 8 m erases the ground of a:deck"));
    let ring = &sandbox.loam("probe a.lua --at 0,1,0 --json").json()["clearances"][0];
    assert!(ring["name"] == "a:road" && ring["line"] == 1 && ring["layer"] == "a:deck", "{ring}");
    sandbox.loam("check a.lua").fails(0, &["erases the fill `a:deck`", "`clearance = 0`"]);

    sandbox.write("a.lua", bridge.replace("width = 5", "width = 5, clearance = 0"));
    assert_eq!(sandbox.loam("check a.lua --json").json()["warnings"], serde_json::json!([]));
    assert_eq!(sandbox.loam("probe a.lua --at 0,1,0 --json").json()["material"], "base:stone");
}

/// Windows allows no such names for files.
#[cfg(unix)]
#[test]
fn no_command_lets_a_name_drive_the_terminal_or_choose_a_path() {
    let sandbox = Sandbox::new();
    let folder = "m\x1b[2J\u{9b}\u{202e}\u{200f}\"";
    let text = "local name, loud = '../../n\"', '\\27[2J\\r\\u{9b}\\u{202e}' print(loud)
        loam.world { altitude = { -8, 8 } } loam.setting(name, { choices = { loud }, description = loud })
        loam.material(name, { label = loud }) loam.biome(name) loam.noise2('idle') -- \x1b[2J
        loam.layer(name, { height = loam.field(name, loam.noise2(name)) }) -- \u{9b}
        loam.model(name, { parts = { { shape = 'box' } } }) loam.scatter(name, { model = name, spacing = 3 })";
    sandbox.write(&format!("{folder}/init.lua"), text).write("s.lua", "print(world:surface(0, 0).material)");
    for (command, status) in [
        ("check", 0),
        ("check --json", 0),
        ("check --set ../../n\"=x", 1),
        ("run s.lua", 0),
        ("probe --at 0,-1,0", 0),
        ("probe --at 0,-1,0 --json", 0),
        ("export --area 0,0,8,8 -o out.glb", 0),
        ("map --field absent -o out.png", 1),
    ] {
        let ran = sandbox.loam(&format!("{command} {folder}")).fails(status, &[]);
        let drives = |c: char| c.is_control() && c != '\n' || ['\u{202e}', '\u{200f}'].contains(&c);
        assert!(!ran.stdout.contains(drives) && !ran.stderr.contains(drives), "{command}: {ran:?}");
        assert!(!command.ends_with("--json") || serde_json::from_str::<serde_json::Value>(&ran.stdout).is_ok());
    }
    assert_eq!(sandbox.listing(), [folder, "out.glb", "s.lua"]);
}

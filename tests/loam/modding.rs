//! A modder's first commands.

use crate::harness::Sandbox;

#[test]
fn a_new_mod_checks_clean_and_is_never_overwritten() {
    let sandbox = Sandbox::new();
    assert!(sandbox.loam("new valley").ok().contains("loam valley"));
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

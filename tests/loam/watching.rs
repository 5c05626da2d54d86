//! `--watch`, `--events`, and the preview that `play` keeps when it can have no window.

use crate::harness::{ISLES, Sandbox, eventually};

const SMALL: &str = "--view 40 --size 48x32 --events events.jsonl";

fn steeper() -> String {
    ISLES.replace("* relief", "* relief * 2")
}

/// Follows a good save, a bad one and its fix, and compares the end with a cold start.
fn follows_saves(sandbox: &Sandbox, command: &str, picture: &str) {
    let mut running = sandbox.spawn(&format!("{command} isles.lua {SMALL}"));
    let events = [(); 3].map(|()| running.next_event());
    assert_eq!(events.each_ref().map(|event| event["event"].as_str().unwrap()), ["loaded", "near_ready", "settled"]);
    assert!(events.is_sorted_by_key(|event| event["ms"].as_f64().unwrap()));
    assert!(events[2]["triangles"].as_u64() > Some(1000));
    let first = sandbox.picture(picture);

    sandbox.write("isles.lua", steeper());
    let settled = running.event("settled");
    let second = sandbox.picture(picture);
    assert!(settled["mesh"] != events[2]["mesh"] && second != first);

    sandbox.write("isles.lua", "\n\nloam.layer(");
    assert_eq!(running.event("error")["line"], 3);
    eventually("the message", || running.stderr().contains("isles.lua:3").then_some(()));
    assert!(sandbox.picture(picture) == second);

    sandbox.write("isles.lua", steeper());
    assert_eq!(running.event("settled")["mesh"], settled["mesh"]);
    drop(running);
    std::fs::remove_file(sandbox.path("events.jsonl")).unwrap();
    assert_eq!(sandbox.spawn(&format!("{command} isles.lua {SMALL}")).event("settled")["mesh"], settled["mesh"]);
}

#[test]
fn with_no_adapter_play_keeps_a_map_up_to_date() {
    follows_saves(&Sandbox::with_isles().without_adapter(), "play", "loam-preview.png");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn with_no_display_play_keeps_the_view_up_to_date() {
    follows_saves(&Sandbox::with_isles(), "play --at 0,30,0 --look 10,0,10 --backend cpu", "loam-preview.png");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn render_follows_saves() {
    follows_saves(&Sandbox::with_isles(), "render -o view.png --watch --backend cpu", "view.png");
}

#[test]
fn with_nobody_watching_play_writes_its_preview_once() {
    let sandbox = Sandbox::with_isles().without_adapter();
    let ran = sandbox.loam("isles.lua --size 16x9");
    assert!(ran.stderr.contains("loam-preview.png"), "{}", ran.stderr);
    assert_eq!(ran.ok(), "");
    assert_eq!(sandbox.picture("loam-preview.png").size, [16, 9]);
}

#[test]
fn a_mod_that_is_bad_or_missing_at_the_start_waits_for_its_fix() {
    let sandbox = Sandbox::new().without_adapter();
    let mut play = sandbox.spawn(&format!("play mine/isles.lua {SMALL}"));
    assert_eq!(play.next_event()["event"], "error");
    sandbox.write("mine/isles.lua", "oops(");
    assert_eq!(play.event("error")["line"], 1);
    sandbox.write("mine/isles.lua", ISLES);
    play.event("settled");
}

#[test]
fn a_save_that_changes_only_colours_or_scatter_generates_nothing() {
    let sandbox = Sandbox::with_isles().without_adapter();
    let mut play = sandbox.spawn("play isles.lua --view 150 --size 8x8 --events events.jsonl");
    let first = play.event("settled");
    sandbox.write("isles.lua", ISLES.replace("#5c9e3a", "#c86420").replace("spacing = 6", "spacing = 9"));
    let second = play.event("settled");
    assert!(first["generated"].as_u64() > Some(0) && first["generated"] == second["generated"]);
    assert_ne!(first["mesh"], second["mesh"]);
}

#[test]
#[cfg(feature = "dev-tools")]
#[ignore = "needs a graphics adapter"]
fn the_benchmarks_scenarios_run() {
    let sandbox = Sandbox::with_isles();
    for (scenario, figure) in [("view", "submit"), ("dig", "dig"), ("drag", "frame_work"), ("soak", "edits")] {
        let flags = "--view 16 --size 8x8 --quality low --seconds 1";
        assert!(sandbox.loam(&format!("scenario {scenario} isles.lua {flags}")).json()[figure].is_number());
    }
}

#[test]
fn map_follows_saves() {
    let sandbox = Sandbox::with_isles();
    let map = sandbox.spawn("map isles.lua -o map.png --size 32x32 --watch");
    let drawn = |times: usize| eventually("a map", || (map.stderr().matches("wrote").count() >= times).then_some(()));
    drawn(1);
    let first = sandbox.picture("map.png");
    sandbox.write("isles.lua", steeper());
    drawn(2);
    assert!(sandbox.picture("map.png") != first);
}

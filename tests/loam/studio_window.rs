//! The studio in a real window, with real keys and clicks. Widgets are found by their labels.

use crate::display::Display;
use crate::harness::{Sandbox, eventually, files_under};
use serde::Deserialize;
use std::path::PathBuf;

/// The file in which the window lists its widgets.
const WIDGETS: &str = "widgets.json";

#[derive(Deserialize)]
struct Widget {
    label: String,
    /// In points. The window lies at the screen's corner with a scale of 1, so these are the screen's pixels too.
    centre: [f64; 2],
}

/// The list, unless it is missing or half written.
fn widgets(sandbox: &Sandbox) -> Option<Vec<Widget>> {
    serde_json::from_slice(&std::fs::read(sandbox.path(WIDGETS)).ok()?).ok()
}

/// Waits for a widget, and gives the pixel at its centre.
#[track_caller]
fn find(sandbox: &Sandbox, label: &str) -> [usize; 2] {
    let widget = eventually(label, || widgets(sandbox)?.into_iter().find(|widget| widget.label == label));
    widget.centre.map(|coordinate| coordinate as usize)
}

#[track_caller]
fn click(display: &Display, sandbox: &Sandbox, label: &str) {
    let [x, y] = find(sandbox, label);
    display.xdotool(&format!("mousemove {x} {y} click 1"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter"]
fn a_shipped_mod_is_copied_out_edited_and_saved() {
    let display = Display::new();
    let sandbox = Sandbox::new().with_variable("LOAM_WIDGETS", WIDGETS);
    let mut game = display.play(&sandbox, "meadows --at 0,303,0 --look 0,290,-2");
    display.window("windowsize --sync %1 640 480");
    game.event("settled");
    display.xdotool("key F2");

    let offer = "Copy to mods/meadows";
    click(&display, &sandbox, offer);
    eventually("the copy", || widgets(&sandbox)?.iter().all(|widget| widget.label != offer).then_some(()));

    let rest = "loam.material('a',{color='#e01010'})loam.layer('a',{height=h})";
    let saves = |height: &str| {
        display.xdotool("key ctrl+s");
        let text = format!("h=\n{height}\n{rest}");
        eventually("the save", || (sandbox.read("mods/meadows/init.lua") == text.as_bytes()).then_some(()));
    };
    click(&display, &sandbox, "Source");
    for keys in ["key ctrl+a type h=", "key Return type 200", &format!("key Return type {rest}")] {
        display.xdotool(keys);
    }
    saves("200");

    // A number changes by its own size for each 150 points that it is dragged, so 72 points add 96.
    let [x, y] = find(&sandbox, "Drag 200");
    display.xdotool(&format!(
        "mousemove {x} {y} mousedown 1 sleep 1 mousemove {} {y} mousemove {} {y}",
        x + 34,
        x + 72
    ));
    let [x, y] = find(&sandbox, "Viewer");
    eventually("the land, dragged up into view", || {
        let [red, green, _] = display.pixel(x, y);
        (green < red / 2).then_some(())
    });
    display.xdotool("mouseup 1");
    saves("296");
}

#[test]
#[cfg(unix)]
#[ignore = "needs Xvfb, xdotool and an adapter"]
fn unsaved_text_is_there_after_every_kind_of_end() {
    let display = Display::new();
    let data = tempfile::tempdir().unwrap();
    let sandbox = Sandbox::new().with_variable("LOAM_WIDGETS", WIDGETS);
    let sandbox = sandbox.with_variable("XDG_DATA_HOME", data.path().to_str().unwrap());
    let start = || {
        _ = std::fs::remove_file(sandbox.path(WIDGETS));
        let mut game = display.play(&sandbox, "meadows --at 0,303,0 --look 0,310,-2");
        display.window("windowsize --sync %1 640 480");
        game.event("settled");
        game
    };
    let drafts = || files_under(data.path(), "toml");
    let mut game = start();
    display.xdotool("key F2");
    let offer = "Copy to mods/meadows";
    click(&display, &sandbox, offer);
    eventually("the copy", || widgets(&sandbox)?.iter().all(|widget| widget.label != offer).then_some(()));
    let shipped = String::from_utf8(sandbox.read("mods/meadows/init.lua")).unwrap();
    click(&display, &sandbox, "Source");
    display.xdotool("key ctrl+End");

    for end in ["KILL", "TERM", "INT", "window"] {
        display.xdotool(&format!("key minus minus type {end}"));
        let has_text = |draft: &PathBuf| std::fs::read_to_string(draft).is_ok_and(|text| text.contains(end));
        eventually("the draft", || matches!(&drafts()[..], [draft] if has_text(draft)).then_some(()));
        match end {
            "window" => _ = display.window("windowclose %1"),
            signal => game.signal(signal),
        }
        game.finish();
        assert_eq!(sandbox.read("mods/meadows/init.lua"), shipped.as_bytes());
        if end == "TERM" {
            // The draft then brings back the copy of the shipped mod too.
            std::fs::remove_dir_all(sandbox.path("mods")).unwrap();
        }
        game = start();
        click(&display, &sandbox, "Restore");
        find(&sandbox, "Save");
        eventually("the whole mod", || sandbox.path("mods/meadows/life.lua").exists().then_some(()));
    }
    display.xdotool("key ctrl+s");
    let text = format!("{shipped}--KILL--TERM--INT--window");
    eventually("the save", || (sandbox.read("mods/meadows/init.lua") == text.as_bytes()).then_some(()));
    eventually("the draft to go", || drafts().is_empty().then_some(()));
}

//! The studio in a real window, with real keys and clicks. Widgets are found by their labels.

use crate::display::Display;
use crate::harness::{Sandbox, eventually};
use serde::Deserialize;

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

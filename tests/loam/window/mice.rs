//! Relative and absolute pointers. The view turns by a tenth of a degree for each count or pixel.

use super::{begin, land, saved};
use crate::display::Display;
use crate::harness::{Sandbox, eventually};

/// The step shows that the click before it has been dealt with.
fn take_the_mouse(display: &Display, sandbox: &Sandbox) {
    display.xdotool("click 1 keydown w");
    saved(sandbox, "SELECT z FROM player WHERE z < -0.1");
    display.xdotool("keyup w");
}

/// Waits until the saved view has turned so many degrees to the right of north, and down from the start's tilt.
#[track_caller]
fn turns_to(sandbox: &Sandbox, expected: [f64; 2]) {
    eventually(&format!("a turn to {expected:?}"), || {
        let [x, y, z] = ["x", "y", "z"].map(|axis| saved(sandbox, &format!("SELECT look_{axis} FROM player")));
        let turned = [x.atan2(-z), (-y).asin() - 0.1f64.atan()].map(f64::to_degrees);
        (0..2).all(|axis| (turned[axis] - expected[axis]).abs() < 0.01).then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter"]
fn a_mouse_turns_the_view_by_exactly_its_counts() {
    let (display, sandbox, mut game) = begin(&land("#e01010"));
    game.event("settled");
    take_the_mouse(&display, &sandbox);
    (0..10).for_each(|_| _ = display.xdotool("mousemove_relative 50 10"));
    turns_to(&sandbox, [50.0, 10.0]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter"]
fn an_absolute_pointer_turns_it_by_its_travel_and_on_round_at_an_edge() {
    let (display, sandbox, mut game) = begin(&land("#e01010"));
    game.event("settled");
    take_the_mouse(&display, &sandbox);
    (1..=5).for_each(|step| _ = display.xdotool(&format!("mousemove {} {} sleep 0.2", 200 + step, 170 + step)));
    turns_to(&sandbox, [0.5, 0.5]);
    display.xdotool("mousemove 100 70");
    turns_to(&sandbox, [-10.0, -10.0]);
    display.xdotool("mousemove 600 170");
    saved(&sandbox, "SELECT look_z FROM player WHERE look_z > 0");
}

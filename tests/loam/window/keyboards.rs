//! French, German and Russian keyboards.

use super::{desk::Desk, saved};
use crate::harness::eventually;

/// X11's keycodes, which go by place, named as on a US keyboard.
const BACKQUOTE: u8 = 49;
const DIGIT_3: u8 = 12;
const A: u8 = 38;
const C: u8 = 54;
const F: u8 = 41;
const Q: u8 = 24;
const S: u8 = 39;
const V: u8 = 55;
const W: u8 = 25;
const Y: u8 = 29;
const Z: u8 = 52;
const LEFT_CTRL: u8 = 37;
const RIGHT_CTRL: u8 = 105;
const SHIFT: u8 = 50;

impl Desk {
    /// Presses keys together, by their keycodes.
    fn chord(&self, keys: &[u8]) {
        let down = keys.iter().map(|key| format!("keydown {key}"));
        let up = keys.iter().rev().map(|key| format!("keyup {key}"));
        self.display.xdotool(&down.chain(up).collect::<Vec<_>>().join(" "));
    }

    /// Opens the console with its key, and enters a line.
    fn enter(&self, line: &str) {
        self.chord(&[BACKQUOTE]);
        self.display.xdotool(&format!("type {line}"));
        self.display.xdotool("key Return");
    }

    #[track_caller]
    fn hears(&self, text: &str) {
        eventually(text, || self.game.stderr().contains(text).then_some(()));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool, setxkbmap and an adapter"]
fn on_azerty_a_sprint_on_ctrl_runs_and_undoes_nothing() {
    let desk = Desk::with_keyboard("fr", "[keys]\nsprint = 'ControlLeft'");
    desk.shows_row(&["Z", "Q", "S", "D", "walk"]);
    desk.shows_row(&["W", "Y", "undo, redo"]);
    desk.chord(&[DIGIT_3]);
    desk.find("Left button: Paint     Right button: nothing");
    for _ in 0..3 {
        desk.enter("world:dig{at={90,0,90}}");
        desk.display.xdotool("key Escape");
    }
    desk.has_edits(3);

    // Far enough for the keys to repeat, first in play and then in the studio.
    for (opening, far) in [("click 1", 10), ("key F2", 30)] {
        desk.display.xdotool(&format!("{opening} keydown {LEFT_CTRL} keydown {W}"));
        saved(&desk.sandbox, &format!("SELECT z FROM player WHERE z < -{far}"));
        desk.display.xdotool(&format!("keydown {A}"));
        saved(&desk.sandbox, &format!("SELECT x FROM player WHERE x < -{far} / 2"));
        desk.display.xdotool(&format!("keyup {A} keyup {W} keyup {LEFT_CTRL}"));
    }
    desk.has_edits(3);
    desk.display.xdotool("key F2");
    desk.chord(&[RIGHT_CTRL, W]);
    desk.has_edits(2);
    desk.chord(&[RIGHT_CTRL, A]);
    desk.game.finish().ok();
}

#[test]
#[ignore = "needs Xvfb, xdotool, setxkbmap and an adapter"]
fn on_a_german_keyboard_the_dead_key_is_the_consoles_and_z_undoes() {
    let desk = Desk::with_keyboard("de", "");
    desk.shows_row(&["^", "Lua console"]);
    desk.shows_row(&["Z", "Y", "undo, redo"]);
    desk.enter("world:dig{at={90,0,90}}");
    desk.has_edits(1);

    // Within a line, the same key and a space give Lua's power. On a blank line it closes the console.
    desk.display.xdotool("type 100+2");
    desk.chord(&[BACKQUOTE]);
    desk.display.xdotool("key space 5 Return");
    desk.hears("132");
    desk.chord(&[BACKQUOTE]);
    desk.shows("no console", |widgets| !widgets.iter().any(|widget| widget.says("Lua")));
    desk.chord(&[Y]);
    desk.has_edits(0);
    desk.chord(&[Z]);
    desk.has_edits(1);
    desk.enter("world:undo()");
    desk.has_edits(0);

    // A change of layout shows in the first key that differs.
    desk.display.xdotool("key Escape");
    desk.display.set_layout("fr");
    desk.chord(&[Q]);
    desk.shows_row(&["Z", "Q", "S", "D", "walk"]);
}

#[test]
#[ignore = "needs Xvfb, xdotool, setxkbmap and an adapter"]
fn on_a_russian_keyboard_shortcuts_go_by_the_latin_letters() {
    let desk = Desk::with_keyboard("ru", "");
    desk.shows_row(&["W", "A", "S", "D", "walk"]);
    desk.take_the_mouse();
    desk.display.xdotool("mousemove_relative 0 100 mousemove_relative 0 100 click 1");
    desk.has_edits(1);
    desk.chord(&[LEFT_CTRL, Z]);
    desk.has_edits(0);
    desk.chord(&[LEFT_CTRL, SHIFT, Z]);
    desk.has_edits(1);

    let text = desk.sandbox.read("land.lua");
    let saves = |expected: &[u8]| {
        desk.chord(&[LEFT_CTRL, S]);
        eventually("the save", || (desk.sandbox.read("land.lua") == expected).then_some(()));
    };
    desk.display.xdotool("key F2");
    desk.click("Source");
    [A, C, V, V].into_iter().for_each(|key| desk.chord(&[LEFT_CTRL, key]));
    saves(&text.repeat(2));
    desk.chord(&[LEFT_CTRL, Z]);
    saves(&text);
    desk.chord(&[LEFT_CTRL, SHIFT, Z]);
    saves(&text.repeat(2));
    desk.chord(&[LEFT_CTRL, F]);
    desk.find("Replace");
    desk.chord(&[LEFT_CTRL, Q]);
    desk.game.finish().ok();
}

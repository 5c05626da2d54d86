//! The window under Weston, which runs inside the X server and takes its keyboard's layout from there.

use super::desk::Desk;
use crate::display::Display;
use crate::harness::eventually;
use std::process::Command;

#[test]
#[ignore = "needs Weston, Xvfb, xdotool, setxkbmap and an adapter"]
fn under_weston_the_title_bar_has_a_title_and_keys_have_their_names() {
    let display = Display::new();
    display.set_layout("fr");
    let sandbox = Desk::sandbox();
    sandbox.write("weston.ini", "[shell]\npanel-position=none\nstartup-animation=none\n");
    let runtime = tempfile::tempdir().unwrap();
    let mut weston = Command::new("weston");
    // Weston 10 crashes with `--use-pixman` when this window draws, so it composites with OpenGL.
    weston.args("--backend=x11-backend.so --width=640 --height=480 --socket=wayland".split(' '));
    weston.arg(format!("--config={}", sandbox.path("weston.ini").display()));
    weston.env("DISPLAY", display.name()).env("XDG_RUNTIME_DIR", runtime.path());
    let _weston = sandbox.spawn_command(weston);
    let socket = runtime.path().join("wayland");
    eventually("Weston", || socket.exists().then_some(()));

    let mut loam = sandbox.command("play land.lua --save game.loam --view 48 --size 600x420 --events events.jsonl");
    loam.env("WAYLAND_DISPLAY", socket);
    let mut game = sandbox.spawn_command(loam);
    game.event("settled");
    let desk = Desk { game, sandbox, display };
    desk.shows_row(&["Z", "Q", "S", "D", "walk"]);

    // Weston chooses the place, but a window of this size has its title bar within these rows.
    let has_title = |y: usize| {
        let bar = desk.display.pixel(100, y);
        let ink = |from: usize| (from..from + 80).filter(|&x| desk.display.pixel(x, y) != bar).count();
        ink(180) == 0 && ink(280) > 8 && ink(380) == 0
    };
    eventually("a title in the middle of a plain bar", || (10..50).step_by(4).find(|&y| has_title(y)));
    desk.display.xdotool("mousemove 320 240 key ctrl+q");
    desk.game.finish().ok();
}

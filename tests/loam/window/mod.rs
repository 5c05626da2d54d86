//! The real window, played with real keys and clicks.

mod building;
#[cfg(feature = "dev-tools")]
mod desk;
#[cfg(feature = "dev-tools")]
mod escape;
mod games;
#[cfg(feature = "dev-tools")]
mod keyboards;
#[cfg(feature = "dev-tools")]
mod map;
mod mice;
#[cfg(feature = "dev-tools")]
mod wayland;

use crate::display::Display;
use crate::harness::{Picture, Running, Sandbox, eventually};
use rusqlite::{Connection, OpenFlags};

/// Gentle land of one strong colour, which a pixel of the screen tells from the sky and the panels.
fn land(color: &str) -> String {
    format!(
        "loam.world {{ spawn = {{ 0, 1, 0 }} }}
         loam.material('clay', {{ color = '{color}' }})
         loam.layer('land', {{ height = loam.noise2('land', {{ scale = 12 }}) * 0.5 }})"
    )
}

fn begin(text: &str) -> (Display, Sandbox, Running) {
    let display = Display::new();
    let sandbox = Sandbox::new();
    sandbox.write("land.lua", text);
    let game = display.play(&sandbox, "land.lua");
    (display, sandbox, game)
}

/// Waits until the screen shows land at a pixel, with this channel by far the strongest.
#[track_caller]
fn see(display: &Display, [x, y]: [usize; 2], channel: usize) {
    eventually("the land to show", || {
        let pixel = display.pixel(x, y);
        (0..3).all(|other| other == channel || pixel[other] < pixel[channel] / 2).then_some(())
    });
}

/// Waits until the save has a row for a query, and gives its number.
#[track_caller]
fn saved(sandbox: &Sandbox, query: &str) -> f64 {
    eventually(query, || {
        let save = Connection::open_with_flags(sandbox.path("game.loam"), OpenFlags::SQLITE_OPEN_READ_ONLY).ok()?;
        save.query_row(query, [], |row| row.get(0)).ok()
    })
}

fn screenshot(display: &Display, sandbox: &Sandbox) -> Picture {
    display.xdotool("key F12");
    eventually("a screenshot", || sandbox.path("loam-0001.png").exists().then_some(()));
    let picture = sandbox.picture("loam-0001.png");
    std::fs::remove_file(sandbox.path("loam-0001.png")).unwrap();
    picture
}

const GROUND: [usize; 2] = [100, 195];

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter"]
fn keys_move_the_camera_a_save_changes_the_picture_and_a_broken_one_does_not() {
    let display = Display::new();
    let sandbox = Sandbox::new();
    sandbox.write("land.lua", land("#e01010"));
    let mut game = display.play(&sandbox, "land.lua --at 0,4,0 --look 0,0,-9");
    game.event("settled");
    see(&display, GROUND, 0);
    let red = screenshot(&display, &sandbox);

    sandbox.write("land.lua", land("#1010e0"));
    game.event("settled");
    see(&display, GROUND, 2);
    let blue = screenshot(&display, &sandbox);
    assert!(blue != red);

    let before = display.pixel(200, 20);
    sandbox.write("land.lua", land("#10e010") + "\nloam.layr()");
    assert_eq!(game.event("error")["line"], 4);
    eventually("the message", || (display.pixel(200, 20) != before).then_some(()));
    assert!(screenshot(&display, &sandbox) == blue);

    display.xdotool("keydown w");
    saved(&sandbox, "SELECT z FROM player WHERE z < -3");
    display.xdotool("keyup w");
    assert!(screenshot(&display, &sandbox) != blue);
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter"]
fn walk_dig_quit_reopen_and_find_the_hole() {
    let (display, sandbox, mut game) = begin(&land("#e01010"));
    game.event("settled");
    see(&display, GROUND, 0);
    display.xdotool("click 1 keydown w");
    saved(&sandbox, "SELECT z FROM player WHERE z < -4");
    display.xdotool("keyup w");
    // X11 cannot lock the cursor, so it must be confined.
    display.xdotool("mousemove_relative 600 0 mousemove_relative 0 1200");
    saved(&sandbox, "SELECT look_y FROM player WHERE look_y < -0.99");
    assert!(display.xdotool("getmouselocation").starts_with("x:399 y:299"));
    display.xdotool("click 1");
    saved(&sandbox, "SELECT y FROM player WHERE y < -1.2");
    display.xdotool("key ctrl+q");
    game.finish().ok();

    sandbox.write("look.lua", "local at = world:player() print(world:surface(at.x, at.z).altitude < -1.2, at.z < -4)");
    assert_eq!(sandbox.loam("run look.lua --save game.loam").ok(), "true\ttrue\n");
    let mut game = display.play(&sandbox, "");
    game.event("settled");
    let hole = screenshot(&display, &sandbox);
    display.xdotool("key z");
    saved(&sandbox, "SELECT edits FROM world WHERE edits = 0");
    saved(&sandbox, "SELECT y FROM player WHERE y > -0.6");
    assert!(screenshot(&display, &sandbox) != hole);
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter"]
fn it_opens_on_a_bad_mod_and_survives_resizing_hiding_and_lost_focus() {
    let (display, sandbox, mut game) = begin("loam.layer(");
    game.event("error");
    sandbox.write("land.lua", land("#e01010"));
    game.event("settled");
    display.window("windowsize --sync %1 1 1 windowsize --sync %1 520 390");
    see(&display, [510, 280], 0);

    // While it is hidden, the release of the key goes elsewhere.
    display.xdotool("click 1 keydown w");
    saved(&sandbox, "SELECT z FROM player WHERE z < -1");
    let window = display.window("windowunmap --sync %1 keyup w getwindowgeometry --shell %1");
    let window = window.lines().find_map(|line| line.strip_prefix("WINDOW=")).unwrap();
    sandbox.write("land.lua", land("#1010e0"));
    game.event("settled");
    display.xdotool(&format!("windowmap --sync {window} windowfocus --sync {window}"));
    see(&display, [510, 280], 2);
    assert!(display.xdotool("mousemove 600 400 getmouselocation").starts_with("x:600 y:400"));
    eventually("the body to stop", || (screenshot(&display, &sandbox) == screenshot(&display, &sandbox)).then_some(()));
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter"]
fn the_console_takes_typing_at_twice_the_scale_and_a_kill_keeps_its_edit() {
    let display = Display::new();
    let sandbox = Sandbox::new().with_variable("WINIT_X11_SCALE_FACTOR", "2");
    sandbox.write("land.lua", land("#e01010")).write("look.lua", "print(world:material { 5, -3, 5 })");
    let mut game = display.play(&sandbox, "land.lua");
    game.event("settled");
    display.xdotool("key grave type world:dig{at={5,-3,5},radius=2}");
    display.xdotool("key Return");
    saved(&sandbox, "SELECT edits FROM world WHERE edits = 1");
    assert_eq!(saved(&sandbox, "SELECT z FROM player"), 0.0, "typing must not walk");
    display.xdotool("type print(6*7)world:dug()");
    display.xdotool("key Return");
    eventually("the terminal to repeat it", || {
        Some(game.stderr()).filter(|it| it.contains("42\n") && it.contains("dug"))
    });
    drop(game);
    assert_eq!(sandbox.loam("run look.lua --save game.loam").ok(), "air\n");
}

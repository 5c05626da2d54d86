//! Saves in a real window, with real keys and clicks.

use super::usual::{saves, with_library};
use crate::display::Display;
use crate::harness::{Running, Sandbox, eventually};
use rusqlite::{Connection, OpenFlags};
use serde_json::Value;
use std::path::Path;

struct Desk {
    display: Display,
    sandbox: Sandbox,
}

impl Desk {
    fn new() -> Self {
        Self { display: Display::new(), sandbox: with_library().with_variable("LOAM_WIDGETS", "widgets.json") }
    }

    fn start(&self, arguments: &str) -> Running {
        _ = std::fs::remove_file(self.sandbox.path("widgets.json"));
        let mut game = self.display.start(&self.sandbox, &format!("{arguments} --size 640x480"));
        game.event("settled");
        game
    }

    /// The centre of the widget with this label, if it is showing.
    fn find(&self, label: &str) -> Option<[f64; 2]> {
        let widgets: Vec<Value> =
            serde_json::from_slice(&std::fs::read(self.sandbox.path("widgets.json")).ok()?).ok()?;
        serde_json::from_value(widgets.into_iter().find(|widget| widget["label"] == label)?["centre"].take()).ok()
    }

    #[track_caller]
    fn click(&self, labels: &[&str]) {
        for label in labels {
            let [x, y] = eventually(label, || self.find(label));
            self.display.xdotool(&format!("mousemove {x:.0} {y:.0} click 1"));
        }
    }

    /// Types a line into a dialog, once that has this button.
    #[track_caller]
    fn answer(&self, button: &str, line: &str) {
        eventually(button, || self.find(button));
        self.display.xdotool(&format!("type {line}"));
        self.display.xdotool("key Return");
    }
}

/// Waits until a save has a row for a query.
#[track_caller]
fn saved(save: &Path, query: &str) {
    eventually(query, || {
        let save = Connection::open_with_flags(save, OpenFlags::SQLITE_OPEN_READ_ONLY).ok()?;
        save.query_row(query, [], |_| Ok(())).ok()
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter"]
fn buildings_outlive_a_kill_and_are_carried_on_with_another_mod() {
    let desk = Desk::new();
    let mut game = desk.start("");
    desk.display
        .xdotool("key grave type world:build{at={0,9,-9},radius=2}world:place{model='meadows:post',at={4,0,-4}}");
    desk.display.xdotool("key Return");
    let save = eventually("the save", || saves(&desk.sandbox).pop());
    saved(&save, "SELECT 1 FROM world, details WHERE edits = 2 AND key = 'picture'");
    game.child.kill().unwrap();
    assert_eq!(game.finish().status, None);

    let game = desk.start("meadows bridges");
    desk.click(&["Carry on"]);
    saved(&save, "SELECT 1 FROM mods WHERE name = 'bridges'");
    eventually("the empty save to go", || (saves(&desk.sandbox) == [save.clone()]).then_some(()));
    desk.display.xdotool("key Escape");
    desk.click(&["More for Meadows", "Change mods", "Take out bridges"]);
    eventually("the row to go", || desk.find("Take out bridges").is_none().then(|| desk.find("Play with these"))?);
    desk.click(&["Play with these"]);
    saved(&save, "SELECT 1 WHERE (SELECT count(*) FROM mods) = 1");
    desk.display.xdotool("key ctrl+q");
    game.finish().ok();

    desk.sandbox.write("look.lua", "print(world:material { 0, 9, -9 }, #world:objects({ 4, 0, -4 }, 1))");
    assert_eq!(desk.sandbox.loam(&format!("run look.lua --save {}", save.display())).ok(), "meadows:clay\t1\n");
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter"]
fn the_menu_renames_copies_and_deletes_saves_and_makes_a_mod() {
    let desk = Desk::new();
    let old = include_bytes!("../../fixtures/format-1.loam");
    desk.sandbox.write("data/loam/saves/old.loam", old);
    let _game = desk.start("mods/meadows.lua --save here.loam --seed forest");
    let here = desk.sandbox.path("here.loam");
    saved(&here, "SELECT 1 FROM details WHERE key = 'seed_word' AND value = 'forest'");
    desk.display.xdotool("key Escape");
    desk.click(&["More for here", "Rename"]);
    desk.answer("Cancel", "Harbour");
    saved(&here, "SELECT 1 FROM details WHERE key = 'name' AND value = 'Harbour'");

    desk.click(&["More for Meadows", "Make a copy", "More for Meadows (copy)", "Delete"]);
    assert_eq!(saves(&desk.sandbox).len(), 2);
    desk.click(&["Delete for good"]);
    eventually("the copy to go", || (saves(&desk.sandbox).len() == 1).then_some(()));
    assert!(desk.sandbox.read("data/loam/saves/old.loam") == old);

    eventually("the dialog to close", || desk.find("Cancel").is_none().then_some(()));
    desk.click(&["New world", "Make a mod"]);
    desk.answer("Make and open", "valley");
    let save = eventually("the new mod's save", || saves(&desk.sandbox).into_iter().nth(1));
    saved(&save, "SELECT 1 FROM mods WHERE name = 'valley'");
    assert!(desk.sandbox.path("valley/init.lua").exists());
}

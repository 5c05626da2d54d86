//! Esc closes one thing at a time.

use super::{desk::Desk, saved};

impl Desk {
    /// Presses Esc, which must close the widget with one label, and leave the other.
    #[track_caller]
    fn escape(&self, closes: &str, leaves: &str) {
        self.find(closes);
        self.display.xdotool("key Escape");
        self.shows(&format!("{leaves} without {closes}"), |widgets| {
            [closes, leaves].map(|label| widgets.iter().any(|widget| widget.says(label))) == [false, true]
        });
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter"]
fn esc_peels_the_studio_and_leaves_the_mouse_free() {
    let desk = Desk::new();
    desk.take_the_mouse();
    desk.display.xdotool("mousemove_relative 0 100 mousemove_relative 0 100 key F2 key ctrl+f");
    desk.click("Colour by");
    desk.escape("loam.field adds to this list.", "Replace");
    desk.escape("Replace", "Source");

    // The editor has the keyboard now, and the first Esc only takes that away.
    desk.display.xdotool("key Escape keydown w");
    saved(&desk.sandbox, "SELECT z FROM player WHERE z < -1");
    desk.display.xdotool("keyup w");
    desk.escape("Source", "spring");
    desk.display.xdotool("mousemove 300 100 click 1 key ctrl+q");
    let Desk { game, sandbox, .. } = desk;
    game.finish().ok();
    assert_eq!(saved(&sandbox, "SELECT edits FROM world"), 0.0);
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter"]
fn esc_closes_a_settings_list_before_it_opens_the_menu_and_a_double_click_on_resume_digs_nothing() {
    let desk = Desk::new();
    desk.take_the_mouse();
    desk.display.xdotool("mousemove_relative 0 100 mousemove_relative 0 100 key Tab");
    desk.click("spring");
    desk.escape("autumn", "spring");
    desk.escape("spring", "Resume");
    let [x, y] = desk.find("Resume");
    desk.display.xdotool(&format!("mousemove {x} {y} click --repeat 2 --delay 1 1 key ctrl+q"));
    let Desk { game, sandbox, .. } = desk;
    game.finish().ok();
    assert_eq!(saved(&sandbox, "SELECT edits FROM world"), 0.0);
}

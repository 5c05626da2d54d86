//! A game whose widgets a test can see and click.

use super::land;
use crate::display::Display;
use crate::harness::{Running, Sandbox, eventually};
use serde::Deserialize;

/// The file in which the window lists its widgets.
const WIDGETS: &str = "widgets.json";

#[derive(Deserialize)]
pub struct Widget {
    label: String,
    text: String,
    centre: [f64; 2],
}

impl Widget {
    pub fn says(&self, words: &str) -> bool {
        self.label == words || self.text == words
    }
}

pub struct Desk {
    pub game: Running,
    pub sandbox: Sandbox,
    pub display: Display,
}

impl Desk {
    pub fn new() -> Self {
        Self::with_keyboard("us", "")
    }

    /// A settled game that fills the screen, with a layout of `setxkbmap` and the text of a file of preferences.
    pub fn with_keyboard(layout: &str, preferences: &str) -> Self {
        let display = Display::new();
        display.set_layout(layout);
        let sandbox = Self::sandbox();
        sandbox.write("config/loam/preferences.toml", preferences);
        let mut game = display.start(&sandbox, "land.lua --save game.loam --size 640x480");
        game.event("settled");
        Self { game, sandbox, display }
    }

    /// It holds `land.lua`, and its games list their widgets.
    pub fn sandbox() -> Sandbox {
        let sandbox = Sandbox::new().with_variable("LOAM_WIDGETS", WIDGETS);
        let setting = "loam.setting('season', { default = 'spring', choices = { 'spring', 'autumn' } })";
        sandbox.write("land.lua", format!("{}\n{setting}\n", land("#e01010")));
        let config = sandbox.path("config");
        sandbox.with_variable("XDG_CONFIG_HOME", config.to_str().unwrap())
    }

    /// Waits until something is so of the widgets.
    #[track_caller]
    pub fn shows(&self, what: &str, is_so: impl Fn(&[Widget]) -> bool) -> Vec<Widget> {
        let read = || serde_json::from_slice::<Vec<_>>(&std::fs::read(self.sandbox.path(WIDGETS)).ok()?).ok();
        eventually(what, || read().filter(|widgets| is_so(widgets)))
    }

    /// Waits until these texts stand side by side, in this order.
    #[track_caller]
    pub fn shows_row(&self, texts: &[&str]) {
        self.shows(&texts.join(" "), |widgets| {
            let Some(last) = widgets.iter().find(|widget| widget.says(texts[texts.len() - 1])) else { return false };
            let mut row: Vec<_> = widgets.iter().filter(|it| (it.centre[1] - last.centre[1]).abs() < 4.0).collect();
            row.retain(|widget| !widget.text.is_empty());
            row.sort_by(|left, right| left.centre[0].total_cmp(&right.centre[0]));
            row.iter().map(|widget| &widget.text).take(texts.len()).eq(texts)
        });
    }

    /// Waits for a widget, and gives the pixel at its centre.
    #[track_caller]
    pub fn find(&self, words: &str) -> [usize; 2] {
        let widgets = self.shows(words, |widgets| widgets.iter().any(|widget| widget.says(words)));
        widgets.iter().find(|widget| widget.says(words)).unwrap().centre.map(|coordinate| coordinate as usize)
    }

    #[track_caller]
    pub fn click(&self, words: &str) {
        // A panel that has just opened takes a few frames to find its size.
        let mut last = None;
        let [x, y] = eventually("a widget at rest", || {
            std::thread::sleep(std::time::Duration::from_millis(300));
            let centre = self.find(words);
            (last.replace(centre) == Some(centre)).then_some(centre)
        });
        self.display.xdotool(&format!("mousemove {x} {y} click 1"));
    }

    pub fn take_the_mouse(&self) {
        self.display.xdotool("click 1");
        self.shows("play", |widgets| !widgets.iter().any(|widget| widget.says("SETTINGS")));
    }

    /// Waits until the save has so many edits.
    #[track_caller]
    pub fn has_edits(&self, count: usize) {
        super::saved(&self.sandbox, &format!("SELECT edits FROM world WHERE edits = {count}"));
    }
}

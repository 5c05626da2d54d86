//! Messages over the world: the current error, toasts, and the hint of the keys.

use super::{Action, Keys, theme};
use crate::source::{Report, harmless};
use egui::{Color32, Grid, Label, RichText, ScrollArea, Stroke, Ui};
use std::time::{Duration, Instant};

/// How many toasts show at once.
const MAX_TOASTS: usize = 4;

/// Messages that go away by themselves.
#[derive(Default)]
pub struct Toasts(Vec<Toast>);

struct Toast {
    text: RichText,
    until: Instant,
}

impl Toasts {
    pub fn tell(&mut self, text: &str) {
        self.add(plain(text, theme::TEXT), 3);
    }

    pub fn warn(&mut self, text: &str) {
        self.add(plain(text, theme::WARNING), 10);
    }

    pub fn report(&mut self, report: &Report) {
        self.add(RichText::new(report.render(false)).monospace().color(theme::ERROR), 10);
    }

    fn add(&mut self, text: RichText, seconds: u64) {
        self.0.retain(|toast| toast.text.text() != text.text());
        self.0.push(Toast { text, until: Instant::now() + Duration::from_secs(seconds) });
        self.0.drain(..self.0.len().saturating_sub(MAX_TOASTS));
    }

    /// The older ones go early if all need more than `height` points.
    pub(super) fn show(&mut self, ui: &mut Ui, height: f32) {
        let now = Instant::now();
        self.0.retain(|toast| toast.until > now);
        for toast in &self.0 {
            theme::chip().show(ui, |ui| ui.label(toast.text.clone()));
            ui.ctx().request_repaint_after(toast.until - now);
        }
        if self.0.len() > 1 && ui.min_rect().height() > height {
            self.0.remove(0);
            ui.ctx().request_repaint();
        }
    }
}

fn plain(text: &str, color: Color32) -> RichText {
    RichText::new(harmless(text).chars().take(400).collect::<String>()).color(color)
}

/// Why the last load failed. `has_world` says whether an earlier one is still on screen.
pub(super) fn error(ui: &mut Ui, report: &Report, has_world: bool) {
    theme::card().stroke(Stroke::new(1.5, theme::ERROR)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let text = report.render(false);
        let (headline, rest) = text.split_once('\n').unwrap_or((&text, ""));
        ScrollArea::vertical().max_height(ui.ctx().content_rect().height() * 0.5).show(ui, |ui| {
            ui.add(Label::new(RichText::new(headline).size(17.0).color(theme::ERROR)).selectable(true));
            if !rest.is_empty() {
                ui.add(Label::new(RichText::new(rest).monospace()).selectable(true));
            }
        });
        ui.weak(match has_world {
            true => "This is the last good world. Save a fix, and it changes.",
            false => "Save a fix, and the world appears.",
        });
    });
}

/// Trouble that lasts until it is mended, such as a full disk.
pub(super) fn trouble(ui: &mut Ui, text: &str) {
    theme::card().stroke(Stroke::new(1.5, theme::WARNING)).show(ui, |ui| {
        ui.label(plain(text, theme::WARNING));
        ui.weak("You can play on. Your changes are written as soon as they can be.");
    });
}

pub(super) fn hint(ui: &mut Ui, keys: &Keys, on_globe: bool) {
    let of = |actions: &[Action]| actions.iter().map(|&action| keys.label(action)).collect::<Vec<_>>().join(" ");
    let rows = [
        ("Click".into(), "look around, then use the tool"),
        (of(&[Action::Forward, Action::Left, Action::Back, Action::Right]), "walk"),
        (of(&[Action::Jump, Action::Sprint]), "jump, sprint"),
        (of(&[Action::Fly, Action::Descend]), "fly, go down"),
        (of(&[Action::Orbit]), if on_globe { "go to orbit, or dive from it" } else { "" }),
        ("1-9 Wheel".into(), "tool, brush size"),
        (of(&[Action::Picker]), "materials and models"),
        (of(&[Action::Undo, Action::Redo]), "undo, redo"),
        (of(&[Action::Lamp]), "lamp"),
        (of(&[Action::Pointer, Action::Studio]), "settings, studio"),
        (of(&[Action::Console]), "Lua console"),
        ("Esc".into(), "menu, with every key"),
        (of(&[Action::Hint]), "hide or show this"),
    ];
    theme::caption(ui, "Welcome to Loam");
    Grid::new("hint").spacing([10.0, 3.0]).min_row_height(18.0).show(ui, |ui| {
        for (keys, meaning) in rows.iter().filter(|(_, meaning)| !meaning.is_empty()) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                keys.split(' ').for_each(|key| _ = theme::key_cap(ui, key));
            });
            ui.label(RichText::new(*meaning).size(14.0));
            ui.end_row();
        }
    });
}

//! Messages over the world: the current error, toasts, and the hint of the keys.

use super::{Action, excerpt, theme};
use crate::source::{Report, harmless};
use egui::{Color32, Grid, Label, RichText, ScrollArea, Stroke, Ui};
use std::time::{Duration, Instant};

/// How many toasts show at once.
const MAX_TOASTS: usize = 4;

/// Messages that go away by themselves.
#[derive(Default)]
pub struct Toasts(Vec<Toast>);

struct Toast {
    text: String,
    color: Color32,
    /// Whether it is a rendered report, with its excerpts of source.
    is_report: bool,
    until: Instant,
}

impl Toasts {
    pub fn tell(&mut self, text: &str) {
        self.add(plain(text), theme::TEXT, false, 3);
    }

    pub fn warn(&mut self, text: &str) {
        self.add(plain(text), theme::WARNING, false, 10);
    }

    pub fn report(&mut self, report: &Report) {
        self.add(report.render(false), theme::ERROR, true, 10);
    }

    fn add(&mut self, text: String, color: Color32, is_report: bool, seconds: u64) {
        self.0.retain(|toast| toast.text != text);
        self.0.push(Toast { text, color, is_report, until: Instant::now() + Duration::from_secs(seconds) });
        self.0.drain(..self.0.len().saturating_sub(MAX_TOASTS));
    }

    /// The older ones go early if all need more than `height` points.
    pub(super) fn show(&mut self, ui: &mut Ui, height: f32) {
        let now = Instant::now();
        self.0.retain(|toast| toast.until > now);
        for toast in &self.0 {
            theme::chip().show(ui, |ui| {
                let text = match toast.is_report {
                    true => RichText::new(excerpt::fitted(ui, &toast.text)).monospace(),
                    false => RichText::new(&toast.text),
                };
                ui.label(text.color(toast.color))
            });
            ui.ctx().request_repaint_after(toast.until - now);
        }
        if self.0.len() > 1 && ui.min_rect().height() > height {
            self.0.remove(0);
            ui.ctx().request_repaint();
        }
    }
}

fn plain(text: &str) -> String {
    harmless(text).chars().take(400).collect()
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
                ui.add(Label::new(RichText::new(excerpt::fitted(ui, rest)).monospace()).selectable(true));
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
        ui.colored_label(theme::WARNING, plain(text));
        ui.weak("You can play on. Your changes are written as soon as they can be.");
    });
}

/// `label` gives what is printed on an action's key.
pub(super) fn hint(ui: &mut Ui, label: impl Fn(Action) -> String, on_globe: bool) {
    let of = |actions: &[Action]| actions.iter().map(|&action| label(action)).collect::<Vec<_>>();
    let rows = [
        (vec!["Click".into()], "look around, then use the tool"),
        (of(&[Action::Forward, Action::Left, Action::Back, Action::Right]), "walk"),
        (of(&[Action::Jump, Action::Sprint]), "jump, sprint"),
        (of(&[Action::Fly, Action::Descend]), "fly, go down"),
        (of(&[Action::Orbit]), if on_globe { "go to orbit, or dive from it" } else { "" }),
        (vec!["1-9".into(), "Wheel".into()], "tool, brush size"),
        (of(&[Action::Picker]), "materials and models"),
        (of(&[Action::Turn]), "turn the piece in hand"),
        (of(&[Action::Undo, Action::Redo]), "undo, redo"),
        (of(&[Action::Use, Action::Lamp, Action::Map]), "use a thing, lamp, map"),
        (of(&[Action::Pointer, Action::Studio]), "settings and weather, studio"),
        (of(&[Action::Console]), "Lua console"),
        (vec!["Esc".into()], "menu, with every key"),
        (of(&[Action::Hint]), "hide or show this"),
    ];
    theme::caption(ui, "Welcome to Loam");
    Grid::new("hint").spacing([10.0, 3.0]).min_row_height(18.0).show(ui, |ui| {
        for (keys, meaning) in rows.iter().filter(|(_, meaning)| !meaning.is_empty()) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                keys.iter().for_each(|key| _ = theme::key_cap(ui, key));
            });
            ui.label(RichText::new(*meaning).size(14.0));
            ui.end_row();
        }
    });
}

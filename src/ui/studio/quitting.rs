//! Unsaved work: the question on quitting, and the reminder while the studio is closed.

use super::drafts::Drafts;
use super::files::Files;
use super::rows::{dialog, short_file};
use crate::lua::Request;
use crate::ui::theme;
use egui::{Align2, Area, Button, Context, Id, RichText};

/// How far the program has got with ending.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum QuitState {
    #[default]
    Staying,
    Asking,
    /// It ends once every file is written.
    Saving,
    Decided,
}

impl QuitState {
    pub fn may_quit(&mut self, files: &Files) -> bool {
        let may = *self == Self::Decided || files.edited().next().is_none();
        *self = if may { *self } else { Self::Asking };
        may
    }

    /// Asks about unsaved edits if that is due, and says whether to end now.
    pub fn show(&mut self, context: &Context, files: &mut Files) -> bool {
        if *self == Self::Asking {
            self.ask(context, files);
        }
        if *self == Self::Saving
            && files.edited().all(|document| document.failure.is_some() || document.conflict.is_some())
        {
            // The dock says what went wrong.
            *self = if files.edited().next().is_none() { Self::Decided } else { Self::Staying };
        }
        *self == Self::Decided
    }

    fn ask(&mut self, context: &Context, files: &mut Files) {
        let names: Vec<_> = files.edited().map(|document| short_file(&document.name)).collect();
        let is_closed = dialog(context, "unsaved", |ui| {
            ui.heading("Save before you go?");
            ui.label(format!("You have unsaved edits to {}.", names.join(", ")));
            ui.add_space(6.0);
            ui.horizontal_wrapped(|ui| {
                if ui.add(Button::new("Save and quit").fill(theme::CHOSEN)).clicked() {
                    files.save_all();
                    *self = Self::Saving;
                }
                for (label, next) in [("Quit without saving", Self::Decided), ("Stay", Self::Staying)] {
                    *self = if ui.button(label).clicked() { next } else { *self };
                }
            });
        });
        if is_closed {
            *self = Self::Staying;
        }
    }
}

/// While the studio is closed, says how the world on screen differs from its files.
pub fn remind(context: &Context, files: &Files, drafts: &Drafts, request: &Request) {
    let differences = [
        (files.edited().any(|document| document.conflict.is_some()), "a file changed on disk under unsaved edits"),
        (files.edited().any(|document| document.conflict.is_none()), "unsaved edits"),
        (drafts.trouble.is_some(), "drafts cannot be kept"),
        (super::is_muting(request), "muted definitions"),
        (request.dye.is_some(), "false colours"),
    ];
    let differences: Vec<_> = differences.into_iter().filter_map(|(holds, words)| holds.then_some(words)).collect();
    if !differences.is_empty() {
        let text = RichText::new(format!("Studio: {}", differences.join(", "))).size(13.0).color(theme::WARNING);
        Area::new(Id::unique("reminder")).anchor(Align2::RIGHT_BOTTOM, [-theme::INSET; 2]).interactable(false).show(
            context,
            |ui| {
                theme::chip().show(ui, |ui| ui.add(egui::Label::new(text).extend()));
            },
        );
    }
}

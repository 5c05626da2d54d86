//! The menu's page of worlds: the saves, a form for a new world, and the offer to carry on a related save.

mod dialogs;
mod mods;
mod new_world;
mod offer;
mod pictures;
mod saves;
#[cfg(test)]
mod tests;

use super::{Command, theme};
use crate::live::{Library, Offer};
use crate::save::{Pixels, Seed};
use crate::source::{Report, harmless};
use dialogs::Dialog;
use egui::{Align, Button, Id, Layout, Response, RichText, Stroke, TextEdit, Ui};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Saves,
    NewWorld,
}

#[derive(Default)]
pub struct Worlds {
    /// `None` until the disk has been read.
    pub library: Option<Library>,
    /// While there is one, the page shows nothing else.
    pub offer: Option<Offer>,
    /// The warnings about the mods of the save being played.
    notes: Vec<Report>,
    tab: Tab,
    /// What the list of saves is narrowed to.
    filter: String,
    form: new_world::Form,
    dialog: Option<Dialog>,
    /// Each dialog gets a layer that egui has never seen. An old one can stay under the menu after a quick click.
    dialogs_closed: u32,
    pictures: pictures::Pictures,
}

impl Worlds {
    /// Makes ready for the menu to open over a world with these mods, this seed and these warnings about its mods.
    pub fn start_from(&mut self, mods: Vec<PathBuf>, seed: &Seed, notes: &[Report]) {
        self.form = new_world::Form { mods, seed: seed.to_string() };
        self.notes = notes.into();
        self.filter.clear();
        self.close_dialog();
    }

    /// Forgets all that belonged to the world that was being played.
    pub fn world_changed(&mut self) {
        self.close_dialog();
        *self = Self { dialogs_closed: self.dialogs_closed, ..Self::default() };
    }

    /// Takes the answer to [`Command::LoadPicture`].
    pub fn take_picture(&mut self, save: &Path, pixels: Pixels) {
        self.pictures.receive(save, pixels);
    }

    /// Takes the newest picture of the save being played, which may not be in its file yet.
    pub fn take_current_picture(&mut self, pixels: Pixels) {
        self.pictures.set_current(pixels);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        if let Some(offer) = &self.offer {
            if offer::show(ui, offer, &mut self.pictures, commands) {
                self.offer = None;
            }
            return;
        }
        self.show_tabs(ui);
        let Some(library) = &mut self.library else {
            ui.weak("Looking for saves and mods");
            return;
        };
        let opened = match self.tab {
            Tab::Saves => {
                let from_notes = show_notes(ui, &self.notes, library);
                saves::show(ui, &library.saves, &self.filter, &mut self.pictures, commands).or(from_notes)
            }
            Tab::NewWorld => {
                self.form.show(ui, &library.mods, commands);
                None
            }
        };
        self.dialog = opened.or(self.dialog.take());
        let id = Id::unique(("worlds dialog", self.dialogs_closed));
        if self.dialog.as_mut().is_some_and(|dialog| dialog.show(ui.ctx(), id, library, commands)) {
            self.close_dialog();
        }
    }

    fn close_dialog(&mut self) {
        self.dialogs_closed += u32::from(self.dialog.take().is_some());
    }

    fn show_tabs(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.tab, Tab::Saves, "Saves");
            ui.selectable_value(&mut self.tab, Tab::NewWorld, "New world");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| match self.tab {
                Tab::Saves => {
                    if ui.button("Open a file").clicked() {
                        self.dialog = Some(Dialog::OpenFile(Default::default()));
                    }
                    if self.library.as_ref().is_some_and(|library| library.saves.len() > 4) || !self.filter.is_empty() {
                        field(ui, "Search", &mut self.filter, "Search by name, mod or seed", 210.0);
                    }
                }
                Tab::NewWorld => {
                    if ui.button("Make a mod").clicked() {
                        self.dialog = Some(Dialog::NewMod { name: Default::default(), from: None });
                    }
                }
            });
        });
        ui.add_space(2.0);
    }
}

/// Says what is amiss with the mods of the save being played, and offers the dialog that mends it.
fn show_notes(ui: &mut Ui, notes: &[Report], library: &Library) -> Option<Dialog> {
    let current = library.saves.first().filter(|save| save.is_current && !notes.is_empty())?;
    let frame = egui::Frame::new().stroke(Stroke::new(1.0, theme::WARNING)).corner_radius(8).inner_margin(10);
    let shown = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        for note in notes.iter().take(3) {
            ui.label(RichText::new(sentence(&note.message)).size(13.0).color(theme::WARNING));
        }
        ui.button("Review its mods").clicked()
    });
    shown.inner.then(|| Dialog::mods(current))
}

/// A line of text to type in. `label` is its name for a screen reader.
fn field(ui: &mut Ui, label: &str, text: &mut String, hint: &str, width: f32) -> Response {
    let response = ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(width.max(40.0)).margin(4));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(label));
    response
}

/// The button that a page or a dialog is for.
fn primary(text: &str) -> Button<'static> {
    Button::new(text.to_owned()).fill(theme::CHOSEN)
}

/// Gives one of many like buttons a name of its own, for a screen reader.
fn named(response: Response, label: impl Fn() -> String) -> Response {
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, response.enabled(), label()));
    response
}

/// A message that was written for a terminal, with a capital and a full stop.
fn sentence(message: &str) -> String {
    let message = harmless(message).replace('`', "");
    let mut letters = message.chars().take(600);
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

fn count(number: u64, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

//! The questions that the page of worlds asks, each in a modal over the menu.

use super::{count, field, mods, named, primary};
use crate::blueprint::BASE;
use crate::live::{Launch, Library, ListedSave, ModChoice};
use crate::lua::{KnownMod, shipped_mods};
use crate::save::{Details, Listing};
use crate::source::harmless;
use crate::ui::{Command, theme};
use egui::{Align, Button, Color32, ComboBox, Context, Id, Key, Label, Layout, Modal, RichText, ScrollArea, Ui};
use std::path::{Path, PathBuf};

const DANGER: Color32 = Color32::from_rgb(0x8c, 0x2f, 0x24);

pub enum Dialog {
    Rename {
        save: PathBuf,
        name: Line,
    },
    Delete(Listing),
    Mods {
        save: Listing,
        mods: Vec<ModChoice>,
    },
    /// `from` is a shipped mod to copy.
    NewMod {
        name: Line,
        from: Option<&'static str>,
    },
    OpenFile(Line),
}

/// A field that takes the keyboard when it first shows, with its text selected.
#[derive(Default)]
pub struct Line {
    text: String,
    has_shown: bool,
}

impl Dialog {
    pub fn rename(ListedSave { listing, .. }: &ListedSave) -> Self {
        Self::Rename { save: listing.path.clone(), name: Line { text: listing.name.clone(), has_shown: false } }
    }

    pub fn mods(save: &ListedSave) -> Self {
        Self::Mods { save: save.listing.clone(), mods: save.mods.clone() }
    }

    /// Says whether it is over. One that opens a world stays until that has worked.
    pub fn show(&mut self, context: &Context, id: Id, library: &mut Library, commands: &mut Vec<Command>) -> bool {
        let modal = Modal::new(id).frame(theme::dialog().stroke((1.0, theme::RAISED)));
        let shown = modal.show(context, |ui| {
            ui.set_width((context.content_rect().width() - 96.0).clamp(120.0, 440.0));
            match self {
                Self::Rename { save, name } => rename(ui, save, name, library),
                Self::Delete(save) => delete(ui, save),
                Self::Mods { save, mods } => change_mods(ui, save, mods, &library.mods),
                Self::NewMod { name, from } => new_mod(ui, name, from),
                Self::OpenFile(path) => open_file(ui, path),
            }
        });
        let is_cancelled = shown.should_close();
        let is_done = shown.inner.is_some() && matches!(self, Self::Rename { .. } | Self::Delete(_));
        commands.extend(shown.inner);
        is_cancelled || is_done
    }
}

impl Line {
    /// Says whether Enter was pressed in it.
    fn show(&mut self, ui: &mut Ui, label: &str, hint: &str) -> bool {
        let response = field(ui, label, &mut self.text, hint, f32::INFINITY);
        if !ui.is_sizing_pass() && !std::mem::replace(&mut self.has_shown, true) {
            let mut state = egui::TextEdit::load_state(ui.ctx(), response.id).unwrap_or_default();
            let [start, end] = [0, self.text.chars().count()].map(egui::text::CCursor::new);
            state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
            state.store(ui.ctx(), response.id);
            response.request_focus();
        }
        response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }
}

/// A dialog's last row. Says whether its own button was clicked.
fn confirm(ui: &mut Ui, button: Button, is_ready: bool) -> bool {
    ui.add_space(8.0);
    let row = |ui: &mut Ui| {
        let is_clicked = ui.add_enabled(is_ready, button).clicked();
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        is_clicked
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
}

fn rename(ui: &mut Ui, save: &Path, name: &mut Line, library: &mut Library) -> Option<Command> {
    ui.heading("Rename the save");
    let is_entered = name.show(ui, "Name", "");
    name.text = name.text.chars().take(Details::LONGEST_NAME).collect();
    let name = name.text.trim();
    if !(confirm(ui, primary("Rename"), !name.is_empty()) || is_entered && !name.is_empty()) {
        return None;
    }
    // The save being played is written a moment later, so the list is not read again for it.
    for listed in library.saves.iter_mut().filter(|listed| listed.is_current && listed.listing.path == save) {
        listed.listing.name = name.into();
    }
    Some(Command::RenameSave(save.into(), name.into()))
}

fn delete(ui: &mut Ui, save: &Listing) -> Option<Command> {
    ui.heading(format!("Delete “{}”?", harmless(&save.name)));
    ui.label(match &save.summary {
        Ok(summary) => format!("The save goes for good, with its {}. Its mods stay.", count(summary.edits, "edit")),
        Err(_) => "This Loam cannot read the file, but it may still hold someone's work. It goes for good.".into(),
    });
    ui.label(RichText::new(harmless(&save.path.to_string_lossy())).small().weak());
    confirm(ui, Button::new("Delete for good").fill(DANGER), true).then(|| Command::DeleteSave(save.path.clone()))
}

fn change_mods(ui: &mut Ui, save: &Listing, choices: &mut Vec<ModChoice>, known: &[KnownMod]) -> Option<Command> {
    ui.add(Label::new(RichText::new(format!("Mods of “{}”", harmless(&save.name))).heading()).truncate());
    ui.weak("Your edits stay. What was built from a mod that you take out returns with that mod.");
    let height = (ui.ctx().content_rect().height() - 240.0).max(60.0);
    let list = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    list.show(ui, |ui| choices.retain_mut(|choice| !mod_row(ui, choice)));
    let taken: Vec<_> = choices.iter().map(|choice| choice.name.clone()).collect();
    if let Some(given) = mods::add_button(ui, known, &taken) {
        choices.push(ModChoice { name: mods::name(&given), given, lost_at: None, nearer_copy: None });
    }
    let mods = choices.iter().map(|choice| choice.given.clone()).collect();
    let launch = Launch { mods, keeps_mods: true, ..Launch::of_save(save.path.clone()) };
    confirm(ui, primary("Play with these"), !choices.is_empty()).then_some(Command::Open(launch))
}

/// Says whether the player took the mod out.
fn mod_row(ui: &mut Ui, choice: &mut ModChoice) -> bool {
    let small = |ui: &mut Ui, text: &str, color| ui.label(RichText::new(harmless(text)).small().color(color));
    let frame = egui::Frame::new().fill(theme::WELL).corner_radius(8).inner_margin(8);
    let shown = frame.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let title = |ui: &mut Ui| {
            let is_out = named(ui.small_button("Take out"), || format!("Take out {}", choice.name)).clicked();
            let name = Label::new(harmless(&choice.name)).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(name));
            is_out
        };
        let is_out = ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), title).inner).inner;
        let is_shipped = shipped_mods().iter().any(|&name| choice.given.as_os_str() == name);
        match &choice.lost_at {
            Some(path) => {
                let stand_in = if is_shipped { ". The shipped mod stands in" } else { "" };
                small(ui, &format!("Missing from {}{stand_in}", path.display()), theme::WARNING)
            }
            None if is_shipped => small(ui, "Shipped with Loam", theme::FAINT),
            None => small(ui, &choice.given.to_string_lossy(), theme::FAINT),
        };
        if let Some(copy) = choice.nearer_copy.clone() {
            small(ui, &format!("There is a nearer copy at {}", copy.display()), theme::WARNING);
            if ui.small_button("Use the nearer copy").clicked() {
                *choice = ModChoice { name: choice.name.clone(), given: copy, lost_at: None, nearer_copy: None };
            }
        }
        is_out
    });
    shown.inner
}

fn new_mod(ui: &mut Ui, name: &mut Line, from: &mut Option<&'static str>) -> Option<Command> {
    const TEMPLATE: &str = "A small example";
    ui.heading("Make a mod");
    ui.weak("It becomes a folder in the current one, and opens as a world.");
    let is_entered = name.show(ui, "Name", "its name, such as valley");
    let name = name.text.trim();
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c)) && !name.starts_with('-');
    let problem = match name {
        _ if !is_plain || name.len() > 64 => Some("A name is a few letters, digits, spaces, - and _."),
        _ if shipped_mods().contains(&name) => Some("A shipped mod has that name."),
        _ => None,
    };
    problem.into_iter().for_each(|problem| _ = ui.colored_label(theme::WARNING, problem));
    ui.horizontal(|ui| {
        let label = ui.label("Start from");
        let choices = ComboBox::from_id_salt("from").selected_text(from.unwrap_or(TEMPLATE)).show_ui(ui, |ui| {
            let shipped = shipped_mods().into_iter().filter(|&name| name != BASE).map(Some);
            for choice in [None].into_iter().chain(shipped) {
                ui.selectable_value(from, choice, choice.unwrap_or(TEMPLATE));
            }
        });
        choices.response.labelled_by(label.id);
    });
    let is_ready = problem.is_none() && !name.is_empty();
    (confirm(ui, primary("Make and open"), is_ready) || is_entered && is_ready)
        .then(|| Command::CreateMod { folder: name.into(), from: *from })
}

fn open_file(ui: &mut Ui, path: &mut Line) -> Option<Command> {
    ui.heading("Open a save");
    let is_entered = path.show(ui, "Path", "the path of a .loam file");
    let path = path.text.trim();
    (confirm(ui, primary("Open"), !path.is_empty()) || is_entered && !path.is_empty())
        .then(|| Command::Open(Launch::of_save(path.into())))
}

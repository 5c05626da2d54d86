//! The Files menu: each mod's files, to open, rename and delete.

use super::file_dialog::FileDialog;
use super::files::{BUILT_IN, Files, ModFolder, copy_folder, is_text, shipped_file};
use super::rows::{heading, row};
use crate::live::Status;
use crate::source::{SourceFile, harmless};
use crate::ui::theme;
use egui::{Button, Response, RichText, ScrollArea, Ui};
use std::sync::Arc;

/// In points.
const WIDTH: f32 = 330.0;

/// Shows the menu's contents. It returns the dialog that was asked for, if one was.
pub fn show(ui: &mut Ui, files: &mut Files, status: &Status) -> Option<FileDialog> {
    let room = ui.ctx().content_rect().size();
    ui.set_width(WIDTH.min(room.x));
    ui.spacing_mut().item_spacing.y = 2.0;
    let mut dialog = None;
    let height = (room.y - 130.0).max(60.0);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        let mods = files.survey().mods.clone();
        for folder in mods.iter().rev() {
            dialog = own_mod(ui, files, folder).or(dialog.take());
        }
        // A load that fails while it looks for the mods has files, but no mods yet.
        for source in status.sources.iter().filter(|source| mods.is_empty() && source.path.is_some()) {
            source_row(ui, files, source, &source.name);
        }
        built_in(ui, files, status);
    });
    ui.separator();
    let is_edited = files.front().is_some_and(|document| document.is_edited());
    let revert = ui.add_enabled(is_edited, Button::new("Go back to this file's last save"));
    if revert.on_hover_text("Ctrl+Z brings your edits back").clicked() {
        files.front().into_iter().for_each(|document| document.choose(false));
    }
    if ui.add_enabled(!is_edited && files.open.len() > 1, Button::new("Close this file")).clicked() {
        files.open.retain(|document| document.name != files.current);
    }
    dialog
}

fn own_mod(ui: &mut Ui, files: &mut Files, folder: &Arc<ModFolder>) -> Option<FileDialog> {
    let mut dialog = None;
    let new = |ui: &mut Ui| {
        if action(ui, "New file", format!("New file in {}", folder.name)).clicked() {
            dialog = Some(FileDialog::make(folder.clone()));
        }
    };
    row(ui, new, |ui| theme::caption(ui, &harmless(&folder.name)));
    for file in &folder.files {
        let path = folder.root.join(file);
        let shown = harmless(&file.display().to_string()).into_owned();
        let actions = |ui: &mut Ui| {
            let why = format!("The mod `{}` is found by this file, so it stays as it is called.", folder.name);
            if *file == folder.entry {
                ui.disable();
            }
            if action(ui, "Delete", format!("Delete {shown}")).on_disabled_hover_text(&why).clicked() {
                dialog = Some(FileDialog::delete(folder.clone(), file.clone()));
            }
            if action(ui, "Rename", format!("Rename {shown}")).on_disabled_hover_text(&why).clicked() {
                dialog = Some(FileDialog::rename(folder.clone(), file.clone()));
            }
        };
        let name = shown.clone() + if files.has_edits(&path) { " •" } else { "" };
        let open = |ui: &mut Ui| ui.add_enabled(is_text(file), Button::new(name).truncate());
        if row(ui, |ui| _ = ui.scope(actions), open).clicked() {
            files.bring_up_path(path);
        }
    }
    ui.add_space(6.0);
    dialog
}

/// The shipped mods, last first, and then the standard library.
fn built_in(ui: &mut Ui, files: &mut Files, status: &Status) {
    let sources = || status.sources.iter().filter(|source| source.path.is_none());
    for info in status.mods.iter().rev().filter(|info| info.path.is_none()) {
        let folder = copy_folder(&info.name);
        let copy = |ui: &mut Ui| {
            let why = format!("Copy it to {}. Its files can then be edited, made and deleted.", folder.display());
            if action(ui, "Copy to edit", format!("Copy {} to edit", info.name)).on_hover_text(why).clicked() {
                files.copy_out(&info.name, folder.clone(), "init.lua");
            }
        };
        row(ui, copy, |ui| theme::caption(ui, &format!("{}, built in", info.name)));
        for source in sources() {
            if let Some((_, file)) = shipped_file(&source.name, status).filter(|(owner, _)| *owner == info.name) {
                source_row(ui, files, source, file);
            }
        }
        ui.add_space(6.0);
    }
    for (index, source) in sources().filter(|source| shipped_file(&source.name, status).is_none()).enumerate() {
        if index == 0 {
            heading(ui, "Standard library", "");
        }
        source_row(ui, files, source, source.name.trim_start_matches(BUILT_IN));
    }
}

fn source_row(ui: &mut Ui, files: &mut Files, source: &SourceFile, shown: &str) {
    let color = if source.path.is_some() { theme::TEXT } else { theme::FAINT };
    let button = Button::new(RichText::new(harmless(shown)).color(color)).truncate();
    if ui.add(button).accessible_name(&source.name).clicked() {
        files.bring_up(source);
    }
}

/// A small button at the right of a row. `name` says in full what it does.
fn action(ui: &mut Ui, text: &str, name: String) -> Response {
    ui.add(Button::new(RichText::new(text).size(12.5).color(theme::ACCENT)).small()).accessible_name(name)
}

//! The dock at the left: the open files, what needs attention, and the editor.

use super::editor::{Editor, Mark, MarkKind, prose};
use super::files::Files;
use super::problems::{self, notice};
use super::rows::{row, short_file};
use crate::live::Status;
use crate::source::{Place, harmless};
use crate::ui::theme;
use egui::{Button, Frame, Margin, Panel, RichText, ScrollArea, Ui};
use std::path::Path;

const BUILT_IN: &str = "<built-in>/";

/// `marks` are for the gutter, beside those of errors and warnings.
pub fn show(
    ui: &mut Ui,
    files: &mut Files,
    editor: &mut Editor,
    status: &Status,
    marks: Vec<Mark>,
    go_to: &mut Option<Place>,
) {
    header(ui, files, editor, status);
    questions(ui, files);
    copy_offer(ui, files, status);
    if let Some(error) = &status.error {
        let frame = Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO });
        let panel = Panel::bottom("error").frame(frame).show_separator_line(false);
        let height =
            panel.show(ui, |ui| ui.scope(|ui| problems::report(ui, error, go_to))).inner.response.rect.height();
        // A panel takes its height from the frame before.
        let id = egui::Id::unique("error height");
        if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), height)) != height {
            ui.ctx().request_repaint();
        }
    }
    let problems = status.error.iter().chain(&status.warnings).filter_map(|report| {
        let text = harmless(&report.message).into();
        Some(Mark { place: report.place.as_ref()?, kind: MarkKind::Problem(problems::color(report)), text })
    });
    let outline = status.terrain.as_ref().map_or(&[][..], |terrain| &terrain.blueprint().outline);
    if let Some(document) = files.front() {
        editor.show(ui, document, outline, &problems.chain(marks).collect::<Vec<_>>());
    }
}

fn header(ui: &mut Ui, files: &mut Files, editor: &mut Editor, status: &Status) {
    let mut chosen = None;
    let mut wants_save = false;
    let mut wants_find = false;
    let mut wants_revert = false;
    let is_edited = files.edited().next().is_some();
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let save = if is_edited { Button::new("Save").fill(theme::CHOSEN) } else { Button::new("Saved") };
        wants_save = ui.add_enabled(is_edited, save).on_hover_text("Ctrl+S saves every file").clicked();
        wants_find = ui.button("Find").on_hover_text("Ctrl+F").clicked();
        ui.menu_button("Files", |ui| {
            let (own, built_in): (Vec<_>, Vec<_>) = status.sources.iter().partition(|source| source.path.is_some());
            for source in own.into_iter().chain(built_in.into_iter().rev()) {
                let name = RichText::new(harmless(&source.name)).color(if source.path.is_some() {
                    theme::TEXT
                } else {
                    theme::FAINT
                });
                chosen = ui.button(name).clicked().then(|| source.clone()).or(chosen.take());
            }
            ui.separator();
            wants_revert = ui.add_enabled(is_edited, Button::new("Go back to this file's last save")).clicked();
        });
    };
    let front = row(ui, buttons, |ui| tabs(ui, files));
    files.current = front.unwrap_or(std::mem::take(&mut files.current));
    chosen.iter().for_each(|source| files.bring_up(source));
    if wants_save {
        files.save_all();
    }
    match files.front() {
        Some(document) if wants_find => editor.find(ui.ctx(), document),
        Some(document) if wants_revert => document.choose(false),
        _ => {}
    }
}

/// The name of the file whose tab was clicked.
fn tabs(ui: &mut Ui, files: &Files) -> Option<String> {
    let strip = ScrollArea::horizontal().scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    let tab = |ui: &mut Ui, document: &super::files::Document| {
        let label = short_file(&document.name) + if document.is_edited() { " •" } else { "" };
        let is_front = document.name == files.current;
        let response = ui.add(Button::selectable(is_front, label)).on_hover_text(harmless(&document.name));
        if is_front
            && !ui.is_rect_visible(response.rect.shrink2([response.rect.width() / 2.0, 0.0].into()))
            && !ui.ui_contains_pointer()
        {
            response.scroll_to_me(None);
        }
        response.clicked().then(|| document.name.clone())
    };
    strip.show(ui, |ui| files.open.iter().filter_map(|document| tab(ui, document)).last()).inner
}

/// Failed saves, and files that changed on disk under unsaved edits.
fn questions(ui: &mut Ui, files: &mut Files) {
    files
        .trouble
        .iter()
        .for_each(|trouble| _ = notice(ui, theme::ERROR, |ui| ui.label(prose(trouble, 15.0, theme::ERROR))));
    for document in &mut files.open {
        let name = short_file(&document.name);
        if document.conflict.is_some() {
            notice(ui, theme::WARNING, |ui| {
                ui.label(format!(
                    "Another program changed {name}, and you have unsaved edits to it. Which do you want?"
                ));
                ui.horizontal(|ui| {
                    let mine = ui.button("Keep my edits").on_hover_text("Your next save replaces the file").clicked();
                    if mine
                        | ui.button("Take the file on disk").on_hover_text("Ctrl+Z brings your edits back").clicked()
                    {
                        document.choose(mine);
                    }
                });
            });
        } else if let Some(why) = document.failure.as_ref().filter(|_| document.is_edited()) {
            notice(ui, theme::ERROR, |ui| {
                ui.colored_label(theme::ERROR, format!("{name} was not saved: {}", harmless(why)));
                ui.label("The old file is whole, and your text is still here.");
            });
        }
    }
}

fn copy_offer(ui: &mut Ui, files: &mut Files, status: &Status) {
    let current = files.current.clone();
    let Some(file) = current.strip_prefix(BUILT_IN) else { return };
    let shipped = file.split_once('/').filter(|(name, _)| status.mods.iter().any(|info| info.name == *name));
    notice(ui, theme::ACCENT, |ui| {
        let Some((name, file)) = shipped else {
            ui.label("This is part of Loam's standard library, here to be read.");
            return;
        };
        let folder = Path::new("mods").join(name);
        let mut is_wanted = false;
        let button = |ui: &mut Ui| {
            is_wanted = ui.add(Button::new(format!("Copy to {}", folder.display())).fill(theme::CHOSEN)).clicked()
        };
        row(ui, button, |ui| ui.add(egui::Label::new(format!("{name} is built in. Edit your own copy:")).truncate()));
        if is_wanted {
            files.copy_out(name, folder, file);
        }
    });
}

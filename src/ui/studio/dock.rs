//! The dock at the left: the open files, what needs attention, and the editor.

use super::drafts::Drafts;
use super::editor::{Editor, Mark, MarkKind, prose};
use super::file_dialog::FileDialog;
use super::file_menu;
use super::files::{BUILT_IN, Document, Files, copy_folder, shipped_file};
use super::problems::{self, notice};
use super::rows::{row, short_file};
use super::unfinished::UnfinishedLine;
use crate::live::Status;
use crate::source::{Place, Report, harmless};
use crate::ui::theme;
use egui::{Button, Frame, Margin, Panel, RichText, ScrollArea, Ui};

/// The parts of the studio that the dock shows and changes.
pub struct Dock<'a> {
    pub files: &'a mut Files,
    pub editor: &'a mut Editor,
    pub drafts: &'a mut Drafts,
    pub dialog: &'a mut Option<FileDialog>,
    pub go_to: &'a mut Option<Place>,
    pub unfinished: &'a UnfinishedLine,
    pub status: &'a Status,
}

impl Dock<'_> {
    /// `marks` are for the gutter, beside those of errors and warnings.
    pub fn show(mut self, ui: &mut Ui, marks: Vec<Mark>) {
        self.header(ui);
        self.troubles(ui);
        questions(ui, self.files);
        copy_offer(ui, self.files, self.status);
        let Self { unfinished, status, .. } = self;
        unfinished.error().into_iter().for_each(|error| self.error(ui, error));
        let problems = unfinished.error().into_iter().chain(&status.warnings).filter_map(|report| {
            let text = harmless(&report.message).into();
            let place = report.place.as_ref().filter(|place| !unfinished.covers(place, &self.files.open))?;
            Some(Mark { place, kind: MarkKind::Problem(problems::color(report)), text })
        });
        let marks: Vec<_> = problems.chain(marks).collect();
        let outline = status.terrain.as_ref().map_or(&[][..], |terrain| &terrain.blueprint().outline);
        if let Some(document) = self.files.front() {
            self.editor.show(ui, document, outline, &marks);
        }
    }

    fn header(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                self.buttons(ui);
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| tabs(ui, self.files));
            })
        });
    }

    fn buttons(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 4.0;
        let is_edited = self.files.edited().next().is_some();
        let save = if is_edited { Button::new("Save").fill(theme::CHOSEN) } else { Button::new("Saved") };
        if ui.add_enabled(is_edited, save).on_hover_text("Ctrl+S saves every file").clicked() {
            self.files.save_all();
        }
        if ui.button("Find").on_hover_text("Ctrl+F").clicked() {
            self.files.front().into_iter().for_each(|document| self.editor.find(ui.ctx(), document));
        }
        let menu = ui.menu_button("Files", |ui| file_menu::show(ui, self.files, self.status));
        if menu.response.clicked() {
            self.files.resurvey();
        }
        if let Some(dialog) = menu.inner.flatten() {
            *self.dialog = Some(dialog);
        }
        if self.drafts.offer.waiting() > 0 {
            let drafts = ui.button(RichText::new("Drafts").color(theme::WARNING));
            self.drafts.offer.is_open |= drafts.on_hover_text("Unsaved text from an earlier run").clicked();
        }
    }

    fn troubles(&mut self, ui: &mut Ui) {
        self.files.trouble.take_if(|trouble| {
            notice(ui, theme::ERROR, |ui| {
                ui.label(prose(trouble, 15.0, theme::ERROR));
                ui.button("Close").clicked()
            })
        });
        if let Some(trouble) = &self.drafts.trouble {
            notice(ui, theme::WARNING, |ui| ui.label(prose(trouble, 15.0, theme::WARNING)));
        }
    }

    fn error(&mut self, ui: &mut Ui, error: &Report) {
        let offer = |ui: &mut Ui| {
            let Some(missing) = &error.missing else { return };
            let Some(owner) = self.files.survey().mods.iter().find(|it| it.name == missing.owner) else { return };
            let make = Button::new(format!("Make {}", harmless(&missing.file))).fill(theme::CHOSEN).truncate();
            if ui.add(make).on_hover_text(harmless(&owner.root.join(&missing.file).to_string_lossy())).clicked() {
                *self.dialog = Some(FileDialog::make_now(owner.clone(), &missing.file));
            }
        };
        let frame = Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO });
        let panel = Panel::bottom("error").frame(frame).show_separator_line(false);
        let card = panel.show(ui, |ui| ui.scope(|ui| problems::report(ui, error, self.go_to, offer)));
        let height = card.inner.response.rect.height();
        // A panel takes its height from the frame before.
        let id = egui::Id::unique("error height");
        if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), height)) != height {
            ui.ctx().request_repaint();
        }
    }
}

fn tabs(ui: &mut Ui, files: &mut Files) {
    let strip = ScrollArea::horizontal().scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    let tab = |ui: &mut Ui, document: &Document| {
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
    if let Some(clicked) = strip.show(ui, |ui| files.open.iter().filter_map(|it| tab(ui, it)).last()).inner {
        files.current = clicked;
    }
}

/// Failed saves, and files that changed on disk under unsaved edits or went from it.
fn questions(ui: &mut Ui, files: &mut Files) {
    for document in &mut files.open {
        let name = short_file(&document.name);
        if document.conflict.is_some() {
            notice(ui, theme::WARNING, |ui| {
                ui.label(format!("{name} has changed on disk, and you have unsaved edits to it. Which do you want?"));
                ui.horizontal_wrapped(|ui| {
                    let mine = ui.button("Keep my edits").on_hover_text("Your next save replaces the file").clicked();
                    if mine
                        | ui.button("Take the file on disk").on_hover_text("Ctrl+Z brings your edits back").clicked()
                    {
                        document.choose(mine);
                    }
                });
            });
        } else if let Some(why) = document.failure.as_ref().filter(|_| document.is_edited() || document.is_missing) {
            notice(ui, theme::ERROR, |ui| {
                ui.colored_label(theme::ERROR, format!("{name} was not saved: {}", harmless(why)));
                ui.label("Nothing on disk has changed, and your text is still here.");
            });
        }
    }
    if let Some(document) = files.open.iter().find(|document| document.is_missing && document.name == files.current) {
        notice(ui, theme::WARNING, |ui| {
            ui.label(format!("{} is no longer on disk.", short_file(&document.name)));
            if ui.button("Save it again").clicked() {
                files.save(document);
            }
        });
    }
}

fn copy_offer(ui: &mut Ui, files: &mut Files, status: &Status) {
    let current = files.current.clone();
    if !current.starts_with(BUILT_IN) {
        return;
    }
    notice(ui, theme::ACCENT, |ui| {
        let Some((name, file)) = shipped_file(&current, status) else {
            ui.label("This is part of Loam's standard library, here to be read.");
            return;
        };
        let folder = copy_folder(name);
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

//! The dialog that offers the drafts of earlier runs. Closing it decides nothing, and they are offered again.

use super::destination::Destination;
use super::store::{Draft, Orphan};
use crate::live::Status;
use crate::source::harmless;
use crate::ui::studio::code::{self, Splice};
use crate::ui::studio::editor::prose;
use crate::ui::studio::files::Files;
use crate::ui::studio::rows::{dialog, row, short_file};
use crate::ui::theme;
use egui::{Button, Context, Frame, Label, RichText, ScrollArea, Ui};
use std::path::PathBuf;
use std::time::SystemTime;

/// How many of a draft's changed lines are shown.
const PREVIEW_LINES: usize = 3;

#[derive(Default)]
pub struct Offer {
    entries: Vec<Entry>,
    pub is_open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Restored,
    Discarded,
}

struct Entry {
    orphan: Orphan,
    preview: String,
    /// `None` until it has been offered, and then whether that was ever in a world that has its file.
    offered_in_world: Option<bool>,
    /// It keeps its row until the dialog closes, so that a double click cannot meet the next one's button.
    decision: Option<Decision>,
}

impl Offer {
    pub fn of(orphans: Vec<Orphan>) -> Self {
        let entry = |orphan: Orphan| {
            let preview = orphan.draft.as_ref().map(preview).unwrap_or_default();
            Entry { orphan, preview, offered_in_world: None, decision: None }
        };
        Self { entries: orphans.into_iter().map(entry).collect(), is_open: false }
    }

    /// How many drafts wait for a decision.
    pub fn waiting(&self) -> usize {
        self.entries.iter().filter(|entry| entry.decision.is_none()).count()
    }

    /// The files that they are drafts of.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.entries.iter().filter_map(|entry| Some(entry.orphan.draft.as_ref()?.path.clone()))
    }

    /// It opens after the first load, and again when a draft's own world is opened. It returns what was decided, with
    /// the file of each draft.
    pub(super) fn show(
        &mut self,
        context: &Context,
        files: &mut Files,
        status: &Status,
        is_surveyed: bool,
    ) -> Vec<(PathBuf, Decision)> {
        if is_surveyed && (status.terrain.is_some() || status.error.is_some()) {
            for entry in &mut self.entries {
                let is_in_world = entry.destination(files, status).is_some_and(|it| it.is_in_world());
                if entry.offered_in_world < Some(is_in_world) {
                    entry.offered_in_world = Some(is_in_world);
                    self.is_open = true;
                }
            }
        }
        let mut decided = Vec::new();
        if self.is_open {
            let is_closed = dialog(context, "drafts", |ui| self.contents(ui, files, status, &mut decided));
            self.is_open = !is_closed && self.waiting() > 0;
        } else {
            self.entries.retain(|entry| entry.decision.is_none());
        }
        decided
    }

    fn contents(&mut self, ui: &mut Ui, files: &mut Files, status: &Status, decided: &mut Vec<(PathBuf, Decision)>) {
        ui.heading("Unsaved text from last time");
        ui.weak("Loam ended before these edits were saved. Restoring them changes no file until you save.");
        let height = (ui.ctx().content_rect().height() - 190.0).max(60.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for entry in &mut self.entries {
                let frame = Frame::new().fill(theme::WELL).corner_radius(7).inner_margin(9);
                if let Some(decision) = frame.show(ui, |ui| entry.show(ui, files, status)).inner {
                    entry.decision = Some(decision);
                    decided.push((entry.orphan.file.clone(), decision));
                }
            }
        });
        ui.horizontal(|ui| {
            if ui.button("Later").clicked() {
                ui.close();
            }
            ui.weak("They are kept, under Drafts in the studio.");
        });
    }
}

impl Entry {
    fn destination(&self, files: &Files, status: &Status) -> Option<Destination> {
        Some(Destination::of(self.orphan.draft.as_ref()?, self.orphan.disk, files, status))
    }

    fn show(&self, ui: &mut Ui, files: &mut Files, status: &Status) -> Option<Decision> {
        let restorable = self.orphan.draft.as_ref().zip(self.destination(files, status));
        let name = restorable
            .as_ref()
            .map_or("A damaged draft".into(), |(draft, _)| short_file(&draft.path.to_string_lossy()));
        let mut decision = None;
        let buttons = |ui: &mut Ui| {
            if let Some(decision) = self.decision {
                ui.add_enabled(false, Button::new(format!("{decision:?}")));
                return;
            }
            if ui.button("Discard").clicked() {
                decision = Some(Decision::Discarded);
            }
            let Some((draft, destination)) = &restorable else { return };
            let restore =
                ui.add_enabled(!files.has_edits(&destination.path), Button::new("Restore").fill(theme::CHOSEN));
            if restore.on_disabled_hover_text("This file has other unsaved edits. Save or undo those first.").clicked()
            {
                destination.restore(draft, files);
                decision = Some(Decision::Restored);
            }
        };
        row(ui, buttons, |ui| ui.add(Label::new(format!("{name}, {}", age(self.orphan.written))).truncate()));
        let note = match &restorable {
            Some((draft, destination)) => destination.note(draft, self.orphan.disk),
            None => Some(format!("Any text editor shows what is left of it in `{}`.", self.orphan.file.display())),
        };
        note.iter().for_each(|note| _ = ui.label(prose(note, 14.0, theme::WARNING)));
        ui.spacing_mut().item_spacing.y = 1.0;
        for line in self.preview.lines() {
            ui.add(Label::new(RichText::new(line).monospace().color(theme::FAINT)).truncate());
        }
        decision
    }
}

/// The first lines that differ from the saved text, with their numbers.
fn preview(draft: &Draft) -> String {
    let change = Splice::between(&draft.saved, &draft.text);
    let lines = code::line_at(&draft.text, change.span.start)..=code::line_at(&draft.text, change.end());
    let changed =
        draft.text.lines().zip(1..).filter(|(line, number)| lines.contains(number) && !line.trim().is_empty());
    changed.take(PREVIEW_LINES).map(|(line, number)| format!("{number:>3}  {:.120}\n", harmless(line))).collect()
}

fn age(time: SystemTime) -> String {
    let seconds = time.elapsed().unwrap_or_default().as_secs();
    match [(86_400, "day"), (3600, "hour"), (60, "minute")].into_iter().find(|&(unit, _)| seconds >= unit) {
        Some((unit, name)) => format!("{} {name}{} ago", seconds / unit, if seconds / unit == 1 { "" } else { "s" }),
        None => "a moment ago".into(),
    }
}

//! The list of what the word being typed could become.

use super::help;
use super::layout::TextLayout;
use crate::source::harmless;
use crate::ui::studio::code::{CodeAssist, CompletionItem, Splice};
use crate::ui::studio::files::{Document, UndoGroup};
use crate::ui::studio::keyboard::{pressed, presses};
use crate::ui::theme;
use egui::{Button, Context, Id, Key, Modifiers, Popup, RichText, Ui};
use std::ops::Range;

/// How many entries show at once.
const ROWS: usize = 8;

pub struct Completion {
    /// The word, and the caret in it.
    span: Range<usize>,
    pub caret: usize,
    entries: Vec<CompletionItem>,
    chosen: usize,
    /// Whether Enter takes the entry. Where a name could as well be a new one, Enter still ends the line.
    is_sure: bool,
}

impl Completion {
    /// The list for a caret, if there is anything to offer. Unless `asked` for, it waits for the start of a word.
    pub fn at(assist: &CodeAssist, caret: usize, asked: bool) -> Option<Self> {
        let (span, entries) = assist.completions(caret);
        let first = entries.first()?;
        let is_member = assist.text[..span.start].ends_with(['.', ':', '"', '\'']);
        let is_sure = asked || is_member || !first.detail.is_empty();
        let is_begun = caret - span.start
            >= if is_member {
                0
            } else if is_sure {
                1
            } else {
                2
            };
        let is_done = first.name == assist.text[span.clone()];
        (asked || is_begun && !is_done).then_some(Self { span, caret, entries, chosen: 0, is_sure })
    }

    /// Takes the keys that are meant for it, and says whether it stays.
    pub fn take_keys(&mut self, context: &Context, document: &mut Document) -> bool {
        let [down, up] = [Key::ArrowDown, Key::ArrowUp].map(|key| presses(context, Modifiers::NONE, key));
        self.chosen =
            (self.chosen as isize + down as isize - up as isize).rem_euclid(self.entries.len() as isize) as usize;
        self.is_sure |= down + up > 0;
        if pressed(context, Modifiers::NONE, Key::Tab) || self.is_sure && pressed(context, Modifiers::NONE, Key::Enter)
        {
            self.accept(document);
            return false;
        }
        !pressed(context, Modifiers::NONE, Key::Escape)
    }

    /// Shows the list under its word, and says whether an entry was clicked.
    pub fn show(&mut self, ui: &Ui, layout: &TextLayout) -> bool {
        let list = Popup::new(Id::unique("completion"), ui.ctx().clone(), layout.caret(self.span.start), ui.layer_id());
        let shown = list.gap(2.0).show(|ui| {
            ui.horizontal_top(|ui| {
                let clicked = ui.vertical(|ui| self.rows(ui)).inner;
                if !self.entries[self.chosen].detail.is_empty() {
                    ui.vertical(|ui| help::show(ui, &self.entries[self.chosen]));
                }
                clicked
            })
        });
        shown.is_some_and(|shown| shown.inner.inner)
    }

    pub fn accept(&self, document: &mut Document) {
        let CompletionItem { name, tail, .. } = &self.entries[self.chosen];
        let has_tail = document.text()[self.span.end..].trim_start().starts_with(tail.trim());
        let splice = Splice { span: self.span.clone(), text: format!("{name}{}", if has_tail { "" } else { tail }) };
        document.end_step();
        document.edit(&splice, UndoGroup::Typing);
        document.selection = [splice.end(); 2];
    }

    fn rows(&mut self, ui: &mut Ui) -> bool {
        ui.spacing_mut().item_spacing.y = 0.0;
        let first = (self.chosen + 1).saturating_sub(ROWS);
        let mut clicked = false;
        for (index, entry) in self.entries.iter().enumerate().skip(first).take(ROWS) {
            let name = RichText::new(harmless(&entry.name)).monospace();
            let row =
                Button::selectable(index == self.chosen, (name, egui::Atom::grow())).min_size([150.0, 20.0].into());
            if ui.add(row.wrap_mode(egui::TextWrapMode::Extend).sense(egui::Sense::CLICK)).clicked() {
                self.chosen = index;
                clicked = true;
            }
        }
        if let Some(more) = self.entries.len().checked_sub(first + ROWS).filter(|&more| more > 0) {
            ui.label(RichText::new(format!("   {more} more")).small().color(theme::FAINT));
        }
        clicked
    }
}

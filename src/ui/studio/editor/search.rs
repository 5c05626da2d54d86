//! Finding and replacing in the file in front.

use crate::ui::studio::code::Splice;
use crate::ui::studio::files::{Document, UndoGroup};
use crate::ui::studio::keyboard::pressed;
use egui::text::{CCursor, CCursorRange};
use egui::{Button, Context, Id, Key, Modifiers, TextEdit, Ui};
use std::ops::Range;

#[derive(Default)]
pub struct Search {
    pub is_open: bool,
    wanted: String,
    replacement: String,
}

impl Search {
    /// Opens the bar, on the selected text if that is within a line.
    pub fn open(&mut self, context: &Context, document: &Document) {
        let selected = &document.text()[document.selected()];
        if !selected.is_empty() && !selected.contains('\n') {
            self.wanted = selected.into();
        }
        let mut state = TextEdit::load_state(context, Id::unique("find")).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::end_of_str(&self.wanted))));
        state.store(context, Id::unique("find"));
        context.memory_mut(|memory| memory.request_focus(Id::unique("find")));
        self.is_open = true;
    }

    /// Case counts only if what is wanted has a capital.
    pub fn matches(&self, text: &str) -> Vec<Range<usize>> {
        if !self.is_open || self.wanted.is_empty() {
            return Vec::new();
        }
        let text = if self.wanted.contains(char::is_uppercase) { text } else { &text.to_ascii_lowercase() };
        text.match_indices(&self.wanted).map(|(at, found)| at..at + found.len()).collect()
    }

    /// Shows the bar, and says whether it selected something.
    pub fn show(&mut self, ui: &mut Ui, document: &mut Document) -> bool {
        let before = document.selection;
        let has_keys = ui.memory(|memory| memory.has_focus(Id::unique("find")));
        let enter = |modifiers| has_keys && pressed(ui.ctx(), modifiers, Key::Enter);
        let back = enter(Modifiers::SHIFT);
        let mut onward = enter(Modifiers::NONE);
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 6.0;
            ui.spacing_mut().item_spacing.x = 4.0;
            let width = ((ui.available_width() - 270.0) / 2.0).max(50.0);
            let mut field = |text, id: &str, hint: &str| {
                let field = TextEdit::singleline(text).id(Id::unique(id)).font(egui::TextStyle::Monospace);
                ui.add(field.hint_text(hint).desired_width(width).return_key(None)).accessible_name(hint)
            };
            let typed = field(&mut self.wanted, "find", "Find").changed();
            field(&mut self.replacement, "replace", "Replace with");

            let mut found = self.matches(document.text());
            let current = found.iter().position(|span| *span == document.selected());
            let can_replace = document.path.is_some() && !found.is_empty();
            let replace = ui.add_enabled(can_replace, Button::new("Replace")).clicked();
            let all = ui.add_enabled(can_replace, Button::new("All")).clicked();
            if all || replace {
                self.replace(document, if all { &found } else { current.map_or(&[], |at| &found[at..=at]) });
                found = self.matches(document.text());
                onward = true;
            }
            let [back, onward] = [(back, "↑"), (onward, "↓")].map(|(key, arrow)| ui.button(arrow).clicked() || key);
            let from = if onward { document.selected().end } else { document.selected().start };
            let next = found.partition_point(|span| span.start < from) + found.len();
            if let Some(index) =
                (next.saturating_sub(usize::from(back))).checked_rem(found.len()).filter(|_| typed || back || onward)
            {
                document.selection = [found[index].start, found[index].end];
            }
            self.is_open = !ui.button("×").on_hover_text("Close (Esc)").clicked();
            ui.weak(match found.iter().position(|span| *span == document.selected()) {
                Some(index) => format!("{} of {}", index + 1, found.len()),
                None => format!("{} found", found.len()),
            });
        });
        document.selection != before
    }

    fn replace(&self, document: &mut Document, spans: &[Range<usize>]) {
        let mut text = document.text().to_owned();
        spans.iter().rev().for_each(|span| text.replace_range(span.clone(), &self.replacement));
        document.edit(&Splice::between(document.text(), &text), UndoGroup::Single);
    }
}

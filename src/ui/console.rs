//! The Lua console.

use super::theme;
use crate::lua::LogLine;
use crate::source::{Report, harmless};
use egui::text::{CCursor, CCursorRange};
use egui::{Color32, Key, Modifiers, RichText, ScrollArea, TextEdit, TextStyle, Ui};
use std::collections::VecDeque;

/// How many lines of output, and of history, are kept.
const TRANSCRIPT: usize = 1000;
const HISTORY: usize = 200;

#[derive(Default)]
pub struct Console {
    /// What is typed and not yet entered.
    pub line: String,
    transcript: VecDeque<(Color32, String)>,
    /// How many lines back in the history `line` was taken from, and what had been typed before that.
    recalled: usize,
    typed: String,
}

impl Console {
    /// Shows what a line or a tool printed, and how it failed if it did.
    pub fn answer(&mut self, log: &[LogLine], error: Option<&Report>) {
        log.iter().for_each(|line| self.append(theme::TEXT, &line.text));
        error.inspect(|report| self.append(theme::ERROR, &report.render(false)));
    }

    /// Gives the line that the player entered, if they did, and adds it to `history`.
    pub(super) fn show(&mut self, ui: &mut Ui, history: &mut Vec<String>) -> Option<String> {
        let height = ui.ctx().content_rect().height() * 0.35;
        let row = ui.text_style_height(&TextStyle::Monospace);
        ui.spacing_mut().item_spacing.y = 2.0;
        let scroll = ScrollArea::both().max_height(height).auto_shrink([false, true]).stick_to_bottom(true);
        scroll.show_rows(ui, row, self.transcript.len(), |ui, rows| {
            for (color, text) in self.transcript.range(rows) {
                ui.add(egui::Label::new(RichText::new(text).monospace().color(*color)).extend().selectable(true));
            }
        });
        ui.add_space(4.0);
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
        let back = pressed(Key::ArrowUp) - pressed(Key::ArrowDown);
        let entered = pressed(Key::Enter) > 0;
        self.recall(back, history);
        let label = ui.label(RichText::new("Lua").small().color(theme::FAINT));
        let field = TextEdit::singleline(&mut self.line).code_editor().desired_width(f32::INFINITY).margin(6);
        let mut field = field.hint_text("world:dig { at = world:player(), radius = 3 }").show(ui);
        if back != 0 {
            field.state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.line.chars().count()))));
            field.state.store(ui.ctx(), field.response.id);
        }
        if !ui.input(|input| input.pointer.any_down()) && !field.response.has_focus() {
            field.response.request_focus();
        }
        field.response.response.labelled_by(label.id);
        (entered && !self.line.trim().is_empty()).then(|| self.enter(history))
    }

    fn recall(&mut self, back: isize, history: &[String]) {
        let recalled = self.recalled.saturating_add_signed(back).min(history.len());
        if recalled != self.recalled {
            if self.recalled == 0 {
                self.typed = std::mem::take(&mut self.line);
            }
            self.line = history.get(history.len() - recalled).unwrap_or(&self.typed).clone();
            self.recalled = recalled;
        }
    }

    fn enter(&mut self, history: &mut Vec<String>) -> String {
        let line = std::mem::take(&mut self.line);
        self.recalled = 0;
        self.append(theme::ACCENT, &format!("> {line}"));
        history.retain(|earlier| *earlier != line);
        history.push(line.clone());
        history.drain(..history.len().saturating_sub(HISTORY));
        line
    }

    fn append(&mut self, color: Color32, text: &str) {
        self.transcript.extend(text.lines().map(|line| (color, harmless(line).chars().take(500).collect())));
        self.transcript.drain(..self.transcript.len().saturating_sub(TRANSCRIPT));
    }
}

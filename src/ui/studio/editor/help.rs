//! Shows what the manual says.

use super::highlight;
use crate::source::harmless;
use crate::ui::studio::code::{self, CompletionItem};
use crate::ui::theme;
use egui::{Color32, FontId, RichText, TextFormat, Ui, text::LayoutJob};

pub const WIDTH: f32 = 420.0;

pub fn show(ui: &mut Ui, entry: &CompletionItem) {
    ui.set_max_width(WIDTH);
    ui.label(RichText::new(harmless(&entry.detail)).monospace().color(highlight::CALL));
    for (index, part) in entry.about.split("```").enumerate() {
        match part.strip_prefix("lua\n").filter(|_| index % 2 == 1).map(str::trim_end) {
            Some(example) => {
                let job = highlight::layout(example, &code::tokens(example), WIDTH);
                egui::Frame::new().fill(theme::WELL).corner_radius(5).inner_margin(6).show(ui, |ui| ui.label(job));
            }
            None => part.split("\n\n").filter(|text| !text.trim().is_empty()).for_each(|text| {
                ui.label(prose(text, 14.0, theme::TEXT));
            }),
        }
    }
}

/// A paragraph in which `code` stands between backticks, as it does in the manual and in reports.
pub fn prose(text: &str, size: f32, color: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (index, part) in harmless(text.trim()).replace('\n', " ").split('`').enumerate() {
        let font = if index % 2 == 0 { FontId::proportional(size) } else { FontId::monospace(size - 1.5) };
        job.append(part, 0.0, TextFormat { valign: egui::Align::Center, ..TextFormat::simple(font, color) });
    }
    job
}

//! The strip beside the text: line numbers, and what is known about each line.

use super::highlight::LINE_HEIGHT;
use super::layout::TextLayout;
use crate::source::Place;
use crate::ui::studio::files::Document;
use crate::ui::theme;
use egui::{Align2, Color32, FontId, Rect, Sense, Shape, Ui, pos2, vec2};

pub const WIDTH: f32 = 46.0;

/// Something to point out about a line.
pub struct Mark<'a> {
    pub place: &'a Place,
    pub kind: MarkKind,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MarkKind {
    /// An error or a warning, in its colour.
    Problem(Color32),
    /// Its share of the time that generating takes, from 0 to 1.
    Cost(f32),
}

/// Draws the gutter, and returns the tints that go behind whole lines. `current` is the caret's line.
pub fn show(ui: &Ui, layout: &TextLayout, document: &Document, marks: &[Mark], current: u32) -> Vec<Shape> {
    let view = ui.clip_rect();
    let painter = ui.painter();
    let mut tints = Vec::new();
    let marks: Vec<_> = marks.iter().filter_map(|mark| Some((document.line_of(mark.place)?, mark))).collect();
    for (line, heights) in layout.lines().filter(|(_, heights)| heights.intersects(view.y_range())) {
        let whole = Rect::from_x_y_ranges(ui.max_rect().x_range(), heights);
        let cell = Rect::from_min_size(whole.min, vec2(WIDTH - 6.0, LINE_HEIGHT));
        let mut ink = if line == current { theme::TEXT } else { theme::FAINT.gamma_multiply(0.55) };
        if line == current {
            tints.push(Shape::rect_filled(whole, 0, Color32::from_white_alpha(10)));
        }
        let marks: Vec<_> = marks.iter().filter(|(at, _)| *at == line).map(|(_, mark)| mark).collect();
        for mark in marks.iter().rev() {
            match mark.kind {
                MarkKind::Problem(color) => {
                    tints.push(Shape::rect_filled(whole, 0, color.gamma_multiply(0.15)));
                    painter.circle_filled(cell.left_center() + vec2(7.0, 0.0), 3.5, color);
                    ink = color;
                }
                MarkKind::Cost(share) => {
                    let bar =
                        cell.with_max_x(cell.left() + (share.sqrt() * cell.width()).max(2.0)).shrink2(vec2(0.0, 2.0));
                    painter.rect_filled(bar, 2, super::highlight::NUMBER.gamma_multiply(0.25 + 0.35 * share));
                }
            }
        }
        painter.text(
            pos2(cell.right() - 4.0, cell.center().y),
            Align2::RIGHT_CENTER,
            line,
            FontId::monospace(11.5),
            ink,
        );
        if !marks.is_empty() {
            ui.interact(cell, ui.scope_id().with(line), Sense::hover()).on_hover_ui(|ui| {
                marks.iter().for_each(|mark| _ = ui.label(&mark.text));
            });
        }
    }
    tints
}

//! What mods show over the world: passing messages, texts, bars and markers. Their words are only ever plain text.

mod messages;
mod waypoints;

pub use messages::Messages;
pub use waypoints::{draw_on_map, show_waypoints};

use super::theme;
use crate::sim::Widget;
use egui::text::LayoutJob;
use egui::{Color32, FontId, Label, Role, Sense, Ui, WidgetInfo, vec2};

// In points.
/// The widest that a text gets.
const WIDTH: f32 = 300.0;
const BAR: egui::Vec2 = vec2(200.0, 8.0);
/// The room that the column keeps for its last line, which counts what is left out.
const FOOTER: f32 = 28.0;

/// A longer text ends in an ellipsis.
const MOST_ROWS: usize = 16;

/// Whether it stands in the column, and not only at a place.
pub fn is_listed(widget: &Widget) -> bool {
    widget.at.is_none() && (widget.text.is_some() || widget.bar.is_some())
}

/// The texts and bars, in a column at most `height` points tall.
pub fn show_column(ui: &mut Ui, widgets: &[(String, Widget)], height: f32) {
    let listed: Vec<_> = widgets.iter().map(|(_, widget)| widget).filter(|widget| is_listed(widget)).collect();
    let width = WIDTH.min(ui.ctx().content_rect().width() / 2.0);
    let mut room = height - FOOTER;
    for (index, widget) in listed.iter().enumerate() {
        // A bar takes the colour, and its label stays plain.
        let (size, color) = if widget.bar.is_some() { (15.0, theme::TEXT) } else { (18.0, color(widget, theme::TEXT)) };
        let text = widget.text.as_ref().map(|text| ui.painter().layout_job(plain(text, size, color, width, MOST_ROWS)));
        let gap = ui.spacing().item_spacing.y;
        room -= text.as_ref().map_or(0.0, |text| text.size().y) + widget.bar.map_or(0.0, |_| BAR.y + gap);
        room -= theme::chip().total_margin().sum().y + gap;
        if room < 0.0 {
            let rest = format!("and {} more", listed.len() - index);
            theme::chip().show(ui, |ui| ui.add(Label::new(egui::RichText::new(rest).small().weak()).extend()));
            return;
        }
        theme::chip().show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            let text_width = text.map_or(0.0, |text| ui.add(Label::new(text)).rect.width());
            if let Some(share) = widget.bar {
                let (rect, response) =
                    ui.allocate_exact_size(vec2(BAR.x.min(width).max(text_width), BAR.y), Sense::hover());
                let info = WidgetInfo { value: Some(share.into()), ..WidgetInfo::new(Role::ProgressIndicator) };
                response.widget_info(|| info.clone());
                draw_bar(ui.painter(), rect, share, self::color(widget, theme::ACCENT));
                ui.add_space(2.0);
            }
        });
    }
}

fn draw_bar(painter: &egui::Painter, rect: egui::Rect, share: f32, color: Color32) {
    let rounding = rect.height() / 2.0;
    painter.rect_filled(rect, rounding, theme::RAISED);
    if share > 0.0 {
        let width = (rect.width() * share.min(1.0)).max(rect.height());
        painter.rect_filled(rect.with_max_x(rect.min.x + width), rounding, color);
    }
}

fn color(widget: &Widget, usual: Color32) -> Color32 {
    widget.color.map_or(usual, |color| Color32::from_rgb(color.0[0], color.0[1], color.0[2]))
}

/// Text that wraps at `width` points, into some `rows` at most.
fn plain(text: &str, size: f32, color: Color32, width: f32, rows: usize) -> LayoutJob {
    let mut job = LayoutJob::simple(text.into(), FontId::proportional(size), color, width);
    job.wrap.max_rows = rows;
    job
}

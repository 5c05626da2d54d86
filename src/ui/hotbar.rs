//! The crosshair, and the row of tools at the bottom of the window.

use super::{Hand, icons, theme};
use crate::blueprint::Blueprint;
use crate::lua::Tool;
use egui::{Align2, Area, Color32, Context, FontId, Id, Rect, Response, Sense, Stroke, StrokeKind, Ui};
use egui::{Label, RichText, Role, WidgetInfo, text::LayoutJob, vec2};

const SLOT: f32 = 58.0;

/// The height of the line that says what the buttons do, in points.
const LEGEND: f32 = 16.0;

/// How much of the window's bottom it takes, in points.
pub(super) const HEIGHT: f32 = SLOT + LEGEND + 24.0;

pub(super) fn crosshair(context: &Context, middle: egui::Pos2) {
    let painter = context.layer_painter(egui::LayerId::background());
    painter.circle(middle, 2.5, Color32::from_white_alpha(230), Stroke::new(1.0, Color32::from_black_alpha(130)));
}

/// Says whether the player clicked on what they hold, to choose something else.
pub(super) fn show(context: &Context, free: Rect, hand: &mut Hand, tools: &[Tool], blueprint: &Blueprint) -> bool {
    let held = tools.iter().position(|tool| tool.name == hand.tool).unwrap_or(0);
    // With more tools than there is room for, the row turns its pages.
    let room = ((free.width() / (SLOT + 4.0)) as usize).saturating_sub(4).max(1);
    let area = Area::new(Id::unique("hotbar")).anchor(Align2::CENTER_BOTTOM, [0.0, -theme::INSET]).constrain_to(free);
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (index, tool) in tools.iter().enumerate().skip(held / room * room).take(room) {
            let color = if index == held { theme::ACCENT } else { theme::TEXT };
            let response = tile(ui, SLOT, &tool.label, index == held, |ui, area| {
                icons::tool(ui.painter(), area.shrink(2.0), &tool.name, &tool.label, color);
            });
            if index < 10 {
                let corner = response.rect.min + vec2(5.0, 3.0);
                let font = FontId::monospace(10.0);
                ui.painter().text(corner, Align2::LEFT_TOP, (index + 1) % 10, font, theme::FAINT);
            }
            if response.clicked() {
                hand.take_tool(tools, index);
            }
        }
        if free.width() < 5.5 * SLOT {
            return false;
        }
        ui.separator();
        holdings(ui, hand, blueprint)
    };
    let card = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let row = ui.horizontal(row);
        tools.get(held).into_iter().for_each(|tool| legend(ui, tool, row.response.rect.width()));
        row.inner
    };
    area.show(context, |ui| theme::card().inner_margin(5).show(ui, card).inner).inner
}

/// Says what each button does with a tool.
fn legend(ui: &mut Ui, tool: &Tool, width: f32) {
    let alt = tool.alt_label.as_deref().unwrap_or("nothing");
    let text =
        RichText::new(format!("Left button: {}     Right button: {alt}", tool.label)).small().color(theme::FAINT);
    ui.add_sized([width, LEGEND], Label::new(text).truncate());
}

fn holdings(ui: &mut Ui, hand: &Hand, blueprint: &Blueprint) -> bool {
    let width = format!("{} m", (hand.width() * 100.0).round() / 100.0);
    let brush = tile(ui, SLOT, &width, false, |ui, area| icons::brush(ui.painter(), area, hand.shape));
    let material = hand.material(blueprint).map(|material| {
        tile(ui, SLOT, &material.label, false, |ui, area| icons::material(ui.painter(), area, material))
    });
    let model = hand.model(blueprint).map(|model| {
        tile(ui, SLOT, &theme::title(&model.name), false, |ui, area| {
            icons::model(ui.painter(), area.expand(3.0), model)
        })
    });
    [Some(brush), material, model].iter().flatten().any(Response::clicked)
}

/// A square button with a picture over a label.
pub(super) fn tile(ui: &mut Ui, side: f32, label: &str, chosen: bool, picture: impl FnOnce(&Ui, Rect)) -> Response {
    let (area, response) = ui.allocate_exact_size(vec2(side, side), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, chosen, label));
    if !ui.is_rect_visible(area) {
        return response;
    }
    if chosen {
        ui.painter().rect(
            area,
            7,
            theme::CHOSEN.gamma_multiply(0.6),
            Stroke::new(1.5, theme::ACCENT),
            StrokeKind::Inside,
        );
    } else if response.hovered() {
        ui.painter().rect_filled(area, 7, theme::RAISED);
    }
    picture(ui, Rect::from_center_size(area.center() - vec2(0.0, 7.0), egui::Vec2::splat(side - 30.0)));
    tile_line(ui, area.with_min_y(area.max.y - 18.0), label, 12.0, theme::TEXT);
    response
}

/// Paints a line of text along the top of an area, centred and cut short to fit.
pub(super) fn tile_line(ui: &Ui, area: Rect, text: &str, size: f32, color: Color32) {
    let mut job = LayoutJob::simple(text.into(), FontId::proportional(size), color, area.width() - 4.0);
    job.wrap.max_rows = 1;
    job.wrap.break_anywhere = true;
    let text = ui.painter().layout_job(job);
    ui.painter().galley(area.center_top() - vec2(text.size().x / 2.0, 0.0), text, color);
}

//! The crosshair, and the row of tools at the bottom of the window.

use super::{Hand, icons, theme};
use crate::blueprint::Blueprint;
use crate::lua::Tool;
use egui::{Align2, Area, Color32, Context, FontId, Id, Rect, Response, Sense, Stroke, StrokeKind, Ui};
use egui::{Label, RichText, Role, WidgetInfo, text::LayoutJob, vec2};

/// The side of a slot, in points. Slots shrink as far as `LEAST_SLOT` to make room for every tool.
const SLOT: f32 = 58.0;
const LEAST_SLOT: f32 = 46.0;
const GAP: f32 = 4.0;

/// The width of what stands beside the tools, in slots: the brush, the material, the model and the margins.
const BESIDE_TOOLS: usize = 4;

/// The height of the line that says what the buttons do, in points.
const LEGEND: f32 = 16.0;

/// How much of the window's bottom it takes, in points.
pub(super) const HEIGHT: f32 = SLOT + LEGEND + 24.0;

pub(super) fn crosshair(context: &Context, middle: egui::Pos2) {
    let painter = context.layer_painter(egui::LayerId::background());
    painter.circle(middle, 2.5, Color32::from_white_alpha(230), Stroke::new(1.0, Color32::from_black_alpha(130)));
}

/// Says whether the player clicked on what they hold, to choose something else. `turn_key` is what is printed on that key,
/// and `use_key` the same, if a mod answers it.
pub(super) fn show(
    context: &Context,
    free: Rect,
    hand: &mut Hand,
    tools: &[Tool],
    blueprint: &Blueprint,
    turn_key: &str,
    use_key: Option<&str>,
) -> bool {
    let held = tools.iter().position(|tool| tool.name == hand.tool).unwrap_or(0);
    let side = (free.width() / (tools.len() + BESIDE_TOOLS) as f32 - GAP).floor().clamp(LEAST_SLOT, SLOT);
    let slots = ((free.width() / (side + GAP)) as usize).saturating_sub(BESIDE_TOOLS);
    // With more tools than slots, the row has pages, and its last slot turns them.
    let room = if tools.len() > slots { slots.saturating_sub(1) } else { slots }.max(1);
    let first = held / room * room;
    let legend_text = tools.get(held).map(|tool| legend(tool, hand.yaw, turn_key, use_key));
    let area = Area::new(Id::unique("hotbar")).anchor(Align2::CENTER_BOTTOM, [0.0, -theme::INSET]).constrain_to(free);
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        for (index, tool) in tools.iter().enumerate().skip(first).take(room) {
            let color = if index == held { theme::ACCENT } else { theme::TEXT };
            let response = tile(ui, side, &tool.label, index == held, |ui, area| {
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
        if tools.len() > room && tile(ui, side, "More", false, |ui, area| icons::more(ui.painter(), area)).clicked() {
            hand.take_tool(tools, if first + room < tools.len() { first + room } else { 0 });
        }
        if free.width() < 5.5 * SLOT {
            return false;
        }
        ui.separator();
        holdings(ui, side, hand, blueprint)
    };
    let card = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let row = ui.horizontal(row);
        if let Some(text) = legend_text {
            let text = RichText::new(text).small().color(theme::FAINT);
            ui.add_sized([row.response.rect.width(), LEGEND], Label::new(text).truncate());
        }
        row.inner
    };
    area.show(context, |ui| theme::card().inner_margin(5).show(ui, card).inner).inner
}

/// Says what each button does with a tool.
fn legend(tool: &Tool, yaw: u16, turn_key: &str, use_key: Option<&str>) -> String {
    let left = if tool.drags { "Drag with the left button" } else { "Left button" };
    let alt = tool.alt_label.as_deref().unwrap_or("nothing");
    let turn = if tool.has_preview { format!("     {turn_key}: turn ({yaw}°)") } else { String::new() };
    let using = use_key.map(|key| format!("     {key}: use")).unwrap_or_default();
    format!("{left}: {}     Right button: {alt}{turn}{using}", tool.label)
}

fn holdings(ui: &mut Ui, side: f32, hand: &Hand, blueprint: &Blueprint) -> bool {
    let width = format!("{} m", (hand.width() * 100.0).round() / 100.0);
    let brush = tile(ui, side, &width, false, |ui, area| icons::brush(ui.painter(), area, hand.shape));
    let material = hand.material(blueprint).map(|material| {
        tile(ui, side, &material.label, false, |ui, area| icons::material(ui.painter(), area, material))
    });
    let model = hand.model(blueprint).map(|model| {
        tile(ui, side, &theme::title(&model.name), false, |ui, area| {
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

//! Picks a colour: saturation and brightness in a square, and the hue in a strip under it.

use egui::ecolor::HsvaGamma;
use egui::{Color32, Mesh, Response, Sense, Stroke, Ui, Vec2, vec2};

const WIDTH: f32 = 200.0;
/// Into how many cells each way a gradient is cut. The hue turns at each sixth.
const CELLS: u32 = 12;

/// Says whether the colour changed.
pub fn show(ui: &mut Ui, color: &mut HsvaGamma) -> bool {
    let old = *color;
    let shade = |at: Vec2| HsvaGamma { s: at.x, v: 1.0 - at.y, ..old };
    let square = gradient(ui, 140.0, vec2(old.s, 1.0 - old.v), shade).accessible_name("Shade");
    let strip = gradient(ui, 16.0, vec2(old.h, 0.5), |at| HsvaGamma { h: at.x, s: 1.0, v: 1.0, a: 1.0 });
    *color = touch(&square).map_or(old, shade);
    color.h = touch(&strip.accessible_name("Hue")).map_or(old.h, |at| at.x);
    *color != old
}

/// Places in it go from 0 to 1 each way.
fn gradient(ui: &mut Ui, height: f32, chosen: Vec2, color: impl Fn(Vec2) -> HsvaGamma) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, height), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::new(egui::Role::ColorWell));
    let mut mesh = Mesh::default();
    for index in 0..(CELLS + 1) * (CELLS + 1) {
        let column = index % (CELLS + 1);
        let row = index / (CELLS + 1);
        let at = vec2(column as f32, row as f32) / CELLS as f32;
        mesh.colored_vertex(rect.lerp_inside(at), color(at).into());
        if column < CELLS && row < CELLS {
            mesh.add_triangle(index, index + 1, index + CELLS + 1);
            mesh.add_triangle(index + 1, index + CELLS + 2, index + CELLS + 1);
        }
    }
    ui.painter().add(mesh);
    ui.painter().circle(rect.lerp_inside(chosen), 6.0, color(chosen), Stroke::new(2.0, Color32::WHITE));
    response
}

fn touch(response: &Response) -> Option<Vec2> {
    let at = (response.interact_pointer_pos()? - response.rect.min) / response.rect.size();
    Some(at.clamp(Vec2::ZERO, Vec2::splat(1.0)))
}

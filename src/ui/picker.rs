//! Choosing a brush, a material and a model.

use super::hotbar::tile;
use super::{Hand, icons, theme};
use crate::blueprint::Blueprint;
use crate::edit::Shape;
use egui::{ScrollArea, Slider, Ui};

const TILE: f32 = 76.0;

pub(super) fn show(ui: &mut Ui, hand: &mut Hand, blueprint: &Blueprint) {
    let room = ui.ctx().content_rect().size();
    ui.set_width((room.x - 64.0).clamp(TILE, 8.0 * (TILE + 4.0)));
    theme::caption(ui, "Brush");
    ui.horizontal_wrapped(|ui| {
        for shape in Shape::ALL {
            ui.selectable_value(&mut hand.shape, shape, theme::title(shape.name()));
        }
        ui.add_space(16.0);
        ui.add(
            Slider::new(&mut hand.radius, Hand::RADIUS).logarithmic(true).max_decimals(2).suffix(" m").text("Radius"),
        );
    });
    ui.separator();
    let height = (room.y - 170.0).max(TILE);
    ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
        theme::caption(ui, "Materials");
        let held = hand.material(blueprint).map(|material| &material.name);
        ui.horizontal_wrapped(|ui| {
            for material in &blueprint.materials {
                let picture = |ui: &Ui, area| icons::material(ui.painter(), area, material);
                let tile = tile(ui, TILE, &material.label, held == Some(&material.name), picture);
                if tile.on_hover_text(&material.name).clicked() {
                    hand.material.clone_from(&material.name);
                }
            }
        });
        let Some(held) = hand.model(blueprint) else { return };
        ui.add_space(8.0);
        theme::caption(ui, "Models");
        ui.horizontal_wrapped(|ui| {
            for model in &blueprint.models {
                let picture = |ui: &Ui, area: egui::Rect| icons::model(ui.painter(), area.expand(4.0), model);
                let tile = tile(ui, TILE, &theme::title(&model.name), held.name == model.name, picture);
                if tile.on_hover_text(&model.name).clicked() {
                    hand.model.clone_from(&model.name);
                }
            }
        });
    });
}

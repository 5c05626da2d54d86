//! The player's map: the land round them with its structures and roads, and the markers that they set on it.

mod markers;

pub use markers::Markers;

use super::chart::{Chart, Plane, Subject};
use super::{PanelInputs, hud, text, theme};
use crate::terrain::Terrain;
use egui::{Align, Button, Layout, Response, RichText, Role, Sense, Ui, WidgetInfo, vec2};
use std::sync::Arc;

/// The metres in a point of the screen when it is first opened.
const FIRST_SCALE: f64 = 2.0;

/// The margin round the dialog's contents, and the height of what stands over and under the map, in points.
const MARGIN: f32 = 40.0;
const CAPTIONS: f32 = 84.0;

#[derive(Default)]
pub struct PlayerMap {
    pub markers: Markers,
    chart: Chart,
    /// Whether it has been put round the player since it was opened.
    is_centred: bool,
}

impl PlayerMap {
    /// Says whether the player has closed it.
    pub(super) fn show(&mut self, ui: &mut Ui, terrain: &Arc<Terrain>, inputs: &PanelInputs) -> bool {
        let room = ui.ctx().content_rect().size() - vec2(2.0 * MARGIN, 2.0 * MARGIN + CAPTIONS);
        let room = room.max(vec2(16.0, 16.0));
        ui.set_width(room.x);
        let is_closed = ui.horizontal(|ui| self.show_buttons(ui)).inner;
        let (_, response) = ui.allocate_exact_size(room, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Map of the land"));
        self.show_land(ui, &response, terrain, inputs);
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.chart.show_coverage(ui);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.chart.show_key(ui, terrain));
            });
        });
        is_closed
    }

    /// Call it on every frame that does not show it.
    pub(super) fn rest(&mut self) {
        self.is_centred = false;
        self.chart.rest();
    }

    fn show_buttons(&mut self, ui: &mut Ui) -> bool {
        ui.label(RichText::new("Map").size(22.0).color(theme::ACCENT));
        let buttons = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let is_closed = ui.add(Button::new("Close").fill(theme::CHOSEN)).clicked();
            self.is_centred &= !ui.button("Centre on me").clicked();
            if ui.add_enabled(!self.markers.is_empty(), Button::new("Clear markers")).clicked() {
                self.markers.clear();
            }
            let advice = RichText::new("Click to set a marker, or to remove one. Drag and scroll to look.").size(13.0);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(advice.color(theme::FAINT)).truncate());
            });
            is_closed
        });
        buttons.inner
    }

    fn show_land(&mut self, ui: &Ui, response: &Response, terrain: &Arc<Terrain>, inputs: &PanelInputs) {
        let space = terrain.space();
        let plane = Plane::Map(space);
        let is_new = self.chart.plane() != Some(plane);
        if !std::mem::replace(&mut self.is_centred, true) || is_new {
            self.chart.centre(plane, inputs.eye, response.rect);
        }
        if is_new {
            self.chart.zoom_in(FIRST_SCALE, inputs.eye);
        }
        let place = self.chart.show(ui, response, terrain, &Subject::Land, [inputs.eye, inputs.look]);
        if let Some((place, pointer)) = place.zip(response.hover_pos()).filter(|_| response.clicked())
            && !self.markers.remove_at(&self.chart, pointer)
        {
            let site = self.chart.site_at(pointer).map(|site| (site.foot, text::one_of(&site.kind)));
            let landmark = || self.chart.landmark_at(terrain, pointer).map(|it| (it.foot, theme::title(&it.name)));
            let (foot, name) = site.or_else(landmark).unzip();
            self.markers.add(foot.unwrap_or(plane.point(place).foot), name);
        }
        let painter = ui.painter_at(response.rect);
        hud::draw_on_map(&painter, &self.chart, &inputs.status.moment.widgets);
        self.markers.draw(&painter, &self.chart);
    }
}

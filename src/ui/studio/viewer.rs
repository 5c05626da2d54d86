//! The part of the window that the dock leaves free. It shows the world, the map or a cross-section.

use super::StudioInputs;
use super::chart::{Chart, Plane, Subject, compass};
use super::probe::{ProbeTarget, Prober};
use super::worker::{ByAddress, Worker};
use crate::render::Camera;
use crate::terrain::Terrain;
use crate::ui::{Command, theme};
use egui::{Align2, Color32, FontId, Pos2, Response, Stroke, Ui, vec2};
use glam::{DVec2, DVec3, Vec2};
use std::sync::Arc;

/// How high over the ground a traveller arrives, in metres.
const LANDING: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ViewMode {
    #[default]
    World,
    Map,
    Section,
}

#[derive(Default)]
pub struct Viewer {
    pub mode: ViewMode,
    pub subject: Subject,
    map: Chart,
    section: Chart,
    /// The compass bearing of the section's right, in degrees.
    bearing: f64,
    /// Whether the chart is to be centred on the player.
    is_stale: bool,
    /// Finds where to land.
    landing_finder: Worker<(ByAddress<Terrain>, DVec3), (DVec3, bool)>,
}

impl Viewer {
    /// A section cuts across the player's view, so that its left and right are theirs.
    pub fn turn_to(&mut self, mode: ViewMode, inputs: &StudioInputs) {
        self.mode = mode;
        self.is_stale = true;
        if let Some((terrain, camera)) = inputs.world() {
            let [east, north] = compass(terrain.space(), camera.eye).map(|way| way.dot(camera.forward));
            self.bearing = (east.atan2(north).to_degrees() + 90.0).round().rem_euclid(360.0);
        }
    }

    pub fn chart(&self) -> Option<&Chart> {
        match self.mode {
            ViewMode::World => None,
            ViewMode::Map => Some(&self.map),
            ViewMode::Section => Some(&self.section),
        }
    }

    /// The chart's own controls, for under its legend.
    pub fn show_controls(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        ui.spacing_mut().interact_size.y = 25.0;
        ui.horizontal(|ui| {
            self.is_stale |= ui.button("Centre on me").clicked();
            if self.mode == ViewMode::Section {
                let dial = ui.add(egui::DragValue::new(&mut self.bearing).max_decimals(0).suffix("°"));
                self.is_stale |= dial.on_hover_text("The bearing of the cut, to its right. Drag to turn it.").changed();
                self.bearing = self.bearing.rem_euclid(360.0);
            }
        });
    }

    /// Fills `response`, and says whether a place was pinned. `is_probing` is whether the probe's panel is open.
    pub fn show(
        &mut self,
        ui: &Ui,
        response: &Response,
        inputs: &StudioInputs,
        (prober, is_probing): (&mut Prober, bool),
        commands: &mut Vec<Command>,
    ) -> bool {
        let Some((terrain, camera)) = inputs.world() else { return false };
        if let Some((feet, flying)) = self.landing_finder.answer() {
            commands.push(Command::Travel { feet, flying });
            self.mode = ViewMode::World;
        }
        let (aim, pins, readout) = match self.mode {
            ViewMode::World => (
                look_about(ui, response, camera, commands),
                response.clicked(),
                prober.summary().filter(|_| !is_probing),
            ),
            _ => {
                let (aim, readout) = self.show_chart(ui, response, terrain, camera).unzip();
                (aim, response.secondary_clicked(), readout.flatten())
            }
        };
        prober.pin = if pins { aim } else { prober.pin.filter(|_| is_probing) };
        prober.aim(
            ui.ctx(),
            terrain,
            aim.filter(|_| !response.dragged() && (is_probing || self.mode == ViewMode::World)),
        );
        if let Some(probe) = prober.found.as_ref().filter(|_| prober.pin.is_some()) {
            let point =
                self.chart().map_or_else(|| project(camera, response, probe.at), |chart| chart.point_of(probe.at));
            point.iter().for_each(|&point| draw_pin(ui, point));
        }
        if let Some((text, pointer)) = readout.zip(response.hover_pos()).filter(|_| !response.dragged()) {
            draw_readout(ui, response, pointer, text);
        }
        pins
    }

    fn show_chart(
        &mut self,
        ui: &Ui,
        response: &Response,
        terrain: &Arc<Terrain>,
        camera: &Camera,
    ) -> Option<(ProbeTarget, Option<String>)> {
        let space = terrain.space();
        let (chart, plane) = match self.mode {
            ViewMode::Section => (&mut self.section, Plane::section(space, camera.eye, self.bearing)),
            _ => (&mut self.map, Plane::Map(space)),
        };
        let fits = |(Plane::Map(old) | Plane::Section { space: old, .. })| old == space;
        if std::mem::take(&mut self.is_stale) || !chart.plane().is_some_and(fits) {
            chart.centre(plane, camera.eye, response.rect);
        }
        let place = chart.show(ui, response, terrain, &self.subject, camera)?;
        let point = chart.plane()?.point(place);
        let is_map = self.mode == ViewMode::Map;
        if response.clicked() {
            // From a map, the altitude is kept only where there is no ground.
            let target =
                space.position(if is_map { point.with_altitude(space.point(camera.eye).altitude) } else { point });
            self.landing_finder.forget();
            self.landing_finder.ask(
                ui.ctx(),
                (ByAddress(terrain.clone()), target),
                match is_map {
                    true => |(terrain, target), reply| reply.send(landing(terrain, *target)),
                    false => |(_, target), reply| reply.send((*target, true)),
                },
            );
        }
        Some((if is_map { ProbeTarget::Top(point) } else { ProbeTarget::At(point) }, chart.read(place)))
    }
}

/// Where the feet go to arrive over or under a position, and whether the player must fly there.
fn landing(terrain: &Terrain, target: DVec3) -> (DVec3, bool) {
    let space = terrain.space();
    let point = terrain.space().point(target);
    let tops = terrain
        .query()
        .surface(point)
        .map(|hit| hit.altitude)
        .into_iter()
        .chain(terrain.query().water_level(point).map(f64::from));
    tops.reduce(f64::max).map_or((target, true), |top| (space.position(point.with_altitude(top + LANDING)), false))
}

/// Dragging turns the view. It returns what the pointer is on.
fn look_about(ui: &Ui, response: &Response, camera: &Camera, commands: &mut Vec<Command>) -> Option<ProbeTarget> {
    let half = response.rect.size() / 2.0;
    let drag = response.drag_delta();
    if drag != egui::Vec2::ZERO {
        let degrees = f64::from(camera.field_of_view / half.y);
        commands.push(Command::Turn(DVec2::new(drag.x.into(), drag.y.into()) * degrees));
    }
    let offset = (response.hover_pos()? - response.rect.center()) / half.y;
    let wheel = ui.input(|input| input.smooth_scroll_delta.y);
    commands.extend((wheel != 0.0).then(|| Command::Zoom(f64::from(wheel) / 40.0)));
    Some(ProbeTarget::Ray { eye: camera.eye, direction: camera.ray(Vec2::new(offset.x, -offset.y)) })
}

fn project(camera: &Camera, response: &Response, position: DVec3) -> Option<Pos2> {
    camera
        .project(position)
        .map(|offset| response.rect.center() + vec2(offset.x, -offset.y) * response.rect.height() / 2.0)
}

fn draw_pin(ui: &Ui, point: Pos2) {
    ui.painter().circle_stroke(point, 8.0, Stroke::new(4.0, Color32::from_black_alpha(130)));
    ui.painter().circle_stroke(point, 8.0, Stroke::new(2.0, Color32::WHITE));
    ui.painter().circle_filled(point, 2.0, Color32::WHITE);
}

fn draw_readout(ui: &Ui, response: &Response, pointer: Pos2, text: String) {
    let label = ui.painter().layout_no_wrap(text, FontId::proportional(13.5), theme::TEXT);
    let fits = pointer.x + label.size().x + 30.0 < response.rect.right();
    let (align, aside) = if fits { (Align2::LEFT_TOP, 20.0) } else { (Align2::RIGHT_TOP, -14.0) };
    let rect = align.anchor_size(pointer + vec2(aside, 18.0), label.size());
    ui.painter().rect_filled(rect.expand2(vec2(7.0, 4.0)), 6, theme::PANEL.gamma_multiply(0.85));
    ui.painter().galley(rect.min, label, theme::TEXT);
}

//! The markers that mods put on places. One that is out of view stands at the window's edge, with an arrow towards it.

use super::{color, plain};
use crate::grid::Space;
use crate::render::Camera;
use crate::sim::Widget;
use crate::ui::chart::{Chart, draw_arrow};
use crate::ui::{hotbar, text, theme};
use egui::{Align, Color32, Painter, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2};
use glam::DVec3;

// In points.
/// From a diamond's middle to its corners.
const RADIUS: f32 = 8.0;
/// How near the window's edge a marker comes.
const MARGIN: f32 = 26.0;
const LABEL_WIDTH: f32 = 190.0;

/// Paints them over all of the window, under the panels.
pub fn show_waypoints(ui: &Ui, widgets: &[(String, Widget)], camera: &Camera, space: Space) {
    let screen = ui.ctx().content_rect();
    let room = Rect::from_min_max(screen.min + Vec2::splat(MARGIN), screen.max - vec2(MARGIN, MARGIN + hotbar::HEIGHT));
    if !room.contains(screen.center()) {
        return;
    }
    let mut waypoints: Vec<_> = widgets.iter().filter_map(|(id, widget)| Some((id, widget, widget.at?))).collect();
    waypoints.sort_by(|a, b| a.2.distance(camera.eye).total_cmp(&b.2.distance(camera.eye)));
    let painter = ui.painter();
    let mut labels: Vec<Rect> = Vec::new();
    for (id, widget, at) in waypoints {
        let color = color(widget, theme::WARNING);
        let (point, way) = place(camera, screen, room, beacon(space, camera.eye, at));
        match way {
            Some(way) => {
                draw_arrow(painter, point - way * 0.5, way, RADIUS + 6.0, theme::WELL);
                draw_arrow(painter, point, way, RADIUS + 2.5, color);
            }
            None => draw_diamond(painter, point, color),
        }
        let distance = text::length(distance(space, camera.eye, at));
        let mut job = plain(widget.text.as_deref().unwrap_or_default(), 15.0, theme::TEXT, LABEL_WIDTH, 2);
        job.halign = Align::Center;
        let name = painter.layout_job(job);
        let name_size = if widget.text.is_some() { name.size() } else { Vec2::ZERO };
        let metres = painter.layout_job(plain(&distance, 13.0, color, LABEL_WIDTH, 1));
        let size = vec2(name_size.x.max(metres.size().x), name_size.y + metres.size().y) + vec2(14.0, 6.0);
        // It stands under a diamond, and on the inner side of an arrow.
        let side = way.map_or(Vec2::DOWN, |way| -way / way.abs().max_elem());
        let centre = point + side * (size / 2.0 + Vec2::splat(RADIUS + 6.0));
        let label = Rect::from_center_size(centre.max(screen.min + size / 2.0).min(screen.max - size / 2.0), size);
        // Where two would overlap, the nearer place keeps its label.
        if labels.iter().any(|other| other.intersects(label)) {
            continue;
        }
        labels.push(label);
        painter.rect_filled(label, 6, theme::chip().fill);
        let top = label.center_top() + vec2(0.0, 3.0);
        painter.galley(top, name, theme::TEXT);
        painter.galley(top + vec2(-metres.size().x / 2.0, name_size.y), metres, color);
        let words = widget.text.as_ref().map_or(distance.clone(), |name| format!("{name}, {distance}"));
        let response = ui.interact(label, egui::Id::unique(("waypoint", id)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &words));
    }
}

pub fn draw_on_map(painter: &Painter, chart: &Chart, widgets: &[(String, Widget)]) {
    for (_, widget) in widgets {
        let Some(point) = widget.at.and_then(|at| chart.point_of(at)) else { continue };
        draw_diamond(painter, point, color(widget, theme::WARNING));
        if let Some(text) = &widget.text {
            let name = painter.layout_job(plain(text, 13.0, theme::TEXT, LABEL_WIDTH, 1));
            let label = Rect::from_center_size(point - vec2(0.0, RADIUS + 13.0), name.size());
            painter.rect_filled(label.expand2(vec2(5.0, 2.0)), 5, theme::chip().fill);
            painter.galley(label.min, name, theme::TEXT);
        }
    }
}

fn draw_diamond(painter: &Painter, at: Pos2, color: Color32) {
    let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| at + way * RADIUS);
    painter.add(Shape::convex_polygon(corners.into(), color, Stroke::new(1.5, theme::WELL)));
    painter.circle_filled(at, 2.0, theme::WELL);
}

/// The metres to a place: over the surface, and not through a globe.
fn distance(space: Space, eye: DVec3, at: DVec3) -> f64 {
    let [from, to] = [eye, at].map(|position| space.point(position));
    space.arc(from.foot.distance(to.foot)).hypot(to.altitude - from.altitude)
}

/// Where to show a place. One that is far round a globe would lie under the feet, so it is lifted to the horizon.
fn beacon(space: Space, eye: DVec3, at: DVec3) -> DVec3 {
    let up = space.up(eye);
    let is_far_round = up.dot(space.up(at)) < 0.9 && !space.is_in_orbit(eye);
    if is_far_round { at + up * (eye - at).dot(up).max(0.0) } else { at }
}

/// A position's point of the screen. If that is not within `room`, it is the point of its edge that lies that way, with the
/// unit vector outwards.
fn place(camera: &Camera, screen: Rect, room: Rect, at: DVec3) -> (Pos2, Option<Vec2>) {
    let seen = camera.project(at).map(|point| screen.center() + vec2(point.x, -point.y) * screen.height() / 2.0);
    if let Some(point) = seen.filter(|&point| room.contains(point)) {
        return (point, None);
    }
    let way = seen.map_or_else(
        // What is behind is reached by turning round, so it keeps to the sides.
        || if (at - camera.eye).dot(camera.forward.cross(camera.up)) < 0.0 { Vec2::LEFT } else { Vec2::RIGHT },
        |point| (point - screen.center()).normalized(),
    );
    let reach = |way: f32, middle: f32, range: egui::Rangef| {
        if way < 0.0 { middle - range.min } else { range.max - middle }.max(0.0) / way.abs().max(1e-6)
    };
    let middle = screen.center();
    let length = reach(way.x, middle.x, room.x_range()).min(reach(way.y, middle.y, room.y_range()));
    (middle + way * length, Some(way))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_across_a_globe_is_measured_over_the_surface_and_shown_on_the_horizon() {
        let space = Space::Globe { radius: 400.0 };
        let [eye, at] = [[0.0, 0.0], [0.0, 120.0]].map(|place| space.position(space.locate(place)));
        assert_eq!(distance(space, eye, at).round(), 838.0);
        assert!((beacon(space, eye, at) - eye).normalize().distance(DVec3::X) < 1e-9);
    }
}

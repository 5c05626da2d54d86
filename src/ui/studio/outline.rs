//! The world's definitions in the order that they apply, each with its switches.

use super::rows::{heading, link, location_label, row, short_name};
use crate::blueprint::{Definition, Kind};
use crate::lua::Request;
use crate::source::Place;
use crate::ui::theme;
use egui::{Button, RichText, Role, Ui, WidgetInfo};
use std::collections::BTreeSet;

/// The most definitions of a kind that are listed.
const MOST: usize = 200;

/// Its switches change `request`.
pub fn show(ui: &mut Ui, outline: &[Definition], request: &mut Request, go_to: &mut Option<Place>) {
    if super::is_muting(request) {
        if ui.button("Bring everything back").clicked() {
            request.muted.clear();
            request.solo.clear();
        }
    } else if outline.iter().any(|definition| definition.kind.can_mute()) {
        ui.weak("In the order that they apply. Mute one, or show it alone, to see what it does.");
    } else {
        ui.weak("Layers, biomes, rivers, paths, paints and scatter appear here as the mods define them.");
    }
    for kind in Kind::ALL {
        let Some(title) = kind.info().outline_title else { continue };
        let definitions: Vec<_> = outline.iter().filter(|definition| definition.kind == kind).collect();
        if !definitions.is_empty() {
            heading(ui, title, "");
        }
        for definition in definitions.iter().take(MOST) {
            let switches = |ui: &mut Ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                switch(ui, "Alone", &mut request.solo, definition)
                    .on_hover_text(format!("Leave out every other {kind}"));
                switch(ui, "Mute", &mut request.muted, definition)
                    .on_hover_text("Leave it out. The file is not changed.");
            };
            row(ui, switches, |ui| name(ui, definition, go_to));
        }
        if definitions.len() > MOST {
            ui.weak(format!("and {} more", definitions.len() - MOST));
        }
    }
}

fn name(ui: &mut Ui, definition: &Definition, go_to: &mut Option<Place>) {
    ui.spacing_mut().item_spacing.x = 6.0;
    let name = RichText::new(short_name(&definition.name));
    link(
        ui,
        if definition.muted { name.strikethrough().color(theme::FAINT) } else { name },
        Some(&definition.place),
        go_to,
    );
    match definition.overrides.last() {
        Some(place) => link(ui, RichText::new("overridden").size(11.0).color(theme::WARNING), Some(place), go_to),
        None => link(ui, location_label(&definition.place), Some(&definition.place), go_to),
    };
}

fn switch(ui: &mut Ui, label: &str, chosen: &mut BTreeSet<(Kind, String)>, definition: &Definition) -> egui::Response {
    let key = (definition.kind, definition.name.clone());
    let is_on = chosen.contains(&key);
    ui.spacing_mut().button_padding = [5.0, 1.0].into();
    let text = RichText::new(label).size(11.5).color(if is_on { theme::TEXT } else { theme::FAINT });
    let response = ui.add(Button::new(text).small().selected(is_on));
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_on, format!("{label} {} {}", key.0, key.1)));
    if response.clicked() && !chosen.remove(&key) {
        chosen.insert(key);
    }
    response
}

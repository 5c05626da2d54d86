//! The mods' settings as controls, with their warnings and their log, under the controls for the sky.

use super::{Command, excerpt, theme, weather};
use crate::blueprint::split_name;
use crate::live::Status;
use crate::lua::{Setting, SettingValue};
use crate::source::harmless;
use egui::{ComboBox, DragValue, Label, RichText, ScrollArea, Slider, SliderClamping, TextEdit, TextStyle, Ui};
use glam::DVec3;

pub(super) const WIDTH: f32 = 270.0;

/// `height` is the room that it has, in points.
pub(super) fn show(ui: &mut Ui, height: f32, status: &Status, eye: DVec3, commands: &mut Vec<Command>) {
    ui.set_width(WIDTH);
    if let Some(terrain) = &status.terrain {
        weather::show(ui, &status.moment, &terrain.blueprint().world, eye, commands);
    }
    let height = height - ui.min_rect().height();
    theme::caption(ui, "Settings");
    if status.settings.is_empty() {
        ui.weak("Each loam.setting of a mod appears here.");
    }
    ScrollArea::vertical().id_salt("settings").max_height(height * 0.62).show(ui, |ui| {
        let owner = |index: usize| split_name(&status.settings[index].name).0.unwrap_or_default();
        for (index, setting) in status.settings.iter().enumerate() {
            if index > 0 && owner(index) != owner(index - 1) {
                theme::caption(ui, &harmless(owner(index)));
            }
            let changed = ui.push_id(&setting.name, |ui| row(ui, setting)).inner;
            commands.extend(changed.map(|value| Command::Set(setting.name.clone(), value)));
        }
        for warning in &status.warnings {
            let text = RichText::new(harmless(&warning.to_string())).small().color(theme::WARNING);
            ui.label(text).on_hover_ui(|ui| _ = ui.monospace(excerpt::fitted(ui, &warning.render(false))));
        }
    });
    ui.separator();
    theme::caption(ui, "Log");
    if status.log.is_empty() {
        ui.weak("What mods print appears here.");
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    let scroll = ScrollArea::vertical().id_salt("log").max_height(height * 0.38 - 80.0).stick_to_bottom(true);
    scroll.auto_shrink([false, true]).show_rows(
        ui,
        ui.text_style_height(&TextStyle::Monospace),
        status.log.len(),
        |ui, rows| {
            for line in status.log.range(rows) {
                ui.add(Label::new(RichText::new(&line.text).monospace()).truncate());
            }
        },
    );
}

/// The setting's new value if the player changed it, which is `None` for its default.
fn row(ui: &mut Ui, setting: &Setting) -> Option<Option<SettingValue>> {
    let heading = ui.horizontal(|ui| {
        let about = setting.description.as_ref().map_or(String::new(), |text| format!("{text}\n"));
        let label = ui.label(theme::title(&setting.name));
        let label = label.on_hover_text(harmless(&format!("{about}{}, {}", setting.name, setting.place)));
        let reset = |ui: &mut Ui| setting.value != setting.default && ui.small_button("Reset").clicked();
        (label.id, ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), reset).inner)
    });
    let (label, reset) = heading.inner;
    let mut value = setting.value.clone();
    ui.add_space(-4.0);
    control(ui, setting, &mut value).labelled_by(label);
    if reset { Some(None) } else { (value != setting.value).then_some(Some(value)) }
}

fn control(ui: &mut Ui, setting: &Setting, value: &mut SettingValue) -> egui::Response {
    let text = |value: &SettingValue| harmless(&value.to_string()).into_owned();
    if !setting.choices.is_empty() {
        let choices = ComboBox::from_id_salt("choices").width(WIDTH - 16.0).selected_text(text(value));
        let list = |ui: &mut Ui| {
            setting.choices.iter().for_each(|choice| _ = ui.selectable_value(value, choice.clone(), text(choice)));
        };
        return choices.show_ui(ui, list).response;
    }
    match value {
        SettingValue::Boolean(on) => {
            let word = if *on { "On" } else { "Off" };
            ui.checkbox(on, word)
        }
        SettingValue::Text(text) => ui.add(TextEdit::singleline(text).desired_width(WIDTH - 24.0)),
        SettingValue::Number(number) => {
            let min = setting.min.unwrap_or(f64::MIN);
            let max = setting.max.unwrap_or(f64::MAX);
            ui.spacing_mut().slider_width = WIDTH - 84.0;
            if (max - min) < 1e15 {
                // Merely showing a value must not round it to the step.
                let slider = Slider::new(number, min..=max).clamping(SliderClamping::Edits);
                let slider = slider.logarithmic(min > 0.0 && max >= 1000.0 * min);
                return ui.add(slider.step_by(setting.step.unwrap_or(0.0)).min_decimals(0));
            }
            let speed = setting.step.map_or(number.abs().max(1.0) / 200.0, |step| step / 4.0);
            let response = ui.add(DragValue::new(number).speed(speed).range(min..=max).clamp_existing_to_range(false));
            if let Some(step) = setting.step.filter(|&step| step > 0.0 && response.changed()) {
                *number = ((*number / step).round() * step).clamp(min, max);
            }
            response
        }
    }
}

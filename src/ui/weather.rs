//! The controls for the hour and the weather.

use super::{Command, settings::WIDTH, theme};
use crate::blueprint::{Weather, WorldConfig};
use crate::sim::Moment;
use egui::{CollapsingHeader, Grid, RichText, Slider, SliderClamping, Ui};
use glam::DVec3;

const PRESETS: [(&str, Weather); 5] = [
    ("Clear", Weather { rain: 0.0, snow: 0.0, wind: 0.25, fog: 0.0 }),
    ("Rain", Weather { rain: 0.5, snow: 0.0, wind: 0.35, fog: 0.0 }),
    ("Storm", Weather { rain: 1.0, snow: 0.0, wind: 0.9, fog: 0.15 }),
    ("Snow", Weather { rain: 0.0, snow: 0.6, wind: 0.15, fog: 0.0 }),
    ("Fog", Weather { rain: 0.0, snow: 0.0, wind: 0.05, fog: 0.7 }),
];

/// The hour that it shows is the local one at the `eye`.
pub(super) fn show(ui: &mut Ui, moment: &Moment, world: &WorldConfig, eye: DVec3, commands: &mut Vec<Command>) {
    let title = RichText::new("TIME AND WEATHER").small().color(theme::FAINT).extra_letter_spacing(1.0);
    CollapsingHeader::new(title).show_unindented(ui, |ui| {
        let ahead = world.space.hours_ahead(eye);
        let mut hour = (moment.hour + ahead).rem_euclid(24.0);
        let mut weather = moment.weather;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().button_padding.x = 8.0;
            PRESETS.iter().for_each(|&(name, preset)| _ = ui.selectable_value(&mut weather, preset, name));
        });
        ui.spacing_mut().slider_width = WIDTH - 116.0;
        Grid::new("weather").spacing([8.0, 4.0]).show(ui, |ui| {
            // 24:00 would be shown as 0:00, at the slider's other end.
            let slider =
                Slider::new(&mut hour, 0.0..=23.99).custom_formatter(|hour, _| clock(hour)).custom_parser(hours);
            if row(ui, "Hour", slider) {
                commands.push(Command::SetHour((hour - ahead).rem_euclid(24.0)));
            }
            let Weather { rain, snow, wind, fog } = &mut weather;
            for (name, amount) in [("Rain", rain), ("Snow", snow), ("Wind", wind), ("Fog", fog)] {
                row(ui, name, Slider::new(amount, 0.0..=1.0).fixed_decimals(2));
            }
        });
        if weather != moment.weather {
            commands.push(Command::SetWeather(Some(weather)));
        }
        if moment.weather != world.sky.weather && ui.small_button("Back to this world's weather").clicked() {
            commands.push(Command::SetWeather(None));
        }
    });
    ui.separator();
}

/// Says whether the player moved it.
fn row(ui: &mut Ui, name: &str, slider: Slider) -> bool {
    let label = ui.label(name);
    let response = ui.add(slider.clamping(SliderClamping::Edits)).labelled_by(label.id);
    ui.end_row();
    response.changed()
}

/// `17:05`.
fn clock(hour: f64) -> String {
    let minutes = (hour * 60.0).round() as u32;
    format!("{}:{:02}", minutes / 60 % 24, minutes % 60)
}

/// From `17:30` or `17.5`.
fn hours(text: &str) -> Option<f64> {
    let (hour, minutes) = text.split_once(':').unwrap_or((text, "0"));
    Some(hour.trim().parse::<f64>().ok()? + minutes.trim().parse::<f64>().ok()? / 60.0).filter(|hour| hour.is_finite())
}

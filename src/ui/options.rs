//! The menu's page of options. It shows the values in force, wherever they came from.

use super::Preferences;
use crate::blueprint::WorldConfig;
use crate::stream::Quality;
use egui::{Grid, Slider, SliderClamping, Ui};

/// What this run has besides the preferences.
#[derive(Default)]
pub struct RunOptions {
    /// `--view` and `--quality`. Each outranks its preference, until the player chooses that anew.
    pub view: Option<f64>,
    pub quality: Option<Quality>,
    /// Whether the adapter draws in software, which decides what automatic quality comes to.
    pub is_software: bool,
    /// How far the world asks to be seen, in metres, once it has loaded.
    pub world_view: Option<f64>,
}

impl RunOptions {
    /// How far one sees, in metres.
    pub fn view(&self, preferences: &Preferences) -> f64 {
        self.view.or(preferences.chosen_view()).unwrap_or_else(|| self.automatic_view())
    }

    /// The world's own distance, or no more than the usual one on a software adapter.
    fn automatic_view(&self) -> f64 {
        let view = self.world_view.unwrap_or(WorldConfig::USUAL_VIEW);
        if self.is_software { view.min(WorldConfig::USUAL_VIEW) } else { view }
    }

    /// `None` is automatic.
    pub fn quality(&self, preferences: &Preferences) -> Option<Quality> {
        self.quality.or(preferences.quality)
    }
}

pub(super) fn show(ui: &mut Ui, preferences: &mut Preferences, run: &mut RunOptions) {
    ui.spacing_mut().slider_width = (ui.available_width() - 260.0).max(60.0);
    ui.add_space(6.0);
    Grid::new("options").spacing([24.0, 14.0]).show(ui, |ui| {
        ui.label("Quality");
        ui.vertical(|ui| quality(ui, preferences, run));
        ui.end_row();
        let label = ui.label("View distance");
        ui.vertical(|ui| view(ui, label.id, preferences, run));
        ui.end_row();
        let Preferences { field_of_view, sensitivity, .. } = preferences;
        for (name, slider) in [
            ("Field of view", Slider::new(field_of_view, Preferences::FIELD_OF_VIEW).max_decimals(0).suffix("°")),
            ("Mouse sensitivity", Slider::new(sensitivity, Preferences::SENSITIVITY).logarithmic(true).max_decimals(2)),
        ] {
            let label = ui.label(name);
            ui.add(slider.clamping(SliderClamping::Edits)).labelled_by(label.id);
            ui.end_row();
        }
        ui.label("Size of panels");
        ui.horizontal(|ui| panel_scale(ui, &mut preferences.panel_scale));
        ui.end_row();
    });
    ui.add_space(10.0);
    ui.checkbox(&mut preferences.invert_mouse, "Invert the mouse's up and down");
    ui.checkbox(&mut preferences.show_overlay, "Show position and timings");
}

fn quality(ui: &mut Ui, preferences: &mut Preferences, run: &mut RunOptions) {
    ui.horizontal(|ui| {
        for (quality, name) in [
            (None, "Automatic"),
            (Some(Quality::Low), "Low"),
            (Some(Quality::Medium), "Medium"),
            (Some(Quality::High), "High"),
        ] {
            if ui.selectable_label(run.quality(preferences) == quality, name).clicked() {
                preferences.quality = quality;
                run.quality = None;
            }
        }
    });
    if run.quality.is_some() {
        note(ui, "From --quality, for this run.");
    }
    let automatic = match run.is_software {
        true => "Automatic is medium land with low lighting, on this software adapter.",
        false => "Automatic is medium, on this adapter.",
    };
    note(ui, automatic);
}

fn view(ui: &mut Ui, label: egui::Id, preferences: &mut Preferences, run: &mut RunOptions) {
    let mut view = run.view(preferences);
    let slider = Slider::new(&mut view, Preferences::VIEW).logarithmic(true).max_decimals(0).suffix(" m");
    if ui.add(slider.clamping(SliderClamping::Edits)).labelled_by(label).changed() {
        preferences.choose_view(Some(view));
        run.view = None;
    }
    if run.view.is_some() {
        note(ui, "From --view, for this run.");
    } else if preferences.chosen_view().is_none() {
        note(ui, "As this world asks.");
    } else if ui.small_button("Let each world choose").clicked() {
        preferences.choose_view(None);
    }
}

/// Buttons, because a slider would grow away from under the pointer that drags it. A size that was written into the
/// preferences' file gets one too.
fn panel_scale(ui: &mut Ui, chosen: &mut f64) {
    let mut scales = vec![0.75, 1.0, 1.25, 1.5, 2.0, *chosen];
    scales.sort_by(f64::total_cmp);
    scales.dedup();
    for scale in scales {
        ui.selectable_value(chosen, scale, format!("{:.0}%", scale * 100.0));
    }
}

fn note(ui: &mut Ui, text: &str) {
    ui.label(egui::RichText::new(text).small().weak());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flag_outranks_the_player_who_outranks_the_world() {
        let mut preferences = Preferences::default();
        let mut run = RunOptions { world_view: Some(32_000.0), ..RunOptions::default() };
        assert_eq!(run.view(&preferences), 32_000.0);
        run.is_software = true;
        assert_eq!(run.view(&preferences), 2000.0);
        run.is_software = false;
        preferences.choose_view(Some(2000.0));
        assert_eq!(run.view(&preferences).round(), 2000.0);
        run.view = Some(300.0);
        assert_eq!(run.view(&preferences), 300.0);
    }
}

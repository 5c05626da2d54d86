//! The pause menu, with its pages of options and keys.

use super::keys::ACTIONS;
use super::worlds::Worlds;
use super::{Action, Command, Keys, Preferences, theme};
use crate::stream::Quality;
use egui::{Align, Button, Grid, Layout, RichText, ScrollArea, Slider, SliderClamping, Ui};

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Worlds,
    Options,
    Keys,
}

#[derive(Default)]
pub struct Menu {
    page: Page,
    pub worlds: Worlds,
    /// The action that gets the next key to be pressed.
    pub rebinding: Option<Action>,
}

impl Menu {
    /// Says whether the player wants to go back to the game.
    pub(super) fn show(&mut self, ui: &mut Ui, preferences: &mut Preferences, commands: &mut Vec<Command>) -> bool {
        let room = ui.ctx().content_rect().size();
        ui.set_width((room.x - 64.0).clamp(200.0, 600.0));
        let top = ui.horizontal(|ui| {
            ui.label(RichText::new("Loam").size(28.0).color(theme::ACCENT));
            ui.add_space(12.0);
            for (page, name) in [(Page::Worlds, "Worlds"), (Page::Options, "Options"), (Page::Keys, "Keys")] {
                ui.selectable_value(&mut self.page, page, name);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                commands.extend(ui.button("Save and quit").clicked().then_some(Command::Quit));
                ui.add(Button::new("Resume").fill(theme::CHOSEN)).clicked()
            })
        });
        ui.separator();
        let height = (room.y - 130.0).clamp(60.0, 430.0);
        let page = ScrollArea::vertical().id_salt(self.page as u8).auto_shrink(false);
        page.min_scrolled_height(height).max_height(height).show(ui, |ui| match self.page {
            Page::Worlds => self.worlds.show(ui, commands),
            Page::Options => options(ui, preferences),
            Page::Keys => self.keys(ui, &mut preferences.keys),
        });
        self.rebinding = self.rebinding.filter(|_| self.page == Page::Keys);
        top.inner.inner
    }

    fn keys(&mut self, ui: &mut Ui, keys: &mut Keys) {
        let half = ACTIONS.len().div_ceil(2);
        Grid::new("keys").spacing([16.0, 3.0]).show(ui, |ui| {
            for row in 0..half {
                for &(action, description, _) in ACTIONS.iter().skip(row).step_by(half) {
                    let label = ui.label(description);
                    let waiting = self.rebinding == Some(action);
                    let text = RichText::new(if waiting { "press a key" } else { keys.label(action) }).monospace();
                    let button = Button::new(text).small().selected(waiting).min_size([104.0, 20.0].into());
                    if ui.add(button).labelled_by(label.id).clicked() {
                        self.rebinding = Some(action);
                    }
                }
                ui.end_row();
            }
        });
        ui.horizontal(|ui| {
            if ui.add_enabled(*keys != Keys::default(), Button::new("Reset the keys")).clicked() {
                *keys = Keys::default();
            }
            ui.weak("Digits choose a tool. The middle button takes a material.");
        });
    }
}

fn options(ui: &mut Ui, preferences: &mut Preferences) {
    ui.spacing_mut().slider_width = (ui.available_width() - 260.0).max(60.0);
    ui.add_space(6.0);
    Grid::new("options").spacing([24.0, 14.0]).show(ui, |ui| {
        ui.label("Quality");
        ui.horizontal(|ui| {
            let presets = [(Quality::Low, "Low"), (Quality::Medium, "Medium"), (Quality::High, "High")];
            ui.selectable_value(&mut preferences.quality, None, "Automatic");
            for (quality, name) in presets {
                ui.selectable_value(&mut preferences.quality, Some(quality), name);
            }
        });
        ui.end_row();
        let Preferences { view, field_of_view, sensitivity, .. } = preferences;
        for (name, slider) in [
            ("View distance", Slider::new(view, Preferences::VIEW).logarithmic(true).max_decimals(0).suffix(" m")),
            ("Field of view", Slider::new(field_of_view, Preferences::FIELD_OF_VIEW).max_decimals(0).suffix("°")),
            ("Mouse sensitivity", Slider::new(sensitivity, Preferences::SENSITIVITY).logarithmic(true).max_decimals(2)),
        ] {
            let label = ui.label(name);
            ui.add(slider.clamping(SliderClamping::Edits)).labelled_by(label.id);
            ui.end_row();
        }
        // Buttons, because a slider would grow away from under the pointer that drags it.
        ui.label("Size of panels");
        ui.horizontal(|ui| {
            for scale in [0.75, 1.0, 1.25, 1.5, 2.0] {
                ui.selectable_value(&mut preferences.panel_scale, scale, format!("{}%", scale * 100.0));
            }
        });
        ui.end_row();
    });
    ui.add_space(10.0);
    ui.checkbox(&mut preferences.invert_mouse, "Invert the mouse's up and down");
    ui.checkbox(&mut preferences.show_overlay, "Show position and timings");
}

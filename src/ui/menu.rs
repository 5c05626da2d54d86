//! The pause menu, with its pages of options and keys.

use super::keys::ACTIONS;
use super::worlds::Worlds;
use super::{Action, Command, KeyboardLayout, Keys, Preferences, RunOptions, options, theme};
use egui::{Align, Button, Grid, Layout, RichText, ScrollArea, Ui};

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
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        preferences: &mut Preferences,
        run: &mut RunOptions,
        layout: &KeyboardLayout,
        commands: &mut Vec<Command>,
    ) -> bool {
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
            Page::Options => options::show(ui, preferences, run),
            Page::Keys => self.keys(ui, &mut preferences.keys, layout),
        });
        self.rebinding = self.rebinding.filter(|_| self.page == Page::Keys);
        top.inner.inner
    }

    fn keys(&mut self, ui: &mut Ui, keys: &mut Keys, layout: &KeyboardLayout) {
        let half = ACTIONS.len().div_ceil(2);
        Grid::new("keys").spacing([16.0, 3.0]).show(ui, |ui| {
            for row in 0..half {
                for &(action, description, _) in ACTIONS.iter().skip(row).step_by(half) {
                    let label = ui.label(description);
                    let waiting = self.rebinding == Some(action);
                    let text = if waiting { "press a key".into() } else { keys.label(action, layout) };
                    let button = Button::new(RichText::new(text).monospace())
                        .small()
                        .selected(waiting)
                        .min_size([104.0, 20.0].into());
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

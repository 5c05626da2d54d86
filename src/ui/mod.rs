//! Panels. They know nothing of the window: they are given [`PanelInputs`], and answer with [`Command`]s.

mod chart;
mod command;
mod console;
mod escape;
mod excerpt;
mod hand;
mod hotbar;
mod hud;
mod icons;
mod keys;
mod layout;
mod map;
mod menu;
mod notices;
mod options;
mod overlay;
mod picker;
mod preferences;
mod progress;
mod settings;
pub mod studio;
#[cfg(test)]
mod tests;
mod text;
pub mod theme;
mod weather;
mod worker;
mod worlds;

pub use command::Command;
pub use hand::Hand;
pub use keys::{Action, Keys};
pub use layout::KeyboardLayout;
pub use options::RunOptions;
pub use overlay::FrameStats;
pub use preferences::Preferences;
pub use progress::LoadingStage;

use crate::grid::Space;
use crate::live::Status;
use crate::render::Camera;
use crate::terrain::Hit;
use egui::{Align2, Area, Color32, Context, Id, Modal, Rect, Ui, vec2};
use glam::DVec3;
use theme::INSET;

/// What has the mouse and the keyboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// The mouse turns the view and uses the tool.
    Playing,
    /// The mouse is free, and the settings are shown. The keys still move the player.
    #[default]
    Pointing,
    Picker,
    Map,
    Console,
    Menu,
    /// The studio has the whole window. The keys still move the player.
    Studio,
}

/// What the panels are shown.
#[derive(Clone, Copy)]
pub struct PanelInputs<'a> {
    pub status: &'a Status,
    pub frame_stats: &'a FrameStats,
    pub eye: DVec3,
    /// The direction that the eye looks in.
    pub look: DVec3,
    /// The ground under the crosshair, if it is within reach.
    pub aim: Option<&'a Hit>,
    pub orbiting: bool,
    /// What the world is seen through, once there is one.
    pub camera: Option<Camera>,
}

/// Everything that is drawn over the world.
#[derive(Default)]
pub struct Panels {
    pub mode: Mode,
    /// Whether to show only errors while playing.
    pub hidden: bool,
    /// Whether to show the hint of the keys.
    pub hint: bool,
    pub preferences: Preferences,
    pub run: RunOptions,
    pub layout: KeyboardLayout,
    pub overlays: escape::Overlays,
    pub progress: progress::Progress,
    pub toasts: notices::Toasts,
    /// What mods have said.
    pub messages: hud::Messages,
    pub console: console::Console,
    pub menu: menu::Menu,
    pub map: map::PlayerMap,
    /// The mode that the open panel was opened from: playing or pointing.
    beneath: Mode,
}

impl Panels {
    /// Goes into a mode, or if already in it back out. A panel gives the mouse back as it found it.
    pub fn toggle(&mut self, mode: Mode) {
        self.note_beneath();
        self.mode = match mode {
            _ if self.mode != mode => mode,
            Mode::Pointing => Mode::Playing,
            _ => self.beneath,
        };
        self.menu.rebinding = None;
    }

    fn note_beneath(&mut self) {
        if matches!(self.mode, Mode::Playing | Mode::Pointing) {
            self.beneath = self.mode;
        }
    }

    /// What a key does, by its W3C name.
    pub fn action(&self, key: &str) -> Option<Action> {
        self.preferences.keys.action(key, &self.layout)
    }

    /// What is printed on an action's key.
    pub fn key_label(&self, action: Action) -> String {
        self.preferences.keys.label(action, &self.layout)
    }

    /// Call it last in a pass, when all other widgets have had their keys.
    pub fn show(&mut self, ui: &mut Ui, inputs: &PanelInputs) -> Vec<Command> {
        let context = &ui.ctx().clone();
        let mut commands = Vec::new();
        let free = ui.max_rect();
        self.preferences.has_played |= self.mode == Mode::Playing;
        self.note_beneath();
        inputs.status.terrain.iter().for_each(|terrain| self.map.markers.keep_to(terrain.space()));
        if self.mode != Mode::Map {
            self.map.rest();
        }
        self.messages.advance(context);
        if !self.hidden && !matches!(self.mode, Mode::Studio | Mode::Map) {
            if let Some((camera, terrain)) = inputs.camera.zip(inputs.status.terrain.as_ref()) {
                hud::show_waypoints(ui, &inputs.status.moment.widgets, &camera, terrain.space());
            }
            self.show_play(context, free, inputs, &mut commands);
        }
        self.show_messages(context, free, inputs);
        self.show_dialog(context, inputs, &mut commands);
        if self.overlays.end_pass(context) {
            self.escape();
            context.request_repaint();
        }
        commands
    }

    fn escape(&mut self) {
        match self.mode {
            // Esc is pressed there for many things. One press too many must not turn the next click into a dig.
            Mode::Studio => self.mode = Mode::Pointing,
            Mode::Menu | Mode::Picker | Mode::Map => self.toggle(self.mode),
            Mode::Playing | Mode::Pointing | Mode::Console => {}
        }
    }

    fn show_play(&mut self, context: &Context, free: Rect, inputs: &PanelInputs, commands: &mut Vec<Command>) {
        let PanelInputs { status, orbiting, .. } = *inputs;
        let corner = |name: &str, align: Align2, lift: f32| {
            Area::new(Id::unique(name)).anchor(align, -align.to_sign() * INSET - vec2(0.0, lift)).constrain_to(free)
        };
        let widgets = &status.moment.widgets;
        let has_column = self.preferences.show_overlay || widgets.iter().any(|(_, widget)| hud::is_listed(widget));
        let column = has_column.then(|| {
            let area = corner("overlay", Align2::LEFT_TOP, 0.0).interactable(false).show(context, |ui| {
                if self.preferences.show_overlay {
                    theme::chip().show(ui, |ui| overlay::show(ui, inputs));
                }
                hud::show_column(ui, widgets, free.height() - hotbar::HEIGHT - 2.0 * INSET - ui.min_rect().height());
            });
            area.response.rect
        });
        if !self.messages.is_empty() {
            let room = hud::Messages::room(free, column);
            let area = Area::new(Id::unique("said")).fixed_pos(room.min).constrain_to(free).interactable(false);
            area.show(context, |ui| self.messages.show(ui, room.width()));
        }
        if self.mode == Mode::Pointing && free.width() > 2.0 * settings::WIDTH {
            let height = free.height() - hotbar::HEIGHT - 2.0 * INSET;
            let settings =
                |ui: &mut Ui| theme::card().show(ui, |ui| settings::show(ui, height, status, inputs.eye, commands));
            corner("settings", Align2::RIGHT_TOP, 0.0).default_height(height).show(context, settings);
        }
        let Some(blueprint) = status.terrain.as_ref().map(|terrain| terrain.blueprint()) else { return };
        if self.hint && matches!(self.mode, Mode::Playing | Mode::Pointing) && free.height() > 400.0 {
            let on_globe = blueprint.world.space != Space::Flat;
            let hint =
                |ui: &mut Ui| theme::card().show(ui, |ui| notices::hint(ui, |action| self.key_label(action), on_globe));
            let lift = if free.width() < 1500.0 { hotbar::HEIGHT } else { 0.0 };
            corner("hint", Align2::LEFT_BOTTOM, lift).interactable(false).show(context, hint);
        }
        if orbiting {
            let dive = self.key_label(Action::Orbit);
            let text = format!("The mouse turns the globe, the wheel goes nearer, and {dive} dives to the ground.");
            let advice = |ui: &mut Ui| theme::chip().show(ui, |ui| ui.add(egui::Label::new(text).extend()));
            corner("orbit", Align2::CENTER_BOTTOM, 0.0).interactable(false).show(context, advice);
        } else {
            hotbar::crosshair(context, context.content_rect().center());
            if self.mode != Mode::Pointing && !self.map.markers.is_empty() {
                let bearings = |ui: &mut Ui| self.map.markers.show_bearings(ui, inputs.eye, inputs.look);
                corner("markers", Align2::RIGHT_TOP, 0.0).interactable(false).show(context, bearings);
            }
            let turn_key = self.key_label(Action::Turn);
            let use_key = status.moment.usable.then(|| self.key_label(Action::Use));
            let hand = &mut self.preferences.hand;
            if hotbar::show(context, free, hand, &status.tools, blueprint, &turn_key, use_key.as_deref()) {
                self.mode = Mode::Picker;
            }
        }
    }

    fn show_messages(&mut self, context: &Context, free: Rect, PanelInputs { status, .. }: &PanelInputs) {
        // A setting may be the cause of an error, so the message must not cover the settings.
        let beside_settings = self.mode == Mode::Pointing && free.width() > 2.0 * settings::WIDTH;
        let free = if beside_settings { free.with_max_x(free.max.x - settings::WIDTH - 3.0 * INSET) } else { free };
        let width = (free.width() - 4.0 * INSET).clamp(1.0, 620.0);
        let middle = |name: &str, align: Align2, offset: f32| {
            Area::new(Id::unique(name))
                .anchor(align, [0.0, offset])
                .constrain_to(free)
                .default_size([width, free.height()])
        };
        // The studio shows an error at its line.
        let error = status.error.as_ref().filter(|_| self.mode != Mode::Studio);
        if error.is_some() || status.trouble.is_some() {
            middle("error", Align2::CENTER_TOP, INSET).order(egui::Order::Foreground).show(context, |ui| {
                ui.set_width(width);
                error.iter().for_each(|report| notices::error(ui, report, status.terrain.is_some()));
                status.trouble.iter().for_each(|trouble| notices::trouble(ui, trouble));
            });
        } else if self.progress.stage < LoadingStage::FarLand && status.error.is_none() {
            let card = middle("loading", Align2::CENTER_CENTER, 0.0).interactable(false);
            card.show(context, |ui| self.progress.show_card(ui));
        } else if self.progress.stage == LoadingStage::FarLand && !self.hidden && self.mode != Mode::Studio {
            let chip = middle("building", Align2::CENTER_TOP, INSET).interactable(false);
            chip.show(context, |ui| self.progress.show_chip(ui));
        }
        let toasts = middle("notes", Align2::CENTER_BOTTOM, -hotbar::HEIGHT - INSET).order(egui::Order::Tooltip);
        toasts.interactable(false).show(context, |ui| {
            ui.set_max_width(width);
            self.toasts.show(ui, free.height() - hotbar::HEIGHT - INSET);
        });
    }

    fn show_dialog(&mut self, context: &Context, inputs: &PanelInputs, commands: &mut Vec<Command>) {
        let dialog = |name: &str| {
            Modal::new(Id::unique(name)).frame(theme::dialog()).backdrop_color(Color32::from_black_alpha(90))
        };
        let done = match (self.mode, &inputs.status.terrain) {
            (Mode::Playing | Mode::Pointing | Mode::Studio, _) => false,
            (Mode::Picker, None) => true,
            (Mode::Picker, Some(terrain)) => {
                let picker = |ui: &mut Ui| picker::show(ui, &mut self.preferences.hand, terrain.blueprint());
                dialog(escape::PICKER).show(context, picker).backdrop_response.clicked()
            }
            (Mode::Map, terrain) => {
                let is_closed = terrain.as_ref().is_none_or(|terrain| {
                    let shown = dialog(escape::MAP).show(context, |ui| self.map.show(ui, terrain, inputs));
                    shown.inner || shown.backdrop_response.clicked()
                });
                if is_closed {
                    self.toggle(Mode::Map);
                }
                false
            }
            (Mode::Menu, _) => {
                let menu =
                    |ui: &mut Ui| self.menu.show(ui, &mut self.preferences, &mut self.run, &self.layout, commands);
                dialog(escape::MENU).show(context, menu).inner
            }
            (Mode::Console, _) => {
                let room = context.content_rect().shrink(INSET);
                let area =
                    Area::new(Id::unique("console")).anchor(Align2::LEFT_BOTTOM, [INSET, -hotbar::HEIGHT - INSET]);
                area.default_size(room.size()).fade_in(false).show(context, |ui| {
                    ui.set_width(room.width().clamp(1.0, 820.0));
                    let line = theme::card().show(ui, |ui| self.console.show(ui, &mut self.preferences.history));
                    commands.extend(line.inner.map(Command::Run));
                });
                false
            }
        };
        if done {
            self.mode = Mode::Playing;
        }
    }
}

//! Showing the panels, and doing what they ask.

use super::Game;
use crate::app::avatar::Avatar;
use crate::app::io_thread::IoTask;
use crate::live::Options;
use crate::lua::Call;
use crate::ui::studio::StudioInputs;
use crate::ui::{Command, FrameStats, Mode, PanelInputs};
use std::{path::PathBuf, time::Instant};

impl Game {
    /// Shows the panels, and does what the player asks for in them.
    pub fn show(&mut self, ui: &mut egui::Ui, frame_stats: &FrameStats) {
        let inputs = StudioInputs {
            status: self.live.status(),
            request: self.live.request(),
            camera: self.view().map(|view| view.camera),
        };
        for command in self.studio.show(ui, &inputs, self.panels.mode == Mode::Studio) {
            self.execute(command);
        }
        let orbiting = self.avatar.as_mut().is_some_and(|avatar| avatar.orbit().is_some());
        let eye = self.avatar.as_ref().map_or(self.spawn, |avatar| avatar.camera().eye);
        let aim = self.avatar.as_ref().and_then(|avatar| avatar.perception.aim.as_ref());
        for command in
            self.panels.show(ui, &PanelInputs { status: self.live.status(), frame_stats, eye, aim, orbiting })
        {
            self.execute(command);
        }
        if !ui.input(|input| input.pointer.any_down()) {
            self.remember();
        }
    }

    pub fn execute(&mut self, command: Command) {
        match command {
            Command::Set(name, value) => self.live.set_setting(&name, value),
            Command::Run(line) => self.live.run(Call::Console(line)),
            Command::Open(launch) if launch.save_path() == self.options.launch.save_path() => {
                self.panels.mode = Mode::Playing;
            }
            Command::Open(launch) => {
                self.io.add(IoTask::Open(Options { launch, began: Instant::now(), ..self.options.clone() }.into()));
            }
            Command::Reload(request) => self.live.reload(|old| *old = *request),
            Command::Travel { feet, flying } => self.avatar.iter_mut().for_each(|avatar| {
                avatar.teleport(feet);
                avatar.flying |= flying;
            }),
            Command::Turn(degrees) => self.avatar.iter_mut().for_each(|avatar| avatar.turn(degrees)),
            Command::Zoom(notches) => {
                self.avatar.iter_mut().filter_map(Avatar::orbit).for_each(|orbit| orbit.zoom(notches))
            }
            Command::ShowStudio => self.panels.mode = Mode::Studio,
            Command::Quit => self.requests.quit = true,
        }
    }

    /// Whether to end now. With unsaved changes to the world or in the studio, the player is warned or asked first.
    pub fn quits(&mut self) -> bool {
        if self.requests.quit && self.live.status().trouble.is_some() && !std::mem::replace(&mut self.warned, true) {
            self.requests.quit = false;
            self.panels.toasts.warn("Your latest changes are not saved. Quit again to leave without them.");
        }
        if self.requests.quit && !self.studio.may_quit() {
            self.requests.quit = false;
            self.panels.mode = Mode::Studio;
        }
        self.requests.quit
    }

    pub fn open_menu(&mut self) {
        let request = self.live.request();
        let save = self.options.launch.save_path();
        let requested =
            self.live.status().mods.iter().filter(|info| info.requested).map(|info| PathBuf::from(&info.name));
        let mods = if request.mods.is_empty() { requested.collect() } else { request.mods.clone() };
        self.panels.menu.worlds.start_from(&mods, request.seed, save);
        self.io.add(IoTask::ListSaves);
        self.panels.toggle(Mode::Menu);
    }

    /// Writes the preferences, if they have changed.
    pub(super) fn remember(&mut self) {
        let now = &self.panels.preferences;
        let (path, before) = &mut self.remembered;
        if now != before {
            // A choice made in the menu outranks the command line's.
            self.play.view.take_if(|_| now.view != before.view);
            self.play.quality.take_if(|_| now.quality != before.quality);
            before.clone_from(now);
            path.iter().for_each(|path| self.io.add(IoTask::Remember(now.clone(), path.clone())));
        }
    }
}

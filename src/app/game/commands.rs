//! Showing the panels, and doing what they ask.

use super::Game;
use crate::app::avatar::Avatar;
use crate::app::io_thread::IoTask;
use crate::lua::Call;
use crate::ui::studio::StudioInputs;
use crate::ui::{Command, FrameStats, Mode, PanelInputs};
use glam::DVec3;

impl Game {
    /// Shows the panels, and does what the player asks for in them.
    pub fn show(&mut self, ui: &mut egui::Ui, frame_stats: &FrameStats) {
        let camera = self.view().map(|view| view.camera);
        let inputs = StudioInputs { status: self.live.status(), request: self.live.request(), camera };
        for command in self.studio.show(ui, &inputs, self.panels.mode == Mode::Studio) {
            self.execute(command);
        }
        let orbiting = self.avatar.as_mut().is_some_and(|avatar| avatar.orbit().is_some());
        let eye = self.avatar.as_ref().map_or(self.spawn.unwrap_or_default(), |avatar| avatar.camera().eye);
        let look = self.avatar.as_ref().map_or(DVec3::ZERO, |avatar| avatar.camera().forward);
        let aim = self.avatar.as_ref().and_then(|avatar| avatar.perception.ground());
        let inputs = PanelInputs { status: self.live.status(), frame_stats, eye, look, aim, orbiting, camera };
        for command in self.panels.show(ui, &inputs) {
            self.execute(command);
        }
        if !ui.input(|input| input.pointer.any_down()) {
            self.remember();
        }
    }

    pub fn execute(&mut self, command: Command) {
        match command {
            Command::Set(name, value) => self.live.set_setting(&name, value),
            Command::SetHour(hour) => self.live.set_hour(hour),
            Command::SetWeather(weather) => self.live.set_weather(weather),
            Command::Run(line) => self.live.run(Call::Console(line)),
            Command::Open(launch) => self.open(launch, false),
            Command::CarryOn(launch) => self.open(launch, true),
            Command::StandAlone => {
                self.live.stand_alone();
                self.panels.mode = Mode::Pointing;
            }
            Command::RenameSave(path, name) if self.live.save_path() == Some(&path) => self.live.rename_save(name),
            Command::RenameSave(path, name) => self.io.add(IoTask::Rename(path, name)),
            Command::CopySave(path) => self.io.add(IoTask::Copy(path)),
            Command::DeleteSave(path) => self.io.add(IoTask::Delete(path)),
            Command::LoadPicture(path) => self.io.add(IoTask::ReadPicture(path)),
            Command::CreateMod { folder, from } => self.io.add(IoTask::CreateMod(folder, from)),
            Command::Reload(request) => self.live.reload(|old| *old = *request),
            Command::Travel { feet, flying } => self.avatar.iter_mut().for_each(|avatar| {
                avatar.teleport(feet);
                avatar.flying |= flying;
            }),
            Command::Face(look) => self.avatar.iter_mut().for_each(|avatar| avatar.face(look)),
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

    /// Writes the preferences, if they have changed.
    pub(super) fn remember(&mut self) {
        let now = &self.panels.preferences;
        let (path, before) = &mut self.remembered;
        if now != before {
            // A choice made in the menu outranks the command line's.
            self.play.view.take_if(|_| now.view != before.view);
            self.play.quality.take_if(|_| now.quality != before.quality);
            before.clone_from(now);
            path.iter().for_each(|path| self.io.add(IoTask::Remember(now.clone().into(), path.clone())));
        }
    }
}

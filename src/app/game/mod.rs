//! A world being played, with its player and panels. It knows no window and no device.

mod arrival;
mod changes;
mod commands;
mod input;
#[cfg(test)]
mod key_tests;
#[cfg(test)]
mod life_tests;
mod sky;
#[cfg(test)]
mod tests;
mod tool;
#[cfg(test)]
mod tool_tests;
mod worlds;

pub use input::Button;

use super::Play;
use super::avatar::Avatar;
use super::controls::Controls;
use super::io_thread::IoThread;
use crate::edit::{Shape, upright};
use crate::live::{Live, Options};
use crate::render::{self, BrushShape};
use crate::sim::{Glide, Widget};
use crate::stream::{self, Update};
use crate::ui::studio::Studio;
use crate::ui::{Mode, Panels, Preferences, RunOptions};
use anyhow::Result;
use glam::{DVec3, Quat, Vec3};
use std::path::PathBuf;
use std::sync::Arc;

/// How many degrees a second the keys turn the view.
const TURN_SPEED: f64 = 100.0;

pub struct Game {
    pub live: Live,
    pub panels: Panels,
    pub studio: Studio,
    pub controls: Controls,
    pub io: IoThread,
    /// There is none until the world has loaded.
    pub avatar: Option<Avatar>,
    /// Where a new player would start, if that has been searched for.
    pub spawn: Option<DVec3>,
    pub lamp: bool,
    pub requests: WindowRequests,
    /// Whether the player was told that quitting would lose changes.
    warned: bool,
    drag: tool::Drag,
    sky: sky::EasedSky,
    /// Those of the last moment, to tell when they change.
    widgets: Arc<[(String, Widget)]>,
    glide: Glide,
    play: Play,
    options: Options,
    /// Where the preferences are kept, and what is there. There is no place if what was there could not be read.
    remembered: (Option<PathBuf>, Preferences),
}

/// What the game asks of its window.
#[derive(Default)]
pub struct WindowRequests {
    pub quit: bool,
    /// It is cleared when the screenshot is taken.
    pub screenshot: bool,
    /// The state that the window should be in, and no toggle.
    pub fullscreen: bool,
}

/// What changed in one update, for the renderer and the frame pacer.
#[derive(Default)]
pub struct DirtyFlags {
    /// Whether another world was opened, so that the renderer must drop every piece.
    pub cleared: bool,
    /// Whether the panels may have something else to show.
    pub panels: bool,
    /// `Some(true)` if a reload has begun to rebuild the near land, and `Some(false)` if that is done or the load
    /// failed.
    pub rebuilding: Option<bool>,
}

impl Game {
    pub fn new(play: Play, options: Options, preferences: Option<PathBuf>) -> Result<Self> {
        let live = Live::start(options.clone())?;
        let mut panels = Panels::default();
        let path = preferences.filter(|path| match Preferences::read(path) {
            Ok(read) => {
                panels.preferences = read;
                true
            }
            Err(error) => {
                panels.toasts.warn(&format!("{} is ignored, and left as it is: {error}", path.display()));
                false
            }
        });
        panels.hint = !panels.preferences.has_played;
        panels.run.view = play.view;
        panels.run.quality = play.quality;
        let remembered = (path, panels.preferences.clone());
        let io = IoThread::start()?;

        Ok(Self {
            live,
            panels,
            studio: Studio::default(),
            controls: Controls::default(),
            io,
            avatar: None,
            spawn: None,
            lamp: false,
            requests: WindowRequests::default(),
            warned: false,
            drag: tool::Drag::default(),
            sky: sky::EasedSky::default(),
            widgets: Arc::default(),
            glide: Glide::default(),
            play,
            options,
            remembered,
        })
    }

    /// The options that start this game again from its save, as after a lost device.
    pub fn resume_options(&self) -> Play {
        let RunOptions { view, quality, .. } = self.panels.run;
        Play { launch: self.options.launch.clone(), view, quality, ..self.play.clone() }
    }

    /// Takes in the I/O tasks that are done, and how far the world has got with opening.
    pub fn poll_io(&mut self) -> DirtyFlags {
        let mut dirty = DirtyFlags::default();
        while let Some(done) = self.io.poll() {
            self.take_io_result(done, &mut dirty);
        }
        dirty.panels |= self.panels.progress.follow(self.live.status(), self.avatar.is_some(), self.live.backlog());
        dirty
    }

    /// Takes in what has happened in the world, up to the next change of the land, if there is one.
    pub fn next_update(&mut self, dirty: &mut DirtyFlags) -> Result<Option<Update>> {
        while let Some(change) = self.live.poll() {
            if let Some(update) = self.take_change(change, dirty)? {
                return Ok(Some(update));
            }
        }
        Ok(None)
    }

    /// The quality that was asked for, if any was.
    pub fn quality(&self) -> Option<stream::Quality> {
        self.panels.run.quality(&self.panels.preferences)
    }

    /// What the next frame is to show, once there is a world.
    pub fn view(&self) -> Option<render::RenderView> {
        let (avatar, terrain) = self.avatar.as_ref().zip(self.live.status().terrain.as_ref())?;
        let camera = render::Camera { field_of_view: self.panels.preferences.field_of_view as f32, ..avatar.camera() };
        let mut view = render::RenderView::new(camera, terrain.blueprint().world.clone(), self.distance() as f32);
        self.sky.apply(&mut view);
        view.lamp = self.lamp;
        view.underwater = avatar.perception.underwater;
        view.underground = avatar.perception.underground;
        view.ghosts = render::Ghosts(self.live.ghosts().clone());
        view.figures = self.glide.figures().clone();
        let has_brush = self.shows_tool() && !self.tool().is_some_and(|tool| tool.has_preview);
        let aim = avatar.perception.ground().filter(|_| has_brush);
        view.brush = aim.map(|hit| render::BrushOutline {
            at: hit.at,
            reach: Vec3::splat(self.panels.preferences.hand.radius as f32),
            rotation: Quat::from_mat3(&upright(avatar.space, hit.at)),
            shape: match self.panels.preferences.hand.shape {
                Shape::Sphere | Shape::Capsule => BrushShape::Sphere,
                Shape::Box | Shape::Cone | Shape::Wedge => BrushShape::Box,
                Shape::Cylinder => BrushShape::Cylinder,
            },
        });
        Some(view)
    }

    fn distance(&self) -> f64 {
        self.panels.run.view(&self.panels.preferences)
    }

    /// Lets some seconds pass in the sky, and says whether it has moved. Unless the window `animates`, wind and water stand
    /// still while no rain or snow falls.
    pub fn advance_sky(&mut self, seconds: f64, animates: bool) -> bool {
        let has_changed = self.sky.follow(&self.live.status().moment, seconds, animates);
        let is_falling = self.sky.is_falling() && !matches!(self.panels.mode, Mode::Menu | Mode::Map);
        if animates || is_falling {
            self.sky.animate(seconds);
        }
        has_changed || is_falling
    }

    /// Lets some seconds pass.
    pub fn advance(&mut self, seconds: f64) {
        self.live.set_paused(self.panels.mode == Mode::Menu);
        self.panels.run.world_view = self.live.status().terrain.as_ref().map(|terrain| terrain.blueprint().world.view);
        self.check_drag();
        self.glide.follow(&self.live.status().moment, seconds);
        let distance = self.distance();
        let quality = self.quality().unwrap_or_default();
        let (Some(avatar), Some(terrain)) = (&mut self.avatar, &self.live.status().terrain) else { return };
        // Between a load that changes the world's shape and the arrival that follows it, the body has no place.
        if avatar.space != terrain.blueprint().world.space {
            return;
        }
        let seconds = if self.panels.mode == Mode::Menu { 0.0 } else { seconds };
        let may_repeat = self.live.status().calls_waiting == 0;
        // The player saw nothing of a stall, so it counts for no more than this.
        let seen = seconds.min(0.25);
        self.controls.lower_guard(seen, 0.0);
        avatar.turn(self.controls.turning() * TURN_SPEED * seen);
        let click = avatar.advance(terrain, seconds, || self.controls.steer(may_repeat));
        self.live.set_view(stream::View { eye: avatar.camera().eye, distance, quality });
        if let Some(pose) = avatar.new_pose() {
            self.live.set_player(pose);
        }
        self.follow_tool(click);
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        self.remember();
    }
}

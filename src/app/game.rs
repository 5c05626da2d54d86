//! A world being played, with its player and panels. It knows no window and no device.

use super::Play;
use super::avatar::{Avatar, Shot};
use super::chores::{Chore, Chores, Done};
use super::controls::Controls;
use crate::edit::Shape;
use crate::live::{Change, Live, Options};
use crate::lua::{Call, ToolUse};
use crate::player::Body;
use crate::render::{self, BrushShape};
use crate::save::Pose;
use crate::stream::{self, Update};
use crate::ui::studio::{Scene, Studio};
use crate::ui::{Command, Gauges, Mode, Panels, Preferences, Situation};
use anyhow::Result;
use glam::{DVec3, Quat, Vec3};
use std::{path::PathBuf, time::Instant};

/// How many degrees a second the keys turn the view.
const TURN_PACE: f64 = 100.0;

pub struct Game {
    pub live: Live,
    pub panels: Panels,
    pub studio: Studio,
    pub controls: Controls,
    pub chores: Chores,
    /// There is none until the world has loaded.
    pub avatar: Option<Avatar>,
    /// Where a new player would start.
    pub spawn: DVec3,
    pub lamp: bool,
    pub wants: Wants,
    play: Play,
    options: Options,
    /// Where the preferences are kept, and what is there. There is no place if what was there could not be read.
    remembered: (Option<PathBuf>, Preferences),
}

/// What the game asks of its window.
#[derive(Default)]
pub struct Wants {
    pub quit: bool,
    pub screenshot: bool,
    pub fullscreen: bool,
}

/// What an update leaves for the renderer and its pacing.
#[derive(Default)]
pub struct News {
    /// Whether to drop every piece first.
    pub cleared: bool,
    pub updates: Vec<Update>,
    /// Whether the panels may have something else to show.
    pub told: bool,
    /// Whether a load has come whose near land is not there yet, if that changed.
    pub rebuilding: Option<bool>,
}

impl Game {
    pub fn new(play: Play, options: Options, preferences: Option<PathBuf>) -> Result<Self> {
        let (live, mut panels) = (Live::start(options.clone())?, Panels::default());
        let path = preferences.filter(|path| match Preferences::read(path) {
            Ok(read) => {
                panels.preferences = read;
                true
            }
            Err(error) => {
                panels.notes.warn(&format!("{} is ignored, and left as it is: {error}", path.display()));
                false
            }
        });
        panels.menu.worlds.shipped =
            crate::lua::shipped_mods().into_iter().filter(|&name| name != "base").map(Into::into).collect();
        let (remembered, chores) = ((path, panels.preferences.clone()), Chores::start()?);
        let (studio, controls, avatar, spawn, wants) = Default::default();
        Ok(Self {
            live,
            panels,
            studio,
            controls,
            chores,
            avatar,
            spawn,
            lamp: false,
            wants,
            play,
            options,
            remembered,
        })
    }

    /// What would go on with this game from its save.
    pub fn sequel(&self) -> Play {
        Play { launch: self.options.launch.clone(), ..self.play.clone() }
    }

    /// Takes in what has happened elsewhere, and lets some seconds pass.
    pub fn update(&mut self, seconds: f64) -> Result<News> {
        let mut news = News::default();
        while let Some(done) = self.chores.poll() {
            self.take_chore(done, &mut news);
        }
        while let Some(change) = self.live.poll() {
            self.take_change(change, &mut news)?;
        }
        self.advance(seconds);
        Ok(news)
    }

    /// Shows the panels, and does what the player asks for in them.
    pub fn show(&mut self, ui: &mut egui::Ui, gauges: &Gauges) {
        let scene = Scene {
            status: self.live.status(),
            request: self.live.request(),
            camera: self.view().map(|view| view.camera),
        };
        for command in self.studio.show(ui, &scene, self.panels.mode == Mode::Studio) {
            self.obey(command);
        }
        let orbiting = self.avatar.as_mut().is_some_and(|avatar| avatar.orbit().is_some());
        let eye = self.avatar.as_ref().map_or(self.spawn, |avatar| avatar.camera().eye);
        let aim = self.avatar.as_ref().and_then(|avatar| avatar.senses.aim.as_ref());
        for command in self.panels.show(ui, &Situation { status: self.live.status(), gauges, eye, aim, orbiting }) {
            self.obey(command);
        }
        if !ui.input(|input| input.pointer.any_down()) {
            self.remember();
        }
    }

    pub fn obey(&mut self, command: Command) {
        match command {
            Command::Set(name, value) => self.live.set_setting(&name, value),
            Command::Run(line) => self.live.run(Call::Console(line)),
            Command::Open(launch) if launch.save_path() == self.options.launch.save_path() => {
                self.panels.mode = Mode::Playing;
            }
            Command::Open(launch) => {
                self.chores.add(Chore::Open(Options { launch, began: Instant::now(), ..self.options.clone() }.into()));
            }
            Command::Reload(request) => self.live.reload(|old| *old = *request),
            Command::Travel { feet, flying } => self.avatar.iter_mut().for_each(|avatar| {
                avatar.teleport(feet);
                avatar.flying |= flying;
                self.live.set_player(avatar.pose());
            }),
            Command::Turn(degrees) => self.avatar.iter_mut().for_each(|avatar| avatar.turn(degrees)),
            Command::Zoom(notches) => {
                self.avatar.iter_mut().filter_map(Avatar::orbit).for_each(|orbit| orbit.zoom(notches))
            }
            Command::Quit => self.wants.quit = true,
        }
    }

    /// Whether to end now. Unsaved edits hold that up until the player has answered for them.
    pub fn quits(&mut self) -> bool {
        if self.wants.quit && !self.studio.may_quit() {
            (self.wants.quit, self.panels.mode) = (false, Mode::Studio);
        }
        self.wants.quit
    }

    pub fn open_menu(&mut self) {
        let (request, save) = (self.live.request(), self.options.launch.save_path());
        let requested =
            self.live.status().mods.iter().filter(|info| info.requested).map(|info| PathBuf::from(&info.name));
        let mods = if request.mods.is_empty() { requested.collect() } else { request.mods.clone() };
        self.panels.menu.worlds.start_from(&mods, request.seed, save);
        self.chores.add(Chore::ListSaves);
        self.panels.toggle(Mode::Menu);
    }

    /// The quality that was asked for, if any was.
    pub fn quality(&self) -> Option<stream::Quality> {
        self.play.quality.or(self.panels.preferences.quality)
    }

    /// What the next frame is to show, once there is a world.
    pub fn view(&self) -> Option<render::View> {
        let (avatar, terrain) = self.avatar.as_ref().zip(self.live.status().terrain.as_ref())?;
        let camera = render::Camera { field_of_view: self.panels.preferences.field_of_view as f32, ..avatar.camera() };
        let mut view = render::View::new(camera, terrain.blueprint().world.clone(), self.distance() as f32);
        (view.lamp, view.underwater, view.underground) =
            (self.lamp, avatar.senses.underwater, avatar.senses.underground);
        let aim = avatar.senses.aim.as_ref().filter(|_| self.panels.mode == Mode::Playing && !self.panels.hidden);
        view.brush = aim.map(|hit| render::Brush {
            at: hit.at,
            reach: Vec3::splat(self.panels.hand.radius as f32),
            rotation: Quat::from_mat3(&crate::edit::upright(avatar.space, hit.at)),
            shape: match self.panels.hand.shape {
                Shape::Sphere => BrushShape::Sphere,
                Shape::Box => BrushShape::Box,
                Shape::Cylinder => BrushShape::Cylinder,
            },
        });
        Some(view)
    }

    fn distance(&self) -> f64 {
        self.play.view.unwrap_or(self.panels.preferences.view)
    }

    fn remember(&mut self) {
        let (now, (path, before)) = (&self.panels.preferences, &mut self.remembered);
        if now != before {
            // A choice made in the menu outranks the command line's.
            self.play.view.take_if(|_| now.view != before.view);
            self.play.quality.take_if(|_| now.quality != before.quality);
            before.clone_from(now);
            path.iter().for_each(|path| self.chores.add(Chore::Remember(now.clone(), path.clone())));
        }
    }

    fn advance(&mut self, seconds: f64) {
        let (distance, quality) = (self.distance(), self.quality().unwrap_or_default());
        let (Some(avatar), Some(terrain)) = (&mut self.avatar, &self.live.status().terrain) else { return };
        // Between a load that changes the world's shape and the arrival that follows it, the body has no place.
        if avatar.space != terrain.blueprint().world.space {
            return;
        }
        let seconds = if self.panels.mode == Mode::Menu { 0.0 } else { seconds };
        let may_repeat = self.live.status().calls_waiting == 0;
        avatar.turn(self.controls.turning() * TURN_PACE * seconds.min(0.25));
        let shot = avatar.advance(terrain, seconds, || self.controls.steer(may_repeat));
        self.live.set_view(stream::View { eye: avatar.camera().eye, distance, quality });
        if let Some(pose) = avatar.new_pose() {
            self.live.set_player(pose);
        }
        if let Some(call) = shot.and_then(|shot| self.call(&shot)) {
            self.live.run(call);
        }
    }

    fn call(&self, &Shot { alt, eye, direction }: &Shot) -> Option<Call> {
        let (status, hand) = (self.live.status(), &self.panels.hand);
        let (tool, blueprint) = (hand.tool(&status.tools)?, status.terrain.as_ref()?.blueprint());
        let with = ToolUse {
            hit: self.avatar.as_ref()?.senses.aim.clone(),
            eye,
            direction,
            radius: hand.radius,
            shape: hand.shape.name().into(),
            material: hand.material(blueprint)?.name.clone(),
            model: hand.model(blueprint).map(|model| model.name.clone()),
        };
        (tool.has_alt || !alt).then(|| Call::Tool { name: tool.name.clone(), alt, with })
    }

    fn take_chore(&mut self, done: Done, news: &mut News) {
        news.told = true;
        match done {
            Done::Note(text) => self.panels.notes.tell(&text),
            Done::Warning(text) => self.panels.notes.warn(&text),
            Done::Saves(saves) => self.panels.menu.worlds.saves = saves,
            Done::Opened(opened) => match *opened {
                (_, Err(report)) => self.panels.notes.warn(&report.message),
                (options, Ok(live)) => {
                    self.chores.add(Chore::Close(Box::new(std::mem::replace(&mut self.live, live))));
                    (self.options, self.avatar, self.panels.mode, news.cleared) = (options, None, Mode::Pointing, true);
                }
            },
        }
    }

    fn take_change(&mut self, change: Change, news: &mut News) -> Result<()> {
        match change {
            Change::Scene(update) => news.updates.push(update),
            Change::Loaded | Change::Failed(_) => {
                (self.play.on_load)(self.live.status());
                (news.told, news.rebuilding) = (true, Some(self.live.status().error.is_none()));
            }
            Change::Arrived { spawn, saved } => self.arrive(spawn, saved)?,
            Change::Ran { log, error } => {
                news.told |= !log.is_empty() || error.is_some();
                self.panels.console.answer(&log, error.as_ref());
                if self.panels.mode != Mode::Console {
                    log.iter().rev().take(2).rev().for_each(|line| self.panels.notes.tell(&line.text));
                    error.iter().for_each(|report| self.panels.notes.report(report));
                }
            }
            Change::Teleported(feet) => self.avatar.iter_mut().for_each(|avatar| avatar.teleport(feet)),
            Change::NearReady => news.rebuilding = Some(false),
            Change::Trouble(text) => {
                news.told = true;
                if self.live.status().trouble.is_none() {
                    self.panels.notes.warn(&text);
                }
            }
            Change::Edited | Change::Settled(_) => {}
        }
        Ok(())
    }

    /// Puts the player where the flags say, else where they left off, else at the start.
    fn arrive(&mut self, spawn: DVec3, saved: Option<Pose>) -> Result<()> {
        let space =
            self.live.status().terrain.as_ref().map(|terrain| terrain.blueprint().world.space).unwrap_or_default();
        let locate =
            |flag, numbers: Option<DVec3>| numbers.map(|numbers| (self.play.locate)(space, flag, numbers)).transpose();
        let (at, target) = (locate("--at", self.play.at)?, locate("--look", self.play.look)?);
        let mut pose = saved.unwrap_or(Pose { space, feet: spawn, look: DVec3::ZERO, flying: false });
        if let Some(eye) = at {
            pose = Pose { feet: eye - space.up(eye) * Body::EYES, flying: true, ..pose };
        }
        let up = space.up(pose.feet);
        if let Some(target) = target {
            pose.look = target - (pose.feet + up * Body::EYES);
        } else if saved.is_none() || at.is_some() {
            pose.look = -crate::edit::upright(space, pose.feet).z_axis.as_dvec3() - up * 0.1;
        }
        let avatar = self.avatar.insert(Avatar::new(pose)?);
        if saved.is_none() && at.is_none() && target.is_none() {
            avatar.toggle_orbit(true);
        }
        (self.spawn, self.play.at, self.play.look) = (spawn, None, None);
        Ok(())
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        self.remember();
    }
}

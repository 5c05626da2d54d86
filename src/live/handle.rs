//! The frame thread's side of a running world.

use super::events::{Event, EventFile};
use super::notices::{Notice, Notifier};
use super::previews::Previews;
use super::reload::{self, Message};
use super::world::names_setting;
use super::world_thread::{WorldCommand, WorldThread};
use super::{Change, Launch, LoadedWorld, Status, review};
use crate::blueprint::Weather;
use crate::lua::{Aim, Call, Preview, Remark, Request, SettingValue};
use crate::mesh::Backend;
use crate::save::{Pixels, Pose};
use crate::sim::Figure;
use crate::source::Report;
use crate::stream::{News, Stream, View};
use crate::terrain::{Object, Terrain};
use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use glam::DVec3;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Tool uses are dropped while this many calls are waiting, so that a held button cannot pile up a slow tool.
const CALLS_WAITING: usize = 8;

#[derive(Clone)]
pub struct Options {
    pub launch: Launch,
    pub backend: Arc<dyn Backend>,
    /// Whether to reload when a mod's file changes.
    pub watch: bool,
    /// The file for `--events`.
    pub events: Option<PathBuf>,
    /// What the first load's times count from.
    pub began: Instant,
    /// Called on other threads whenever [`Live::poll`] has something new.
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

/// A running world. Only [`Live::start`], [`Live::wait`], [`Live::figures_round`] and dropping it, which finishes the
/// save, can block.
pub struct Live {
    status: Status,
    request: Request,
    save_path: Option<PathBuf>,
    /// `None` from an arrival until it is answered.
    view: Option<View>,
    stream: Arc<Stream>,
    notices: Receiver<Notice>,
    commands: Sender<WorldCommand>,
    reloads: Sender<Message>,
    reviews: Sender<Arc<Terrain>>,
    threads: Vec<JoinHandle<()>>,
    /// When the change was made that led to each load that has yet to settle.
    causes: BTreeMap<u64, Instant>,
    /// Written at the next poll, so that what the caller does on a change is done when its line appears.
    unwritten: Option<Event>,
    deferred: Option<Change>,
    previews: Previews,
    is_paused: bool,
}

impl Live {
    /// Opens the save and starts the first load. A bad mod is no error here: it arrives as [`Change::Failed`].
    pub fn start(Options { launch, backend, watch, events, began, wake }: Options) -> Result<Self, Report> {
        let events = events.as_deref().map(EventFile::open).transpose()?;
        let (world, request) = LoadedWorld::open(&launch)?;
        let status = Status { seed: Some(world.seed().clone()), ..Status::default() };
        let save_path = world.save_path().map(PathBuf::from);
        let (notify, notices) = unbounded();
        let (commands, command_inbox) = unbounded();
        let (reloads, reload_inbox) = unbounded();
        let no_thread = |error| Report::error(format!("cannot start a thread: {error}"));

        let notifier = Notifier { notices: notify, wake };
        let stream_notifier = notifier.clone();
        let stream =
            Arc::new(Stream::new(backend, move |news| stream_notifier.tell(Notice::News(news))).map_err(no_thread)?);
        // It is never joined, since it holds nothing that must be finished.
        let (reviews, review_inbox) = unbounded();
        let review_notifier = notifier.clone();
        notifier.spawn("review", move || review::serve(&review_inbox, &review_notifier)).map_err(no_thread)?;
        let world_thread = WorldThread::new(world, launch.viewpoint, stream.clone(), events, notifier.clone());
        let outbox = reloads.clone();
        let to_world = commands.clone();
        let deliver = move |reloaded| _ = to_world.send(WorldCommand::Adopt(Box::new(reloaded)));
        _ = reloads.send(Message::Request(Box::new(request.clone()), began));
        let threads = vec![
            notifier.spawn("world", move || world_thread.serve(&command_inbox)).map_err(no_thread)?,
            notifier
                .spawn("reload", move || reload::serve(&reload_inbox, outbox, watch, deliver))
                .map_err(no_thread)?,
        ];
        Ok(Self {
            status,
            request,
            save_path,
            view: None,
            stream,
            notices,
            commands,
            reloads,
            reviews,
            threads,
            causes: BTreeMap::new(),
            unwritten: None,
            deferred: None,
            previews: Previews::default(),
            is_paused: true,
        })
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    /// What is loaded or being loaded, with the save's values filled in.
    pub fn request(&self) -> &Request {
        &self.request
    }

    pub fn save_path(&self) -> Option<&Path> {
        self.save_path.as_deref()
    }

    /// The name of the back end in use.
    pub fn backend(&self) -> String {
        self.stream.backend()
    }

    /// How many pieces of the view are on their way.
    pub fn backlog(&self) -> usize {
        self.stream.backlog()
    }

    /// The next change, if there is one. Keep calling it while minimised too, or meshes pile up.
    pub fn poll(&mut self) -> Option<Change> {
        // Even a wait of no time yields the core, which busy workers would keep for milliseconds.
        self.next_change(|notices| notices.try_recv().ok())
    }

    /// The next change, unless none comes in time.
    pub fn wait(&mut self, timeout: Duration) -> Option<Change> {
        let deadline = Instant::now() + timeout;
        self.next_change(|notices| notices.recv_deadline(deadline).ok())
    }

    /// `None` from an arrival until it is answered.
    pub fn view(&self) -> Option<View> {
        self.view
    }

    /// Cheap enough for every frame.
    pub fn set_view(&mut self, view: View) {
        let old = self.view.replace(view);
        if old != Some(view) {
            self.stream.aim(view);
        }
        if old.is_none() {
            self.command(WorldCommand::Resume);
        }
    }

    /// Has [`Change::Arrived`] follow every good load, for an eye whose place depends on the land.
    pub fn arrive_on_every_load(&self) {
        self.command(WorldCommand::ArriveOnEveryLoad);
    }

    /// Tells scripts and the save where the player is. Cheap enough for every frame.
    pub fn set_player(&self, pose: Pose) {
        self.command(WorldCommand::SetPlayer(pose));
    }

    /// Loads again with a changed request: another seed or mods, overlays, muted definitions. It may be called on every
    /// frame of a drag. The save keeps its own seed and mods.
    pub fn reload(&mut self, change: impl FnOnce(&mut Request)) {
        change(&mut self.request);
        _ = self.reloads.send(Message::Request(Box::new(self.request.clone()), Instant::now()));
    }

    /// Takes up the mods and the seed of a launch whose save is the one that is open.
    pub fn relaunch(&self, launch: Launch) {
        self.command(WorldCommand::Relaunch(Box::new(launch)));
    }

    pub fn rename_save(&self, name: String) {
        self.command(WorldCommand::Rename(name));
    }

    /// Gives the save a picture, which is encoded on another thread.
    pub fn set_picture(&self, pixels: Pixels) {
        self.command(WorldCommand::SetPicture(pixels));
    }

    /// Records that the player wants this save, so that no related one is offered again.
    pub fn stand_alone(&self) {
        self.command(WorldCommand::StandAlone);
    }

    /// Changes a setting by its full name, and records it in the save. `None` returns it to its default.
    pub fn set_setting(&mut self, name: &str, value: Option<SettingValue>) {
        let text = value.as_ref().map(SettingValue::to_string);
        self.command(WorldCommand::Remember(name.to_owned(), text.clone()));
        self.reload(|request| {
            request.set.retain(|(given, _)| !names_setting(given, name));
            request.remembered.retain(|(known, _)| known != name);
            request.remembered.extend(text.map(|text| (name.to_owned(), text)));
        });
        if let Some(setting) = self.status.settings.iter_mut().find(|setting| setting.name == name) {
            setting.value = value.unwrap_or_else(|| setting.default.clone());
        }
    }

    /// Uses a tool or runs a console line. [`Change::Ran`] tells how it went.
    pub fn run(&mut self, call: Call) {
        if self.status.calls_waiting < CALLS_WAITING || !matches!(call, Call::Tool { .. }) {
            self.status.calls_waiting += 1;
            self.command(WorldCommand::Run(Box::new(call)));
        }
    }

    /// Says whose ghosts are wanted, if any are. Call it on every frame.
    pub fn preview(&mut self, wanted: Option<Preview>) {
        if let Some(preview) = self.previews.want(wanted, self.status.calls_waiting > 0) {
            self.command(WorldCommand::Preview(Box::new(preview)));
        }
    }

    /// What the wanted tool's latest preview gave.
    pub fn ghosts(&self) -> &Arc<[Object]> {
        &self.previews.ghosts
    }

    /// Searches for the start, for an [`Arrival`](super::Arrival) that had none. [`Change::Teleported`] answers.
    pub fn go_to_start(&self) {
        self.command(WorldCommand::GoToStart);
    }

    /// Stops time, as while the menu is open, or lets it pass. It is stopped at first. Cheap enough for every frame.
    pub fn set_paused(&mut self, is_paused: bool) {
        if std::mem::replace(&mut self.is_paused, is_paused) != is_paused {
            self.command(WorldCommand::SetPaused(is_paused));
        }
    }

    /// Sets the clock, from 0 to 24.
    pub fn set_hour(&self, hour: f64) {
        self.command(WorldCommand::SetHour(hour));
    }

    /// `None` returns to the world's own.
    pub fn set_weather(&self, weather: Option<Weather>) {
        self.command(WorldCommand::SetWeather(weather));
    }

    /// Uses the object or the creature that is aimed at, if one is within reach.
    pub fn use_aimed(&mut self, aim: Aim) {
        self.command(WorldCommand::Use(Box::new(aim)));
    }

    /// The creatures that a player at `feet` would find, for a picture of a world in which no time passes.
    pub fn figures_round(&self, feet: DVec3) -> Arc<[Figure]> {
        let (answer, figures) = bounded(1);
        self.command(WorldCommand::FindFigures(feet, answer));
        figures.recv().unwrap_or_default()
    }

    pub fn undo(&self) {
        self.command(WorldCommand::Undo);
    }

    pub fn redo(&self) {
        self.command(WorldCommand::Redo);
    }

    fn command(&self, command: WorldCommand) {
        _ = self.commands.send(command);
    }

    fn next_change(&mut self, receive: impl Fn(&Receiver<Notice>) -> Option<Notice>) -> Option<Change> {
        self.write_event();
        let mut change = self.deferred.take();
        while change.is_none() {
            change = self.take(receive(&self.notices)?);
        }
        change
    }

    fn write_event(&mut self) {
        if let Some(event) = self.unwritten.take() {
            self.command(WorldCommand::Record(event));
        }
    }

    fn take(&mut self, notice: Notice) -> Option<Change> {
        match notice {
            Notice::Load { load, cause, good } => {
                if let Some((number, terrain, moment)) = good {
                    self.status.moment = moment;
                    self.deferred = Some(Change::Moment);
                    self.causes.insert(number, cause);
                    self.previews.outdate();
                    if let Some(old) = self.status.terrain.replace(terrain) {
                        self.command(WorldCommand::Discard(old));
                    }
                }
                Some(self.status.take_load(*load))
            }
            Notice::Arrived(arrival) => {
                self.view = None;
                Some(Change::Arrived(arrival))
            }
            Notice::Relaunched(new, seed) => {
                self.status.seed = Some(seed);
                self.reload(|request| {
                    let Request { mods, found, saved_in, notes, seed, .. } = *new;
                    *request = Request { mods, found, saved_in, notes, seed, ..request.clone() };
                    // A `--set` for a mod that has now been taken out must not be an error.
                    request.remembered.append(&mut request.set);
                });
                None
            }
            Notice::Edited(terrain) => {
                self.status.terrain = Some(terrain);
                self.previews.outdate();
                Some(Change::Edited)
            }
            Notice::Moment(moment) => {
                self.status.moment = moment;
                Some(Change::Moment)
            }
            Notice::Remarked(Remark::Said(text)) => Some(Change::Said(text)),
            Notice::Remarked(Remark::Fault(fault)) => {
                self.status.warnings.push(fault.clone());
                Some(Change::Handled { log: Vec::new(), error: Some(fault) })
            }
            Notice::Printed(log) => {
                self.status.append_log(log.iter().cloned());
                Some(Change::Handled { log, error: None })
            }
            Notice::Ran { log, result } => {
                self.status.calls_waiting -= 1;
                // A call that edits nothing may still have changed what a preview reads in Lua.
                self.previews.outdate();
                self.status.append_log(log.iter().cloned());
                self.deferred = result.as_ref().ok().and_then(|feet| feet.map(Change::Teleported));
                Some(Change::Ran { log, error: result.err() })
            }
            Notice::Previewed { ghosts, log, error } => {
                self.previews.finish(ghosts);
                self.status.append_log(log.iter().cloned());
                Some(Change::Previewed { log, error })
            }
            Notice::Teleported(feet) => Some(Change::Teleported(feet)),
            Notice::Warnings { about, warnings } => {
                self.status.add_warnings(&about, warnings);
                None
            }
            Notice::Planned { about, note } => self.status.take_note(&about.upgrade()?, note),
            Notice::Trouble(trouble) => {
                self.status.trouble.clone_from(&trouble);
                trouble.map(Change::Trouble)
            }
            Notice::News(news) => Some(self.take_news(news)),
        }
    }

    fn take_news(&mut self, news: News) -> Change {
        match news {
            News::Update(update) => Change::Scene(update),
            News::NearReady(load) => {
                self.command(WorldCommand::NearReady(load));
                self.causes.retain(|&number, _| number >= load);
                if let Some(&cause) = self.causes.get(&load) {
                    self.status.near_ready_in = Some(cause.elapsed());
                    self.unwritten = Some(Event::new("near_ready", cause));
                }
                Change::NearReady
            }
            News::Settled(load, totals) => {
                if let Some(cause) = self.causes.remove(&load) {
                    self.status.settled_in = Some(cause.elapsed());
                    self.status.terrain.iter().for_each(|terrain| _ = self.reviews.send(terrain.clone()));
                    self.unwritten = Some(Event::settled(cause, totals, &self.request.store));
                }
                Change::Settled(totals)
            }
            News::FellBack(reason) => Change::FellBack(reason),
            News::Failed(message) => Change::Trouble(format!("some land could not be built: {message}")),
        }
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.write_event();
        _ = self.reloads.send(Message::Stop);
        self.command(WorldCommand::Stop);
        for thread in self.threads.drain(..) {
            // A thread's panic has been printed already.
            _ = thread.join();
        }
    }
}

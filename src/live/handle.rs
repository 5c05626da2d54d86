//! The frame thread's side of a running world.

use super::events::{Event, EventFile};
use super::keeper::{Herald, Keeper, Notice, Order};
use super::reload::{self, Message};
use super::world::names_setting;
use super::{Launch, World};
use crate::blueprint::Blueprint;
use crate::lua::{Call, Load, LogLine, ModInfo, Request, Setting, SettingValue, Tool};
use crate::mesh::Backend;
use crate::save::Pose;
use crate::source::{Report, SourceFile};
use crate::stream::{News, Stream, Totals, Update, View};
use crate::terrain::Terrain;
use crossbeam_channel::{Receiver, Sender, unbounded};
use glam::DVec3;
use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

/// How many lines the log keeps.
const LOG_LINES: usize = 2000;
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

/// Something that has happened. [`Live::status`] already reflects it.
#[derive(Debug)]
pub enum Change {
    /// Give it to the renderer whole, before the next frame.
    Scene(Update),
    /// There is a new blueprint. It may have buried the player.
    Loaded,
    /// A load was bad. The last good world stays.
    Failed(Report),
    /// It follows the first good load, and each that changes the mods, the seed or the shape. Answer it with
    /// [`Live::set_view`]. The new land is not built until then.
    Arrived { spawn: DVec3, saved: Option<Pose> },
    /// The terrain has other edits.
    Edited,
    /// A tool or a console line has ended, and printed this.
    Ran { log: Vec<LogLine>, error: Option<Report> },
    /// A script moved the player's feet here.
    Teleported(DVec3),
    /// The scene has the latest land within 64 m.
    NearReady,
    /// The scene has the whole view, after a load, a move or an edit.
    Settled(Totals),
    /// Something went wrong that is no fault of a mod, such as a full disk. Play goes on.
    Trouble(String),
    /// The back end has handed work to the CPU, for this reason. The land is none the worse.
    FellBack(String),
}

/// How things stand, as of the last change polled.
#[derive(Default)]
pub struct Status {
    /// The last good world, with every edit.
    pub terrain: Option<Arc<Terrain>>,
    /// The last good world's, in the order of the hotbar.
    pub tools: Vec<Tool>,
    /// Why the last load failed, if it did.
    pub error: Option<Report>,
    pub warnings: Vec<Report>,
    pub settings: Vec<Setting>,
    pub mods: Vec<ModInfo>,
    pub sources: Vec<Arc<SourceFile>>,
    /// What the last load printed, then the calls since.
    pub log: VecDeque<LogLine>,
    /// Why the save or the events cannot be written just now.
    pub trouble: Option<String>,
    /// From the last change of a mod to its near land, and to its whole view.
    pub near_ready_in: Option<Duration>,
    pub settled_in: Option<Duration>,
    /// Tool uses and console lines that have not ended yet.
    pub calls_waiting: usize,
}

/// A running world. Only [`Live::start`], [`Live::wait`] and dropping it, which finishes the save, can block.
pub struct Live {
    status: Status,
    request: Request,
    /// `None` from an arrival until it is answered.
    view: Option<View>,
    stream: Arc<Stream>,
    notices: Receiver<Notice>,
    orders: Sender<Order>,
    reloads: Sender<Message>,
    reviews: Sender<Arc<Blueprint>>,
    threads: Vec<JoinHandle<()>>,
    /// When the change was made that led to each load that has yet to settle.
    causes: BTreeMap<u64, Instant>,
    /// Written at the next poll, so that what the caller does on a change is done when its line appears.
    unwritten: Option<Event>,
    deferred: Option<Change>,
}

impl Live {
    /// Opens the save and starts the first load. A bad mod is no error here: it arrives as [`Change::Failed`].
    pub fn start(Options { launch, backend, watch, events, began, wake }: Options) -> Result<Self, Report> {
        let events = events.as_deref().map(EventFile::open).transpose()?;
        let (world, request) = World::open(&launch)?;
        let ((notify, notices), (orders, order_inbox), (reloads, reload_inbox)) =
            (unbounded(), unbounded(), unbounded());
        let no_thread = |error| Report::error(format!("cannot start a thread: {error}"));

        let herald = Herald { notices: notify, wake };
        let crier = herald.clone();
        let stream = Arc::new(Stream::new(backend, move |news| crier.tell(Notice::News(news))).map_err(no_thread)?);
        // It is never joined: it holds nothing that must be finished, and may be seconds from its end.
        let ((reviews, review_inbox), critic) = (unbounded(), herald.clone());
        Builder::new()
            .name("review".into())
            .spawn(move || super::review::serve(&review_inbox, &critic))
            .map_err(no_thread)?;
        let keeper = Keeper::new(world, stream.clone(), events, herald);
        let (outbox, to_keeper) = (reloads.clone(), orders.clone());
        let deliver = move |reloaded| _ = to_keeper.send(Order::Adopt(Box::new(reloaded)));
        _ = reloads.send(Message::Request(Box::new(request.clone()), began));
        let threads = vec![
            Builder::new().name("world".into()).spawn(move || keeper.serve(&order_inbox)).map_err(no_thread)?,
            (Builder::new().name("reload".into()).spawn(move || reload::serve(&reload_inbox, outbox, watch, deliver)))
                .map_err(no_thread)?,
        ];
        Ok(Self {
            status: Status::default(),
            request,
            view: None,
            stream,
            notices,
            orders,
            reloads,
            reviews,
            threads,
            causes: BTreeMap::new(),
            unwritten: None,
            deferred: None,
        })
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    /// What is loaded or being loaded, with the save's values filled in.
    pub fn request(&self) -> &Request {
        &self.request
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
        self.wait(Duration::ZERO)
    }

    /// The next change, unless none comes in time.
    pub fn wait(&mut self, timeout: Duration) -> Option<Change> {
        self.write_event();
        let deadline = Instant::now() + timeout;
        while self.deferred.is_none() {
            let notice = self.notices.try_recv().or_else(|_| self.notices.recv_deadline(deadline)).ok()?;
            if let Some(change) = self.take(notice) {
                return Some(change);
            }
        }
        self.deferred.take()
    }

    /// Cheap enough for every frame.
    pub fn set_view(&mut self, view: View) {
        let old = self.view.replace(view);
        if old != Some(view) {
            self.stream.aim(view);
        }
        if old.is_none() {
            self.order(Order::Resume);
        }
    }

    /// Has [`Change::Arrived`] follow every good load, for an eye that stands wherever the world starts.
    pub fn arrive_on_every_load(&self) {
        self.order(Order::ArriveOnEveryLoad);
    }

    /// Tells scripts and the save where the player is. Cheap enough for every frame.
    pub fn set_player(&self, pose: Pose) {
        self.order(Order::SetPlayer(pose));
    }

    /// Loads again with a changed request: another seed or mods, overlays, muted definitions. It may be called on every
    /// frame of a drag. The save keeps its own seed and mods.
    pub fn reload(&mut self, change: impl FnOnce(&mut Request)) {
        change(&mut self.request);
        _ = self.reloads.send(Message::Request(Box::new(self.request.clone()), Instant::now()));
    }

    /// Changes a setting by its full name, and records it in the save. `None` returns it to its default.
    pub fn set_setting(&mut self, name: &str, value: Option<SettingValue>) {
        let text = value.as_ref().map(SettingValue::to_string);
        self.order(Order::Remember(name.to_owned(), text.clone()));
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
            self.order(Order::Run(call));
        }
    }

    pub fn undo(&self) {
        self.order(Order::Undo);
    }

    pub fn redo(&self) {
        self.order(Order::Redo);
    }

    fn order(&self, order: Order) {
        _ = self.orders.send(order);
    }

    fn write_event(&mut self) {
        if let Some(event) = self.unwritten.take() {
            self.order(Order::Record(event));
        }
    }

    fn take(&mut self, notice: Notice) -> Option<Change> {
        match notice {
            Notice::Load { load, cause, good } => {
                if let Some((number, terrain)) = good {
                    self.causes.insert(number, cause);
                    if let Some(old) = self.status.terrain.replace(terrain) {
                        self.order(Order::Discard(old));
                    }
                }
                Some(self.take_load(*load))
            }
            Notice::Arrived { spawn, saved } => {
                self.view = None;
                Some(Change::Arrived { spawn, saved })
            }
            Notice::Edited(terrain) => {
                self.status.terrain = Some(terrain);
                Some(Change::Edited)
            }
            Notice::Ran { log, result } => {
                self.status.calls_waiting -= 1;
                self.append_log(log.iter().cloned());
                self.deferred = result.as_ref().ok().and_then(|feet| feet.map(Change::Teleported));
                Some(Change::Ran { log, error: result.err() })
            }
            Notice::Warnings { about, warnings } => {
                let status = &mut self.status;
                if status.terrain.as_ref().is_some_and(|terrain| Arc::ptr_eq(terrain.blueprint(), &about)) {
                    let fresh: Vec<_> = warnings.into_iter().filter(|new| !status.warnings.contains(new)).collect();
                    status.warnings.extend(fresh);
                }
                None
            }
            Notice::Trouble(trouble) => {
                self.status.trouble.clone_from(&trouble);
                trouble.map(Change::Trouble)
            }
            Notice::News(news) => Some(self.take_news(news)),
        }
    }

    fn take_load(&mut self, load: Load) -> Change {
        let status = &mut self.status;
        // A bad load may have stopped before it got to most of these.
        if load.result.is_ok() || status.terrain.is_none() {
            (status.settings, status.mods, status.sources) = (load.settings, load.mods, load.sources);
        } else {
            status.sources.retain(|old| load.sources.iter().all(|new| new.name != old.name));
            status.sources.extend(load.sources);
        }
        status.warnings = load.warnings;
        status.error = load.result.as_ref().err().cloned();
        status.log.clear();
        self.append_log(load.log);
        match load.result {
            Ok(loaded) => {
                self.status.tools = loaded.runtime.tools().to_vec();
                Change::Loaded
            }
            Err(report) => Change::Failed(report),
        }
    }

    fn take_news(&mut self, news: News) -> Change {
        match news {
            News::Update(update) => Change::Scene(update),
            News::NearReady(load) => {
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
                    self.status.terrain.iter().for_each(|terrain| _ = self.reviews.send(terrain.blueprint().clone()));
                    let generated = self.status.terrain.as_ref().map_or(0, |terrain| terrain.usage().chunks_generated);
                    self.unwritten = Some(Event::settled(cause, totals, generated));
                }
                Change::Settled(totals)
            }
            News::FellBack(reason) => Change::FellBack(reason),
            News::Failed(message) => Change::Trouble(format!("some land could not be built: {message}")),
        }
    }

    fn append_log(&mut self, lines: impl IntoIterator<Item = LogLine>) {
        let log = &mut self.status.log;
        log.extend(lines);
        log.drain(..log.len().saturating_sub(LOG_LINES));
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.write_event();
        _ = self.reloads.send(Message::Stop);
        self.order(Order::Stop);
        for thread in self.threads.drain(..) {
            // A thread's panic has been printed already.
            _ = thread.join();
        }
    }
}

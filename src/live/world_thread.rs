//! The thread that holds the world. It takes up loads, runs calls and ticks one after another, and writes
//! the events.

use super::events::{Event, EventFile};
use super::notices::{Notice, Notifier};
use super::pace::Pace;
use super::reload::Reloaded;
use super::world::Done;
use super::{Arrival, Launch, LoadedWorld, Viewpoint};
use crate::blueprint::{Sky, Weather};
use crate::cancel::Cancel;
use crate::edit::History;
use crate::grid::Space;
use crate::lua::{self, Aim, Call, Outcome, Preview, Remark, Trigger};
use crate::save::{Picture, Pixels, Pose, Save};
use crate::sim::{Figure, Moment, Sim};
use crate::stream::Stream;
use crate::terrain::{Start, Terrain};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use glam::DVec3;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How often an idle world thread asks the save whether it is being written.
const SAVE_CHECK: Duration = Duration::from_millis(500);

pub enum WorldCommand {
    Adopt(Box<Reloaded>),
    Run(Box<Call>),
    Preview(Box<Preview>),
    Undo,
    Redo,
    /// The player has pressed the use key.
    Use(Box<Aim>),
    SetHour(f64),
    SetWeather(Option<Weather>),
    SetPaused(bool),
    /// The frames have the near land of the load with this number.
    NearReady(u64),
    /// Answer with the creatures round this position.
    FindFigures(DVec3, Sender<Arc<[Figure]>>),
    /// Find the start, and send the player there.
    GoToStart,
    SetPlayer(Pose),
    /// A setting's full name, and its value or `None` for its default.
    Remember(String, Option<String>),
    /// Play the same save with other mods or another seed.
    Relaunch(Box<Launch>),
    Rename(String),
    SetPicture(Pixels),
    StandAlone,
    Record(Event),
    /// Freeing a blueprint takes longer than a frame can spare.
    Discard(Arc<Terrain>),
    /// The view has been set since the last arrival.
    Resume,
    ArriveOnEveryLoad,
    Stop,
}

/// What decides where a player starts. When it changes, they are in another world.
type Identity = (Vec<PathBuf>, u64, Space);

/// How far play has got on the last good load.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Readiness {
    /// Its near land comes first. A tick would take a core from that, and may need roads that the land does not.
    Building,
    Ready,
    /// Its `"start"` handlers have run.
    Started,
    /// A tick has failed, which no handler can cause. There are none until the next load.
    Stalled,
}

pub struct WorldThread {
    world: LoadedWorld,
    viewpoint: Viewpoint,
    stream: Arc<Stream>,
    events: Option<EventFile>,
    notifier: Notifier,
    loads: u64,
    /// The world of the last arrival, and its start.
    arrived: Option<(Identity, Option<Start>)>,
    /// Whether `--at` still says where the eye is. In a window it holds for the first arrival alone.
    is_eye_given: bool,
    arrives_on_every_load: bool,
    /// After an arrival the old eye means nothing, so the stream gets no terrain until there is a new one.
    awaits_view: bool,
    /// The tools whose previews have failed in this load.
    failed_previews: BTreeSet<String>,
    readiness: Readiness,
    /// Raised once a later load has been good.
    superseded: Cancel,
    is_paused: bool,
    pace: Pace,
    /// The last that the frames were told of.
    moment: Moment,
    events_trouble: Option<String>,
    trouble: Option<String>,
}

impl WorldThread {
    pub fn new(
        world: LoadedWorld,
        viewpoint: Viewpoint,
        stream: Arc<Stream>,
        events: Option<EventFile>,
        notifier: Notifier,
    ) -> Self {
        Self {
            world,
            is_eye_given: viewpoint.at.is_some(),
            viewpoint,
            stream,
            events,
            notifier,
            loads: 0,
            arrived: None,
            arrives_on_every_load: false,
            awaits_view: false,
            failed_previews: BTreeSet::new(),
            readiness: Readiness::Building,
            superseded: Cancel::default(),
            is_paused: true,
            pace: Pace::default(),
            moment: Moment::default(),
            events_trouble: None,
            trouble: None,
        }
    }

    pub fn serve(mut self, commands: &Receiver<WorldCommand>) {
        loop {
            match commands.recv_deadline(self.pace.due().unwrap_or(Instant::now() + SAVE_CHECK)) {
                Ok(WorldCommand::Adopt(reloaded)) => self.adopt(*reloaded),
                Ok(WorldCommand::Run(call)) => {
                    self.start();
                    let done = self.edit(|world, cancel| world.run(*call, cancel));
                    self.notifier.tell(Notice::Ran { log: done.log, result: done.result });
                }
                Ok(WorldCommand::Preview(preview)) => self.preview(*preview),
                Ok(WorldCommand::Undo) => self.change(|history, sim, _| _ = sim.undo(history)),
                Ok(WorldCommand::Redo) => self.change(|history, sim, _| _ = sim.redo(history)),
                Ok(WorldCommand::Use(aim)) if self.world.handles(lua::Event::Use) => {
                    self.start();
                    self.dispatch(Trigger::Use(*aim));
                }
                Ok(WorldCommand::SetHour(hour)) => self.change(|_, sim, sky| sim.clock.set_hour(sky, hour)),
                Ok(WorldCommand::SetWeather(weather)) => self.change(|_, sim, sky| sim.clock.set_weather(sky, weather)),
                Ok(WorldCommand::SetPaused(is_paused)) => self.is_paused = is_paused,
                Ok(WorldCommand::NearReady(load)) if load == self.loads && self.readiness == Readiness::Building => {
                    self.readiness = Readiness::Ready;
                }
                Ok(WorldCommand::FindFigures(feet, answer)) => {
                    _ = answer.send(self.superseded.run(|| self.world.figures_round(feet)).unwrap_or_default());
                }
                Ok(WorldCommand::GoToStart) => self.go_to_start(),
                Ok(WorldCommand::SetPlayer(pose)) => self.world.set_player(pose),
                Ok(WorldCommand::Remember(name, value)) => self.save(|save| save.set_setting(&name, value)),
                Ok(WorldCommand::Relaunch(launch)) => {
                    let request = self.world.relaunch(&launch);
                    self.notifier.tell(Notice::Relaunched(Box::new(request), self.world.seed().clone()));
                }
                Ok(WorldCommand::Rename(name)) => self.save(|save| save.change_details(|it| it.set_name(&name))),
                Ok(WorldCommand::SetPicture(pixels)) => {
                    self.save(|save| {
                        Picture::encode(&pixels).into_iter().for_each(|picture| save.set_picture(picture))
                    });
                }
                Ok(WorldCommand::StandAlone) => self.save(|save| save.change_details(|it| it.stands_alone = true)),
                Ok(WorldCommand::Record(event)) => self.record(&event),
                Ok(WorldCommand::Discard(terrain)) => drop(terrain),
                Ok(WorldCommand::Resume) => {
                    self.awaits_view = false;
                    self.offer();
                }
                Ok(WorldCommand::ArriveOnEveryLoad) => self.arrives_on_every_load = true,
                Ok(WorldCommand::Use(_) | WorldCommand::NearReady(_)) | Err(RecvTimeoutError::Timeout) => {}
                Ok(WorldCommand::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            }
            // Commands come first, so that slow handlers hold up no more than one tick's worth of them.
            if commands.is_empty() {
                self.let_time_pass();
            }
            let trouble =
                self.world.save().and_then(|save| Some(save.trouble()?.to_string())).or(self.events_trouble.clone());
            if trouble != self.trouble {
                self.trouble.clone_from(&trouble);
                self.notifier.tell(Notice::Trouble(trouble));
            }
        }
    }

    fn adopt(&mut self, Reloaded { request, mut load, cause, superseded }: Reloaded) {
        let terrain = match self.world.adopt(&request, &load) {
            Ok(terrain) => terrain,
            Err(report) => {
                self.record(&Event::error(cause, &report));
                return self.notifier.tell(Notice::Load { load: Box::new(load), cause, good: None });
            }
        };
        load.warnings.extend(terrain.scatterer().crowding());
        self.loads += 1;
        self.failed_previews.clear();
        self.readiness = Readiness::Building;
        self.superseded = superseded.clone();
        self.moment = self.world.moment();
        self.record(&Event::new("loaded", cause));
        let good = Some((self.loads, terrain.clone(), self.moment.clone()));
        self.notifier.tell(Notice::Load { load: Box::new(load), cause, good });
        let notifier = self.notifier.clone();
        self.world.listen(move |remark| notifier.tell(Notice::Remarked(remark)));
        let notifier = self.notifier.clone();
        let about = Arc::downgrade(terrain.blueprint());
        terrain.listen_to_plans(move |note| notifier.tell(Notice::Planned { about: about.clone(), note }));
        let space = terrain.blueprint().world.space;
        let identity = (request.mods, request.seed, space);
        let last_start = self.arrived.as_ref().filter(|(last, _)| *last == identity).map(|&(_, start)| start);
        if last_start.is_none() || self.arrives_on_every_load {
            self.awaits_view = true;
            let saved = self.world.player(space);
            let is_eye_given = self.is_eye_given || self.arrives_on_every_load && self.viewpoint.at.is_some();
            let start = || match last_start.flatten() {
                // An eye that was given has no use for a newer start.
                Some(last) if is_eye_given => Some(last),
                Some(last) => Some(terrain.query().start_after(last)),
                None if terrain.blueprint().world.viewpoint && (is_eye_given || saved.is_some()) => None,
                None => Some(terrain.query().start()),
            };
            // The search can be long in a ruinous world. If a later load ends it, that load arrives in its place.
            let Ok((start, viewpoint)) = superseded.run(|| (start(), self.viewpoint.resolve(&terrain))) else {
                self.arrived = None;
                return;
            };
            self.arrived = Some((identity, start));
            self.is_eye_given = false;
            self.notifier.tell(Notice::Arrived(Arrival { start, saved, viewpoint }));
        }
        self.offer();
    }

    fn let_time_pass(&mut self) {
        if !self.is_paused && self.readiness == Readiness::Ready {
            self.start();
        }
        let now = Instant::now();
        self.pace.set_running(!self.is_paused && self.readiness == Readiness::Started && self.world.is_alive(), now);
        if self.pace.take_tick(now) {
            self.dispatch(Trigger::Tick);
        }
    }

    /// Runs the `"start"` handlers, unless that has been done in this load.
    fn start(&mut self) {
        if matches!(self.readiness, Readiness::Building | Readiness::Ready) {
            self.readiness = Readiness::Started;
            if self.world.handles(lua::Event::Start) {
                self.dispatch(Trigger::Start);
            }
        }
    }

    fn dispatch(&mut self, trigger: Trigger) {
        let Done { log, result } = self.edit(|world, cancel| world.tell(trigger, cancel));
        if !log.is_empty() {
            self.notifier.tell(Notice::Printed(log));
        }
        match result {
            Ok(teleport) => teleport.into_iter().for_each(|feet| self.notifier.tell(Notice::Teleported(feet))),
            Err(report) => {
                self.readiness = Readiness::Stalled;
                if !self.superseded.is_cancelled() {
                    self.notifier.tell(Notice::Remarked(Remark::Fault(report)));
                }
            }
        }
    }

    fn preview(&mut self, preview: Preview) {
        let tool = preview.tool.clone();
        let Outcome { result, log } = self.world.preview(preview);
        let (ghosts, error) = match result {
            Ok(ghosts) => (ghosts.into(), None),
            Err(report) => (Arc::default(), self.failed_previews.insert(tool).then_some(report)),
        };
        self.notifier.tell(Notice::Previewed { ghosts, log, error });
    }

    fn go_to_start(&self) {
        if let Some(terrain) = self.world.terrain()
            && let Ok(feet) = terrain.superseded().run(|| terrain.query().spawn())
        {
            self.notifier.tell(Notice::Teleported(feet));
        }
    }

    /// Changes the save, if one is being written.
    fn save(&self, change: impl FnOnce(&Save)) {
        if let Some(save) = self.world.save() {
            change(save);
        }
    }

    fn offer(&self) {
        if let Some(terrain) = self.world.terrain().filter(|_| !self.awaits_view) {
            self.stream.offer(terrain.clone(), self.loads);
        }
    }

    fn change(&mut self, change: impl FnOnce(&mut History, &mut Sim, &Sky)) {
        if let Some(sky) = self.world.sky() {
            self.edit(|world, _| world.change(|history, sim| change(history, sim, &sky)));
        }
    }

    /// Passes on the terrain and the moment, if `change` leaves new ones.
    fn edit<T>(&mut self, change: impl FnOnce(&mut LoadedWorld, &Cancel) -> T) -> T {
        let before = self.world.terrain().cloned();
        let result = change(&mut self.world, &self.superseded);
        if let (Some(before), Some(after)) = (before, self.world.terrain())
            && !Arc::ptr_eq(&before, after)
        {
            self.offer();
            self.notifier.tell(Notice::Edited(after.clone()));
        }
        let moment = self.world.moment();
        if !moment.looks_like(&self.moment) {
            self.moment = moment.clone();
            self.notifier.tell(Notice::Moment(moment));
        }
        result
    }

    fn record(&mut self, event: &Event) {
        if let Some(events) = &mut self.events {
            self.events_trouble = events.append(event).err().map(|report| report.message);
        }
    }
}

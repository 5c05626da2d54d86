//! A Lua state on a thread of its own: the mods load in it, and then tools, handlers, console lines and scripts run
//! in it.

use super::api::{self, Actor, CallState, WorldHandle};
use super::host::{Host, Listener, LogLine, Record};
use super::package::{Folder, PSEUDO_MOD_PREFIX, Package};
use super::sandbox::{self, Allowance};
use super::{Event, Remark, Tool, ToolUse, Trigger};
use crate::blueprint::registry::Id;
use crate::cancel::Cancel;
use crate::edit::History;
use crate::sim::Sim;
use crate::source::{Report, SourceFile};
use crate::terrain::{Object, Terrain};
use crossbeam_channel::{RecvTimeoutError, Sender, bounded, unbounded};
use glam::DVec3;
use mlua::Lua;
use std::path::{Path, PathBuf};
use std::{
    rc::Rc,
    sync::Arc,
    time::{Duration, Instant},
};

/// Enough for Lua's 200 nested calls through Rust.
pub(super) const STACK_BYTES: usize = 32 << 20;
/// How long past its limit work is waited for. It can be stuck in one long step, such as sorting a huge table.
const GRACE: Duration = Duration::from_millis(1500);
/// A question to the terrain is stopped this much after the limit, so that the sandbox finds that passed too.
const LATER: Duration = Duration::from_millis(10);
const TOOL_TIME: Duration = Duration::from_secs(1);
/// A use of a tool may have to wait this long for a preview that is running.
const PREVIEW_TIME: Duration = Duration::from_millis(250);
const CONSOLE_TIME: Duration = Duration::from_secs(10);
/// For all that one event sets off. Each handler has a limit of its own, so this is for creatures in a ruinous world.
const EVENT_TIME: Duration = Duration::from_secs(60);

type Job = Box<dyn FnOnce(&Lua) + Send>;

/// A handle to a load's Lua state. The state and its thread end with the last clone.
#[derive(Clone, Debug)]
pub struct Runtime {
    jobs: Sender<Job>,
    record: Arc<Record>,
    pub(super) tools: Arc<[Tool]>,
    /// Those that have handlers.
    pub(super) events: Arc<[Event]>,
}

/// Something to run with `world`.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "only a few wait at a time")]
pub enum Call {
    /// A tool by its full name. Its edits are one step to undo.
    Tool { name: String, alt: bool, with: ToolUse },
    /// A statement, or an expression whose values are logged. Its edits are one step to undo.
    Console(String),
    /// A file for `loam run`. Each of its calls is a step to undo, and `print` goes to standard output.
    Script(PathBuf),
}

/// A question to a tool: what would this use place?
#[derive(Clone, Debug, PartialEq)]
pub struct Preview {
    /// The tool's full name.
    pub tool: String,
    pub with: ToolUse,
}

/// The world as a call finds it.
#[derive(Clone)]
pub struct Scene {
    pub terrain: Arc<Terrain>,
    pub history: History,
    pub sim: Sim,
    /// The player's feet.
    pub player: DVec3,
}

/// What a call did.
#[derive(Clone, Debug)]
pub struct Changes {
    /// The scene's, after the call's edits, undos and redos.
    pub history: History,
    pub sim: Sim,
    pub teleport: Option<DVec3>,
}

/// How a call went.
#[derive(Debug)]
pub struct Outcome<T = Changes> {
    /// A call that fails changes nothing.
    pub result: Result<T, Report>,
    pub log: Vec<LogLine>,
}

impl Runtime {
    pub(super) fn start(
        record: Arc<Record>,
        open: impl FnOnce() -> mlua::Result<Lua> + Send + 'static,
    ) -> Result<Self, Report> {
        let (jobs, queue) = unbounded::<Job>();
        let serve = move || open().map(|lua| queue.into_iter().for_each(|job| job(&lua))).is_ok();
        let thread = std::thread::Builder::new().name("lua".into()).stack_size(STACK_BYTES).spawn(serve);
        thread.map_err(|error| Report::error(format!("cannot start a thread for Lua: {error}")))?;
        Ok(Self { jobs, record, tools: Arc::default(), events: Arc::default() })
    }

    /// Does some work on the state's thread, and waits for it as long as it is allowed.
    pub(super) fn work<T: Send + 'static>(
        &self,
        allowance: Allowance,
        work: impl FnOnce(&Lua) -> Result<T, Report> + Send + 'static,
    ) -> Result<T, Report> {
        let (reply, answer) = bounded(1);
        let allowed = allowance.clone();
        // If the thread has died, the job is dropped, and with it the way to answer.
        let _ = self.jobs.send(Box::new(move |lua| {
            // Lua's hook cannot interrupt one long question to the terrain, so this does. See `api::call`.
            let deadline = Cancel::default();
            allowed.time.inspect(|&time| deadline.cancel_at(Instant::now() + time + LATER));
            let overrun = allowed.overrun();
            let begun = sandbox::begin(lua, allowed).map_err(|error| sandbox::report(lua, &error));
            let _ = reply.send(begun.and_then(|()| deadline.run(|| work(lua)).unwrap_or(Err(overrun))));
        }));
        let answer = match allowance.time {
            Some(time) => answer.recv_timeout(time + GRACE),
            None => answer.recv().map_err(RecvTimeoutError::from),
        };
        answer.unwrap_or_else(|silence| {
            let report = match silence {
                RecvTimeoutError::Timeout => allowance.overrun(),
                RecvTimeoutError::Disconnected => Report::error("Loam's Lua thread has failed, which is a bug in Loam"),
            };
            Err(Report { place: self.record.last_line.lock().clone(), ..report })
        })
    }

    /// In the order of the hotbar.
    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    /// Whether a mod has a handler for an event.
    pub fn handles(&self, event: Event) -> bool {
        self.events.contains(&event)
    }

    /// Tells a listener of each message and each failure of a handler, as it comes.
    pub fn listen(&self, hear: impl Fn(Remark) + Send + 'static) {
        *self.record.listener.lock() = Some(Listener(Box::new(hear)));
    }

    /// Runs a call and waits for it: a second at most for a tool, and ten for a console line. The handlers that hear of a
    /// tool's edits run too, unless `cancel` ends them.
    pub fn run(&self, call: Call, scene: Scene, cancel: &Cancel) -> Outcome {
        let (work, time) = match call {
            Call::Tool { .. } => ("the tool", Some(TOOL_TIME)),
            Call::Console(_) => ("the line", Some(CONSOLE_TIME)),
            Call::Script(_) => ("the script", None),
        };
        let before = (matches!(call, Call::Tool { .. }) && self.handles(Event::Edit)).then(|| scene.clone());
        let allowance = Allowance { work, time, cancel: Cancel::default() };
        let result = self.work(allowance, move |lua| perform(lua, &call, scene)).map(|changes| {
            let Some(Scene { terrain, history, player, .. }) = before else { return changes };
            let edited = Trigger::Edited(changes.history.edits().shared_with(history.edits()));
            let player = changes.teleport.unwrap_or(player);
            let scene = Scene { terrain, history: changes.history.clone(), sim: changes.sim.clone(), player };
            match self.dispatch(edited, scene, cancel) {
                Ok(later) => Changes { teleport: later.teleport.or(changes.teleport), ..later },
                Err(_) => changes,
            }
        });
        self.outcome(result)
    }

    /// Runs all that an event sets off, and waits for it. A handler's failure is no error here, but a [`Remark`].
    pub fn tell(&self, trigger: Trigger, scene: Scene, cancel: &Cancel) -> Outcome {
        self.outcome(self.dispatch(trigger, scene, cancel))
    }

    fn dispatch(&self, trigger: Trigger, scene: Scene, cancel: &Cancel) -> Result<Changes, Report> {
        let allowance = Allowance { work: "moving the creatures", time: Some(EVENT_TIME), cancel: cancel.clone() };
        let overrun = allowance.overrun();
        let cancel = cancel.clone();
        self.work(allowance, move |lua| {
            let run = || play(lua, scene, Actor::Event, || trigger.run(lua));
            Cancel::current().or(&cancel).run(run).unwrap_or(Err(overrun))
        })
    }

    /// Runs a tool's preview and waits for its ghosts, a quarter of a second at most.
    pub fn preview(&self, preview: Preview, scene: Scene) -> Outcome<Vec<Object>> {
        let allowance = Allowance { work: "the preview", time: Some(PREVIEW_TIME), cancel: Default::default() };
        self.outcome(self.work(allowance, move |lua| ghosts(lua, &preview, scene)))
    }

    fn outcome<T>(&self, result: Result<T, Report>) -> Outcome<T> {
        Outcome { result, log: std::mem::take(&mut self.record.log.lock()) }
    }
}

fn tool_id(lua: &Lua, name: &str) -> Option<Id> {
    Host::of(lua).tools.borrow().iter().find(|tool| tool.name == name).map(|tool| tool.id)
}

fn ghosts(lua: &Lua, preview: &Preview, scene: Scene) -> Result<Vec<Object>, Report> {
    // A load may have taken the tool away since the preview was asked for.
    let Some(tool) = tool_id(lua, &preview.tool) else { return Ok(Vec::new()) };
    let host = Host::of(lua);
    let terrain = scene.terrain.clone();
    host.play.replace(Some(CallState::new(scene, Actor::Preview)));
    // Its turn is never ended, so what it does to state is dropped.
    let result = api::begin_turn(lua).and_then(|()| host.definitions.preview_tool(lua, tool, &preview.with, &terrain));
    host.play.take();
    result.map_err(|error| sandbox::report(lua, &error))
}

fn perform(lua: &Lua, call: &Call, scene: Scene) -> Result<Changes, Report> {
    let terrain = scene.terrain.clone();
    let turn = |body: &dyn Fn() -> mlua::Result<()>| {
        api::begin_turn(lua)?;
        body()?;
        // One slow question to the terrain can use up the time with no instruction after it.
        sandbox::check(lua)?;
        api::end_turn(lua)
    };
    match call {
        Call::Tool { name, alt, with } => {
            let tool = tool_id(lua, name).ok_or_else(|| Report::error(format!("there is no tool called `{name}`")))?;
            let use_it = || Host::of(lua).definitions.use_tool(lua, tool, *alt, with, &terrain);
            play(lua, scene, Actor::Tool, || turn(&use_it))
        }
        Call::Console(line) => play(lua, scene, Actor::Console, || turn(&|| console(lua, line))),
        Call::Script(path) => {
            play(lua, scene, Actor::Script, || Trigger::Start.run(lua).and_then(|()| turn(&|| script(lua, path))))
        }
    }
}

/// Does some work with `world` on a scene, and gives what it changed.
fn play(lua: &Lua, scene: Scene, actor: Actor, work: impl FnOnce() -> mlua::Result<()>) -> Result<Changes, Report> {
    let host = Host::of(lua);
    let unchanged = Changes { history: scene.history.clone(), sim: scene.sim.clone(), teleport: None };
    host.play.replace(Some(CallState::new(scene, actor)));
    let result = work().map_err(|error| sandbox::report(lua, &error));
    match host.play.take() {
        Some(play) if !play.is_unheard => result.map(|()| play.changes()),
        _ => Ok(unchanged),
    }
}

/// A package for a script or the console, whose globals have `world`.
fn pseudo_mod(lua: &Lua, package: Package, name: &str) -> mlua::Result<Rc<Package>> {
    let package = Rc::new(Package { name: format!("{PSEUDO_MOD_PREFIX}{name}").into(), ..package });
    Host::of(lua).globals(lua, &package, false)?.raw_set("world", WorldHandle::value(lua)?)?;
    Ok(package)
}

fn script(lua: &Lua, path: &Path) -> mlua::Result<()> {
    Ok(Host::of(lua).run_entry(lua, &pseudo_mod(lua, Package::of_file(path), "script")?)?)
}

fn console(lua: &Lua, line: &str) -> mlua::Result<()> {
    let host = Host::of(lua);
    let no_files = Folder::BuiltIn(&super::package::SCRIPTS, "console".into());
    let package = pseudo_mod(lua, Package { folder: no_files, ..Package::of_file(Path::new("")) }, "console")?;
    let globals = host.globals(lua, &package, false)?;
    let file = Arc::new(SourceFile { name: "console".into(), path: None, text: line.into() });
    let compile = |code: &str| sandbox::compile(lua, &file, code, &globals, false);
    let chunk = compile(&format!("return {line}")).or_else(|_| compile(line))?;
    let values = host.on_behalf_of(&package, || sandbox::call(lua, &chunk, ()))?;
    if values.is_empty() {
        return Ok(());
    }
    api::print(lua, values.into_iter().map(|value| sandbox::inspect(lua, value)).collect::<mlua::Result<_>>()?)
}

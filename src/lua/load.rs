//! One load, from a request to a blueprint or a report.

use super::host::{Host, LogLine, Record};
use super::package::{ModInfo, Reader, find_all};
use super::plan::FrozenPlan;
use super::sandbox::{self, Allowance};
use super::{Event, Inputs, Runtime, Setting, Tool, api};
use crate::blueprint::{Blueprint, Dye, Kind, LoweringOptions, registry::Registry};
use crate::cancel::Cancel;
use crate::region::Store;
use crate::source::{Report, SourceFile};
use mlua::Lua;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// What to load.
#[derive(Clone, Debug)]
pub struct Request {
    /// Paths of `.lua` files or mod folders, or names of shipped mods. None means `meadows`.
    pub mods: Vec<PathBuf>,
    /// The folders or `.lua` files at which dependencies were found before, by name. Each is tried after the folder
    /// beside the mod that needs it, and before `./mods`.
    pub found: BTreeMap<String, PathBuf>,
    /// The save that `mods` came from, if they were not given. The error for a missing one says so.
    pub saved_in: Option<PathBuf>,
    /// Warnings about the choice of mods, which each load repeats.
    pub notes: Vec<Report>,
    pub seed: u64,
    /// `[mod:]name` and its value as typed; the last for a setting wins. One that fits no setting is an error.
    pub set: Vec<(String, String)>,
    /// Values from a save or a control, which `set` overrides. One that no longer fits is ignored.
    pub remembered: Vec<(String, String)>,
    /// Texts that stand in for files, by the path in their [`SourceFile`].
    pub overlays: BTreeMap<PathBuf, String>,
    /// Definitions that have no effect in this load, by full name.
    pub muted: BTreeSet<(Kind, String)>,
    /// If a kind is in here, its other definitions are muted.
    pub solo: BTreeSet<(Kind, String)>,
    /// Colours that take the place of the materials' own.
    pub dye: Option<Dye>,
    /// Once set, the load soon ends with an error.
    pub cancel: Cancel,
    /// Loads that share it find whatever work they have in common.
    pub store: Arc<Store>,
    pub limits: Limits,
}

/// What a load may spend.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    /// In bytes: Lua's own, and the nodes, images and models that it asks for. Models' textures get as much again.
    pub memory: usize,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            mods: Vec::new(),
            found: BTreeMap::new(),
            saved_in: None,
            notes: Vec::new(),
            seed: 1,
            set: Vec::new(),
            remembered: Vec::new(),
            overlays: BTreeMap::new(),
            muted: BTreeSet::new(),
            solo: BTreeSet::new(),
            dye: None,
            cancel: Cancel::default(),
            store: Arc::default(),
            limits: Limits { time: Duration::from_secs(10), memory: 512 << 20 },
        }
    }
}

impl Request {
    /// For a state that loads no mods.
    pub(super) fn bare(seed: u64, memory: usize, store: Arc<Store>) -> Self {
        let usual = Self::default();
        Self { seed, store, limits: Limits { memory, ..usual.limits }, ..usual }
    }

    fn is_muted(&self, kind: Kind, name: &str) -> bool {
        let key = (kind, name.to_owned());
        self.muted.contains(&key) || self.solo.iter().any(|(alone, _)| *alone == kind) && !self.solo.contains(&key)
    }

    /// A request for one mod, called `test`, that is this Lua text.
    #[cfg(test)]
    pub fn from_text(text: &str) -> Self {
        let path = PathBuf::from("test.lua");
        Self { mods: vec![path.clone()], overlays: [(path, text.to_owned())].into(), ..Self::default() }
    }
}

/// How a load went. All but `result` is filled in as far as it got, after an error too.
#[derive(Debug)]
pub struct Load {
    pub result: Result<Loaded, Report>,
    pub settings: Vec<Setting>,
    pub log: Vec<LogLine>,
    pub warnings: Vec<Report>,
    /// In the order that they ran, `base` and dependencies included.
    pub mods: Vec<ModInfo>,
    /// The Lua files and `mod.toml`s that were read, built-in ones included.
    pub sources: Vec<Arc<SourceFile>>,
    pub inputs: Inputs,
}

/// A world, and the Lua state that its tools live in.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub blueprint: Arc<Blueprint>,
    pub runtime: Runtime,
}

/// Runs the mods in a fresh Lua state on a thread of its own, and waits for them.
pub fn load(request: &Request) -> Load {
    let reader = Arc::new(Reader::new(request.overlays.clone()));
    let record = Arc::new(Record::default());
    let mut mods = Vec::new();
    let mut warnings = request.notes.clone();
    let result = find_all(&reader, request).and_then(|packages| {
        mods = packages.iter().map(|package| package.info.clone()).collect();
        let allowance =
            Allowance { work: "loading the mods", time: Some(request.limits.time), cancel: request.cancel.clone() };
        let request = request.clone();
        let reader = reader.clone();
        let shared = record.clone();
        let mut runtime = Runtime::start(record.clone(), move || Host::open(request, reader, shared, packages))?;
        let Made { blueprint, tools, events, warnings: found } = runtime.work(allowance, run_mods)?;
        warnings.extend(found);
        runtime.tools = tools;
        runtime.events = events.into();
        Ok(Loaded { blueprint: Arc::new(blueprint), runtime })
    });
    let settings = record.settings.lock().clone();
    let log = std::mem::take(&mut *record.log.lock());
    Load { result, settings, log, warnings, mods, sources: reader.sources(), inputs: reader.inputs() }
}

/// The mods that a load would run, in their order. It runs none.
pub fn find_mods(request: &Request) -> Result<Vec<ModInfo>, Report> {
    Ok(find_all(&Reader::default(), request)?.into_iter().map(|package| package.info).collect())
}

/// What running the mods leaves.
struct Made {
    blueprint: Blueprint,
    tools: Arc<[Tool]>,
    /// Those that have handlers.
    events: Vec<Event>,
    warnings: Vec<Report>,
}

fn run_mods(lua: &Lua) -> Result<Made, Report> {
    let host = Host::of(lua);
    for package in &host.packages {
        host.run_entry(lua, package)?;
    }
    host.definitions.apply_overrides(lua)?;
    let registry: Registry = host.registry.take().unwrap_or_default();
    api::check_set(&host.request.set, registry.names())?;
    host.record.last_line.lock().take();
    let mut blueprint = registry.lower(&LoweringOptions {
        store: &host.request.store,
        plan: &|id| Ok(Box::new(FrozenPlan::of(lua, id)?)),
        is_muted: &|kind, name| host.request.is_muted(kind, name),
        spend: &|bytes| if bytes == 0 { sandbox::check(lua) } else { sandbox::hold(lua, bytes) },
    })?;
    host.request.dye.iter().for_each(|dye| blueprint.dye(dye));
    let ids = |kind| {
        let definitions = blueprint.outline.iter().filter(move |definition| definition.kind == kind);
        definitions.filter_map(|definition| registry.find(definition.kind, &definition.name))
    };
    let thinks = ids(Kind::Creature).try_for_each(|id| host.handlers.adopt_think(lua, id, &registry[id].name));
    thinks.map_err(|error| sandbox::report(lua, &error))?;
    let tools = ids(Kind::Tool).map(|id| host.definitions.tool(lua, id, &registry[id].name));
    let mut tools: Vec<_> = tools.collect::<mlua::Result<_>>().map_err(|error| sandbox::report(lua, &error))?;
    tools.sort_by_key(|tool| tool.is_last);
    let about_images = host.images.borrow_mut().finish();
    let warnings = [host.warnings.take(), about_images, registry.unused_noises(), registry.incomplete_models()];
    let tools: Arc<[Tool]> = tools.into();
    host.tools.replace(tools.clone());
    Ok(Made { blueprint, tools, events: host.handlers.events(), warnings: warnings.concat() })
}

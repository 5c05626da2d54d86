//! What the frame's thread knows of a running world, and the changes that it is told of.

use super::Arrival;
use crate::blueprint::Blueprint;
use crate::lua::{Load, LogLine, ModInfo, Setting, Tool};
use crate::region::places::Note;
use crate::save::Seed;
use crate::sim::Moment;
use crate::source::{Report, SourceFile};
use crate::stream::{Totals, Update};
use crate::terrain::Terrain;
use glam::DVec3;
use std::{collections::VecDeque, sync::Arc, time::Duration};

/// How many lines the log keeps.
const LOG_LINES: usize = 2000;

/// Something that has happened. The [`Status`] already reflects it.
#[derive(Debug)]
pub enum Change {
    /// Give it to the renderer whole, before the next frame.
    Scene(Update),
    /// There is a new blueprint. It may have buried the player.
    Loaded,
    /// A load was bad. The last good world stays.
    Failed(Report),
    /// It follows the first good load, and each that changes the mods, the seed or the shape. Answer it with
    /// [`Live::set_view`](super::Live::set_view). The new land is not built until then.
    Arrived(Arrival),
    /// The terrain has other edits.
    Edited,
    /// A tool or a console line has ended, and printed this.
    Ran { log: Vec<LogLine>, error: Option<Report> },
    /// A tool's preview has ended, and printed this. Each tool has one error at most between loads.
    Previewed { log: Vec<LogLine>, error: Option<Report> },
    /// There is a new [`Status::moment`].
    Moment,
    /// A mod has said this to the player. It has no control characters but line breaks.
    Said(String),
    /// Handlers have printed this, or one has failed.
    Handled { log: Vec<LogLine>, error: Option<Report> },
    /// A plan has failed at a site, or printed a line.
    Planned(Note),
    /// A script, or a return to the start, moved the player's feet here.
    Teleported(DVec3),
    /// The scene has the latest land within 64 m.
    NearReady,
    /// The scene has the whole view, after a load, a move or an edit.
    #[cfg_attr(not(feature = "dev-tools"), allow(dead_code, reason = "only benchmarks and tests read it"))]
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
    /// The seed as it was written, which may be a word.
    pub seed: Option<Seed>,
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
    /// The clock, the weather, the widgets and the creatures, after the last tick.
    pub moment: Moment,
    /// Tool uses and console lines that have not ended yet.
    pub calls_waiting: usize,
}

impl Status {
    /// Takes in all of a load but its terrain.
    pub(super) fn take_load(&mut self, load: Load) -> Change {
        // A bad load may have stopped before it got to most of these.
        if load.result.is_ok() || self.terrain.is_none() {
            self.settings = load.settings;
            self.mods = load.mods;
            self.sources = load.sources;
        } else {
            self.sources.retain(|old| load.sources.iter().all(|new| new.name != old.name));
            self.sources.extend(load.sources);
        }
        self.warnings = load.warnings;
        self.error = load.result.as_ref().err().cloned();
        self.log.clear();
        self.append_log(load.log);
        match load.result {
            Ok(loaded) => {
                self.tools = loaded.runtime.tools().to_vec();
                Change::Loaded
            }
            Err(report) => Change::Failed(report),
        }
    }

    /// Adds what sampling has found, if it is about the world that is showing.
    pub(super) fn add_warnings(&mut self, about: &Arc<Blueprint>, mut warnings: Vec<Report>) {
        if self.is_showing(about) {
            warnings.retain(|new| !self.warnings.contains(new));
            self.warnings.extend(warnings);
        }
    }

    /// Keeps what a plan has said, if it belongs to the world that is showing.
    pub(super) fn take_note(&mut self, about: &Arc<Blueprint>, note: Note) -> Option<Change> {
        if !self.is_showing(about) {
            return None;
        }
        match &note {
            Note::Fault(fault) => self.add_warnings(about, vec![fault.clone()]),
            Note::Printed(text) => self.append_log([LogLine { place: None, text: text.clone() }]),
        }
        Some(Change::Planned(note))
    }

    fn is_showing(&self, blueprint: &Arc<Blueprint>) -> bool {
        self.terrain.as_ref().is_some_and(|terrain| Arc::ptr_eq(terrain.blueprint(), blueprint))
    }

    pub(super) fn append_log(&mut self, lines: impl IntoIterator<Item = LogLine>) {
        self.log.extend(lines);
        self.log.drain(..self.log.len().saturating_sub(LOG_LINES));
    }
}

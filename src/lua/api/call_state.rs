//! The world while Lua runs on it, and who is running.

use super::call::Invocation;
use super::life::LentTables;
use super::world::WorldHandle;
use crate::blueprint::Blueprint;
use crate::edit::{Edit, EditError, History};
use crate::field::{Field, Tape};
use crate::lua::host::Host;
use crate::lua::{Changes, Scene};
use crate::sim::{Sim, States};
use crate::source::Report;
use crate::terrain::Terrain;
use glam::DVec3;
use mlua::Result;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// On whose account Lua is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    /// All that it does is one step to undo.
    Tool,
    /// It may only ask.
    Preview,
    /// As a tool, and it can let time pass.
    Console,
    /// Each of its edits is a step, and it can let time pass.
    Script,
    /// A handler or a `think`. What it does is no step.
    Event,
}

/// The world during one tool use, console line, script or tick, with the changes made so far.
pub struct CallState {
    /// It may lag behind `history`.
    terrain: Arc<Terrain>,
    pub history: History,
    pub sim: Sim,
    player: DVec3,
    pub teleport: Option<DVec3>,
    /// It changes while a script runs a tool or a handler.
    pub actor: Actor,
    /// Whether `print` goes to standard output.
    pub is_script: bool,
    /// Whether the reader of standard output has gone.
    pub is_unheard: bool,
    pub(super) tapes: FxHashMap<Field, Tape>,
    /// The mods' states as the present step found them.
    pub(super) states_before: States,
    /// The tables that the running actor has been given for creatures' states, by the creature's id.
    pub(super) creature_tables: LentTables<u64>,
    /// The creature whose `think` is running.
    pub(super) thinker: Option<u64>,
    /// The part of a tick that `world:wait` has been asked for and has not run yet.
    pub(super) ticks_owed: f64,
    /// How many messages there have been.
    pub(super) said: usize,
}

impl CallState {
    pub fn new(Scene { terrain, mut history, sim, player }: Scene, actor: Actor) -> Self {
        history.set_space(terrain.space());
        history.begin_step();
        Self {
            terrain,
            history,
            states_before: sim.states.clone(),
            sim,
            player,
            teleport: None,
            actor,
            is_script: actor == Actor::Script,
            is_unheard: false,
            tapes: FxHashMap::default(),
            creature_tables: LentTables::default(),
            thinker: None,
            ticks_owed: 0.0,
            said: 0,
        }
    }

    pub fn blueprint(&self) -> &Arc<Blueprint> {
        self.terrain.blueprint()
    }

    /// The terrain with all the edits so far.
    pub fn terrain(&mut self) -> Arc<Terrain> {
        if self.terrain.edits() != self.history.edits() {
            self.terrain = Arc::new(self.terrain.with_edits(self.history.edits().clone()));
        }
        self.terrain.clone()
    }

    /// The position of the player's feet.
    pub fn player(&self) -> DVec3 {
        self.teleport.unwrap_or(self.player)
    }

    /// Adds an edit to the history, as befits the actor.
    pub fn push(&mut self, edit: Edit) -> std::result::Result<(), EditError> {
        if self.actor == Actor::Script {
            self.history.begin_step();
        }
        if self.actor == Actor::Event { self.history.push_lasting(edit) } else { self.history.push(edit) }
    }

    pub fn changes(&self) -> Changes {
        Changes { history: self.history.clone(), sim: self.sim.clone(), teleport: self.teleport }
    }

    /// Returns to what [`Self::changes`] gave.
    pub fn roll_back(&mut self, Changes { history, sim, teleport }: Changes) {
        self.history = history;
        self.sim = sim;
        self.teleport = teleport;
    }
}

impl Host {
    /// Works on the world of the call at hand. No Lua may run meanwhile.
    pub fn playing<T>(&self, work: impl FnOnce(&mut CallState) -> T) -> Result<T> {
        let idle = || Report::error("`world` works only while a tool, a handler, a console line or a script runs");
        Ok(work(self.play.borrow_mut().as_mut().ok_or_else(idle)?))
    }
}

impl Invocation<'_> {
    /// Works on the world that a method was called on. No Lua may run meanwhile.
    pub fn play<T>(&self, work: impl FnOnce(&mut CallState) -> T) -> Result<T> {
        let receiver = self.receiver();
        if !receiver.value.as_userdata().is_some_and(|data| data.is::<WorldHandle>()) {
            return Err(receiver.must_be("`world`").into());
        }
        self.host.playing(work)
    }

    /// As [`Self::play`], for work that changes the world or moves the player.
    pub fn change<T>(&self, work: impl FnOnce(&mut CallState) -> T) -> Result<T> {
        self.refuse_in_preview()?;
        self.play(work)
    }

    pub fn refuse_in_preview(&self) -> Result<()> {
        if self.host.playing(|play| play.actor)? == Actor::Preview {
            let report = Report::error(format!("a tool's `preview` cannot call `{}`", self.signature.name));
            return Err(report.with_fix("return the models to show, and make the change in `on_use`").into());
        }
        Ok(())
    }
}

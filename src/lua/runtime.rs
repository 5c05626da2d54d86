//! The Lua state after a load: tools, console lines and scripts run in it, on its own thread.

use super::LogLine;
use crate::source::{Place, Report};
use crate::terrain::{Hit, Terrain};
use glam::DVec3;
use std::{path::PathBuf, sync::Arc};

/// A handle to a load's Lua state. The state and its thread end with the last clone.
#[derive(Clone, Debug)]
pub struct Runtime {
    tools: Arc<[Tool]>,
}

/// A call of `loam.tool`.
#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    /// The full name, `mod:name`.
    pub name: String,
    pub label: String,
    pub place: Place,
    pub has_alt: bool,
}

/// Something to run with `world`.
#[derive(Clone, Debug)]
pub enum Call {
    /// A tool by its full name. Its edits are one step to undo.
    Tool { name: String, alt: bool, with: ToolUse },
    /// A statement, or an expression whose values are logged. Its edits are one step to undo.
    Console(String),
    /// A file for `loam run`. Each of its calls is a step to undo, and `print` goes to standard output.
    Script(PathBuf),
}

/// What the player is pointing at and holding.
#[derive(Clone, Debug)]
pub struct ToolUse {
    pub hit: Option<Hit>,
    pub eye: DVec3,
    pub direction: DVec3,
    pub radius: f64,
    /// `sphere`, `box` or `cylinder`.
    pub shape: String,
    /// Full names.
    pub material: String,
    pub model: Option<String>,
}

/// The world as a call finds it.
#[derive(Clone)]
pub struct Scene {
    pub terrain: Arc<Terrain>,
    /// The player's feet.
    pub player: DVec3,
}

/// What a call asks for.
#[derive(Clone, Debug)]
pub enum Action {
    Undo,
    Redo,
    Teleport(DVec3),
}

/// How a call went.
#[derive(Debug)]
pub struct Outcome {
    /// To be carried out in order. A call that fails asks for nothing.
    pub result: Result<Vec<Action>, Report>,
    pub log: Vec<LogLine>,
}

impl Runtime {
    /// In the order of the hotbar.
    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    /// Runs a call and waits for it: a second at most for a tool, ten for a console line.
    pub fn run(&self, _call: Call, _scene: Scene) -> Outcome {
        todo!()
    }
}

//! The window and its loop.
//!
//! `event_loop` runs the loop. `window` turns the system's events into calls on a `Game`, which knows nothing of windows,
//! and a `Session` has a `Screen` draw it. Whatever may take long runs elsewhere: the world in `live`, the body in
//! `walker`, and files in `io_thread`.

mod avatar;
mod controls;
mod event_loop;
mod game;
mod io_thread;
mod pacer;
mod screen;
mod session;
mod walker;
#[cfg(feature = "dev-tools")]
mod widget_dump;
mod window;
mod world_texture;

pub use event_loop::play;

use crate::live::{BackendChoice, Launch, Status};
use crate::lua::LogLine;
use crate::source::Report;
use crate::stream::Quality;
use std::{path::PathBuf, time::Instant};

/// What to play, and how. `view` and `quality` override the preferences for this run.
#[derive(Clone)]
pub struct Play {
    pub launch: Launch,
    pub backend: BackendChoice,
    pub events: Option<PathBuf>,
    pub began: Instant,
    /// In pixels.
    pub size: Option<[u32; 2]>,
    pub view: Option<f64>,
    pub quality: Option<Quality>,
    /// Called after each load, good or bad.
    pub on_load: fn(&Status),
    /// Called after each use of a tool and each line of the console, with what it printed and how it failed.
    pub on_call: fn(&[LogLine], Option<&Report>),
}

/// Why there can be no window. No save has been opened yet when [`play`] gives this.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NoWindow(pub String);

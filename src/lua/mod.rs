//! Runs mods: finds their files, gives them a sandbox and the `loam` API, and keeps their tools callable.

mod api;
mod host;
mod image_files;
mod inputs;
mod load;
pub mod manual;
mod modules;
mod package;
mod plan;
mod runtime;
mod sandbox;
#[cfg(test)]
mod tests;

pub use crate::blueprint::{Setting, SettingValue};
pub use api::{Aim, Event, Remark, Tool, ToolUse, Trigger};
pub use host::LogLine;
pub use inputs::{Inputs, read_file};
pub use load::{Load, Loaded, Request, find_mods, load};
pub use package::{DEFAULT_WORLD, KnownMod, ModInfo, create_mod, is_pseudo_mod, known_mods, shipped_mods};
pub use runtime::{Call, Changes, Outcome, Preview, Runtime, Scene};

/// The world that one mod, called `test`, describes with this Lua text and seed 1. Panics with the report if it is bad.
#[cfg(test)]
pub fn blueprint(text: &str) -> std::sync::Arc<crate::blueprint::Blueprint> {
    load(&Request::from_text(text)).result.unwrap_or_else(|report| panic!("{}", report.render(false))).blueprint
}

//! Runs mods: finds their files, gives them a sandbox and the `loam` API, and keeps their tools callable.

mod load;
mod runtime;
mod setting;

pub use load::{Inputs, Load, Loaded, LogLine, ModInfo, Request, load};
pub use runtime::{Action, Call, Outcome, Runtime, Scene, Tool, ToolUse};
pub use setting::{Setting, SettingValue};

/// The world that one mod, called `test`, describes with this Lua text and seed 1. Panics with the report if it is bad.
#[cfg(test)]
pub fn blueprint(text: &str) -> std::sync::Arc<crate::blueprint::Blueprint> {
    load(&Request::from_text(text)).result.unwrap_or_else(|report| panic!("{}", report.render(false))).blueprint
}

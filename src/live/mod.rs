//! A running world with no window: it follows its mods' files, runs tools, keeps its save, and streams a view.
//!
//! [`Live`] is the frame thread's handle. Behind it one thread watches and reloads, one holds the [`LoadedWorld`], and the
//! stream's workers build pieces.

mod arrival;
mod events;
mod handle;
mod launch;
mod notices;
mod profile;
mod reload;
mod review;
mod status;
mod watch;
mod world;
mod world_thread;

pub use arrival::{Arrival, Viewpoint};
pub use handle::{Live, Options};
pub use launch::{BackendChoice, Launch, SaveUse};
pub use profile::{Cost, Profile};
pub use status::{Change, Status};
pub use world::LoadedWorld;

#[cfg(test)]
mod tests;

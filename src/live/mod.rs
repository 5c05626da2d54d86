//! A running world with no window: it follows its mods' files, runs tools and ticks, keeps its save, and streams a view.
//!
//! [`Live`] is the frame thread's handle. Behind it one thread watches and reloads, one holds the [`LoadedWorld`], and the
//! stream's workers build pieces.

mod arrival;
mod backend;
mod events;
mod handle;
mod launch;
mod library;
mod notices;
mod pace;
mod previews;
mod profile;
mod reload;
mod review;
mod saved_mods;
mod status;
mod usual;
mod watch;
mod world;
mod world_thread;

pub use arrival::{Arrival, Viewpoint};
pub use backend::BackendChoice;
pub use handle::{Live, Options};
pub use launch::{Launch, SaveUse};
pub use library::{Library, ListedSave};
pub use profile::{Cost, Profile};
pub use saved_mods::ModChoice;
pub use status::{Change, Status};
pub use usual::Offer;
pub use world::LoadedWorld;

#[cfg(test)]
mod tests;

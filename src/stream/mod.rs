//! Which pieces a view needs, and the queue that builds them.
//!
//! A [`plan`] lists the pieces of a view. The schedule compares it with what is shown, hands out the missing pieces
//! nearest first, and releases them in [`Update`]s that never leave a hole or an overlap. A [`Stream`] runs the schedule
//! on worker threads.

mod build;
#[cfg(test)]
mod flood_tests;
mod globe;
mod news;
#[cfg(test)]
mod placed_tests;
mod plan;
mod refloods;
mod schedule;
mod swaps;
mod workers;

pub use build::{build, may_hold_anything};
pub use news::{News, Totals, Update};
pub use plan::{Planned, Quality, View, plan};
pub use workers::Stream;

#[cfg(test)]
mod reload_tests;
#[cfg(test)]
mod tests;

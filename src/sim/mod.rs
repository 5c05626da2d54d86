//! All that changes with time: the clock, the weather, creatures, and what mods keep and show.

mod creatures;
mod figure;
mod moment;
mod state;
mod widgets;

pub use creatures::{Asker, Creature, CreatureError, CreatureRecords, Creatures};
pub use figure::{Figure, Playing};
pub use moment::Moment;
pub use state::{Datum, Key, Table};
pub use widgets::Widget;

/// The ticks in a second.
pub const TICK_RATE: u64 = 20;
/// The seconds from one tick to the next.
pub const TICK: f64 = 1.0 / TICK_RATE as f64;

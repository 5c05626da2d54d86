//! The API of a living world: events, state, the clock, the screen and creatures.
//!
//! The truth is in Rust, in a [`Sim`](crate::sim::Sim). Each handler is a [transaction] on it.

mod acting;
mod creatures;
mod events;
mod freeze;
mod handlers;
mod refill;
mod screen;
mod sky;
mod state;
mod transaction;

pub use acting::UseKeys;
pub use creatures::{install, remove as remove_creature};
pub use events::Trigger;
pub use handlers::{Event, Handlers, Remark, on};
pub use screen::WidgetKeys;
pub use state::LentTables;
pub use transaction::{begin_turn, end_turn};

use super::call::Binding;

/// Its methods of `world`.
pub const METHODS: [(&str, Binding); 15] = [
    ("world:state", state::of_mod),
    ("world:say", screen::say),
    ("world:show", screen::show),
    ("world:shown", screen::shown),
    ("world:hour", sky::hour),
    ("world:set_hour", sky::set_hour),
    ("world:weather", sky::weather),
    ("world:set_weather", sky::set_weather),
    ("world:creatures", creatures::near),
    ("world:creature", creatures::by_id),
    ("world:spawn", creatures::spawn),
    ("world:wait", acting::wait),
    ("world:use", acting::use_),
    ("world:undo", |call| acting::step_through(call, crate::sim::Sim::undo)),
    ("world:redo", |call| acting::step_through(call, crate::sim::Sim::redo)),
];

//! All that changes with time: the clock, the weather, creatures, and what mods keep and show.
//!
//! It is plain data that knows no Lua, so it outlives a reload. The `lua` module runs each tick on it, with the mods'
//! handlers, and the save keeps all of it but the widgets.

mod clock;
mod contacts;
mod creatures;
mod figure;
mod glide;
mod moment;
mod state;
mod undo;
mod widgets;

pub use clock::Clock;
pub use contacts::{Contacts, Neighbourhood, Thing, USE_REACH};
pub use creatures::{Asker, Creature, CreatureError, Creatures};
pub use figure::{Figure, Playing};
pub use glide::{Figures, Glide};
pub use moment::Moment;
pub use state::{Datum, Key, States, Table};
pub use widgets::{TooManyWidgets, Widget, Widgets};

use crate::terrain::Terrain;
use glam::DVec3;
use std::sync::Arc;

/// The ticks in a second.
pub const TICK_RATE: u64 = 20;
/// The seconds from one tick to the next.
pub const TICK: f64 = 1.0 / TICK_RATE as f64;

/// The state of a living world. It is cheap to clone, so a handler works on a copy that can be thrown away.
#[derive(Clone, Debug, Default)]
pub struct Sim {
    pub clock: Clock,
    pub states: States,
    pub widgets: Widgets,
    pub creatures: Creatures,
    pub contacts: Contacts,
}

impl Sim {
    /// Does all of one tick that needs no Lua. `player` is the position of the feet.
    pub fn advance(&mut self, terrain: &Arc<Terrain>, player: DVec3) {
        self.clock.advance(&terrain.blueprint().world.sky);
        self.creatures.step(terrain, player, self.clock.tick);
    }

    /// Whether a save would hold the same of both.
    pub fn is_saved_as(&self, other: &Self) -> bool {
        self.clock == other.clock
            && self.contacts == other.contacts
            && self.states == other.states
            && self.creatures.records() == other.creatures.records()
    }
}

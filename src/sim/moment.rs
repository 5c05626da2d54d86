//! What a frame needs of the simulation.

use super::{Figure, Widget};
use crate::blueprint::Weather;
use std::sync::Arc;

/// How things stand after a tick. It is cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Moment {
    /// How many ticks the world has run.
    pub tick: u64,
    /// From 0 to 24.
    pub hour: f64,
    pub weather: Weather,
    /// With their full ids, in the order that they were first shown.
    pub widgets: Arc<[(String, Widget)]>,
    /// By rising id.
    pub figures: Arc<[Figure]>,
    /// Whether any mod answers the use key.
    pub usable: bool,
}

impl Moment {
    /// Whether a frame of either is sure to be the same. Creatures are taken to be always on the move.
    pub fn looks_like(&self, other: &Self) -> bool {
        (self.hour, self.weather, self.usable) == (other.hour, other.weather, other.usable)
            && self.widgets == other.widgets
            && self.figures.is_empty()
            && other.figures.is_empty()
    }
}

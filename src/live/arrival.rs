//! What is known about where a player stands when a world opens.

use crate::save::Pose;
use crate::terrain::{GivenPosition, PositionError, Start, Terrain};
use glam::DVec3;

/// The flags `--at` and `--look`, as they were given or as positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint<T = GivenPosition> {
    pub at: Option<T>,
    pub look: Option<T>,
}

#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    /// Where a new player starts. A `viewpoint` is not searched for if a save or `--at` says where the player is.
    pub start: Option<Start>,
    /// Where the save's player left off.
    pub saved: Option<Pose>,
    pub viewpoint: Result<Viewpoint<DVec3>, PositionError>,
}

impl<T> Default for Viewpoint<T> {
    fn default() -> Self {
        Self { at: None, look: None }
    }
}

impl Viewpoint {
    /// Whether it moves when the land does.
    pub fn follows_ground(&self) -> bool {
        [self.at, self.look].iter().flatten().any(|given| given.relative.is_some())
    }

    pub(super) fn resolve(&self, terrain: &Terrain) -> Result<Viewpoint<DVec3>, PositionError> {
        let resolve = |flag, given: Option<_>| given.map(|given| terrain.query().resolve(flag, given)).transpose();
        Ok(Viewpoint { at: resolve("--at", self.at)?, look: resolve("--look", self.look)? })
    }
}

//! The part of a point query that depends on what the ground is made of.

use super::bracket::Bracket;
use super::cast::{ColumnCasts, Crossing};
use super::flood::Tiling;
use super::paint::Conditions;
use super::smooth::Smooth;
use super::{Hit, Query, Spot};
use crate::blueprint::MaterialId;
use crate::grid::Cells;
use glam::DVec3;
use std::borrow::Cow;

/// What each kind of [`Cells`] answers in its own way: `smooth.rs` for one, and `prisms/` for the other.
///
/// All other queries are built from these and from the methods of [`Cells`], and so serve both kinds.
pub(super) trait CellQueries {
    /// See [`Query::are_solid`].
    fn are_solid(&self, query: Query, positions: &[DVec3]) -> Vec<bool>;

    /// See [`Query::material`].
    fn material(&self, query: Query, position: DVec3) -> Option<MaterialId>;

    /// See [`Query::raycast`]. `direction` is a unit vector.
    fn raycast(&self, query: Query, from: DVec3, direction: DVec3, reach: f64) -> Option<Hit>;

    /// The spots at their [`Cells::sample_altitude`].
    fn sample_spots<'s>(&self, spots: &'s [Spot]) -> Cow<'s, [Spot]>;

    /// The altitude of the surface in each of some brackets, given with their columns. A bracket's ends are whole
    /// metres, one apart, and the upper comes first.
    fn crossing_altitudes(&self, casts: &ColumnCasts, brackets: &[(usize, Bracket)]) -> Vec<f64>;

    /// See [`ColumnCasts::hits`].
    fn hits(&self, casts: &ColumnCasts, crossings: &[Crossing]) -> Vec<Hit>;

    /// See [`Query::snap_to_wall`].
    fn snap_to_wall(&self, query: Query, hit: Hit) -> Option<Hit>;

    /// What paints are told of the ground at one position.
    fn conditions(&self, query: Query, position: DVec3) -> Conditions;

    /// See [`Query::inside`].
    fn inside(&self, hit: &Hit) -> DVec3;

    /// Whether a probe that finds this density takes its place for ground.
    fn is_ground(&self, density: f32) -> bool;
}

impl Cells {
    pub(super) fn tiling(&self) -> &dyn Tiling {
        match self {
            Self::Smooth => &Smooth,
            Self::Prisms(grid) => grid,
        }
    }

    pub(super) fn queries(&self) -> &dyn CellQueries {
        match self {
            Self::Smooth => &Smooth,
            Self::Prisms(grid) => grid,
        }
    }
}

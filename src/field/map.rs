//! Surface fields that are looked up, not computed by a formula.

use super::{CoarseMap, Coarsening, Interval};
use crate::grid::Aabb;
use glam::DVec3;

/// The point at altitude 0 under a sample. In a flat world its y is 0. On a globe a warp can move it off the sphere.
pub type Foot = DVec3;

/// A source of surface fields that needs more than arithmetic: an image, traced contours, sites.
///
/// A sample must depend on its position alone, be finite, and lie within [`SurfaceMap::range`]. Maps always run on
/// the CPU, from many threads at once.
pub trait SurfaceMap: Send + Sync + std::fmt::Debug {
    /// How many values each sample has.
    fn channels(&self) -> usize {
        1
    }

    /// Writes channel `c` of `feet[i]` to `out[c * feet.len() + i]`. Neighbours in `feet` are usually near each other.
    fn sample(&self, feet: &[Foot], out: &mut [f32]);

    /// A constant to stand for a channel where samples lie `pitch` metres apart, if that is too far to show its features.
    fn blurred(&self, _channel: usize, _pitch: f64) -> Option<f32> {
        None
    }

    /// What stands in for it on a map or a globe where samples lie `pitch` metres apart, if it has coarse levels for that.
    fn sparse(&self, _pitch: f64) -> CoarseMap {
        CoarseMap::Unchanged
    }

    /// What stands in for it in the far levels of a flat world. Its values stay within [`SurfaceMap::range`].
    fn coarsened(&self, _coarsening: &Coarsening) -> CoarseMap {
        CoarseMap::Unchanged
    }

    /// The length of the longest chain of maps that it stands on, itself included.
    fn nesting(&self) -> usize {
        1
    }

    fn range(&self, channel: usize) -> Interval;

    /// Bounds on a channel over a box of feet. The tighter they are, the more a [restricted](super::restrict) tape leaves
    /// out, but finding them should cost no more than a sample does.
    fn bounds(&self, channel: usize, _feet: &Aabb) -> Interval {
        self.range(channel)
    }

    /// A few hundred feet at most that between them show all its values, if no gradient leads to those. It may be slow.
    fn landmarks(&self) -> Vec<Foot> {
        Vec::new()
    }

    /// A hash of all that decides the samples. Maps with one fingerprint are taken to be the same map.
    fn fingerprint(&self) -> u128;
}

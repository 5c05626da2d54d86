//! Which volume layers a ring keeps from a place.

use super::{ProbeBuilder, Reading};
use crate::blueprint::HinderedLayer;
use crate::field::Tape;
use crate::grid::Point;

/// A volume layer that would have turned a place from air to ground, or the reverse, but for a ring's `clearance`.
#[derive(Clone, Debug, PartialEq)]
pub struct Overruled {
    /// The layer's full name.
    pub layer: String,
    /// Whether it would have made ground.
    pub is_erased: bool,
    /// The ring's `clearance`.
    pub metres: f32,
}

impl std::fmt::Display for Overruled {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { layer, is_erased, metres } = self;
        let effect = if *is_erased { "erases the ground of" } else { "closes the hollow of" };
        write!(f, "its `clearance` of {metres} m {effect} {layer}")
    }
}

impl ProbeBuilder<'_> {
    pub(super) fn clearances(&self, point: Point) -> Vec<Reading<Overruled>> {
        let blueprint = &self.terrain.blueprint;
        let Some(clearances) = &blueprint.clearances else { return Vec::new() };
        let Some(clearance) = clearances.narrowest_at(&blueprint.graph, point) else { return Vec::new() };
        let fields: Vec<_> = clearances.layers.iter().flat_map(|layer| [layer.unhindered, layer.after]).collect();
        let densities = Tape::new(&blueprint.graph, &fields).sample_at(point);
        let overruled = |(layer, &[unhindered, after]): (&HinderedLayer, &[f32; 2])| {
            let is_erased = unhindered > 0.0;
            let ring = blueprint.named(clearance.kind, &clearance.name).filter(|_| is_erased != (after > 0.0))?;
            Some(Reading::of(ring, Overruled { layer: layer.name.clone(), is_erased, metres: clearance.metres }))
        };
        clearances.layers.iter().zip(densities.as_chunks().0).filter_map(overruled).collect()
    }
}

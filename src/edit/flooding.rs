//! What floods need to know of the edits.

use super::index::Reach;
use super::journal::Target;
use super::{Brush, Edit, Edits};
use crate::grid::Aabb;
use glam::DVec3;

/// A position this many metres outside a brush still counts as in it, which covers the rounding of distances.
const SLACK: f32 = 0.001;

impl Edit {
    /// Its brush, if it lets water in.
    pub(super) fn flooding_brush(&self) -> Option<&Brush> {
        match self {
            Self::Dig(brush) | Self::Flatten(brush, _) if brush.floods => Some(brush),
            _ => None,
        }
    }
}

impl Edits {
    /// Whether any edit lets water in. One that was undone may count.
    pub fn has_flooding(&self) -> bool {
        self.flooding_extent != Reach::EMPTY
    }

    /// Whether a box meets the one round all such edits.
    pub fn may_flood(&self, bounds: &Aabb) -> bool {
        self.flooding_extent.touches(&bounds.into())
    }

    /// Whether each of some neighbouring positions lies in the brush of an edit that lets water in.
    pub fn are_in_flooding_brushes(&self, positions: &[DVec3]) -> Vec<bool> {
        let mut outside: Vec<_> = positions.iter().map(|&at| Reach::covering(at, at)).enumerate().collect();
        let area = outside.iter().fold(Reach::EMPTY, |area, &(_, reach)| area.union(reach));
        for (_, entry) in self.touching(Target::Ground, area) {
            let Some(brush) = entry.edit.flooding_brush() else { continue };
            if outside.iter().any(|(_, reach)| reach.touches(&entry.reach)) {
                let sdf = brush.sdf(self.space);
                outside.retain(|&(index, reach)| !reach.touches(&entry.reach) || sdf(positions[index]) > SLACK);
            }
            if outside.is_empty() {
                break;
            }
        }
        let mut are_inside = vec![true; positions.len()];
        outside.into_iter().for_each(|(index, _)| are_inside[index] = false);
        are_inside
    }

    /// A box round the ground edits that only one of the two has, if there are any.
    pub fn differences(&self, other: &Self) -> Option<Aabb> {
        let shared = self.shared_with(other);
        let entries = self.journal.since(shared).chain(other.journal.since(shared));
        let reaches = entries.filter(|entry| entry.target == Target::Ground).map(|entry| entry.reach);
        reaches.reduce(Reach::union).map(|Reach { min, max }| Aabb { min: min.as_dvec3(), max: max.as_dvec3() })
    }
}

//! The objects that edits have put down, and that still stand.

use super::index::Reach;
use super::journal::{Role, Target};
use super::stroke::Stroke;
use super::{Edit, Edits, Placement, bytes};
use crate::grid::Aabb;
use glam::DVec3;
use std::cell::LazyCell;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// How far under its origin an object needs ground, in metres.
const FOOTING: f64 = 0.2;

/// So many of the newest edits of the ground in a box are listed once for all its objects.
const RECENT: usize = 64;

impl Edits {
    /// The placed objects whose origins lie in `bounds`, with their ids, oldest first.
    ///
    /// One is gone once it is removed, or a later edit digs away the spot that it stands on.
    pub fn placed(&self, bounds: &Aabb) -> Vec<(u64, Placement)> {
        self.placed_if(bounds, |_| true)
    }

    /// Those of them that are `wanted`. That is asked first, since it costs more to find whether one is gone.
    pub fn placed_if(&self, bounds: &Aabb, wanted: impl Fn(&Placement) -> bool) -> Vec<(u64, Placement)> {
        let is_removed = self.removals();
        let footings = Reach::covering(bounds.min - FOOTING, bounds.max + FOOTING);
        let recent = LazyCell::new(|| self.touching(Target::Ground, footings).take(RECENT).collect::<Vec<_>>());
        // This spares most objects a search of their own.
        let may_be_undermined = |at: DVec3, number: usize| {
            let later = &recent[..recent.partition_point(|&(other, _)| other > number)];
            let footing = Reach::covering(at - FOOTING, at + FOOTING);
            later.len() == RECENT || later.iter().any(|(_, entry)| entry.reach.touches(&footing))
        };
        let standing = self.touching(Target::Placed, bounds.into()).filter_map(|(number, entry)| match &entry.edit {
            Edit::Place(id, placement) if bounds.touches(&Aabb { min: placement.at, max: placement.at }) => {
                let is_undermined = || may_be_undermined(placement.at, number) && self.undermines(placement, number);
                let stands = wanted(placement) && !is_removed(*id) && !is_undermined();
                stands.then(|| (*id, placement.clone()))
            }
            _ => None,
        });
        let mut placed: Vec<_> = standing.collect();
        placed.reverse();
        placed
    }

    /// An id for an object that the next edit is to place. The edit then carries it, wherever in a list it comes to be.
    ///
    /// The edit's number tells apart objects that are alike. Nothing is random, so a script always gives the same ids.
    pub fn new_id(&self, placement: &Placement) -> u64 {
        let mut encoded = Vec::with_capacity(96);
        bytes::write(&Edit::Place(self.len() as u64, placement.clone()), Role::JoinsStep, &mut encoded);
        let mut id = xxh3_64_with_seed(&encoded, self.space.to_number().to_bits());
        // An undo moves lasting edits up the list, so the same object may have had this number before. It may
        // also take away the object that a lasting edit removed.
        let is_removed = self.removals();
        while self.has_placed(id, placement.at) || is_removed(id) {
            id = id.wrapping_add(1);
        }
        id
    }

    /// No less than the size of any placed object with this model, if there may be one.
    pub fn largest_size(&self, model: &str) -> Option<f32> {
        self.largest_sizes.get(model).copied()
    }

    /// Whether an entry in force has placed an object with this id at this position.
    pub(super) fn has_placed(&self, id: u64, at: DVec3) -> bool {
        let places =
            |edit: &Edit| matches!(edit, Edit::Place(placed, placement) if (*placed, placement.at) == (id, at));
        self.touching(Target::Placed, Reach::covering(at, at)).any(|(_, entry)| places(&entry.edit))
    }

    /// Whether an edit after entry `number` empties the place just under an object.
    fn undermines(&self, placement: &Placement, number: usize) -> bool {
        let footing = placement.at - self.space.up(placement.at) * FOOTING;
        let later = self.touching(Target::Ground, Reach::covering(footing, footing)).take_while(|&(at, _)| at > number);
        later
            .filter_map(|(_, entry)| Stroke::new(&entry.edit, None, self.space))
            .any(|stroke| stroke.transform_at(footing).high < 0.0)
    }
}

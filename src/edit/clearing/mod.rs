//! Which scattered objects the edits of the ground have taken away.
//!
//! An object goes with the first edit that digs the ground from under it, buries its foot, or builds through it. No later
//! edit brings it back, so the ground as it is now does not tell: the edits are replayed over a set of objects. As with
//! [transforms](super::replay), the result is kept, and the next edit costs only itself.

mod footing;

pub use footing::Stem;

use super::index::Reach;
use super::journal::{Entry, Target};
use super::quad::Quad;
use super::stroke::Stroke;
use super::{Edit, Edits};
use crate::cancel;
use crate::grid::{Aabb, Space};
use crate::region::{Product, StoreKey, Stored};
use footing::{Addition, Footing, Footings};
use glam::I64Vec3;
use rustc_hash::FxHashMap;
use std::cell::LazyCell;
use std::sync::Arc;

/// The work that is worth a checkpoint, counted as [`Stroke::work`] does, and how many edits before the newest a replay
/// may leave one.
const CHECKPOINT_WORK: usize = 1 << 14;
const CHECKPOINTS: [usize; 5] = [0, 8, 64, 512, 4096];

/// What the edits up to one have done to a set of objects, which are known by their numbers.
#[derive(Clone, Default)]
pub struct Clearing {
    taken: Vec<bool>,
    /// For each object that still stands and has had an edit near, the transforms at its [`Footing`]'s samples.
    ground: FxHashMap<usize, [Quad; 2]>,
    /// The hash of that edit's entry.
    stamp: u64,
    /// The work done since the last checkpoint.
    work: usize,
}

impl Stored for Clearing {
    fn bytes(&self) -> usize {
        self.taken.len() + self.ground.capacity() * size_of::<(usize, [Quad; 2])>()
    }
}

impl Edits {
    /// What the edits have done to some objects, unless none reaches into `bounds`, which holds their stems and the cells
    /// round their anchors. `name` is a hash of all that decides the stems.
    pub fn clearing(
        &self,
        name: u128,
        bounds: &Aabb,
        stems: impl ExactSizeIterator<Item = Stem>,
    ) -> Option<Arc<Clearing>> {
        let stamp = Some(self.stamp(bounds)).filter(|&stamp| stamp != 0)?;
        let store = &self.memory.0;
        // A checkpoint is kept under its stamp, and the latest result under 0, which is no entry's hash.
        let key = |stamp: u64| {
            let tile = I64Vec3::X * stamp.cast_signed();
            StoreKey { product: Product::EditClearing, fingerprint: name, level: 0, tile }
        };
        let mut latest = match store.get::<Clearing>(key(0)) {
            Some(latest) if latest.stamp == stamp => return Some(latest),
            latest => latest,
        };
        let mut known = None;
        let mut pending = Vec::new();
        for (_, entry) in self.touching(Target::Ground, bounds.into()) {
            known = latest.take_if(|latest| latest.stamp == entry.hash).or_else(|| store.get(key(entry.hash)));
            if known.is_some() {
                break;
            }
            pending.push(entry);
        }

        let mut clearing = known.map(Arc::unwrap_or_clone).unwrap_or_default();
        clearing.taken.resize(stems.len(), false);
        let area = pending.iter().fold(Reach::EMPTY, |area, entry| area.union(entry.reach));
        let near = stems.enumerate().filter(|(number, stem)| !clearing.taken[*number] && stem.reach().touches(&area));
        let footings = Footings::new(near.map(|(number, stem)| Footing::new(number, stem, self.cells)).collect());
        for (age, entry) in pending.iter().enumerate().rev() {
            cancel::check();
            clearing.add(entry, &footings, self.space);
            if clearing.work >= CHECKPOINT_WORK && CHECKPOINTS.contains(&age) {
                clearing.work = 0;
                store.insert(key(entry.hash), &Arc::new(clearing.clone()));
            }
        }
        let clearing = Arc::new(clearing);
        store.insert(key(0), &clearing);
        Some(clearing)
    }
}

impl Clearing {
    pub fn has_taken(&self, number: usize) -> bool {
        self.taken[number]
    }

    fn add(&mut self, entry: &Entry, footings: &Footings, space: Space) {
        self.stamp = entry.hash;
        self.work += 16;
        if matches!(entry.edit, Edit::Paint(..)) {
            return;
        }
        let prepared = LazyCell::new(|| (Stroke::new(&entry.edit, None, space), Addition::of(&entry.edit, space)));
        footings.search(&entry.reach, |footing| {
            if self.taken[footing.number] {
                return;
            }
            let (Some(stroke), addition) = &*prepared else { return };
            self.work += stroke.work(2);
            let ground = self.ground.entry(footing.number).or_insert([Quad::NONE; 2]);
            footing.extend(ground, stroke);
            if footing.has_shifted(ground) || addition.as_ref().is_some_and(|addition| addition.meets(footing)) {
                self.taken[footing.number] = true;
                self.ground.remove(&footing.number);
            }
        });
    }
}

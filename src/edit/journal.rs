//! Edits in their order: a persistent list that can be searched by place.

use super::Edit;
use super::index::{Index, Reach};
use std::sync::{Arc, OnceLock};

/// Entries in a run. Extending a shared journal copies one run, and a search asks each run's index.
const RUN: usize = 1024;

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub edit: Edit,
    pub target: Target,
    pub reach: Reach,
    /// The index of its material among the journal's.
    pub material: Option<u16>,
    pub role: Role,
    /// A hash of this entry and of all before it. It is never 0.
    pub hash: u64,
}

/// What undo does with an edit. Each is a mark in the edit's first byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Undo stops after taking this one back.
    BeginsStep = 0x80,
    JoinsStep = 0,
    /// Undo leaves it in force.
    Lasting = 0x40,
}

/// What an edit changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Ground,
    /// It places an object, or removes one that was placed.
    Placed,
    /// It removes any other object.
    Scattered,
    /// It is a memo.
    Nothing,
}

#[derive(Clone, Debug, Default)]
struct Run {
    entries: Vec<Entry>,
    /// The ids of the objects that it removes, each with the entry that does it, sorted.
    removals: Vec<(u64, usize)>,
    /// For each [`Target`], built when first needed. A run that is still growing has none.
    indexes: [OnceLock<Index>; 4],
}

impl Run {
    /// The entries that touch `area`, in order.
    fn search(&self, target: Target, area: &Reach) -> Vec<u16> {
        let boxes = || {
            let numbered = self.entries.iter().zip(0..);
            numbered.filter(|(entry, _)| entry.target == target).map(|(entry, number)| (entry.reach, number))
        };
        if self.entries.len() < RUN {
            return boxes().filter(|(reach, _)| reach.touches(area)).map(|(_, number)| number).collect();
        }
        let index = self.indexes[target as usize].get_or_init(|| Index::new(boxes().collect()));
        let mut found = Vec::new();
        index.search(area, &mut |number| found.push(number));
        found.sort_unstable();
        found
    }
}

/// The first `len` entries are in force. Those after them were undone, and stay until the next push.
#[derive(Clone, Debug, Default)]
pub(super) struct Journal {
    runs: Arc<Vec<Arc<Run>>>,
    pub len: usize,
}

impl Journal {
    /// An entry by its number, even if it is undone.
    pub fn get(&self, number: usize) -> Option<&Entry> {
        self.runs.get(number / RUN)?.entries.get(number % RUN)
    }

    /// The entries in force, from number `first` on.
    pub fn since(&self, first: usize) -> impl Iterator<Item = &Entry> {
        (first..self.len).filter_map(|number| self.get(number))
    }

    /// The hash of the newest entry in force.
    pub fn head(&self) -> Option<u64> {
        Some(self.get(self.len.checked_sub(1)?)?.hash)
    }

    pub fn push(&mut self, entry: Entry) {
        let runs = Arc::make_mut(&mut self.runs);
        let place = self.len % RUN;
        runs.resize_with(self.len / RUN + 1, Arc::default);
        let run = Arc::make_mut(&mut runs[self.len / RUN]);
        if run.entries.len() > place {
            run.entries.truncate(place);
            run.removals.retain(|&(_, number)| number < place);
            run.indexes = Default::default();
        }
        if let Edit::Remove(id, _) = entry.edit {
            run.removals.insert(run.removals.partition_point(|&removal| removal < (id, place)), (id, place));
        }
        run.entries.push(entry);
        self.len += 1;
    }

    /// The entries in force that touch `area`, with their numbers, newest first. It searches only as far as it is read.
    pub fn touching(&self, target: Target, area: Reach) -> impl Iterator<Item = (usize, &Entry)> {
        let runs = self.runs[..self.len.div_ceil(RUN)].iter().enumerate().rev();
        let found = runs.flat_map(move |(order, run)| {
            let places = run.search(target, &area).into_iter().rev().map(usize::from);
            places.map(move |place| (order * RUN + place, &run.entries[place]))
        });
        found.filter(|&(number, _)| number < self.len)
    }

    pub fn removals(&self) -> impl Fn(u64) -> bool {
        let runs: Vec<_> = self.runs.iter().enumerate().filter(|(_, run)| !run.removals.is_empty()).collect();
        move |id| {
            runs.iter().any(|&(order, run)| {
                let first = run.removals.get(run.removals.partition_point(|&(removed, _)| removed < id));
                first.is_some_and(|&(removed, place)| removed == id && order * RUN + place < self.len)
            })
        }
    }

    /// How many entries at the start the two have in common.
    pub fn shared_with(&self, other: &Self) -> usize {
        let hash = |journal: &Self, number| journal.get(number).map(|entry| entry.hash);
        let mut same = 0;
        let mut most = self.len.min(other.len);
        while same < most {
            let middle = (same + most) / 2;
            if hash(self, middle) == hash(other, middle) { same = middle + 1 } else { most = middle }
        }
        same
    }
}

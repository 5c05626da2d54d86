//! Composing edits onto sets of samples, starting from the newest result that is remembered.

use super::buffer::QuadBuffer;
use super::index::Reach;
use super::journal::{Entry, Target};
use super::memory::Memory;
use super::samples::{Cloud, SampleSet};
use super::stroke::Stroke;
use super::{DensityTransform, Edits};
use crate::cancel;
use crate::grid::Lattice;
use glam::DVec3;
use std::sync::Arc;

/// The transforms of the samples that edits reach, by rising index.
pub(super) type Transforms = Arc<[(u32, DensityTransform)]>;

/// The work that is worth a checkpoint, counted as [`Stroke::work`] does: about half a millisecond.
const CHECKPOINT_WORK: usize = 1 << 17;

/// How many edits before the newest a replay may leave a checkpoint.
const CHECKPOINTS: [usize; 5] = [0, 8, 64, 512, 4096];

/// What the edits up to one do to a set of samples.
#[derive(Clone, Default)]
pub(super) struct Replay {
    pub transforms: Transforms,
    /// The hash of that entry, which touches the samples.
    stamp: u64,
    /// The work done since the last checkpoint.
    work: usize,
}

impl Edits {
    /// [`Edits::transform_at`], bit for bit, for each sample of a lattice that edits reach, by rising index.
    ///
    /// Asking for the same lattice again costs only the edits made since.
    pub fn transforms(&self, lattice: &Lattice) -> Arc<[(u32, DensityTransform)]> {
        self.replay(*lattice)
    }

    /// The same for any positions, such as the centres of a globe's cells, with nothing blended. Give it neighbours.
    pub fn transforms_at(&self, positions: &[DVec3]) -> Arc<[(u32, DensityTransform)]> {
        if self.is_empty() { Transforms::default() } else { self.replay(Cloud::new(positions)) }
    }

    fn replay(&self, samples: impl SampleSet) -> Transforms {
        let stamp = self.newest(Target::Ground, samples.reach());
        if stamp == 0 {
            return Transforms::default();
        }
        let place = samples.hash();
        let latest = match self.memory.get::<Replay>(Memory::latest(place)) {
            Some(latest) if latest.stamp == stamp => return latest.transforms,
            latest => latest,
        };
        let (Replay { mut transforms, mut work, .. }, pending) = self.start(place, samples.reach(), latest);
        let (part, rows) = samples.crop(&pending.iter().fold(Reach::EMPTY, |area, entry| area.union(entry.reach)));
        let start = transforms.clone();
        let mut buffer = QuadBuffer::new(rows, &start);
        for (age, entry) in pending.iter().enumerate().rev() {
            cancel::check();
            if let Some(stroke) = Stroke::new(&entry.edit, entry.material, self.space) {
                let quads = part.each_near(&entry.reach, stroke.centre(), |quad, offsets| {
                    stroke.extend(&mut buffer.quads[quad], offsets);
                });
                work += stroke.work(quads);
            }
            let is_checkpoint = work >= CHECKPOINT_WORK && CHECKPOINTS.contains(&age);
            if is_checkpoint || age == 0 {
                transforms = buffer.laid_over(&start);
            }
            if is_checkpoint {
                work = 0;
                self.memory.insert(
                    Memory::checkpoint(place, entry.hash),
                    Replay { transforms: transforms.clone(), stamp: entry.hash, work },
                );
            }
        }
        self.memory.insert(Memory::latest(place), Replay { transforms: transforms.clone(), stamp, work });
        transforms
    }

    /// The newest result for a place that the edits in force lead through, and the entries since, newest first.
    pub(super) fn start(&self, place: u64, area: Reach, mut latest: Option<Replay>) -> (Replay, Vec<&Entry>) {
        let mut pending = Vec::new();
        for (_, entry) in self.touching(Target::Ground, area) {
            let known = latest.take_if(|latest| latest.stamp == entry.hash);
            if let Some(known) = known.or_else(|| self.memory.get(Memory::checkpoint(place, entry.hash))) {
                return (known, pending);
            }
            pending.push(entry);
        }
        (Replay::default(), pending)
    }
}

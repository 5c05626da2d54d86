//! Folding edits onto sets of samples, starting from the latest result that is remembered.

use super::fold::corners;
use super::index::Reach;
use super::journal::{Entry, Target};
use super::samples::{Cloud, Samples};
use super::stroke::{Quad, Stroke};
use super::{Edits, Fold};
use crate::grid::{Lattice, Space};
use glam::{DVec3, IVec3};
use quick_cache::{OptionsBuilder, Weighter, sync::Cache};
use std::sync::{Arc, LazyLock};

/// The folds of the samples that edits reach, by rising index.
type Folds = Arc<[(u32, Fold)]>;

/// The hash of a set of samples, and that of a journal up to some entry. The two decide the folds.
type Key = (u64, u64);

/// Metres along the side of the blocks that answer for single positions.
const BLOCK: i32 = 7;

/// How many edits before the newest a long replay leaves its result behind, so that undoing stays cheap.
const CHECKPOINTS: [usize; 4] = [8, 64, 512, 4096];

/// Folds that were worked out. All the versions of one world's edits share it.
#[derive(Debug)]
pub(super) struct Memory {
    /// Under the newest entry that touches the samples.
    replays: LazyLock<Cache<Key, Folds, Bytes>>,
    /// Under the newest entry of all, which takes no search to find.
    blocks: LazyLock<Cache<Key, Folds, Bytes>>,
}

impl Default for Memory {
    fn default() -> Self {
        Self { replays: LazyLock::new(|| cache(48 << 20)), blocks: LazyLock::new(|| cache(4 << 20)) }
    }
}

#[derive(Clone)]
struct Bytes;

impl Weighter<Key, Folds> for Bytes {
    fn weight(&self, _: &Key, folds: &Folds) -> u64 {
        (128 + size_of_val(&**folds)) as u64
    }
}

fn cache(bytes: u64) -> Cache<Key, Folds, Bytes> {
    // The newest results matter most, and they have not been asked for twice yet: leave them half of the room.
    let mut options = OptionsBuilder::new();
    options.shards(2).hot_allocation(0.5).estimated_items_capacity(4096).weight_capacity(bytes);
    let options = options.build().expect("the options are constant and valid");
    Cache::with_options(options, Bytes, Default::default(), Default::default())
}

impl Edits {
    /// What the edits do at one position, if any reaches it.
    ///
    /// In a flat world, a position between whole metres blends the folds round it, as the mesh does. So what is felt is
    /// what is seen, and the cost does not grow with the number of edits.
    pub fn fold_at(&self, position: DVec3) -> Option<Fold> {
        let head = self.journal.head()?;
        if !self.extent.touches(&Reach::covering(position, position)) {
            return None;
        }
        if self.space != Space::Flat {
            return self.folds_at(&[position]).first().map(|&(_, fold)| fold);
        }
        let cell = position.floor().as_ivec3();
        let block =
            Lattice { origin: cell.div_euclid(IVec3::splat(BLOCK)) * BLOCK, step: 1, size: IVec3::splat(BLOCK + 1) };
        let key = (block.hash(), head);
        let folds = self.memory.blocks.get(&key).unwrap_or_else(|| {
            let folds = self.replay(&block);
            self.memory.blocks.insert(key, folds.clone());
            folds
        });
        if folds.is_empty() {
            return None;
        }
        let (weights, is_sample) = (corners((position - cell.as_dvec3()).as_vec3()), position == cell.as_dvec3());
        // The corners come by rising index, and a pair of them shares one search.
        let (mut around, mut reached) = ([(Fold::NONE, 0.0); 8], false);
        let mut rest = &folds[..];
        for (number, (corner, weight)) in [0, 1, 4, 5, 2, 3, 6, 7].map(|number| (number, weights[number])) {
            let index = block.index(cell - block.origin + corner) as u32;
            if corner.x == 0 {
                rest = &rest[rest.partition_point(|&(other, _)| other < index)..];
            }
            let fold = rest.iter().take(2).find(|&&(other, _)| other == index).map(|&(_, fold)| fold);
            if is_sample {
                return fold;
            }
            reached |= fold.is_some() && weight > 0.0;
            around[number] = (fold.unwrap_or(Fold::NONE), weight);
        }
        reached.then(|| Fold::blend(around))
    }

    /// [`Edits::fold_at`], bit for bit, for each sample of a lattice that edits reach, by rising index.
    ///
    /// Asking for the same lattice again costs only the edits made since.
    pub fn folds(&self, lattice: &Lattice) -> Arc<[(u32, Fold)]> {
        self.replay(lattice)
    }

    /// The same for any positions, such as the centres of a globe's cells, with nothing blended. Give it neighbours.
    pub fn folds_at(&self, positions: &[DVec3]) -> Arc<[(u32, Fold)]> {
        if self.is_empty() { Folds::default() } else { self.replay(&Cloud::new(positions)) }
    }

    fn replay(&self, samples: &impl Samples) -> Folds {
        let mut touching = self.touching(Target::Ground, samples.reach()).peekable();
        if touching.peek().is_none() {
            return Folds::default();
        }
        let (place, mut pending, mut known) = (samples.hash(), Vec::<&Entry>::new(), Folds::default());
        for (_, entry) in touching {
            if let Some(folds) = self.memory.replays.get(&(place, entry.hash)) {
                known = folds;
                break;
            }
            pending.push(entry);
        }
        if pending.is_empty() {
            return known;
        }
        let mut quads = vec![Quad::NONE; samples.quads()];
        for &(index, fold) in known.iter() {
            let slot = samples.slot(index as usize);
            quads[slot / 4].set(slot % 4, fold);
        }
        for (age, entry) in pending.iter().enumerate().rev() {
            if let Some(stroke) = Stroke::new(&entry.edit, entry.material, self.space) {
                samples
                    .each_near(&entry.reach, stroke.centre(), |quad, offsets| stroke.extend(&mut quads[quad], offsets));
            }
            if age == 0 || pending.len() > 1024 && CHECKPOINTS.contains(&age) {
                known = reached(samples, &quads);
                self.memory.replays.insert((place, entry.hash), known.clone());
            }
        }
        known
    }
}

fn reached(samples: &impl Samples, quads: &[Quad]) -> Folds {
    let mut folds = Vec::with_capacity(4 * quads.len());
    for (number, quad) in quads.iter().enumerate().filter(|(_, quad)| **quad != Quad::NONE) {
        for lane in 0..4 {
            let fold = quad.get(lane);
            if fold != Fold::NONE
                && let Some(sample) = samples.sample(number * 4 + lane)
            {
                folds.push((sample as u32, fold));
            }
        }
    }
    folds.into()
}

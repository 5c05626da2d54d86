//! Folding edits onto sets of samples, starting from the latest result that is remembered.

use super::fold::{Stroke, corners};
use super::index::Reach;
use super::journal::{Entry, Target};
use super::{Edits, Fold};
use crate::grid::{Lattice, Space};
use glam::{DVec3, IVec3};
use quick_cache::{OptionsBuilder, Weighter, sync::Cache};
use std::sync::{Arc, LazyLock};
use xxhash_rust::xxh3::xxh3_64;

/// The folds of the samples that edits reach, by rising index.
type Folds = Arc<[(u32, Fold)]>;

/// The hash of a set of samples, and that of a journal up to some entry. The two decide the folds.
type Key = (u64, u64);

/// Metres along the side of the blocks that answer for single positions.
const BLOCK: i32 = 4;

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

/// Numbered positions.
trait Samples {
    fn hash(&self) -> u64;
    fn len(&self) -> usize;
    fn reach(&self) -> Reach;
    /// Visits exactly those that lie in `area`.
    fn each_within(&self, area: &Reach, visit: impl FnMut(usize, DVec3));
}

impl Samples for Lattice {
    fn hash(&self) -> u64 {
        xxh3_64(bytemuck::cast_slice(&[self.origin, IVec3::splat(self.step), self.size]))
    }

    fn len(&self) -> usize {
        self.count()
    }

    fn reach(&self) -> Reach {
        Reach::from(&self.bounds())
    }

    fn each_within(&self, area: &Reach, mut visit: impl FnMut(usize, DVec3)) {
        let cell = |corner: IVec3| (corner.as_dvec3() - self.origin.as_dvec3()) / f64::from(self.step);
        let first = cell(area.min).ceil().as_ivec3().max(IVec3::ZERO);
        let end = (cell(area.max).floor().as_ivec3() + 1).min(self.size);
        for y in first.y..end.y {
            for z in first.z..end.z {
                for x in first.x..end.x {
                    let cell = IVec3::new(x, y, z);
                    visit(self.index(cell), self.position(cell));
                }
            }
        }
    }
}

/// Any positions, with a box round each few that follow one another.
struct Cloud<'a> {
    positions: &'a [DVec3],
    groups: Vec<Reach>,
}

impl<'a> Cloud<'a> {
    const GROUP: usize = 32;

    fn new(positions: &'a [DVec3]) -> Self {
        let cover = |group: &[DVec3]| {
            let ends = group.iter().fold((DVec3::MAX, DVec3::MIN), |(min, max), at| (min.min(*at), max.max(*at)));
            Reach::covering(ends.0, ends.1)
        };
        Self { positions, groups: positions.chunks(Self::GROUP).map(cover).collect() }
    }
}

impl Samples for Cloud<'_> {
    fn hash(&self) -> u64 {
        xxh3_64(bytemuck::cast_slice(self.positions))
    }

    fn len(&self) -> usize {
        self.positions.len()
    }

    fn reach(&self) -> Reach {
        self.groups.iter().copied().fold(Reach::EMPTY, Reach::union)
    }

    fn each_within(&self, area: &Reach, mut visit: impl FnMut(usize, DVec3)) {
        let bounds = area.bounds();
        for (group, _) in self.groups.iter().enumerate().filter(|(_, reach)| reach.touches(area)) {
            let members = self.positions.iter().enumerate().skip(group * Self::GROUP).take(Self::GROUP);
            members.filter(|(_, at)| bounds.gap(**at) == DVec3::ZERO).for_each(|(index, at)| visit(index, *at));
        }
    }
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
        let block = Lattice { origin: cell & -BLOCK, step: 1, size: IVec3::splat(BLOCK + 1) };
        let key = (block.hash(), head);
        let folds = self.memory.blocks.get(&key).unwrap_or_else(|| {
            let folds = self.replay(&block);
            self.memory.blocks.insert(key, folds.clone());
            folds
        });
        let find = |corner: IVec3| {
            let index = block.index(cell - block.origin + corner) as u32;
            folds.binary_search_by_key(&index, |&(index, _)| index).ok().map(|place| folds[place].1)
        };
        if folds.is_empty() || position == position.floor() {
            return find(IVec3::ZERO);
        }
        let around = corners((position - position.floor()).as_vec3()).map(|(corner, weight)| (find(corner), weight));
        let reached = around.iter().any(|(fold, weight)| fold.is_some() && *weight > 0.0);
        reached.then(|| Fold::blend(around.map(|(fold, weight)| (fold.unwrap_or(Fold::NONE), weight))))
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
        let mut folds = vec![Fold::NONE; samples.len()];
        known.iter().for_each(|&(index, fold)| folds[index as usize] = fold);
        for (age, entry) in pending.iter().enumerate().rev() {
            if let Some(stroke) = Stroke::new(&entry.edit, entry.material, self.space) {
                samples.each_within(&entry.reach, |index, position| stroke.extend(&mut folds[index], position));
            }
            if age == 0 || pending.len() > 1024 && CHECKPOINTS.contains(&age) {
                known = (0..).zip(folds.iter().copied()).filter(|(_, fold)| *fold != Fold::NONE).collect();
                self.memory.replays.insert((place, entry.hash), known.clone());
            }
        }
        known
    }
}

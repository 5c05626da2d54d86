//! Transforms that were worked out, kept so that the next edit costs only itself.

use super::brick::Brick;
use super::replay::Replay;
use glam::IVec3;
use quick_cache::{OptionsBuilder, Weighter, sync};
use rustc_hash::FxBuildHasher;
use std::hash::Hash;
use std::sync::LazyLock;

type Cache<K, V> = LazyLock<sync::Cache<K, V, Bytes, FxBuildHasher>>;

/// All the versions of one world's edits share it. A set of samples is known by its hash.
pub(super) struct Memory {
    /// For each set of samples, only the last result. Keeping those that it replaced would fill any cache with waste.
    pub latest: Cache<u64, Replay>,
    /// Results that would be dear to make again after an undo, by their samples and their stamp.
    pub checkpoints: Cache<(u64, u64), Replay>,
    /// By their origins.
    pub bricks: Cache<IVec3, Brick>,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            latest: LazyLock::new(|| cache(32 << 20)),
            checkpoints: LazyLock::new(|| cache(16 << 20)),
            bricks: LazyLock::new(|| cache(4 << 20)),
        }
    }
}

/// What any entry costs, besides its transforms.
const OVERHEAD: usize = 128;

#[derive(Clone)]
pub(super) struct Bytes;

impl<K> Weighter<K, Replay> for Bytes {
    fn weight(&self, _: &K, replay: &Replay) -> u64 {
        (OVERHEAD + size_of_val(&*replay.transforms)) as u64
    }
}

impl Weighter<IVec3, Brick> for Bytes {
    fn weight(&self, _: &IVec3, brick: &Brick) -> u64 {
        (OVERHEAD + brick.bytes()) as u64
    }
}

fn cache<K: Eq + Hash, V: Clone>(bytes: u64) -> sync::Cache<K, V, Bytes, FxBuildHasher>
where
    Bytes: Weighter<K, V>,
{
    // The newest results matter most, and they have not been asked for twice yet: leave them half of the room.
    let mut options = OptionsBuilder::new();
    options.shards(2).hot_allocation(0.5).estimated_items_capacity(4096).weight_capacity(bytes);
    let options = options.build().expect("the options are constant and valid");
    sync::Cache::with_options(options, Bytes, FxBuildHasher, Default::default())
}

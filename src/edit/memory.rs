//! Transforms that were worked out, kept in the store so that the next edit costs only itself.
//!
//! Each carries the hash of the last edit in it, which stands for all before. So any version of any world's edits may
//! find it, and can tell whether it holds.

use super::brick::Brick;
use super::replay::Replay;
use crate::region::{Product, Store, StoreKey, Stored};
use glam::{I64Vec3, IVec3};
use std::sync::Arc;

/// A set of samples is known by its hash, its `place`.
#[derive(Clone, Default)]
pub(super) struct Memory(pub Arc<Store>);

impl Stored for Replay {
    fn bytes(&self) -> usize {
        size_of_val(&*self.transforms)
    }
}

impl Stored for Brick {
    fn bytes(&self) -> usize {
        Brick::bytes(self)
    }
}

impl Memory {
    /// For each set of samples, only the last result. Keeping those that it replaced would fill the store with waste.
    pub fn latest(place: u64) -> StoreKey {
        StoreKey { product: Product::EditReplay, fingerprint: place.into(), level: 0, tile: I64Vec3::ZERO }
    }

    /// A result that would be dear to make again after an undo.
    pub fn checkpoint(place: u64, stamp: u64) -> StoreKey {
        let fingerprint = u128::from(place) << 64 | u128::from(stamp);
        StoreKey { product: Product::EditCheckpoint, fingerprint, level: 0, tile: I64Vec3::ZERO }
    }

    pub fn brick(origin: IVec3) -> StoreKey {
        StoreKey { product: Product::EditBrick, fingerprint: 0, level: 0, tile: origin.into() }
    }

    pub fn get<T: Stored + Clone>(&self, key: StoreKey) -> Option<T> {
        self.0.get(key).map(Arc::unwrap_or_clone)
    }

    pub fn insert<T: Stored>(&self, key: StoreKey, value: T) {
        self.0.insert(key, &Arc::new(value));
    }
}

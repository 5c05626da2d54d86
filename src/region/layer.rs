//! A layer of tiles in the store, and the fingerprint that names it.

use super::tiling::Tile;
use super::{Product, Store, StoreKey, Stored};
use crate::field::{Field, Graph};
use crate::grid::Space;
use glam::I64Vec3;
use std::hash::Hash;
use std::sync::{Arc, Weak};
use xxhash_rust::xxh3::Xxh3Default;

/// Builds a hash of all that decides something. Whatever is left out of it makes a stale entry look fresh.
pub struct Fingerprint(Xxh3Default);

impl Fingerprint {
    /// The space is always part of it, since a field's own fingerprint does not tell one globe from another.
    pub fn new(kind: &str, space: Space) -> Self {
        Self(Xxh3Default::new()).with((kind, space.curvature_radius().to_bits()))
    }

    pub fn with(mut self, part: impl Hash) -> Self {
        part.hash(&mut self.0);
        self
    }

    pub fn numbers(self, numbers: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        self.with(numbers.into_iter().map(|number| number.into().to_bits()).collect::<Vec<_>>())
    }

    pub fn fields(self, graph: &Graph, fields: impl IntoIterator<Item = Field>) -> Self {
        self.with(fields.into_iter().map(|field| graph.fingerprint(field)).collect::<Vec<_>>())
    }

    pub fn finish(self) -> u128 {
        self.0.digest128()
    }
}

/// The last few tiles that a batch of samples has read, so that neighbours look theirs up once. Scattered samples do not
/// keep every tile that they meet from being evicted.
pub struct RecentTiles<T>(Vec<(Tile, Arc<T>)>);

impl<T> RecentTiles<T> {
    const MOST: usize = 8;

    pub fn new() -> Self {
        Self(Vec::with_capacity(Self::MOST))
    }

    #[inline(always)]
    pub fn get(&mut self, tile: Tile, fetch: impl FnOnce() -> Arc<T>) -> &T {
        if self.0.first().is_none_or(|(latest, _)| *latest != tile) {
            self.bring_forward(tile, fetch);
        }
        &self.0[0].1
    }

    #[inline(never)]
    fn bring_forward(&mut self, tile: Tile, fetch: impl FnOnce() -> Arc<T>) {
        let position = self.0.iter().position(|(known, _)| *known == tile).unwrap_or_else(|| {
            self.0.truncate(Self::MOST - 1);
            self.0.push((tile, fetch()));
            self.0.len() - 1
        });
        self.0[..=position].rotate_right(1);
    }
}

/// The tiles of one product with one fingerprint.
#[derive(Clone, Debug)]
pub struct TileLayer {
    /// Weak, since an entry may hold a tape that reads this layer. The blueprint keeps the store alive.
    store: Weak<Store>,
    product: Product,
    pub fingerprint: u128,
}

impl TileLayer {
    pub fn new(store: &Arc<Store>, product: Product, fingerprint: u128) -> Self {
        Self { store: Arc::downgrade(store), product, fingerprint }
    }

    /// Another layer in the same store.
    pub fn beside(&self, product: Product, fingerprint: u128) -> Self {
        Self { store: self.store.clone(), product, fingerprint }
    }

    pub fn get<T: Stored>(&self, tile: Tile, compute: impl FnOnce() -> T) -> Arc<T> {
        self.get_at(0, tile.index.extend(tile.face.into()), compute)
    }

    /// The same for a layer that has levels, or whose entries are named by three numbers.
    pub fn get_at<T: Stored>(&self, level: u8, tile: I64Vec3, compute: impl FnOnce() -> T) -> Arc<T> {
        let key = StoreKey { product: self.product, fingerprint: self.fingerprint, level, tile };
        match self.store.upgrade() {
            Some(store) => store.get_or_compute(key, compute),
            None => Arc::new(compute()),
        }
    }
}

//! A layer of tiles in the store, and the fingerprint that names it.

use super::tiling::Tile;
use super::{Key, Product, Store, Stored};
use crate::field::{Field, Graph};
use crate::grid::Space;
use std::hash::Hash;
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3Default;

/// Builds a hash of all that decides something. Whatever is left out of it makes a stale entry look fresh.
pub struct Fingerprint(Xxh3Default);

impl Fingerprint {
    /// The space is always part of it, since a field's own fingerprint does not tell one globe from another.
    pub fn new(kind: &str, space: Space) -> Self {
        Self(Xxh3Default::new()).with((kind, format!("{space:?}")))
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

/// The tiles of one product with one fingerprint.
#[derive(Debug)]
pub struct TileLayer {
    pub store: Arc<Store>,
    product: Product,
    pub fingerprint: u128,
}

impl TileLayer {
    pub fn new(store: &Arc<Store>, product: Product, fingerprint: u128) -> Self {
        Self { store: store.clone(), product, fingerprint }
    }

    pub fn get<T: Stored>(&self, tile: Tile, compute: impl FnOnce() -> T) -> Arc<T> {
        let Self { store, product, fingerprint } = self;
        let tile = tile.index.extend(tile.face.into());
        store.get_or_compute(Key { product: *product, fingerprint: *fingerprint, level: 0, tile }, compute)
    }
}

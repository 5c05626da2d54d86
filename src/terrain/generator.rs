//! A terrain's columns and voxels, each computed once and kept in the store.

use super::columns::Columns;
use super::generate::generate;
use super::voxels::{Samples, Shell, Voxels};
use super::{HexColumns, Runs, Terrain, prune};
use crate::grid::{ChunkKey, HexGrid, Lattice, Patch};
use crate::region::{Product, Store, StoreKey, Stored};
use glam::{I64Vec3, IVec3};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_128;

/// The products that a chunk's voxels consist of.
const VOXELS: [Product; 5] =
    [Product::Densities, Product::Solids, Product::SeamDensities, Product::Slopes, Product::Paint];

/// Generates a terrain's chunks. [`Terrain::generator`] gives one.
#[derive(Clone, Copy)]
pub struct Generator<'a> {
    pub(super) terrain: &'a Terrain,
}

impl<'a> Generator<'a> {
    /// A chunk's voxels, edits included.
    pub fn voxels(self, key: ChunkKey) -> Arc<Voxels> {
        self.voxels_and_shell(key).0
    }

    /// Lends them laid out and painted, if a surface passes through them.
    pub fn with_samples<R>(self, key: ChunkKey, work: impl FnOnce(&Samples) -> R) -> Option<R> {
        let (voxels, shell) = self.voxels_and_shell(key);
        let Voxels::Mixed(band) = &*voxels else { return None };
        let shell = shell.unwrap_or_else(|| Shell::of(voxels.signs()));
        let materials = self.terrain.painter().skin_materials(key, &band.skin, &shell.skin);
        Samples::with_scratch(|samples| {
            band.unpack(shell, &materials, samples);
            Some(work(samples))
        })
    }

    /// There is a shell only if they were generated just now.
    fn voxels_and_shell(self, key: ChunkKey) -> (Arc<Voxels>, Option<Shell>) {
        let fingerprint = self.terrain.program.fingerprints.densities;
        let mut shell = None;
        let voxels = self.store().get_or_compute(self.chunk_entry(Product::Densities, fingerprint, key), || {
            let voxels;
            (voxels, shell) = generate(self.terrain, key);
            voxels
        });
        (voxels, shell)
    }

    /// The densities of a face between two levels of detail, edits included.
    pub fn seam_densities(self, lattice: &Lattice) -> Arc<Vec<f32>> {
        let stamp = self.terrain.edits.stamp(&lattice.bounds());
        let fingerprint = self.densities_fingerprint(stamp, lattice.size.extend(lattice.step).to_array());
        let key = StoreKey { product: Product::SeamDensities, fingerprint, level: 0, tile: lattice.origin.into() };
        self.store().get_or_compute(key, || self.terrain.query().lattice_densities(lattice))
    }

    /// The solid prisms that `sample` finds in a patch, from the first to the last of some `samples` that lie `rise`
    /// metres apart, under the edits with this stamp.
    pub(super) fn solid_runs(
        self,
        patch: Patch,
        ([first, last], rise): ([i32; 2], i32),
        stamp: u64,
        sample: impl FnOnce() -> Runs,
    ) -> Arc<Runs> {
        let fingerprint = self.densities_fingerprint(stamp, [first, last, rise, 0]);
        let key = StoreKey { product: Product::Solids, fingerprint, level: patch.level, tile: patch_tile(patch) };
        self.store().get_or_compute(key, sample)
    }

    fn densities_fingerprint(self, stamp: u64, samples: [i32; 4]) -> u128 {
        let parts = [self.terrain.program.fingerprints.densities, stamp.into(), bytemuck::cast(samples)];
        xxh3_128(bytemuck::bytes_of(&parts))
    }

    /// The name in the store of something about a chunk as the edits leave it.
    pub(super) fn chunk_entry(self, product: Product, fingerprint: u128, key: ChunkKey) -> StoreKey {
        let fingerprint = fingerprint ^ u128::from(self.terrain.stamp(key));
        StoreKey { product, fingerprint, level: key.level, tile: key.index.into() }
    }

    /// The columns of a chunk's samples, which those above and below it share.
    pub fn columns(self, key: ChunkKey) -> Arc<Columns> {
        let stack = ChunkKey { index: key.index.with_y(0), ..key };
        self.stack_entry(Product::Columns, key.level, stack.index.into(), |earlier| {
            Columns::of_after(&self.terrain.program, &stack.samples(), earlier)
        })
    }

    /// The columns of a globe's patch, which its slabs share.
    pub(super) fn hex_columns(self, grid: HexGrid, patch: Patch) -> Arc<HexColumns> {
        self.stack_entry(Product::HexColumns, patch.level, patch_tile(patch), |earlier: Option<&HexColumns>| {
            HexColumns::of_patch(&self.terrain.program, grid, patch, earlier.map(|earlier| &earlier.columns))
        })
    }

    /// A stack's columns. `compute` is given those that an earlier load left there, to take the unchanged fields from,
    /// and they are then dropped: a drag would otherwise fill the store with copies.
    fn stack_entry<T: Stored>(
        self,
        product: Product,
        level: u8,
        tile: I64Vec3,
        compute: impl FnOnce(Option<&T>) -> T,
    ) -> Arc<T> {
        let fingerprints = &self.terrain.program.fingerprints;
        let key = StoreKey { product, fingerprint: fingerprints.columns, level, tile };
        self.store().get_or_compute(key, || {
            let latest = StoreKey { product: Product::LatestColumns, fingerprint: fingerprints.space, ..key };
            let earlier = self.store().get::<StoreKey>(latest).filter(|earlier| **earlier != key);
            let columns = compute(earlier.as_ref().and_then(|earlier| self.store().get(**earlier)).as_deref());
            earlier.inspect(|earlier| self.store().remove(**earlier));
            self.store().insert(latest, &Arc::new(key));
            columns
        })
    }

    /// Whether a chunk could have anything to draw. It is far cheaper than generating it, but samples its columns.
    pub fn may_have_surface(self, key: ChunkKey) -> bool {
        self.may_have_ground(key) || self.terrain.may_have_water(key)
    }

    /// Whether ground could meet air between a chunk's own samples. It says nothing of the finer chunks within.
    pub fn may_have_ground(self, key: ChunkKey) -> bool {
        self.sign(key).is_none()
    }

    /// Whether all of a chunk's own samples are solid, or else all are air, if that is as cheap to tell.
    pub fn sign(self, key: ChunkKey) -> Option<bool> {
        if self.terrain.is_edited(key) { None } else { prune::chunk_sign(&self.columns(key), key) }
    }

    /// Drops the columns of a chunk's stack. A survey that will not come back does so, since the next stack then gets
    /// their memory, and fresh memory is slow.
    pub fn forget_columns(self, key: ChunkKey) {
        let fingerprint = self.terrain.program.fingerprints.columns;
        let tile = key.index.with_y(0).into();
        self.store().remove(StoreKey { product: Product::Columns, fingerprint, level: key.level, tile });
    }

    /// Drops all columns and voxels.
    pub fn forget_chunks(self) {
        self.store().forget(&[&VOXELS[..], &[Product::Columns, Product::HexColumns, Product::LatestColumns]].concat());
    }

    /// The memory that the stored voxels take.
    pub fn voxel_bytes(self) -> u64 {
        self.store().bytes(&VOXELS)
    }

    fn store(self) -> &'a Store {
        self.terrain.store()
    }
}

fn patch_tile(patch: Patch) -> I64Vec3 {
    IVec3::from((patch.index, patch.root.into())).into()
}

//! Keeping a world's columns and voxels, so that a chunk is generated once.

use super::columns::Columns;
use super::program::Program;
use super::voxels::Shell;
use super::{HexColumns, Samples, Terrain, Voxels, prune};
use crate::grid::{Aabb, ChunkKey, HexGrid, Patch};
use quick_cache::{Weighter, sync::Cache};
use std::convert::Infallible;
use std::sync::{Arc, atomic::Ordering};

const MOST_VOXEL_BYTES: u64 = 96 << 20;
const MOST_COLUMN_BYTES: u64 = 48 << 20;

/// About as many stacks of chunks as a view has. Fresh memory is slow, so no more are kept even if they are small.
const MOST_STACKS: u64 = 320;

/// A program and what it has generated. Terrains share it for as long as only edits, colours or objects change.
pub struct Generated {
    pub program: Program,
    /// By the key of the stack's chunk at y = 0.
    columns: Cache<ChunkKey, Arc<Columns>, Bytes>,
    /// On a globe, these take their place.
    hex_columns: Cache<Patch, Arc<HexColumns>, Bytes>,
    /// With the stamp of the edits in them.
    voxels: Cache<ChunkKey, (u64, Arc<Voxels>), Bytes>,
}

/// How much a terrain holds, and how much it has done.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub voxel_bytes: u64,
    /// How many chunks' densities this terrain and its forebears have generated.
    pub chunks_generated: u64,
}

#[derive(Clone)]
struct Bytes;

impl Weighter<ChunkKey, Arc<Columns>> for Bytes {
    fn weight(&self, _: &ChunkKey, columns: &Arc<Columns>) -> u64 {
        (columns.bytes() as u64).max(MOST_COLUMN_BYTES / MOST_STACKS)
    }
}

impl Weighter<ChunkKey, (u64, Arc<Voxels>)> for Bytes {
    fn weight(&self, _: &ChunkKey, (_, voxels): &(u64, Arc<Voxels>)) -> u64 {
        voxels.bytes() as u64
    }
}

impl Weighter<Patch, Arc<HexColumns>> for Bytes {
    fn weight(&self, _: &Patch, hex_columns: &Arc<HexColumns>) -> u64 {
        hex_columns.bytes() as u64
    }
}

impl Generated {
    pub fn new(program: Program) -> Self {
        let columns = Cache::with_weighter(256, MOST_COLUMN_BYTES, Bytes);
        let hex_columns = Cache::with_weighter(256, 2 * MOST_COLUMN_BYTES, Bytes);
        Self { program, columns, hex_columns, voxels: Cache::with_weighter(4096, MOST_VOXEL_BYTES, Bytes) }
    }
}

impl Terrain {
    /// A chunk's voxels, edits included.
    pub fn voxels(&self, key: ChunkKey) -> Arc<Voxels> {
        self.voxels_and_shell(key).0
    }

    /// Lends them laid out, if a surface passes through them.
    pub fn with_samples<R>(&self, key: ChunkKey, work: impl FnOnce(&Samples) -> R) -> Option<R> {
        let (voxels, shell) = self.voxels_and_shell(key);
        let Voxels::Mixed(band) = &*voxels else { return None };
        Samples::with_scratch(|samples| {
            band.unpack(shell.unwrap_or_else(|| Shell::of(voxels.signs())), samples);
            Some(work(samples))
        })
    }

    /// There is a shell only if they were generated just now.
    fn voxels_and_shell(&self, key: ChunkKey) -> (Arc<Voxels>, Option<Shell>) {
        let stamp = self.stamp(key);
        if let Some((_, voxels)) = self.generated.voxels.get(&key).filter(|held| held.0 == stamp) {
            return (voxels, None);
        }
        let (voxels, shell) = self.generate(key);
        let voxels = Arc::new(voxels);
        self.count_chunk();
        self.generated.voxels.insert(key, (stamp, voxels.clone()));
        (voxels, shell)
    }

    /// The columns of a chunk's samples, which those above and below it share.
    pub fn chunk_columns(&self, key: ChunkKey) -> Arc<Columns> {
        let stack = ChunkKey { index: key.index.with_y(0), ..key };
        let evaluate = || Ok::<_, Infallible>(Arc::new(Columns::of(self.program(), &stack.samples())));
        let Ok(columns) = self.generated.columns.get_or_insert_with(&stack, evaluate);
        columns
    }

    /// The columns of a globe's patch, which its slabs share.
    pub(super) fn hex_columns(&self, grid: HexGrid, patch: Patch) -> Arc<HexColumns> {
        let evaluate = || Ok::<_, Infallible>(Arc::new(HexColumns::of_patch(self.program(), grid, patch)));
        let Ok(hex_columns) = self.generated.hex_columns.get_or_insert_with(&patch, evaluate);
        hex_columns
    }

    pub(super) fn count_chunk(&self) {
        self.chunks_generated.fetch_add(1, Ordering::Relaxed);
    }

    /// Whether ground could meet air between a chunk's own samples. It says nothing of the finer chunks within.
    pub fn may_have_ground(&self, key: ChunkKey) -> bool {
        self.is_edited(key) || prune::chunk_sign(&self.program().density, &self.chunk_columns(key), key).is_none()
    }

    /// Drops the cached voxels and columns that lie outside `bounds`.
    pub fn forget_outside(&self, bounds: &Aabb) {
        let every_height = Aabb { min: bounds.min.with_y(f64::MIN), max: bounds.max.with_y(f64::MAX) };
        self.generated.columns.retain(|key, _| key.bounds().touches(&every_height));
        self.generated.voxels.retain(|key, _| key.bounds().touches(bounds));
    }

    pub fn usage(&self) -> Usage {
        let chunks_generated = self.chunks_generated.load(Ordering::Relaxed);
        Usage { voxel_bytes: self.generated.voxels.weight(), chunks_generated }
    }
}

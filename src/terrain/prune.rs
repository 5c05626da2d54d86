//! Pruning: telling air from rock without sampling the density.
//!
//! The density is like a signed distance field (SDF) with its sign reversed: above 0 is rock, and 0 or less is air. But
//! it may be any formula, with no limit to its slope, so one value says nothing about its neighbours. Pruning uses
//! bounds instead, in three stages. Each is dearer and tighter than the last, and sees only what that left in doubt.
//!
//! 1. Interval arithmetic over the whole chunk, with each noise spanning its full range: [`chunk_sign`].
//! 2. The same over each block of 4³ voxels, with each noise bounded by its values at the block's corners.
//! 3. An estimate at each sample, with each noise interpolated from those corners, and a bound on the error.
//!
//! `field/interval.rs`, `field/approximation.rs` and `field/estimate.rs` show why these bounds hold. Surface fields
//! need no such argument. They are already known at every column, so their bounds are the least and greatest of those
//! values. The bounds thus hold at the lattice's samples, which is all that a mesh reads, and not at the places
//! between.
//!
//! A chunk's lattice has an apron of one sample all round its core, so the core's samples are numbered from 1. That is
//! the `1 +` in the indices here.

use super::Volume;
use super::columns::Columns;
use crate::field::{Axis, BlockBounds, Blocks, Interval, Leaf, Part, Shortcuts, Strip, Tape};
use crate::grid::{CHUNK, ChunkKey, Lattice, Mask, SIDE};
use glam::IVec3;
use std::ops::Range;

/// Voxels along a block's side, and blocks along a chunk's.
const BLOCK: usize = Blocks::SIDE;
const BLOCKS: usize = CHUNK as usize / BLOCK;

/// A bit for each sample along a block, both ends included.
const ACROSS: u64 = (1 << (BLOCK + 1)) - 1;

/// `Some(true)` if all densities within these bounds are solid, `Some(false)` if all are air, and `None` if they may
/// differ.
pub fn sign(bounds: Interval) -> Option<bool> {
    (bounds.low > 0.0 || bounds.high <= 0.0).then_some(bounds.low > 0.0)
}

/// The sign of the whole chunk, if bounds settle it.
pub fn chunk_sign(columns: &Columns, key: ChunkKey) -> Option<bool> {
    let bounds = key.bounds();
    sign(columns.bounds(Volume::Density, Interval::new(bounds.min.y as f32, bounds.max.y as f32)))
}

/// The 8³ blocks of a chunk's core.
pub fn blocks(key: ChunkKey) -> Blocks {
    let size = IVec3::splat(BLOCKS as i32 + 1);
    Blocks::new(Lattice { origin: key.origin(), step: key.step() * BLOCK as i32, size })
}

/// What a density does in each block of a chunk's core.
pub struct Pruner<'a> {
    bounds: BlockBounds<'a>,
    columns: &'a Columns,
    lattice: Lattice,
}

/// What is known of the samples of a chunk's core.
pub struct Signs {
    /// Those that are surely solid.
    pub solid: Mask,
    /// Those whose density must be sampled. The others that are not solid are surely air.
    pub doubtful: Mask,
}

impl<'a> Pruner<'a> {
    pub fn new(density: &'a Tape, columns: &'a Columns, key: ChunkKey, blocks: &'a Blocks) -> Self {
        let bounds = density.block_bounds(blocks, &mut |leaf, out| {
            let layer = footprints(columns, leaf);
            out.chunks_exact_mut(layer.len()).for_each(|out| out.copy_from_slice(&layer));
        });
        Self { bounds, columns, lattice: key.samples() }
    }

    pub fn signs(&self) -> Signs {
        let mut signs = self.block_signs();
        for (layers, shortcuts) in self.shortcuts(&signs.doubtful) {
            self.settle_by_estimate(layers, &shortcuts, &mut signs);
        }
        signs
    }

    /// Splits the `wanted` samples of the core into runs of layers, each with the shortcuts that hold at all the wanted
    /// samples in it. A shortcut is a `min`, `max`, `select` or `mix` that is sure to pass one argument on, so that the
    /// tape can skip the steps that make the others.
    pub fn shortcuts(&self, wanted: &Mask) -> Vec<(Range<usize>, Shortcuts)> {
        // The samples that belong to a block along one axis. One on a face between two blocks belongs to the later.
        let along = |block: usize| 1 + block * BLOCK..1 + (block + 1) * BLOCK + usize::from(block == BLOCKS - 1);
        let mut runs: Vec<(Range<usize>, Shortcuts)> = Vec::new();
        for layer in 0..BLOCKS {
            let mut rows = [0; SIDE];
            along(layer).for_each(|y| rows.iter_mut().zip(wanted.layer(y)).for_each(|(all, row)| *all |= row));
            let mut touched = 0;
            for z in 0..BLOCKS {
                let row = rows[along(z)].iter().fold(0, |all, row| all | row);
                for x in 0..BLOCKS {
                    touched |= u64::from(row & ((1 << along(x).end) - (1 << along(x).start)) != 0) << (z * BLOCKS + x);
                }
            }
            if touched == 0 {
                continue;
            }
            let shortcuts = self.bounds.choices.within(layer, touched);
            match runs.last_mut() {
                Some((run, same)) if *same == shortcuts => run.end = along(layer).end,
                _ => runs.push((along(layer), shortcuts)),
            }
        }
        runs
    }

    fn block_signs(&self) -> Signs {
        let mut solid = Mask::default();
        let mut doubtful = Mask::core();
        for (row, bounds) in self.bounds.output.as_chunks::<BLOCKS>().0.iter().enumerate() {
            // A block's bounds hold on all its faces, so it settles the samples that it shares with its neighbours too.
            let covered = |wanted: fn(Interval) -> bool| {
                (0..BLOCKS).fold(0, |all, x| all | (u64::from(wanted(bounds[x])) * (ACROSS << (1 + x * BLOCK))))
            };
            let rock = covered(|bounds| bounds.low > 0.0);
            let air = covered(|bounds| bounds.high <= 0.0);
            let first = (1 + row / BLOCKS * BLOCK) * SIDE + 1 + row % BLOCKS * BLOCK;
            for start in (0..=BLOCK).map(|y| first + y * SIDE) {
                solid.0[start..][..=BLOCK].iter_mut().for_each(|row| *row |= rock);
                doubtful.0[start..][..=BLOCK].iter_mut().for_each(|row| *row &= !(rock | air));
            }
        }
        Signs { solid, doubtful }
    }

    fn settle_by_estimate(&self, layers: Range<usize>, shortcuts: &Shortcuts, signs: &mut Signs) {
        let altitude = |y: usize| self.lattice.position(IVec3::splat(y as i32)).y;
        let altitudes = Interval::new(altitude(layers.start) as f32, altitude(layers.end - 1) as f32);
        let hull = |leaf| match leaf {
            Leaf::Position(Axis::Altitude, Part::Metres) => altitudes,
            Leaf::Position(Axis::Altitude, _) => Interval::EVERYTHING,
            _ => self.columns.hull(leaf),
        };
        let strips = strips(&signs.doubtful, layers);
        let found = self.bounds.estimate_signs(shortcuts, &strips, &hull, &mut |leaf, strips, out| {
            let pairs = out.as_chunks_mut::<{ Strip::LENGTH }>().0.iter_mut().zip(strips);
            if let Leaf::Position(Axis::Altitude, part) = leaf {
                let layers: [f32; SIDE] = std::array::from_fn(|y| part.of(altitude(y)));
                return pairs.for_each(|(out, strip)| out.fill(layers[1 + usize::from(strip.y)]));
            }
            let row = &self.columns.row(leaf)[SIDE + 1..];
            let start = |strip: &Strip| usize::from(strip.z) * SIDE + usize::from(strip.x);
            pairs.for_each(|(out, strip)| out.copy_from_slice(&row[start(strip)..][..Strip::LENGTH]));
        });
        for (strip, found) in strips.iter().zip(found) {
            let row = (usize::from(strip.y) + 1) * SIDE + usize::from(strip.z) + 1;
            let shift = strip.x + 1;
            // A strip may include samples that were settled already. The shortcuts need not hold at those.
            signs.solid.0[row] |= u64::from(found.above) << shift & signs.doubtful.0[row];
            signs.doubtful.0[row] &= !(u64::from(found.above | found.not_above) << shift);
        }
    }
}

/// The strips in some layers that hold a wanted sample. A row has 33 samples and four strips of 8, so its last sample
/// is in none, and is never estimated.
fn strips(wanted: &Mask, layers: Range<usize>) -> Vec<Strip> {
    let mut strips = vec![Strip::default(); layers.len() * SIDE * CHUNK as usize / Strip::LENGTH];
    let mut count = 0;
    for y in layers {
        for z in wanted.rows_in(y) {
            let row = wanted.layer(y)[z];
            for x in (0..CHUNK as u8).step_by(Strip::LENGTH) {
                // Writing each, and counting only some, spares the CPU a branch that it would miss.
                strips[count] = Strip { x, y: y as u8 - 1, z: z as u8 - 1 };
                count += usize::from((row >> (x + 1)) as u8 != 0);
            }
        }
    }
    strips.truncate(count);
    strips
}

/// Bounds on a surface leaf over the columns of each block in a layer.
fn footprints(columns: &Columns, leaf: Leaf) -> [Interval; BLOCKS * BLOCKS] {
    let rows = columns.row(leaf).as_chunks::<SIDE>().0;
    let mut blocks = [Interval::EVERYTHING; BLOCKS * BLOCKS];
    for (blocks, rows) in blocks.chunks_exact_mut(BLOCKS).zip(rows[1..].windows(BLOCK + 1).step_by(BLOCK)) {
        let mut hulls = rows[0].map(Interval::at);
        for row in &rows[1..] {
            hulls.iter_mut().zip(row).for_each(|(hull, &value)| *hull = hull.hull(Interval::at(value)));
        }
        for (block, hulls) in blocks.iter_mut().zip(hulls[1..].windows(BLOCK + 1).step_by(BLOCK)) {
            *block = hulls.iter().fold(hulls[0], |all, &hull| all.hull(hull));
        }
    }
    blocks
}

//! Telling plain air and plain rock from bounds, without sampling them.

use super::columns::Columns;
use crate::field::{BlockBounds, Blocks, Choices, Interval, Leaf, Shortcuts, Tape};
use crate::grid::{CHUNK, ChunkKey, Lattice, Mask, SIDE};
use glam::IVec3;
use std::ops::Range;

/// Cells along a block's side, and blocks along a chunk's.
const BLOCK: usize = 4;
const BLOCKS: usize = CHUNK as usize / BLOCK;

/// A bit for each sample along a block, both ends included.
const ACROSS: u64 = (1 << (BLOCK + 1)) - 1;

/// Whether densities within these bounds are all solid or all air, if they are either.
pub fn sign(bounds: Interval) -> Option<bool> {
    (bounds.low > 0.0 || bounds.high <= 0.0).then_some(bounds.low > 0.0)
}

/// The sign of the whole chunk, if bounds settle it.
pub fn chunk_sign(density: &Tape, columns: &Columns, key: ChunkKey) -> Option<bool> {
    let bounds = key.bounds();
    sign(columns.bounds(density, Interval::new(bounds.min.y as f32, bounds.max.y as f32)))
}

/// What bounds tell of the samples of a chunk's core.
pub struct Signs {
    pub solid: Mask,
    pub doubtful: Mask,
    /// Runs of layers, each with the shortcuts that hold at its doubtful samples.
    pub layers: Vec<(Range<usize>, Shortcuts)>,
}

pub fn signs(density: &Tape, columns: &Columns, key: ChunkKey) -> Signs {
    let size = IVec3::splat(BLOCKS as i32 + 1);
    let blocks = Blocks::new(Lattice { origin: key.origin(), step: key.step() * BLOCK as i32, size });
    let bounds = density.block_bounds(&blocks, &mut |leaf, out| {
        let layer = footprints(columns, leaf);
        out.chunks_exact_mut(layer.len()).for_each(|out| out.copy_from_slice(&layer));
    });

    let (mut solid, mut doubtful) = (Mask::default(), Mask::default());
    Mask::core_rows().for_each(|(y, z)| doubtful.0[y * SIDE + z] = Mask::CORE_BITS);
    for (row, bounds) in bounds.output.chunks_exact(BLOCKS).enumerate() {
        // A block's bounds hold on all its faces, so it settles the samples that it shares with its neighbours too.
        let covered = |wanted: fn(Option<bool>) -> bool| {
            let bits = |x: usize| u64::from(wanted(sign(bounds[x]))) * (ACROSS << (1 + x * BLOCK));
            (0..BLOCKS).fold(0, |all, x| all | bits(x))
        };
        let (rock, settled) = (covered(|sign| sign == Some(true)), covered(|sign| sign.is_some()));
        let first = (1 + row / BLOCKS * BLOCK) * SIDE + 1 + row % BLOCKS * BLOCK;
        for start in (0..=BLOCK).map(|y| first + y * SIDE) {
            solid.0[start..][..=BLOCK].iter_mut().for_each(|row| *row |= rock);
            doubtful.0[start..][..=BLOCK].iter_mut().for_each(|row| *row &= !settled);
        }
    }
    let open: Vec<_> = (0..bounds.output.len()).filter(|&block| sign(bounds.output[block]).is_none()).collect();
    settle_slices(&bounds, &open, &mut solid, &mut doubtful);
    Signs { solid, doubtful, layers: layers(&open, &bounds.choices) }
}

/// Bounds each layer of samples in the `open` blocks by itself, which settles about a third of them.
fn settle_slices(bounds: &BlockBounds, open: &[usize], solid: &mut Mask, doubtful: &mut Mask) {
    if open.is_empty() {
        return;
    }
    let slices: Vec<_> =
        open.iter().flat_map(|&block| (0..BLOCK).map(move |y| (block, y as f32 / BLOCK as f32))).collect();
    for (&block, slices) in open.iter().zip(bounds.slices(&slices).as_chunks::<BLOCK>().0) {
        let [x, z, y] = [1, BLOCKS, BLOCKS * BLOCKS].map(|stride| 1 + block / stride % BLOCKS * BLOCK);
        for (y, &slice) in (y..).zip(slices) {
            let covered = |is_so: bool| u64::from(is_so) * (ACROSS << x);
            let (rock, settled) = (covered(slice.low > 0.0), covered(sign(slice).is_some()));
            solid.0[y * SIDE + z..][..=BLOCK].iter_mut().for_each(|row| *row |= rock);
            doubtful.0[y * SIDE + z..][..=BLOCK].iter_mut().for_each(|row| *row &= !settled);
        }
    }
}

fn layers(open: &[usize], choices: &Choices) -> Vec<(Range<usize>, Shortcuts)> {
    let layer = |block: usize| block / (BLOCKS * BLOCKS);
    let mut layers: Vec<(Range<usize>, Shortcuts)> = Vec::new();
    for blocks in open.chunk_by(|&a, &b| layer(a) == layer(b)) {
        let first = 1 + layer(blocks[0]) * BLOCK;
        let (samples, shortcuts) = (first..first + BLOCK + 1, choices.within(blocks));
        match layers.last_mut() {
            Some((run, same)) if *same == shortcuts && run.end > first => run.end = samples.end,
            _ => layers.push((samples, shortcuts)),
        }
    }
    layers
}

/// Bounds on a surface leaf over the columns of each block in a layer.
fn footprints(columns: &Columns, leaf: Leaf) -> [Interval; BLOCKS * BLOCKS] {
    let values = columns.row(leaf);
    std::array::from_fn(|block| {
        let first = (1 + block / BLOCKS * BLOCK) * SIDE + 1 + block % BLOCKS * BLOCK;
        let row = |z: usize| Interval::around(&values[first + z * SIDE..][..=BLOCK]);
        (1..=BLOCK).fold(row(0), |all, z| all.hull(row(z)))
    })
}

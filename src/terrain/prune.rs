//! Telling plain air and plain rock from bounds, without sampling them.

use super::columns::Columns;
use crate::field::{Blocks, Choices, Interval, Leaf, Shortcuts, Tape};
use crate::grid::{CHUNK, ChunkKey, Lattice, Mask, SIDE};
use glam::IVec3;
use std::ops::Range;

/// Cells along a block's side, and blocks along a chunk's.
const BLOCK: usize = 4;
const BLOCKS: usize = CHUNK as usize / BLOCK;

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
    let (bounds, choices) = density.block_bounds(&blocks, &mut |leaf, out| {
        let layer = footprints(columns, leaf);
        out.chunks_exact_mut(layer.len()).for_each(|out| out.copy_from_slice(&layer));
    });

    let (mut solid, mut doubtful) = (Mask::default(), Mask::default());
    Mask::core_rows().for_each(|(y, z)| doubtful.0[y * SIDE + z] = Mask::CORE_BITS);
    for (row, bounds) in bounds.chunks_exact(BLOCKS).enumerate() {
        // A block's bounds hold on all its faces, so it settles the samples that it shares with its neighbours too.
        let covered = |wanted: fn(Option<bool>) -> bool| {
            let bits = |x: usize| u64::from(wanted(sign(bounds[x]))) * (((1 << (BLOCK + 1)) - 1) << (1 + x * BLOCK));
            (0..BLOCKS).fold(0, |all, x| all | bits(x))
        };
        let (rock, settled) = (covered(|sign| sign == Some(true)), covered(|sign| sign.is_some()));
        let first = (1 + row / BLOCKS * BLOCK) * SIDE + 1 + row % BLOCKS * BLOCK;
        for start in (0..=BLOCK).map(|y| first + y * SIDE) {
            solid.0[start..][..=BLOCK].iter_mut().for_each(|row| *row |= rock);
            doubtful.0[start..][..=BLOCK].iter_mut().for_each(|row| *row &= !settled);
        }
    }
    Signs { solid, doubtful, layers: layers(&bounds, &choices) }
}

fn layers(bounds: &[Interval], choices: &Choices) -> Vec<(Range<usize>, Shortcuts)> {
    let mut layers: Vec<(Range<usize>, Shortcuts)> = Vec::new();
    for layer in 0..BLOCKS {
        let blocks = layer * BLOCKS * BLOCKS..(layer + 1) * BLOCKS * BLOCKS;
        let doubtful: Vec<_> = blocks.filter(|&block| sign(bounds[block]).is_none()).collect();
        let (samples, shortcuts) = (1 + layer * BLOCK..2 + (layer + 1) * BLOCK, choices.within(&doubtful));
        match layers.last_mut() {
            _ if doubtful.is_empty() => {}
            Some((run, same)) if *same == shortcuts && run.end > samples.start => run.end = samples.end,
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

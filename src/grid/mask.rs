//! One bit for each sample that a chunk's mesh can depend on.
//!
//! A chunk's cells have 33 corners along each axis, its *core*. Normals need one more sample on each side, the *apron*.
//! So there are 35, numbered from 0, and the chunk's own first voxel is sample 1.

use super::{CHUNK, ChunkKey, Lattice};
use glam::IVec3;
use std::ops::RangeInclusive;

/// Samples along each axis.
pub const SIDE: usize = CHUNK as usize + 3;

/// Samples in a layer, and rows in a chunk.
pub const LAYER: usize = SIDE * SIDE;

/// The core's samples along an axis.
pub const CORE: RangeInclusive<usize> = 1..=SIDE - 2;

/// How far apart neighbours along x, y and z are numbered.
pub const STRIDES: [usize; 3] = [1, LAYER, SIDE];

/// A row along x for each `y · SIDE + z`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask(pub Box<[u64; LAYER]>);

impl ChunkKey {
    /// The chunk's samples, apron included.
    pub fn samples(self) -> Lattice {
        Lattice { origin: self.origin() - self.step(), step: self.step(), size: IVec3::splat(SIDE as i32) }
    }
}

impl Default for Mask {
    fn default() -> Self {
        Self(Box::new([0; LAYER]))
    }
}

impl Mask {
    /// The bits of a row that are in the core.
    pub const CORE_BITS: u64 = (1 << (SIDE - 1)) - 2;

    /// The rows of the core, as (y, z).
    pub fn core_rows() -> impl Iterator<Item = (usize, usize)> {
        (1..SIDE - 1).flat_map(|y| (1..SIDE - 1).map(move |z| (y, z)))
    }

    /// The rows of one layer.
    pub fn layer(&self, y: usize) -> &[u64] {
        &self.0[y * SIDE..][..SIDE]
    }

    pub fn get(&self, index: usize) -> bool {
        self.0[index / SIDE] >> (index % SIDE) & 1 == 1
    }

    /// The bit at a corner of the chunk's cells, from 0 to 32 along each axis.
    pub fn at_corner(&self, corner: IVec3) -> bool {
        self.layer(corner.y as usize + 1)[corner.z as usize + 1] >> (corner.x + 1) & 1 == 1
    }

    pub fn set(&mut self, index: usize, value: bool) {
        let (row, bit) = (&mut self.0[index / SIDE], index % SIDE);
        *row = *row & !(1 << bit) | u64::from(value) << bit;
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&row| row == 0)
    }

    /// Calls `visit` with the number of each set sample, in order.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize)) {
        for (row, &bits) in self.0.iter().enumerate() {
            set_bits(bits).for_each(|x| visit(row * SIDE + x));
        }
    }

    /// Combines two masks row by row.
    pub fn with(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let mut combined = self.clone();
        combined.0.iter_mut().zip(other.0.iter()).for_each(|(row, &other)| *row = combine(*row, other));
        combined
    }

    /// The ends of the core's edges along which the bit changes.
    pub fn ends(&self) -> Self {
        let mut ends = Self::default();
        for y in CORE {
            let layer = |y: usize| self.layer(y.clamp(1, SIDE - 2));
            let (below, here, above) = (layer(y - 1), layer(y), layer(y + 1));
            for z in 1..SIDE - 1 {
                let bits = here[z];
                let along = (bits ^ bits >> 1) & Self::CORE_BITS & Self::CORE_BITS >> 1;
                let beside = (bits ^ here[(z - 1).max(1)]) | (bits ^ here[(z + 1).min(SIDE - 2)]);
                let across = beside | (bits ^ below[z]) | (bits ^ above[z]);
                ends.0[y * SIDE + z] = (along | along << 1 | across) & Self::CORE_BITS;
            }
        }
        ends
    }

    /// The set samples, which are in the core, and their six neighbours.
    pub fn grown(&self) -> Self {
        let mut grown = Self::default();
        for (grown, &bits) in grown.0.iter_mut().zip(self.0.iter()) {
            *grown = bits | bits << 1 | bits >> 1;
        }
        for shift in [1, SIDE] {
            grown.0[shift..].iter_mut().zip(self.0.iter()).for_each(|(grown, bits)| *grown |= bits);
            grown.0.iter_mut().zip(&self.0[shift..]).for_each(|(grown, bits)| *grown |= bits);
        }
        grown
    }
}

/// The places of the set bits, from the lowest.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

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
        Self::from_rows(vec![0; LAYER])
    }
}

impl Mask {
    /// The bits of a row that are in the core.
    pub const CORE_BITS: u64 = (1 << (SIDE - 1)) - 2;

    /// Unlike `Box::new`, this copies nothing.
    fn from_rows(rows: Vec<u64>) -> Self {
        Self(rows.try_into().unwrap_or_else(|_| unreachable!("there is one for each row")))
    }

    /// Every sample of the core.
    pub fn core() -> Self {
        let mut core = Self::default();
        CORE.for_each(|y| core.0[y * SIDE..][CORE].fill(Self::CORE_BITS));
        core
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
        let row = &mut self.0[index / SIDE];
        let bit = index % SIDE;
        *row = *row & !(1 << bit) | u64::from(value) << bit;
    }

    /// The z of each row of a layer that has a set sample.
    #[inline(always)]
    pub fn rows_in(&self, y: usize) -> impl Iterator<Item = usize> + use<> {
        let layer = self.layer(y);
        let is_empty = layer.iter().fold(0, |any, row| any | row) == 0;
        set_bits(if is_empty { 0 } else { layer.iter().rfold(0, |rows, &row| rows << 1 | u64::from(row != 0)) })
    }

    /// The number of each set sample, in order. Loops over these beat loops over the bits, whose ends the CPU mispredicts.
    pub fn numbers(&self) -> Vec<u16> {
        let mut numbers = Vec::new();
        let mut count = 0;
        for y in 0..SIDE {
            if numbers.len() < count + LAYER + 128 {
                numbers.resize(2 * count + LAYER + 128, 0);
            }
            for z in self.rows_in(y) {
                let out = &mut numbers[count..][..64 + 8];
                let mut written = 0;
                let mut first = [((y * SIDE + z) * SIDE) as u16; 8];
                for &byte in &self.0[y * SIDE + z].to_le_bytes()[..SIDE.div_ceil(8)] {
                    let places = &BYTES.0[usize::from(byte)];
                    out[written % 64..][..8]
                        .copy_from_slice(&std::array::from_fn::<_, 8, _>(|at| first[at] + places[at]));
                    written += usize::from(BYTES.1[usize::from(byte)]);
                    first = first.map(|first| first + 8);
                }
                count += written;
            }
        }
        numbers.truncate(count);
        numbers
    }

    /// Sets all that is set in another.
    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0.iter()).for_each(|(row, other)| *row |= other);
    }

    /// Moves the core's samples to a mask of their own, and leaves the apron's.
    pub fn take_core(&mut self) -> Self {
        let mut core = Self::default();
        for y in CORE {
            for (core, row) in core.0[y * SIDE..][CORE].iter_mut().zip(&mut self.0[y * SIDE..][CORE]) {
                *core = *row & Self::CORE_BITS;
                *row &= !Self::CORE_BITS;
            }
        }
        core
    }

    /// Combines two masks row by row.
    pub fn with(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self::from_rows(self.0.iter().zip(other.0.iter()).map(|(&row, &other)| combine(row, other)).collect())
    }

    /// The ends of the core's edges along which the bit changes.
    pub fn ends(&self) -> Self {
        let mut ends = Self::default();
        for y in CORE {
            let layer = |y: usize| &self.layer(y.clamp(1, SIDE - 2))[CORE];
            let below = layer(y - 1);
            let here = layer(y);
            let above = layer(y + 1);
            let ends = &mut ends.0[y * SIDE..][CORE];
            // What lies beyond the core is taken to be the same as what lies beside it.
            let mut rows = [here[0]; SIDE];
            rows[CORE].copy_from_slice(here);
            rows[SIDE - 1] = rows[SIDE - 2];
            for (z, end) in ends.iter_mut().enumerate() {
                let bits = here[z];
                let along = (bits ^ bits >> 1) & Self::CORE_BITS & Self::CORE_BITS >> 1;
                let across = (bits ^ rows[z]) | (bits ^ rows[z + 2]) | (bits ^ below[z]) | (bits ^ above[z]);
                *end = (along | along << 1 | across) & Self::CORE_BITS;
            }
        }
        ends
    }

    /// The set samples, which are in the core, and their six neighbours.
    pub fn grown(&self) -> Self {
        let mut grown = self.with(self, |bits, _| bits | bits << 1 | bits >> 1);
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

/// For each byte, the places of its set bits from the lowest, and how many there are.
static BYTES: ([[u16; 8]; 256], [u8; 256]) = {
    let mut places = [[0; 8]; 256];
    let mut counts = [0; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let byte = index / 8;
        let bit = index % 8;
        places[byte][counts[byte] as usize] = bit as u16;
        counts[byte] += (byte >> bit) as u8 & 1;
        index += 1;
    }
    (places, counts)
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_those_of_the_set_samples() {
        let mut random = fastrand::Rng::with_seed(1);
        for share in [0.0, 0.001, 0.3, 1.0] {
            let numbers: Vec<_> = (0..(SIDE * LAYER) as u16).filter(|_| random.f32() < share).collect();
            let mut mask = Mask::default();
            numbers.iter().for_each(|&number| mask.set(number.into(), true));
            assert_eq!(mask.numbers(), numbers);
        }
    }
}

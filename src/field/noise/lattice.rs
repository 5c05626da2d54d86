//! From a fixed-point position to a cell of an octave's lattice, and from a cell to random bits.

use super::NoiseKind;
use crate::field::position::BLOCK;
use fearless_simd::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Odd numbers with well-mixed bits. A cell's key along an axis is its index times that axis's stride.
pub const STRIDES: [u32; 3] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d];

/// Multiplying by this carries every bit of the combined keys into the top ones.
pub const SCRAMBLE: u32 = 0x2c1b_3c6d;

/// One octave's lattice.
///
/// A block spans `per_block / 2^shift` cells. Whole blocks are turned into cells in integers, which is exact, and only
/// the rest goes through floats. Twelve bits of `per_block` hold the scale to 0.013%, and leave room for 80,000 km.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Octave {
    pub per_block: i32,
    pub shift: u32,
    /// `2^-shift`.
    pub unit: f32,
    /// Cells per metre: exactly `per_block · unit / BLOCK`.
    pub per_metre: f32,
    /// How far into a cell the origin lies, along each axis.
    pub phase: [f32; 3],
    /// Added to the keys along each axis. This is all that the seed does.
    pub salt: [u32; 3],
    pub weight: f32,
}

impl Octave {
    /// The range of scales, in metres. Positions are no finer than the first.
    pub const FINEST: f64 = 1e-3;
    pub const WIDEST: f64 = 1e8;

    pub fn new(kind: NoiseKind, scale: f64, weight: f32, seed: u64) -> Self {
        // The simplex skew triples coordinates, to keep them whole.
        let cells = f64::from(BLOCK) / scale / if kind == NoiseKind::Simplex { 3.0 } else { 1.0 };
        let shift = (0..30).find(|shift| cells * f64::from(1 << shift) >= 4096.0).unwrap_or(30);
        let per_block = (cells * f64::from(1 << shift)).round() as i32;
        let unit = ((1 << shift) as f32).recip();
        let random = [0, 1, 2].map(|axis| xxh3_64_with_seed(&[axis], seed));
        Self {
            per_block,
            shift,
            unit,
            per_metre: per_block as f32 * unit / BLOCK,
            phase: random.map(|bits| f32::from((bits >> 56) as u8) / 256.0),
            salt: random.map(|bits| bits as u32),
            weight,
        }
    }

    /// The cell that each position lies in.
    #[inline(always)]
    pub(super) fn cell<S: Simd, const D: usize>(&self, at: &Position<S, D>) -> Cell<S, D> {
        let mut cell = Cell::<S, D> { key: [at.block[0].cast_unsigned(); D], within: at.local };
        for (axis, stride) in STRIDES.into_iter().enumerate().take(D) {
            let blocks = at.block[axis] * self.per_block;
            let rest: S::f32s = (blocks & ((1 << self.shift) - 1)).to_float();
            let cells =
                at.local[axis].mul_add_precise(self.per_metre, rest.mul_add_precise(self.unit, self.phase[axis]));
            let whole = cells.floor();
            let index = (blocks >> self.shift) + whole.to_int::<S::i32s>();
            cell.key[axis] = index.cast_unsigned() * stride + self.salt[axis];
            cell.within[axis] = cells - whole;
        }
        cell
    }
}

/// A vector of positions.
pub(super) struct Position<S: Simd, const D: usize> {
    pub block: [S::i32s; D],
    pub local: [S::f32s; D],
}

impl<S: Simd, const D: usize> Position<S, D> {
    /// Three times the position on a simplex lattice, where a third of the coordinates' sum is added to each.
    ///
    /// In three dimensions that is the usual skew. In two the usual one is irrational, and so could not be exact; this
    /// one leaves the triangles within 3% of equilateral.
    #[inline(always)]
    pub fn skew(&mut self) {
        let (mut blocks, mut locals) = (self.block[0], self.local[0]);
        for axis in 1..D {
            blocks += self.block[axis];
            locals += self.local[axis];
        }
        for axis in 0..D {
            self.block[axis] += (self.block[axis] << 1) + blocks;
            self.local[axis] = self.local[axis] * 3.0 + locals;
        }
    }
}

/// A vector of lattice cells, and a place in each.
pub(super) struct Cell<S: Simd, const D: usize> {
    pub key: [S::u32s; D],
    /// From 0 to 1.
    pub within: [S::f32s; D],
}

impl<S: Simd, const D: usize> Cell<S, D> {
    /// The hash of the cell that lies `steps` from this one, and the way from its first corner to the place.
    #[inline(always)]
    pub fn corner(&self, steps: [i32; 3]) -> (S::u32s, [S::f32s; D]) {
        let (mut key, mut way) = (self.key, self.within);
        for axis in 0..D {
            key[axis] += STRIDES[axis].wrapping_mul(steps[axis] as u32);
            way[axis] -= steps[axis] as f32;
        }
        (hash::<S, D>(key), way)
    }
}

/// Bits for a lattice point, of which the top few are random.
#[inline(always)]
pub(super) fn hash<S: Simd, const D: usize>(key: [S::u32s; D]) -> S::u32s {
    let mut bits = key[0];
    for &other in &key[1..] {
        bits ^= other;
    }
    bits * SCRAMBLE
}

/// Spreads a hash's randomness over all of its bits.
#[inline(always)]
pub(super) fn stir<S: Simd>(hash: S::u32s) -> S::u32s {
    let bits = (hash ^ (hash >> 15)) * STRIDES[1];
    bits ^ (bits >> 16)
}

/// A number from −1 to 1, taken from the top bits.
#[inline(always)]
pub(super) fn signed<S: Simd>(bits: S::u32s) -> S::f32s {
    bits.cast_signed().to_float::<S::f32s>() * (1.0 / 2_147_483_648.0)
}

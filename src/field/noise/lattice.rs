//! From a fixed-point position to a cell of an octave's lattice, and from a cell to random bits.

use super::NoiseKind;
use crate::field::{position::SECTOR, simd::BATCH};
use fearless_simd::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Odd numbers with well-mixed bits. A cell's key along an axis is its index times that axis's stride.
pub const STRIDES: [u32; 3] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d];

/// Multiplying by this carries every bit of the combined keys into the top ones.
pub const SCRAMBLE: u32 = 0x2c1b_3c6d;

/// One octave's lattice.
///
/// A sector spans `per_sector / 2^shift` cells. Whole sectors are turned into cells in integers, which is exact, and
/// only the rest goes through floats. So a noise is as smooth far away as at the origin.
///
/// `shift` brings `per_sector` to between 2¹² and 2¹³, which holds the scale to 0.013%; only at scales under 0.25 m is
/// it more. Its product with a sector then fits an `i32` for 2¹⁸ sectors, or 268,000 km. The simplex skew makes a
/// coordinate up to six times as large, which leaves 44,700 km. Further out the product wraps, and the noise has a seam
/// there.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Octave {
    pub per_sector: i32,
    pub shift: u32,
    /// `2^-shift`.
    pub unit: f32,
    /// Cells per metre: exactly `per_sector · unit / SECTOR`.
    pub per_metre: f32,
    /// How far into a cell the origin lies along each axis, from 0 to 1.
    pub phase: [f32; 3],
    /// Added to the keys along each axis. The seed chooses this and `phase`.
    pub salt: [u32; 3],
    /// What its shaped value is multiplied by in the sum.
    pub weight: f32,
}

impl Octave {
    /// The range of scales, in metres. Positions are no finer than the first.
    pub const FINEST: f64 = 1e-3;
    pub const WIDEST: f64 = 1e8;

    pub fn new(kind: NoiseKind, scale: f64, weight: f32, seed: u64) -> Self {
        // The simplex skew triples coordinates, to keep them whole.
        let cells = f64::from(SECTOR) / scale / if kind == NoiseKind::Simplex { 3.0 } else { 1.0 };
        let shift = (0..30).find(|shift| cells * f64::from(1 << shift) >= 4096.0).unwrap_or(30);
        let per_sector = (cells * f64::from(1 << shift)).round() as i32;
        let unit = ((1 << shift) as f32).recip();
        let random = [0, 1, 2].map(|axis| xxh3_64_with_seed(&[axis], seed));
        Self {
            per_sector,
            shift,
            unit,
            per_metre: per_sector as f32 * unit / SECTOR,
            phase: random.map(|bits| f32::from((bits >> 56) as u8) / 256.0),
            salt: random.map(|bits| bits as u32),
            weight,
        }
    }

    /// Finds the cells along one axis that the first `count` positions lie in.
    #[inline(always)]
    pub(super) fn locate<S: Simd>(&self, simd: S, axis: usize, at: &Line, count: usize, cells: &mut LatticeCells) {
        let first = self.sector_start::<S>(axis, S::i32s::splat(simd, at.sector[0]));
        for start in (0..count.min(BATCH)).step_by(S::f32s::LEN) {
            let lanes = start..start + S::f32s::LEN;
            let (key, rest) = match at.is_one_sector {
                true => first,
                false => self.sector_start::<S>(axis, S::i32s::from_slice(simd, &at.sector[lanes.clone()])),
            };
            let along = S::f32s::from_slice(simd, &at.local[lanes.clone()]).mul_add_precise(self.per_metre, rest);
            let whole = along.floor();
            (whole.to_int::<S::i32s>().cast_unsigned() * STRIDES[axis] + key)
                .store_slice(&mut cells.key[lanes.clone()]);
            (along - whole).store_slice(&mut cells.within[lanes]);
        }
    }

    /// The key of the cell in which each sector starts, and how many cells past its start that is.
    #[inline(always)]
    fn sector_start<S: Simd>(&self, axis: usize, sector: S::i32s) -> (S::u32s, S::f32s) {
        let cells = sector * self.per_sector;
        let rest: S::f32s = (cells & ((1 << self.shift) - 1)).to_float();
        let key = (cells >> self.shift).cast_unsigned() * STRIDES[axis] + self.salt[axis];
        (key, rest.mul_add_precise(self.unit, self.phase[axis]))
    }
}

/// One coordinate of a batch of positions.
#[repr(align(64))]
pub(super) struct Line {
    pub sector: [i32; BATCH],
    pub local: [f32; BATCH],
    /// Whether all are in the same sector, as they nearly always are.
    pub is_one_sector: bool,
}

/// One coordinate of a batch of [`LatticeCell`]s.
#[repr(align(64))]
pub(super) struct LatticeCells {
    pub key: [u32; BATCH],
    pub within: [f32; BATCH],
}

/// A vector of lattice cells, and a place in each.
pub(super) struct LatticeCell<S: Simd, const D: usize> {
    pub key: [S::u32s; D],
    /// From 0 to 1.
    pub within: [S::f32s; D],
}

impl<S: Simd, const D: usize> LatticeCell<S, D> {
    #[inline(always)]
    pub fn load(simd: S, cells: &[LatticeCells; 3], start: usize) -> Self {
        let mut cell = Self { key: [S::u32s::splat(simd, 0); D], within: [S::f32s::splat(simd, 0.0); D] };
        for (axis, cells) in cells.iter().enumerate().take(D) {
            cell.key[axis] = S::u32s::from_slice(simd, &cells.key[start..][..S::f32s::LEN]);
            cell.within[axis] = S::f32s::from_slice(simd, &cells.within[start..][..S::f32s::LEN]);
        }
        cell
    }

    /// The hash of the cell that lies `steps` from this one, and the vector from that cell's first corner to the
    /// place, in cells.
    #[inline(always)]
    pub fn corner(&self, steps: [i32; 3]) -> (S::u32s, [S::f32s; D]) {
        let mut key = self.key;
        let mut offset = self.within;
        for axis in 0..D {
            key[axis] += STRIDES[axis].wrapping_mul(steps[axis] as u32);
            offset[axis] -= steps[axis] as f32;
        }
        (hash::<S, D>(key), offset)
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

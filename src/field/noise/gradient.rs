//! One octave of the smooth noises: simplex, Perlin and value.

use super::lattice::{LatticeCell, STRIDES, hash, signed, stir};
use crate::field::math::{flip, only};
use fearless_simd::prelude::*;

// Each scales its noise to −1..1, and was found by a search for the noise's peak. Perlin noise in three dimensions
// comes near its peak so seldom that it is scaled to ±1.305 instead, and one sample in 100,000 is clamped.
const SIMPLEX_2: f32 = 102.4;
const SIMPLEX_3: f32 = 62.0;
const PERLIN_2: f32 = 1.5;
const PERLIN_3: f32 = 0.87;

/// The dot product of `offset` and a gradient that the hash's top three bits choose. In two dimensions that is one of
/// eight unit vectors 45° apart, and in three it is (±1, ±1, ±1).
#[inline(always)]
fn gradient_dot<S: Simd, const D: usize>(hash: S::u32s, offset: [S::f32s; D]) -> S::f32s {
    let x = flip::<S>(offset[0], hash);
    let y = flip::<S>(offset[1], hash << 1);
    if D == 3 {
        return x + y + flip::<S>(offset[D - 1], hash << 2);
    }
    let swap = (hash << 2).cast_signed().simd_lt(0);
    swap.select(y, x).mul_add_precise(0.923_879_5, swap.select(x, y) * 0.382_683_43)
}

/// Adds one corner's term, `max(½ - r², 0)⁴ · (gradient · offset)`. `offset` runs from the corner to the place, in
/// cells, and `r` is its length.
#[inline(always)]
fn add_corner<S: Simd, const D: usize>(sum: S::f32s, key: [S::u32s; D], offset: [S::f32s; D]) -> S::f32s {
    let mut falloff = (-offset[0]).mul_add_precise(offset[0], 0.5);
    for &length in &offset[1..] {
        falloff = (-length).mul_add_precise(length, falloff);
    }
    let square = falloff.max(0.0) * falloff.max(0.0);
    (square * square).mul_add_precise(gradient_dot::<S, D>(hash::<S, D>(key), offset), sum)
}

/// Simplex noise, in a cell of the skewed lattice.
#[inline(always)]
pub fn simplex<S: Simd, const D: usize>(simd: S, cell: &LatticeCell<S, D>) -> S::f32s {
    let unskew = 1.0 / (3 + D) as f32;
    let x = cell.within[0];
    let y = cell.within[1];
    let z = cell.within[D - 1];
    let total = if D == 3 { x + y + z } else { x + y };
    let mut first = cell.within;
    for offset in &mut first {
        *offset = total.mul_add_precise(-unskew, *offset);
    }
    let mut sum = add_corner::<S, D>(S::f32s::splat(simd, 0.0), cell.key, first);

    // The corners follow from stepping along the axes, in the order of how far the place lies along each.
    let xy = x.simd_ge(y);
    let yz = y.simd_ge(z);
    let xz = x.simd_ge(z);
    let stepped = [[xy & xz, !xy & yz, !(xz | yz)], [xy | xz, !xy | yz, !(xz & yz)]];
    let one = S::f32s::splat(simd, 1.0);
    for corner in 1..D {
        let mut key = cell.key;
        let mut offset = first;
        for axis in 0..D {
            let step = stepped[corner - 1][axis];
            key[axis] += step.to_vector().cast_unsigned() & STRIDES[axis];
            offset[axis] = offset[axis] + corner as f32 * unskew - only::<S>(step, one);
        }
        sum = add_corner::<S, D>(sum, key, offset);
    }

    let mut key = cell.key;
    let mut offset = first;
    for axis in 0..D {
        key[axis] += STRIDES[axis];
        offset[axis] += D as f32 * unskew - 1.0;
    }
    add_corner::<S, D>(sum, key, offset) * if D == 3 { SIMPLEX_3 } else { SIMPLEX_2 }
}

#[inline(always)]
pub fn perlin<S: Simd, const D: usize>(cell: &LatticeCell<S, D>) -> S::f32s {
    let mut corners = [cell.within[0]; 8];
    for (corner, value) in (0..1 << D).zip(&mut corners) {
        let (hash, offset) = cell.corner([corner & 1, corner >> 1 & 1, corner >> 2]);
        *value = gradient_dot::<S, D>(hash, offset);
    }
    interpolate(cell, corners) * if D == 3 { PERLIN_3 } else { PERLIN_2 }
}

#[inline(always)]
pub fn value<S: Simd, const D: usize>(cell: &LatticeCell<S, D>) -> S::f32s {
    let mut corners = [cell.within[0]; 8];
    for (corner, value) in (0..1 << D).zip(&mut corners) {
        *value = signed::<S>(stir::<S>(cell.corner([corner & 1, corner >> 1 & 1, corner >> 2]).0));
    }
    interpolate(cell, corners)
}

/// Interpolates between a cell's corners, with the quintic ease `6t⁵ - 15t⁴ + 10t³`, whose first two derivatives are 0
/// at both ends.
#[inline(always)]
fn interpolate<S: Simd, const D: usize>(cell: &LatticeCell<S, D>, mut corners: [S::f32s; 8]) -> S::f32s {
    for axis in 0..D {
        let t = cell.within[axis];
        let ease = t * t * t * t.mul_add_precise(t.mul_add_precise(6.0, -15.0), 10.0);
        for pair in 0..1 << (D - 1 - axis) {
            corners[pair] = (corners[2 * pair + 1] - corners[2 * pair]).mul_add_precise(ease, corners[2 * pair]);
        }
    }
    corners[0]
}

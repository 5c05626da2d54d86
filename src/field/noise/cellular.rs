//! One octave of cellular noise: a point in each cell, and the nearest of them.

use super::CellOutput;
use super::lattice::{Cell, signed, stir};
use crate::field::math::min;
use fearless_simd::prelude::*;

/// How far a point strays from its cell's centre. With more, the nearest could lie beyond the cells next door.
const JITTER: f32 = 0.34;

/// No distance is greater, in cells: √3 · (0.5 + `JITTER`).
pub const FURTHEST: f32 = 1.46;

/// The distance to the nearest point or edge in cells, or the nearest point's value.
#[inline(always)]
pub fn cellular<S: Simd, const D: usize>(simd: S, cell: &Cell<S, D>, output: CellOutput) -> S::f32s {
    let neighbours = 3i32.pow(D as u32);
    let (mut bits, mut way) = point(cell, 0);
    let mut least = square::<S, D>(way);
    for neighbour in 1..neighbours {
        let (other_bits, other_way) = point(cell, neighbour);
        let distance = square::<S, D>(other_way);
        let nearer = distance.simd_lt(least);
        least = nearer.select(distance, least);
        bits = nearer.select(other_bits, bits);
        for axis in 0..D {
            way[axis] = nearer.select(other_way[axis], way[axis]);
        }
    }
    match output {
        CellOutput::Distance => least.sqrt(),
        CellOutput::Value => signed::<S>(stir::<S>(bits)),
        CellOutput::Edge => {
            let mut edge = S::f32s::splat(simd, FURTHEST);
            for neighbour in 0..neighbours {
                let (_, mut between) = point(cell, neighbour);
                let further = square::<S, D>(between) - least;
                for axis in 0..D {
                    between[axis] -= way[axis];
                }
                let apart = square::<S, D>(between).sqrt();
                edge = apart.simd_gt(0.0).select(min::<S>(edge, further / (apart + apart)), edge);
            }
            edge
        }
    }
}

/// The random bits of the point in one of the 3^D cells round a place, and the way from it to the place.
#[inline(always)]
fn point<S: Simd, const D: usize>(cell: &Cell<S, D>, neighbour: i32) -> (S::u32s, [S::f32s; D]) {
    let (hash, mut way) = cell.corner([neighbour % 3 - 1, neighbour / 3 % 3 - 1, neighbour / 9 - 1]);
    let bits = stir::<S>(hash);
    for (axis, way) in (0..).zip(&mut way) {
        *way -= signed::<S>(bits << (10 * axis)).mul_add_precise(JITTER, 0.5);
    }
    (bits, way)
}

#[inline(always)]
fn square<S: Simd, const D: usize>(way: [S::f32s; D]) -> S::f32s {
    let mut sum = way[0] * way[0];
    for &length in &way[1..] {
        sum = length.mul_add_precise(length, sum);
    }
    sum
}

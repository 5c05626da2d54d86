//! One octave of cellular (Worley) noise: a point in each cell, and the nearest of them.

use super::CellOutput;
use super::lattice::{LatticeCell, signed, stir};
use crate::field::math::min;
use fearless_simd::prelude::*;

/// How far a point may lie from its cell's centre along each axis, in cells. Only a place's own cell and those that
/// touch it are searched. A point beyond them is at least 1.16 cells away, so at this jitter it is very seldom the
/// nearest.
const JITTER: f32 = 0.34;

/// The furthest that the point of a place's own cell can be, and so the nearest point too: √3 · (0.5 + `JITTER`) cells.
pub const FURTHEST: f32 = 1.46;

/// The distance to the nearest point or edge in cells, or the nearest point's value.
#[inline(always)]
pub fn cellular<S: Simd, const D: usize>(simd: S, cell: &LatticeCell<S, D>, output: CellOutput) -> S::f32s {
    let neighbours = 3i32.pow(D as u32);
    let (mut bits, mut offset) = point(cell, 0);
    let mut least = square::<S, D>(offset);
    for neighbour in 1..neighbours {
        let (other_bits, other_offset) = point(cell, neighbour);
        let distance = square::<S, D>(other_offset);
        let nearer = distance.simd_lt(least);
        least = nearer.select(distance, least);
        bits = nearer.select(other_bits, bits);
        for axis in 0..D {
            offset[axis] = nearer.select(other_offset[axis], offset[axis]);
        }
    }
    match output {
        CellOutput::Distance => least.sqrt(),
        CellOutput::Value => signed::<S>(stir::<S>(bits)),
        CellOutput::Edge => {
            // The plane half way between the nearest point, `d` away, and another, `e` away, is `(e² - d²) / 2s` from
            // the place, where `s` is the distance between the two points.
            let mut edge = S::f32s::splat(simd, FURTHEST);
            for neighbour in 0..neighbours {
                let (_, mut between) = point(cell, neighbour);
                let further = square::<S, D>(between) - least;
                for axis in 0..D {
                    between[axis] -= offset[axis];
                }
                let apart = square::<S, D>(between).sqrt();
                edge = apart.simd_gt(0.0).select(min::<S>(edge, further / (apart + apart)), edge);
            }
            edge
        }
    }
}

/// The random bits of the point in one of the 3^D cells round a place, and the vector from it to the place.
#[inline(always)]
fn point<S: Simd, const D: usize>(cell: &LatticeCell<S, D>, neighbour: i32) -> (S::u32s, [S::f32s; D]) {
    let (hash, mut offset) = cell.corner([neighbour % 3 - 1, neighbour / 3 % 3 - 1, neighbour / 9 - 1]);
    let bits = stir::<S>(hash);
    for (axis, offset) in (0..).zip(&mut offset) {
        *offset -= signed::<S>(bits << (10 * axis)).mul_add_precise(JITTER, 0.5);
    }
    (bits, offset)
}

#[inline(always)]
fn square<S: Simd, const D: usize>(offset: [S::f32s; D]) -> S::f32s {
    let mut sum = offset[0] * offset[0];
    for &length in &offset[1..] {
        sum = length.mul_add_precise(length, sum);
    }
    sum
}

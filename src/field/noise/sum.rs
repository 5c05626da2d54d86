//! The sum of a noise's octaves over a row of positions.

use super::lattice::{Octave, Position};
use super::{Fractal, Noise, NoiseKind, cellular::cellular, gradient};
use crate::field::Interval;
use crate::field::math::{max, min, within};
use crate::field::simd::{BATCH, SimdLevel};
use fearless_simd::{dispatch, prelude::*};

/// The octaves to add up, and how.
pub(super) struct Sum<'a> {
    pub kind: NoiseKind,
    pub fractal: Fractal,
    pub octaves: &'a [Octave],
    pub range: Interval,
}

/// Positions as the kernels take them, worked out once for all octaves.
#[repr(align(64))]
struct Prepared<const D: usize> {
    block: [[i32; BATCH]; D],
    local: [[f32; BATCH]; D],
}

impl Noise {
    /// Fills `out`, a whole number of vectors of one batch, given the block and local part of each coordinate.
    pub fn run(&self, level: SimdLevel, coordinates: &[&[f32]], out: &mut [f32]) {
        let sum = Sum { kind: self.kind, fractal: self.fractal, octaves: &self.octaves, range: self.range };
        match self.dimensions {
            2 => sum.run::<2>(level, coordinates, out),
            _ => sum.run::<3>(level, coordinates, out),
        }
    }
}

impl Sum<'_> {
    #[inline(never)]
    pub fn run<const D: usize>(&self, level: SimdLevel, coordinates: &[&[f32]], out: &mut [f32]) {
        dispatch!(level.level(), simd => self.vectors::<_, D>(simd, coordinates, out));
    }

    #[inline(always)]
    fn vectors<S: Simd, const D: usize>(&self, simd: S, coordinates: &[&[f32]], out: &mut [f32]) {
        let width = S::f32s::LEN;
        let mut prepared = Prepared::<D> { block: [[0; BATCH]; D], local: [[0.0; BATCH]; D] };
        let blank = Position::<S, D> { block: [S::i32s::splat(simd, 0); D], local: [S::f32s::splat(simd, 0.0); D] };
        for start in (0..out.len()).step_by(width) {
            let mut at = Position::<S, D> { ..blank };
            for axis in 0..D {
                let block = S::f32s::from_slice(simd, &coordinates[2 * axis][start..][..width]);
                at.block[axis] = within::<S>(block, 1e9).to_int();
                at.local[axis] = S::f32s::from_slice(simd, &coordinates[2 * axis + 1][start..][..width]);
            }
            if self.kind == NoiseKind::Simplex {
                at.skew();
            }
            for axis in 0..D {
                at.block[axis].store_slice(&mut prepared.block[axis][start..][..width]);
                at.local[axis].store_slice(&mut prepared.local[axis][start..][..width]);
            }
        }

        /// Octaves are the outer loop, so that one's constants stay in registers and its vectors overlap.
        macro_rules! add_octaves {
            ($cell:ident => $kernel:expr) => {
                for octave in self.octaves {
                    for (index, out) in out.chunks_exact_mut(width).take(BATCH / width).enumerate() {
                        let mut at = Position::<S, D> { ..blank };
                        for axis in 0..D {
                            at.block[axis] = S::i32s::from_slice(simd, &prepared.block[axis][index * width..][..width]);
                            at.local[axis] = S::f32s::from_slice(simd, &prepared.local[axis][index * width..][..width]);
                        }
                        let $cell = &octave.cell(&at);
                        let shaped = self.fractal.shape::<S>($kernel);
                        shaped.mul_add_precise(octave.weight, S::f32s::from_slice(simd, out)).store_slice(out);
                    }
                }
            };
        }
        out.fill(0.0);
        match self.kind {
            NoiseKind::Simplex => add_octaves!(cell => gradient::simplex(simd, cell)),
            NoiseKind::Perlin => add_octaves!(cell => gradient::perlin(cell)),
            NoiseKind::Value => add_octaves!(cell => gradient::value(cell)),
            NoiseKind::Cellular(output) => add_octaves!(cell => cellular(simd, cell, output)),
        }

        let (low, high) = (S::f32s::splat(simd, self.range.low), S::f32s::splat(simd, self.range.high));
        for out in out.chunks_exact_mut(width) {
            max::<S>(min::<S>(S::f32s::from_slice(simd, out), high), low).store_slice(out);
        }
    }
}

impl Fractal {
    #[inline(always)]
    fn shape<S: Simd>(self, octave: S::f32s) -> S::f32s {
        match self {
            Self::Fbm => octave,
            Self::Ridged => octave.abs() * -2.0 + 1.0,
            Self::Billow => octave.abs() * 2.0 - 1.0,
        }
    }

    /// Bounds on the shaped octave.
    pub(super) fn bounds(self, octave: Interval) -> Interval {
        match self {
            Self::Fbm => octave,
            Self::Ridged => Interval::at(1.0) - octave.abs() - octave.abs(),
            Self::Billow => octave.abs() + octave.abs() - Interval::at(1.0),
        }
    }
}

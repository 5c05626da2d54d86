//! The sum of a noise's octaves over a row of positions.

use super::lattice::{LatticeCell, LatticeCells, Line, Octave};
use super::{Fractal, Noise, NoiseKind, cellular::cellular, gradient};
use crate::field::Interval;
use crate::field::math::{max, min, within};
use crate::field::simd::{BATCH, SimdLevel, dispatch};
use fearless_simd::prelude::*;
use std::cell::RefCell;

/// The octaves to add up, and how.
pub(super) struct Sum<'a> {
    pub kind: NoiseKind,
    pub fractal: Fractal,
    pub octaves: &'a [Octave],
    pub range: Interval,
}

/// Room for the stages of a sum. Each is a short loop of its own, so that the CPU can overlap many vectors.
struct Scratch {
    positions: [Line; 3],
    cells: [LatticeCells; 3],
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = const {
        RefCell::new(Scratch {
            positions: [const { Line { sector: [0; BATCH], local: [0.0; BATCH], is_one_sector: false } }; 3],
            cells: [const { LatticeCells { key: [0; BATCH], within: [0.0; BATCH] } }; 3],
        })
    };
}

impl Noise {
    /// Fills `out`, whose length is a whole number of vectors and at most [`BATCH`]. `coordinates` has two rows for
    /// each dimension: the sectors, then the local parts.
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
        SCRATCH.with_borrow_mut(|scratch| {
            dispatch!(level, simd => self.vectors::<_, D>(simd, coordinates, scratch, out));
        });
    }

    /// Loads the positions, and for simplex noise skews them: a third of the coordinates' sum is added to each, and
    /// all are tripled to keep that exact. In three dimensions this is the usual skew. In two the usual one is
    /// irrational; this one leaves the triangles within 3% of equilateral.
    #[inline(always)]
    fn load<S: Simd, const D: usize>(&self, simd: S, coordinates: &[&[f32]], count: usize, lines: &mut [Line; 3]) {
        let width = S::f32s::LEN;
        let mut sector = [S::i32s::splat(simd, 0); D];
        let mut local = [S::f32s::splat(simd, 0.0); D];
        let mut other_sector = S::mask32s::splat(simd, false);
        for start in (0..count.min(BATCH)).step_by(width) {
            for axis in 0..D {
                let sectors = S::f32s::from_slice(simd, &coordinates[2 * axis][start..][..width]);
                other_sector |= sectors.simd_ne(coordinates[2 * axis][0]);
                sector[axis] = within::<S>(sectors, 1e9).to_int();
                local[axis] = S::f32s::from_slice(simd, &coordinates[2 * axis + 1][start..][..width]);
            }
            let mut sectors = sector[0];
            let mut locals = local[0];
            for axis in 1..D {
                sectors += sector[axis];
                locals += local[axis];
            }
            for axis in 0..D {
                if self.kind == NoiseKind::Simplex {
                    sector[axis] += (sector[axis] << 1) + sectors;
                    local[axis] = local[axis].mul_add_precise(3.0, locals);
                }
                sector[axis].store_slice(&mut lines[axis].sector[start..][..width]);
                local[axis].store_slice(&mut lines[axis].local[start..][..width]);
            }
        }
        for line in lines {
            line.is_one_sector = other_sector.all_false();
        }
    }

    #[inline(always)]
    fn vectors<S: Simd, const D: usize>(
        &self,
        simd: S,
        coordinates: &[&[f32]],
        scratch: &mut Scratch,
        out: &mut [f32],
    ) {
        let width = S::f32s::LEN;
        let Scratch { positions, cells } = scratch;
        self.load::<S, D>(simd, coordinates, out.len(), positions);

        macro_rules! add_octaves {
            ($cell:ident => $kernel:expr) => {
                for octave in self.octaves {
                    for axis in 0..D {
                        octave.locate(simd, axis, &positions[axis], out.len(), &mut cells[axis]);
                    }
                    for (index, out) in out.chunks_exact_mut(width).take(BATCH / width).enumerate() {
                        let $cell = &LatticeCell::<S, D>::load(simd, cells, index * width);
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

        let low = S::f32s::splat(simd, self.range.low);
        let high = S::f32s::splat(simd, self.range.high);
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

    /// The shape's Lipschitz constant: a change of `d` in the octave changes the shaped value by at most this times
    /// `d`.
    pub(in crate::field) fn lipschitz(self) -> f32 {
        if self == Self::Fbm { 1.0 } else { 2.0 }
    }

    /// Bounds on the shaped octave.
    pub(in crate::field) fn bounds(self, octave: Interval) -> Interval {
        match self {
            Self::Fbm => octave,
            Self::Ridged => Interval::at(1.0) - octave.abs() - octave.abs(),
            Self::Billow => octave.abs() + octave.abs() - Interval::at(1.0),
        }
    }
}

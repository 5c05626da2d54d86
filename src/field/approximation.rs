//! A cheap approximation of a noise or a coarse field over some blocks: the trilinear interpolation of its values at
//! their corners, with a bound on the error.
//!
//! # The trilinear error bound
//!
//! Take a function `f` on a segment `h` long, and the straight line through its two ends. At a fraction `t` of the way
//! along, they differ by at most `t·(1 - t)·h²/2 · max|f''|`. That is 0 at the ends, and `h²/8 · max|f''|` half way.
//!
//! Trilinear interpolation does this along x, then z, then y. Each round takes a weighted mean of the last one's
//! results, so it cannot enlarge their errors, and only adds its own. The error in a block is therefore at most the sum
//! of three such terms, one for each axis. In the middle, where all three are greatest, it is
//!
//! ```text
//! max_error = h²/8 · (max|f_xx| + max|f_yy| + max|f_zz|)
//! ```
//!
//! # Twelfths
//!
//! Most samples are not in the middle, and have a smaller bound. Our noises have the same greatest second derivative
//! along every axis, so each axis adds `4·t·(1 - t)` times a third of `max_error`. A block's samples lie at `t` = 0, ¼,
//! ½ and ¾, where that is 0, 3, 4 and 3 twelfths of `max_error`. The three axes together give a whole number of
//! twelfths, from 0 at a corner to 12 in the middle, so a table of 13 numbers holds the bound for every sample.

use super::{Blocks, Fractal, Interval};
use glam::Vec4;
use std::cell::OnceCell;

/// Eight samples in a row along x, which span two blocks. `x`, `y` and `z` place the first of them, counted in samples
/// from the first corner of all the blocks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strip {
    /// A multiple of [`Strip::LENGTH`].
    pub x: u8,
    pub y: u8,
    pub z: u8,
}

impl Strip {
    pub const LENGTH: usize = 2 * Blocks::SIDE;
}

/// How far through a block each of its samples lies, along one axis.
const FRACTIONS: [f32; Blocks::SIDE] = [0.0, 0.25, 0.5, 0.75];

/// What one axis adds to a sample's error bound, in twelfths of `max_error`: `16·t·(1 - t)` at each of [`FRACTIONS`].
pub const TWELFTHS: [usize; Blocks::SIDE] = [0, 3, 4, 3];

/// The most that an approximate value can differ from the true one, in the value's own units. It is indexed by the sum
/// of the sample's [`TWELFTHS`] along the three axes.
pub type ErrorBound = [f32; 13];

/// The true value is `Σ weight · fractal(term)`, plus something within `rest`, all clamped to `range`.
pub struct NoiseApproximation {
    pub terms: Vec<Term>,
    pub fractal: Fractal,
    /// Bounds on what the terms leave out: octaves too fine to interpolate, and rounding.
    pub rest: Interval,
    pub range: Interval,
}

/// A function that is smooth enough to interpolate: one octave, a sum of octaves, or a coarse field.
pub struct Term {
    /// Its values at the blocks' corners, numbered along x, then z, then y.
    corners: Vec<f32>,
    /// The trilinear error bound in the middle of a block, before `weight`. It is not negative.
    max_error: f32,
    weight: f32,
    /// The first round of interpolation, which strips share: four samples from each corner towards the next along x.
    rows: OnceCell<Vec<f32>>,
}

impl Term {
    pub fn new(corners: Vec<f32>, max_error: f32, weight: f32) -> Self {
        Self { corners, max_error, weight, rows: OnceCell::new() }
    }

    /// Adds `weight · shape(interpolated value)` to each sample of each strip.
    #[inline(always)]
    fn add(&self, blocks: &Blocks, strips: &[Strip], shape: impl Fn(f32) -> f32, out: &mut [f32]) {
        let [width, layer] = blocks.corner_strides().map(|stride| stride * Blocks::SIDE);
        let rows = self.rows.get_or_init(|| self.interpolate_rows(layer + width));
        // The same row from each of a block's four edges along x.
        let edges = [0, width, layer, layer + width].map(|start| &rows[start..][..rows.len() - layer - width]);
        let within = |cell: u8| (usize::from(cell) / Blocks::SIDE, FRACTIONS[usize::from(cell) % Blocks::SIDE]);
        for (out, strip) in out.as_chunks_mut::<{ Strip::LENGTH }>().0.iter_mut().zip(strips) {
            let (y, up) = within(strip.y);
            let (z, across) = within(strip.z);
            let start = y * layer + z * width + usize::from(strip.x);
            let row = |edge: usize| &edges[edge][start..start + Strip::LENGTH];
            let rows = [row(0), row(1), row(2), row(3)];
            let mut sums = *out;
            for (lane, sum) in sums.iter_mut().enumerate() {
                let lower = rows[0][lane] + (rows[1][lane] - rows[0][lane]) * across;
                let upper = rows[2][lane] + (rows[3][lane] - rows[2][lane]) * across;
                *sum += shape(lower + (upper - lower) * up) * self.weight;
            }
            *out = sums;
        }
    }

    /// A sample on a far face counts as the start of one more block, so it reads `padding` values past the last corner.
    /// Its fraction there is 0, so they have no weight.
    fn interpolate_rows(&self, padding: usize) -> Vec<f32> {
        let mut rows = vec![0.0; Blocks::SIDE * self.corners.len() + padding];
        for (row, ends) in rows.chunks_exact_mut(Blocks::SIDE).zip(self.corners.windows(2)) {
            (ends[0] + (ends[1] - ends[0]) * Vec4::from_array(FRACTIONS)).write_to_slice(row);
        }
        rows
    }
}

impl NoiseApproximation {
    /// Of a value that is only known to lie in a range.
    pub fn from_range(range: Interval) -> Self {
        Self { terms: Vec::new(), fractal: Fractal::Fbm, rest: range, range }
    }

    /// Bounds on the true value in each block, faces included. An interpolated value lies within the hull of its
    /// block's corners, so the true term lies within that hull widened by `max_error`. The rest is interval arithmetic.
    pub fn bound(&self, blocks: &Blocks, out: &mut [Interval]) {
        out.fill(self.rest);
        for term in &self.terms {
            for (sum, hull) in out.iter_mut().zip(blocks.hulls(&term.corners)) {
                *sum = *sum + self.fractal.bounds(hull.widened(term.max_error)).scaled(term.weight);
            }
        }
        out.iter_mut().for_each(|sum| *sum = sum.clamped(self.range));
    }

    /// How far what [`Self::fill`] gives may be from the true value.
    ///
    /// The fractal's shape multiplies a term's error by at most its Lipschitz constant. `fill` takes the middle of
    /// `rest`, which is off by at most half its width, and by its rounding. Clamping brings no two values further
    /// apart.
    pub fn error_bound(&self) -> ErrorBound {
        let max_error =
            self.fractal.lipschitz() * self.terms.iter().map(|term| term.max_error * term.weight.abs()).sum::<f32>();
        let rest = (self.rest.high - self.rest.low) / 2.0 + self.rest.abs().high * 1e-6;
        std::array::from_fn(|twelfths| rest + max_error * twelfths as f32 / 12.0)
    }

    /// Writes the approximate value at each sample of the first strips, as many as `out` holds.
    #[inline(always)]
    pub fn fill(&self, blocks: &Blocks, strips: &[Strip], out: &mut [f32]) {
        out.fill((self.rest.low + self.rest.high) / 2.0);
        for term in &self.terms {
            match self.fractal {
                Fractal::Fbm => term.add(blocks, strips, |value| value, out),
                Fractal::Ridged => term.add(blocks, strips, |value| 1.0 - 2.0 * value.abs(), out),
                Fractal::Billow => term.add(blocks, strips, |value| 2.0 * value.abs() - 1.0, out),
            }
        }
        for out in out {
            *out = Interval::at(*out).clamped(self.range).low;
        }
    }
}

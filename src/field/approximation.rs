//! A cheap likeness of a noise or a coarse field over some blocks: a blend of its values at their corners, and how far
//! off that can be.

use super::{Blocks, Fractal, Interval};
use glam::Vec4;
use std::cell::OnceCell;

/// Eight samples along x, across two blocks. It is named by the cells from the blocks' first corner to its own start.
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

/// How far through a block each of its samples lies.
const SHARES: [f32; Blocks::SIDE] = [0.0, 0.25, 0.5, 0.75];

/// A blend sags away from a curve by nothing at a corner, and most half-way between two. These are the twelfths of the
/// greatest sag that each place along one axis adds.
pub const SAGS: [usize; Blocks::SIDE] = [0, 3, 4, 3];

/// How far off a value may be, at a place with each number of twelfths.
pub type Slack = [f32; 13];

/// The sum of some shaped terms and a rest, clamped to a range.
pub struct NoiseApproximation {
    pub terms: Vec<Term>,
    pub fractal: Fractal,
    /// What the terms leave out.
    pub rest: Interval,
    pub range: Interval,
}

/// A smooth function.
pub struct Term {
    corners: Vec<f32>,
    /// How far it strays from the blend of its corners in the middle of a block.
    sag: f32,
    weight: f32,
    /// The blends along x, from each corner towards the next.
    rows: OnceCell<Vec<f32>>,
}

impl Term {
    pub fn new(corners: Vec<f32>, sag: f32, weight: f32) -> Self {
        Self { corners, sag, weight, rows: OnceCell::new() }
    }

    /// Adds the weighted shape of its blend on each strip.
    #[inline(always)]
    fn add(&self, blocks: &Blocks, strips: &[Strip], shape: impl Fn(f32) -> f32, out: &mut [f32]) {
        let [width, layer] = blocks.corner_strides().map(|stride| stride * Blocks::SIDE);
        let rows = self.rows.get_or_init(|| self.blend_rows(layer + width));
        // The same row from each of a block's four edges along x.
        let edges = [0, width, layer, layer + width].map(|start| &rows[start..][..rows.len() - layer - width]);
        let within = |cell: u8| (usize::from(cell) / Blocks::SIDE, SHARES[usize::from(cell) % Blocks::SIDE]);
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

    /// A sample on a far face reads past the last corner, and gives what it finds there no weight.
    fn blend_rows(&self, padding: usize) -> Vec<f32> {
        let mut rows = vec![0.0; Blocks::SIDE * self.corners.len() + padding];
        for (row, ends) in rows.chunks_exact_mut(Blocks::SIDE).zip(self.corners.windows(2)) {
            (ends[0] + (ends[1] - ends[0]) * Vec4::from_array(SHARES)).write_to_slice(row);
        }
        rows
    }
}

impl NoiseApproximation {
    /// Of a value that is only known to lie in a range.
    pub fn blank(range: Interval) -> Self {
        Self { terms: Vec::new(), fractal: Fractal::Fbm, rest: range, range }
    }

    /// Bounds on the true value in each block.
    pub fn bound(&self, blocks: &Blocks, out: &mut [Interval]) {
        out.fill(self.rest);
        for term in &self.terms {
            for (sum, hull) in out.iter_mut().zip(blocks.hulls(&term.corners)) {
                *sum = *sum + self.fractal.bounds(hull.widened(term.sag)).scaled(term.weight);
            }
        }
        out.iter_mut().for_each(|sum| *sum = sum.clamped(self.range));
    }

    /// How far what [`Self::fill`] gives may be from the true value.
    pub fn slack(&self) -> Slack {
        let sag = self.fractal.steepness() * self.terms.iter().map(|term| term.sag * term.weight.abs()).sum::<f32>();
        let rest = (self.rest.high - self.rest.low) / 2.0 + self.rest.abs().high * 1e-6;
        std::array::from_fn(|twelfths| rest + sag * twelfths as f32 / 12.0)
    }

    /// Writes the likeness of the first strips.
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

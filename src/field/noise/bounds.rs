//! Tight bounds on a noise over small blocks.
//!
//! Within a block `h` wide, a smooth function strays from the trilinear blend of its corners by at most `h²/8` times
//! the sum of its greatest second derivatives along the axes. The blend lies between the least and greatest corner.

use super::{Fractal, Noise, NoiseKind, Octave, sum::Sum};
use crate::field::position::BLOCK;
use crate::field::simd::{BATCH, LANES, SimdLevel};
use crate::field::{Interval, bounds::Blocks};

/// More than rounding can add to an octave that is wide enough to be bounded by its corners.
const ROUNDING: f32 = 4e-3;

impl NoiseKind {
    /// For one octave in three dimensions: its greatest size, and the sum of its greatest second derivatives per cell².
    /// Both come from a search over places with the worst gradient at each corner, and have 3% to spare.
    fn extremes(self) -> Option<(f32, f32)> {
        match self {
            Self::Simplex => Some((1.0, 109.0)),
            Self::Perlin => Some((1.31, 47.0)),
            Self::Value => Some((1.0, 36.0)),
            Self::Cellular(_) => None,
        }
    }
}

impl Noise {
    /// Bounds for each block, on a noise through space that is read at the plain position.
    pub fn bounds(&self, level: SimdLevel, blocks: &Blocks, out: &mut [Interval]) {
        let Some((peak, curvature)) = self.kind.extremes() else { return out.fill(self.range) };
        let anywhere = Interval::new(-peak, peak).widened(ROUNDING);
        let mut rough = Interval::at(0.0).widened(1e-5);
        out.fill(Interval::at(0.0));
        for octave in &self.octaves {
            let skew = if self.kind == NoiseKind::Simplex { 3.0 } else { 1.0 };
            let cells = blocks.span() as f32 * skew * octave.per_block as f32 * octave.unit / BLOCK;
            let stray = cells * cells / 8.0 * curvature + ROUNDING;
            let weight = Interval::at(octave.weight);
            if stray > 0.6 * peak || !blocks.is_exact() {
                rough = rough + self.fractal.bounds(anywhere) * weight;
                continue;
            }
            let spans = blocks.spans(&self.corners(level, blocks, octave));
            for (sum, span) in out.iter_mut().zip(spans) {
                *sum = *sum + self.fractal.bounds(span.widened(stray).clamped(anywhere)).scaled(octave.weight);
            }
        }
        for sum in out {
            *sum = (*sum + rough).clamped(self.range);
        }
    }

    /// One octave alone, unshaped and unweighted, at the blocks' corners.
    fn corners(&self, level: SimdLevel, blocks: &Blocks, octave: &Octave) -> Vec<f32> {
        let octaves = &[Octave { weight: 1.0, ..*octave }];
        let sum = Sum { kind: self.kind, fractal: Fractal::Fbm, octaves, range: Interval::EVERYTHING };
        let coordinates = blocks.corner_coordinates();
        let mut values = vec![0.0; coordinates[0].len().next_multiple_of(LANES)];
        for (batch, out) in values.chunks_mut(BATCH).enumerate() {
            sum.run::<3>(level, &coordinates.each_ref().map(|row| &row[batch * BATCH..]), out);
        }
        values
    }
}

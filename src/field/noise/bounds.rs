//! Tight bounds on a noise over small blocks.
//!
//! Within a block `h` wide, a smooth function strays from the trilinear blend of its corners by at most `h²/8` times
//! the sum of its greatest second derivatives along the axes. The blend lies between the least and greatest corner.

use super::{Fractal, Noise, NoiseKind, Octave, sum::Sum};
use crate::field::position::BLOCK;
use crate::field::simd::{BATCH, SimdLevel};
use crate::field::{
    Interval,
    blocks::{Blocks, Source},
};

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
    /// Bounds on a noise through space that is read at the plain position.
    pub(in crate::field) fn block_bounds(&self, level: SimdLevel, blocks: &Blocks) -> Source {
        let everywhere = |bounds| vec![bounds; blocks.firsts().count()];
        let Some((peak, curvature)) = self.kind.extremes().filter(|_| blocks.is_exact()) else {
            return Source::Blocks(everywhere(self.range));
        };
        let stray = |octave: &Octave| {
            let skew = if self.kind == NoiseKind::Simplex { 3.0 } else { 1.0 };
            let cells = blocks.span() as f32 * skew * octave.per_block as f32 * octave.unit / BLOCK;
            cells * cells / 8.0 * curvature + ROUNDING
        };
        let (smooth, rough): (Vec<_>, Vec<_>) = self.octaves.iter().partition(|octave| stray(octave) < 0.6 * peak);
        let anywhere = self.fractal.bounds(Interval::new(-peak, peak).widened(ROUNDING));
        let rest = rough.iter().fold(Interval::at(0.0), |sum, octave: &Octave| sum + anywhere.scaled(octave.weight));

        if self.fractal == Fractal::Fbm {
            let rest = rest.widened(smooth.iter().map(|octave| stray(octave) * octave.weight.abs()).sum());
            let faces = blocks.faces(&self.corners(level, blocks, &smooth));
            return Source::Faces(faces.into_iter().map(|face| face + rest).collect(), self.range);
        }
        // A ridge is no smooth function, so each octave is bounded before it is shaped.
        let mut sums = everywhere(rest);
        for octave in smooth {
            let faces = blocks.faces(&self.corners(level, blocks, &[Octave { weight: 1.0, ..octave }]));
            for (sum, bounds) in sums.iter_mut().zip(blocks.between(&faces)) {
                *sum = *sum + self.fractal.bounds(bounds.widened(stray(&octave))).scaled(octave.weight);
            }
        }
        Source::Blocks(sums.into_iter().map(|sum| sum.clamped(self.range)).collect())
    }

    /// The plain sum of some octaves at the blocks' corners.
    fn corners(&self, level: SimdLevel, blocks: &Blocks, octaves: &[Octave]) -> Vec<f32> {
        let sum = Sum { kind: self.kind, fractal: Fractal::Fbm, octaves, range: Interval::EVERYTHING };
        let coordinates = blocks.corner_coordinates();
        let mut values = vec![0.0; coordinates[0].len()];
        for (batch, out) in values.chunks_mut(BATCH).enumerate() {
            sum.run::<3>(level, &coordinates.each_ref().map(|row| &row[batch * BATCH..]), out);
        }
        values
    }
}

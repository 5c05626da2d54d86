//! An approximation of a noise over small blocks.
//!
//! Within a block `h` wide, a smooth function strays from the trilinear blend of its corners by at most `h²/8` times
//! the sum of its greatest second derivatives along the axes. Each noise here is the same along every axis.

use super::{Fractal, Noise, NoiseKind, Octave, sum::Sum};
use crate::field::approximation::{NoiseApproximation, Term};
use crate::field::position::SECTOR;
use crate::field::simd::{BATCH, SimdLevel};
use crate::field::{Blocks, Interval};

/// More than rounding can add to an octave that is wide enough to be bounded by its corners.
const ROUNDING: f32 = 4e-3;

impl NoiseKind {
    /// For one octave in three dimensions: its greatest size, and the sum of its greatest second derivatives per cell².
    /// Both come from a search over places with the worst gradient at each corner, and are rounded up.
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
    /// Of a noise through space that is read at the plain position.
    pub(in crate::field) fn approximation(&self, level: SimdLevel, blocks: &Blocks) -> NoiseApproximation {
        let Some((peak, curvature)) = self.kind.extremes().filter(|_| blocks.is_exact()) else {
            return NoiseApproximation::blank(self.range);
        };
        let sag = |octave: &Octave| {
            let skew = if self.kind == NoiseKind::Simplex { 3.0 } else { 1.0 };
            let cells = blocks.span() as f32 * skew * octave.per_sector as f32 * octave.unit / SECTOR;
            cells * cells / 8.0 * curvature
        };
        let (smooth, rough): (Vec<_>, Vec<_>) = self.octaves.iter().partition(|octave| sag(octave) < 0.6 * peak);
        let anywhere = self.fractal.bounds(Interval::new(-peak, peak).widened(ROUNDING));
        let rest = rough.iter().fold(Interval::at(0.0), |sum, octave: &Octave| sum + anywhere.scaled(octave.weight));
        let rounding = ROUNDING * self.fractal.steepness() * smooth.iter().map(|it| it.weight.abs()).sum::<f32>();

        let terms = if self.fractal == Fractal::Fbm && !smooth.is_empty() {
            let sag = smooth.iter().map(|octave| sag(octave) * octave.weight.abs()).sum();
            vec![Term::new(self.corners(level, blocks, &smooth), sag, 1.0)]
        } else {
            // A ridge is no smooth function, so each octave is blended before it is shaped.
            let corners = |octave: &Octave| self.corners(level, blocks, &[Octave { weight: 1.0, ..*octave }]);
            smooth.iter().map(|octave| Term::new(corners(octave), sag(octave), octave.weight)).collect()
        };
        NoiseApproximation { terms, fractal: self.fractal, rest: rest.widened(rounding), range: self.range }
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

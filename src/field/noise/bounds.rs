//! The approximation of a noise over small blocks.
//!
//! In a block `h` cells wide, an octave differs from the trilinear interpolation of its corners by at most `h²/8` times
//! the sum of its greatest second derivatives along the axes; `approximation.rs` shows why. That needs a continuous
//! first derivative. Simplex noise has one because each corner's falloff, `(½ - r²)⁴`, is 0 by the simplex's far face.
//! Perlin and value noise have one because their ease is flat at a cell's faces. Cellular noise has creases and jumps.
//!
//! The bound grows with the square of the frequency, so it is only of use for wide octaves. The finer ones are bounded
//! by their peaks instead.

use super::{Fractal, Noise, NoiseKind, Octave, sum::Sum};
use crate::field::approximation::{NoiseApproximation, Term};
use crate::field::position::SECTOR;
use crate::field::simd::{BATCH, SimdLevel};
use crate::field::{Blocks, Interval};

/// A margin for rounding, as a share of one octave's amplitude.
///
/// The error bound is for the exact function, but samples and corners are both computed in `f32`. An octave that is
/// interpolated has cells over 10 m wide, so a place in a sector is under 128 cells from its start, and is rounded by
/// at most 4e-6 of a cell. That and the kernel's own roundings move a value by less than 1e-4.
pub(super) const ROUNDING: f32 = 4e-3;

impl NoiseKind {
    /// For one octave in three dimensions: its peak magnitude, and the sum over the axes of its greatest second
    /// derivative, with distances in cells. Both are rounded up.
    ///
    /// An octave is a sum with one term for each corner, and so are its derivatives. At any place, the worst case thus
    /// gives each corner the gradient or value that makes its own term greatest. A numerical search over places finds
    /// 0.998 and 104.6 for simplex noise, and 1.305 and 45.2 for Perlin. For value noise, neighbouring corners differ
    /// by at most 2, and the ease's second derivative peaks at 10/√3, which makes 34.6 over three axes. Each noise is
    /// symmetric in the axes, so each axis has a third of the sum.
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
    /// The noise must have three dimensions, and not be warped.
    pub(in crate::field) fn approximation(&self, level: SimdLevel, blocks: &Blocks) -> NoiseApproximation {
        let Some((peak, curvature)) = self.kind.extremes().filter(|_| blocks.is_noise_continuous()) else {
            return NoiseApproximation::from_range(self.range);
        };
        let max_error = |octave: &Octave| {
            // A simplex octave counts its cells in tripled coordinates.
            let skew = if self.kind == NoiseKind::Simplex { 3.0 } else { 1.0 };
            let cells = blocks.span() as f32 * skew * octave.per_sector as f32 * octave.unit / SECTOR;
            cells * cells / 8.0 * curvature
        };
        // Any split is sound. This one interpolates an octave only where that bounds it clearly better than its peak
        // does.
        let (smooth, rough): (Vec<_>, Vec<_>) = self.octaves.iter().partition(|octave| max_error(octave) < 0.6 * peak);
        let anywhere = self.fractal.bounds(Interval::new(-peak, peak).widened(ROUNDING));
        let rest = rough.iter().fold(Interval::at(0.0), |sum, octave: &Octave| sum + anywhere.scaled(octave.weight));
        let rounding = ROUNDING * self.fractal.lipschitz() * smooth.iter().map(|it| it.weight.abs()).sum::<f32>();

        let terms = if self.fractal == Fractal::Fbm && !smooth.is_empty() {
            // Interpolation is linear, so the octaves can be summed first, and their errors add up.
            let max_error = smooth.iter().map(|octave| max_error(octave) * octave.weight.abs()).sum();
            vec![Term::new(self.corners(level, blocks, &smooth), max_error, 1.0)]
        } else {
            // The crease in `|n|` has no bounded second derivative, so each octave is interpolated first, and then
            // shaped.
            let corners = |octave: &Octave| self.corners(level, blocks, &[Octave { weight: 1.0, ..*octave }]);
            smooth.iter().map(|octave| Term::new(corners(octave), max_error(octave), octave.weight)).collect()
        };
        NoiseApproximation { terms, fractal: self.fractal, rest: rest.widened(rounding), range: self.range }
    }

    /// The weighted sum of some octaves at the blocks' corners, neither shaped nor clamped.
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

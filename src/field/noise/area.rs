//! Bounds on a two-dimensional noise over a rectangle, for restricting tapes.
//!
//! The rectangle is sampled on a grid that fills one vector. In a cell of that grid `a` by `b` lattice cells wide, an
//! octave differs from the bilinear interpolation of the corners by at most `(a² + b²) / 8` times its greatest second
//! derivative along an axis, as in `bounds.rs`. The interpolation lies between the least and the greatest sample.

use super::bounds::ROUNDING;
use super::{Fractal, Noise, NoiseKind, Octave, sum::Sum};
use crate::field::{Interval, LANES, Part, SimdLevel};

/// Samples along each side of the grid.
const SIDE: usize = LANES.isqrt();

/// A bound on one octave's magnitude, for each of the smooth kinds. The true peaks are 0.998, 0.991 and 1.
const PEAK: f32 = 1.01;

/// Metres from the origin within which no lattice's coordinate overflows. See [`Octave`].
const CONTINUOUS: f64 = 4e7;

/// The least width of an octave's cells, in metres, for which [`ROUNDING`] holds.
const FINEST: f32 = 10.0;

/// A noise whose first octave's cells are narrower than this, in metres, takes most of its values in any chunk.
const WIDE: f32 = 128.0;

impl NoiseKind {
    /// A bound on one octave's second derivative along an axis in two dimensions, with distances in cells.
    ///
    /// The search that `bounds.rs` describes finds 52.8 for simplex noise and 11.6 for Perlin. Value noise has 20/√3.
    fn curvature(self) -> Option<f32> {
        match self {
            Self::Simplex => Some(55.0),
            Self::Perlin => Some(12.5),
            Self::Value => Some(12.0),
            Self::Cellular(_) => None,
        }
    }
}

impl Noise {
    /// Whether its bounds over a chunk's footprint can be much tighter than its range.
    pub(in crate::field) fn is_local(&self) -> bool {
        let is_wide = |octave: &Octave| self.cells_per_metre(octave) * WIDE <= 1.0;
        self.dimensions == 2 && self.kind.curvature().is_some() && self.octaves.first().is_some_and(is_wide)
    }

    fn cells_per_metre(&self, octave: &Octave) -> f32 {
        // A simplex octave counts its cells in tripled coordinates.
        octave.per_metre * if self.kind == NoiseKind::Simplex { 3.0 } else { 1.0 }
    }

    /// Bounds on it where each of its two coordinates is within a span, in metres.
    pub(in crate::field) fn bounds_over(&self, spans: [[f64; 2]; 2]) -> Interval {
        let is_continuous = spans.as_flattened().iter().all(|end| end.abs() < CONTINUOUS);
        let Some(curvature) = self.kind.curvature().filter(|_| is_continuous) else { return self.range };
        // The samples are rounded to whole steps, and must still lie round the rectangle, at most `gaps` apart.
        let spans = spans.map(|[low, high]| [low - 0.01, high + 0.01]);
        let gaps = spans.map(|[low, high]| (high - low) / (SIDE - 1) as f64);
        let squared_gaps = gaps.iter().map(|gap| (gap + 0.01) * (gap + 0.01)).sum::<f64>() as f32;
        let max_error = |octave: &Octave| {
            let cells = self.cells_per_metre(octave);
            squared_gaps * cells * cells / 8.0 * curvature + ROUNDING
        };
        // Any split is sound. An octave is sampled only where that bounds it better than its peak does.
        let is_smooth = |octave: &&Octave| max_error(octave) < 0.6 && self.cells_per_metre(octave) * FINEST < 1.0;
        let (smooth, rough) = self.octaves.split_at(self.octaves.iter().take_while(is_smooth).count());
        if smooth.is_empty() {
            return self.range;
        }

        let mut coordinates = [[0.0; LANES]; 4];
        for (axis, rows) in coordinates.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            for (row, part) in rows.iter_mut().zip([Part::Sector, Part::Local]) {
                let along: [_; SIDE] = std::array::from_fn(|step| part.of(spans[axis][0] + gaps[axis] * step as f64));
                *row = std::array::from_fn(|lane| along[if axis == 0 { lane % SIDE } else { lane / SIDE }]);
            }
        }
        let sampled = |octaves: &[Octave]| {
            let mut values = [0.0; LANES];
            let sum = Sum { kind: self.kind, fractal: Fractal::Fbm, octaves, range: Interval::EVERYTHING };
            sum.run::<2>(SimdLevel::active(), &coordinates.each_ref().map(|row| &row[..]), &mut values);
            Interval::around(&values).widened(octaves.iter().map(|it| max_error(it) * it.weight.abs()).sum())
        };
        let add = |sum: Interval, (octave, values): (&Octave, Interval)| {
            sum + self.fractal.bounds(values).scaled(octave.weight)
        };
        let rest = rough.iter().map(|octave| (octave, Interval::new(-PEAK, PEAK))).fold(Interval::at(0.0), add);
        let all = if self.fractal == Fractal::Fbm {
            rest + sampled(smooth)
        } else {
            // The crease in `|n|` has no bounded second derivative, so each octave is bounded first, and then shaped.
            smooth.iter().map(|octave| (octave, sampled(&[Octave { weight: 1.0, ..*octave }]))).fold(rest, add)
        };
        all.clamped(self.range)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::field::tests::{at, random_noise};
    use crate::field::{Graph, NoiseSpec, Tape, load_position};
    use crate::grid::Space;

    /// The hull of a noise's samples on a fine grid over a square, and its bounds there.
    fn hull_and_bounds(spec: &NoiseSpec, [x, z]: [f64; 2], width: f64) -> [Interval; 2] {
        let mut graph = Graph::new(Space::Flat);
        let noise = graph.noise2(spec);
        let along = |step: i32| width * f64::from(step) / 31.0;
        let points: Vec<_> = (0..32 * 32).map(|index| at(x + along(index % 32), 0.0, z + along(index / 32))).collect();
        let mut load = |leaf, first: usize, out: &mut [f32]| load_position(&points[first..], leaf, out);
        let values = Tape::new(&graph, &[noise]).run(points.len(), &mut load);
        [Interval::around(&values[0]), Noise::new(spec, 2).bounds_over([[x, x + width], [z, z + width]])]
    }

    #[test]
    fn samples_lie_within_the_bounds_of_their_rectangle() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..30_000 {
            let spec = random_noise(&mut random);
            let corner = [(); 2].map(|()| (random.f64() - 0.5) * [4e3, 7e7, 2e9][round % 3]);
            let width = spec.scale * random.f64().powi(3) * 1.5;
            let [hull, bounds] = hull_and_bounds(&spec, corner, width);
            assert_eq!(bounds.hull(hull), bounds, "{spec:?} at {corner:?}, {width} m wide");
        }
    }

    #[test]
    fn bounds_on_a_wide_noise_are_tight() {
        let spec = NoiseSpec { octaves: 5, ..NoiseSpec::new(5000.0, 1) };
        let [hull, bounds] = hull_and_bounds(&spec, [5037.0, 4211.0], 40.0);
        assert!(hull.low - bounds.low < 0.01 && bounds.high - hull.high < 0.01, "{hull:?} in {bounds:?}");
    }
}

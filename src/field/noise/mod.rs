//! Simplex, Perlin, value and cellular noise in two and three dimensions, and their fractal sums.

mod area;
mod bounds;
mod cellular;
mod gradient;
mod lattice;
mod sum;
#[cfg(test)]
mod tests;

pub use lattice::Octave;

use super::Interval;
use std::hash::{Hash, Hasher};
use xxhash_rust::xxh3::xxh3_64_with_seed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CellOutput {
    /// Metres to the nearest point.
    Distance,
    /// Metres to the nearest border between two points' cells.
    Edge,
    /// A number from −1 to 1 for each cell.
    Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoiseKind {
    Simplex,
    Perlin,
    Value,
    Cellular(CellOutput),
}

/// What is done to each octave `n` before the sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fractal {
    /// `n`
    Fbm,
    /// `1 − 2|n|`
    Ridged,
    /// `2|n| − 1`
    Billow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NoiseSpec {
    pub kind: NoiseKind,
    pub fractal: Fractal,
    /// Metres per lattice cell of the first octave, from 0.01 to 1e8.
    pub scale: f64,
    /// From 1 to 16.
    pub octaves: u32,
    /// Each octave's weight over that of the one before. The weights are then scaled to add up to 1.
    pub gain: f64,
    /// Each octave's frequency over that of the one before.
    pub lacunarity: f64,
    pub seed: u64,
}

impl NoiseSpec {
    /// One octave of simplex noise.
    pub fn new(scale: f64, seed: u64) -> Self {
        Self { kind: NoiseKind::Simplex, fractal: Fractal::Fbm, scale, octaves: 1, gain: 0.5, lacunarity: 2.0, seed }
    }
}

/// The seed of the pattern called `name` in the world with this seed.
pub fn seed_from(world: u64, name: &str) -> u64 {
    xxh3_64_with_seed(name.as_bytes(), world)
}

/// A noise worked out into the constants that its kernel needs.
#[derive(Debug)]
pub struct Noise {
    pub kind: NoiseKind,
    pub fractal: Fractal,
    /// 2 or 3.
    pub dimensions: usize,
    pub octaves: Vec<Octave>,
    /// The sum is clamped to this.
    pub range: Interval,
}

impl Noise {
    pub fn new(spec: &NoiseSpec, dimensions: usize) -> Self {
        let series = |first: f64, ratio: f64| {
            std::iter::successors(Some(first), move |term| Some(term * ratio)).take(spec.octaves as usize)
        };
        let total: f64 = series(1.0, spec.gain).map(f64::abs).sum();
        let in_metres = matches!(spec.kind, NoiseKind::Cellular(CellOutput::Distance | CellOutput::Edge));
        let octaves: Vec<_> = (0u8..)
            .zip(series(spec.scale, spec.lacunarity.recip()).zip(series(1.0, spec.gain)))
            .map(|(index, (scale, weight))| {
                let scale = scale.clamp(Octave::FINEST, Octave::WIDEST);
                let weight = weight / total * if in_metres { scale } else { 1.0 };
                let weight = if weight.is_finite() { weight as f32 } else { 0.0 };
                Octave::new(spec.kind, scale, weight, xxh3_64_with_seed(&[index], spec.seed))
            })
            .collect();
        let range = if in_metres {
            let one = spec.fractal.bounds(Interval::new(0.0, cellular::FURTHEST));
            octaves.iter().fold(Interval::at(0.0), |sum, octave| sum + one * Interval::at(octave.weight))
        } else {
            Interval::new(-1.0, 1.0)
        };
        Self { kind: spec.kind, fractal: spec.fractal, dimensions, octaves, range }
    }
}

impl Hash for Noise {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.kind, self.fractal, self.dimensions).hash(state);
        state.write(bytemuck::cast_slice(&self.octaves));
    }
}

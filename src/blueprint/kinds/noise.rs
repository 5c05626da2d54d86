//! `loam.noise2` and `loam.noise3`. A noise is a node of an expression; its definition only records its name and line.

use super::KindInfo;
use crate::blueprint::schema::{Choice, Constraint, keys};
use crate::field::{CellOutput, Fractal, NoiseKind, NoiseSpec};
use std::ops::RangeInclusive;

pub const OCTAVES: RangeInclusive<u32> = 1..=16;

pub const KIND: KindInfo =
    KindInfo { instead_of_override: Some("override the field or the layer that uses it"), ..KindInfo::new("noise") };

keys! {
    pub struct NoiseKeys as "loam.NoiseSpec" {
        /// Metres per lattice cell: about the size of a hill.
        scale: f64 = number(0.01..=1e8).metres().default(100.0),
        /// Layers of ever finer detail. Their sum is divided by their weights.
        octaves: u32 = integer(OCTAVES).default(1.0),
        /// The weight of each octave against the one before.
        gain: f64 = number(0.0..=4.0).default(0.5),
        /// How much finer each octave is.
        lacunarity: f64 = number(1.0..=8.0).default(2.0),
        /// The noise of each octave.
        kind: NoiseKind = choice().default("simplex"),
        /// How the octaves are summed.
        fractal: Fractal = choice().default("fbm"),
        /// For cellular noise: metres to the nearest point, metres to the cell's edge, or a value for each cell.
        output: CellOutput = choice().default("distance"),
    }
    constraints [Constraint::OnlyWhen { key: "output", other: "kind", word: "cellular" }];
}

impl NoiseKeys {
    pub fn into_spec(self, seed: u64) -> NoiseSpec {
        let Self { scale, octaves, gain, lacunarity, kind, fractal, output } = self;
        let kind = if let NoiseKind::Cellular(_) = kind { NoiseKind::Cellular(output) } else { kind };
        NoiseSpec { kind, fractal, scale, octaves, gain, lacunarity, seed }
    }
}

impl Choice for NoiseKind {
    fn choices() -> Vec<(&'static str, Self)> {
        let cellular = Self::Cellular(CellOutput::Distance);
        vec![("simplex", Self::Simplex), ("perlin", Self::Perlin), ("value", Self::Value), ("cellular", cellular)]
    }
}

impl Choice for Fractal {
    fn choices() -> Vec<(&'static str, Self)> {
        vec![("fbm", Self::Fbm), ("ridged", Self::Ridged), ("billow", Self::Billow)]
    }
}

impl Choice for CellOutput {
    fn choices() -> Vec<(&'static str, Self)> {
        vec![("distance", Self::Distance), ("edge", Self::Edge), ("value", Self::Value)]
    }
}

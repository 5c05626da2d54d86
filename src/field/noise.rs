#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CellOutput {
    Distance,
    Edge,
    Value,
}
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoiseKind {
    Simplex,
    Perlin,
    Value,
    Cellular(CellOutput),
}
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fractal {
    Fbm,
    Ridged,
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
    pub gain: f64,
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
    xxhash_rust::xxh3::xxh3_64_with_seed(name.as_bytes(), world)
}

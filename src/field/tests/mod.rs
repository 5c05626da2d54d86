//! Tests of the field engine, and the random graphs that other modules' tests share.

mod formulas;
mod properties;

use super::*;
use crate::grid::Point;
use fastrand::Rng;
use glam::DVec3;

/// A point in a flat world.
pub fn at(x: f64, y: f64, z: f64) -> Point {
    Point { foot: DVec3::new(x, 0.0, z), altitude: y }
}

pub fn noise_kinds() -> impl ExactSizeIterator<Item = NoiseKind> {
    use {CellOutput as Output, NoiseKind::*};
    [Simplex, Perlin, Value, Cellular(Output::Distance), Cellular(Output::Edge), Cellular(Output::Value)].into_iter()
}

pub fn random_noise(random: &mut Rng) -> NoiseSpec {
    NoiseSpec {
        kind: random.choice(noise_kinds()).filter(|_| random.bool()).unwrap_or(NoiseKind::Simplex),
        fractal: [Fractal::Fbm, Fractal::Fbm, Fractal::Ridged, Fractal::Billow][random.usize(..4)],
        octaves: random.u32(1..4),
        gain: 0.2 + random.f64(),
        lacunarity: 0.6 + 2.0 * random.f64(),
        ..NoiseSpec::new(2f64.powf(2.0 + 7.0 * random.f64()), random.u64(..))
    }
}

/// `count` fields, each built from earlier ones by any operation. Some are huge or undefined on purpose.
pub fn random_fields(graph: &mut Graph, random: &mut Rng, count: usize) -> Vec<Field> {
    use {Binary::*, Unary::*};
    let mut fields = vec![graph.noise3(&random_noise(random)), graph.noise2(&random_noise(random))];
    while fields.len() < count {
        let [a, b, c] = [(); 3].map(|()| fields[random.usize(..fields.len())]);
        let field = match random.u8(..24) {
            0 => graph.constant([0.0, -1.0, 0.5, 3.0, 1e30, -1e-20, 37.5][random.usize(..7)]),
            1 => graph.input([Input::X, Input::Y, Input::Z, Input::Latitude][random.usize(..4)]),
            2 => graph.noise2(&random_noise(random)),
            3 | 4 => graph.noise3(&random_noise(random)),
            5..8 => graph.unary([Neg, Abs, Square, Floor, Sqrt, Sin, Cos, Exp][random.usize(..8)], a),
            8..14 => graph.binary([Add, Sub, Mul, Div, Rem, Pow, Min, Max, Atan2, AtLeast][random.usize(..10)], a, b),
            14 | 15 => graph.mul(a, random.f32() * 40.0 - 20.0),
            16 => graph.select(a, b, c),
            17 => graph.mix(a, b, c),
            18 => graph.smooth_min(a, b, c),
            19 => graph.between(a, b, c, random.f32()),
            20 => graph.terrace(a, 0.3, random.f32()),
            21 => graph.warp(a, Offset { x: Some(b), y: Some(c).filter(|_| random.bool()), ..Offset::default() }),
            22 => graph.coarse(a, [(); 3].map(|()| 1 << random.u8(1..5))),
            _ => {
                let share = graph.above(c, 0.0, 0.5);
                graph.mix(a, b, share)
            }
        };
        fields.push(field);
    }
    fields
}

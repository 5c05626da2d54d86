use super::*;
use std::sync::Arc;

/// `loam.x` and its kin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    X,
    Y,
    Z,
    Altitude,
    Latitude,
    Longitude,
}

/// How far a warp moves the position, in metres. In a flat world `y` and `altitude` add up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Offset {
    pub x: Option<Field>,
    pub y: Option<Field>,
    pub z: Option<Field>,
    pub altitude: Option<Field>,
}

/// A field, or a number to be taken as one.
pub trait Operand: Copy {
    fn field(self, graph: &mut Graph) -> Field;
}
impl Operand for Field {
    fn field(self, _: &mut Graph) -> Field {
        self
    }
}
impl Operand for f32 {
    fn field(self, graph: &mut Graph) -> Field {
        graph.constant(self)
    }
}

#[allow(unused_variables)]
impl Graph {
    /// NaN becomes 0. Every field saturates at ±1e30, so infinities become that.
    pub fn constant(&mut self, value: f32) -> Field {
        todo!()
    }
    pub fn input(&mut self, input: Input) -> Field {
        todo!()
    }
    pub fn unary(&mut self, op: Unary, a: impl Operand) -> Field {
        todo!()
    }
    pub fn binary(&mut self, op: Binary, a: impl Operand, b: impl Operand) -> Field {
        todo!()
    }
    pub fn add(&mut self, a: impl Operand, b: impl Operand) -> Field {
        todo!()
    }
    pub fn sub(&mut self, a: impl Operand, b: impl Operand) -> Field {
        todo!()
    }
    pub fn mul(&mut self, a: impl Operand, b: impl Operand) -> Field {
        todo!()
    }
    pub fn div(&mut self, a: impl Operand, b: impl Operand) -> Field {
        todo!()
    }
    pub fn min(&mut self, a: impl Operand, b: impl Operand) -> Field {
        todo!()
    }
    pub fn max(&mut self, a: impl Operand, b: impl Operand) -> Field {
        todo!()
    }
    /// 1 where `a >= b`, else 0.
    pub fn at_least(&mut self, a: impl Operand, b: impl Operand) -> Field {
        todo!()
    }
    /// `yes` where `condition >= 0.5`, else `no`.
    pub fn select(&mut self, condition: impl Operand, yes: impl Operand, no: impl Operand) -> Field {
        todo!()
    }
    /// Exactly `a` where `t` is 0 and `b` where it is 1; not clamped.
    pub fn mix(&mut self, a: impl Operand, b: impl Operand, t: impl Operand) -> Field {
        todo!()
    }
    pub fn clamp(&mut self, f: impl Operand, low: impl Operand, high: impl Operand) -> Field {
        todo!()
    }
    pub fn remap(&mut self, f: Field, from: [Field; 2], to: [Field; 2]) -> Field {
        todo!()
    }
    /// `3t² − 2t³` of `t` clamped to 0..1.
    pub fn smoothstep(&mut self, t: impl Operand) -> Field {
        todo!()
    }
    pub fn smooth_min(&mut self, a: impl Operand, b: impl Operand, smooth: impl Operand) -> Field {
        todo!()
    }
    pub fn smooth_max(&mut self, a: impl Operand, b: impl Operand, smooth: impl Operand) -> Field {
        todo!()
    }
    pub fn above(&mut self, f: impl Operand, threshold: impl Operand, soft: impl Operand) -> Field {
        todo!()
    }
    pub fn below(&mut self, f: impl Operand, threshold: impl Operand, soft: impl Operand) -> Field {
        todo!()
    }
    pub fn between(&mut self, f: impl Operand, low: impl Operand, high: impl Operand, soft: impl Operand) -> Field {
        todo!()
    }
    /// Straight pieces through `(in, out)` points, at least one, whose `in`s rise.
    pub fn curve(&mut self, f: Field, points: &[(f32, Field)]) -> Field {
        todo!()
    }
    /// `sharpness` 0 leaves `f` as it is, and 1 gives sheer steps.
    pub fn terrace(&mut self, f: impl Operand, step: impl Operand, sharpness: impl Operand) -> Field {
        todo!()
    }
    pub fn noise2(&mut self, spec: &NoiseSpec) -> Field {
        todo!()
    }
    pub fn noise3(&mut self, spec: &NoiseSpec) -> Field {
        todo!()
    }
    pub fn map(&mut self, map: &Arc<dyn SurfaceMap>, channel: usize) -> Field {
        todo!()
    }
    pub fn warp(&mut self, f: Field, offset: Offset) -> Field {
        todo!()
    }
    /// Each step is a power of two, from 1 to 1024 metres.
    pub fn coarse(&mut self, f: Field, steps: [u32; 3]) -> Field {
        todo!()
    }
    /// The slope, in degrees, of a surface field taken as a height.
    pub fn steepness(&mut self, height: Field) -> Field {
        todo!()
    }
    /// The slope of a density's level surfaces: 0 on a floor, 90 on a wall, 180 on a ceiling.
    pub fn slope(&mut self, density: Field) -> Field {
        todo!()
    }
    /// The same values as `f`. When painting, the generator supplies its own in their place, taken on the surface.
    pub fn given(&mut self, kind: Given, f: Field) -> Field {
        todo!()
    }
}

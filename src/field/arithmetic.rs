//! The arithmetic operations, on rows of samples.

use super::math::{self, only, within};
use super::op::{Binary, LIMIT, Ternary, Unary};
use super::position::{REACH, SECTOR, STEPS};
use super::simd::{LANES, SimdLevel, dispatch};
use fearless_simd::prelude::*;

/// Computes `$value` a vector at a time, into `$out`. Within `$value`, each slice's name stands for its current vector.
macro_rules! each {
    ($simd:ident, $out:ident, [$($slice:ident),+] => $value:expr) => {{
        $(let $slice = &$slice[..$out.len()];)+
        for (index, $out) in $out.chunks_exact_mut(S::f32s::LEN).enumerate() {
            $(let $slice = S::f32s::from_slice($simd, &$slice[index * S::f32s::LEN..][..S::f32s::LEN]);)+
            let value: S::f32s = $value;
            value.store_slice($out);
        }
    }};
}

impl Unary {
    /// Fills `out`, whose length is a multiple of [`LANES`].
    #[inline(never)]
    pub fn run(self, level: SimdLevel, a: &[f32], out: &mut [f32]) {
        dispatch!(level, simd => self.vectors(simd, a, out));
    }

    pub fn apply(self, a: f32) -> f32 {
        let mut out = [0.0; LANES];
        self.run(SimdLevel::active(), &[a; LANES], &mut out);
        out[0]
    }

    #[inline(always)]
    fn vectors<S: Simd>(self, simd: S, a: &[f32], out: &mut [f32]) {
        match self {
            Self::Neg => each!(simd, out, [a] => -a),
            Self::Abs => each!(simd, out, [a] => a.abs()),
            Self::Square => each!(simd, out, [a] => (a * a).min(LIMIT)),
            Self::Floor => each!(simd, out, [a] => a.floor()),
            Self::Sqrt => each!(simd, out, [a] => only::<S>(a.simd_gt(0.0), a).sqrt()),
            Self::Sin => each!(simd, out, [a] => math::sine(simd, a, 0.0)),
            Self::Cos => each!(simd, out, [a] => math::sine(simd, a, 0.5)),
            Self::Exp => each!(simd, out, [a] => math::exp(simd, a).min(LIMIT)),
        }
    }
}

impl Binary {
    /// Fills `out`, whose length is a multiple of [`LANES`].
    #[inline(never)]
    pub fn run(self, level: SimdLevel, a: &[f32], b: &[f32], out: &mut [f32]) {
        dispatch!(level, simd => self.vectors(simd, a, b, out));
    }

    pub fn apply(self, a: f32, b: f32) -> f32 {
        let mut out = [0.0; LANES];
        self.run(SimdLevel::active(), &[a; LANES], &[b; LANES], &mut out);
        out[0]
    }

    #[inline(always)]
    fn vectors<S: Simd>(self, simd: S, a: &[f32], b: &[f32], out: &mut [f32]) {
        match self {
            Self::Add => each!(simd, out, [a, b] => within::<S>(a + b, LIMIT)),
            Self::Sub => each!(simd, out, [a, b] => within::<S>(a - b, LIMIT)),
            Self::Mul => each!(simd, out, [a, b] => within::<S>(a * b, LIMIT)),
            Self::Div => each!(simd, out, [a, b] => within::<S>(math::div::<S>(a, b), LIMIT)),
            Self::Rem => each!(simd, out, [a, b] => math::rem::<S>(a, b)),
            Self::Pow => each!(simd, out, [a, b] => within::<S>(math::pow(simd, a, b), LIMIT)),
            Self::Min => each!(simd, out, [a, b] => math::min::<S>(a, b)),
            Self::Max => each!(simd, out, [a, b] => math::max::<S>(a, b)),
            Self::Atan2 => each!(simd, out, [a, b] => math::atan2(simd, a, b)),
            Self::AtLeast => each!(simd, out, [a, b] => only::<S>(a.simd_ge(b), S::f32s::splat(simd, 1.0))),
            Self::Wrap => each!(simd, out, [a, b] => shift::<S>(a, b).1),
            Self::Carry => each!(simd, out, [a, b] => shift::<S>(a, b).0),
        }
    }
}

impl Ternary {
    /// Fills `out`, whose length is a multiple of [`LANES`].
    #[inline(never)]
    pub fn run(self, level: SimdLevel, arguments: [&[f32]; 3], out: &mut [f32]) {
        dispatch!(level, simd => self.vectors(simd, arguments, out));
    }

    pub fn apply(self, [a, b, c]: [f32; 3]) -> f32 {
        let mut out = [0.0; LANES];
        self.run(SimdLevel::active(), [&[a; LANES], &[b; LANES], &[c; LANES]], &mut out);
        out[0]
    }

    #[inline(always)]
    fn vectors<S: Simd>(self, simd: S, [a, b, c]: [&[f32]; 3], out: &mut [f32]) {
        match self {
            Self::Select => each!(simd, out, [a, b, c] => a.simd_ge(0.5).select(b, c)),
            Self::Mix => each!(simd, out, [a, b, c] => {
                within::<S>(within::<S>(a * (-c + 1.0), LIMIT) + within::<S>(b * c, LIMIT), LIMIT)
            }),
        }
    }
}

/// Moves a coordinate's local part by `offset` metres. Returns the signed number of sectors crossed, and the new local
/// part.
///
/// The offset is rounded to whole steps, and nothing after that rounds: the factors are powers of two, and each sum is
/// a whole number of steps under two sectors, or a whole number of sectors.
#[inline(always)]
fn shift<S: Simd>(local: S::f32s, offset: S::f32s) -> (S::f32s, S::f32s) {
    let offset = (within::<S>(offset, REACH) * STEPS).round_ties_even() * STEPS.recip();
    let sectors = (offset * SECTOR.recip()).floor();
    let moved = local + (offset - sectors * SECTOR);
    let carry = (moved * SECTOR.recip()).floor();
    (sectors + carry, moved - carry * SECTOR)
}

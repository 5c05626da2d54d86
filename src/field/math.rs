//! Elementary functions on vectors.
//!
//! They use only operations that IEEE 754 rounds exactly, so every instruction set gives the same bits. Arguments are
//! finite, and so are results unless noted.

use fearless_simd::prelude::*;
use std::f32::consts::{FRAC_1_PI, FRAC_PI_2, FRAC_PI_4, LN_2, LOG2_E, PI, SQRT_2};

/// Compares and selects, since instruction sets disagree on the lesser of 0 and −0.
#[inline(always)]
pub fn min<S: Simd>(a: S::f32s, b: S::f32s) -> S::f32s {
    a.simd_lt(b).select(a, b)
}

#[inline(always)]
pub fn max<S: Simd>(a: S::f32s, b: S::f32s) -> S::f32s {
    a.simd_gt(b).select(a, b)
}

/// Clamps to `-limit..=limit`.
#[inline(always)]
pub fn within<S: Simd>(a: S::f32s, limit: f32) -> S::f32s {
    a.min(limit).max(-limit)
}

/// `a` where `mask` is set, else 0.
#[inline(always)]
pub fn only<S: Simd>(mask: S::mask32s, a: S::f32s) -> S::f32s {
    (mask.to_vector() & a.bitcast::<S::i32s>()).bitcast()
}

/// Negates `a` where the top bit of `bits` is set.
#[inline(always)]
pub fn flip<S: Simd>(a: S::f32s, bits: S::u32s) -> S::f32s {
    (a.to_bits() ^ (bits & 0x8000_0000)).bitcast()
}

/// Bits whose low 22 are those of `whole`, a whole number within ±2²², in two's complement. Adding 1.5 · 2²³ gives a
/// float whose last bit is worth 1.
#[inline(always)]
fn low_bits<S: Simd>(whole: S::f32s) -> S::u32s {
    (whole + 12_582_912.0).to_bits()
}

/// Horner's rule, with the highest power first.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(simd: S, x: S::f32s, coefficients: [f32; N]) -> S::f32s {
    let mut sum = S::f32s::splat(simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum.mul_add_precise(x, coefficient);
    }
    sum
}

/// The sine of `x + phase·π`, in radians. Past ±1e7 an `f32` no longer holds an angle, and the result is constant.
///
/// Whole half turns are taken off, with π in two parts to keep that accurate (Cody–Waite reduction). That leaves `r`
/// within about ±π/2 for a Taylor series, and each half turn flips the sign.
#[inline(always)]
pub fn sine<S: Simd>(simd: S, x: S::f32s, phase: f32) -> S::f32s {
    const PI_REST: f32 = (std::f64::consts::PI - PI as f64) as f32;
    let x = within::<S>(x, 1e7);
    let half_turns = x.mul_add_precise(FRAC_1_PI, phase).round_ties_even();
    let whole = half_turns - phase;
    let r = whole.mul_add_precise(-PI_REST, whole.mul_add_precise(-PI, x));
    // The last coefficient is one ulp short of −1/6, which makes the crest exactly 1.
    let taylor = [1.605_904_4e-10, -2.505_210_8e-8, 2.755_732e-6, -1.984_127e-4, 8.333_334e-3, -0.166_666_66];
    let sine = (r * r * r).mul_add_precise(polynomial(simd, r * r, taylor), r);
    flip::<S>(within::<S>(sine, 1.0), low_bits::<S>(half_turns) << 31)
}

/// `2^x`: 0 below 2⁻¹²⁰, and at most 2¹²⁰. `x` may be infinite.
#[inline(always)]
fn exp2<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    let held = within::<S>(x, 120.0);
    let whole = held.round_ties_even();
    let taylor = [1.0 / 5040.0, 1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let scale: S::f32s = ((low_bits::<S>(whole) + 127) << 23).bitcast();
    only::<S>(x.simd_gt(-120.0), polynomial(simd, (held - whole) * LN_2, taylor) * scale)
}

#[inline(always)]
pub fn exp<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    exp2(simd, x * LOG2_E)
}

/// `log₂ x`, for `x > 0`.
#[inline(always)]
fn log2<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    // Splits x into 2^exponent times a mantissa between 1/√2 and √2.
    let bits: S::i32s = x.bitcast();
    let exponent = (bits - (SQRT_2 / 2.0).to_bits() as i32) >> 23;
    let mantissa: S::f32s = (bits - (exponent << 23)).bitcast();
    // The mantissa's natural logarithm is 2·atanh(s), whose series is short, since |s| < 0.172.
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let series = polynomial(simd, s * s, [1.0 / 9.0, 1.0 / 7.0, 0.2, 1.0 / 3.0, 1.0]);
    (s * series).mul_add_precise(2.0 * LOG2_E, exponent.to_float::<S::f32s>())
}

/// `a^b`, or 0 for a fractional power of a negative number and a negative power of 0.
#[inline(always)]
pub fn pow<S: Simd>(simd: S, a: S::f32s, b: S::f32s) -> S::f32s {
    let size = exp2(simd, b * log2(simd, a.abs()));
    let whole = b.floor().simd_eq(b);
    let odd = (b * 0.5).floor().simd_ne(b * 0.5);
    let signed = (a.simd_lt(0.0) & odd).select(-size, size);
    only::<S>(a.simd_gt(0.0) | (a.simd_lt(0.0) & whole) | b.simd_eq(0.0), signed)
}

/// `a / b`, or 0 where `b` is 0. It may be infinite.
#[inline(always)]
pub fn div<S: Simd>(a: S::f32s, b: S::f32s) -> S::f32s {
    only::<S>(b.simd_ne(0.0), a / b)
}

/// `a − ⌊a / b⌋·b`, which lies between 0 and `b`.
#[inline(always)]
pub fn rem<S: Simd>(a: S::f32s, b: S::f32s) -> S::f32s {
    let a = flip::<S>(a, b.to_bits());
    let size = b.abs();
    let rest = (-within::<S>(div::<S>(a, size), 1e30).floor()).mul_add_precise(size, a);
    // The quotient can round up to the next whole number.
    let rest = rest.simd_lt(0.0).select(rest + size, rest);
    only::<S>(rest.simd_ge(0.0) & rest.simd_le(size), flip::<S>(rest, b.to_bits()))
}

/// The angle of the vector (x, y), from −π to π.
#[inline(always)]
pub fn atan2<S: Simd>(simd: S, y: S::f32s, x: S::f32s) -> S::f32s {
    // Symmetry leaves a ratio from 0 to 1. Above tan(π/8), atan(r) = π/4 + atan((r - 1) / (r + 1)) shrinks it again.
    let ratio = div::<S>(min::<S>(x.abs(), y.abs()), max::<S>(x.abs(), y.abs()));
    let wide = ratio.simd_gt(SQRT_2 - 1.0);
    let t = wide.select((ratio - 1.0) / (ratio + 1.0), ratio);
    let series = [-1.0 / 15.0, 1.0 / 13.0, -1.0 / 11.0, 1.0 / 9.0, -1.0 / 7.0, 0.2, -1.0 / 3.0, 1.0];
    let angle = t * polynomial(simd, t * t, series);
    let angle = wide.select(angle + FRAC_PI_4, angle);
    let angle = y.abs().simd_gt(x.abs()).select(-angle + FRAC_PI_2, angle);
    let angle = x.simd_lt(0.0).select(-angle + PI, angle);
    y.simd_lt(0.0).select(-angle, angle)
}

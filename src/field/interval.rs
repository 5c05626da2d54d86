//! Interval arithmetic: given bounds on an operation's arguments, bounds on its result.
//!
//! An interval here encloses the `f32` that the kernels compute, and not the real number that the formula stands for.
//! So it needs no outward rounding, as textbook interval arithmetic does. Rounding to nearest is monotonic: if
//! `x <= y`, then `round(x) <= round(y)`. Saturation at ±[`LIMIT`] is monotonic too. So where the real operation has
//! its extremes at the ends of its arguments, the same `f32` operation on those ends gives the extremes of what the
//! kernel computes. That covers `+`, `-`, `*`, `/`, `sqrt`, `floor`, `abs`, `min` and `max`.
//!
//! `sin`, `cos`, `exp`, `pow` and `mix` round more than once, and so need not be monotonic in their last bits. Their
//! bounds are widened by a margin, which each one explains. There, `u` is the unit roundoff, 2⁻²⁴ or about 6e-8: one
//! rounding changes a value by at most `u` times its size.
//!
//! Each argument is bounded on its own, so `x - x` is not seen to be 0. Bounds may therefore be loose, which costs only
//! time. One that is too tight would change the land.

use super::op::{Binary, LIMIT, Ternary, Unary};
use super::position::{REACH, SECTOR};
use std::f32::consts::PI;
use std::ops::{Add, Mul, Neg, Sub};

/// The values from `low` to `high`, ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f32,
    pub high: f32,
}

// No NaN gets here, and these compile to one instruction where `f32::min` takes three.
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

impl Interval {
    /// All that a field can be.
    pub const EVERYTHING: Self = Self::new(-LIMIT, LIMIT);

    pub const fn new(low: f32, high: f32) -> Self {
        Self { low, high }
    }

    pub const fn at(value: f32) -> Self {
        Self::new(value, value)
    }

    /// The least interval that holds all of `values`, of which there is at least one.
    #[inline]
    pub fn around(values: &[f32]) -> Self {
        let (vectors, rest) = values.as_chunks::<8>();
        let mut all = rest.iter().fold(Self::at(values[0]), |all, &value| all.hull(Self::at(value)));
        if let Some(&first) = vectors.first() {
            let mut lows = first;
            let mut highs = first;
            for vector in vectors {
                lows = std::array::from_fn(|lane| lesser(lows[lane], vector[lane]));
                highs = std::array::from_fn(|lane| greater(highs[lane], vector[lane]));
            }
            all = lows.into_iter().zip(highs).fold(all, |all, (low, high)| all.hull(Self::new(low, high)));
        }
        all
    }

    pub fn contains(self, value: f32) -> bool {
        self.low <= value && value <= self.high
    }

    /// The least interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self::new(lesser(self.low, other.low), greater(self.high, other.high))
    }

    /// With each end moved out by `margin`, which is not negative.
    pub(super) fn widened(self, margin: f32) -> Self {
        Self::new(self.low - margin, self.high + margin)
    }

    /// Bounds on a value of `self` once it is clamped to `to`. Unlike an intersection, this is never empty.
    pub(super) fn clamped(self, to: Self) -> Self {
        Self::new(lesser(greater(self.low, to.low), to.high), lesser(greater(self.high, to.low), to.high))
    }

    /// Bounds on a value times `factor`, which may be negative. It does not saturate.
    pub(super) fn scaled(self, factor: f32) -> Self {
        Self::at(self.low * factor).hull(Self::at(self.high * factor))
    }

    /// Bounds on a value's magnitude. Its `high` is the greatest magnitude in `self`.
    pub(super) fn abs(self) -> Self {
        Self::new(greater(greater(self.low, -self.high), 0.0), greater(-self.low, self.high))
    }

    /// Widened to allow for a relative error of `share`, and saturated. The 1e-30 allows for underflow, where an error
    /// is no longer relative.
    pub(super) fn loosened(self, share: f32) -> Self {
        self.widened(self.abs().high * share + 1e-30).saturated()
    }

    fn saturated(self) -> Self {
        self.clamped(Self::EVERYTHING)
    }

    /// The hull of `f` at the four pairs of ends. It bounds `f` if that is monotonic in each argument while the other
    /// is held, in either direction: one argument and then the other can be moved to an end without lowering the
    /// result.
    fn corners(self, other: Self, f: impl Fn(f32, f32) -> f32) -> Self {
        let along = |a| Self::at(f(a, other.low)).hull(Self::at(f(a, other.high)));
        along(self.low).hull(along(self.high)).saturated()
    }

    /// Bounds on `op`, a sine or cosine whose crests lie at `crest + 2πk` radians.
    ///
    /// Between a crest and a trough a wave is monotonic. So the values at the ends bound it, unless the interval passes
    /// a crest or a trough. The kernel is within 1e-6 of the true wave, at the ends and between them, which the margin
    /// of 1e-5 covers. `passes` counts in turns. Up to 1e4 radians it is off by under 5e-4 of one, so with a margin of
    /// 1e-3 it may find a crest that is just outside, but misses none.
    fn wave(self, op: Unary, crest: f32) -> Self {
        let whole = Self::new(-1.0, 1.0);
        if self.abs().high > 1e4 {
            return whole;
        }
        let passes = |at: f32| ((self.high - at) / PI / 2.0 + 1e-3).floor() >= (self.low - at) / PI / 2.0 - 1e-3;
        let ends = Self::around(&[op.apply(self.low), op.apply(self.high)]).widened(1e-5).clamped(whole);
        Self::new(if passes(crest + PI) { -1.0 } else { ends.low }, if passes(crest) { 1.0 } else { ends.high })
    }

    /// `|a|^b` is monotonic in `|a|` and in `b`, so the corners bound it, except that it has a pole at 0 if `b < 0`.
    /// The kernel computes `2^(b·log₂|a|)`. Short of saturation that exponent is within ±120, so a few roundings of it
    /// change the result by some 2e-5 of itself, at the corners and between them. The margin is 1e-4. A negative base
    /// gives that magnitude with either sign, or 0.
    fn pow(self, exponent: Self) -> Self {
        let size = self.abs();
        let magnitude = if size.low == 0.0 && exponent.low < 0.0 {
            Self::new(0.0, LIMIT)
        } else {
            size.corners(exponent, |a, b| Binary::Pow.apply(a, b)).loosened(1e-4)
        };
        Self::new(if self.low >= 0.0 { greater(magnitude.low, 0.0) } else { -magnitude.high }, magnitude.high)
    }
}

impl Add for Interval {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high).saturated()
    }
}

impl Sub for Interval {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.low - other.high, self.high - other.low).saturated()
    }
}

impl Mul for Interval {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        self.corners(other, f32::mul)
    }
}

impl Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.high, -self.low)
    }
}

impl Unary {
    /// Bounds on the result, for any argument in `a`.
    #[inline(always)]
    pub(super) fn bounds(self, a: Interval) -> Interval {
        match self {
            Self::Neg => -a,
            Self::Abs => a.abs(),
            Self::Square => a.abs() * a.abs(),
            Self::Floor => Interval::new(a.low.floor(), a.high.floor()),
            Self::Sqrt => Interval::new(greater(a.low, 0.0).sqrt(), greater(a.high, 0.0).sqrt()),
            Self::Sin => a.wave(self, PI / 2.0),
            Self::Cos => a.wave(self, 0.0),
            // Only the kernel's series, which is right to a few `u`, could break the order. The margin is 1e-4.
            Self::Exp => Interval::new(self.apply(a.low) * 0.9999, self.apply(a.high) * 1.0001).saturated(),
        }
    }
}

impl Binary {
    /// Bounds on the result, for any arguments in `a` and `b`.
    #[inline(always)]
    pub(super) fn bounds(self, a: Interval, b: Interval) -> Interval {
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            // Division by 0 gives 0, but division by a number beside 0 gives anything.
            Self::Div if b == Interval::at(0.0) => b,
            Self::Div if b.contains(0.0) => Interval::EVERYTHING,
            Self::Div => a.corners(b, |a, b| a / b),
            // The kernel gives 0 in place of any result that is not between 0 and `b`.
            Self::Rem => b.hull(Interval::at(0.0)),
            Self::Pow => a.pow(b),
            Self::Min => Interval::new(lesser(a.low, b.low), lesser(a.high, b.high)),
            Self::Max => Interval::new(greater(a.low, b.low), greater(a.high, b.high)),
            // Only the half-planes count: the vector (b, a) may be known to point right, or up.
            Self::Atan2 => {
                let widest = if b.low >= 0.0 { PI / 2.0 } else { PI };
                Interval::new(if a.low >= 0.0 { 0.0 } else { -widest }, widest)
            }
            Self::AtLeast => Interval::new(f32::from(a.low >= b.high), f32::from(a.high >= b.low)),
            Self::Wrap => Interval::new(0.0, SECTOR),
            Self::Carry => Interval::at(0.0).widened(REACH),
        }
    }
}

impl Ternary {
    /// Bounds on the result, for any arguments in `a`, `b` and `c`.
    #[inline(always)]
    pub(super) fn bounds(self, [a, b, c]: [Interval; 3]) -> Interval {
        match self {
            Self::Select if a.low >= 0.5 => b,
            Self::Select if a.high < 0.5 => c,
            Self::Select => b.hull(c),
            // The kernel's own operations in its own order, so no margin is needed. It is loose, since `c` occurs
            // twice.
            Self::Mix if c.low < 0.0 || c.high > 1.0 => a * (Interval::at(1.0) - c) + b * c,
            // With `c` in 0..=1 the mix rises with `a` and `b`, and is linear in `c`, so its extremes are at the ends
            // of `c`. Its roundings move it by at most 3u of `size`, here and in the kernel, and 1e-6 is over 16u. That
            // margin is relative, so it does not allow for underflow, when `a` and `b` are both under about 1e-38.
            Self::Mix => {
                let at = |t: f32| a.scaled(1.0 - t) + b.scaled(t);
                let size = a.abs().high * (1.0 - c.low) + b.abs().high * c.high;
                at(c.low).hull(at(c.high)).widened(size * 1e-6).saturated()
            }
        }
    }
}

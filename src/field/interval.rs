//! Bounds on a field's values, and arithmetic on them.
//!
//! Rounding is monotonic, so an exactly rounded operation on the ends bounds the same operation on what lies between.
//! The approximate functions are widened by more than their error.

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

    pub fn hull(self, other: Self) -> Self {
        Self::new(lesser(self.low, other.low), greater(self.high, other.high))
    }

    pub(super) fn widened(self, margin: f32) -> Self {
        Self::new(self.low - margin, self.high + margin)
    }

    pub(super) fn clamped(self, to: Self) -> Self {
        Self::new(lesser(greater(self.low, to.low), to.high), lesser(greater(self.high, to.low), to.high))
    }

    pub(super) fn scaled(self, factor: f32) -> Self {
        Self::at(self.low * factor).hull(Self::at(self.high * factor))
    }

    pub(super) fn abs(self) -> Self {
        Self::new(greater(greater(self.low, -self.high), 0.0), greater(-self.low, self.high))
    }

    /// Widened by a share of its own size, and saturated.
    pub(super) fn loosened(self, share: f32) -> Self {
        self.widened(self.abs().high * share + 1e-30).saturated()
    }

    fn saturated(self) -> Self {
        self.clamped(Self::EVERYTHING)
    }

    /// The hull of `f` at the four pairs of ends.
    fn corners(self, other: Self, f: impl Fn(f32, f32) -> f32) -> Self {
        let along = |a| Self::at(f(a, other.low)).hull(Self::at(f(a, other.high)));
        along(self.low).hull(along(self.high)).saturated()
    }

    /// Bounds on `op`, a wave whose crests lie at `crest + 2πk`.
    fn wave(self, op: Unary, crest: f32) -> Self {
        let whole = Self::new(-1.0, 1.0);
        if self.abs().high > 1e4 {
            return whole;
        }
        let passes = |at: f32| ((self.high - at) / PI / 2.0 + 1e-3).floor() >= (self.low - at) / PI / 2.0 - 1e-3;
        let ends = Self::around(&[op.apply(self.low), op.apply(self.high)]).widened(1e-5).clamped(whole);
        Self::new(if passes(crest + PI) { -1.0 } else { ends.low }, if passes(crest) { 1.0 } else { ends.high })
    }

    fn pow(self, exponent: Self) -> Self {
        let size = self.abs();
        let high = if size.low == 0.0 && exponent.low < 0.0 {
            Self::new(0.0, LIMIT)
        } else {
            size.corners(exponent, |a, b| Binary::Pow.apply(a, b)).loosened(1e-4)
        };
        Self::new(if self.low >= 0.0 { greater(high.low, 0.0) } else { -high.high }, high.high)
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high).saturated()
    }
}

impl Sub for Interval {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.low - other.high, self.high - other.low).saturated()
    }
}

impl Mul for Interval {
    type Output = Self;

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
            Self::Exp => Interval::new(self.apply(a.low) * 0.9999, self.apply(a.high) * 1.0001).saturated(),
        }
    }
}

impl Binary {
    #[inline(always)]
    pub(super) fn bounds(self, a: Interval, b: Interval) -> Interval {
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div if b == Interval::at(0.0) => b,
            Self::Div if b.contains(0.0) => Interval::EVERYTHING,
            Self::Div => a.corners(b, |a, b| a / b),
            Self::Rem => b.hull(Interval::at(0.0)),
            Self::Pow => a.pow(b),
            Self::Min => Interval::new(lesser(a.low, b.low), lesser(a.high, b.high)),
            Self::Max => Interval::new(greater(a.low, b.low), greater(a.high, b.high)),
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
    #[inline(always)]
    pub(super) fn bounds(self, [a, b, c]: [Interval; 3]) -> Interval {
        match self {
            Self::Select if a.low >= 0.5 => b,
            Self::Select if a.high < 0.5 => c,
            Self::Select => b.hull(c),
            Self::Mix if c.low < 0.0 || c.high > 1.0 => a * (Interval::at(1.0) - c) + b * c,
            Self::Mix => {
                let at = |t: f32| a.scaled(1.0 - t) + b.scaled(t);
                let size = a.abs().high * (1.0 - c.low) + b.abs().high * c.high;
                at(c.low).hull(at(c.high)).widened(size * 1e-6).saturated()
            }
        }
    }
}

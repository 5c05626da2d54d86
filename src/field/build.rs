//! Arithmetic, masks and shaping functions on fields.

use super::op::{Binary, Given, LIMIT, Op, Ternary, Unary};
use super::{Field, Graph};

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

impl Graph {
    /// NaN becomes 0. Every field saturates at ±1e30, so infinities become that.
    pub fn constant(&mut self, value: f32) -> Field {
        let value = if value.is_nan() || value == 0.0 { 0.0 } else { value.clamp(-LIMIT, LIMIT) };
        self.push(Op::Constant(value), &[])
    }

    pub fn unary(&mut self, op: Unary, a: impl Operand) -> Field {
        let arguments = [a.field(self)];
        self.push(Op::Unary(op), &arguments)
    }

    pub fn binary(&mut self, op: Binary, a: impl Operand, b: impl Operand) -> Field {
        let arguments = [a.field(self), b.field(self)];
        self.push(Op::Binary(op), &arguments)
    }

    pub fn add(&mut self, a: impl Operand, b: impl Operand) -> Field {
        self.binary(Binary::Add, a, b)
    }

    pub fn sub(&mut self, a: impl Operand, b: impl Operand) -> Field {
        self.binary(Binary::Sub, a, b)
    }

    pub fn mul(&mut self, a: impl Operand, b: impl Operand) -> Field {
        self.binary(Binary::Mul, a, b)
    }

    pub fn div(&mut self, a: impl Operand, b: impl Operand) -> Field {
        self.binary(Binary::Div, a, b)
    }

    pub fn min(&mut self, a: impl Operand, b: impl Operand) -> Field {
        self.binary(Binary::Min, a, b)
    }

    pub fn max(&mut self, a: impl Operand, b: impl Operand) -> Field {
        self.binary(Binary::Max, a, b)
    }

    /// 1 where `a >= b`, else 0.
    pub fn at_least(&mut self, a: impl Operand, b: impl Operand) -> Field {
        self.binary(Binary::AtLeast, a, b)
    }

    /// `yes` where `condition >= 0.5`, else `no`.
    pub fn select(&mut self, condition: impl Operand, yes: impl Operand, no: impl Operand) -> Field {
        let arguments = [condition.field(self), yes.field(self), no.field(self)];
        self.push(Op::Ternary(Ternary::Select), &arguments)
    }

    /// Exactly `a` where `t` is 0 and `b` where it is 1; not clamped.
    pub fn mix(&mut self, a: impl Operand, b: impl Operand, t: impl Operand) -> Field {
        let arguments = [a.field(self), b.field(self), t.field(self)];
        self.push(Op::Ternary(Ternary::Mix), &arguments)
    }

    /// The same values as `f`. When painting, the generator supplies its own in their place, taken on the surface.
    pub fn given(&mut self, kind: Given, f: Field) -> Field {
        self.push(Op::Given(kind), &[f])
    }

    pub fn clamp(&mut self, f: impl Operand, low: impl Operand, high: impl Operand) -> Field {
        let raised = self.max(f, low);
        self.min(raised, high)
    }

    pub fn remap(&mut self, f: Field, from: [Field; 2], to: [Field; 2]) -> Field {
        let share = self.share(f, from[0], from[1]);
        let width = self.sub(to[1], to[0]);
        let way = self.mul(share, width);
        self.add(to[0], way)
    }

    /// How far `f` has come from `start` to `end`.
    fn share(&mut self, f: impl Operand, start: impl Operand, end: impl Operand) -> Field {
        let way = self.sub(f, start);
        let width = self.sub(end, start);
        self.div(way, width)
    }

    /// `3t² − 2t³` of `t` clamped to 0..1.
    pub fn smoothstep(&mut self, t: impl Operand) -> Field {
        let t = self.clamp(t, 0.0, 1.0);
        let square = self.mul(t, t);
        let twice = self.mul(t, 2.0);
        let rest = self.sub(3.0, twice);
        let eased = self.mul(square, rest);
        // Bounds cannot see that the factors pull against each other.
        self.min(eased, 1.0)
    }

    /// The lesser, rounded off where the two are within `smooth` of each other.
    pub fn smooth_min(&mut self, a: impl Operand, b: impl Operand, smooth: impl Operand) -> Field {
        let sharp = self.min(a, b);
        let fillet = self.fillet(a, b, smooth);
        self.sub(sharp, fillet)
    }

    pub fn smooth_max(&mut self, a: impl Operand, b: impl Operand, smooth: impl Operand) -> Field {
        let sharp = self.max(a, b);
        let fillet = self.fillet(a, b, smooth);
        self.add(sharp, fillet)
    }

    /// `max(smooth − |a − b|, 0)² / (4·smooth)`
    fn fillet(&mut self, a: impl Operand, b: impl Operand, smooth: impl Operand) -> Field {
        let difference = self.sub(a, b);
        let gap = self.unary(Unary::Abs, difference);
        let overlap = self.sub(smooth, gap);
        let overlap = self.max(overlap, 0.0);
        let square = self.mul(overlap, overlap);
        let width = self.mul(smooth, 4.0);
        self.div(square, width)
    }

    /// 0 below the threshold, 0.5 on it and 1 above, easing over a band `soft` wide.
    pub fn above(&mut self, f: impl Operand, threshold: impl Operand, soft: impl Operand) -> Field {
        // A hard edge is an ease narrower than any gap between the numbers that worlds use.
        let width = self.max(soft, 1e-30);
        let excess = self.sub(f, threshold);
        let share = self.div(excess, width);
        let t = self.add(share, 0.5);
        if self.as_constant(width) == Some(1e-30) { self.clamp(t, 0.0, 1.0) } else { self.smoothstep(t) }
    }

    pub fn below(&mut self, f: impl Operand, threshold: impl Operand, soft: impl Operand) -> Field {
        self.above(threshold, f, soft)
    }

    pub fn between(&mut self, f: impl Operand, low: impl Operand, high: impl Operand, soft: impl Operand) -> Field {
        let above = self.above(f, low, soft);
        let below = self.below(f, high, soft);
        self.min(above, below)
    }

    /// Straight pieces through `(in, out)` points, at least one, whose `in`s rise.
    pub fn curve(&mut self, f: Field, points: &[(f32, Field)]) -> Field {
        points.windows(2).fold(points[0].1, |curve, piece| {
            let [(start, _), (end, value)] = [piece[0], piece[1]];
            // Before this piece the share is 0, and within it the curve so far has reached the piece's first value.
            let share = if start < end { self.share(f, start, end) } else { self.at_least(f, end) };
            let share = self.clamp(share, 0.0, 1.0);
            self.mix(curve, value, share)
        })
    }

    /// Level at each multiple of `step`. `sharpness` 0 leaves `f` as it is, and 1 gives sheer steps, half way between.
    pub fn terrace(&mut self, f: impl Operand, step: impl Operand, sharpness: impl Operand) -> Field {
        let steps = self.div(f, step);
        let whole = self.unary(Unary::Floor, steps);
        let part = self.sub(steps, whole);
        let riser = self.sub(1.0, sharpness);
        let riser = self.clamp(riser, 1e-6, 1.0);
        let from_middle = self.sub(part, 0.5);
        let rise = self.div(from_middle, riser);
        let rise = self.add(rise, 0.5);
        let rise = self.clamp(rise, 0.0, 1.0);
        let level = self.add(whole, rise);
        self.mul(level, step)
    }
}

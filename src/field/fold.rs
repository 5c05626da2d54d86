//! Rewrites that spare a graph a node without changing any value.

use super::op::{Binary, Op, Ternary, Unary};
use super::{Field, Graph};

impl Graph {
    /// A simpler field that equals `op` of `arguments`, if one is known.
    pub(super) fn fold(&mut self, op: &Op, arguments: &[Field]) -> Option<Field> {
        let constant = |index: usize| self.as_constant(arguments[index]);
        let value = match *op {
            Op::Unary(op) => op.apply(constant(0)?),
            Op::Binary(op) => match (constant(0), constant(1)) {
                (Some(a), Some(b)) => op.apply(a, b),
                _ => return self.fold_binary(op, arguments[0], arguments[1]),
            },
            Op::Ternary(op) => match (constant(0), constant(1), constant(2)) {
                (Some(a), Some(b), Some(c)) => op.apply([a, b, c]),
                _ => return self.fold_ternary(op, [arguments[0], arguments[1], arguments[2]]),
            },
            _ => return None,
        };
        Some(self.constant(value))
    }

    fn fold_binary(&mut self, op: Binary, a: Field, b: Field) -> Option<Field> {
        use Binary::*;
        let left = self.range(a);
        let right = self.range(b);
        Some(match (op, self.as_constant(a), self.as_constant(b)) {
            (Add | Sub | Wrap, _, Some(0.0)) | (Mul | Div | Pow, _, Some(1.0)) => a,
            (Add, Some(0.0), _) | (Mul, Some(1.0), _) => b,
            (Mul | Div | Rem, Some(0.0), _) | (Mul | Div | Rem | Carry, _, Some(0.0)) => self.constant(0.0),
            (Sub, Some(0.0), _) => self.unary(Unary::Neg, b),
            (Sub, ..) if a == b => self.constant(0.0),
            (Mul, ..) if a == b => self.unary(Unary::Square, a),
            (Pow, _, Some(0.5)) => self.unary(Unary::Sqrt, a),
            (Pow, _, Some(power)) if power.fract() == 0.0 && power.abs() <= 16.0 => self.whole_power(a, power as i32),
            (Min, ..) if a == b || left.high <= right.low => a,
            (Min, ..) if right.high <= left.low => b,
            (Max, ..) if a == b || left.low >= right.high => a,
            (Max, ..) if right.low >= left.high => b,
            (AtLeast, ..) if left.low >= right.high => self.constant(1.0),
            (AtLeast, ..) if left.high < right.low => self.constant(0.0),
            _ => return None,
        })
    }

    fn fold_ternary(&self, op: Ternary, [a, b, c]: [Field; 3]) -> Option<Field> {
        match op {
            Ternary::Select if b == c || self.range(a).low >= 0.5 => Some(b),
            Ternary::Select if self.range(a).high < 0.5 => Some(c),
            Ternary::Mix if a == b || self.as_constant(c) == Some(0.0) => Some(a),
            Ternary::Mix if self.as_constant(c) == Some(1.0) => Some(b),
            _ => None,
        }
    }

    /// Multiplies out, which is exact for small numbers and has tight bounds.
    fn whole_power(&mut self, base: Field, power: i32) -> Field {
        match power {
            0 => self.constant(1.0),
            ..0 => {
                let inverse = self.whole_power(base, -power);
                self.div(1.0, inverse)
            }
            1 => base,
            _ => {
                let half = self.whole_power(base, power / 2);
                let even = self.unary(Unary::Square, half);
                if power % 2 == 1 { self.mul(even, base) } else { even }
            }
        }
    }
}

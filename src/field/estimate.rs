//! An estimate: a tape run with approximations in place of its noises. It tells the sign of most samples at a fraction
//! of their cost.
//!
//! The tape's other steps run as usual, so the estimate differs from the true value only by what the approximations'
//! errors grow into. A forward error analysis bounds that, once for all the samples. For each register it keeps a range
//! that holds both the estimate and the true value, and a bound on their difference. Leaves and constants are exact,
//! and each operation has a rule that takes its arguments' errors to its own (see [`Op::error_bound`]).
//!
//! If the output's error is at most `e`, then an estimate above `e` has a true value above 0, and an estimate of `-e`
//! or less has one of 0 or less. Between those nothing is known, and the caller takes the real sample.

use super::approximation::{ErrorBound, Strip, TWELFTHS};
use super::op::{Binary, Leaf, Op, Ternary, Unary};
use super::shorten::Action;
use super::{BlockBounds, Blocks, Interval, Shortcuts, Step};
use glam::Vec4;

/// Supplies a leaf's values on the first of some strips, as many as the slice holds.
pub type LoadStrips<'a> = dyn FnMut(Leaf, &[Strip], &mut [f32]) + 'a;

/// A bit for each sample of a strip that is surely above 0, and one for each that is surely not.
#[derive(Clone, Copy, Debug)]
pub struct StripSigns {
    pub above: u8,
    pub not_above: u8,
}

impl BlockBounds<'_> {
    /// For each strip, the signs of the tape's first output that an estimate is sure of. They are right only at samples
    /// where `shortcuts` hold. `hull` must bound a leaf over all the strips.
    pub fn estimate_signs(
        &self,
        shortcuts: &Shortcuts,
        strips: &[Strip],
        hull: &dyn Fn(Leaf) -> Interval,
        load: &mut LoadStrips,
    ) -> Vec<StripSigns> {
        let tape = self.tape;
        let route = self.tape.route(shortcuts, Step::is_costly);
        let mut supply = |index: usize, first, out: &mut [f32]| {
            let strips = &strips[first / Strip::LENGTH..];
            match tape.steps[index].op {
                Op::Leaf(leaf) => load(leaf, strips, out),
                _ => tape.level.widen(
                    #[inline(always)]
                    || self.approximation(index).fill(self.blocks, strips, out),
                ),
            }
        };
        let error = self.error_bound(&route, hull);
        // A strip's y and z add from 0 to 8 twelfths. For each such sum, the bounds at a block's four samples along x.
        let along_x: [_; 9] =
            std::array::from_fn(|twelfths| Vec4::from_array(TWELFTHS.map(|more| error[twelfths + more])));
        let signs = |(strip, values): (&Strip, &[f32; Strip::LENGTH])| {
            let error =
                along_x[TWELFTHS[usize::from(strip.y) % Blocks::SIDE] + TWELFTHS[usize::from(strip.z) % Blocks::SIDE]];
            let near = Vec4::from_slice(values);
            let far = Vec4::from_slice(&values[Blocks::SIDE..]);
            StripSigns {
                above: (near.cmpgt(error).bitmask() | far.cmpgt(error).bitmask() << Blocks::SIDE) as u8,
                not_above: (near.cmple(-error).bitmask() | far.cmple(-error).bitmask() << Blocks::SIDE) as u8,
            }
        };
        let mut found = Vec::with_capacity(strips.len());
        tape.follow(&route, strips.len() * Strip::LENGTH, &mut supply, &mut |_, first, values| {
            found.extend(strips[first / Strip::LENGTH..].iter().zip(values.as_chunks().0).map(signs));
        });
        found
    }

    /// How far the estimate of the first output may be from its true value.
    fn error_bound(&self, route: &[Action], hull: &dyn Fn(Leaf) -> Interval) -> ErrorBound {
        let mut registers = vec![(Interval::EVERYTHING, ErrorBound::default()); self.tape.registers];
        for &action in route {
            let step = &self.tape.steps[action.index()];
            let argument = |index: usize| &registers[step.arguments[index.min(step.arguments.len() - 1)] as usize];
            registers[step.out as usize] = match (action, &step.op) {
                (Action::Copy(_, from), _) => registers[from as usize],
                (Action::Supply(index), _) => {
                    (self.approximation(index).range, self.approximation(index).error_bound())
                }
                (_, &Op::Leaf(leaf)) => (hull(leaf), ErrorBound::default()),
                (_, &Op::Constant(value)) => (Interval::at(value), ErrorBound::default()),
                (_, op) => {
                    let a = argument(0);
                    let b = argument(1);
                    let c = argument(2);
                    let range = op.range(|index| argument(index).0);
                    (
                        range,
                        std::array::from_fn(|twelfths| {
                            op.error_bound([a.0, b.0, c.0], [a.1[twelfths], b.1[twelfths], c.1[twelfths]], range)
                        }),
                    )
                }
            };
        }
        registers[self.tape.outputs[0] as usize].1
    }
}

impl Op {
    /// How far apart this operation's two results can be, the estimated one and the true one.
    ///
    /// Both values of each argument lie in its interval, `a`, `b` or `c`, and differ by at most its entry in `errors`,
    /// `da`, `db` or `dc`. Both results lie in `range`. With `|a|` for the greatest magnitude in `a`:
    ///
    /// | operation | bound | because |
    /// |---|---|---|
    /// | `-a`, `abs` | `da` | neither stretches a distance |
    /// | `a + b`, `a - b` | `da + db` | the triangle inequality |
    /// | `a · b` | `\|b\|·da + \|a\|·db` | `a'b' - ab = b'(a' - a) + a(b' - b)`; a square has `b = a` |
    /// | `a / b` | `da / min\|b\|` | only if `b` is exact and never 0 |
    /// | `min`, `max` | `max(da, db)` | moving both arguments by `d` moves the result by `d` |
    /// | `select` | `max(db, dc)` | only if the condition is exact, so that both take the same side |
    /// | `mix` | `\|1 - c\|·da + \|c\|·db + (\|a\| + \|b\|)·dc` | it is a sum of two products |
    ///
    /// Any other may jump, or is too rare to have a rule. The width of `range` bounds those, and caps the rest.
    #[inline(always)]
    fn error_bound(&self, [a, b, c]: [Interval; 3], errors: [f32; 3], range: Interval) -> f32 {
        // The same arguments give the same bits.
        if errors == [0.0; 3] {
            return 0.0;
        }
        let [da, db, dc] = errors;
        let size = |range: Interval| range.abs().high;
        let apart = match self {
            Self::Unary(Unary::Neg | Unary::Abs) => da,
            Self::Unary(Unary::Square) => 2.0 * size(a) * da,
            Self::Binary(Binary::Add | Binary::Sub) => da + db,
            Self::Binary(Binary::Mul) => size(b) * da + size(a) * db,
            Self::Binary(Binary::Div) if db == 0.0 && !b.contains(0.0) => da / b.abs().low,
            Self::Binary(Binary::Min | Binary::Max) => da.max(db),
            Self::Ternary(Ternary::Select) if da == 0.0 => db.max(dc),
            Self::Ternary(Ternary::Mix) => {
                // Its two products are rounded too, and may be far greater than their sum.
                let rounded = |value: Interval, error: f32| error + size(value) * 1e-6;
                size(Interval::at(1.0) - c) * rounded(a, da) + size(c) * rounded(b, db) + (size(a) + size(b)) * dc
            }
            _ => f32::INFINITY,
        };
        // The rules are for real numbers. Each of the two results is then rounded, by at most 2⁻²⁴ of its size, which
        // 3e-7 covers. The factor covers the rounding of `apart` itself, and 1e-30 covers underflow. Saturation brings
        // no two values further apart. If `apart` has overflowed, `min` takes the width of the range.
        apart.min(range.high - range.low) * 1.000_001 + size(range) * 3e-7 + 1e-30
    }
}

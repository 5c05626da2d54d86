//! A tape run on approximations in place of its noises, which tells the sign of most samples at a fraction of their cost.

use super::approximation::{SAGS, Slack, Strip};
use super::op::{Binary, Leaf, Op, Ternary, Unary};
use super::shorten::Turn;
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
    /// The signs of the one output that an estimate is sure of. They hold where the shortcuts do.
    /// `hull` bounds a leaf over all the strips.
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
        let slack = self.slack(&route, hull);
        let along_x: [_; 9] = std::array::from_fn(|sag| Vec4::from_array(SAGS.map(|more| slack[sag + more])));
        let signs = |(strip, values): (&Strip, &[f32; Strip::LENGTH])| {
            let slack = along_x[SAGS[usize::from(strip.y) % Blocks::SIDE] + SAGS[usize::from(strip.z) % Blocks::SIDE]];
            let near = Vec4::from_slice(values);
            let far = Vec4::from_slice(&values[Blocks::SIDE..]);
            StripSigns {
                above: (near.cmpgt(slack).bitmask() | far.cmpgt(slack).bitmask() << Blocks::SIDE) as u8,
                not_above: (near.cmple(-slack).bitmask() | far.cmple(-slack).bitmask() << Blocks::SIDE) as u8,
            }
        };
        let mut found = Vec::with_capacity(strips.len());
        tape.follow(&route, strips.len() * Strip::LENGTH, &mut supply, &mut |_, first, values| {
            found.extend(strips[first / Strip::LENGTH..].iter().zip(values.as_chunks().0).map(signs));
        });
        found
    }

    /// How far the output may be from what it would be if each approximation were the true value.
    fn slack(&self, route: &[Turn], hull: &dyn Fn(Leaf) -> Interval) -> Slack {
        let mut registers = vec![(Interval::EVERYTHING, Slack::default()); self.tape.registers];
        for &turn in route {
            let step = &self.tape.steps[turn.index()];
            let argument = |index: usize| &registers[step.arguments[index.min(step.arguments.len() - 1)] as usize];
            registers[step.out as usize] = match (turn, &step.op) {
                (Turn::Copy(_, from), _) => registers[from as usize],
                (Turn::Supply(index), _) => (self.approximation(index).range, self.approximation(index).slack()),
                (_, &Op::Leaf(leaf)) => (hull(leaf), Slack::default()),
                (_, &Op::Constant(value)) => (Interval::at(value), Slack::default()),
                (_, op) => {
                    let a = argument(0);
                    let b = argument(1);
                    let c = argument(2);
                    let range = op.range(|index| argument(index).0);
                    (range, std::array::from_fn(|sag| op.slack([a.0, b.0, c.0], [a.1[sag], b.1[sag], c.1[sag]], range)))
                }
            };
        }
        registers[self.tape.outputs[0] as usize].1
    }
}

impl Op {
    /// How far apart two results can be, if each argument's two values are in its range and its slack apart.
    #[inline(always)]
    fn slack(&self, [a, b, c]: [Interval; 3], slacks: [f32; 3], range: Interval) -> f32 {
        if slacks == [0.0; 3] {
            return 0.0;
        }
        let [da, db, dc] = slacks;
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
                let rounded = |value: Interval, slack: f32| slack + size(value) * 1e-6;
                size(Interval::at(1.0) - c) * rounded(a, da) + size(c) * rounded(b, db) + (size(a) + size(b)) * dc
            }
            _ => f32::INFINITY,
        };
        // The margins are for rounding. `min` passes over the NaN that an infinity above can leave.
        apart.min(range.high - range.low) * 1.000_001 + size(range) * 3e-7 + 1e-30
    }
}

//! Tapes without the steps that cannot matter in some region.

use super::op::{Binary, Op, Ternary};
use super::{Interval, Step, Tape};

/// For each step that can pass one argument on unchanged: its index, and in each box a bit for each that it would.
#[derive(Default)]
pub struct Choices(Vec<(usize, Vec<u8>)>);

/// Steps that pass an argument on throughout a region: the index of each, and of the argument.
#[derive(PartialEq, Eq)]
pub struct Shortcuts(Vec<(usize, usize)>);

impl Choices {
    /// Notes what a step would do in each box, given the bounds of its arguments.
    pub(super) fn note<'a>(&mut self, index: usize, op: &Op, row: impl Fn(usize) -> &'a [Interval]) {
        let pairs = || row(0).iter().zip(row(1));
        let bits = |first: bool, second: bool| u8::from(first) | u8::from(second) << 1;
        let passed = match op {
            Op::Binary(Binary::Min) => pairs().map(|(a, b)| bits(a.high <= b.low, b.high <= a.low)).collect(),
            Op::Binary(Binary::Max) => pairs().map(|(a, b)| bits(a.low >= b.high, b.low >= a.high)).collect(),
            Op::Ternary(Ternary::Select) => row(0).iter().map(|a| bits(a.low >= 0.5, a.high < 0.5) << 1).collect(),
            Op::Ternary(Ternary::Mix) => {
                row(2).iter().map(|&t| bits(t == Interval::at(0.0), t == Interval::at(1.0))).collect()
            }
            _ => return,
        };
        self.0.push((index, passed));
    }

    /// The shortcuts that hold in all of some boxes, of which there is at least one.
    pub fn within(&self, boxes: &[usize]) -> Shortcuts {
        let shared = |passed: &[u8]| boxes.iter().fold(u8::MAX, |all, &index| all & passed[index]);
        let choices = self.0.iter().map(|(step, passed)| (*step, shared(passed).trailing_zeros() as usize));
        Shortcuts(choices.filter(|&(_, argument)| argument < 3).collect())
    }
}

impl Tape {
    /// A tape with the same values wherever the shortcuts hold.
    pub fn shortened(&self, shortcuts: &Shortcuts) -> Self {
        let mut is_read = vec![false; self.registers];
        self.outputs.iter().for_each(|&output| is_read[output as usize] = true);
        let (mut steps, mut shortcuts) = (Vec::new(), shortcuts.0.iter().rev().peekable());
        for (index, step) in self.steps.iter().enumerate().rev() {
            let passed = shortcuts.next_if(|shortcut| shortcut.0 == index).map(|shortcut| step.arguments[shortcut.1]);
            if passed == Some(step.out) || !std::mem::take(&mut is_read[step.out as usize]) {
                continue;
            }
            // The lesser of a value and itself is a copy.
            let copy = |from| Step { op: Op::Binary(Binary::Min), arguments: Box::new([from; 2]), ..*step };
            let step = passed.map_or_else(|| step.clone(), copy);
            step.arguments.iter().for_each(|&argument| is_read[argument as usize] = true);
            steps.push(step);
        }
        steps.reverse();
        Self { steps, outputs: self.outputs.clone(), ..*self }
    }
}

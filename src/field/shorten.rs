//! Routes through a tape that leave out the steps that cannot matter in some region.

use super::op::{Binary, Op, Ternary};
use super::{Interval, Step, Tape};

/// For each step that can pass one argument on unchanged: its index, and for each run of 64 boxes and each argument, a
/// bit for each box in which it would.
#[derive(Default)]
pub struct Choices(Vec<(usize, Vec<[u64; 3]>)>);

/// Steps that pass an argument on throughout a region: the index of each, and of the argument.
#[derive(Default, PartialEq, Eq)]
pub struct Shortcuts(Vec<(usize, usize)>);

/// What to do about one of a tape's steps, which is named by its index.
#[derive(Clone, Copy)]
pub(super) enum Action {
    Run(usize),
    /// Its result is what this register holds.
    Copy(usize, u32),
    /// The caller stands in for it.
    Supply(usize),
}

impl Action {
    pub fn index(self) -> usize {
        let (Self::Run(index) | Self::Copy(index, _) | Self::Supply(index)) = self;
        index
    }
}

impl Choices {
    /// Notes what a step would do in each box, given the bounds of its arguments.
    pub(super) fn note<'a>(&mut self, index: usize, op: &Op, row: impl Fn(usize) -> &'a [Interval]) {
        let passed = match op {
            Op::Binary(Binary::Min) => words(row(0), row(1), |a, b| [a.high <= b.low, b.high <= a.low, false]),
            Op::Binary(Binary::Max) => words(row(0), row(1), |a, b| [a.low >= b.high, b.low >= a.high, false]),
            Op::Ternary(Ternary::Select) => words(row(0), row(0), |a, _| [false, a.low >= 0.5, a.high < 0.5]),
            Op::Ternary(Ternary::Mix) => {
                words(row(2), row(2), |t, _| [t == Interval::at(0.0), t == Interval::at(1.0), false])
            }
            _ => return,
        };
        self.0.push((index, passed));
    }

    /// The shortcuts that hold in all of some boxes: those of a run of 64 whose bits are set.
    pub fn within(&self, run: usize, boxes: u64) -> Shortcuts {
        let shared = |passed: &[[u64; 3]]| passed[run].iter().position(|bits| boxes & !bits == 0);
        Shortcuts(self.0.iter().filter_map(|(step, passed)| Some((*step, shared(passed)?))).collect())
    }
}

fn words(a: &[Interval], b: &[Interval], passes: impl Fn(Interval, Interval) -> [bool; 3]) -> Vec<[u64; 3]> {
    let run = |(a, b): (&[Interval], &[Interval])| {
        a.iter().zip(b).rfold([0; 3], |words: [u64; 3], (&a, &b)| {
            std::array::from_fn(|argument| words[argument] << 1 | u64::from(passes(a, b)[argument]))
        })
    };
    a.chunks(64).zip(b.chunks(64)).map(run).collect()
}

impl Tape {
    /// The actions that give the outputs wherever the shortcuts hold.
    pub(super) fn route(&self, shortcuts: &Shortcuts, is_supplied: impl Fn(&Step) -> bool) -> Vec<Action> {
        let mut is_read = vec![false; self.registers];
        self.outputs.iter().for_each(|&output| is_read[output as usize] = true);
        let mut actions = Vec::with_capacity(self.steps.len());
        let mut shortcuts = shortcuts.0.iter().rev().peekable();
        for (index, step) in self.steps.iter().enumerate().rev() {
            let passed = shortcuts.next_if(|shortcut| shortcut.0 == index).map(|shortcut| step.arguments[shortcut.1]);
            if passed == Some(step.out) || !std::mem::take(&mut is_read[step.out as usize]) {
                continue;
            }
            let (action, reads) = match &passed {
                Some(from) => (Action::Copy(index, *from), std::slice::from_ref(from)),
                None if is_supplied(step) => (Action::Supply(index), &[][..]),
                None => (Action::Run(index), &step.arguments[..]),
            };
            reads.iter().for_each(|&register| is_read[register as usize] = true);
            actions.push(action);
        }
        actions.reverse();
        actions
    }
}

//! Running a tape on batches of points.

use super::coarse::Memo;
use super::meter::{self, Account};
use super::op::{Leaf, Op};
use super::position::join;
use super::simd::{BATCH, LANES, Row};
use super::{Axis, Foot, Step, Tape};
use crate::grid::Point;
use std::cell::RefCell;

/// Supplies a leaf's values for the points from an index on, as many as the slice holds.
pub type Load<'a> = dyn FnMut(Leaf, usize, &mut [f32]) + 'a;

thread_local! {
    /// Registers between runs. A tape may run others, through maps and coarse fields, so each takes its own.
    #[expect(clippy::vec_box, reason = "a step swaps its result into place, which must not copy it")]
    static SPARE: RefCell<Vec<Box<Row>>> = const { RefCell::new(Vec::new()) };
}

/// How many registers a thread keeps between runs.
const MOST_SPARE: usize = 1024;

impl Tape {
    /// One row of values for each output. Batches of hundreds of points run far faster than single ones.
    pub fn sample(&self, points: &[Point]) -> Vec<Vec<f32>> {
        self.run(points.len(), &mut |leaf, first, out| load_position(&points[first..], leaf, out))
    }

    /// Each output's value at one point.
    pub fn sample_at(&self, point: Point) -> Vec<f32> {
        self.sample(&[point]).concat()
    }

    /// One row of `count` values for each output.
    pub fn run(&self, count: usize, load: &mut Load) -> Vec<Vec<f32>> {
        let mut rows: Vec<_> = self.outputs.iter().map(|_| Vec::with_capacity(count)).collect();
        let (mut machine, is_metered) = (Machine::new(self), meter::is_measuring());
        for first in (0..count).step_by(BATCH) {
            let count = BATCH.min(count - first);
            machine.lookups.iter_mut().for_each(Vec::clear);
            for index in 0..self.steps.len() {
                if is_metered {
                    meter::charge(Account::Tag(self.steps[index].payer()), || machine.step(index, first, count, load));
                } else {
                    machine.step(index, first, count, load);
                }
            }
            for (row, &output) in rows.iter_mut().zip(&self.outputs) {
                row.extend_from_slice(&machine.registers[output as usize].0[..count]);
            }
        }
        rows
    }
}

/// Loads a position leaf for the first of `points`. Other leaves are left as they are.
pub fn load_position(points: &[Point], leaf: Leaf, out: &mut [f32]) {
    match leaf {
        Leaf::Position(Axis::Altitude, part) => part.fill(out, points.iter().map(|point| point.altitude)),
        Leaf::Position(Axis::X, part) => part.fill(out, points.iter().map(|point| point.foot.x)),
        Leaf::Position(Axis::Y, part) => part.fill(out, points.iter().map(|point| point.foot.y)),
        Leaf::Position(Axis::Z, part) => part.fill(out, points.iter().map(|point| point.foot.z)),
        Leaf::Column(_) | Leaf::Given(_) => {}
    }
}

struct Machine<'a> {
    tape: &'a Tape,
    /// The tape's registers, then one that each step writes to.
    #[expect(clippy::vec_box, reason = "a step swaps its result into place, which must not copy it")]
    registers: Vec<Box<Row>>,
    /// All channels of each map lookup that this batch has made.
    lookups: Vec<Vec<f32>>,
    /// What the coarse field of each step has sampled so far.
    memos: rustc_hash::FxHashMap<usize, Memo>,
}

impl<'a> Machine<'a> {
    fn new(tape: &'a Tape) -> Self {
        let mut registers =
            SPARE.with_borrow_mut(|spare| spare.split_off(spare.len().saturating_sub(tape.registers + 1)));
        registers.resize_with(tape.registers + 1, || Box::new(Row([0.0; BATCH])));
        Self { tape, registers, lookups: Vec::new(), memos: Default::default() }
    }

    /// Kernels work on whole vectors. The lanes past `count` hold stale values, and nothing reads their results.
    fn step(&mut self, index: usize, first: usize, count: usize, load: &mut Load) {
        let (step, level): (&Step, _) = (&self.tape.steps[index], self.tape.level);
        let (registers, out) = self.registers.split_at_mut(self.tape.registers);
        let out = &mut out[0].0[..count.next_multiple_of(LANES)];
        let row = |argument: usize| &registers[step.arguments[argument] as usize].0[..];
        match &step.op {
            Op::Constant(value) => out.fill(*value),
            Op::Leaf(leaf) => load(*leaf, first, &mut out[..count]),
            Op::Unary(op) => op.run(level, row(0), out),
            Op::Binary(op) => op.run(level, row(0), row(1), out),
            Op::Ternary(op) => op.run(level, [row(0), row(1), row(2)], out),
            Op::Noise(noise) => {
                let rows: [_; 6] = std::array::from_fn(|argument| row(argument % step.arguments.len()));
                noise.run(level, &rows, out);
            }
            Op::Map(map, channel) => {
                let lookup = step.lookup as usize;
                self.lookups.resize(self.lookups.len().max(lookup + 1), Vec::new());
                let values = &mut self.lookups[lookup];
                if values.is_empty() {
                    let rows: [_; 6] = std::array::from_fn(row);
                    let along = |axis: usize, lane: usize| join(rows[2 * axis][lane], rows[2 * axis + 1][lane]);
                    let foot = |lane| Foot::new(along(0, lane), along(1, lane), along(2, lane));
                    values.resize(map.channels() * count, 0.0);
                    map.sample(&(0..count).map(foot).collect::<Vec<_>>(), values);
                }
                out[..count].copy_from_slice(&values[channel * count..][..count]);
            }
            Op::Coarse(coarse) => {
                coarse.run(self.memos.entry(index).or_default(), std::array::from_fn(row), &mut out[..count]);
            }
            Op::Given(_) => out.copy_from_slice(&row(0)[..out.len()]),
        }
        self.registers.swap(step.out as usize, self.tape.registers);
    }
}

impl Drop for Machine<'_> {
    fn drop(&mut self) {
        SPARE.with_borrow_mut(|spare| {
            spare.append(&mut self.registers);
            spare.truncate(MOST_SPARE);
        });
    }
}

//! Running a tape on batches of points.

use super::coarse::Memo;
use super::meter::{self, Account};
use super::op::{Leaf, Op};
use super::position::join;
use super::shorten::Action;
use super::simd::{BATCH, LANES, Row};
use super::{Axis, Foot, Shortcuts, SurfaceMap, Tape};
use crate::cancel;
use crate::grid::Point;
use std::cell::RefCell;

/// Supplies a leaf's values for the points from an index on, as many as the slice holds.
pub type LoadLeaf<'a> = dyn FnMut(Leaf, usize, &mut [f32]) + 'a;

type Supply<'a> = dyn FnMut(usize, usize, &mut [f32]) + 'a;
type Deliver<'a> = dyn FnMut(usize, usize, &[f32]) + 'a;

thread_local! {
    /// Registers between runs. A tape may run others, through maps and coarse fields, so each takes its own.
    #[expect(clippy::vec_box, reason = "a step swaps its result into place, which must not copy it")]
    static SPARE: RefCell<Vec<Box<Row>>> = const { RefCell::new(Vec::new()) };
}

/// How many registers a thread keeps between runs.
const MOST_SPARE: usize = 1024;

impl Tape {
    /// One row of values for each output. Batches of hundreds of neighbours run far faster than single points.
    pub fn sample(&self, points: &[Point]) -> Vec<Vec<f32>> {
        let restricted = self.restricted_to(points);
        let tape = restricted.as_deref().unwrap_or(self);
        tape.run(points.len(), &mut |leaf, first, out| load_position(&points[first..], leaf, out))
    }

    /// Each output's value at one point.
    pub fn sample_at(&self, point: Point) -> Vec<f32> {
        self.sample(&[point]).concat()
    }

    /// One row of `count` values for each output.
    pub fn run(&self, count: usize, load: &mut LoadLeaf) -> Vec<Vec<f32>> {
        self.run_route(&(0..self.steps.len()).map(Action::Run).collect::<Vec<_>>(), count, load)
    }

    /// The same, for points at which some shortcuts hold.
    pub fn run_shortened(&self, shortcuts: &Shortcuts, count: usize, load: &mut LoadLeaf) -> Vec<Vec<f32>> {
        self.run_route(&self.route(shortcuts, |_| false), count, load)
    }

    fn run_route(&self, route: &[Action], count: usize, load: &mut LoadLeaf) -> Vec<Vec<f32>> {
        let mut rows: Vec<_> = self.outputs.iter().map(|_| Vec::with_capacity(count)).collect();
        let mut supply = |index: usize, first, out: &mut [f32]| {
            if let Op::Leaf(leaf) = self.steps[index].op {
                load(leaf, first, out);
            }
        };
        self.follow(route, count, &mut supply, &mut |output, _, values| rows[output].extend_from_slice(values));
        rows
    }

    /// Takes a route, batch by batch. `supply` is given a step's index and `deliver` an output's, and both are given
    /// that of the batch's first point.
    pub(super) fn follow(&self, route: &[Action], count: usize, supply: &mut Supply, deliver: &mut Deliver) {
        let mut machine = Machine::new(self);
        let is_metered = meter::is_measuring();
        for first in (0..count).step_by(BATCH) {
            cancel::check();
            let count = BATCH.min(count - first);
            machine.lookups.iter_mut().for_each(Vec::clear);
            if is_metered {
                for action in route {
                    let account = Account::Tag(self.steps[action.index()].payer());
                    meter::charge(account, || machine.take(&[*action], first, count, supply));
                }
            } else {
                machine.take(route, first, count, supply);
            }
            for (output, &register) in self.outputs.iter().enumerate() {
                deliver(output, first, &machine.registers[register as usize].0[..count]);
            }
        }
    }
}

/// Loads a position leaf for the first of `points`. Other leaves are left as they are.
pub fn load_position(points: &[Point], leaf: Leaf, out: &mut [f32]) {
    match leaf {
        Leaf::Position(Axis::Altitude, part) => part.fill(out, points, |point| point.altitude),
        Leaf::Position(Axis::X, part) => part.fill(out, points, |point| point.foot.x),
        Leaf::Position(Axis::Y, part) => part.fill(out, points, |point| point.foot.y),
        Leaf::Position(Axis::Z, part) => part.fill(out, points, |point| point.foot.z),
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

    fn take(&mut self, actions: &[Action], first: usize, count: usize, supply: &mut Supply) {
        self.tape.level.widen(
            #[inline(always)]
            || {
                for &action in actions {
                    self.action(action, first, count, supply);
                }
            },
        );
    }

    /// Kernels work on whole vectors. The lanes past `count` hold stale values, and nothing reads their results.
    #[inline(always)]
    fn action(&mut self, action: Action, first: usize, count: usize, supply: &mut Supply) {
        let step = &self.tape.steps[action.index()];
        let level = self.tape.level;
        let (registers, out) = self.registers.split_at_mut(self.tape.registers);
        let out = &mut out[0].0[..count.next_multiple_of(LANES)];
        let row = |argument: usize| &registers[step.arguments[argument] as usize].0[..];
        match (action, &step.op) {
            (Action::Copy(_, from), _) => out.copy_from_slice(&registers[from as usize].0[..out.len()]),
            (Action::Supply(_), _) | (_, Op::Leaf(_)) => supply(action.index(), first, &mut out[..count]),
            (_, Op::Constant(value)) => out.as_chunks_mut().0.fill([*value; LANES]),
            (_, Op::Unary(op)) => op.run(level, row(0), out),
            (_, Op::Binary(op)) => op.run(level, row(0), row(1), out),
            (_, Op::Ternary(op)) => op.run(level, [row(0), row(1), row(2)], out),
            (_, Op::Noise(noise)) => {
                let rows: [_; 6] = std::array::from_fn(|argument| row(argument.min(step.arguments.len() - 1)));
                noise.run(level, &rows, out);
            }
            (_, Op::Map(map, channel)) => {
                let lookup = step.lookup as usize;
                self.lookups.resize(self.lookups.len().max(lookup + 1), Vec::new());
                let values = &mut self.lookups[lookup];
                if values.is_empty() {
                    look_up(&**map, std::array::from_fn(row), count, values);
                }
                out[..count].copy_from_slice(&values[channel * count..][..count]);
            }
            (_, Op::Coarse(coarse)) => {
                coarse.run(self.memos.entry(action.index()).or_default(), std::array::from_fn(row), &mut out[..count]);
            }
            (_, Op::Given(_)) => out.copy_from_slice(&row(0)[..out.len()]),
        }
        self.registers.swap(step.out as usize, self.tape.registers);
    }
}

/// Every channel of a map, given the sector and local part of x, y and z.
#[inline(always)]
fn look_up(map: &dyn SurfaceMap, rows: [&[f32]; 6], count: usize, values: &mut Vec<f32>) {
    let rows = rows.map(|row| &row[..count]);
    let along = |axis: usize, lane: usize| join(rows[2 * axis][lane], rows[2 * axis + 1][lane]);
    let mut feet = vec![Foot::ZERO; count];
    for (lane, foot) in feet.iter_mut().enumerate() {
        *foot = Foot::new(along(0, lane), along(1, lane), along(2, lane));
    }
    values.resize(map.channels() * count, 0.0);
    map.sample(&feet, values);
}

impl Drop for Machine<'_> {
    fn drop(&mut self) {
        SPARE.with_borrow_mut(|spare| {
            spare.append(&mut self.registers);
            spare.truncate(MOST_SPARE);
        });
    }
}

//! Restricting a tape to a part of the world, so that a feature costs nothing outside its bounds.
//!
//! This is Keeter's tape shortening. One pass of interval arithmetic bounds each step over the whole [`Domain`], and
//! maps tell how near their features come, and wide noises what values they take. A step whose bounds are a single value
//! becomes that constant, and one that always passes an argument on gives way to it. What then feeds no output is
//! dropped: the level of a lake whose shore is out of reach, or the noise under a mask that is 0. Within the domain each
//! output keeps its value.

use super::meter::{self, Account};
use super::op::{Binary, Leaf, Op, Ternary};
use super::position::{REACH, SECTOR, STEPS};
use super::{Axis, Interval, Part, Step, Tape};
use crate::grid::{Aabb, Point};
use glam::DVec3;
use smallvec::SmallVec;

/// A warp by more than this many metres is not followed, and what it reads may be anything.
const LONGEST_WARP: f32 = 1e6;

/// A box of feet, and the altitudes over them.
#[derive(Clone, Copy, Debug)]
pub struct Domain {
    pub feet: Aabb,
    pub altitudes: Interval,
}

impl Domain {
    /// At every altitude.
    pub fn over(feet: Aabb) -> Self {
        Self { feet, altitudes: Interval::new(-REACH, REACH) }
    }

    /// The least that holds some points, of which there is at least one.
    pub fn around(points: &[Point]) -> Self {
        let altitudes = points.iter().map(|point| Interval::at(Part::Metres.of(point.altitude)));
        let feet = Aabb::enclosing(points.iter().map(|point| point.foot));
        Self { feet, altitudes: altitudes.reduce(Interval::hull).unwrap_or(Interval::EVERYTHING) }
    }

    /// The least and greatest coordinate along an axis, as a tape is given it.
    fn span(&self, axis: Axis) -> [f64; 2] {
        let ends = match axis {
            Axis::Altitude => [self.altitudes.low, self.altitudes.high].map(f64::from),
            _ => [self.feet.min[axis as usize], self.feet.max[axis as usize]],
        };
        ends.map(|end| end.clamp(-f64::from(REACH), f64::from(REACH)))
    }
}

/// What is known of a step's result throughout a domain.
#[derive(Clone, Copy)]
struct StepBounds {
    range: Interval,
    /// If it is the local part of a coordinate, the span of that whole coordinate in metres.
    coordinate: Option<[f64; 2]>,
    /// Where its arguments begin in [`Restriction::arguments`].
    first_argument: u32,
}

/// What each step of a tape comes to in a domain.
pub struct Restriction<'a> {
    tape: &'a Tape,
    values: Vec<StepBounds>,
    /// The steps that each step reads, one step after another. None of them merely passes a value on.
    arguments: Vec<u32>,
    /// The step that gives each output.
    outputs: Vec<u32>,
}

/// What a restricted tape does about one of its outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    Compute,
    /// It is no output. Whatever needs it reads the [`Leaf::Column`] with its index.
    Known,
    Skip,
}

impl Tape {
    /// Whether restricting it can pay: only maps, wide noises and plain coordinates have other bounds in one place than
    /// in another.
    pub fn is_local(&self) -> bool {
        self.steps.iter().any(|step| match &step.op {
            Op::Noise(noise) => noise.is_local(),
            op => matches!(op, Op::Map(..) | Op::Leaf(Leaf::Position(Axis::X | Axis::Y | Axis::Z, Part::Metres))),
        })
    }

    /// Bounds every step over a domain, given the bounds there of each [`Leaf::Column`].
    pub fn restrict(&self, domain: &Domain, column: &dyn Fn(usize) -> Interval) -> Restriction<'_> {
        let mut values: Vec<StepBounds> = Vec::with_capacity(self.steps.len());
        let mut arguments = Vec::with_capacity(2 * self.steps.len());
        // The step whose result each register holds.
        let mut sources = vec![0; self.registers];
        for (index, step) in self.steps.iter().enumerate() {
            let first = arguments.len();
            for &register in &step.arguments {
                arguments.push(sources[register as usize]);
            }
            let argument = |number: usize| &values[arguments[first + number] as usize];
            let passed = passed(&step.op, |number| argument(number).range);
            let cancels_out = matches!(step.op, Op::Binary(Binary::Sub)) && arguments[first] == arguments[first + 1];
            let (range, coordinate) = match passed {
                Some(_) => (Interval::EVERYTHING, None),
                None if cancels_out => (Interval::at(0.0), None),
                None => bound(step, domain, column, argument),
            };
            sources[step.out as usize] = passed.map_or(index as u32, |number| arguments[first + number]);
            values.push(StepBounds { range, coordinate, first_argument: first as u32 });
        }
        let outputs = self.outputs.iter().map(|&register| sources[register as usize]).collect();
        Restriction { tape: self, values, arguments, outputs }
    }
}

/// The argument that an operation gives back unchanged wherever its arguments are within their bounds, if there is one.
#[inline(always)]
fn passed(op: &Op, argument: impl Fn(usize) -> Interval) -> Option<usize> {
    let is = |number: usize, value: f32| argument(number) == Interval::at(value);
    let is_under = |lower: usize, upper: usize| argument(lower).high <= argument(upper).low;
    let either = |first: bool, second: bool| if first { Some(0) } else { second.then_some(1) };
    match op {
        Op::Binary(Binary::Min) => either(is_under(0, 1), is_under(1, 0)),
        Op::Binary(Binary::Max) => either(is_under(1, 0), is_under(0, 1)),
        Op::Binary(Binary::Add) => either(is(1, 0.0), is(0, 0.0)),
        Op::Binary(Binary::Sub) => is(1, 0.0).then_some(0),
        Op::Binary(Binary::Mul) => either(is(1, 1.0), is(0, 1.0)),
        Op::Ternary(Ternary::Mix) => either(is(2, 0.0), is(2, 1.0)),
        Op::Ternary(Ternary::Select) => either(argument(0).low >= 0.5, argument(0).high < 0.5).map(|side| side + 1),
        _ => None,
    }
}

/// A step's [`StepBounds::range`] and [`StepBounds::coordinate`].
#[inline(always)]
fn bound<'a>(
    step: &Step,
    domain: &Domain,
    column: &dyn Fn(usize) -> Interval,
    argument: impl Fn(usize) -> &'a StepBounds,
) -> (Interval, Option<[f64; 2]>) {
    // A coordinate is rounded to a whole step when it is loaded, and again by each warp.
    let rounded = |[low, high]: [f64; 2]| [low - 1.0 / f64::from(STEPS), high + 1.0 / f64::from(STEPS)];
    match &step.op {
        Op::Leaf(Leaf::Position(axis, Part::Metres)) => {
            let [low, high] = domain.span(*axis);
            (Interval::new(low as f32, high as f32), None)
        }
        Op::Leaf(Leaf::Position(axis, Part::Local)) => (Interval::new(0.0, SECTOR), Some(rounded(domain.span(*axis)))),
        Op::Leaf(Leaf::Column(index)) => (column(*index), None),
        // A flat world's feet have no y, and its parts are this constant.
        Op::Constant(0.0) => (Interval::at(0.0), Some([0.0; 2])),
        Op::Binary(Binary::Wrap) => {
            let Interval { low, high } = argument(1).range;
            let moved = |[from, to]: [f64; 2]| rounded([from + f64::from(low), to + f64::from(high)]);
            let coordinate = argument(0).coordinate.filter(|_| -LONGEST_WARP < low && high < LONGEST_WARP);
            (Interval::new(0.0, SECTOR), coordinate.map(moved))
        }
        Op::Noise(noise) if noise.is_local() => match (argument(1).coordinate, argument(3).coordinate) {
            (Some(x), Some(z)) => (noise.bounds_over([x, z]), None),
            _ => (noise.range, None),
        },
        Op::Map(map, channel) => {
            let [Some(x), Some(y), Some(z)] = [1, 3, 5].map(|number| argument(number).coordinate) else {
                return (map.range(*channel), None);
            };
            let [min, max] = [0, 1].map(|end| DVec3::new(x[end], y[end], z[end]));
            (meter::charge(Account::Tag(step.payer()), || map.bounds(*channel, &Aabb { min, max })), None)
        }
        op => (op.range(|number| argument(number).range), None),
    }
}

/// The steps of a [`Restriction`] that some outputs need.
pub struct LiveSteps {
    /// For each step, what stands for it if it is needed.
    sources: Vec<Option<Replacement>>,
    outputs: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Replacement {
    Itself,
    Constant(f32),
    Column(usize),
}

impl Restriction<'_> {
    /// Bounds on each output.
    pub fn ranges(&self) -> impl Iterator<Item = Interval> {
        (0..self.outputs.len()).map(|output| self.range(output))
    }

    /// Bounds on an output.
    pub fn range(&self, output: usize) -> Interval {
        self.values[self.outputs[output] as usize].range
    }

    #[inline]
    fn arguments(&self, index: usize) -> &[u32] {
        &self.arguments[self.values[index].first_argument as usize..][..self.tape.steps[index].arguments.len()]
    }

    /// Works back from the outputs that are to be computed.
    pub fn live(&self, demand: impl Fn(usize) -> Demand) -> LiveSteps {
        let mut sources = vec![None; self.values.len()];
        let mut known = vec![None; self.values.len()];
        let mut outputs = Vec::new();
        for (output, &step) in self.outputs.iter().enumerate() {
            match demand(output) {
                Demand::Compute => outputs.push(step),
                Demand::Known => known[step as usize] = Some(Replacement::Column(output)),
                Demand::Skip => {}
            }
        }
        outputs.iter().for_each(|&step| sources[step as usize] = Some(Replacement::Itself));
        for (index, StepBounds { range, .. }) in self.values.iter().enumerate().rev() {
            if sources[index].is_none() {
                continue;
            }
            // Adding 0 turns -0 into 0. No operation tells the two apart.
            match (range.low == range.high).then_some(Replacement::Constant(range.low + 0.0)).or(known[index]) {
                Some(source) => sources[index] = Some(source),
                None => {
                    self.arguments(index).iter().for_each(|&step| sources[step as usize] = Some(Replacement::Itself))
                }
            }
        }
        LiveSteps { sources, outputs }
    }

    /// The index of each [`Leaf::Column`] of the whole tape that is still read.
    pub fn columns(&self, live: &LiveSteps) -> impl Iterator<Item = usize> {
        self.tape.steps.iter().zip(&live.sources).filter_map(|(step, source)| match (&step.op, source) {
            (Op::Leaf(Leaf::Column(index)), Some(Replacement::Itself)) => Some(*index),
            _ => None,
        })
    }

    /// [`Restriction::tape`], unless that would keep every costly step and most of the others.
    pub fn shorter(&self, live: &LiveSteps) -> Option<Tape> {
        let steps = || self.tape.steps.iter().zip(&live.sources);
        let spares_work = steps().any(|(step, source)| step.is_costly() && *source != Some(Replacement::Itself));
        let kept = live.sources.iter().flatten().count();
        (spares_work || 4 * kept < 3 * self.tape.steps.len()).then(|| self.tape(live))
    }

    /// A tape of the live steps, whose outputs are those to be computed, in their order.
    pub fn tape(&self, live: &LiveSteps) -> Tape {
        let mut steps = Vec::with_capacity(live.sources.iter().flatten().count());
        let mut numbers = vec![0; self.values.len()];
        for (index, (step, source)) in self.tape.steps.iter().zip(&live.sources).enumerate() {
            let Some(source) = *source else { continue };
            numbers[index] = steps.len() as u32;
            let (op, arguments) = match source {
                Replacement::Itself => (step.op.clone(), self.arguments(index)),
                Replacement::Constant(value) => (Op::Constant(value), &[][..]),
                Replacement::Column(column) => (Op::Leaf(Leaf::Column(column)), &[][..]),
            };
            let mut arguments = SmallVec::from_slice(arguments);
            arguments.iter_mut().for_each(|argument| *argument = numbers[*argument as usize]);
            steps.push(Step { op, arguments, ..*step });
        }
        let outputs = live.outputs.iter().map(|&output| numbers[output as usize]).collect();
        Tape::with_registers(steps, outputs, self.tape.level)
    }
}

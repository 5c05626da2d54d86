//! Running a tape in interval arithmetic, to bound its output over boxes.
//!
//! The caller bounds each leaf over each box. Each step's interval then holds every value that the step can take there,
//! since its arguments' intervals hold theirs (see `interval.rs`). By induction, so does the output's.

use super::coarse::Coarse;
use super::op::{Binary, Leaf, Op, Unary};
use super::position::{REACH, SECTOR};
use super::{Choices, Interval, Part, Step, Tape};
use smallvec::{SmallVec, smallvec};

/// Supplies a leaf's bounds in each box.
pub type LoadBounds<'a> = dyn FnMut(Leaf, &mut [Interval]) + 'a;

impl Tape {
    /// Bounds on the first output in each of `count` boxes. Noise is taken to span its whole range in each.
    pub fn bounds(&self, count: usize, load: &mut LoadBounds) -> Vec<Interval> {
        self.bound(count, None, &mut |step, out| {
            let Op::Leaf(leaf) = step.op else { return false };
            load(leaf, out);
            true
        })
    }

    /// The same in one box. Unless the tape is large, it allocates nothing.
    pub fn bounds_in_one(&self, leaf: impl Fn(Leaf) -> Interval) -> Interval {
        let mut registers: SmallVec<[_; 32]> = smallvec![Interval::EVERYTHING; self.registers];
        let registers = &mut registers[..];
        for step in &self.steps {
            registers[step.out as usize] = match step.op {
                Op::Leaf(Leaf::Position(_, Part::Sector | Part::Local)) => continue,
                Op::Leaf(read) => leaf(read),
                Op::Coarse(_) => return self.bounds(1, &mut |read, out| out[0] = leaf(read))[0],
                _ => step.op.range(|number| registers[step.arguments[number] as usize]),
            };
        }
        registers[self.outputs[0] as usize]
    }

    /// [`Tape::bounds`], but `supply` is offered each leaf, noise, map and coarse field in turn. It returns whether it filled
    /// in that step's bounds; if not, those that hold anywhere are used. `choices` notes the boxes in which a `min`,
    /// `max`, `select` or `mix` is sure to pass one argument on.
    pub(super) fn bound(
        &self,
        count: usize,
        mut choices: Option<&mut Choices>,
        supply: &mut dyn FnMut(&Step, &mut [Interval]) -> bool,
    ) -> Vec<Interval> {
        // One spare register takes each result, since a step may write the register that it reads.
        let mut memory = vec![Interval::EVERYTHING; (self.registers + 1) * count];
        let mut registers: Vec<_> = memory.chunks_exact_mut(count).collect();
        for (index, step) in self.steps.iter().enumerate() {
            let (inputs, out) = registers.split_at_mut(self.registers);
            let row = |argument: usize| &*inputs[step.arguments[argument] as usize];
            let out = &mut *out[0];
            if let Some(choices) = &mut choices {
                choices.note(index, &step.op, row);
            }
            match &step.op {
                // These feed only warps, and through them noises, maps and coarse fields, whose bounds do not read
                // them. So the register may keep whatever it held.
                Op::Leaf(Leaf::Position(_, Part::Sector | Part::Local)) => {}
                Op::Constant(value) => out.fill(Interval::at(*value)),
                Op::Binary(op) => op.bound_rows(row(0), row(1), out),
                Op::Unary(op) => op.bound_rows(row(0), out),
                Op::Ternary(op) => {
                    let rows = out.iter_mut().zip(row(0)).zip(row(1).iter().zip(row(2)));
                    rows.for_each(|((out, &a), (&b, &c))| *out = op.bounds([a, b, c]));
                }
                Op::Leaf(_) | Op::Noise(_) | Op::Map(..) | Op::Coarse(_) if supply(step, out) => {}
                Op::Coarse(coarse) => coarse.bounds(step, std::array::from_fn(|axis| row(3 * axis + 2)), out),
                Op::Leaf(_) | Op::Noise(_) | Op::Map(..) | Op::Given(_) => {
                    out.fill(step.op.range(|_| Interval::EVERYTHING))
                }
            }
            registers.swap(step.out as usize, self.registers);
        }
        registers[self.outputs[0] as usize].to_vec()
    }
}

impl Op {
    /// Bounds on the result, given those on each argument.
    #[inline(always)]
    pub(super) fn range(&self, argument: impl Fn(usize) -> Interval) -> Interval {
        match self {
            Self::Constant(value) => Interval::at(*value),
            Self::Leaf(Leaf::Position(_, Part::Local)) => Interval::new(0.0, SECTOR),
            Self::Leaf(Leaf::Position(..)) => Interval::new(-REACH, REACH),
            // What the generator supplies need not be a value that the field takes.
            Self::Leaf(_) | Self::Given(_) => Interval::EVERYTHING,
            Self::Unary(op) => op.bounds(argument(0)),
            Self::Binary(op) => op.bounds(argument(0), argument(1)),
            Self::Ternary(op) => op.bounds([argument(0), argument(1), argument(2)]),
            Self::Noise(noise) => noise.range,
            Self::Map(map, channel) => map.range(*channel),
            Self::Coarse(coarse) => coarse.range,
        }
    }
}

impl Unary {
    fn bound_rows(self, a: &[Interval], out: &mut [Interval]) {
        let rows = out.iter_mut().zip(a);
        match self {
            Self::Neg => rows.for_each(|(out, &a)| *out = -a),
            Self::Abs => rows.for_each(|(out, &a)| *out = a.abs()),
            _ => rows.for_each(|(out, &a)| *out = self.bounds(a)),
        }
    }
}

impl Binary {
    fn bound_rows(self, a: &[Interval], b: &[Interval], out: &mut [Interval]) {
        let rows = out.iter_mut().zip(a.iter().zip(b));
        // The common operations get loops of their own, which the compiler vectorises.
        match self {
            Self::Add => rows.for_each(|(out, (&a, &b))| *out = a + b),
            Self::Sub => rows.for_each(|(out, (&a, &b))| *out = a - b),
            Self::Mul => rows.for_each(|(out, (&a, &b))| *out = a * b),
            Self::Min => rows.for_each(|(out, (&a, &b))| *out = Self::Min.bounds(a, b)),
            Self::Max => rows.for_each(|(out, (&a, &b))| *out = Self::Max.bounds(a, b)),
            _ => rows.for_each(|(out, (&a, &b))| *out = self.bounds(a, b)),
        }
    }
}

impl Coarse {
    /// Bounds the field over each box, given the box's extent in metres along each [`Axis`](super::Axis).
    ///
    /// An interpolated value lies between the least and greatest of its cell's corners, and those are within one step
    /// of it along each axis. So bounds on the inner field, over the box grown by a step, hold for it too. The first
    /// margin is for coordinates that were rounded to `f32`. The second is for the interpolation: three rounds of
    /// `a + (b - a)·t`, each off by at most 5 · 2⁻²⁴ of the greatest corner, which makes 9e-7.
    fn bounds(&self, step: &Step, metres: [&[Interval]; 4], out: &mut [Interval]) {
        // Cells are found from the exact coordinate, and `metres` bounds the rounded one. After a warp the two may be
        // far apart, as when it moves by a huge offset and back.
        if !step.in_place {
            return out.fill(self.range);
        }
        let inner = self.inner.bounds(out.len(), &mut |leaf, out| {
            let Leaf::Position(axis, _) = leaf else { return };
            let reach = self.steps[axis as usize] as f32;
            out.iter_mut().zip(metres[axis as usize]).for_each(|(out, at)| *out = at.widened(reach).loosened(1e-6));
        });
        out.iter_mut().zip(inner).for_each(|(out, inner)| *out = inner.loosened(1e-6).clamped(self.range));
    }
}

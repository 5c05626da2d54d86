//! Running a tape on intervals, to bound its outputs over boxes.

use super::coarse::Coarse;
use super::op::{Binary, Leaf, Op};
use super::position::{BLOCK, REACH};
use super::simd::LANES;
use super::{Axis, Choices, Interval, Part, Step, Tape};
use crate::grid::Lattice;
use glam::IVec3;
use std::cell::OnceCell;

/// Supplies a leaf's bounds in each box.
pub type LoadBounds<'a> = dyn FnMut(Leaf, &mut [Interval]) + 'a;

/// The cells of a lattice in a flat world, as boxes to bound a field in. They are numbered as its samples are.
pub struct Blocks {
    corners: Lattice,
    coordinates: OnceCell<[Vec<f32>; 6]>,
}

impl Blocks {
    pub fn new(corners: Lattice) -> Self {
        Self { corners, coordinates: OnceCell::new() }
    }

    /// Each block's first corner.
    pub fn firsts(&self) -> Lattice {
        Lattice { size: self.corners.size - 1, ..self.corners }
    }

    /// The width of a block, in metres.
    pub(super) fn span(&self) -> i32 {
        self.corners.step
    }

    /// Whether they lie where noise is still continuous.
    pub(super) fn is_exact(&self) -> bool {
        self.corners.origin.abs().max_element() < 40_000_000
    }

    /// The block and local part of the corners' x, y and z, padded to whole vectors.
    pub(super) fn corner_coordinates(&self) -> &[Vec<f32>; 6] {
        self.coordinates.get_or_init(|| {
            std::array::from_fn(|row| {
                let mut values = spread(&self.corners, row / 2, |metres| Part::ALL[row % 2].of(metres));
                values.resize(values.len().next_multiple_of(LANES), 0.0);
                values
            })
        })
    }

    /// For each block, the least and greatest of the values at its corners.
    pub(super) fn spans(&self, values: &[f32]) -> Vec<Interval> {
        let IVec3 { x: width, y: layers, z: rows } = self.corners.size;
        let (width, rows) = (width as usize, rows as usize);
        // Folding the whole array along each axis in turn makes long, plain loops. The seams are dropped at the end.
        let mut spans: Vec<_> = values[..self.corners.count()].iter().map(|&value| Interval::at(value)).collect();
        for stride in [width * rows, width, 1] {
            spans = spans.iter().zip(&spans[stride..]).map(|(a, &b)| a.hull(b)).collect();
        }
        let mut kept = Vec::with_capacity(spans.len());
        for row in (0..(layers as usize - 1) * rows).filter(|row| row % rows < rows - 1) {
            kept.extend_from_slice(&spans[row * width..][..width - 1]);
        }
        kept
    }

    /// The bounds of a position leaf in each block.
    fn position(&self, axis: Axis, part: Part, out: &mut [Interval]) {
        let (Part::Metres, Some(axis)) = (part, [Axis::X, Axis::Altitude, Axis::Z].iter().position(|&a| a == axis))
        else {
            return out.fill(Interval::EVERYTHING);
        };
        let span = f64::from(self.span());
        out.copy_from_slice(&spread(&self.firsts(), axis, |low| Interval::new(low as f32, (low + span) as f32)));
    }
}

/// `f` of one coordinate of each sample of a lattice.
fn spread<T: Copy>(lattice: &Lattice, axis: usize, f: impl Fn(f64) -> T) -> Vec<T> {
    let run = [1, lattice.size.x * lattice.size.z, lattice.size.x][axis] as usize;
    let values = (0..lattice.size[axis]).map(|cell| f(lattice.position(IVec3::splat(cell))[axis]));
    let period: Vec<T> = values.flat_map(|value| std::iter::repeat_n(value, run)).collect();
    period.repeat(lattice.count() / period.len())
}

impl Tape {
    /// Bounds on the first output in each of `count` boxes. Noise is taken to span its whole range in each.
    pub fn bounds(&self, count: usize, load: &mut LoadBounds) -> Vec<Interval> {
        self.bound(count, None, None, load)
    }

    /// Tighter bounds, for which noise is sampled at the blocks' corners, and the steps that each block could do
    /// without. `load` is not asked for the position.
    pub fn block_bounds(&self, blocks: &Blocks, load: &mut LoadBounds) -> (Vec<Interval>, Choices) {
        let mut choices = Choices::default();
        let bounds =
            self.bound(blocks.firsts().count(), Some(blocks), Some(&mut choices), &mut |leaf, out| match leaf {
                Leaf::Position(axis, part) => blocks.position(axis, part, out),
                _ => load(leaf, out),
            });
        (bounds, choices)
    }

    fn bound(
        &self,
        count: usize,
        blocks: Option<&Blocks>,
        mut choices: Option<&mut Choices>,
        load: &mut LoadBounds,
    ) -> Vec<Interval> {
        let mut memory = vec![Interval::EVERYTHING; (self.registers + 1) * count];
        let mut registers: Vec<_> = memory.chunks_exact_mut(count).collect();
        for (index, step) in self.steps.iter().enumerate() {
            let (inputs, out) = registers.split_at_mut(self.registers);
            let row = |argument: usize| &*inputs[step.arguments[argument] as usize];
            let out = &mut *out[0];
            if let Some(choices) = &mut choices {
                choices.note(index, &step.op, row);
            }
            match (&step.op, blocks.filter(|_| step.in_place)) {
                // The exact parts of the position feed only noises and maps, whose bounds do not read them.
                (Op::Leaf(Leaf::Position(_, Part::Block | Part::Local)), _) => {}
                (Op::Constant(value), _) => out.fill(Interval::at(*value)),
                (Op::Leaf(leaf), _) => load(*leaf, out),
                (Op::Binary(op), _) => op.bound_rows(row(0), row(1), out),
                (Op::Noise(noise), Some(blocks)) if noise.dimensions == 3 => noise.bounds(self.level, blocks, out),
                (Op::Coarse(coarse), Some(blocks)) if coarse.is_linear_in(blocks) => coarse.corner_bounds(blocks, out),
                (Op::Coarse(coarse), _) => coarse.bounds(step, std::array::from_fn(|axis| row(3 * axis + 2)), out),
                (op, _) => {
                    for (index, out) in out.iter_mut().enumerate() {
                        *out = op.range(|argument| row(argument)[index]);
                    }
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
            Self::Leaf(Leaf::Position(_, Part::Local)) => Interval::new(0.0, BLOCK),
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
    /// Whether each block lies within one cell, so that its corners hold its extremes.
    fn is_linear_in(&self, blocks: &Blocks) -> bool {
        let span = blocks.span();
        self.steps.iter().all(|&step| step as i32 % span == 0) && blocks.corners.origin % span == IVec3::ZERO
    }

    fn corner_bounds(&self, blocks: &Blocks, out: &mut [Interval]) {
        let [x, x_local, y, y_local, z, z_local] = blocks.corner_coordinates().each_ref().map(Vec::as_slice);
        let mut values = vec![0.0; blocks.corners.count()];
        let position = [x, x_local, &[], &[], &[], &[], z, z_local, &[], y, y_local, &[]];
        self.run(&mut Default::default(), position, &mut values);
        // Rounding in a blend is relative to its corners, which may lie far outside the block.
        let rounding = Interval::around(&values).abs().high * 1e-6 * (self.widest_step() / blocks.span() as f32);
        out.iter_mut()
            .zip(blocks.spans(&values))
            .for_each(|(out, span)| *out = span.widened(rounding).clamped(self.range));
    }

    fn widest_step(&self) -> f32 {
        self.steps.into_iter().fold(1, u32::max) as f32
    }

    /// Bounds the inner field over all the cells that each box touches.
    fn bounds(&self, step: &Step, metres: [&[Interval]; 4], out: &mut [Interval]) {
        // A warp by a huge offset and back leaves the rounded coordinate far from the exact one.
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

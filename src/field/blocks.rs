//! Tight bounds over the blocks of a chunk, from samples at the blocks' corners.

use super::approximation::{NoiseApproximation, Term};
use super::bounds::LoadBounds;
use super::coarse::Coarse;
use super::op::{Leaf, Op};
use super::simd::LANES;
use super::{Axis, Choices, Fractal, Interval, Part, Step, Tape};
use crate::grid::Lattice;
use glam::{IVec3, Vec3};
use std::cell::OnceCell;

/// The cells of a lattice in a flat world, as boxes to bound a field in. They are numbered as its samples are.
pub struct Blocks {
    corners: Lattice,
    coordinates: OnceCell<[Vec<f32>; 6]>,
}

impl Blocks {
    /// How many of a finer lattice's cells lie along a block's side.
    pub const SIDE: usize = 4;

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

    /// How far apart corners that are neighbours along z and along y are numbered.
    pub(super) fn corner_strides(&self) -> [usize; 2] {
        [self.corners.size.x as usize, (self.corners.size.x * self.corners.size.z) as usize]
    }

    /// The block and local part of the corners' x, y and z, padded to whole vectors.
    pub(super) fn corner_coordinates(&self) -> &[Vec<f32>; 6] {
        self.coordinates.get_or_init(|| {
            std::array::from_fn(|row| {
                let mut values = vec![0.0; self.corners.count().next_multiple_of(LANES)];
                spread(&self.corners, row / 2, |metres| Part::ALL[row % 2].of(metres), &mut values);
                values
            })
        })
    }

    /// The least and greatest of the values at each block's corners.
    pub(super) fn hulls(&self, values: &[f32]) -> Vec<Interval> {
        let [width, layer] = self.corner_strides();
        let size = self.firsts().size;
        let mut hulls: Vec<_> =
            values.iter().zip(&values[1..]).map(|(&a, &b)| Interval::at(a).hull(Interval::at(b))).collect();
        for stride in [width, layer] {
            hulls = hulls.iter().zip(&hulls[stride..]).map(|(near, &far)| near.hull(far)).collect();
        }
        let mut blocks = Vec::with_capacity(self.firsts().count());
        for layer in hulls.chunks(layer).take(size.y as usize) {
            layer.chunks(width).take(size.z as usize).for_each(|row| blocks.extend_from_slice(&row[..width - 1]));
        }
        blocks
    }

    /// The bounds of a position leaf in each block.
    fn position(&self, axis: Axis, part: Part, out: &mut [Interval]) {
        let (Part::Metres, Some(axis)) = (part, [Axis::X, Axis::Altitude, Axis::Z].iter().position(|&a| a == axis))
        else {
            return out.fill(Interval::EVERYTHING);
        };
        let span = f64::from(self.span());
        spread(&self.firsts(), axis, |low| Interval::new(low as f32, (low + span) as f32), out);
    }
}

/// Writes `f` of one coordinate of each sample of a lattice.
fn spread<T: Copy>(lattice: &Lattice, axis: usize, f: impl Fn(f64) -> T, out: &mut [T]) {
    let run = [1, lattice.size.x * lattice.size.z, lattice.size.x][axis] as usize;
    for (cell, run) in (0..lattice.size[axis]).zip(out.chunks_mut(run)) {
        run.fill(f(lattice.position(IVec3::splat(cell))[axis]));
    }
    let mut done = run * lattice.size[axis] as usize;
    while done < out.len() {
        out.copy_within(..done.min(out.len() - done), done);
        done *= 2;
    }
}

/// What a tape does in each of some blocks.
pub struct BlockBounds<'a> {
    /// Bounds on its first output.
    pub output: Vec<Interval>,
    pub choices: Choices,
    pub(super) blocks: &'a Blocks,
    pub(super) tape: &'a Tape,
    /// For each costly step, with its index.
    approximations: Vec<(usize, NoiseApproximation)>,
}

impl Tape {
    /// `load` is not asked for the position.
    pub fn block_bounds<'a>(&'a self, blocks: &'a Blocks, load: &mut LoadBounds) -> BlockBounds<'a> {
        let approximation = |step: &Step| match &step.op {
            Op::Noise(noise) if step.in_place && noise.dimensions == 3 => noise.approximation(self.level, blocks),
            Op::Coarse(coarse) if step.in_place && coarse.is_linear_in(blocks) => coarse.approximation(blocks),
            op => NoiseApproximation::blank(op.range(|_| Interval::EVERYTHING)),
        };
        let costly = self.steps.iter().enumerate().filter(|(_, step)| step.is_costly());
        let approximations: Vec<_> = costly.map(|(index, step)| (index, approximation(step))).collect();
        let mut choices = Choices::default();
        let mut next = approximations.iter();
        let output = self.bound(blocks.firsts().count(), Some(&mut choices), &mut |step, out| {
            match step.op {
                Op::Leaf(Leaf::Position(axis, part)) => blocks.position(axis, part, out),
                Op::Leaf(leaf) => load(leaf, out),
                _ => match next.next() {
                    Some((_, approximation)) if !approximation.terms.is_empty() => approximation.bound(blocks, out),
                    _ => return false,
                },
            }
            true
        });
        BlockBounds { output, choices, blocks, tape: self, approximations }
    }
}

impl BlockBounds<'_> {
    /// Of the costly step with this index.
    pub(super) fn approximation(&self, step: usize) -> &NoiseApproximation {
        &self.approximations[self.approximations.partition_point(|approximation| approximation.0 < step)].1
    }
}

impl Coarse {
    /// Whether each block lies within one cell, so that the field is the blend of its corners.
    fn is_linear_in(&self, blocks: &Blocks) -> bool {
        let span = blocks.span();
        self.steps.iter().all(|&step| step as i32 % span == 0) && blocks.corners.origin % span == IVec3::ZERO
    }

    fn approximation(&self, blocks: &Blocks) -> NoiseApproximation {
        let [x, x_local, y, y_local, z, z_local] = blocks.corner_coordinates().each_ref().map(Vec::as_slice);
        let mut values = vec![0.0; blocks.corners.count()];
        let position = [x, x_local, &[], &[], &[], &[], z, z_local, &[], y, y_local, &[]];
        self.run(&mut Default::default(), position, &mut values);
        // Rounding in a blend is relative to its cell's corners, which may lie far outside the blocks and be far greater.
        let steps = [Axis::X, Axis::Altitude, Axis::Z].map(|axis| self.steps[axis as usize] as f32);
        let extents = (blocks.firsts().size * blocks.span()).as_vec3();
        let growth = (2.0 * Vec3::from_array(steps) / extents).max(Vec3::ONE).element_product();
        let share = 4e-6 * growth.max(steps.into_iter().fold(0.0, f32::max) / blocks.span() as f32);
        let rest = Interval::at(0.0).widened(Interval::around(&values).abs().high * share + 1e-30);
        NoiseApproximation { terms: vec![Term::new(values, 0.0, 1.0)], fractal: Fractal::Fbm, rest, range: self.range }
    }
}

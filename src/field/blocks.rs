//! Tight bounds over the blocks of a chunk, from samples at the blocks' corners.
//!
//! Plain interval arithmetic takes a noise to span its whole range in any box, however small. Here each noise and
//! coarse field is instead bounded by its values at a block's corners and the trilinear error bound (see
//! `approximation.rs`).

use super::approximation::{NoiseApproximation, Term};
use super::bounds::LoadBounds;
use super::coarse::Coarse;
use super::op::{Leaf, Op};
use super::simd::LANES;
use super::{Axis, Choices, Fractal, Interval, Part, Step, Tape};
use crate::grid::Lattice;
use glam::{IVec3, Vec3};
use std::cell::OnceCell;

/// A grid of cubes in a flat world, to bound a field in. Each is a block of 4³ voxels. They are numbered along x, then
/// z, then y.
pub struct Blocks {
    corners: Lattice,
    coordinates: OnceCell<[Vec<f32>; 6]>,
}

impl Blocks {
    /// How many voxels lie along a block's side.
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

    /// Whether they lie where noise is continuous, as the trilinear error bound needs. From about 44,700 km out, the
    /// integer part of a simplex lattice's coordinate can overflow (see [`Octave`](super::noise::Octave)), and it
    /// jumps.
    pub(super) fn is_noise_continuous(&self) -> bool {
        self.corners.origin.abs().max_element() < 40_000_000
    }

    /// What to add to a corner's index for the next corner along z, and along y.
    pub(super) fn corner_strides(&self) -> [usize; 2] {
        [self.corners.size.x as usize, (self.corners.size.x * self.corners.size.z) as usize]
    }

    /// The sector and the local part of the corners' x, y and z, in that order, padded to whole vectors.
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

    /// The bounds of a position leaf in each block. The ends are rounded to `f32` as the samples' own coordinates are.
    fn position(&self, axis: Axis, part: Part, out: &mut [Interval]) {
        let (Part::Metres, Some(axis)) = (part, [Axis::X, Axis::Altitude, Axis::Z].iter().position(|&a| a == axis))
        else {
            return out.fill(Interval::EVERYTHING);
        };
        let span = f64::from(self.span());
        spread(&self.firsts(), axis, |low| Interval::new(low as f32, (low + span) as f32), out);
    }
}

/// For each sample of a lattice, writes `f` of its coordinate along `axis`, in metres. That repeats with a short
/// period, so one period is computed and then copied.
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
    /// Bounds on its first output in each block, faces included.
    pub output: Vec<Interval>,
    pub choices: Choices,
    pub(super) blocks: &'a Blocks,
    pub(super) tape: &'a Tape,
    /// One for each noise, map and coarse field, with the index of its step, in rising order.
    approximations: Vec<(usize, NoiseApproximation)>,
}

impl Tape {
    /// Bounds the tape over each block. `load` supplies the bounds of every leaf but the position.
    ///
    /// A warped noise is read elsewhere than at the corners, and cellular noise is not smooth, so only their ranges are
    /// known. The same goes for maps and for noise in two dimensions, which the terrain passes in as leaves.
    pub fn block_bounds<'a>(&'a self, blocks: &'a Blocks, load: &mut LoadBounds) -> BlockBounds<'a> {
        let approximation = |step: &Step| match &step.op {
            Op::Noise(noise) if step.in_place && noise.dimensions == 3 => noise.approximation(self.level, blocks),
            Op::Coarse(coarse) if step.in_place && coarse.is_linear_in(blocks) => coarse.approximation(blocks),
            op => NoiseApproximation::from_range(op.range(|_| Interval::EVERYTHING)),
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
    /// Of the noise, map or coarse field whose step has this index.
    pub(super) fn approximation(&self, step: usize) -> &NoiseApproximation {
        &self.approximations[self.approximations.partition_point(|approximation| approximation.0 < step)].1
    }
}

impl Coarse {
    /// Whether each block lies within one of this field's cells. The field is trilinear in a cell, and so in any box
    /// within one: there it equals the interpolation of the box's own corners.
    fn is_linear_in(&self, blocks: &Blocks) -> bool {
        let span = blocks.span();
        self.steps.iter().all(|&step| step as i32 % span == 0) && blocks.corners.origin % span == IVec3::ZERO
    }

    /// Its only error is rounding.
    ///
    /// The field's own interpolation is off by under 1e-6 of the greatest of its cell's corners, both at a sample and
    /// at the blocks' corners. Interpolating those again adds as much, so 4e-6 covers all three.
    ///
    /// But a cell may be larger than all the blocks together, and its corners far greater than any value seen in them.
    /// If a linear function stays within `±M` over a length `E`, then over a length `S` that includes it, it stays
    /// within `±M · 2S/E`. `growth` is that factor along all three axes. It takes the blocks to be aligned as a chunk's
    /// are, so that they either lie in one cell or cover whole cells. The factor used is never less than a cell's width
    /// in blocks.
    fn approximation(&self, blocks: &Blocks) -> NoiseApproximation {
        let [x, x_local, y, y_local, z, z_local] = blocks.corner_coordinates().each_ref().map(Vec::as_slice);
        let mut values = vec![0.0; blocks.corners.count()];
        let position = [x, x_local, &[], &[], &[], &[], z, z_local, &[], y, y_local, &[]];
        self.run(&mut Default::default(), position, &mut values);
        let steps = [Axis::X, Axis::Altitude, Axis::Z].map(|axis| self.steps[axis as usize] as f32);
        let extents = (blocks.firsts().size * blocks.span()).as_vec3();
        let growth = (2.0 * Vec3::from_array(steps) / extents).max(Vec3::ONE).element_product();
        let share = 4e-6 * growth.max(steps.into_iter().fold(0.0, f32::max) / blocks.span() as f32);
        let rest = Interval::at(0.0).widened(Interval::around(&values).abs().high * share + 1e-30);
        NoiseApproximation { terms: vec![Term::new(values, 0.0, 1.0)], fractal: Fractal::Fbm, rest, range: self.range }
    }
}

//! Tight bounds over the blocks of a chunk, and over level slices of them, from samples at the blocks' corners.

use super::bounds::LoadBounds;
use super::coarse::Coarse;
use super::op::{Leaf, Op};
use super::simd::LANES;
use super::{Axis, Choices, Interval, Part, Tape};
use crate::grid::Lattice;
use glam::IVec3;
use std::cell::OnceCell;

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

    /// The least and greatest of the values at the corners of each level face: layer by layer, as blocks are numbered.
    pub(super) fn faces(&self, values: &[f32]) -> Vec<Interval> {
        let (width, rows) = (self.corners.size.x as usize, self.corners.size.z as usize);
        let mut faces = Vec::with_capacity(values.len());
        for layer in values[..self.corners.count()].chunks_exact(width * rows) {
            for pair in (0..rows - 1).map(|row| &layer[row * width..][..2 * width]) {
                let (near, far) = pair.split_at(width);
                let corners = near.windows(2).zip(far.windows(2));
                faces.extend(corners.map(|(near, far)| Interval::around(&[near[0], near[1], far[0], far[1]])));
            }
        }
        faces
    }

    /// How many blocks a layer has.
    fn layer(&self) -> usize {
        (self.firsts().size.x * self.firsts().size.z) as usize
    }

    /// The hull of each block's lower and upper face.
    pub(super) fn between<'a>(&self, faces: &'a [Interval]) -> impl Iterator<Item = Interval> + 'a {
        faces.iter().zip(&faces[self.layer()..]).map(|(lower, &upper)| lower.hull(upper))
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

/// Bounds on a value that a tape starts from: a leaf, a noise or a coarse field.
pub(super) enum Source {
    /// Over each block.
    Blocks(Vec<Interval>),
    /// Over each level face, such that a blend of two faces' bounds holds between them, once clamped to a range.
    Faces(Vec<Interval>, Interval),
}

/// What a tape does in each of some blocks.
pub struct BlockBounds<'a> {
    /// Bounds on its first output.
    pub output: Vec<Interval>,
    pub choices: Choices,
    tape: &'a Tape,
    blocks: &'a Blocks,
    /// By step.
    sources: Vec<Option<Source>>,
}

impl Tape {
    /// `load` is not asked for the position.
    pub fn block_bounds<'a>(&'a self, blocks: &'a Blocks, load: &mut LoadBounds) -> BlockBounds<'a> {
        let mut choices = Choices::default();
        let mut sources: Vec<_> = self.steps.iter().map(|_| None).collect();
        let output = self.bound(blocks.firsts().count(), Some(&mut choices), &mut |index, step, out| {
            let source = match &step.op {
                &Op::Leaf(leaf) => {
                    match leaf {
                        Leaf::Position(axis, part) => blocks.position(axis, part, out),
                        _ => load(leaf, out),
                    }
                    Source::Blocks(out.to_vec())
                }
                Op::Noise(noise) if step.in_place && noise.dimensions == 3 => noise.block_bounds(self.level, blocks),
                Op::Coarse(coarse) if step.in_place && coarse.is_linear_in(blocks) => coarse.block_bounds(blocks),
                _ => return false,
            };
            match sources[index].insert(source) {
                Source::Blocks(bounds) => out.copy_from_slice(bounds),
                Source::Faces(faces, range) => {
                    out.iter_mut().zip(blocks.between(faces)).for_each(|(out, bounds)| *out = bounds.clamped(*range));
                }
            }
            true
        });
        BlockBounds { output, choices, tape: self, blocks, sources }
    }
}

impl BlockBounds<'_> {
    /// Bounds on the output over level slices, of which there is at least one. A slice is a block, and a share of the
    /// way up it.
    pub fn slices(&self, slices: &[(usize, f32)]) -> Vec<Interval> {
        let layer = self.blocks.layer();
        self.tape.bound(slices.len(), None, &mut |index, step, out| {
            let Some(source) = &self.sources[index] else { return false };
            let lanes = out.iter_mut().zip(slices);
            match source {
                Source::Blocks(bounds) if matches!(step.op, Op::Leaf(Leaf::Position(Axis::Altitude, _))) => {
                    let span = self.blocks.span() as f32;
                    lanes.for_each(|(out, &(block, up))| {
                        *out = Interval::at(bounds[block].low + span * up).loosened(2e-7)
                    });
                }
                Source::Blocks(bounds) => lanes.for_each(|(out, &(block, _))| *out = bounds[block]),
                Source::Faces(faces, range) => lanes.for_each(|(out, &(block, up))| {
                    let (lower, upper) = (faces[block], faces[block + layer]);
                    let blend = |lower: f32, upper: f32| lower * (1.0 - up) + upper * up;
                    *out = Interval::new(blend(lower.low, upper.low), blend(lower.high, upper.high)).clamped(*range);
                }),
            }
            true
        })
    }
}

impl Coarse {
    /// Whether each block lies within one cell, so that its corners hold its extremes.
    fn is_linear_in(&self, blocks: &Blocks) -> bool {
        let span = blocks.span();
        self.steps.iter().all(|&step| step as i32 % span == 0) && blocks.corners.origin % span == IVec3::ZERO
    }

    fn block_bounds(&self, blocks: &Blocks) -> Source {
        let [x, x_local, y, y_local, z, z_local] = blocks.corner_coordinates().each_ref().map(Vec::as_slice);
        let mut values = vec![0.0; blocks.corners.count()];
        let position = [x, x_local, &[], &[], &[], &[], z, z_local, &[], y, y_local, &[]];
        self.run(&mut Default::default(), position, &mut values);
        // Rounding in a blend is relative to its corners, which may lie far outside the block.
        let blocks_per_step = self.steps.into_iter().fold(1, u32::max) as f32 / blocks.span() as f32;
        let rounding = Interval::around(&values).abs().high * 2e-6 * blocks_per_step;
        Source::Faces(blocks.faces(&values).iter().map(|face| face.widened(rounding)).collect(), self.range)
    }
}

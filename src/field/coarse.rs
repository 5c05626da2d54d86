//! A field sampled on a wide lattice, and interpolated between.

use super::op::{Leaf, Op};
use super::position::{BLOCK, REACH};
use super::{Axis, Field, Graph, Interval, Tape};
use glam::{I64Vec4, Vec4};
use std::hash::Hash;

/// The most lattice points that a [`Memo`] holds.
const MEMO_POINTS: i64 = 1 << 15;

#[derive(Clone, Debug)]
pub struct Coarse {
    pub inner: Tape,
    /// Metres between samples along each [`Axis`], each a power of two.
    pub steps: [u32; 4],
    pub(super) range: Interval,
    pub(super) fingerprint: u128,
    axes: u8,
}

/// The samples taken so far in a box of the lattice, so that one run's batches share them.
///
/// NaN marks a sample that has not been taken, and infinity one that is about to be.
#[derive(Default)]
pub struct Memo {
    first: I64Vec4,
    size: I64Vec4,
    values: Vec<f32>,
}

/// A lattice cell, and how far across it a point lies.
type Place = (I64Vec4, Vec4);

impl Coarse {
    pub(super) fn new(graph: &Graph, field: Field, steps: [u32; 4]) -> Self {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        (graph.fingerprint(field), steps).hash(&mut hasher);
        Self {
            inner: Tape::new(graph, &[field]),
            steps,
            range: graph.range(field).loosened(1e-6),
            fingerprint: hasher.digest128(),
            axes: graph.node(field).axes,
        }
    }

    /// The most steps that one sample can take.
    pub(super) fn work(&self) -> usize {
        let own = |op: &Op| if let Op::Coarse(nested) = op { nested.work() } else { 1 };
        self.inner.steps.iter().map(|step| own(&step.op)).sum::<usize>().saturating_mul(8)
    }

    /// Fills `out`, given the three parts of each axis.
    pub(super) fn run(&self, memo: &mut Memo, position: [&[f32]; 12], out: &mut [f32]) {
        let mut places = vec![Place::default(); out.len()];
        for axis in (0..4).filter(|axis| self.axes >> axis & 1 == 1) {
            let (step, per_metre) = (i64::from(self.steps[axis]), (self.steps[axis] as f32).recip());
            let per_block = BLOCK as i64 / step;
            for ((place, block), local) in places.iter_mut().zip(position[3 * axis]).zip(position[3 * axis + 1]) {
                let cells = local * per_metre;
                place.0[axis] = block.clamp(-REACH, REACH) as i64 * per_block + i64::from(cells as i32);
                place.1[axis] = cells - (cells as i32) as f32;
            }
        }
        if self.cover(memo, &places) {
            self.run_dense(memo, &places, out);
        } else {
            self.run_sparse(&places, out);
        }
    }

    /// Moves the memo over `places`, unless they are too few or too far apart to share samples.
    fn cover(&self, memo: &mut Memo, places: &[Place]) -> bool {
        let used = I64Vec4::from_array(Axis::ALL.map(|axis| i64::from(self.axes & axis.bit() != 0)));
        let low = places.iter().fold(I64Vec4::MAX, |low, place| low.min(place.0));
        let high = places.iter().fold(I64Vec4::MIN, |high, place| high.max(place.0)) + used;
        if low.cmpge(memo.first).all() && high.cmplt(memo.first + memo.size).all() {
            return true;
        }
        let size = |margin: i64| (high - low + 1 + used * 2 * margin).min(I64Vec4::splat(MEMO_POINTS));
        let most = MEMO_POINTS.min(128 * places.len() as i64);
        let Some(margin) = [10, 4, 0].into_iter().find(|&margin| size(margin).element_product() < most) else {
            return false;
        };
        (memo.first, memo.size) = (low - used * margin, size(margin));
        memo.values.clear();
        memo.values.resize(memo.size.element_product() as usize, f32::NAN);
        true
    }

    fn run_dense(&self, memo: &mut Memo, places: &[Place], out: &mut [f32]) {
        let Memo { first, size, values } = memo;
        let strides = I64Vec4::new(1, size.x, size.x * size.y, size.x * size.y * size.z);
        let index = |cell: I64Vec4| (cell - *first).dot(strides) as usize;
        let strides = strides.to_array().map(|stride| stride as usize);

        let (mut missing, mut waiting) = (Vec::new(), Vec::new());
        for (lane, &(cell, across)) in places.iter().enumerate() {
            out[lane] = blend(&values[index(cell)..], strides, across);
            if !out[lane].is_finite() {
                waiting.push(lane);
                for corner in corners((cell, across)) {
                    if values[index(corner)].is_nan() {
                        values[index(corner)] = f32::INFINITY;
                        missing.push(corner);
                    }
                }
            }
        }
        for (&corner, value) in missing.iter().zip(self.sample(&missing)) {
            values[index(corner)] = value;
        }
        for lane in waiting {
            out[lane] = blend(&values[index(places[lane].0)..], strides, places[lane].1);
        }
    }

    fn run_sparse(&self, places: &[Place], out: &mut [f32]) {
        let values = self.sample(&places.iter().flat_map(|&place| corners(place)).collect::<Vec<_>>());
        let mut values = &values[..];
        for (out, &(_, across)) in out.iter_mut().zip(places) {
            let moving = across.cmpne(Vec4::ZERO).bitmask();
            let strides = [0, 1, 3, 7].map(|before: u32| 1 << (moving & before).count_ones());
            *out = blend(values, strides, across);
            values = &values[1 << moving.count_ones()..];
        }
    }

    fn sample(&self, cells: &[I64Vec4]) -> Vec<f32> {
        let mut load = |leaf, first: usize, out: &mut [f32]| {
            let Leaf::Position(axis, part) = leaf else { return };
            for (out, cell) in out.iter_mut().zip(&cells[first..]) {
                *out = part.of(cell[axis as usize] as f64 * f64::from(self.steps[axis as usize]));
            }
        };
        self.inner.run(cells.len(), &mut load).swap_remove(0)
    }
}

/// The corners of a place's cell that have any weight there.
fn corners((cell, across): Place) -> impl Iterator<Item = I64Vec4> {
    let moving = i64::from(across.cmpne(Vec4::ZERO).bitmask());
    (0..=moving)
        .filter(move |corner| corner & !moving == 0)
        .map(move |corner| cell + (I64Vec4::splat(corner) >> glam::IVec4::new(0, 1, 2, 3) & 1))
}

/// Interpolates between the corners that start at `values[0]`. It reads none that has no weight.
fn blend(values: &[f32], strides: [usize; 4], across: Vec4) -> f32 {
    #[inline(always)]
    fn along(first: usize, stride: usize, t: f32, at: impl Fn(usize) -> f32) -> f32 {
        let start = at(first);
        if t == 0.0 { start } else { start + (at(first + stride) - start) * t }
    }
    let line = |first| along(first, strides[0], across.x, |index| values[index]);
    let face = |first| along(first, strides[2], across.z, line);
    let cube = |first| along(first, strides[3], across.w, face);
    along(0, strides[1], across.y, cube)
}

//! A coarse field: one that is sampled on a wide lattice, and interpolated trilinearly in between.
//!
//! A batch of points that lie close together shares the samples at their cells' corners through a [`Memo`]. Scattered
//! points each take their own. Both ways interpolate the same corners in the same order, so they give the same bits.
//!
//! A point on a cell's face gives no weight to the corners beyond that face, and those are not sampled. Sets of axes
//! are bit masks. `moving` is the set along which a point lies strictly inside its cell, and a corner is named by the
//! set along which it is one step past the cell's first. So the corners that have weight are the subsets of `moving`.

use super::op::{Leaf, Op};
use super::position::{REACH, SECTOR};
use super::simd::BATCH;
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
    /// A bit for each [`Axis`] that the field varies along.
    axes: u8,
}

/// The samples taken so far in a box of the lattice, so that one run's batches share them.
#[derive(Default)]
pub struct Memo {
    first: I64Vec4,
    size: I64Vec4,
    /// 0 where no sample has been taken, which does no harm at a corner that has no weight.
    values: Vec<f32>,
    /// For each lattice point, bit `n` is set once corner `n` of the cell that starts there has been sampled, with all
    /// the corners that are subsets of `n`. Bit 0 is the point itself.
    taken: Vec<u16>,
}

/// Where a batch's points lie along one axis.
struct AxisCells {
    origin: i64,
    /// Each one's cell, counted from `origin`, and how far across that cell it lies, from 0 to 1.
    cells: [f32; BATCH],
    across: [f32; BATCH],
}

/// A lattice cell, and how far across it a point lies.
type CellPosition = (I64Vec4, Vec4);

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

    pub fn varies_along(&self, axis: Axis) -> bool {
        self.axes & axis.bit() != 0
    }

    /// The most tape steps that one sample can take: the inner tape's at each of eight corners.
    pub(super) fn work(&self) -> usize {
        let own = |op: &Op| if let Op::Coarse(nested) = op { nested.work() } else { 1 };
        self.inner.steps.iter().map(|step| own(&step.op)).sum::<usize>().saturating_mul(8)
    }

    /// Fills `out`. `position` has three rows for each [`Axis`], one for each [`Part`](super::Part).
    pub(super) fn run(&self, memo: &mut Memo, position: [&[f32]; 12], out: &mut [f32]) {
        for (first, out) in (0..).step_by(BATCH).zip(out.chunks_mut(BATCH)) {
            let lanes = first..first + out.len();
            let rows = |axis: usize| {
                (self.axes >> axis & 1 == 1).then(|| [0, 1].map(|part| &position[3 * axis + part][lanes.clone()]))
            };
            let axes = std::array::from_fn(|axis| AxisCells::new(rows(axis), self.steps[axis]));
            if self.cover(memo, &axes, out.len()) {
                self.run_dense(memo, &axes, out);
                continue;
            }
            let cell = |lane: usize, axis: usize| {
                let Some([sectors, locals]) = rows(axis) else { return 0 };
                first_cell(sectors[lane], self.steps[axis]) + (locals[lane] / self.steps[axis] as f32) as i64
            };
            let place = |lane| (I64Vec4::from_array([0, 1, 2, 3].map(|axis| cell(lane, axis))), across(&axes, lane));
            self.run_sparse(&(0..out.len()).map(place).collect::<Vec<_>>(), out);
        }
    }

    /// Makes the memo's box cover the first `count` points, with a margin for the batches to come. Returns false if
    /// they are too few or too far apart to share samples.
    fn cover(&self, memo: &mut Memo, axes: &[AxisCells; 4], count: usize) -> bool {
        let used = I64Vec4::from_array(Axis::ALL.map(|axis| i64::from(self.axes & axis.bit() != 0)));
        let cells = (0..count).map(|lane| Vec4::from_array(axes.each_ref().map(|axis| axis.cells[lane])));
        let (low, high) = cells.fold((Vec4::MAX, Vec4::MIN), |(low, high), cell| (low.min(cell), high.max(cell)));
        if (high - low).max_element() >= MEMO_POINTS as f32 {
            return false;
        }
        let low = origin(axes) + low.as_i64vec4();
        let high = origin(axes) + high.as_i64vec4() + used;
        if low.cmpge(memo.first).all() && high.cmplt(memo.first + memo.size).all() {
            return true;
        }
        let size = |margin: i64| (high - low + 1 + used * 2 * margin).min(I64Vec4::splat(MEMO_POINTS));
        let most = MEMO_POINTS.min(128 * count as i64);
        let Some(margin) = [10, 4, 0].into_iter().find(|&margin| size(margin).element_product() < most) else {
            return false;
        };
        let points = size(margin).element_product() as usize;
        *memo =
            Memo { first: low - used * margin, size: size(margin), values: vec![0.0; points], taken: vec![0; points] };
        true
    }

    fn run_dense(&self, memo: &mut Memo, axes: &[AxisCells; 4], out: &mut [f32]) {
        let size = memo.size;
        let strides = I64Vec4::new(1, size.x, size.x * size.y, size.x * size.y * size.z);
        // Whole numbers this small are exact in floats, which every CPU has vectors of.
        let mut indices = [0.0; BATCH];
        let offsets = (origin(axes) - memo.first).as_vec4();
        for (axis, along) in axes.iter().enumerate() {
            let offset = offsets[axis];
            let stride = strides[axis] as f32;
            indices.iter_mut().zip(&along.cells).for_each(|(index, cell)| *index += (cell + offset) * stride);
        }
        let strides = [0, 1, 2, 3].map(|axis| strides[axis] as usize * usize::from(self.axes >> axis & 1));

        let mut missing = Vec::new();
        let mut cells = Vec::new();
        for (lane, &index) in indices[..out.len()].iter().enumerate() {
            let index = index as i32 as usize;
            let moving = across(axes, lane).cmpne(Vec4::ZERO).bitmask();
            if memo.taken[index] >> moving & 1 == 0 {
                let cell = origin(axes) + I64Vec4::from_array(axes.each_ref().map(|axis| axis.cells[lane] as i64));
                for corner in (0..=moving).filter(|corner| corner & !moving == 0) {
                    let steps = [0, 1, 2, 3].map(|axis| (corner >> axis & 1) as usize);
                    let at = index + (0..4).map(|axis| steps[axis] * strides[axis]).sum::<usize>();
                    if memo.taken[at] & 1 == 0 {
                        missing.push(at);
                        cells.push(cell + I64Vec4::from_array(steps.map(|step| step as i64)));
                    }
                    memo.taken[at] |= 1;
                    memo.taken[index] |= 1 << corner;
                }
            }
        }
        if !missing.is_empty() {
            missing.into_iter().zip(self.sample(&cells)).for_each(|(at, value)| memo.values[at] = value);
        }
        for (lane, (out, &index)) in out.iter_mut().zip(&indices).enumerate() {
            *out = interpolate(&memo.values[index as i32 as usize..], strides, across(axes, lane));
        }
    }

    fn run_sparse(&self, places: &[CellPosition], out: &mut [f32]) {
        let values = self.sample(&places.iter().flat_map(|&place| corners(place)).collect::<Vec<_>>());
        let mut values = &values[..];
        for (out, &(_, across)) in out.iter_mut().zip(places) {
            let moving = across.cmpne(Vec4::ZERO).bitmask();
            let strides =
                [0, 1, 2, 3].map(|axis| ((moving >> axis & 1) as usize) << (moving % (1 << axis)).count_ones());
            *out = interpolate(values, strides, across);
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
        // With no -0 among the samples, a corner that has no weight cannot change a bit of the result.
        self.inner.run(cells.len(), &mut load).swap_remove(0).into_iter().map(|value| value + 0.0).collect()
    }
}

impl AxisCells {
    /// From the points' sectors and local parts, if the field varies along this axis.
    fn new(rows: Option<[&[f32]; 2]>, step: u32) -> Self {
        // Adding this and taking it away rounds a small number to a whole one.
        const ROUNDER: f32 = (1 << 23) as f32;
        let mut along = Self { origin: 0, cells: [0.0; BATCH], across: [0.0; BATCH] };
        let Some([sectors, locals]) = rows else { return along };
        let home = sectors[0].clamp(-REACH, REACH);
        let per_metre = (step as f32).recip();
        along.origin = first_cell(home, step);
        for ((cell, across), (sector, local)) in
            along.cells.iter_mut().zip(&mut along.across).zip(sectors.iter().zip(locals))
        {
            let cells = local * per_metre;
            let nearest = (cells + ROUNDER) - ROUNDER;
            let whole = if nearest > cells { nearest - 1.0 } else { nearest };
            *cell = (sector.clamp(-REACH, REACH) - home) * (SECTOR * per_metre) + whole;
            *across = cells - whole;
        }
        along
    }
}

/// The cell that a sector begins with.
fn first_cell(sector: f32, step: u32) -> i64 {
    sector.clamp(-REACH, REACH) as i64 * (SECTOR as i64 / i64::from(step))
}

fn origin(axes: &[AxisCells; 4]) -> I64Vec4 {
    I64Vec4::from_array(axes.each_ref().map(|axis| axis.origin))
}

#[inline(always)]
fn across(axes: &[AxisCells; 4], lane: usize) -> Vec4 {
    Vec4::new(axes[0].across[lane], axes[1].across[lane], axes[2].across[lane], axes[3].across[lane])
}

/// The corners of a place's cell that have any weight there.
fn corners((cell, across): CellPosition) -> impl Iterator<Item = I64Vec4> {
    let moving = i64::from(across.cmpne(Vec4::ZERO).bitmask());
    (0..=moving)
        .filter(move |corner| corner & !moving == 0)
        .map(move |corner| cell + (I64Vec4::splat(corner) >> glam::IVec4::new(0, 1, 2, 3) & 1))
}

/// Interpolates between the corners that start at `values[0]`: along x, z, altitude and then y.
#[inline(always)]
fn interpolate(values: &[f32], [x, y, z, w]: [usize; 4], across: Vec4) -> f32 {
    let cube = |first: usize| {
        let values = &values[first..=first + x + z + w];
        let side = |at: usize| Vec4::new(values[at], values[at + w], values[at + z], values[at + z + w]);
        let lines = side(0) + (side(x) - side(0)) * across.x;
        let faces = lines + (Vec4::new(lines.z, lines.w, lines.z, lines.w) - lines) * across.z;
        faces.x + (faces.y - faces.x) * across.w
    };
    let start = cube(0);
    if across.y == 0.0 { start } else { start + (cube(y) - start) * across.y }
}

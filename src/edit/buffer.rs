//! The transforms of some rows of samples, laid out four at a time to be worked on.

use super::DensityTransform;
use super::quad::Quad;
use super::replay::Transforms;

/// Runs of samples that follow one another, all of one length.
#[derive(Default)]
pub(super) struct Rows {
    /// The index of each one's first sample, rising.
    pub starts: Vec<u32>,
    pub width: u32,
}

pub(super) struct QuadBuffer {
    rows: Rows,
    /// Row after row, each padded to whole quads.
    pub quads: Vec<Quad>,
}

impl QuadBuffer {
    /// It starts with those of `transforms` that lie in the rows.
    pub fn new(rows: Rows, mut transforms: &[(u32, DensityTransform)]) -> Self {
        let stride = rows.width.div_ceil(4) as usize;
        let mut quads = vec![Quad::NONE; rows.starts.len() * stride];
        for (row, &start) in rows.starts.iter().enumerate() {
            take_below(&mut transforms, start);
            for &(index, transform) in take_below(&mut transforms, start + rows.width) {
                let along = (index - start) as usize;
                quads[row * stride + along / 4].set(along % 4, transform);
            }
        }
        Self { rows, quads }
    }

    /// Its own transforms within its rows, and `transforms` elsewhere.
    pub fn laid_over(&self, mut transforms: &[(u32, DensityTransform)]) -> Transforms {
        let width = self.rows.width;
        let mut quads = self.quads.iter();
        let mut all = Vec::with_capacity(transforms.len() + 4 * self.quads.len());
        for &start in &self.rows.starts {
            all.extend_from_slice(take_below(&mut transforms, start));
            take_below(&mut transforms, start + width);
            for (first, quad) in (0..width).step_by(4).zip(&mut quads) {
                let lanes = quad.reached().take_while(|&lane| first + (lane as u32) < width);
                all.extend(lanes.map(|lane| (start + first + lane as u32, quad.get(lane))));
            }
        }
        all.extend_from_slice(transforms);
        all.into()
    }
}

/// Splits off the transforms of the samples before `end`. There are seldom more than a few, so it counts them one by one.
fn take_below<'a>(transforms: &mut &'a [(u32, DensityTransform)], end: u32) -> &'a [(u32, DensityTransform)] {
    let (below, rest) =
        transforms.split_at(transforms.iter().position(|&(index, _)| index >= end).unwrap_or(transforms.len()));
    *transforms = rest;
    below
}

//! Marching squares over one tile.

use super::nearest::Feature;
use super::tiling::{Tile, Tiling};
use crate::field::{Foot, Tape};
use glam::{DVec2, DVec3};

/// Cells along a tile's side. A power of two, so that neighbouring tiles compute the very same corners.
pub const CELLS: usize = 16;

/// How often a crossing's bracket is halved.
const HALVINGS: usize = 5;

/// A straight piece of a contour.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub start: Foot,
    pub span: DVec3,
    length: f64,
    inverse_length_squared: f64,
}

impl Segment {
    pub fn new([start, end]: [Foot; 2]) -> Self {
        let span = end - start;
        Self { start, span, length: span.length(), inverse_length_squared: span.length_squared().max(1e-12).recip() }
    }
}

impl Feature for Segment {
    #[inline]
    fn way_to(&self, foot: Foot) -> DVec3 {
        let offset = foot - self.start;
        let along = (offset.dot(self.span) * self.inverse_length_squared).clamp(0.0, 1.0);
        offset - self.span * along
    }

    fn length(&self) -> f64 {
        self.length
    }
}

/// Two places with a field's values there, of which the first is negative and the second is not.
#[derive(Clone, Copy)]
struct ZeroBracket([(Foot, f32); 2]);

impl ZeroBracket {
    fn new(a: (Foot, f32), b: (Foot, f32)) -> Option<Self> {
        ((a.1 < 0.0) != (b.1 < 0.0)).then_some(Self(if a.1 < 0.0 { [a, b] } else { [b, a] }))
    }

    fn middle(&self) -> Foot {
        (self.0[0].0 + self.0[1].0) / 2.0
    }

    fn crossing(&self) -> Foot {
        let [(from, below), (to, above)] = self.0;
        from + (to - from) * (f64::from(below) / (f64::from(below) - f64::from(above)))
    }
}

/// Closes in on the zeros of a tape's output, for fields that may be steps and not slopes.
fn tighten(tiling: &Tiling, tape: &Tape, output: usize, brackets: &mut [ZeroBracket]) {
    for _ in 0..if brackets.is_empty() { 0 } else { HALVINGS } {
        let middles: Vec<_> = brackets.iter().map(|bracket| tiling.point(bracket.middle())).collect();
        for (bracket, &value) in brackets.iter_mut().zip(&tape.sample(&middles)[output]) {
            bracket.0[usize::from(value >= 0.0)] = (bracket.middle(), value);
        }
    }
}

/// The ends of the segments along which the outputs of `tape` are 0 in a tile.
pub fn trace(tiling: &Tiling, tile: Tile, tape: &Tape, smooth: bool) -> Vec<[Foot; 2]> {
    const ROW: usize = CELLS + 1;
    let within = |index: usize| DVec2::new((index % ROW) as f64, (index / ROW) as f64) / CELLS as f64;
    let corners: Vec<_> = (0..ROW * ROW)
        .map(|index| crate::grid::Point { foot: tiling.foot(tile, within(index)), altitude: 0.0 })
        .collect();
    let mut segments = Vec::new();
    for (output, values) in tape.sample(&corners).iter().enumerate() {
        if values.iter().all(|&value| (value < 0.0) == (values[0] < 0.0)) {
            continue;
        }
        let mut brackets = Vec::new();
        for first in (0..CELLS).flat_map(|row| row * ROW..row * ROW + CELLS) {
            let cell = [first, first + 1, first + ROW + 1, first + ROW];
            let negatives = cell.iter().filter(|&&corner| values[corner] < 0.0).count();
            if negatives % 4 != 0 {
                cross_cell(cell.map(|corner| (corners[corner].foot, values[corner])), &mut brackets);
            }
        }
        if !smooth {
            tighten(tiling, tape, output, &mut brackets);
        }
        let end = |bracket: ZeroBracket| tiling.project(bracket.crossing());
        segments.extend(brackets.as_chunks().0.iter().map(|&[from, to]| [end(from), end(to)]));
    }
    segments
}

/// Adds the crossed sides of a cell, in the pairs that the contour joins.
fn cross_cell(corners: [(Foot, f32); 4], brackets: &mut Vec<ZeroBracket>) {
    // At a saddle, the corners that differ from the cell's middle are cut off.
    let middle: f32 = corners.iter().map(|corner| corner.1).sum();
    let first = usize::from((middle < 0.0) != (corners[0].1 < 0.0));
    brackets.extend((first..first + 4).filter_map(|side| ZeroBracket::new(corners[side % 4], corners[(side + 1) % 4])));
}

/// Cuts away the parts of segments where the one output of `keep` is negative.
pub fn trim(tiling: &Tiling, segments: Vec<[Foot; 2]>, keep: &Tape) -> Vec<[Foot; 2]> {
    if segments.is_empty() {
        return segments;
    }
    let ends: Vec<_> = segments.as_flattened().iter().map(|&end| tiling.point(end)).collect();
    let mut kept = Vec::new();
    let mut brackets = Vec::new();
    for (&[start, end], &[at_start, at_end]) in segments.iter().zip(keep.sample(&ends)[0].as_chunks().0) {
        match ZeroBracket::new((start, at_start), (end, at_end)) {
            Some(bracket) => brackets.push(bracket),
            None if at_start >= 0.0 => kept.push([start, end]),
            None => {}
        }
    }
    let inner_ends: Vec<_> = brackets.iter().map(|bracket| bracket.0[1].0).collect();
    tighten(tiling, keep, 0, &mut brackets);
    kept.extend(inner_ends.into_iter().zip(brackets).map(|(end, bracket)| [end, tiling.project(bracket.crossing())]));
    kept
}

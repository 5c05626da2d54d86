use super::*;
use crate::grid::Point;

/// Some fields of a graph as straight-line code. It is `Send + Sync`, and needs the graph no longer.
#[derive(Clone, Debug)]
pub struct Tape;

impl Tape {
    pub fn new(_graph: &Graph, _outputs: &[Field]) -> Self {
        todo!()
    }
    /// One row of values for each output. Batches of hundreds of points run far faster than single ones.
    pub fn sample(&self, _points: &[Point]) -> Vec<Vec<f32>> {
        todo!()
    }
    /// Each output's value at one point.
    pub fn sample_at(&self, _point: Point) -> Vec<f32> {
        todo!()
    }
}

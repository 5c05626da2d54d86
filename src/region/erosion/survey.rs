//! The land before erosion, as the nodes sample it.

use super::lattice::Lattice;
use super::{Erosion, hash_of, yielding};
use crate::field::Foot;
use crate::grid::Point;
use crate::region::parallel;
use crate::region::tiling::Tile;
use glam::DVec2;
use std::ops::Range;

/// How many nodes are sampled together.
const BATCH: usize = 4096;

/// The erosion's inputs at some places, a row for each.
#[derive(Default)]
pub struct Survey {
    pub feet: Vec<Foot>,
    pub heights: Vec<f32>,
    /// From 0 to 1.
    pub strengths: Vec<f32>,
    pub rains: Vec<f32>,
    /// The steepest rise in each metre.
    pub taluses: Vec<f32>,
}

impl Survey {
    /// Whether erosion is so weak at a place that its rivers must find the valleys that are already there.
    pub fn is_given(&self, index: usize) -> bool {
        yielding(self.strengths[index]) < 0.5
    }

    fn append(&mut self, mut other: Self) {
        self.feet.append(&mut other.feet);
        self.heights.append(&mut other.heights);
        self.strengths.append(&mut other.strengths);
        self.rains.append(&mut other.rains);
        self.taluses.append(&mut other.taluses);
    }
}

impl Erosion {
    /// The inputs of a level at some feet.
    pub(super) fn survey(&self, level: u8, feet: Vec<Foot>) -> Survey {
        let points: Vec<_> = feet.iter().map(|&foot| Point { foot, altitude: 0.0 }).collect();
        let rows = self.inputs[usize::from(level)].sample(&points);
        let [heights, strengths, rains, taluses] = rows.try_into().expect("the tape has four outputs");
        Survey { feet, heights, strengths, rains, taluses }
    }

    pub(super) fn survey_nodes(&self, nodes: &[Tile]) -> Survey {
        let mut survey = Survey::default();
        nodes.chunks(BATCH).for_each(|nodes| survey.append(self.survey_batch(nodes)));
        survey
    }

    /// The height of each node of a lattice.
    pub(super) fn node_heights(&self, lattice: &Lattice) -> Vec<f32> {
        let numbers = lattice.numbers();
        let batches: Vec<_> =
            numbers.clone().step_by(BATCH).map(|first| first..numbers.end.min(first + BATCH as u32)).collect();
        let nodes = |batch: &Range<u32>| batch.clone().map(|number| lattice.node(number)).collect::<Vec<_>>();
        parallel::map(&batches, |batch| self.survey_batch(&nodes(batch)).heights).concat()
    }

    /// A node stands in the middle of its cell. Where the land [is given](Survey::is_given) it stands at the lowest of
    /// nine places there, or a valley that is narrower than a cell would seem to be a string of hollows.
    fn survey_batch(&self, nodes: &[Tile]) -> Survey {
        let mut survey = self.survey(0, nodes.iter().map(|&node| self.middle(node)).collect());
        let given: Vec<_> = (0..nodes.len()).filter(|&index| survey.is_given(index)).collect();
        for ninth in (0..9).filter(|&ninth| ninth != 4 && !given.is_empty()) {
            let within = (DVec2::new(f64::from(ninth % 3), f64::from(ninth / 3)) + 0.5) / 3.0;
            let others = self.survey(0, given.iter().map(|&index| self.nodes.foot(nodes[index], within)).collect());
            for (other, &index) in given.iter().enumerate() {
                if others.heights[other] < survey.heights[index] {
                    survey.heights[index] = others.heights[other];
                    survey.feet[index] = others.feet[other];
                }
            }
        }
        survey
    }

    pub(super) fn middle(&self, node: Tile) -> Foot {
        self.nodes.foot(node, DVec2::splat(0.5))
    }

    #[inline]
    pub(super) fn hash(&self, node: Tile) -> u32 {
        hash_of(node.index.x as u32, node.index.y as u32, self.salt.wrapping_add(u32::from(node.face) << 28))
    }
}

//! A basin as a graph, and the way that water takes through it: the priority flood of Barnes, Lehman and Mulla.

use super::confluence::distance;
use super::divides::Divides;
use super::lattice::NONE;
use super::survey::Survey;
use super::{Erosion, favour};
use crate::cancel;
use crate::region::tiling::Tile;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A way grazes a stream that it comes within this share of its own length of.
const GRAZING: f64 = 0.2;

/// A basin's nodes before erosion: its members, and then its fringe, which is the sea and the other basins round it.
pub struct Land {
    pub nodes: Vec<Tile>,
    pub members: usize,
    /// By the compass. A node of the fringe lists only members, in no order.
    pub neighbours: Vec<[u32; 8]>,
    pub hashes: Vec<u32>,
    pub survey: Survey,
}

/// Where a flood begins, and the level of the water there.
pub type Outlet = (u32, f32);

/// The way that water takes over some heights.
pub struct Flow {
    /// The outlets and the members, each after its receiver.
    pub order: Vec<u32>,
    /// The node that each drains to. An outlet drains to itself.
    pub receivers: Vec<u32>,
    /// The level to which water would fill each node: its height, unless it is in a hollow.
    pub levels: Vec<f32>,
}

impl Land {
    pub fn of(erosion: &Erosion, divides: &Divides, basin: u32) -> Self {
        let mut nodes: Vec<_> = divides.members(basin).iter().map(|&number| divides.lattice.node(number)).collect();
        let members = nodes.len();
        let mut neighbours = vec![[NONE; 8]; members];
        let mut fringe = FxHashMap::default();
        for member in 0..members {
            for (way, number) in divides.lattice.neighbours(nodes[member]).into_iter().enumerate() {
                neighbours[member][way] = match divides.position(basin, number) {
                    _ if number == NONE => NONE,
                    Some(position) => position,
                    None => {
                        let (outer, count) = fringe.entry(number).or_insert_with(|| {
                            nodes.push(divides.lattice.node(number));
                            neighbours.push([NONE; 8]);
                            (nodes.len() - 1, 0)
                        });
                        neighbours[*outer][*count] = member as u32;
                        *count += 1;
                        *outer as u32
                    }
                };
            }
        }
        let hashes = nodes.iter().map(|&node| erosion.hash(node)).collect();
        Self { survey: erosion.survey_nodes(&nodes), nodes, members, neighbours, hashes }
    }

    /// A node's neighbours that are members, each with its way by the compass.
    #[inline]
    pub fn around(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        self.neighbours[node].iter().map(|&next| next as usize).enumerate().filter(|&(_, next)| next < self.members)
    }

    /// Floods the members from the outlets, the lowest first. In a hollow that leads from the pass down to the pit, so
    /// water leaves each hollow by the way of least cutting.
    pub fn flood(&self, heights: &[f32], outlets: &[Outlet]) -> Flow {
        let count = self.nodes.len();
        let mut flow =
            Flow { order: Vec::with_capacity(count), receivers: vec![NONE; count], levels: heights.to_vec() };
        // For each node that is in the heap or has been, the neighbour that put it there.
        let mut finders = vec![NONE; count];
        let entry = |node: u32, height: f32| Reverse((sort_key(height, self.hashes[node as usize]), node));
        let mut heap = BinaryHeap::from_iter(outlets.iter().map(|&(node, level)| entry(node, level)));
        for &(node, level) in outlets {
            finders[node as usize] = node;
            flow.levels[node as usize] = level;
        }
        let mut level = f32::MIN;
        while let Some(Reverse((_, number))) = heap.pop() {
            if flow.order.len().is_multiple_of(4096) {
                cancel::check();
            }
            let node = number as usize;
            level = level.max(flow.levels[node]);
            flow.levels[node] = level;
            flow.receivers[node] = match finders[node] {
                finder if finder == number => number,
                finder => self.receiver(node, finder, heights, &flow.receivers),
            };
            flow.order.push(number);
            for (_, next) in self.around(node) {
                if finders[next] == NONE {
                    finders[next] = number;
                    heap.push(entry(next as u32, heights[next]));
                }
            }
        }
        flow
    }

    /// The steepest way down among the neighbours that have been flooded, or else back to the `finder`.
    fn receiver(&self, node: usize, finder: u32, heights: &[f32], receivers: &[u32]) -> u32 {
        let neighbours = &self.neighbours[node];
        let receiver_of = |node: u32| receivers.get(node as usize).copied().unwrap_or(NONE);
        let mut best = (0.0, neighbours.iter().position(|&next| next == finder).unwrap_or_default());
        for way in (0..8).filter(|&way| receiver_of(neighbours[way]) != NONE) {
            let next = neighbours[way] as usize;
            // Given land has its own valleys to gather the streams, and chance would only make them zigzag.
            let run = || self.survey.feet[node].distance(self.survey.feet[next]) as f32;
            let weight = if self.survey.is_given(node) { run().recip() } else { favour(self.hashes[node], way) };
            let slope = (heights[node] - heights[next]) * weight;
            best = if slope > best.0 { (slope, way) } else { best };
        }
        if self.survey.is_given(node) {
            return self.waylaid(node, neighbours[best.1], receivers);
        }
        // A diagonal that would cross another stream joins that instead.
        let [left, right] = [7, 1].map(|turn| neighbours[(best.1 + turn) % 8]);
        match best.1 % 2 {
            1 if right != NONE && receiver_of(left) == right => right,
            1 if left != NONE && receiver_of(right) == left => left,
            _ => neighbours[best.1],
        }
    }

    /// On given land nodes stand anywhere in their cells, so the way to a `chosen` receiver may cross or graze another
    /// stream. The node then joins that, at the nearest node that such a stream leaves.
    fn waylaid(&self, node: usize, chosen: u32, receivers: &[u32]) -> u32 {
        let foot = |node: u32| self.survey.feet[node as usize];
        let way = [self.survey.feet[node], foot(chosen)];
        let is_met = |&other: &u32| {
            let Some(&onward) = receivers.get(other as usize).filter(|&&onward| onward != NONE) else { return false };
            let stream = [foot(other), foot(onward)];
            let is_grazed = |share| distance(way[0].lerp(way[1], share), stream) < GRAZING * way[0].distance(way[1]);
            // Streams that have one receiver meet there anyway, so only passing the other's node counts.
            let is_passed = distance(stream[0], way) < GRAZING * way[0].distance(way[1]);
            other != chosen && (is_passed || onward != chosen && [0.1, 0.3, 0.5, 0.7].into_iter().any(is_grazed))
        };
        let met = self.neighbours[node].into_iter().filter(is_met);
        met.min_by(|&a, &b| foot(a).distance(way[0]).total_cmp(&foot(b).distance(way[0]))).unwrap_or(chosen)
    }
}

/// A number that sorts as the height does, and then as the hash.
fn sort_key(height: f32, hash: u32) -> u64 {
    let bits = height.to_bits();
    u64::from(if bits >> 31 == 1 { !bits } else { bits | 1 << 31 }) << 32 | u64::from(hash)
}

impl Flow {
    /// Each node that is no outlet with its receiver, from the outlets upwards.
    pub fn upwards(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        let pairs = self.order.iter().map(|&node| (node as usize, self.receivers[node as usize] as usize));
        pairs.filter(|(node, receiver)| node != receiver)
    }

    /// The sum of some values over each node and all that drains through it.
    pub fn accumulate(&self, values: &[f32]) -> Vec<f32> {
        let mut sums = values.to_vec();
        self.upwards().rev().for_each(|(node, receiver)| sums[receiver] += sums[node]);
        sums
    }
}

//! Which basin each node belongs to.
//!
//! Descent gives each pit its catchment. Then, for a few rounds, each group of catchments that has not reached the sea
//! joins its neighbour over its lowest pass (Borůvka's algorithm). Each join is an edge of the minimum spanning forest of
//! the land, so a basin's borders are real ridges, and flooding it alone gives the lakes that flooding everything would.
//!
//! An endless slope has no pit, so the work also needs a hard bound: no basin leaves its *province*. A node is in the
//! province that its descent leads to, so provinces also meet along ridges, wherever there are any.

use super::lattice::{Lattice, NONE};
use super::{Erosion, favour};
use crate::cancel;
use crate::field::Foot;
use crate::grid::Aabb;
use crate::region::Stored;
use crate::region::tiling::Tile;
use glam::{DVec3, I64Vec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The cells along a province's side. The first is centred on the origin.
const PROVINCE: f64 = 512.0;
/// The most steps of a node's descent that decide its province.
const DESCENT: usize = 24;
/// Each about doubles the width of a basin that has no sea to reach.
const ROUNDS: usize = 4;
/// Groups that reach the sea within one cube so many cells wide are one basin. Erosion can then move their divides.
const COAST: f64 = 48.0;

/// The slot of a node under the sea. The 27 from `ABROAD` say which of the provinces round about a node is in.
const SEA: u32 = NONE - 1;
const ABROAD: u32 = SEA - 27;

/// The basins of one province.
pub struct Divides {
    pub province: I64Vec3,
    pub lattice: Lattice,
    /// For each node of the lattice, its position in `members` if it is there.
    slots: Vec<u32>,
    /// The numbers of the province's nodes of land, basin by basin.
    members: Vec<u32>,
    /// Where each basin begins in `members`, and then where the last ends.
    starts: Vec<u32>,
}

/// Where a node is kept.
pub enum Home {
    Sea,
    /// A basin of this province, and the node's position among its members.
    Basin(u32, usize),
    Abroad(I64Vec3),
}

impl Stored for Divides {
    fn bytes(&self) -> usize {
        self.slots.bytes() + self.members.bytes() + self.starts.bytes()
    }
}

impl Divides {
    pub fn members(&self, basin: u32) -> &[u32] {
        &self.members[self.starts[basin as usize] as usize..self.starts[basin as usize + 1] as usize]
    }

    /// The position among a basin's members of the node with this number, if it is one of them.
    pub fn position(&self, basin: u32, number: u32) -> Option<u32> {
        let slot = *self.slots.get(number as usize)?;
        let start = self.starts[basin as usize];
        (start..self.starts[basin as usize + 1]).contains(&slot).then(|| slot - start)
    }

    pub fn home(&self, node: Tile) -> Home {
        match self.lattice.number(node).map_or(SEA, |number| self.slots[number as usize]) {
            SEA => Home::Sea,
            slot @ ABROAD.. => {
                let code = i64::from(slot - ABROAD);
                Home::Abroad(self.province + I64Vec3::new(code % 3, code / 3 % 3, code / 9) - 1)
            }
            slot => {
                let basin = self.starts.partition_point(|&start| start <= slot) - 1;
                Home::Basin(basin as u32, (slot - self.starts[basin]) as usize)
            }
        }
    }
}

/// Disjoint sets of catchments (union-find). Each is named by its root.
struct Groups(Vec<u32>);

impl Groups {
    fn root(&mut self, mut group: u32) -> u32 {
        while self.0[group as usize] != group {
            self.0[group as usize] = self.0[self.0[group as usize] as usize];
            group = self.0[group as usize];
        }
        group
    }
}

/// A way from one catchment into another, over a height.
#[derive(Clone, Copy)]
struct Pass {
    height: f32,
    /// It settles ties between passes of one height.
    hash: u32,
    between: [u32; 2],
}

impl Erosion {
    /// The province whose cube holds a foot.
    pub(super) fn province_at(&self, foot: Foot) -> I64Vec3 {
        (foot / (PROVINCE * self.nodes.side) + 0.5).floor().as_i64vec3()
    }

    pub(super) fn divides(&self, province: I64Vec3) -> Arc<Divides> {
        self.divides.get_at(0, province, || self.divide(province))
    }

    fn divide(&self, province: I64Vec3) -> Divides {
        // A step is under 1.5 cells long. So a descent that ends in the cube stays in the lattice, and one that touches
        // the lattice's edge, where nodes lack neighbours, cannot end in the cube.
        let reach = (PROVINCE / 2.0 + 1.5 * (DESCENT + 2) as f64) * self.nodes.side;
        let centre = province.as_dvec3() * PROVINCE * self.nodes.side;
        let lattice = Lattice::under(self.nodes, &Aabb::around(centre, DVec3::splat(reach)));
        let heights = self.node_heights(&lattice);
        let (mut receivers, cubes) = self.descend(&lattice, &heights, province);
        cancel::check();

        let is_sea = |node: usize| heights[node] < self.sea_level;
        let slot = |node: usize| if is_sea(node) { SEA } else { ABROAD + u32::from(cubes[end_of(&receivers, node)]) };
        let mut slots: Vec<_> = (0..heights.len()).map(slot).collect();
        let own: Vec<_> = (0..heights.len() as u32).filter(|&node| slots[node as usize] == ABROAD + 13).collect();
        for node in own.iter().map(|&node| node as usize) {
            // Where a descent is longer than counts, the border cuts it.
            if ![SEA, slots[node]].contains(&slots[receivers[node] as usize]) {
                receivers[node] = node as u32;
            }
        }
        cancel::check();

        let (catchments, mut is_drained) = self.catchments(&lattice, &heights, &receivers, &own);
        let mut groups = join(self.passes(&lattice, &heights, &catchments), &mut is_drained);
        let mut starts = vec![0; is_drained.len() + 1];
        let basins: Vec<_> = own.iter().map(|&node| groups.root(catchments[node as usize]) as usize).collect();
        // A counting sort. Each count becomes where its basin ends, and then, as that is filled, where it starts.
        basins.iter().for_each(|&basin| starts[basin] += 1);
        starts.iter_mut().fold(0, |sum, count| {
            *count += sum;
            *count
        });
        let mut members = vec![0; own.len()];
        for (&node, &basin) in own.iter().zip(&basins).rev() {
            starts[basin] -= 1;
            members[starts[basin] as usize] = node;
            slots[node as usize] = starts[basin];
        }
        starts.dedup();
        starts.shrink_to_fit();
        Divides { province, lattice, slots, members, starts }
    }

    /// For each node, the lower neighbour that it drains to or else itself, and which of the 27 cubes it lies in.
    fn descend(&self, lattice: &Lattice, heights: &[f32], province: I64Vec3) -> (Vec<u32>, Vec<u8>) {
        let mut receivers = Vec::with_capacity(heights.len());
        let mut cubes = Vec::with_capacity(heights.len());
        lattice.for_each(|number, node, neighbours| {
            let mut best = (0.0, number as u32);
            if heights[number] >= self.sea_level {
                let hash = self.hash(node);
                for (way, next) in neighbours.into_iter().enumerate() {
                    let fall = heights.get(next as usize).map_or(0.0, |height| heights[number] - height);
                    let slope = fall * favour(hash, way);
                    best = if slope > best.0 { (slope, next) } else { best };
                }
            }
            receivers.push(best.1);
            let cube = (self.province_at(self.middle(node)) - province + 1).clamp(I64Vec3::ZERO, I64Vec3::splat(2));
            cubes.push(cube.dot(I64Vec3::new(1, 3, 9)) as u8);
        });
        (receivers, cubes)
    }

    /// The catchment of each of the province's `own` nodes, and whether each catchment is one of the sea. A node under
    /// the sea is in that of its stretch of coast, if the province's land drains to it.
    fn catchments(&self, lattice: &Lattice, heights: &[f32], receivers: &[u32], own: &[u32]) -> (Vec<u32>, Vec<bool>) {
        let mut catchments = vec![NONE; heights.len()];
        let mut is_drained = Vec::new();
        let mut coasts = FxHashMap::default();
        let mut path = Vec::new();
        for &start in own {
            let mut node = start as usize;
            while catchments[node] == NONE && receivers[node] as usize != node {
                path.push(node);
                node = receivers[node] as usize;
            }
            if catchments[node] == NONE {
                let is_sea = heights[node] < self.sea_level;
                let mut add = || {
                    is_drained.push(is_sea);
                    is_drained.len() as u32 - 1
                };
                let coast = || (self.middle(lattice.node(node as u32)) / (COAST * self.nodes.side)).floor();
                catchments[node] = if is_sea { *coasts.entry(coast().as_i64vec3()).or_insert_with(add) } else { add() };
            }
            let catchment = catchments[node];
            path.drain(..).for_each(|node| catchments[node] = catchment);
        }
        (catchments, is_drained)
    }

    fn passes(&self, lattice: &Lattice, heights: &[f32], catchments: &[u32]) -> Vec<Pass> {
        let mut passes = Vec::new();
        lattice.for_each(|number, node, neighbours| {
            let ours = catchments[number];
            for next in neighbours.into_iter().filter(|&next| ours != NONE && next != NONE && next > number as u32) {
                let theirs = catchments[next as usize];
                if theirs != NONE && theirs != ours {
                    let height = heights[number].max(heights[next as usize]);
                    passes.push(Pass { height, hash: self.hash(node) ^ next, between: [ours, theirs] });
                }
            }
        });
        passes
    }
}

/// Where a node's descent has got to after [`DESCENT`] steps.
fn end_of(receivers: &[u32], mut node: usize) -> usize {
    for _ in 0..DESCENT {
        if receivers[node] as usize == node {
            break;
        }
        node = receivers[node] as usize;
    }
    node
}

/// Borůvka's rounds. Groups that are drained choose no pass, so two of them never join.
fn join(mut passes: Vec<Pass>, is_drained: &mut [bool]) -> Groups {
    let mut groups = Groups((0..is_drained.len() as u32).collect());
    for _ in 0..ROUNDS {
        cancel::check();
        let mut lowest = vec![None::<Pass>; is_drained.len()];
        passes.retain_mut(|pass| {
            pass.between = pass.between.map(|group| groups.root(group));
            let [first, second] = pass.between.map(|group| group as usize);
            for group in [first, second].into_iter().filter(|&group| first != second && !is_drained[group]) {
                if lowest[group].is_none_or(|best| (pass.height, pass.hash) < (best.height, best.hash)) {
                    lowest[group] = Some(*pass);
                }
            }
            first != second && !(is_drained[first] && is_drained[second])
        });
        for pass in lowest.into_iter().flatten() {
            let [first, second] = pass.between.map(|group| groups.root(group));
            groups.0[first as usize] = second;
            is_drained[second as usize] |= is_drained[first as usize];
        }
    }
    groups
}

//! Finding a way round obstacles: weighted A* over a square lattice, which has a node for each storey of a place.
//!
//! The lattice lies in the plane that touches the world at the start, and its edges are tested by [`Ground::stride`] as the
//! search reaches them. A node keeps the parent that found it, so each edge is tested once. The zigzags that this leaves
//! are pulled straight as the route is followed.

use super::body::Body;
use super::geometry::way;
use super::ground::{Footing, Ground, PACE, Tiles};
use crate::blueprint::Locomotion;
use crate::cancel;
use crate::grid::east;
use glam::{DVec3, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

/// Multiplies the distance that is left. Over 1, it trades a longer way for far fewer nodes.
const GREED: f64 = 1.6;

/// The work of expanding a node, beside its strides, and that of entering a square 32 nodes wide, which may need a tile.
const EXPANSION: u64 = 3;
const NEW_SQUARE: u64 = 1500;

/// A search that ends with fewer nodes than this has started in a nook, such as on a woodpile by a wall. It then tries
/// those nodes again with the slim body, which is how the creature came there.
const NOOK: usize = 40;

const NONE: u32 = u32::MAX;

/// A search that can be run a little at a time. It is a pure function of what it was made from.
pub struct Search {
    tiles: Arc<Tiles>,
    body: Body,
    goal: DVec3,
    /// The lattice's steps to the east and the south.
    axes: [DVec3; 2],
    most_nodes: usize,
    nodes: Vec<Node>,
    /// The latest node at each place of the lattice.
    latest: FxHashMap<IVec2, u32>,
    squares: FxHashSet<IVec2>,
    /// The bits of each open node's estimated cost, with its index.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    /// The node that is nearest to the goal, with its distance.
    nearest: (u32, f64),
    /// How many nodes, from the first, are left with the slim body.
    nook: u32,
    work: u64,
    found: Option<Found>,
}

struct Node {
    footing: Footing,
    place: IVec2,
    /// The metres from the start.
    cost: f32,
    parent: u32,
    /// Another node at the same place.
    other_storey: u32,
}

/// The way to a goal, or to the nearest place to it that was reached.
#[derive(Clone)]
pub struct Found {
    /// It leaves out the start.
    pub waypoints: Arc<[DVec3]>,
    /// Whether another search from its end could get no nearer.
    pub is_final: bool,
    /// Whether the search ran out of nodes.
    pub was_cut_short: bool,
}

impl Search {
    pub fn new(tiles: Arc<Tiles>, body: Body, start: Footing, goal: DVec3, most_nodes: usize) -> Self {
        let up = tiles.terrain().space().up(start.at);
        Self {
            tiles,
            body,
            goal,
            axes: [east(up) * PACE, east(up).cross(up) * PACE],
            most_nodes,
            nodes: vec![Node { footing: start, place: IVec2::ZERO, cost: 0.0, parent: NONE, other_storey: NONE }],
            latest: FxHashMap::from_iter([(IVec2::ZERO, 0)]),
            squares: FxHashSet::default(),
            open: BinaryHeap::from([Reverse((0, 0))]),
            nearest: (0, start.at.distance(goal)),
            nook: 0,
            work: 0,
            found: None,
        }
    }

    /// Runs until it has done `allowance` of [work](Ground::work) in all. Gives the result, and the work that it took, if
    /// that was no more. So the answer is the same even if another copy of the creatures has run it further.
    pub fn run(&mut self, allowance: u64) -> Option<(Found, u64)> {
        let tiles = self.tiles.clone();
        let ground = Ground::new(&tiles);
        while self.found.is_none() && self.work <= allowance {
            cancel::check();
            self.advance(&ground);
        }
        self.found.clone().filter(|_| self.work <= allowance).map(|found| (found, self.work))
    }

    /// Expands one node. It asks all its questions before it changes anything, since any of them may unwind.
    fn advance(&mut self, ground: &Ground) {
        if self.open.is_empty() && self.nook == 0 && self.nodes.len() < NOOK {
            self.nook = self.nodes.len() as u32;
            self.open.extend((0..self.nook).map(|index| Reverse((0, index))));
        }
        let Some(&Reverse((_, index))) = self.open.peek().filter(|_| self.nodes.len() < self.most_nodes) else {
            let has_gained = self.nearest.1 + 1.0 < self.nodes[0].footing.at.distance(self.goal);
            let was_cut_short = !self.open.is_empty();
            let is_final = !(was_cut_short && has_gained);
            self.found = Some(Found { waypoints: self.way_to(self.nearest.0).into(), is_final, was_cut_short });
            return;
        };
        let work_before = ground.work();
        let Node { footing, place, cost, .. } = self.nodes[index as usize];
        if let Some(end) = self.arrival(ground, &footing) {
            let waypoints = self.way_to(index).into_iter().chain([end]).collect();
            self.found = Some(Found { waypoints, is_final: true, was_cut_short: false });
            return;
        }
        let climb = (ground.space.point(self.goal).altitude - footing.altitude).clamp(-PACE / 2.0, PACE / 2.0);
        let body = if index < self.nook { self.body.slim() } else { self.body };
        let mut reached = SmallVec::<[(IVec2, Footing); 8]>::new();
        for step in [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]] {
            let next = place + IVec2::from(step);
            if !self.has_node(next, footing.altitude) {
                let to = self.nodes[0].footing.at + self.axes[0] * f64::from(next.x) + self.axes[1] * f64::from(next.y);
                let stride = ground.stride(&body, &footing, to, climb);
                reached.extend(stride.filter(|it| !self.has_node(next, it.altitude)).map(|it| (next, it)));
            }
        }
        self.open.pop();
        self.work += EXPANSION + ground.work() - work_before + NEW_SQUARE * u64::from(self.squares.insert(place >> 5));
        for (place, next) in reached {
            let number = self.nodes.len() as u32;
            let cost = cost + footing.at.distance(next.at) as f32;
            let left = next.at.distance(self.goal);
            let other_storey = self.latest.insert(place, number).unwrap_or(NONE);
            self.nodes.push(Node { footing: next, place, cost, parent: index, other_storey });
            self.open.push(Reverse(((cost + (GREED * left) as f32).to_bits(), number)));
            if left < self.nearest.1 {
                self.nearest = (number, left);
            }
        }
    }

    /// Where the way ends, if the goal is a stride from a footing.
    fn arrival(&self, ground: &Ground, footing: &Footing) -> Option<DVec3> {
        if way(ground.space, footing.at, self.goal).1 > 1.5 * PACE {
            return None;
        }
        let (end, is_clear) = ground.line(&self.body, footing, self.goal, f64::MAX);
        let walks = self.body.moves == Locomotion::Walk;
        (is_clear && (!walks || end.at.distance(self.goal) <= 1.1)).then_some(if walks { end.at } else { self.goal })
    }

    /// Whether a place has a node on the storey of an altitude.
    fn has_node(&self, place: IVec2, altitude: f64) -> bool {
        let storey = if self.body.moves == Locomotion::Walk { 1.2 } else { 8.0 };
        let node = |index: u32| self.nodes.get(index as usize);
        let first = self.latest.get(&place).and_then(|&index| node(index));
        std::iter::successors(first, |it| node(it.other_storey))
            .any(|it| (it.footing.altitude - altitude).abs() < storey)
    }

    fn way_to(&self, index: u32) -> Vec<DVec3> {
        let nodes = std::iter::successors(self.nodes.get(index as usize), |node| self.nodes.get(node.parent as usize));
        let mut waypoints: Vec<_> = nodes.map(|node| node.footing.at).collect();
        waypoints.pop();
        waypoints.reverse();
        waypoints
    }
}

//! A basin, solved as a whole, and finding the one that a node is in.

use super::divides::{Divides, Home};
use super::flood::{Flow, Land};
use super::lakes::Hollows;
use super::lattice::NONE;
use super::reach::Reach;
use super::valleys::Valleys;
use super::{Erosion, INCISION, grading};
use crate::region::tiling::Tile;
use crate::region::{Fingerprint, Product, Stored, parallel};
use glam::I64Vec3;
use std::cmp::Reverse;
use std::sync::Arc;

/// `above_river` counts from the streams that drain this many cells.
const RIVER: f32 = 4.0;

pub struct Basin {
    /// In the order of its members.
    pub nodes: Vec<Node>,
    pub reaches: Vec<Reach>,
}

/// An eroded node.
#[derive(Clone, Copy)]
pub struct Node {
    pub height: f32,
    /// The level of the lake over it, if there is one.
    pub lake: Option<f32>,
    /// The metres over the river, lake or sea that it drains to.
    pub above_river: f32,
    pub steepness: f32,
    /// The index of the reach that leaves it, or [`NONE`].
    pub reach: u32,
}

/// How water runs over an eroded basin, for each node of its [`Land`].
pub struct Drainage {
    /// The ground, under lakes and the sea too.
    pub beds: Vec<f32>,
    pub flow: Flow,
    /// In km².
    pub catchments: Vec<f32>,
    /// The level of the stream, lake or sea. It never rises from a node to its receiver.
    pub waters: Vec<f32>,
}

impl Drainage {
    /// Whether a node is under a lake or the sea.
    pub fn is_flooded(&self, node: usize) -> bool {
        self.flow.levels[node] > self.beds[node]
    }
}

impl Stored for Basin {
    fn bytes(&self) -> usize {
        self.nodes.bytes() + self.reaches.bytes()
    }
}

impl Basin {
    fn solve(erosion: &Erosion, land: &Land) -> Self {
        let hollows = Hollows::of(erosion, land);
        let Valleys { heights: mut beds, steepnesses } = Valleys::of(erosion, land, &hollows);
        beds[land.members..].copy_from_slice(&land.survey.heights[land.members..]);
        let flow = land.flood(&beds, &hollows.outlets);
        let rains: Vec<_> = land.survey.rains.iter().map(|rain| rain * erosion.cell_area()).collect();
        let mut drainage = Drainage { catchments: flow.accumulate(&rains), waters: flow.levels.clone(), beds, flow };

        let mut rivers = drainage.waters.clone();
        for (node, receiver) in
            drainage.flow.upwards().filter(|&(node, _)| drainage.flow.levels[node] <= drainage.beds[node])
        {
            // Beside a lake, water is no lower than that, or the lake would run out.
            let lakes = land.around(node).filter(|&(_, next)| drainage.flow.levels[next] > drainage.beds[next]);
            let least = lakes.map(|(_, next)| drainage.flow.levels[next]).fold(drainage.waters[receiver], f32::max);
            drainage.waters[node] = (drainage.beds[node] - INCISION).max(least);
            let is_river = drainage.catchments[node] >= RIVER * erosion.cell_area();
            rivers[node] = if is_river { drainage.waters[node] } else { rivers[receiver] };
        }

        let (reaches, leaving) = grading::reaches(erosion, land, &drainage);
        let node = |node: usize| Node {
            height: drainage.beds[node],
            lake: drainage.is_flooded(node).then_some(drainage.waters[node]),
            above_river: drainage.beds[node] - rivers[node],
            steepness: steepnesses[node],
            reach: leaving[node],
        };
        Self { nodes: (0..land.members).map(node).collect(), reaches }
    }

    pub fn reach(&self, node: &Node) -> Option<&Reach> {
        (node.reach != NONE).then(|| &self.reaches[node.reach as usize])
    }
}

/// Looks up nodes. It holds on to the provinces and basins that it has met, since neighbours share them.
pub struct Finder<'a> {
    erosion: &'a Erosion,
    provinces: Vec<Arc<Divides>>,
    basins: Vec<((I64Vec3, u32), Arc<Basin>)>,
}

impl<'a> Finder<'a> {
    pub fn new(erosion: &'a Erosion) -> Self {
        Self { erosion, provinces: Vec::new(), basins: Vec::new() }
    }

    /// Solves the basins of some nodes side by side, if they are not solved yet.
    pub fn prepare(&mut self, nodes: impl Iterator<Item = Tile>) {
        let mut names: Vec<_> =
            nodes.filter_map(|node| self.home(node)).map(|(province, basin, _)| (province, basin)).collect();
        names.sort_unstable_by_key(|&(province, basin)| {
            (Reverse(self.provinces[province].members(basin).len()), province, basin)
        });
        names.dedup();
        let solve = |&(province, basin): &(usize, u32)| {
            let divides = &self.provinces[province];
            ((divides.province, basin), self.erosion.basin(divides, basin))
        };
        let solved = parallel::map(&names, solve);
        self.basins.extend(solved);
    }

    /// Which of `provinces` has a node, its basin there, and its position in that. `None` under the sea.
    fn home(&mut self, node: Tile) -> Option<(usize, u32, usize)> {
        let mut province = self.province(self.erosion.province_at(self.erosion.middle(node)));
        let mut home = self.provinces[province].home(node);
        if let Home::Abroad(other) = home {
            province = self.province(other);
            home = self.provinces[province].home(node);
        }
        if let Home::Basin(basin, position) = home { Some((province, basin, position)) } else { None }
    }

    /// A node and its basin, unless it is under the sea.
    pub fn find(&mut self, node: Tile) -> Option<(&Arc<Basin>, &Node)> {
        let (province, number, position) = self.home(node)?;
        let divides = &self.provinces[province];
        let name = (divides.province, number);
        let index = self.basins.iter().rposition(|&(known, _)| known == name).unwrap_or_else(|| {
            self.basins.push((name, self.erosion.basin(divides, number)));
            self.basins.len() - 1
        });
        let basin = &self.basins[index].1;
        Some((basin, &basin.nodes[position]))
    }

    fn province(&mut self, province: I64Vec3) -> usize {
        self.provinces.iter().position(|divides| divides.province == province).unwrap_or_else(|| {
            self.provinces.push(self.erosion.divides(province));
            self.provinces.len() - 1
        })
    }
}

impl Erosion {
    fn basin(&self, divides: &Divides, number: u32) -> Arc<Basin> {
        let fingerprint = Fingerprint::new("basin", self.nodes.space).with((self.basins.fingerprint, number)).finish();
        let layer = self.basins.beside(Product::Basin, fingerprint);
        layer.get_at(0, divides.province, || Basin::solve(self, &Land::of(self, divides, number)))
    }
}

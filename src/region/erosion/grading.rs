//! Lays out a basin's reaches: their courses, their falls, and the floors of their valleys.

use super::basin::Drainage;
use super::confluence::level_confluences;
use super::flood::Land;
use super::lattice::NONE;
use super::reach::{PARTS, Reach};
use super::thalweg::follow_valleys;
use super::{Erosion, INCISION, chance, mix, yielding};
use crate::field::Foot;
use crate::region::Ending;
use glam::{DVec2, Vec3};

/// Half the width of a level valley's floor for the root of each km² that it drains, in metres, and its most, in cells.
const FLOOR: f32 = 30.0;
const WIDEST_FLOOR: f32 = 1.1;
/// The slope of a river whose floor is half as wide as that.
const GORGE_SLOPE: f32 = 0.03;
/// The slope of an alluvial fan.
pub const FAN_SLOPE: f32 = 0.09;
/// A reach that is steeper than this may have a waterfall, of at most so many metres.
const WATERFALL_SLOPE: f32 = 0.07;
/// The cells that it must drain. A smaller stream is likely to be dry.
const WATERFALL_CELLS: f32 = 7.0;
const TALLEST_WATERFALL: f32 = 36.0;
/// The parts for which a river that leaves a lake's rim stays level, until it is clear of the lake's ponds.
const OUTLET: usize = 3;

/// How many times as much a node on a divide must drain to begin a stream.
const ON_DIVIDE: f32 = 3.0;

/// What the reaches are made from, for each node.
struct Grading<'a> {
    erosion: &'a Erosion,
    land: &'a Land,
    drainage: &'a Drainage,
    /// The node that drains most into it, or itself.
    donors: Vec<usize>,
    /// Whether it is dry, and level with a lake beside it.
    is_rim: Vec<bool>,
    /// Where its river passes.
    feet: Vec<Foot>,
    floors: Vec<f32>,
}

/// The reaches, and for each node the index of the one that leaves it, or [`NONE`].
pub fn reaches(erosion: &Erosion, land: &Land, drainage: &Drainage) -> (Vec<Reach>, Vec<u32>) {
    // No stream begins on a divide: the next basin may have been cut far lower, and would leave it standing on a wall.
    let is_foreign = |&next: &u32| {
        next != NONE && next as usize >= land.members && land.survey.heights[next as usize] >= erosion.sea_level
    };
    let mut is_stream = vec![false; land.nodes.len()];
    for (node, receiver) in drainage.flow.upwards().rev() {
        let least =
            if land.neighbours[node].iter().any(is_foreign) { ON_DIVIDE } else { 1.0 } * erosion.least_catchment();
        is_stream[node] |= drainage.catchments[node] >= least;
        is_stream[receiver] |= is_stream[node];
    }
    let streams: Vec<_> = drainage.flow.upwards().filter(|&(node, _)| is_stream[node]).collect();
    let grading = Grading::new(erosion, land, drainage, &streams);
    let mut reaches: Vec<Reach> = Vec::with_capacity(streams.len());
    let mut leaving = vec![NONE; land.nodes.len()];
    for &(node, receiver) in &streams {
        let mut reach = grading.reach(node, receiver);
        if let Some(next) = reaches.get_mut(leaving[receiver] as usize) {
            next.inflow = next.inflow.max(reach.catchments[0]);
            reach.next = Ok(leaving[receiver]);
            // Its last bend is to the other side from the next one's first.
            reach.bends_left = next.bends_left == reach.bends.is_multiple_of(2);
        }
        leaving[node] = reaches.len() as u32;
        reaches.push(reach);
    }
    let is_given = |&(_, &(node, _)): &(_, &(usize, usize))| land.survey.is_given(node) && !drainage.is_flooded(node);
    follow_valleys(erosion, reaches.iter_mut().zip(&streams).filter(is_given).map(|(reach, _)| reach).collect());
    level_confluences(erosion, &mut reaches, &streams);
    (reaches, leaving)
}

impl<'a> Grading<'a> {
    /// `streams` are the nodes that a reach leaves, with their receivers, from the outlets upwards.
    fn new(erosion: &'a Erosion, land: &'a Land, drainage: &'a Drainage, streams: &[(usize, usize)]) -> Self {
        let count = land.nodes.len();
        let Drainage { catchments, waters, .. } = drainage;
        let mut donors: Vec<_> = (0..count).collect();
        for (node, receiver) in drainage.flow.upwards() {
            if donors[receiver] == receiver || catchments[node] > catchments[donors[receiver]] {
                donors[receiver] = node;
            }
        }
        let is_rim = |node: usize| {
            let is_level = |(_, next): (usize, usize)| drainage.is_flooded(next) && waters[node] < waters[next] + 2.0;
            !drainage.is_flooded(node) && land.around(node).any(is_level)
        };
        let is_rim: Vec<_> = (0..count).map(is_rim).collect();

        // Jitter, and then smoothing along each river, hide the lattice.
        let mut feet = land.survey.feet.clone();
        let is_free = |node: usize| !land.survey.is_given(node) && !is_rim[node] && !drainage.is_flooded(node);
        for &(node, _) in streams.iter().filter(|&&(node, _)| is_free(node)) {
            let within = [0, 1].map(|draw| f64::from(mix(0.1, 0.9, chance(land.hashes[node], draw))));
            feet[node] = erosion.nodes.foot(land.nodes[node], DVec2::from(within));
        }
        let jittered = feet.clone();
        for &(node, receiver) in streams.iter().filter(|&&(node, _)| is_free(node)) {
            let beside = jittered[donors[node]].midpoint(jittered[receiver]);
            feet[node] = erosion.nodes.project(jittered[node].lerp(beside, 0.4));
        }

        let cell = erosion.nodes.side as f32;
        let mut floors = vec![0.0; count];
        let mut mouths = feet.clone();
        for &(node, receiver) in streams.iter().filter(|&&(node, _)| !drainage.is_flooded(node)) {
            mouths[node] = mouths[receiver];
            let slope = (waters[donors[node]] - waters[receiver]) / (2.4 * cell * GORGE_SLOPE);
            let width = FLOOR * catchments[node].sqrt() * mix(0.6, 1.4, chance(land.hashes[node], 2));
            // A floor stops short of its river's mouth, so a delta comes to a point, and the river to open water.
            let room = (WIDEST_FLOOR * cell).min(0.8 * feet[node].distance(mouths[node]) as f32);
            let is_outlet = is_rim[node] && !drainage.is_flooded(receiver);
            let share = if is_outlet { 0.0 } else { yielding(land.survey.strengths[node]) };
            floors[node] = (width / (1.0 + slope * slope)).min(room) * share;
        }
        Self { erosion, land, drainage, donors, is_rim, feet, floors }
    }

    /// The direction of the main river through a node.
    fn heading(&self, node: usize) -> Vec3 {
        let receiver = self.drainage.flow.receivers[node] as usize;
        (self.feet[receiver] - self.feet[self.donors[node]]).normalize_or_zero().as_vec3()
    }

    fn reach(&self, node: usize, receiver: usize) -> Reach {
        let Drainage { catchments, waters, beds, .. } = self.drainage;
        let hash = self.land.hashes[node];
        let ends = [self.feet[node], self.feet[receiver]];
        let chord = (ends[1] - ends[0]).as_vec3();
        let length = chord.length();
        let is_main = self.donors[receiver] == node && receiver < self.land.members;
        let arrival = if is_main { self.heading(receiver) * length } else { chord };
        let catchment = catchments[node];
        let segments = self.erosion.segments();
        let bend = (55.0 + 16.0 * catchment.sqrt()) * (self.erosion.nodes.side as f32 / 256.0).min(1.0);

        // The water falls from the start of one part to the start of another, and is level before and after.
        let drop = waters[node] - waters[receiver];
        let (last, ashore) = match [node, receiver].map(|end| self.drainage.is_flooded(end)) {
            [true, _] => (PARTS, 0),
            [false, true] => {
                let shore = (drop + INCISION) / (waters[node] + INCISION - beds[receiver]);
                let delta = self.floors[node] / length;
                let parts = (((shore + delta) * PARTS as f32) as usize).clamp(2, PARTS - 2);
                (parts, parts)
            }
            _ => (if is_main { PARTS } else { PARTS - 1 }, PARTS),
        };
        let first = if self.is_rim[node] { OUTLET.min(last - 1) } else { 0 };
        let plain = (self.floors[receiver] / length * PARTS as f32).round() as usize;
        let has_fan = !is_main && plain > 0 && first == 0 && drop > FAN_SLOPE * length;
        let fan = has_fan.then(|| last.saturating_sub(plain).max(2));
        let foot = fan.unwrap_or(last);
        let fan_drop = FAN_SLOPE * length * (last - foot) as f32 / PARTS as f32;

        let hardness = self.land.survey.taluses[node] * yielding(self.land.survey.strengths[node]);
        let odds = (drop / length - WATERFALL_SLOPE).min(0.15) * 3.0 * hardness;
        let [from, to] = [first, foot].map(|part| part * segments / PARTS);
        let waterfall =
            (chance(hash, 3) < odds && to > from + 3 && catchment > WATERFALL_CELLS * self.erosion.cell_area())
                .then(|| mix(from as f32 + 1.0, to as f32 - 2.0, chance(hash, 4)) as u16);
        let plunge = ((drop - fan_drop) * mix(0.2, 0.7, chance(hash, 5))).min(TALLEST_WATERFALL);
        let start = if waterfall.is_some() { waters[node] - plunge } else { waters[node] };
        let level = |part: usize| match part {
            _ if part <= first => start,
            _ if part >= last => waters[receiver],
            _ if part <= foot => mix(start, waters[receiver] + fan_drop, (part - first) as f32 / (foot - first) as f32),
            _ => waters[receiver] + fan_drop * (last - part) as f32 / (last - foot) as f32,
        };
        let mut levels: [f32; PARTS + 1] = std::array::from_fn(level);
        (1..=PARTS).for_each(|part| levels[part] = levels[part].min(levels[part - 1]).max(waters[receiver]));

        // A mountain stream winds between spurs. On a floor, the river meanders instead.
        let winding = 0.05 * length * (1.0 - self.floors[node] / (0.2 * length)).max(0.0);
        let aside =
            |part: usize| if part.is_multiple_of(PARTS) { 0.0 } else { 2.0 * chance(hash, 8 + part as u32) - 1.0 };
        let arriving_floor = if is_main { self.floors[receiver] } else { self.floors[node].min(self.floors[receiver]) };
        Reach {
            ends,
            tangents: [self.heading(node) * length, arrival],
            asides: std::array::from_fn(|part| winding * aside(part)),
            levels,
            top: waters[node],
            waterfall,
            catchments: [catchment, if is_main { catchments[receiver] } else { catchment }],
            inflow: 0.0,
            floors: [self.floors[node], arriving_floor],
            ashore: ashore as u8,
            fan: fan.map(|part| part as u8),
            bends: ((length / bend + chance(hash, 6)) as usize).clamp(1, (segments / 8).max(1)) as u8,
            bends_left: chance(hash, 7) < 0.5,
            hash,
            next: Err(if receiver < self.land.members { Ending::Lake } else { Ending::Sea }),
        }
    }
}

impl Erosion {
    /// The straight pieces of each reach.
    pub(super) fn segments(&self) -> usize {
        PARTS.max(1 << self.finest_level())
    }
}

//! Erodes a basin's nodes towards the steady state of the stream power law.
//!
//! In that state a stream's slope is a *steepness* times a falling power of its catchment. Summing those slopes from the
//! outlets upwards gives a whole landscape. The steepness is fitted, place by place, so that this landscape's summits
//! come near the mod's. So hills of any height get valleys to match, and keep their height.

use super::flood::{Flow, Land};
use super::lakes::Hollows;
use super::{Erosion, mix, steady_slope, yielding};
use std::f32::consts::SQRT_2;

const ROUNDS: usize = 4;
/// How much of the way to the steady state each round goes.
const PACE: f32 = 0.6;
/// The share of the mod's summits that the nodes aim for. Finer levels add crests to them.
const FIT: f32 = 0.9;
/// The share of a stream's steepest slope that falls with its catchment.
const INCISED: f32 = 0.65;
const SLUMP: f32 = 0.9;
/// The least fall in each metre, on silted land.
const LEAST_SLOPE: f32 = 2e-4;
/// The fall in each metre of the land that is kept round a lake, for each cell beyond its rim. It holds the lake in,
/// and keeps a high one from being left on a tower.
const RIM_SLOPES: [f32; 6] = [0.3, 0.3, 0.6, 0.7, 0.8, 0.8];
/// The steepest rise that is kept from a lake to its rim, except where a stream of so many cells passes.
const SHORE_SLOPE: f32 = 0.5;
const STREAM: f32 = 8.0;
/// The range of a steepness: the slope of a stream that drains one cell.
pub const STEEPNESSES: [f32; 2] = [0.002, 4.0];

/// A basin's eroded nodes.
pub struct Valleys {
    pub heights: Vec<f32>,
    pub steepnesses: Vec<f32>,
}

struct Eroder<'a> {
    land: &'a Land,
    hollows: &'a Hollows,
    cell: f32,
    /// The level of the outlets.
    base: f32,
    /// No node is cut lower than this, so that the lakes stay.
    floors: Vec<f32>,
    valleys: Valleys,
}

impl Valleys {
    pub fn of(erosion: &Erosion, land: &Land, hollows: &Hollows) -> Self {
        let cell = erosion.nodes.side as f32;
        let base = hollows.outlets[0].1;
        let steepness = |&bed: &f32| ((bed - base) / (5.0 * cell)).clamp(STEEPNESSES[0], STEEPNESSES[1]);
        let valleys =
            Self { heights: hollows.flow.levels.clone(), steepnesses: hollows.beds.iter().map(steepness).collect() };
        if land.survey.strengths[..land.members].iter().all(|&strength| strength == 0.0) {
            return valleys.with_lake_beds(land, hollows, cell);
        }
        let mut eroder = Eroder { land, hollows, cell, base, floors: floors(land, hollows, cell), valleys };
        let summits = envelope(land, hollows.beds.iter().map(|bed| bed - base).collect());
        eroder.round(&hollows.flow, &summits);
        for _ in 1..ROUNDS {
            eroder.round(&land.flood(&eroder.valleys.heights, &hollows.outlets), &summits);
        }
        eroder.valleys.with_lake_beds(land, hollows, cell)
    }

    /// In the rounds a lake is solid up to its level. This gives it back its bed, which has silted up along its shores.
    fn with_lake_beds(mut self, land: &Land, hollows: &Hollows, cell: f32) -> Self {
        for node in (0..land.members).filter(|&node| hollows.is_lake[node]) {
            let bed = hollows.beds[node];
            let is_shore = land.around(node).any(|(_, next)| !hollows.is_lake[next]);
            let level = hollows.flow.levels[node];
            let shelf = level - softened(level - bed, cell);
            self.heights[node] = if is_shore { mix(bed, shelf, land.survey.strengths[node]) } else { bed };
        }
        self
    }
}

impl Eroder<'_> {
    /// `summits` is the [`envelope`] of the heights over the outlets.
    fn round(&mut self, flow: &Flow, summits: &[f32]) {
        let Self { land, hollows, floors, .. } = self;
        let survey = &land.survey;
        // Each node's length to its receiver, and its steady slope at a steepness of 1.
        let catchments = flow.accumulate(&survey.rains);
        // A stream is never as steep as the hillsides round it, or it would lie on them and have no valley.
        let limit = |(talus, catchment): (&f32, &f32)| talus * mix(1.0, steady_slope(catchment.max(1.0)), INCISED);
        let limits: Vec<_> = survey.taluses.iter().zip(&catchments).map(limit).collect();
        let step = |(node, receiver): (usize, usize)| {
            let is_diagonal = land.neighbours[node].iter().skip(1).step_by(2).any(|&next| next as usize == receiver);
            let length = if is_diagonal { SQRT_2 * self.cell } else { self.cell };
            (node, receiver, length, steady_slope(catchments[node].max(0.01)))
        };
        let steps: Vec<_> = flow.upwards().map(step).collect();

        let Valleys { heights, steepnesses } = &mut self.valleys;
        let mut steady = vec![self.base; heights.len()];
        for &(node, receiver, length, slope) in &steps {
            let rise = length * (steepnesses[node] * slope).min(limits[node]);
            steady[node] = (steady[receiver] + if hollows.is_lake[node] { 0.0 } else { rise }).max(floors[node]);
        }
        let fitted = envelope(land, steady.iter().map(|height| height - self.base).collect());
        for (node, steepness) in steepnesses.iter_mut().enumerate() {
            let factor = ((FIT * summits[node] + 0.1) / (fitted[node] + 0.1)).clamp(0.4, 2.5);
            *steepness = (*steepness * factor).clamp(STEEPNESSES[0], STEEPNESSES[1]);
        }

        for &(node, receiver, length, slope) in &steps {
            if hollows.is_lake[node] {
                steady[node] = steady[receiver].max(floors[node]);
                heights[node] = heights[receiver].max(floors[node]);
                continue;
            }
            let strength = survey.strengths[node];
            let bed = hollows.beds[node];
            let silt = LEAST_SLOPE * length * yielding(strength);
            let rise = length * (steepnesses[node] * slope).min(limits[node]);
            let target = (steady[receiver] + rise).min(bed).max(floors[node]).max(steady[receiver] + silt);
            steady[node] = mix(bed, target, yielding(strength));
            heights[node] = mix(heights[node], mix(bed, target, strength), PACE).max(heights[receiver] + silt);
        }
        self.slump(flow, &limits);
    }

    /// Lets each node that stands steeper than its talus over a neighbour slip most of the way down to that.
    fn slump(&mut self, flow: &Flow, limits: &[f32]) {
        let Self { land, floors, cell, valleys: Valleys { heights, .. }, .. } = self;
        for (node, _) in flow.upwards() {
            let rise = *cell * limits[node];
            let limit = |(way, next): (usize, usize)| heights[next] + if way % 2 == 1 { SQRT_2 * rise } else { rise };
            let highest = land.around(node).map(limit).fold(heights[node], f32::min).max(floors[node]);
            heights[node] = mix(heights[node], highest.min(heights[node]), SLUMP * land.survey.strengths[node]);
        }
    }
}

/// The lakes' levels under them and on their rims, falling away beyond.
fn floors(land: &Land, hollows: &Hollows, cell: f32) -> Vec<f32> {
    let level = |node: usize| if hollows.is_lake[node] { hollows.flow.levels[node] } else { f32::MIN };
    let mut floors: Vec<_> = (0..land.nodes.len()).map(level).collect();
    let catchments = hollows.flow.accumulate(&land.survey.rains);
    for ring in 0..=RIM_SLOPES.len() {
        let before = floors.clone();
        for node in (0..land.members).filter(|&node| !hollows.is_lake[node]) {
            let kept = |(_, next): (usize, usize)| match ring {
                0 if hollows.is_lake[next] && catchments[node] < STREAM => {
                    before[next] + softened(hollows.beds[node] - before[next], cell)
                }
                0 => before[next],
                _ => before[next] - RIM_SLOPES[ring - 1] * cell,
            };
            let highest = land.around(node).map(kept).fold(before[node], f32::max);
            floors[node] = highest.min(hollows.beds[node]);
        }
    }
    floors
}

/// What is left of a height over a lake, or a depth under it, beside its shore. Both shrink alike, so the shore stays
/// where the land had it, between the nodes, and does not trace their lattice.
fn softened(metres: f32, cell: f32) -> f32 {
    metres / (1.0 + metres.abs() / (SHORE_SLOPE * cell))
}

/// A smooth surface through the local peaks of some values.
fn envelope(land: &Land, mut values: Vec<f32>) -> Vec<f32> {
    let mut next = values.clone();
    for is_dilation in [true, true, false, false] {
        for node in 0..land.members {
            let around = land.around(node).map(|(_, next)| values[next]);
            next[node] = if is_dilation {
                around.fold(values[node], f32::max)
            } else {
                let (sum, count) = around.fold((values[node], 1.0), |(sum, count), value| (sum + value, count + 1.0));
                sum / count
            };
        }
        std::mem::swap(&mut values, &mut next);
    }
    values.iter_mut().for_each(|value| *value = value.max(0.0));
    values
}

//! Erosion and drainage in a world without end. `docs/erosion.md` has the method and its reasons.
//!
//! Drainage depends on everything upstream, so it is solved for whole basins, on a coarse lattice of *nodes*. Finer
//! levels then add what is local:
//!
//! | module | finds | for each |
//! |---|---|---|
//! | [`divides`] | the basin that each node belongs to | province |
//! | [`basin`] | the nodes' eroded heights, the lakes, and a [`reach`] of river from each node that drains enough | basin |
//! | [`relief`] | a raster with half the cell of the level before, by [`refine`] | tile and level |
//!
//! [`fields`] reads the rasters, and [`rivers`] the reaches.

mod basin;
mod confluence;
mod divides;
mod fields;
mod flood;
mod grading;
mod gully;
mod lakes;
mod lattice;
mod raster;
mod reach;
mod refine;
mod relief;
mod rivers;
mod stamp;
mod survey;
#[cfg(test)]
mod tests;
mod thalweg;
mod valleys;
mod window;

pub use fields::ErosionFields;

use super::layer::TileLayer;
use super::tiling::Tiling;
use super::{Fingerprint, Product, Store};
use crate::field::{Coarsening, Field, Graph, InnerTape, Interval, Unary};
use std::sync::Arc;

/// About the metres between the samples of the finest level.
const FINEST: f64 = 8.0;

/// A globe's radius is at least this many cells.
const CELLS_IN_RADIUS: f64 = 24.0;

/// The cells that the smallest stream drains.
const STREAM: f32 = 3.0;

/// How far a river's banks stand above its water, in metres.
const INCISION: f32 = 0.6;

/// All that decides an erosion. The fields are surface fields.
#[derive(Clone, Copy, Debug)]
pub struct ErosionSpec {
    pub height: Field,
    pub strength: Field,
    pub rain: Field,
    /// In degrees.
    pub talus: Field,
    /// From 0 to 1.
    pub lakes: f32,
    /// The metres between nodes.
    pub cell: f64,
    pub sea_level: Option<f32>,
    pub seed: u64,
}

/// Eroded land, which is worked out as it is asked for.
#[derive(Debug)]
pub struct Erosion {
    /// Each of its tiles is a node.
    nodes: Tiling,
    /// For each level, the fields of a [`survey::Survey`]. Level 0 is that of the nodes, and the last is the finest.
    inputs: Vec<InnerTape>,
    /// The range of the height before erosion.
    heights: Interval,
    lakes: f32,
    /// In a world with no sea, it is lower than any land.
    sea_level: f32,
    salt: u32,

    divides: TileLayer,
    basins: TileLayer,
    reliefs: TileLayer,
}

impl Erosion {
    pub fn new(graph: &mut Graph, store: &Arc<Store>, spec: &ErosionSpec) -> Arc<Self> {
        let space = graph.space();
        let cell = spec.cell.min(space.curvature_radius() / CELLS_IN_RADIUS);
        let levels = libm::log2(cell / FINEST).round().max(1.0) as u32;

        // No world is so high, and sums and squares of such heights stay finite.
        let height = graph.clamp(spec.height, -1e6, 1e6);
        let strength = graph.clamp(spec.strength, 0.0, 1.0);
        let rain = graph.clamp(spec.rain, 0.0, 1000.0);
        let degrees = graph.clamp(spec.talus, 1.0, 85.0);
        let radians = graph.mul(degrees, 1f32.to_radians());
        let [sine, cosine] = [Unary::Sin, Unary::Cos].map(|op| graph.unary(op, radians));
        let outputs = [height, strength, rain, graph.div(sine, cosine)];
        let exact = graph.inner_tape(&outputs);
        let input = |level: u32| Coarsening::new((cell as u32 >> level).max(1).ilog2() as u8).inner_tape(&exact);

        let sea_level = spec.sea_level.unwrap_or(-2e6);
        let fingerprint = Fingerprint::new("erosion", space).with(spec.seed).fields(graph, outputs);
        let fingerprint = fingerprint.numbers([cell, spec.lakes.into(), sea_level.into()]).finish();
        let layer = |product| TileLayer::new(store, product, fingerprint);
        Arc::new(Self {
            nodes: Tiling::new(space, cell),
            inputs: (0..=levels).map(input).collect(),
            heights: graph.range(height),
            lakes: spec.lakes,
            sea_level,
            salt: spec.seed as u32,
            divides: layer(Product::Divides),
            basins: layer(Product::Basin),
            reliefs: layer(Product::Relief),
        })
    }

    /// The km² at which the smallest streams begin, under a rain of 1.
    pub fn least_catchment(&self) -> f32 {
        STREAM * self.cell_area()
    }

    /// The km² round a node.
    fn cell_area(&self) -> f32 {
        (self.nodes.side * self.nodes.side / 1e6) as f32
    }

    /// The length of the longest chain of maps that it stands on, itself included.
    fn nesting(&self) -> usize {
        1 + self.inputs.iter().map(|tape| tape.nesting).max().unwrap_or(0)
    }

    fn finest_level(&self) -> u8 {
        self.inputs.len() as u8 - 1
    }

    /// The metres between the samples of a level.
    fn cell(&self, level: u8) -> f64 {
        self.nodes.side / f64::from(1u32 << level)
    }
}

/// Mixes some bits, so that each of the result's depends on all of them.
#[inline(always)]
fn scramble(mut bits: u32) -> u32 {
    bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
    bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
    bits ^ bits >> 16
}

/// A hash of a place on a lattice.
#[inline(always)]
fn hash_of(x: u32, y: u32, salt: u32) -> u32 {
    scramble(x.wrapping_mul(0x9e37_79b1) ^ scramble(y ^ salt))
}

/// The `draw`th random number from 0 to 1 that a hash stands for.
#[inline(always)]
fn chance(hash: u32, draw: u32) -> f32 {
    (scramble(hash.wrapping_add(draw.wrapping_mul(0x9e37_79b1))) >> 8) as f32 / (1 << 24) as f32
}

/// How much the slope towards one of a place's eight neighbours counts, from 0.25 to 1.25. If all counted alike, the
/// streams on a smooth hillside would run side by side and never join.
#[inline(always)]
fn favour(hash: u32, way: usize) -> f32 {
    let weight = 0.25 + (hash >> (4 * way) & 15) as f32 / 15.0;
    if way % 2 == 1 { weight * std::f32::consts::FRAC_1_SQRT_2 } else { weight }
}

/// How the slope at which a stream neither cuts nor fills falls with its catchment: as the power -1/2, which is near the
/// concavity of real rivers.
#[inline(always)]
fn steady_slope(catchment: f32) -> f32 {
    1.0 / catchment.sqrt()
}

/// How far the land makes way for its rivers, from 0 to 1. It does so in full long before erosion has its full strength.
#[inline(always)]
fn yielding(strength: f32) -> f32 {
    (4.0 * strength).min(1.0)
}

#[inline(always)]
fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

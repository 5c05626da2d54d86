//! The eroded land as fields, which interpolate the finest level of relief that their samples can show.

use super::raster::{BORDER, CORE};
use super::reach::catmull_rom_weights;
use super::relief::{Cell, KEPT, Relief, Window};
use super::{Erosion, ErosionSpec};
use crate::field::{CoarseMap, Coarsening, Field, Foot, Graph, Interval, SimdLevel, SurfaceMap};
use crate::grid::Chart;
use crate::region::Fingerprint;
use glam::{I64Vec2, Vec2, Vec4};
use std::sync::Arc;

/// How far erosion may take the land past the range of its heights, in metres: by a lake's bed, or its rim.
const OVERSHOOT: f32 = 8.0;
/// Samples that are more than this many nodes apart see the land as it was.
const SPARSEST: f64 = 2.0;

/// The surface fields of an erosion.
#[derive(Clone, Copy, Debug)]
pub struct ErosionFields {
    pub ground: Field,
    /// In km².
    pub catchment: Field,
    /// In metres. The ground is the height before, less the first, plus the second.
    pub cut: Field,
    pub sediment: Field,
    /// From 0 to 1.
    pub wetness: Field,
    /// In metres.
    pub above_river: Field,
}

/// Channels that are read together.
#[derive(Clone, Copy, Debug, Hash)]
enum Channels {
    /// The change in height, the height before it, and the smoothing.
    Shape,
    /// The catchment, the wetness, the height above the river, and the alluvium.
    Drainage,
}

#[derive(Clone, Debug)]
struct ReliefMap {
    erosion: Arc<Erosion>,
    channels: Channels,
    level: u8,
}

impl ErosionFields {
    /// Those of land that is left as it is, and drains nowhere.
    pub fn none(graph: &mut Graph, ground: Field) -> Self {
        let zero = graph.constant(0.0);
        Self { ground, catchment: zero, cut: zero, sediment: zero, wetness: zero, above_river: zero }
    }

    /// `erosion` was made from `spec`.
    pub fn new(graph: &mut Graph, erosion: &Arc<Erosion>, spec: &ErosionSpec) -> Self {
        let level = erosion.finest_level();
        let [shape, drainage] = [Channels::Shape, Channels::Drainage]
            .map(|channels| Arc::new(ReliefMap { erosion: erosion.clone(), channels, level }) as Arc<dyn SurfaceMap>);
        let [change, sampled, smoothing] = [0, 1, 2].map(|channel| graph.map(&shape, channel));
        let [catchment, wetness, above_river, alluvium] = [0, 1, 2, 3].map(|channel| graph.map(&drainage, channel));

        // What the finest level cannot hold of the mod's height is its detail.
        let detail = graph.sub(spec.height, sampled);
        let worn = graph.mul(detail, smoothing);
        let change = graph.sub(change, worn);
        let eroded = graph.add(spec.height, change);
        let Interval { low, high } = graph.range(spec.height);
        let eroded = graph.clamp(eroded, low - OVERSHOOT, high + OVERSHOOT);
        // Where there is no strength, the land keeps its very bits.
        let is_eroded = graph.mul(spec.strength, 64.0);
        let is_eroded = graph.clamp(is_eroded, 0.0, 1.0);
        let ground = graph.mix(spec.height, eroded, is_eroded);

        let rise = graph.sub(ground, spec.height);
        let sediment = graph.max(rise, alluvium);
        Self { ground, catchment, cut: graph.sub(sediment, rise), sediment, wetness, above_river }
    }
}

impl ReliefMap {
    /// The same with cells no narrower than about a pitch, or `None` if no level is so coarse.
    fn at_pitch(&self, pitch: f64) -> Option<Self> {
        let level = (1..self.level).find(|&level| self.erosion.cell(level) < 1.5 * pitch).unwrap_or(self.level);
        (pitch <= SPARSEST * self.erosion.nodes.side).then(|| Self { level, ..self.clone() })
    }

    /// The channels at a place in a tile. `index` is that of the cell before it, and `within` is from there, in cells.
    #[inline(always)]
    fn interpolate(&self, cells: &[Cell], index: usize, within: Vec2) -> Vec4 {
        let corners = [index, index + 1, index + KEPT, index + KEPT + 1].map(|index| &cells[index]);
        let shares = Vec4::new(1.0 - within.x, within.x, 1.0 - within.x, within.x)
            * Vec4::new(1.0 - within.y, 1.0 - within.y, within.y, within.y);
        let linear = |of: fn(&Cell) -> f32| {
            let [a, b, c, d] =
                (shares * Vec4::new(of(corners[0]), of(corners[1]), of(corners[2]), of(corners[3]))).into();
            (a + b) + (c + d)
        };
        if let Channels::Drainage = self.channels {
            return Vec4::new(
                linear(Cell::catchment),
                linear(Cell::wetness),
                linear(Cell::above_river),
                linear(Cell::alluvium),
            );
        }
        let [across, down] = within.to_array().map(catmull_rom_weights);
        let mut sum = Vec2::ZERO;
        for (row, share) in down.into_iter().enumerate() {
            let cells = &cells[index + row * KEPT - KEPT - 1..][..4];
            let weighted = |column: usize| Vec2::new(cells[column].change, cells[column].height) * across[column];
            sum += ((weighted(0) + weighted(1)) + (weighted(2) + weighted(3))) * share;
        }
        Vec4::new(sum.x, sum.y, linear(Cell::smoothing), 0.0)
    }
}

impl SurfaceMap for ReliefMap {
    fn channels(&self) -> usize {
        match self.channels {
            Channels::Shape => 3,
            Channels::Drainage => 4,
        }
    }

    fn sample(&self, feet: &[Foot], out: &mut [f32]) {
        let nodes = &self.erosion.nodes;
        let per_metre = self.erosion.cell(self.level).recip();
        let ranges: [_; 4] = std::array::from_fn(|channel| self.range(channel));
        let mut known: Vec<((u8, I64Vec2), Arc<Relief>)> = Vec::new();
        SimdLevel::active().widen(
            #[inline(always)]
            || {
                for (number, &foot) in feet.iter().enumerate() {
                    let foot = nodes.project(foot);
                    let mut values = Vec4::ZERO;
                    for &(chart, share) in &Chart::covering(nodes.space, foot, nodes.side) {
                        let place = (chart.place(foot) - nodes.side / 2.0) * per_metre;
                        let cell = place.floor().as_i64vec2();
                        let tile = Window::tile_of(cell);
                        let slot =
                            known.iter().rposition(|(name, _)| *name == (chart.face, tile)).unwrap_or_else(|| {
                                // Scattered feet must not keep every tile that they meet from being evicted.
                                known.drain(..known.len().saturating_sub(7));
                                known.push(((chart.face, tile), self.erosion.relief(chart, self.level, tile)));
                                known.len() - 1
                            });
                        let local = (cell - tile * CORE as i64 + (CORE / 2 + BORDER) as i64).as_usizevec2();
                        let within = (place - place.floor()).as_vec2();
                        values += self.interpolate(&known[slot].1.cells, local.y * KEPT + local.x, within) * share;
                    }
                    for channel in 0..self.channels() {
                        out[channel * feet.len() + number] =
                            values[channel].clamp(ranges[channel].low, ranges[channel].high);
                    }
                }
            },
        );
    }

    fn sparse(&self, pitch: f64) -> CoarseMap {
        match self.at_pitch(pitch) {
            Some(coarse) if coarse.level == self.level => CoarseMap::Unchanged,
            Some(coarse) => CoarseMap::Map(Arc::new(coarse)),
            None => CoarseMap::Constants(match self.channels {
                Channels::Shape => vec![0.0, 0f32.clamp(self.range(1).low, self.range(1).high), 0.0],
                Channels::Drainage => vec![0.0, 0.4, 50.0, 0.0],
            }),
        }
    }

    fn coarsened(&self, coarsening: &Coarsening) -> CoarseMap {
        self.sparse(coarsening.pitch())
    }

    fn nesting(&self) -> usize {
        1 + self.erosion.inputs.iter().map(|tape| tape.nesting).max().unwrap_or(0)
    }

    fn range(&self, channel: usize) -> Interval {
        let Interval { low, high } = self.erosion.heights;
        let span = high - low + OVERSHOOT;
        match (self.channels, channel) {
            (Channels::Shape, 0) => Interval::new(-span, span),
            (Channels::Shape, 1) => Interval::new(low, high),
            (Channels::Drainage, 0) => Interval::new(0.0, 1e12),
            (Channels::Drainage, 2) => Interval::new(0.0, span.max(50.0)),
            (Channels::Drainage, 3) => Interval::new(0.0, Cell::DEEPEST),
            _ => Interval::new(0.0, 1.0),
        }
    }

    fn fingerprint(&self) -> u128 {
        let Erosion { nodes, reliefs, .. } = &*self.erosion;
        Fingerprint::new("relief", nodes.space).with((reliefs.fingerprint, self.channels, self.level)).finish()
    }
}

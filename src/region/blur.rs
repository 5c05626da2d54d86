//! A Gaussian blur of a surface field.
//!
//! The field is sampled on a lattice, diffused there, and interpolated with a cubic B-spline, so the result has a smooth
//! slope. Its variance along each axis is radius² / 4, which is that of the mean over a disc.

use super::layer::{RecentTiles, TileLayer};
use super::tiling::Tile;
use super::{Fingerprint, Product, Store};
use crate::field::{CoarseMap, Coarsening, Field, Foot, Graph, InnerTape, Interval, SimdLevel, SurfaceMap};
use crate::grid::{Chart, Point, Space};
use glam::{DVec2, DVec4, I64Vec2, Vec4};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The radii that a mod may ask for, in metres.
pub const BLUR_RADII: RangeInclusive<f64> = 1.0..=10_000.0;

/// A tile's side in cells, and in the nodes that the spline reads: one more before the first cell, and two after.
const CELLS: usize = 16;
const NODES: usize = CELLS + 3;

/// The steps of diffusion along each axis. Each uses up one sample of the apron at either end.
const STEPS: usize = 4;

/// The level of the coarsest maps that a blur reads, which is also that of the coarsest view.
const COARSEST: u32 = 11;

/// Columns that are closer than this many metres may be a globe's finest, which are exact.
const LEAST_SPARSE: f64 = 4.0;

/// The mean of a surface field within about `radius` metres. On a globe the radius is at most the globe's own.
pub fn blur(graph: &mut Graph, store: &Arc<Store>, field: Field, radius: f64) -> Field {
    if graph.as_constant(field).is_some() {
        return field;
    }
    let space = graph.space();
    let radius = radius.min(space.curvature_radius());
    let pitch = radius / 3.0;
    let exact = graph.inner_tape(&[field]);
    let fingerprint = Fingerprint::new("blur", space).fields(graph, [field]).numbers([radius]).finish();
    let map: Arc<dyn SurfaceMap> = Arc::new(Blur {
        space,
        radius,
        pitch,
        source: Coarsening::new((pitch as u32).max(1).ilog2().min(COARSEST) as u8).inner_tape(&exact),
        exact,
        range: graph.range(field),
        tiles: TileLayer::new(store, Product::Blur, fingerprint),
    });
    graph.map(&map, 0)
}

#[derive(Clone, Debug)]
struct Blur {
    space: Space,
    radius: f64,
    /// The metres between the lattice's nodes, from a third of the radius to the radius.
    pitch: f64,
    exact: InnerTape,
    /// The field, with maps that suit the pitch.
    source: InnerTape,
    range: Interval,
    tiles: TileLayer,
}

impl Blur {
    /// The spline's coefficients for a tile, row by row.
    fn nodes(&self, tile: Tile) -> Vec<f32> {
        const SIDE: usize = NODES + 2 * STEPS;
        let chart = Chart::new(self.space, tile.face);
        let first = tile.index * CELLS as i64 - (1 + STEPS) as i64;
        let point = |index: usize| {
            let node = first + I64Vec2::new((index % SIDE) as i64, (index / SIDE) as i64);
            Point { foot: chart.foot(node.as_dvec2() * self.pitch), altitude: 0.0 }
        };
        let points: Vec<_> = (0..SIDE * SIDE).map(point).collect();
        let samples: Vec<_> = self.source.sample(&points)[0].iter().map(|&value| f64::from(value)).collect();

        // In cells squared. The spline adds 1/3 of it, and each step twice its rate.
        let variance = self.radius * self.radius / (4.0 * self.pitch * self.pitch);
        let rate = (variance - 1.0 / 3.0).max(0.0) / (2 * STEPS) as f64;
        let across = diffuse_and_transpose(samples, SIDE, rate);
        diffuse_and_transpose(across, SIDE, rate).into_iter().map(|value| value as f32).collect()
    }

    /// What stands in for it where samples are `pitch` metres apart, given the field as it is read there.
    fn resampled(&self, kind: &str, pitch: f64, source: InnerTape) -> Arc<dyn SurfaceMap> {
        let fingerprint = Fingerprint::new(kind, self.space).with(self.fingerprint()).numbers([pitch]).finish();
        if pitch > self.radius {
            return Arc::new(Unblurred { source, pitch, range: self.range, fingerprint });
        }
        Arc::new(Self { pitch, source, tiles: self.tiles.beside(Product::Blur, fingerprint), ..self.clone() })
    }
}

/// Diffuses rows of `width` values, which each lose [`STEPS`] at either end, and gives them as columns.
fn diffuse_and_transpose(mut values: Vec<f64>, width: usize, rate: f64) -> Vec<f64> {
    for row in values.chunks_mut(width) {
        for step in 1..=STEPS {
            for at in 0..width - 2 * step {
                row[at] = (row[at] + row[at + 2]) * rate + row[at + 1] * (1.0 - 2.0 * rate);
            }
        }
    }
    (0..width - 2 * STEPS).flat_map(|column| values.iter().skip(column).step_by(width).copied()).collect()
}

/// The uniform cubic B-spline's weights for the four nodes round a place that is `t` of the way across its cell.
#[inline(always)]
fn spline_weights(t: f64) -> DVec4 {
    let rest = 1.0 - t;
    let inner = |t: f64| (3.0 * t - 6.0) * t * t + 4.0;
    DVec4::new(rest * rest * rest, inner(t), inner(rest), t * t * t) * (1.0 / 6.0)
}

/// The spline's value at a place within a tile's cell.
#[inline(always)]
fn interpolate(nodes: &[f32], cell: I64Vec2, within: DVec2) -> f64 {
    let nodes = &nodes[cell.y as usize * NODES + cell.x as usize..][..3 * NODES + 4];
    let row = |row: usize| Vec4::from_slice(&nodes[row * NODES..]).as_dvec4();
    let down = spline_weights(within.y);
    (row(0) * down.x + row(1) * down.y + row(2) * down.z + row(3) * down.w).dot(spline_weights(within.x))
}

impl SurfaceMap for Blur {
    fn sample(&self, feet: &[Foot], out: &mut [f32]) {
        let blend = self.radius.min(self.space.curvature_radius() / 4.0);
        let per_metre = self.pitch.recip();
        let mut tiles = RecentTiles::new();
        out.fill(0.0);
        SimdLevel::active().widen(
            #[inline(always)]
            || {
                Chart::for_each_place(
                    self.space,
                    feet,
                    blend,
                    #[inline(always)]
                    |index, chart, place, share| {
                        let place = place * per_metre;
                        let cell = place.floor().as_i64vec2();
                        let tile = Tile { face: chart.face, index: cell >> CELLS.ilog2() };
                        let nodes = tiles.get(tile, || self.tiles.get(tile, || self.nodes(tile)));
                        out[index] +=
                            share * interpolate(nodes, cell & (CELLS as i64 - 1), place - place.floor()) as f32;
                    },
                );
            },
        );
        // Rounding can take a mean just outside its terms.
        out.iter_mut().for_each(|value| *value = value.clamp(self.range.low, self.range.high));
    }

    fn sparse(&self, pitch: f64) -> Option<Arc<dyn SurfaceMap>> {
        // A power of two, so that similar pitches share their tiles.
        let pitch = f64::from(1u32 << (pitch as u32).max(1).ilog2());
        let source = if pitch > self.radius { &self.exact } else { &self.source };
        (pitch >= LEAST_SPARSE && pitch > self.pitch).then(|| self.resampled("sparse blur", pitch, source.clone()))
    }

    fn coarsened(&self, coarsening: &Coarsening) -> CoarseMap {
        if coarsening.pitch() <= self.pitch {
            return CoarseMap::Unchanged;
        }
        CoarseMap::Map(self.resampled("coarse blur", coarsening.pitch(), coarsening.inner_tape(&self.exact)))
    }

    fn nesting(&self) -> usize {
        1 + self.exact.nesting
    }

    fn range(&self, _: usize) -> Interval {
        self.range
    }

    fn fingerprint(&self) -> u128 {
        self.tiles.fingerprint
    }
}

/// The field itself, for samples that are further apart than the blur's radius.
#[derive(Debug)]
struct Unblurred {
    source: InnerTape,
    pitch: f64,
    range: Interval,
    fingerprint: u128,
}

impl SurfaceMap for Unblurred {
    fn sample(&self, feet: &[Foot], out: &mut [f32]) {
        let points: Vec<_> = feet.iter().map(|&foot| Point { foot, altitude: 0.0 }).collect();
        // A coarse tape suits the pitch already.
        let pitch = if self.source.level == 0 { self.pitch } else { 0.0 };
        out.copy_from_slice(&self.source.blurred(pitch).sample(&points)[0]);
    }

    fn nesting(&self) -> usize {
        1 + self.source.nesting
    }

    fn range(&self, _: usize) -> Interval {
        self.range
    }

    fn fingerprint(&self) -> u128 {
        self.fingerprint
    }
}

//! The distance to the lines along which fields are 0.

use super::nearest::{Layout, nearest_listed, shortlist};
use super::tiling::{Tile, TileCache, Tiling};
use super::trace::{CELLS, Segment, trace, trim};
use crate::field::{Field, Foot, Graph, Interval, SurfaceMap, Tape};
use std::sync::Arc;

/// The greatest reach of a contour distance, in metres.
pub const MAX_REACH: f32 = 100_000.0;

#[derive(Clone, Debug)]
pub struct ContourSpec {
    /// Surface fields whose zero contours are the lines.
    pub fields: Vec<Field>,
    /// A surface mask. Lines are cut away where it is under 0.5.
    pub filter: Option<Field>,
    /// The greatest distance told, in metres: above 0, and at most [`MAX_REACH`].
    pub reach: f32,
    /// The metres between samples, if the fields are known to be smooth at that size.
    pub cell: Option<f64>,
    /// The metres across whatever is made of the lines. See [`SurfaceMap::blurred`].
    pub breadth: f32,
}

/// Traced lines. As a map, the distance to the nearest of them.
#[derive(Debug)]
pub struct Contours {
    tiling: Tiling,
    fields: Tape,
    keep: Option<Tape>,
    smooth: bool,
    reach: f32,
    breadth: f32,
    fingerprint: u128,
    cache: TileCache<Segment>,
    /// The segments that can be nearest to a place in each tile.
    shortlists: TileCache<Segment>,
}

impl Contours {
    pub fn new(graph: &mut Graph, spec: &ContourSpec) -> Arc<Self> {
        let reach = f64::from(spec.reach);
        let fields = graph.inner_tape(&spec.fields);
        let cell = spec.cell.unwrap_or_else(|| {
            // Only noise tells the size of its features.
            let is_noise = fields.least_scale().is_finite() && fields.nesting() == 0;
            (fields.least_scale() / 48.0).min(reach / if is_noise { 32.0 } else { 64.0 })
        });
        // The lower bound caps the samples that a lone query can cost.
        let cell = cell.max(reach / 128.0).max(0.25).min(graph.space().curvature_radius() / 32.0);
        let keep = spec.filter.map(|filter| graph.sub(filter, 0.5));
        let prints: Vec<_> = spec.fields.iter().chain(&keep).map(|&field| graph.fingerprint(field)).collect();
        let numbers = [reach, cell, spec.breadth.into(), spec.fields.len() as f64, f64::from(spec.cell.is_some())];
        Arc::new(Self {
            tiling: Tiling::new(graph.space(), cell * CELLS as f64),
            fields,
            keep: keep.map(|keep| graph.inner_tape(&[keep])),
            smooth: spec.cell.is_some(),
            reach: spec.reach,
            breadth: spec.breadth,
            fingerprint: super::fingerprint("contours", prints, &numbers),
            cache: TileCache::new(),
            shortlists: TileCache::new(),
        })
    }

    /// Calls `found(index, distance)` for each foot that has a line within `reach`, which is no more than its own.
    pub(super) fn nearest(&self, feet: &[Foot], reach: f64, mut found: impl FnMut(usize, f64)) {
        let listed = |tile| self.shortlists.get(tile, || shortlist(self, tile, self.reach.into()));
        nearest_listed(&self.tiling, listed, feet, reach, |index, _, distance| found(index, distance));
    }

    /// Metres to the nearest line, at most the reach.
    pub fn distance(self: &Arc<Self>, graph: &mut Graph) -> Field {
        graph.map(&(self.clone() as Arc<dyn SurfaceMap>), 0)
    }
}

impl Layout for Contours {
    type Feature = Segment;

    fn tiling(&self) -> &Tiling {
        &self.tiling
    }

    fn features(&self, tile: Tile) -> Arc<[Segment]> {
        self.cache.get(tile, || {
            let mut segments = trace(&self.tiling, tile, &self.fields, self.smooth);
            if let Some(keep) = &self.keep {
                segments = trim(&self.tiling, segments, keep);
            }
            segments.into_iter().map(Segment::new).collect()
        })
    }
}

impl SurfaceMap for Contours {
    fn sample(&self, feet: &[Foot], out: &mut [f32]) {
        out.fill(self.reach);
        self.nearest(feet, self.reach.into(), |index, chord| {
            out[index] = (self.tiling.arc(chord) as f32).min(self.reach);
        });
    }

    fn blurred(&self, _: usize, pitch: f64) -> Option<f32> {
        (pitch >= self.breadth.into()).then_some(self.reach)
    }

    fn nesting(&self) -> usize {
        1 + self.keep.iter().map(Tape::nesting).fold(self.fields.nesting(), usize::max)
    }

    fn range(&self, _: usize) -> Interval {
        Interval::new(0.0, self.reach)
    }

    fn fingerprint(&self) -> u128 {
        self.fingerprint
    }
}

impl Graph {
    /// Metres to the nearest place where a surface field is 0, at most `reach`, which is above 0 and at most
    /// [`MAX_REACH`]. The field is sampled every 1/32 to 1/128 of the reach, so smaller islands may be missed.
    pub fn contour_distance(&mut self, f: Field, reach: f32) -> Field {
        if let Some(value) = self.as_constant(f) {
            return self.constant(if value == 0.0 { 0.0 } else { reach });
        }
        let Interval { low, high } = self.range(f);
        let traced = if low >= 0.0 { self.mul(f, -1.0) } else { f };
        let spec = ContourSpec { fields: vec![traced], filter: None, reach, cell: None, breadth: 2.0 * reach };
        let distance = Contours::new(self, &spec).distance(self);
        if low < 0.0 && high > 0.0 {
            return distance;
        }
        // A field of one sign, such as a mask, is 0 over whole regions and not just along their edges.
        let is_zero = self.at_least(traced, 0.0);
        self.select(is_zero, 0.0, distance)
    }
}

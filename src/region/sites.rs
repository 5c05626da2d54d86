//! Scattered points that keep their distance, and fields about the nearest one.

use super::layer::TileLayer;
use super::nearest::{Feature, Layout, enclosing_circle, nearest};
use super::site_values::SiteValues;
use super::tiling::{Tile, Tiling};
use super::{Fingerprint, Product, Store};
use crate::field::{CoarseMap, Coarsening, Field, Foot, Graph, InnerTape, Interval, SurfaceMap};
use crate::grid::{Aabb, PoissonDisk, PoissonPoint};
use glam::{DVec2, DVec3};
use std::sync::Arc;

/// A tile's side, in spacings.
const TILE: f64 = 6.0;

/// How many spacings away the nearest site is still found.
const REACH: f64 = 16.0;

/// Which of a candidate's random numbers is its `random`.
const RANDOM: u64 = 1000;

#[derive(Clone, Copy, Debug)]
pub struct SitesSpec {
    pub seed: u64,
    /// No two sites are closer, in metres: from 0.1 to 1e8.
    pub spacing: f64,
    /// A surface mask. Sites are dropped where it is under 0.5, which moves no other.
    pub filter: Option<Field>,
}

/// A point of the Poisson disk that passed the filter.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub point: PoissonPoint,
    pub tile: Tile,
    /// Its place among the tile's sites, and how many those are.
    pub index: u32,
    pub count: u32,
}

impl Feature for Site {
    fn way_to(&self, foot: Foot) -> DVec3 {
        foot - self.point.foot
    }
}

/// A pattern of sites, and surface fields about the nearest. It is cheap to clone.
///
/// With no site within 16 spacings, `distance` and `dx` are that far, and the other fields are 0.
#[derive(Clone, Debug)]
pub struct Sites {
    pub distance: Field,
    /// Metres from the site along x, or on a globe eastwards.
    pub dx: Field,
    /// Metres from the site along z, or on a globe southwards.
    pub dz: Field,
    pub random: Field,
    /// The sites, with those that the filter drops.
    pub disk: PoissonDisk,
    map: Arc<SiteMap>,
}

impl Sites {
    pub fn new(graph: &mut Graph, store: &Arc<Store>, spec: &SitesSpec) -> Self {
        let fingerprint =
            Fingerprint::new("sites", graph.space()).with(spec.seed).numbers([spec.spacing]).fields(graph, spec.filter);
        let disk = PoissonDisk::new(graph.space(), spec.spacing, spec.seed);
        let map = Arc::new(SiteMap {
            tiling: Tiling::new(graph.space(), spec.spacing * TILE),
            disk,
            filter: spec.filter.map(|filter| graph.inner_tape(&[filter])),
            tiles: TileLayer::new(store, Product::Sites, fingerprint.finish()),
        });
        let surface_map: Arc<dyn SurfaceMap> = map.clone();
        let [distance, dx, dz, random] = [0, 1, 2, 3].map(|channel| graph.map(&surface_map, channel));
        Self { distance, dx, dz, random, disk, map }
    }

    /// The value of the surface field `f` at the nearest site.
    pub fn at(&self, graph: &mut Graph, f: Field) -> Field {
        if graph.as_constant(f).is_some() {
            return f;
        }
        let surface_map: Arc<dyn SurfaceMap> = Arc::new(SiteValues::new(graph, &self.map, f));
        graph.map(&surface_map, 0)
    }
}

#[derive(Debug)]
pub(super) struct SiteMap {
    pub tiling: Tiling,
    pub disk: PoissonDisk,
    filter: Option<InnerTape>,
    pub tiles: TileLayer,
}

impl SiteMap {
    pub fn reach(&self) -> f64 {
        self.disk.spacing() * REACH
    }

    /// The sites for samples far apart, unless too few of those would fall round each.
    pub fn coarse(&self, coarsening: &Coarsening) -> Option<Self> {
        (2.0 * coarsening.pitch() < self.disk.spacing()).then(|| {
            let filter = self.filter.as_ref().map(|filter| coarsening.inner_tape(filter));
            let tiles = match &filter {
                Some(filter) if filter.level > 0 => {
                    let name = Fingerprint::new("coarse sites", self.tiling.space);
                    self.tiles.beside(Product::Sites, name.with((self.tiles.fingerprint, filter.level)).finish())
                }
                _ => self.tiles.clone(),
            };
            Self { filter, tiles, ..*self }
        })
    }

    /// The candidates in a tile that pass the filter. On a globe some lie just outside it, which does no harm.
    fn survivors(&self, tile: Tile) -> Vec<Site> {
        let mut candidates = self.disk.within(&self.tiling.bounds(tile));
        if let Some(filter) = &self.filter {
            let points: Vec<_> = candidates.iter().map(|candidate| self.tiling.point(candidate.foot)).collect();
            let mut masks = filter.sample(&points).swap_remove(0).into_iter();
            candidates.retain(|_| masks.next() >= Some(0.5));
        }
        let count = candidates.len() as u32;
        candidates.into_iter().zip(0..).map(|(point, index)| Site { point, tile, index, count }).collect()
    }

    /// The way from a site to a place `distance` from it: along x and z, or east and south.
    fn offset(&self, site: Foot, foot: Foot, distance: f64) -> DVec2 {
        self.tiling.space.offset(site, self.tiling.project(foot), distance)
    }
}

impl Layout for SiteMap {
    type Feature = Site;

    fn tiling(&self) -> &Tiling {
        &self.tiling
    }

    fn features(&self, tile: Tile) -> Arc<Vec<Site>> {
        self.tiles.get(tile, || self.survivors(tile))
    }
}

impl SurfaceMap for SiteMap {
    fn channels(&self) -> usize {
        4
    }

    fn sample(&self, feet: &[Foot], out: &mut [f32]) {
        let reach = self.reach() as f32;
        out.fill(0.0);
        out[..2 * feet.len()].fill(reach);
        nearest(self, feet, self.reach(), |index, site, chord| {
            let distance = self.tiling.arc(chord);
            let offset = self.offset(site.point.foot, feet[index], distance);
            for (channel, metres) in [distance, offset.x, offset.y].into_iter().enumerate() {
                out[channel * feet.len() + index] = (metres as f32).clamp(-reach, reach);
            }
            out[3 * feet.len() + index] = site.point.roll(RANDOM);
        });
    }

    /// The distance to the nearest site changes by no more than the place does.
    fn bounds(&self, channel: usize, feet: &Aabb) -> Interval {
        let circle = enclosing_circle(&self.tiling, feet).filter(|circle| circle.1 < self.disk.spacing());
        let (0, Some((centre, radius))) = (channel, circle) else { return self.range(channel) };
        let mut chord = self.reach();
        nearest(self, &[centre], self.reach(), |_, _, found| chord = found);
        let metres = |chord: f64| (self.tiling.arc(chord) as f32).clamp(0.0, self.reach() as f32);
        // An arc on a small globe stops growing before the reach, which is what a place with no site near is given.
        let high = if chord + radius < self.reach() { metres(chord + radius) } else { self.reach() as f32 };
        Interval::new(metres(chord - radius), high)
    }

    fn blurred(&self, channel: usize, pitch: f64) -> Option<f32> {
        let spacing = self.disk.spacing();
        (pitch >= 2.0 * spacing).then_some(if channel < 2 { spacing as f32 } else { 0.0 })
    }

    fn coarsened(&self, coarsening: &Coarsening) -> CoarseMap {
        let spacing = self.disk.spacing() as f32;
        match self.coarse(coarsening) {
            Some(coarse) if coarse.fingerprint() == self.fingerprint() => CoarseMap::Unchanged,
            Some(coarse) => CoarseMap::Map(Arc::new(coarse)),
            None => CoarseMap::Constants(vec![spacing, spacing, 0.0, 0.5]),
        }
    }

    fn nesting(&self) -> usize {
        1 + self.filter.as_ref().map_or(0, |tape| tape.nesting)
    }

    fn range(&self, channel: usize) -> Interval {
        let reach = self.reach() as f32;
        match channel {
            0 => Interval::new(0.0, reach),
            1 | 2 => Interval::new(-reach, reach),
            _ => Interval::new(0.0, 1.0),
        }
    }

    fn fingerprint(&self) -> u128 {
        self.tiles.fingerprint
    }
}

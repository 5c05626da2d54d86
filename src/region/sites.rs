//! Scattered points that keep their distance, and fields about the nearest one.

use super::nearest::{Feature, Layout, nearest};
use super::tiling::{Tile, TileCache, Tiling};
use crate::field::{Field, Foot, Graph, Interval, SurfaceMap, Tape};
use crate::grid::{PoissonDisk, PoissonPoint};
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

impl Feature for PoissonPoint {
    fn way_to(&self, foot: Foot) -> DVec3 {
        foot - self.foot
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
    pattern: Arc<Pattern>,
}

impl Sites {
    pub fn new(graph: &mut Graph, spec: &SitesSpec) -> Self {
        let prints = spec.filter.map(|filter| graph.fingerprint(filter)).into_iter().chain([spec.seed.into()]);
        let disk = PoissonDisk::new(graph.space(), spec.spacing, spec.seed);
        let pattern = Arc::new(Pattern {
            tiling: Tiling::new(graph.space(), spec.spacing * TILE),
            disk,
            filter: spec.filter.map(|filter| graph.inner_tape(&[filter])),
            fingerprint: super::fingerprint("sites", prints, &[spec.spacing]),
            cache: TileCache::new(),
        });
        let map: Arc<dyn SurfaceMap> = pattern.clone();
        let [distance, dx, dz, random] = [0, 1, 2, 3].map(|channel| graph.map(&map, channel));
        Self { distance, dx, dz, random, disk, pattern }
    }

    /// The value of the surface field `f` at the nearest site.
    pub fn at(&self, graph: &mut Graph, f: Field) -> Field {
        if graph.as_constant(f).is_some() {
            return f;
        }
        let map: Arc<dyn SurfaceMap> = Arc::new(Readings {
            pattern: self.pattern.clone(),
            tape: graph.inner_tape(&[f]),
            range: graph.range(f),
            fingerprint: super::fingerprint("readings", [self.pattern.fingerprint, graph.fingerprint(f)], &[]),
            cache: TileCache::new(),
        });
        graph.map(&map, 0)
    }
}

#[derive(Debug)]
struct Pattern {
    tiling: Tiling,
    disk: PoissonDisk,
    filter: Option<Tape>,
    fingerprint: u128,
    cache: TileCache<PoissonPoint>,
}

impl Pattern {
    fn reach(&self) -> f64 {
        self.disk.spacing() * REACH
    }

    /// The candidates in a tile that pass the filter. On a globe some lie just outside it, which does no harm.
    fn survivors(&self, tile: Tile) -> Vec<PoissonPoint> {
        let sites = self.disk.within(&self.tiling.bounds(tile));
        let Some(filter) = &self.filter else { return sites };
        self.read(filter, &sites).filter(|reading| reading.1 >= 0.5).map(|reading| reading.0).collect()
    }

    fn read(&self, tape: &Tape, sites: &[PoissonPoint]) -> impl Iterator<Item = (PoissonPoint, f32)> {
        let points: Vec<_> = sites.iter().map(|site| self.tiling.point(site.foot)).collect();
        sites.iter().copied().zip(tape.sample(&points).swap_remove(0))
    }

    /// The way from a site to a place `distance` from it: along x and z, or east and south.
    fn offset(&self, site: Foot, foot: Foot, distance: f64) -> DVec2 {
        self.tiling.space.offset(site, self.tiling.project(foot), distance)
    }
}

impl Layout for Pattern {
    type Feature = PoissonPoint;

    fn tiling(&self) -> &Tiling {
        &self.tiling
    }

    fn features(&self, tile: Tile) -> Arc<[PoissonPoint]> {
        self.cache.get(tile, || self.survivors(tile))
    }
}

impl SurfaceMap for Pattern {
    fn channels(&self) -> usize {
        4
    }

    fn sample(&self, feet: &[Foot], out: &mut [f32]) {
        let reach = self.reach() as f32;
        out.fill(0.0);
        out[..2 * feet.len()].fill(reach);
        nearest(self, feet, self.reach(), |index, site, chord| {
            let distance = self.tiling.arc(chord);
            let offset = self.offset(site.foot, feet[index], distance);
            for (channel, metres) in [distance, offset.x, offset.y].into_iter().enumerate() {
                out[channel * feet.len() + index] = (metres as f32).clamp(-reach, reach);
            }
            out[3 * feet.len() + index] = site.roll(RANDOM);
        });
    }

    fn blurred(&self, channel: usize, pitch: f64) -> Option<f32> {
        let spacing = self.disk.spacing();
        (pitch >= 2.0 * spacing).then_some(if channel < 2 { spacing as f32 } else { 0.0 })
    }

    fn nesting(&self) -> usize {
        1 + self.filter.as_ref().map_or(0, Tape::nesting)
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
        self.fingerprint
    }
}

/// A field as read at the nearest site.
#[derive(Debug)]
struct Readings {
    pattern: Arc<Pattern>,
    tape: Tape,
    range: Interval,
    fingerprint: u128,
    cache: TileCache<(PoissonPoint, f32)>,
}

impl Feature for (PoissonPoint, f32) {
    fn way_to(&self, foot: Foot) -> DVec3 {
        self.0.way_to(foot)
    }
}

impl Layout for Readings {
    type Feature = (PoissonPoint, f32);

    fn tiling(&self) -> &Tiling {
        &self.pattern.tiling
    }

    fn features(&self, tile: Tile) -> Arc<[(PoissonPoint, f32)]> {
        self.cache.get(tile, || self.pattern.read(&self.tape, &self.pattern.features(tile)).collect())
    }
}

impl SurfaceMap for Readings {
    fn sample(&self, feet: &[Foot], out: &mut [f32]) {
        out.fill(0.0);
        nearest(self, feet, self.pattern.reach(), |index, reading, _| out[index] = reading.1);
    }

    fn blurred(&self, channel: usize, pitch: f64) -> Option<f32> {
        self.pattern.blurred(channel, pitch).map(|_| 0.0)
    }

    fn nesting(&self) -> usize {
        1 + self.tape.nesting().max(self.pattern.nesting())
    }

    fn range(&self, _: usize) -> Interval {
        Interval::new(self.range.low.min(0.0), self.range.high.max(0.0))
    }

    fn fingerprint(&self) -> u128 {
        self.fingerprint
    }
}

//! A field as read at the nearest site.

use super::layer::TileLayer;
use super::nearest::nearest;
use super::sites::{Site, SiteMap};
use super::{Fingerprint, Product, Stored};
use crate::field::{CoarseMap, Coarsening, Field, Foot, Graph, InnerTape, Interval, SurfaceMap};
use crate::grid::Point;
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// Sites that are more than this many metres apart share no features, so the field is read at each by itself, where
/// its tape can leave out all that is not near.
const FAR_APART: f64 = 128.0;

#[derive(Debug)]
pub(super) struct SiteValues {
    sites: Arc<SiteMap>,
    tape: InnerTape,
    range: Interval,
    values: TileLayer,
}

/// The value at each of a tile's sites. One is read only when a sample needs it: the field may stand on contours round
/// the site, and most of a tile's sites are nearest to nothing in view.
struct Values(Vec<OnceLock<f32>>);

impl Stored for Values {
    fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

impl SiteValues {
    pub fn new(graph: &mut Graph, sites: &Arc<SiteMap>, field: Field) -> Self {
        let fingerprint = Fingerprint::new("site values", graph.space()).with(sites.fingerprint());
        let values = sites.tiles.beside(Product::SiteValues, fingerprint.fields(graph, [field]).finish());
        Self { sites: sites.clone(), tape: graph.inner_tape(&[field]), range: graph.range(field), values }
    }
}

impl SurfaceMap for SiteValues {
    fn sample(&self, feet: &[Foot], out: &mut [f32]) {
        let mut found = Vec::with_capacity(feet.len());
        nearest(&*self.sites, feet, self.sites.reach(), |index, site, _| found.push((index, *site)));

        let mut tiles = FxHashMap::default();
        for (_, site) in &found {
            let unread = || Values(vec![OnceLock::new(); site.count as usize]);
            tiles.entry(site.tile).or_insert_with(|| self.values.get(site.tile, unread));
        }
        let value = |site: &Site| &tiles[&site.tile].0[site.index as usize];

        let mut unread: Vec<_> =
            found.iter().map(|(_, site)| site).filter(|site| value(site).get().is_none()).collect();
        unread.sort_by_key(|site| (site.tile.face, site.tile.index.to_array(), site.index));
        unread.dedup_by_key(|site| (site.tile, site.index));
        for batch in unread.chunks(if self.sites.disk.spacing() > FAR_APART { 1 } else { feet.len().max(1) }) {
            let points: Vec<_> = batch.iter().map(|site| self.sites.tiling.point(site.point.foot)).collect();
            for (site, &read) in batch.iter().zip(&self.tape.sample(&points)[0]) {
                // Another thread may have read the same value meanwhile.
                _ = value(site).set(read);
            }
        }

        out.fill(0.0);
        for (index, site) in &found {
            out[*index] = value(site).get().copied().unwrap_or_default();
        }
    }

    fn blurred(&self, channel: usize, pitch: f64) -> Option<f32> {
        self.sites.blurred(channel, pitch).map(|_| 0.0)
    }

    fn coarsened(&self, coarsening: &Coarsening) -> CoarseMap {
        let tape = coarsening.inner_tape(&self.tape);
        let name = Fingerprint::new("coarse site values", self.sites.tiling.space);
        let fingerprint = name.with((self.fingerprint(), coarsening.level)).finish();
        let Some(sites) = self.sites.coarse(coarsening) else {
            return CoarseMap::Map(Arc::new(InPlace { tape, range: self.range, fingerprint }));
        };
        if tape.level == 0 && sites.fingerprint() == self.sites.fingerprint() {
            return CoarseMap::Unchanged;
        }
        let values = self.values.beside(Product::SiteValues, fingerprint);
        CoarseMap::Map(Arc::new(Self { sites: Arc::new(sites), tape, range: self.range, values }))
    }

    fn nesting(&self) -> usize {
        1 + self.tape.nesting.max(self.sites.nesting())
    }

    fn range(&self, _: usize) -> Interval {
        self.range.hull(Interval::at(0.0))
    }

    fn fingerprint(&self) -> u128 {
        self.values.fingerprint
    }
}

/// The field as read at the sample itself, for samples that are about as far apart as the sites.
#[derive(Debug)]
struct InPlace {
    tape: InnerTape,
    range: Interval,
    fingerprint: u128,
}

impl SurfaceMap for InPlace {
    fn sample(&self, feet: &[Foot], out: &mut [f32]) {
        let points: Vec<_> = feet.iter().map(|&foot| Point { foot, altitude: 0.0 }).collect();
        out.copy_from_slice(&self.tape.sample(&points)[0]);
    }

    fn nesting(&self) -> usize {
        1 + self.tape.nesting
    }

    fn range(&self, _: usize) -> Interval {
        self.range
    }

    fn fingerprint(&self) -> u128 {
        self.fingerprint
    }
}

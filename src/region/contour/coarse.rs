//! Contours for samples that lie far apart.

use super::super::nearest::{Feature, Layout};
use super::super::tiling::Tiling;
use super::super::trace::CELLS;
use super::{Contours, shortlists};
use crate::field::{Coarsening, InnerTape};
use crate::grid::{Aabb, Lattice};
use crate::region::{Fingerprint, Product};
use glam::{Vec2, Vec3Swizzles};

/// Metres beyond a ring's edge at which it has no water, bed or paving.
const BANK: f32 = 1.5;

impl Contours {
    /// Whether its ring is too narrow for samples `pitch` metres apart, which would show it as a string of beads.
    pub fn is_thin(&self, pitch: f64) -> bool {
        self.width > 0.0 && f64::from(self.width) < 2.0 * pitch
    }

    /// The lines, traced on cells of up to twice the pitch.
    pub fn traced_at(&self, coarsening: &Coarsening) -> Self {
        let space = self.tiling.space;
        let mut side = self.tiling.side;
        while side <= coarsening.pitch() * CELLS as f64 {
            side *= 2.0;
        }
        let mut coarse = Self {
            tiling: Tiling::new(space, side),
            fields: coarsening.inner_tape(&self.fields),
            keep: self.keep.as_ref().map(|keep| coarsening.inner_tape(keep)),
            ..self.clone()
        };
        coarse.steps.iter_mut().for_each(|steps| steps.tape = coarsening.inner_tape(&steps.tape));

        // Only the layers that differ get new names, so the others share the exact level's tiles.
        let renamed = |exact: u128, levels: &[u8]| {
            Fingerprint::new("coarse contours", space).with((exact, levels)).numbers([side]).finish()
        };
        let filters = coarse.keep.iter().chain(coarse.steps.iter().map(|steps| &steps.tape));
        let levels: Vec<_> = [&coarse.fields].into_iter().chain(filters).map(|tape: &InnerTape| tape.level).collect();
        let is_wider = side > self.tiling.side;
        if is_wider || levels[0] > 0 {
            coarse.smooth |= is_wider;
            coarse.traced = self.traced.beside(Product::Contours, renamed(self.traced.fingerprint, &levels[..1]));
        }
        if is_wider || levels.iter().any(|&level| level > 0) {
            coarse.segments = self.segments.beside(Product::Segments, renamed(self.segments.fingerprint, &levels));
            coarse.shortlists = shortlists(&coarse.segments, space, self.reach);
        }
        coarse
    }

    /// The lines as they shape the land at a pitch, unless all that is made of them is too small to show. A thin ring
    /// keeps its valley, but tells no distance within its banks: detail maps draw it as a line instead.
    pub(in crate::region) fn shaping_at(&self, coarsening: &Coarsening) -> Option<Self> {
        let pitch = coarsening.pitch();
        let is_thin = self.is_thin(pitch);
        let is_too_small = pitch >= f64::from(self.breadth.max(self.reach / 2.0));
        if is_too_small || is_thin && f64::from(self.reach) < 4.0 * pitch && self.reach < self.breadth {
            return None;
        }
        let least = if is_thin { self.width / 2.0 + BANK } else { 0.0 };
        Some(Self { least, ..self.traced_at(coarsening) })
    }

    /// For each sample of a flat world's level lattice that has a line within `reach` metres, its index and the way to
    /// it from the nearest line, along x and z. A sample may come several times, and its shortest way is the one.
    pub fn ways(&self, lattice: &Lattice, reach: f64, mut found: impl FnMut(usize, Vec2)) {
        let bounds = lattice.bounds();
        let centre = bounds.min.midpoint(bounds.max);
        for tile in self.tiling.near(centre, (bounds.max - centre).max_element() + reach) {
            for segment in self.features(tile).iter() {
                for at in lattice.columns_near(&Aabb::enclosing([segment.start, segment.start + segment.span]), reach) {
                    let way = segment.way_to(lattice.position(at));
                    if way.length_squared() < reach * reach {
                        found(lattice.index(at), way.xz().as_vec2());
                    }
                }
            }
        }
    }
}

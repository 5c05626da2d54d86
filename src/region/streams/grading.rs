//! Heights for a path that climbs no more steeply than a grade.
//!
//! Of all profiles that keep the grade, the highest that only cuts is `min(h[j] + grade * distance to j)`, and the lowest
//! that only fills is `max(h[j] - grade * distance to j)`: the Lipschitz envelopes of the ground `h`. Their mean keeps the
//! grade too, balances cut against fill, and is the ground itself wherever that is gentle enough. It is then clamped to
//! the envelopes of the *pinned* places alone, which takes it through each of those, such as a ford.

use crate::cancel;
use crate::field::{Field, Foot, Graph, InnerTape};
use crate::grid::Aabb;
use crate::region::layer::TileLayer;
use crate::region::nearest::Layout;
use crate::region::tiling::Tile;
use crate::region::{Contours, Ending, Fingerprint, Network, Pond, Product, Stretch, Waypoint};
use glam::DVec3;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// A stake bears in full on a contour's height within the first of these many metres, and not at all past the second.
const HORIZON: [f64; 2] = [750.0, 1000.0];

/// A contour has one stake in each cube of this many metres that it passes through.
const SPACING: f64 = 8.0;

/// The metres over which the tip of a stake's cone is rounded off, so that the path has no terrace at each stake.
const ROUNDING: f64 = 2.0 * SPACING;

/// The envelopes at one place: the least height and the greatest that they leave it.
#[derive(Clone, Copy)]
struct Envelopes {
    cut: f64,
    fill: f64,
}

impl Envelopes {
    const FREE: Self = Self { cut: f64::INFINITY, fill: f64::NEG_INFINITY };

    fn at(height: f32) -> Self {
        Self { cut: height.into(), fill: height.into() }
    }

    /// With those of another place, from which the path can rise or fall by `slack` metres.
    fn with(self, other: Self, slack: f64) -> Self {
        Self { cut: self.cut.min(other.cut + slack), fill: self.fill.max(other.fill - slack) }
    }

    /// Where two pins are too steep from each other the lower one wins, which still keeps the grade.
    fn height(self, pins: Self) -> f32 {
        self.cut.midpoint(self.fill).max(pins.fill).min(pins.cut) as f32
    }
}

/// The heights along one line, given at each foot the metres along it, the ground, and whether it is pinned.
pub(super) fn along(chainages: &[f64], ground: &[f32], pinned: &[f32], grade: f32) -> Vec<f32> {
    let sweep = |mut envelopes: Vec<Envelopes>| {
        let forwards = (1..ground.len()).map(|index| (index - 1, index));
        for (from, to) in forwards.clone().chain(forwards.rev().map(|(first, second)| (second, first))) {
            let slack = f64::from(grade) * (chainages[to] - chainages[from]).abs();
            envelopes[to] = envelopes[to].with(envelopes[from], slack);
        }
        envelopes
    };
    let pin = |(&height, &mask): (&f32, &f32)| if mask >= 0.5 { Envelopes::at(height) } else { Envelopes::FREE };
    let all = sweep(ground.iter().copied().map(Envelopes::at).collect());
    let pins = sweep(ground.iter().zip(pinned).map(pin).collect());
    all.into_iter().zip(pins).map(|(all, pins)| all.height(pins)).collect()
}

#[derive(Clone, Copy)]
struct Stake {
    foot: Foot,
    height: f32,
    is_pinned: bool,
}

/// Contours as a network. They have no ends and no order, so distances are taken in a straight line, which is never
/// longer than the way along them.
#[derive(Debug)]
struct GradedContours {
    lines: Arc<Contours>,
    tape: InnerTape,
    grade: f64,
    stakes: TileLayer,
    fingerprint: u128,
}

impl Contours {
    /// The lines with levels that keep a grade. `fields` are as in [`Profile::Graded`](super::Profile::Graded).
    pub fn graded(self: &Arc<Self>, graph: &mut Graph, fields: [Field; 2], grade: f32) -> Arc<dyn Network> {
        let named = |kind| Fingerprint::new(kind, graph.space());
        let stakes = named("coarse stakes").with(self.segments.fingerprint).fields(graph, fields).finish();
        let fingerprint = named("graded contours").with(stakes).numbers([grade]).finish();
        Arc::new(GradedContours {
            lines: self.clone(),
            tape: graph.inner_tape(&fields),
            grade: grade.into(),
            stakes: self.segments.beside(Product::Stakes, stakes),
            fingerprint,
        })
    }
}

impl GradedContours {
    fn stake_out(&self, tile: Tile) -> Vec<Stake> {
        let mut cubes = FxHashSet::default();
        let mut points = Vec::new();
        for segment in self.lines.features(tile).iter() {
            let count = (2.0 * segment.span.length() / SPACING).ceil();
            let feet = (0..count as usize).map(|index| segment.start + segment.span * (index as f64 / count));
            let firsts = feet.filter(|&foot| cubes.insert((foot / SPACING).floor().as_i64vec3()));
            points.extend(firsts.map(|foot| self.lines.tiling().point(foot)));
        }
        if points.is_empty() {
            return Vec::new();
        }
        let rows = self.tape.sample(&points);
        let stake =
            |index: usize| Stake { foot: points[index].foot, height: rows[0][index], is_pinned: rows[1][index] >= 0.5 };
        (0..points.len()).map(stake).collect()
    }

    fn height(&self, foot: Foot, stakes: &[Stake]) -> f32 {
        let mut all = Envelopes::FREE;
        let mut pins = Envelopes::FREE;
        for stake in stakes {
            let squared = stake.foot.distance_squared(foot);
            if squared >= HORIZON[1] * HORIZON[1] {
                continue;
            }
            let metres = squared.sqrt();
            // It grows without bound towards the horizon, so that a stake fades in and makes no step.
            let past = (metres - HORIZON[0]).max(0.0);
            let fade = past * past / (HORIZON[1] - metres).max(1e-9);
            all = all.with(Envelopes::at(stake.height), self.grade * (squared + ROUNDING * ROUNDING).sqrt() + fade);
            if stake.is_pinned {
                pins = pins.with(Envelopes::at(stake.height), self.grade * metres + fade);
            }
        }
        all.height(pins)
    }
}

impl Network for GradedContours {
    fn stretches(&self, area: &Aabb, _: f64) -> Vec<Stretch> {
        let tiling = self.lines.tiling();
        let mut ends = Vec::new();
        for tile in tiling.under(area) {
            let segments = self.lines.features(tile);
            let all = segments.iter().map(|segment| [segment.start, segment.start + segment.span]);
            ends.extend(all.filter(|&ends| Aabb::enclosing(ends).touches(area)));
        }
        if ends.is_empty() {
            return Vec::new();
        }
        let Aabb { min, max } = Aabb::enclosing(ends.iter().flatten().copied());
        let tiles = tiling.under(&Aabb { min: min - DVec3::splat(HORIZON[1]), max: max + DVec3::splat(HORIZON[1]) });
        let stakes: Vec<_> = tiles.flat_map(|tile| self.stakes.get(tile, || self.stake_out(tile)).to_vec()).collect();
        let stretch = |ends: [Foot; 2]| {
            cancel::check();
            let waypoints = ends.map(|foot| Waypoint { foot, level: self.height(foot, &stakes), catchment: 0.0 });
            Stretch { waypoints: waypoints.into(), is_source: false }
        };
        ends.into_iter().map(stretch).collect()
    }

    fn ponds(&self, _: &Aabb) -> Vec<Pond> {
        Vec::new()
    }

    fn downstream(&self, _: Foot, _: f64) -> Option<(Vec<Waypoint>, Ending)> {
        None
    }

    fn catchments(&self) -> [f32; 2] {
        [0.0, 1.0]
    }

    fn nesting(&self) -> usize {
        self.tape.nesting.max(crate::field::SurfaceMap::nesting(&*self.lines))
    }

    fn fingerprint(&self) -> u128 {
        self.fingerprint
    }
}

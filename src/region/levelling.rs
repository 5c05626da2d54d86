//! The height of a path: a weighted mean of heights along its centre lines.
//!
//! The height at the nearest point of a line would jump wherever the nearest point does, at bends and junctions.

use super::contour::Contours;
use super::layer::TileLayer;
use super::nearest::{Feature, Layout};
use super::tiling::Tile;
use super::{Fingerprint, Product, Stored};
use crate::field::{CoarseMap, Coarsening, Field, Foot, Graph, InnerTape, Interval, SurfaceMap};
use crate::grid::Aabb;
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// How many stakes are measured together, and passed over together when their first is far off.
const RUN: usize = 8;

/// A spot on a centre line. They lie at most a metre apart.
#[derive(Clone, Copy)]
struct Stake {
    foot: Foot,
    /// The metres of line that it stands for.
    length: f32,
}

/// Up to [`RUN`] stakes that follow one another.
struct StakeRun {
    stakes: Vec<Stake>,
    /// The most metres from the first to another.
    spread: f32,
    /// They are measured only when a sample comes near, since the height may stand on many other maps.
    heights: OnceLock<[f32; RUN]>,
}

/// The stakes of a tile.
struct Stakes(Vec<StakeRun>);

impl Stored for Stakes {
    fn bytes(&self) -> usize {
        self.0.len() * (size_of::<StakeRun>() + RUN * size_of::<Stake>())
    }
}

#[derive(Debug)]
struct Levelling {
    lines: Arc<Contours>,
    height: InnerTape,
    range: Interval,
    half_width: f64,
    reach: f64,
    fingerprint: u128,
    stakes: TileLayer,
}

impl Contours {
    /// `height` as it is along the lines, carried level to either side for `reach` metres. Beyond, it means nothing.
    /// Along the lines it is smoothed over about `half_width`.
    pub fn levelled(self: &Arc<Self>, graph: &mut Graph, height: Field, half_width: f32, reach: f32) -> Field {
        let named = |kind| Fingerprint::new(kind, graph.space());
        let stakes = named("stakes").with(self.segments.fingerprint).fields(graph, [height]).finish();
        let fingerprint = named("levelling").with((stakes, self.fingerprint())).numbers([half_width, reach]).finish();
        let map: Arc<dyn SurfaceMap> = Arc::new(Levelling {
            lines: self.clone(),
            height: graph.inner_tape(&[height]),
            range: graph.range(height),
            half_width: half_width.into(),
            reach: reach.into(),
            fingerprint,
            stakes: self.segments.beside(Product::PathHeights, stakes),
        });
        graph.map(&map, 0)
    }
}

impl StakeRun {
    /// Whether any of its stakes may be within some metres of a place, given the square of its first one's distance.
    fn comes_within(&self, metres: f64, squared: impl Fn(Foot) -> f64) -> bool {
        let limit = metres + f64::from(self.spread);
        squared(self.stakes[0].foot) < limit * limit
    }
}

impl Levelling {
    /// The metres within which a stake has any weight.
    fn support(&self) -> f64 {
        self.reach + 1.0
    }

    fn tiles_round(&self, foot: Foot) -> impl Iterator<Item = Tile> {
        self.lines.tiling().near(foot, self.support() + 0.1)
    }

    fn stake_out(&self, tile: Tile) -> Stakes {
        let mut stakes = Vec::new();
        for segment in self.lines.features(tile).iter() {
            let count = segment.length().ceil();
            stakes.extend((0..count as usize).map(|index| Stake {
                foot: segment.start + segment.span * ((index as f64 + 0.5) / count),
                length: (segment.length() / count) as f32,
            }));
        }
        let run = |stakes: &[Stake]| {
            let spread = stakes.iter().map(|stake| stake.foot.distance(stakes[0].foot)).fold(0.0, f64::max);
            StakeRun { stakes: stakes.to_vec(), spread: spread as f32 + 0.01, heights: OnceLock::new() }
        };
        Stakes(stakes.chunks(RUN).map(run).collect())
    }

    /// Finds the heights of the stakes that have weight anywhere in a box.
    fn measure(&self, Stakes(runs): &Stakes, feet: &Aabb) {
        let is_near = |run: &StakeRun| run.comes_within(self.support(), |first| feet.gap(first).length_squared());
        let runs: Vec<_> = runs.iter().filter(|run| run.heights.get().is_none() && is_near(run)).collect();
        let stakes = runs.iter().flat_map(|run| &run.stakes);
        let points: Vec<_> = stakes.map(|stake| self.lines.tiling().point(stake.foot)).collect();
        if points.is_empty() {
            return;
        }
        let mut found = self.height.sample(&points).swap_remove(0).into_iter();
        for run in runs {
            let mut heights = [0.0; RUN];
            heights[..run.stakes.len()].fill_with(|| found.next().unwrap_or_default());
            // Another thread may have found the same heights meanwhile.
            _ = run.heights.set(heights);
        }
    }

    /// The weights fall with the square of the distance, and fade to nothing at the support, so the mean is smooth.
    fn mean(&self, foot: Foot, tiles: &FxHashMap<Tile, Arc<Stakes>>) -> f32 {
        let support = self.support();
        let mut total = 0.0;
        let mut weights = 0.0;
        let runs = self.tiles_round(foot).flat_map(|tile| &tiles[&tile].0);
        for run in runs.filter(|run| run.comes_within(support, |first| first.distance_squared(foot))) {
            for (stake, &height) in run.stakes.iter().zip(run.heights.get().into_iter().flatten()) {
                let squared = stake.foot.distance_squared(foot);
                let fade = (1.0 - squared / (support * support)).max(0.0);
                let weight = f64::from(stake.length) * fade * fade / (squared + self.half_width * self.half_width);
                total += weight * f64::from(height);
                weights += weight;
            }
        }
        if weights > 0.0 { (total / weights) as f32 } else { 0.0 }
    }
}

impl SurfaceMap for Levelling {
    fn sample(&self, feet: &[Foot], out: &mut [f32]) {
        let mut on_path = Vec::new();
        self.lines
            .nearest(feet, self.reach, |index, _| on_path.push((index, self.lines.tiling().project(feet[index]))));

        // The box of the feet that read each tile.
        let mut readers = FxHashMap::<Tile, Aabb>::default();
        for &(_, foot) in &on_path {
            let own = Aabb { min: foot, max: foot };
            for tile in self.tiles_round(foot) {
                readers.entry(tile).and_modify(|all| *all = all.union(own)).or_insert(own);
            }
        }
        let mut tiles = FxHashMap::default();
        for (tile, feet) in readers {
            let stakes = self.stakes.get(tile, || self.stake_out(tile));
            self.measure(&stakes, &feet);
            tiles.insert(tile, stakes);
        }

        let within_range = |height: f32| height.clamp(self.range.low, self.range.high);
        out.fill(within_range(0.0));
        on_path.into_iter().for_each(|(index, foot)| out[index] = within_range(self.mean(foot, &tiles)));
    }

    fn blurred(&self, channel: usize, pitch: f64) -> Option<f32> {
        self.lines.blurred(channel, pitch).map(|_| 0f32.clamp(self.range.low, self.range.high))
    }

    fn coarsened(&self, coarsening: &Coarsening) -> CoarseMap {
        let Some(lines) = self.lines.shaping_at(coarsening) else {
            return CoarseMap::Constants(vec![0f32.clamp(self.range.low, self.range.high)]);
        };
        let renamed = |exact| Fingerprint::new("coarse", lines.tiling().space).with((exact, coarsening.level)).finish();
        CoarseMap::Map(Arc::new(Self {
            height: coarsening.inner_tape(&self.height),
            fingerprint: renamed(self.fingerprint),
            stakes: self.stakes.beside(Product::PathHeights, renamed(self.stakes.fingerprint)),
            lines: Arc::new(lines),
            ..*self
        }))
    }

    fn nesting(&self) -> usize {
        1 + self.height.nesting.max(self.lines.nesting())
    }

    fn range(&self, _: usize) -> Interval {
        self.range
    }

    fn fingerprint(&self) -> u128 {
        self.fingerprint
    }
}

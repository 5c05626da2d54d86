//! The height of a path: a weighted mean of heights along its centre lines.
//!
//! The height at the nearest point of a line would jump wherever the nearest point does, at bends and junctions.

use super::contour::Contours;
use super::layer::TileLayer;
use super::nearest::{Feature, Layout};
use super::tiling::Tile;
use super::{Fingerprint, Product};
use crate::field::{Field, Foot, Graph, InnerTape, Interval, SurfaceMap};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Stakes that are passed over together when their first is far off.
const RUN: usize = 8;

/// A measured spot on a centre line.
#[derive(Clone, Copy)]
struct Stake {
    foot: Foot,
    /// The metres of line that it stands for.
    length: f32,
    height: f32,
    /// How far the other stakes of its run lie from it, if it is the first.
    spread: f32,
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
        let half_width = f64::from(half_width);
        let reach = f64::from(reach);
        let stakes =
            Fingerprint::new("stakes", graph.space()).with(self.fingerprint()).fields(graph, [height]).finish();
        let map: Arc<dyn SurfaceMap> = Arc::new(Levelling {
            lines: self.clone(),
            height: graph.inner_tape(&[height]),
            range: graph.range(height),
            half_width,
            reach,
            fingerprint: Fingerprint::new("levelling", graph.space())
                .with(stakes)
                .numbers([half_width, reach])
                .finish(),
            stakes: self.segments.beside(Product::PathHeights, stakes),
        });
        graph.map(&map, 0)
    }
}

impl Levelling {
    fn survey(&self, tile: Tile) -> Vec<Stake> {
        let mut stakes = Vec::new();
        for segment in self.lines.features(tile).iter() {
            let count = segment.length().ceil();
            stakes.extend((0..count as usize).map(|index| Stake {
                foot: segment.start + segment.span * ((index as f64 + 0.5) / count),
                length: (segment.length() / count) as f32,
                height: 0.0,
                spread: 0.0,
            }));
        }
        let points: Vec<_> = stakes.iter().map(|stake| self.lines.tiling().point(stake.foot)).collect();
        for (stake, &height) in stakes.iter_mut().zip(&self.height.sample(&points)[0]) {
            stake.height = height;
        }
        for run in stakes.chunks_mut(RUN) {
            run[0].spread = run.iter().map(|stake| stake.foot.distance(run[0].foot)).fold(0.0, f64::max) as f32 + 0.01;
        }
        stakes
    }

    /// `tiles` holds those that the batch has fetched so far.
    fn mean(&self, foot: Foot, tiles: &mut FxHashMap<Tile, Arc<Vec<Stake>>>) -> f32 {
        let support = self.reach + 1.0;
        let mut total = 0.0;
        let mut weights = 0.0;
        for tile in self.lines.tiling().near(foot, support + 0.1) {
            let stakes = tiles.entry(tile).or_insert_with(|| self.stakes.get(tile, || self.survey(tile)));
            let is_near = |run: &&[Stake]| {
                let limit = support + f64::from(run[0].spread);
                run[0].foot.distance_squared(foot) < limit * limit
            };
            for stake in stakes.chunks(RUN).filter(is_near).flatten() {
                let squared = stake.foot.distance_squared(foot);
                let fade = (1.0 - squared / (support * support)).max(0.0);
                let weight = f64::from(stake.length) * fade * fade / (squared + self.half_width * self.half_width);
                total += weight * f64::from(stake.height);
                weights += weight;
            }
        }
        if weights > 0.0 { (total / weights) as f32 } else { 0.0 }
    }
}

impl SurfaceMap for Levelling {
    fn sample(&self, feet: &[Foot], out: &mut [f32]) {
        let within_range = |height: f32| height.clamp(self.range.low, self.range.high);
        out.fill(within_range(0.0));
        let mut tiles = FxHashMap::default();
        self.lines.nearest(feet, self.reach, |index, _| {
            out[index] = within_range(self.mean(self.lines.tiling().project(feet[index]), &mut tiles));
        });
    }

    fn blurred(&self, channel: usize, pitch: f64) -> Option<f32> {
        self.lines.blurred(channel, pitch).map(|_| 0f32.clamp(self.range.low, self.range.high))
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

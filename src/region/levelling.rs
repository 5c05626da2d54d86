//! The height of a path: a weighted mean of heights along its centre lines.
//!
//! The height at the nearest point of a line would jump wherever the nearest point does, at bends and junctions.

use super::contour::Contours;
use super::layer::TileLayer;
use super::nearest::places::{Ball, PACKET, Packet, Place, bounds, for_each_tile};
use super::nearest::{Feature, Layout};
use super::tiling::Tile;
use super::{Fingerprint, Product, Stored};
use crate::field::{CoarseMap, Coarsening, Field, Foot, Graph, InnerTape, Interval, SimdLevel, SurfaceMap};
use crate::grid::Aabb;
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
    /// Whether any of its stakes may be within some metres of a box.
    #[inline]
    fn comes_within(&self, metres: f64, feet: &Aabb) -> bool {
        let limit = metres + f64::from(self.spread);
        feet.gap(self.stakes[0].foot).length_squared() < limit * limit
    }
}

impl Levelling {
    /// The metres within which a stake has any weight.
    fn support(&self) -> f64 {
        self.reach + 1.0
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

    /// Finds the heights of the stakes of some runs.
    fn measure(&self, runs: &[&StakeRun]) {
        let runs: Vec<_> = runs.iter().filter(|run| run.heights.get().is_none()).collect();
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

    /// Calls `found(index, mean)` for each of some places in a box, which is no larger than a tile.
    fn level(&self, places: &mut [Place], feet: &Aabb, found: &mut impl FnMut(usize, f32)) {
        let margin = self.support() + 0.1;
        let tiles = self.lines.tiling().under(&Aabb { min: feet.min - margin, max: feet.max + margin });
        let tiles: Vec<_> = tiles.map(|tile| self.stakes.get(tile, || self.stake_out(tile))).collect();
        let runs = tiles.iter().flat_map(|stakes| &stakes.0);
        let runs: Vec<_> = runs.filter(|run| run.comes_within(self.support(), feet)).collect();
        self.measure(&runs);
        self.level_among(&runs, places, feet, found);
    }

    /// The same, given the runs that have weight in the box. It is halved until few of those miss a place in it.
    fn level_among(&self, runs: &[&StakeRun], places: &mut [Place], feet: &Aabb, found: &mut impl FnMut(usize, f32)) {
        let ball = Ball::around(feet);
        if places.len() > PACKET && ball.radius > self.support() / 2.0 {
            for half in ball.halve(places) {
                let feet = bounds(half);
                let runs: Vec<_> = runs.iter().copied().filter(|run| run.comes_within(self.support(), &feet)).collect();
                self.level_among(&runs, half, &feet, found);
            }
            return;
        }
        for places in places.chunks(PACKET) {
            let means = SimdLevel::active().widen(
                #[inline(always)]
                || self.means(&Packet::new(places), runs),
            );
            places.iter().zip(means).for_each(|(place, mean)| found(place.index, mean));
        }
    }

    /// The weights fall with the square of the distance, and fade to nothing at the support, so the mean is smooth.
    /// A stake past that adds exactly 0, so the mean does not depend on how many of those `runs` has.
    #[inline(always)]
    fn means(&self, packet: &Packet<PACKET>, runs: &[&StakeRun]) -> [f32; PACKET] {
        let support = self.support();
        let mut totals = [0.0; PACKET];
        let mut weights = [0.0; PACKET];
        for run in runs {
            for (stake, &height) in run.stakes.iter().zip(run.heights.get().unwrap_or(&[0.0; RUN])) {
                for lane in 0..PACKET {
                    let squared = stake.foot.distance_squared(packet.foot(lane));
                    let fade = (1.0 - squared / (support * support)).max(0.0);
                    let weight = f64::from(stake.length) * fade * fade / (squared + self.half_width * self.half_width);
                    totals[lane] += weight * f64::from(height);
                    weights[lane] += weight;
                }
            }
        }
        std::array::from_fn(|lane| if weights[lane] > 0.0 { (totals[lane] / weights[lane]) as f32 } else { 0.0 })
    }
}

impl SurfaceMap for Levelling {
    fn sample(&self, feet: &[Foot], out: &mut [f32]) {
        let tiling = self.lines.tiling();
        let mut on_path = Vec::new();
        self.lines
            .nearest(feet, self.reach, |index, _| on_path.push(Place { foot: tiling.project(feet[index]), index }));

        let within_range = |height: f32| height.clamp(self.range.low, self.range.high);
        out.fill(within_range(0.0));
        for_each_tile(tiling, on_path, |_, places, feet| {
            self.level(places, feet, &mut |index, mean| out[index] = within_range(mean));
        });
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::field::{NoiseSpec, Tape};
    use crate::region::ContourSpec;
    use crate::region::tests::{PLACES, scattered};

    #[test]
    fn a_level_is_the_weighted_mean_of_every_stake() {
        for (space, centre) in PLACES {
            let mut graph = Graph::new(space);
            let [along, height] = [1, 2].map(|seed| graph.noise2(&NoiseSpec::new(90.0, seed)));
            let spec = ContourSpec {
                fields: vec![along],
                filter: None,
                reach: 9.0,
                cell: Some(2.0),
                breadth: 4.0,
                width: 0.0,
            };
            let store = Arc::default();
            let lines = Contours::new(&mut graph, &store, &spec);
            let level = lines.levelled(&mut graph, height, 2.0, 9.0);
            let distance = lines.distance(&mut graph);

            let heights = Tape::new(&graph, &[height]);
            let mut stakes = Vec::new();
            for segment in lines.tiling().near(centre, 150.0).flat_map(|tile| lines.features(tile).to_vec()) {
                let count = segment.length().ceil();
                for index in 0..count as usize {
                    let foot = segment.start + segment.span * ((index as f64 + 0.5) / count);
                    let height = heights.sample_at(lines.tiling().point(foot))[0];
                    stakes.push((foot, f64::from((segment.length() / count) as f32), f64::from(height)));
                }
            }
            let mean = |foot: Foot| {
                let (total, weights) = stakes.iter().fold((0.0, 0.0), |(total, weights), (stake, length, height)| {
                    let squared = stake.distance_squared(foot);
                    let fade = (1.0 - squared / 100.0).max(0.0);
                    let weight = length * fade * fade / (squared + 4.0);
                    (total + weight * height, weights + weight)
                });
                (total / weights) as f32
            };

            let points = scattered(space, centre, 60.0, 2000);
            let found = Tape::new(&graph, &[level, distance]).sample(&points);
            let on_path: Vec<_> = (0..points.len()).filter(|&index| found[1][index] < 8.9).collect();
            assert!(on_path.len() > 200, "{}", on_path.len());
            for index in on_path {
                assert_eq!(found[0][index], mean(lines.tiling().project(points[index].foot)));
            }
        }
    }
}

//! Column casts: finding where vertical rays meet the ground, many at a time.
//!
//! Each ray descends in strides that grow while interval bounds show no surface, and shrink to whole metres where they
//! cannot tell. So it finds the changes of sign between whole metres, as full-detail voxels would, whatever its
//! strides were.

use super::Query;
use super::bracket::Bracket;
use super::columns::{Columns, Spot};
use super::prune;
use crate::field::Interval;
use crate::grid::{Aabb, Cells, Point};
use glam::DVec3;
use std::borrow::Cow;

/// Strides of this many metres are sampled metre by metre.
const SHORTEST: i32 = 4;

/// Vertical rays through some points, with their surface fields evaluated.
pub struct ColumnCasts<'a> {
    pub(super) query: Query<'a>,
    points: &'a [Point],
    /// Where the fields are read for each point. See [`Cells::sample_columns`].
    centres: Cow<'a, [Point]>,
    cells: Cells,
    pub columns: Columns,
}

/// Where a ray meets the ground.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// Its column is the index of the ray's point.
    pub spot: Spot,
    /// Whether the ground is below, and not above.
    pub is_floor: bool,
}

/// How far down a ray has come, and the next stride that it will try, both in metres.
#[derive(Clone, Copy)]
struct Descent {
    column: usize,
    altitude: i32,
    stride: i32,
}

impl<'a> ColumnCasts<'a> {
    pub(super) fn new(query: Query<'a>, points: &'a [Point]) -> Self {
        let cells = query.terrain.cells;
        let centres = cells.sample_columns(points);
        let columns = Columns::through(query.terrain.program(), &centres, 0.0);
        Self { query, points, centres, cells, columns }
    }

    /// The topmost floor on each ray that has one, in the order of the points.
    pub fn tops(&self) -> Vec<Crossing> {
        self.descend(Interval::EVERYTHING, true)
    }

    /// Every floor and ceiling within the whole metres round `altitudes`: ray by ray, and from the top down.
    pub fn crossings(&self, altitudes: Interval) -> Vec<Crossing> {
        self.descend(altitudes, false)
    }

    /// The density that decides what is at each spot.
    pub fn densities(&self, spots: &[Spot]) -> Vec<f32> {
        let sampled: Vec<_> =
            spots.iter().map(|&spot| Spot { altitude: self.cells.sample_altitude(spot.altitude), ..spot }).collect();
        let mut densities = self.columns.sample(&self.query.terrain.program().density, &sampled);
        self.query.apply_edits(&mut densities, |index| self.sample_position(spots[index]));
        densities
    }

    pub(super) fn position(&self, spot: Spot) -> DVec3 {
        self.query.space().position(self.points[spot.column].with_altitude(spot.altitude))
    }

    /// The position whose density decides what is at a spot.
    fn sample_position(&self, spot: Spot) -> DVec3 {
        self.query.space().position(self.centres[spot.column].with_altitude(self.cells.sample_altitude(spot.altitude)))
    }

    fn descend(&self, altitudes: Interval, first_only: bool) -> Vec<Crossing> {
        let [lowest, highest] = self.query.terrain.blueprint.world.altitude;
        let bottom = altitudes.low.max(lowest - 1.0).floor() as i32;
        let top = self.skip_sky(bottom, altitudes.high.min(highest + 1.0).ceil() as i32);
        let start = |column| Descent { column, altitude: top, stride: 4 * SHORTEST };
        let mut descents: Vec<_> = (0..self.points.len()).map(start).collect();
        let mut found = Vec::new();
        loop {
            descents.retain(|descent| descent.altitude > bottom);
            if descents.is_empty() {
                break;
            }
            let doubtful = self.stride(&mut descents, bottom);
            let spot = |ray: &Descent, down| Spot { column: ray.column, altitude: f64::from(ray.altitude - down) };
            let spots = doubtful.iter().flat_map(|&index| (0..=SHORTEST).map(move |down| (index, down)));
            let densities =
                self.densities(&spots.map(|(index, down)| spot(&descents[index], down)).collect::<Vec<_>>());
            for (&index, densities) in doubtful.iter().zip(densities.chunks_exact(SHORTEST as usize + 1)) {
                let ray = &mut descents[index];
                for pair in densities.windows(2) {
                    if ray.altitude > bottom && (pair[0] > 0.0) != (pair[1] > 0.0) {
                        let ends = [0, 1].map(|down| (f64::from(ray.altitude - down), pair[down as usize]));
                        found.push((ray.column, Bracket::new(ends)));
                        ray.altitude = if first_only && pair[1] > 0.0 { bottom } else { ray.altitude };
                    }
                    ray.altitude -= 1;
                }
            }
        }
        found.retain(|(_, bracket)| bracket.ends_solid() || !first_only);
        found.sort_by_key(|&(column, _)| column);
        let altitudes = self.query.by_cells().crossing_altitudes(self, &found);
        let crossing = |(&(column, bracket), altitude): (&(_, Bracket), _)| Crossing {
            spot: Spot { column, altitude },
            is_floor: bracket.ends_solid(),
        };
        found.iter().zip(altitudes).map(crossing).collect()
    }

    /// The altitudes at which the samples from `low` to `high` are read.
    fn span(&self, low: i32, high: i32) -> Interval {
        let [low, high] = [low, high].map(|end| self.cells.sample_altitude(end.into()) as f32);
        Interval::new(low, high)
    }

    /// The lowest altitude above which all the rays are in air, as far as bounds on them together can tell.
    fn skip_sky(&self, mut bottom: i32, mut top: i32) -> i32 {
        while !self.query.is_edited && top - bottom > SHORTEST {
            let middle = bottom.midpoint(top);
            let bounds = self.columns.bounds(&self.query.terrain.program().density, self.span(middle, top));
            if prune::sign(bounds) == Some(false) { top = middle } else { bottom = middle }
        }
        top
    }

    /// Takes each descent's next stride if bounds allow. Returns the indices of those that can go on only by sampling.
    fn stride(&self, descents: &mut [Descent], bottom: i32) -> Vec<usize> {
        let end = |ray: &Descent| (ray.altitude - ray.stride).max(bottom);
        let stretch = |ray: &Descent| (ray.column, self.span(end(ray), ray.altitude));
        let stretches: Vec<_> = descents.iter().map(stretch).collect();
        let bounds = self.columns.stretch_bounds(&self.query.terrain.program().density, &stretches);
        let mut doubtful = Vec::new();
        for (index, (ray, bounds)) in descents.iter_mut().zip(bounds).enumerate() {
            if prune::sign(bounds).is_some() && !self.is_edited(stretches[index]) {
                ray.altitude = end(ray);
                ray.stride *= 2;
            } else if ray.stride > SHORTEST {
                ray.stride = (ray.stride / 4).max(SHORTEST);
            } else {
                doubtful.push(index);
            }
        }
        doubtful
    }

    fn is_edited(&self, (column, altitudes): (usize, Interval)) -> bool {
        self.query.is_edited && {
            let ends = [altitudes.low, altitudes.high].map(|end| Spot { column, altitude: end.into() });
            self.query.terrain.edits.stamp(&Aabb::enclosing(ends.map(|end| self.sample_position(end)))) != 0
        }
    }
}

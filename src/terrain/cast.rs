//! Finding where vertical rays meet the ground, many at a time.
//!
//! Each line is walked down in strides that grow while bounds show nothing to meet, and shrink to whole metres where
//! they cannot tell. So it finds the crossings that full-detail voxels would. On a globe those are the
//! tops and bottoms of prisms.

use super::columns::{Columns, Spot};
use super::root::{Bracket, refine};
use super::{Terrain, prune};
use crate::field::Interval;
use crate::grid::{Aabb, Point, Space};
use std::borrow::Cow;

/// Strides this short are sampled metre by metre.
const SHORTEST: i32 = 4;

/// Whether a question is about the ground as the player left it, or as the mods made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Edited,
    Unedited,
}

/// Vertical rays through some points, with their surface fields evaluated.
pub struct ColumnCasts<'a> {
    pub(super) terrain: &'a Terrain,
    pub(super) points: &'a [Point],
    /// Where the fields are read: on a globe at the centres of the points' columns, else at the points.
    centres: Cow<'a, [Point]>,
    pub(super) ground: Ground,
    pub columns: Columns,
}

/// Where a line meets the ground.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// Its column is the index of the line's point.
    pub spot: Spot,
    /// Whether the ground is below, and not above.
    pub is_floor: bool,
}

/// How far a line has been walked.
#[derive(Clone, Copy)]
struct Walk {
    column: usize,
    altitude: i32,
    stride: i32,
}

impl Terrain {
    /// Lines through the feet of `points`, of which there is at least one. A few hundred neighbours are the fastest.
    pub fn cast_columns<'a>(&'a self, points: &'a [Point], ground: Ground) -> ColumnCasts<'a> {
        self.cast_columns_apart(points, ground, 0.0)
    }

    /// The same for a picture whose points are `pitch` metres apart, without what is too fine to show in it.
    pub fn cast_columns_apart<'a>(&'a self, points: &'a [Point], ground: Ground, pitch: f64) -> ColumnCasts<'a> {
        let ground = if self.edits.is_empty() { Ground::Unedited } else { ground };
        let centres = self.space().hex_grid().map(|grid| {
            points.iter().map(|point| Point { foot: grid.foot(grid.column_at(point.foot)), ..*point }).collect()
        });
        let centres = centres.map_or(Cow::Borrowed(points), Cow::Owned);
        ColumnCasts {
            terrain: self,
            points,
            ground,
            columns: Columns::through(self.program(), &centres, pitch),
            centres,
        }
    }
}

impl ColumnCasts<'_> {
    /// The topmost floor on each line that has one, in the order of the points.
    pub fn tops(&self) -> Vec<Crossing> {
        self.walk(Interval::EVERYTHING, true)
    }

    /// Every floor and ceiling within the whole metres round `altitudes`: line by line, and from the top down.
    pub fn crossings(&self, altitudes: Interval) -> Vec<Crossing> {
        self.walk(altitudes, false)
    }

    pub(super) fn position(&self, spot: Spot) -> glam::DVec3 {
        self.terrain.space().position(self.points[spot.column].with_altitude(spot.altitude))
    }

    /// The spot whose fields decide what is at another: on a globe the centre of its cell, else itself.
    pub(super) fn sampled(&self, spot: Spot) -> Spot {
        if self.terrain.space() == Space::Flat { spot } else { Spot { altitude: spot.altitude.floor() + 0.5, ..spot } }
    }

    fn centre(&self, spot: Spot) -> glam::DVec3 {
        self.terrain.space().position(self.centres[spot.column].with_altitude(self.sampled(spot).altitude))
    }

    pub fn densities(&self, spots: &[Spot]) -> Vec<f32> {
        let sampled = match self.terrain.space() {
            Space::Flat => Cow::Borrowed(spots),
            Space::Globe { .. } => spots.iter().map(|&spot| self.sampled(spot)).collect(),
        };
        let mut densities = self.columns.sample(&self.terrain.program().density, &sampled);
        if self.ground == Ground::Edited {
            self.terrain.apply_edits(&mut densities, |index| self.centre(spots[index]));
        }
        densities
    }

    fn walk(&self, altitudes: Interval, first_only: bool) -> Vec<Crossing> {
        let [lowest, highest] = self.terrain.blueprint.world.altitude;
        let bottom = altitudes.low.max(lowest - 1.0).floor() as i32;
        let top = self.skip_sky(bottom, altitudes.high.min(highest + 1.0).ceil() as i32);
        let start = |column| Walk { column, altitude: top, stride: 4 * SHORTEST };
        let mut walks: Vec<_> = (0..self.points.len()).map(start).collect();
        let mut found = Vec::new();
        loop {
            walks.retain(|walk| walk.altitude > bottom);
            if walks.is_empty() {
                break;
            }
            let doubtful = self.stride(&mut walks, bottom);
            let spot = |walk: &Walk, down| Spot { column: walk.column, altitude: f64::from(walk.altitude - down) };
            let spots = doubtful.iter().flat_map(|&index| (0..=SHORTEST).map(move |down| (index, down)));
            let densities = self.densities(&spots.map(|(index, down)| spot(&walks[index], down)).collect::<Vec<_>>());
            for (&index, densities) in doubtful.iter().zip(densities.chunks_exact(SHORTEST as usize + 1)) {
                let walk = &mut walks[index];
                for pair in densities.windows(2) {
                    if walk.altitude > bottom && (pair[0] > 0.0) != (pair[1] > 0.0) {
                        let ends = [0, 1].map(|down| (f64::from(walk.altitude - down), pair[down as usize]));
                        found.push((walk.column, pair[1] > 0.0, Bracket::new(ends), walk.altitude));
                        walk.altitude = if first_only && pair[1] > 0.0 { bottom } else { walk.altitude };
                    }
                    walk.altitude -= 1;
                }
            }
        }
        found.retain(|&(_, is_floor, ..)| is_floor || !first_only);
        found.sort_by_key(|&(column, ..)| column);
        if self.terrain.space() != Space::Flat {
            let face = |&(column, is_floor, _, top): &(_, _, _, i32)| Crossing {
                spot: Spot { column, altitude: top.into() },
                is_floor,
            };
            return found.iter().map(face).collect();
        }
        let altitudes = refine(found.iter().map(|found| found.2).collect(), |tries| {
            self.densities(
                &tries.iter().map(|&(index, altitude)| Spot { column: found[index].0, altitude }).collect::<Vec<_>>(),
            )
        });
        let crossing = |(&(column, is_floor, _, _), altitude)| Crossing { spot: Spot { column, altitude }, is_floor };
        found.iter().zip(altitudes).map(crossing).collect()
    }

    /// The altitudes at which the samples from `low` to `high` are read.
    fn span(&self, low: i32, high: i32) -> Interval {
        let [low, high] = [low, high].map(|end| self.sampled(Spot { column: 0, altitude: end.into() }).altitude as f32);
        Interval::new(low, high)
    }

    /// The lowest altitude above which all the lines are in air, as far as bounds on them together can tell.
    fn skip_sky(&self, mut bottom: i32, mut top: i32) -> i32 {
        while self.ground == Ground::Unedited && top - bottom > SHORTEST {
            let middle = bottom.midpoint(top);
            let bounds = self.columns.bounds(&self.terrain.program().density, self.span(middle, top));
            if prune::sign(bounds) == Some(false) { top = middle } else { bottom = middle }
        }
        top
    }

    /// Takes each walk's next stride if bounds allow. Returns the walks that can go on only by sampling.
    fn stride(&self, walks: &mut [Walk], bottom: i32) -> Vec<usize> {
        let end = |walk: &Walk| (walk.altitude - walk.stride).max(bottom);
        let stretch = |walk: &Walk| (walk.column, self.span(end(walk), walk.altitude));
        let stretches: Vec<_> = walks.iter().map(stretch).collect();
        let bounds = self.columns.stretch_bounds(&self.terrain.program().density, &stretches);
        let mut doubtful = Vec::new();
        for (index, (walk, bounds)) in walks.iter_mut().zip(bounds).enumerate() {
            if prune::sign(bounds).is_some() && !self.is_edited(stretches[index]) {
                walk.altitude = end(walk);
                walk.stride = walk.stride * 2;
            } else if walk.stride > SHORTEST {
                walk.stride = (walk.stride / 4).max(SHORTEST);
            } else {
                doubtful.push(index);
            }
        }
        doubtful
    }

    fn is_edited(&self, (column, altitudes): (usize, Interval)) -> bool {
        self.ground == Ground::Edited && {
            let [a, b] = [altitudes.low, altitudes.high].map(|end| self.centre(Spot { column, altitude: end.into() }));
            self.terrain.edits.stamp(&Aabb { min: a.min(b), max: a.max(b) }) != 0
        }
    }
}

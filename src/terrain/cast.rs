//! Column casts: finding where vertical rays meet the ground, many at a time.
//!
//! Each ray descends in strides that grow while interval bounds show no surface, and shrink to whole metres where they
//! cannot tell. So it finds the changes of sign between whole metres, as full-detail voxels would, whatever its
//! strides were.
//!
//! Bounds know nothing of edits. So the rays gather theirs once, and also sample wherever one could flip the sign.

#[cfg(test)]
mod tests;

use super::Query;
use super::Volume;
use super::bracket::Bracket;
use super::columns::{Columns, Spot};
use super::prune;
use crate::edit::{ColumnEdits, DensityTransform};
use crate::field::Interval;
use crate::grid::{Aabb, Cells, Point};
use glam::DVec3;
use std::borrow::Cow;
use std::cell::OnceCell;

/// Strides of this many metres are sampled metre by metre.
const SHORTEST: i32 = 4;

/// Vertical rays through some points, with their surface fields evaluated.
pub struct ColumnCasts<'a> {
    pub(super) query: Query<'a>,
    points: &'a [Point],
    /// Where the fields are read for each point. See [`Cells::sample_columns`].
    centres: Cow<'a, [Point]>,
    cells: Cells,
    /// Gathered by the first descent. `None` inside if no edits count, or if there are too many to list.
    edits: OnceCell<Option<ColumnEdits<'a>>>,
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

/// A density that has the right sign, though edits may not have been applied to it yet.
#[derive(Clone, Copy)]
struct Sample {
    density: f32,
    is_edited: bool,
}

impl Sample {
    fn is_solid(self) -> bool {
        self.density > 0.0
    }
}

impl Descent {
    /// The spot some metres further down.
    fn spot(&self, down: i32) -> Spot {
        Spot { column: self.column, altitude: f64::from(self.altitude - down) }
    }
}

impl<'a> ColumnCasts<'a> {
    pub(super) fn new(query: Query<'a>, points: &'a [Point]) -> Self {
        let cells = query.terrain.cells;
        let centres = cells.sample_columns(points);
        let columns = Columns::through(query.terrain.program(), &centres, 0.0, None);
        Self { query, points, centres, cells, edits: OnceCell::new(), columns }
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
        let mut densities = self.unedited_densities(spots);
        if self.query.is_edited {
            densities.iter_mut().zip(spots).for_each(|(density, &spot)| *density = self.edit(spot, *density));
        }
        densities
    }

    /// What the edits that count do at a position in or near a column, if any reaches it.
    fn transform_at(&self, column: usize, position: DVec3) -> Option<DensityTransform> {
        let Some(edits) = self.column_edits() else { return self.query.transform_at(position) };
        edits.transform_at(column, position).filter(|_| self.query.terrain.can_edit(position))
    }

    /// The same for choosing a material: it may be `None` where no edit has chosen one.
    pub(super) fn painting_transform(&self, column: usize, position: DVec3) -> Option<DensityTransform> {
        let may_paint = self.column_edits().is_none_or(|edits| edits.may_paint(column, position));
        if may_paint { self.transform_at(column, position) } else { None }
    }

    pub(super) fn position(&self, spot: Spot) -> DVec3 {
        self.query.space().position(self.points[spot.column].with_altitude(spot.altitude))
    }

    /// The position whose density decides what is at a spot.
    fn sample_position(&self, spot: Spot) -> DVec3 {
        self.query.space().position(self.centres[spot.column].with_altitude(self.cells.sample_altitude(spot.altitude)))
    }

    fn unedited_densities(&self, spots: &[Spot]) -> Vec<f32> {
        self.columns.sample(Volume::Density, &self.query.by_cells().sample_spots(spots))
    }

    /// The density at a spot, given the unedited one.
    #[inline]
    fn edit(&self, spot: Spot, density: f32) -> f32 {
        if self.is_unedited(spot.column) {
            return density;
        }
        self.transform_at(spot.column, self.sample_position(spot)).map_or(density, |transform| transform.apply(density))
    }

    /// Whether a column is known to have no edit that counts.
    fn is_unedited(&self, column: usize) -> bool {
        !self.query.is_edited || self.column_edits().is_some_and(|edits| edits.is_clear(column))
    }

    fn column_edits(&self) -> Option<&ColumnEdits<'a>> {
        self.edits.get()?.as_ref()
    }

    fn descend(&self, altitudes: Interval, first_only: bool) -> Vec<Crossing> {
        let [lowest, highest] = self.query.terrain.blueprint.world.altitude;
        let bottom = altitudes.low.max(lowest - 1.0).floor() as i32;
        let top = altitudes.high.min(highest + 1.0).ceil() as i32;
        if self.query.is_edited {
            let editable = [lowest - 1.0, highest + 1.0].map(f64::from);
            self.edits.get_or_init(|| ColumnEdits::gather(&self.query.terrain.edits, &self.centres, editable));
        }
        let sky = self.skip_sky(bottom, top);
        let start = |column| {
            let altitude = (self.highest_fill(column) as i32).saturating_add(1).max(sky).min(top);
            Descent { column, altitude, stride: 4 * SHORTEST }
        };
        let mut descents: Vec<_> = (0..self.points.len()).map(start).collect();
        let mut found = Vec::new();
        loop {
            descents.retain(|descent| descent.altitude > bottom);
            if descents.is_empty() {
                break;
            }
            let doubtful = self.stride(&mut descents, bottom);
            let spots = doubtful.iter().flat_map(|&index| (0..=SHORTEST).map(move |down| (index, down)));
            let spots: Vec<_> = spots.map(|(index, down)| descents[index].spot(down)).collect();
            let densities = self.unedited_densities(&spots);
            for (&index, densities) in doubtful.iter().zip(densities.as_chunks().0) {
                self.scan(&mut descents[index], densities, bottom, first_only, &mut found);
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

    /// Takes a shortest stride, given the unedited density at each metre of it, and adds its crossings to `found`.
    #[inline]
    fn scan(
        &self,
        ray: &mut Descent,
        densities: &[f32; SHORTEST as usize + 1],
        bottom: i32,
        first_only: bool,
        found: &mut Vec<(usize, Bracket)>,
    ) {
        let mut upper = self.sample(ray.spot(0), densities[0]);
        for &density in &densities[1..] {
            if ray.altitude <= bottom {
                return;
            }
            let lower = self.sample(ray.spot(1), density);
            if lower.is_solid() != upper.is_solid() {
                let end = |spot: Spot, Sample { density, is_edited }| {
                    (spot.altitude, if is_edited { density } else { self.edit(spot, density) })
                };
                found.push((ray.column, Bracket::new([end(ray.spot(0), upper), end(ray.spot(1), lower)])));
                if first_only && lower.is_solid() {
                    ray.altitude = bottom;
                }
            }
            upper = lower;
            ray.altitude -= 1;
        }
    }

    /// The sample at a spot, given its unedited density. Edits are applied only if they could flip its sign.
    #[inline]
    fn sample(&self, spot: Spot, density: f32) -> Sample {
        let may_flip = |edits: &ColumnEdits| {
            edits.may_flip(spot.column, [self.cells.sample_altitude(spot.altitude); 2], density > 0.0)
        };
        let is_edited = self.query.is_edited && self.column_edits().is_none_or(may_flip);
        Sample { density: if is_edited { self.edit(spot, density) } else { density }, is_edited }
    }

    /// The altitudes at which the samples from `low` to `high` are read.
    fn span(&self, low: i32, high: i32) -> Interval {
        let [low, high] = [low, high].map(|end| self.cells.sample_altitude(end.into()) as f32);
        Interval::new(low, high)
    }

    /// The lowest altitude above which all the rays are in unedited air, as far as bounds on them together can tell.
    fn skip_sky(&self, mut bottom: i32, mut top: i32) -> i32 {
        while top - bottom > SHORTEST {
            let middle = bottom.midpoint(top);
            let bounds = self.columns.bounds(Volume::Density, self.span(middle, top));
            if prune::sign(bounds) == Some(false) { top = middle } else { bottom = middle }
        }
        top
    }

    /// Takes each descent's next stride if bounds allow. Returns the indices of those that can go on only by sampling.
    fn stride(&self, descents: &mut [Descent], bottom: i32) -> Vec<usize> {
        let end = |ray: &Descent| (ray.altitude - ray.stride).max(bottom);
        let stretch = |ray: &Descent| (ray.column, self.span(end(ray), ray.altitude));
        let stretches: Vec<_> = descents.iter().map(stretch).collect();
        let bounds = self.columns.stretch_bounds(Volume::Density, &stretches);
        let mut doubtful = Vec::new();
        for (index, (ray, bounds)) in descents.iter_mut().zip(bounds).enumerate() {
            if prune::sign(bounds).is_some_and(|is_solid| !self.may_flip(stretches[index], is_solid)) {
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

    /// An altitude above which no edit adds ground to a column. It may be infinite either way.
    fn highest_fill(&self, column: usize) -> f64 {
        let unlisted = if self.query.is_edited { f64::INFINITY } else { f64::NEG_INFINITY };
        self.column_edits().map_or(unlisted, |edits| edits.highest_fill(column))
    }

    /// Whether an edit may change the sign in a stretch of a column that is otherwise all solid, or else all air.
    fn may_flip(&self, (column, altitudes): (usize, Interval), is_solid: bool) -> bool {
        let altitudes = [altitudes.low, altitudes.high].map(f64::from);
        let is_stamped = || {
            let ends = altitudes.map(|altitude| self.sample_position(Spot { column, altitude }));
            self.query.terrain.edits.stamp(&Aabb::enclosing(ends)) != 0
        };
        self.query.is_edited
            && self.column_edits().map_or_else(is_stamped, |edits| edits.may_flip(column, altitudes, is_solid))
    }
}

//! Taking rays down to their crossings.
//!
//! Each ray first leaps as far as its density suggests. It then descends in strides that grow while interval bounds show
//! no surface, and shrink to whole metres where they cannot tell. So it finds the changes of sign between whole metres,
//! as full-detail voxels would, whatever its strides were.
//!
//! Bounds know nothing of edits. So the rays gather theirs once, and also sample wherever one could flip the sign.

use super::{ColumnCasts, Crossing};
use crate::edit::ColumnEdits;
use crate::field::Interval;
use crate::grid::Aabb;
use crate::terrain::bracket::Bracket;
use crate::terrain::{Spot, Volume, prune};

/// Strides of this many metres are sampled metre by metre.
const SHORTEST: i32 = 4;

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

impl ColumnCasts<'_> {
    pub(super) fn descend(&self, altitudes: Interval, first_only: bool) -> Vec<Crossing> {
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
        let mut found = Vec::with_capacity(descents.len());
        descents.retain(|descent| descent.altitude > bottom);
        let landed = self.leap(&mut descents, bottom);
        self.scan_all::<2>(&mut descents, &landed, bottom, first_only, &mut found);
        loop {
            descents.retain(|descent| descent.altitude > bottom);
            if descents.is_empty() {
                break;
            }
            let doubtful = self.stride(&mut descents, bottom);
            self.scan_all::<{ SHORTEST as usize + 1 }>(&mut descents, &doubtful, bottom, first_only, &mut found);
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

    /// Samples the next `N` whole metres of the descents with some indices, and adds their crossings to `found`.
    fn scan_all<const N: usize>(
        &self,
        descents: &mut [Descent],
        indices: &[usize],
        bottom: i32,
        first_only: bool,
        found: &mut Vec<(usize, Bracket)>,
    ) {
        if indices.is_empty() {
            return;
        }
        let spots = |&index: &usize| std::array::from_fn(|down| descents[index].spot(down as i32));
        let spots: Vec<[Spot; N]> = indices.iter().map(spots).collect();
        let densities = self.unedited_densities(spots.as_flattened());
        for (&index, densities) in indices.iter().zip(densities.as_chunks::<N>().0) {
            self.scan(&mut descents[index], densities, bottom, first_only, found);
        }
    }

    /// Takes a ray down some metres, given the unedited density at each, and adds its crossings to `found`.
    #[inline]
    fn scan<const N: usize>(
        &self,
        ray: &mut Descent,
        densities: &[f32; N],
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
    #[inline]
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

    /// Takes each descent as many whole metres down as its density says that the ground is away, if bounds show only air
    /// there. Returns the indices of those that went. Over a height field, each is then within a metre of the surface.
    fn leap(&self, descents: &mut [Descent], bottom: i32) -> Vec<usize> {
        if descents.is_empty() {
            return Vec::new();
        }
        let densities = self.unedited_densities(&descents.iter().map(|ray| ray.spot(0)).collect::<Vec<_>>());
        let end =
            |index: usize, ray: &Descent| ray.altitude.saturating_add(densities[index].min(0.0) as i32).max(bottom);
        let stretch = |(index, ray): (usize, &Descent)| (ray.column, self.span(end(index, ray), ray.altitude));
        let stretches: Vec<_> = descents.iter().enumerate().map(stretch).collect();
        let bounds = self.columns.stretch_bounds(Volume::Density, &stretches);
        let mut landed = Vec::with_capacity(descents.len());
        for (index, (ray, bounds)) in descents.iter_mut().zip(bounds).enumerate() {
            if prune::sign(bounds) == Some(false) && !self.may_flip(stretches[index], false) {
                ray.altitude = end(index, ray);
                landed.push(index);
            }
        }
        landed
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
    #[inline]
    fn highest_fill(&self, column: usize) -> f64 {
        let unlisted = if self.query.is_edited { f64::INFINITY } else { f64::NEG_INFINITY };
        self.column_edits().map_or(unlisted, |edits| edits.highest_fill(column))
    }

    /// Whether an edit may change the sign in a stretch of a column that is otherwise all solid, or else all air.
    #[inline]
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

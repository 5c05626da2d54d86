//! Column casts: finding where vertical rays meet the ground, many at a time.

mod descent;
#[cfg(test)]
mod tests;

use super::Query;
use super::Volume;
use super::columns::{Columns, Spot};
use crate::edit::{ColumnEdits, DensityTransform};
use crate::field::Interval;
use crate::grid::{Cells, Point};
use glam::DVec3;
use std::borrow::Cow;
use std::cell::OnceCell;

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

    #[inline]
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
}

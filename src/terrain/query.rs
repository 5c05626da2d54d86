//! Point queries: the density, the material, the surface, and what a ray meets.

use super::Volume;
use super::cast::ColumnCasts;
use super::cells::CellQueries;
use super::columns::{Columns, Spot};
use super::{Hit, Terrain};
use crate::blueprint::MaterialId;
use crate::edit::DensityTransform;
use crate::grid::{Lattice, Point, Space};
use glam::DVec3;

/// How many columns [`Query::surfaces`] casts together.
const BATCH: usize = 512;

/// The furthest that a ray is followed, in metres.
const LONGEST_RAY: f64 = 100_000.0;

/// Answers questions about single places of a terrain, straight from its fields: it generates no chunk.
///
/// [`Terrain::query`] gives one. Where the ground is made of prisms, all but the densities answer for whole prisms.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub(super) terrain: &'a Terrain,
    /// Whether there are edits, and they count.
    pub(super) is_edited: bool,
}

impl<'a> Query<'a> {
    pub(super) fn new(terrain: &'a Terrain) -> Self {
        Self { terrain, is_edited: !terrain.edits.is_empty() }
    }

    /// Asks about the ground as the mods made it, and not as the player left it.
    pub fn unedited(self) -> Self {
        Self { is_edited: false, ..self }
    }

    /// The density at each position: above 0 in the ground, and roughly the metres to the surface.
    pub fn densities(self, positions: &[DVec3]) -> Vec<f32> {
        let space = self.space();
        let points: Vec<_> = positions.iter().map(|&position| space.point(position)).collect();
        let mut densities = self.terrain.program().lone_density.sample(&points).swap_remove(0);
        self.apply_edits(&mut densities, |index| positions[index]);
        densities
    }

    /// The density at each sample of a lattice.
    pub fn lattice_densities(self, lattice: &Lattice) -> Vec<f32> {
        let program = self.terrain.program();
        let columns = (lattice.size.x * lattice.size.z) as usize;
        let altitudes = (0..lattice.size.y).map(|y| lattice.position(glam::IVec3::Y * y).y);
        let spots: Vec<_> =
            altitudes.flat_map(|altitude| (0..columns).map(move |column| Spot { column, altitude })).collect();
        let mut densities = Columns::of(program, lattice).sample(Volume::Density, &spots);
        if self.is_edited {
            for &(index, transform) in self.terrain.transforms(lattice).iter() {
                densities[index as usize] = transform.apply(densities[index as usize]);
            }
        }
        densities
    }

    /// Whether each position is in the ground.
    pub fn are_solid(self, positions: &[DVec3]) -> Vec<bool> {
        self.by_cells().are_solid(self, positions)
    }

    /// The material of the ground at a position, or `None` outside the ground.
    pub fn material(self, position: DVec3) -> Option<MaterialId> {
        self.by_cells().material(self, position)
    }

    /// The topmost ground over a point's foot.
    pub fn surface(self, point: Point) -> Option<Hit> {
        self.surfaces(&[point]).swap_remove(0)
    }

    /// The same for many points at once. That is far faster, if those that follow one another are neighbours.
    pub fn surfaces(self, points: &[Point]) -> Vec<Option<Hit>> {
        let mut surfaces = vec![None; points.len()];
        for (points, surfaces) in points.chunks(BATCH).zip(surfaces.chunks_mut(BATCH)) {
            let casts = self.cast_columns(points);
            let tops = casts.tops();
            tops.iter().zip(casts.hits(&tops)).for_each(|(top, hit)| surfaces[top.spot.column] = Some(hit));
        }
        surfaces
    }

    /// Vertical rays through the feet of `points`, of which there is at least one. A few hundred neighbours are the
    /// fastest.
    pub fn cast_columns(self, points: &'a [Point]) -> ColumnCasts<'a> {
        ColumnCasts::new(self, points)
    }

    /// The first ground within `reach` metres along a ray. From inside the ground, that is at `from`.
    pub fn raycast(self, from: DVec3, direction: DVec3, reach: f64) -> Option<Hit> {
        self.by_cells().raycast(self, from, direction.try_normalize()?, reach.min(LONGEST_RAY))
    }

    /// A position that other queries take for the ground that was hit. On a prism's face, it is just inside the prism.
    pub fn inside(self, hit: &Hit) -> DVec3 {
        self.by_cells().inside(hit)
    }

    /// Moves a hit on a wall of the smooth fields to the wall as it is drawn, if there is one within the cells' grain.
    pub(super) fn snap_to_wall(self, hit: Hit) -> Option<Hit> {
        self.by_cells().snap_to_wall(self, hit)
    }

    #[inline]
    pub(super) fn space(self) -> Space {
        self.terrain.space()
    }

    pub(super) fn by_cells(self) -> &'a dyn CellQueries {
        self.terrain.cells.queries()
    }

    /// What the edits that count do at a position, if any reaches it.
    pub(super) fn transform_at(self, position: DVec3) -> Option<DensityTransform> {
        if self.is_edited { self.terrain.transform_at(position) } else { None }
    }

    /// Edits densities, given the position with each one's index.
    pub(super) fn apply_edits(self, densities: &mut [f32], position: impl Fn(usize) -> DVec3) {
        if self.is_edited {
            for (index, density) in densities.iter_mut().enumerate() {
                *density = self.transform_at(position(index)).map_or(*density, |transform| transform.apply(*density));
            }
        }
    }
}

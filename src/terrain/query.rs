//! Questions about single places: density, material, the surface, and what a ray meets.

use super::cast::Ground;
use super::columns::{Columns, Spot};
use super::root::{Bracket, refine};
use super::{Hit, Terrain};
use crate::blueprint::MaterialId;
use crate::grid::{Lattice, Point};
use glam::DVec3;

/// How many vertical rays are walked together.
const NEIGHBOURS: usize = 256;

/// Metres between a ray's samples.
const RAY_STEP: f64 = 0.25;

impl Terrain {
    /// The furthest that a ray is followed, in metres.
    const LONGEST_RAY: f64 = 100_000.0;

    /// Densities at positions, edits included.
    pub fn densities(&self, positions: &[DVec3]) -> Vec<f32> {
        self.densities_of(Ground::Edited, positions)
    }

    pub fn densities_of(&self, ground: Ground, positions: &[DVec3]) -> Vec<f32> {
        let points: Vec<_> = positions.iter().map(|&position| self.space().point(position)).collect();
        let mut densities = self.program().lone_density.sample(&points).swap_remove(0);
        if ground == Ground::Edited {
            self.apply_edits(&mut densities, |index| positions[index]);
        }
        densities
    }

    /// The density at each sample of a lattice, edits included.
    pub fn lattice_densities(&self, lattice: &Lattice) -> Vec<f32> {
        let columns = (lattice.size.x * lattice.size.z) as usize;
        let altitudes = (0..lattice.size.y).map(|y| lattice.position(glam::IVec3::Y * y).y);
        let spots: Vec<_> =
            altitudes.flat_map(|altitude| (0..columns).map(move |column| Spot { column, altitude })).collect();
        let mut densities = Columns::of(self.program(), lattice).sample(&self.program().density, &spots);
        for &(index, transform) in self.transforms(lattice).iter() {
            densities[index as usize] = transform.apply(densities[index as usize]);
        }
        densities
    }

    /// The material of the ground at a position, edits included, or `None` outside the ground.
    pub fn material(&self, position: DVec3) -> Option<MaterialId> {
        if let Some(grid) = self.space().hex_grid() {
            return self.cell_material(grid, grid.cell_at(position));
        }
        let points = [self.space().point(position)];
        let cast = self.cast_columns(&points, Ground::Edited);
        let spots = [Spot { column: 0, altitude: points[0].altitude }];
        let density = cast.densities(&spots);
        (density[0] > 0.0).then(|| cast.buried_materials(&spots, density)[0])
    }

    /// The topmost ground over a point's foot, edits included.
    pub fn surface(&self, point: Point) -> Option<Hit> {
        self.surfaces(&[point]).swap_remove(0)
    }

    /// The same for many points at once, far faster; give it neighbours.
    pub fn surfaces(&self, points: &[Point]) -> Vec<Option<Hit>> {
        let mut surfaces = vec![None; points.len()];
        for (points, surfaces) in points.chunks(NEIGHBOURS).zip(surfaces.chunks_mut(NEIGHBOURS)) {
            let casts = self.cast_columns(points, Ground::Edited);
            let tops = casts.tops();
            tops.iter().zip(casts.hits(&tops)).for_each(|(top, hit)| surfaces[top.spot.column] = Some(hit));
        }
        surfaces
    }

    /// The first ground within `reach` metres along a ray, edits included. From inside the ground, that is at `from`.
    pub fn raycast(&self, from: DVec3, direction: DVec3, reach: f64) -> Option<Hit> {
        let direction = direction.try_normalize()?;
        let reach = reach.min(Self::LONGEST_RAY);
        if let Some(grid) = self.space().hex_grid() {
            return self.cast_at_cells(grid, from, direction, reach, Ground::Edited);
        }
        let densities = |distances: &mut dyn Iterator<Item = f64>| {
            self.densities(&distances.map(|distance| from + direction * distance).collect::<Vec<_>>())
        };
        let distance_of = |step: usize| (step as f64 * RAY_STEP).min(reach);
        let starts = (0..).step_by(127).take_while(|&step| step as f64 * RAY_STEP <= reach);
        let distance = starts.into_iter().find_map(|start| {
            let samples = densities(&mut (start..start + 128).map(distance_of));
            let inside = samples.iter().position(|&density| density > 0.0)?;
            let Some(outside) = inside.checked_sub(1) else { return Some(0.0) };
            let bracket = Bracket::new([outside, inside].map(|step| (distance_of(start + step), samples[step])));
            Some(refine(vec![bracket], |tries| densities(&mut tries.iter().map(|&(_, distance)| distance)))[0])
        })?;
        let points = [self.space().point(from + direction * distance)];
        self.cast_columns(&points, Ground::Edited).hits_at(&[Spot { column: 0, altitude: points[0].altitude }]).pop()
    }
}

//! A globe's cells. Each holds what the fields say of its centre.

mod hex_columns;
mod ray;
mod runs;
mod slab;

pub use hex_columns::HexColumns;
pub use runs::{Run, Runs, uncovered};
pub use slab::{Slab, skyline};

use super::columns::Spot;
use super::{Ground, Hit, Terrain};
use crate::blueprint::MaterialId;
use crate::grid::{Cell, HexGrid, Point};
use glam::DVec3;

impl Terrain {
    /// The point whose fields decide what is at a position: on a globe the centre of its cell, else itself.
    pub fn cell_point(&self, position: DVec3) -> Point {
        self.space().hex_grid().map_or_else(|| self.space().point(position), |grid| grid.point(grid.cell_at(position)))
    }

    /// Whether each position is in the ground, edits included. On a globe, whether its cell is.
    pub fn are_solid(&self, positions: &[DVec3]) -> Vec<bool> {
        match self.space().hex_grid() {
            Some(grid) => self.cells_are_solid(
                grid,
                &positions.iter().map(|&at| grid.cell_at(at)).collect::<Vec<_>>(),
                Ground::Edited,
            ),
            None => self.densities(positions).into_iter().map(|density| density > 0.0).collect(),
        }
    }

    fn cells_are_solid(&self, grid: HexGrid, cells: &[Cell], ground: Ground) -> Vec<bool> {
        let points: Vec<_> = cells.iter().map(|&cell| grid.point(cell)).collect();
        let mut densities = self.program().lone_density.sample(&points).swap_remove(0);
        if ground == Ground::Edited {
            self.apply_edits(&mut densities, |index| self.space().position(points[index]));
        }
        densities.into_iter().map(|density| density > 0.0).collect()
    }

    pub(super) fn cell_material(&self, grid: HexGrid, cell: Cell) -> Option<MaterialId> {
        self.cells_are_solid(grid, &[cell], Ground::Edited)[0]
            .then(|| self.cell_hits(grid, &[(cell, DVec3::Y, DVec3::Y)], Ground::Edited)[0].material)
    }

    /// Describes places on the faces of solid cells, given each one's cell, position and outward normal.
    /// The slope is that of the land, and not of the face.
    pub(super) fn cell_hits(&self, grid: HexGrid, faces: &[(Cell, DVec3, DVec3)], ground: Ground) -> Vec<Hit> {
        if faces.is_empty() {
            return Vec::new();
        }
        let hex_columns = HexColumns::round(self.program(), grid, faces.iter().map(|face| face.0.column));
        let spot = |(column, face): (usize, &(Cell, _, _))| Spot { column, altitude: f64::from(face.0.layer) + 0.5 };
        let spots: Vec<_> = faces.iter().enumerate().map(spot).collect();
        let (surface_samples, conditions) = self.paint_cells(&hex_columns, &spots, 1.0, ground);
        let biomes = hex_columns.columns.sample(&self.program().biome, &spots);
        let hit = |(index, &(_, at, normal)): (usize, &(_, DVec3, DVec3))| Hit {
            at,
            // Whole metres are to come out whole.
            altitude: ((at.length() - grid.radius) * 1e6).round() / 1e6,
            normal: normal.as_vec3(),
            slope: conditions.slope[index],
            material: surface_samples[index].material,
            biome: (biomes[index] >= 0.0).then_some(biomes[index] as usize),
        };
        faces.iter().enumerate().map(hit).collect()
    }
}

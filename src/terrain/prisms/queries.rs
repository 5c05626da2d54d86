//! Point queries on prisms.

use super::HexColumns;
use super::ray::Entry;
use crate::blueprint::MaterialId;
use crate::grid::{Cell, Cells, HexGrid};
use crate::terrain::bracket::Bracket;
use crate::terrain::cast::{ColumnCasts, Crossing};
use crate::terrain::cells::CellQueries;
use crate::terrain::hit::SKIN;
use crate::terrain::paint::Conditions;
use crate::terrain::{Hit, Query, Spot, Volume};
use glam::DVec3;
use std::borrow::Cow;

/// The most cells that a ray is followed through. Towards a globe's centre they grow ever narrower.
const MOST_CELLS: usize = 100_000;

/// How many of a ray's cells are sampled at once.
const RAY_BATCH: usize = 64;

/// A place on a face of a solid cell.
struct Contact {
    cell: Cell,
    at: DVec3,
    /// The face's outward unit normal.
    normal: DVec3,
}

impl CellQueries for HexGrid {
    fn are_solid(&self, query: Query, positions: &[DVec3]) -> Vec<bool> {
        are_solid(query, *self, positions.iter().map(|&position| self.cell_at(position)))
    }

    fn material(&self, query: Query, position: DVec3) -> Option<MaterialId> {
        let cell = self.cell_at(position);
        let contact = Contact { cell, at: position, normal: query.space().up(position) };
        are_solid(query, *self, [cell])[0].then(|| hits(query, *self, &[contact])[0].material)
    }

    fn raycast(&self, query: Query, from: DVec3, direction: DVec3, reach: f64) -> Option<Hit> {
        let entries = Entry::along(*self, from, direction);
        let mut entries = entries.take_while(|entry| entry.distance <= reach).take(MOST_CELLS).peekable();
        while entries.peek().is_some() {
            let batch: Vec<_> = entries.by_ref().take(RAY_BATCH).collect();
            let solid = are_solid(query, *self, batch.iter().map(|entry| entry.cell));
            if let Some(first) = solid.iter().position(|&is_solid| is_solid) {
                let Entry { cell, distance, normal } = batch[first];
                return hits(query, *self, &[Contact { cell, at: from + direction * distance, normal }]).pop();
            }
        }
        None
    }

    fn sample_spots<'s>(&self, spots: &'s [Spot]) -> Cow<'s, [Spot]> {
        let cells = Cells::Prisms(*self);
        spots.iter().map(|&spot| Spot { altitude: cells.sample_altitude(spot.altitude), ..spot }).collect()
    }

    /// A whole metre reads the cell above it. So the face between a bracket's two cells is at its upper end.
    fn crossing_altitudes(&self, _: &ColumnCasts, brackets: &[(usize, Bracket)]) -> Vec<f64> {
        brackets.iter().map(|(_, bracket)| bracket.start()).collect()
    }

    fn hits(&self, casts: &ColumnCasts, crossings: &[Crossing]) -> Vec<Hit> {
        let contact = |crossing: &Crossing| {
            let at = casts.position(crossing.spot);
            let normal = casts.query.space().up(at) * if crossing.is_floor { 1.0 } else { -1.0 };
            Contact { cell: self.cell_at(at - normal / 2.0), at, normal }
        };
        hits(casts.query, *self, &crossings.iter().map(contact).collect::<Vec<_>>())
    }

    /// Casts a level ray at the wall from a metre in front of it, and takes the side of a prism if that faces it.
    fn snap_to_wall(&self, query: Query, hit: Hit) -> Option<Hit> {
        let out = hit.normal.as_dvec3().reject_from(hit.at).try_normalize()?;
        let side = self.raycast(query, hit.at + out, -out, 2.0)?;
        (side.normal.as_dvec3().dot(out) > 0.1).then_some(side)
    }

    fn conditions(&self, query: Query, position: DVec3) -> Conditions {
        let cell = self.cell_at(position);
        let columns = HexColumns::with_neighbours(query.terrain.program(), *self, [cell.column].into_iter());
        columns.paint(query, &[Spot { column: 0, altitude: self.point(cell).altitude }], 1.0).1
    }

    fn inside(&self, hit: &Hit) -> DVec3 {
        hit.at - hit.normal.as_dvec3() * SKIN
    }

    fn is_ground(&self, density: f32) -> bool {
        density > 0.0
    }
}

fn are_solid(query: Query, grid: HexGrid, cells: impl IntoIterator<Item = Cell>) -> Vec<bool> {
    let points: Vec<_> = cells.into_iter().map(|cell| grid.point(cell)).collect();
    let mut densities = query.terrain.program().lone_density.sample(&points).swap_remove(0);
    query.apply_edits(&mut densities, |index| query.space().position(points[index]));
    densities.into_iter().map(|density| density > 0.0).collect()
}

/// A hit has the normal of its face, but the slope of the land.
fn hits(query: Query, grid: HexGrid, contacts: &[Contact]) -> Vec<Hit> {
    if contacts.is_empty() {
        return Vec::new();
    }
    let program = query.terrain.program();
    let hex_columns = HexColumns::with_neighbours(program, grid, contacts.iter().map(|contact| contact.cell.column));
    let spot = |(column, contact): (usize, &Contact)| Spot { column, altitude: f64::from(contact.cell.layer) + 0.5 };
    let spots: Vec<_> = contacts.iter().enumerate().map(spot).collect();
    let (surface_samples, conditions) = hex_columns.paint(query, &spots, 1.0);
    let biomes = hex_columns.columns.sample(Volume::Biome, &spots);
    let hit = |(index, &Contact { at, normal, .. }): (usize, &Contact)| Hit {
        at,
        // Rounded to a micrometre, so that a top at a whole metre reports a whole number.
        altitude: ((at.length() - grid.radius) * 1e6).round() / 1e6,
        normal: normal.as_vec3(),
        slope: conditions.slope[index],
        material: surface_samples[index].material,
        biome: (biomes[index] >= 0.0).then_some(biomes[index] as usize),
    };
    contacts.iter().enumerate().map(hit).collect()
}

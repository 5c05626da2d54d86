//! The room that a model takes up, so that a body can pass under a tree's crown and walk over a bridge.

use crate::blueprint::Model;
use crate::grid::Lattice;
use glam::{IVec3, Vec3};
use quick_cache::sync::Cache;
use std::sync::{Arc, LazyLock};

/// The most cells along a model's longest side, and their least width in metres.
const CELLS: f32 = 64.0;
const FINEST: f32 = 0.08;

/// The most points that are sampled on a model's triangles, corners aside.
const BUDGET: f32 = 4e6;

/// A model voxelized in its own axes. A cell is solid unless a flood fill from outside reaches it.
pub struct Collider {
    /// The grid's least corner, and the side of a cell, in metres.
    corner: Vec3,
    width: f32,
    grid: Lattice,
    /// For each cell, whether the air outside the model reaches it.
    open: Vec<bool>,
}

impl Collider {
    pub fn of(model: &Model) -> Arc<Self> {
        static KNOWN: LazyLock<Cache<u128, Arc<Collider>>> = LazyLock::new(|| Cache::new(64));
        KNOWN.get(&model.fingerprint).unwrap_or_else(|| {
            let collider = Arc::new(Self::voxelize(model));
            KNOWN.insert(model.fingerprint, collider.clone());
            collider
        })
    }

    pub fn holds(&self, position: Vec3) -> bool {
        self.index(self.cell(position)).is_some_and(|index| !self.open[index])
    }

    fn voxelize(model: &Model) -> Self {
        let [least, most] = model.bounds;
        let width = ((most - least).max_element() / CELLS).max(FINEST);
        // A layer of air all round lets one flood reach every side.
        let size = ((most - least) / width).as_ivec3().clamp(IVec3::ZERO, IVec3::splat(CELLS as i32)) + 4;
        let grid = Lattice { origin: IVec3::ZERO, step: 1, size };
        let mut collider = Self { corner: least - 1.5 * width, width, grid, open: vec![false; grid.count()] };
        let surface_cells = collider.surface_cells(model);
        let mut front = vec![IVec3::ZERO];
        while let Some(cell) = front.pop() {
            for next in IVec3::AXES.into_iter().flat_map(|axis| [cell + axis, cell - axis]) {
                if let Some(index) =
                    collider.index(next).filter(|&index| !surface_cells[index] && !collider.open[index])
                {
                    collider.open[index] = true;
                    front.push(next);
                }
            }
        }
        collider
    }

    /// For each cell, whether a triangle passes through it.
    fn surface_cells(&self, model: &Model) -> Vec<bool> {
        let mut surface_cells = vec![false; self.grid.count()];
        let triangles = model.indices.as_chunks::<3>().0;
        let most_cuts = (2.0 * BUDGET / triangles.len() as f32).sqrt().min(4.0 * CELLS);
        for triangle in triangles {
            let [a, b, c] = triangle.map(|index| model.vertices[index as usize].position);
            let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
            let cuts = (2.0 * longest / self.width).min(most_cuts) as u32 + 1;
            for (along, across) in (0..=cuts).flat_map(|along| (0..=cuts - along).map(move |across| (along, across))) {
                let position = a + ((b - a) * along as f32 + (c - a) * across as f32) / cuts as f32;
                if let Some(index) = self.index(self.cell(position)) {
                    surface_cells[index] = true;
                }
            }
        }
        surface_cells
    }

    fn cell(&self, position: Vec3) -> IVec3 {
        ((position - self.corner) / self.width).floor().as_ivec3()
    }

    fn index(&self, cell: IVec3) -> Option<usize> {
        (cell.cmpge(IVec3::ZERO).all() && cell.cmplt(self.grid.size).all()).then(|| self.grid.index(cell))
    }
}

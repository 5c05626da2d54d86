//! What edits do at a single position, read from the transforms of a small brick of samples round it.

use super::index::Reach;
use super::journal::Target;
use super::memory::Memory;
use super::quad::Quad;
use super::replay::Transforms;
use super::{DensityTransform, Edits};
use crate::grid::{Cells, Lattice};
use glam::{DVec3, IVec3};
use std::sync::Arc;

/// Samples along a brick's side. Neighbours share a face, so the corners of any cell lie in one brick.
const SIDE: i32 = 8;
const SAMPLES: Lattice = Lattice { origin: IVec3::ZERO, step: 1, size: IVec3::splat(SIDE) };

#[derive(Clone)]
pub(super) struct Brick {
    /// The hash of the journal that it was last found true for.
    head: u64,
    /// `None` if no edit reaches it.
    table: Option<Arc<Table>>,
}

/// A brick's transforms, indexed by sample.
struct Table {
    transforms: Transforms,
    /// Where each sample's transform is, or past the end if it has none.
    places: [u16; (SIDE * SIDE * SIDE) as usize],
}

impl Brick {
    pub fn bytes(&self) -> usize {
        self.table.as_ref().map_or(0, |table| size_of::<Table>() + size_of_val(&*table.transforms))
    }
}

impl Table {
    fn new(transforms: Transforms) -> Self {
        let mut places = [u16::MAX; _];
        transforms.iter().zip(0..).for_each(|(&(index, _), place)| places[index as usize] = place);
        Self { transforms, places }
    }

    fn get(&self, cell: IVec3) -> Option<&DensityTransform> {
        self.transforms.get(usize::from(self.places[SAMPLES.index(cell)])).map(|(_, transform)| transform)
    }
}

impl Edits {
    /// What the edits do at one position, if any reaches it.
    ///
    /// On smooth ground, a position between whole metres blends the transforms at the corners of its cell, as the mesh
    /// does. So the player collides with what is drawn, and the cost does not grow with the number of edits.
    pub fn transform_at(&self, position: DVec3) -> Option<DensityTransform> {
        let head = self.journal.head()?;
        let around = Reach::covering(position, position);
        if !self.may_touch(Target::Ground, &around) {
            return None;
        }
        if self.cells != Cells::Smooth {
            return self.transforms_at(&[position]).first().map(|&(_, transform)| transform);
        }
        let cell = around.min.rem_euclid(IVec3::splat(SIDE - 1));
        let table = self.table(around.min - cell, head)?;
        if around.min == around.max {
            return table.get(cell).copied();
        }
        let mut quads = [Quad::NONE; 2];
        for corner in 0..8 {
            if let Some(&transform) = table.get(cell + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2)) {
                quads[corner as usize / 4].set(corner as usize % 4, transform);
            }
        }
        Quad::blend(&quads, position - around.min.as_dvec3())
    }

    fn table(&self, origin: IVec3, head: u64) -> Option<Arc<Table>> {
        let stale = match self.memory.get::<Brick>(Memory::brick(origin)) {
            Some(brick) if brick.head == head => return brick.table,
            brick => brick.and_then(|brick| brick.table),
        };
        let transforms = self.transforms(&Lattice { origin, ..SAMPLES });
        let unchanged = stale.filter(|table| Arc::ptr_eq(&table.transforms, &transforms));
        let table = unchanged.or_else(|| (!transforms.is_empty()).then(|| Arc::new(Table::new(transforms))));
        self.memory.insert(Memory::brick(origin), Brick { head, table: table.clone() });
        table
    }
}

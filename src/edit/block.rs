//! What edits do at a single position, read from the folds of a small block of samples round it.

use super::fold::corners;
use super::index::Reach;
use super::journal::Target;
use super::replay::Folds;
use super::{Edits, Fold};
use crate::grid::{Lattice, Space};
use glam::{DVec3, IVec3};
use std::sync::Arc;

/// Samples along a block's side. Neighbours share a face, so the corners of any cell lie in one block.
const SIDE: i32 = 8;
const SAMPLES: Lattice = Lattice { origin: IVec3::ZERO, step: 1, size: IVec3::splat(SIDE) };

#[derive(Clone)]
pub(super) struct Block {
    /// The hash of the journal that it was last found true for.
    head: u64,
    /// `None` if no edit reaches it.
    table: Option<Arc<Table>>,
}

/// Folds that are found with no search.
struct Table {
    folds: Folds,
    /// Where each sample's fold is, or past the end if it has none.
    places: [u16; (SIDE * SIDE * SIDE) as usize],
}

impl Block {
    pub fn bytes(&self) -> usize {
        self.table.as_ref().map_or(0, |table| size_of::<Table>() + size_of_val(&*table.folds))
    }
}

impl Table {
    fn new(folds: Folds) -> Self {
        let mut places = [u16::MAX; _];
        folds.iter().zip(0..).for_each(|(&(index, _), place)| places[index as usize] = place);
        Self { folds, places }
    }

    fn get(&self, cell: IVec3) -> Option<&Fold> {
        self.folds.get(usize::from(self.places[SAMPLES.index(cell)])).map(|(_, fold)| fold)
    }
}

impl Edits {
    /// What the edits do at one position, if any reaches it.
    ///
    /// In a flat world, a position between whole metres blends the folds round it, as the mesh does. So what is felt is
    /// what is seen, and the cost does not grow with the number of edits.
    pub fn fold_at(&self, position: DVec3) -> Option<Fold> {
        let (head, around) = (self.journal.head()?, Reach::covering(position, position));
        if !self.may_touch(Target::Ground, &around) {
            return None;
        }
        if self.space != Space::Flat {
            return self.folds_at(&[position]).first().map(|&(_, fold)| fold);
        }
        let cell = around.min.rem_euclid(IVec3::splat(SIDE - 1));
        let table = self.table(around.min - cell, head)?;
        if around.min == around.max {
            return table.get(cell).copied();
        }
        let (mut folds, mut reached) = ([(Fold::NONE, 0.0); 8], false);
        for (slot, (corner, weight)) in folds.iter_mut().zip(corners((position - around.min.as_dvec3()).as_vec3())) {
            let fold = table.get(cell + corner);
            reached |= fold.is_some() && weight > 0.0;
            *slot = (*fold.unwrap_or(&Fold::NONE), weight);
        }
        reached.then(|| Fold::blend(folds))
    }

    fn table(&self, origin: IVec3, head: u64) -> Option<Arc<Table>> {
        let stale = match self.memory.blocks.get(&origin) {
            Some(block) if block.head == head => return block.table,
            block => block.and_then(|block| block.table),
        };
        let folds = self.folds(&Lattice { origin, ..SAMPLES });
        let unchanged = stale.filter(|table| Arc::ptr_eq(&table.folds, &folds));
        let table = unchanged.or_else(|| (!folds.is_empty()).then(|| Arc::new(Table::new(folds))));
        self.memory.blocks.insert(origin, Block { head, table: table.clone() });
        table
    }
}

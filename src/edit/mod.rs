//! The player's changes, as operations at absolute positions that replay over any terrain.
//!
//! [`Edits`] is a list of them that answers what they do at a place. A [`History`] adds steps to undo and redo.
//!
//! Digging and building are CSG on the density: a `min` or `max` with the brush's signed distance field (SDF). Any
//! number of edits at one sample compose into one [`DensityTransform`], which does not depend on the terrain.

mod blur_grid;
mod brick;
mod brush;
mod buffer;
mod bytes;
mod clearing;
mod columns;
mod flooding;
mod history;
mod index;
mod journal;
mod memory;
mod operation;
mod placed;
mod quad;
mod replay;
mod samples;
mod stamp;
mod stroke;
#[cfg(test)]
pub mod tests;
mod transform;

pub use brush::{Brush, Shape, upright};
pub use bytes::Decoder;
pub use clearing::{Clearing, Stem};
pub use columns::ColumnEdits;
pub use history::History;
pub use operation::{Edit, EditError, Placement};
pub use transform::DensityTransform;

use crate::grid::{Cells, Space};
use crate::region::Store;
use blur_grid::BlurGrid;
use index::Reach;
use journal::{Entry, Journal, Role, Target};
use memory::Memory;
use operation::position;
use rustc_hash::FxHashMap;
use std::{fmt, sync::Arc};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The edits so far, on one shape of world. It is cheap to clone, and a clone never sees later edits.
#[derive(Clone)]
pub struct Edits {
    space: Space,
    cells: Cells,
    journal: Journal,
    /// For each [`Target`], a box round its entries, the undone ones too.
    extents: [Reach; 4],
    /// The same for the entries that let water in.
    flooding_extent: Reach,
    /// For each model, the greatest size at which it was placed, by undone entries too.
    largest_sizes: Arc<FxHashMap<Arc<str>, f32>>,
    materials: Arc<Vec<Arc<str>>>,
    /// For each material, the number of the first entry that uses it.
    first_uses: Arc<Vec<usize>>,
    memory: Memory,
    stamps: Arc<stamp::Stamps>,
}

impl Default for Edits {
    fn default() -> Self {
        Self::new(Space::Flat)
    }
}

impl fmt::Debug for Edits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} edits on {:?}", self.len(), self.space)
    }
}

impl PartialEq for Edits {
    fn eq(&self, other: &Self) -> bool {
        self.space == other.space && self.journal.head() == other.journal.head()
    }
}

impl Edits {
    /// The most edits that one shape of a world can have.
    pub const MOST: usize = 4_000_000;
    /// The most materials that they can use, those of mods that are gone included.
    pub const MOST_MATERIALS: usize = 16_384;

    pub fn new(space: Space) -> Self {
        let (journal, materials, first_uses, memory, stamps) = Default::default();
        Self {
            space,
            cells: Cells::of(space),
            journal,
            extents: [Reach::EMPTY; 4],
            flooding_extent: Reach::EMPTY,
            largest_sizes: Arc::default(),
            materials,
            first_uses,
            memory,
            stamps,
        }
    }

    /// The same edits, keeping what they work out in this store and not in one of their own.
    pub fn with_store(self, store: &Arc<Store>) -> Self {
        Self { memory: Memory(store.clone()), ..self }
    }

    pub fn space(&self) -> Space {
        self.space
    }

    pub fn len(&self) -> usize {
        self.journal.len
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A hash of all the edits, or 0 for none.
    pub fn fingerprint(&self) -> u64 {
        self.journal.head().unwrap_or(0)
    }

    /// The full names of the materials that edits use.
    pub fn materials(&self) -> &[Arc<str>] {
        &self.materials[..self.first_uses.partition_point(|&number| number < self.len())]
    }

    /// Tells whether the object with an id, scattered or placed, was taken away.
    pub fn removals(&self) -> impl Fn(u64) -> bool {
        self.journal.removals()
    }

    /// How many edits at the start the two have in common.
    pub fn shared_with(&self, other: &Self) -> usize {
        self.journal.shared_with(&other.journal)
    }

    /// The edits from number `first` on.
    pub fn since(&self, first: usize) -> impl Iterator<Item = &Edit> {
        self.journal.since(first).map(|entry| &entry.edit)
    }

    fn push(&mut self, edit: Edit, role: Role) -> Result<(), EditError> {
        if self.len() >= Self::MOST {
            return Err(EditError::TooMany);
        }
        let mut encoded = Vec::with_capacity(96);
        bytes::write(&edit, role, &mut encoded);
        let start = self.space.to_number().to_bits();
        let hash = xxh3_64_with_seed(&encoded, self.journal.head().unwrap_or(start)).max(1);
        let (target, reach) = match edit {
            Edit::Place(..) => (Target::Placed, edit.reach(self.space)),
            Edit::Remove(id, at) if self.has_placed(id, at) => (Target::Placed, Reach::covering(at, at)),
            Edit::Remove(..) => (Target::Scattered, edit.reach(self.space)),
            Edit::Memo(_) => (Target::Nothing, Reach::EMPTY),
            _ => (Target::Ground, edit.reach(self.space)),
        };
        if let Edit::Place(_, Placement { model, size, .. }) = &edit
            && self.largest_size(model) < Some(*size)
        {
            Arc::make_mut(&mut self.largest_sizes).insert(model.clone(), *size);
        }
        let material = self.enrol(edit.material())?;
        if edit.flooding_brush().is_some() {
            self.flooding_extent = self.flooding_extent.union(reach);
        }
        let entry = Entry { edit, target, reach, material, role, hash };
        let extent = &mut self.extents[target as usize];
        *extent = extent.union(reach);
        self.journal.push(entry);
        Ok(())
    }

    /// The index of the next entry's material. Cached transforms hold such indices, so those must depend only on the
    /// entries in force, and not on any that were undone.
    fn enrol(&mut self, name: Option<&Arc<str>>) -> Result<Option<u16>, EditError> {
        let in_use = self.materials().len();
        if in_use < self.materials.len() {
            Arc::make_mut(&mut self.materials).truncate(in_use);
            Arc::make_mut(&mut self.first_uses).truncate(in_use);
        }
        let Some(name) = name else { return Ok(None) };
        let index = self.materials.iter().position(|known| known == name).unwrap_or(in_use);
        if index == Self::MOST_MATERIALS {
            return Err(EditError::TooManyMaterials);
        }
        if index == in_use {
            Arc::make_mut(&mut self.materials).push(name.clone());
            Arc::make_mut(&mut self.first_uses).push(self.journal.len);
        }
        Ok(Some(index as u16))
    }

    fn may_touch(&self, target: Target, area: &Reach) -> bool {
        self.extents[target as usize].touches(area)
    }

    fn touching(&self, target: Target, area: Reach) -> impl Iterator<Item = (usize, &Entry)> {
        self.may_touch(target, &area).then(|| self.journal.touching(target, area)).into_iter().flatten()
    }
}

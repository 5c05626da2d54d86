//! A snapshot's voxels, water and objects, and questions about single places.

mod bracket;
mod cache;
mod cast;
mod cells;
mod columns;
mod daylight;
mod edited;
mod generate;
mod hit;
mod paint;
mod prisms;
mod probe;
mod program;
mod prune;
mod query;
mod sampler;
mod scatter;
mod smooth;
mod spawn;
mod surroundings;
#[cfg(test)]
pub mod tests;
mod tint;
mod voxels;
mod warnings;
mod water;

pub use cast::ColumnCasts;
pub use columns::{Columns, Spot};
pub use hit::Hit;
pub use prisms::{HexColumns, Run, Runs, Slab, skyline, uncovered};
pub use probe::{Outcome, Probe, Reading};
pub use program::Program;
pub use query::Query;
pub use scatter::Plot;
pub use voxels::{Samples, SurfaceSample, Voxels};
pub use water::WaterColumns;

use crate::blueprint::{Blueprint, MaterialId, Model};
use crate::edit::Edits;
use crate::grid::{Cells, ChunkKey, Space};
use cache::Generated;
use glam::{DVec3, Quat};
use scatter::Scatterer;
use std::sync::{Arc, atomic::AtomicU64};
use tint::Tints;

/// A blueprint with the edits so far. All that it answers is a pure function of those two and a position.
///
/// Share it between threads in an `Arc`. Its caches are bounded.
pub struct Terrain {
    blueprint: Arc<Blueprint>,
    cells: Cells,
    edits: Edits,
    /// What each of the edits' materials is in this blueprint.
    edit_materials: Vec<MaterialId>,
    generated: Arc<Generated>,
    tints: Arc<Tints>,
    scatterer: Arc<Scatterer>,
    chunks_generated: Arc<AtomicU64>,
}

/// A model standing in the world.
#[derive(Clone, Debug)]
pub struct Object {
    /// What edits know it by. A scattered object keeps its own while its rule keeps its name and spacing.
    pub id: u64,
    /// The full name of its scatter rule, unless a player placed it.
    pub rule: Option<Arc<str>>,
    pub model: Arc<Model>,
    /// Where the model's origin is.
    pub at: DVec3,
    /// The whole turn from the model's axes to the world's, yaw included.
    pub rotation: Quat,
    pub size: f32,
    /// In degrees.
    pub yaw: f32,
    pub sway: f32,
    pub solid: bool,
    /// The draw distance, in metres.
    pub view: f32,
}

impl Terrain {
    pub fn new(blueprint: Arc<Blueprint>, edits: Edits) -> Self {
        Self::after(None, blueprint, edits)
    }

    /// The terrain after a reload or an edit. It shares whatever work still holds.
    pub fn successor(&self, blueprint: Arc<Blueprint>, edits: Edits) -> Self {
        Self::after(Some(self), blueprint, edits)
    }

    fn after(old: Option<&Self>, blueprint: Arc<Blueprint>, edits: Edits) -> Self {
        let same_blueprint = old.filter(|old| Arc::ptr_eq(&old.blueprint, &blueprint));
        let same_ground = old.filter(|old| Program::is_shared(&old.blueprint, &blueprint));
        let material = |(index, name): (_, &Arc<str>)| blueprint.material(name).unwrap_or(MaterialId::missing(index));
        Self {
            edit_materials: edits.materials().iter().enumerate().map(material).collect(),
            generated: same_ground
                .map_or_else(|| Arc::new(Generated::new(Program::new(&blueprint))), |old| old.generated.clone()),
            tints: same_blueprint.map_or_else(|| Arc::new(Tints::new(&blueprint)), |old| old.tints.clone()),
            scatterer: same_blueprint.map_or_else(|| Arc::new(Scatterer::new(&blueprint)), |old| old.scatterer.clone()),
            chunks_generated: old.map(|old| old.chunks_generated.clone()).unwrap_or_default(),
            cells: Cells::of(blueprint.world.space),
            blueprint,
            edits,
        }
    }

    pub fn blueprint(&self) -> &Arc<Blueprint> {
        &self.blueprint
    }

    pub fn edits(&self) -> &Edits {
        &self.edits
    }

    pub fn space(&self) -> Space {
        self.blueprint.world.space
    }

    pub fn cells(&self) -> Cells {
        self.cells
    }

    /// For questions about single places, edits included.
    pub fn query(&self) -> Query<'_> {
        Query::new(self)
    }

    pub fn program(&self) -> &Program {
        &self.generated.program
    }

    /// A material's full name. One that only edits still know keeps the name that they have for it.
    pub fn material_name(&self, material: MaterialId) -> &str {
        match material.missing_index() {
            Some(index) => self.edits.materials().get(index).map_or("missing", |name| name),
            None => self.blueprint.materials.get(usize::from(material.0)).map_or("missing", |material| &material.name),
        }
    }

    /// Whether a chunk could have anything to draw. It is far cheaper than generating it, but samples its columns.
    pub fn may_have_surface(&self, key: ChunkKey) -> bool {
        self.may_have_ground(key) || self.may_have_water(key)
    }
}

//! A snapshot's voxels, water and objects, and questions about single places.

mod bracket;
mod cast;
mod cells;
mod collider;
mod columns;
mod current;
mod daylight;
mod detail;
mod downstream;
mod dyes;
mod edited;
mod flood;
mod generate;
mod generator;
mod given_position;
mod hit;
mod levels;
mod local_program;
mod paint;
mod places;
mod prisms;
mod probe;
mod program;
mod prune;
mod query;
mod sampler;
mod scatter;
mod site_report;
mod skin;
mod smooth;
mod spawn;
mod surroundings;
#[cfg(test)]
pub mod tests;
mod tint;
mod travel;
#[cfg(test)]
pub mod travel_tests;
mod viewpoint;
mod voxels;
mod warnings;
mod water;

pub use cast::ColumnCasts;
pub use collider::{Collider, Stance, Support};
pub use columns::{Columns, Spot};
pub use detail::{DetailTile, Texel};
#[cfg(test)]
pub use downstream::RiverPoint;
#[cfg(test)]
pub use flood::tests as flood_tests;
pub use flood::{COARSEST_FLOODED, FloodMap, FloodRun};
pub use generator::Generator;
pub use given_position::{GivenPosition, PositionError};
pub use hit::Hit;
pub use levels::COARSE_MAP;
pub use paint::Painter;
pub use prisms::{HexColumns, Run, Runs, Slab, skyline, uncovered};
pub use probe::{Outcome, Overruled, Probe, Reading};
pub use program::{Program, Volume};
pub use query::Query;
pub use scatter::{Group, ObjectHit, Plot, Scatterer, thin_crowds};
pub use site_report::{Neighbour, SiteReport};
pub use spawn::Start;
pub use travel::{Destination, Landing, NoneWithin};
pub use voxels::{Samples, SurfaceSample, Voxels};
pub use water::WaterColumns;

use crate::blueprint::{Blueprint, MaterialId, Model};
use crate::cancel::Cancel;
use crate::edit::Edits;
use crate::field::Coarsening;
use crate::grid::{Cells, Space};
use crate::region::{Fingerprint, Store};
use dyes::Dyes;
use glam::{DVec3, Quat};
use levels::Levels;
use scatter::{Rule, StemReach};
use std::sync::Arc;
use tint::Tints;

/// A blueprint with the edits so far. All that it answers is a pure function of those two and a position.
///
/// Share it between threads in an `Arc`. What it computes over areas is kept in its blueprint's store.
#[derive(Clone)]
pub struct Terrain {
    blueprint: Arc<Blueprint>,
    cells: Cells,
    edits: Edits,
    /// What each of the edits' materials is in this blueprint.
    edit_materials: Vec<MaterialId>,
    program: Arc<Program>,
    tints: Arc<Tints>,
    dyes: Arc<Dyes>,
    rules: Arc<[Rule]>,
    /// The same for each of the blueprint's creatures.
    habitats: Arc<[Rule]>,
    /// The full names of the rules whose objects no piece gets. Other rules still avoid them.
    skipped: Arc<[Arc<str>]>,
    stem_reach: StemReach,
    /// Whether its pieces leave placed objects to pieces of their own.
    is_for_view: bool,
    has_coarse_maps: bool,
    has_detail_map: bool,
    levels: Levels,
    superseded: Cancel,
}

/// A model standing in the world.
#[derive(Clone, Debug)]
pub struct Object {
    /// What edits know it by. A scattered object keeps its own while its rule keeps its name and spacing.
    pub id: u64,
    /// The full name of its scatter, structure, road or `loam.place`, unless a player placed it.
    pub rule: Option<Arc<str>>,
    /// Already [dyed](Terrain::dyed).
    pub model: Arc<Model>,
    /// The full name of the material whose colour it takes.
    pub material: Option<Arc<str>>,
    /// Where the model's origin is.
    pub at: DVec3,
    /// The whole turn from the model's axes to the world's, yaw included.
    pub rotation: Quat,
    pub size: f32,
    /// In degrees.
    pub yaw: f32,
    pub sway: f32,
    pub solid: bool,
    /// Whether it keeps the sky's light from what it encloses. What is built does, and what is scattered does not.
    pub shelters: bool,
    /// The draw distance, in metres.
    pub view: f32,
}

impl Terrain {
    pub fn new(blueprint: Arc<Blueprint>, edits: Edits) -> Self {
        let program = Arc::new(Program::new(&blueprint, Arc::new(Coarsening::new(0))));
        let [rules, habitats] = Rule::all(&blueprint, &program);
        Self {
            cells: Cells::of(blueprint.world.space),
            edit_materials: edit_materials(&blueprint, &edits),
            edits: edits.with_store(&blueprint.store),
            tints: Arc::new(Tints::new(&blueprint)),
            dyes: Arc::default(),
            stem_reach: StemReach::of(&rules),
            rules,
            habitats,
            skipped: Arc::default(),
            is_for_view: false,
            has_coarse_maps: false,
            has_detail_map: false,
            levels: Levels::default(),
            superseded: Cancel::default(),
            program,
            blueprint,
        }
    }

    /// The same world with other edits.
    pub fn with_edits(&self, edits: Edits) -> Self {
        Self {
            edit_materials: edit_materials(&self.blueprint, &edits),
            edits: edits.with_store(&self.blueprint.store),
            ..self.clone()
        }
    }

    /// The same world, whose pieces lack the objects of the scatters, structures and roads with these full names.
    pub fn without_scatters(&self, names: &[&str]) -> Self {
        Self { skipped: names.iter().map(|&name| name.into()).collect(), ..self.clone() }
    }

    /// A hash of all that decides its ground, its water and where its objects stand. Colours and models are no part of it.
    pub fn fingerprint(&self) -> u128 {
        let hash = Fingerprint::new("terrain", self.space());
        let hash = hash.with((self.program.fingerprints.columns, self.edits.fingerprint(), &self.skipped));
        let built = &self.blueprint.built;
        let bridges: Vec<_> = built.roads.iter().map(|road| (&road.name, road.bridge)).collect();
        let hash = hash.with((format!("{:?}", built.landmarks), bridges));
        let add = |hash: Fingerprint, (_, rule): (usize, &Rule)| {
            let models: Vec<_> = rule.models.iter().map(|model| &model.name).collect();
            hash.with((&rule.spec.name, rule.fingerprint, models))
        };
        self.scatterer().shown_rules().fold(hash, add).finish()
    }

    /// A hash of all that decides its ground and its water, edits aside.
    pub fn ground_fingerprint(&self) -> u128 {
        let fingerprints = &self.program.fingerprints;
        Fingerprint::new("ground", self.space()).with((fingerprints.densities, fingerprints.water)).finish()
    }

    /// In a live world, this is raised once a later load has taken the blueprint's place. Run long work under it.
    pub fn superseded(&self) -> &Cancel {
        &self.superseded
    }

    /// Does some work, unless [`Terrain::superseded`] or the flag that this thread runs under stops it first.
    pub fn until_superseded(&self, work: impl FnOnce()) {
        _ = Cancel::current().or(&self.superseded).run(work);
    }

    pub fn store(&self) -> &Store {
        &self.blueprint.store
    }

    pub fn blueprint(&self) -> &Arc<Blueprint> {
        &self.blueprint
    }

    pub fn edits(&self) -> &Edits {
        &self.edits
    }

    /// The materials that edits have used.
    pub fn edit_materials(&self) -> &[MaterialId] {
        &self.edit_materials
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

    pub fn generator(&self) -> Generator<'_> {
        Generator { terrain: self }
    }

    pub fn painter(&self) -> Painter<'_> {
        Painter { terrain: self }
    }

    pub fn scatterer(&self) -> Scatterer<'_> {
        Scatterer { terrain: self }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// A material's full name. One that only edits still know keeps the name that they have for it.
    pub fn material_name(&self, material: MaterialId) -> &str {
        match material.missing_index() {
            Some(index) => self.edits.materials().get(index).map_or("missing", |name| name),
            None => self.blueprint.materials.get(usize::from(material.0)).map_or("missing", |material| &material.name),
        }
    }
}

/// What each of the edits' materials is in a blueprint.
fn edit_materials(blueprint: &Blueprint, edits: &Edits) -> Vec<MaterialId> {
    let material = |(index, name): (_, &Arc<str>)| blueprint.material(name).unwrap_or(MaterialId::missing(index));
    edits.materials().iter().enumerate().map(material).collect()
}

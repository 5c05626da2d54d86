//! What the mods declared, checked and lowered to fields. A [`Blueprint`] is plain, immutable data.
//!
//! While the mods run, their definitions collect in a [`registry`], each checked against the [`schema`] of its kind.
//! Lowering then resolves names and builds the fields. Each kind has its keys and its lowering in a module of
//! [`kinds`].

mod clearance;
mod dye;
pub mod kinds;
mod lint;
mod lower;
mod material;
mod model;
mod names;
mod outline;
mod places;
pub mod registry;
mod ring;
pub mod schema;
mod shoreline;
mod water;
mod world;

pub use clearance::{Clearance, Clearances, HinderedLayer};
pub use dye::Dye;
pub use kinds::setting::{Setting, SettingValue};
pub use kinds::{Avoid, Biome, Distribution, Facing, Homes, Kind, Locomotion, Scatter, Species};
pub use lint::Lint;
pub use lower::LoweringOptions;
pub use material::{Color, Material, MaterialId, Tint, linear, srgb};
#[cfg(test)]
pub use model::tests::specimens;
pub use model::{
    Appearance, Gait, JointWeights, LimbKind, Model, ModelId, ModelVertex, NightLight, Part, PartShape, Playing, Poser,
    Rig, SkinnedMesh, Submesh, Texture, WrappingMode,
};
pub use names::{BASE, Names, label, split_name};
pub use outline::{Definition, Effect};
pub use places::{Built, Catalogue, Landmark, Plan, RoadKind};
pub use ring::{
    Course, Flow, FlowingRiver, LevelRiver, Path, PathSpec, Ring, RingLine, RingSpec, Rings, River, RiverCrossing,
    RiverSpec, Source, Stream, StreamSpec,
};
use shoreline::Shoreline;
pub use water::{LakeSpec, Lakes, Water};
pub use world::{Sky, Weather, WeatherKeys, WorldConfig, WorldKeys, WorldShape};

use crate::field::{Field, Graph};
use crate::region::Store;
use crate::source::{Place, Report};
use std::{collections::BTreeMap, sync::Arc};

/// A world as its mods describe it.
#[derive(Debug)]
pub struct Blueprint {
    pub seed: u64,
    pub world: WorldConfig,
    pub graph: Graph,
    /// Where its maps and its terrains keep what they compute. No result depends on what that holds.
    pub store: Arc<Store>,
    /// The height after all height passes, in metres.
    pub ground: Field,
    /// Positive inside the ground, and already cut to the world's altitude range. Edits aside.
    pub density: Field,
    /// The density without carve layers. It is the very same field as `density` if nothing carves.
    pub depth: Field,
    /// The [`MaterialId`] that solid ground has, as a number. It reads density, depth and slope as
    /// [`Given`](crate::field::Given) fields.
    pub paint: Field,
    /// The materials that `paint` can give, some more than once.
    pub painted: Vec<MaterialId>,
    /// The index in `biomes` of the heaviest one, or -1 where all weigh nothing.
    pub biome: Field,
    /// By full name, with the engine's under `ground`, `density`, `depth` and `slope`.
    pub fields: BTreeMap<String, Field>,
    /// Indexed by [`MaterialId`].
    pub materials: Vec<Material>,
    pub biomes: Vec<Biome>,
    pub waters: Vec<Water>,
    pub ring_lines: Vec<RingLine>,
    /// The rivers with `drains` or `through`.
    pub flowing_rivers: Vec<FlowingRiver>,
    /// The other rivers.
    pub level_rivers: Vec<LevelRiver>,
    /// Structures, roads and single models.
    pub built: Built,
    /// Indexed by [`ModelId`].
    pub models: Vec<Arc<Model>>,
    pub scatters: Vec<Scatter>,
    pub creatures: Vec<Species>,
    /// In a world whose rings keep volume layers away.
    pub clearances: Option<Clearances>,
    /// Every definition, in the order that they apply.
    pub outline: Vec<Definition>,
    /// Where each name stands in `outline`.
    pub names: Names,
    /// The line of Lua that each of the graph's tags stands for. Tag 0 is the engine's own work.
    pub lines: Vec<Option<Place>>,
}

impl Blueprint {
    /// Whether the height alone tells where the ground is, since no volume layer applies and no plan fills or carves.
    pub fn is_heightfield(&self) -> bool {
        let has_volume = self.outline.iter().any(|it| matches!(it.effect, Effect::Density { .. }));
        self.world.ground && !has_volume && !self.built.has_solids
    }

    /// The definition that a bare or full name means to the mod `from`.
    pub fn definition(&self, kind: Kind, name: &str, from: &str) -> Result<&Definition, Report> {
        Ok(&self.outline[self.names.resolve(&[kind], name, from)?])
    }

    /// The same among those that objects take their `rule` from: scatters, and any structures, roads and places.
    pub fn source_of_objects(&self, name: &str) -> Result<&Definition, Report> {
        let mut kinds = vec![Kind::Scatter, Kind::Structure, Kind::Road, Kind::Place];
        kinds.retain(|&kind| kind == Kind::Scatter || self.outline.iter().any(|it| it.kind == kind));
        Ok(&self.outline[self.names.resolve(&kinds, name, "")?])
    }

    /// The scatters, and then the creatures' habitats. A rule's index counts through both.
    pub fn rules(&self) -> impl Iterator<Item = &Scatter> {
        self.scatters.iter().chain(self.creatures.iter().map(|species| &species.habitat))
    }

    pub fn rule(&self, index: usize) -> &Scatter {
        self.scatters.get(index).unwrap_or_else(|| &self.creatures[index - self.scatters.len()].habitat)
    }

    /// The indices of the rules that take places all over the land: all but those of creatures with other homes.
    pub fn scattering_rules(&self) -> impl Iterator<Item = usize> {
        let creatures = self.creatures.iter().zip(self.scatters.len()..);
        let scattered = creatures.filter(|(species, _)| species.homes == Homes::Scattered);
        (0..self.scatters.len()).chain(scattered.map(|(_, index)| index))
    }

    /// The definition with exactly this full name.
    pub fn named(&self, kind: Kind, name: &str) -> Option<&Definition> {
        self.names.get(kind, name).map(|index| &self.outline[index])
    }

    /// One of the engine's fields, or a published one by its bare or full name.
    pub fn field(&self, name: &str) -> Result<Field, Report> {
        let published = || Ok(self.fields[&self.definition(Kind::Field, name, "")?.name]);
        self.fields.get(name).copied().map_or_else(published, Ok)
    }

    /// The material with this full name.
    pub fn material(&self, name: &str) -> Option<MaterialId> {
        self.materials.iter().position(|material| material.name == name).map(|index| MaterialId(index as u16))
    }
}

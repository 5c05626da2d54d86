//! From a registry to a blueprint: resolves names, puts definitions in order, and builds their fields.
//!
//! Anything may depend on anything defined later, so the work is split into [`Goal`]s that are met on demand. This
//! module has what all kinds share; each kind's own part is in its module under [`kinds`](super::kinds).

mod confinement;
mod expressions;
mod goals;
mod order;
mod passes;

pub(super) use confinement::Confinement;
pub(super) use goals::{Attempt, Goal};
pub(super) use passes::{GroundAt, HeightPass};

use super::kinds::{Works, default_material, is_eroded, is_volume};
use super::registry::{Id, Reference, Registry};
use super::{Blueprint, Built, Definition, Effect, Flow, Kind, Lakes, Lint, Names, Plan, Rings, WorldConfig};
use crate::field::{Field, Graph};
use crate::region::Store;
use crate::source::{Place, Report, SourceFile};
use order::Sequence;
use rustc_hash::FxHashMap;
use std::any::Any;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// How a registry is lowered.
pub struct LoweringOptions<'a> {
    /// Whether a definition, by its full name, is to have no effect.
    pub is_muted: &'a dyn Fn(Kind, &str) -> bool,
    /// Asked often, with the bytes that have just been set aside. Its error ends the work.
    pub spend: &'a dyn Fn(usize) -> Result<(), Report>,
    /// Gives the plan of a `loam.structure`.
    pub plan: &'a dyn Fn(Id) -> Result<Box<dyn Plan>, Report>,
    /// Where the world keeps what it computes over areas.
    pub store: &'a Arc<Store>,
}

/// A blueprint in the making.
pub(super) struct Lowering<'a> {
    pub registry: &'a Registry,
    pub options: &'a LoweringOptions<'a>,
    /// The same world with its roads, if this is the one without. The two share their models and structures.
    pub whole: Option<&'a Blueprint>,
    pub world: WorldConfig,
    /// The definitions of each kind, in the order that they apply.
    pub order: BTreeMap<Kind, Sequence>,
    /// The layers that change the height, and those that change the density.
    pub heights: Sequence,
    pub volumes: Sequence,
    /// How many of `heights`, from the first, come before erosion.
    pub eroded_heights: usize,
    /// The position, among the materials, of that of unpainted ground.
    pub default_material: Option<usize>,
    pub graph: Graph,
    met: FxHashMap<Goal, Field>,
    /// What a definition's goal has left for later goals, beside its field.
    outputs: FxHashMap<Id, Rc<dyn Any>>,
    /// What the passes of rings and of shores have left, in a world that has them.
    pub rings: Option<Rings>,
    pub lakes: Option<Lakes>,
    /// The same for the passes of structures and of roads.
    pub works: Works,
    pub built: Built,
    /// These become [`Definition::effect`] and [`Definition::tests`].
    pub effects: FxHashMap<Id, Effect>,
    pub tests: FxHashMap<Id, Vec<(&'static str, Field)>>,
    /// The line for each of the graph's tags, and the tag for each file and line.
    lines: Vec<Option<Place>>,
    tags: FxHashMap<(*const SourceFile, u32), u32>,
}

impl Registry {
    pub fn lower(&self, options: &LoweringOptions) -> Result<Blueprint, Report> {
        let mut blueprint = Lowering::new(self, options, None)?.finish()?;
        if !blueprint.built.roads.is_empty() {
            let is_muted = &|kind, name: &str| kind == Kind::Road || (options.is_muted)(kind, name);
            let roadless =
                Lowering::new(self, &LoweringOptions { is_muted, ..*options }, Some(&blueprint))?.finish()?;
            blueprint.built.roadless = Some(Arc::new(roadless));
        }
        Ok(blueprint)
    }
}

impl<'a> Lowering<'a> {
    fn new(registry: &'a Registry, options: &'a LoweringOptions, whole: Option<&'a Blueprint>) -> Result<Self, Report> {
        let arranged = Kind::ALL.into_iter().map(|kind| Ok((kind, order::arrange(registry, kind)?)));
        let order: BTreeMap<_, _> = arranged.collect::<Result<_, Report>>()?;
        let layers = order[&Kind::Layer].ids.iter().copied();
        let (volumes, mut heights): (Vec<_>, Vec<_>) = layers.partition(|&id| is_volume(&registry[id]));
        heights.sort_by_key(|&id| !is_eroded(&registry[id]));
        let world = WorldConfig::new(registry.world.clone());
        Ok(Self {
            registry,
            options,
            whole,
            graph: Graph::new(world.space),
            world,
            order,
            eroded_heights: heights.partition_point(|&id| is_eroded(&registry[id])),
            heights: Sequence::new(heights),
            volumes: Sequence::new(volumes),
            default_material: default_material(registry),
            met: FxHashMap::default(),
            outputs: FxHashMap::default(),
            rings: None,
            lakes: None,
            works: Works::default(),
            built: Built::default(),
            effects: FxHashMap::default(),
            tests: FxHashMap::default(),
            lines: vec![None],
            tags: FxHashMap::default(),
        })
    }

    fn finish(mut self) -> Result<Blueprint, Report> {
        let fields = self.published_fields()?;
        let waters = self.solve(Self::water_bodies)?;
        let (biomes, biome) = self.biomes()?;
        let (paint, painted) = self.paint()?;
        let materials = self.materials()?;
        let models = self.whole.map_or_else(|| self.models(), |whole| Ok(whole.models.clone()))?;
        let scatters = self.scatters(&models)?;
        let creatures = self.creatures(&scatters)?;
        // A definition that nothing reads is still checked, and shown by the probe.
        for kind in Kind::ALL.into_iter().filter(|kind| kind.info().lower.is_some()) {
            for id in self.active(kind) {
                self.solve(|this| this.get(Goal::Definition(id)))?;
            }
        }
        let clearances = self.solve(Self::clearances)?;
        self.check_room()?;
        self.check_unread_names()?;
        let outline = self.outline()?;
        let mut names = Names::default();
        for (index, definition) in outline.iter().enumerate() {
            names.insert(definition.kind, &definition.name, index);
        }
        Ok(Blueprint {
            seed: self.registry.seed,
            ground: fields["ground"],
            density: fields["density"],
            depth: fields["depth"],
            outline,
            names,
            waters,
            ring_lines: self.rings.as_ref().map(Rings::lines).unwrap_or_default(),
            flowing_rivers: self.rings.iter().flat_map(|rings| &rings.flow).flat_map(Flow::rivers).collect(),
            level_rivers: self.level_rivers(),
            built: Built { landmarks: self.landmarks()?, ..self.built },
            world: self.world,
            graph: self.graph,
            store: self.options.store.clone(),
            lines: self.lines,
            paint,
            painted,
            biome,
            fields,
            materials,
            biomes,
            models,
            scatters,
            creatures,
            clearances,
        })
    }

    fn outline(&self) -> Result<Vec<Definition>, Report> {
        let silenced = self.registry.silenced()?;
        let of_kind = |kind| match kind {
            Kind::Layer => [&self.heights.ids[..], &self.volumes.ids[..]].concat(),
            _ => self.ids(kind),
        };
        let define = |id: Id| {
            let declaration = &self.registry[id];
            let muted = self.is_muted(id);
            Definition {
                kind: declaration.kind,
                name: declaration.name.clone(),
                place: declaration.place.clone(),
                overrides: declaration.overrides.clone(),
                muted,
                silenced: Lint::of(declaration.kind)
                    .iter()
                    .copied()
                    .filter(|&it| silenced.contains(&(id, it)))
                    .collect(),
                tests: self.tests.get(&id).cloned().unwrap_or_default(),
                effect: self.effects.get(&id).copied().filter(|_| !muted).unwrap_or(Effect::None),
            }
        };
        Ok(Kind::ALL.into_iter().flat_map(of_kind).map(define).collect())
    }

    /// The definitions of a kind, in the order that they apply.
    pub fn ids(&self, kind: Kind) -> Vec<Id> {
        self.order[&kind].ids.clone()
    }

    /// As [`Self::ids`], without those that are muted.
    pub fn active(&self, kind: Kind) -> Vec<Id> {
        self.order[&kind].ids.iter().copied().filter(|&id| !self.is_muted(id)).collect()
    }

    pub fn is_muted(&self, id: Id) -> bool {
        let declaration = &self.registry[id];
        declaration.kind.can_mute() && (self.options.is_muted)(declaration.kind, &declaration.name)
    }

    /// The position, among its kind, of what a reference means.
    pub fn position(&self, kind: Kind, reference: &Reference) -> Result<usize, Report> {
        Ok(self.order[&kind].position(self.registry.resolve(&[kind], reference)?))
    }

    /// Tags the nodes made from now on with a line, to which the profiler charges their time.
    pub fn charge_to(&mut self, place: &Place) {
        let tag = *self.tags.entry((Arc::as_ptr(&place.file), place.line)).or_insert_with(|| {
            self.lines.push(Some(place.clone()));
            self.lines.len() as u32 - 1
        });
        self.graph.set_tag(tag);
    }

    /// Fails if the graph has outgrown its limits, or the load its time.
    fn check_room(&self) -> Result<(), Report> {
        if self.graph.is_too_deep() {
            return Err(Report::error(
                "blurs, contours, rings, lakes and sites read each other past the limit of 16 deep",
            )
            .with_fix("build this one from a field that reads fewer of the others"));
        }
        if self.graph.is_full() {
            let message = "the world's fields have passed the limit of 1,000,000 graph nodes";
            let fix = "nest fewer of them: each `warp`, `coarse` and `steepness` copies the field that it reads";
            return Err(Report::error(message).with_fix(fix));
        }
        (self.options.spend)(0)
    }

    /// Keeps what a definition's goal has made, for [`Self::output`].
    pub fn keep_output(&mut self, id: Id, output: impl Any) {
        self.outputs.insert(id, Rc::new(output));
    }

    /// What [`Goal::Definition`] kept. That goal must have been met.
    pub fn output<T: Any>(&self, id: Id) -> Rc<T> {
        self.outputs[&id].clone().downcast().expect("a definition keeps the output of its kind")
    }

    /// The same for a kind whose definitions keep outputs of several types.
    pub fn output_if<T: Any>(&self, id: Id) -> Option<Rc<T>> {
        self.outputs.get(&id)?.clone().downcast().ok()
    }

    /// The product of two masks, either of which may be absent.
    pub fn both(&mut self, first: Option<Field>, second: Option<Field>) -> Option<Field> {
        match (first, second) {
            (Some(first), Some(second)) => Some(self.graph.mul(first, second)),
            _ => first.or(second),
        }
    }
}

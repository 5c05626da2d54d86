//! From a registry to a blueprint: resolves names, puts definitions in order, and builds their fields.
//!
//! Anything may depend on anything defined later, so the work is split into [`Goal`]s that are met on demand.

mod biomes;
mod expressions;
mod goals;
mod layers;
mod materials;
mod order;
mod paints;
mod rings;
mod scatter;

use super::registry::{Engine, Id, Op, Reference, Registry, Spec};
use super::{Blueprint, Definition, Effect, Kind, Names, Path, Rings, River, Waters, WorldConfig};
use crate::field::{Field, Graph};
use crate::region::Sites;
use crate::source::{Place, Report, SourceFile};
use goals::{Goal, View};
use order::Sequence;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How a registry is lowered.
pub struct LoweringOptions<'a> {
    /// Whether a definition, by its full name, is to have no effect.
    pub is_muted: &'a dyn Fn(Kind, &str) -> bool,
    /// Asked often, with the bytes that have just been set aside. Its error ends the work.
    pub spend: &'a dyn Fn(usize) -> Result<(), Report>,
}

struct Lowering<'a> {
    registry: &'a Registry,
    options: &'a LoweringOptions<'a>,
    world: WorldConfig,
    order: BTreeMap<Kind, Sequence>,
    heights: Sequence,
    volumes: Sequence,
    default_material: Option<usize>,
    graph: Graph,
    met: FxHashMap<Goal, Field>,
    sites: FxHashMap<Id, Sites>,
    rivers: FxHashMap<Id, River>,
    paths: FxHashMap<Id, Path>,
    rings: Option<Rings>,
    waters: Option<Waters>,
    effects: FxHashMap<Id, Effect>,
    tests: FxHashMap<Id, Vec<(&'static str, Field)>>,
    lines: Vec<Option<Place>>,
    tags: FxHashMap<(*const SourceFile, u32), u32>,
}

impl Registry {
    pub fn lower(&self, options: &LoweringOptions) -> Result<Blueprint, Report> {
        Lowering::new(self, options)?.finish()
    }
}

impl<'a> Lowering<'a> {
    fn new(registry: &'a Registry, options: &'a LoweringOptions) -> Result<Self, Report> {
        let arranged = Kind::ALL.into_iter().map(|kind| Ok((kind, order::arrange(registry, kind)?)));
        let order: BTreeMap<_, _> = arranged.collect::<Result<_, Report>>()?;
        let is_volume = |id: &Id| matches!(&registry[*id].spec, Spec::Layer(keys) if keys.mode.is_volume());
        let (volumes, heights): (Vec<_>, Vec<_>) = order[&Kind::Layer].ids.iter().copied().partition(is_volume);
        let mut world = registry.world.clone();
        // The ground stops short of a globe's centre, where its columns meet.
        let deepest = (-0.9 * world.space.curvature_radius()).ceil() as f32;
        if world.altitude[0] < deepest {
            world.altitude = [deepest, world.altitude[1].max(deepest + 1.0)];
        }
        Ok(Self {
            registry,
            options,
            graph: Graph::new(world.space),
            world,
            order,
            heights: Sequence::new(heights),
            volumes: Sequence::new(volumes),
            default_material: materials::default_material(registry),
            met: FxHashMap::default(),
            sites: FxHashMap::default(),
            rivers: FxHashMap::default(),
            paths: FxHashMap::default(),
            rings: None,
            waters: None,
            effects: FxHashMap::default(),
            tests: FxHashMap::default(),
            lines: vec![None],
            tags: FxHashMap::default(),
        })
    }

    fn finish(mut self) -> Result<Blueprint, Report> {
        let fields = self.published_fields()?;
        let (biomes, biome) = self.biomes()?;
        let paint = self.paint()?;
        let materials = self.materials()?;
        let models = self.models()?;
        let scatters = self.scatters()?;
        for id in self.ids(Kind::Sites) {
            self.solve(|this| this.get(Goal::Sites(id)))?;
        }
        self.check_room()?;
        self.check_unread_names()?;
        let outline = self.outline();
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
            waters: self.waters.map(|waters| waters.bodies).unwrap_or_default(),
            world: self.world,
            graph: self.graph,
            lines: self.lines,
            paint,
            biome,
            fields,
            materials,
            biomes,
            models,
            scatters,
        })
    }

    fn published_fields(&mut self) -> Result<BTreeMap<String, Field>, Report> {
        let mut fields = BTreeMap::new();
        for engine in Engine::ALL {
            fields.insert(engine.name().into(), self.solve(|this| this.engine(engine, View::Final))?);
        }
        for id in self.ids(Kind::Field) {
            let field = self.solve(|this| this.get(Goal::Published(id, View::Final)))?;
            self.effects.insert(id, Effect::Value(field));
            fields.insert(self.registry[id].name.clone(), field);
        }
        Ok(fields)
    }

    /// A misspelt name is an error even in an expression that nothing reads.
    fn check_unread_names(&self) -> Result<(), Report> {
        for node in self.registry.nodes() {
            if let Op::Published(reference) = &node.op {
                self.published(reference)?;
            }
        }
        Ok(())
    }

    fn outline(&self) -> Vec<Definition> {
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
                tests: self.tests.get(&id).cloned().unwrap_or_default(),
                effect: self.effects.get(&id).copied().filter(|_| !muted).unwrap_or(Effect::None),
            }
        };
        Kind::ALL.into_iter().flat_map(of_kind).map(define).collect()
    }

    /// The definitions of a kind, in the order that they apply.
    fn ids(&self, kind: Kind) -> Vec<Id> {
        self.order[&kind].ids.clone()
    }

    /// The same, without those that are muted.
    fn active(&self, kind: Kind) -> Vec<Id> {
        self.order[&kind].ids.iter().copied().filter(|&id| !self.is_muted(id)).collect()
    }

    fn is_muted(&self, id: Id) -> bool {
        let declaration = &self.registry[id];
        declaration.kind.can_mute() && (self.options.is_muted)(declaration.kind, &declaration.name)
    }

    /// The position, among its kind, of what a reference means.
    fn position(&self, kind: Kind, reference: &Reference) -> Result<usize, Report> {
        Ok(self.order[&kind].position(self.registry.resolve(&[kind], reference)?))
    }

    /// Charges the nodes made from now on to a line.
    fn charge_to(&mut self, place: &Place) {
        let tag = *self.tags.entry((Arc::as_ptr(&place.file), place.line)).or_insert_with(|| {
            self.lines.push(Some(place.clone()));
            self.lines.len() as u32 - 1
        });
        self.graph.set_tag(tag);
    }

    fn check_room(&self) -> Result<(), Report> {
        if self.graph.is_too_deep() {
            return Err(Report::error("contours, rings, lakes and sites read each other past the limit of 16 deep")
                .with_fix("build this one from a field that reads fewer of the others"));
        }
        if self.graph.is_full() {
            let message = "the world's fields have passed the limit of 1,000,000 graph nodes";
            let fix = "nest fewer of them: each `warp`, `coarse` and `steepness` copies the field that it reads";
            return Err(Report::error(message).with_fix(fix));
        }
        (self.options.spend)(0)
    }

    /// The product of two masks, either of which may be absent.
    fn both(&mut self, first: Option<Field>, second: Option<Field>) -> Option<Field> {
        match (first, second) {
            (Some(first), Some(second)) => Some(self.graph.mul(first, second)),
            _ => first.or(second),
        }
    }
}

//! The objects that stand in a terrain.
//!
//! Each rule takes the points of a Poisson disk, and filters them on unedited ground, a tile at a time. So an object
//! depends on its place alone, and an edit can only take it away.

mod built;
mod cleared;
#[cfg(test)]
mod cleared_tests;
mod crowding;
mod fill;
mod filters;
mod fingerprint;
mod groups;
mod landing;
mod placed;
mod ray;
mod rows;
mod rule;
#[cfg(test)]
mod tests;
mod tile;
mod verdict;

pub(super) use cleared::StemReach;
pub use crowding::thin_crowds;
pub use groups::Group;
pub use ray::ObjectHit;
pub(super) use rule::Rule;
pub use verdict::{Refusal, Verdict};

use super::{Object, Terrain};
use crate::blueprint::{Blueprint, Kind, Lint, Model};
use crate::field::meter;
use crate::grid::{Aabb, CHUNK, WORLD_EDGE};
use crate::region::{Product, StoreKey};
use crate::source::Report;
use fill::TileObjects;
use glam::DVec3;
use rustc_hash::FxHashSet;
use std::cell::LazyCell;
use std::sync::Arc;
use tile::ScatterTile;
use xxhash_rust::xxh3::Xxh3;

/// Finds a terrain's objects. [`Terrain::scatterer`] gives one.
#[derive(Clone, Copy)]
pub struct Scatterer<'a> {
    pub(super) terrain: &'a Terrain,
}

/// A part of the world that is drawn at one level of detail.
pub struct Plot<'a> {
    pub bounds: Aabb,
    /// Its voxels are `2^level` metres wide.
    pub level: u8,
    /// Whether an object that meets the ground at a position in `bounds` is this plot's, and not a neighbour's.
    pub owns: &'a dyn Fn(DVec3) -> bool,
    /// How far to move an object that meets the true ground at a position, so that it meets the ground as drawn.
    /// None if that ground is too thin to be drawn at all.
    pub settle: &'a dyn Fn(DVec3) -> Option<DVec3>,
}

impl Plot<'_> {
    /// All that lies within some metres of an area, in full detail.
    fn round(area: &Aabb, metres: f32) -> Self {
        Self {
            bounds: tile::widened(area, f64::from(metres) + 2.0 * rule::HAIR),
            level: 0,
            owns: &|_| true,
            settle: &|_| Some(DVec3::ZERO),
        }
    }

    fn holds(&self, anchor: DVec3) -> bool {
        self.bounds.contains(anchor) && (self.owns)(anchor)
    }

    /// No eye sees a plot of this level from closer, in metres.
    fn distance(&self) -> f32 {
        if self.level == 0 { 0.0 } else { CHUNK as f32 * libm::exp2f(self.level.into()) }
    }
}

impl Scatterer<'_> {
    /// The objects whose origins lie within `radius` metres of a position, nearest first, edits included.
    pub fn objects(&self, at: DVec3, radius: f64) -> Vec<Object> {
        let mut objects = self.objects_about(&Aabb::around(at, DVec3::splat(radius)));
        objects.retain(|object| object.at.distance(at) <= radius);
        objects.sort_by(|a, b| a.at.distance_squared(at).total_cmp(&b.at.distance_squared(at)));
        objects
    }

    /// The object with this id, if a player placed it at this position and it still stands.
    pub fn placed_object(&self, id: u64, at: DVec3) -> Option<Object> {
        self.placed(&Plot::round(&Aabb::around(at, DVec3::ONE), 0.0)).into_iter().find(|object| object.id == id)
    }

    /// At least the objects whose origins lie in `area`.
    fn objects_about(&self, area: &Aabb) -> Vec<Object> {
        let mut objects = self.made_if(&Plot::round(area, 0.0), |_, _| true);
        for (index, rule) in self.terrain.rules.iter().enumerate() {
            let plot = Plot::round(area, rule.spec.sink.abs());
            objects.extend(self.scattered(index, &plot));
        }
        objects
    }

    /// At least the scattered objects in `area` of the rules whose models can reach `metres` from their origins.
    pub fn large_objects(&self, area: &Aabb, metres: f32) -> Vec<Object> {
        let rules = self.terrain.rules.iter().enumerate().filter(|(_, rule)| rule.reach >= metres);
        rules.flat_map(|(index, rule)| self.scattered(index, &Plot::round(area, rule.spec.sink.abs()))).collect()
    }

    /// The solid objects that may reach into `area`.
    pub fn solid_objects(&self, area: &Aabb) -> Vec<Object> {
        self.reaching(area, true)
    }

    /// The objects that may reach into `area`, solid or not.
    pub fn objects_reaching(&self, area: &Aabb) -> Vec<Object> {
        self.reaching(area, false)
    }

    fn reaching(&self, area: &Aabb, must_be_solid: bool) -> Vec<Object> {
        let around = |reach: f32| Plot::round(area, reach.min(Object::MAX_SOLID_REACH));
        let is_near = |at: DVec3, reach: f32| area.gap(at).length() <= f64::from(reach);
        let mut objects = self.made_if(&around(self.made_reach()), is_near);
        for (index, rule) in self.terrain.rules.iter().enumerate().filter(|(_, rule)| rule.spec.solid || !must_be_solid)
        {
            let plot = around(rule.reach + rule.spec.sink.abs());
            objects.extend(self.scattered(index, &plot));
        }
        objects.retain(|object| {
            (object.solid || !must_be_solid) && is_near(object.at, object.model.reach() * object.size)
        });
        objects
    }

    /// The objects to draw in a plot. At level 0 that is all of them. Coarser plots leave out the rules that cannot be
    /// seen from so far, use plainer models, and stand fewer and larger objects in for a crowd.
    ///
    /// Under a detail map, the canopy takes over from the farthest. A view draws [placed](Self::placed) objects apart.
    pub fn objects_of(&self, plot: &Plot) -> Vec<Object> {
        self.with_scatter(self.unscattered(plot), plot)
    }

    /// Those of a plot's objects that mods have built: the pieces of structures, the spans of bridges, and single models.
    pub fn built(&self, plot: &Plot) -> Vec<Object> {
        self.built_if(plot, &|_, _| true)
    }

    /// All the others. Finding them plans no site, unless the ground under them needs it.
    pub fn unbuilt(&self, plot: &Plot) -> Vec<Object> {
        self.with_scatter(if self.terrain.is_for_view { Vec::new() } else { self.placed(plot) }, plot)
    }

    fn with_scatter(&self, mut objects: Vec<Object>, plot: &Plot) -> Vec<Object> {
        let view_of = |rule: &Rule| if self.terrain.has_detail_map { rule.view_under_canopy() } else { rule.view };
        let views = self.shown_rules().map(|(index, rule)| (index, view_of(rule)));
        for (index, view) in views.filter(|&(_, view)| view > plot.distance()) {
            objects.extend(self.scattered(index, plot).into_iter().map(|object| Object { view, ..object }));
        }
        objects
    }

    /// Those of a plot's objects to draw that can stand where there is no ground.
    pub fn unscattered(&self, plot: &Plot) -> Vec<Object> {
        if self.terrain.is_for_view { self.built(plot) } else { self.made_if(plot, |_, _| true) }
    }

    /// What players have placed and mods have built, if it is `wanted`, given its origin and its reach in metres.
    fn made_if(&self, plot: &Plot, wanted: impl Fn(DVec3, f32) -> bool) -> Vec<Object> {
        let mut objects = self.placed_if(plot, &wanted);
        objects.extend(self.built_if(plot, &wanted));
        objects
    }

    /// None of those extends further from its origin, in metres.
    fn made_reach(&self) -> f32 {
        self.placed_reach().max(self.built_reach())
    }

    /// Every model that a piece's objects can have at full detail, in the blueprint's order and before any dye.
    ///
    /// A plan can compute a model's name, so a world that shows structures can have them all.
    pub fn models(&self) -> Vec<Arc<Model>> {
        let Blueprint { built, models, .. } = &*self.terrain.blueprint;
        let is_shown = |name: &Arc<str>| !self.terrain.skipped.contains(name);
        if built.places.iter().flat_map(|places| &places.kinds).any(|kind| !kind.is_footing && is_shown(&kind.name)) {
            return models.to_vec();
        }
        let bridges = built.roads.iter().map(|road| (&road.name, road.bridge));
        let single = built.landmarks.iter().map(|landmark| (&landmark.name, landmark.model));
        let standing = bridges.chain(single).filter(|(name, _)| is_shown(name));
        let placed = self.terrain.edits.placed(&Aabb::around(DVec3::ZERO, DVec3::splat(2.0 * WORLD_EDGE)));
        let mut used: FxHashSet<&str> = placed.iter().map(|(_, placement)| &*placement.model).collect();
        used.extend(self.shown_rules().flat_map(|(_, rule)| &rule.models).map(|model| model.name.as_str()));
        used.extend(standing.map(|(_, model)| models[model.0 as usize].name.as_str()));
        models.iter().filter(|model| used.contains(model.name.as_str())).cloned().collect()
    }

    /// The rules that are not skipped, with their indices.
    pub(super) fn shown_rules(&self) -> impl Iterator<Item = (usize, &Rule)> {
        self.terrain.rules.iter().enumerate().filter(|(_, rule)| !self.terrain.skipped.contains(&rule.spec.name))
    }

    fn scattered(&self, index: usize, plot: &Plot) -> Vec<Object> {
        let rule = &self.terrain.rules[index];
        let space = self.terrain.blueprint().world.space;
        let Some(scale) = rule.tile_scale(plot.level).filter(|_| rule.may_stand_in(space, &plot.bounds)) else {
            return Vec::new();
        };
        let is_removed = self.terrain.edits.removals();
        let models: Vec<_> =
            rule.models.iter().map(|model| rule::seen_from(model, plot.distance() / rule.spec.size[1])).collect();
        let mut objects = Vec::new();
        for tile in ScatterTile::under(space, &tile::widened(&plot.bounds, rule.slack.min(2.0 * rule::HAIR)), scale) {
            let found = self.tile(index, tile);
            if !found.anchors.is_some_and(|anchors| anchors.touches(&plot.bounds)) {
                continue;
            }
            let clearing = LazyCell::new(|| self.clearing(rule, tile, &found));
            objects.reserve(if scale <= CHUNK.ilog2() as u8 + plot.level { found.own.len() } else { 0 });
            let is_cleared = |number| clearing.as_ref().is_some_and(|clearing| clearing.has_taken(number));
            for (number, instance) in found.own.iter().enumerate() {
                if plot.holds(instance.anchor) && !is_removed(instance.id) && !is_cleared(number) {
                    objects.extend((plot.settle)(instance.anchor).map(|shift| rule.object(instance, &models, shift)));
                }
            }
        }
        objects
    }

    /// One of [`Blueprint::rules`].
    fn rule(&self, index: usize) -> &Rule {
        let Terrain { rules, habitats, .. } = self.terrain;
        rules.get(index).unwrap_or_else(|| &habitats[index - rules.len()])
    }

    fn tile(&self, index: usize, tile: ScatterTile) -> Arc<TileObjects> {
        let rule = self.rule(index);
        let fingerprint = rule.fingerprint ^ u128::from(rule.apron.to_bits());
        let key = StoreKey { product: Product::Scatter, fingerprint, level: tile.scale, tile: tile.index };
        let fill = || fill::fill(self.terrain, rule, tile);
        self.terrain.store().get_or_compute(key, || meter::charge(meter::Account::Scatter(index), fill))
    }

    /// A warning for each rule whose objects are too crowded for a view to draw them all. It samples nothing.
    pub fn crowding(&self) -> Vec<Report> {
        let blueprint = &self.terrain.blueprint;
        let warn = |rule: &Rule| {
            let warning = rule.crowding(rule.spec.share.map_or(1.0, |share| blueprint.graph.range(share).high))?;
            blueprint.warn(blueprint.named(Kind::Scatter, &rule.spec.name)?, Lint::Crowded, warning)
        };
        self.terrain.rules.iter().filter_map(warn).collect()
    }
}

impl Object {
    /// How far from its origin an object can block the player, in metres.
    pub const MAX_SOLID_REACH: f32 = 64.0;

    /// A hash of its rule, model, material, place, size and turn. Add those of several, wrapping, to combine them.
    pub fn hash(&self) -> u128 {
        let mut hash = Xxh3::new();
        for name in
            [self.rule.as_deref().unwrap_or_default(), &self.model.name].into_iter().chain(self.material.as_deref())
        {
            hash.update(name.as_bytes());
            hash.update(&[0]);
        }
        hash.update(&self.model.fingerprint.to_le_bytes());
        self.at.to_array().iter().for_each(|metres| hash.update(&metres.to_le_bytes()));
        // The last bits of a quaternion product depend on the instruction set.
        let turn = self.rotation.to_array().map(|part| (part * 256.0).round() + 0.0);
        turn.iter().chain([&self.size, &self.yaw]).for_each(|number| hash.update(&number.to_le_bytes()));
        hash.digest128()
    }
}

//! A scatter rule made ready to run: its candidates, its tapes, and how it poses an object.

use super::fingerprint;
use crate::blueprint::{Avoid, Blueprint, Distribution, Facing, Model, Scatter};
use crate::field::{Coarsening, Field, Tape, seed_from};
use crate::grid::{Aabb, CHUNK, PoissonDisk, PoissonPoint, Space};
use crate::terrain::{Hit, Object, Program};
use glam::{DVec3, Quat, Vec3};
use std::sync::{Arc, OnceLock};

/// A tile is thinned once it is over `2^7` spacings wide, and left empty past three more doublings.
const CROWDED: i32 = 7;
const MAX_THINNING: i32 = 3;
/// A row would look broken if it were thinned. So it stays whole for one doubling, and is then left out.
const MAX_ROW_THINNING: i32 = 1;

/// The most metres that a candidate moves to find a wall.
const MAX_SLACK: f64 = 16.0;

/// In metres.
pub(super) const HAIR: f64 = 1e-3;

/// What each of a candidate's random numbers decides.
#[derive(Clone, Copy)]
pub(super) enum Roll {
    Share,
    Model,
    Size,
    Yaw,
    Heading,
    Height,
    Storey,
}

impl Roll {
    /// From 0 up to 1.
    #[inline]
    pub fn of(self, candidate: &PoissonPoint) -> f32 {
        candidate.roll(self as u64)
    }
}

pub(in crate::terrain) struct Rule {
    pub spec: Scatter,
    pub seed: u64,
    pub disk: PoissonDisk,
    pub models: Vec<Arc<Model>>,
    /// The draw distance.
    pub view: f32,
    /// How far an object can extend from its origin.
    pub reach: f32,
    /// How far a candidate may move sideways to find a wall.
    pub slack: f64,
    /// Its tiles also list the objects within this many metres round them, for the rules that avoid it. A tile of one of
    /// those then reads the one tile under it. If it read the neighbours, and they theirs, a chain of 15 rules would fill
    /// 29 × 29 tiles to make one.
    pub apron: f64,
    /// Of all that decides its objects.
    pub fingerprint: u128,
    tapes: OnceLock<Tapes>,
    pub(super) coarsening: Arc<Coarsening>,
}

/// Each filter has its own, so that it runs only on the candidates that the cheaper ones left.
pub(super) struct Tapes {
    pub site: Option<Tape>,
    /// The metres beyond the edge of `along`.
    pub lined: Option<Tape>,
    pub share: Option<Tape>,
    /// Whether `where` can be read before the ground is found.
    pub share_is_surface: bool,
    /// The heaviest biome, if it is asked for and can be read before the ground is found.
    pub biome: Option<Tape>,
    /// The edge of each ring to avoid, with its index in the rule's list.
    pub rings: Vec<(usize, Tape)>,
}

/// An object that a rule has placed.
pub(super) struct ScatteredObject {
    pub id: u64,
    /// Where it meets the ground, and a hair inside: level ground can lie exactly between two plots.
    pub anchor: DVec3,
    /// The way out of the ground there.
    pub outward: Vec3,
    pub at: DVec3,
    rotation: Quat,
    pub size: f32,
    yaw: f32,
    /// An index into the rule's models.
    pub model: u32,
}

/// The draw distance for an object this many metres long: small things are many, and go early.
pub(super) fn natural_view(extent: f32) -> f32 {
    (90.0 * extent * extent.sqrt()).clamp(48.0, 8000.0)
}

/// The model or stand-in to use for an object of size 1 that is at least this many metres away.
pub(super) fn seen_from(model: &Arc<Model>, distance: f32) -> Arc<Model> {
    let steps = [20.0, 45.0].iter().filter(|&&extents| distance > extents * model.extent());
    steps.fold(model, |model, _| model.distant.as_ref().unwrap_or(model)).clone()
}

/// Turns a model by `yaw` degrees about its y, stands that along `up`, and then tilts it.
pub(super) fn turn(up: Vec3, yaw: f32, tilt: Quat) -> Quat {
    let (sin, cos) = libm::sincosf(yaw.to_radians() / 2.0);
    (tilt * Quat::from_rotation_arc(Vec3::Y, up) * Quat::from_xyzw(0.0, sin, 0.0, cos)).normalize()
}

impl Rule {
    /// A blueprint's scatters, and its creatures' habitats, each in their order.
    pub fn all(blueprint: &Blueprint, program: &Program) -> [Arc<[Self]>; 2] {
        let mut rules = Vec::new();
        for spec in blueprint.rules() {
            let rule = Self::new(blueprint, spec, program.coarsening.clone());
            rules.push(Self { fingerprint: fingerprint::of(blueprint, program, &rule, &rules), ..rule });
        }
        // A rule avoids only earlier ones, so going backwards settles its own apron before those that depend on it.
        for index in (0..rules.len()).rev() {
            let (earlier, [rule, ..]) = rules.split_at_mut(index) else { continue };
            for avoid in &rule.spec.avoid {
                if let Avoid::Scatter { rule: other, metres } = *avoid {
                    let other = &mut earlier[other];
                    let needed = rule.apron + f64::from(metres + other.spec.sink.abs()) + 2.0 * HAIR;
                    // A wider apron would cost more than the neighbours that it spares.
                    other.apron = other.apron.max(needed).min(f64::from(1 << (other.full_scale() - 1)));
                }
            }
        }
        let habitats = rules.split_off(blueprint.scatters.len());
        [rules.into(), habitats.into()]
    }

    fn new(blueprint: &Blueprint, spec: &Scatter, coarsening: Arc<Coarsening>) -> Self {
        let seed = seed_from(blueprint.seed, &spec.name);
        let disk = match spec.distribution {
            Distribution::Sites { disk, .. } => disk,
            Distribution::Spacing(spacing) => PoissonDisk::new(blueprint.world.space, spacing, seed),
        };
        let slack = match (spec.surface, spec.distribution) {
            (Facing::Walls, Distribution::Spacing(spacing)) => spacing.min(MAX_SLACK),
            (Facing::Walls, Distribution::Sites { .. }) => disk.spacing().min(0.5),
            _ => 0.0,
        };
        let models: Vec<_> = spec.models.iter().map(|id| blueprint.models[id.0 as usize].clone()).collect();
        let largest = |measure: fn(&Model) -> f32| models.iter().map(|model| measure(model)).fold(0.0, f32::max);
        let view = spec.view.unwrap_or_else(|| natural_view(largest(Model::extent) * spec.size[1]));
        let reach = largest(Model::reach) * spec.size[1];
        Self {
            spec: spec.clone(),
            seed,
            disk,
            models,
            view,
            reach,
            slack,
            apron: 0.0,
            fingerprint: 0,
            tapes: OnceLock::new(),
            coarsening,
        }
    }

    pub(super) fn tapes(&self, blueprint: &Blueprint) -> &Tapes {
        self.tapes.get_or_init(|| {
            let graph = &blueprint.graph;
            let spec = &self.spec;
            let tape = |field: Field| self.coarsening.tape(Tape::new(graph, &[field]));
            let ring = |(index, avoid): (usize, &Avoid)| match avoid {
                Avoid::Ring { edge, .. } => Some((index, tape(*edge))),
                Avoid::Scatter { .. } => None,
            };
            Tapes {
                site: if let Distribution::Sites { mask, .. } = spec.distribution { mask.map(tape) } else { None },
                lined: spec.lining.as_ref().map(|lining| tape(lining.edge)),
                share: spec.share.map(tape),
                share_is_surface: spec.share.is_some_and(|share| graph.is_surface(share)),
                biome: (!spec.biomes.is_empty() && graph.is_surface(blueprint.biome)).then(|| tape(blueprint.biome)),
                rings: spec.avoid.iter().enumerate().filter_map(ring).collect(),
            }
        })
    }

    /// The draw distance where a canopy takes over from the objects, which is once they are about four pixels tall.
    pub fn view_under_canopy(&self) -> f32 {
        let extent = self.models.iter().map(|model| model.extent()).fold(0.0, f32::max) * self.spec.size[1];
        self.spec.view.unwrap_or(self.view.min((120.0 * extent).max(2000.0)))
    }

    /// The exponent of the first power of two that is at least the spacing.
    fn spacing_scale(&self) -> i32 {
        libm::log2(self.disk.spacing()).ceil() as i32
    }

    /// The scale of the tiles that hold all of its objects: enough of them to fill a batch, if that is not far.
    pub fn full_scale(&self) -> u8 {
        (self.spacing_scale() + 4).clamp(4, 7) as u8 + u8::from(self.joins_tiles())
    }

    /// Whether tiles of half a chunk's width are joined in fours, since a flat world's chunk asks for all four at once.
    /// With a narrower spacing, that would make a small query slow.
    fn joins_tiles(&self) -> bool {
        self.disk.space() == Space::Flat && self.spacing_scale() == 0
    }

    /// How finely a tile of this scale is [ordered](super::tile::ScatterTile::order). Joined tiles keep their order.
    pub fn order_bits(&self, scale: u8) -> u8 {
        5 + u8::from(self.joins_tiles() && scale == self.full_scale())
    }

    /// The scale of its tiles at a level of detail, unless its objects are too many to stand in for there.
    pub fn tile_scale(&self, level: u8) -> Option<u8> {
        if level == 0 { Some(self.full_scale()) } else { self.scale_for(CHUNK.ilog2() as u8 + level) }
    }

    /// The same, given the scale of the area.
    pub fn scale_for(&self, scale: u8) -> Option<u8> {
        let most = if self.spec.lining.is_some() { MAX_ROW_THINNING } else { MAX_THINNING };
        Some(scale.max(self.full_scale())).filter(|&scale| self.thinning(scale) <= most)
    }

    /// A tile of this scale keeps one object in `4^thinning`.
    fn thinning(&self, scale: u8) -> i32 {
        (i32::from(scale) - self.spacing_scale() - CROWDED + 1).max(0) * i32::from(scale > self.full_scale())
    }

    /// The least priority of the candidates that a tile of this scale keeps.
    pub fn least_priority(&self, scale: u8) -> f64 {
        // Nearly all of the foremost candidates stay, against 0.36 of the whole.
        match self.thinning(scale) {
            0 => 0.0,
            thinning => 1.0 - 0.4 / f64::from(1 << (2 * thinning)),
        }
    }

    /// How much larger the objects of a thinned tile are, to cover the same ground.
    pub fn growth(&self, scale: u8) -> f32 {
        if self.spec.lining.is_some() { 1.0 } else { [1.0, 1.45, 2.2, 3.2][self.thinning(scale) as usize] }
    }

    /// Whether its `altitude` lets any object meet the ground in `area`.
    pub fn may_stand_in(&self, space: Space, area: &Aabb) -> bool {
        let [low, high] = space.altitudes(area);
        self.spec.altitude.is_none_or(|range| f64::from(range.low) - 1.0 <= high && low <= f64::from(range.high) + 1.0)
    }

    /// `facing` is the yaw to which the rule's own is added, in degrees.
    pub(super) fn pose(
        &self,
        space: Space,
        candidate: &PoissonPoint,
        hit: &Hit,
        growth: f32,
        facing: f32,
    ) -> ScatteredObject {
        let up = space.up(hit.at);
        let outward = match self.spec.surface {
            Facing::Top | Facing::Floors => up,
            Facing::Walls => hit.normal.as_dvec3(),
            Facing::Ceilings => -up,
        };
        let tilt = Quat::IDENTITY.lerp(Quat::from_rotation_arc(up.as_vec3(), hit.normal), self.spec.align);
        let [least, most] = self.spec.size;
        let [first, last] = self.spec.yaw;
        let yaw = (facing + first + (last - first) * Roll::Yaw.of(candidate)).rem_euclid(360.0);
        ScatteredObject {
            id: candidate.hash,
            anchor: hit.at - outward * HAIR,
            outward: outward.as_vec3(),
            at: hit.at - outward * f64::from(self.spec.sink),
            rotation: turn(up.as_vec3(), yaw, tilt),
            size: (least + (most - least) * Roll::Size.of(candidate)) * growth,
            yaw,
            model: ((Roll::Model.of(candidate) * self.models.len() as f32) as u32).min(self.models.len() as u32 - 1),
        }
    }

    /// `models` stand in for the rule's own, in the same order.
    #[inline]
    pub(super) fn object(&self, instance: &ScatteredObject, models: &[Arc<Model>], shift: DVec3) -> Object {
        Object {
            id: instance.id,
            rule: Some(self.spec.name.clone()),
            model: models[instance.model as usize].clone(),
            material: None,
            at: instance.at + shift,
            rotation: instance.rotation,
            size: instance.size,
            yaw: instance.yaw,
            sway: self.spec.sway,
            solid: self.spec.solid,
            shelters: false,
            view: self.view,
        }
    }
}

//! What `loam.river` and `loam.path` share: some keys, and one height pass. Their geometry is in `blueprint::ring`.
//!
//! They are one pass because both read the height before either, and because a path's level depends on the rivers'
//! rims as well as on the height that the rivers leave.

use super::{LoadContext, Returns};
use crate::blueprint::lower::{Attempt, Confinement, Goal, GroundAt, HeightPass, Lowering};
use crate::blueprint::registry::{Declaration, FieldArg, Id, OrderKeys, Reference, Spec};
use crate::blueprint::schema::{Constraint, Keys, Values, keys};
use crate::blueprint::{Clearance, Clearances, Course, Effect, Kind, Path, Ring, RingSpec, Rings, River};
use crate::field::Field;
use crate::source::Report;
use std::ops::RangeInclusive;

pub const CHAPTER: &str = "Rings and water";
pub const DISTANCE: Returns = Returns::PublishedField { name: "distance", help: "Metres to its nearest centre line." };
/// The ranges of `scale` and `width`, in metres. Each kind declares those keys, since their defaults differ.
pub const SCALES: RangeInclusive<f64> = 1.0..=1e8;
pub const WIDTHS: RangeInclusive<f64> = 0.1..=1000.0;
/// The distance to a muted ring, in metres.
pub const FAR: f32 = 256.0;

pub(super) const PASS: HeightPass = HeightPass {
    openness: Some(|lowering, ground| lowering.rings.as_ref().expect(LAID).openness(&mut lowering.graph, ground)),
    materials: Some(|lowering, ground| lowering.rings.as_ref().expect(LAID).overlays(&mut lowering.graph, ground)),
    ..HeightPass::new(&[Kind::River, Kind::Path], |lowering, before| lowering.lay_rings(before))
};

const LAID: &str = "the rings are laid before the final ground is known";

keys! {
    /// Both kinds of ring also take these keys:
    pub struct RingKeys as "loam.RingSpec" extends OrderKeys {
        /// How many differently seeded rings make up the network.
        count: u32 = integer(1..=32).default(1.0),
        /// Instead of `scale` and `count`: a surface field whose zero contour it follows.
        along: Option<FieldArg> = field().optional(),
        /// Volume layers fade out within this many metres of it.
        clearance: f32 = number(0.0..=1000.0).metres().default(8.0),
        /// A surface mask. The ring ends where it falls under 0.5.
        mask as "where": Option<FieldArg> = field().optional(),
        /// It runs where one of these is the heaviest.
        biomes as "biome": Vec<Reference> = names(Kind::Biome).or_empty(),
    }
    constraints [Constraint::AtMostOne(&["along", "scale"]), Constraint::AtMostOne(&["along", "count"])];
}

/// Keeps a ring's own keys together with those that it inherits.
pub fn build<K: Keys + 'static>(values: &mut Values, _: &dyn LoadContext) -> Result<Spec, Report> {
    Ok(Box::new((K::take(values), RingKeys::take(values))))
}

impl Lowering<'_> {
    /// Where a ring runs. `scale` and `width` are in metres.
    pub(super) fn ring_spec(&mut self, id: Id, keys: &RingKeys, scale: f64, width: f32) -> Attempt<RingSpec> {
        let at = GroundAt::before(self.registry[id].kind);
        let course = match self.optional_surface(&keys.along, at)? {
            Some(field) => Course::Along(field),
            None => Course::Noise { seed: self.seed_of(id), scale, count: keys.count },
        };
        let filter = self.surface_filter_of(Confinement { mask: &keys.mask, biomes: &keys.biomes }, at)?;
        Ok(RingSpec { course, width, filter, clearance: keys.clearance })
    }

    /// The height before the rings, if a ring's course depends on it. A height layer may read any other ring's
    /// distance.
    pub(super) fn height_before_rings(&self, is_needed: bool) -> Attempt<Option<Field>> {
        is_needed.then(|| self.ground(GroundAt::before(Kind::River))).transpose()
    }

    /// Notes a traced ring for the probe and for scatter, and gives the distance to it.
    pub(super) fn note_ring(&mut self, id: Id, &Ring { distance, half_width, .. }: &Ring) -> Field {
        self.effects.insert(id, Effect::Ring { distance, half_width });
        distance
    }

    /// What the rings keep the volume layers from, if the world has both.
    pub fn clearances(&mut self) -> Attempt<Option<Clearances>> {
        let ground = self.ground(GroundAt::FINAL)?;
        let positions: Vec<_> =
            (0..self.volumes.ids.len()).filter(|&at| !self.is_muted(self.volumes.ids[at])).collect();
        let Some(laid) = self.rings.clone().filter(|_| self.world.ground && !positions.is_empty()) else {
            return Ok(None);
        };
        let ids = [self.active(Kind::River), self.active(Kind::Path)].concat();
        let graph = &mut self.graph;
        let mut rings = Vec::new();
        let mut nearest = None;
        for (id, (ring, gap)) in ids.into_iter().zip(laid.gaps(graph, ground)).filter(|(_, it)| it.0.clearance > 0.0) {
            let Declaration { kind, name, .. } = &self.registry[id];
            let openness = ring.openness(graph, gap);
            rings.push(Clearance { kind: *kind, name: name.clone(), metres: ring.clearance, openness });
            let own = (ring.distance, ring.remoteness(graph, gap));
            nearest = Some(nearest.map_or(own, |(distance, remoteness): (Field, Field)| {
                (graph.min(distance, own.0), graph.min(remoteness, own.1))
            }));
        }
        let Some((distance, remoteness)) = nearest else { return Ok(None) };
        let layers = positions.into_iter().map(|position| self.hindered_layer(position)).collect::<Attempt<_>>()?;
        Ok(Some(Clearances { rings, layers, distance, remoteness }))
    }

    fn lay_rings(&mut self, before: Field) -> Attempt<Field> {
        let rivers = self.active(Kind::River);
        let paths = self.active(Kind::Path);
        for &id in rivers.iter().chain(&paths) {
            self.get(Goal::Definition(id))?;
        }
        let rivers = rivers.iter().map(|&id| River::clone(&self.output(id))).collect();
        let paths = paths.iter().map(|&id| Path::clone(&self.output(id))).collect();
        Ok(self.rings.insert(Rings::new(&mut self.graph, &self.world, before, rivers, paths)).ground)
    }
}

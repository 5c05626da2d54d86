//! Rivers, paths and lakes, from the height before them to the final ground.

use super::Lowering;
use super::goals::{Attempt, Goal, View};
use crate::blueprint::registry::{Id, Reference, Way};
use crate::blueprint::{Course, Effect, Kind, LakeSpec, MaterialId, Path, PathSpec, Ring, RingSpec};
use crate::blueprint::{Rings, River, RiverSpec, Waters};
use crate::field::Field;
use crate::source::Report;

/// The distance to a muted ring, in metres.
const FAR: f32 = 256.0;

impl Lowering<'_> {
    pub(super) fn trace_ring(&mut self, id: Id) -> Attempt<Field> {
        if self.is_muted(id) {
            return Ok(self.graph.constant(FAR));
        }
        let keys = self.registry[id].spec.ring();
        let course = match self.optional_surface(&keys.along, View::BeforeRings)? {
            Some(field) => Course::Along(field),
            None => Course::Noise { seed: self.seed_of(id), scale: keys.scale, count: keys.count },
        };
        let filter = self.surface_filter_of(&keys.extent, View::BeforeRings)?;
        let ring = RingSpec { course, width: keys.width, filter, clearance: keys.clearance };
        let material = self.optional_material(&keys.material)?;
        let &Ring { distance, half_width, .. } = match keys.way {
            Way::River { depth, level, bank } => {
                let spec = RiverSpec { ring, depth, level, bank, bed: material };
                let height = self.height_if(spec.needs_height(&self.world))?;
                &self.rivers.entry(id).or_insert(River::new(&mut self.graph, &self.world, &spec, height)).ring
            }
            Way::Path { sink, shoulder, crossing } => {
                let spec = PathSpec { ring, material, sink, shoulder, crossing };
                let height = self.height_if(spec.needs_height(&self.world))?;
                &self.paths.entry(id).or_insert(Path::new(&mut self.graph, &self.world, &spec, height)).ring
            }
        };
        self.effects.insert(id, Effect::Ring { distance, half_width });
        Ok(distance)
    }

    fn height_if(&self, needed: bool) -> Attempt<Option<Field>> {
        needed.then(|| self.get(Goal::Height(self.heights.ids.len()))).transpose()
    }

    fn optional_material(&self, material: &Option<Reference>) -> Result<Option<MaterialId>, Report> {
        material.as_ref().map(|material| self.material(material)).transpose()
    }

    pub(super) fn lay_rings(&mut self) -> Attempt<Field> {
        let height = self.get(Goal::Height(self.heights.ids.len()))?;
        let rivers = self.active(Kind::River);
        let paths = self.active(Kind::Path);
        for &id in rivers.iter().chain(&paths) {
            self.get(Goal::Ring(id))?;
        }
        let rivers = rivers.iter().filter_map(|id| self.rivers.remove(id)).collect();
        let paths = paths.iter().filter_map(|id| self.paths.remove(id)).collect();
        Ok(self.rings.insert(Rings::new(&mut self.graph, &self.world, height, rivers, paths)).ground)
    }

    fn lake(&mut self, id: Id) -> Attempt<LakeSpec> {
        let keys = self.registry[id].spec.water();
        let level = self.optional_surface(&keys.level, View::BeforeShores)?;
        Ok(LakeSpec {
            level: level.unwrap_or_else(|| self.graph.constant(self.world.sea_level.unwrap_or(0.0))),
            filter: self.surface_filter_of(&keys.extent, View::BeforeShores)?,
            bottom: self.optional_surface(&keys.bottom, View::BeforeShores)?,
            material: self.optional_material(&keys.material)?,
        })
    }

    pub(super) fn lake_level(&mut self, id: Id) -> Attempt<Field> {
        Ok(self.lake(id)?.level)
    }

    pub(super) fn lay_waters(&mut self) -> Attempt<Field> {
        self.get(Goal::Rings)?;
        let ids = self.active(Kind::Water);
        for &id in &ids {
            self.get(Goal::Lake(id))?;
        }
        let lakes = ids.iter().map(|&id| self.lake(id)).collect::<Attempt<Vec<_>>>()?;
        let rings = self.rings.as_ref().expect("the rings have been laid");
        let waters = Waters::new(&mut self.graph, &self.world, rings, &lakes);
        self.effects.extend(ids.into_iter().zip(waters.dams.iter().map(|&dam| Effect::Lake { dam })));
        Ok(self.waters.insert(waters).ground)
    }

    /// How much of the volume layers the rings let through, unless that is all of them everywhere.
    pub(super) fn openness(&mut self) -> Attempt<Option<Field>> {
        let ground = self.get(Goal::Ground)?;
        let rings = self.rings.as_ref().filter(|_| self.world.ground);
        let openness = rings.map(|rings| rings.openness(&mut self.graph, ground));
        Ok(openness.filter(|&openness| self.graph.as_constant(openness) != Some(1.0)))
    }

    pub(super) fn ring_materials(&mut self) -> Attempt<Vec<(Field, MaterialId)>> {
        let ground = self.get(Goal::Ground)?;
        Ok(self.rings.as_ref().map(|rings| rings.overlays(&mut self.graph, ground)).unwrap_or_default())
    }
}

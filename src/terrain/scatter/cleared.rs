//! The room that scattered objects need, by which edits of the ground take them away.

use super::Scatterer;
use super::fill::TileObjects;
use super::rule::{Rule, ScatteredObject};
use super::tile::{ScatterTile, widened};
use crate::blueprint::{Facing, Model};
use crate::edit::{Clearing, Stem};
use crate::grid::{Aabb, Space};
use crate::region::Fingerprint;
use std::sync::Arc;

/// The greatest radius of a stem, in metres: about a trunk's. So a wall may brush a crown, or a boulder's side.
const THICKEST: f32 = 0.5;

/// The greatest length of a stem, in metres. An edit redraws the pieces that lie up to this far under it.
const LONGEST: f32 = 32.0;

/// How far from an anchor the edits that decide its ground can lie, in metres: the diagonal of a cell.
const FOOTING: f64 = 2.0;

impl Rule {
    /// How far an object of some model and size stands out of the ground, in metres.
    fn stem_length(&self, model: &Model, size: f32) -> f32 {
        let [least, most] = model.bounds;
        let length = match self.spec.surface {
            Facing::Top | Facing::Floors => most.y,
            Facing::Ceilings => most.y.max(-least.y),
            Facing::Walls => most.y * self.spec.align,
        };
        (length * size - self.spec.sink).clamp(0.0, LONGEST)
    }

    /// `growth` is that of the object's tile, so that a distant view loses the same objects as a near one.
    fn stem(&self, instance: &ScatteredObject, growth: f32) -> Stem {
        let model = &self.models[instance.model as usize];
        let size = instance.size / growth;
        let extent = (model.bounds[1] - model.bounds[0]) * size;
        Stem {
            anchor: instance.anchor,
            outward: instance.outward,
            length: self.stem_length(model, size),
            radius: (extent.x.min(extent.z) / 2.0).min(THICKEST),
        }
    }

    fn longest_stem(&self) -> f64 {
        self.models.iter().map(|model| self.stem_length(model, self.spec.size[1])).fold(0.0, f32::max).into()
    }

    fn is_upright(&self) -> bool {
        matches!(self.spec.surface, Facing::Top | Facing::Floors)
    }
}

/// The greatest lengths among some stems, in metres.
#[derive(Clone, Copy, Default)]
pub(in crate::terrain) struct StemReach {
    upward: f64,
    /// Of those on walls and ceilings.
    any_way: f64,
}

impl StemReach {
    pub fn of(rules: &[Rule]) -> Self {
        rules.iter().fold(Self::default(), |most, rule| match rule.is_upright() {
            true => Self { upward: most.upward.max(rule.longest_stem()), ..most },
            false => Self { any_way: most.any_way.max(rule.longest_stem()), ..most },
        })
    }

    /// A box outside which no edit can take away an object that has its anchor in `anchors`.
    fn bounds(self, space: Space, anchors: &Aabb) -> Aabb {
        let rise = space.up(anchors.min.midpoint(anchors.max)) * self.upward;
        // On a globe, up turns by no more than the box's diagonal over its distance from the centre.
        let from_centre = (space.curvature_radius() + space.altitudes(anchors)[0]).max(1.0);
        let lean = self.upward * (anchors.min.distance(anchors.max) / from_centre).min(2.0);
        let swept = anchors.union(Aabb { min: anchors.min + rise, max: anchors.max + rise });
        widened(&swept, lean + FOOTING).union(widened(anchors, self.any_way + FOOTING))
    }
}

impl Scatterer<'_> {
    /// A box that holds all the edits of the ground that bear on the objects of a plot.
    pub fn stem_bounds(&self, plot: &Aabb) -> Aabb {
        self.terrain.stem_reach.bounds(self.terrain.space(), plot)
    }

    /// Which of a tile's objects the edits of the ground have taken away, if any reaches them.
    pub(super) fn clearing(&self, rule: &Rule, tile: ScatterTile, objects: &TileObjects) -> Option<Arc<Clearing>> {
        let space = self.terrain.space();
        let anchors = objects.anchors.filter(|_| !self.terrain.edits.is_empty())?;
        let bounds = StemReach::of(std::slice::from_ref(rule)).bounds(space, &anchors);
        let sizes = rule.models.iter().flat_map(|model| model.bounds).flat_map(|corner| corner.to_array());
        let name = Fingerprint::new("stems", space).with((rule.fingerprint, rule.apron.to_bits(), tile)).numbers(sizes);
        let growth = rule.growth(tile.scale);
        let stems = objects.own.iter().map(|instance| rule.stem(instance, growth));
        self.terrain.edits.clearing(name.finish(), &bounds, stems)
    }
}

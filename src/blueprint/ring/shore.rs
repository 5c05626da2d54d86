//! The banks that hold lakes in, and how rivers and paths meet them.

use super::still::Still;
use super::{ABYSS, FREEBOARD, River, embankment};
use crate::blueprint::Water;
use crate::field::{Field, Graph};
use crate::region::{ContourSpec, Contours, Store};
use std::sync::Arc;

/// The level top of a shore, in metres to either side of the lake's edge.
const CREST: f32 = 2.0;

/// How far from a lake's edge its shore can reach, in metres.
const REACH: f32 = 192.0;

/// The extent of a water that has no edge.
pub const BOUNDLESS: f32 = 1e6;

/// A lake, as the ground and the rings see it.
#[derive(Clone, Copy, Debug)]
pub struct Shore {
    /// Positive where the lake stands. Near its edge, the metres to that.
    pub extent: Field,
    level: Field,
    /// The lake's `where`.
    mask: Field,
    /// Metres to the parts of the lake's edge along which a bank stands, if there may be any.
    distance: Option<Field>,
    /// Whether it is the same water as rivers hold.
    takes_rivers: bool,
    floods: bool,
    /// The beds of the rivers that pass through the bank.
    gaps: Option<Field>,
}

/// What decides where along a lake's edge a bank stands.
#[derive(Clone, Copy, Debug)]
pub struct ShoreSpec {
    pub level: Field,
    /// The lake stands where this is 0.5 or more.
    pub mask: Field,
    /// Whether it may need a bank anywhere.
    pub needs_bank: bool,
    /// Whether it floods caves, where its edge shows.
    pub floods: bool,
    /// If it may join other water: the level of that or of the lake itself, whichever a place has. No bank stands where
    /// this is the same on both sides of the edge.
    pub joint_level: Option<Field>,
}

impl Shore {
    pub fn new(graph: &mut Graph, store: &Arc<Store>, spec: &ShoreSpec) -> Self {
        let &ShoreSpec { level, mask, needs_bank, floods, joint_level } = spec;
        let (extent, distance) = if let Some(mask) = graph.as_constant(mask) {
            (graph.constant(if mask >= 0.5 { BOUNDLESS } else { -BOUNDLESS }), None)
        } else {
            let side = graph.sub(mask, 0.5);
            let spec =
                ContourSpec { fields: vec![side], filter: None, reach: REACH, cell: None, breadth: REACH, width: 0.0 };
            let whole = Contours::new(graph, store, &spec);
            let banked = match joint_level.filter(|_| needs_bank) {
                Some(joint_level) => whole.at_steps(graph, side, joint_level, Water::SAME_LEVEL),
                None => whole.clone(),
            };
            let to_bank = banked.distance(graph);
            // On the ground, an edge with no bank has water on both sides and never shows. So one lookup serves both.
            let distance = if floods { whole.distance(graph) } else { to_bank };
            let outside = graph.mul(distance, -1.0);
            let inside = graph.select(mask, distance, outside);
            // The water ends under the crest, on the outer side of the mask's edge.
            (graph.add(inside, CREST / 2.0), needs_bank.then_some(to_bank))
        };
        Self { extent, level, mask, distance, takes_rivers: false, floods, gaps: None }
    }

    /// Opens the bank to the rivers that are no lower than the lake. Their own banks then hold it in.
    pub fn open_to(self, graph: &mut Graph, rivers: &[River]) -> Self {
        let gap = |river: &River| {
            let passes = graph.at_least(river.level + Water::SAME_LEVEL, self.level);
            let bed = river.profile(graph);
            graph.select(passes, bed, f32::MAX)
        };
        let gaps: Vec<_> = rivers.iter().map(gap).collect();
        Self { takes_rivers: true, gaps: gaps.into_iter().reduce(|a, b| graph.min(a, b)), ..self }
    }

    /// The lake as flowing rivers meet it, unless it lies in caves.
    pub(super) fn still(&self) -> Option<Still> {
        (!self.floods).then_some(Still { level: self.level, extent: self.extent, is_plain: self.takes_rivers })
    }

    /// If rivers can join it: its level where it stands, and elsewhere [`ABYSS`].
    pub(super) fn plain_level(&self, graph: &mut Graph) -> Option<Field> {
        self.takes_rivers.then(|| graph.select(self.mask, self.level, ABYSS))
    }

    /// The height of the bank, with its crest wider by `extra` metres to either side.
    pub(super) fn bank(&self, graph: &mut Graph, extra: f32) -> Option<Field> {
        let beyond = graph.sub(self.distance?, CREST + extra);
        let crest = graph.add(self.level, FREEBOARD);
        let bank = embankment(graph, crest, beyond, REACH - CREST - extra);
        Some(self.gaps.map_or(bank, |gaps| graph.min(bank, gaps)))
    }

    /// The metres by which the bank raises `ground` outside the lake. Inside, it only makes a steep bed gentler.
    pub fn dam(&self, graph: &mut Graph, ground: Field) -> Field {
        let held = self.bank(graph, 0.0).map_or(ground, |bank| graph.max(ground, bank));
        let rise = graph.sub(held, ground);
        graph.select(self.mask, 0.0, rise)
    }

    /// The height of a `work` that a river of this `level` calls for, unless the river has become part of the lake.
    pub(super) fn drown(&self, graph: &mut Graph, level: f32, work: Field) -> Field {
        if !self.takes_rivers {
            return work;
        }
        let no_lower = graph.at_least(level + Water::SAME_LEVEL, self.level);
        let no_higher = graph.at_least(self.level, level - Water::SAME_LEVEL);
        let is_level = graph.min(no_lower, no_higher);
        let has_joined = graph.min(is_level, self.mask);
        graph.select(has_joined, ABYSS, work)
    }
}

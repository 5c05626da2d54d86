//! The banks that hold lakes in, and how rivers and paths meet them.

use super::{FREEBOARD, River, embankment};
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
    /// What holds the lake in.
    bank: Option<Bank>,
    /// What holds higher water out of a lake of another material.
    dyke: Option<Bank>,
    /// Whether it is the same water as rivers hold.
    takes_rivers: bool,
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

#[derive(Clone, Copy, Debug)]
struct Bank {
    /// Metres to the parts of the lake's edge along which it stands.
    distance: Field,
    /// Of the water that it holds.
    level: Field,
}

impl Bank {
    fn height(self, graph: &mut Graph, extra: f32) -> Field {
        let beyond = graph.sub(self.distance, CREST + extra);
        let crest = graph.add(self.level, FREEBOARD);
        embankment(graph, crest, beyond, REACH - CREST - extra)
    }
}

/// The lines along which `side` is 0, where `filter` holds.
fn edge(graph: &mut Graph, store: &Arc<Store>, side: Field, filter: Option<Field>) -> Arc<Contours> {
    Contours::new(graph, store, &ContourSpec { fields: vec![side], filter, reach: REACH, cell: None, breadth: REACH })
}

impl Shore {
    pub fn new(graph: &mut Graph, store: &Arc<Store>, spec: &ShoreSpec) -> Self {
        let &ShoreSpec { level, mask, needs_bank, floods, joint_level } = spec;
        let (extent, bank) = if let Some(mask) = graph.as_constant(mask) {
            (graph.constant(if mask >= 0.5 { BOUNDLESS } else { -BOUNDLESS }), None)
        } else {
            let side = graph.sub(mask, 0.5);
            let whole = edge(graph, store, side, None);
            let banked = match joint_level.filter(|_| needs_bank) {
                Some(joint_level) => whole.at_steps(graph, side, joint_level, Water::SAME_LEVEL),
                None => whole.clone(),
            };
            let bank = Bank { distance: banked.distance(graph), level };
            // On the ground, an edge with no bank has water on both sides and never shows. So one lookup serves both.
            let distance = if floods { whole.distance(graph) } else { bank.distance };
            let outside = graph.mul(distance, -1.0);
            let inside = graph.select(mask, distance, outside);
            // The water ends under the crest, on the outer side of the mask's edge.
            (graph.add(inside, CREST / 2.0), needs_bank.then_some(bank))
        };
        Self { extent, level, mask, bank, dyke: None, takes_rivers: false, gaps: None }
    }

    /// Raises the bank wherever water at the level `outside` would stand over both it and `ground`.
    pub fn dyked(self, graph: &mut Graph, store: &Arc<Store>, outside: Field, ground: Field) -> Self {
        let crest = graph.add(self.level, FREEBOARD);
        let held = graph.max(crest, ground);
        let is_held = graph.at_least(held, outside);
        if self.bank.is_none() || graph.as_constant(is_held) == Some(1.0) {
            return self;
        }
        let spills = graph.sub(1.0, is_held);
        let side = graph.sub(self.mask, 0.5);
        let distance = edge(graph, store, side, Some(spills)).distance(graph);
        Self { dyke: Some(Bank { distance, level: outside }), ..self }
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

    /// The height of the bank, with its crest wider by `extra` metres to either side.
    pub(super) fn bank(&self, graph: &mut Graph, extra: f32) -> Option<Field> {
        let bank = self.bank?.height(graph, extra);
        let dyke = self.dyke.map(|dyke| dyke.height(graph, extra));
        let bank = dyke.map_or(bank, |dyke| graph.max(bank, dyke));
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
        graph.select(has_joined, super::ABYSS, work)
    }
}

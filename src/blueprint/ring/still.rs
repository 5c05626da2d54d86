//! Where flowing rivers meet still water: the sea, their own ponds, and lakes.
//!
//! A river at the still water's level becomes part of it. A higher one runs through it between its own banks, and a
//! lower one between dykes.

use super::flow::POND_REACH;
use super::{BOUNDLESS, FREEBOARD, REPOSE, ease};
use crate::blueprint::Water;
use crate::field::{Field, Graph, Unary};
use crate::region::{PondFields, Section};

/// Metres beyond a river's edge: where the water behind a dyke begins, where its crest ends, and where it does.
const DYKE_WATER: f32 = 2.0;
const DYKE_CREST: f32 = 3.0;
pub(super) const DYKE_REACH: f32 = 7.0;

/// How far outside a pond its water ends, and the crest of its embankment, in metres.
const POND_SPILL: f32 = 1.0;
const POND_CREST: f32 = 2.5;

/// The width of the inner face of a pond's embankment, in metres. It is narrow because a lake's ponds may overlap by
/// little, and any wider face would show in the midst of the lake.
const INNER_FACE: f32 = 1.5;

/// A river's current dies away over this many metres before it reaches a lake.
const SLACKENING: f32 = 8.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Still {
    pub level: Field,
    /// Positive where it stands. It is 1 at the middle of its bank's crest, and near there grows by the metre.
    pub extent: Field,
    /// Whether it is the same water as rivers hold.
    pub is_plain: bool,
}

impl Still {
    pub fn sea(graph: &mut Graph, level: f32) -> Self {
        Self { level: graph.constant(level), extent: graph.constant(BOUNDLESS), is_plain: true }
    }

    pub fn ponds(graph: &mut Graph, ponds: PondFields) -> Self {
        let near_edge = graph.add(ponds.inside, POND_SPILL);
        // Far views take a water for no deeper than its extent, and would show each disc of a deep lake.
        let inner = graph.sub(ponds.inside, INNER_FACE);
        let inner = graph.mul(inner, 20.0);
        Self { level: ponds.level, extent: graph.max(near_edge, inner), is_plain: true }
    }

    /// A river's level, made this water's very own where only rounding parts them.
    pub fn snap(&self, graph: &mut Graph, level: Field) -> Field {
        let difference = graph.sub(level, self.level);
        let gap = graph.unary(Unary::Abs, difference);
        let is_same = graph.at_least(Water::SAME_LEVEL / 4.0, gap);
        graph.select(is_same, self.level, level)
    }

    /// 1 where a river of this level has become part of the water, falling to 0 under the water's bank.
    pub fn has_taken(&self, graph: &mut Graph, level: Field) -> Field {
        if !self.is_plain {
            return graph.constant(0.0);
        }
        let is_in = ease(graph, self.extent, POND_SPILL, INNER_FACE);
        let is_level = is_no_higher(graph, level, self.level, Water::SAME_LEVEL);
        graph.min(is_in, is_level)
    }

    /// The share of its speed that a river of this level keeps: 0 in this water, and 1 away from it or above it.
    pub fn pace(&self, graph: &mut Graph, level: Field) -> Field {
        let is_near = ease(graph, self.extent, -SLACKENING, SLACKENING);
        let difference = graph.sub(level, self.level);
        let gap = graph.unary(Unary::Abs, difference);
        let is_level = is_no_higher(graph, gap, 0.0, 5.0 * Water::SAME_LEVEL);
        let slackened = graph.min(is_near, is_level);
        graph.sub(1.0, slackened)
    }

    /// 1 near a river that must be kept apart from this water, else 0.
    fn is_apart(&self, graph: &mut Graph, river: &Section) -> Field {
        let is_near = graph.at_least(DYKE_REACH, river.beyond);
        if !self.is_plain {
            return is_near;
        }
        let drop = graph.sub(self.level, river.level);
        let is_lower = graph.at_least(drop, Water::SAME_LEVEL);
        graph.min(is_near, is_lower)
    }

    /// Its extent, less the strip between the dykes.
    pub fn kept_out(&self, graph: &mut Graph, river: &Section) -> Field {
        let is_apart = self.is_apart(graph, river);
        let behind = graph.sub(river.beyond, DYKE_WATER);
        let left = graph.min(self.extent, behind);
        graph.select(is_apart, left, self.extent)
    }

    /// Raises the ground beside a river that runs through this water and is no part of it. The sea needs no dyke, since
    /// no river is lower.
    pub fn dyke(&self, graph: &mut Graph, river: &Section, ground: Field) -> Field {
        let is_apart = self.is_apart(graph, river);
        let is_in = ease(graph, self.extent, -2.0, 1.0);
        let is_needed = graph.min(is_apart, is_in);
        let unneeded = graph.sub(1.0, is_needed);
        let flank = ease(graph, river.beyond, DYKE_CREST, DYKE_REACH - DYKE_CREST);
        let kept = graph.max(unneeded, flank);
        raise(graph, ground, self.level, kept)
    }
}

/// Raises the ground along the edge of the ponds' union, wherever it is too low to hold their water.
pub(super) fn rim(graph: &mut Graph, ponds: PondFields, sea: Option<f32>, ground: Field) -> Field {
    let depth = graph.sub(ponds.level, ground);
    let run = graph.mul(depth, 1.5 / REPOSE);
    let run = graph.clamp(run, 1.0, POND_REACH - POND_CREST);
    let outside = graph.mul(ponds.inside, -1.0);
    let outer = ease(graph, outside, POND_CREST, run);
    let inner = ease(graph, ponds.inside, 0.0, INNER_FACE);
    let mut kept = graph.max(outer, inner);
    if let Some(sea) = sea {
        let is_sea = is_no_higher(graph, ponds.level, sea, Water::SAME_LEVEL);
        kept = graph.max(kept, is_sea);
    }
    raise(graph, ground, ponds.level, kept)
}

/// The ground where `kept` is 1, and where it is 0 no less than the crest of a bank for water at `level`.
fn raise(graph: &mut Graph, ground: Field, level: Field, kept: Field) -> Field {
    let crest = graph.add(level, FREEBOARD);
    let held = graph.max(ground, crest);
    graph.mix(held, ground, kept)
}

/// 1 where `level` is no higher than `other`, falling to 0 where it is higher by `metres`.
fn is_no_higher(graph: &mut Graph, level: Field, other: impl crate::field::Operand, metres: f32) -> Field {
    let excess = graph.sub(level, other);
    let is_higher = ease(graph, excess, 0.0, metres);
    graph.sub(1.0, is_higher)
}

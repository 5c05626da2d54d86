//! All of a world's flowing rivers, laid on the ground.
//!
//! They share one level field, and the ground is shaped relative to that: the bed lies under it, and the lip and the
//! strand stand over it. So wherever the level goes, over a fall or between two rivers, the water is held.

use super::still::{DYKE_REACH, Still, rim};
use super::stream::{self, STRAND};
use super::{ABYSS, Clearing, FREEBOARD, FlowingRiver, Path, REPOSE, Shore, Stream, ease, river::SPILL};
use crate::blueprint::{MaterialId, WorldConfig};
use crate::field::{Field, Graph, Input, Interval, Unary};
use crate::region::{ChannelSpec, PondFields, Section, Size, Store};
use std::sync::Arc;

/// The metres from a pond within which its embankment stands.
pub(super) const POND_REACH: f32 = 32.0;

/// The most water over a path, in metres.
const FORD: f32 = 0.35;

/// The altitudes that any water keeps within, in metres.
const ALTITUDE: f32 = 100_000.0;

/// One of the rivers, with the fields that are its alone.
#[derive(Clone, Debug)]
struct Branch {
    stream: Stream,
    river: FlowingRiver,
    section: Section,
    ponds: Option<PondFields>,
}

#[derive(Clone, Debug)]
pub struct Flow {
    branches: Vec<Branch>,
    /// Of all the rivers together.
    section: Section,
    current: [Field; 3],
    ponds: Option<PondFields>,
    /// The sea, the ponds and the lakes that lie on the ground.
    stills: Vec<Still>,
}

impl Flow {
    /// `height` is the height before rings. There is at least one stream.
    pub(super) fn new(
        graph: &mut Graph,
        store: &Arc<Store>,
        world: &WorldConfig,
        height: Field,
        streams: &[Stream],
        shores: &[Shore],
    ) -> Self {
        let lakes: Vec<_> = shores.iter().filter_map(|shore| shore.plain_level(graph)).collect();
        let lakes = lakes.into_iter().reduce(|a, b| graph.max(a, b));
        let given = streams.iter().filter_map(|stream| stream.spec.level()).chain(world.sea_level);
        let levels = levels(graph, height, given.chain(lakes.map(|lakes| graph.range(lakes).high)));
        let reaches = streams.iter().map(|stream| stream.spec.room().max(stream.spec.clearance));
        let reach = reaches.fold(DYKE_REACH, f32::max) + 1.0;
        let pond_reach = streams.iter().map(|stream| stream.spec.clearance).fold(POND_REACH, f32::max) + 1.0;
        let look_up = |graph: &mut Graph, courses: &[_], has_ponds: bool| {
            let ponds = has_ponds.then(|| ChannelSpec { store, courses, reach: pond_reach }.ponds(graph, levels));
            (ChannelSpec { store, courses, reach }.section(graph, levels), ponds)
        };

        let branch = |stream: &Stream| {
            let river = stream.spec.on(graph, store, world, height, lakes);
            let (section, ponds) = look_up(graph, std::slice::from_ref(&river.course), !stream.spec.is_drawn());
            Branch { stream: stream.clone(), river, section, ponds }
        };
        let branches: Vec<_> = streams.iter().map(branch).collect();
        let courses: Vec<_> = branches.iter().map(|branch| branch.river.course.clone()).collect();
        let (mut section, ponds) = look_up(graph, &courses, branches.iter().any(|branch| branch.ponds.is_some()));

        let mut stills: Vec<_> = world.sea_level.map(|sea| Still::sea(graph, sea)).into_iter().collect();
        stills.extend(ponds.map(|ponds| Still::ponds(graph, ponds)));
        stills.extend(shores.iter().filter_map(Shore::still));
        section.level = stills.iter().fold(section.level, |level, still| still.snap(graph, level));
        let current = ChannelSpec { store, courses: &courses, reach }.current(graph);
        Self { branches, section, current, ponds, stills }
    }

    pub fn rivers(&self) -> Vec<FlowingRiver> {
        self.branches.iter().map(|branch| branch.river.clone()).collect()
    }

    /// Brings the ground to the height of the strand, across the channels too, and blends that into the land.
    pub(super) fn bank(&self, graph: &mut Graph, ground: Field) -> Field {
        let strand = graph.add(self.section.level, FREEBOARD);
        let difference = graph.sub(ground, strand);
        let rise = graph.unary(Unary::Abs, difference);
        let side = self.branches.iter().fold(graph.constant(1.0), |side, branch| {
            let own = branch.stream.spec.side(graph, &branch.section, rise);
            graph.min(side, own)
        });
        // A river that has become part of a still water needs no bank, though it may still cut one.
        let unraised = self.stills.iter().fold(side, |side, still| {
            let joined = still.has_taken(graph, self.section.level);
            graph.max(side, joined)
        });
        let is_cut = graph.at_least(difference, 0.0);
        let kept = graph.select(is_cut, side, unraised);
        graph.mix(strand, ground, kept)
    }

    /// A mask of where a path with a slope must come down to the strand.
    pub(super) fn fords(&self, graph: &mut Graph) -> Field {
        graph.at_least(2.0 * STRAND, self.section.beyond)
    }

    /// Takes back what paths did to the strands, given the ground before and after them.
    pub(super) fn unpave(&self, graph: &mut Graph, before: Field, paved: Field) -> Field {
        let difference = graph.sub(paved, before);
        let rise = graph.unary(Unary::Abs, difference);
        let run = graph.mul(rise, 1.5 / REPOSE);
        let room = self.branches.iter().map(|branch| branch.stream.spec.room()).fold(0.0, f32::max);
        let run = graph.clamp(run, 1.0, room - STRAND);
        let eased = ease(graph, self.section.beyond, STRAND, run);
        graph.mix(before, paved, eased)
    }

    /// Holds the still waters in, and then cuts the channels through everything. They are shallow under the `paths`.
    pub(super) fn cut(&self, graph: &mut Graph, world: &WorldConfig, ground: Field, paths: &[Path]) -> Field {
        let Section { beyond, level, depth, .. } = self.section;
        let ground = self.ponds.map_or(ground, |ponds| rim(graph, ponds, world.sea_level, ground));
        let ground = self.stills.iter().fold(ground, |ground, still| still.dyke(graph, &self.section, ground));

        let ford = stream::at_least_in_prisms(world.space, Size { half_width: 0.0, depth: FORD }).depth;
        let depth = paths.iter().fold(depth, |depth, path| {
            let shallow = graph.min(depth, ford);
            let aside = path.aside(graph);
            graph.mix(shallow, depth, aside)
        });
        let lip = graph.mul(beyond, REPOSE);
        let is_past = graph.at_least(lip, FREEBOARD);
        let lip = graph.max(lip, 0.0);
        let offset = graph.sub(lip, depth);
        let profile = graph.add(level, offset);
        let channel = graph.min(ground, profile);
        graph.select(is_past, ground, channel)
    }

    /// The rivers' water: its level, its extent and its current.
    pub fn water(&self, graph: &mut Graph) -> (Field, Field, [Field; 3]) {
        let Section { beyond, level, .. } = self.section;
        let pace = self.stills.iter().fold(graph.constant(1.0), |pace, still| {
            let own = still.pace(graph, level);
            graph.min(pace, own)
        });
        (level, graph.sub(SPILL, beyond), self.current.map(|velocity| graph.mul(velocity, pace)))
    }

    /// The level and the extent of the ponds' water, if there may be any.
    pub fn pond_water(&self, graph: &mut Graph) -> Option<(Field, Field)> {
        let still = Still::ponds(graph, self.ponds?);
        Some((still.level, still.kept_out(graph, &self.section)))
    }

    /// The extent of a lake, less where the rivers run through it between dykes.
    pub fn lake_extent(&self, graph: &mut Graph, shore: &Shore) -> Field {
        shore.still().map_or(shore.extent, |still| still.kept_out(graph, &self.section))
    }

    /// Masks of 0 or 1 for the columns in which a river's or a pond's bed has a material, given the final ground.
    pub(super) fn beds(&self, graph: &mut Graph, ground: Field) -> Vec<(Field, MaterialId)> {
        let bed = |branch: &Branch| {
            let material = branch.stream.spec.bed?;
            let beyond = branch.beyond_water(graph, ground);
            Some((graph.at_least(SPILL, beyond), material))
        };
        self.branches.iter().filter_map(bed).collect()
    }

    /// What each river keeps clear, given the final ground.
    pub(super) fn clearings(&self, graph: &mut Graph, ground: Field) -> Vec<Clearing> {
        let altitude = graph.input(Input::Altitude);
        let under = graph.sub(ground, altitude);
        let clearing = |branch: &Branch| {
            let mut top = graph.max(ground, self.section.level);
            if let Some(ponds) = branch.ponds {
                let is_in = graph.at_least(ponds.inside, 0.0);
                let level = graph.select(is_in, ponds.level, ABYSS);
                top = graph.max(top, level);
            }
            let over = graph.sub(altitude, top);
            Clearing {
                metres: branch.stream.spec.clearance,
                distance: branch.stream.distance,
                far_beyond: branch.stream.beyond,
                beyond: branch.beyond_water(graph, ground),
                gap: graph.max(under, over),
            }
        };
        self.branches.iter().map(clearing).collect()
    }
}

impl Branch {
    /// About the metres from its rivers and its lakes. Within a pond, dry ground counts by its height over the water.
    fn beyond_water(&self, graph: &mut Graph, ground: Field) -> Field {
        let Some(ponds) = self.ponds else { return self.section.beyond };
        let outside = graph.mul(ponds.inside, -1.0);
        let height = graph.sub(ground, ponds.level);
        let up_the_shore = graph.mul(height, 2.0);
        let from_lake = graph.max(outside, up_the_shore);
        graph.min(self.section.beyond, from_lake)
    }
}

/// Bounds on the levels of rivers on a height, or at some `others` that are given.
fn levels(graph: &Graph, height: Field, others: impl Iterator<Item = f32>) -> Interval {
    let all = others.filter(|&level| level > ABYSS).map(Interval::at).fold(graph.range(height), Interval::hull);
    // A river lies under the land, and a layer that is added after the erosion may have raised that.
    Interval::new((all.low - 1000.0).clamp(-ALTITUDE, ALTITUDE), (all.high + 1.0).clamp(-ALTITUDE, ALTITUDE))
}

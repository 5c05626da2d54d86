//! A river that flows: an erosion's whole network, or one that is drawn through places.

use super::{ABYSS, REACH, REPOSE};
use crate::blueprint::{MaterialId, WorldConfig};
use crate::field::{Field, Graph};
use crate::grid::Space;
use crate::region::{ChannelSpec, DrawnLine, Line, Network, Profile, Section, Size, Store, Watercourse};
use std::sync::Arc;

/// The metres from the water's edge to the foot of the valley's side. The lip of the channel is part of that.
pub(super) const STRAND: f32 = 2.0;

/// How far beyond its edge a river that drains an erosion reshapes the land, in metres, unless it has a `valley`.
const ROOM: f32 = 48.0;

/// The metres across the side of such a river's valley for each metre of its height. The erosion has made the valley
/// already, so only slopes steeper than about 50° are eased.
const FLARE: f32 = 0.8;

/// What a source tapers to. A line that crosses a cell of 1 m passes within 0.71 m of a corner, so the mesh has water in
/// every such cell.
const SPRING: Size = Size { half_width: 0.8, depth: 0.4 };

/// The least channel that has water in every prism along its centre line.
const LEAST_IN_PRISMS: Size = Size { half_width: 1.5, depth: 1.3 };

/// Where a flowing river's centre lines come from.
#[derive(Clone, Debug)]
pub enum Source {
    Drains(Arc<dyn Network>),
    /// With the level that it keeps all along, if it was given one.
    Through(Arc<Line>, Option<f32>),
}

#[derive(Clone, Debug)]
pub struct StreamSpec {
    /// The full name.
    pub name: String,
    pub source: Source,
    /// At the source and for the largest river.
    pub sizes: [Size; 2],
    /// The least width of its valley's sides, from 0 to 1,000 metres.
    pub bank: f32,
    /// The most metres from its centre line at which it reshapes the land.
    pub valley: Option<f32>,
    /// From 0 to 1,000 metres.
    pub clearance: f32,
    pub bed: Option<MaterialId>,
}

/// A flowing river as queries and far views see it.
#[derive(Clone, Debug)]
pub struct FlowingRiver {
    /// The full name.
    pub name: String,
    pub course: Watercourse,
    is_drawn: bool,
}

impl FlowingRiver {
    /// The km² that a waypoint's catchment stands for. A drawn river drains nothing.
    pub fn drained(&self, catchment: f32) -> f32 {
        if self.is_drawn { 0.0 } else { catchment }
    }
}

/// A flowing river before it has met the ground.
#[derive(Clone, Debug)]
pub struct Stream {
    pub spec: StreamSpec,
    /// The metres to the nearest centre line, and beyond the nearest edge. Both are capped at 256 or more.
    pub distance: Field,
    pub beyond: Field,
}

impl Stream {
    /// Its distances do not depend on the height, so a height layer may read those of a drawn river.
    pub fn new(graph: &mut Graph, store: &Arc<Store>, spec: StreamSpec) -> Self {
        let courses = [spec.river(graph, store, Profile::Plan).course];
        let reach = REACH.max(spec.sizes[1].half_width + spec.clearance + 1.0);
        let [beyond, distance] = ChannelSpec { store, courses: &courses, reach }.distances(graph);
        Self { spec, distance, beyond }
    }
}

impl StreamSpec {
    /// The river on the height before rings. `lakes` is the level of the lake at a place, or else [`ABYSS`].
    pub(super) fn on(
        &self,
        graph: &mut Graph,
        store: &Arc<Store>,
        world: &WorldConfig,
        height: Field,
        lakes: Option<Field>,
    ) -> FlowingRiver {
        let fields = [height, lakes.unwrap_or_else(|| graph.constant(ABYSS))];
        self.river(graph, store, Profile::River { fields, sea: world.sea_level, level: self.level() })
    }

    /// `profile` applies if it is drawn.
    fn river(&self, graph: &mut Graph, store: &Arc<Store>, profile: Profile) -> FlowingRiver {
        let network = match &self.source {
            Source::Drains(network) => network.clone(),
            Source::Through(line, _) => DrawnLine::new(graph, store, line, profile),
        };
        let held = |size: Size| at_least_in_prisms(graph.space(), size);
        let is_drawn = self.is_drawn();
        let course = Watercourse { network, sizes: self.sizes.map(held), spring: held(SPRING), has_valley: is_drawn };
        FlowingRiver { name: self.name.clone(), course, is_drawn }
    }

    pub(super) fn is_drawn(&self) -> bool {
        matches!(self.source, Source::Through(..))
    }

    pub(super) fn level(&self) -> Option<f32> {
        if let Source::Through(_, level) = self.source { level } else { None }
    }

    /// It reshapes nothing farther than this many metres beyond its edge.
    pub(super) fn room(&self) -> f32 {
        let most = REACH + self.sizes[1].half_width;
        self.valley.map_or(if self.is_drawn() { REACH } else { ROOM }, |valley| valley.min(most)).max(2.0 * STRAND)
    }

    /// 0 on its strand, rising to 1 at the top of its valley's side, which has `rise` metres to climb or fall. `own` is
    /// this river's section, whose reach is more than its [room](Self::room).
    pub(super) fn side(&self, graph: &mut Graph, own: &Section, rise: Field) -> Field {
        let run = graph.mul(rise, if self.is_drawn() { 1.5 / REPOSE } else { FLARE });
        let mut run = graph.clamp(run, self.bank, self.room() - STRAND);
        if let Some(valley) = self.valley {
            let half_width = graph.sub(own.distance, own.beyond);
            let room = graph.sub(valley - STRAND, half_width);
            run = graph.min(run, room);
        }
        super::ease(graph, own.beyond, STRAND, run)
    }
}

/// The size, raised as far as the cells of a space need. A globe's are whole prisms of water or of none.
pub(super) fn at_least_in_prisms(space: Space, size: Size) -> Size {
    if space == Space::Flat {
        return size;
    }
    Size { half_width: size.half_width.max(LEAST_IN_PRISMS.half_width), depth: size.depth.max(LEAST_IN_PRISMS.depth) }
}

//! Level tracks across the land.

use super::{Ring, RingSpec};
use crate::blueprint::{MaterialId, WorldConfig};
use crate::field::{Field, Graph};
use crate::region::Store;
use std::sync::Arc;

/// How a path meets a river.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RiverCrossing {
    /// It stays dry, on a bank across the channel.
    #[default]
    Causeway,
    /// It goes down along the bed.
    Ford,
}

#[derive(Clone, Copy, Debug)]
pub struct PathSpec {
    pub ring: RingSpec,
    pub material: Option<MaterialId>,
    /// From -1,000 to 1,000 metres.
    pub sink: f32,
    /// From 0 to 200 metres.
    pub shoulder: f32,
    pub crossing: RiverCrossing,
}

impl PathSpec {
    /// Whether its course depends on the height before rings: a path ends at the sea.
    pub fn needs_height(&self, world: &WorldConfig) -> bool {
        world.sea_level.is_some()
    }
}

#[derive(Clone, Debug)]
pub struct Path {
    pub ring: Ring,
    pub(super) material: Option<MaterialId>,
    sink: f32,
    shoulder: f32,
    crossing: RiverCrossing,
}

impl Path {
    /// `height` is the height before rings. It may be left out unless [`PathSpec::needs_height`].
    pub fn new(
        graph: &mut Graph,
        store: &Arc<Store>,
        world: &WorldConfig,
        spec: &PathSpec,
        height: Option<Field>,
    ) -> Self {
        let ashore = height.zip(world.sea_level).map(|(height, sea)| graph.at_least(height, sea));
        let margin = spec.shoulder + 1.0;
        let ring = Ring::new(graph, store, &spec.ring, ashore, margin).confined(graph, margin);
        Self {
            ring,
            material: spec.material,
            sink: spec.sink,
            shoulder: spec.shoulder.max(0.01),
            crossing: spec.crossing,
        }
    }

    /// The height that it would have on `ground`. A causeway keeps above `dry`.
    pub(super) fn crown(&self, graph: &mut Graph, ground: Field, dry: Option<Field>) -> Field {
        let sunk = graph.sub(ground, self.sink);
        dry.filter(|_| self.crossing == RiverCrossing::Causeway).map_or(sunk, |dry| graph.max(sunk, dry))
    }

    /// Levels `ground` to the height that `crown` has along the centre lines.
    pub(super) fn lay(&self, graph: &mut Graph, ground: Field, crown: Field) -> Field {
        let half_width = self.ring.half_width;
        let level = self.ring.lines.levelled(graph, crown, half_width, half_width + self.shoulder);
        let beyond = self.ring.beyond(graph);
        let share = graph.div(beyond, self.shoulder);
        let eased = graph.smoothstep(share);
        graph.mix(level, ground, eased)
    }
}

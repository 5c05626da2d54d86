//! Level tracks across the land.

use super::{Ring, RingSpec, ease};
use crate::blueprint::{MaterialId, WorldConfig};
use crate::field::{Field, Graph, Unary};
use crate::region::{ChannelSpec, DrawnLine, Line, Network, Profile, Size, Store, Watercourse};
use std::sync::Arc;

/// The widest side of a cutting or an embankment, in metres, unless the shoulder is wider.
const WIDEST_SIDE: f32 = 48.0;

/// The metres across such a side for each metre of its height.
const FLARE: f32 = 1.3;

/// The least metres over which a ford deepens to the river's own bed.
const FORD_SIDE: f32 = 1.0;

/// How a path meets a river.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RiverCrossing {
    /// It stays dry, on a bank across the channel.
    #[default]
    Causeway,
    /// It goes down along the bed.
    Ford,
}

#[derive(Clone, Debug)]
pub struct PathSpec {
    pub ring: RingSpec,
    pub material: Option<MaterialId>,
    /// From -1,000 to 1,000 metres.
    pub sink: f32,
    /// From 0 to 200 metres.
    pub shoulder: f32,
    pub crossing: RiverCrossing,
    /// The steepest that it climbs, in degrees from 0 to under 90.
    pub slope: Option<f32>,
}

impl PathSpec {
    /// Whether its course depends on the height before rings: a path ends at the sea, unless it is drawn.
    pub fn needs_height(&self, world: &WorldConfig) -> bool {
        world.sea_level.is_some() && self.ring.course.line().is_none()
    }
}

#[derive(Clone, Debug)]
pub struct Path {
    pub ring: Ring,
    pub(super) material: Option<MaterialId>,
    sink: f32,
    shoulder: f32,
    crossing: RiverCrossing,
    /// The most that it rises in a metre.
    grade: Option<f32>,
    drawn: Option<Arc<Line>>,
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
            grade: spec.slope.map(|degrees| libm::tanf(degrees.to_radians())),
            drawn: spec.ring.course.line().cloned(),
        }
    }

    /// The height that it would have on `ground`. A causeway keeps above `dry`.
    pub(super) fn crown(&self, graph: &mut Graph, ground: Field, dry: Option<Field>) -> Field {
        let sunk = graph.sub(ground, self.sink);
        dry.filter(|_| self.crossing == RiverCrossing::Causeway).map_or(sunk, |dry| graph.max(sunk, dry))
    }

    /// Levels `ground` to the height that `crown` has along the centre lines, as far as its slope allows. It keeps to
    /// that height in the mask `fords`.
    pub(super) fn lay(
        &self,
        graph: &mut Graph,
        store: &Arc<Store>,
        ground: Field,
        crown: Field,
        fords: Option<Field>,
    ) -> Field {
        if let Some(grade) = self.grade {
            let fields = [crown, fords.unwrap_or_else(|| graph.constant(0.0))];
            return self.lay_graded(graph, store, ground, fields, grade);
        }
        let half_width = self.ring.half_width;
        let level = self.ring.lines.levelled(graph, crown, half_width, half_width + self.shoulder);
        let beyond = self.ring.beyond(graph);
        let share = graph.div(beyond, self.shoulder);
        let eased = graph.smoothstep(share);
        graph.mix(level, ground, eased)
    }

    /// Cuts and fills `ground`. `fields` are as in [`Profile::Graded`].
    fn lay_graded(
        &self,
        graph: &mut Graph,
        store: &Arc<Store>,
        ground: Field,
        fields: [Field; 2],
        grade: f32,
    ) -> Field {
        let network: Arc<dyn Network> = match &self.drawn {
            Some(line) => DrawnLine::new(graph, store, line, Profile::Graded { fields, grade }),
            None => self.ring.lines.graded(graph, fields, grade),
        };
        let size = Size { half_width: self.ring.half_width, depth: 0.0 };
        let courses = [Watercourse { network, sizes: [size; 2], spring: size, has_valley: true }];
        let widest = WIDEST_SIDE.max(self.shoulder);
        let levels = graph.range(fields[0]);
        let track = ChannelSpec { store, courses: &courses, reach: widest + 1.0 }.section(graph, levels);

        let difference = graph.sub(ground, track.level);
        let rise = graph.unary(Unary::Abs, difference);
        let run = graph.mul(rise, FLARE);
        let run = graph.clamp(run, self.shoulder, widest);
        let eased = ease(graph, track.beyond, 0.0, run);
        graph.mix(track.level, ground, eased)
    }

    /// Whether its height depends on the land for a kilometre round.
    pub(super) fn looks_far(&self) -> bool {
        self.grade.is_some() && self.drawn.is_none()
    }

    /// 0 on its track, rising to 1 across its shoulder.
    pub(super) fn aside(&self, graph: &mut Graph) -> Field {
        let beyond = self.ring.beyond(graph);
        ease(graph, beyond, 0.0, self.shoulder.max(FORD_SIDE))
    }
}

//! A [`Line`] as a network: a drawn river, or a drawn path that keeps a slope.

use super::grading;
use crate::field::{Field, Foot, Graph, InnerTape};
use crate::grid::{Aabb, Point};
use crate::region::layer::TileLayer;
use crate::region::tiling::Tile;
use crate::region::{Ending, Fingerprint, Line, Network, Pond, Product, Store, Stored, Stretch, Waypoint};
use std::sync::Arc;

/// How far a drawn river's surface lies under the lowest ground that it has passed, in metres.
const INSET: f32 = 0.6;

/// How the levels along a line follow from two surface fields.
#[derive(Clone, Copy, Debug)]
pub enum Profile {
    /// They are all 0, for what needs only the line's plan.
    Plan,
    /// The fields are the ground, and the level of the lake that stands at a place, or else far less than any ground.
    /// The river never rises, nor falls under the `sea` or a lake that lies ahead. With a `level` it keeps to that.
    River { fields: [Field; 2], sea: Option<f32>, level: Option<f32> },
    /// The fields are the ground, and a mask of where the path must keep to it. `grade` is the most rise in a metre.
    Graded { fields: [Field; 2], grade: f32 },
}

/// A network of one line. It has no catchment of its own, and gives in its place the square of the share of the way
/// along it, so that its size grows evenly.
#[derive(Debug)]
pub struct DrawnLine {
    line: Arc<Line>,
    profile: Profile,
    tape: InnerTape,
    /// It has one entry, since a level depends on all of the line.
    levels: TileLayer,
}

/// A level for each foot of the line.
struct Levels(Vec<f32>, Ending);

impl Stored for Levels {
    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

impl DrawnLine {
    pub fn new(graph: &mut Graph, store: &Arc<Store>, line: &Arc<Line>, profile: Profile) -> Arc<Self> {
        let (fields, numbers) = match profile {
            Profile::Plan => ([graph.constant(0.0); 2], Vec::new()),
            Profile::River { fields, sea, level } => (fields, vec![sea, level]),
            Profile::Graded { fields, grade } => (fields, vec![Some(grade)]),
        };
        let numbers: Vec<_> = numbers.into_iter().map(|number| number.map(f32::to_bits)).collect();
        let named = Fingerprint::new("drawn line", graph.space()).with((line.fingerprint, numbers));
        let levels = TileLayer::new(store, Product::Profiles, named.fields(graph, fields).finish());
        Arc::new(Self { line: line.clone(), profile, tape: graph.inner_tape(&fields), levels })
    }

    fn levels(&self) -> Arc<Levels> {
        self.levels.get(Tile { face: 0, index: Default::default() }, || {
            let points: Vec<_> = self.line.feet.iter().map(|&foot| Point { foot, altitude: 0.0 }).collect();
            let rows = self.tape.sample(&points);
            match self.profile {
                Profile::Plan => Levels(vec![0.0; points.len()], Ending::End),
                Profile::River { sea, level, .. } => descend(&rows[0], &rows[1], sea, level),
                Profile::Graded { grade, .. } => {
                    Levels(grading::along(&self.line.chainages, &rows[0], &rows[1], grade), Ending::End)
                }
            }
        })
    }

    fn waypoints(&self, levels: &Levels, indices: std::ops::Range<usize>) -> Vec<Waypoint> {
        let waypoint = |index: usize| {
            let share = (self.line.chainages[index] / self.line.length()) as f32;
            Waypoint { foot: self.line.feet[index], level: levels.0[index], catchment: share * share }
        };
        indices.map(waypoint).collect()
    }
}

/// The levels of a river, given the ground and the lakes at each of its feet, of which there is at least one.
fn descend(ground: &[f32], lakes: &[f32], sea: Option<f32>, given: Option<f32>) -> Levels {
    let last = ground.len() - 1;
    let ending = match sea {
        _ if lakes[last] > ground[last].max(sea.unwrap_or(f32::MIN)) => Ending::Lake,
        Some(sea) if ground[last] <= sea => Ending::Sea,
        _ => Ending::End,
    };
    let mut floor = sea.unwrap_or(f32::MIN);
    if let Some(level) = given {
        return Levels(vec![level.max(floor); ground.len()], ending);
    }
    let mut lowest = f32::MAX;
    let running_least = |&height: &f32| {
        lowest = lowest.min(height - INSET);
        lowest
    };
    let mut levels: Vec<_> = ground.iter().map(running_least).collect();
    // Both the running least and the highest lake ahead only fall, and so does the greater of the two. A lake counts
    // for two more feet, which takes the river through its shore before it drops.
    for (index, level) in levels.iter_mut().enumerate().rev() {
        floor = lakes[index.saturating_sub(2)..=index].iter().fold(floor, |floor, &lake| floor.max(lake));
        *level = level.max(floor);
    }
    Levels(levels, ending)
}

impl Network for DrawnLine {
    fn stretches(&self, area: &Aabb, _: f64) -> Vec<Stretch> {
        let levels = std::cell::LazyCell::new(|| self.levels());
        let stretch = |indices| Stretch { waypoints: self.waypoints(&levels, indices), is_source: false };
        self.line.runs_in(area).map(stretch).collect()
    }

    fn ponds(&self, _: &Aabb) -> Vec<Pond> {
        Vec::new()
    }

    fn downstream(&self, from: Foot, reach: f64) -> Option<(Vec<Waypoint>, Ending)> {
        let distances = self.line.feet.iter().map(|foot| foot.distance(from)).enumerate();
        let (first, _) = distances.filter(|&(_, metres)| metres <= reach).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let levels = self.levels();
        Some((self.waypoints(&levels, first..self.line.feet.len()), levels.1))
    }

    fn catchments(&self) -> [f32; 2] {
        [0.0, 1.0]
    }

    fn nesting(&self) -> usize {
        self.tape.nesting
    }

    fn landmarks(&self) -> Vec<Foot> {
        self.line.landmarks()
    }

    fn fingerprint(&self) -> u128 {
        self.levels.fingerprint
    }
}

//! Seas, rivers and lakes, as bodies of standing water.

use super::ring::{FREEBOARD, embankment};
use super::{MaterialId, Rings, World};
use crate::field::{ContourSpec, Contours, Field, Graph};

/// The level top of a shore, in metres to either side of the lake's edge.
const CREST: f32 = 2.0;

/// How far from a lake's edge its shore can reach, in metres.
const SHORE_REACH: f32 = 192.0;

/// The extent of a water that has no edge.
const BOUNDLESS: f32 = 1e6;

#[derive(Clone, Copy, Debug)]
pub struct LakeSpec {
    /// A surface field, which should be the same all over any one lake.
    pub level: Field,
    /// A surface mask. The lake stands where it is 0.5 or more.
    pub filter: Option<Field>,
    /// A surface field.
    pub bottom: Option<Field>,
    pub material: Option<MaterialId>,
}

/// A body of water. It fills the air between `floor` and `level`, wherever `extent` is positive. All three are
/// surface fields. Where bodies overlap, the later one counts.
#[derive(Clone, Copy, Debug)]
pub struct Water {
    pub level: Field,
    /// The ground, or a cave lake's bottom.
    pub floor: Field,
    /// Near the edge, the metres to it.
    pub extent: Field,
    /// What it is, unless it is plain water.
    pub material: Option<MaterialId>,
    /// Whether it has a bottom of its own, and so floods caves.
    pub floods: bool,
}

/// The ground with its shores, and the water on it.
#[derive(Clone, Debug)]
pub struct Waters {
    /// The final height: `loam.ground`.
    pub ground: Field,
    pub bodies: Vec<Water>,
    /// For each lake in the order given, a surface field: how many metres its shore raises the ground.
    pub dams: Vec<Field>,
}

impl Waters {
    /// The lakes' fields may read [`Rings::ground`].
    pub fn new(graph: &mut Graph, world: &World, rings: &Rings, lakes: &[LakeSpec]) -> Self {
        let mut pools = Vec::new();
        if let Some(sea) = world.sea_level {
            pools.push(Pool::open(graph.constant(sea), graph.constant(BOUNDLESS)));
        }
        for river in rings.rivers.iter().filter(|river| river.is_raised) {
            pools.push(Pool::open(graph.constant(river.level), river.extent(graph)));
        }
        let (mut ground, mut dams) = (rings.ground, Vec::new());
        for lake in lakes {
            let lake = joined(graph, lake, lakes);
            let (pool, shore) = Pool::lake(graph, world, &lake);
            let held = shore.map_or(rings.ground, |shore| graph.max(rings.ground, shore));
            dams.push(graph.sub(held, rings.ground));
            ground = shore.map_or(ground, |shore| graph.max(ground, shore));
            pools.push(pool);
        }
        let floor = if world.ground { ground } else { graph.constant(world.altitude[0]) };
        let pools = merged(graph, pools);
        let bodies = (0..pools.len()).map(|index| body(graph, &pools, index, floor)).collect();
        Self { ground, bodies, dams }
    }
}

/// A lake with the masks of all that are like it, so that no shore runs between them.
fn joined(graph: &mut Graph, lake: &LakeSpec, lakes: &[LakeSpec]) -> LakeSpec {
    let kind = |lake: &LakeSpec| (lake.level, lake.bottom, lake.material);
    let masks: Option<Vec<_>> =
        lakes.iter().filter(|other| kind(other) == kind(lake)).map(|other| other.filter).collect();
    LakeSpec { filter: masks.and_then(|masks| masks.into_iter().reduce(|a, b| graph.max(a, b))), ..*lake }
}

/// A body of water before it has made way for the others.
#[derive(Clone, Copy)]
struct Pool {
    level: Field,
    bottom: Option<Field>,
    material: Option<MaterialId>,
    extent: Field,
}

impl Pool {
    fn open(level: Field, extent: Field) -> Self {
        Self { level, bottom: None, material: None, extent }
    }

    /// A lake, and the height of its shore if it needs one.
    fn lake(graph: &mut Graph, world: &World, lake: &LakeSpec) -> (Self, Option<Field>) {
        let pool = |extent| Self { level: lake.level, bottom: lake.bottom, material: lake.material, extent };
        let Some(mask) = lake.filter else { return (pool(graph.constant(BOUNDLESS)), None) };
        if let Some(mask) = graph.as_constant(mask) {
            return (pool(graph.constant(if mask >= 0.5 { BOUNDLESS } else { -BOUNDLESS })), None);
        }
        let fields = vec![graph.sub(mask, 0.5)];
        let distance = Contours::new(
            graph,
            &ContourSpec { fields, filter: None, reach: SHORE_REACH, cell: None, breadth: SHORE_REACH },
        )
        .distance(graph);
        let outside = graph.mul(distance, -1.0);
        let inside = graph.select(mask, distance, outside);
        // The water ends under the crest, on the outer side of the mask's edge.
        let extent = graph.add(inside, CREST / 2.0);
        let is_in_sea = world.sea_level.is_some_and(|sea| graph.range(lake.level).high <= sea);
        let needs_shore = !is_in_sea || (lake.material.is_some() && lake.bottom.is_none());
        let crest = graph.add(lake.level, FREEBOARD);
        let beyond = graph.sub(distance, CREST);
        (pool(extent), needs_shore.then(|| embankment(graph, crest, beyond, SHORE_REACH - CREST)))
    }
}

/// Makes one of all the pools that differ only in their extent, so that no face is drawn between them.
fn merged(graph: &mut Graph, pools: Vec<Pool>) -> Vec<Pool> {
    let mut merged: Vec<Pool> = Vec::new();
    for pool in pools {
        let kind = |pool: &Pool| (pool.level, pool.bottom, pool.material);
        match merged.iter_mut().find(|other| kind(other) == kind(&pool)) {
            Some(other) => other.extent = graph.max(other.extent, pool.extent),
            None => merged.push(pool),
        }
    }
    merged
}

/// One of the pools, less the places where another takes its place. Of waters that lie on the ground, the highest
/// stays, but a lake of another material keeps the sea out.
fn body(graph: &mut Graph, pools: &[Pool], index: usize, floor: Field) -> Water {
    let pool = pools[index];
    let mut extent = pool.extent;
    let rivals = pools.iter().enumerate().filter(|&(at, other)| at != index && other.bottom.or(pool.bottom).is_none());
    for (at, other) in rivals {
        let wins = match (other.material, pool.material) {
            (Some(_), None) => graph.constant(1.0),
            (None, Some(_)) => graph.constant(0.0),
            _ if at > index => graph.at_least(other.level, pool.level),
            _ => {
                let loses = graph.at_least(pool.level, other.level);
                graph.sub(1.0, loses)
            }
        };
        let outside = graph.mul(other.extent, -1.0);
        let left = graph.select(wins, outside, BOUNDLESS);
        extent = graph.min(extent, left);
    }
    let floods = pool.bottom.is_some();
    Water { level: pool.level, floor: pool.bottom.unwrap_or(floor), extent, material: pool.material, floods }
}

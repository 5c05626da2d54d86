//! Seas, rivers and lakes, as bodies of standing water.

use super::ring::{BOUNDLESS, Shore};
use super::{MaterialId, Rings, WorldConfig};
use crate::field::{Field, Graph};
use crate::region::Store;
use std::sync::Arc;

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

impl LakeSpec {
    fn shore(&self, graph: &mut Graph, store: &Arc<Store>, world: &WorldConfig, rings: &Rings) -> Shore {
        let is_in_sea = world.sea_level.is_some_and(|sea| graph.range(self.level).high <= sea);
        let needs_bank = !is_in_sea || (self.material.is_some() && self.bottom.is_none());
        let mask = self.filter.unwrap_or_else(|| graph.constant(1.0));
        let shore = Shore::new(graph, store, self.level, mask, needs_bank);
        if self.material.is_none() && self.bottom.is_none() { shore.open_to(graph, &rings.rivers) } else { shore }
    }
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

/// A world's lakes, and the ground with their shores.
#[derive(Clone, Debug)]
pub struct Lakes {
    /// The height after rings and shores.
    pub ground: Field,
    /// For each lake in the order given, a surface field: how many metres its shore raises the ground outside it.
    pub dams: Vec<Field>,
    pools: Vec<Pool>,
}

impl Lakes {
    /// The lakes' fields may read [`Rings::ground`].
    pub fn new(graph: &mut Graph, store: &Arc<Store>, world: &WorldConfig, rings: &Rings, lakes: &[LakeSpec]) -> Self {
        let mut pools = Vec::new();
        let mut shores = Vec::new();
        for lake in lakes {
            let lake @ LakeSpec { level, bottom, material, .. } = joined(graph, lake, lakes);
            let shore = lake.shore(graph, store, world, rings);
            pools.push(Pool { level, bottom, material, extent: shore.extent });
            shores.push(shore);
        }
        let ground = rings.ground_with(graph, world, &shores);
        let dams = shores.iter().map(|shore| shore.dam(graph, rings.ground)).collect();
        Self { ground, dams, pools }
    }
}

/// The sea, the raised rivers and the lakes as bodies of water, over the final `ground`.
pub fn bodies(
    graph: &mut Graph,
    world: &WorldConfig,
    rings: Option<&Rings>,
    lakes: Option<&Lakes>,
    ground: Field,
) -> Vec<Water> {
    let mut pools = Vec::new();
    if let Some(sea) = world.sea_level {
        pools.push(Pool::open(graph.constant(sea), graph.constant(BOUNDLESS)));
    }
    for river in rings.iter().flat_map(|rings| &rings.rivers).filter(|river| river.is_raised) {
        pools.push(Pool::open(graph.constant(river.level), river.extent(graph)));
    }
    pools.extend(lakes.iter().flat_map(|lakes| &lakes.pools));
    let floor = if world.ground { ground } else { graph.constant(world.altitude[0]) };
    let pools = merged(graph, pools);
    (0..pools.len()).map(|index| body(graph, &pools, index, floor)).collect()
}

/// A lake with the masks of all that are like it, so that no shore runs between them.
fn joined(graph: &mut Graph, lake: &LakeSpec, lakes: &[LakeSpec]) -> LakeSpec {
    let kind = |lake: &LakeSpec| (lake.level, lake.bottom, lake.material);
    let masks: Option<Vec<_>> =
        lakes.iter().filter(|other| kind(other) == kind(lake)).map(|other| other.filter).collect();
    LakeSpec { filter: masks.and_then(|masks| masks.into_iter().reduce(|a, b| graph.max(a, b))), ..*lake }
}

/// A body of water before it has made way for the others.
#[derive(Clone, Copy, Debug)]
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

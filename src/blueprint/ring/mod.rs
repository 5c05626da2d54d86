//! Rivers and paths, lowered to fields.
//!
//! Each ring is first traced on its own, by [`River::new`] or [`Path::new`], so that other fields can read its distance.
//! [`Rings::new`] then shapes the ground with all of them, and [`Rings::ground_with`] does so round lakes.

#[cfg(test)]
mod join_tests;
mod path;
mod river;
mod shore;
#[cfg(test)]
mod tests;

pub use path::{Path, PathSpec, RiverCrossing};
pub use river::{River, RiverSpec};
pub(super) use shore::{BOUNDLESS, Shore, ShoreSpec};

use super::{MaterialId, WorldConfig};
use crate::field::{Field, Graph, NoiseSpec, seed_from};
use crate::region::{ContourSpec, Contours, Store};
use std::sync::Arc;

/// The rise of banks, rims and shores in each metre: the tangent of 35°.
const REPOSE: f32 = 0.7002;

/// How far banks, shores and causeways stand above their water, in metres.
const FREEBOARD: f32 = 0.5;

/// The height of a bank, or the level of a water, where there is none.
pub(super) const ABYSS: f32 = -1e9;

/// The least distance at which a ring's distance is capped, in metres.
const REACH: f32 = 256.0;

/// How far from the ground a bed's or a path's material goes, in metres.
const PAVING_DEPTH: f32 = 2.0;

/// Where a ring's centre lines run.
#[derive(Clone, Copy, Debug)]
pub enum Course {
    /// The zero contours of `count` noises, from 1 to 32, whose `scale` is from 1 to 1e8 metres.
    Noise { seed: u64, scale: f64, count: u32 },
    /// The zero contour of a surface field.
    Along(Field),
}

/// What rivers and paths have in common.
#[derive(Clone, Copy, Debug)]
pub struct RingSpec {
    pub course: Course,
    /// From 0.1 to 1,000 metres.
    pub width: f32,
    /// A surface mask, `where` and `biome` together. The ring ends where it falls under 0.5.
    pub filter: Option<Field>,
    /// From 0 to 1,000 metres.
    pub clearance: f32,
}

/// A traced ring.
#[derive(Clone, Debug)]
pub struct Ring {
    /// Metres to the nearest centre line, capped at 256 or more.
    pub distance: Field,
    /// The same, but capped just past where the ring stops shaping the land, if that is known to be near. The formulas
    /// that read it have levelled off by then, so they give the same bits, and only the nearest tiles are traced for them.
    near_distance: Field,
    pub half_width: f32,
    reach: f32,
    pub clearance: f32,
    lines: Arc<Contours>,
}

impl Ring {
    /// Traces the centre lines where `allowed` is 1. The ring shapes the land for `margin` metres beyond its edge.
    fn new(graph: &mut Graph, store: &Arc<Store>, spec: &RingSpec, allowed: Option<Field>, margin: f32) -> Self {
        let (fields, cell) = match spec.course {
            Course::Along(field) => (vec![field], None),
            Course::Noise { seed, scale, count } => {
                let noise = |index: u32| NoiseSpec {
                    octaves: 3,
                    gain: 0.35,
                    lacunarity: 2.3,
                    ..NoiseSpec::new(scale, seed_from(seed, &index.to_string()))
                };
                ((0..count).map(|index| graph.noise2(&noise(index))).collect(), Some((scale / 128.0).min(32.0)))
            }
        };
        let filter = spec.filter.into_iter().chain(allowed).reduce(|a, b| graph.min(a, b));
        let half_width = spec.width / 2.0;
        let reach = REACH.max(half_width + margin.max(spec.clearance));
        let lines = Contours::new(
            graph,
            store,
            &ContourSpec { fields, filter, reach, cell, breadth: 4.0 * spec.width, width: spec.width },
        );
        let distance = lines.distance(graph);
        Self { distance, near_distance: distance, half_width, reach, clearance: spec.clearance, lines }
    }

    /// The same ring, if it shapes nothing more than `margin` metres beyond its edge whatever the height of the land.
    fn confined(self, graph: &mut Graph, margin: f32) -> Self {
        let lines = self.lines.within((self.half_width + margin.max(self.clearance) + 1.0).min(self.reach));
        Self { near_distance: lines.distance(graph), lines, ..self }
    }

    /// Metres beyond the ring's edge, negative on the ring.
    fn beyond(&self, graph: &mut Graph) -> Field {
        graph.sub(self.near_distance, self.half_width)
    }

    /// About the metres to where its [openness](Self::openness) is 0, and negative there.
    pub fn remoteness(&self, graph: &mut Graph, gap: Field) -> Field {
        let beyond = graph.sub(self.distance, self.half_width);
        let farther = graph.max(beyond, gap);
        // Openness is 0 in a circle of half the clearance, which holds a square of this half side.
        graph.sub(farther, self.clearance / 3.0)
    }

    /// 0 within half the clearance of the ring's surface, rising to 1 at the whole. `gap` is the distance up or down.
    pub fn openness(&self, graph: &mut Graph, gap: Field) -> Field {
        if self.clearance <= 0.0 {
            return graph.constant(1.0);
        }
        let beyond = self.beyond(graph);
        let [aside, gap] = [beyond, gap].map(|metres| {
            let metres = graph.clamp(metres, 0.0, self.clearance);
            let share = graph.mul(metres, (4.0_f32 / 3.0).sqrt() / self.clearance);
            graph.mul(share, share)
        });
        let aside = graph.sub(aside, 1.0 / 3.0);
        let eased = graph.add(aside, gap);
        graph.smoothstep(eased)
    }
}

/// A ring as far views draw it: a line along its contour.
#[derive(Clone, Debug)]
pub struct RingLine {
    pub contours: Arc<Contours>,
    /// In metres.
    pub width: f32,
    /// That of a path. A river is water.
    pub material: Option<MaterialId>,
}

/// A world's rings, and the ground that they leave.
#[derive(Clone, Debug)]
pub struct Rings {
    /// The height after rings, before the shores of lakes.
    pub ground: Field,
    /// The height with only the rivers' valleys cut.
    cut: Field,
    pub(super) rivers: Vec<River>,
    paths: Vec<Path>,
}

impl Rings {
    /// Cuts the rivers into `height`, then lays the paths, each in the order given.
    pub fn new(graph: &mut Graph, world: &WorldConfig, height: Field, rivers: Vec<River>, paths: Vec<Path>) -> Self {
        let cut = rivers.iter().fold(height, |ground, river| river.cut(graph, ground));
        let rings = Self { ground: cut, cut, rivers, paths };
        Self { ground: rings.ground_with(graph, world, &[]), ..rings }
    }

    /// The height after rings and shores.
    pub(super) fn ground_with(&self, graph: &mut Graph, world: &WorldConfig, shores: &[Shore]) -> Field {
        let rim = river::rims(graph, &self.rivers, shores);
        let banked = rim.map_or(self.cut, |rim| graph.max(self.cut, rim));
        let with_shores = |graph: &mut Graph, ground, extra| {
            shores
                .iter()
                .fold(ground, |ground, shore| shore.bank(graph, extra).map_or(ground, |it| graph.max(ground, it)))
        };
        let held = with_shores(graph, banked, 0.0);
        if self.paths.is_empty() {
            return held;
        }
        let dry = river::dry_height(graph, world, &self.rivers, shores);
        let paved = self.paths.iter().fold(held, |ground, path| {
            let crown = path.crown(graph, banked, dry);
            // On a shore's flank a path is as high as its upper edge, so that the shore leaves it level.
            let crown = with_shores(graph, crown, path.ring.half_width);
            path.lay(graph, ground, crown)
        });
        // Again, so that no path breaches a rim or a shore.
        let paved = rim.map_or(paved, |rim| graph.max(paved, rim));
        with_shores(graph, paved, 0.0)
    }

    /// A mask that is 0 at the surface of a ring, and 1 beyond its clearance, given the final ground. The density is
    /// `mix(without volume layers, with them, openness)`.
    pub fn openness(&self, graph: &mut Graph, ground: Field) -> Field {
        let whole = graph.constant(1.0);
        self.gaps(graph, ground).into_iter().fold(whole, |openness, (ring, gap)| {
            let open = ring.openness(graph, gap);
            graph.min(openness, open)
        })
    }

    /// The rivers and then the paths, each with the metres up or down to its surface, given the final ground. A river's
    /// reaches from its bed to its level.
    pub fn gaps(&self, graph: &mut Graph, ground: Field) -> Vec<(&Ring, Field)> {
        let altitude = graph.input(crate::field::Input::Altitude);
        let under = graph.sub(ground, altitude);
        let rivers = self.rivers.iter().map(|river| (&river.ring, Some(river.level)));
        let gap = |(ring, level): (_, Option<f32>)| {
            let top = level.map_or(ground, |level| graph.max(ground, level));
            let over = graph.sub(altitude, top);
            (ring, graph.max(under, over))
        };
        rivers.chain(self.paths.iter().map(|path| (&path.ring, None))).map(gap).collect()
    }

    /// The rivers, and then the paths that have a material.
    pub fn lines(&self) -> Vec<RingLine> {
        let line =
            |ring: &Ring, material| RingLine { contours: ring.lines.clone(), width: 2.0 * ring.half_width, material };
        let paved = self.paths.iter().filter(|path| path.material.is_some());
        let rivers = self.rivers.iter().map(|river| line(&river.ring, None));
        rivers.chain(paved.map(|path| line(&path.ring, path.material))).collect()
    }

    /// Where beds and paths give the ground their material, given the final ground: masks of 0 or 1, of which later
    /// ones cover earlier ones.
    pub fn overlays(&self, graph: &mut Graph, ground: Field) -> Vec<(Field, MaterialId)> {
        let altitude = graph.input(crate::field::Input::Altitude);
        let offset = graph.sub(ground, altitude);
        let gap = graph.unary(crate::field::Unary::Abs, offset);
        let is_shallow = graph.at_least(PAVING_DEPTH, gap);
        let beds = self.rivers.iter().filter_map(|river| Some((&river.ring, river::SPILL, river.bed?)));
        let pavings = self.paths.iter().filter_map(|path| Some((&path.ring, 0.0, path.material?)));
        let painted = |(ring, margin, material): (&Ring, f32, MaterialId)| {
            let is_on = graph.at_least(ring.half_width + margin, ring.near_distance);
            (graph.min(is_on, is_shallow), material)
        };
        beds.chain(pavings).map(painted).collect()
    }
}

/// A bank that is level with `crest` until `beyond` turns positive, and then falls away at the angle of repose.
/// `beyond` is capped at `limit`, so there the bank drops out of the world.
fn embankment(graph: &mut Graph, crest: Field, beyond: Field, limit: f32) -> Field {
    let run = graph.max(beyond, 0.0);
    let fall = graph.mul(run, REPOSE);
    let bank = graph.sub(crest, fall);
    let is_past = graph.at_least(beyond, limit - 0.01);
    graph.select(is_past, ABYSS, bank)
}

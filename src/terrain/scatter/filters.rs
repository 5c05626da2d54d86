//! A rule's filters, run over a batch of candidates: first those that need no ground, and the cheapest first.

use super::Refusal;
use super::landing::{self, Landing};
use super::rule::{HAIR, Roll, Rule};
use super::tile::{ScatterTile, widened};
use crate::blueprint::{Avoid, Facing};
use crate::field::Tape;
use crate::grid::{Aabb, NeighbourGrid, Point, PoissonPoint};
use crate::terrain::Terrain;
use glam::DVec3;
use rustc_hash::FxHashSet;

/// A rule's [`Tapes::biome`](super::rule::Tapes::biome). All are alike, so the first serves, and is restricted only once.
pub(super) fn biome_tape<'a>(terrain: &'a Terrain, rule: &Rule) -> Option<&'a Tape> {
    let has_biomes = |rule: &&Rule| !rule.spec.biomes.is_empty();
    let first = terrain.rules.iter().chain(&*terrain.habitats).find(has_biomes).filter(|_| has_biomes(&rule))?;
    first.tapes(terrain.blueprint()).biome.as_ref()
}

pub(super) struct Filters<'a> {
    pub terrain: &'a Terrain,
    pub rule: &'a Rule,
    /// The one being filled, if any.
    pub tile: Option<ScatterTile>,
    /// That of the tile, or else the rule's full one.
    pub scale: u8,
    /// Whether any share above 0 takes a candidate, whatever it rolls.
    pub is_lucky: bool,
    /// The latest filter that dropped all that it was given, or why the latest ground was not admitted.
    pub last: Option<Refusal>,
}

impl Filters<'_> {
    /// At most one landing for each candidate.
    pub fn run(&mut self, candidates: Vec<PoissonPoint>) -> Vec<Landing> {
        let landings = self.all_storeys(candidates);
        if self.rule.spec.surface == Facing::Top {
            return landings;
        }
        landings.chunk_by(|a, b| a.candidate == b.candidate).map(one_storey).collect()
    }

    /// Every landing that passes, with those of a candidate together.
    pub fn all_storeys(&mut self, mut candidates: Vec<PoissonPoint>) -> Vec<Landing> {
        self.filter_candidates(&mut candidates);
        if candidates.is_empty() {
            return Vec::new();
        }
        self.last = Some(Refusal::NoGround);
        let mut landings = landing::find(self.terrain, self.rule, &candidates, &mut |altitude, water| {
            let refusal = Refusal::of_level(&self.rule.spec, altitude, water);
            self.last = refusal.or(self.last);
            refusal.is_none()
        });
        self.filter_landings(&mut landings);
        landings
    }

    /// Gives the share over which a candidate is taken.
    fn least_share(&self) -> impl Fn(&PoissonPoint) -> f32 + use<> {
        let is_lucky = self.is_lucky;
        move |candidate| if is_lucky { 0.0 } else { Roll::Share.of(candidate) }
    }

    /// Walls are sought sideways, so for them nothing can be told from where the candidate fell.
    fn stays_put(&self) -> bool {
        self.rule.spec.surface != Facing::Walls
    }

    fn filter_candidates(&mut self, candidates: &mut Vec<PoissonPoint>) {
        let spec = &self.rule.spec;
        let tapes = self.rule.tapes(self.terrain.blueprint());
        let share = self.least_share();
        let point = |candidate: &PoissonPoint| Point { foot: candidate.foot, altitude: 0.0 };
        self.filter(candidates, tapes.site.as_ref(), point, |_, mask| (mask < 0.5).then_some(Refusal::NoSite));
        if self.stays_put() {
            let tape = tapes.share.as_ref().filter(|_| tapes.share_is_surface);
            self.filter(candidates, tape, point, |candidate, mask| {
                (mask <= share(candidate)).then_some(Refusal::Share(mask))
            });
            self.filter(candidates, biome_tape(self.terrain, self.rule), point, |_, biome| {
                let biome = (biome >= 0.0).then_some(biome as usize);
                biome.is_none_or(|biome| !spec.biomes.contains(&biome)).then_some(Refusal::Biome(biome))
            });
        }
        // Fields that are looked up, such as distances to rivers, are far faster for a batch of close neighbours.
        if let Some(tile) = self.tile {
            let order = tile.order(self.rule.order_bits(tile.scale));
            candidates.sort_by_cached_key(|candidate| order(candidate.foot));
        }
        if self.stays_put() {
            self.filter_rings(candidates, point);
        }
    }

    fn filter_landings(&mut self, landings: &mut Vec<Landing>) {
        let rule = self.rule;
        let blueprint = self.terrain.blueprint();
        let share = self.least_share();
        let tapes = rule.tapes(blueprint);
        let point = |landing: &Landing| blueprint.world.space.point(landing.hit.at);
        self.keep(landings, |_, landing| Refusal::of_ground(&rule.spec, &landing.hit));
        let tape = tapes.share.as_ref().filter(|_| !(tapes.share_is_surface && self.stays_put()));
        self.filter(landings, tape, point, |landing, mask| {
            (mask <= share(&landing.candidate)).then_some(Refusal::Share(mask))
        });
        if !self.stays_put() {
            self.filter_rings(landings, point);
        }
        self.filter_neighbours(landings);
    }

    /// Drops the landings that are too close to another rule's objects. Rules that are avoided by the same distance share
    /// one search.
    fn filter_neighbours(&mut self, landings: &mut Vec<Landing>) {
        let space = self.terrain.space();
        let of_rule = |(index, avoid): (usize, &Avoid)| match *avoid {
            Avoid::Scatter { rule, metres } => Some((index, rule, f64::from(metres))),
            Avoid::Ring { .. } => None,
        };
        let avoided: Vec<_> = self.rule.spec.avoid.iter().enumerate().filter_map(of_rule).collect();
        for group in avoided.chunk_by(|a, b| a.2 == b.2) {
            let feet: Vec<_> = landings.iter().map(|landing| space.point(landing.hit.at).foot).collect();
            let mut others = Vec::new();
            // For each of the others, which of the rule's `avoid` it is.
            let mut indices = Vec::new();
            for &(index, other, metres) in group {
                for tile in self.tiles_near(other, &feet, metres) {
                    others.extend_from_slice(&self.terrain.scatterer().tile(other, tile).feet);
                }
                indices.resize(others.len(), index);
            }
            let others = NeighbourGrid::new(space, others, group[0].2);
            self.keep(landings, |at, _| {
                let mut first = usize::MAX;
                others.any(feet[at], |other| {
                    first = first.min(indices[other]);
                    false
                });
                (first < usize::MAX).then_some(Refusal::Avoids(first))
            });
        }
    }

    fn filter_rings<T: Clone>(&mut self, items: &mut Vec<T>, point: impl Fn(&T) -> Point) {
        for (index, tape) in &self.rule.tapes(self.terrain.blueprint()).rings {
            let Avoid::Ring { metres, .. } = self.rule.spec.avoid[*index] else { continue };
            self.filter(items, Some(tape), &point, |_, edge| (edge < metres).then_some(Refusal::Avoids(*index)));
        }
    }

    /// The tiles of another rule that list its objects round `feet`. A distant tile sees them as they are drawn there.
    fn tiles_near(&self, other: usize, feet: &[DVec3], metres: f64) -> FxHashSet<ScatterTile> {
        let rule = &self.terrain.rules[other];
        let scale =
            if self.scale == self.rule.full_scale() { Some(rule.full_scale()) } else { rule.scale_for(self.scale) };
        let Some(scale) = scale.filter(|_| !feet.is_empty()) else { return FxHashSet::default() };
        let reach = metres + f64::from(rule.spec.sink.abs());
        let own = self.tile.map(ScatterTile::bounds);
        // One tile whose apron covers all round a box. Feet in this tile's own apron look to the tile under this one too.
        let covering = |feet: Aabb| {
            let home =
                ScatterTile::containing(own.map_or(feet.min, |own| feet.min.clamp(own.min, own.max - HAIR)), scale);
            let listed = widened(&home.bounds(), rule.apron);
            (listed.union(widened(&feet, reach)) == listed).then_some(home)
        };
        if let Some(home) = covering(Aabb::enclosing(feet.iter().copied())) {
            return FxHashSet::from_iter([home]);
        }
        let mut tiles = FxHashSet::default();
        for foot in feet.iter().map(|&foot| Aabb { min: foot, max: foot }) {
            match covering(foot) {
                Some(home) => tiles.extend([home]),
                None => tiles.extend(ScatterTile::under(self.terrain.space(), &widened(&foot, reach), scale)),
            }
        }
        tiles
    }

    /// Drops the items that are refused for a tape's value at their points.
    fn filter<T: Clone>(
        &mut self,
        items: &mut Vec<T>,
        tape: Option<&Tape>,
        point: impl Fn(&T) -> Point,
        refusal: impl Fn(&T, f32) -> Option<Refusal>,
    ) {
        if let Some(tape) = tape.filter(|_| !items.is_empty()) {
            let values = tape.sample(&items.iter().map(point).collect::<Vec<_>>()).swap_remove(0);
            self.keep(items, |index, item| refusal(item, values[index]));
        }
    }

    /// It has no branch on a refusal, since chance decides most of those.
    fn keep<T: Clone>(&mut self, items: &mut Vec<T>, refusal: impl Fn(usize, &T) -> Option<Refusal>) {
        let last = items.last().and_then(|item| refusal(items.len() - 1, item));
        let mut kept = 0;
        for index in 0..items.len() {
            let is_kept = refusal(index, &items[index]).is_none();
            items[kept] = items[index].clone();
            kept += usize::from(is_kept);
        }
        items.truncate(kept);
        self.last = last.filter(|_| kept == 0).or(self.last);
    }
}

/// One of a candidate's holds, since no two objects stand over each other.
fn one_storey(landings: &[Landing]) -> Landing {
    landings[((Roll::Storey.of(&landings[0].candidate) * landings.len() as f32) as usize).min(landings.len() - 1)]
        .clone()
}

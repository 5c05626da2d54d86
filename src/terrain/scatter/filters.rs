//! A rule's filters, run over a batch of candidates: first those that need no ground, and the cheapest first.

use super::Refusal;
use super::landing::{self, Landing};
use super::rule::{HAIR, Roll, Rule, ScatteredObject};
use super::tile::{ScatterTile, widened};
use crate::blueprint::{Avoid, Distribution, Facing};
use crate::field::Tape;
use crate::grid::{Aabb, NeighbourGrid, Point, PoissonPoint};
use crate::region::Stored;
use crate::terrain::Terrain;
use glam::DVec3;
use rustc_hash::FxHashSet;

/// What a rule stands in a tile.
pub(super) struct TileObjects {
    pub own: Vec<ScatteredObject>,
    /// A box round their anchors, if there are any.
    pub anchors: Option<Aabb>,
    /// The feet of those and of the ones in its apron, if a later rule avoids it.
    feet: Vec<DVec3>,
}

impl Stored for TileObjects {
    fn bytes(&self) -> usize {
        size_of_val(&self.own[..]) + size_of_val(&self.feet[..])
    }
}

pub(super) fn fill(terrain: &Terrain, rule: &Rule, tile: ScatterTile) -> TileObjects {
    let with_apron = widened(&tile.bounds(), rule.apron);
    let is_listed = |foot: DVec3| with_apron.gap(foot) == DVec3::ZERO;
    // Candidates that move to a wall can cross into the tile, or come too close to one that is in it.
    let spacing = rule.disk.spacing();
    let gap = if rule.slack > 0.0 { spacing + 2.0 * f64::from(rule.spec.sink.abs()).min(spacing) } else { 0.0 };
    let to_prism = if gap > 0.0 { terrain.cells.grain() } else { 0.0 };
    let area = widened(&with_apron, gap + rule.slack + to_prism);
    let mut candidates = rule.disk.thinned_within(&area, rule.least_priority(tile.scale));
    candidates.retain(|candidate| gap > 0.0 || is_listed(candidate.foot));
    // Fields that are looked up, such as distances to rivers, are far faster for a batch of close neighbours.
    candidates.sort_by_cached_key(|candidate| tile.order(candidate.foot));
    if matches!(rule.spec.distribution, Distribution::Sites { .. }) {
        // Other rules may stand on the same sites, and must roll their own numbers.
        candidates.iter_mut().for_each(|candidate| candidate.hash ^= rule.seed);
    }
    let mut filters = Filters {
        terrain,
        rule,
        tile: Some(tile),
        scale: tile.scale,
        share: |candidate| Roll::Share.of(candidate),
        last: None,
    };
    let space = terrain.blueprint().world.space;
    let growth = rule.growth(tile.scale);
    let mut landings = filters.run(candidates);
    let foot = |landing: &Landing| if gap > 0.0 { space.point(landing.hit.at).foot } else { landing.candidate.foot };
    if gap > 0.0 {
        let hashes: Vec<u64> = landings.iter().map(|landing| landing.candidate.hash).collect();
        let rivals = NeighbourGrid::new(space, landings.iter().map(foot).collect(), gap);
        landings.retain(|landing| {
            is_listed(foot(landing)) && !rivals.any(foot(landing), |other| hashes[other] > landing.candidate.hash)
        });
    }
    let mut objects = TileObjects { own: Vec::new(), anchors: None, feet: Vec::new() };
    for landing in &landings {
        let instance = rule.pose(space, &landing.candidate, &landing.hit, growth);
        objects.feet.extend((rule.apron > 0.0).then(|| space.point(instance.at).foot));
        objects.own.extend(tile.contains(foot(landing)).then_some(instance));
    }
    let anchors = objects.own.iter().map(|instance| instance.anchor);
    objects.anchors = (!objects.own.is_empty()).then(|| Aabb::enclosing(anchors));
    objects.own.shrink_to_fit();
    objects.feet.shrink_to_fit();
    objects
}

pub(super) struct Filters<'a> {
    pub terrain: &'a Terrain,
    pub rule: &'a Rule,
    /// The one being filled, if any.
    pub tile: Option<ScatterTile>,
    /// That of the tile, or else the rule's full one.
    pub scale: u8,
    /// The share over which a candidate is taken.
    pub share: fn(&PoissonPoint) -> f32,
    /// The latest filter that dropped anything.
    pub last: Option<Refusal>,
}

impl Filters<'_> {
    /// At most one landing for each candidate.
    pub fn run(&mut self, mut candidates: Vec<PoissonPoint>) -> Vec<Landing> {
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
        landings.chunk_by(|a, b| a.candidate == b.candidate).map(one_storey).collect()
    }

    /// Walls are sought sideways, so for them nothing can be told from where the candidate fell.
    fn stays_put(&self) -> bool {
        self.rule.spec.surface != Facing::Walls
    }

    fn filter_candidates(&mut self, candidates: &mut Vec<PoissonPoint>) {
        let spec = &self.rule.spec;
        let tapes = self.rule.tapes(self.terrain.blueprint());
        let share = self.share;
        let point = |candidate: &PoissonPoint| Point { foot: candidate.foot, altitude: 0.0 };
        self.filter(candidates, tapes.site.as_ref(), point, |_, mask| (mask < 0.5).then_some(Refusal::NoSite));
        if self.stays_put() {
            let tape = tapes.share.as_ref().filter(|_| tapes.share_is_surface);
            self.filter(candidates, tape, point, |candidate, mask| {
                (mask <= share(candidate)).then_some(Refusal::Share(mask))
            });
            self.filter(candidates, tapes.biome.as_ref(), point, |_, biome| {
                let biome = (biome >= 0.0).then_some(biome as usize);
                biome.is_none_or(|biome| !spec.biomes.contains(&biome)).then_some(Refusal::Biome(biome))
            });
            self.filter_rings(candidates, point);
        }
    }

    fn filter_landings(&mut self, landings: &mut Vec<Landing>) {
        let rule = self.rule;
        let blueprint = self.terrain.blueprint();
        let share = self.share;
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

    fn filter_rings<T>(&mut self, items: &mut Vec<T>, point: impl Fn(&T) -> Point) {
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
    fn filter<T>(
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

    fn keep<T>(&mut self, items: &mut Vec<T>, refusal: impl Fn(usize, &T) -> Option<Refusal>) {
        let mut indices = 0..;
        items.retain(|item| {
            let refusal = indices.next().and_then(|index| refusal(index, item));
            self.last = refusal.or(self.last);
            refusal.is_none()
        });
    }
}

/// One of a candidate's holds, since no two objects stand over each other.
fn one_storey(landings: &[Landing]) -> Landing {
    landings[((Roll::Storey.of(&landings[0].candidate) * landings.len() as f32) as usize).min(landings.len() - 1)]
        .clone()
}

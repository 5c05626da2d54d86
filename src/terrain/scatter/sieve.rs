//! A rule's filters, run over a batch of darts: first those that need no ground, and the cheapest first.

use super::Refusal;
use super::footing::{self, Foothold};
use super::rule::{Roll, Rule, Standing};
use super::tile::{Tile, widened};
use crate::blueprint::{Avoid, Footing, Pattern};
use crate::field::Tape;
use crate::grid::{Aabb, Dart, Neighbours, Point, Space};
use crate::terrain::Terrain;
use glam::DVec3;
use rustc_hash::FxHashSet;

/// The objects of a rule in a tile.
pub(super) fn fill(terrain: &Terrain, rule: &Rule, tile: Tile) -> Vec<Standing> {
    // Darts that move to a wall can cross into the tile, or come too close to one that is in it.
    let spacing = rule.darts.spacing();
    let gap = if rule.slack > 0.0 { spacing + 2.0 * f64::from(rule.spec.sink.abs()).min(spacing) } else { 0.0 };
    let to_prism = if gap > 0.0 && terrain.space() != Space::Flat { 1.0 } else { 0.0 };
    let area = widened(&tile.bounds(), gap + rule.slack + to_prism);
    let mut darts = rule.darts.foremost_within(&area, rule.least_priority(tile.scale));
    darts.retain(|dart| gap > 0.0 || tile.contains(dart.foot));
    // Fields that are looked up, such as distances to rivers, are far faster for a batch of close neighbours.
    darts.sort_by_cached_key(|dart| tile.order(dart.foot));
    if matches!(rule.spec.pattern, Pattern::Sites { .. }) {
        // Other rules may stand on the same sites, and must roll their own numbers.
        darts.iter_mut().for_each(|dart| dart.hash ^= rule.seed);
    }
    let mut sieve = Sieve { terrain, rule, scale: tile.scale, share: |dart| Roll::Share.of(dart), last: None };
    let (space, growth) = (terrain.blueprint().world.space, rule.growth(tile.scale));
    let mut holds = sieve.run(darts);
    if gap > 0.0 {
        let foot = |hold: &Foothold| space.point(hold.hit.at).foot;
        let hashes: Vec<u64> = holds.iter().map(|hold| hold.dart.hash).collect();
        let rivals = Neighbours::new(space, holds.iter().map(foot).collect(), gap);
        holds.retain(|hold| {
            tile.contains(foot(hold)) && !rivals.any(foot(hold), |other| hashes[other] > hold.dart.hash)
        });
    }
    holds.iter().map(|hold| rule.stand(space, &hold.dart, &hold.hit, growth)).collect()
}

pub(super) struct Sieve<'a> {
    pub terrain: &'a Terrain,
    pub rule: &'a Rule,
    /// That of the tile being filled.
    pub scale: u8,
    /// The share over which a dart is taken.
    pub share: fn(&Dart) -> f32,
    /// The latest filter that dropped anything.
    pub last: Option<Refusal>,
}

impl Sieve<'_> {
    /// At most one hold for each dart.
    pub fn run(&mut self, mut darts: Vec<Dart>) -> Vec<Foothold> {
        self.sift_darts(&mut darts);
        if darts.is_empty() {
            return Vec::new();
        }
        self.last = Some(Refusal::NoGround);
        let mut holds = footing::find(self.terrain, self.rule, &darts, &mut |altitude, water| {
            let refusal = Refusal::of_level(&self.rule.spec, altitude, water);
            self.last = refusal.or(self.last);
            refusal.is_none()
        });
        self.sift_holds(&mut holds);
        holds.chunk_by(|a, b| a.dart == b.dart).map(one_storey).collect()
    }

    /// Walls are sought sideways, so for them nothing can be told from where the dart fell.
    fn stays_put(&self) -> bool {
        self.rule.spec.surface != Footing::Walls
    }

    fn sift_darts(&mut self, darts: &mut Vec<Dart>) {
        let (spec, tapes, share) = (&self.rule.spec, self.rule.tapes(self.terrain.blueprint()), self.share);
        let point = |dart: &Dart| Point { foot: dart.foot, altitude: 0.0 };
        self.sift(darts, tapes.site.as_ref(), point, |_, mask| (mask < 0.5).then_some(Refusal::NoSite));
        if self.stays_put() {
            let tape = tapes.share.as_ref().filter(|_| tapes.share_is_surface);
            self.sift(darts, tape, point, |dart, mask| (mask <= share(dart)).then_some(Refusal::Share(mask)));
            self.sift(darts, tapes.biome.as_ref(), point, |_, biome| {
                let biome = (biome >= 0.0).then_some(biome as usize);
                biome.is_none_or(|biome| !spec.biomes.contains(&biome)).then_some(Refusal::Biome(biome))
            });
            self.sift_rings(darts, point);
        }
    }

    fn sift_holds(&mut self, holds: &mut Vec<Foothold>) {
        let (rule, blueprint, share) = (self.rule, self.terrain.blueprint(), self.share);
        let (tapes, point) = (rule.tapes(blueprint), |hold: &Foothold| blueprint.world.space.point(hold.hit.at));
        self.keep(holds, |_, hold| Refusal::of_ground(&rule.spec, &hold.hit));
        let tape = tapes.share.as_ref().filter(|_| !(tapes.share_is_surface && self.stays_put()));
        self.sift(holds, tape, point, |hold, mask| (mask <= share(&hold.dart)).then_some(Refusal::Share(mask)));
        if !self.stays_put() {
            self.sift_rings(holds, point);
        }
        for (index, avoid) in rule.spec.avoid.iter().enumerate() {
            if let Avoid::Scatter { rule: other, metres } = *avoid {
                let feet: Vec<DVec3> = holds.iter().map(|hold| point(hold).foot).collect();
                let others = self.objects_near(other, &feet, metres.into());
                self.keep(holds, |at, _| others.any(feet[at], |_| true).then_some(Refusal::Avoids(index)));
            }
        }
    }

    fn sift_rings<T>(&mut self, items: &mut Vec<T>, point: impl Fn(&T) -> Point) {
        for (index, tape) in &self.rule.tapes(self.terrain.blueprint()).rings {
            let Avoid::Ring { metres, .. } = self.rule.spec.avoid[*index] else { continue };
            self.sift(items, Some(tape), &point, |_, edge| (edge < metres).then_some(Refusal::Avoids(*index)));
        }
    }

    /// The feet of another rule's objects round `feet`. A distant tile sees them as they are drawn there.
    fn objects_near(&self, other: usize, feet: &[DVec3], metres: f64) -> Neighbours {
        let (space, rule) = (self.terrain.blueprint().world.space, &self.terrain.scatterer.rules[other]);
        let scale =
            if self.scale == self.rule.full_scale() { Some(rule.full_scale()) } else { rule.scale_for(self.scale) };
        let mut tiles = FxHashSet::default();
        for (&foot, scale) in feet.iter().zip(scale.iter().cycle()) {
            let reach = metres + f64::from(rule.spec.sink.abs());
            tiles.extend(Tile::under(space, &widened(&Aabb { min: foot, max: foot }, reach), *scale));
        }
        let mut others = Vec::new();
        for tile in tiles {
            others.extend(self.terrain.tile(other, tile).iter().map(|standing| space.point(standing.at).foot));
        }
        Neighbours::new(space, others, metres)
    }

    /// Drops the items that are refused for a tape's value at their points.
    fn sift<T>(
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

/// One of a dart's holds, since no two objects stand over each other.
fn one_storey(holds: &[Foothold]) -> Foothold {
    holds[((Roll::Storey.of(&holds[0].dart) * holds.len() as f32) as usize).min(holds.len() - 1)].clone()
}

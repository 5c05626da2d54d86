//! Where creatures appear. A group has its home where an object of its habitat would stand, or at a structure's mark,
//! and its members take the nearest places round that which pass the same filters.

use super::Scatterer;
use super::filters::Filters;
use super::rule::Rule;
use super::tile::ScatterTile;
use crate::blueprint::{Homes, Model, Species};
use crate::grid::{Aabb, PoissonPoint, east};
use crate::region::{Fingerprint, Product, StoreKey};
use glam::{DVec3, I64Vec3};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// How many places are tried for each member.
const TRIES: u32 = 3;

/// In radians. Points that are this turn apart, each √n from a centre, cover a disc evenly: Vogel's spiral.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

/// The random numbers of a group. A scattered object's are those below 8.
const COUNT: u64 = 8;
const TURN: u64 = 9;

/// Creatures that appear together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Group {
    /// It lasts while its kind keeps its name and spacing.
    pub id: u64,
    /// An index into the blueprint's creatures.
    pub species: usize,
    /// On unedited ground, or at a mark.
    pub home: DVec3,
}

impl Scatterer<'_> {
    /// The groups of a species whose homes have their feet in a box.
    pub fn groups(&self, species: usize, feet: &Aabb) -> Vec<Group> {
        let space = self.terrain.space();
        let is_within = |home: DVec3| feet.contains(space.point(home).foot);
        let mut groups = Vec::new();
        match &self.species(species).homes {
            Homes::Nowhere => {}
            Homes::Scattered => {
                let index = self.terrain.rules.len() + species;
                for tile in ScatterTile::under(space, feet, self.rule(index).full_scale()) {
                    let found = self.tile(index, tile);
                    let within = found.own.iter().filter(|it| is_within(it.at));
                    groups.extend(within.map(|it| Group { id: it.id, species, home: it.at }));
                }
            }
            Homes::Structures { kinds, mark } => {
                groups = self.at_marks(species, kinds, mark.as_deref(), feet);
                groups.retain(|group| is_within(group.home));
                let candidate = |group: &Group| PoissonPoint { foot: space.point(group.home).foot, hash: group.id };
                let landings = self.filters(species, false).run(groups.iter().map(candidate).collect());
                let mut passed: Vec<_> = landings.iter().map(|landing| landing.candidate.hash).collect();
                passed.sort_unstable();
                groups.retain(|group| passed.binary_search(&group.id).is_ok());
            }
        }
        groups
    }

    /// The home of each of a group's members, the first of which has the group's. There are fewer than the species asks
    /// for if too little of the ground there suits it.
    pub fn members(&self, group: &Group) -> Arc<Vec<DVec3>> {
        let species = self.species(group.species);
        let [fewest, most] = species.group;
        let roll = PoissonPoint { foot: group.home, hash: group.id }.roll(COUNT);
        let count = (fewest + (roll * (most - fewest + 1) as f32) as u32).min(most);
        // A mark may be in a small room, so all start on it, and then step apart.
        if count == 1 || species.homes != Homes::Scattered {
            return Arc::new(vec![group.home; count as usize]);
        }
        let rule = &self.terrain.habitats[group.species];
        let fingerprint = Fingerprint::new("members", self.terrain.space())
            .with((rule.fingerprint, group.id, count))
            .numbers([gap(rule)])
            .finish();
        let key = StoreKey { product: Product::Members, fingerprint, level: 0, tile: I64Vec3::ZERO };
        self.terrain.store().get_or_compute(key, || self.places_round(group, count))
    }

    /// No member of a species has its home further from its group's, in metres, seen from above.
    pub fn group_radius(&self, species: usize) -> f64 {
        let rule = &self.terrain.habitats[species];
        gap(rule) * f64::from(TRIES * self.species(species).group[1]).sqrt() + rule.slack
    }

    /// The most groups that a species can have on a square metre, unless they live in structures.
    pub fn group_density(&self, species: usize) -> f64 {
        let is_scattered = self.species(species).homes == Homes::Scattered;
        if is_scattered { 0.36 / self.terrain.habitats[species].disk.spacing().powi(2) } else { 0.0 }
    }

    fn species(&self, species: usize) -> &Species {
        &self.terrain.blueprint.creatures[species]
    }

    fn filters(&self, species: usize, is_lucky: bool) -> Filters<'_> {
        let rule = &self.terrain.habitats[species];
        Filters { terrain: self.terrain, rule, tile: None, scale: rule.full_scale(), is_lucky, last: None }
    }

    /// A group for each mark of the structures that reach into a box of feet.
    fn at_marks(&self, species: usize, kinds: &[Arc<str>], mark: Option<&str>, feet: &Aabb) -> Vec<Group> {
        let Some(places) = &self.terrain.blueprint.built.places else { return Vec::new() };
        let seed = self.terrain.habitats[species].seed;
        let mut groups = Vec::new();
        for site in places.candidates_if(feet, 0.0, &|kind| kinds.contains(&kind.name)) {
            let Ok(structure) = places.structure(&site) else { continue };
            let marks = structure.marks.iter().filter(|(name, _)| Some(name.as_str()) == mark).map(|&(_, at)| at);
            for (home, number) in marks.chain(mark.is_none().then_some(structure.at)).zip(0u64..) {
                let id = xxh3_64_with_seed(&number.to_le_bytes(), site.id ^ seed);
                groups.push(Group { id, species, home });
            }
        }
        groups
    }

    fn places_round(&self, group: &Group, count: u32) -> Vec<DVec3> {
        let space = self.terrain.space();
        let gap = gap(&self.terrain.habitats[group.species]);
        let up = space.up(group.home);
        let east = east(up);
        let first_turn = 7.0 * f64::from(PoissonPoint { foot: group.home, hash: group.id }.roll(TURN));
        let candidate = |number: u32| {
            let (sin, cos) = libm::sincos(first_turn + GOLDEN_ANGLE * f64::from(number));
            let offset = (east * cos + east.cross(up) * sin) * gap * f64::from(number).sqrt();
            PoissonPoint { foot: space.point(group.home + offset).foot, hash: number.into() }
        };
        let mut landings = self.filters(group.species, true).all_storeys((1..TRIES * count).map(candidate).collect());
        // Ground that is steeply over or under the home is another storey, or lies beyond a cliff.
        landings.retain(|landing| {
            let offset = landing.hit.at - group.home;
            offset.dot(up).abs() <= 1.0 + 0.7 * offset.length()
        });
        landings.sort_by_key(|landing| landing.candidate.hash);
        landings.dedup_by_key(|landing| landing.candidate.hash);
        let others = landings.iter().map(|landing| landing.hit.at);
        std::iter::once(group.home).chain(others).take(count as usize).collect()
    }
}

/// The least metres between the homes of a group's members.
fn gap(rule: &Rule) -> f64 {
    let length = |model: &Arc<Model>| (model.bounds[1] - model.bounds[0]).with_y(0.0).max_element();
    let longest = rule.models.iter().map(length).fold(0.0, f32::max) * rule.spec.size[1];
    f64::from(1.1 * longest).clamp(0.8, 6.0)
}

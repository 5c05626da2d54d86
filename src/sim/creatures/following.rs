//! Following the terrain through edits and reloads.

use super::agent::Agent;
use super::ground::{Ground, Tiles};
use super::waking::CellGrid;
use super::{Creatures, seeded};
use crate::blueprint::{Blueprint, Distribution, Facing, Homes, Locomotion, Species};
use crate::terrain::Terrain;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

impl Creatures {
    /// The tiles of a terrain, with all that are awake seated on it. There are none if it has no kind of creature.
    pub(super) fn follow(&mut self, terrain: &Arc<Terrain>) -> Option<Arc<Tiles>> {
        let earlier = self.tiles.clone();
        let old = earlier.as_deref().map(Tiles::terrain);
        let is_same_load = old.is_some_and(|old| Arc::ptr_eq(old.blueprint(), terrain.blueprint()));
        if is_same_load && old.is_some_and(|old| old.edits() == terrain.edits()) {
            return earlier;
        }
        let kinds = &terrain.blueprint().creatures;
        if let Some(old) = old.filter(|_| !is_same_load) {
            let is_reshaped = old.space() != terrain.space();
            self.sleep_if(|agent| is_reshaped || kinds.iter().all(|kind| kind.habitat.name != agent.creature.kind));
            self.dormant = Arc::default();
            self.searches = Default::default();
            self.all_open_at = None;
            if is_reshaped || kinds.is_empty() {
                self.open = Arc::default();
            }
        }
        self.tiles = (!kinds.is_empty()).then(|| Arc::new(Tiles::new(terrain, earlier.as_deref())));
        let tiles = self.tiles.clone()?;
        match old {
            Some(_) if is_same_load => self.follow_edits(&Ground::new(&tiles)),
            Some(old) => self.follow_reload(&Ground::new(&tiles), old.blueprint()),
            None => {}
        }
        if !is_same_load {
            // A mod may have kept the id of one that it changed.
            let kept = self.kept.values().filter_map(|record| record.revive(terrain, self.tick));
            self.dormant = Arc::new(kept.map(|agent| (agent.creature.id, Arc::new(agent))).collect());
        }
        Some(tiles)
    }

    fn follow_edits(&mut self, ground: &Ground) {
        let mut lost = FxHashSet::default();
        for agent in Arc::make_mut(&mut self.awake).iter_mut().filter(|agent| !ground.is_unchanged(&agent.footing)) {
            let agent = Arc::make_mut(agent);
            let before = agent.footing;
            if !agent.seat(ground, false) {
                lost.insert(agent.creature.id);
            }
            agent.fall_from(&before);
            agent.failed_goal = None;
        }
        self.sleep_if(|agent| lost.contains(&agent.creature.id));
    }

    /// Each creature stays where it is, with its kind's new keys. One that the seed no longer gives stays too, unless its
    /// kind's homes have changed, or the new land does not suit it.
    fn follow_reload(&mut self, ground: &Ground, old: &Blueprint) {
        let terrain = ground.terrain();
        let new = terrain.blueprint();
        let cells = CellGrid::new(ground.space);
        let groups: Vec<_> = self.open.iter().flat_map(|&cell| cells.groups(terrain, cell)).collect();
        let awake_groups: FxHashSet<_> = self.awake.iter().map(|agent| agent.group).collect();
        let members = groups.iter().filter(|group| awake_groups.contains(&group.id));
        let members = members.flat_map(|group| seeded::members(terrain, group));
        let fresh: FxHashMap<_, _> = members.map(|agent| (agent.creature.id, agent)).collect();
        let successor = |species: &Species| {
            let index = new.creatures.iter().position(|it| it.habitat.name == species.habitat.name)?;
            Some((index, homes_key(old, species) == homes_key(new, &new.creatures[index])))
        };
        let successors: Vec<_> = old.creatures.iter().map(successor).collect();
        for before in std::mem::take(&mut self.awake).iter() {
            let Some((index, has_same_homes)) = successors[before.species] else { continue };
            let species = &new.creatures[index];
            let fresh = fresh.get(&before.creature.id);
            let is_scattered = species.homes == Homes::Scattered;
            if fresh.is_none() && !before.is_kept && !(has_same_homes && is_scattered) {
                continue;
            }
            let mut agent = renewed(terrain, before, index, fresh, self.tick);
            let lives_on_top = is_scattered && species.habitat.surface == Facing::Top;
            let is_seated = agent.seat(ground, lives_on_top && species.moves != Locomotion::Swim);
            if is_seated && (!agent.footing.is_stranded || agent.is_kept) {
                self.insert(agent);
            } else if agent.is_kept {
                self.lay_down(Arc::new(agent));
            }
        }
        self.wake_groups(ground, &groups, self.player.unwrap_or_default());
    }
}

/// A creature with the keys of another load, in the same place. `fresh` is the one that the seed now gives for it.
fn renewed(terrain: &Terrain, before: &Agent, species: usize, fresh: Option<&Agent>, tick: u64) -> Agent {
    let home = fresh.map_or(before.creature.home, |fresh| fresh.creature.home);
    let mut agent = Agent::new(terrain, species, before.creature.id, home);
    agent.put(terrain, before.creature.at, before.creature.yaw);
    agent.group = before.group;
    agent.origin = fresh.map_or(before.origin, |fresh| fresh.origin);
    agent.is_kept = before.is_kept;
    agent.is_perched = before.is_perched && agent.body.moves == Locomotion::Fly;
    agent.rests_until = before.rests_until;
    agent.grazes = before.grazes;
    agent.creature.state = before.creature.state.clone();
    if before.anchor != before.creature.home {
        agent.anchor = before.anchor;
    }
    if let Some(order) = before.order {
        agent.give_order(order.goal, order.asker, tick);
    }
    agent
}

/// The keys that decide where a species appears, as text that two loads can compare.
fn homes_key(blueprint: &Blueprint, species: &Species) -> String {
    let rule = &species.habitat;
    let spacing = match rule.distribution {
        Distribution::Spacing(spacing) => spacing,
        Distribution::Sites { disk, .. } => -disk.spacing(),
    };
    let share = rule.share.map(|share| blueprint.graph.fingerprint(share));
    let on: Vec<_> = rule.on.iter().map(|id| blueprint.materials.get(usize::from(id.0)).map(|it| &it.name)).collect();
    let biomes: Vec<_> = rule.biomes.iter().map(|&biome| &blueprint.biomes[biome].name).collect();
    let ranges = [rule.slope, rule.altitude, rule.water];
    let filters = (share, on, biomes, ranges, rule.surface, rule.avoid.len());
    format!("{:?}", (blueprint.seed, spacing, filters, &species.homes, species.group, species.moves))
}

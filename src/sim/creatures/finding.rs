//! Finding creatures by their places.

use super::agent::Agent;
use super::flight::CRUISE;
use super::ground::Ground;
use super::waking::CellGrid;
use super::{CreatureError, Creatures, MOST_FOUND, seeded};
use crate::grid::{Aabb, is_in_world};
use crate::terrain::Terrain;
use glam::DVec3;
use std::sync::Arc;

/// The most places of one kind's groups that a search may try.
const MOST_CANDIDATES: f64 = 200_000.0;

/// A ray meets a creature within this many metres of its model's bounds, so that a small one can be aimed at.
const LENIENCE: f64 = 0.1;

impl Creatures {
    /// Those within `radius` metres of a position, nearest first, however far the player is. [`Self::get`] then has them.
    pub fn near(&mut self, terrain: &Arc<Terrain>, at: DVec3, radius: f64) -> Result<Vec<u64>, CreatureError> {
        if !is_in_world(at) {
            return Err(CreatureError::OutOfWorld);
        }
        let Some(tiles) = self.follow(terrain) else { return Ok(Vec::new()) };
        let sleepers = self.sleepers(&Ground::new(&tiles), at, radius)?;
        let all = self.awake.iter().map(|agent| &**agent).chain(&sleepers);
        let mut found: Vec<_> = all.map(|agent| (agent.creature.at.distance_squared(at), agent.creature.id)).collect();
        found.retain(|&(squared, _)| squared <= radius * radius);
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for agent in sleepers {
            Arc::make_mut(&mut self.dormant).insert(agent.creature.id, Arc::new(agent));
        }
        Ok(found.into_iter().map(|(_, id)| id).collect())
    }

    /// At least those that are asleep within a radius.
    fn sleepers(&self, ground: &Ground, at: DVec3, radius: f64) -> Result<Vec<Agent>, CreatureError> {
        let terrain = ground.terrain();
        let space = ground.space;
        let foot = space.point(at).foot;
        // On a globe, what is under altitude 0 has its feet further apart.
        let spread = 1.0 / (1.0 + (space.point(at).altitude - radius).min(0.0) / space.curvature_radius()).max(0.25);
        let is_over = |position: DVec3| space.point(position).foot.distance(foot) <= (radius + 3.0) * spread;
        let kept = self.kept.values().filter(|record| is_over(record.at));
        let mut sleepers: Vec<_> = kept.filter_map(|record| record.revive(terrain, self.tick)).collect();
        sleepers.retain_mut(|agent| agent.seat(ground, false));
        let cells = CellGrid::new(space);
        let is_awake = |cell| !self.is_crowded && self.open.contains(&cell);
        for (index, species) in terrain.blueprint().creatures.iter().enumerate() {
            let reach = (radius + terrain.scatterer().group_radius(index)) * spread;
            let feet = Aabb::around(foot, DVec3::splat(reach));
            if cells.within(&feet).all(is_awake) {
                continue;
            }
            let area = (2.0 * reach).powi(2).min(13.0 * space.curvature_radius().powi(2));
            if area * terrain.scatterer().group_density(index) > MOST_CANDIDATES {
                return Err(CreatureError::TooManyFound(species.habitat.name.clone()));
            }
            let mut groups = terrain.scatterer().groups(index, &feet);
            groups.retain(|group| {
                group.home.distance(at) <= 1.5 * (reach + CRUISE) && !is_awake(cells.containing(group.home))
            });
            for group in groups.iter().filter(|group| space.point(group.home).foot.distance(foot) <= reach) {
                for mut agent in seeded::members(terrain, group) {
                    let place = agent.creature.at;
                    // The seed knows nothing of edits.
                    let is_edited = || terrain.edits().stamp(&Aabb::around(place, DVec3::splat(2.0))) != 0;
                    let is_there = is_over(place) && self.is_as_seeded(agent.creature.id);
                    if is_there && (!is_edited() || agent.seat(ground, false)) {
                        sleepers.push(agent);
                    }
                }
                if sleepers.len() > MOST_FOUND {
                    return Err(CreatureError::TooManyFound(species.habitat.name.clone()));
                }
            }
        }
        Ok(sleepers)
    }

    /// Those that meet an upright cylinder that stands on `feet`.
    pub fn touching(&self, feet: DVec3, up: DVec3, radius: f64, height: f64) -> Vec<u64> {
        let touches = |agent: &&Arc<Agent>| {
            let offset = agent.creature.at - feet;
            let rise = offset.dot(up);
            let is_level = rise - agent.body.below <= height && rise + agent.body.above >= 0.0;
            is_level && (offset - up * rise).length_squared() <= (radius + agent.body.girth).powi(2)
        };
        self.awake.iter().filter(touches).map(|agent| agent.creature.id).collect()
    }

    /// The first that a ray meets, and how far along it. `direction` has length 1.
    pub fn raycast(&self, from: DVec3, direction: DVec3, reach: f64) -> Option<(u64, f64)> {
        let space = self.tiles.as_ref()?.terrain().space();
        let hit = |agent: &Arc<Agent>| {
            let creature = &agent.creature;
            if creature.at.distance(from) > reach + f64::from(creature.model.reach() * creature.size) + 1.0 {
                return None;
            }
            // The slab test, in the model's axes.
            let inward = agent.rotation(space.up(creature.at)).as_dquat().inverse();
            let origin = inward * (from - creature.at);
            let inverse = (inward * direction).recip().clamp(DVec3::splat(-1e200), DVec3::splat(1e200));
            let [least, most] = creature.model.bounds.map(|corner| (corner * creature.size).as_dvec3());
            let low = (least - LENIENCE - origin) * inverse;
            let high = (most + LENIENCE - origin) * inverse;
            let entry = low.min(high).max_element().max(0.0);
            (entry <= low.max(high).min_element().min(reach)).then_some((creature.id, entry))
        };
        self.awake.iter().filter_map(hit).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

//! The creatures that the seed gives.

use super::agent::Agent;
use crate::blueprint::Locomotion;
use crate::terrain::{Group, Terrain};
use xxhash_rust::xxh3::xxh3_64;

/// An id from some numbers. It has 53 bits, so that it is the same as a float, in Lua or in JSON.
pub fn id_of(parts: [u64; 3]) -> u64 {
    xxh3_64(parts.map(u64::to_le_bytes).as_flattened()) >> 11
}

/// A group's members as they appear, not yet seated.
pub fn members(terrain: &Terrain, group: &Group) -> Vec<Agent> {
    let species = &terrain.blueprint().creatures[group.species];
    let space = terrain.space();
    let member = |(&home, number)| {
        // A flat world and a globe must share no id, since the records of both are kept.
        let id = id_of([group.id, number, space.to_number().to_bits()]);
        let mut agent = Agent::new(terrain, group.species, id, home);
        agent.group = group.id;
        agent.origin = Some(group.home);
        let lift = match species.moves {
            Locomotion::Walk => 0.0,
            Locomotion::Swim => species.habitat.water.map_or(0.0, |depths| f64::from(depths.low / 2.0).clamp(0.1, 1.0)),
            Locomotion::Fly => agent.cruise(species),
        };
        agent.put(terrain, home + space.up(home) * lift, agent.creature.yaw);
        agent
    };
    terrain.scatterer().members(group).iter().zip(0..).map(member).collect()
}

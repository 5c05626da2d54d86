//! Keeping creatures out of each other.

use super::agent::Agent;
use super::geometry::in_disc;
use crate::blueprint::Locomotion;
use crate::grid::{Space, east};
use glam::DVec3;

/// The most neighbours along the sweep that a creature is tested against, so that a heap costs no more than a crowd.
const MOST_NEIGHBOURS: usize = 48;

/// A creature on the move gives way this many metres before it would touch.
const COURTESY: f64 = 0.2;

/// For each creature, the level way out of those that it overlaps, as long as the overlaps are deep. It finds the pairs by
/// sweep and prune, along an axis that is level where the player is.
pub fn crowding(space: Space, player: DVec3, agents: &[&mut Agent]) -> Vec<DVec3> {
    let axis = east(space.up(player));
    let grounded = agents.iter().enumerate().filter(|(_, agent)| agent.body.moves != Locomotion::Fly);
    let extent = |(index, agent): (usize, &&mut Agent)| {
        let middle = agent.footing.at.dot(axis);
        (middle - agent.body.girth, middle + agent.body.girth + COURTESY, agent.footing.at, index)
    };
    let mut extents: Vec<_> = grounded.map(extent).collect();
    extents.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.3.cmp(&b.3)));
    let mut ways = vec![DVec3::ZERO; agents.len()];
    for (position, &(_, end, at, first)) in extents.iter().enumerate() {
        let others = extents[position + 1..].iter().take(MOST_NEIGHBOURS).take_while(|other| other.0 < end);
        for &(_, _, _, second) in others.filter(|other| other.2.distance_squared(at) < 100.0) {
            let pair = [&*agents[first], &*agents[second]];
            let Some((away, overlap)) = overlap(space, pair) else { continue };
            let are_moving = pair.map(|agent| agent.route.is_some());
            for (index, sign, is_moving, is_other_moving) in
                [(first, 1.0, are_moving[0], are_moving[1]), (second, -1.0, are_moving[1], are_moving[0])]
            {
                let depth = match (is_moving, is_other_moving) {
                    (true, _) => overlap + COURTESY,
                    // One that stands is not shoved by one that only brushes past.
                    (false, true) => overlap - COURTESY,
                    (false, false) => overlap,
                };
                if depth > 1e-3 {
                    ways[index] += away * sign * depth;
                }
            }
        }
    }
    ways
}

/// The level direction from the second to the first, and the metres by which they overlap, if they are near.
fn overlap(space: Space, [first, second]: [&Agent; 2]) -> Option<(DVec3, f64)> {
    let up = space.up(first.footing.at);
    let offset = first.footing.at - second.footing.at;
    let rise = offset.dot(up);
    let level = offset - up * rise;
    let overlap = first.body.girth + second.body.girth - level.length();
    let is_level = rise < second.body.above + first.body.below && -rise < first.body.above + second.body.below;
    let any = || in_disc(up, first.creature.id ^ second.creature.id, 0).normalize_or(east(up));
    (overlap > -COURTESY && is_level).then(|| (if level.length() > 1e-6 { level.normalize() } else { any() }, overlap))
}

//! Where erosion is too weak to make valleys for its rivers, they follow the bottoms of those that the land has.

use super::reach::{PARTS, Reach};
use super::{Erosion, INCISION};

/// The steps aside that a reach may take from one part to the next, as shares of its length. The straightest comes first.
const STEPS: [f32; 7] = [0.0, -0.04, 0.04, -0.08, 0.08, -0.12, 0.12];
/// The metres of descent that each metre of such a step must earn.
const STIFFNESS: f32 = 0.04;

/// Bends reaches towards the lowest ground, a part at a time, and brings their water down to it.
pub fn follow_valleys(erosion: &Erosion, mut reaches: Vec<&mut Reach>) {
    if reaches.is_empty() {
        return;
    }
    let space = erosion.nodes.space;
    reaches.iter_mut().for_each(|reach| reach.asides = [0.0; PARTS + 1]);
    for part in 1..PARTS {
        // A reach strays no farther than it can come back from by its end.
        let choices = |reach: &Reach| {
            let room = STEPS[STEPS.len() - 1] * (PARTS - part) as f32 * reach.length();
            STEPS.map(|step| (reach.asides[part - 1] + step * reach.length()).clamp(-room, room))
        };
        let feet = |reach: &&mut Reach| {
            let left = reach.left(space);
            let axis = reach.axis(left, part as f32 / PARTS as f32);
            choices(reach).map(|aside| reach.foot(space, axis + left * aside))
        };
        let heights = erosion.survey(erosion.finest_level(), reaches.iter().flat_map(feet).collect()).heights;
        for (reach, heights) in reaches.iter_mut().zip(heights.chunks(STEPS.len())) {
            let asides = choices(reach);
            let cost = |choice: usize| heights[choice] + STIFFNESS * (asides[choice] - reach.asides[part - 1]).abs();
            let best = (0..STEPS.len()).min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or_default();
            reach.asides[part] = asides[best];
            // Where it is level at its start it is leaving a lake, and at its end it has met other water.
            let end = reach.levels[PARTS];
            if end < reach.levels[part] && reach.levels[part] < reach.top {
                reach.levels[part] = (heights[best] - INCISION).min(reach.levels[part - 1]).max(end);
            }
        }
    }
}

//! Rivers that close in on each other before they join.
//!
//! Each reach has its own levels, so at a narrow angle one could run along the other's bank, metres above it. Both are
//! therefore brought down to the level of their confluence from where they first come near.

use super::reach::{PARTS, Reach};
use crate::grid::Space;
use glam::DVec3;
use rustc_hash::FxHashMap;

/// Reaches are near each other within this share of a part's length.
const NEAR: f32 = 0.5;

/// `streams` has each reach's node and receiver.
pub fn level_confluences(space: Space, reaches: &mut [Reach], streams: &[(usize, usize)]) {
    let mut entering = FxHashMap::<usize, Vec<usize>>::default();
    streams.iter().enumerate().for_each(|(index, &(_, receiver))| entering.entry(receiver).or_default().push(index));
    for branches in entering.values().filter(|branches| branches.len() > 1) {
        let axes: Vec<_> = branches.iter().map(|&index| axis(space, &reaches[index])).collect();
        for (own, &index) in branches.iter().enumerate() {
            let reach = &mut reaches[index];
            let near = f64::from(NEAR * reach.length() / PARTS as f32);
            let others =
                || axes.iter().enumerate().filter(|&(other, _)| other != own).flat_map(|(_, axis)| axis.windows(2));
            let is_near = |part: &usize| others().any(|piece| distance(axes[own][*part], [piece[0], piece[1]]) < near);
            if let Some(part) = (1..PARTS).find(is_near) {
                level_from(reach, part);
            }
        }
    }
}

fn axis(space: Space, reach: &Reach) -> [DVec3; PARTS + 1] {
    let left = reach.left(space);
    std::array::from_fn(|part| reach.ends[0] + reach.axis(left, part as f32 / PARTS as f32).as_dvec3())
}

/// The metres from a place to a straight line between two others.
pub fn distance(place: DVec3, [from, to]: [DVec3; 2]) -> f64 {
    let way = to - from;
    place.distance(from + way * ((place - from).dot(way) / way.length_squared().max(1e-12)).clamp(0.0, 1.0))
}

/// Spreads a reach's whole fall over the parts before one, in proportion to what each had.
fn level_from(reach: &mut Reach, meeting: usize) {
    let [start, met, end] = [0, meeting, PARTS].map(|part| reach.levels[part]);
    if met == end && reach.waterfall.is_none() {
        return;
    }
    reach.waterfall = None;
    reach.fan = None;
    let top = reach.top;
    for (part, level) in reach.levels.iter_mut().enumerate() {
        *level = match part < meeting {
            true if *level == start => top,
            true => (end + (top - end) * ((*level - met) / (start - met))).min(top),
            false => end,
        };
    }
}

//! Rivers that close in on each other before they join.
//!
//! Each reach has its own levels, so at a narrow angle one could run along the other's bank, metres above it. Wherever
//! they are near, the higher is therefore brought down to the lower.

use super::reach::{PARTS, Reach};
use super::{Erosion, mix};
use crate::grid::Space;
use glam::DVec3;
use rustc_hash::FxHashMap;

/// Reaches are near each other within this share of a part's length.
const NEAR: f32 = 0.5;

/// `streams` has each reach's node and receiver.
pub fn level_confluences(erosion: &Erosion, reaches: &mut [Reach], streams: &[(usize, usize)]) {
    let space = erosion.nodes.space;
    let mut entering = FxHashMap::<usize, Vec<usize>>::default();
    streams.iter().enumerate().for_each(|(index, &(_, receiver))| entering.entry(receiver).or_default().push(index));
    for branches in entering.values().filter(|branches| branches.len() > 1) {
        let before: Vec<_> =
            branches.iter().map(|&index| (axis(space, &reaches[index]), reaches[index].levels)).collect();
        for (own, &index) in branches.iter().enumerate() {
            let near = f64::from(NEAR * reaches[index].length() / PARTS as f32);
            // The lowest level of any other branch beside a place.
            let beside = |place: DVec3| {
                let others = before.iter().enumerate().filter(|&(other, _)| other != own);
                let pieces = others.flat_map(|(_, (axis, levels))| axis.windows(2).zip(levels.windows(2)));
                let level = |(ends, levels): (&[DVec3], &[f32])| {
                    let ends = [ends[0], ends[1]];
                    (distance(place, ends) < near).then(|| mix(levels[0], levels[1], share(place, ends) as f32))
                };
                pieces.filter_map(level).reduce(f32::min)
            };
            for (part, level) in (1..PARTS).filter_map(|part| Some((part, beside(before[own].0[part])?))) {
                lower(&mut reaches[index], part, level, erosion.segments());
            }
        }
    }
}

fn axis(space: Space, reach: &Reach) -> [DVec3; PARTS + 1] {
    let left = reach.left(space);
    std::array::from_fn(|part| reach.ends[0] + reach.axis(left, part as f32 / PARTS as f32).as_dvec3())
}

/// The share of the way along a straight line at which it is nearest to a place.
fn share(place: DVec3, [from, to]: [DVec3; 2]) -> f64 {
    ((place - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0)
}

/// The metres from a place to a straight line.
pub fn distance(place: DVec3, line: [DVec3; 2]) -> f64 {
    place.distance(line[0].lerp(line[1], share(place, line)))
}

/// Brings a reach down to a level by the start of a part. A waterfall that comes later gives way.
fn lower(reach: &mut Reach, part: usize, level: f32, segments: usize) {
    if reach.waterfall.take_if(|fall| usize::from(*fall) >= part * segments / PARTS).is_some() {
        let start = reach.levels[0];
        reach.levels[..part].iter_mut().filter(|level| **level == start).for_each(|level| *level = reach.top);
    }
    let level = level.max(reach.levels[PARTS]);
    reach.levels[part..].iter_mut().for_each(|own| *own = own.min(level));
}

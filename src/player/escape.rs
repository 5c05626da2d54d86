//! Getting a body out of ground that a reload, an edit or a teleport has put round it.

use super::Surroundings;
use super::hull::{CLOCK, HEIGHT, Hull};
use glam::DVec3;

/// Samples in each stretch of the search upwards. Their spacing grows, so that any depth takes few stretches.
const STRETCH: usize = 128;

/// The place where a body whose feet were at `feet` has room: there, close by, or else straight above.
pub(super) fn way_out(around: &Surroundings, feet: DVec3) -> DVec3 {
    let hull = Hull::at(around, feet);
    let close_by = [0.05, 0.15, 0.35, 0.7].into_iter().map(|reach| {
        let slanted = |lift: f64| CLOCK.map(|way| feet + (hull.level(way) + hull.up * lift) * reach);
        [feet + hull.up * reach].into_iter().chain(slanted(0.0)).chain(slanted(1.0)).collect::<Vec<_>>()
    });
    let mut tries = std::iter::once(vec![feet]).chain(close_by);
    tries.find_map(|places| hull.first_fit(places)).unwrap_or_else(|| above(&hull, feet))
}

fn above(hull: &Hull, feet: DVec3) -> DVec3 {
    let space = hull.around.space();
    let [bottom, top] = hull.around.world().altitude.map(f64::from);
    let point = space.point(feet);
    let mut altitude = point.altitude.max(bottom);
    let mut gap = HEIGHT / 4.0;
    // Objects may stand on the very top of the world, but none is this tall.
    while altitude < top + 1e4 {
        let line: Vec<_> =
            (0..STRETCH).map(|mark| space.position(point.with_altitude(altitude + gap * mark as f64))).collect();
        let open = line.iter().zip(hull.around.ground(&line)).filter(|(_, ground)| !ground);
        if let Some(place) = open.map(|(&place, _)| place).find(|&place| hull.fits(place)) {
            let resting = hull.floor(place, gap.min(8.0)).and_then(|height| hull.first_fit([place + hull.up * height]));
            return resting.unwrap_or(place);
        }
        altitude += gap * STRETCH as f64;
        gap *= 1.25;
    }
    space.position(point.with_altitude(altitude))
}

//! Finding the ground that darts might stand on.

use super::rule::{Roll, Rule};
use crate::blueprint::Footing;
use crate::field::Interval;
use crate::grid::{Dart, Point, Space};
use crate::terrain::plumb::{Crossing, Ground, Plumbs};
use crate::terrain::root::{Bracket, refine};
use crate::terrain::{Hit, Terrain, columns::Spot, water::Sounding};
use glam::DVec3;

/// How many darts are dropped together.
const BATCH: usize = 256;

/// The slopes of walls, in degrees. Floors are gentler, and ceilings overhang more.
const WALLS: Interval = Interval::new(45.0, 135.0);

/// A dart with ground that it might stand on.
#[derive(Clone)]
pub(super) struct Foothold {
    pub dart: Dart,
    pub hit: Hit,
}

/// Whether ground at an altitude, under some metres of water or 0, is worth a closer look. That costs far more.
type Admits<'a> = dyn FnMut(f32, f32) -> bool + 'a;

/// The unedited ground at each dart that faces the way the rule asks, in the order of the darts.
pub(super) fn find(terrain: &Terrain, rule: &Rule, darts: &[Dart], admits: &mut Admits) -> Vec<Foothold> {
    let altitudes = rule.spec.altitude.unwrap_or(Interval::EVERYTHING);
    let faces = |hold: &Foothold| match rule.spec.surface {
        Footing::Top => true,
        Footing::Floors => hold.hit.slope <= WALLS.low,
        Footing::Walls => WALLS.contains(hold.hit.slope),
        Footing::Ceilings => hold.hit.slope >= WALLS.high,
    };
    let batch = |darts| match rule.spec.surface {
        Footing::Walls => beside(terrain, darts, rule.slack, altitudes, admits),
        footing => under(terrain, darts, footing, altitudes, admits),
    };
    darts.chunks(BATCH).flat_map(batch).filter(faces).collect()
}

/// Where each dart's plumb line meets the ground.
fn under(
    terrain: &Terrain,
    darts: &[Dart],
    footing: Footing,
    altitudes: Interval,
    admits: &mut Admits,
) -> Vec<Foothold> {
    let points: Vec<_> = darts.iter().map(|dart| Point { foot: dart.foot, altitude: 0.0 }).collect();
    let plumbs = terrain.plumbs(&points, Ground::Unedited);
    let mut crossings = if footing == Footing::Top { plumbs.tops() } else { plumbs.crossings(altitudes) };
    crossings.retain(|crossing| crossing.is_floor != (footing == Footing::Ceilings));
    crossings.retain(|it| admits(it.spot.altitude as f32, water_depth(&plumbs, it.spot, footing == Footing::Top)));
    let hold = |(crossing, hit): (&Crossing, Hit)| Foothold { dart: darts[crossing.spot.column], hit };
    crossings.iter().zip(plumbs.hits(&crossings)).map(hold).collect()
}

/// Where the ground lies between two plumb lines, `slack` to either side of each dart. A single line would pass by a
/// sheer wall; of two, one runs through rock and the other through air.
fn beside(terrain: &Terrain, darts: &[Dart], slack: f64, altitudes: Interval, admits: &mut Admits) -> Vec<Foothold> {
    let world = &terrain.blueprint().world;
    let (low, high) = (altitudes.low.max(world.altitude[0]), altitudes.high.min(world.altitude[1]));
    let sides = |dart: &Dart| [-slack, slack].map(|side| aside(world.space, dart, side, 0.0));
    let points: Vec<_> = darts.iter().flat_map(sides).collect();
    let plumbs = terrain.plumbs(&points, Ground::Unedited);

    // Between one of a dart's stops and the next, each line stays in rock or stays in air.
    let mut stops: Vec<_> =
        plumbs.crossings(altitudes).iter().map(|it| (it.spot.column / 2, it.spot.altitude)).collect();
    stops.extend((0..darts.len()).flat_map(|dart| [low, high].map(|end| (dart, f64::from(end)))));
    stops.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let rung = |&[(dart, bottom), (next, top)]: &[(usize, f64); 2]| {
        (dart == next).then(|| (dart, bottom + (top - bottom) * f64::from(Roll::Height.of(&darts[dart]))))
    };
    let rungs: Vec<_> = stops.array_windows().filter_map(rung).collect();
    let ends = |&(dart, altitude): &(usize, f64)| [0, 1].map(|side| Spot { column: 2 * dart + side, altitude });
    let densities = plumbs.densities(&rungs.iter().flat_map(ends).collect::<Vec<_>>());

    let crossed = rungs.into_iter().zip(densities.as_chunks::<2>().0).filter(|(_, [a, b])| (*a > 0.0) != (*b > 0.0));
    let (rungs, brackets): (Vec<_>, _) =
        crossed.map(|(rung, &[a, b])| (rung, Bracket::new([(-slack, a), (slack, b)]))).unzip();
    let along = |(index, side): (usize, f64)| aside(world.space, &darts[rungs[index].0], side, rungs[index].1);
    let sides = refine(brackets, |tries| {
        let positions: Vec<DVec3> = tries.iter().map(|&place| world.space.position(along(place))).collect();
        terrain.densities_of(Ground::Unedited, &positions)
    });
    let points: Vec<_> = sides.into_iter().enumerate().map(along).collect();
    if points.is_empty() {
        return Vec::new();
    }
    let plumbs = terrain.plumbs(&points, Ground::Unedited);
    let mut spots: Vec<_> =
        (0..points.len()).map(|column| Spot { column, altitude: points[column].altitude }).collect();
    spots.retain(|&spot| admits(spot.altitude as f32, water_depth(&plumbs, spot, false)));
    let hold =
        |(spot, hit): (&Spot, Hit)| Some(Foothold { dart: darts[rungs[spot.column].0], hit: on_prism(terrain, hit)? });
    spots.iter().zip(plumbs.hits_at(&spots)).filter_map(hold).collect()
}

/// On a globe, the side of the prism that stands in for a place on a smooth wall, if there is one.
fn on_prism(terrain: &Terrain, hit: Hit) -> Option<Hit> {
    let Some(grid) = terrain.space().hex_grid() else { return Some(hit) };
    let out = hit.normal.as_dvec3().reject_from(hit.at).try_normalize()?;
    let side = terrain.cast_at_cells(grid, hit.at + out, -out, 2.0, Ground::Unedited)?;
    (side.normal.as_dvec3().dot(out) > 0.1).then_some(side)
}

fn water_depth(plumbs: &Plumbs, spot: Spot, is_topmost: bool) -> f32 {
    let altitude = spot.altitude as f32;
    let covers = |&Sounding { level, floor, extent }: &Sounding| {
        // Volume layers may have sunk the topmost ground under the water's floor, but it is still under water.
        extent > 0.0 && altitude < level && (altitude >= floor - 0.5 || (is_topmost && floor < level))
    };
    let mut soundings = plumbs.terrain.soundings(&plumbs.columns).map(|soundings| soundings.at(spot.column));
    soundings.rfind(covers).map_or(0.0, |sounding| sounding.level - altitude)
}

/// The point some metres from a dart along its own heading.
fn aside(space: Space, dart: &Dart, metres: f64, altitude: f64) -> Point {
    let (first, second) = space.up(dart.foot).any_orthonormal_pair();
    let (sin, cos) = libm::sincos(f64::from(Roll::Heading.of(dart)) * std::f64::consts::PI);
    space.point(dart.foot + (first * sin + second * cos) * metres).with_altitude(altitude)
}

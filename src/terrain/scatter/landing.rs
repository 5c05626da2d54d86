//! Finding the ground that candidates might stand on.

use super::rule::{Roll, Rule};
use crate::blueprint::Facing;
use crate::field::Interval;
use crate::grid::{Point, PoissonPoint, Space};
use crate::terrain::bracket::{Bracket, refine};
use crate::terrain::cast::{ColumnCasts, Crossing};
use crate::terrain::{Hit, Terrain, WaterColumns, columns::Spot, water::WaterColumn};
use glam::DVec3;

/// How many candidates are dropped together.
const BATCH: usize = 1024;

/// The slopes of walls, in degrees. Floors are gentler, and ceilings overhang more.
const WALLS: Interval = Interval::new(45.0, 135.0);

/// A candidate with ground that it might stand on.
#[derive(Clone)]
pub(super) struct Landing {
    pub candidate: PoissonPoint,
    pub hit: Hit,
}

/// Whether ground at an altitude, under some metres of water or 0, is worth a closer look. That costs far more.
type Admits<'a> = dyn FnMut(f32, f32) -> bool + 'a;

/// The unedited ground at each candidate that faces the way the rule asks, in the order of the candidates.
pub(super) fn find(terrain: &Terrain, rule: &Rule, candidates: &[PoissonPoint], admits: &mut Admits) -> Vec<Landing> {
    let altitudes = rule.spec.altitude.unwrap_or(Interval::EVERYTHING);
    let faces = |landing: &Landing| match rule.spec.surface {
        Facing::Top => true,
        Facing::Floors => landing.hit.slope <= WALLS.low,
        Facing::Walls => WALLS.contains(landing.hit.slope),
        Facing::Ceilings => landing.hit.slope >= WALLS.high,
    };
    let mut batch = |candidates| match rule.spec.surface {
        Facing::Walls => beside(terrain, candidates, rule.slack, altitudes, admits),
        facing => under(terrain, candidates, facing, altitudes, admits),
    };
    let mut batches = candidates.chunks(BATCH);
    let mut landings = batches.next().map(&mut batch).unwrap_or_default();
    batches.for_each(|candidates| landings.extend(batch(candidates)));
    landings.retain(faces);
    landings
}

/// Where each candidate's vertical ray meets the ground.
fn under(
    terrain: &Terrain,
    candidates: &[PoissonPoint],
    facing: Facing,
    altitudes: Interval,
    admits: &mut Admits,
) -> Vec<Landing> {
    let points: Vec<_> = candidates.iter().map(|candidate| Point { foot: candidate.foot, altitude: 0.0 }).collect();
    let casts = terrain.query().unedited().cast_columns(&points);
    let mut crossings = if facing == Facing::Top { casts.tops() } else { casts.crossings(altitudes) };
    crossings.retain(|crossing| crossing.is_floor != (facing == Facing::Ceilings));
    if crossings.is_empty() {
        return Vec::new();
    }
    let waters = waters(&casts);
    crossings.retain(|it| admits(it.spot.altitude as f32, water_depth(&waters, it.spot, facing == Facing::Top)));
    if crossings.is_empty() {
        return Vec::new();
    }
    let landing = |(crossing, hit): (&Crossing, Hit)| Landing { candidate: candidates[crossing.spot.column], hit };
    crossings.iter().zip(casts.hits(&crossings)).map(landing).collect()
}

/// Where the ground lies between two vertical rays, `slack` to either side of each candidate. A single line would pass by a
/// sheer wall; of two, one runs through rock and the other through air.
fn beside(
    terrain: &Terrain,
    candidates: &[PoissonPoint],
    slack: f64,
    altitudes: Interval,
    admits: &mut Admits,
) -> Vec<Landing> {
    let world = &terrain.blueprint().world;
    let low = altitudes.low.max(world.altitude[0]);
    let high = altitudes.high.min(world.altitude[1]);
    let sides = |candidate: &PoissonPoint| [-slack, slack].map(|side| aside(world.space, candidate, side, 0.0));
    let points: Vec<_> = candidates.iter().flat_map(sides).collect();
    let casts = terrain.query().unedited().cast_columns(&points);

    // Between one of a candidate's stops and the next, each line stays in rock or stays in air.
    let mut stops: Vec<_> =
        casts.crossings(altitudes).iter().map(|it| (it.spot.column / 2, it.spot.altitude)).collect();
    stops.extend((0..candidates.len()).flat_map(|candidate| [low, high].map(|end| (candidate, f64::from(end)))));
    stops.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let rung = |&[(candidate, bottom), (next, top)]: &[(usize, f64); 2]| {
        (candidate == next)
            .then(|| (candidate, bottom + (top - bottom) * f64::from(Roll::Height.of(&candidates[candidate]))))
    };
    let rungs: Vec<_> = stops.array_windows().filter_map(rung).collect();
    let ends =
        |&(candidate, altitude): &(usize, f64)| [0, 1].map(|side| Spot { column: 2 * candidate + side, altitude });
    let densities = casts.densities(&rungs.iter().flat_map(ends).collect::<Vec<_>>());

    let crossed = rungs.into_iter().zip(densities.as_chunks::<2>().0).filter(|(_, [a, b])| (*a > 0.0) != (*b > 0.0));
    let (rungs, brackets): (Vec<_>, _) =
        crossed.map(|(rung, &[a, b])| (rung, Bracket::new([(-slack, a), (slack, b)]))).unzip();
    let along = |(index, side): (usize, f64)| aside(world.space, &candidates[rungs[index].0], side, rungs[index].1);
    let sides = refine(brackets, |tries| {
        let positions: Vec<DVec3> = tries.iter().map(|&place| world.space.position(along(place))).collect();
        terrain.query().unedited().densities(&positions)
    });
    let points: Vec<_> = sides.into_iter().enumerate().map(along).collect();
    if points.is_empty() {
        return Vec::new();
    }
    let casts = terrain.query().unedited().cast_columns(&points);
    let mut spots: Vec<_> =
        (0..points.len()).map(|column| Spot { column, altitude: points[column].altitude }).collect();
    let waters = waters(&casts);
    spots.retain(|&spot| admits(spot.altitude as f32, water_depth(&waters, spot, false)));
    let landing = |(spot, hit): (&Spot, Hit)| {
        Some(Landing { candidate: candidates[rungs[spot.column].0], hit: casts.query.snap_to_wall(hit)? })
    };
    spots.iter().zip(casts.hits_at(&spots)).filter_map(landing).collect()
}

/// The waters that stand in any of the columns.
fn waters<'a>(casts: &'a ColumnCasts) -> Vec<WaterColumns<'a>> {
    casts.query.terrain.water_columns(&casts.columns).filter(WaterColumns::is_present).collect()
}

#[inline]
fn water_depth(waters: &[WaterColumns], spot: Spot, is_topmost: bool) -> f32 {
    let altitude = spot.altitude as f32;
    let covers = |&WaterColumn { level, floor, extent }: &WaterColumn| {
        // Volume layers may have sunk the topmost ground under the water's floor, but it is still under water.
        extent > 0.0 && altitude < level && (altitude >= floor - 0.5 || (is_topmost && floor < level))
    };
    let mut water_columns = waters.iter().map(|water_columns| water_columns.at(spot.column));
    water_columns.rfind(covers).map_or(0.0, |water_column| water_column.level - altitude)
}

/// The point some metres from a candidate along its own heading.
fn aside(space: Space, candidate: &PoissonPoint, metres: f64, altitude: f64) -> Point {
    let (first, second) = space.up(candidate.foot).any_orthonormal_pair();
    let (sin, cos) = libm::sincos(f64::from(Roll::Heading.of(candidate)) * std::f64::consts::PI);
    space.point(candidate.foot + (first * sin + second * cos) * metres).with_altitude(altitude)
}

use super::*;
use crate::edit::Edit;
use crate::edit::tests::{ball, history, random_edit};
use crate::terrain::Terrain;
use crate::terrain::bracket::Bracket;
use crate::terrain::tests::terrain;

/// Each crossing's column, altitude and kind, from a sample at every metre. The casts have gathered no edits, so each
/// sample asks the journal for itself.
fn plain_scan(query: Query, points: &[Point]) -> Vec<(usize, f64, bool)> {
    let casts = query.cast_columns(points);
    let [lowest, highest] = query.terrain.blueprint.world.altitude.map(|end| end as i32);
    let mut brackets = Vec::new();
    for column in 0..points.len() {
        let spots: Vec<_> = (lowest - 1..=highest + 1).rev().map(|at| Spot { column, altitude: at.into() }).collect();
        let samples: Vec<_> = spots.iter().map(|spot| spot.altitude).zip(casts.densities(&spots)).collect();
        let changes = samples.array_windows().filter(|[upper, lower]| (upper.1 > 0.0) != (lower.1 > 0.0));
        brackets.extend(changes.map(|&ends| (column, Bracket::new(ends))));
    }
    let altitudes = query.by_cells().crossing_altitudes(&casts, &brackets);
    brackets.iter().zip(altitudes).map(|((column, bracket), at)| (*column, at, bracket.ends_solid())).collect()
}

fn edited(lua: &str, edits: Vec<Edit>) -> Terrain {
    let plain = terrain(lua);
    plain.with_edits(history(plain.space(), edits).edits().clone())
}

/// Returns whether the casts gathered their edits.
fn assert_matches_plain_scan(terrain: &Terrain, points: &[Point]) -> bool {
    let query = terrain.query();
    let casts = query.cast_columns(points);
    let listed = |crossings: &[Crossing]| -> Vec<_> {
        crossings.iter().map(|crossing| (crossing.spot.column, crossing.spot.altitude, crossing.is_floor)).collect()
    };
    let mut expected = plain_scan(query, points);
    let crossings = casts.crossings(Interval::EVERYTHING);
    assert_eq!(listed(&crossings), expected);
    assert_eq!(casts.hits(&crossings), query.cast_columns(points).hits(&crossings));
    for Crossing { spot, .. } in crossings {
        for position in [casts.position(spot), casts.sample_position(spot), casts.position(spot) + 0.7] {
            assert_eq!(casts.transform_at(spot.column, position), query.transform_at(position));
        }
    }
    expected.retain(|&(_, _, is_floor)| is_floor);
    expected.dedup_by_key(|&mut (column, ..)| column);
    assert_eq!(listed(&casts.tops()), expected);
    casts.column_edits().is_some()
}

#[test]
fn casts_through_random_edits_equal_a_plain_scan_bit_for_bit() {
    let hills = "loam.layer('hills', { height = loam.noise2('hills', { scale = 20 }) * 6 })";
    let flat = format!("loam.world {{ altitude = {{ -20, 20 }} }} {hills}");
    let globe = format!("loam.world {{ shape = 'globe', radius = 32, altitude = {{ -20, 20 }} }} {hills}");
    let mut random = fastrand::Rng::with_seed(1);
    for (lua, spread, count) in [(&flat, 24.0, 30), (&flat, 24.0, 600), (&flat, 8.0, 500), (&globe, 45.0, 1500)] {
        let terrain = edited(lua, (0..count).map(|_| random_edit(&mut random, spread)).collect());
        let mut place = |index: usize| {
            let position = (DVec3::new(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0) * spread;
            // Samples at whole metres are not blended.
            terrain.space().point(if index.is_multiple_of(4) { position.round() } else { position }).with_altitude(0.0)
        };
        let points: Vec<_> = (0..400).map(&mut place).collect();
        assert!(assert_matches_plain_scan(&terrain, &points));
        assert_ne!(plain_scan(terrain.query(), &points), plain_scan(terrain.query().unedited(), &points));
        points[..20].chunks(1).for_each(|lone| _ = assert_matches_plain_scan(&terrain, lone));
    }
}

#[test]
fn casts_that_leap_equal_a_plain_scan() {
    let hills = "loam.layer('hills', { height = loam.noise2('hills', { scale = 60 }) * 50 })";
    // Level ground on a whole metre; hills cut by the world's limits; and a density that overstates the way down.
    let shelf = "loam.layer('shelf', { fill = (0.8 - (loam.altitude - 20):abs()):min(loam.x) * 40 })";
    for layers in ["", hills, &format!("{hills} {shelf}")] {
        let terrain = terrain(&format!("loam.world {{ altitude = {{ -30, 30 }} }} {layers}"));
        let place =
            |index: i32| terrain.space().locate([f64::from(index % 20 - 10) * 7.3, f64::from(index / 20) * 9.1]);
        assert_matches_plain_scan(&terrain, &(0..300).map(place).collect::<Vec<_>>());
    }
}

#[test]
fn a_cast_among_too_many_edits_to_list_equals_a_plain_scan() {
    let stack = |index: i32| {
        let brush = ball(DVec3::new(0.3, f64::from(index * 7 % 50 - 20), 0.0), 1.5);
        if index % 3 == 0 { Edit::Build(brush, None) } else { Edit::Dig(brush) }
    };
    let terrain = edited("loam.world { altitude = { -40, 40 } }", (0..1000).map(stack).collect());
    assert!(!assert_matches_plain_scan(&terrain, &[terrain.space().locate([0.5, 0.25])]));
}

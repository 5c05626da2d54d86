//! Where two waters meet.

use crate::field::Tape;
use crate::grid::Point;
use crate::terrain::{Terrain, tests::terrain};
use glam::DVec3;

/// `x` and `z` are metres from the north pole on a globe, and `far` is a field that is 0 all round there.
const PLACES: &str = "
    local x, z = loam.x, loam.z
    local far = (x - 1000):max(0)
    local function disc(centre, radius) return ((x - centre) ^ 2 + z ^ 2):sqrt():below(radius) end
";

/// The same land, flat and on a globe.
fn lands(text: &str) -> [Terrain; 2] {
    ["", "loam.world { shape = 'globe', radius = 3000 }"].map(|shape| terrain(&format!("{shape} {PLACES} {text}")))
}

fn point(land: &Terrain, x: f64, z: f64) -> Point {
    land.space().point(DVec3::new(x, 3000.0, z)).with_altitude(0.0)
}

fn ground(land: &Terrain, x: f64, z: f64) -> f32 {
    Tape::new(&land.blueprint().graph, &[land.blueprint().ground]).sample_at(point(land, x, z))[0]
}

/// The ground is at `bed` all along the x axis to 40 m, under water at `level`.
#[track_caller]
fn assert_open(land: &Terrain, bed: f32, level: f32) {
    for x in (-40..=40).map(f64::from) {
        let water = land.query().water_level(point(land, x, 0.0));
        assert!((ground(land, x, 0.0) - bed).abs() < 0.01, "a shore at {x}, in {:?}", land.space());
        assert!(water.is_some_and(|water| (water - level).abs() < 0.03), "{water:?} at {x}");
    }
}

/// Within 130 m of the origin, no water stands over both the ground and the water half a metre away.
#[track_caller]
fn assert_held(land: &Terrain) {
    const SIDE: usize = 520;
    let blueprint = land.blueprint();
    let waters = blueprint.waters.iter().flat_map(|water| [water.level, water.extent]);
    let tape = Tape::new(&blueprint.graph, &[blueprint.ground].into_iter().chain(waters).collect::<Vec<_>>());
    let metres = |step: usize| step as f64 / 2.0 - 130.1;
    let points: Vec<_> = (0..SIDE * SIDE).map(|at| point(land, metres(at % SIDE), metres(at / SIDE))).collect();
    let rows = tape.sample(&points);
    let water = |at: usize| rows[1..].chunks(2).rfind(|it| it[1][at] > 0.0).map_or(f32::MIN, |it| it[0][at]);
    let mut wet = 0;
    for at in (SIDE..SIDE * (SIDE - 1)).filter(|&at| (1..SIDE - 1).contains(&(at % SIDE)) && water(at) > rows[0][at]) {
        for beside in [at - 1, at + 1, at - SIDE, at + SIDE] {
            let wall = water(at) - water(beside).max(rows[0][beside]);
            assert!(wall < 0.06, "a wall of {wall} m at {:?}", points[at]);
        }
        wet += 1;
    }
    assert!(wet > 1000);
}

#[test]
fn lakes_of_one_level_join_whether_it_is_a_number_or_a_field() {
    for [first, second] in [["9", "9"], ["9", "9 - far"], ["9 + far", "9 - far"], ["9", "9.001"]] {
        for [west, east] in
            [["disc(-50, 70)", "disc(50, 70)"], ["disc(0, 90) * x:below(0)", "disc(0, 90) * x:above(0)"]]
        {
            for land in lands(&format!(
                "loam.layer('bed', {{ height = 6 }})
                 loam.water('west', {{ level = {first}, where = {west} }})
                 loam.water('east', {{ level = {second}, where = {east} }})"
            )) {
                assert_open(&land, 6.0, 9.0);
                assert_held(&land);
            }
        }
    }
}

#[test]
fn a_lake_at_or_under_the_sea_has_no_shore_there() {
    for level in ["far", "far - 0.3", "far - 3"] {
        for land in lands(&format!(
            "loam.world {{ sea_level = 0 }} loam.layer('bed', {{ height = -5 }})
             loam.water('estuary', {{ level = {level}, where = disc(0, 20) }})"
        )) {
            assert_open(&land, -5.0, 0.0);
        }
    }
}

#[test]
fn a_river_joins_a_lake_whose_level_is_a_field() {
    for land in lands(
        "loam.layer('bed', { height = 6 }) loam.river('river', { along = z, width = 10, depth = 1, level = 9 })
         loam.water('lake', { level = 9.001 + far, where = disc(30, 25) })",
    ) {
        assert!((-40..=80).all(|x| ground(&land, x.into(), 0.0) < 8.01));
        assert_eq!(ground(&land, 30.0, 7.0), 6.0);
        assert_held(&land);
    }
}

#[test]
fn no_water_stands_as_a_wall_where_levels_differ() {
    let lake =
        |name: &str, level: &str, mask: &str| format!("loam.water('{name}', {{ level = {level}, where = {mask} }})");
    let west = lake("west", "9", "disc(-50, 70)");
    for waters in [
        west.clone() + &lake("higher", "11 + far", "disc(50, 70)"),
        west.clone() + &lake("lower", "7 + far", "disc(50, 70)"),
        west.clone() + &lake("level in part", "9 + z:max(0) / 20", "disc(50, 70)"),
        west.clone() + &lake("with the same edge", "9 + far", "disc(-50, 70)"),
        "loam.world { sea_level = 8 }".to_owned() + &lake("estuary", "8 + x / 30", "disc(0, 60)"),
        "loam.world { sea_level = 7 }".to_owned() + &lake("high only inside", "disc(0, 60) * 9", "disc(0, 58)"),
    ] {
        lands(&format!("loam.layer('bed', {{ height = 6 }}) {waters}")).iter().for_each(assert_held);
    }
}

#[test]
fn a_lake_whose_level_drops_at_its_very_edge_keeps_its_shore() {
    for land in lands(
        "loam.world { sea_level = 7 } loam.layer('bed', { height = 6 })
         loam.water('lake', { level = disc(0, 60) * 9, where = disc(0, 60) })",
    ) {
        assert_eq!(ground(&land, 59.0, 0.0), 9.5);
    }
}

#[test]
fn lakes_of_two_materials_do_not_join() {
    for land in lands(
        "loam.layer('bed', { height = 6 }) loam.water('west', { level = 9, where = disc(-50, 70) })
         loam.water('east', { level = 9 + far, where = disc(50, 70), material = 'ice' })",
    ) {
        assert_eq!([-20.0, 20.0].map(|x| ground(&land, x, 0.0)), [9.5; 2]);
    }
}

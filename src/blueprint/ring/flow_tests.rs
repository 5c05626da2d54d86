//! Rivers that flow.

use crate::field::Tape;
use crate::grid::Point;
use crate::lua::{Request, load};
use crate::region::Ending;
use crate::terrain::{Probe, RiverPoint, Terrain, tests::terrain};
use glam::DVec3;

/// Rough land that falls into the sea at about x = 250, with a cliff on the way. `place` is on a globe near its equator.
const COAST: &str = "
    loam.world { sea_level = 0 }
    local rough = loam.noise2('rough', { scale = 70, octaves = 2 }) * 7
    loam.layer('land', { height = 25 - loam.x * 0.1 + rough + loam.x:below(-100, 4) * 20 })
";
const FLAT: &str = "local function place(x, z) return { x, z } end";
const GLOBE: &str = "loam.world { shape = 'globe', radius = 2000 }
    local function place(x, z) return { -z / 34.9, x / 34.9 } end";
const RIVER: &str = "loam.river('river', { width = { 3, 14 }, depth = { 1, 2 }, bed = 'sand',
    through = { place(-300, 0), place(-120, 60), place(0, -40), place(150, 30), place(400, 0) } })";

const ERODED: &str = "
    loam.world { sea_level = 0 }
    loam.layer('land', { height = 260 + loam.noise2('land', { scale = 5000, octaves = 5 }) * 420 - loam.x * 0.03 })
    loam.river('river', { drains = loam.erosion('land', { lakes = 0.6 }), catchment = 0.5 })
";

fn coast(shape: &str, more: &str) -> Terrain {
    terrain(&format!("{shape} {COAST} {RIVER} {more}"))
}

/// The way down from the source of [`RIVER`].
fn course(land: &Terrain) -> (Vec<RiverPoint>, Ending) {
    land.downstream(land.space().locate([[-300.0, 0.0], [0.0, -300.0 / 34.9]][usize::from(is_globe(land))])).unwrap()
}

fn is_globe(land: &Terrain) -> bool {
    land.space().to_number() > 0.0
}

pub(super) fn ground(land: &Terrain, places: impl IntoIterator<Item = DVec3>) -> Vec<f32> {
    let points: Vec<_> = places.into_iter().map(|place| land.space().point(place)).collect();
    Tape::new(&land.blueprint().graph, &[land.blueprint().ground]).sample(&points).swap_remove(0)
}

/// The points are close, never rise, and lie in the surface of water.
#[track_caller]
fn assert_flows(land: &Terrain, points: &[RiverPoint]) {
    let altitude = |point: &RiverPoint| land.space().point(point.at).altitude;
    for pair in points.windows(2) {
        assert!(altitude(&pair[1]) <= altitude(&pair[0]) + 1e-9 && pair[0].at.distance(pair[1].at) <= 8.0, "{pair:?}");
    }
    let flowing = land.blueprint().waters.iter().find(|water| water.current.is_some()).unwrap();
    let levels = Tape::new(&land.blueprint().graph, &[flowing.level]);
    for point in points {
        let place = land.space().point(point.at);
        let Some(level) = land.query().water_level(place) else { panic!("{point:?} is dry") };
        // On a globe the query answers for the middle of a prism, which in a fall is at another level.
        let level = if is_globe(land) { levels.sample_at(place)[0] } else { level };
        assert!((f64::from(level) - place.altitude).abs() < 0.05, "{level} at {point:?}");
    }
}

/// Within 40 m of a place, no water ends as a wall: beside its edge there is ground or other water that is as high.
#[track_caller]
fn assert_held(land: &Terrain, centre: DVec3) {
    const SIDE: usize = 200;
    let blueprint = land.blueprint();
    let waters = blueprint.waters.iter().flat_map(|water| [water.level, water.extent]);
    let tape = Tape::new(&blueprint.graph, &[blueprint.ground].into_iter().chain(waters).collect::<Vec<_>>());
    let (across, along) = land.space().up(centre).any_orthonormal_pair();
    let metres = |step: usize| step as f64 * 0.4 - 40.1;
    let point = |at: usize| land.space().point(centre + across * metres(at % SIDE) + along * metres(at / SIDE));
    let points: Vec<Point> = (0..SIDE * SIDE).map(point).collect();
    let rows = tape.sample(&points);
    let top =
        |at: usize| rows[1..].chunks(2).filter(|it| it[1][at] > 0.0).map(|it| it[0][at]).fold(rows[0][at], f32::max);
    let mut wet = 0;
    for body in rows[1..].chunks(2) {
        let is_wet = |&at: &usize| body[1][at] > 0.0 && body[0][at] > rows[0][at];
        for at in (SIDE..SIDE * (SIDE - 1)).filter(|at| (1..SIDE - 1).contains(&(at % SIDE))).filter(is_wet) {
            for beside in [at - 1, at + 1, at - SIDE, at + SIDE].into_iter().filter(|&beside| body[1][beside] <= 0.0) {
                // A surface may slope, so both are measured at one place, and at whichever suits them better.
                let wall = body[0][at].min(body[0][beside]) - top(beside);
                assert!(wall < 0.06, "a wall of {wall} m at {:?}", points[at]);
            }
            wet += 1;
        }
    }
    assert!(wet > 100, "{centre}");
}

#[test]
fn a_drawn_river_falls_to_the_sea_and_is_wet_and_held_all_the_way() {
    for shape in [FLAT, GLOBE] {
        let land = coast(shape, "");
        let (points, ending) = course(&land);
        assert_eq!(ending, Ending::Sea);
        assert_eq!([points[0].width, points[points.len() - 1].width], [3.0, 14.0]);
        assert_flows(&land, &points);
        points.iter().step_by(22).for_each(|point| assert_held(&land, point.at));
    }
}

#[test]
fn an_erosions_rivers_are_wet_and_held_to_their_ends() {
    let land = terrain(ERODED);
    for start in [[-3000.0, 0.0], [-1000.0, 4000.0], [2000.0, -3000.0]] {
        let (points, ending) = land.downstream(land.space().locate(start)).unwrap();
        assert_ne!(ending, Ending::End);
        assert!(points.windows(2).all(|pair| pair[0].width <= pair[1].width));
        assert_flows(&land, &points);
        points.iter().step_by(12).for_each(|point| assert_held(&land, point.at));
    }
}

#[test]
fn a_drawn_river_joins_a_lake_and_a_river_on_its_way() {
    let lake = "local pond = (loam.x ^ 2 + (loam.z + 40) ^ 2):sqrt()
        loam.layer('basin', { height = pond:below(25, 20) * -12 })
        loam.water('lake', { level = 22, where = pond:below(30) })";
    let land = coast(FLAT, lake);
    let (points, _) = course(&land);
    assert_flows(&land, &points);
    assert!(points.iter().filter(|point| point.at.y == 22.0).count() > 15);
    assert_held(&land, DVec3::new(0.0, 0.0, -40.0));

    let lava = coast(FLAT, &format!("{lake} loam.override('water', 'lake', {{ material = 'ice' }})"));
    assert_held(&lava, DVec3::new(0.0, 0.0, -40.0));
    let crossed = coast(FLAT, "loam.river('other', { through = { { -60, -200 }, { 20, 200 } } })");
    assert_held(&crossed, DVec3::new(-20.0, 0.0, -30.0));

    let ending = |last: &str| {
        let short = format!("{lake} loam.override('river', 'river', {{ through = {{ {{ -300, 0 }}, {last} }} }})");
        course(&coast(FLAT, &short)).1
    };
    assert_eq!(["{ 0, -40 }", "{ -90, 0 }"].map(ending), [Ending::Lake, Ending::End]);
}

#[test]
fn the_current_runs_downstream_and_stops_in_the_sea() {
    let land = coast(FLAT, "");
    let current = land.blueprint().waters.iter().find_map(|water| water.current).unwrap();
    let tape = Tape::new(&land.blueprint().graph, &current);
    let mut fastest = 0f64;
    for pair in course(&land).0.windows(2) {
        let middle = pair[0].at.midpoint(pair[1].at);
        let velocity = glam::Vec3::from_slice(&tape.sample_at(land.space().point(middle))).as_dvec3();
        if middle.y == 0.0 {
            assert_eq!(velocity, DVec3::ZERO);
        } else if middle.y > 0.1 {
            assert!(velocity.dot((pair[1].at - pair[0].at).normalize()) > 0.39, "{velocity} at {middle}");
        }
        fastest = fastest.max(velocity.length());
    }
    assert!((7.0..8.01).contains(&fastest), "{fastest}");
}

#[test]
fn its_bed_is_painted_and_caves_keep_clear_of_it() {
    let hollow = |clearance: u32| {
        let caves = "loam.layer('caves', { carve = 50 })";
        coast(FLAT, &format!("{caves} loam.override('river', 'river', {{ clearance = {clearance} }})"))
    };
    for (land, expected) in [(hollow(8), "sand"), (hollow(0), "air")] {
        let (points, _) = course(&land);
        for (point, bed) in points.iter().zip(ground(&land, points.iter().map(|point| point.at))).step_by(9) {
            let substance = land.query().substance(point.at.with_y(f64::from(bed) - 0.5));
            assert!(substance.ends_with(expected), "{substance} at {point:?}");
        }
    }
}

#[test]
fn it_lowers_nothing_beyond_its_valley_and_tells_its_distance() {
    let land = terrain(
        "loam.layer('plateau', { height = 80 })
         loam.river('river', { through = { { -500, 0 }, { 500, 0 } }, level = 10, valley = 20 })",
    );
    let heights = ground(&land, (0..100).map(|step| DVec3::Z * f64::from(step) / 2.0));
    assert!(heights[0] == 7.0 && heights[38] < 80.0 && heights[40] == 80.0 && heights.is_sorted(), "{heights:?}");
    let distance = Tape::new(&land.blueprint().graph, &[land.blueprint().fields["test:river"]]);
    assert_eq!([100.0, 300.0].map(|z| distance.sample_at(land.space().locate([0.0, z]))[0].round()), [100.0, 256.0]);

    let near = &Probe::of(&land, DVec3::new(1.0, 90.0, 30.0)).rivers[0];
    assert_eq!((&*near.name, near.value.to_string()), ("test:river", "30.0 m away, level 10.00 m, 12.0 m wide".into()));
    assert!(land.downstream(land.space().locate([0.0, 2001.0])).is_none());
}

#[test]
fn keys_that_do_not_suit_a_course_are_errors_with_their_lines() {
    let through = "through = { { 0, 0 }, { 9, 9 } }";
    for (first, second, complaint) in [
        (through, "where = 1", "takes no `where`"),
        (through, "scale = 300", "`scale`"),
        ("drains = 'land'", "level = 3", "takes no `level`"),
        ("drains = 'land'", "where = 1", "takes no `where`"),
        ("drains = 'land'", through, "`through`"),
        ("drains = 'land'", "valley = 10", "does not fit"),
        ("scale = 300", "catchment = 2", "`drains`"),
        ("scale = 300", "width = { 2, 9 }", "can be a range only with"),
        ("width = 3", "through = { { 0, 0 }, { 0, 0 } }", "two different places"),
        ("width = 3", "through = { { 0, 0 }, { 1e9, 0 } }", "limit of 100 km"),
        ("width = 3", "through = { { 0, 0 }, { 1 } }", "{x, z}"),
    ] {
        let text = format!("loam.erosion('land', {{}}) loam.river('river', {{ {first},\n{second} }})");
        let report = load(&Request::from_text(&text)).result.err().unwrap().to_string();
        assert!(report.starts_with("test.lua:2:") && report.contains(complaint), "{report}");
    }
    for (places, complaint) in [("{ 0, 0 }, { 95, 0 }", "latitude 95"), ("{ 0, 0 }, { 0, 180 }", "a quarter")] {
        let text = format!("{GLOBE} loam.path('path', {{ through = {{ {places} }} }})");
        let report = load(&Request::from_text(&text)).result.err().unwrap().to_string();
        assert!(report.contains(complaint), "{report}");
    }
}

use super::body_collider::{BodyCollider, HEIGHT};
use super::*;
use crate::edit::tests::{ball, history};
use crate::edit::{Brush, Edit, History, Placement, Shape};
use crate::grid::Space;
use crate::lua::{self, Request};
use crate::terrain::{Terrain, flood_tests as flood};
use glam::{DVec2, DVec3, dvec3};
use std::sync::Arc;

pub(super) const EAST: Input = Input { way: DVec3::X, rise: 0.0, sprint: false, fly: false };
pub(super) const STILL: Input = Input { way: DVec3::ZERO, ..EAST };

fn world(text: &str, edits: impl IntoIterator<Item = Edit>) -> Surroundings {
    let blueprint = lua::blueprint(text);
    let edits = history(blueprint.world.space, edits).edits().clone();
    Surroundings::new(Arc::new(Terrain::new(blueprint, edits)))
}

fn height(field: &str) -> Surroundings {
    world(&format!("loam.layer('land', {{ height = {field} }})"), [])
}

fn block(at: DVec3, size: DVec3) -> Edit {
    Edit::Build(Brush::with_size(Shape::Box, at, size).unwrap(), None)
}

fn assert_free(around: &Surroundings, body: &Body) {
    let up = around.space().up(body.feet);
    let line = [0.0, 0.5, 1.0].map(|share| body.feet + up * HEIGHT * share);
    assert!(
        !around.ground(&line).contains(&true) && BodyCollider::at(around, body.feet).fits(body.feet),
        "{body:?} is buried"
    );
}

/// Every state of a body over some seconds, none of which may be in the ground.
pub(super) fn track(around: &Surroundings, body: Body, input: Input, seconds: f64) -> Vec<Body> {
    let steps = std::iter::successors(Some(body), |body| Some(body.step(around, &input))).skip(1);
    steps.take((seconds / STEP) as usize).inspect(|body| assert_free(around, body)).collect()
}

pub(super) fn after(around: &Surroundings, feet: DVec3, input: Input, seconds: f64) -> Body {
    track(around, Body::at(feet), input, seconds).pop().unwrap()
}

#[test]
fn it_walks_sprints_and_comes_to_a_dead_stop() {
    let plain = height("0");
    let [walked, sprinted] = [false, true].map(|sprint| after(&plain, DVec3::ZERO, Input { sprint, ..EAST }, 2.0));
    assert!((8.0..9.3).contains(&walked.feet.x) && (15.0..17.1).contains(&sprinted.feet.x), "{walked:?} {sprinted:?}");
    let stop = track(&plain, sprinted, STILL, 2.0);
    assert!(stop[60].feet == stop[119].feet && stop[60].feet.x < sprinted.feet.x + 0.7 && stop[60].feet.y < 0.01);
}

#[test]
fn a_jump_clears_a_metre() {
    let jumps = track(&height("0"), Body::at(DVec3::ZERO), Input { rise: 1.0, ..STILL }, 1.0);
    assert!((1.1..1.4).contains(&jumps.iter().map(|body| body.feet.y).fold(0.0, f64::max)));
}

#[test]
fn it_steps_onto_a_ledge_with_steady_eyes_and_stops_at_a_wall() {
    let ledge = height("loam.x:above(2) * 0.5 + loam.x:above(6) * 1.5");
    let walk = track(&ledge, Body::at(DVec3::ZERO), EAST, 3.0);
    assert!(walk[179].feet.abs_diff_eq(dvec3(5.65, 0.5, 0.0), 0.12), "{:?}", walk[179]);
    assert!(walk.windows(2).all(|pair| (pair[1].eye(Space::Flat).y - pair[0].eye(Space::Flat).y).abs() < 0.15));
    let glancing = after(&ledge, dvec3(5.0, 0.5, 0.0), Input { way: dvec3(0.8, 0.0, 0.6), ..EAST }, 2.0);
    assert!(glancing.feet.z > 3.5 && glancing.feet.x < 6.0, "{glancing:?}");
}

#[test]
fn it_holds_to_gentle_slopes_and_slides_off_steep_ones_however_steep_the_density() {
    for scale in ["0.01", "1", "1e6"] {
        let slope = |tangent: f64| {
            let ground = format!("(loam.x:max(0) * {tangent} - loam.y) * {scale}");
            world(&format!("loam.world {{ ground = false }} loam.layer('slope', {{ fill = {ground} }})"), [])
        };
        let gentle = slope(1.0);
        let steep = slope(1.6);
        assert!(after(&gentle, DVec3::ZERO, EAST, 2.0).feet.y > 7.0);
        assert!((after(&gentle, dvec3(9.0, 9.1, 0.0), STILL, 2.0).feet.x - 9.0).abs() < 0.01);
        let down =
            track(&gentle, Body::at(dvec3(20.0, 20.01, 0.0)), Input { way: -DVec3::X, sprint: true, ..EAST }, 2.0);
        assert!(down[10..].iter().all(|body| body.grounded));
        assert!(after(&steep, DVec3::ZERO, Input { rise: 1.0, ..EAST }, 6.0).feet.y < 3.0);
        assert!(after(&steep, dvec3(9.0, 14.5, 0.0), STILL, 4.0).feet.y < 1.0);
    }
}

#[test]
fn it_never_falls_or_flies_through_a_thin_floor() {
    let shelf = world("loam.world { ground = false } loam.layer('a', { fill = 0.1 - loam.y:abs() })", []);
    assert!((after(&shelf, DVec3::Y * 150.0, STILL, 6.0).feet.y - 0.1).abs() < 0.02);
    let climb = Input { rise: 1.0, sprint: true, fly: true, ..STILL };
    assert!(after(&shelf, DVec3::Y * -80.0, climb, 3.0).feet.y < -1.8);
    assert_eq!(after(&shelf, DVec3::Y * 9.0, Input { fly: true, ..STILL }, 1.0).feet.y, 9.0);
}

#[test]
fn it_floats_dives_and_climbs_out_onto_a_bank() {
    let bay = world("loam.world { sea_level = 0 } loam.layer('a', { height = loam.x:above(5) * 8.3 - 8 })", []);
    let afloat = after(&bay, DVec3::Y * -6.0, STILL, 12.0);
    assert!(afloat.swimming && (0.1..0.6).contains(&afloat.eye(Space::Flat).y), "{afloat:?}");
    assert!(after(&bay, afloat.feet, Input { rise: -1.0, ..STILL }, 2.0).feet.y < -5.0);
    let ashore = after(&bay, afloat.feet, Input { rise: 1.0, ..EAST }, 5.0);
    assert!(ashore.feet.x > 6.0 && !ashore.swimming, "{ashore:?}");
}

#[test]
fn it_swims_up_a_channel_that_a_dig_has_flooded_and_walks_on_the_floor_of_a_dry_one() {
    for shape in flood::SHAPES {
        let land = flood::coast(shape, 0.0);
        for floods in [true, false] {
            let channel = flood::block(&land, [8.0, 0.0, 0.0], [40.0, 10.0, 6.0]).flooding(floods);
            let around = Surroundings::new(Arc::new(flood::edited(&land, [Edit::Dig(channel)])));
            let start = flood::at(&land, [8.0, 2.0, 0.0]);
            let way = (flood::at(&land, [9.0, 2.0, 0.0]) - start).normalize();
            let resting = after(&around, start, STILL, 8.0);
            let moved = after(&around, resting.feet, Input { way, ..STILL }, 2.0);
            let eye = land.space().point(moved.eye(land.space())).altitude;
            assert!(moved.swimming == floods && (eye > 0.0) == floods, "{moved:?}");
            assert!(moved.feet.distance(resting.feet) > 3.0, "{moved:?}");
        }
    }
}

#[test]
fn a_reload_or_an_edit_that_buries_it_lifts_it_out() {
    for rise in [0.2, 3.0, 1500.0] {
        let body = Body::at(DVec3::ZERO).step(&height(&rise.to_string()), &STILL);
        assert!((body.feet.y - rise).abs() < 0.4, "{body:?}");
    }
    assert!(after(&world("", [Edit::Build(ball(DVec3::Y, 5.0), None)]), DVec3::ZERO, STILL, 0.1).feet.y > 5.8);
    assert!(after(&height("0"), DVec3::Y * -1e6, STILL, 2.0).feet.y.abs() < 0.01);
    assert!(after(&height("0"), DVec3::NAN, STILL, 0.1).feet.is_finite());
}

#[test]
fn one_who_falls_out_of_the_world_returns_to_the_start() {
    let text = "loam.world { ground = false, altitude = { -20, 50 }, spawn = { 0, 1, 0 } }";
    let island = world(text, [block(DVec3::ZERO, dvec3(6.0, 2.0, 6.0))]);
    assert!(after(&island, DVec3::X * 30.0, STILL, 4.0).feet.abs_diff_eq(DVec3::Y, 0.1));
}

#[test]
fn a_solid_object_blocks_by_its_shape_and_bears_the_body() {
    let text = "loam.model('tree', { parts = {
        { shape = 'cylinder', at = { 0, 1.5, 0 }, size = { 1, 3, 1 } },
        { shape = 'box', at = { 0, 4, 0 }, size = { 6, 2, 6 } } } })";
    let tree = |solid| {
        Edit::Place(
            1,
            Placement { model: "test:tree".into(), at: DVec3::X * 6.0, size: 1.0, yaw: 20.0, solid, material: None },
        )
    };
    let solid = world(text, [tree(true)]);
    let ghost = world(text, [tree(false)]);
    let from_the_trunk = |body: &Body| body.feet.distance(DVec3::X * 6.0);
    let nearest =
        |around| track(around, Body::at(DVec3::ZERO), EAST, 2.0).iter().map(from_the_trunk).fold(9.0, f64::min);
    assert!((0.7..1.1).contains(&nearest(&solid)) && nearest(&ghost) < 0.1);
    assert!((after(&solid, dvec3(7.0, 9.0, 1.0), STILL, 2.0).feet.y - 5.05).abs() < 0.1);
}

#[test]
fn it_walks_right_round_a_globe_over_both_poles() {
    let globe = world(
        "loam.world { shape = 'globe', radius = 32 } loam.layer('a', { height = loam.noise2('a', { scale = 30 }) })",
        [],
    );
    let mut body = Body::at(DVec3::Z * 34.0);
    let mut orientation = Orientation::along(DVec3::Y, DVec3::Z);
    for landmark in [DVec3::Y, DVec3::NEG_Z, DVec3::NEG_Y, DVec3::Z] {
        let arrived = (0..1200).any(|_| {
            // Prisms jostle a walker sideways, so it steers back to the meridian.
            let way = (orientation.way(DVec2::Y) - DVec3::X * body.feet.x * 0.2).normalize();
            body = body.step(&globe, &Input { way, sprint: true, ..EAST });
            orientation = orientation.carried(body.feet.normalize());
            assert_free(&globe, &body);
            body.feet.normalize().distance(landmark) < 0.06
        });
        assert!(arrived && (body.feet.length() - 32.0).abs() < 3.0, "{body:?} never got to {landmark}");
    }
}

#[test]
fn an_orbit_shows_the_whole_globe_and_dives_to_the_place_beneath() {
    let mut orbit = Orbit::over(DVec3::Z * 410.0, 400.0).arrived();
    assert!(orbit.eye().abs_diff_eq(DVec3::Z * 1040.0, 1e-6) && orbit.direction().abs_diff_eq(DVec3::NEG_Z, 1e-9));
    orbit.pan(DVec2::new(0.0, -60.0));
    orbit.dive();
    assert!((0..600).any(|_| {
        orbit.glide(STEP);
        orbit.is_down_to(40.0)
    }));
    assert!(orbit.eye().normalize().abs_diff_eq(DVec3::Y, 1e-6));
}

/// Sprints, jumps, digs and builds at random for 500 m, with a reload on another seed every 120 m.
fn wander(name: &str) {
    let load =
        |seed| lua::load(&Request { mods: vec![name.into()], seed, ..Request::default() }).result.unwrap().blueprint;
    let mut random = fastrand::Rng::with_seed(1);
    let mut history = History::default();
    let blueprint = load(1);
    let space = blueprint.world.space;
    history.set_space(space);
    let mut around = Surroundings::new(Arc::new(Terrain::new(blueprint.clone(), history.edits().clone())));
    let mut body = Body::at(around.terrain().query().spawn());
    let mut orientation = Orientation::along(DVec3::X, space.up(body.feet));
    let mut covered = 0.0;
    for _ in 0..1500 {
        let up = space.up(body.feet);
        let start = body.feet;
        let input =
            Input { way: orientation.way(DVec2::Y), rise: f64::from(random.u8(..3) == 0), sprint: true, fly: false };
        let lap = covered;
        for next in track(&around, body, input, 0.5) {
            // Being lifted out or brought back to the start is not walking.
            covered +=
                Some((next.feet - body.feet).reject_from(up).length()).filter(|&substep| substep < 0.3).unwrap_or(0.0);
            body = next;
        }
        if covered >= 500.0 {
            return;
        }
        let is_stuck = body.feet.distance(start) < 1.0;
        orientation = orientation
            .carried(space.up(body.feet))
            .turned(DVec2::X * (random.f64() - 0.5) * if is_stuck { 360.0 } else { 60.0 });
        let brush = ball(
            body.feet + orientation.direction() * 3.0 * random.f64() + up * random.f64(),
            1.0 + 2.0 * random.f64(),
        );
        match random.u8(..16) {
            0..3 => history.push(Edit::Dig(brush)).unwrap(),
            3 => history.push(Edit::Build(brush, None)).unwrap(),
            _ => {}
        }
        let edits = history.edits().clone();
        let reloads = (covered / 120.0).floor() > (lap / 120.0).floor();
        let terrain =
            if reloads { Terrain::new(load(random.u64(..)), edits) } else { around.terrain().with_edits(edits) };
        around = Surroundings::new(Arc::new(terrain));
    }
    panic!("in {name}, the body covered only {covered} m, and ended as {body:?}");
}

#[test]
fn a_random_walk_in_each_shipped_world_is_never_in_the_ground() {
    use rayon::prelude::*;
    lua::shipped_mods().into_par_iter().filter(|name| !["base", "bridges"].contains(name)).for_each(wander);
}

/// A river that runs east down a slope, over a cliff at x = 60.
fn river(slope: f32, depth: f32) -> Surroundings {
    let land = format!("loam.layer('land', {{ height = 40 - loam.x * {slope} - loam.x:above(60, 2) * 15 }})");
    let course = "through = { { -200, 0 }, { 200, 0 } }";
    world(&format!("{land} loam.river('river', {{ {course}, width = 12, depth = {depth} }})"), [])
}

/// A body that has stood or floated in the middle of a river for a while, and its speed to the east.
fn adrift(around: &Surroundings, input: Input) -> (Body, f64) {
    let bed = around.terrain().query().surface(Space::Flat.locate([0.0; 2])).unwrap().at;
    let track = track(around, Body::at(bed), input, 6.0);
    (track[359], (track[359].feet.x - track[239].feet.x) / 2.0)
}

#[test]
fn a_swimmer_goes_with_the_current_and_a_wader_drifts_a_little() {
    for slope in [0.002, 0.08] {
        let deep = river(slope, 3.0);
        let current = f64::from(deep.terrain().currents(&[Space::Flat.locate([5.0, 0.0])])[0].x);
        let (swimmer, speed) = adrift(&deep, STILL);
        assert!(current > 0.3 && (speed / current - 1.0).abs() < 0.2, "{speed} in {current}: {swimmer:?}");
        assert!(adrift(&deep, Input { way: DVec3::NEG_X, ..STILL }).1 < 0.0);
        let (wader, speed) = adrift(&river(slope, 0.7), STILL);
        assert!(!wader.swimming && (0.1..0.45).contains(&(speed / current)), "{speed} in {current}: {wader:?}");
    }
}

#[test]
fn a_swimmer_goes_over_a_fall_but_a_flier_and_one_on_the_bank_stay() {
    let river = river(0.05, 3.0);
    let level = |x: f64| f64::from(river.terrain().query().water_level(Space::Flat.locate([x, 0.0])).unwrap());
    let afloat = dvec3(45.0, level(45.0) - 1.25, 0.0);
    let below = after(&river, afloat, STILL, 25.0);
    assert!(below.feet.x > 65.0 && (below.feet.y - level(below.feet.x)).abs() < 2.0, "{below:?}");
    assert_eq!(after(&river, afloat, Input { fly: true, ..STILL }, 1.0).feet, afloat);
    let bank = river.terrain().query().surface(Space::Flat.locate([20.0, 8.0])).unwrap().at;
    assert!((after(&river, bank + DVec3::Y * 0.3, STILL, 2.0).feet.x - 20.0).abs() < 0.05);
}

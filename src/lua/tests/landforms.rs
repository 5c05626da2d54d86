//! The methods that read a surface field at other places, against their plain definitions.

use super::*;
use crate::field::Coarsening;
use crate::grid::{Point, Space};
use crate::region::Product;

const GLOBE: &str = "loam.world { shape = 'globe', radius = 900 }";
const HILLS: &str = "local f = loam.field('f', loam.noise2('hills', { scale = 300, octaves = 2 }) * 60)";

/// A world with the hills `f`, and a formula of them as `g`.
fn world(shape: &str, formula: &str) -> Arc<Blueprint> {
    blueprint(&format!("{shape} {HILLS} loam.field('g', {formula})"))
}

fn tape(world: &Blueprint, name: &str) -> Tape {
    Tape::new(&world.graph, &[world.field(name).unwrap()])
}

fn values(world: &Blueprint, name: &str, points: &[Point]) -> Vec<f32> {
    tape(world, name).sample(points).swap_remove(0)
}

/// Places all over a globe, or on a plane round the origin and 10,000 km out.
fn places(space: Space) -> Vec<Point> {
    let mut random = fastrand::Rng::with_seed(5);
    let place = |index: i32| {
        let [first, second] = [random.f64() * 160.0 - 80.0, random.f64() * 360.0];
        let far = f64::from(index % 2) * 1e7;
        space.locate(if space == Space::Flat { [first * 20.0 + far, second * 9.0 - far] } else { [first, second] })
    };
    (0..200).map(place).collect()
}

fn step(space: Space, from: Point, yaw: f64, metres: f64) -> Point {
    space.point(space.along(from.foot, space.heading(from.foot, yaw), metres))
}

#[test]
fn at_is_the_value_at_one_place_everywhere() {
    for shape in ["", GLOBE] {
        let world = world(shape, "f:at(40, -70)");
        let there = values(&world, "f", &[world.world.space.locate([40.0, -70.0])])[0];
        assert_eq!(world.graph.as_constant(world.field("g").unwrap()), Some(there));
    }
    let past_a_pole = format!("{GLOBE}\nloam.field('g', loam.x:at(91, 0))");
    assert_says(&refusal(&mods(&[("a", &past_a_pole)])), &["a.lua:2", "latitude 91"]);
}

#[test]
fn a_blur_is_close_to_the_mean_over_a_disc_and_curvature_is_the_rest() {
    for shape in ["", GLOBE] {
        let world = world(shape, "f:blur(50)) loam.field('rest', f:curvature(50)");
        let space = world.world.space;
        let places = places(space);
        let [plain, blurred, rest] = ["f", "g", "rest"].map(|name| values(&world, name, &places));
        let mut error = 0.0;
        let mut change = 0.0;
        for (index, &place) in places.iter().enumerate() {
            let seed = |seed: i32| step(space, place, f64::from(seed) * 137.508, 2.5 * (f64::from(seed) + 0.5).sqrt());
            let mean = values(&world, "f", &(0..400).map(seed).collect::<Vec<_>>()).iter().sum::<f32>() / 400.0;
            error += (blurred[index] - mean).abs();
            change += (plain[index] - mean).abs();
            assert_eq!(rest[index], plain[index] - blurred[index]);
        }
        assert!(error < 0.25 * change, "{shape}: off by {error} of {change}");
    }
}

#[test]
fn a_blur_keeps_a_ramp_and_has_no_crease_between_tiles_or_charts() {
    let ramp = world("", "(loam.x * 0.5 - loam.z):blur(7)");
    assert!((sample(&ramp, "g", [100.3, 0.0, -41.0]) - 91.15).abs() < 1e-3);
    for shape in ["", GLOBE] {
        let world = world(shape, "f:blur(60)");
        let space = world.world.space;
        let line: Vec<_> = (0..5000).map(|metres| step(space, space.locate([9.0; 2]), 50.0, metres.into())).collect();
        let blurred = values(&world, "g", &line);
        let sharpest = blurred.windows(3).map(|it| (it[0] - 2.0 * it[1] + it[2]).abs()).fold(0.0, f32::max);
        assert!(sharpest < 0.08, "{shape}: {sharpest}");
    }
}

#[test]
fn sparse_samples_of_a_small_blur_make_no_tiles() {
    let world = world("", "f:blur(6)");
    let places = places(Space::Flat);
    let plain = values(&world, "f", &places);
    assert_eq!(Coarsening::new(5).tape(tape(&world, "g")).sample(&places)[0], plain);
    assert_eq!(tape(&world, "g").blurred(32.0).sample(&places)[0], plain);
    assert_eq!(world.store.computed(Product::Blur), 0);

    // A lattice between a third of the radius and the radius blurs as much as the exact one.
    let distance = |values: &[f32]| values.iter().zip(&plain).map(|(a, b)| (a - b).abs()).sum::<f32>();
    let coarse = Coarsening::new(2).tape(tape(&world, "g")).sample(&places);
    assert!((distance(&coarse[0]) / distance(&values(&world, "g", &places)) - 1.0).abs() < 0.05);
}

#[test]
fn facing_is_the_part_of_the_normal_along_a_heading() {
    for (shape, yaw) in [("", 0.0), ("", 90.0), ("", -130.0), (GLOBE, 0.0), (GLOBE, 250.0)] {
        let world = world(shape, &format!("f:facing({yaw})"));
        let space = world.world.space;
        for place in places(space) {
            let around = [0.0, 180.0, 90.0, 270.0].map(|turn| step(space, place, yaw + turn, 1.0));
            let heights = values(&world, "f", &around);
            let normal = glam::Vec3::new(heights[1] - heights[0], heights[3] - heights[2], 2.0).normalize();
            let found = values(&world, "g", &[place])[0];
            assert!((found - normal.x).abs() < 0.01, "{shape} at {yaw}: {found}, not {}", normal.x);
        }
    }
}

#[test]
fn gullies_run_downhill_within_their_depth() {
    // Each ramp rises to the north, and the last is on a globe.
    for (shape, ramp, coordinates) in [
        ("", "loam.z * -0.6", [0.0, 0.0]),
        ("", "loam.z * -0.6", [1e7, 0.0]),
        (GLOBE, "loam.latitude * 9", [20.0, 30.0]),
    ] {
        let world = world(shape, &format!("{ramp} - ({ramp}):gullies {{ scale = 20, depth = 4 }}"));
        let space = world.world.space;
        let line: Vec<_> = (0..900).map(|metres| step(space, space.locate(coordinates), 90.0, metres.into())).collect();
        let cuts = values(&world, "g", &line);
        let change = |yaw| {
            let beside: Vec<_> = line.iter().map(|&place| step(space, place, yaw, 2.0)).collect();
            values(&world, "g", &beside).iter().zip(&cuts).map(|(a, b)| (a - b).abs()).sum::<f32>()
        };
        assert!(cuts.iter().all(|cut| (0.0..=4.001).contains(cut)) && cuts.iter().any(|&cut| cut > 3.0));
        assert!(change(90.0) > 2.5 * change(0.0), "{shape}: {} across, {} along", change(90.0), change(0.0));
    }
    let gentle = world("", "loam.x * 0.03 - (loam.x * 0.03):gullies {}");
    assert_eq!(sample(&gentle, "g", [17.0, 0.0, 5.0]), 0.0);
}

#[test]
fn a_number_is_level_ground_and_a_3d_field_is_refused() {
    for (method, of_seven) in
        [("at(1, 2)", 7), ("blur(9)", 7), ("curvature(9)", 0), ("facing(30)", 0), ("gullies { depth = 2 }", 7)]
    {
        assert_eq!(printed(&mods(&[("a", &format!("print((7):{method} == {of_seven})"))])), ["true"]);
        let report = refusal(&mods(&[("a", &format!("local f = loam.y + 1\nloam.field('g', f:{method})"))]));
        let name = method.split(['(', ' ']).next().unwrap();
        assert_says(&report, &["a.lua:2", &format!("`{name}` needs a surface field")]);
    }
    assert_says(&refusal(&mods(&[("a", "loam.x:blur(0)")])), &["a.lua:1", "radius"]);
}

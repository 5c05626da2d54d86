//! Paths that are drawn, that keep a slope, and that ford.

use super::flow_tests::ground;
use crate::field::Tape;
use crate::grid::Space;
use crate::lua::{Request, load};
use crate::region::{Line, Store};
use crate::terrain::{Terrain, tests::terrain};
use glam::DVec3;
use std::sync::Arc;

const HILLS: &str = "loam.layer('hills', { height = 60 + loam.noise2('hills', { scale = 200, octaves = 3 }) * 45 })";

/// The steepest climb from one place to the next, in degrees.
fn steepest(land: &Terrain, feet: &[DVec3]) -> f64 {
    let heights = ground(land, feet.iter().copied());
    let grade =
        |index: usize| f64::from(heights[index + 1] - heights[index]).abs() / feet[index].distance(feet[index + 1]);
    libm::atan((0..feet.len() - 1).map(grade).fold(0.0, f64::max)).to_degrees()
}

#[test]
fn a_drawn_path_runs_through_its_places_and_keeps_its_slope() {
    for (shape, unit) in [("", 1.0), ("loam.world { shape = 'globe', radius = 2000 }", 34.9)] {
        let places =
            [[-300.0, 0.0], [-50.0, 120.0], [100.0, -80.0], [700.0, 90.0]].map(|place| place.map(|it| it / unit));
        let through = places.map(|[first, second]| format!("{{ {first}, {second} }}")).join(", ");
        let land =
            |slope| terrain(&format!("{shape} {HILLS} loam.path('path', {{ through = {{ {through} }}, {slope} }})"));
        let free = land("");
        let space = free.space();
        let line = Line::through(space, &places.map(|place| space.locate(place).foot)).unwrap();
        let points: Vec<_> = line.feet.iter().map(|&foot| space.point(foot)).collect();
        let distances = Tape::new(&free.blueprint().graph, &[free.blueprint().fields["test:path"]]).sample(&points);
        assert!(distances[0].iter().all(|&distance| distance < 0.01));
        assert!(steepest(&free, &line.feet) > 20.0);
        assert!((5.9..6.02).contains(&steepest(&land("slope = 6"), &line.feet)));
    }
}

#[test]
fn a_path_along_a_contour_keeps_its_slope() {
    let land = |slope| terrain(&format!("{HILLS} loam.path('path', {{ along = loam.z - 3, {slope} }})"));
    let feet: Vec<_> = (-700..700).map(|x| DVec3::new(x.into(), 0.0, 3.0)).collect();
    assert!(steepest(&land(""), &feet) > 20.0);
    assert!((7.0..8.3).contains(&steepest(&land("slope = 8"), &feet)));
}

/// It is not in the world of the reload tests, where it would sample a kilometre round for every save.
#[test]
fn a_save_of_a_contours_slope_gives_what_a_cold_start_does() {
    let heights = |text: &str, store: &Arc<Store>| {
        let blueprint = load(&Request { store: store.clone(), ..Request::from_text(text) }).result.unwrap().blueprint;
        ground(&Terrain::new(blueprint, Default::default()), (0..99).map(|x| DVec3::new(x.into(), 0.0, 5.0)))
    };
    let first = format!("{HILLS} loam.path('path', {{ along = loam.z - 3, slope = 8, width = 3, sink = 0 }})");
    let store = Arc::default();
    let before = heights(&first, &store);
    for change in ["slope = 5", "along = loam.z - 4", "width = 5", "sink = 1"] {
        let text = format!("{first} loam.override('path', 'path', {{ {change} }})");
        let cold = heights(&text, &Arc::default());
        assert!(cold != before && cold == heights(&text, &store), "{change}");
    }
}

#[test]
fn a_gentle_path_with_a_slope_stays_on_the_land() {
    let land = terrain(
        "loam.layer('ramp', { height = loam.x * 0.05 })
         loam.path('drawn', { through = { { -200, 0 }, { 200, 0 } }, slope = 12 })
         loam.path('traced', { along = loam.z - 150, slope = 12 })",
    );
    for z in [0.0, 150.0] {
        let feet = (-150..150).map(|x| DVec3::new(x.into(), 0.0, z));
        assert!(
            feet.clone().zip(ground(&land, feet)).all(|(foot, height)| (f64::from(height) - foot.x * 0.05).abs() < 0.1)
        );
    }
}

#[test]
fn a_path_fords_a_flowing_river_and_comes_down_to_it_at_its_slope() {
    for course in ["along = loam.x", "through = { { 0, -300 }, { 0, 300 } }"] {
        for slope in ["", "slope = 10"] {
            let land = terrain(&format!(
                "loam.layer('plateau', {{ height = 30 }}) loam.path('path', {{ {course}, {slope} }})
                 loam.river('river', {{ through = {{ {{ -300, 0 }}, {{ 300, 0 }} }}, level = 10 }})"
            ));
            let beds = ground(&land, [0.0, 1.0, 20.0].map(|x| DVec3::X * x));
            assert_eq!(beds, [9.65, 9.65, 7.0], "{course}");
            assert_eq!(land.query().water_level(Space::Flat.locate([0.0, 0.0])), Some(10.0));
            let approach: Vec<_> = (7..200).map(|z| DVec3::Z * f64::from(z)).collect();
            assert_eq!(
                steepest(&land, &approach) < 11.0,
                !slope.is_empty(),
                "{course}: {}",
                steepest(&land, &approach)
            );
        }
    }
}

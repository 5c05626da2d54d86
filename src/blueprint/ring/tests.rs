use crate::blueprint::Blueprint;
use crate::field::Tape;
use crate::grid::Point;
use crate::lua::{Request, load};
use glam::DVec3;
use std::sync::Arc;

const ROLLING: &str = r#"
    loam.world { sea_level = 0 }
    loam.layer("hills", { height = loam.noise2("hills", { scale = 400, octaves = 4 }) * 22 + 12 })
"#;

/// A world, and the place in it that a test looks round.
struct Land {
    blueprint: Arc<Blueprint>,
    centre: DVec3,
}

impl Land {
    fn new(text: &str, seed: u64, centre: DVec3) -> Self {
        Self { blueprint: load(&Request { seed, ..Request::from_text(text) }).result.unwrap().blueprint, centre }
    }

    /// Rolling ground on several seeds: at the origin, far from it, and on a globe.
    fn rolling(rings: &str) -> impl Iterator<Item = Self> {
        (1..=6).map(move |seed| {
            let (shape, centre) = match seed {
                5 => ("", DVec3::new(1e7, 0.0, -1e7)),
                6 => (r#"loam.world { shape = "globe", radius = 3000 }"#, DVec3::splat(1732.0)),
                _ => ("", DVec3::ZERO),
            };
            Self::new(&format!("{ROLLING}\n{shape}\n{rings}"), seed, centre)
        })
    }

    /// Reads the published field whose name ends so, at some feet.
    fn field(&self, name: &str) -> impl Fn(DVec3) -> f64 + use<> {
        let (_, &field) = self.blueprint.fields.iter().find(|(full, _)| full.rsplit(':').next() == Some(name)).unwrap();
        let tape = Tape::new(&self.blueprint.graph, &[field]);
        let space = self.blueprint.world.space;
        move |foot| tape.sample_at(space.point(foot).with_altitude(0.0))[0].into()
    }

    /// Places on a ring's centre lines away from junctions and heads, each with the unit vectors across and along.
    fn centre_line(&self, name: &str) -> Vec<[DVec3; 3]> {
        let distance = self.field(name);
        let space = self.blueprint.world.space;
        let mut random = fastrand::Rng::with_seed(1);
        let settle = |_| {
            let offset = (DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5) * 1600.0;
            let Point { foot, .. } = space.point(self.centre + offset);
            let up = space.up(foot);
            let rise = |axis: DVec3| axis * (distance(foot + axis * 0.5) - distance(foot - axis * 0.5));
            let across = DVec3::AXES.map(rise).into_iter().sum::<DVec3>().reject_from(up).try_normalize()?;
            let on = foot - across * distance(foot);
            let is_plain =
                [-12.0, 0.0, 12.0].iter().all(|&side| (distance(on + across * side) - side.abs()).abs() < 0.2);
            is_plain.then_some([on, across, across.cross(up)])
        };
        let places: Vec<_> = (0..500).filter_map(settle).collect();
        assert!(places.len() > 20, "only {} places", places.len());
        places
    }
}

#[test]
fn a_river_is_wet_along_its_centre_line_and_as_wide_as_asked() {
    for (level, crossing) in [(0.0, "causeway"), (0.0, "ford"), (9.0, "causeway")] {
        let rings = format!(
            r#"loam.river("river", {{ scale = 900, count = 2, width = 12, depth = 3, level = {level} }})
               loam.path("path", {{ scale = 600, width = 3, shoulder = 4, crossing = "{crossing}" }})
               loam.field("height", loam.noise2("hills", {{ scale = 400, octaves = 4 }}) * 22 + 12)"#
        );
        for land in Land::rolling(&rings) {
            let [ground, path, height] = ["ground", "path", "height"].map(|name| land.field(name));
            for [on, across, _] in land.centre_line("river") {
                assert!(ground(on) < level || (crossing == "causeway" && path(on) < 5.5), "dry at {on}");
                let is_ashore = |side: f64| height(on + across * side) > 0.0 && path(on + across * side) > 5.5;
                for side in [-6.0, 6.0].into_iter().filter(|side| is_ashore(side * 0.85) && is_ashore(side * 1.15)) {
                    assert!(ground(on + across * side * 0.85) < level, "narrow at {on}");
                    assert!(ground(on + across * side * 1.15) >= level, "wide at {on}");
                }
            }
        }
    }
}

#[test]
fn a_path_is_level_across_and_has_no_step() {
    let rings = r#"loam.river("river", { scale = 900, width = 12 })
                   loam.path("path", { scale = 600, count = 2, width = 3 })"#;
    for land in Land::rolling(rings) {
        let ground = land.field("ground");
        for [on, across, along] in land.centre_line("path") {
            let tilt = ((ground(on + across * 1.4) - ground(on - across * 1.4)) / 2.8).atan().to_degrees();
            assert!(tilt.abs() < 3.0, "{tilt}° at {on}");
            assert!(ground(on) > 0.49, "wet at {on}");
            assert!((ground(on + along * 0.25) - ground(on)).abs() < 0.25, "a step at {on}");
        }
    }
}

#[test]
fn paths_meet_on_a_slope_without_a_step() {
    let text = r#"loam.layer("slope", { height = loam.x * 0.3 })
                  loam.path("path", { along = (loam.x - 0.3) * (loam.z - 0.7), width = 4, sink = 0.25 })"#;
    let land = Land::new(text, 1, DVec3::ZERO);
    let ground = land.field("ground");
    let path = land.field("path");
    let places =
        (0..80 * 80).map(|index| DVec3::new(f64::from(index % 80 - 40), 0.0, f64::from(index / 80 - 40)) / 4.0);
    for at in places.filter(|&at| path(at) < 2.0) {
        assert!([DVec3::X, DVec3::Z].iter().all(|&way| (ground(at + way / 4.0) - ground(at)).abs() < 0.25), "{at}");
    }
    assert!((ground(DVec3::new(40.0, 0.0, 1.0)) - 11.75).abs() < 0.01);
    assert_eq!(ground(DVec3::new(40.0, 0.0, 30.0)), 12.0);
}

#[test]
fn a_raised_river_has_a_rim_that_ends_and_keeps_off_low_ground() {
    let text = r#"loam.layer("slope", { height = -loam.x * 0.1 })
                  loam.river("river", { along = loam.z, width = 10, level = 0 })"#;
    let land = Land::new(text, 1, DVec3::ZERO);
    let ground = land.field("ground");
    let river = land.field("river");
    assert_eq!(ground(DVec3::new(40.0, 0.0, 7.0)), 0.5);
    assert!((river(DVec3::new(100.0, 0.0, 0.0)) - 50.0).abs() < 0.2);
    assert_eq!(ground(DVec3::new(5000.0, 0.0, 0.0)), -500.0);
}

#[test]
fn raised_rivers_of_one_level_join() {
    let text = r#"loam.layer("plain", { height = 9 })
                  loam.river("one", { along = loam.z, width = 10, level = 10 })
                  loam.river("other", { along = loam.x, width = 6, level = 10 })"#;
    let land = Land::new(text, 1, DVec3::ZERO);
    let ground = land.field("ground");
    assert!((-30..30).all(|step| [DVec3::X, DVec3::Z].iter().all(|&way| ground(way * f64::from(step)) < 8.0)));
    assert_eq!(land.blueprint.waters.len(), 1);
}

#[test]
fn volume_layers_neither_block_nor_undermine_a_ring() {
    let text = r#"loam.layer("rock", { fill = loam.y * 20 })
                  loam.layer("cave", { carve = -loam.y * 20 })
                  loam.path("path", { along = loam.z, width = 4, clearance = 8 })"#;
    let blueprint = crate::lua::blueprint(text);
    let tape = Tape::new(&blueprint.graph, &[blueprint.density]);
    let is_solid = |z, altitude| tape.sample_at(Point { foot: DVec3::new(5.0, 0.0, z), altitude })[0] > 0.0;
    assert_eq!([-8.5, -3.9, 3.9, 8.5].map(|altitude| is_solid(1.9, altitude)), [false, true, false, true]);
    assert_eq!([-1.0, 1.0].map(|altitude| is_solid(10.5, altitude)), [false, true]);
}

/// A plain at 9 m, in which a lake at 10 m covers all beyond x = 0, and is 4 m deep from x = 20.
fn lakeside(lake: &str, rings: &str) -> Land {
    let text = format!(
        r#"loam.layer("plain", {{ height = 9 - loam.x:above(15, 10) * 3 }})
           loam.water("lake", {{ where = loam.x:above(0), {lake} }}) {rings}"#
    );
    Land::new(&text, 1, DVec3::ZERO)
}

#[test]
fn a_river_joins_a_lake_of_its_level() {
    let land = lakeside("level = 10", r#"loam.river("river", { along = loam.z, width = 10, depth = 3, level = 10 })"#);
    let ground = land.field("ground");
    let at = |x: i32, z: i32| ground(DVec3::new(x.into(), 0.0, z.into()));
    assert!((-30..60).all(|x| at(x, 0) < 7.01), "the shore dams it");
    assert!((-30..30).all(|z| at(40, z) < 6.01), "its rim runs on through the lake");
    assert!((-30..=0).all(|x| at(x, 6) == 10.5) && (6..30).all(|z| at(0, z) == 10.5), "they leak");
    assert_eq!(land.blueprint.waters.len(), 1);
}

#[test]
fn a_shore_dams_a_river_only_to_hold_the_lake_in() {
    for (lake, is_dammed) in [("level = 9.5", false), ("level = 11", true), ("level = 10, material = 'ice'", true)] {
        let land = lakeside(lake, r#"loam.river("river", { along = loam.z, width = 10, depth = 3, level = 10 })"#);
        let ground = land.field("ground");
        assert_eq!(ground(DVec3::ZERO) > 7.01, is_dammed, "{lake}");
        assert_eq!(ground(DVec3::new(40.0, 0.0, 7.0)), 10.5, "{lake}");
    }
}

#[test]
fn a_path_on_a_shore_is_level_and_does_not_breach_it() {
    for along in ["loam.x + 6", "loam.x + 3", "loam.x - 0.5"] {
        let land = lakeside("level = 15", &format!("loam.path('path', {{ along = {along}, width = 4, sink = 1 }})"));
        let ground = land.field("ground");
        let path = land.field("path");
        let across = (-80..80).map(|step| DVec3::X * f64::from(step) / 8.0);
        let heights: Vec<_> = across.filter(|&at| path(at) < 1.99).map(&ground).collect();
        assert!(heights.len() > 20 && heights.iter().all(|height| (height - heights[0]).abs() < 0.02), "{heights:?}");
        assert!(ground(DVec3::ZERO) >= 15.5);
    }
    let land = lakeside("level = 15", "loam.path('path', { along = loam.z, width = 4, sink = 1 })");
    let ground = land.field("ground");
    assert!((-20..20).all(|z| ground(DVec3::Z * f64::from(z)) >= 15.5));
}

#[test]
fn lakes_with_rivers_and_paths_through_them_hold_their_water() {
    let rings = r#"loam.river("river", { scale = 300, count = 2, width = 8, level = 12 })
                   loam.river("sound", { scale = 500, width = 8 })
                   loam.path("path", { scale = 300, count = 2, width = 3, sink = 2, crossing = "ford" })
                   loam.water("lakes", { level = 12, where = loam.noise2("lakes", { scale = 150 }):above(0.2) })"#;
    for Land { blueprint, centre } in Land::rolling(rings) {
        let water = blueprint.waters.iter().find(|water| blueprint.graph.as_constant(water.level) == Some(12.0));
        let offset = |index: i32| DVec3::new(f64::from(index % 200), 0.0, f64::from(index / 200)) * 2.3;
        let points: Vec<_> = (0..200 * 200).map(|index| blueprint.world.space.point(centre + offset(index))).collect();
        let rows = Tape::new(&blueprint.graph, &[water.unwrap().extent, blueprint.ground]).sample(&points);
        let edge: Vec<_> = (0..points.len()).filter(|&index| (-0.5..0.0).contains(&rows[0][index])).collect();
        assert!(edge.len() > 100);
        for index in edge {
            assert!(rows[1][index] >= 12.0, "the ground is at {} at {:?}", rows[1][index], points[index]);
        }
    }
}

#[test]
fn a_steep_bed_is_not_a_dam() {
    let warnings = |height: &str| {
        let land = format!("loam.layer('land', {{ height = {height} }})");
        let lake = "loam.water('lake', { level = 0, where = loam.x:above(0) })";
        crate::terrain::Terrain::new(crate::lua::blueprint(&(land + lake)), Default::default()).warnings().len()
    };
    assert_eq!(["1 - loam.x:above(20, 30) * 120", "-30"].map(warnings), [0, 1]);
}

#[test]
fn a_river_lowers_nothing_beyond_its_valley() {
    for (shape, pole) in [("", 0.0), ("loam.world { shape = 'globe', radius = 3000 }", 3000.0)] {
        let plateau = |keys: &str| {
            let river = format!("loam.river('river', {{ along = loam.z, width = 12, bank = 30, {keys} }})");
            Land::new(&format!("{shape} loam.layer('plateau', {{ height = 80 }}) {river}"), 1, DVec3::ZERO)
        };
        let section = |keys: &str| {
            let ground = plateau(keys).field("ground");
            (0..1200).map(|step| ground(DVec3::new(0.0, pole, f64::from(step) / 4.0))).collect::<Vec<_>>()
        };
        let wide = section("");
        assert!(wide[600] < 79.0 && wide == section("valley = 5000"));
        for valley in [6, 7, 20, 60] {
            let heights = section(&format!("valley = {valley}"));
            assert!(heights[4 * valley + 1..].iter().all(|&height| height == 80.0), "{valley}");
            assert!(heights[4 * valley - 2] < 80.0 && heights.is_sorted(), "{valley}");
            assert_eq!(heights[..24], wide[..24], "its channel stays");
        }
    }
}

#[test]
fn a_valley_must_hold_its_river_once_all_overrides_are_in() {
    let river = "loam.river('river', {\n width = 30,\n valley = 10 })\n";
    let report = load(&Request::from_text(river)).result.unwrap_err();
    assert!(report.to_string().starts_with("test.lua:3: the river `test:river` does not fit"), "{report}");
    assert!(report.fix.unwrap().contains("raise it to 15"));
    assert!(
        load(&Request::from_text(&format!("{river} loam.override('river', 'river', {{ width = 20 }})"))).result.is_ok()
    );
}

//! What layers, biomes and paints make of the ground.

use super::*;
use crate::blueprint::{Effect, Kind};
use crate::terrain::{Terrain, tests::terrain};

fn material(terrain: &Terrain, at: [f64; 3]) -> &str {
    crate::blueprint::split_name(terrain.query().substance(DVec3::from(at))).1
}

fn top(terrain: &Terrain, x: f64) -> (f64, &str) {
    let hit = terrain.query().surface(terrain.space().locate([x, 0.0])).unwrap();
    ((hit.altitude * 10.0).round() / 10.0, crate::blueprint::split_name(terrain.material_name(hit.material)).1)
}

#[test]
fn heights_come_before_volumes_whatever_the_order_written() {
    let world = blueprint(
        "loam.layer('lift', { density = loam.ground })
        loam.layer('base', { height = 10 })
        loam.layer('double', { reshape = function(h) return h * 2 end, where = loam.x })
        loam.layer('hole', { carve = 3 - (loam.y - 5):abs() })",
    );
    assert_eq!([-1.0, 0.5, 9.0].map(|x| sample(&world, "ground", [x, 0.0, 0.0])), [10.0, 15.0, 20.0]);
    assert_eq!(["density", "depth"].map(|name| sample(&world, name, [0.0, 5.0, 0.0])), [-3.0, 15.0]);
    let uncarved = blueprint("loam.layer('a', { density = loam.noise3('a') })");
    assert_eq!(uncarved.density, uncarved.depth);
}

#[test]
fn the_world_ends_at_its_altitude_range() {
    let tall = terrain(
        "loam.world { altitude = { -20, 30 } } loam.layer('a', { height = loam.x }) loam.layer('b', { carve = -loam.y })",
    );
    assert_eq!((top(&tall, 100.0).0, top(&tall, -100.0).0, material(&tall, [0.0, -21.0, 0.0])), (30.0, -20.0, "grey"));
    let floating =
        terrain("loam.world { ground = false, altitude = { -20, 30 } } loam.layer('a', { fill = 5 - loam.y })");
    assert_eq!([-21.0, -19.0, 6.0].map(|y| material(&floating, [0.0, y, 0.0])), ["air", "grey", "air"]);
    assert_eq!(sample(floating.blueprint(), "depth", [0.0, 2.0, 0.0]), 3.0);
    let globe = blueprint("loam.world { radius = 100 } loam.world { shape = 'globe' }");
    assert_eq!(globe.world.altitude, [-90.0, 2048.0]);
}

#[test]
fn later_biomes_cover_earlier_ones() {
    let land = terrain(
        "local plain = loam.biome('plain')
        loam.biome('hill', { where = loam.x / 100 })
        loam.layer('a', { height = 40, biome = 'hill' })
        loam.layer('b', { height = 1, biome = { plain, 'hill' } })
        loam.paint('p', { material = 'sand', biome = plain })",
    );
    assert_eq!(
        [-5.0, 25.0, 75.0, 500.0].map(|x| top(&land, x)),
        [(1.0, "sand"), (11.0, "sand"), (31.0, "grey"), (41.0, "grey")]
    );
}

#[test]
fn the_last_paint_that_matches_wins() {
    let land = terrain(
        "loam.layer('cliff', { height = (loam.x * 3):clamp(0, 60) })
        loam.layer('cave', { carve = 3 - (loam.y + 20):abs() })
        loam.paint('soil', { material = 'dirt', depth = { 0, 4 } })
        loam.paint('turf', { material = 'grass', depth = { 0, 1 }, slope = { 0, 30 } })
        loam.paint('snow', { material = 'snow', altitude = { 60, math.huge }, on = 'grass' })
        loam.paint('roof', { material = 'ice', surface = 'ceilings' })
        loam.paint('path', { material = 'sand', surface = 'floors', where = loam.x:below(-100) })",
    );
    assert_eq!([-50.0, 10.0, -200.0].map(|x| top(&land, x).1), ["grass", "dirt", "sand"]);
    let column = |x| [-1.0, -4.0, -4.5, -16.5, -15.5, -23.5].map(|y| material(&land, [x, y, 0.0]));
    assert_eq!(column(-50.0), ["grass", "dirt", "grey", "ice", "grey", "grey"]);
    assert_eq!(column(-200.0)[5], "sand");
}

#[test]
fn a_fill_keeps_its_material_unless_a_paint_lists_it() {
    let land = terrain(
        "loam.layer('wall', { fill = (5 - loam.y):min(loam.x), material = 'brick' })
        loam.paint('turf', { material = 'grass' })
        loam.paint('moss', { material = 'snow', on = 'brick', where = loam.x:above(100) })",
    );
    assert_eq!([-20.0, 20.0, 200.0].map(|x| top(&land, x)), [(0.0, "grass"), (5.0, "brick"), (5.0, "snow")]);
}

#[test]
fn a_rings_where_sees_the_height_before_rings_and_volumes_keep_clear() {
    let land = terrain(
        "loam.layer('plain', { height = 10 })
        loam.path('road', { along = loam.x, sink = 2, material = 'gravel', where = loam.ground:above(9) })
        loam.layer('hump', { density = 5 })
        loam.paint('turf', { material = 'grass' })",
    );
    assert_eq!([0.0, 50.0].map(|x| top(&land, x)), [(8.0, "gravel"), (15.0, "grass")]);
}

#[test]
fn each_height_pass_sees_the_height_before_it() {
    // The path sinks the plain from 10 m to 8 m, so only there does the lake find ground under 9 m. Its shore is
    // higher.
    let world = blueprint(
        "loam.layer('plain', { height = 10 })
        loam.path('road', { along = loam.x, sink = 2, width = 100, where = loam.ground:above(9) })
        loam.water('pool', { level = loam.ground + 4, where = loam.ground:below(9) })
        loam.field('last', loam.ground)",
    );
    let level = Tape::new(&world.graph, &[world.waters[0].level]);
    let level = |x| level.sample_at(world.world.space.point(DVec3::new(x, 0.0, 0.0)))[0];
    assert_eq!([0.0, 500.0].map(level), [12.0, 14.0]);
    assert!(sample(&world, "last", [53.0, 0.0, 0.0]) > 12.0);
    assert_eq!(world.field("last").unwrap(), world.ground);
}

#[test]
fn a_height_pass_with_nothing_to_apply_adds_no_node() {
    let hills = "loam.world { sea_level = 0 } loam.layer('hills', { height = loam.noise2('hills') })";
    let request = Request::from_text(&format!("{hills} loam.river('a') loam.water('a', {{ level = 5 }})"));
    let muted = [Kind::River, Kind::Water].map(|kind| (kind, "test:a".to_owned())).into();
    for world in [blueprint(hills), loaded(&Request { muted, ..request }).blueprint] {
        let effect = world.definition(Kind::Layer, "hills", "").unwrap().effect;
        assert!(matches!(effect, Effect::Height { after, .. } if after == world.ground));
        assert_eq!(world.waters.len(), 1);
    }
}

#[test]
fn nodes_are_charged_to_the_line_that_made_them() {
    let world = blueprint(
        "local a = loam.noise2('a')\nloam.field('f', a:abs())\nloam.field('g', require('loam.terrain').ridges('r'))",
    );
    let line = |name| world.lines[world.graph.tag(world.field(name).unwrap()) as usize].as_ref().unwrap().to_string();
    assert_eq!([line("f"), line("g")], ["test.lua:2", "test.lua:3"]);
}

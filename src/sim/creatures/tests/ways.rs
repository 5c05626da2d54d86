//! Creatures that are sent somewhere.

use super::*;
use crate::edit::Placement;
use crate::edit::tests::ball;

const GOATS: &str = "loam.creature('goats', { model = 'goat', appears = false, speed = 3, roam = 0 })";

fn plain(shape: &str, more: &str) -> Pasture {
    Pasture::new(&format!("{shape} loam.layer('plain', {{ height = 10 }}) {GOATS} {more}"))
}

fn length(track: &[DVec3]) -> f64 {
    track.array_windows().map(|[a, b]| a.distance(*b)).sum()
}

#[test]
fn a_walker_goes_straight_at_its_speed_and_turns_smoothly() {
    for shape in SHAPES {
        let mut world = plain(shape, "");
        let goat = world.spawn("goats", world.place(0.0, 25.0, 0.0));
        // The goal is in the air, and means the ground under it.
        let track = world.send(goat, world.place(40.0, 14.0, 30.0), 22.0);
        assert!(world.at(goat).distance(world.place(40.0, 10.0, 30.0)) < 0.1);
        assert!(length(&track) < 52.0 && track.len() as f64 * TICK > 16.0, "{}", length(&track));
        world.creatures.go(goat, world.place(0.0, 10.0, 0.0), Asker::Other).unwrap();
        for _ in 0..40 {
            let before = world.creatures.figures()[0].rotation;
            world.step();
            assert!(before.angle_between(world.creatures.figures()[0].rotation) < 0.2);
        }
        let facing = (world.creatures.figures()[0].rotation * glam::Vec3::NEG_Z).as_dvec3();
        assert!(facing.dot((world.place(0.0, 10.0, 0.0) - world.at(goat)).normalize()) > 0.98);
    }
}

#[test]
fn it_goes_round_a_wall_and_a_pit_that_is_dug_in_its_way() {
    for shape in SHAPES {
        let mut world = plain(shape, "");
        world.edit(Edit::Build(block(world.place(8.0, 10.0, 0.0), dvec3(2.0, 8.0, 20.0)), None));
        let goat = world.spawn("goats", world.place(0.0, 10.0, 0.0));
        let goal = world.place(16.0, 10.0, 0.0);
        let track = world.send(goat, goal, 20.0);
        assert!(world.at(goat).distance(goal) < 0.1 && (25.0..34.0).contains(&length(&track)), "{}", length(&track));

        let goal = world.place(38.0, 10.0, 0.0);
        world.creatures.go(goat, goal, Asker::Other).unwrap();
        world.wait(1.0);
        world.edit(Edit::Dig(block(world.place(28.0, 10.0, 0.0), dvec3(6.0, 10.0, 10.0))));
        let track = world.send(goat, goal, 20.0);
        assert!(world.at(goat).distance(goal) < 0.1);
        assert!(track.iter().all(|&at| world.terrain.space().point(at).altitude > 8.9));
    }
}

#[test]
fn it_goes_round_water_and_lava_and_stops_on_the_shore_if_its_goal_is_in_them() {
    for material in ["nil", "'lava'"] {
        let mut world = Pasture::new(&format!(
            "local away = (loam.x * loam.x + loam.z * loam.z) ^ 0.5
            loam.layer('bowl', {{ height = (away * 0.3):min(5) }}) loam.material('lava')
            loam.water('pond', {{ level = 3, where = away:below(14), material = {material} }}) {GOATS}"
        ));
        let goat = world.spawn("goats", dvec3(-20.0, 5.0, 0.0));
        let mut track = world.send(goat, dvec3(20.0, 5.0, 0.0), 30.0);
        assert!(world.at(goat).distance(dvec3(20.0, 5.0, 0.0)) < 0.1);
        track.extend(world.send(goat, dvec3(2.0, 0.0, 0.0), 60.0));
        assert!(world.at(goat).distance(dvec3(10.0, 3.0, 0.0)) < 1.5, "{}", world.at(goat));
        assert!(track.iter().all(|&at| world.terrain.query().water_at(at + DVec3::Y * 0.05).is_none()));
    }
}

#[test]
fn among_banks_that_are_just_too_steep_it_gives_up_only_where_a_search_finds_no_way() {
    let mut world = Pasture::new(
        "loam.layer('banks', { height = loam.noise2('banks', { scale = 9 }) * 2.6 })
        loam.creature('men', { model = 'man', appears = false, speed = 1.3, roam = 0 })",
    );
    let mut random = fastrand::Rng::with_seed(1);
    let mut arrivals = 0;
    for _ in 0..300 {
        let mut aside = |metres: f64| dvec3(random.f64() - 0.5, 0.0, random.f64() - 0.5) * metres;
        let man = world.spawn("men", aside(200.0));
        let tiles = world.creatures.tiles.clone().unwrap();
        let body = world.creatures.agent(man).unwrap().body;
        let (goal, _) = Ground::new(&tiles).destination(&body, world.at(man) + aside(24.0));
        world.send(man, goal, 200.0);
        let footing = world.creatures.agent(man).unwrap().footing;
        if footing.at.distance(goal) < 1.0 {
            arrivals += 1;
        } else {
            let (found, _) = search::Search::new(tiles, body, footing, goal, 2500).run(u64::MAX).unwrap();
            let has_way = found.waypoints.last().is_some_and(|end| end.distance(goal) < 0.1);
            assert!(!has_way, "it gave up at {} on its way to {goal}", footing.at);
        }
        world.creatures.remove(man).unwrap();
    }
    assert!(arrivals > 200, "{arrivals}");
}

#[test]
fn it_steps_up_and_down_prisms() {
    let mut world = plain(SHAPES[1], "");
    for (altitude, width) in [(10.0, 18.0), (11.0, 12.0), (12.0, 6.0)] {
        world.edit(Edit::Build(block(world.place(14.0, altitude, 0.0), dvec3(width, 2.0, width)), None));
    }
    let goat = world.spawn("goats", world.place(0.0, 10.0, 0.0));
    for goal in [world.place(14.0, 13.0, 0.0), world.place(28.0, 10.0, 0.0)] {
        world.send(goat, goal, 15.0);
        assert!(world.at(goat).distance(goal) < 0.1);
    }
}

#[test]
fn it_walks_down_a_tunnel_to_the_cave_under_its_feet() {
    for shape in SHAPES {
        let mut world = plain(shape, "");
        let space = world.terrain.space();
        let [mouth, cave] = [world.place(22.0, 11.5, 0.0), world.place(0.0, 2.0, 0.0)];
        world.edit(Edit::Dig(Brush::capsule(space, mouth, cave, 2.5).unwrap()));
        let goat = world.spawn("goats", world.place(0.0, 10.0, 0.0));
        world.send(goat, cave, 60.0);
        assert!(world.at(goat).distance(cave) < 3.0, "{}", world.at(goat));
    }
}

#[test]
fn it_crosses_a_bridge_and_goes_round_a_solid_object() {
    let models = "loam.model('plank', { parts = { { shape = 'box', size = { 12, 0.2, 1.5 } } } })
        loam.model('screen', { parts = { { shape = 'box', size = { 0.02, 6, 8 } } } })";
    let mut world = plain("", models);
    world.edit(Edit::Dig(block(dvec3(10.0, 10.0, 0.0), dvec3(8.0, 20.0, 120.0))));
    for (id, model, at) in [(1, "test:plank", dvec3(10.0, 10.1, 6.0)), (2, "test:screen", dvec3(20.3, 10.0, 2.0))] {
        let placement = Placement { model: model.into(), at, size: 1.0, yaw: 0.0, solid: true, material: None };
        world.edit(Edit::Place(id, placement));
    }
    let goat = world.spawn("goats", dvec3(0.0, 10.0, 0.0));
    let track = world.send(goat, dvec3(24.0, 10.0, 0.0), 30.0);
    assert!(world.at(goat).distance(dvec3(24.0, 10.0, 0.0)) < 0.1);
    assert!(track.iter().filter(|at| (7.0..13.0).contains(&at.x)).all(|at| (at.z - 6.0).abs() < 0.9 && at.y > 10.1));
    assert!(track.iter().filter(|at| (at.x - 20.3).abs() < 0.1).all(|at| (at.z - 2.0).abs() > 4.0));
}

#[test]
fn one_that_lives_at_a_mark_walks_out_of_its_house_and_in_again_at_the_door() {
    for (shape, yaw) in [(SHAPES[0], 0), (SHAPES[0], 45), (SHAPES[0], 203), (SHAPES[1], 77)] {
        let mut world = Pasture::new(&format!(
            "{shape} local buildings = require 'loam.buildings' loam.layer('plain', {{ height = 10 }})
            loam.structure('homes', {{ at = {{ {{ 0, 0 }} }}, plan = function(site)
              buildings.house(site, {{ yaw = {yaw} }})
            end }})
            loam.creature('men', {{ model = 'man', structure = 'homes', mark = 'room', speed = 3, roam = 0 }})"
        ));
        let house = world.terrain.structures(world.place(0.0, 0.0, 0.0), 5.0).remove(0);
        let mark = |name: &str| house.marks.iter().find(|mark| mark.0 == name).unwrap().1;
        let [(man, at)] = world.places()[..] else { panic!("{:?}", world.places()) };
        assert!(at.distance(mark("room")) < 0.1 && world.creatures.get(man).unwrap().home == mark("room"));
        let behind = mark("porch") + (mark("room") - mark("porch")).normalize() * 16.0;
        for goal in [behind, mark("room")] {
            let track = world.send(man, goal, 40.0);
            assert!(geometry::way(world.terrain.space(), world.at(man), goal).1 < 0.1, "{yaw}: {}", world.at(man));
            assert!(track.iter().any(|at| at.distance(mark("door")) < 0.6), "{yaw}");
        }
    }
}

#[test]
fn a_far_goal_keeps_it_awake_until_it_arrives() {
    let text = "loam.layer('hills', { height = loam.noise2('hills', { scale = 60 }) * 4 })
        loam.creature('hares', { model = 'goat', appears = false, speed = 12 })";
    let mut world = Pasture::new(text);
    world.edit(Edit::Dig(block(dvec3(280.0, 0.0, 0.0), dvec3(6.0, 40.0, 30.0))));
    let hare = world.spawn("hares", DVec3::ZERO);
    world.send(hare, dvec3(400.0, 0.0, 0.0), 60.0);
    world.wait(1.0);
    assert!(world.places().is_empty());
    assert_eq!(world.creatures.near(&world.terrain, dvec3(400.0, 0.0, 0.0), 6.0), Ok(vec![hare]));
}

#[test]
fn a_swimmer_goes_round_an_island_and_a_flier_over_a_wall_to_land() {
    for shape in SHAPES {
        let mut world = Pasture::new(&format!(
            "{shape} loam.world {{ sea_level = 16 }} loam.layer('bed', {{ height = 10 }})
            loam.creature('fish', {{ model = 'small', moves = 'swim', appears = false, speed = 3, roam = 0 }})
            loam.creature('gulls', {{ model = 'small', moves = 'fly', appears = false, roam = 0 }})"
        ));
        world.edit(Edit::Build(block(world.place(12.0, 12.0, 0.0), dvec3(8.0, 10.0, 16.0)), None));
        let fish = world.spawn("fish", world.place(0.0, 30.0, 0.0));
        let goal = world.place(24.0, 11.0, 0.0);
        world.send(fish, goal, 30.0);
        assert!(world.at(fish).distance(goal) < 0.2, "{}", world.at(fish));

        world.edit(Edit::Build(block(world.place(-10.0, 20.0, 0.0), dvec3(3.0, 30.0, 60.0)), None));
        let gull = world.spawn("gulls", world.place(-30.0, 20.0, 0.0));
        let goal = world.place(12.0, 17.0, 0.0);
        world.send(gull, goal, 40.0);
        assert!(world.at(gull).distance(goal) < 0.3 && world.creatures.agent(gull).unwrap().is_perched);
    }
}

#[test]
fn a_dig_drops_it_and_a_build_lifts_it_out() {
    for shape in SHAPES {
        let mut world = plain(shape, "");
        let goat = world.spawn("goats", world.place(0.0, 10.0, 0.0));
        let altitude = |world: &Pasture, at| world.terrain.space().point(at).altitude;
        world.edit(Edit::Dig(ball(world.at(goat), 5.0)));
        world.step();
        assert!((altitude(&world, world.at(goat)) - 5.0).abs() < 0.1);
        assert!(altitude(&world, world.creatures.figures()[0].at) > 9.5, "its figure has only begun to fall");
        world.wait(1.0);
        assert_eq!(world.creatures.figures()[0].at, world.at(goat));
        world.edit(Edit::Build(block(world.at(goat), DVec3::splat(16.0)), None));
        world.step();
        assert!((altitude(&world, world.at(goat)) - 13.0).abs() < 0.1);
    }
}

#[test]
fn a_flood_puts_a_walker_ashore_and_lets_a_swimmer_in_until_it_is_dammed() {
    for shape in SHAPES {
        let mut world = Pasture::new(&format!(
            "{shape} loam.world {{ sea_level = 9 }} {GOATS}
            loam.layer('coast', {{ height = 5 + 5 * loam.{}:above(0) }})
            loam.creature('fish', {{ model = 'small', moves = 'swim', appears = false, speed = 3, roam = 0 }})",
            if shape.is_empty() { "x" } else { "longitude" }
        ));
        world.edit(Edit::Dig(block(world.place(30.0, 10.0, 0.0), DVec3::splat(8.0))));
        let goat = world.spawn("goats", world.place(30.0, 7.0, 0.0));
        let fish = world.spawn("fish", world.place(-5.0, 7.0, 0.0));
        let altitude = |world: &Pasture, id| world.terrain.space().point(world.at(id)).altitude;
        assert!(altitude(&world, goat) < 7.0);
        world.edit(Edit::Dig(block(world.place(12.0, 10.0, 0.0), dvec3(32.0, 8.0, 4.0)).flooding(true)));
        let goal = world.place(31.0, 7.5, 2.0);
        world.send(fish, goal, 30.0);
        assert!(altitude(&world, goat) > 9.0 && world.at(fish).distance(goal) < 0.3, "{}", world.at(fish));
        world.edit(Edit::Build(block(world.place(4.0, 8.0, 0.0), DVec3::splat(8.0)), None));
        world.step();
        world.assert_all_seated();
        assert!(world.creatures.agent(fish).unwrap().footing.is_stranded && altitude(&world, fish) < 7.0);
    }
}

#[test]
fn a_pen_one_cell_thick_holds_it() {
    // This globe's prisms are up to 1.56 m wide.
    for shape in SHAPES {
        let mut world = plain(shape, "");
        let middle = world.place(0.0, 10.0, 0.0);
        world.edit(Edit::Build(Brush::with_size(Shape::Cylinder, middle, dvec3(13.2, 6.0, 13.2)).unwrap(), None));
        let inside = world.place(0.0, 14.0, 0.0);
        world.edit(Edit::Dig(Brush::with_size(Shape::Cylinder, inside, dvec3(10.0, 8.0, 10.0)).unwrap()));
        let goat = world.spawn("goats", middle);
        let track = world.send(goat, world.place(20.0, 10.0, 0.0), 10.0);
        assert!(track.iter().all(|at| at.distance(middle) < 6.0), "{track:?}");
        assert!(world.at(goat).distance(world.place(5.0, 10.0, 0.0)) < 1.6, "{}", world.at(goat));
    }
}

#[test]
fn it_plays_a_clip_once_and_then_that_of_its_gait() {
    let mut world = plain(
        SHAPES[0],
        "loam.model('doe', require('loam.animals').deer {})
        loam.creature('deer', { model = 'doe', appears = false, roam = 0 })",
    );
    let deer = world.spawn("deer", dvec3(0.0, 10.0, 0.0));
    let model = world.creatures.get(deer).unwrap().model.clone();
    let clip_after = |world: &mut Pasture, seconds: f64| {
        world.wait(seconds);
        world.creatures.figures()[0].playing.map(|playing| playing.clip)
    };
    assert_eq!(world.creatures.figures()[0].playing.map(|playing| playing.clip), model.clip_named("Idle"));
    assert_eq!(clip_after(&mut world, 0.5), model.clip_named("Idle"));
    world.creatures.play(deer, "graze").unwrap();
    let graze = model.clip_named("Graze").unwrap();
    assert_eq!(clip_after(&mut world, f64::from(model.clips()[graze].seconds) - 0.2), Some(graze));
    assert_eq!(clip_after(&mut world, 0.5), model.clip_named("Idle"));
    world.creatures.go(deer, dvec3(9.0, 10.0, 0.0), Asker::Other).unwrap();
    assert_eq!(clip_after(&mut world, 1.0), model.clip_named("Walk"));
    assert!(world.creatures.play(deer, "Dance").unwrap_err().to_string().contains("`Walk`"));
}

#[test]
fn it_gets_down_from_an_object_that_is_a_little_higher_than_its_step() {
    let mut world = plain(
        "",
        "loam.model('crate', { parts = { { shape = 'box', size = { 1, 1.6, 1 } } } })
        loam.place('crate', { model = 'crate', at = { 0, 0 }, solid = true })",
    );
    let goat = world.spawn("goats", dvec3(0.0, 12.0, 0.0));
    assert!((world.at(goat).y - 10.8).abs() < 0.01);
    world.send(goat, dvec3(8.0, 10.0, 3.0), 8.0);
    assert!(world.at(goat).distance(dvec3(8.0, 10.0, 3.0)) < 0.1);
}

#[test]
fn places_at_the_ends_of_the_world_do_no_harm() {
    for shape in SHAPES {
        let mut world = plain(shape, "loam.scatter('posts', { model = 'man', solid = true })");
        for at in [DVec3::ZERO, DVec3::splat(1e9), DVec3::splat(-1e9), DVec3::NEG_Y * 1e6] {
            let goat = world.spawn("goats", at);
            assert!(world.terrain.space().point(world.at(goat)).altitude > 9.9);
            world.creatures.go(goat, -at, Asker::Other).unwrap();
            world.wait(0.2);
            world.creatures.near(&world.terrain, at, 10.0).unwrap();
        }
    }
}

#[test]
fn it_scrambles_down_a_cliff_that_it_was_put_on_but_climbs_none() {
    let mut world = Pasture::new(&format!("loam.layer('cliff', {{ height = (loam.x * 1.8):clamp(0, 36) }}) {GOATS}"));
    let goat = world.spawn("goats", dvec3(10.0, 18.0, 0.0));
    assert!(world.at(goat).distance(dvec3(10.0, 18.0, 0.0)) < 0.1);
    world.send(goat, dvec3(-5.0, 0.0, 0.0), 10.0);
    assert!(world.at(goat).distance(dvec3(-5.0, 0.0, 0.0)) < 0.1);
    world.send(goat, dvec3(10.0, 18.0, 0.0), 60.0);
    assert!(world.at(goat).distance(DVec3::ZERO) < 1.0, "{}", world.at(goat));
}

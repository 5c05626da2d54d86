//! Creatures that are left to themselves.

use super::mind::Mood;
use super::*;
use crate::cancel::Cancel;
use crate::edit::tests::ball;
use fastrand::Rng;

/// Hills with a sea, caves and boulders, and a creature of each sort. `lift` raises the land.
fn wilds(shape: &str, lift: f64) -> String {
    format!(
        "{shape} loam.world {{ sea_level = 0, altitude = {{ -40, 60 }} }}
        loam.layer('hills', {{ height = loam.noise2('hills', {{ scale = 50, octaves = 3 }}) * 12 + {lift} }})
        loam.layer('caves', {{ carve = (loam.noise3('caves', {{ scale = 18 }}) - 0.45) * 9 }})
        loam.model('rock', {{ parts = {{ {{ shape = 'sphere', size = 3 }} }} }})
        loam.scatter('rocks', {{ model = 'rock', spacing = 14, solid = true }})
        loam.creature('goats', {{ model = 'goat', spacing = 70, group = {{ 2, 4 }}, flee = 6, speed = 2, roam = 12 }})
        loam.creature('fish', {{ model = 'small', spacing = 50, group = 3, moves = 'swim', flee = 3, roam = 8 }})
        loam.creature('birds', {{ model = 'small', spacing = 200, group = 3, moves = 'fly', roam = 15 }})"
    )
}

/// Digs or builds at a random creature, and sends another somewhere.
fn meddle(world: &mut Pasture, random: &mut Rng) {
    let places = world.places();
    let mut offset = |metres: f64| DVec3::from([(); 3].map(|()| (random.f64() * 2.0 - 1.0) * metres));
    let (near, far, size) = (offset(2.0), offset(15.0), offset(4.0).abs() + 0.4);
    let at = random.choice(&places).unwrap().1 + near;
    let brush = if random.bool() { ball(at, size.x) } else { block(at, size * 2.0) };
    world.edit(if random.bool() { Edit::Dig(brush) } else { Edit::Build(brush, None) });
    let &(id, from) = random.choice(&places).unwrap();
    world.creatures.go(id, from + far, Asker::Itself).unwrap();
}

#[test]
fn through_digs_builds_and_reloads_none_is_ever_in_under_or_over_the_ground() {
    let rounds = 30 * std::env::var("LOAM_FUZZ").map_or(1, |text| text.parse().expect("a whole number"));
    for shape in SHAPES {
        let mut random = Rng::with_seed(1);
        let mut world = Pasture::new(&wilds(shape, 2.0));
        let mut moved = [0.0; 3];
        for round in 1..=rounds {
            if round % 12 == 0 {
                world.reload(&wilds(shape, random.f64() * 6.0));
                world.assert_all_seated();
            }
            meddle(&mut world, &mut random);
            for _ in 0..20 {
                world.step();
                world.assert_all_seated();
                world.creatures.awake.iter().for_each(|agent| moved[agent.species] += agent.speed * TICK);
            }
        }
        assert!(moved.iter().all(|&metres| metres > 100.0), "{moved:?}");
    }
}

#[test]
fn the_result_depends_neither_on_the_caches_nor_on_work_that_was_cancelled() {
    let mut worlds = [(); 2].map(|()| (Pasture::new(&wilds("", 2.0)), Rng::with_seed(2)));
    for tick in 0..160 {
        for (world, random) in worlds.iter_mut().filter(|_| tick % 20 == 0) {
            meddle(world, random);
        }
        let [(calm, _), (harried, _)] = &mut worlds;
        // A copy shares the tiles and the searches, and runs ahead until it is stopped.
        let mut copy = harried.clone();
        _ = Cancel::after_checks(1 + tick * 7 % 300).run(|| copy.wait(0.1));
        if tick % 50 == 25 {
            harried.creatures.tiles =
                harried.creatures.tiles.as_ref().map(|it| Arc::new(Tiles::new(it.terrain(), None)));
        }
        calm.step();
        harried.step();
        assert_eq!(calm.places(), harried.places(), "tick {tick}");
    }
}

#[test]
fn a_group_wanders_together_near_its_home_without_overlapping() {
    for shape in SHAPES {
        let mut world = Pasture::new(&format!(
            "{shape} loam.layer('plain', {{ height = 10 }})
            loam.creature('goats', {{ model = 'goat', spacing = 130, group = {{ 4, 7 }}, size = {{ 0.8, 1.2 }} }})"
        ));
        let mut farthest = 0.0f64;
        for _ in 0..90 {
            world.wait(1.0);
            let all = &world.creatures.awake;
            assert!(all.len() >= 4);
            for agent in all.iter() {
                let distances = all
                    .iter()
                    .filter(|it| it.group == agent.group)
                    .map(|it| it.creature.at.distance(agent.creature.at));
                let distances: Vec<_> = distances.filter(|&metres| metres > 0.0).collect();
                assert!((3..=6).contains(&distances.len()));
                assert!(distances.iter().all(|metres| (0.7..16.0).contains(metres)), "{distances:?}");
                farthest = farthest.max(agent.creature.at.distance(agent.creature.home));
            }
        }
        assert!((8.0..21.0).contains(&farthest), "{farthest}");
    }
}

#[test]
fn they_look_up_as_the_player_nears_and_then_the_whole_group_runs() {
    for shape in SHAPES {
        let mut world = Pasture::new(&format!(
            "{shape} loam.layer('plain', {{ height = 10 }})
            loam.creature('deer', {{ model = 'goat', spacing = 130, group = 5, flee = 10, roam = 0 }})"
        ));
        let first = world.creatures.awake[0].clone();
        let herd = |world: &Pasture| -> Vec<_> {
            world.creatures.awake.iter().filter(|it| it.group == first.group).cloned().collect()
        };
        let aside = crate::grid::east(world.terrain.space().up(first.creature.at));
        let nearest = herd(&world)
            .into_iter()
            .max_by(|a, b| a.creature.at.dot(aside).total_cmp(&b.creature.at.dot(aside)))
            .unwrap();
        let start = nearest.creature.at;
        world.player = start + aside * 14.0;
        world.wait(2.0);
        assert!(matches!(world.creatures.agent(nearest.creature.id).unwrap().mood, Mood::Wary(_)));
        assert_eq!(world.at(nearest.creature.id), start);
        world.player = start + aside * 9.9;
        world.wait(1.0);
        assert!(herd(&world).iter().all(|it| it.creature.is_fleeing));
        world.wait(8.0);
        assert!(herd(&world).iter().all(|it| !it.creature.is_fleeing && it.creature.at.distance(world.player) > 23.0));
    }
}

#[test]
fn each_member_appears_on_ground_that_passes_the_filters() {
    let mut world = Pasture::new(
        "loam.layer('slope', { height = loam.x * 0.1 })
        loam.creature('goats', { model = 'goat', spacing = 25, group = 8, altitude = { 0, 1 }, where = loam.z:above(0) })",
    );
    let found = world.creatures.near(&world.terrain, DVec3::ZERO, 1000.0).unwrap();
    let homes: Vec<_> = found.iter().map(|&id| world.creatures.get(id).unwrap().home).collect();
    assert!(homes.len() > 30 && homes.iter().all(|home| (0.0..=10.01).contains(&home.x) && home.z > 0.0));
    assert!(homes.iter().any(|home| home.z > 800.0) && world.places().iter().all(|(_, at)| at.z < 240.0));
}

#[test]
fn walking_wakes_those_that_a_search_from_afar_finds_and_leaves_the_others_asleep() {
    for shape in SHAPES {
        let mut world = Pasture::new(&format!(
            "{shape} loam.layer('plain', {{ height = 10 }})
            loam.creature('goats', {{ model = 'goat', spacing = 60, group = 2, think = print }})"
        ));
        let there = world.place(700.0, 10.0, 0.0);
        let asleep = world.creatures.near(&world.terrain, there, 100.0).unwrap();
        let behind = world.creatures.near(&world.terrain, world.place(0.0, 10.0, 0.0), 50.0).unwrap();
        assert!(!asleep.is_empty() && asleep.iter().all(|&id| world.creatures.index(id).is_none()));
        for metres in (0..=700).step_by(2) {
            let before = world.places().len();
            world.player = world.place(metres.into(), 10.0, 0.0);
            world.step();
            assert!(world.places().len() <= before + 4);
        }
        assert_eq!(world.creatures.near(&world.terrain, there, 100.0).unwrap(), asleep);
        assert!(asleep.iter().all(|&id| world.creatures.index(id).is_some()));
        assert!(behind.iter().all(|&id| world.creatures.index(id).is_none()));
        let mut thoughts: Vec<_> =
            (0..TICK_RATE).flat_map(|tick| world.creatures.due_to_think(tick)).map(|it| it.1).collect();
        thoughts.sort_unstable();
        assert_eq!(thoughts, world.places().iter().map(|it| it.0).collect::<Vec<_>>());
    }
}

#[test]
fn of_a_crowded_kind_the_nearest_wake() {
    let mut world = Pasture::new(
        "loam.layer('plain', { height = 10 }) loam.creature('ants', { model = 'small', spacing = 1, group = 4, roam = 0 })",
    );
    for x in [0.0, 150.0] {
        world.player = dvec3(x, 10.0, 0.0);
        let asleep = world.creatures.clone().near(&world.terrain, world.player, 20.0).unwrap();
        world.gather();
        assert_eq!(world.creatures.clone().near(&world.terrain, world.player, 20.0).unwrap().len(), asleep.len());
        assert!((1500..1510).contains(&world.places().len()));
        assert!(world.places().iter().all(|(_, at)| at.distance(world.player) < 64.0));
    }
    let error = world.creatures.near(&world.terrain, DVec3::ZERO, 1000.0).unwrap_err();
    assert_eq!(error, CreatureError::TooManyFound("test:ants".into()));
}

#[test]
fn a_ray_and_a_body_meet_the_creature_that_is_there() {
    let mut world =
        Pasture::new("loam.layer('plain', { height = 0 }) loam.creature('men', { model = 'man', appears = false })");
    let [near, far] = [3.0, 6.0].map(|x| world.spawn("men", dvec3(x, 0.0, 0.0)));
    let cast = |from, reach| world.creatures.raycast(from, DVec3::X, reach);
    assert!(cast(DVec3::Y, 9.0).is_some_and(|(id, metres)| id == near && (2.4..2.8).contains(&metres)));
    assert_eq!(cast(dvec3(4.0, 1.0, 0.0), 4.0).map(|hit| hit.0), Some(far));
    assert_eq!([cast(DVec3::Y, 2.0), cast(DVec3::Y * 2.0, 9.0)], [None; 2]);
    let touching = |feet| world.creatures.touching(feet, DVec3::Y, 0.3, 1.8);
    assert_eq!(
        [dvec3(2.5, 0.0, 0.0), dvec3(2.0, 0.0, 0.0), dvec3(3.0, 2.0, 0.0)].map(touching),
        [vec![near], vec![], vec![]]
    );
}

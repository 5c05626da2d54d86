//! What outlasts sleep, reloads and the save.

use super::*;
use crate::sim::creatures::records::CreatureRecords;
use crate::sim::{Datum, Key};

fn flock(shape: &str, height: f64, keys: &str) -> String {
    format!(
        "{shape} loam.layer('plain', {{ height = {height} }})
        loam.creature('goats', {{ model = 'goat', spacing = 60, group = 2, {keys} }})"
    )
}

fn state(number: i64) -> Table {
    Table(Arc::new([(Key::Integer(1), Datum::Integer(number))].into()))
}

fn through_cbor(records: &CreatureRecords) -> CreatureRecords {
    let mut bytes = Vec::new();
    ciborium::into_writer(records, &mut bytes).unwrap();
    ciborium::from_reader(&bytes[..]).unwrap()
}

#[test]
fn what_a_mod_did_outlasts_sleep_the_mod_the_shape_and_the_save() {
    let text = flock("", 10.0, "roam = 0");
    let mut world = Pasture::new(&text);
    let [removed, marked, sent, own] = world.creatures.near(&world.terrain, DVec3::ZERO, 150.0).unwrap()[..4] else {
        panic!()
    };
    world.creatures.go(own, world.at(own) + DVec3::X, Asker::Itself).unwrap();
    world.wait(2.0);
    assert!(world.creatures.records().is_empty());
    let asleep = world.creatures.near(&world.terrain, dvec3(900.0, 10.0, 0.0), 100.0).unwrap()[0];
    let spawned = world.spawn("goats", dvec3(5.0, 10.0, 5.0));
    world.creatures.remove(removed).unwrap();
    world.creatures.set_state(marked, state(1)).unwrap();
    world.creatures.set_state(asleep, state(2)).unwrap();
    let goal = world.at(sent) + DVec3::X * 6.0;
    world.send(sent, goal, 10.0);
    let check = |world: &mut Pasture, when: &str| {
        world.gather();
        let found = world.creatures.near(&world.terrain, DVec3::ZERO, 1100.0).unwrap();
        let count = |id| found.iter().filter(|&&other| other == id).count();
        assert_eq!([removed, marked, sent, asleep, spawned].map(count), [0, 1, 1, 1, 1], "{when}");
        assert_eq!([marked, asleep].map(|id| world.creatures.get(id).unwrap().state.clone()), [state(1), state(2)]);
        assert!(world.at(sent).distance(goal) < 0.05 && world.creatures.index(spawned).is_some(), "{when}");
        assert_eq!(world.creatures.remove(removed), Err(CreatureError::Gone));
    };
    world.player.x += 5000.0;
    world.gather();
    assert!(world.creatures.index(spawned).is_none());
    world.player.x -= 5000.0;
    check(&mut world, "after sleep");
    for other in ["loam.layer('plain', { height = 10 })".into(), flock(SHAPES[1], 10.0, "")] {
        world.reload(&other);
        assert!(world.creatures.get(spawned).is_none());
        world.creatures = Creatures::restore(through_cbor(&world.creatures.records()));
        world.gather();
        world.reload(&text);
        check(&mut world, &other);
    }
    assert_ne!(world.spawn("goats", DVec3::ZERO), spawned);
}

#[test]
fn an_order_is_carried_out_after_the_save() {
    let mut world = Pasture::new(&flock("", 10.0, "appears = false, speed = 5"));
    let goat = world.spawn("goats", dvec3(600.0, 10.0, 0.0));
    world.creatures.go(goat, dvec3(630.0, 10.0, 0.0), Asker::Other).unwrap();
    world.wait(2.0);
    let records = world.creatures.records();
    assert_eq!(through_cbor(&records), records);
    world.creatures = Creatures::restore(records);
    world.wait(8.0);
    assert_eq!(world.creatures.near(&world.terrain, dvec3(630.0, 10.0, 0.0), 0.1), Ok(vec![goat]));
}

#[test]
fn a_reload_keeps_them_in_place_on_the_new_ground_with_the_new_keys() {
    for shape in SHAPES {
        let mut world = Pasture::new(&flock(shape, 10.0, ""));
        world.wait(6.0);
        let space = world.terrain.space();
        let before = world.places();
        for height in [50.0, -20.0] {
            world.reload(&flock(shape, height, "size = 2"));
            assert_eq!(world.places().len(), before.len());
            for &(id, at) in &before {
                assert!(world.at(id).distance(space.position(space.point(at).with_altitude(height))) < 0.01);
                assert_eq!(world.creatures.get(id).unwrap().size, 2.0);
            }
        }
        world.reload(&flock(shape, 10.0, "where = 0"));
        assert!(world.places().is_empty());
    }
}

#[test]
fn bad_requests_and_bad_records_are_refused() {
    let mut world = Pasture::new(&flock("", 10.0, "appears = false"));
    let goat = world.spawn("goats", DVec3::ZERO);
    let creatures = &mut world.creatures;
    assert_eq!(creatures.go(goat, DVec3::NAN, Asker::Other), Err(CreatureError::OutOfWorld));
    let error = creatures.play(goat, "Dance").unwrap_err();
    assert_eq!(error.to_string(), "the model `test:goat` has no clip `Dance`; it has none");
    let errors =
        (0..MOST_AWAKE).find_map(|_| creatures.spawn(&world.terrain, "test:goats", DVec3::Y * 10.0, DVec3::ZERO).err());
    assert_eq!(errors, Some(CreatureError::TooManyAwake));

    let mut record = CreatureRecord::of(creatures.agent(goat).unwrap(), 0.0);
    record.at.x = f64::NAN;
    let damaged = Creatures { kept: Arc::new([(goat, Arc::new(record))].into()), ..Creatures::default() };
    assert!(Creatures::restore(through_cbor(&damaged.records())).records().is_empty());
}

#[test]
fn the_probe_and_a_warning_say_why_a_kind_does_not_appear() {
    let world = Pasture::new(&flock("", 10.0, "moves = 'swim'"));
    let warnings = world.terrain.warnings();
    assert!(
        warnings.iter().any(|it| it.message.starts_with("the creature `test:goats` never matches")),
        "{warnings:?}"
    );
    let verdict = world.terrain.scatterer().verdicts(Point::default())[0];
    assert!(verdict.explain(world.terrain.blueprint()).starts_with("the water is 0.0 m deep"));
}

#[test]
fn tiles_that_no_creature_visits_again_keep_no_model_of_an_earlier_load() {
    let text =
        "loam.layer('plain', { height = 10 }) loam.scatter('posts', { model = 'man', spacing = 4, solid = true })
        loam.creature('goats', { model = 'goat', appears = false })";
    let mut world = Pasture::new(text);
    let goat = world.spawn("goats", DVec3::Y * 10.0);
    world.creatures.remove(goat).unwrap();
    let post = world.terrain.blueprint().models.iter().find(|model| model.name == "test:man").map(Arc::downgrade);
    world.reload(text);
    assert_eq!(post.unwrap().strong_count(), 0);
}

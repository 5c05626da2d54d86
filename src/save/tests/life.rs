//! The clock, mods' state and lasting edits in the file.

use super::*;
use crate::blueprint::{Weather, WorldConfig};
use crate::sim::{Datum, Key, Sim, Table};

fn table(entries: impl IntoIterator<Item = (Key, Datum)>) -> Table {
    Table(BTreeMap::from_iter(entries).into())
}

fn score(points: i64) -> Table {
    table([(Key::Text(b"score"[..].into()), Datum::Integer(points))])
}

pub fn played() -> Sim {
    let sky = WorldConfig::default().sky;
    let mut sim = Sim::default();
    sim.clock.tick = 1234;
    sim.clock.set_hour(&sky, 18.3);
    sim.clock.set_weather(&sky, Some(Weather { rain: 0.3, ..sky.weather }));
    let values = [
        Datum::Boolean(false),
        Datum::Integer(i64::MIN),
        Datum::Number(2.0_f64.to_bits()),
        Datum::Number((-0.0_f64).to_bits()),
        Datum::Number(f64::NAN.to_bits()),
        Datum::Text("é\0".as_bytes().into()),
        Datum::Text(b"\xff"[..].into()),
        Datum::Vec([1.0, 0.1, f64::INFINITY].map(f64::to_bits)),
        Datum::Table(Table::default()),
        (0..31).fold(Datum::Integer(1), |inner, _| Datum::Table(table([(Key::Boolean(true), inner)]))),
    ];
    let keyed = [(Key::Number(0.5_f64.to_bits()), Datum::Integer(0)), (Key::Text(b"1"[..].into()), Datum::Integer(0))];
    sim.states.set("hunt".into(), table((1..).map(Key::Integer).zip(values).chain(keyed)));
    sim.states.set("x'); --".into(), score(7));
    sim
}

#[test]
fn the_clock_and_every_kind_of_state_come_back() {
    let (_folder, path) = place();
    let save = begin(&path);
    let mut emptied = played();
    emptied.states.set("hunt".into(), Table::default());
    for sim in [played(), emptied, Sim::default()] {
        save.set_play(&History::default(), &sim);
        save.flush().unwrap();
        let read = read(&path).unwrap().sim;
        assert_eq!((read.clock, read.states), (sim.clock, sim.states));
    }
}

#[test]
fn a_step_is_undone_with_its_state_in_a_later_run_and_what_events_did_stays() {
    let (_folder, path) = place();
    let [mined, lasting] = [0.0, 50.0].map(|x| Edit::Dig(ball(DVec3::X * x, 1.0)));
    let mut sim = Sim::default();
    let mut history = history(Space::Flat, [mined]);
    sim.states.set("hunt".into(), score(1));
    history.push(sim.states.memo_since(&Default::default()).unwrap()).unwrap();
    history.push_lasting(lasting.clone()).unwrap();
    sim.states.set("hunt".into(), score(11));
    begin(&path).set_play(&history, &sim);

    let Contents { mut history, mut sim, .. } = read(&path).unwrap();
    assert!(sim.undo(&mut history) && !sim.undo(&mut history));
    assert_eq!((history.edits().since(0).collect(), sim.states.of("hunt")), (vec![&lasting], score(10)));
}

#[test]
fn a_damaged_row_is_refused() {
    for damage in [
        "UPDATE life SET body = x'a0' WHERE key = 'state:hunt'",
        "UPDATE life SET key = 'state:other' WHERE key = 'state:hunt'",
        "UPDATE life SET checksum = 0 WHERE key = 'clock'",
    ] {
        let (_folder, path) = place();
        begin(&path).set_play(&History::default(), &played());
        Connection::open(&path).unwrap().execute(damage, []).unwrap();
        assert!(matches!(refusal(&path), Fault::Damaged(why) if why.contains("`life`")), "{damage}");
    }
}

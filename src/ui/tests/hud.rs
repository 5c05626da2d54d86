//! What mods show, and the controls for the sky.

use super::*;
use crate::blueprint::{Color, Weather};
use crate::sim::Widget;

fn showing(widgets: impl IntoIterator<Item = Widget>) -> Harness<'static, Desk> {
    let mut desk = desk("", Mode::Playing);
    desk.state_mut().panels.progress.stage = LoadingStage::Done;
    desk.state_mut().status.moment.widgets = (0..).map(|id: u8| format!("test:{id}")).zip(widgets).collect();
    desk.run_steps(3);
    desk
}

fn text(words: &str) -> Widget {
    Widget { text: Some(words.into()), ..Widget::default() }
}

/// Lets some seconds pass.
fn wait(desk: &mut Harness<Desk>, seconds: f64) {
    let until = desk.ctx.input(|input| input.time) + seconds;
    while desk.ctx.input(|input| input.time) < until {
        desk.step();
    }
}

#[test]
fn texts_and_bars_stand_in_order_as_plain_text_and_hide_with_the_panels() {
    let markup = "<b>3</b> of *7* {0} %s";
    let mut desk = showing([text(markup), Widget { bar: Some(0.25), color: Some(Color([200, 0, 0])), ..text("Air") }]);
    let bar = desk.get_by_role(Role::ProgressIndicator);
    assert_eq!(bar.accesskit_node().numeric_value(), Some(0.25));
    assert!(desk.get_by_label(markup).rect().max.y < desk.get_by_label("Air").rect().min.y);
    assert!(desk.get_by_label("Air").rect().max.y <= bar.rect().min.y);
    desk.state_mut().panels.hidden = true;
    desk.state_mut().panels.messages.say("Well done".into());
    desk.run_steps(3);
    assert!(desk.query_by_label(markup).is_none() && desk.query_by_label("Well done").is_none());
}

#[test]
fn the_most_and_longest_widgets_keep_to_the_window() {
    let long = |index: usize| text(&format!("{index}{}", ["x", "\n", "word "][index % 3].repeat(99)));
    let mut desk = showing((0..64).map(|index| Widget { at: (index > 40).then_some(DVec3::X * 1e7), ..long(index) }));
    let rest = desk.get_by_label_contains(" more").rect();
    assert!(rest.max.y < 720.0 - hotbar::HEIGHT, "{rest}");
    for size in [[1.0, 1.0], [200.0, 90.0], [4000.0, 300.0]] {
        desk.set_size(size.into()).run_steps(2);
    }
}

#[test]
fn a_marker_stands_on_its_place_or_at_the_edge_towards_it() {
    let eye = DVec3::new(1.0, 2.0, -3.0);
    let marker = |name, way: [f64; 3]| Widget { at: Some(eye + DVec3::from(way)), ..text(name) };
    let desk = showing([
        marker("Ahead", [0.0, 0.0, -120.0]),
        marker("East", [2400.0, 0.0, -100.0]),
        marker("Behind", [-30.0, 0.0, 40.0]),
        marker("Above", [0.0, 80.0, -1.0]),
    ]);
    let centre = |label| desk.get_by_label(label).rect().center();
    assert!(centre("Ahead, 120 m").distance([640.0, 395.0].into()) < 10.0);
    assert!(centre("East, 2.4 km").x > 1180.0 && centre("Behind, 50 m").x < 100.0 && centre("Above, 80 m").y < 80.0);
}

#[test]
fn a_long_message_stays_longer_and_a_burst_takes_turns() {
    let mut desk = showing([]);
    let long = "A long way to the north there stands a tower. ".repeat(3);
    ["Found", &long, "Found"].into_iter().for_each(|words| desk.state_mut().panels.messages.say(words.into()));
    wait(&mut desk, 2.0);
    assert_eq!(desk.query_all_by_label("Found").count(), 1);
    wait(&mut desk, 4.0);
    assert!(desk.query_by_label("Found").is_none() && desk.query_by_label(&long).is_some());
    wait(&mut desk, 8.0);
    assert!(desk.query_by_label(&long).is_none());

    (0..1000).for_each(|index| desk.state_mut().panels.messages.say(format!("clue {index}")));
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..24 {
        wait(&mut desk, 0.5);
        let shown: Vec<_> = desk.query_all_by_label_contains("clue").filter_map(|node| node.value()).collect();
        assert!(shown.len() <= 3);
        seen.extend(shown);
    }
    assert_eq!(seen, (992..1000).map(|index| format!("clue {index}")).collect());
    assert!(desk.query_by_label_contains("clue").is_none());
}

#[test]
fn a_message_is_in_the_middle_unless_the_widgets_are_in_its_way() {
    let clue = "A ruin lies 140 m to the north-west, higher up than the village.";
    let said = "The innkeeper has heard of a ruin that lies 140 m to the north-west.";
    for (width, is_centred) in [(1920.0, true), (960.0, false), (640.0, false)] {
        let mut desk = showing([text("0 of 3"), text(clue)]);
        desk.state_mut().panels.messages.say(said.into());
        desk.set_size([width, 540.0].into()).run_steps(3);
        let message = desk.get_by_label(said).rect();
        assert!(message.left() > desk.get_by_label(clue).rect().right() && message.right() < width, "{message}");
        assert_eq!((message.center().x - width / 2.0).abs() < 10.0, is_centred, "{message}");
    }
}

#[test]
fn the_hotbar_names_the_use_key_where_a_mod_answers_it() {
    let mut desk = showing([]);
    assert!(desk.query_by_label_contains("G: use").is_none());
    desk.state_mut().status.moment.usable = true;
    desk.run_steps(2);
    desk.get_by_label_contains("G: use");
}

#[test]
fn the_skys_controls_change_nothing_until_they_are_used() {
    let mut desk = desk("", Mode::Pointing);
    let drizzle = Weather { rain: 0.123_456, ..Weather::default() };
    desk.state_mut().status.moment.weather = drizzle;
    desk.state_mut().status.moment.hour = 23.999;
    desk.get_by_label("TIME AND WEATHER").click();
    desk.run_steps(6);
    assert!(desk.state().commands.is_empty());
    for (label, value) in [("Hour", 18.5), ("Fog", 0.5)] {
        desk.get_by_role_and_label(Role::Slider, label).set_value_accesskit(value);
        desk.step();
    }
    click(&mut desk, "Back to this world's weather");
    let expected =
        [Command::SetHour(18.5), Command::SetWeather(Some(Weather { fog: 0.5, ..drizzle })), Command::SetWeather(None)];
    assert_eq!(format!("{:?}", desk.state().commands), format!("{expected:?}"));
}

#[test]
fn on_a_globe_the_hour_is_the_players_own() {
    let mut desk = desk("loam.world { shape = 'globe', radius = 40 }", Mode::Pointing);
    desk.get_by_label("TIME AND WEATHER").click();
    desk.run_steps(6);
    desk.get_by_role_and_label(Role::Slider, "Hour").set_value_accesskit(12.0);
    desk.step();
    // The eye is at x = 1 and z = -3, so noon is there when the sun stands over that longitude.
    let [Command::SetHour(hour)] = desk.state().commands[..] else { panic!("{:?}", desk.state().commands) };
    assert!(((12.0 - hour) * 15.0 - 1f64.atan2(-3.0).to_degrees()).abs() < 1e-6, "{hour}");
}

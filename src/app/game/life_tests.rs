//! A world in which time passes, as the window plays it.

use super::tests::{begin, folder, tap, until, update};
use super::*;
use crate::blueprint::Weather;
use crate::player::STEP;
use crate::ui::Command;
use glam::DVec2;

/// Waits until the world thread has answered all that was asked of it so far.
fn catch_up(game: &mut Game) {
    update(game, STEP);
    game.execute(Command::Run(String::new()));
    until(game, |game| game.live.status().calls_waiting == 0);
}

#[test]
fn the_menu_stops_the_day_and_the_skys_controls_still_show() {
    let folder = folder("loam.world { spawn = { 0, 0, 0 }, sky = { hour = 9, day_length = 1200 } }");
    let mut game = begin(&folder);
    assert!((9.0..10.0).contains(&game.view().unwrap().world.sky.hour));
    until(&mut game, |game| game.live.status().moment.hour > 9.0);
    game.open_menu();
    let snow = Weather { snow: 1.0, ..Weather::default() };
    catch_up(&mut game);
    game.execute(Command::SetHour(21.0));
    game.execute(Command::SetWeather(Some(snow)));
    catch_up(&mut game);
    assert_eq!([(); 2].map(|()| game.advance_sky(10.0, false)), [true, false]);
    let sky = game.view().unwrap().world.sky;
    assert_eq!((sky.hour, sky.weather), (21.0, snow));
    game.panels.mode = Mode::Playing;
    assert!(game.advance_sky(0.0, false), "falling snow needs frames");
    until(&mut game, |game| game.live.status().moment.hour > 21.0);
}

#[test]
fn the_use_key_uses_what_is_under_the_crosshair() {
    let folder = folder(
        "loam.world { spawn = { 0, 0, 0 } }
         loam.model('mat', { parts = { { shape = 'box', size = { 3, 0.2, 3 } } } })
         loam.on('start', function(world) world:place { model = 'mat', at = { 0, 0, 0 } } end)
         loam.on('use', function(world, thing) world:show('used', { text = thing.model }) end)",
    );
    let mut game = begin(&folder);
    game.panels.mode = Mode::Playing;
    game.move_mouse(DVec2::Y * 2000.0);
    let looks_down = |game: &Game| game.avatar.as_ref()?.perception.aim.as_ref().map(|aim| aim.direction.y < -0.9);
    until(&mut game, |game| looks_down(game) == Some(true) && super::tests::edits(game) == 1);
    assert!(game.live.status().moment.widgets.is_empty() && tap(&mut game, "KeyG"));
    until(&mut game, |game| !game.live.status().moment.widgets.is_empty());
    assert_eq!(game.live.status().moment.widgets[0].1.text.as_deref(), Some("land:mat"));
}

mod escape;
mod hud;
mod keys;
mod map;
mod preferences;

use super::*;
use crate::edit::Shape;
use crate::lua::{self, LogLine, Request, SettingValue};
use crate::stream::Quality;
use crate::terrain::Terrain;
use egui::{Key, accesskit::Role};
use egui_kittest::{Harness, kittest::NodeT, kittest::Queryable};
use std::sync::Arc;

const MOD: &str = "
    loam.material('chalk', { color = '#eee' })
    loam.model('tall_post', { parts = { { shape = 'box', size = { 0.2, 2, 0.2 } } } })
    loam.setting('relief', { default = 40.5, min = 0, max = 200, step = 10 })
    loam.setting('caves', { default = true })
    loam.setting('season', { default = 'spring', choices = { 'spring', 'autumn' } })
    loam.setting('tilt', { default = 3 })
    print('hello from the mod')";

struct Desk {
    panels: Panels,
    status: Status,
    commands: Vec<Command>,
}

fn desk(text: &str, mode: Mode) -> Harness<'static, Desk> {
    let load = lua::load(&Request::from_text(text));
    let mut status = Status { settings: load.settings, log: load.log.into(), ..Status::default() };
    match load.result {
        Ok(loaded) => {
            status.tools = loaded.runtime.tools().to_vec();
            status.terrain = Some(Arc::new(Terrain::new(loaded.blueprint, Default::default())));
        }
        Err(report) => status.error = Some(report),
    }
    let frame_stats = FrameStats { backend: "cpu".into(), adapter: "a test adapter".into(), ..FrameStats::default() };
    let show = move |ui: &mut Ui, desk: &mut Desk| {
        let eye = DVec3::new(1.0, 2.0, -3.0);
        let inputs = PanelInputs {
            status: &desk.status,
            frame_stats: &frame_stats,
            eye,
            look: DVec3::NEG_Z,
            aim: None,
            orbiting: false,
            camera: Some(Camera::new(eye, DVec3::NEG_Z, DVec3::Y)),
        };
        desk.commands.extend(desk.panels.show(ui, &inputs));
    };
    let desk = Desk { panels: Panels { mode, ..Panels::default() }, status, commands: Vec::new() };
    let builder = Harness::builder().with_size([1280.0, 720.0]).with_context_setup(theme::install);
    let mut harness = builder.build_ui_state(show, desk);
    harness.run_steps(3);
    harness
}

fn click(desk: &mut Harness<Desk>, label: &str) {
    desk.get_by_role_and_label(Role::Button, label).click();
    desk.run_steps(3);
}

fn changed_settings(desk: &Harness<Desk>) -> Vec<String> {
    let text = |command: &Command| match command {
        Command::Set(name, value) => format!("{name}={}", value.as_ref().map_or("default".into(), ToString::to_string)),
        other => panic!("{other:?}"),
    };
    desk.state().commands.iter().map(text).collect()
}

#[test]
fn each_setting_is_a_control_that_changes_nothing_until_it_is_used() {
    let mut desk = desk(MOD, Mode::Pointing);
    desk.get_by_label("hello from the mod");
    assert_eq!(changed_settings(&desk), [""; 0]);
    desk.get_by_role(Role::Slider).set_value_accesskit(123.0);
    desk.step();
    desk.get_by_role(Role::CheckBox).click();
    desk.run_steps(3);
    desk.get_by_role(Role::ComboBox).click();
    desk.run_steps(3);
    click(&mut desk, "autumn");
    desk.state_mut().status.settings[3].value = SettingValue::Number(9.0);
    desk.run_steps(3);
    click(&mut desk, "Reset");
    assert_eq!(
        changed_settings(&desk),
        ["test:relief=120", "test:caves=false", "test:season=autumn", "test:tilt=default"]
    );
}

#[test]
fn a_bad_mod_shows_its_file_and_line_even_with_the_panels_hidden() {
    let mut desk = desk("\nloam.layr('a', {})", Mode::Playing);
    desk.state_mut().panels.hidden = true;
    desk.run_steps(2);
    desk.get_by_label_contains("test.lua:2");
    desk.get_by_label_contains("the world appears");
}

#[test]
fn the_hotbar_and_the_picker_fill_the_hand() {
    let mut desk = desk(MOD, Mode::Pointing);
    desk.get_by_label_contains("Right button: Build");
    click(&mut desk, "Paint");
    desk.get_by_label_contains("Right button: nothing");
    click(&mut desk, "4 m");
    assert_eq!(desk.state().panels.mode, Mode::Picker);
    for label in ["Cylinder", "Chalk", "Tall post"] {
        desk.get_all_by_role_and_label(Role::Button, label).last().unwrap().click();
        desk.run_steps(3);
    }
    let [tool, material, model] = ["base:paint", "test:chalk", "test:tall_post"].map(String::from);
    assert_eq!(
        desk.state().panels.preferences.hand,
        Hand { tool, material, model, shape: Shape::Cylinder, radius: 2.0, yaw: 0 }
    );
}

#[test]
fn twenty_tools_fit_the_hotbar_and_more_have_pages() {
    let tools = |count: usize| {
        let more = count - desk("", Mode::Pointing).state().status.tools.len();
        let text =
            format!("for i = 1, {more} do loam.tool('t' .. i, {{ on_use = print, preview = print, drag = true }}) end");
        (desk(&text, Mode::Pointing), format!("T{more}"))
    };
    let (mut desk, last) = tools(20);
    click(&mut desk, &last);
    desk.get_by_label_contains("Drag with the left button");
    desk.get_by_label_contains("R: turn (0°)");
    assert!(desk.query_by_label("More").is_none() && desk.query_by_label("Dig").is_some());
    let (mut desk, last) = tools(30);
    assert!(desk.query_by_label(&last).is_none());
    click(&mut desk, "More");
    desk.get_by_label(&last);
    click(&mut desk, "More");
    assert_eq!(desk.state().panels.preferences.hand.tool, "base:dig");
}

#[test]
fn the_picker_sets_a_width_and_tells_namesakes_apart() {
    let namesakes = "
        loam.material('stone') loam.model('lantern', { parts = { { shape = 'box', size = 1 } } })
        loam.material('pale', { label = 'Clay' }) loam.material('dark', { label = 'Clay' })";
    let mut desk = desk(namesakes, Mode::Picker);
    desk.get_by_role(Role::Slider).set_value_accesskit(3.0);
    for label in ["Clay (pale)", "Clay (dark)", "Stone (test)", "Stone (base)", "Lantern (base)", "Lantern (test)"] {
        click(&mut desk, label);
    }
    let Hand { material, model, radius, .. } = &desk.state().panels.preferences.hand;
    assert_eq!((material.as_str(), model.as_str(), *radius), ("base:stone", "test:lantern", 1.5));
}

#[test]
fn an_errors_carets_stay_under_its_line_in_a_narrow_window() {
    let line = format!("loam.layr('a', {{ {} }})", "height = 1, ".repeat(8));
    let mut desk = desk(&line, Mode::Playing);
    desk.set_size([420.0, 720.0].into()).run_steps(3);
    let card = desk.get_by_label_contains("test.lua:1");
    let text = card.value().unwrap();
    let rows: Vec<_> = text.lines().filter_map(|row| row.split_once(" | ")).map(|(_, row)| row).collect();
    let (source, carets): (Vec<_>, Vec<_>) =
        rows.as_chunks().0.iter().map(|&[source, carets]| (source, carets)).unzip();
    assert!(source.len() > 2 && source.concat() == line, "{text}");
    assert_eq!(carets, source.iter().map(|row| "^".repeat(row.len())).collect::<Vec<_>>());
    // None is so long that the label wraps it.
    let font = egui::FontId::monospace(13.0);
    let advance = desk.ctx.fonts_mut(|fonts| fonts.glyph_width(&font, '^'));
    assert!(source.iter().all(|row| (row.len() + 4) as f32 * advance <= card.rect().width() + 1.0));
}

#[test]
fn progress_names_its_stage_and_counts_the_pieces() {
    let mut desk = desk("", Mode::Pointing);
    desk.get_by_label("Loading the mods…");
    for (has_arrived, backlog, label) in
        [(false, 0, "Finding the start…"), (true, 80, "Building the land…"), (true, 20, "Building the land…")]
    {
        let Desk { panels, status, .. } = desk.state_mut();
        panels.progress.follow(status, has_arrived, backlog);
        desk.run_steps(2);
        desk.get_by_label(label);
    }
    assert_eq!(desk.state().panels.progress.built(), 0.75);
}

#[test]
fn the_console_runs_lines_and_recalls_them() {
    let mut desk = desk("", Mode::Console);
    let mut press = |text: &str, keys: &[Key]| {
        desk.event(egui::Event::Text(text.into()));
        for &key in keys {
            desk.key_press(key);
            desk.run_steps(2);
        }
    };
    press("one", &[Key::Enter]);
    press("two", &[Key::Enter, Key::Enter, Key::ArrowUp, Key::ArrowUp, Key::ArrowUp]);
    press("!", &[Key::Enter]);
    press("draft", &[Key::ArrowUp, Key::ArrowDown, Key::Enter]);
    let lines = ["one", "two", "one!", "draft"];
    assert_eq!(format!("{:?}", desk.state().commands), format!("{:?}", lines.map(|line| Command::Run(line.into()))));
    assert_eq!(desk.state().panels.preferences.history, lines);
    desk.state_mut().panels.console.answer(&[LogLine { place: None, text: "42".into() }], None);
    desk.run_steps(8);
    desk.get_by_label("42");
}

#[test]
fn the_overlay_gives_the_position_the_back_end_and_the_adapter() {
    let mut desk = desk("", Mode::Playing);
    desk.state_mut().panels.preferences.show_overlay = true;
    desk.run_steps(3);
    for label in ["1.0, 2.0, -3.0", "cpu", "a test adapter"] {
        desk.get_by_label(label);
    }
}

#[test]
fn older_notes_give_way_in_a_low_window() {
    let mut desk = desk("", Mode::Playing);
    let toasts = ["first", "second", "third", "fourth"];
    toasts.iter().for_each(|note| desk.state_mut().panels.toasts.warn(note));
    for (height, expected) in [(720.0, [true; 4]), (100.0, [false, false, false, true])] {
        desk.set_size([400.0, height].into());
        desk.run_steps(8);
        assert_eq!(toasts.map(|note| desk.query_by_label(note).is_some()), expected);
    }
}

#[test]
fn every_mode_fits_a_window_of_any_size() {
    let mut desk = desk(MOD, Mode::Playing);
    for size in [[1.0, 1.0], [200.0, 90.0], [560.0, 120.0], [4000.0, 200.0]] {
        for mode in [Mode::Playing, Mode::Pointing, Mode::Picker, Mode::Map, Mode::Console, Mode::Menu] {
            desk.state_mut().panels.mode = mode;
            desk.set_size(size.into()).run_steps(2);
            assert!(desk.state().commands.is_empty());
        }
    }
}

use super::*;
use crate::edit::Shape;
use crate::lua::{self, LogLine, Request, SettingValue};
use crate::stream::Quality;
use crate::terrain::Terrain;
use egui::{Key, accesskit::Role};
use egui_kittest::{Harness, kittest::Queryable};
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
        let inputs = PanelInputs { status: &desk.status, frame_stats: &frame_stats, eye, aim: None, orbiting: false };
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
    click(&mut desk, "Paint");
    click(&mut desk, "2 m");
    assert_eq!(desk.state().panels.mode, Mode::Picker);
    for label in ["Cylinder", "Chalk", "Tall post"] {
        desk.get_all_by_role_and_label(Role::Button, label).last().unwrap().click();
        desk.run_steps(3);
    }
    let [tool, material, model] = ["base:paint", "test:chalk", "test:tall_post"].map(String::from);
    assert_eq!(desk.state().panels.hand, Hand { tool, material, model, shape: Shape::Cylinder, radius: 2.0 });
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
fn the_menu_sets_options_and_resumes() {
    let mut desk = desk("", Mode::Menu);
    for label in ["Options", "High", "Keys", "Lamp"] {
        click(&mut desk, label);
    }
    let panels = &desk.state().panels;
    assert_eq!((panels.preferences.quality, panels.menu.rebinding), (Some(Quality::High), Some(Action::Lamp)));
    click(&mut desk, "Resume");
    assert_eq!(desk.state().panels.mode, Mode::Playing);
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
        for mode in [Mode::Playing, Mode::Pointing, Mode::Picker, Mode::Console, Mode::Menu] {
            desk.state_mut().panels.mode = mode;
            desk.set_size(size.into()).run_steps(2);
            assert!(desk.state().commands.is_empty());
        }
    }
}

#[test]
fn binding_a_key_that_is_taken_swaps_the_two() {
    let mut keys = Keys::default();
    keys.bind(Action::Lamp, "KeyF");
    assert_eq!((keys.action("KeyF"), keys.action("KeyL")), (Some(Action::Lamp), Some(Action::Fly)));
    keys.bind(Action::Lamp, "KeyT");
    assert_eq!((keys.action("KeyF"), keys.label(Action::Lamp)), (None, "T"));
}

#[test]
fn preferences_are_remembered_and_kept_in_range() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/preferences.toml");
    let mut preferences = Preferences::read(&path).unwrap();
    preferences.view = 500.0;
    preferences.quality = Some(Quality::Low);
    preferences.history = vec!["'\"\n".into()];
    preferences.keys.bind(Action::Jump, "KeyJ");
    preferences.write(&path).unwrap();
    assert_eq!(Preferences::read(&path).unwrap(), preferences);
    std::fs::write(&path, "view = 1e30\nfield_of_view = nan\nsensitivity = 2\nfrom_a_later_loam = 1").unwrap();
    let expected = Preferences { view: 8000.0, field_of_view: 30.0, sensitivity: 2.0, ..Preferences::default() };
    assert_eq!(Preferences::read(&path).unwrap(), expected);
    std::fs::write(&path, "view = 'far'").unwrap();
    assert!(Preferences::read(&path).unwrap_err().to_string().contains("line 1"));
}

#[test]
#[cfg(unix)]
fn preferences_that_are_a_link_stay_one() {
    let folder = tempfile::tempdir().unwrap();
    let [kept, link] = ["dotfile.toml", "preferences.toml"].map(|name| folder.path().join(name));
    std::fs::write(&kept, "").unwrap();
    std::os::unix::fs::symlink(&kept, &link).unwrap();
    Preferences { view: 500.0, ..Preferences::default() }.write(&link).unwrap();
    assert!(link.is_symlink() && Preferences::read(&kept).unwrap().view == 500.0);
}

#[test]
fn the_manual_lists_every_key() {
    let manual = include_str!("../../docs/playing.md");
    let keys = Keys::default();
    for (action, ..) in keys::ACTIONS {
        assert!(manual.contains(&format!("<kbd>{}</kbd>", keys.label(action))), "{action:?}");
    }
}

//! The menu's options, and the file that keeps them.

use super::*;

#[test]
fn options_shows_the_flags_in_force_until_the_player_chooses_anew() {
    let mut desk = desk("", Mode::Menu);
    let panels = &mut desk.state_mut().panels;
    panels.run = RunOptions { view: Some(20_000.0), quality: Some(Quality::Low), is_software: true, world_view: None };
    panels.preferences.quality = Some(Quality::High);
    let before = panels.preferences.clone();
    click(&mut desk, "Options");
    let view = || desk.get_by_role_and_label(Role::Slider, "View distance");
    assert_eq!(view().accesskit_node().numeric_value(), Some(20_000.0));
    assert_eq!(desk.get_by_label("Low").accesskit_node().toggled(), Some(egui::accesskit::Toggled::True));
    desk.get_by_label_contains("medium land with low lighting");
    assert_eq!(desk.state().panels.preferences, before);
    view().set_value_accesskit(500.0);
    click(&mut desk, "High");
    let Panels { run, preferences, .. } = &desk.state().panels;
    assert_eq!((run.view(preferences), run.quality(preferences)), (500.0, Some(Quality::High)));
    assert!(desk.query_by_label_contains("for this run").is_none());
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
fn preferences_are_remembered_and_kept_in_range() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/preferences.toml");
    let mut preferences = Preferences::read(&path).unwrap();
    preferences.view = 500.0;
    preferences.quality = Some(Quality::Low);
    preferences.history = vec!["'\"\n".into()];
    preferences.keys.bind(Action::Jump, "KeyJ", &KeyboardLayout::default());
    preferences.write(&path).unwrap();
    assert_eq!(Preferences::read(&path).unwrap(), preferences);
    std::fs::write(&path, "view = 1e30\nfield_of_view = nan\nsensitivity = 2\nfrom_a_later_loam = 1").unwrap();
    let expected = Preferences { view: 32_000.0, field_of_view: 30.0, sensitivity: 2.0, ..Preferences::default() };
    assert_eq!(Preferences::read(&path).unwrap(), expected);
    std::fs::write(&path, "hand = { radius = 1e9 }").unwrap();
    assert_eq!(Preferences::read(&path).unwrap().hand, Hand { radius: 32.0, ..Hand::default() });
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

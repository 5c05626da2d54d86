use super::*;
use std::fs;

#[test]
fn a_save_is_utf_8_with_the_files_line_endings() {
    let mut user = User::with(b"-- caf\xe9\r\nloam.layer('a', { height = 3 })\r\n");
    user.append("-- thé");
    user.press(Modifiers::NONE, Key::Enter);
    user.press(Modifiers::COMMAND, Key::S);
    user.wait_to_see("Saved");
    assert_eq!(fs::read(user.file()).unwrap(), "-- café\r\nloam.layer('a', { height = 3 })\r\n-- thé\r\n".as_bytes());
    assert_eq!(user.folder.path().read_dir().unwrap().flatten().filter(|it| it.file_name() != DRAFTS).count(), 1);
    user.until("the overlay to go", |user| user.harness.state().live.request().overlays.is_empty());
}

#[test]
fn an_outside_change_is_taken_up_or_with_unsaved_edits_asked_about() {
    let mut user = User::with(VALE);
    let with_height = |height: &str| VALE.replace("= 10", height);
    fs::write(user.file(), with_height("= 5")).unwrap();
    user.until("the new text", |user| user.text() == with_height("= 5"));

    user.append("-- mine");
    fs::write(user.file(), with_height("= 6.0")).unwrap();
    user.click("Take the file on disk");
    assert_eq!(user.text(), with_height("= 6.0"));
    user.until("the disk's land", |user| user.ground(0.0) == 6.0);

    user.press(Modifiers::COMMAND, Key::Z);
    // A save that comes before the change has been noticed must not overwrite it either.
    fs::write(user.file(), with_height("= 7")).unwrap();
    user.press(Modifiers::COMMAND, Key::S);
    user.click("Keep my edits");
    assert_eq!(fs::read_to_string(user.file()).unwrap(), with_height("= 7"));
    user.click("Save");
    user.wait_to_see("Saved");
    assert_eq!(fs::read_to_string(user.file()).unwrap(), with_height("= 5") + "-- mine");
}

#[test]
fn a_failed_write_loses_nothing_and_holds_up_quitting() {
    let mut user = User::with(VALE);
    let writable = user.file().metadata().unwrap().permissions();
    let mut locked = writable.clone();
    locked.set_readonly(true);
    fs::set_permissions(user.file(), locked).unwrap();
    assert!(user.harness.state_mut().studio.may_quit());
    user.append("-- mine");

    assert!(!user.harness.state_mut().studio.may_quit());
    user.click("Save and quit");
    user.wait_to_see("was not saved: the file is read-only");
    assert_eq!((fs::read_to_string(user.file()).unwrap(), user.text()), (VALE.into(), format!("{VALE}-- mine")));
    assert!(user.harness.state().commands.is_empty());

    fs::set_permissions(user.file(), writable).unwrap();
    assert!(!user.harness.state_mut().studio.may_quit());
    user.click("Save and quit");
    user.until("the end", |user| matches!(user.harness.state().commands.last(), Some(Command::Quit)));
    assert_eq!(fs::read_to_string(user.file()).unwrap(), format!("{VALE}-- mine"));
}

#[test]
fn closing_the_studio_keeps_edits_in_the_world_and_says_so() {
    let mut user = User::with(VALE);
    user.append("loam.layer('more', { height = 2 })");
    user.harness.state_mut().is_open = false;
    user.until("the edit", |user| user.ground(0.0) == 12.0);
    assert!(user.sees("Studio: unsaved edits"));
}

#[test]
fn a_built_in_file_cannot_be_edited_and_a_copy_overwrites_nothing() {
    // In a checkout the shipped mods are read from ./mods, so only the standard library is surely built in.
    let mut user = User::with("require 'loam.trees'");
    user.click("Files");
    user.click("<built-in>/loam/trees.lua");
    user.wait_to_see("here to be read");
    let text = user.text();
    user.append("oops");
    assert!(user.text() == text && text.contains("trees.oak") && user.sees("here to be read"));

    let copy = user.folder.path().join("mods/base");
    user.harness.state_mut().studio.files.copy_out("base", copy.clone(), "init.lua");
    user.until("the copy", |_| copy.exists());
    assert_eq!(fs::read(copy.join("init.lua")).unwrap(), include_bytes!("../../../../mods/base/init.lua"));
    user.harness.state_mut().studio.files.copy_out("base", copy, "init.lua");
    user.wait_to_see("already exists");
}

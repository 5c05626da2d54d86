//! Making, renaming and deleting a mod's files.

use super::*;
use std::fs;

const INIT: &str = "loam.layer('plain', { height = require('land').height })\n";
const LAND: &str = "return { height = 10 }\n";

impl User {
    /// One whose mod is a folder of several files.
    pub(super) fn with_folder() -> Self {
        let files = [("vale/init.lua", INIT), ("vale/land.lua", LAND), ("vale/maps/isle.png", "")];
        Self::of("vale", &files.map(|(name, text)| (name, text.as_bytes())))
    }

    pub(super) fn choose(&mut self, entry: &str) {
        self.click("Files");
        self.click(entry);
    }

    /// Types a name into the dialog, over what it has, and presses Enter.
    pub(super) fn enter_name(&mut self, name: &str) {
        self.wait_to_see("File name");
        self.harness.run_steps(3);
        self.press(Modifiers::COMMAND, Key::A);
        self.type_text(name);
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub(super) fn wait_for_dialog(&mut self) {
        self.until("the dialog to close", |user| !user.sees("Cancel"));
        self.harness.run_steps(3);
    }
}

#[test]
fn a_new_file_opens_for_typing_and_stays_open_though_nothing_requires_it() {
    let mut user = User::with_folder();
    user.choose("New file in vale");
    user.enter_name("plants/ferns");
    user.wait_for_dialog();
    user.type_text("ferns.height = 3");
    user.press(Modifiers::COMMAND, Key::S);
    user.wait_to_see("Saved");
    let text = "local ferns = {}\nferns.height = 3\nreturn ferns\n";
    assert_eq!((user.read("vale/plants/ferns.lua"), user.text()), (text.into(), text.into()));

    user.choose("Close this file");
    assert_eq!(user.text(), INIT);
    user.choose(&PathBuf::from("plants").join("ferns.lua").to_string_lossy());
    user.until("the file", |user| user.text() == text);
}

#[test]
fn no_name_replaces_a_file_or_leaves_the_mod() {
    let mut user = User::with_folder();
    let mut refusals = vec![("init", "is already there"), ("../out", "inside the mod's folder")];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(user.folder.path(), user.path("vale/link")).unwrap();
        refusals.push(("link/out", "a link leads out"));
    }
    for entry in ["New file in vale", "Rename land.lua"] {
        user.choose(entry);
        for (name, refusal) in &refusals {
            user.enter_name(name);
            user.wait_to_see(refusal);
        }
        user.click("Cancel");
    }
    assert_eq!([user.read("vale/init.lua"), user.read("vale/land.lua")], [INIT, LAND]);
    assert!(!user.path("out.lua").exists());

    user.click("Files");
    for entry in ["Rename init.lua", "Delete init.lua"] {
        // In a checkout `base` is on disk too, and has the same buttons.
        assert!(user.harness.get_all_by_label(entry).all(|button| button.accesskit_node().is_disabled()));
    }
}

#[test]
fn unsaved_text_its_history_and_the_requires_follow_a_rename() {
    let mut user = User::with_folder();
    user.choose("land.lua");
    user.until("the file", |user| user.text() == LAND);
    user.document().selection = [LAND.find(" }").unwrap(); 2];
    user.harness.get_by_role(Role::MultilineTextInput).focus();
    user.harness.run_steps(2);
    user.type_text(".5");
    user.choose("Rename land.lua");
    user.enter_name("shapes/flat");
    user.wait_for_dialog();
    assert!(!user.path("vale/land.lua").exists() && user.read("vale/shapes/flat.lua") == LAND);
    user.until("the renamed file's land", |user| {
        user.status().sources.iter().any(|source| source.name.ends_with("flat.lua")) && user.ground(0.0) == 10.5
    });

    user.click("Save");
    user.wait_to_see("Saved");
    assert_eq!(user.read("vale/init.lua"), INIT.replace("'land'", "'shapes.flat'"));
    assert_eq!(user.read("vale/shapes/flat.lua"), LAND.replace("10", "10.5"));
    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.text(), LAND);
}

#[test]
fn deleting_asks_first_and_takes_an_emptied_folder_along() {
    let mut user = User::with_folder();
    let entry = format!("Delete {}", PathBuf::from("maps").join("isle.png").display());
    user.choose(&entry);
    user.press(Modifiers::NONE, Key::Enter);
    user.click("Cancel");
    assert!(user.path("vale/maps/isle.png").exists());
    user.choose(&entry);
    user.click("Delete");
    user.wait_for_dialog();
    assert!(!user.path("vale/maps").exists() && user.path("vale/init.lua").exists());

    user.choose("land.lua");
    user.until("the file", |user| user.text() == LAND);
    user.append("-- mine");
    user.choose("Delete land.lua");
    assert!(user.sees("so do your unsaved edits") && user.sees("The world uses it"));
    user.click("Delete");
    user.wait_to_see("there is no module land");
    assert!(!user.path("vale/land.lua").exists() && user.text() == INIT && user.sees("Saved"));
}

#[test]
fn the_error_offers_to_make_what_require_misses() {
    let mut user = User::with("local oak = require 'trees.oak'\nloam.layer('a', { height = oak.height or 3 })");
    user.click("Make trees/oak.lua");
    user.until("a world", |user| user.status().terrain.is_some());
    assert_eq!((user.ground(0.0), user.text()), (3.0, user.read("trees/oak.lua")));

    // No new file mends these.
    for name in ["loam.tres", "trees", "trees.lua"] {
        let mut user = User::with(format!("require '{name}'"));
        user.wait_to_see("there is no module");
        assert!(user.status().error.as_ref().unwrap().missing.is_none(), "{name}");
    }
}

#[test]
fn a_mod_of_one_file_claims_none_of_its_neighbours_and_says_where_a_new_file_goes() {
    let mut user = User::of("vale.lua", &[("vale.lua", VALE.as_bytes()), ("other.lua", b"")]);
    user.click("Files");
    user.wait_to_see("Rename vale.lua");
    assert!(!user.sees("other.lua"));
    user.click("New file in vale");
    assert!(user.sees("the new one goes beside it"));
}

#[test]
fn a_file_that_another_program_deletes_can_be_saved_again() {
    let mut user = User::with(VALE);
    fs::remove_file(user.file()).unwrap();
    user.click("Save it again");
    user.until("the file", |user| !user.sees("no longer on disk"));
    assert_eq!(user.read("vale.lua"), VALE);
}

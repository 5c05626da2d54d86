//! Unsaved text through the ends of runs. Dropping a `User` ends theirs, with no question asked.

use super::*;
use std::fs;
use tempfile::TempDir;

const MORE: &str = "loam.layer('more', { height = 2 })";
const OFFER: &str = "Unsaved text from last time";

/// Each draft's file, with its contents.
fn drafts(folder: &TempDir) -> Vec<(PathBuf, String)> {
    let entries = |folder: PathBuf| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let files = entries(folder.path().join(DRAFTS)).flat_map(entries);
    let files = files.filter(|file| file.extension().is_some_and(|ending| ending == "toml"));
    files.filter_map(|file| Some((file.clone(), fs::read_to_string(file).ok()?))).collect()
}

/// The folder after a run that ended with [`MORE`] typed at the end of `vale.lua`.
fn after_a_lost_run() -> Arc<TempDir> {
    let mut user = User::with(VALE);
    user.append(MORE);
    user.folder.clone()
}

impl User {
    /// Waits, with no frame drawn, until there is one draft with each of these phrases and no other.
    #[track_caller]
    fn wait_for_drafts(&self, phrases: &[&str]) {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let drafts = drafts(&self.folder);
            let is_kept = |phrase: &&str| drafts.iter().any(|(_, text)| text.contains(phrase));
            if drafts.len() == phrases.len() && phrases.iter().all(is_kept) {
                return;
            }
            assert!(Instant::now() < deadline, "the drafts are {drafts:?}");
            std::thread::sleep(Duration::from_millis(3));
        }
    }

    fn save(&mut self) {
        self.click("Save");
        self.wait_to_see("Saved");
    }
}

#[test]
fn a_draft_needs_no_pause_and_no_frame_and_goes_with_a_save_or_a_discard() {
    let mut user = User::with(VALE);
    user.append("");
    for word in ["one", "two", "three"] {
        user.harness.event(Event::Text(format!(" -- {word}")));
        user.harness.step();
        user.wait_for_drafts(&[word]);
    }
    user.save();
    user.wait_for_drafts(&[]);

    user.append("four");
    user.wait_for_drafts(&["four"]);
    user.choose("Go back to this file's last save");
    user.wait_for_drafts(&[]);

    user.append("five");
    user.wait_for_drafts(&["five"]);
    assert!(!user.harness.state_mut().studio.may_quit());
    user.click("Quit without saving");
    let folder = user.folder.clone();
    drop(user);
    assert_eq!(folder.path().join(DRAFTS).read_dir().unwrap().count(), 0);
}

#[test]
fn a_draft_is_offered_with_the_studio_closed_and_outlives_any_number_of_ends() {
    let folder = after_a_lost_run();
    for decline in [|user: &mut User| user.click("Later"), |user: &mut User| user.press(Modifiers::NONE, Key::Escape)] {
        let mut user = User::start(&folder, "vale.lua");
        user.wait_to_see(OFFER);
        user.harness.run_steps(3);
        assert!(user.sees(&format!("7  {MORE}")));
        decline(&mut user);
        assert!(!user.sees(OFFER) && !user.harness.state().is_open && user.ground(0.0) == 10.0);
    }
    for _ in 0..2 {
        let mut user = User::start(&folder, "vale.lua");
        user.click("Restore");
        assert_eq!((user.text(), user.read("vale.lua")), (format!("{VALE}{MORE}"), VALE.into()));
        user.until("the draft's land", |user| user.ground(0.0) == 12.0);
    }
    let mut user = User::start(&folder, "vale.lua");
    user.click("Later");
    user.open_studio();
    user.click("Drafts");
    user.click("Discard");
    user.wait_for_drafts(&[]);
    assert!(user.text() == VALE && !user.sees("Drafts"));
}

#[test]
fn a_draft_that_does_not_load_comes_back_with_its_error() {
    let mut user = User::with(VALE);
    user.append("loam.layer(");
    let folder = user.folder.clone();
    drop(user);
    let mut user = User::start(&folder, "vale.lua");
    user.click("Restore");
    user.wait_to_see("vale.lua, line 7");
    assert_eq!(user.ground(0.0), 10.0);
    user.type_text("'more', { height = 2 })");
    assert_eq!(user.text(), format!("{VALE}{MORE}"));
}

#[test]
fn a_file_that_changed_since_is_not_saved_over_unasked_even_after_another_end() {
    let folder = after_a_lost_run();
    let newer = VALE.replace("= 10", "= 5");
    fs::write(folder.path().join("vale.lua"), &newer).unwrap();
    for is_last in [false, true] {
        let mut user = User::start(&folder, "vale.lua");
        user.wait_to_see("has changed since");
        user.click("Restore");
        user.press(Modifiers::COMMAND, Key::S);
        user.wait_to_see("Which do you want?");
        assert_eq!(user.read("vale.lua"), newer);
        if is_last {
            user.click("Keep my edits");
            user.save();
            assert_eq!(user.read("vale.lua"), format!("{VALE}{MORE}"));
            user.wait_for_drafts(&[]);
        }
    }
}

#[test]
fn a_draft_finds_its_file_moved_gone_respelt_or_outside_this_world() {
    // What becomes of the file, the mod that is then played, what the offer says, and the file that is saved.
    let cases = [
        (Some("dale.lua"), "dale.lua", "seems to be", "dale.lua"),
        (None, "vale.lua", "a save makes the file again", "vale.lua"),
        (Some("vale.lua"), "hill/../vale.lua", OFFER, "vale.lua"),
        (Some("vale.lua"), "hill", "is not in this world", "vale.lua"),
    ];
    for (moved_to, the_mod, note, saved) in cases {
        let folder = after_a_lost_run();
        let path = |name: &str| folder.path().join(name);
        fs::create_dir(path("hill")).unwrap();
        fs::write(path("hill/init.lua"), "loam.layer('a', { height = 12 })").unwrap();
        match moved_to {
            Some(name) => fs::rename(path("vale.lua"), path(name)).unwrap(),
            None => fs::remove_file(path("vale.lua")).unwrap(),
        }
        let mut user = User::start(&folder, the_mod);
        user.wait_to_see(note);
        user.click("Restore");
        user.until(the_mod, |user| user.status().terrain.is_some() && user.ground(0.0) == 12.0);
        user.save();
        assert_eq!(user.read(saved), format!("{VALE}{MORE}"));
        user.wait_for_drafts(&[]);
    }
}

#[test]
fn a_second_loam_leaves_the_first_ones_drafts_alone() {
    let folder = after_a_lost_run();
    let mut first = User::start(&folder, "vale.lua");
    first.click("Later");
    first.open_studio();
    first.append("-- first");
    first.wait_for_drafts(&[MORE, "-- first"]);

    let mut second = User::start(&folder, "vale.lua");
    second.wait_to_see(MORE);
    assert!(!second.sees("-- first"));
    second.click("Discard");
    second.open_studio();
    second.append("-- second");
    second.wait_for_drafts(&["-- first", "-- second"]);
    second.save();
    drop(second);
    first.wait_for_drafts(&["-- first"]);
}

#[test]
fn one_draft_is_never_restored_over_other_edits() {
    let folder = after_a_lost_run();
    let mut user = User::start(&folder, "vale.lua");
    user.click("Later");
    user.open_studio();
    user.append("-- newer");
    user.click("Drafts");
    assert!(user.harness.get_by_label("Restore").accesskit_node().is_disabled());
}

#[test]
fn a_damaged_draft_is_named_and_kept_until_it_is_discarded() {
    let folder = after_a_lost_run();
    let (file, text) = drafts(&folder).remove(0);
    fs::write(&file, &text[..text.len() / 2]).unwrap();
    let mut user = User::start(&folder, "vale.lua");
    user.wait_to_see("A damaged draft");
    assert!(user.sees(&file.to_string_lossy()) && file.exists() && user.harness.query_by_label("Restore").is_none());
    user.click("Discard");
    user.wait_for_drafts(&[]);
}

#[test]
fn a_folder_that_takes_no_drafts_is_reported_until_it_does() {
    let mut user = User::of("vale.lua", &[("vale.lua", VALE.as_bytes()), (DRAFTS, b"a file in the way")]);
    user.append(MORE);
    user.wait_to_see("No draft of your edits can be kept");
    user.harness.state_mut().is_open = false;
    user.wait_to_see("drafts cannot be kept");
    fs::remove_file(user.path(DRAFTS)).unwrap();
    user.wait_for_drafts(&[MORE]);
    user.until("the warning to go", |user| !user.sees("drafts cannot be kept"));
}

#[test]
fn edits_and_their_draft_last_through_another_world_and_another_window() {
    let mut user = User::of("vale.lua", &[("vale.lua", VALE.as_bytes()), ("hill/init.lua", b"")]);
    user.append(MORE);
    for (the_mod, height) in [("hill", 0.0), ("hill/../vale.lua", 12.0)] {
        user.harness.state_mut().live = live(user.path(the_mod));
        user.until(the_mod, |user| user.status().terrain.is_some() && user.ground(0.0) == height);
        user.wait_for_drafts(&[MORE]);
    }

    let studio = user.harness.state_mut().studio.salvage();
    user.harness = harness(Desk { studio, live: live(user.file()), is_open: true, commands: Vec::new() });
    user.until("the edits", |user| user.status().terrain.is_some() && user.ground(0.0) == 12.0);
    assert!(!user.sees(OFFER));
    user.wait_for_drafts(&[MORE]);
    user.save();
    user.wait_for_drafts(&[]);
}

#[test]
fn a_draft_follows_a_rename_and_goes_with_a_deletion() {
    let mut user = User::with_folder();
    user.choose("New file in vale");
    user.enter_name("old");
    user.wait_for_dialog();
    user.type_text("-- mine");
    user.wait_for_drafts(&["old.lua"]);
    user.choose("Rename old.lua");
    user.enter_name("new");
    user.wait_for_dialog();
    user.wait_for_drafts(&["new.lua"]);
    user.choose("Delete new.lua");
    user.click("Delete");
    user.wait_for_dialog();
    user.wait_for_drafts(&[]);
}

#[test]
fn a_panic_keeps_the_very_last_key() {
    let folder = User::with(VALE).folder;
    let run = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        let mut user = User::start(&folder, "vale.lua");
        user.open_studio();
        user.append("-- one");
        user.type_text(" two");
        std::panic::resume_unwind(Box::new("a bug"));
    }));
    assert!(run.is_err() && drafts(&folder)[0].1.contains("-- one two"));
}

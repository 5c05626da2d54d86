//! From format 1 to the present one.

use super::*;

fn old_save() -> (TempDir, PathBuf) {
    let (folder, path) = place();
    fs::write(&path, FIXTURE).unwrap();
    (folder, path)
}

fn format(path: &Path) -> u32 {
    Connection::open(path).unwrap().query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap()
}

#[test]
fn the_first_change_migrates_all_and_nothing_before_it_changes_a_byte() {
    let (_folder, path) = old_save();
    let old = read(&path).unwrap();
    assert_eq!((Listing::of(&path).unwrap().name.as_str(), Picture::pixels_in(&path)), ("a café", None));
    Save::open(&path).unwrap().0.flush().unwrap();
    assert!(files_beside(&path).into_values().eq([FIXTURE]));

    Save::open(&path).unwrap().0.change_details(|details| details.set_name("Harbour"));
    let mut new = read(&path).unwrap();
    assert_eq!((format(&path), new.details.name.as_deref()), (2, Some("Harbour")));
    assert_eq!((new.seed, &new.mods, &new.settings, &new.poses), (old.seed, &old.mods, &old.settings, &old.poses));
    assert_eq!(shapes(&new.history), shapes(&fixture_history()));
    assert!(new.history.undo() && new.history.edits().len() == 5);
}

#[test]
fn a_migration_that_fails_leaves_format_1_and_is_tried_again() {
    let (_folder, path) = old_save();
    let (save, _) = Save::open(&path).unwrap();
    save.limit_pages(1);
    save.hold();
    save.set_setting("a:b", Some("1".into()));
    assert_eq!(save.flush().unwrap_err().fault, Fault::Full);
    assert!(fs::read(&path).unwrap() == FIXTURE);
    save.limit_pages(100_000);
    save.flush().unwrap();
    assert_eq!(format(&path), 2);
    assert_eq!(shapes(&read(&path).unwrap().history), shapes(&fixture_history()));
}

#[test]
fn changes_that_are_held_and_never_flushed_leave_no_trace() {
    let (folder, old) = old_save();
    for path in [&old, &folder.path().join("new/new.loam")] {
        let (save, _) = Save::open(path).unwrap();
        save.hold();
        save.set_world(1, Vec::new());
    }
    assert!(files_beside(&old).into_values().eq([FIXTURE]));
}

//! Names and pictures, and what the menu does to saves.

use super::*;
use std::time::{Duration, SystemTime};

fn pixel() -> Pixels {
    Pixels { size: [1, 1], rgba: vec![1, 2, 3, 255] }
}

#[test]
fn a_renamed_save_keeps_its_file_and_when_it_was_played_until_it_is_played_again() {
    let (_folder, path) = place();
    let then = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000);
    fs::write(&path, FIXTURE).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(then).unwrap();
    rename(&path, " ../x'); DROP TABLE edits\n ").unwrap();
    let listing = Listing::of(&path).unwrap();
    assert_eq!((listing.name.as_str(), listing.played), ("../x'); DROP TABLE edits", then));
    assert_eq!(shapes(&read(&path).unwrap().history), shapes(&fixture_history()));
    Save::open(&path).unwrap().0.set_setting("a:b", None);
    assert!(Listing::of(&path).unwrap().played > then);
}

#[test]
fn a_save_in_play_can_be_copied_but_not_renamed_or_deleted() {
    let (folder, path) = place();
    let copy = folder.path().join("saves/copy.loam");
    fs::write(&path, FIXTURE).unwrap();
    fs::create_dir(folder.path().join("gone")).unwrap();
    let (save, _) = Save::open(&path).unwrap();
    save.set_picture(Picture::encode(&pixel()).unwrap());
    save.flush().unwrap();
    assert!(Listing::of(&path).unwrap().in_play);
    assert_eq!(
        [rename(&path, "x"), delete(&path)].map(|refused| refused.unwrap_err().fault),
        [Fault::InPlay, Fault::InPlay]
    );

    assert_eq!(manage::copy_to(&path, &copy).unwrap(), "a café (copy)");
    let copied = read(&copy).unwrap();
    assert_eq!(shapes(&copied.history), shapes(&fixture_history()));
    assert_eq!(Picture::pixels_in(&copy), Some(pixel()));
    assert_eq!(copied.mods[1].path, Some(folder.path().join("gone")), "the mod was found beside the original");
    assert_eq!(manage::copy_to(&path, &copy).unwrap_err().fault, Fault::InUse);

    drop(save);
    assert!(!Listing::of(&path).unwrap().in_play);
    delete(&path).unwrap();
    assert!(!path.exists() && copy.exists());
    assert_eq!(
        [rename(&path, "x"), delete(&path)].map(|refused| refused.unwrap_err().fault),
        [Fault::Missing, Fault::Missing]
    );
}

#[test]
fn a_damaged_save_is_listed_with_its_fault_and_can_only_be_deleted() {
    let (folder, path) = place();
    fs::write(&path, &FIXTURE[..5000]).unwrap();
    let before = files_beside(&path);
    assert!(matches!(Listing::of(&path).unwrap().summary, Err(Fault::Damaged(_))));
    assert!(rename(&path, "x").is_err() && manage::copy_to(&path, &folder.path().join("copy.loam")).is_err());
    discard_if_unused(&path).unwrap();
    assert!(files_beside(&path) == before);
    delete(&path).unwrap();
    assert!(files_beside(&path).is_empty());
}

#[test]
fn only_a_save_in_which_nothing_was_done_is_discarded() {
    type Deed = fn(&Save);
    let deeds: [(Deed, bool); 5] = [
        (|save| save.set_play(&History::default(), &super::life::played()), true),
        (|save| save.set_picture(Picture::encode(&pixel()).unwrap()), false),
        (|save| save.set_setting("a:b", Some("1".into())), true),
        (|save| save.change_details(|details| details.set_name("Mine")), true),
        (|save| save.set_play(&history(GLOBE, [Edit::Dig(ball(DVec3::ZERO, 1.0))]), &Default::default()), true),
    ];
    for (deed, is_kept) in deeds {
        let (_folder, path) = place();
        deed(&begin(&path));
        discard_if_unused(&path).unwrap();
        assert_eq!(path.exists(), is_kept);
    }
}

#[test]
fn bad_details_cost_the_save_nothing_else() {
    let (_folder, path) = place();
    drop(begin(&path));
    for value in ["zeroblob(5000000)", "x'ff00'", "CAST(x'ff' AS TEXT)", "-1", "9223372036854775807", "1.5"] {
        let keys = ["name", "seed_word", "played", "stands_alone", "picture"];
        let rows = keys.map(|key| format!("REPLACE INTO details VALUES ('{key}', {value});"));
        Connection::open(&path).unwrap().execute_batch(&rows.concat()).unwrap();
        let listing = Listing::of(&path).unwrap();
        assert_eq!((listing.name.as_str(), listing.summary.unwrap().seed), ("a café", Seed::from(u64::MAX)), "{value}");
        assert_eq!((Picture::pixels_in(&path), read(&path).unwrap().seed), (None, Some(u64::MAX)));
    }
}

mod life;
mod managing;
mod migrating;

use super::error::Fault;
use super::*;
use crate::edit::tests::{ball, history, random_edit};
use crate::edit::{Brush, Edit, Edits, Placement, Shape};
use fastrand::Rng;
use glam::dvec3;
use rusqlite::Connection;
use std::{fs, path::PathBuf};
use tempfile::TempDir;

const GLOBE: Space = Space::Globe { radius: 400.0 };

/// Written by the first build that had format 1. It must never change.
const FIXTURE: &[u8] = include_bytes!("../../../tests/fixtures/format-1.loam");

fn place() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a café.loam");
    (folder, path)
}

fn begin(path: &Path) -> Save {
    let (save, contents) = Save::open(path).unwrap();
    assert_eq!(contents.seed, None);
    save.set_world(u64::MAX, vec![SavedMod { name: "meadows".into(), path: None }]);
    save.flush().unwrap();
    save
}

fn shapes(history: &History) -> Vec<&Edits> {
    let mut shapes: Vec<_> = history.shapes().filter(|edits| !edits.is_empty()).collect();
    shapes.sort_by(|a, b| a.space().to_number().total_cmp(&b.space().to_number()));
    shapes
}

/// The name and the bytes of each file in a save's folder.
fn files_beside(save: &Path) -> BTreeMap<std::ffi::OsString, Vec<u8>> {
    let files = save.parent().unwrap().read_dir().unwrap().flatten();
    files.map(|file| (file.file_name(), fs::read(file.path()).unwrap())).collect()
}

/// A copy of a save's folder as it is just now, and the save in it.
fn as_a_kill_leaves(save: &Path) -> (TempDir, PathBuf) {
    let (folder, copy) = place();
    files_beside(save).iter().for_each(|(name, bytes)| fs::write(copy.with_file_name(name), bytes).unwrap());
    (folder, copy)
}

/// Both ways of opening must refuse it alike, and leave it and its folder as they were.
fn refusal(path: &Path) -> Fault {
    let look = || (fs::read(path).unwrap(), path.parent().unwrap().read_dir().unwrap().count());
    let before = look();
    let error = read(path).unwrap_err();
    assert_eq!(Save::open(path).err().as_ref(), Some(&error));
    assert!(error.to_string().contains("a café.loam") && look() == before, "{error}");
    error.fault
}

/// One edit of each kind when flat, and one on a globe.
fn fixture_history() -> History {
    let beam = Brush::with_size(Shape::Box, dvec3(8.0, 2.0, 0.5), dvec3(12.0, 1.0, 3.0)).unwrap().turned(30.0).unwrap();
    let drum = Brush::with_radius(Shape::Cylinder, dvec3(-9.0, 1.0, 4.0), 3.0).unwrap();
    let slope = |positions: &[DVec3]| positions.iter().map(|at| (at.x / 4.0 - at.y) as f32).collect();
    let oak = Placement {
        model: "meadows:oak".into(),
        at: dvec3(3.0, 0.0, 9.0),
        size: 1.5,
        yaw: 45.0,
        solid: true,
        material: None,
    };
    let edits = [
        Edit::Dig(ball(dvec3(0.25, -1.0, 0.0), 4.0)),
        Edit::Build(beam, Some("base:wood".into())),
        Edit::Paint(drum, "gone:marble".into()),
        Edit::Flatten(drum, None),
        Edit::smooth(ball(DVec3::ZERO, 6.0), Space::Flat, slope),
        // Format 1 stored no ids: this is the hash of the edits so far.
        Edit::Place(0xd706_d157_5248_bf58, oak),
    ];
    let mut history = history(Space::Flat, edits);
    history.push(Edit::Remove(0x0123_4567_89ab_cdef, dvec3(20.0, 3.0, 20.0))).unwrap();
    history.set_space(GLOBE);
    history.push(Edit::Dig(ball(dvec3(0.0, 400.0, 0.0), 0.5))).unwrap();
    history
}

#[test]
fn a_save_of_format_1_opens() {
    let (_folder, path) = place();
    fs::write(&path, FIXTURE).unwrap();
    let (_save, mut contents) = Save::open(&path).unwrap();
    assert_eq!((contents.seed, &contents.settings["meadows:relief"]), (Some(7), &"55".into()));
    let mods = [("meadows", None), ("gone", Some("/mods/gone"))];
    assert_eq!(contents.mods, mods.map(|(name, path)| SavedMod { name: name.into(), path: path.map(Into::into) }));
    let pose = Pose { space: Space::Flat, feet: dvec3(1.0, 2.0, 3.0), look: DVec3::NEG_Z, flying: true };
    assert_eq!(contents.poses, [pose]);
    assert_eq!(shapes(&contents.history), shapes(&fixture_history()));
    assert!(contents.history.undo() && contents.history.edits().len() == 5);
}

#[test]
fn the_file_follows_any_run_of_edits_undos_and_shapes() {
    let (folder, path) = place();
    let mut random = Rng::with_seed(1);
    let mut history = History::default();
    let save = begin(&path);
    for _ in 0..25 {
        history.set_space(if random.u8(..4) == 0 { GLOBE } else { Space::Flat });
        (0..random.usize(..4)).for_each(|_| _ = history.undo());
        for _ in 0..random.usize(..3) {
            history.begin_step();
            (0..random.usize(..300)).for_each(|_| history.push(random_edit(&mut random, 50.0)).unwrap());
        }
        save.set_play(&history, &Default::default());
        save.flush().unwrap();
        assert_eq!(shapes(&read(&path).unwrap().history), shapes(&history));
    }
    drop(save);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1, "a closed save is one file");
}

#[test]
fn names_stay_text_and_closing_writes_what_is_left() {
    let (_folder, path) = place();
    let name = "x'); DROP TABLE edits; --\0\"";
    let save = begin(&path);
    let mods = vec![SavedMod { name: name.into(), path: Some(name.into()) }];
    let poses = [Space::Flat, GLOBE].map(|space| Pose { space, feet: DVec3::X * 1e7, look: DVec3::Y, flying: false });
    save.set_world(u64::MAX, mods.clone());
    let dependencies = ["b", "a"].map(|name| SavedMod { name: name.into(), path: Some(name.into()) });
    save.set_dependencies(dependencies.to_vec());
    save.set_play(&history(Space::Flat, [Edit::Paint(ball(DVec3::ZERO, 1.0), name.into())]), &Default::default());
    for (key, value) in [(name, Some(name)), ("a:b", Some("1")), ("a:b", None)] {
        save.set_setting(key, value.map(Into::into));
    }
    poses.into_iter().for_each(|pose| save.set_player(pose));
    save.set_player(Pose { feet: DVec3::NAN, ..poses[0] });
    drop(save);
    let contents = read(&path).unwrap();
    assert_eq!(poses.map(|pose| contents.player(pose.space)), poses.map(Some));
    assert_eq!(contents.history.edits().materials(), [name.into()]);
    assert_eq!((contents.seed, contents.mods), (Some(u64::MAX), mods));
    assert_eq!(contents.dependencies, dependencies);
    assert_eq!(contents.settings, [(name.into(), name.into())].into());
}

#[test]
fn a_full_disk_is_reported_and_the_edits_are_written_once_there_is_room() {
    let (_folder, path) = place();
    let mut random = Rng::with_seed(2);
    let save = begin(&path);
    let history = history(Space::Flat, (0..500).map(|_| random_edit(&mut random, 50.0)));
    save.limit_pages(1);
    save.set_play(&history, &Default::default());
    assert_eq!(save.flush().unwrap_err().fault, Fault::Full);
    assert!(save.trouble().is_some() && read(&path).unwrap().history.edits().is_empty());
    save.limit_pages(100_000);
    // Nobody asks: the save's own thread must try again.
    while save.trouble().is_some() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert_eq!(read(&path).unwrap().history.edits(), history.edits());
}

#[test]
fn a_write_that_a_kill_cut_short_is_rolled_back() {
    let (_folder, path) = place();
    fs::write(&path, FIXTURE).unwrap();
    let writer = Connection::open(&path).unwrap();
    // With so small a cache, SQLite has to change the file before the transaction ends.
    writer.execute_batch("PRAGMA cache_size = 1; BEGIN; UPDATE edits SET body = zeroblob(500000)").unwrap();
    let (_other, copy) = as_a_kill_leaves(&path);
    let before = files_beside(&copy);
    assert_ne!(fs::read(&copy).unwrap(), FIXTURE);
    assert_eq!(shapes(&read(&copy).unwrap().history), shapes(&fixture_history()));
    assert_eq!(Listing::of(&copy).unwrap().summary.unwrap().edits, 8);
    assert!(files_beside(&copy) == before, "only a writer rolls back the file itself");
    assert_eq!(shapes(&Save::open(&copy).unwrap().1.history), shapes(&fixture_history()));
    assert!(files_beside(&copy).into_values().eq([FIXTURE]));
}

#[test]
fn a_save_that_another_program_has_changed_is_written_whole_unless_it_is_now_newer() {
    let (_folder, path) = place();
    let mut random = Rng::with_seed(3);
    let save = begin(&path);
    let mut history = history(Space::Flat, (0..600).map(|_| random_edit(&mut random, 50.0)));
    let mut after = |sql: &str| {
        save.set_play(&history, &Default::default());
        save.flush().unwrap();
        Connection::open(&path).unwrap().execute_batch(sql).unwrap();
        history.undo();
        save.set_play(&history, &Default::default());
        save.flush().map(|()| assert_eq!(read(&path).unwrap().history.edits(), history.edits()))
    };
    assert_eq!(after("DELETE FROM edits; UPDATE world SET edits = 0"), Ok(()));
    assert_eq!(after("PRAGMA user_version = 3").unwrap_err().fault, Fault::Newer(3));
}

#[cfg(unix)]
#[test]
fn a_save_that_is_moved_while_open_says_so_until_it_is_back() {
    let (folder, path) = place();
    let save = begin(&path);
    let elsewhere = folder.path().join("elsewhere");
    fs::rename(&path, &elsewhere).unwrap();
    save.set_setting("a:b", Some("1".into()));
    assert_eq!(save.flush().unwrap_err().fault, Fault::Moved);
    fs::rename(&elsewhere, &path).unwrap();
    save.flush().unwrap();
    assert_eq!(read(&path).unwrap().settings["a:b"], "1");
}

#[test]
fn a_second_writer_is_refused_and_a_reader_is_not() {
    let (_folder, path) = place();
    let save = begin(&path);
    assert_eq!(Save::open(&path).err().unwrap().fault, Fault::InUse);
    assert_eq!(read(&path).unwrap().seed, Some(u64::MAX));
    drop(save);
    assert!(Save::open(&path).is_ok());
}

#[test]
fn a_second_writer_is_refused_through_a_link_that_is_made_during_play() {
    let (_folder, path) = place();
    let (other, link) = place();
    let save = begin(&path);
    fs::hard_link(&path, &link).unwrap();
    assert_eq!(Save::open(&link).err().unwrap().fault, Fault::InUse);
    assert_eq!(other.path().read_dir().unwrap().count(), 1);
    #[cfg(unix)]
    for target in [&path, &link] {
        let (_other, symbolic) = place();
        std::os::unix::fs::symlink(target, &symbolic).unwrap();
        assert_eq!(Save::open(&symbolic).err().unwrap().fault, Fault::InUse);
    }
    let (_another, copy) = as_a_kill_leaves(&path);
    assert!(Save::open(&copy).is_ok(), "a copy is another save");
    drop(save);
    assert!(Save::open(&link).is_ok());
}

#[test]
fn what_is_not_a_sound_save_is_refused_and_left_untouched() {
    let (_folder, path) = place();
    assert_eq!(read(&path).unwrap_err().fault, Fault::Missing);
    fs::write(&path, "my diary").unwrap();
    assert_eq!(refusal(&path), Fault::Foreign);
    for length in [40, 100, 5000, FIXTURE.len() - 1] {
        fs::write(&path, &FIXTURE[..length]).unwrap();
        assert!(matches!(refusal(&path), Fault::Damaged(_)), "cut to {length}");
    }
    let changed = |sql| {
        fs::write(&path, FIXTURE).unwrap();
        Connection::open(&path).unwrap().execute_batch(sql).unwrap();
        refusal(&path)
    };
    assert_eq!(changed("PRAGMA application_id = 0; PRAGMA journal_mode = WAL"), Fault::Foreign);
    assert_eq!(changed("PRAGMA user_version = 3"), Fault::Newer(3));
    for sql in [
        "DELETE FROM edits WHERE radius > 0",
        "DELETE FROM world",
        "UPDATE edits SET body = substr(body, 2)",
        "UPDATE edits SET first = 256",
        "DROP TABLE mods; CREATE VIEW mods AS WITH RECURSIVE n(name) AS (SELECT 'a' UNION ALL SELECT name FROM n) \
         SELECT 1 AS position, name, NULL AS path FROM n",
    ] {
        assert!(matches!(changed(sql), Fault::Damaged(_)), "{sql}");
    }
}

#[test]
fn a_save_that_never_got_a_world_leaves_no_file() {
    let (folder, path) = place();
    drop(Save::open(&path).unwrap());
    drop(Save::open(&folder.path().join("new/folders/world.loam")).unwrap());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_mutated_save_gives_its_edits_or_an_error() {
    mutate(FIXTURE);
    let (_folder, path) = place();
    fs::write(&path, FIXTURE).unwrap();
    rename(&path, "Migrated").unwrap();
    mutate(&fs::read(path).unwrap());
}

fn mutate(sound: &[u8]) {
    let rounds = std::env::var("LOAM_MUTATIONS").map_or(400, |rounds| rounds.parse().unwrap());
    let (_folder, path) = place();
    let expected = fixture_history();
    let mut refused = 0;
    let in_use: Vec<_> = (0..sound.len()).filter(|&place| sound[place] != 0).collect();
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let mut bytes = sound.to_vec();
        for _ in 0..random.usize(1..4) {
            let place = if random.u8(..4) == 0 { random.usize(..100) } else { in_use[random.usize(..in_use.len())] };
            bytes[place] = random.u8(..);
        }
        fs::write(&path, &bytes).unwrap();
        let _ = (Listing::of(&path), Picture::pixels_in(&path));
        match Save::open(&path) {
            Ok((_, contents)) => assert_eq!(shapes(&contents.history), shapes(&expected), "seed {seed}"),
            Err(error) => {
                assert!(fs::read(&path).unwrap() == bytes, "seed {seed}: {error}");
                refused += 1;
            }
        }
    }
    assert!(refused > rounds / 2);
}

#[test]
fn each_list_of_mods_and_seed_has_its_own_path_in_one_folder() {
    let paths = [
        default_path(&["meadows"], 1),
        default_path(&["meadows"], 2),
        default_path(&["meadows", "autumn"], 1),
        default_path(&["../elsewhere/meadows.lua"], 1),
        default_path(&["../../a/\u{1b}.."], 1),
    ];
    assert_eq!(default_path(&[] as &[&str], 1), paths[0]);
    // Under another name, a player's save would no longer be found.
    assert_eq!(paths[2].file_name().unwrap(), "meadows-autumn-1-9eee931a.loam");
    for (index, path) in paths.iter().enumerate() {
        assert!(path.parent() == paths[0].parent() && !paths[..index].contains(path), "{}", path.display());
    }
}

#[test]
fn a_mod_has_the_same_save_before_it_is_written() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("aside")).unwrap();
    let given = folder.path().join("aside/../new.lua");
    let before = default_path(&[&given], 1);
    fs::write(&given, "").unwrap();
    assert_eq!(default_path(&[&given], 1), before);
}

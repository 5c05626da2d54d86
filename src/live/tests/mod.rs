mod ticking;

use super::*;
use crate::lua::{Call, SettingValue};
use crate::mesh::{Backend, Cpu, Mesh, PieceKey};
use crate::stream::{Quality, Totals, View};
use crate::terrain::Terrain;
use glam::DVec3;
use parking_lot::RwLock;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

fn plain(height: impl std::fmt::Display) -> String {
    format!("loam.layer('plain', {{ height = {height} }})")
}

/// A folder with the mod `land`, whose `init.lua` is this.
fn land(text: &str) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("land")).unwrap();
    let file = folder.path().join("land/init.lua");
    fs::write(&file, text).unwrap();
    (folder, file)
}

fn options(file: &Path) -> Options {
    let launch = Launch { mods: vec![file.parent().unwrap().to_owned()], ..Launch::default() };
    Options { launch, backend: Arc::new(Cpu), watch: true, events: None, began: Instant::now(), wake: Arc::new(|| ()) }
}

/// Skips to a change that `wanted` accepts, and looks at the origin on the way.
fn until(live: &mut Live, mut wanted: impl FnMut(&Live, &Change) -> bool) -> Change {
    loop {
        let change = live.wait(PATIENCE).expect("a change");
        live.set_view(View { eye: DVec3::splat(16.0), distance: 10.0, quality: Quality::Medium });
        if wanted(live, &change) {
            return change;
        }
    }
}

fn height(live: &Live) -> f32 {
    live.status().terrain.as_ref().unwrap().query().densities(&[DVec3::ZERO])[0]
}

fn settle(live: &mut Live) -> Totals {
    let Change::Settled(totals) = until(live, |_, change| matches!(change, Change::Settled(_))) else { unreachable!() };
    totals
}

fn reach_height(live: &mut Live, wanted: f32) {
    until(live, |live, change| matches!(change, Change::Loaded) && height(live) == wanted);
}

fn settled(options: Options) -> (Live, Totals) {
    let mut live = Live::start(options).unwrap();
    let totals = settle(&mut live);
    (live, totals)
}

#[test]
fn every_way_that_editors_save_reloads() {
    let (_folder, file) = land(&plain(1));
    let folder = file.parent().unwrap();
    let temporary = file.with_extension("tmp");
    let (mut live, _) = settled(options(&file));
    let pause = || std::thread::sleep(Duration::from_millis(20));
    let editors: [&dyn Fn(String); 4] = [
        &|text| fs::write(&file, text).unwrap(),
        &|text| fs::write(&temporary, text).and_then(|()| fs::rename(&temporary, &file)).unwrap(),
        &|text| {
            fs::rename(&file, &temporary).unwrap();
            pause();
            fs::write(&file, "").unwrap();
            pause();
            fs::write(&file, text).unwrap();
        },
        &|text| {
            fs::remove_dir_all(folder).unwrap();
            fs::create_dir(folder).unwrap();
            fs::write(&file, text).unwrap();
        },
    ];
    for (save, wanted) in editors.iter().cycle().zip(2..10u8) {
        save(plain(wanted));
        reach_height(&mut live, wanted.into());
    }
}

#[test]
fn a_required_file_is_followed_from_before_it_exists() {
    let (_folder, file) = land(&plain("require 'parts.height'"));
    let mut live = Live::start(options(&file)).unwrap();
    until(&mut live, |_, change| matches!(change, Change::Failed(_)));
    fs::create_dir(file.with_file_name("parts")).unwrap();
    for wanted in [3.0, 4.0] {
        fs::write(file.with_file_name("parts/height.lua"), format!("return {wanted}")).unwrap();
        reach_height(&mut live, wanted);
    }
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_followed_where_it_really_lies() {
    let (folder, file) = land(&plain(1));
    let link = folder.path().join("link.lua");
    std::os::unix::fs::symlink(&file, &link).unwrap();
    let (mut live, _) = settled(Options { launch: Launch { mods: vec![link], ..Launch::default() }, ..options(&file) });
    fs::write(&file, plain(2)).unwrap();
    reach_height(&mut live, 2.0);
}

#[test]
fn reading_a_file_or_saving_it_unchanged_loads_nothing() {
    let (_folder, file) = land(&plain(1));
    let (mut live, _) = settled(options(&file));
    fs::write(file.with_file_name("notes.txt"), fs::read(&file).unwrap()).unwrap();
    fs::write(file.with_extension("tmp"), plain(1))
        .and_then(|()| fs::rename(file.with_extension("tmp"), &file))
        .unwrap();
    assert!(live.wait(Duration::from_millis(700)).is_none());
}

#[test]
fn a_bad_save_leaves_the_last_good_world_and_its_tools() {
    let (_folder, file) = land(&plain(5));
    let (mut live, _) = settled(options(&file));
    fs::write(&file, format!("{}\nloam.layer(", plain(9))).unwrap();
    let Change::Failed(report) = until(&mut live, |_, _| true) else { panic!("the scene changed") };
    assert_eq!((report.place.unwrap().line, height(&live)), (2, 5.0));

    live.run(Call::Console("world:dig { at = { 0, 0, 0 }, radius = 3 }".into()));
    until(&mut live, |_, change| matches!(change, Change::Edited));
    assert!(height(&live) < 0.0 && live.status().error.is_some() && !live.status().tools.is_empty());
    fs::write(&file, plain(6)).unwrap();
    until(&mut live, |_, change| matches!(change, Change::Loaded));
    assert!(height(&live) < 0.0 && live.status().error.is_none());
}

#[test]
fn a_new_save_cancels_a_load_that_is_stuck() {
    let (_folder, file) = land(&plain(1));
    let (mut live, _) = settled(options(&file));
    fs::write(&file, "while true do end").unwrap();
    assert!(live.wait(Duration::from_millis(150)).is_none());
    fs::write(&file, plain(2)).unwrap();
    until(&mut live, |_, change| matches!(change, Change::Loaded | Change::Failed(_)));
    assert_eq!(height(&live), 2.0);
}

#[test]
fn after_500_quick_saves_the_world_is_a_cold_starts_and_no_other_is_held() {
    let rolling = |number: usize| plain(format!("{number} / 50 + loam.noise2('land', {{ scale = 20 }})"));
    let (_folder, file) = land(&rolling(0));
    let (mut live, _) = settled(options(&file));
    let mut random = fastrand::Rng::with_seed(1);
    let mut worlds = Vec::new();
    for number in 1..=500 {
        fs::write(&file, if number % 7 == 0 { "oops(".to_owned() } else { rolling(number) }).unwrap();
        while live.wait(Duration::from_millis(if random.u8(..12) == 0 { 12 } else { 0 })).is_some() {
            worlds.extend(live.status().terrain.iter().map(|terrain| Arc::downgrade(terrain.blueprint())));
        }
    }
    let (cold, expected) = settled(options(&file));
    // The last save may have settled already.
    live.reload(|_| ());
    until(&mut live, |live, change| {
        height(live) == height(&cold) && matches!(change, Change::Settled(totals) if *totals == expected)
    });
    worlds.retain(|world| world.as_ptr() != Arc::as_ptr(live.status().terrain.as_ref().unwrap().blueprint()));
    assert!(worlds.len() > 3);
    let deadline = Instant::now() + PATIENCE;
    while worlds.iter().any(|world| world.strong_count() > 0) {
        assert!(Instant::now() < deadline, "an old world is still held");
        live.wait(Duration::from_millis(10));
    }
}

#[test]
fn the_frames_thread_never_waits_for_generating_or_for_lua() {
    /// Works only while the gate is open.
    struct Gated(RwLock<()>);
    impl Backend for Gated {
        fn name(&self, _: &Terrain) -> String {
            "gated".into()
        }
        fn batch_size(&self) -> usize {
            1
        }
        fn ground(&self, terrain: &Terrain, keys: &[PieceKey]) -> Vec<Mesh> {
            let _open = self.0.read();
            Cpu.ground(terrain, keys)
        }
    }
    let (_folder, file) = land(&plain("loam.setting('height', { default = 1 })"));
    let backend = Arc::new(Gated(RwLock::new(())));
    let shut = backend.0.write();
    let mut live = Live::start(Options { backend: backend.clone(), ..options(&file) }).unwrap();
    reach_height(&mut live, 1.0);
    live.set_setting("land:height", Some(SettingValue::Number(7.0)));
    reach_height(&mut live, 7.0);
    live.run(Call::Console("world:dig { at = { 0, 0, 0 }, radius = 2 }".into()));
    assert_eq!(live.status().calls_waiting, 1);
    until(&mut live, |_, change| matches!(change, Change::Ran { error: None, .. }));
    drop(shut);
    assert!(settle(&mut live).triangles > 0);
}

#[test]
fn undo_redo_settings_and_reopening_give_back_the_same_land() {
    let (folder, file) = land(&plain("loam.setting('height', { default = 12 })"));
    let mut options = options(&file);
    options.launch.save = SaveUse::Write(folder.path().join("land.loam"));
    let (mut live, first) = settled(options.clone());
    live.run(Call::Console("world:dig { at = { 16, 12, 16 }, radius = 3 } world:teleport { 1, 20, 3 }".into()));
    let dug = settle(&mut live);
    live.undo();
    assert!(settle(&mut live) == first && first != dug);
    live.redo();
    assert_eq!(settle(&mut live), dug);
    live.set_setting("land:height", Some(SettingValue::Number(13.0)));
    let raised = settle(&mut live);
    drop(live);

    let mut live = Live::start(options).unwrap();
    let arrival = until(&mut live, |_, change| matches!(change, Change::Arrived { .. }));
    assert!(
        matches!(arrival, Change::Arrived(Arrival { saved: Some(pose), .. }) if pose.feet == DVec3::new(1.0, 20.0, 3.0))
    );
    assert_eq!(settle(&mut live), raised);
    live.set_setting("land:height", None);
    assert_eq!(settle(&mut live), dug);
}

#[test]
fn a_saved_game_searches_for_its_viewpoint_only_when_asked() {
    let (folder, file) = land(&format!("loam.world {{ viewpoint = true }} {}", plain(12)));
    let mut options = options(&file);
    options.launch.save = SaveUse::Write(folder.path().join("land.loam"));
    let (mut live, _) = settled(options.clone());
    live.run(Call::Console("world:teleport { 500, 20, 3 }".into()));
    until(&mut live, |_, change| matches!(change, Change::Teleported(_)));
    drop(live);

    let mut live = Live::start(options).unwrap();
    let arrival = until(&mut live, |_, change| matches!(change, Change::Arrived { .. }));
    assert!(matches!(arrival, Change::Arrived(Arrival { start: None, saved: Some(_), .. })));
    live.go_to_start();
    let home = until(&mut live, |_, change| matches!(change, Change::Teleported(_)));
    assert!(matches!(home, Change::Teleported(feet) if feet.y == 12.0 && feet.length() < 100.0));
}

#[test]
fn an_overlay_stands_in_for_its_file_until_it_is_dropped() {
    let (_folder, file) = land(&plain(1));
    let (mut live, first) = settled(options(&file));
    for step in 2..50 {
        live.reload(|request| _ = request.overlays.insert(file.clone(), plain(step)));
    }
    reach_height(&mut live, 49.0);
    live.reload(|request| request.overlays.clear());
    until(&mut live, |_, change| matches!(change, Change::Settled(totals) if *totals == first));
}

#[test]
fn a_settled_world_is_sampled_for_warnings() {
    let (_folder, file) = land("loam.paint('snow', { material = 'snow', altitude = { 50, 60 } })");
    let (mut live, _) = settled(options(&file));
    let began = Instant::now();
    while live.status().warnings.is_empty() && began.elapsed() < PATIENCE {
        live.wait(Duration::from_millis(20));
    }
    assert!(live.status().warnings[0].message.contains("`land:snow` never matches"));
}

/// Hours of work: contours a metre apart, traced over a large reach, under the search for the start and every chunk.
const RUINOUS: &str =
    "for i = 1, 40 do loam.river('rills' .. i, { scale = 2, count = 32, width = 0.5, bank = 900 }) end
    loam.layer('sea bed', { height = -20 })
    loam.world { sea_level = 0 }";

#[test]
fn a_ruinous_save_is_taken_back_without_waiting_for_it() {
    let (_folder, file) = land(&plain(1));
    let (mut live, good) = settled(options(&file));
    live.arrive_on_every_load();
    for _ in 0..2 {
        fs::write(&file, RUINOUS).unwrap();
        until(&mut live, |_, change| matches!(change, Change::Loaded));
        fs::write(&file, plain(1)).unwrap();
        until(&mut live, |_, change| matches!(change, Change::Loaded));
        assert_eq!(settle(&mut live), good);
    }
}

#[test]
fn saves_that_overtake_each_other_settle_as_a_cold_start_does() {
    let text = |random: &mut fastrand::Rng| {
        let [height, width, spacing] = [(); 3].map(|()| random.u8(5..8));
        format!(
            "loam.layer('hills', {{ height = 9 + loam.noise2('hills', {{ scale = 60 }}) * {height} }})
             loam.layer('mounds', {{ height = loam.sites('mounds', {{ spacing = {spacing} }}).distance:below(3, 2) }})
             loam.path('lanes', {{ scale = 50, width = {width} }})"
        )
    };
    for (seed, budget) in [(1, crate::region::Store::BUDGET), (2, 1 << 20)] {
        let mut random = fastrand::Rng::with_seed(seed);
        let (_folder, file) = land(&text(&mut random));
        let (mut live, _) = settled(options(&file));
        live.reload(|request| request.store = Arc::new(crate::region::Store::with_budget(budget)));
        for _ in 0..30 {
            fs::write(&file, text(&mut random)).unwrap();
            std::thread::sleep(Duration::from_millis(random.u64(..40)));
        }
        fs::write(&file, text(&mut random) + " loam.field('last', 1)").unwrap();
        until(&mut live, |live, _| {
            live.status().terrain.as_ref().is_some_and(|it| it.blueprint().field("last").is_ok())
        });
        // The stream may yet tell of a load that had settled just before.
        let (_, cold) = settled(options(&file));
        until(&mut live, |_, change| matches!(change, Change::Settled(totals) if *totals == cold));
    }
}

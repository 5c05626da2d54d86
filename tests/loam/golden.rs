//! A seed keeps its world: `tests/golden` holds copies of the shipped mods, and the hashes that they must keep.
//!
//! The copies never change. A hash here changes only to correct a wrong result; `LOAM_BLESS=1` writes them again.

use crate::harness::{Sandbox, repository};
use std::fmt::Write;

/// Near the origin, and 10,000 km out.
const AREAS: [&str; 2] = ["-48,-48,48,48", "9999968,-10000000,10000032,-9999936"];

/// Each of these areas has a river in it.
const ERODED: [(&str, u64, &str); 3] = [
    ("highlands", 1, "11240,10890,11304,10954"),
    ("highlands", 77, "9999568,-10000192,9999632,-10000128"),
    ("eroded-globe.lua", 1, "30.2,42,31.2,43"),
];

fn assert_pinned(name: &str, found: &str) {
    let path = repository().join("tests/golden").join(name);
    if std::env::var_os("LOAM_BLESS").is_some() {
        std::fs::write(&path, found).unwrap();
    }
    assert_eq!(found, std::fs::read_to_string(path).unwrap().replace('\r', ""));
}

fn hashes(sandbox: &Sandbox, mod_name: &str, flags: &str) -> String {
    let mut command = sandbox.command(&format!("hash {flags}"));
    command.arg(repository().join("tests/golden").join(mod_name));
    sandbox.spawn_command(command).finish().ok()
}

#[test]
fn each_shipped_world_keeps_its_hashes() {
    let sandbox = Sandbox::new();
    let mut found = String::new();
    for world in ["autumn", "canyons", "caverns", "meadows", "planet", "skylands", "volcanoes"] {
        let areas = if world == "planet" { ["-6,-6,6,6", "84,150,90,210"] } else { AREAS };
        for (seed, area) in [1, 77].into_iter().zip(areas) {
            let flags = format!("--seed {seed} --area {area}");
            writeln!(found, "{world} {flags}\n{}", hashes(&sandbox, world, &flags)).unwrap();
        }
    }
    assert_pinned("worlds.txt", &found);
}

#[test]
fn eroded_land_keeps_its_hashes_in_any_order_on_any_threads_and_at_any_simd_level() {
    let run = |sandbox: Sandbox, how: &str| {
        let mut found = String::new();
        for (world, seed, area) in ERODED {
            let flags = format!("--seed {seed} --area {area}");
            writeln!(found, "{world} {flags}\n{}", hashes(&sandbox, world, &format!("{flags} {how}"))).unwrap();
        }
        found
    };
    let found = run(Sandbox::new(), "");
    assert_pinned("eroded.txt", &found);
    assert_eq!(run(Sandbox::new().with_variable("LOAM_SIMD", "scalar"), "--order shuffle --threads 3"), found);
}

#[test]
fn each_kind_of_noise_keeps_its_hashes_at_any_simd_level() {
    let run = |sandbox: Sandbox| {
        let mut found = String::new();
        for kind in ["simplex", "perlin", "value", "distance", "edge", "cell"] {
            for area in ["-16,-32,-16,16,32,16", "10000000,-32,0,10000032,32,32"] {
                let flags = format!("--set kind={kind} --area {area}");
                writeln!(found, "{flags}\n{}", hashes(&sandbox, "noises.lua", &flags)).unwrap();
            }
        }
        found
    };
    let found = run(Sandbox::new());
    assert_pinned("noises.txt", &found);
    assert_eq!(run(Sandbox::new().with_variable("LOAM_SIMD", "scalar")), found);
}

#[test]
fn places_keep_their_hashes_in_any_order_and_on_any_threads_though_a_plan_counts_its_calls() {
    let run = |how: &str| {
        let sandbox = Sandbox::new();
        let of = |flags| format!("{flags}\n{}\n", hashes(&sandbox, "places.lua", &format!("{flags} {how}")));
        ["--area 5000,4000,5320,4320", "--set round=true --area 10,20,40,50"].map(of).concat()
    };
    let found = run("--threads 1");
    assert_pinned("places.txt", &found);
    assert_eq!(run("--order shuffle --threads 3"), found);
}

/// Both the copies and the mods as they are shipped.
#[test]
fn the_villages_and_the_creatures_of_the_shipped_worlds_are_kept() {
    let run = |folder: &str| {
        let sandbox = Sandbox::new();
        let of = |arguments: &str, mods: &[&str]| {
            let mut command = sandbox.command(arguments);
            command.args(mods.iter().map(|name| repository().join(folder).join(name)));
            format!("{} {arguments}\n{}\n", mods.join(" "), sandbox.spawn_command(command).finish().ok())
        };
        sandbox.write("creatures.lua", include_str!("../golden/creatures.script.lua"));
        [
            of("hash --area 3450,1075,3498,1123", &["highlands"]),
            of("hash --area -71,-468,-23,-420", &["meadows", "settled"]),
            of("run creatures.lua", &["highlands"]),
        ]
        .concat()
    };
    let found = run("tests/golden");
    assert_pinned("lived-in.txt", &found);
    assert_eq!(run("mods"), found);
}

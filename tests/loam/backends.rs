//! `--backend`, from the outside.

use crate::harness::Sandbox;

const LUMPS: &str = "loam.layer('lumps', { density = 9 + loam.noise3('lumps', { scale = 20 }) * 5 })";
const BENCH: &str = "bench land.lua --area 0,0,0,32,32,32 --json --backend";

#[test]
#[ignore = "needs a graphics adapter"]
fn bench_names_the_adapter_and_makes_what_the_cpu_does() {
    let sandbox = Sandbox::new();
    sandbox.write("land.lua", LUMPS);
    let [gpu, cpu] = ["gpu", "cpu"].map(|backend| sandbox.loam(&format!("{BENCH} {backend}")).json());
    assert!(gpu["backend"].as_str().unwrap().starts_with("gpu (") && cpu["backend"] == "cpu");
    let [made, expected] = [gpu, cpu].map(|figures| figures["triangles"].as_u64().unwrap());
    assert!(expected > 2000 && made.abs_diff(expected) < 10, "{made} against {expected}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_world_that_the_gpu_cannot_take_is_drawn_with_one_warning() {
    let sandbox = Sandbox::new();
    let sites = "local sites = loam.sites('sites', { spacing = 40 })";
    sandbox.write(
        "land.lua",
        format!("{sites} loam.layer('f', {{ density = sites.distance:warp {{ x = loam.y }} / 4 }})"),
    );
    let ran = sandbox.loam("render land.lua -o view.png --size 32x18 --view 20 --quality low --backend gpu");
    assert_eq!((ran.status, ran.stderr.matches("generated on the CPU").count()), (Some(0), 1), "{}", ran.stderr);
    assert_eq!(sandbox.loam(&format!("{BENCH} gpu")).json()["backend"], "cpu");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn opening_an_adapter_with_no_desktop_prints_no_error() {
    let sandbox = Sandbox::new();
    sandbox.write("land.lua", LUMPS);
    let mut command = sandbox.command("render land.lua -o view.png --size 32x18 --view 20 --quality low");
    command.env_remove("XDG_RUNTIME_DIR");
    let ran = sandbox.spawn_command(command).finish();
    assert!(ran.status == Some(0) && !ran.stderr.contains("error"), "{}", ran.stderr);
}

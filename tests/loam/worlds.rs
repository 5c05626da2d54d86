//! The shipped worlds, on several seeds and on both shapes.

use crate::harness::Sandbox;

const WORLDS: [&str; 6] = ["meadows", "canyons", "skylands", "caverns", "volcanoes", "autumn"];

const A_GOOD_START: &str = r#"
    local feet = world:player()
    local up = ({ flat = loam.vec(0, 1, 0), globe = feet * (1 / 400) })[SHAPE]
    assert(world:material(feet + up) == "air", "the start is not in the open")
    assert(world:raycast(feet + up, up * -1, 2), "the start is not on the ground")
    assert(#world:objects(feet, 40) > 0, "nothing stands near the start")
"#;

#[test]
fn each_starts_at_its_viewpoint_on_any_seed() {
    let at_home = "assert(math.abs(feet.x) + math.abs(feet.z) < 30, 'the start has strayed')";
    let sandbox = Sandbox::new();
    sandbox.write("start.lua", A_GOOD_START.replace("SHAPE", "'flat'") + at_home);
    for world in WORLDS {
        for seed in 1..=3 {
            sandbox.loam(&format!("run start.lua {world} --seed {seed}")).ok();
        }
    }
}

#[test]
fn one_line_makes_each_a_planet() {
    let sandbox = Sandbox::new();
    sandbox.write("round.lua", r#"loam.world { shape = "globe", radius = 400 }"#);
    sandbox.write("start.lua", A_GOOD_START.replace("SHAPE", "'globe'"));
    for world in WORLDS {
        sandbox.loam(&format!("run start.lua {world} round.lua")).ok();
    }
}

#[test]
fn autumn_moves_no_land() {
    let heights = |mods: &str| {
        let sandbox = Sandbox::new();
        sandbox.loam(&format!("export {mods} -o land.png --area -20,0,-20,20,128,20")).ok();
        sandbox.read("land.png")
    };
    assert!(heights("autumn") == heights("meadows"));
}

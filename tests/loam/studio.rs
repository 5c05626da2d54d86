//! The commands that explain a world.

use crate::harness::Sandbox;
use serde_json::Value;

#[test]
fn the_probes_contributions_add_up_to_what_a_script_samples() {
    let sandbox = Sandbox::with_isles();
    sandbox.write(
        "sample.lua",
        "for _, name in ipairs { 'ground', 'density' } do print(world:sample(name, { -7, -20, 3 })) end",
    );
    let probe = sandbox.loam("probe isles.lua --at -7,-20,3 --json").json();
    for (name, sampled) in ["ground", "density"].into_iter().zip(sandbox.loam("run sample.lua isles.lua").ok().lines())
    {
        let terms = probe[format!("{name}_terms")].as_array().unwrap();
        let sum: f64 = terms.iter().map(|term| term["added"].as_f64().unwrap()).sum();
        assert!((sum - sampled.parse::<f64>().unwrap()).abs() < 1e-3, "{sum} for {sampled}");
    }
    let crags = &probe["density_terms"][1];
    assert_eq!(
        [&crags["name"], &crags["file"], &crags["line"]],
        [&Value::from("isles:crags"), &"isles.lua".into(), &7.into()]
    );

    let text = sandbox.loam("probe isles.lua --at -7,-20,3").ok();
    assert!(
        text.starts_with("isles:rock at -7,-20,3\n") && text.contains("isles:turf  isles.lua:8  misses on `depth`"),
        "{text}"
    );
    sandbox.loam("probe isles.lua").fails(2, &["--at"]);
}

#[test]
fn the_probe_answers_far_outside_the_world_and_in_an_empty_one() {
    let sandbox = Sandbox::with_isles();
    sandbox
        .write("void.lua", "loam.world { ground = false }")
        .write("ball.lua", "loam.world { shape = 'globe', radius = 50 }");
    for (arguments, material) in [
        ("isles.lua --at 1e9,1e9,-1e9", "air"),
        ("isles.lua --at 0,-1e9,0", "isles:rock"),
        ("void.lua --at 0,0,0", "air"),
        ("ball.lua --at 90,0,1e9", "air"),
    ] {
        assert_eq!(sandbox.loam(&format!("probe {arguments} --json")).json()["material"], material, "{arguments}");
    }
}

#[test]
fn the_profile_charges_layers_and_scatter_to_their_lines() {
    let profile = Sandbox::with_isles().loam("profile isles.lua --json").json();
    let lines: Vec<_> = profile["lines"].as_array().unwrap().iter().map(|cost| cost["line"].as_u64()).collect();
    assert!([None, Some(6), Some(7), Some(10)].iter().all(|line| lines.contains(line)), "{profile}");
}

#[test]
fn a_heightmap_survives_a_round_trip() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "out.lua",
        "loam.layer('land', { height = loam.noise2('land', { scale = 30, octaves = 3 }) * 25 + loam.x / 9 })",
    );
    sandbox.write(
        "in.lua",
        "loam.layer('land', { height = loam.image { file = 'out.png', size = 80, range = { -40, 40 } } })",
    );
    let [out, back] = ["out", "in"].map(|name| {
        sandbox.loam(&format!("export {name}.lua -o {name}.png --area -40,-40,-24,40,40,24")).ok();
        let greys = sandbox.picture(&format!("{name}.png")).bytes;
        greys.as_chunks().0.iter().map(|&grey| u16::from_be_bytes(grey)).collect::<Vec<_>>()
    });
    assert!(out.len() == 81 * 49 && out.iter().max().unwrap() - out.iter().min().unwrap() > 20_000);
    assert!(out == back);
}

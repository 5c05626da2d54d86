//! The tools that explain a world, and the studio in a real window.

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

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Xvfb, xdotool and an adapter"]
fn in_a_real_window_a_shipped_mod_is_copied_out_edited_and_saved() {
    use crate::harness::eventually;
    let display = crate::display::Display::new();
    let sandbox = Sandbox::new();
    let mut game = display.play(&sandbox, "meadows --at 0,303,0 --look 0,290,-2");
    display.window("windowsize --sync %1 640 480");
    game.event("settled");
    display.xdotool("key F2");
    let shows = |what, [x, y]: [usize; 2], holds: fn([u8; 3]) -> bool| {
        eventually(what, || holds(display.pixel(x, y)).then_some(()))
    };
    let is_button = |color| color == [0x48, 0x62, 0x2c];
    shows("the offer of a copy", [255, 65], is_button);
    display.xdotool("mousemove 255 65 click 1");
    // Beside the pointer, which the server draws into the screen.
    shows("the copy", [247, 65], |[_, green, _]| green < 0x28);

    let rest = "loam.material('a',{color='#e01010'})loam.layer('a',{height=h})";
    let saves = |height: &str| {
        display.xdotool("key ctrl+s");
        let text = format!("h=\n{height}\n{rest}");
        eventually("the save", || (sandbox.read("mods/meadows/init.lua") == text.as_bytes()).then_some(()));
    };
    for keys in
        ["mousemove 20 400 click 1 key ctrl+a type h=", "key Return type 200", &format!("key Return type {rest}")]
    {
        display.xdotool(keys);
    }
    saves("200");

    display.xdotool("mousemove 66 75 mousedown 1 sleep 1 mousemove 100 75 mousemove 138 75");
    shows("the land, dragged up into view", [480, 300], |[red, green, _]| green < red / 2);
    display.xdotool("mouseup 1");
    saves("296");
}

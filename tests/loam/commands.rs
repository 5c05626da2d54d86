//! The flags and conventions that commands share, and `check`, `run`, `hash`, `bench` and `map`.

use crate::harness::Sandbox;
use serde_json::Value;

const HASH: &str = "hash isles.lua --area -40,-24,40,24";

#[test]
fn wrong_usage_is_status_2_and_says_what_is_wanted() {
    let sandbox = Sandbox::with_isles();
    sandbox.write("globe.lua", "loam.world { shape = 'globe', radius = 3000 }");
    for (arguments, phrase) in [
        ("rendr", "loam render"),
        ("hash --sead 1", "--seed"),
        ("hash --seed 1.5", "--seed"),
        ("hash --threads 0", "1..=1024"),
        ("hash --set relief", "name=value"),
        ("hash --area 1,2,3", "6 numbers"),
        ("hash --area 0,0,0,9", "empty"),
        ("hash --area 0,0,nan,9", "not a number"),
        ("hash --area 0,0,1e12,9", "limit"),
        ("hash isles.lua --area -1e6,-1e6,1e6,1e6", "limit"),
        ("hash globe.lua", "--area"),
        ("map globe.lua -o map.png --area 0,0,91,10", "-90 to 90"),
        ("map -o map.png --size 99999x1", "8192"),
        ("map isles.lua -o isles.lua", ".png"),
        ("render -o view.jpg", ".png"),
        ("render -o view.png --view 1e9", "32768"),
        ("render -o view.png --at 1,2", "3 numbers"),
        ("export isles.lua -o land.obj", ".glb"),
        ("export isles.lua -o land.glb --simplify 2", "up to 1"),
        ("export isles.lua -o land.png --area 0,0,40000,1", "limit"),
        ("export globe.lua -o land.glb --from 95,0,10", "-90 to 90"),
    ] {
        assert_eq!(sandbox.loam(arguments).fails(2, &[phrase]).stdout, "");
    }
    assert_eq!(sandbox.listing(), ["globe.lua", "isles.lua"]);
    sandbox.with_variable("LOAM_SIMD", "mmx").loam(HASH).fails(2, &["scalar"]);
}

#[test]
fn a_fault_in_a_mod_is_status_1_with_its_line_and_fix() {
    let sandbox = Sandbox::new().without_adapter();
    sandbox.write("bad.lua", "-- a slip\nloam.layer('land', { hieght = 3 })\n").write("script.lua", "");
    for command in ["check", "hash", "bench", "map -o map.png", "export -o land.glb", "run script.lua", "play"] {
        let ran = sandbox.loam(&format!("{command} bad.lua")).fails(1, &["bad.lua:2", "hieght = 3", "`height`"]);
        assert_eq!(ran.stdout, "");
    }
    assert_eq!(sandbox.listing(), ["bad.lua", "script.lua"]);
    sandbox.loam("check absent.lua").fails(1, &["absent.lua"]);

    let findings: Value = serde_json::from_str(&sandbox.loam("check bad.lua --json").fails(1, &[]).stdout).unwrap();
    assert_eq!((&findings["ok"], &findings["errors"][0]["line"]), (&false.into(), &2.into()));
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let sandbox = Sandbox::with_isles();
    sandbox.loam("map isles.lua -o nowhere/map.png --watch").fails(1, &["nowhere/map.png"]);
    sandbox.loam("export isles.lua -o nowhere/land.glb").fails(1, &["nowhere/land.glb"]);
    sandbox.write("taken.png/file", "").loam("map isles.lua -o taken.png").fails(1, &["taken.png"]);
}

#[test]
fn the_gpu_back_end_with_no_adapter_is_an_error() {
    let sandbox = Sandbox::with_isles().without_adapter();
    sandbox.loam(&format!("{HASH} --backend gpu")).fails(1, &["adapter"]);
    sandbox.loam("render isles.lua -o view.png").fails(1, &["adapter"]);
    sandbox.loam(&format!("{HASH} --backend auto")).ok();
}

#[test]
fn a_mods_text_cannot_drive_the_terminal_or_break_json() {
    let sandbox = Sandbox::new();
    sandbox.write("loud.lua", r#"print("\27[2J\u{9b}\"") error("\27]0;title\7\u{9b}\"")"#);
    for arguments in ["check loud.lua", "check loud.lua --json", "hash loud.lua"] {
        let ran = sandbox.loam(arguments).fails(1, &[]);
        assert!(!(ran.stdout.clone() + &ran.stderr).contains(['\x1b', '\x07', '\u{9b}']), "{ran:?}");
        assert!(ran.stdout.is_empty() || serde_json::from_str::<Value>(&ran.stdout).is_ok());
    }
}

#[test]
fn a_refused_argument_cannot_drive_the_terminal() {
    let ran = Sandbox::new().loam("check --\u{9b}2J\u{202e}.lua").fails(2, &["unexpected argument"]);
    assert!(!ran.stderr.contains(['\u{9b}', '\u{202e}']), "{ran:?}");
}

#[test]
fn a_script_prints_to_standard_output() {
    let sandbox = Sandbox::new();
    sandbox.write("plain.lua", "print('loading') loam.layer('plain', { height = loam.setting('h', { default = 3 }) })");
    sandbox.write("script.lua", "print(('%.1f'):format(world:surface(5, -5).altitude))");
    assert_eq!(sandbox.loam("run script.lua plain.lua --set h=-7.5").ok(), "-7.5\n");
    assert_eq!(sandbox.loam("run script.lua plain.lua --set plain:h=1 --set h=2").ok(), "2.0\n");
    sandbox.loam("run script.lua plain.lua --set g=1").fails(1, &["`g`"]);
    sandbox.write("script.lua", "\nworld:surface()").loam("run script.lua plain.lua").fails(1, &["script.lua:2"]);
}

#[test]
fn any_order_thread_count_and_simd_level_give_the_same_hashes() {
    let sandbox = Sandbox::with_isles();
    let first = sandbox.loam(HASH).ok();
    let names: Vec<_> = first.lines().map(|line| line.split_once(' ').unwrap().0).collect();
    assert_eq!(names, ["voxels", "mesh", "objects"]);
    for flags in ["--order reverse --threads 1", "--order shuffle --threads 5", "--seed 1 --set relief=12"] {
        assert_eq!(sandbox.loam(&format!("{HASH} {flags}")).ok(), first, "{flags}");
    }
    for flags in ["--seed 2", "--set relief=13"] {
        let other = sandbox.loam(&format!("{HASH} {flags}")).ok();
        assert!(first.lines().zip(other.lines()).all(|(a, b)| a != b), "{flags}");
    }
    assert_eq!(sandbox.with_variable("LOAM_SIMD", "scalar").loam(HASH).ok(), first);
}

#[test]
fn the_mesh_and_object_hashes_of_two_halves_add_up_to_the_whole() {
    let sandbox = Sandbox::with_isles();
    let hashes = |area: &str| -> Vec<_> {
        let text = sandbox.loam(&format!("hash isles.lua --area {area}")).ok();
        text.lines().skip(1).map(|line| u128::from_str_radix(line.split_once(' ').unwrap().1, 16).unwrap()).collect()
    };
    let sums: Vec<_> = hashes("-30,0,7,40").iter().zip(hashes("7,0,30,40")).map(|(a, b)| a.wrapping_add(b)).collect();
    assert_eq!(sums, hashes("-30,0,30,40"));
}

#[test]
fn bench_counts_what_it_made() {
    let sandbox = Sandbox::new().with_variable("LOAM_SIMD", "scalar");
    sandbox.write("plain.lua", "loam.layer('plain', { height = 0.5 })");
    let figures = sandbox.loam("bench plain.lua --area -10,-8,0,40,8,20 --threads 3 --json").json();
    assert_eq!(["triangles", "voxels", "threads"].map(|key| figures[key].as_u64()), [2000, 16_000, 3].map(Some));
    assert_eq!(["simd", "backend"].map(|key| figures[key].as_str()), ["scalar", "cpu"].map(Some));
    assert!(figures["seconds"].as_f64() > Some(0.0) && figures["voxel_bytes"].as_u64() > Some(0));
}

#[test]
fn maps_have_the_size_and_field_asked_for() {
    let sandbox = Sandbox::with_isles();
    sandbox.loam("map isles.lua -o wide.png --area -512,0,512,16").ok();
    assert_eq!(sandbox.picture("wide.png").size, [1024, 16]);
    let range = sandbox.loam("map isles.lua -o land.png --size 30x20 --field land").ok();
    assert!(range.starts_with("range -0."), "{range}");
    assert_eq!(sandbox.picture("land.png").size, [30, 20]);
    sandbox.write("plain.lua", "loam.layer('plain', { height = 3 })");
    assert_eq!(sandbox.loam("map plain.lua -o cut.png --size 4 --field density --altitude -2").ok(), "range 5 5\n");
    sandbox.loam("map isles.lua -o land.png --field lnad").fails(1, &["`lnad`", "land`"]);
}

#[test]
fn a_globes_map_is_equirectangular() {
    let sandbox = Sandbox::new();
    sandbox.write("globe.lua", "loam.world { shape = 'globe', radius = 6371000 } loam.field('up', loam.latitude) loam.field('east', loam.longitude)");
    let brightness = |field: &str| -> Vec<u32> {
        sandbox.loam(&format!("map globe.lua -o map.png --size 4x2 --field {field}")).ok();
        sandbox.picture("map.png").bytes.chunks(3).map(|pixel| pixel[1].into()).collect()
    };
    let up = brightness("up");
    let east = brightness("east");
    assert!((0..4).all(|column| up[column] > up[column + 4]));
    assert!(east[..4].is_sorted() && east[0] < east[3] && east[..4] == east[4..]);
}

#[test]
fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Sandbox::new().loam(&format!("completions {shell}")).ok();
        assert!(script.contains("export") && script.contains("simplify"), "{shell}");
    }
}

#[test]
fn the_manual_that_an_error_points_at_can_be_read_anywhere() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.lua", "loam.quux()");
    sandbox.loam("check bad.lua").fails(1, &["`loam help reference`"]);
    assert!(sandbox.loam("help reference").ok().starts_with("# Lua reference"));

    let river = sandbox.loam("help river").ok();
    assert!(river.starts_with("### `loam.river(") && river.contains("`width`") && !river.contains("### `loam.path"));
    assert_eq!(sandbox.loam("help render").ok(), sandbox.loam("render --help").ok());
    assert!(sandbox.loam("help").ok().contains("tutorial, reference"));
    sandbox.loam("help tutoral").fails(2, &["did you mean `tutorial`"]);
}

#[test]
fn a_tilde_counts_from_the_ground_in_each_command() {
    let sandbox = Sandbox::new();
    sandbox.write("high.lua", "loam.layer('land', { height = 100 })");
    assert_eq!(sandbox.loam("probe high.lua --at 5,~30,7 --json").json()["at"], serde_json::json!([5.0, 130.0, 7.0]));
    assert!(sandbox.loam("probe high.lua --at 5,~-1,7").ok().contains(" at 5,99,7"));
    sandbox.loam("export high.lua -o relative.glb --from 0,~30,0 --view 64").ok();
    sandbox.loam("export high.lua -o absolute.glb --from 0,130,0 --view 64").ok();
    assert!(sandbox.read("relative.glb") == sandbox.read("absolute.glb"));
    sandbox.loam("probe high.lua --at ~5,30,7").fails(2, &["--at", "X,~30,Z"]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn render_follows_the_start_and_its_heading_and_warns_of_a_buried_eye() {
    let sandbox = Sandbox::new();
    let land = "loam.layer('land', { height = 100 + (-20 - loam.x):max(0) })";
    sandbox.write("west.lua", format!("loam.world {{ spawn = {{ 8, 40 }}, facing = 90 }} {land}"));
    let render = |flags: &str| sandbox.loam(&format!("render west.lua --size 48x32 --view 100 {flags}"));
    assert!(!render("-o start.png").stderr.contains("inside the ground"));
    render("-o given.png --at 8,~1.62,40 --look -2,~0.62,40").ok();
    assert!(sandbox.read("start.png") == sandbox.read("given.png"));
    render("-o buried.png --at 0,50,0").fails(0, &["the eye is inside the ground", "~2"]);
}

use crate::lua::{Load, Request, load, shipped_mods};
use crate::terrain::{Terrain, tests::terrain};

const LAND: &str = "loam.layer('hills', { height = loam.noise2('hills', { scale = 200 }) * 30 })\n";

fn warnings(lua: &str) -> Vec<String> {
    terrain(&format!("{LAND}{lua}")).warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn each_kind_is_reported_at_its_line() {
    for (lua, expected) in [
        ("loam.paint('snow', { material = 'snow', altitude = { 100, 200 } })", "2: the paint `test:snow` never"),
        ("loam.paint('roof', { material = 'snow', surface = 'ceilings' })", "2: the paint `test:roof` never"),
        ("loam.scatter('lamps', { model = 'lantern', on = 'ice' })", "2: the scatter `test:lamps` never"),
        ("loam.layer('peak', { height = 3000 })", "2: the surface leaves the world's `altitude`"),
        ("loam.layer('pit', { height = -600 })", "2: the surface leaves the world's `altitude`"),
        ("loam.water('tarn', { level = 60, where = loam.x:above(0) })", "2: the lake `test:tarn` needs a dam"),
    ] {
        let warnings = warnings(lua);
        assert!(warnings.len() == 1 && warnings[0].contains(expected), "{lua}: {warnings:?}");
    }
}

#[test]
fn shipped_mods_have_none() {
    // By itself, `settled` has no land to stand on, and says so.
    let alone = shipped_mods().into_iter().filter(|name| *name != "settled").map(|name| vec![name]);
    for names in alone.chain([vec!["meadows", "settled"], vec!["planet", "settled"]]) {
        let request = Request { mods: names.iter().map(Into::into).collect(), ..Request::default() };
        let Load { result, mut warnings, .. } = load(&request);
        warnings.extend(Terrain::new(result.unwrap().blueprint, Default::default()).warnings());
        assert_eq!(warnings, [], "{names:?}");
    }
}

#[test]
fn what_is_rare_deep_or_in_caves_is_found() {
    let lua = "
        loam.layer('caves', { carve = (loam.noise3('caves', { scale = 40 }) - 0.6) * 20 })
        loam.paint('peaks', { material = 'snow', altitude = { 24, 200 } })
        loam.paint('seam', { material = 'slate', depth = { 100, 110 } })
        loam.paint('roof', { material = 'ice', surface = 'ceilings' })
        loam.sites('camps', { spacing = 3000 })
        loam.scatter('lamps', { model = 'lantern', sites = 'camps', where = loam.get('near') })
        loam.field('near', loam.sites('camps2', { spacing = 50 }).distance:below(40))";
    assert_eq!(warnings(lua), [""; 0]);
}

const GLOBE: &str = "loam.world { shape = 'globe', radius = 6000 }";

/// Sets `mask` to something small, for the lines after it.
fn small_masks() -> Vec<(&'static str, String)> {
    let spot = "local values = {} for i = 1, 200 * 200 do values[i] = 0 end values[150 * 200 + 31] = 1
        local image = loam.image { width = 200, height = 200, values = values, size = SIZE }";
    let anywhere = [
        "local s = loam.sites('oases', { spacing = 2200, where = loam.noise2('n', { scale = 3000 }):above(0.3) })
         local mask = ((s.dx - 130) ^ 2 + s.dz ^ 2):sqrt():between(38, 42)",
        "local s = loam.sites('wells', { spacing = 1500 }) local mask = s.distance:below(3) * s.random:above(0.9)",
        "local mask = loam.path('road', { scale = 9000, width = 0.1 }):between(20, 20.05)",
        "local mask = require('loam.terrain').distance_to(3000, -4000):below(2)",
    ];
    let flat = [
        "local mask = require('loam.terrain').distance_to(53000, -81000):below(4, 2)",
        "local mask = loam.x:between(-400000, -399990) * loam.z:between(70000, 70010)",
        "local mask = (-require('loam.terrain').distance_to(30000, 30000) ^ 2 / 900):exp() - 0.2",
        "local mask = loam.river('river', { along = loam.z - 60000 + (loam.x / 300):sin() * 90 }):between(30, 33)",
        "local far = require('loam.terrain').distance_to(90000, 0):below(2000)
         local mask = loam.sites('camps', { spacing = 400, where = far }).distance:below(5)",
        "local mask = loam.noise2('continents', { scale = 400000 }):abs():above(0.5)",
        &format!("{} local mask = image:above(0.5)", spot.replace("SIZE", "60000")),
        &format!("{} local mask = image:warp {{ x = 25000 }}:above(0.5)", spot.replace("SIZE", "800")),
    ];
    let round = [
        "local mask = loam.latitude:between(51.47, 51.5) * loam.longitude:between(-120, -119.95)",
        &format!("{} local mask = image:above(0.97)", spot.replace(", size = SIZE", "")),
    ];
    let on = |shape, masks: &[&str]| masks.iter().map(|&mask| (shape, mask.to_owned())).collect::<Vec<_>>();
    [on("", &anywhere), on(GLOBE, &anywhere), on("", &flat), on(GLOBE, &round)].concat()
}

#[test]
fn what_matches_only_in_a_small_or_distant_place_is_found() {
    for (shape, mask) in small_masks() {
        let users = "loam.scatter('lamps', { model = 'lantern', spacing = 1, where = mask })
            loam.paint('frost', { material = 'snow', depth = { 0, 1 }, where = mask })";
        assert_eq!(warnings(&format!("{shape} {mask} {users}")), [""; 0], "{shape} {mask}");
    }
}

#[test]
fn what_stands_on_something_small_or_distant_is_found() {
    let far = "local far = require('loam.terrain').distance_to(-35000, 48000)";
    for lua in [
        "loam.biome('grove', { where = far:below(15) }) loam.scatter('it', { model = 'lantern', biome = 'grove' })
         loam.paint('it', { material = 'snow', biome = 'grove' })",
        "loam.paint('rink', { material = 'ice', where = far:below(6) }) loam.scatter('it', { model = 'lantern', on = 'ice' })",
        "loam.layer('basin', { reshape = function() return -1 end, where = far:below(20) })
         loam.water('pond', { level = 0, where = far:below(12) }) loam.scatter('it', { model = 'lantern', water = { 0.5, 2 } })",
        "loam.layer('peak', { height = (400 - far):max(0) }) loam.paint('it', { material = 'snow', altitude = { 300, 999 } })
         loam.scatter('it', { model = 'lantern', altitude = { 300, 310 } })",
        "loam.sites('camps', { spacing = 100, where = far:below(500) }) loam.scatter('it', { model = 'lantern', sites = 'camps' })",
        "loam.paint('it', { material = 'ice', where = (far ^ 2 + (loam.y + 300) ^ 2):sqrt():below(3) })",
        "loam.paint('it', { material = 'ice', depth = { 400, 400.2 }, where = far:below(30) })",
    ] {
        assert_eq!(warnings(&format!("{far} {lua}")), [""; 0], "{lua}");
    }
}

#[test]
fn what_misses_even_its_small_place_is_reported() {
    for (shape, mask) in small_masks() {
        let users = "loam.scatter('lamps', { model = 'lantern', where = mask, slope = { 80, 90 } })
            loam.paint('frost', { material = 'snow', where = mask, surface = 'ceilings' })";
        let found = warnings(&format!("{shape} {mask} {users}"));
        assert!(found.len() == 2 && found.iter().all(|it| it.contains("never matches")), "{mask}: {found:?}");
    }
}

const ROAD: &str = "loam.path('road', { along = loam.z, width = 5 })";

/// A deck 20 m long over a place on the x axis.
fn deck(x: f64) -> String {
    let over = "0.3 - (loam.altitude - loam.ground - 2):abs()";
    format!("loam.layer('deck', {{ fill = (10 - (loam.x - {x}):abs()):min(3 - loam.z:abs()):min({over}) }})")
}

#[test]
fn a_fill_that_a_ring_erases_is_reported_with_the_ring_and_the_fix() {
    let huts = "local s = loam.sites('huts', { spacing = 300 })
        loam.layer('deck', { fill = (4 - s.distance):min(loam.ground + 3 - loam.altitude) })";
    let span = "loam.layer('deck', { fill = (3 - (loam.x - 700):abs()):min(30 - loam.z:abs()):min(0.4 - (loam.y - 2):abs()) })";
    for lua in [
        format!("{ROAD} {}", deck(0.0)),
        format!("{ROAD} {}", deck(-73_000.0)),
        format!("{GLOBE} {ROAD} {}", deck(900.0)),
        format!("loam.path('road') {huts}"),
        format!("loam.river('road', {{ along = loam.z, level = 0 }}) loam.world {{ sea_level = 0 }} {span}"),
    ] {
        let found = terrain(&format!("{LAND}{lua}")).warnings();
        let [warning] = &found[..] else { panic!("{lua}: {found:?}") };
        assert!(warning.message.contains("`test:road` erases the fill `test:deck` at"), "{warning}");
        assert!(warning.fix.as_ref().unwrap().contains("`clearance = 0`") && warning.related[0].0.line == 2);
    }
}

#[test]
fn caves_ores_and_fills_that_lose_nothing_to_a_ring_are_not_reported() {
    for lua in [
        format!("{ROAD} loam.layer('caves', {{ carve = (loam.noise3('caves', {{ scale = 40 }}) - 0.2) * 20 }})"),
        format!("{ROAD} loam.layer('ore', {{ fill = loam.ground - 1 - loam.y, material = 'slate' }})"),
        format!("{} {}", ROAD.replace("width = 5", "clearance = 0"), deck(0.0)),
        format!("{} {}", ROAD.replace("loam.z", "loam.z - 20"), deck(0.0)),
        format!("{ROAD} {}", deck(0.0).replace("ground - 2", "ground - 12")),
    ] {
        assert_eq!(warnings(&lua), [""; 0], "{lua}");
    }
}

#[test]
fn each_warning_gives_the_line_that_silences_it_and_no_other() {
    let lua = format!(
        r#"{LAND} loam.noise2('a "quoted" \\ name')
        loam.paint('snow', {{ material = 'snow', surface = 'ceilings', altitude = {{ 900, 999 }} }})
        loam.model('oak', require('loam.trees').oak {{}}) loam.scatter('oaks', {{ model = 'oak', spacing = 0.2, on = 'ice' }})
        loam.layer('peak', {{ height = loam.x:above(5000) * 3000 }})
        loam.water('tarn', {{ level = 60, where = loam.z:above(900) }}) {ROAD} {}"#,
        deck(0.0)
    );
    let all = |lua: &str| {
        let Load { result, mut warnings, .. } = load(&Request::from_text(lua));
        warnings.extend(Terrain::new(result.unwrap().blueprint, Default::default()).warnings());
        warnings.into_iter().map(|warning| warning.fix.unwrap()).collect::<Vec<_>>()
    };
    let fixes = all(&lua);
    assert_eq!(fixes.len(), 7, "{fixes:#?}");
    for fix in &fixes {
        let line = fix.rsplit('`').nth(1).unwrap();
        let others: Vec<_> = fixes.iter().filter(|other| *other != fix).cloned().collect();
        assert_eq!(all(&format!("{line} {lua}")), others, "{line}");
    }
    assert_eq!(all(&format!("{lua} loam.silence('scatter', 'test:oaks')")).len(), 5);
}

#[test]
fn a_silence_that_could_silence_nothing_is_an_error() {
    for (arguments, expected) in [
        ("'paint', 'snov'", "there is no paint called `snov`"),
        ("'paint', 'snow', 'dam'", "must be `unmatched`"),
        (
            "'material', 'snow'",
            "must be `noise`, `layer`, `paint`, `water`, `model`, `scatter`, `structure`, `road`, `creature` or `image`",
        ),
    ] {
        let lua = format!("loam.paint('snow', {{ material = 'snow' }})\nloam.silence({arguments})");
        let report = load(&Request::from_text(&lua)).result.unwrap_err().to_string();
        assert!(report.starts_with("test.lua:2: ") && report.contains(expected), "{report}");
    }
}

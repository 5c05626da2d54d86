use super::*;
use crate::terrain::smooth::SURFACE;
use crate::terrain::tests::terrain;

const LAND: &str = r##"
    loam.world { sea_level = 0, altitude = { -40, 200 }, shape = SHAPE }
    loam.material("rock")
    local dry = loam.biome("dry", { where = loam.noise2("dry", { scale = 90 }):above(0, 0.3) })
    loam.layer("hills", { height = loam.noise2("hills", { scale = 80, octaves = 3 }) * 25 + 8 })
    loam.layer("mesas", { reshape = function(h) return h:terrace(6) end, where = dry })
    loam.layer("caves", { carve = (loam.noise3("caves", { scale = 30 }) - 0.3) * 20 })
    loam.layer("ore", { fill = (loam.noise3("ore", { scale = 20 }) - 0.6) * 9, material = "snow", where = loam.altitude:below(9) })
    loam.river("river", { scale = 200 })
    loam.path("trail", { scale = 150, material = "gravel" })
    loam.water("tarn", { level = 14, where = loam.noise2("tarn", { scale = 120 }):above(0.5) })
    loam.paint("soil", { material = "dirt", depth = { 0, 4 } })
    loam.paint("turf", { material = "grass", depth = { 0, 1 }, slope = { 0, 35 } })
    loam.paint("dunes", { material = "sand", depth = { 0, 2 }, biome = "dry" })
"##;

#[test]
fn contributions_add_up_and_the_winner_has_the_worlds_material() {
    for shape in ["'flat'", "'globe'"] {
        let terrain = terrain(&LAND.replace("SHAPE", shape));
        let mut random = fastrand::Rng::with_seed(3);
        let space = terrain.space();
        let mut winners = std::collections::BTreeSet::new();
        for round in 0..90 {
            let point = space.locate([random.f64() * 160.0 - 80.0, random.f64() * 300.0 - 150.0]);
            let hit = terrain.query().surface(point).unwrap();
            let rise = [0.0, random.f64() * -6.0 - 0.2, random.f64() * 90.0 - 60.0][round % 3];
            let at = terrain.query().inside(&hit) + space.up(hit.at) * rise;
            let probe = Probe::of(&terrain, at);
            let cell = terrain.cells().sample_point(at);
            let sum = |terms: &[Reading<f32>]| terms.iter().map(|term| term.value).sum::<f32>();
            let sampled = Tape::new(&terrain.blueprint.graph, &[terrain.blueprint.ground, terrain.blueprint.density])
                .sample_at(cell);
            assert_eq!(sampled, [probe.ground, probe.density]);
            assert!((sum(&probe.heights) - probe.ground).abs() < 0.01, "{probe:?}");
            assert!((sum(&probe.densities) - probe.density).abs() < 0.01, "{probe:?}");

            match if rise == 0.0 { Some(hit.material) } else { terrain.query().material(at) } {
                Some(material) => assert_eq!(probe.material, terrain.material_name(material), "{shape} {round}"),
                None => assert!(["air", "water"].contains(&&*probe.material) || probe.density > -SURFACE),
            }
            let painting = probe.painting.unwrap();
            let winner = painting.paints.iter().find(|paint| paint.value == Outcome::Won);
            assert_eq!(winner.is_none(), painting.otherwise.is_some());
            winners.extend(winner.map(|paint| format!("{} {}", paint.name, painting.material)));
        }
        assert_eq!(Vec::from_iter(winners), ["test:dunes base:sand", "test:soil base:dirt", "test:turf base:grass"]);
    }
}

#[test]
fn says_which_key_a_paint_or_a_scatter_misses_on() {
    let terrain = terrain(
        "loam.layer('ramp', { height = loam.x })
        loam.paint('turf', { material = 'grass', slope = { 0, 35 }, altitude = { -9, 9 } })
        loam.model('post', { parts = { { shape = 'box' } } })
        loam.scatter('posts', { model = 'post', slope = { 0, 10 } })",
    );
    let probe = Probe::of(&terrain, DVec3::new(2.0, 50.0, 0.0));
    let painting = probe.painting.unwrap();
    assert_eq!((&*probe.material, painting.altitude.round()), ("air", 2.0));
    assert_eq!(painting.paints[0].value.to_string(), "misses on `slope`");
    assert_eq!(probe.scatters[0].value, (false, "the slope is 45°, outside `slope` (0 to 10)".into()));
    assert_eq!(probe.scatters[0].place.as_ref().unwrap().to_string(), "test.lua:4");
}

#[test]
fn names_the_ring_whose_clearance_overrules_a_layer() {
    let terrain = terrain(
        "loam.path('road', { along = loam.z, width = 5 })
        loam.path('lane', { along = loam.x - 500 })
        loam.layer('deck', { fill = (10 - loam.x:abs()):min(2 - loam.y) })
        loam.layer('cellar', { carve = 1 - (loam.y + 2):abs() })",
    );
    let said = |y, z| {
        let readings = Probe::of(&terrain, DVec3::new(0.0, y, z)).clearances;
        readings
            .iter()
            .map(|it| format!("{} {}: {}", it.name, it.place.as_ref().unwrap(), it.value))
            .collect::<Vec<_>>()
    };
    assert_eq!(said(1.0, 0.0), ["test:road test.lua:1: its `clearance` of 8 m erases the ground of test:deck"]);
    assert_eq!(said(-2.0, 0.0), ["test:road test.lua:1: its `clearance` of 8 m closes the hollow of test:cellar"]);
    assert!(said(3.0, 0.0).is_empty() && said(1.0, 30.0).is_empty());
}

use crate::region::Product;
use crate::terrain::tests::terrain;
use crate::terrain::{Start, Terrain};
use glam::DVec3;

/// From west to east: a plain, a shelf 120 m up whose edge is at x = 0, a lake, and a range of mountains.
const VALLEY: &str = "
    local profile = loam.x:curve { { -900, 100 }, { 0, 120 }, { 250, 10 }, { 900, -9 }, { 1600, 9 }, { 4500, 900 } }
    loam.layer('land', { height = profile * (1 + loam.noise2('peaks', { scale = 900 }) * loam.x:above(2500, 999) / 4) })";

fn with_viewpoint(keys: &str, land: &str) -> Terrain {
    terrain(&format!("loam.world {{ viewpoint = true, sea_level = 0, {keys} }} {land}"))
}

/// The metres to the first ground that a level gaze from the start meets, if that is within 400 m.
fn gaze(terrain: &Terrain, Start { feet, yaw }: Start) -> Option<f64> {
    let space = terrain.space();
    let eye = feet + space.up(feet) * 1.7;
    terrain.query().raycast(eye, space.heading(eye, yaw.unwrap()), 400.0).map(|hit| hit.at.distance(eye))
}

#[test]
fn the_start_is_on_the_brow_and_faces_the_lake_and_the_mountains() {
    let Start { feet, yaw } = with_viewpoint("", VALLEY).query().start();
    assert!((-30.0..=0.0).contains(&feet.x) && feet.y > 115.0, "{feet}");
    assert!((-130.0..=-50.0).contains(&yaw.unwrap()), "{yaw:?}");
}

#[test]
fn hills_give_a_dry_level_open_start_on_each_seed_and_shape() {
    for (index, shape) in ["", "", "", "", "shape = 'globe', radius = 9000", "shape = 'globe'"].iter().enumerate() {
        let size = if index == 5 { 0.1 } else { 1.0 };
        let hills = format!("loam.noise2('hills{index}', {{ scale = 5000 * {size}, octaves = 5 }}) * 700 * {size}");
        let land = format!("loam.layer('hills', {{ height = {hills} }})");
        let terrain = with_viewpoint(shape, &land);
        let start = terrain.query().start();
        let hit = terrain.query().surface(terrain.space().point(start.feet)).unwrap();
        assert!(hit.at.distance(start.feet) < 0.01 && hit.altitude > 0.0 && hit.slope <= 20.0, "{index}: {hit:?}");
        assert_eq!(gaze(&terrain, start), None, "{index}");
        assert_eq!(with_viewpoint(shape, &land).query().start(), start);
    }
}

#[test]
fn no_tree_stands_close_in_front() {
    let woods = "
        loam.model('pole', { parts = { { shape = 'box', size = { 3, 24, 3 }, color = '#604020' } } })
        local thick = loam.noise2('woods', { scale = 150 }):above(-0.1)
        loam.scatter('woods', { model = 'pole', spacing = 7, where = thick })";
    let terrain = with_viewpoint("", &format!("{VALLEY} {woods}"));
    let Start { feet, yaw } = terrain.query().start();
    let ahead = terrain.space().heading(feet, yaw.unwrap());
    assert!(terrain.scatterer().objects(feet, 400.0).len() > 100);
    assert!(terrain.scatterer().objects(feet + ahead * 12.0, 6.0).is_empty());
}

#[test]
fn land_is_found_from_far_out_at_sea() {
    let coast = "loam.layer('coast', { height = ((loam.z - 30000) * 0.05):clamp(-40, 200) })";
    let feet = with_viewpoint("", coast).query().spawn();
    assert!(feet.z > 30_000.0 && feet.y > 0.0, "{feet}");
}

#[test]
fn worlds_with_no_view_still_have_a_start() {
    let level = |height: i32| with_viewpoint("", &format!("loam.layer('a', {{ height = {height} }})")).query().start();
    assert!(level(5).feet.y == 5.0 && level(5).feet.length() < 100.0);
    assert_eq!(level(-9), Start { feet: DVec3::ZERO, yaw: None });
    assert_eq!(with_viewpoint("ground = false", "").query().start().yaw, None);
    let cliff = with_viewpoint("", "loam.layer('cliff', { height = loam.x * 1e20 })");
    assert!(cliff.query().spawn().is_finite());
}

#[test]
fn a_given_spawn_or_facing_is_kept_and_the_other_is_found() {
    let Start { feet, yaw } = with_viewpoint("spawn = { -5, 70 }", VALLEY).query().start();
    assert!(feet.x == -5.0 && (-130.0..=-50.0).contains(&yaw.unwrap()), "{feet} {yaw:?}");
    // The only drop to the west is from the mountains' flank.
    let Start { feet, yaw } = with_viewpoint("facing = 90", VALLEY).query().start();
    assert!(feet.x > 1600.0 && yaw == Some(90.0), "{feet} {yaw:?}");
}

#[test]
fn after_a_save_the_start_follows_the_ground_with_no_search() {
    let first = with_viewpoint("", VALLEY).query().start();
    let raised = with_viewpoint("", &format!("{VALLEY} loam.layer('more', {{ height = 30 }})"));
    let next = raised.query().start_after(first);
    assert!(next.yaw == first.yaw && next.feet.abs_diff_eq(first.feet + DVec3::Y * 30.0, 0.01), "{next:?}");
    assert_eq!(raised.store().computed(Product::Vantages), 0);
}

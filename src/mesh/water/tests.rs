use super::water;
use crate::edit::{Brush, Edit, History, Shape};
use crate::grid::{ChunkKey, Space};
use crate::mesh::tests::Welded;
use crate::terrain::{Terrain, tests::terrain};
use glam::{DVec3, IVec3, Vec3Swizzles};

/// A plain at 6 m with a round hollow, which is 12 m wide at sea level and 4 m deep.
const HOLLOW: &str = "local r = (loam.x^2 + loam.z^2):sqrt()
    loam.layer('hollow', { height = (r / 1.5 - 4):min(6) })";

/// The water in the 64 voxels each way round the origin.
pub(super) fn welded(terrain: &Terrain, level: u8) -> Welded {
    let mut welded = Welded::default();
    for key in (ChunkKey { level: level + 1, index: IVec3::ZERO }).children() {
        let key = ChunkKey { index: key.index - 1, ..key };
        welded.add(&water(terrain, key).0, key.origin().as_dvec3());
    }
    welded
}

/// Asserts that each open edge lies in the ground, or on the border of what was meshed.
pub(super) fn assert_held(terrain: &Terrain, welded: &Welded, level: u8) {
    assert!(!welded.0.is_empty());
    let step = f64::from(1 << level);
    for [from, to] in welded.open_edges() {
        let middle = from.midpoint(to);
        let density = f64::from(terrain.query().densities(&[middle])[0]);
        assert!(density > -0.3 * step || middle.abs().max_element() == 32.0 * step, "{from} to {to}: {density}");
    }
}

pub(super) fn is_top(triangle: &[DVec3; 3], level: f64) -> bool {
    triangle.iter().all(|corner| (corner.y - level).abs() < 1e-4)
}

fn level(terrain: &Terrain, x: f64) -> Option<f32> {
    terrain.query().water_level(Space::Flat.locate([x, 0.0]))
}

#[test]
fn a_sea_with_rivers_is_one_sheet_whose_edge_is_in_the_land_at_every_level() {
    for sea in [0.0, 3.3, -32.0] {
        let terrain = terrain(&format!(
            "loam.world {{ sea_level = {sea} }}
            loam.layer('hills', {{ height = loam.noise2('hills', {{ scale = 150 }}) * 15 + {sea} }})
            loam.river('river', {{ along = loam.x - loam.z * 0.3, width = 9 }})"
        ));
        for level in [1, 2, 4] {
            let welded = welded(&terrain, level);
            assert_held(&terrain, &welded, level);
            assert!(welded.0.iter().all(|it| is_top(it, sea) && (it[1] - it[0]).cross(it[2] - it[0]).y > 0.0));
        }
    }
}

#[test]
fn open_water_is_covered_once() {
    let terrain = terrain("loam.world { sea_level = 0 } loam.layer('deep', { height = -100 })");
    let area: f64 = welded(&terrain, 0).0.iter().map(|&[a, b, c]| (b - a).cross(c - a).y / 2.0).sum();
    assert_eq!(area, 64.0 * 64.0);
    assert!(terrain.generator().may_have_surface(ChunkKey { level: 0, index: IVec3::NEG_Y }));
}

#[test]
fn land_at_sea_level_is_dry() {
    let terrain = terrain("loam.world { sea_level = 0 }");
    assert!(welded(&terrain, 0).0.is_empty());
    assert_eq!(level(&terrain, 0.0), None);
}

#[test]
fn vertices_carry_the_depth() {
    let terrain = terrain(&format!("loam.world {{ sea_level = 0 }} {HOLLOW}"));
    let (mesh, _) = water(&terrain, ChunkKey { level: 0, index: IVec3::NEG_Y });
    let depth = |x| mesh.vertices.iter().find(|it| it.position.to_array() == [x, 32.0, 0.0]).unwrap().normal[3];
    assert_eq!([0.0, 3.0, 6.0].map(depth), [16, 8, 0]);
}

#[test]
fn a_lake_and_a_raised_river_are_held_by_their_banks() {
    let waters = [
        "loam.water('lake', { level = 4.3, where = (loam.x^2 + loam.z^2):sqrt():below(17) })",
        "loam.river('river', { along = loam.x - loam.z * 0.3, width = 9, level = 4.3 })",
    ];
    for water in waters {
        let terrain = terrain(&format!("loam.world {{ sea_level = -1 }} {water}"));
        let welded = welded(&terrain, 0);
        assert_held(&terrain, &welded, 0);
        assert!(welded.0.iter().all(|triangle| is_top(triangle, 4.3)));
        assert_eq!([0.0, 30.0].map(|x| level(&terrain, x)), [Some(4.3), None]);
    }
}

#[test]
fn a_cave_under_the_shore_stays_dry_behind_the_waters_face() {
    let tunnel = "loam.layer('tunnel', { carve = 2.5 - ((loam.y + 2)^2 + loam.z^2):sqrt() })";
    let terrain = terrain(&format!("loam.world {{ sea_level = 0 }} {HOLLOW} {tunnel}"));
    let welded = welded(&terrain, 0);
    assert_held(&terrain, &welded, 0);
    assert!(welded.0.iter().any(|triangle| !is_top(triangle, 0.0)));
    assert_eq!([1.0, 12.0].map(|x| terrain.query().water_at(DVec3::new(x, -2.0, 0.0)).is_some()), [true, false]);
}

#[test]
fn a_dig_at_the_shore_shows_the_waters_face() {
    let whole = terrain(&format!("loam.world {{ sea_level = 0 }} {HOLLOW}"));
    let mut history = History::default();
    history.push(Edit::Dig(Brush::with_radius(Shape::Sphere, DVec3::X * 6.0, 3.0).unwrap())).unwrap();
    let dug = whole.with_edits(history.edits().clone());
    assert_held(&dug, &welded(&dug, 0), 0);
    assert_eq!([&whole, &dug].map(|terrain| welded(terrain, 0).0.iter().all(|it| is_top(it, 0.0))), [true, false]);
}

#[test]
fn lava_floods_a_cave_from_its_bottom_to_its_level_and_is_closed() {
    let terrain = terrain(
        "loam.material('rock', { color = '#888' })
        loam.material('lava', { color = '#f40', glow = 1 })
        loam.layer('plain', { height = 60 })
        loam.layer('hall', { carve = 28 - (loam.x^2 + loam.y^2 + loam.z^2):sqrt() })
        local disc = (loam.x^2 + loam.z^2):sqrt():below(9.5)
        loam.water('lava', { level = 5, bottom = -5, where = disc, material = 'lava' })",
    );
    let welded = welded(&terrain, 0);
    assert!(welded.open_edges().is_empty());
    assert!((welded.volume() / (std::f64::consts::PI * 10.5 * 10.5 * 10.125) - 1.0).abs() < 0.03);
    assert!(water(&terrain, ChunkKey { level: 0, index: IVec3::ZERO }).0.vertices[0].color == [0xff, 0x44, 0, 255]);
    assert_eq!([-6.0, 0.0, 6.0].map(|y| terrain.query().water_at(DVec3::Y * y).is_some()), [false, true, false]);
    assert_eq!([0.0, 15.0].map(|x| level(&terrain, x)), [Some(5.0), None]);
}

#[test]
fn a_cave_lake_is_nowhere_where_there_is_no_cave() {
    let terrain = terrain("loam.layer('plain', { height = 20 }) loam.water('lake', { level = 5, bottom = -20 })");
    assert!(welded(&terrain, 0).0.is_empty());
    assert_eq!(level(&terrain, 0.0), None);
}

#[test]
fn waters_that_join_are_one_sheet_with_no_wall_between_them() {
    let lake = |name: &str, level: &str, x: f64| {
        format!(
            "loam.water('{name}', {{ level = {level}, where = require('loam.terrain').distance_to({x}, 0):below(17) }})"
        )
    };
    let field = lake("field", "4.3 + (loam.x - 900):max(0)", 9.5);
    for other in [
        &lake("number", "4.3", -9.5),
        "loam.world { sea_level = 4.3 }",
        "loam.river('river', { along = loam.x - loam.z * 0.3, width = 9, level = 4.3 })",
    ] {
        let terrain = terrain(&format!("{other} {field}"));
        let welded = welded(&terrain, 0);
        assert_held(&terrain, &welded, 0);
        assert!(welded.0.iter().all(|triangle| is_top(triangle, 4.3)), "{other}");
    }
    let sea = terrain(&format!("loam.world {{ sea_level = 4.3 }} {field}"));
    for level in 0..4 {
        let area: f64 = welded(&sea, level).0.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        assert_eq!(area, f64::from(64 << level).powi(2));
    }
}

#[test]
fn cave_lakes_that_join_are_one_closed_body() {
    let terrain = terrain(
        "loam.layer('plain', { height = 60 })
        loam.layer('hall', { carve = 31 - (loam.x^2 + loam.y^2 + loam.z^2):sqrt() })
        local from = require('loam.terrain').distance_to
        loam.water('west', { level = 5, bottom = -5, where = from(-5, 0):below(9.5) })
        loam.water('east', { level = 5 + (loam.x - 900):max(0), bottom = -5, where = from(5, 0):below(9.5) })",
    );
    let is_inner_wall = |triangle: &&[DVec3; 3]| {
        triangle[0].with_y(0.0).length() < 7.0 && triangle.iter().any(|corner| corner.y != triangle[0].y)
    };
    let welded = welded(&terrain, 0);
    assert_eq!(welded.0.iter().find(is_inner_wall), None);
    // Two discs of 10.5 m whose centres are 10 m apart cover 548 m².
    assert!((welded.volume() / (548.0 * 10.125) - 1.0).abs() < 0.03, "{}", welded.volume());
}

#[test]
fn a_narrow_river_is_unbroken_over_rapids_and_a_fall() {
    let terrain = terrain(
        "local rough = loam.noise2('rough', { scale = 70, octaves = 2 }) * 7
         loam.layer('land', { height = rough - loam.x * 0.1 + loam.x:below(-20, 4) * 20 })
         loam.river('brook', { through = { { -100, 0 }, { 0, 40 }, { 90, -30 } }, width = 1.6, depth = 0.4 })",
    );
    let (points, _) = terrain.downstream(Space::Flat.locate([-100.0, 0.0])).unwrap();
    let mut meshes = std::collections::HashMap::new();
    for at in points.windows(2).flat_map(|pair| [0.0, 0.25, 0.5, 0.75].map(|share| pair[0].at.lerp(pair[1].at, share)))
    {
        let is_over = |key: ChunkKey| {
            let mesh = meshes.entry(key).or_insert_with(|| water(&terrain, key).0);
            let at = (at - key.origin().as_dvec3()).as_vec3();
            mesh.indices.chunks(3).any(|triangle| {
                let corner = |index: usize| (mesh.vertices[triangle[index % 3] as usize].position - at).xz();
                let turns = [0, 1, 2].map(|index| corner(index).perp_dot(corner(index + 1)));
                turns.iter().all(|&turn| turn <= 1e-4) && turns.iter().sum::<f32>() < -1e-4
            })
        };
        assert!(
            [0.0, -4.0, 4.0].map(|up| ChunkKey::containing(at + DVec3::Y * up, 0)).into_iter().any(is_over),
            "{at}"
        );
    }
}

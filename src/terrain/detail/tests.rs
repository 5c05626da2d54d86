use super::*;
use crate::grid::Space;
use crate::terrain::tests::{CAVES, terrain};
use glam::{DVec3, IVec2, Vec2};

const SIDE: usize = DetailKey::SIDE as usize + 1;

const LAND: &str = "loam.material('rock', { color = '#808080' }) loam.material('turf', { color = '#40a030' })
    loam.layer('land', { height = 30 + loam.noise2('land', { scale = 500, octaves = 2 }) * 120 })
    loam.paint('turf', { material = 'turf', depth = { 0, 1 }, slope = { 0, 20 } })";

/// A tile far from the origin: each texel, with its foot.
fn tile(terrain: &Terrain, level: u8) -> Vec<(DVec3, Texel)> {
    let key = DetailKey::containing([-6011.0, 3029.0].into(), level);
    let lattice = key.texels(0);
    let foot = |index: usize| lattice.position(lattice.cell(index));
    terrain.detail_tile(key).texels.into_iter().enumerate().map(|(index, texel)| (foot(index), texel)).collect()
}

#[test]
fn texels_have_the_height_normal_and_material_of_the_topmost_ground() {
    let overhangs = "loam.layer('lumps', { density = loam.noise3('lumps', { scale = 90 }) * 8 })";
    for (volumes, least) in [("", 0.98), (overhangs, 0.95)] {
        let terrain = terrain(&format!("{LAND}\n{volumes}"));
        for level in [0, 3] {
            let texels = tile(&terrain, level);
            let points: Vec<_> = texels.iter().map(|&(foot, _)| Space::Flat.point(foot)).collect();
            let hits = terrain.query().surfaces(&points).into_iter().map(Option::unwrap);
            let agrees = |(hit, (_, texel)): &(crate::terrain::Hit, &(DVec3, Texel))| {
                let lean = Vec2::from(texel.normal.map(f32::from)) / 127.0;
                (hit.altitude as f32 - texel.height).abs() < 0.25
                    && lean.distance(Vec2::new(hit.normal.x, hit.normal.z)) < 0.05
                    && hit.material.0 == u16::from(texel.material)
            };
            let share = hits.zip(&texels).filter(agrees).count() as f64 / texels.len() as f64;
            assert!(share > least, "{share} at level {level}, with {volumes:?}");
        }
    }
}

#[test]
fn neighbouring_tiles_agree_on_the_ground_along_their_border() {
    let terrain = terrain(&format!("{LAND} loam.river('rivers', {{ scale = 300, width = 9 }})"));
    for level in [0, 4] {
        let [west, east] = [7, 8].map(|x| terrain.detail_tile(DetailKey { level, index: IVec2::new(x, -3) }).texels);
        let look = |texel: &Texel| (texel.height, texel.normal, texel.color, texel.line_way);
        for (west, east) in west.chunks(SIDE).zip(east.chunks(SIDE)) {
            assert_eq!(look(&west[SIDE - 1]), look(&east[0]));
        }
    }
}

#[test]
fn a_paints_border_is_found_between_the_texels() {
    let terrain = terrain(
        "loam.material('rock', { color = '#808080' }) loam.material('turf', { color = '#40a030' })
         loam.paint('stripes', { material = 'turf', where = (loam.x % 58):below(27) })",
    );
    let texels = tile(&terrain, 3);
    let pairs = texels[..SIDE].windows(2).filter(|pair| pair[0].1.material != pair[1].1.material);
    let borders: Vec<_> = pairs.map(|pair| pair[0].0.x + 8.0 * f64::from(pair[0].1.border) / 255.0).collect();
    assert!((17..=18).contains(&borders.len()));
    for border in borders.iter().map(|border| border.rem_euclid(58.0)) {
        assert!([0.0, 27.0, 58.0].iter().any(|exact| (border - exact).abs() < 0.4), "{border}");
    }
}

#[test]
fn a_river_too_thin_for_the_texels_is_a_line_in_its_true_place() {
    let terrain = terrain(
        "loam.world { sea_level = 0 } loam.layer('plain', { height = 5 })
         loam.river('river', { along = loam.z - 3029 - (loam.x / 300):sin() * 40, width = 6 })",
    );
    for level in 3..=5 {
        let step = f64::from(1 << level);
        let aside = |foot: DVec3| foot.z - 3029.0 - (foot.x / 300.0).sin() * 40.0;
        let near: Vec<_> =
            tile(&terrain, level).into_iter().filter(|&(foot, _)| aside(foot).abs() < 2.0 * step).collect();
        assert!(near.len() > SIDE);
        for (foot, texel) in near {
            let [x, z] = texel.line_way.map(|part| f64::from(part) / 127.0 * f64::from(Texel::LINE_REACH) * step);
            assert!(
                texel.is_wet() && aside(foot - DVec3::new(x, 0.0, z)).abs() < 0.1 * step,
                "{foot} at level {level}"
            );
        }
    }
}

#[test]
fn a_flowing_river_is_a_line_until_it_is_wide_enough_for_the_texels() {
    let terrain = terrain(
        "loam.layer('plain', { height = 5 })
         loam.river('river', { through = { { -9000, 3029 }, { 9000, 3029 } }, width = { 18, 22 } })",
    );
    let across = |level: u8| {
        let texels = tile(&terrain, level).into_iter();
        texels
            .filter(move |(foot, _)| (foot.z - 3029.0).abs() < 6.0 + f64::from(level > 3) * 20.0)
            .map(|(_, texel)| texel)
    };
    assert!(across(3).count() >= SIDE && across(3).all(|texel| texel.is_wet() && texel.line_width == 0));
    assert!(across(4).count() >= SIDE && across(4).all(|texel| texel.is_wet() && texel.line_width > 127));
}

#[test]
fn the_canopy_lies_where_the_trees_would_stand() {
    let terrain = terrain(&format!(
        "{LAND} loam.model('oak', require('loam.trees').oak {{}})
         loam.scatter('oaks', {{ model = 'oak', spacing = 8, on = 'turf', where = (loam.x / 200):sin():above(0) }})"
    ));
    let texels = tile(&terrain, 5);
    let is_wooded = |&(foot, texel): &(DVec3, Texel)| texel.color[1] == 0xa0 && (foot.x / 200.0).sin() > 0.0;
    assert!(texels.iter().all(|texel| (texel.1.canopy > 0) == is_wooded(texel)));
    assert!((200..2000).contains(&texels.iter().filter(|texel| is_wooded(texel)).count()));
}

#[test]
fn a_world_with_no_ground_has_void_texels() {
    let terrain = terrain(&format!("loam.world {{ ground = false }} {CAVES}"));
    assert!(tile(&terrain, 2).iter().all(|(_, texel)| texel.height == Texel::VOID));
}

#[test]
fn the_line_of_a_flowing_river_is_white_where_it_is_steep() {
    let reds = |slope: f32| {
        let terrain = terrain(&format!(
            "loam.layer('ramp', {{ height = 900 - (loam.x + 6000):clamp(-900, 900) * {slope} }})
             loam.river('brook', {{ through = {{ {{ -6800, 3029 }}, {{ -5200, 3029 }} }}, width = 4 }})"
        ));
        let lines = tile(&terrain, 3).into_iter().filter(|(_, texel)| texel.line_width > 127);
        let reds: Vec<_> = lines.map(|(_, texel)| f32::from(texel.line_color >> 11) / 31.0).collect();
        reds.iter().sum::<f32>() / reds.len() as f32
    };
    assert!(reds(0.02) < 0.3 && reds(0.9) > 0.8, "{} and {}", reds(0.02), reds(0.9));
}

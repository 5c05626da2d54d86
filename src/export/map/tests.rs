use super::samples::{Sample, Samples};
use super::*;
use crate::export::{Area, Tile};
use crate::grid::Space;
use crate::terrain::tests::terrain;

const COAST: &str = r##"
    loam.world { sea_level = 0 }
    loam.material("sand", { color = "#c8a060" })
    loam.layer("ramp", { height = loam.field("tilt", loam.x * 0.25) })
    loam.model("tree", { parts = { { shape = "sphere", at = { 0, 5, 0 }, size = 8, color = "#10a020" } } })
    loam.scatter("trees", { model = "tree", spacing = 12, where = loam.z:above(0) })
"##;

fn raster(size: [usize; 2]) -> Raster {
    Raster::covering(Space::Flat, &Area::from_numbers(&[-64.0, -64.0, 64.0, 64.0]).unwrap(), size)
}

#[test]
fn water_land_and_woods_are_where_the_world_has_them() {
    let pixels = relief(&terrain(COAST), &raster([128, 128]), 0..128);
    let count = |columns: std::ops::Range<usize>, rows: std::ops::Range<usize>, strongest: usize| {
        let colors = rows.flat_map(|row| pixels[row * 128..][columns.clone()].iter().map(|pixel| pixel.color));
        colors.filter(|color| color[..3].iter().max() == Some(&color[strongest])).count()
    };
    assert_eq!(count(0..50, 0..128, 2), 50 * 128, "the sea is to the west");
    assert_eq!(count(66..128, 0..55, 0), 62 * 55, "bare sand is to the north-east");
    assert!(count(66..128, 66..128, 1) > 200, "woods are to the south-east");
    assert!((pixels[100].altitude - 36.5 * 0.25).abs() < 0.01);
}

#[test]
fn a_pixel_does_not_depend_on_its_tile() {
    let terrain = terrain(COAST);
    let raster = raster([150, 100]);
    let whole = relief(&terrain, &raster, 0..100);
    let parts = [0..37, 37..71, 71..100].map(|rows| relief(&terrain, &raster, rows)).concat();
    assert!(whole.iter().zip(&parts).all(|(a, b)| a.color.iter().zip(b.color).all(|(a, b)| a.abs_diff(b) <= 1)));
}

#[test]
fn a_field_spans_the_ramp() {
    let terrain = terrain(COAST);
    let (picture, range) = draw_field(&terrain, &raster([4, 1]), terrain.blueprint().fields["test:tilt"], &|_| ());
    assert_eq!(range, [-12.0, 12.0]);
    assert_eq!(picture, [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0].map(ramp).concat());
}

#[test]
fn an_empty_world_draws() {
    let picture = draw_relief(&terrain("loam.world { ground = false }"), &raster([3, 1]), &|_| ());
    assert_eq!(picture, ramp(f32::NAN).repeat(3));
}

#[test]
fn skipping_plain_ground_keeps_shores_paths_and_heights() {
    // No paint here goes by slope, which skipping measures over 4 m in place of 2.
    let terrain = terrain(
        "loam.world { sea_level = 0 }
        loam.layer('land', { height = 6 + loam.noise2('land', { scale = 150, octaves = 2 }) * 10 })
        loam.river('rivers', { scale = 300 })
        loam.path('trails', { scale = 200, material = 'dirt' })",
    );
    let raster = Raster::covering(Space::Flat, &Area::to_draw(None, Space::Flat).unwrap(), [1024, 1024]);
    let tile = Tile { corner: glam::IVec2::new(301, 90), size: glam::IVec2::new(200, 150) };
    let quick = Samples::of(&terrain, &raster, tile);
    let exact = Samples::exact(&terrain, &raster, tile, 1);
    let differs = |(a, b): &(&Sample, &Sample)| {
        a.material != b.material || a.water.is_some() != b.water.is_some() || (a.altitude - b.altitude).abs() > 0.5
    };
    let count = quick.values.iter().zip(&exact.values).filter(differs).count();
    assert!(count * 100 < exact.values.len(), "{count} pixels differ");
}

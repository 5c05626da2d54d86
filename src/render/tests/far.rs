//! Whole views, as the stream builds them: far detail, light and air.

use super::*;
use crate::edit::tests::history;
use crate::edit::{Brush, Edit, Shape};
use crate::mesh::tests::round_corner;
use crate::stream::{News, Stream};
use crate::terrain::Terrain;
use crate::terrain::flood_tests::{SHAPES, channel, coast, edited};
use std::sync::{Arc, mpsc};

const CLEAR: &str = "loam.world { sky = { clouds = 0, fog = 0, hour = 12 } }
    loam.material('chalk', { color = '#e0e0e0' }) loam.material('turf', { color = '#20a020' })";

/// A renderer that holds a settled view, and that view.
pub fn settled(terrain: Terrain, eye: [f64; 3], forward: [f64; 3], distance: f64) -> (Renderer, RenderView) {
    let camera = Camera::new(eye.into(), forward.into(), DVec3::Y);
    let view = RenderView::new(camera, terrain.blueprint().world.clone(), distance as f32);
    let (sender, news) = mpsc::channel();
    let stream = Stream::new(Arc::new(Cpu), move |news| _ = sender.send(news)).unwrap();
    stream.aim(View { eye: camera.eye, distance, quality: Quality::Medium });
    stream.offer(Arc::new(terrain), 1);
    let mut renderer = Renderer::new(&GPU, Renderer::PICTURE_FORMAT, Quality::Medium);
    for news in news.iter().take_while(|news| !matches!(news, News::Settled(..))) {
        if let News::Update(update) = news {
            renderer.show(update);
        }
    }
    (renderer, view)
}

fn pixels(renderer: &mut Renderer, view: &RenderView, size: [u32; 2]) -> Vec<[i32; 3]> {
    let bytes = renderer.picture(view, size).unwrap();
    bytes.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue].map(i32::from)).collect()
}

fn is_green([red, green, _]: [i32; 3]) -> bool {
    green > red + 50
}

#[test]
#[ignore = "needs a graphics adapter"]
fn from_1500_m_stripes_keep_their_number_and_width_and_a_brook_is_unbroken() {
    let terrain = terrain(&format!(
        "{CLEAR} loam.layer('plain', {{ height = 3 }})
         loam.paint('stripes', {{ material = 'turf', where = (loam.z % 50):below(21) * loam.x:below(5020) }})
         loam.river('brook', {{ along = loam.x - 5100 - (loam.z / 90):sin() * 25, width = 4, level = 2 }})"
    ));
    let (mut renderer, mut view) = settled(terrain, [5037.0, 1503.0, 4211.0], [0.0, -1.0, 0.0], 4000.0);
    // At noon the sun would glint on the brook.
    view.world.sky.hour = 8.5;
    let picture = pixels(&mut renderer, &view, [64, 512]);
    let metres_per_pixel = 2.0 * 1500.0 * 30f64.to_radians().tan() / 512.0;

    let column: Vec<_> = picture.chunks(64).map(|row| is_green(row[4])).collect();
    let runs: Vec<_> = column.chunk_by(|a, b| a == b).collect();
    assert!((69..=71).contains(&runs.len()), "{} stripes", runs.len());
    for run in &runs[1..runs.len() - 1] {
        let width = if run[0] { 21.0 } else { 29.0 } / metres_per_pixel;
        assert!((run.len() as f64 - width).abs() < 1.6, "{} pixels for {width}", run.len());
    }
    assert!(picture.chunks(64).all(|row| row[32..].iter().any(|[red, _, blue]| *blue > red + 8)));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_mountain_shades_a_valley_20_km_off_and_mist_lies_there_at_dawn() {
    let terrain = terrain(&format!(
        "{CLEAR} loam.paint('turf', {{ material = 'turf' }})
         loam.layer('ridge', {{ height = (1500 - (loam.x - 2500):abs()):max(0) * loam.z:below(-15000, 2000) }})"
    ));
    let (mut renderer, mut view) = settled(terrain, [0.0, 5000.0, 0.0], [0.0, -5.0, -20.0], 32_000.0);
    view.camera.field_of_view = 1.0;
    let mut seen = |x: f64, hour: f32, fog: f32| {
        view.camera.forward.x = x / 1000.0;
        view.world.sky.hour = hour;
        view.world.sky.fog = fog;
        pixels(&mut renderer, &view, [4, 4])[5]
    };
    // At 7 the sun stands in the east, behind the ridge.
    assert!(seen(0.0, 7.0, 0.0)[1] + 15 < seen(7000.0, 7.0, 0.0)[1]);
    assert_eq!(seen(0.0, 12.0, 0.0)[1] / 8, seen(7000.0, 12.0, 0.0)[1] / 8);
    // Mist is pale, and the turf has little red of its own.
    assert!(seen(900.0, 6.0, 1.0)[0] > seen(900.0, 18.0, 1.0)[0] + 8);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn clouds_cover_the_share_asked_for_and_shade_the_land() {
    let (mut renderer, mut view) = settled(terrain(CLEAR), [0.0, 1000.0, 0.0], [0.0, -1.0, 0.0], 2000.0);
    // A cloud must not pass for the sky, as it would beside the sun.
    view.world.sky.color.0 = [0, 30, 255];
    view.world.sky.hour = 8.5;
    // The share of the pixels that clouds change, over many skies.
    let mut changed = |forward: DVec3, cover: f32| {
        view.camera.forward = forward;
        let mut picture = |cover, time| {
            view.world.sky.clouds = cover;
            view.wind_time = time;
            renderer.picture(&view, [8, 8]).unwrap()
        };
        let clear = picture(0.0, 0.0);
        (0..24).map(|sky| difference(&clear, &picture(cover, 1000.0 * f64::from(sky)))).sum::<f64>() / 24.0
    };
    for forward in [DVec3::Y, DVec3::NEG_Y] {
        let [none, some, all] = [0.0, 0.5, 1.0].map(|cover| changed(forward, cover));
        assert!(none == 0.0 && (0.3..0.7).contains(&some) && all > 0.95, "{none}, {some}, {all} towards {forward}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn land_that_has_faded_leaves_no_outline_in_the_clouds() {
    let mut view = view([12.0, -1.0, 70.0], [3.0, 20.0, 0.0]);
    view.world.sky.clouds = 0.6;
    let mut renderer = shore(Quality::Medium);
    let with_land = picture(&mut renderer, &view);
    view.distance = 4.0;
    let faded = picture(&mut renderer, &view);
    renderer.clear();
    let sky = picture(&mut renderer, &view);
    assert!(difference(&sky, &with_land) > 0.05);
    assert!(difference(&sky, &faded) < 0.001);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn no_turf_climbs_a_built_wall() {
    let lawn = terrain(&format!(
        "{CLEAR} loam.layer('plain', {{ height = 0.4 }}) loam.paint('turf', {{ material = 'turf' }})"
    ));
    let brush = Brush::with_size(Shape::Box, DVec3::new(0.0, 2.0, -6.0), [40.0, 8.0, 2.6].into()).unwrap();
    let edits = history(Space::Flat, [Edit::Build(brush, Some("test:chalk".into()))]).edits().clone();
    // From just over the lawn, all that is above the middle of the picture is wall.
    let (mut renderer, view) = settled(lawn.with_edits(edits), [0.0, 0.6, 0.0], [0.0, 0.0, -1.0], 64.0);
    let picture = pixels(&mut renderer, &view, [64, 64]);
    assert!(picture[..31 * 64].iter().all(|[red, green, _]| *green < red + 15));
    assert!(picture[48 * 64..].iter().all(|&pixel| is_green(pixel)));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_change_of_level_fades_with_no_hole() {
    let terrain = terrain(include_str!("shore.lua"));
    let coarse = (0..8).map(|index| ChunkKey { level: 1, index: IVec3::new(index % 2, index / 4, index / 2 % 2) - 1 });
    let coarse = build_pieces(&Cpu, &terrain, &coarse.map(PieceKey::Chunk).collect::<Vec<_>>());
    let mut renderer = shore(Quality::Low);
    let at = |time| RenderView { time, ..from_the_sea() };
    let frames = |renderer: &mut Renderer| [0.0, 0.2, 0.5].map(|time| picture(renderer, &at(time)));
    let before = frames(&mut renderer);
    renderer.fades = true;
    renderer.show(Update {
        insert: coarse,
        remove: SHORE.1.iter().map(|piece| piece.key).collect(),
        changes_level: true,
    });
    let fading = frames(&mut renderer);
    let after = frames(&mut renderer);
    let [first, middle, last] = [0, 1, 2].map(|frame| difference(&fading[frame], &after[frame]));
    assert!(first > 0.4 * difference(&before[0], &after[0]) && first > middle && middle > 0.0 && last == 0.0);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_new_flood_rises_once() {
    let land = coast(SHAPES[0], 0.0);
    let keys = round_corner(IVec3::ZERO, 0);
    let flooded = build_pieces(&Cpu, &edited(&land, channel(&land, [-12.0, 24.0], -2.2)), &keys);
    let mut renderer = Renderer::new(&GPU, Renderer::PICTURE_FORMAT, Quality::Low);
    renderer.fades = true;
    renderer.show(inserting(&build_pieces(&Cpu, &land, &keys)));
    let at = |time| RenderView { time, ..view([16.0, 5.0, 0.0], [6.0, -1.0, 0.0]) };
    let [rising, again] = [(); 2].map(|()| {
        picture(&mut renderer, &at(4095.0));
        renderer.show(inserting(&flooded));
        [4095.0, 4096.1, 4096.5].map(|time| picture(&mut renderer, &at(time)))
    });
    let [first, middle, last] = [0, 1, 2].map(|frame| difference(&rising[frame], &again[frame]));
    assert!(first > 0.05 && first > middle && middle > 0.0 && last == 0.0, "{first} {middle} {last}");
}

//! Pictures of a small island and a small globe. `LOAM_BLESS=1` writes the references anew; look at them before you
//! commit them.

mod far;
mod figures;
mod flow;
mod models;
mod rooms;
mod weather;

use super::shaders::{FILES, ShaderWatcher};
use super::*;
use crate::blueprint::{Color, WorldConfig};
use crate::gpu::{Gpu, GpuError};
use crate::grid::{ChunkKey, Space};
use crate::mesh::{Cpu, Piece, PieceKey, build_pieces};
use crate::stream::{Quality, Update, View, plan};
use crate::terrain::Object;
use crate::terrain::tests::terrain;
use glam::{DVec3, IVec3, Quat, Vec3};
use std::path::Path;
use std::sync::LazyLock;

const SIZE: [u32; 2] = [192, 108];
static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap());

/// The island, with three trees on it.
static SHORE: LazyLock<(WorldConfig, Vec<Piece>)> = LazyLock::new(|| {
    let terrain = terrain(include_str!("shore.lua"));
    let indices = (0..32).map(|index| IVec3::new(index % 4 - 2, index / 16 - 1, index / 4 % 4 - 2));
    let keys: Vec<_> = indices.map(|index| PieceKey::Chunk(ChunkKey { level: 0, index })).collect();
    let mut pieces = build_pieces(&Cpu, &terrain, &keys);
    let tree = |[x, z]: [f64; 2]| Object {
        id: 0,
        rule: None,
        material: None,
        model: terrain.blueprint().models.iter().find(|model| model.name.ends_with(":tree")).unwrap().clone(),
        at: terrain.query().surface(Space::Flat.locate([x, z])).unwrap().at,
        rotation: Quat::IDENTITY,
        size: 1.0,
        yaw: 0.0,
        sway: 1.0,
        solid: false,
        shelters: false,
        view: 90.0,
    };
    let home = pieces.iter_mut().find(|piece| piece.origin == DVec3::ZERO).unwrap();
    home.objects = [[1.0, 2.0], [2.0, 14.0], [12.0, 1.0]].map(tree).into();
    (terrain.blueprint().world.clone(), pieces)
});

fn inserting(pieces: &[Piece]) -> Update {
    Update { insert: pieces.to_vec(), ..Update::default() }
}

/// A renderer that holds the island, moved by `offset`.
fn shore_at(offset: DVec3, quality: Quality) -> Renderer {
    let mut renderer = Renderer::new(&GPU, Renderer::PICTURE_FORMAT, quality);
    for mut piece in SHORE.1.iter().cloned() {
        piece.origin += offset;
        piece.objects.iter_mut().for_each(|object| object.at += offset);
        renderer.show(inserting(&[piece]));
    }
    renderer
}

fn shore(quality: Quality) -> Renderer {
    shore_at(DVec3::ZERO, quality)
}

fn view(eye: [f64; 3], look: [f64; 3]) -> RenderView {
    RenderView::new(Camera::new(eye.into(), DVec3::from(look) - DVec3::from(eye), DVec3::Y), SHORE.0.clone(), 95.0)
}

fn from_the_sea() -> RenderView {
    view([12.0, 7.0, 40.0], [3.0, 6.0, 0.0])
}

fn picture(renderer: &mut Renderer, view: &RenderView) -> Vec<u8> {
    renderer.picture(view, SIZE).unwrap_or_else(|error| panic!("{error}"))
}

/// The share of pixels that differ by more than adapters do.
fn difference(a: &[u8], b: &[u8]) -> f64 {
    assert_eq!(a.len(), b.len());
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 14);
    a.chunks(4).zip(b.chunks(4)).filter(differs).count() as f64 / (a.len() / 4) as f64
}

fn assert_matches(name: &str, pixels: &[u8]) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/pictures/{name}.png"));
    if std::env::var_os("LOAM_BLESS").is_some() {
        crate::export::write_png(&path, SIZE, pixels).unwrap();
    }
    let mut decoder = png::Decoder::new(std::io::Cursor::new(std::fs::read(&path).unwrap()));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reference = vec![0; pixels.len()];
    decoder.read_info().unwrap().next_frame(&mut reference).unwrap();
    let share = difference(pixels, &reference);
    if share > 0.01 {
        let seen = std::env::temp_dir().join(format!("loam-{name}.png"));
        crate::export::write_png(&seen, SIZE, pixels).unwrap();
        panic!("{:.1}% of {} differs from {}", 100.0 * share, seen.display(), path.display());
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn pictures_match_their_references() {
    let at_hour = |hour| {
        let mut view = from_the_sea();
        view.world.sky.hour = hour;
        view
    };
    let cave = RenderView { underground: true, ..view([-2.0, -22.0, 7.0], [2.0, -26.0, -5.0]) };
    let brush = BrushOutline {
        at: DVec3::new(3.0, 3.0, 18.0),
        reach: Vec3::splat(5.0),
        rotation: Quat::IDENTITY,
        shape: BrushShape::Box,
    };
    let mut renderer = shore(Quality::Medium);
    for (name, view) in [
        ("day", from_the_sea()),
        ("dusk", at_hour(18.2)),
        ("night", at_hour(23.0)),
        ("cave", cave.clone()),
        ("lamp", RenderView { lamp: true, ..cave }),
        (
            "underwater",
            RenderView { underwater: Some(Color([40, 110, 160])), ..view([8.0, -2.0, 33.0], [3.0, 0.0, 0.0]) },
        ),
        ("brush", RenderView { brush: Some(brush), ..from_the_sea() }),
    ] {
        assert_matches(name, &picture(&mut renderer, &view));
    }
    for (name, quality) in [("low", Quality::Low), ("high", Quality::High)] {
        renderer.set_quality(quality);
        assert_matches(name, &picture(&mut renderer, &from_the_sea()));
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_globes_pictures_match_their_references() {
    let terrain = terrain(include_str!("globe.lua"));
    let space = terrain.space();
    let place =
        |latitude, longitude, altitude| space.position(space.locate([latitude, longitude]).with_altitude(altitude));
    let orbit = place(25.0, 40.0, 75.0);
    let hillside = place(-5.0, -3.0, 6.0);
    for (name, camera) in [
        ("globe-orbit", Camera::new(orbit, -orbit, DVec3::Y)),
        ("globe-ground", Camera::new(hillside, place(0.0, 8.0, 1.0) - hillside, space.up(hillside))),
    ] {
        let view = View { eye: camera.eye, distance: 200.0, quality: Quality::Medium };
        let keys: Vec<_> = plan(&terrain, &view).into_iter().map(|planned| planned.key).collect();
        let mut renderer = Renderer::new(&GPU, Renderer::PICTURE_FORMAT, view.quality);
        renderer.show(inserting(&build_pieces(&Cpu, &terrain, &keys)));
        let view = RenderView::new(camera, terrain.blueprint().world.clone(), view.distance as f32);
        assert_matches(name, &picture(&mut renderer, &view));
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_picture_is_the_same_ten_thousand_kilometres_out() {
    // Clouds and ripples repeat at this spacing.
    let offset = DVec3::new(306.0, 0.0, -306.0) * 32_768.0;
    let mut near = shore(Quality::Low);
    let mut far = shore_at(offset, Quality::Low);
    for step in 0..3 {
        let mut view = from_the_sea();
        view.camera.eye.x += 0.13 * f64::from(step);
        let expected = picture(&mut near, &view);
        view.camera.eye += offset;
        assert!(difference(&expected, &picture(&mut far, &view)) < 0.004);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn only_what_can_be_seen_is_drawn() {
    let mut renderer = shore(Quality::Low);
    let mut drawn = |view: RenderView| {
        picture(&mut renderer, &view);
        renderer.stats()
    };
    let towards = drawn(view([0.0, 30.0, 70.0], [0.0; 3]));
    let away = drawn(view([0.0, 30.0, 70.0], [0.0, 30.0, 99.0]));
    assert!(towards.pieces > 12 && towards.objects == 3 && towards.draw_calls <= 7, "{towards:?}");
    assert_eq!((away.triangles, drawn(view([0.0, 30.0, 130.0], [0.0; 3])).objects), (0, 0));

    let mut buried = SHORE.1[0].clone();
    buried.ground.vertices.iter_mut().for_each(|vertex| vertex.normal[3] = 0);
    renderer.clear();
    renderer.show(inserting(&[buried]));
    for (height, underground, pieces) in [(50.0, false, 1), (200.0, false, 0), (200.0, true, 1)] {
        picture(&mut renderer, &RenderView { underground, ..view([-48.0, height, -48.0], [-48.0, 0.0, -48.0]) });
        assert_eq!(renderer.stats().pieces, pieces);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn replaced_and_removed_pieces_give_their_memory_back() {
    let mut renderer = shore(Quality::Low);
    let before = picture(&mut renderer, &from_the_sea());
    let bytes = renderer.stats().bytes;
    (0..100).for_each(|_| renderer.show(inserting(&SHORE.1)));
    assert_eq!(difference(&before, &picture(&mut renderer, &from_the_sea())), 0.0);
    assert_eq!(renderer.stats().bytes, bytes);
    renderer.show(Update { remove: SHORE.1.iter().map(|piece| piece.key).collect(), ..Update::default() });
    assert!(difference(&before, &picture(&mut renderer, &from_the_sea())) > 0.2);
    assert_eq!(renderer.stats().triangles, 0);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn an_update_is_uploaded_over_many_frames_and_shown_in_one() {
    let mut renderer = Renderer::new(&GPU, Renderer::PICTURE_FORMAT, Quality::Low);
    let empty = picture(&mut renderer, &from_the_sea());
    let revision = renderer.revision();
    renderer.offer(inserting(&SHORE.1));
    for _ in &SHORE.1 {
        assert!(!renderer.receive(std::time::Instant::now()));
    }
    assert_eq!(difference(&empty, &picture(&mut renderer, &from_the_sea())), 0.0);
    assert_eq!(renderer.revision(), revision);
    for _ in 0..2 {
        assert!(renderer.receive(std::time::Instant::now()));
        assert_eq!(renderer.revision(), revision + 1);
    }
    let whole = picture(&mut shore(Quality::Low), &from_the_sea());
    assert_eq!(difference(&whole, &picture(&mut renderer, &from_the_sea())), 0.0);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn any_target_and_any_way_of_drawing_give_one_picture() {
    let expected = picture(&mut shore(Quality::Low), &from_the_sea());
    let mut other = Renderer::new(&GPU, wgpu::TextureFormat::Bgra8UnormSrgb, Quality::Low);
    other.arguments = None;
    other.show(inserting(&SHORE.1));
    assert_eq!(difference(&expected, &picture(&mut other, &from_the_sea())), 0.0);
    assert_eq!(other.picture(&from_the_sea(), [1, 1]).unwrap().len(), 4);
    for size in [[0, 5], [5, 100_000]] {
        assert!(matches!(other.picture(&from_the_sea(), size), Err(GpuError::PictureSize { .. })));
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_picture_from_a_lost_device_is_an_error() {
    let gpu = GPU.sibling().unwrap();
    let mut renderer = Renderer::new(&gpu, Renderer::PICTURE_FORMAT, Quality::Low);
    gpu.device.destroy();
    renderer.show(inserting(&SHORE.1));
    assert!(renderer.picture(&from_the_sea(), SIZE).is_err());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_saved_shader_reloads_and_a_bad_one_reports_its_line() {
    let folder = tempfile::tempdir().unwrap();
    FILES.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let mut renderer = shore(Quality::Low);
    let before = picture(&mut renderer, &from_the_sea());
    let (name, text) = FILES[FILES.len() - 1];
    let mut save = |from: &str, to: &str| {
        assert!(text.contains(from));
        std::fs::write(folder.path().join(name), text.replace(from, to)).unwrap();
        renderer.watcher = Some(ShaderWatcher::new(folder.path().into()));
        (renderer.reload_shaders(), picture(&mut renderer, &from_the_sea()))
    };
    assert!(save("const EXPOSURE =", "const EXPOSURE =").0.is_none());
    let (result, darker) = save("const EXPOSURE =", "const EXPOSURE = 0.2 *");
    assert!(matches!(result, Some(Ok(()))) && difference(&before, &darker) > 0.9);

    let line = text.lines().position(|line| line.contains("let knee =")).unwrap() as u32 + 1;
    for (mistake, cause) in [("let knee = missing +", "missing"), ("let knee = ) +", ")"), ("let knee: bool =", "bool")]
    {
        let (result, after) = save("let knee =", mistake);
        let report = result.unwrap().unwrap_err();
        let place = report.place.as_ref().unwrap_or_else(|| panic!("{report:?}"));
        assert_eq!((place.file.name.as_str(), place.line), ("shaders/render/finish.wgsl", line), "{}", report.message);
        println!("{}", report.message);
        assert!(report.message.contains(cause) && after == darker, "{}", report.message);
    }
    let (result, after) = save("fn finish_fragment", "fn renamed");
    assert!(result.unwrap().unwrap_err().message.contains("finish_fragment") && after == darker);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_ghost_covers_what_its_object_would_even_over_water_and_leaves_no_trace() {
    let view = from_the_sea();
    let tree = SHORE.1.iter().find_map(|piece| piece.objects.first()).unwrap();
    let tree = Object { at: DVec3::new(10.0, 1.0, 30.0), sway: 0.0, ..tree.clone() };
    for quality in [Quality::Low, Quality::Medium] {
        let mut renderer = shore(quality);
        let bare = picture(&mut renderer, &view);
        let ghostly = picture(&mut renderer, &RenderView { ghosts: Ghosts([tree.clone()].into()), ..view.clone() });
        assert_eq!(picture(&mut renderer, &view), bare);
        let key = PieceKey::Chunk(ChunkKey { level: 0, index: IVec3::splat(9) });
        renderer.show(inserting(&[Piece { objects: vec![tree.clone()], ..Piece::empty(key, DVec3::ZERO) }]));
        let solid = picture(&mut renderer, &view);
        let [of_ghost, of_object] = [&ghostly, &solid].map(|pixels| difference(pixels, &bare));
        assert!(of_object > 0.01 && (0.6..1.1).contains(&(of_ghost / of_object)), "{of_ghost} and {of_object}");
        assert!(difference(&ghostly, &solid) > 0.5 * of_ghost);
    }
}

//! Daylight and lamps in a house of many pieces.

use super::*;
use crate::edit::tests::history;
use crate::edit::{Edit, Placement};

const KIT: &str = "
    loam.material('turf', { color = '#5c9e3a' })
    local function piece(name, color, ...)
      local parts = {}
      for i, box in ipairs { ... } do parts[i] = { shape = 'box', at = box[1], size = box[2], color = color } end
      loam.model(name, { parts = parts })
    end
    piece('wall', '#e0d8c8', { { 0, 1.5, 0 }, { 2, 3, 0.2 } })
    piece('window', '#e0d8c8', { { 0, 0.5, 0 }, { 2, 1, 0.2 } }, { { 0, 2.6, 0 }, { 2, 0.8, 0.2 } },
      { { -0.75, 1.6, 0 }, { 0.5, 1.2, 0.2 } }, { { 0.75, 1.6, 0 }, { 0.5, 1.2, 0.2 } })
    piece('floor', '#b08a5a', { { 0, 0.05, 0 }, { 2, 0.1, 2 } })
    piece('roof', '#a04a30', { { 0, 3.05, 0 }, { 3, 0.1, 3 } })
    loam.model('lamp', { parts = { { shape = 'box', at = { 0, 2, 0 }, size = 0.3, color = '#ffc060', glow = 1 } } })";

/// A house 6 m wide about (16, 0, 16), with a window in the middle of its south and east walls.
pub fn house(quality: Quality, has_lamp: bool, shelters: bool) -> Renderer {
    let mut places = Vec::from_iter(has_lamp.then_some(("lamp", [0.0, -1.0], 0.0)));
    for along in [-2.0, 0.0, 2.0] {
        let sunny = if along == 0.0 { "window" } else { "wall" };
        places.extend([(sunny, [along, 3.0], 0.0), ("wall", [along, -3.0], 0.0)]);
        places.extend([(sunny, [3.0, along], 90.0), ("wall", [-3.0, along], 90.0)]);
        places.extend([-2.0, 0.0, 2.0].into_iter().flat_map(|z| ["floor", "roof"].map(|it| (it, [along, z], 0.0))));
    }
    let place = |(id, (model, [x, z], yaw)): (u64, (&str, [f64; 2], f32))| {
        let model = format!("test:{model}").into();
        let at = DVec3::new(16.0 + x, 0.0, 16.0 + z);
        Edit::Place(id, Placement { model, at, size: 1.0, yaw, solid: true, material: None })
    };
    let terrain = terrain(KIT).with_edits(history(Space::Flat, (0..).zip(places).map(place)).edits().clone());
    let keys = [0, -1].map(|y| PieceKey::Chunk(ChunkKey { level: 0, index: IVec3::Y * y }));
    let mut pieces = build_pieces(&Cpu, &terrain, &keys);
    pieces.iter_mut().flat_map(|piece| &mut piece.objects).for_each(|object| object.shelters &= shelters);
    let mut renderer = Renderer::new(&GPU, Renderer::PICTURE_FORMAT, quality);
    renderer.show(inserting(&pieces));
    renderer
}

pub fn inside() -> RenderView {
    view([13.6, 1.7, 13.6], [18.0, 1.0, 17.5])
}

pub fn outside() -> RenderView {
    view([24.0, 2.5, 25.0], [16.0, 1.5, 16.0])
}

/// The mean of its sRGB levels.
pub fn brightness(pixels: &[u8]) -> f64 {
    pixels.chunks(4).flat_map(|pixel| &pixel[..3]).map(|&level| f64::from(level)).sum::<f64>()
        / pixels.len() as f64
        / 0.75
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_room_is_darker_than_the_day_and_a_lamp_lights_it() {
    for quality in [Quality::Low, Quality::Medium] {
        let [open, dark, lit] = [(false, false), (false, true), (true, true)].map(|(has_lamp, shelters)| {
            let mut renderer = house(quality, has_lamp, shelters);
            [inside(), outside()].map(|view| picture(&mut renderer, &view))
        });
        if quality == Quality::Medium {
            assert_matches("room", &dark[0]);
            assert_matches("room-lamp", &lit[0]);
        }
        let levels = [&open, &dark, &lit].map(|[inside, _]| brightness(inside));
        assert!(levels[1] < 0.7 * levels[0] && levels[2] > 1.3 * levels[1], "{levels:?}");
        assert!(brightness(&dark[1]) > 0.97 * brightness(&open[1]));
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_room_looks_the_same_from_wherever_the_eye_came() {
    let mut walked = house(Quality::Low, false, true);
    for x in [200.0, 30.0, 15.0] {
        picture(&mut walked, &view([x, 1.7, 15.0], [0.0; 3]));
    }
    let fresh = picture(&mut house(Quality::Low, false, true), &inside());
    assert_eq!(difference(&picture(&mut walked, &inside()), &fresh), 0.0);
}

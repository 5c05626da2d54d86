//! Pictures of textures, cut-outs and impostors. They are measured, and so need no references.

use super::*;
use crate::blueprint::specimens::{self, BLUE, ORANGE, Quad};
use crate::blueprint::{Model, Part, PartShape};
use glam::Vec2;
use serde_json::json;
use std::sync::Arc;

/// Far above the island, in empty air.
pub(super) const STAGE: DVec3 = DVec3::new(0.0, 40.0, 0.0);

pub(super) fn stage(quality: Quality, models: impl IntoIterator<Item = (Model, DVec3)>) -> Renderer {
    let object = |(model, at): (Model, DVec3)| Object {
        id: 0,
        rule: None,
        material: None,
        model: Arc::new(model),
        at: STAGE + at,
        rotation: Quat::from_rotation_y(at.x as f32),
        size: 1.0,
        yaw: 0.0,
        sway: 0.0,
        solid: false,
        shelters: false,
        view: 900.0,
    };
    let mut piece = SHORE.1[0].clone();
    piece.ground = Default::default();
    piece.water = Default::default();
    piece.objects = models.into_iter().map(object).collect();
    let mut renderer = Renderer::new(&GPU, Renderer::PICTURE_FORMAT, quality);
    renderer.show(inserting(&[piece]));
    renderer
}

/// Of the stage at noon, in clear air.
pub(super) fn facing(eye: [f64; 3], look: [f64; 3]) -> RenderView {
    let mut view = view((STAGE + DVec3::from(eye)).into(), (STAGE + DVec3::from(look)).into());
    view.distance = 400.0;
    view.world.sky.hour = 12.0;
    view.world.sky.fog = 0.0;
    view
}

pub(super) fn white_box(at: Vec3, size: Vec3) -> Model {
    Model::from_parts("test:box", &[Part { at, size, color: Color([200; 3]), ..Part::new(PartShape::Box) }]).unwrap()
}

/// The pixels of a square in the middle of the picture.
pub(super) fn middle(pixels: &[u8], side: usize) -> Vec<Vec3> {
    let [left, top] = SIZE.map(|length| (length as usize - side) / 2);
    let pixel = |index: usize| &pixels[4 * ((top + index / side) * SIZE[0] as usize + left + index % side)..];
    (0..side * side).map(pixel).map(|pixel| Vec3::from([0, 1, 2].map(|channel| f32::from(pixel[channel])))).collect()
}

fn share(pixels: &[Vec3], test: impl Fn(&Vec3) -> bool) -> f32 {
    pixels.iter().filter(|pixel| test(pixel)).count() as f32 / pixels.len() as f32
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_texture_is_drawn_upright_and_wraps_as_its_sampler_says() {
    let picture_file = specimens::png([32; 2], |_, y| if y < 16 { ORANGE } else { BLUE });
    let card = Quad { uvs: [Vec2::Y * 2.0, Vec2::X], ..Quad::card(4.0) };
    for (wrap, expected) in [(10497, "obob"), (33071, "obbb"), (33648, "obbo")] {
        let model = specimens::textured(&[card], &picture_file, |file| file["samplers"][0]["wrapT"] = json!(wrap));
        let mut renderer = stage(Quality::Low, [(model, DVec3::ZERO)]);
        let band = |height| {
            let color = middle(&picture(&mut renderer, &facing([0.0, height, 3.0], [0.0, height, 0.0])), 2)[0];
            if color.x > color.z { 'o' } else { 'b' }
        };
        assert_eq!(String::from_iter([3.5, 2.5, 1.5, 0.5].map(band)), expected);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_cut_out_has_holes_and_so_has_its_shadow() {
    let is_leaf = |pixel: &Vec3| pixel.x > 1.6 * pixel.y;
    for quality in [Quality::Low, Quality::Medium] {
        // It lies flat, 6 m over a floor.
        let roof = Quad {
            corner: Vec3::new(-20.0, 6.0, 20.0),
            right: Vec3::X * 40.0,
            up: Vec3::Z * -40.0,
            uvs: [Vec2::ZERO, Vec2::splat(5.0)],
        };
        let roof = specimens::textured(&[roof], &specimens::leaves(), specimens::cut_out);
        let floor = white_box(Vec3::ZERO, Vec3::new(60.0, 0.2, 60.0));
        let mut renderer = stage(quality, [(roof, DVec3::ZERO), (floor, DVec3::ZERO)]);

        let above = middle(&picture(&mut renderer, &facing([0.0, 14.0, 0.0], [0.0; 3])), 96);
        let leaves = share(&above, is_leaf);
        assert!((0.33..0.44).contains(&leaves), "{quality:?}: {leaves}");
        assert_eq!(share(&above, |pixel| pixel.max_element() < 50.0), 0.0, "black has bled from the holes");

        let under = middle(&picture(&mut renderer, &facing([0.0, 5.5, 0.0], [0.0; 3])), 108);
        let [darkest, lightest] =
            [f32::min, f32::max].map(|pick| under.iter().map(|pixel| pixel.x).reduce(pick).unwrap());
        let shaded = share(&under, |pixel| pixel.x < darkest.midpoint(lightest));
        assert!(
            lightest > darkest + 30.0 && (0.28..0.48).contains(&shaded),
            "{quality:?}: {darkest} {lightest} {shaded}"
        );
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn an_impostor_looks_like_its_model() {
    // Six times the pixels call for meshes.
    const FINE: [u32; 2] = [SIZE[0] * 6, SIZE[1] * 6];
    let mean = |pixels: Vec<u8>| {
        let light =
            pixels.chunks(4).map(|pixel| Vec3::from([0, 1, 2].map(|channel| crate::blueprint::linear(pixel[channel]))));
        (light.map(|light| light.as_dvec3()).sum::<DVec3>() / (pixels.len() / 4) as f64).as_vec3()
    };
    for (name, model) in
        [("house", specimens::house()), ("tree", specimens::slender_tree()), ("bush", specimens::bush())]
    {
        let step = f64::from(model.extent());
        let place = |index: i32| DVec3::new(f64::from(index % 7 - 3) * 1.7, f64::from(index / 7 - 2) * 1.3, 0.0) * step;
        let view = facing([0.0, step, 7.0 * step], [0.0, 0.5 * step, 0.0]);
        let mut sky = stage(Quality::Medium, []);
        let mut renderer = stage(Quality::Medium, (0..35).map(|index| (model.clone(), place(index))));
        let mut change = |size| {
            let seen = mean(renderer.picture(&view, size).unwrap());
            (seen - mean(sky.picture(&view, SIZE).unwrap()), renderer.stats().triangles)
        };
        let (impostors, few) = change(SIZE);
        let (meshes, many) = change(FINE);
        let error = (impostors - meshes).length() / meshes.length();
        println!("{name}: {impostors:.4} with {few} triangles, {meshes:.4} with {many}: off by {:.1}%", 100.0 * error);
        assert!(few == 70 && many > 1000 && error < 0.1, "{name}");
    }
}

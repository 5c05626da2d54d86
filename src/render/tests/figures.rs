//! Pictures of creatures. Their oracle is the same model posed on the CPU, and drawn as an ordinary object.

use super::models::{STAGE, facing, stage, white_box};
use super::*;
use crate::blueprint::specimens::{self, BLUE, ORANGE, Quad};
use crate::blueprint::{Appearance, Gait, Model, ModelVertex, Playing, Poser, SkinnedMesh, Submesh};
use crate::sim::{Figure, Figures};
use std::sync::Arc;

static DEER: LazyLock<Arc<Model>> = LazyLock::new(|| {
    let terrain = terrain("loam.model('it', require('loam.animals').deer { antlers = true })");
    terrain.blueprint().models.iter().find(|model| model.rig.is_some()).unwrap().clone()
});

fn figure(model: &Arc<Model>, at: DVec3, playing: Option<Playing>) -> Figure {
    Figure {
        id: 0,
        model: model.clone(),
        at: STAGE + at,
        rotation: Quat::from_rotation_y(at.x as f32),
        size: 1.0,
        view: 300.0,
        daylight: 1.0,
        playing,
        fading: None,
    }
}

fn deer_at(gait: Gait, seconds: f32) -> Option<Playing> {
    DEER.clip_for(gait).map(|clip| Playing { clip, seconds })
}

fn with(figures: impl IntoIterator<Item = Figure>, view: RenderView) -> RenderView {
    let numbered = (0..).zip(figures).map(|(id, figure)| Figure { id, ..figure });
    RenderView { figures: Figures::at(numbered.collect()), ..view }
}

fn floor() -> (Model, DVec3) {
    (white_box(Vec3::NEG_Y * 0.1, Vec3::new(60.0, 0.2, 60.0)), DVec3::ZERO)
}

/// A still model in a figure's pose.
fn frozen(figure: &Figure) -> Model {
    let rig = figure.model.rig.as_ref().unwrap();
    let matrices = Poser::default().pose(rig, figure.playing, figure.fading).to_vec();
    let posed = |SkinnedMesh { submesh, weights }: &SkinnedMesh| {
        let vertex = |(vertex, weights): (&ModelVertex, &crate::blueprint::JointWeights)| {
            let position = weights.moved(vertex.position, &matrices);
            let normal = (weights.moved(vertex.position + vertex.normal, &matrices) - position).normalize();
            ModelVertex { position, normal, ..*vertex }
        };
        Submesh { vertices: submesh.vertices.iter().zip(weights.iter()).map(vertex).collect(), ..submesh.clone() }
    };
    let submeshes: Vec<_> = rig.meshes.iter().map(posed).collect();
    let mut model = Model::clone(&figure.model);
    model.distant = None;
    model.appearance = Arc::new(Appearance {
        fingerprint: 1,
        bounds: [Vec3::splat(-4.0), Vec3::splat(4.0)],
        baked: Submesh::untextured(submeshes[0].vertices.clone(), submeshes[0].indices.clone()),
        submeshes,
        night_lights: Arc::default(),
    });
    model
}

/// A figure and its shadow must change the picture of a floor just as its frozen twin does. `hidden` are out of sight.
#[track_caller]
fn assert_drawn_as_posed(figure: Figure, hidden: &[Figure], view: RenderView) {
    // This is large enough that neither is simplified.
    let picture = |renderer: &mut Renderer, view: &RenderView| renderer.picture(view, [400, 400]).unwrap();
    let place = figure.at - STAGE;
    let mut renderer = stage(Quality::High, [floor()]);
    let bare = picture(&mut renderer, &view);
    let expected = picture(&mut stage(Quality::High, [floor(), (frozen(&figure), place)]), &view);
    let at_rest = Figure { playing: None, fading: None, ..figure.clone() };
    let among = |figure| with(hidden.iter().cloned().chain([figure]), view.clone());
    let [posed, at_rest] = [figure, at_rest].map(|figure| picture(&mut renderer, &among(figure)));
    let [covered, moved, wrong] = [&bare, &at_rest, &posed].map(|pixels| difference(pixels, &expected));
    assert!(covered > 0.03 && wrong < 0.1 * moved, "{covered} is covered, {moved} moved, and {wrong} is wrong");
    assert!(picture(&mut renderer, &view) == bare);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_figure_and_its_shadow_are_drawn_in_its_pose() {
    let fading = deer_at(Gait::Graze, 1.0).map(|playing| (playing, 0.4));
    let bolting = Figure { fading, ..figure(&DEER, DVec3::X * 1.4, deer_at(Gait::Run, 7.02)) };
    assert_drawn_as_posed(bolting, &[], facing([1.4, 2.0, 2.6], [1.4, 0.8, 0.0]));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn past_the_budget_of_bones_a_figure_takes_a_sampled_pose() {
    let mut view = facing([1.4, 2.0, 12.0], [1.4, 0.8, 0.0]);
    view.camera.field_of_view = 14.0;
    let under_the_floor = vec![figure(&DEER, DVec3::new(1.4, -2.5, 8.0), deer_at(Gait::Idle, 0.0)); 300];
    assert_drawn_as_posed(figure(&DEER, DVec3::X * 1.4, deer_at(Gait::Graze, 11.0)), &under_the_floor, view);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_figure_keeps_its_texture() {
    let stripes = specimens::png([32; 2], |_, y| if y < 16 { ORANGE } else { BLUE });
    let card = specimens::textured(&[Quad::card(2.0)], &stripes, |file| specimens::turning(file, "a", 0, 2.0));
    let leaning = figure(&Arc::new(card), DVec3::Y, Some(Playing { clip: 0, seconds: 1.0 }));
    assert_drawn_as_posed(leaning, &[], facing([0.0, 2.0, 4.0], [0.0, 1.5, 0.0]));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_model_with_no_clips_is_drawn_still_and_is_dark_in_a_cave() {
    let crate_ = white_box(Vec3::Y, Vec3::ONE);
    let mut view = facing([1.0, 2.0, 3.0], [0.0, 1.0, 0.0]);
    let expected = picture(&mut stage(Quality::Low, [(crate_.clone(), DVec3::ZERO)]), &view);
    let still = figure(&Arc::new(crate_), DVec3::ZERO, Some(Playing { clip: 3, seconds: 1.0 }));
    let mut renderer = stage(Quality::Low, []);
    assert_eq!(difference(&expected, &picture(&mut renderer, &with([still.clone()], view.clone()))), 0.0);
    view.camera = facing([1.0, 1.0, -3.0], [0.0, 1.0, 0.0]).camera;
    let [by_day, in_cave] = [1.0, 0.0].map(|daylight| {
        let pixels = picture(&mut renderer, &with([Figure { daylight, ..still.clone() }], view.clone()));
        super::models::middle(&pixels, 2)[0].element_sum()
    });
    assert!(in_cave < 0.7 * by_day, "{in_cave} and {by_day}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_herd_is_culled_simplified_and_drawn_in_a_few_calls() {
    let place = |index: i32| DVec3::new(f64::from(index % 20 - 10) * 0.3, 0.0, f64::from(index / 20) * -2.0);
    let herd = || (0..500).map(|index| figure(&DEER, place(index), deer_at(Gait::Walk, index as f32)));
    let mut renderer = stage(Quality::Low, []);
    let mut drawn = |view| {
        renderer.picture(&with(herd(), view), [640, 360]).unwrap();
        renderer.stats()
    };
    let whole = DEER.indices.len() as u64 / 3;
    let near = drawn(facing([0.0, 4.0, 8.0], [0.0, 0.0, -8.0]));
    assert!(near.objects == 500 && near.draw_calls <= 12, "{near:?}");
    let far = drawn(facing([0.0, 4.0, 120.0], [0.0; 3]));
    assert!(far.objects == 500 && far.triangles < 500 * whole / 2, "{far:?} of {whole} each");
    assert_eq!(drawn(facing([0.0, 4.0, 8.0], [0.0, 4.0, 99.0])).objects, 0);
    assert_eq!(drawn(facing([0.0, 4.0, 310.0], [0.0; 3])).objects, 0);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_simplified_figure_keeps_its_legs() {
    const FINE: [u32; 2] = [SIZE[0] * 6, SIZE[1] * 6];
    let side_on = |index: i32| Figure {
        rotation: Quat::from_rotation_y(1.5),
        ..figure(&DEER, DVec3::X * 1.37 * f64::from(index - 4), deer_at(Gait::Walk, 0.0))
    };
    // All that is above the knees is out of the picture.
    let distance = 9.0;
    let top = 0.45 - distance * 30f64.to_radians().tan();
    let view = facing([0.0, top, distance], [0.0, top, 0.0]);
    let mut renderer = stage(Quality::Medium, []);
    let mut darkening = |size| {
        let mut light = |view: &RenderView| {
            let pixels = renderer.picture(view, size).unwrap();
            let blues = pixels.chunks(4).map(|pixel| f64::from(crate::blueprint::linear(pixel[2])));
            blues.sum::<f64>() / f64::from(size[0] * size[1])
        };
        let lost = light(&view) - light(&with((0..9).map(side_on), view.clone()));
        (lost, renderer.stats().triangles)
    };
    let (coarse, few) = darkening(SIZE);
    let (fine, many) = darkening(FINE);
    assert!(few < many && fine > 0.0 && coarse > 0.7 * fine, "{coarse} with {few} triangles, {fine} with {many}");
}

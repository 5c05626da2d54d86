//! glTF's animations, against poses that are worked out by hand.

use super::deformed::{morphed, skinned};
use super::gltf::{append, glb};
use super::specimens::{self, ORANGE, Quad, png};
use super::{left_out, load};
use crate::blueprint::model::{Gait, Model, ModelFile, Playing, Poser};
use glam::{Quat, Vec3};
use serde_json::{Value, json};
use std::f32::consts::{FRAC_PI_2, PI};

type Change = dyn Fn(&mut Value);

fn model(change: impl FnOnce(&mut Value)) -> Model {
    load(&[("a.glb", &glb(change))]).unwrap()
}

/// Adds a clip of one channel.
pub fn animate(file: &mut Value, name: &str, (node, path): (usize, &str), curve: &str, times: &[f32], values: &[f32]) {
    let input = append(file, "VEC1", times);
    file["accessors"][input.as_u64().unwrap() as usize]["type"] = json!("SCALAR");
    let output = append(file, if path == "rotation" { "VEC4" } else { "VEC3" }, values);
    let mut clips = file["animations"].as_array().cloned().unwrap_or_default();
    clips.push(json!({
        "name": name,
        "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }],
        "samplers": [{ "input": input, "output": output, "interpolation": curve }],
    }));
    file["animations"] = clips.into();
}

/// Turns a node about z, from nothing to `angle` in 2 s.
pub fn turning(file: &mut Value, name: &str, node: usize, angle: f32) {
    let keys = [Quat::IDENTITY, Quat::from_rotation_z(angle)].map(|turn| turn.to_array());
    animate(file, name, (node, "rotation"), "LINEAR", &[0.0, 2.0], keys.as_flattened());
}

/// The corners of all its triangles in a pose.
pub fn posed(model: &Model, playing: Option<Playing>, fading: Option<(Playing, f32)>) -> Vec<Vec3> {
    let rig = model.rig.as_ref().unwrap();
    let mut poser = Poser::default();
    let matrices = poser.pose(rig, playing, fading);
    let mut corners = Vec::new();
    for mesh in &rig.meshes {
        let points: Vec<_> = mesh.points().map(|(point, weights)| weights.moved(point, matrices)).collect();
        corners.extend(mesh.submesh.indices.iter().map(|&index| points[index as usize]));
    }
    corners
}

fn at(model: &Model, seconds: f32) -> Vec<Vec3> {
    posed(model, Some(Playing { clip: 0, seconds }), None)
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f32; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 2e-4), "{found} is not {expected:?}");
}

#[test]
fn each_curve_passes_where_gltf_says() {
    let x_at = |curve, values: &[f32], seconds| {
        let values: Vec<_> = values.iter().flat_map(|&x| [x, 0.0, 0.0]).collect();
        at(&model(|file| animate(file, "a", (1, "translation"), curve, &[1.0, 3.0, 4.0], &values)), seconds)[0].x
    };
    let times = [0.5, 1.5, 3.0, 3.5, 5.5, -2.5];
    assert_eq!(times.map(|time| x_at("LINEAR", &[2.0, 6.0, 0.0], time)), [2.0, 3.0, 6.0, 3.0, 3.0, 3.0]);
    assert_eq!(times.map(|time| x_at("STEP", &[2.0, 6.0, 0.0], time)), [2.0, 2.0, 6.0, 6.0, 2.0, 2.0]);
    // A quarter of the way through 2 s, Hermite's weights are 27/32, 9/64, 5/32 and -3/64.
    let spline = [99.0, 2.0, 8.0, -4.0, 6.0, 0.0, 0.0, 0.0, 99.0];
    let expected = 27.0 / 32.0 * 2.0 + 9.0 / 64.0 * 2.0 * 8.0 + 5.0 / 32.0 * 6.0 - 3.0 / 64.0 * 2.0 * -4.0;
    assert_eq!([0.5, 1.5, 3.0].map(|time| x_at("CUBICSPLINE", &spline, time)), [2.0, expected, 6.0]);
}

#[test]
fn a_node_carries_its_children_round_at_an_even_rate_and_the_short_way() {
    // The second corner is 1 m along x from the outer node, which is 1 m up.
    let (sine, cosine) = 40f32.to_radians().sin_cos();
    assert_near(at(&model(|file| turning(file, "a", 0, 160f32.to_radians())), 0.5)[1], [cosine, 1.0 + sine, 0.0]);
    assert_near(at(&model(|file| turning(file, "a", 0, 200f32.to_radians())), 0.5)[1], [cosine, 1.0 - sine, 0.0]);
    let growing = model(|file| animate(file, "a", (0, "scale"), "LINEAR", &[0.0, 1.0], &[1., 1., 1., 1., 3., 1.]));
    assert_near(at(&growing, 0.5)[2], [0.0, 5.0, 0.0]);
}

#[test]
fn a_skin_follows_its_joints_by_their_weights_at_any_scale() {
    // The armature's -z is up, in centimetres. Half of the top corner's weight is on the joint that rises.
    let file = glb(|file| {
        skinned(file);
        animate(file, "a", (3, "translation"), "LINEAR", &[0.0, 1.0], &[0., 0., 0., 0., 0., -200.]);
    });
    let source = ModelFile { path: "a.glb", scale: Some(2.0), color: None };
    let (model, left_out) = Model::from_file("test:model", &source, &mut |_| Ok(file.clone())).unwrap();
    assert_near(at(&model, 0.5)[1], [2.0, 0.0, 0.0]);
    assert_near(at(&model, 0.5)[2], [0.0, 5.0, 0.0]);
    assert!(left_out.is_empty());
}

#[test]
fn at_rest_a_rig_is_the_still_model_which_keeps_its_bits() {
    let changes: [&Change; 5] = [
        &|_| (),
        &morphed,
        &|file| {
            file["nodes"][1]["scale"] = json!([-1, 2, 1]);
            file["materials"][0]["doubleSided"] = json!(true);
        },
        &|file| {
            skinned(file);
            file["nodes"][2]["rotation"] = json!([0.6, 0, 0, 0.8]);
            file["materials"][0]["doubleSided"] = json!(true);
        },
        &|file| {
            skinned(file);
            file["nodes"][2]["scale"] = json!([-1, 1, 1]);
            file["nodes"][3]["scale"] = json!([-1, 1, 1]);
        },
    ];
    for change in changes {
        let still = model(change);
        let animated = model(|file| {
            change(file);
            turning(file, "a", 1, 1.0);
        });
        assert_eq!(animated.appearance.fingerprint, still.appearance.fingerprint);
        assert!(still.rig.is_none() && still.clips().is_empty() && still.clip_for(Gait::Idle).is_none());
        let corners = posed(&animated, None, None);
        assert_eq!(corners.len(), still.indices.len());
        for (&corner, &index) in corners.iter().zip(still.indices.iter()) {
            assert_near(corner, still.vertices[index as usize].position.into());
        }
    }
}

#[test]
fn a_node_that_is_hidden_at_rest_can_grow() {
    let model = model(|file| {
        file["nodes"][1]["scale"] = json!([0, 0, 0]);
        animate(file, "a", (1, "scale"), "STEP", &[0.0], &[1., 1., 1.]);
    });
    assert_eq!(model.clips()[0].seconds, 1.0);
    assert_near(at(&model, 0.5)[2], [0.0, 3.0, 0.0]);
}

#[test]
fn a_cross_fade_turns_a_limb_and_does_not_shrink_it() {
    let model = model(|file| {
        turning(file, "a", 1, 0.0);
        turning(file, "b", 1, 0.999 * PI);
    });
    let [still, turned] = [0, 1].map(|clip| Playing { clip, seconds: 1.0 });
    let (sine, cosine) = (0.999 * FRAC_PI_2 / 4.0).sin_cos();
    assert_near(posed(&model, Some(still), Some((turned, 0.25)))[1], [cosine, 1.0 + sine, 0.0]);
}

#[test]
fn clips_are_found_by_name_and_by_gait() {
    let named = |names: &[&str]| model(|file| names.iter().for_each(|name| turning(file, name, 1, 1.0)));
    let gaits = |names: &[&str]| Gait::ALL.map(|gait| named(names).clip_for(gait));
    let deer = ["A|Idle_Headlow", "A|Gallop_Jump", "A|Eating", "A|Gallop", "A|Idle_2", "A|Idle", "A|Walk", "A|Death"];
    assert_eq!(gaits(&deer), [5, 2, 5, 6, 3, 6, 3].map(Some));
    assert_eq!(gaits(&["Defeat", "FoxWalkCycle"]), [None, None, None, Some(1), Some(1), Some(1), Some(1)]);
    assert_eq!(gaits(&["Take 001", "Take 002"]), [Some(0); 7]);
    let found = ["walk", "a|WALK", "B|Walk", "Gallop", "Gall", ""].map(|name| named(&deer).clip_named(name));
    assert_eq!(found, [Some(6), Some(6), Some(6), Some(3), None, None]);
    assert_eq!(named(&deer).forward(), Vec3::Z);
}

#[test]
fn a_walks_pace_is_the_speed_of_what_is_on_the_ground() {
    // It slides back 0.9 m in 0.6 s, and returns through the air in 0.4 s.
    let steps = [0., 0., 0., 0., 0., -0.9, 0., 1., -0.45, 0., 0., 0.];
    let model = model(|file| {
        animate(file, "Walk", (1, "translation"), "LINEAR", &[0.0, 0.6, 0.8, 1.0], &steps);
        animate(file, "Run", (1, "translation"), "STEP", &[0.0], &[0.0; 3]);
    });
    assert!((model.clips()[0].pace.unwrap() - 1.5).abs() < 1e-3);
    assert_eq!(model.clips()[1].pace, None);
}

#[test]
fn a_rig_keeps_its_textures_or_takes_their_colours() {
    let model = specimens::textured(&[Quad::card(1.0)], &png([1, 1], |_, _| ORANGE), |file| turning(file, "a", 0, 1.0));
    let first = |model: &Model| model.rig.as_ref().unwrap().meshes[0].submesh.clone();
    assert!(first(&model).texture.is_some() && first(&model).uvs.len() == 4);
    let plain = first(&model.without_textures());
    assert!(plain.texture.is_none() && plain.vertices[0].color[..3] == ORANGE[..3]);
}

#[test]
fn a_clip_that_cannot_be_read_is_left_out_with_its_reason_and_the_rest_stay() {
    let faults: [(&Change, &str); 9] = [
        (&|file| file["animations"][1]["channels"][0]["sampler"] = json!(7), "index 7 leads nowhere"),
        (&|file| file["animations"][1]["channels"][0]["target"]["node"] = json!(7), "index 7 leads nowhere"),
        (&|file| file["animations"][1]["channels"][0]["target"]["path"] = json!("scale"), "of the wrong type"),
        (&|file| file["animations"][1]["samplers"][0]["interpolation"] = json!("CUBICSPLINE"), "a value for each"),
        (&|file| file["animations"][1]["samplers"][0]["interpolation"] = json!("BEZIER"), "BEZIER"),
        (&|file| file["nodes"][1]["matrix"] = json!(glam::Mat4::IDENTITY.to_cols_array()), "has a matrix"),
        (&|file| animate(file, "c", (0, "scale"), "STEP", &[1.0, 0.0], &[1.0; 6]), "run backwards"),
        (&|file| animate(file, "c", (0, "scale"), "STEP", &[0.0], &[f32::NAN; 3]), "not a number"),
        (
            &|file| {
                file["accessors"][4] = json!({ "componentType": 5126, "count": 4_000_000_000u64, "type": "SCALAR" });
                file["accessors"][5] = json!({ "componentType": 5126, "count": 4_000_000_000u64, "type": "VEC4" });
            },
            "2 million keyframes",
        ),
    ];
    for (fault, reason) in faults {
        let file = glb(|file| {
            turning(file, "a", 0, 1.0);
            turning(file, "b", 1, 1.0);
            fault(file);
        });
        let warning = left_out(&[("a.glb", &file)]);
        assert!(warning.starts_with("the clip `") && warning.contains(reason), "{warning}");
        assert_eq!(load(&[("a.glb", &file)]).unwrap().clip_named("a"), Some(0));
    }
}

#[test]
fn what_a_rig_cannot_do_is_listed() {
    let lost = |change: &dyn Fn(&mut Value)| {
        let file = glb(|file| {
            turning(file, "a", 1, 1.0);
            change(file);
        });
        left_out(&[("a.glb", &file)])
    };
    assert_eq!(lost(&|_| ()), "");
    let morphing = lost(&|file| file["animations"][0]["channels"][0]["target"]["path"] = json!("weights"));
    assert_eq!(morphing, "the animation of morph targets");
    assert!(lost(&|file| file["nodes"][0]["children"] = json!([1, 1])).contains("a node has two parents"));
    let deep = lost(&|file| {
        let link = |node: usize| if node < 2000 { json!({ "children": [node + 1] }) } else { json!({ "mesh": 0 }) };
        file["nodes"] = (0..=2000).map(link).collect();
    });
    assert!(deep.starts_with("animation, since it has over 1,024 joints"), "{deep}");
}

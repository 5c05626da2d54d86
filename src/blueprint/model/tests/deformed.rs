//! glTF's skins, morph targets and texture transforms, and what is left out of a glTF file.

use super::gltf::{append, glb, textured};
use super::specimens::{self, BLUE, ORANGE, Quad, png};
use super::{assert_bounds, left_out, load};
use crate::blueprint::model::{Model, ModelError, Triangles};
use glam::{Mat4, Vec2, Vec3};
use serde_json::{Value, json};

fn model(change: impl FnOnce(&mut Value)) -> Model {
    load(&[("a.glb", &glb(change))]).unwrap()
}

/// Puts the triangle under an armature that is turned and in centimetres. Its top corner follows both joints.
pub fn skinned(file: &mut Value) {
    let armature = Mat4::from_rotation_x(std::f32::consts::FRAC_PI_2) * Mat4::from_scale(Vec3::splat(0.01));
    file["nodes"] = json!([
        { "children": [1, 2, 3], "matrix": armature.to_cols_array() },
        { "mesh": 0, "skin": 0, "translation": [500, 0, 0] },
        {},
        {},
    ]);
    let binds = append(file, "MAT4", [armature.inverse().to_cols_array(); 2].as_flattened());
    file["skins"] = json!([{ "joints": [2, 3], "inverseBindMatrices": binds }]);
    let joints = append(file, "VEC4", [[0., 1., 9., 9.]; 3].as_flattened());
    let weights = append(file, "VEC4", &[1., 0., 0., 0., 0.98, 0., 0., 0., 0.5, 0.5, 0., 0.]);
    file["meshes"][0]["primitives"][0]["attributes"]["JOINTS_0"] = joints;
    file["meshes"][0]["primitives"][0]["attributes"]["WEIGHTS_0"] = weights;
}

/// Gives the triangle targets that raise its top corner by 2, and move all of it along x by 1.
pub fn morphed(file: &mut Value) {
    let taller = append(file, "VEC3", &[0., 0., 0., 0., 0., 0., 0., 2., 0.]);
    let aside = append(file, "VEC3", [[1., 0., 0.]; 3].as_flattened());
    file["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": taller }, { "POSITION": aside }]);
    file["meshes"][0]["weights"] = json!([1, 0.5]);
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    assert_bounds(&model(skinned), [0.0; 3], [1.0, 2.0, 0.0]);
    let raised = model(|file| {
        skinned(file);
        file["nodes"][3]["translation"] = json!([0, 0, -100]);
    });
    assert_bounds(&raised, [0.0; 3], [1.0, 2.5, 0.0]);
}

#[test]
fn a_mirrored_skin_still_faces_outwards() {
    let model = model(|file| {
        skinned(file);
        file["nodes"][2]["scale"] = json!([-1, 1, 1]);
        file["nodes"][3]["scale"] = json!([-1, 1, 1]);
    });
    assert_bounds(&model, [-1.0, 0.0, 0.0], [0.0, 2.0, 0.0]);
    let corners = [0, 1, 2].map(|corner| model.vertices[model.indices[corner] as usize].position);
    assert!(Triangles::facing(corners).abs_diff_eq(Vec3::Z, 1e-5));
}

#[test]
fn a_skin_that_lacks_a_joint_is_damaged() {
    let file = glb(|file| {
        skinned(file);
        file["skins"][0]["joints"] = json!([2]);
    });
    assert!(load(&[("a.glb", &file)]).unwrap_err().to_string().contains("a joint that is not there"));
}

#[test]
fn a_nodes_morph_weights_replace_its_meshs() {
    assert_bounds(&model(morphed), [0.5, 1.0, 0.0], [1.5, 5.0, 0.0]);
    let both = model(|file| {
        morphed(file);
        file["nodes"][0] = json!({ "children": [1], "mesh": 0, "weights": [0, -2] });
    });
    assert_bounds(&both, [-2.0, 0.0, 0.0], [1.5, 4.0, 0.0]);
}

#[test]
fn a_small_file_cannot_ask_for_endless_morphing() {
    let file = glb(|file| {
        file["accessors"][0] = json!({ "componentType": 5126, "count": 300_000, "type": "VEC3" });
        file["meshes"][0]["primitives"][0]["targets"] = vec![json!({ "POSITION": 0 }); 1000].into();
        file["meshes"][0]["weights"] = vec![1; 1000].into();
    });
    assert!(matches!(load(&[("a.glb", &file)]), Err(ModelError::TooSlow(_))));
}

#[test]
fn a_texture_transform_scales_then_turns_then_shifts() {
    let transform =
        json!({ "scale": [2, 3], "rotation": std::f64::consts::FRAC_PI_2, "offset": [10, 20], "texCoord": 0 });
    let model = specimens::textured(&[Quad::card(1.0)], &png([1, 1], |_, _| BLUE), |file| {
        file["extensionsRequired"] = json!(["KHR_texture_transform"]);
        file["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] =
            json!({ "index": 0, "texCoord": 5, "extensions": { "KHR_texture_transform": transform } });
    });
    let submesh = &model.appearance.submeshes[0];
    assert_eq!(submesh.uvs.len(), 4);
    for (vertex, uv) in submesh.vertices.iter().zip(submesh.uvs.iter()) {
        let stored = Vec2::new(vertex.position.x + 0.5, 1.0 - vertex.position.y);
        assert!(uv.abs_diff_eq(Vec2::new(10.0 + 3.0 * stored.y, 20.0 - 2.0 * stored.x), 1e-5), "{uv}");
    }
}

#[test]
fn specular_glossiness_gives_its_diffuse_colour_and_texture() {
    let glossy = |file: &mut Value, keys: Value| {
        file["extensionsRequired"] = json!(["KHR_materials_pbrSpecularGlossiness"]);
        file["materials"][0]["extensions"] = json!({ "KHR_materials_pbrSpecularGlossiness": keys });
    };
    assert_eq!(model(|file| glossy(file, json!({ "diffuseFactor": [0, 1, 0, 1] }))).vertices[0].color, [0, 255, 0, 0]);
    let model = specimens::textured(&[Quad::card(1.0)], &png([1, 1], |_, _| ORANGE), |file| {
        file["materials"][0] = json!({});
        glossy(file, json!({ "diffuseTexture": { "index": 0 } }));
    });
    assert_eq!(model.vertices[0].color[..3], ORANGE[..3]);
}

#[test]
fn what_a_gltf_loses_is_listed() {
    let picture = png([1, 1], |_, _| BLUE);
    let lost = |change: &dyn Fn(&mut Value)| left_out(&[("m/a.glb", &glb(change)), ("art/my bark.png", &picture)]);
    for whole in [skinned, morphed, textured] {
        assert_eq!(lost(&whole), "");
    }
    let map = || json!({ "index": 0 });
    let surface = |keys: Value| json!({ "pbrMetallicRoughness": keys, "alphaMode": "BLEND" });
    let lines = json!({ "attributes": { "POSITION": 0 }, "mode": 1 });
    let with_lines = json!([{ "primitives": [{ "attributes": { "POSITION": 0 } }, lines] }]);
    let unweighted = json!([{ "primitives": [{ "attributes": { "POSITION": 0 }, "targets": [{}] }] }]);
    for (key, value, expected) in [
        ("animations", json!([{}]), "the clip `1`, since it is damaged or cut short (missing field `channels`)"),
        ("cameras", json!([{}]), "cameras"),
        ("scenes", json!([{ "nodes": [0] }, { "nodes": [1] }]), "its other scenes"),
        (
            "extensionsUsed",
            json!(["KHR_lights_punctual", "KHR_texture_transform", "A_b"]),
            "lights; the extension `A_b`",
        ),
        ("meshes", with_lines, "points and lines"),
        ("meshes", unweighted, "morph targets with no default weight"),
        ("materials", json!([{ "normalTexture": map(), "occlusionTexture": map() }]), "normal maps; occlusion maps"),
        ("materials", json!([{ "emissiveTexture": map() }]), "emission maps"),
        ("materials", json!([surface(json!({ "baseColorFactor": [1, 1, 1, 0.5] }))]), "transparency"),
        (
            "materials",
            json!([surface(json!({ "metallicRoughnessTexture": map() }))]),
            "metal, roughness or specular maps",
        ),
        ("materials", json!([{}, { "normalTexture": map() }]), ""),
    ] {
        assert_eq!(lost(&|file| file[key] = value.clone()), expected);
    }
    let many = lost(&|file| file["extensionsUsed"] = (0..1000).map(|number| format!("A_{number}")).collect());
    assert!(many.len() < 500 && many.ends_with("; and more"), "{many}");
    let dots = load(&[("a.glb", &glb(|file| file["meshes"][0]["primitives"][0]["mode"] = json!(0)))]);
    assert_eq!(dots.unwrap_err(), ModelError::AllLeftOut("points and lines".into()));
}

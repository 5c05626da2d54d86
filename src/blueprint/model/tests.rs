use super::*;
use crate::blueprint::Color;
use serde_json::{Value, json};

/// Positive if the triangles close round it and face outwards.
fn volume(model: &Model) -> f32 {
    let corners = |triangle: &[u32; 3]| triangle.map(|index| model.vertices[index as usize].position);
    model.indices.as_chunks().0.iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

fn assert_bounds(model: &Model, min: [f32; 3], max: [f32; 3]) {
    let [low, high] = model.bounds;
    assert!(low.abs_diff_eq(min.into(), 1e-4) && high.abs_diff_eq(max.into(), 1e-4), "{low} to {high}");
}

fn load(files: &[(&str, &[u8])]) -> Result<Model, ModelError> {
    let find = |path: &str| files.iter().find(|(name, _)| *name == path).map(|(_, bytes)| bytes.to_vec());
    Model::from_file("test:model", files[0].0, None, &mut |path| find(path).ok_or_else(|| "no such file".into()))
}

#[test]
fn each_shape_fills_its_size_and_faces_outwards() {
    let shapes = [(Shape::Box, 1.0), (Shape::Cylinder, 0.707), (Shape::Cone, 0.236), (Shape::Sphere, 0.49)];
    for (shape, share) in shapes.into_iter().chain([(Shape::Blade, 0.0)]) {
        let part = Part { at: Vec3::new(0.0, 2.0, 0.0), size: Vec3::new(2.0, 4.0, 6.0), ..Part::new(shape) };
        let model = Model::from_parts("test:model", &[part]).unwrap();
        assert_bounds(&model, [-1.0, 0.0, -3.0], [1.0, 4.0, 3.0]);
        assert!((volume(&model) / 48.0 - share).abs() < 0.03, "{shape:?}: {}", volume(&model) / 48.0);
    }
}

#[test]
fn parts_turn_about_x_then_y_then_z() {
    let part = Part { size: Vec3::new(2.0, 4.0, 6.0), rotate: Vec3::new(90.0, 90.0, 0.0), ..Part::new(Shape::Box) };
    assert_bounds(&Model::from_parts("test:model", &[part]).unwrap(), [-2.0, -3.0, -1.0], [2.0, 3.0, 1.0]);
}

#[test]
fn a_roughened_part_stays_closed() {
    let rock = |at| Part { at, roughen: 0.5, ..Part::new(Shape::Sphere) };
    let model = Model::from_parts("test:model", &[rock(Vec3::ZERO)]).unwrap();
    let mut moved = model.clone();
    moved.vertices.iter_mut().for_each(|vertex| vertex.position += 3.0);
    assert!((volume(&model) - volume(&moved)).abs() < 1e-3);
    assert_ne!(model.fingerprint, Model::from_parts("test:model", &[Part::new(Shape::Sphere)]).unwrap().fingerprint);
}

#[test]
fn a_tree_has_ever_plainer_stand_ins_of_its_height_and_colour() {
    let leaves = |x| Part { at: Vec3::new(x, 6.0, 0.0), size: Vec3::splat(4.0), ..Part::new(Shape::Sphere) };
    let trunk = Part { at: Vec3::Y * 2.0, size: Vec3::new(0.5, 4.0, 0.5), ..Part::new(Shape::Cylinder) };
    let tree =
        Model::from_parts("test:tree", &[Part { color: Color([9; 3]), ..trunk }, leaves(-1.0), leaves(1.0)]).unwrap();
    let farthest = tree.distant.as_ref().and_then(|far| far.distant.as_ref()).unwrap();
    assert_eq!((farthest.indices.len() / 3, farthest.vertices[0].color), (16, [0xb0, 0xb0, 0xb0, 0]));
    assert_bounds(farthest, [-3.0, 0.0, -2.0], [3.0, 8.0, 2.0]);
}

#[test]
fn scattered_parts_do_not_become_one_lump() {
    let bloom = |x| Part { at: Vec3::new(x, 5.0, 0.0), ..Part::new(Shape::Sphere) };
    let flowers = Model::from_parts("test:flowers", &[bloom(-3.0), bloom(0.0), bloom(3.0)]).unwrap();
    assert!(flowers.distant.unwrap().distant.is_none());
}

/// A red triangle with its texture coordinates, and their buffer.
fn triangle() -> (Value, Vec<u8>) {
    let numbers: [f32; 15] = [0., 0., 0., 1., 0., 0., 0., 2., 0., 0.5, 0., 1., 0., 1., 1.];
    let description = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "children": [1], "translation": [0, 1, 0] }, { "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [0.8, 0, 0, 1] } }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 60 }],
        "buffers": [{ "byteLength": 60 }],
    });
    (description, bytemuck::cast_slice(&numbers).to_vec())
}

fn glb(change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let (mut description, buffer) = triangle();
    change(&mut description);
    let header = ::gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    ::gltf::Glb { header, json: description.to_string().into_bytes().into(), bin: Some(buffer.into()) }
        .to_vec()
        .unwrap()
}

#[test]
fn a_glb_keeps_its_place_and_colour() {
    let model = load(&[("a.GLB", &glb(|_| ()))]).unwrap();
    assert_bounds(&model, [0.0, 1.0, 0.0], [1.0, 3.0, 0.0]);
    assert_eq!((model.vertices[0].color, model.vertices[0].normal), ([231, 0, 0, 0], Vec3::Z));
}

#[test]
fn a_mirrored_node_still_faces_outwards() {
    let model = load(&[("a.glb", &glb(|file| file["nodes"][1]["scale"] = json!([-1, 1, 1])))]).unwrap();
    let corners = [0, 1, 2].map(|corner| model.vertices[model.indices[corner] as usize].position);
    assert_eq!((Triangles::facing(corners), model.vertices[0].normal), (Vec3::Z, Vec3::Z));
}

fn textured(file: &mut Value) {
    file["materials"][0] = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } });
    file["textures"] = json!([{ "source": 0 }]);
    file["images"] = json!([{ "uri": "../art/my%20bark.png" }]);
}

#[test]
fn a_texture_beside_the_model_colours_it() {
    let mut picture = Vec::new();
    let mut encoder = png::Encoder::new(&mut picture, 2, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&[255, 0, 0, 10, 120, 230]).unwrap();
    let model = load(&[("models/a.glb", &glb(textured)), ("art/my bark.png", &picture)]).unwrap();
    assert!(model.vertices.iter().all(|vertex| vertex.color == [10, 120, 230, 0]));
    let missing = load(&[("models/a.glb", &glb(textured))]).unwrap_err();
    assert_eq!(missing.to_string(), "it needs `art/my bark.png`: no such file");
}

#[test]
fn a_gltf_cannot_point_outside_its_mod() {
    for uri in ["../../a.bin", "/a.bin", "%2e%2e/%2e%2e/a.bin", "..\\..\\a.bin", "file:///a.bin", "C:\\a.bin"] {
        let file = glb(|file| file["buffers"][0]["uri"] = json!(uri));
        assert_eq!(load(&[("models/a.glb", &file)]).unwrap_err(), ModelError::Outside(uri.into()));
    }
}

#[test]
fn bad_gltf_files_say_what_is_wrong() {
    let error = |change: fn(&mut Value)| load(&[("a.glb", &glb(change))]).unwrap_err();
    assert_eq!(error(|file| file["nodes"][1]["children"] = json!([0])), ModelError::Cyclic);
    assert_eq!(error(|file| file["scenes"][0]["nodes"] = json!([])), ModelError::Empty);
    assert!(matches!(error(|file| file["accessors"][0]["count"] = json!(6)), ModelError::Damaged(_)));
    assert!(matches!(error(|file| file["nodes"][0]["scale"] = json!([1e30, 1, 1])), ModelError::TooLarge(_)));
    let draco = |file: &mut Value| file["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert!(matches!(error(draco), ModelError::Unsupported(_)));
    let huge = json!({ "componentType": 5126, "count": 6_000_003, "type": "VEC3" });
    assert_eq!(load(&[("a.glb", &glb(|file| file["accessors"][0] = huge))]).unwrap_err(), ModelError::TooManyTriangles);
    let doubling = |file: &mut Value| {
        file["nodes"] = (1..60).map(|next| json!({ "children": [next, next] })).chain([json!({ "mesh": 0 })]).collect();
    };
    assert!(matches!(error(doubling), ModelError::TooLarge(_)));
    assert_eq!(load(&[("a.obj", b"")]).unwrap_err(), ModelError::UnknownFormat);
}

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn chunk(name: &[u8], content: &[u8], children: &[u8]) -> Vec<u8> {
    [name, &words(&[content.len() as u32, children.len() as u32]), content, children].concat()
}

fn vox(children: &[u8]) -> Vec<u8> {
    [b"VOX ", &words(&[200])[..], &chunk(b"MAIN", &[], children)].concat()
}

/// A post three voxels tall, green at the top, under a node with a rotation and a child.
fn post(rotation: &str, child: u32) -> Vec<u8> {
    let frame = [&words(&[0, 0, child, u32::MAX, 0, 1, 1, 2])[..], b"_r", &words(&[rotation.len() as u32])].concat();
    let chunks = [
        chunk(b"SIZE", &words(&[1, 1, 3]), &[]),
        chunk(b"XYZI", &[3, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 2, 2], &[]),
        chunk(b"nTRN", &[&frame, rotation.as_bytes()].concat(), &[]),
        chunk(b"nSHP", &words(&[1, 0, 1, 0, 0]), &[]),
        chunk(b"RGBA", &[90, 60, 30, 255, 0, 200, 0, 255], &[]),
    ];
    vox(&chunks.concat())
}

#[test]
fn a_vox_stands_upright_in_its_colours() {
    let model = load(&[("a.vox", &post("4", 1))]).unwrap();
    assert_bounds(&model, [-0.05, 0.0, -0.05], [0.05, 0.3, 0.05]);
    assert!((volume(&model) - 0.003).abs() < 1e-6);
    assert_eq!(model.indices.len() / 3, 20);
    let color_at = |y: f32| model.vertices.iter().find(|vertex| (vertex.position.y - y).abs() < 1e-4).unwrap().color;
    assert_eq!([color_at(0.0), color_at(0.3)], [[90, 60, 30, 0], [0, 200, 0, 0]]);
}

#[test]
fn each_rotation_byte_turns_a_vox_or_is_refused() {
    let turned: Vec<Model> = (0..128).filter_map(|byte| load(&[("a.vox", &post(&byte.to_string(), 1))]).ok()).collect();
    assert_eq!(turned.len(), 48);
    assert!(turned.iter().all(|model| (volume(model) - 0.003).abs() < 1e-6));
}

#[test]
fn cyclic_and_deeply_nested_vox_files_are_refused() {
    assert_eq!(load(&[("a.vox", &post("4", 0))]).unwrap_err(), ModelError::Cyclic);
    let nested: Vec<u8> =
        (0..100_000).rev().flat_map(|inner| [&b"MAIN"[..], &words(&[0, inner * 12])].concat()).collect();
    assert!(matches!(load(&[("a.vox", &vox(&nested))]), Err(ModelError::Damaged(_))));
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for (name, whole) in [("a.glb", glb(|_| ())), ("a.vox", post("4", 1))] {
        for length in 0..whole.len() {
            assert!(matches!(load(&[(name, &whole[..length])]), Err(ModelError::Damaged(_))), "{name} at {length}");
        }
    }
}

/// Set `LOAM_ROUNDS` for a longer run.
#[test]
fn mutated_files_give_a_sound_model_or_an_error() {
    let rounds = std::env::var("LOAM_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(8);
    for (name, whole) in [("a.glb", glb(|_| ())), ("a.vox", post("4", 1))] {
        let mut loaded = 0;
        for _ in 0..rounds {
            let mut bytes = whole.clone();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..bytes.len());
                // Another digit leaves the JSON whole, and so reaches the code behind the parser.
                let digit = bytes[at..].iter().position(u8::is_ascii_digit).filter(|_| random.bool());
                bytes[at + digit.unwrap_or(0)] = if digit.is_some() { random.u8(b'0'..=b'9') } else { random.u8(..) };
            }
            let Ok(model) = load(&[(name, &bytes)]) else { continue };
            assert!(model.vertices.iter().all(|vertex| vertex.position.is_finite() && vertex.normal.is_normalized()));
            assert!(model.indices.iter().all(|&index| (index as usize) < model.vertices.len()));
            loaded += 1;
        }
        assert!(loaded > rounds / 50, "{name}: {loaded}");
    }
}

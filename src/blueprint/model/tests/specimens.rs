//! Small models of the kinds that are hard to draw from afar.

pub use super::clips::turning;
use super::load;
use super::vox::{chunk, vox, words};
use crate::blueprint::{Color, Model, Part, PartShape};
use glam::{Quat, Vec2, Vec3};
use serde_json::{Value, json};

pub const LEAF: [u8; 4] = [0xa7, 0x17, 0x17, 255];
pub const ORANGE: [u8; 4] = [240, 130, 50, 255];
pub const BLUE: [u8; 4] = [50, 110, 230, 255];
const GREY: [u8; 4] = [90, 90, 100, 255];

/// A parallelogram that faces along `right × up`.
#[derive(Clone, Copy)]
pub struct Quad {
    pub corner: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    /// At `corner`, and at the opposite one.
    pub uvs: [Vec2; 2],
}

impl Quad {
    /// An upright square that stands on the origin, faces +z and shows all of its texture.
    pub fn card(side: f32) -> Self {
        Self { corner: Vec3::X * -side / 2.0, right: Vec3::X * side, up: Vec3::Y * side, uvs: [Vec2::Y, Vec2::X] }
    }
}

pub fn png(size: [usize; 2], pixel: impl Fn(usize, usize) -> [u8; 4]) -> Vec<u8> {
    let pixels: Vec<u8> = (0..size[0] * size[1]).flat_map(|index| pixel(index % size[0], index / size[0])).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0] as u32, size[1] as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file
}

/// A `.glb` of quads with the texture `a.png`.
pub fn glb(quads: &[Quad], change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut numbers = Vec::new();
    for Quad { corner, right, up, uvs: [from, to] } in quads {
        for step in [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::Y] {
            // Rounded, so that neighbouring quads share their corners exactly.
            numbers.extend((((corner + right * step.x + up * step.y) * 1024.0).round() / 1024.0).to_array());
            numbers.extend((from + (to - from) * step).to_array());
        }
    }
    let count = 6 * quads.len();
    let mut description = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0, "sampler": 0 }],
        "samplers": [{}],
        "images": [{ "uri": "a.png" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": count, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": count, "type": "VEC2" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 20 * count, "byteStride": 20 }],
        "buffers": [{ "byteLength": 20 * count }],
    });
    change(&mut description);
    super::gltf::pack(&description, bytemuck::cast_slice(&numbers))
}

pub fn textured(quads: &[Quad], picture: &[u8], change: impl FnOnce(&mut Value)) -> Model {
    load(&[("a.glb", &glb(quads, change)), ("a.png", picture)]).unwrap()
}

pub fn cut_out(file: &mut Value) {
    file["materials"][0]["alphaMode"] = json!("MASK");
    file["materials"][0]["doubleSided"] = json!(true);
}

/// 4 × 4 round leaves, which cover about 0.38 of it. What lies between them is transparent black.
pub fn leaves() -> Vec<u8> {
    let from_middle = |at: usize| (at % 32) as f32 - 15.5;
    png([128; 2], |x, y| if from_middle(x).hypot(from_middle(y)) < 11.2 { LEAF } else { [0; 4] })
}

/// An orange cube 4 m wide with blue windows and a grey roof, all from a palette.
pub fn house() -> Model {
    let mut quads = Vec::new();
    let mut face = |turn: Quat, color: &dyn Fn(usize, usize) -> usize| {
        for (x, y) in (0..144).map(|index| (index % 12, index / 12)) {
            let corner = turn * Vec3::new(x as f32 / 3.0 - 2.0, y as f32 / 3.0 - 2.0, 2.0) + Vec3::Y * 2.0;
            let uv = Vec2::new((color(x, y) as f32 + 0.5) / 3.0, 0.5);
            quads.push(Quad { corner, right: turn * Vec3::X / 3.0, up: turn * Vec3::Y / 3.0, uvs: [uv; 2] });
        }
    };
    let is_pane = |at: usize| matches!(at, 2..=4 | 7..=9);
    for degrees in [0f32, 90.0, 180.0, 270.0] {
        face(Quat::from_rotation_y(degrees.to_radians()), &|x, y| usize::from(is_pane(x) && is_pane(y)));
    }
    for degrees in [-90f32, 90.0] {
        face(Quat::from_rotation_x(degrees.to_radians()), &|_, _| 2);
    }
    textured(&quads, &png([48, 16], |x, _| [ORANGE, BLUE, GREY][x / 16]), |_| ())
}

/// Three smooth green balls on a white trunk, which is 15 cm thick and bare for 4 m.
pub fn slender_tree() -> Model {
    let ball = |at: [f32; 3]| Part {
        at: at.into(),
        size: Vec3::splat(2.6),
        color: Color([50, 120, 40]),
        sides: 48,
        ..Part::new(PartShape::Sphere)
    };
    let trunk = Part {
        at: Vec3::Y * 3.0,
        size: Vec3::new(0.15, 6.0, 0.15),
        color: Color([235; 3]),
        sides: 24,
        ..Part::new(PartShape::Cylinder)
    };
    let parts = [trunk, ball([0.0, 6.8, 0.0]), ball([0.9, 5.4, 0.3]), ball([-0.9, 5.6, -0.3])];
    Model::from_parts("test:tree", &parts).unwrap()
}

/// A ball of cards with [`leaves`], about 2.5 m wide.
pub fn bush() -> Model {
    let mut random = fastrand::Rng::with_seed(4);
    let mut direction = || Vec3::from([(); 3].map(|()| random.f32() - 0.5)).normalize();
    let card = |_| {
        let (right, up) = direction().any_orthonormal_pair();
        Quad { corner: Vec3::Y * 1.2 + direction() * 0.7 - (right + up) / 2.0, right, up, ..Quad::card(1.0) }
    };
    textured(&(0..90).map(card).collect::<Vec<_>>(), &leaves(), cut_out)
}

/// A ball of voxels, 64 across, whose upper half has another colour.
pub fn voxel_ball() -> Model {
    let cells = (0..1u32 << 18).map(|index| [index % 64, index / 64 % 64, index / 4096].map(|at| at as u8));
    let inside = cells.filter(|cell| (Vec3::from(cell.map(f32::from)) - 31.5).length() < 32.0);
    let voxels: Vec<u8> = inside.flat_map(|[x, y, z]| [x, y, z, 1 + z / 32]).collect();
    let chunks = [
        chunk(b"SIZE", &words(&[64; 3]), &[]),
        chunk(b"XYZI", &[words(&[voxels.len() as u32 / 4]), voxels].concat(), &[]),
        chunk(b"RGBA", [ORANGE, BLUE].as_flattened(), &[]),
    ];
    load(&[("a.vox", &vox(&chunks.concat()))]).unwrap()
}

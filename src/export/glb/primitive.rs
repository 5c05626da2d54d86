//! Triangles in the bytes that glTF takes.

use crate::blueprint::{Model, linear};
use crate::mesh::Mesh;
use glam::Vec3;
use serde_json::{Value, json};

/// A vertex is a position and a normal as floats, then a linear colour as four 16-bit fractions.
pub const STRIDE: usize = 32;

/// The file's materials, in order.
#[derive(Clone, Copy)]
pub enum GlbMaterial {
    Ground,
    Water,
    Object,
}

impl GlbMaterial {
    pub fn materials() -> Value {
        let matte = json!({ "metallicFactor": 0, "roughnessFactor": 1 });
        let clear = json!({ "metallicFactor": 0, "roughnessFactor": 0.1, "baseColorFactor": [1, 1, 1, 0.8] });
        json!([
            { "name": "ground", "pbrMetallicRoughness": matte },
            { "name": "water", "pbrMetallicRoughness": clear, "alphaMode": "BLEND", "doubleSided": true },
            { "name": "object", "pbrMetallicRoughness": matte },
        ])
    }
}

/// At least one triangle.
pub struct Primitive {
    pub material: GlbMaterial,
    pub vertices: Vec<u8>,
    /// The least and greatest position.
    pub bounds: [Vec3; 2],
    pub indices: Vec<u8>,
    /// The bytes of each index: 2 or 4.
    pub index_size: usize,
}

impl Primitive {
    pub fn of_mesh(mesh: &Mesh, material: GlbMaterial) -> Option<Self> {
        let vertices = mesh.vertices.iter().map(|vertex| {
            let [x, y, z, _] = vertex.normal.map(f32::from);
            (vertex.position, Vec3::new(x, y, z), vertex.color)
        });
        Self::new(material, vertices, &mesh.indices)
    }

    pub fn of_model(model: &Model) -> Option<Self> {
        let vertices = model.vertices.iter().map(|vertex| (vertex.position, vertex.normal, vertex.color));
        Self::new(GlbMaterial::Object, vertices, &model.indices)
    }

    fn new(
        material: GlbMaterial,
        vertices: impl ExactSizeIterator<Item = (Vec3, Vec3, [u8; 4])>,
        indices: &[u32],
    ) -> Option<Self> {
        if indices.is_empty() {
            return None;
        }
        // The greatest index of a type is reserved.
        let (index_size, indices) = if vertices.len() < usize::from(u16::MAX) {
            (2, indices.iter().flat_map(|&index| (index as u16).to_le_bytes()).collect())
        } else {
            (4, indices.iter().flat_map(|index| index.to_le_bytes()).collect())
        };
        let mut bytes = Vec::with_capacity(vertices.len() * STRIDE);
        let mut bounds = [Vec3::MAX, Vec3::MIN];
        for (position, normal, [red, green, blue, _]) in vertices {
            bounds = [bounds[0].min(position), bounds[1].max(position)];
            for number in [position, normal.normalize_or(Vec3::Y)].iter().flat_map(Vec3::to_array) {
                bytes.extend(number.to_le_bytes());
            }
            for level in [red, green, blue, 255] {
                bytes.extend(((linear(level) * 65535.0 + 0.5) as u16).to_le_bytes());
            }
        }
        Some(Self { material, vertices: bytes, bounds, indices, index_size })
    }
}

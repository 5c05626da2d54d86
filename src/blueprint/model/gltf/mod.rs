//! glTF files, as text or binary.

mod accessor;
mod bitmap;
mod description;
mod files;
mod primitive;

use super::scene::{self, Node};
use super::{ModelError, ReadFile, Triangles, damaged};
use accessor::{ParsedGltf, entry};
use description::Root;
use files::UriLoader;
use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::json;
use primitive::{BaseMaterial, add_primitive};
use std::borrow::Cow;

/// The limit on all that is read and decoded on a model's behalf.
const MAX_BYTES: usize = 256 << 20;

/// The bytes that reading a model has taken so far, out of [`MAX_BYTES`].
#[derive(Clone, Copy, Default)]
struct MemoryBudget(usize);

impl MemoryBudget {
    /// Charges some bytes, and fails past the limit. Call it before allocating them.
    fn add(&mut self, bytes: usize) -> Result<(), ModelError> {
        self.0 = self.0.saturating_add(bytes);
        if self.0 > MAX_BYTES { Err(ModelError::TooLarge("256 MiB of data, once unpacked")) } else { Ok(()) }
    }
}

pub(super) fn load(file: &str, scale: f32, read: &mut ReadFile) -> Result<Triangles, ModelError> {
    let bytes = read(file).map_err(ModelError::Unreadable)?;
    let mut budget = MemoryBudget::default();
    budget.add(bytes.len())?;
    let (root, mut embedded) = description::parse(&bytes, &mut budget)?;
    let mut files = UriLoader::new(file, read, budget);
    let buffer = |buffer: &json::Buffer| match &buffer.uri {
        Some(uri) => files.fetch(uri).map(Cow::Owned),
        None => embedded.take().ok_or_else(|| damaged("a buffer has no data")),
    };
    let buffers = root.buffers.iter().map(buffer).collect::<Result<_, _>>()?;
    let nodes = root.nodes.iter().map(node).collect::<Vec<_>>();
    let roots = roots(&root)?;
    let parsed = ParsedGltf { root, buffers };
    scene::flatten(&nodes, &roots, Mat4::from_scale(Vec3::splat(scale)), |index| {
        let mut triangles = Triangles::default();
        for primitive in &entry(&parsed.root.meshes, json::Index::new(index as u32))?.primitives {
            add_primitive(&mut triangles, &parsed, primitive, &BaseMaterial::of(primitive, &parsed, &mut files)?)?;
        }
        Ok(triangles)
    })
}

fn node(node: &json::Node) -> Node {
    let transform = node.matrix.as_ref().map(Mat4::from_cols_array).unwrap_or_else(|| {
        let turn = node.rotation.map_or(Vec4::W, |turn| Vec4::from(turn.0).normalize_or(Vec4::W));
        let [scale, shift] = [node.scale.unwrap_or([1.0; 3]), node.translation.unwrap_or_default()].map(Vec3::from);
        Mat4::from_scale_rotation_translation(scale, Quat::from_vec4(turn), shift)
    });
    let children = node.children.iter().flatten().map(json::Index::value).collect();
    Node { transform, children, mesh: node.mesh.map(|mesh| mesh.value()) }
}

/// The nodes of the file's scene, or with none, those that have no parent.
fn roots(root: &Root) -> Result<Vec<usize>, ModelError> {
    if let Some(scene) = root.scene.map(|scene| entry(&root.scenes, scene)).transpose()?.or(root.scenes.first()) {
        return Ok(scene.nodes.iter().map(json::Index::value).collect());
    }
    let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
    let children: rustc_hash::FxHashSet<usize> = children.map(json::Index::value).collect();
    let roots: Vec<usize> = (0..root.nodes.len()).filter(|node| !children.contains(node)).collect();
    if roots.is_empty() && !root.nodes.is_empty() { Err(ModelError::Cyclic) } else { Ok(roots) }
}

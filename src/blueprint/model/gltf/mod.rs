//! glTF files, as text or binary.

mod accessor;
mod animation;
pub(super) mod description;
mod draco;
mod files;
pub(super) mod material;
mod meshopt;
mod primitive;
mod rigging;
mod skin;

use super::channel::Transform;
use super::left_out::{ANIMATION, quoted};
use super::scene::{self, Node};
use super::{LeftOut, ModelError, Reading, Rig, Triangles};
use crate::blueprint::Color;
use accessor::{ParsedGltf, entry};
use description::Root;
use files::Images;
use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::json::{self, Index};
use primitive::{Pose, add_primitive};
use rigging::Still;
use skin::{Palette, Skeletons, Skin};
use std::borrow::Cow;

/// Its triangles at rest, and its rig if it is animated. `color` multiplies the rig's colours.
///
/// Animation that cannot be read is left out, with the reason, since a model that is only scattered does not need it.
pub(super) fn load(
    reading: &mut Reading,
    scale: f32,
    color: Option<Color>,
) -> Result<(Triangles, Option<Rig>), ModelError> {
    let bytes = reading.own_bytes()?;
    let (root, mut embedded) = description::parse(&bytes, &mut reading.budget)?;
    let buffer = |buffer: &json::Buffer| match &buffer.uri {
        Some(uri) => files::fetch(uri, reading).map(|bytes| Some(Cow::Owned(bytes))),
        None => Ok(embedded.take()),
    };
    let buffers = root.buffers.iter().map(buffer).collect::<Result<Vec<_>, _>>()?;
    let unpacked = meshopt::unpack_views(&root.buffer_views, &buffers, &mut reading.budget)?;
    let parsed = ParsedGltf { root, buffers, unpacked };
    let root = &parsed.root;
    note_left_out(root, &mut reading.left_out);
    let nodes = nodes(root);
    let mut skeletons = Skeletons::new(&parsed, &nodes);
    let mut images = Images::default();
    let roots = roots(root)?;
    let triangles = scene::flatten(&nodes, &roots, Mat4::from_scale(Vec3::splat(scale)), |index| {
        let node = &root.nodes[index];
        let skin = node.skin.map(|skin| skeletons.skin(skin, index)).transpose()?;
        read_mesh(&parsed, node, skin, None, &mut images, reading)
    })?;
    if root.animations.is_empty() {
        return Ok((triangles, None));
    }
    let still = Still { parsed: &parsed, roots: &roots, triangles: triangles.count(), scale, color };
    let rig = rigging::rig(&still, &mut images, reading).unwrap_or_else(|error| {
        reading.left_out.note(&format!("{ANIMATION}, since {error}"));
        None
    });
    Ok((triangles, rig))
}

/// A node's triangles, posed by a `skin` or bound to the joints of a `palette`.
fn read_mesh(
    parsed: &ParsedGltf,
    node: &json::Node,
    skin: Option<Skin>,
    palette: Option<Palette>,
    images: &mut Images,
    reading: &mut Reading,
) -> Result<Triangles, ModelError> {
    let mut triangles = Triangles::default();
    let Some(mesh) = node.mesh else { return Ok(triangles) };
    let mesh = entry(&parsed.root.meshes, Index::new(mesh.value() as u32))?;
    let pose = Pose { weights: node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default(), skin, palette };
    for primitive in &mesh.primitives {
        add_primitive(&mut triangles, parsed, primitive, &pose, images, reading)?;
    }
    Ok(triangles)
}

/// Notes what the file as a whole has. Meshes and materials note theirs as they are used.
fn note_left_out(root: &Root, left_out: &mut LeftOut) {
    left_out.note_if(!root.cameras.is_empty(), "cameras");
    let shown = root.scene.map_or(0, |scene| scene.value());
    let has_other = root.scenes.iter().enumerate().any(|(index, scene)| index != shown && !scene.nodes.is_empty());
    left_out.note_if(has_other, "its other scenes");
    for extension in root.extensions_used.iter().filter(|name| !description::is_read(name)) {
        match extension.as_str() {
            "KHR_lights_punctual" => left_out.note("lights"),
            name => left_out.note(&format!("the extension {}", quoted(name))),
        }
    }
}

/// A node's `mesh` is the index of the first node that shows the same triangles. One with a skin or with morph weights
/// has triangles of its own.
fn nodes(root: &Root) -> Vec<Node> {
    let mut first_to_show = rustc_hash::FxHashMap::default();
    let node = |(index, node): (usize, &json::Node)| {
        let is_posed = node.skin.is_some() || node.weights.is_some();
        let shown_by =
            |mesh: Index<_>| if is_posed { index } else { *first_to_show.entry(mesh.value()).or_insert(index) };
        Node {
            transform: transform(node),
            children: node.children.iter().flatten().map(Index::value).collect(),
            mesh: node.mesh.map(shown_by),
            is_mesh_placed: node.skin.is_some(),
        }
    };
    root.nodes.iter().enumerate().map(node).collect()
}

fn transform(node: &json::Node) -> Mat4 {
    node.matrix.as_ref().map(Mat4::from_cols_array).unwrap_or_else(|| {
        let Transform { translation, rotation, scale } = rest_transform(node);
        Mat4::from_scale_rotation_translation(scale, rotation, translation)
    })
}

/// Of a node that has no matrix.
fn rest_transform(node: &json::Node) -> Transform {
    Transform {
        translation: node.translation.unwrap_or_default().into(),
        rotation: Quat::from_vec4(node.rotation.map_or(Vec4::W, |turn| Vec4::from(turn.0).normalize_or(Vec4::W))),
        scale: node.scale.unwrap_or([1.0; 3]).into(),
    }
}

/// The nodes of the file's scene, or with none, those that have no parent.
fn roots(root: &Root) -> Result<Vec<usize>, ModelError> {
    if let Some(scene) = root.scene.map(|scene| entry(&root.scenes, scene)).transpose()?.or(root.scenes.first()) {
        return Ok(scene.nodes.iter().map(Index::value).collect());
    }
    let roots = parentless(root);
    if roots.is_empty() && !root.nodes.is_empty() { Err(ModelError::Cyclic) } else { Ok(roots) }
}

fn parentless(root: &Root) -> Vec<usize> {
    let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
    let children: rustc_hash::FxHashSet<usize> = children.map(Index::value).collect();
    (0..root.nodes.len()).filter(|node| !children.contains(node)).collect()
}

//! The JSON of a glTF file.

use super::material::Material;
use super::meshopt::MeshoptView;
use crate::blueprint::model::{Budget, ModelError, damaged};
use gltf::json::mesh::{Mode, MorphTarget, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The lists that Loam reads. The `gltf` crate's own root refuses sound files for their animations and empty scenes,
/// and its views, materials and primitives drop their extensions.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Root {
    pub accessors: Vec<json::Accessor>,
    /// Each is parsed by itself, so that a damaged one spoils nothing else.
    pub animations: Vec<Box<RawValue>>,
    pub buffers: Vec<json::Buffer>,
    pub buffer_views: Vec<View>,
    pub cameras: Vec<IgnoredAny>,
    pub extensions_used: Vec<String>,
    pub images: Vec<json::Image>,
    pub materials: Vec<Material>,
    pub meshes: Vec<Mesh>,
    pub nodes: Vec<json::Node>,
    pub samplers: Vec<json::texture::Sampler>,
    pub scene: Option<Index<Scene>>,
    pub scenes: Vec<Scene>,
    pub skins: Vec<json::Skin>,
    pub textures: Vec<json::Texture>,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub nodes: Vec<Index<json::Node>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
    pub extensions: Option<ViewExtensions>,
}

#[derive(Deserialize)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<MeshoptView>,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    pub primitives: Vec<Primitive>,
    pub weights: Option<Vec<f32>>,
}

#[derive(Deserialize)]
pub(in crate::blueprint::model) struct Primitive {
    pub attributes: BTreeMap<Checked<Semantic>, Index<json::Accessor>>,
    pub indices: Option<Index<json::Accessor>>,
    pub material: Option<Index<Material>>,
    pub mode: Option<Checked<Mode>>,
    pub targets: Option<Vec<MorphTarget>>,
    pub(super) extensions: Option<PrimitiveExtensions>,
}

#[derive(Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<DracoPrimitive>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DracoPrimitive {
    pub buffer_view: Index<json::buffer::View>,
    /// Each attribute's id in the compressed mesh.
    pub attributes: BTreeMap<Checked<Semantic>, u32>,
}

/// What says whether the rest can be understood.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Requirements {
    asset: Asset,
    #[serde(default)]
    extensions_required: Vec<String>,
}

#[derive(Deserialize)]
struct Asset {
    version: String,
}

/// The bytes of a buffer, which may lie in the model's own file.
pub(super) type Buffer<'a> = Cow<'a, [u8]>;

/// The description, and a binary file's own buffer.
pub(super) fn parse<'a>(bytes: &'a [u8], budget: &mut Budget) -> Result<(Root, Option<Buffer<'a>>), ModelError> {
    if !bytes.starts_with(b"glTF") {
        return Ok((read_json(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes), budget)?, None));
    }
    // `gltf` takes the header's size from this length unchecked.
    if bytes.get(8..).and_then(<[u8]>::first_chunk).is_none_or(|length| u32::from_le_bytes(*length) < 12) {
        return Err(damaged("its header is not whole"));
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(|error| match error {
        gltf::Error::Binary(gltf::binary::Error::Version(version)) => ModelError::Version(version.to_string()),
        error => damaged(error),
    })?;
    Ok((read_json(&glb.json, budget)?, glb.bin))
}

fn read_json(text: &[u8], budget: &mut Budget) -> Result<Root, ModelError> {
    // Parsed JSON is far larger than its text: the two bytes `{}` can become a struct of hundreds. So each bracket and
    // comma is charged for what it may cost.
    let unpacked = |byte: &u8| match byte {
        b'{' => 512,
        b'[' => 128,
        b',' => 64,
        _ => 1,
    };
    budget.add(text.iter().map(unpacked).fold(0, usize::saturating_add))?;
    let Requirements { asset, extensions_required } = serde_json::from_slice(text).map_err(damaged)?;
    let brief = |text: &str| text.chars().take(100).collect();
    if !asset.version.starts_with("2.") {
        return Err(ModelError::Version(brief(&asset.version)));
    }
    match extensions_required.iter().find(|name| !is_read(name) && !only_shades(name)) {
        Some(name) => Err(ModelError::Unsupported(brief(name))),
        None => serde_json::from_slice(text).map_err(damaged),
    }
}

pub(super) fn is_read(extension: &str) -> bool {
    matches!(
        extension,
        "EXT_meshopt_compression"
            | "KHR_draco_mesh_compression"
            | "KHR_materials_pbrSpecularGlossiness"
            | "KHR_mesh_quantization"
            | "KHR_meshopt_compression"
            | "KHR_texture_transform"
    )
}

/// Whether a model keeps its shape and its colours without an extension.
fn only_shades(extension: &str) -> bool {
    extension.starts_with("KHR_materials_") || extension.starts_with("KHR_lights_")
}

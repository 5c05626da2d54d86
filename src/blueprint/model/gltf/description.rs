//! The JSON of a glTF file.

use super::MemoryBudget;
use crate::blueprint::model::{ModelError, damaged};
use gltf::json::{self, Index};
use serde::Deserialize;
use std::borrow::Cow;

/// The lists that Loam reads. The `gltf` crate's own root refuses sound files for their animations and empty scenes.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Root {
    pub accessors: Vec<json::Accessor>,
    pub buffers: Vec<json::Buffer>,
    pub buffer_views: Vec<json::buffer::View>,
    pub images: Vec<json::Image>,
    pub materials: Vec<json::Material>,
    pub meshes: Vec<json::Mesh>,
    pub nodes: Vec<json::Node>,
    pub samplers: Vec<json::texture::Sampler>,
    pub scene: Option<Index<Scene>>,
    pub scenes: Vec<Scene>,
    pub textures: Vec<json::Texture>,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub nodes: Vec<Index<json::Node>>,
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
pub(super) fn parse<'a>(bytes: &'a [u8], budget: &mut MemoryBudget) -> Result<(Root, Option<Buffer<'a>>), ModelError> {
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

fn read_json(text: &[u8], budget: &mut MemoryBudget) -> Result<Root, ModelError> {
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
    match extensions_required.iter().find(|name| !is_harmless(name)) {
        Some(name) => Err(ModelError::Unsupported(brief(name))),
        None => serde_json::from_slice(text).map_err(damaged),
    }
}

/// Whether Loam either reads an extension, or loses nothing that it would show.
fn is_harmless(extension: &str) -> bool {
    // This one holds the base colour.
    extension != "KHR_materials_pbrSpecularGlossiness"
        && ["KHR_mesh_quantization", "KHR_materials_", "KHR_lights_"].iter().any(|start| extension.starts_with(start))
}

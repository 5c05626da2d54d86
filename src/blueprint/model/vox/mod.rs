//! MagicaVoxel files.

mod mesher;

use super::scene::{self, Node};
use super::{ModelError, Triangles, damaged};
use dot_vox::{Dict, DotVoxData, Frame, SceneNode};
use glam::{IVec3, Mat3, Mat4, Vec3};
use mesher::Mesher;
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_BYTES: usize = 128 << 20;
/// `dot_vox` unpacks what is not a voxel to some twenty times its size.
const MAX_OTHER_BYTES: usize = 8 << 20;

pub(super) fn load(bytes: &[u8], scale: f32) -> Result<Triangles, ModelError> {
    if bytes.len() > MAX_BYTES {
        return Err(ModelError::TooLarge("128 MiB"));
    }
    let summary = ChunkSummary::of(bytes).ok_or_else(|| damaged("it is not a whole MagicaVoxel file"))?;
    if bytes.len() - summary.voxel_bytes > MAX_OTHER_BYTES {
        return Err(ModelError::TooLarge("8 MiB that are not voxels"));
    }
    let data = dot_vox::load_bytes(bytes).map_err(damaged)?;
    // `dot_vox` passes over the chunks that it cannot read, which would shift the numbers of those after them.
    let expected = [summary.models, summary.nodes.len(), summary.layers.len()];
    if expected != [data.models.len(), data.scenes.len(), data.layers.len()] {
        return Err(damaged("a model, node or layer in it cannot be read"));
    }
    let (nodes, root) = match data.scenes.is_empty() {
        true => (vec![Node { mesh: (!data.models.is_empty()).then_some(0), ..Node::default() }], 0),
        false => graph(&data, &summary)?,
    };
    let z_up_to_y_up = Mat4::from_mat3(Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y) * scale);
    let mut mesher = Mesher::new(colors(&data));
    let mut triangles = scene::flatten(&nodes, &[root], z_up_to_y_up, |index| {
        mesher.mesh(data.models.get(index).ok_or_else(|| damaged(format!("it has no model {index}")))?)
    })?;
    triangles.stand_on_origin();
    Ok(triangles)
}

/// What a file's chunks say before `dot_vox` reads them.
#[derive(Default)]
struct ChunkSummary {
    models: usize,
    voxel_bytes: usize,
    /// The ids of nodes and layers in the file's order, which `dot_vox` drops.
    nodes: Vec<u32>,
    layers: Vec<u32>,
}

impl ChunkSummary {
    /// None unless the chunks fill the main one and have none of their own: `dot_vox` recurses into those unchecked.
    fn of(bytes: &[u8]) -> Option<Self> {
        fn word(bytes: &[u8], at: usize) -> Option<u32> {
            Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
        }
        /// A chunk's name, content and children, and what follows it.
        fn split(bytes: &[u8]) -> Option<[&[u8]; 4]> {
            let (content, rest) = bytes.get(12..)?.split_at_checked(word(bytes, 4)? as usize)?;
            let (children, rest) = rest.split_at_checked(word(bytes, 8)? as usize)?;
            Some([&bytes[..4], content, children, rest])
        }
        let [b"MAIN", _, mut rest, _] = split(bytes.strip_prefix(b"VOX ")?.get(4..)?)? else { return None };
        let mut summary = Self::default();
        while !rest.is_empty() {
            let [name, content, [], after] = split(rest)? else { return None };
            match name {
                b"XYZI" => {
                    // No model has more than 256³ cells.
                    let voxels = word(content, 0).filter(|&voxels| voxels <= 1 << 24)?;
                    summary.voxel_bytes += content.len().min(4 * voxels as usize);
                    summary.models += 1;
                }
                b"nTRN" | b"nGRP" | b"nSHP" => summary.nodes.push(word(content, 0)?),
                b"LAYR" => summary.layers.push(word(content, 0)?),
                _ => {}
            }
            rest = after;
        }
        Some(summary)
    }
}

/// The scene's nodes, and the position of its root among them.
fn graph(data: &DotVoxData, summary: &ChunkSummary) -> Result<(Vec<Node>, usize), ModelError> {
    let positions: FxHashMap<u32, usize> = summary.nodes.iter().copied().zip(0..).collect();
    let find = |id: &u32| positions.get(id).copied().ok_or_else(|| damaged(format!("it has no node {id}")));
    let hidden_layers: FxHashSet<u32> =
        summary.layers.iter().zip(&data.layers).filter(|(_, layer)| layer.hidden()).map(|(&id, _)| id).collect();
    let hidden = |attributes: &Dict| attributes.get("_hidden").is_some_and(|value| value == "1");
    let node = |node: &SceneNode| {
        Ok(match node {
            SceneNode::Transform { attributes, frames, child, layer_id } => {
                let shown = !hidden(attributes) && !hidden_layers.contains(layer_id);
                let transform = frames.first().map_or(Ok(Mat4::IDENTITY), transform)?;
                Node { transform, children: if shown { vec![find(child)?] } else { Vec::new() }, mesh: None }
            }
            SceneNode::Group { children, .. } => {
                Node { children: children.iter().map(find).collect::<Result<_, _>>()?, ..Node::default() }
            }
            SceneNode::Shape { models, .. } => {
                Node { mesh: models.first().map(|model| model.model_id as usize), ..Node::default() }
            }
        })
    };
    Ok((data.scenes.iter().map(node).collect::<Result<_, _>>()?, find(&0)?))
}

fn transform(frame: &Frame) -> Result<Mat4, ModelError> {
    let byte = frame.attributes.get("_r").map_or(Some(0b100), |text| text.parse::<u8>().ok());
    // `dot_vox` panics unless the byte names two different axes.
    let sound = |byte: &u8| matches!((byte & 3, byte >> 2 & 3), (first @ 0..3, second @ 0..3) if first != second);
    let byte = byte.filter(sound).ok_or_else(|| damaged("a node's rotation is not one"))?;
    let turn = Mat3::from_cols_array_2d(&dot_vox::Rotation::from_byte(byte).to_cols_array_2d());
    let shift = frame.position().map_or(IVec3::ZERO, |at| IVec3::new(at.x, at.y, at.z));
    Ok(Mat4::from_translation(shift.as_vec3()) * Mat4::from_mat3(turn))
}

/// Colour and glow by the file's own indices, in which 0 is empty.
fn colors(data: &DotVoxData) -> [[u8; 4]; 256] {
    let mut colors = [[0xb0, 0xb0, 0xb0, 0]; 256];
    for (slot, color) in colors[1..].iter_mut().zip(&data.palette) {
        *slot = [color.r, color.g, color.b, 0];
    }
    for material in data.materials.iter().filter(|material| material.material_type() == Some("_emit")) {
        if let Some(color) = colors.get_mut(material.id as usize) {
            color[3] = (material.emission().or(material.weight()).unwrap_or(1.0) * 255.0) as u8;
        }
    }
    colors
}

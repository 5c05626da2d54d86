//! MagicaVoxel files.

use super::scene::{self, Node};
use super::{ModelError, ModelVertex, Triangles, damaged};
use dot_vox::{Dict, DotVoxData, Frame, SceneNode};
use glam::{IVec3, Mat3, Mat4, Vec3};

pub(super) fn load(bytes: &[u8], scale: f32) -> Result<Triangles, ModelError> {
    let chunks = chunk_names(bytes).ok_or_else(|| damaged("it is not a whole MagicaVoxel file"))?;
    let data = dot_vox::load_bytes(bytes).map_err(damaged)?;
    // `dot_vox` passes over the chunks that it cannot read, which would shift the numbers of those after them.
    let count = |names: &[&[u8]]| chunks.iter().filter(|name| names.contains(name)).count();
    if count(&[b"XYZI"]) != data.models.len() || count(&[b"nTRN", b"nGRP", b"nSHP"]) != data.scenes.len() {
        return Err(damaged("a model or node in it cannot be read"));
    }
    let nodes = match data.scenes.is_empty() {
        true => vec![Node { mesh: (!data.models.is_empty()).then_some(0), ..Node::default() }],
        false => data.scenes.iter().map(|scene_node| node(scene_node, &data)).collect::<Result<_, _>>()?,
    };
    let z_up_to_y_up = Mat4::from_mat3(Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y) * scale);
    let mut mesher = Mesher { colors: colors(&data), cells: vec![0; 1 << 24] };
    let mut triangles = scene::flatten(&nodes, &[0], z_up_to_y_up, |index| {
        mesher.mesh(data.models.get(index).ok_or_else(|| damaged(format!("it has no model {index}")))?)
    })?;
    triangles.stand_on_origin();
    Ok(triangles)
}

/// The chunks in the main one, if they fill it and have none of their own: `dot_vox` recurses into those unchecked.
fn chunk_names(bytes: &[u8]) -> Option<Vec<&[u8]>> {
    /// A chunk's name and children, and what follows it.
    fn split(bytes: &[u8]) -> Option<[&[u8]; 3]> {
        let length = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
        let (children, rest) = bytes.get(12..)?.get(length(4)?..)?.split_at_checked(length(8)?)?;
        Some([&bytes[..4], children, rest])
    }
    let [b"MAIN", mut rest, _] = split(bytes.strip_prefix(b"VOX ")?.get(4..)?)? else { return None };
    let mut names = Vec::new();
    while !rest.is_empty() {
        let [name, [], after] = split(rest)? else { return None };
        names.push(name);
        rest = after;
    }
    Some(names)
}

fn node(node: &SceneNode, data: &DotVoxData) -> Result<Node, ModelError> {
    let hidden = |attributes: &Dict| attributes.get("_hidden").is_some_and(|value| value == "1");
    Ok(match node {
        SceneNode::Transform { attributes, frames, child, layer_id } => {
            let shown = !hidden(attributes) && !data.layers.get(*layer_id as usize).is_some_and(|layer| layer.hidden());
            let transform = frames.first().map_or(Ok(Mat4::IDENTITY), transform)?;
            Node { transform, children: if shown { vec![*child as usize] } else { Vec::new() }, mesh: None }
        }
        SceneNode::Group { children, .. } => {
            Node { children: children.iter().map(|&child| child as usize).collect(), ..Node::default() }
        }
        SceneNode::Shape { models, .. } => {
            Node { mesh: models.first().map(|model| model.model_id as usize), ..Node::default() }
        }
    })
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

struct Mesher {
    colors: [[u8; 4]; 256],
    /// A cube of 256³ colour indices, empty between models.
    cells: Vec<u8>,
}

/// Faces of one colour in one layer, from the cell `first` to the cell `last`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Panel {
    layer: u8,
    color: u8,
    first: [u8; 2],
    last: [u8; 2],
}

impl Mesher {
    fn slot(cell: IVec3) -> Option<usize> {
        (cell.min_element() >= 0 && cell.max_element() < 256).then_some((cell.z << 16 | cell.y << 8 | cell.x) as usize)
    }

    /// The exposed faces of a model, about its pivot.
    fn mesh(&mut self, model: &dot_vox::Model) -> Result<Triangles, ModelError> {
        let cell = |voxel: &dot_vox::Voxel| IVec3::from([voxel.x, voxel.y, voxel.z].map(i32::from));
        let slots = || model.voxels.iter().filter_map(|voxel| Some((Self::slot(cell(voxel))?, voxel.i + 1)));
        slots().for_each(|(slot, color)| self.cells[slot] = color);
        let pivot = Vec3::from([model.size.x, model.size.y, model.size.z].map(|side| (side.min(256) / 2) as f32));
        let mut triangles = Triangles::default();
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
            let [out, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
            let open = |cell: IVec3| Self::slot(cell + out * sign).is_none_or(|slot| self.cells[slot] == 0);
            let faces = model.voxels.iter().filter(|voxel| open(cell(voxel))).map(|voxel| {
                let [layer, u, v] = [out, u, v].map(|axis| axis.dot(cell(voxel)) as u8);
                Panel { layer, color: voxel.i + 1, first: [u, v], last: [u, v] }
            });
            for Panel { layer, color, first, last } in merged(merged(faces.collect(), 0), 1) {
                let [[u0, v0], [u1, v1]] = [first.map(i32::from), last.map(|at| i32::from(at) + 1)];
                let [a, b, c, d] = [(u0, v0), (u1, v0), (u1, v1), (u0, v1)].map(|(s, t)| ModelVertex {
                    position: (out * (i32::from(layer) + sign.max(0)) + u * s + v * t).as_vec3() - pivot,
                    normal: (out * sign).as_vec3(),
                    color: self.colors[usize::from(color)],
                });
                let (b, d) = if sign > 0 { (b, d) } else { (d, b) };
                triangles.push([a, b, c])?;
                triangles.push([a, c, d])?;
            }
        }
        slots().for_each(|(slot, _)| self.cells[slot] = 0);
        Ok(triangles)
    }
}

/// Joins the panels that follow each other along one of their two axes.
fn merged(mut panels: Vec<Panel>, along: usize) -> Vec<Panel> {
    let row = |panel: &Panel| (panel.layer, panel.color, panel.first[1 - along], panel.last[1 - along]);
    panels.sort_unstable_by_key(|panel| (row(panel), panel.first[along]));
    panels.dedup_by(|next, run| {
        let joins = row(next) == row(run) && next.first[along].saturating_sub(1) <= run.last[along];
        if joins {
            run.last[along] = next.last[along];
        }
        joins
    });
    panels
}

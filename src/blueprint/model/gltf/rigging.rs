//! The rig of an animated glTF file. Its meshes are read a second time, in their bind pose and with their joints.
//!
//! A mesh's own space may be in any unit, turned or mirrored. So each is moved into the model's by the rest matrix of its
//! first joint, and the inverse of that is folded into all its joints. A mesh with no skin has its node as its one joint.

use super::accessor::{ParsedGltf, entry};
use super::files::Images;
use super::skin::Palette;
use super::{animation, read_mesh, rest_transform};
use crate::blueprint::Color;
use crate::blueprint::model::channel::Transform;
use crate::blueprint::model::rig::{Bone, Joint};
use crate::blueprint::model::{ModelError, Reading, Rig, Triangles, damaged};
use glam::{Affine3A, Mat4, Vec3};
use gltf::json::{self, Index};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The limit on bones, and that on joints.
const MAX_BONES: usize = 1024;
const TOO_MANY_BONES: ModelError = ModelError::TooLarge("1,024 joints, or nodes that carry them");
const MAX_TRIANGLES: usize = 250_000;

/// A file that has been read as a still model, so its scene is known to be a finite tree.
pub(super) struct Still<'a> {
    pub parsed: &'a ParsedGltf<'a>,
    pub roots: &'a [usize],
    pub triangles: usize,
    pub scale: f32,
    pub color: Option<Color>,
}

/// `None` if no clip moves any of its meshes.
pub(super) fn rig(still: &Still, images: &mut Images, reading: &mut Reading) -> Result<Option<Rig>, ModelError> {
    let parsed = still.parsed;
    if still.triangles > MAX_TRIANGLES {
        return Err(ModelError::TooLarge("250,000 triangles"));
    }
    let mut skeleton = Skeleton::new(parsed, still.scale)?;
    let mut meshes = Vec::new();
    let mut pending = still.roots.to_vec();
    while let Some(index) = pending.pop() {
        let node = &parsed.root.nodes[index];
        pending.extend(node.children.iter().flatten().map(Index::value));
        if node.mesh.is_some() {
            meshes.push((node, skeleton.add_mesh(index)?));
        }
    }
    let clips = animation::clips(parsed, &skeleton.bones_by_node, &mut reading.left_out);
    if clips.is_empty() {
        return Ok(None);
    }
    let mut triangles = Triangles::default();
    for (node, (palette, into_model)) in meshes {
        triangles.add(&read_mesh(parsed, node, None, Some(palette), images, reading)?, into_model.into())?;
    }
    if let Some(color) = still.color {
        triangles.tint(color);
    }
    let mut rig = Rig::new(skeleton.bones, skeleton.joints, triangles.skinned_meshes(), clips);
    rig.measure_paces();
    Ok(Some(rig))
}

/// The nodes that meshes need, as bones. The first bone is the scene, which has the model's scale.
struct Skeleton<'a> {
    parsed: &'a ParsedGltf<'a>,
    parents: Vec<Option<usize>>,
    bones_by_node: Vec<Option<usize>>,
    bones: Vec<Bone>,
    /// From each bone's space to the model's, at rest.
    globals: Vec<Affine3A>,
    joints: Vec<Joint>,
    /// By a skin's index: its joints, and the matrix from its meshes' space to the model's.
    skins: FxHashMap<usize, (Range<u16>, Affine3A)>,
}

impl<'a> Skeleton<'a> {
    fn new(parsed: &'a ParsedGltf<'a>, scale: f32) -> Result<Self, ModelError> {
        let nodes = &parsed.root.nodes;
        let mut parents = vec![None; nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            for child in node.children.iter().flatten() {
                if parents.get_mut(child.value()).is_some_and(|parent| parent.replace(index).is_some()) {
                    return Err(damaged("a node has two parents"));
                }
            }
        }
        let rest = Transform { scale: Vec3::splat(scale), ..Transform::IDENTITY };
        Ok(Self {
            parsed,
            parents,
            bones_by_node: vec![None; nodes.len()],
            bones: vec![Bone { parent: None, rest, matrix: None }],
            globals: vec![rest.matrix()],
            joints: Vec::new(),
            skins: FxHashMap::default(),
        })
    }

    /// Adds the joints of a node's mesh. Returns them, and the matrix from the mesh's space to the model's.
    fn add_mesh(&mut self, node: usize) -> Result<(Palette, Affine3A), ModelError> {
        let bone = self.bone(node)?;
        let (joints, into_model) = match self.parsed.root.nodes[node].skin {
            Some(skin) => self.skin(skin)?,
            None => (0..0, invertible(self.globals[bone])),
        };
        Ok((Palette { joints, unweighted: self.add_joint(bone, into_model.inverse())? }, into_model))
    }

    fn skin(&mut self, index: Index<json::Skin>) -> Result<(Range<u16>, Affine3A), ModelError> {
        if let Some(known) = self.skins.get(&index.value()) {
            return Ok(known.clone());
        }
        let skin = entry(&self.parsed.root.skins, index)?;
        let inverse_binds = skin.inverse_bind_matrices.map(|index| self.parsed.accessor(index)).transpose()?;
        let first = self.joints.len() as u16;
        let mut into_model = Affine3A::IDENTITY;
        for (number, node) in skin.joints.iter().enumerate() {
            let bone = self.bone(node.value())?;
            let inverse_bind = inverse_binds.as_ref().map_or(Ok(Mat4::IDENTITY), |all| all.matrix(number))?;
            let inverse_bind = Affine3A::from_mat4(inverse_bind);
            if number == 0 {
                into_model = invertible(self.globals[bone] * inverse_bind);
            }
            self.add_joint(bone, inverse_bind * into_model.inverse())?;
        }
        Ok(self.skins.entry(index.value()).or_insert((first..self.joints.len() as u16, into_model)).clone())
    }

    fn add_joint(&mut self, bone: usize, inverse_bind: Affine3A) -> Result<u16, ModelError> {
        if self.joints.len() == MAX_BONES {
            return Err(TOO_MANY_BONES);
        }
        self.joints.push(Joint { bone, inverse_bind });
        Ok(self.joints.len() as u16 - 1)
    }

    /// A node's bone, which is added after those of its ancestors if it is new.
    fn bone(&mut self, node: usize) -> Result<usize, ModelError> {
        let mut missing = Vec::new();
        let mut bone = 0;
        for ancestor in std::iter::successors(Some(node), |&node| *self.parents.get(node)?) {
            match self.bones_by_node.get(ancestor).ok_or_else(|| damaged(format!("it has no node {ancestor}")))? {
                Some(known) => {
                    bone = *known;
                    break;
                }
                None if self.bones.len() + missing.len() > MAX_BONES => return Err(TOO_MANY_BONES),
                None => missing.push(ancestor),
            }
        }
        for index in missing.into_iter().rev() {
            let node = &self.parsed.root.nodes[index];
            let rest = rest_transform(node);
            let matrix = node.matrix.map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array(&matrix)));
            self.globals.push(self.globals[bone] * matrix.unwrap_or_else(|| rest.matrix()));
            self.bones.push(Bone { parent: Some(bone), rest, matrix });
            bone = self.bones.len() - 1;
            self.bones_by_node[index] = Some(bone);
        }
        Ok(bone)
    }
}

/// The matrix itself, unless it flattens things, as that of a node which is hidden at rest does.
fn invertible(matrix: Affine3A) -> Affine3A {
    if matrix.matrix3.determinant().is_normal() && matrix.inverse().is_finite() { matrix } else { Affine3A::IDENTITY }
}

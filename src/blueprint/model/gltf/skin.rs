//! Linear blend skinning, with each joint where the file's nodes put it. In an ordinary file that is the bind pose.
//!
//! The joints' matrices cannot be skipped even then: exporters fold the model's units, its up axis and the scale of
//! quantised positions into them.

use super::accessor::{Accessor, ParsedGltf, entry};
use crate::blueprint::model::scene::Node;
use crate::blueprint::model::surface::Face;
use crate::blueprint::model::{JointWeights, LeftOut, ModelError, damaged};
use glam::{Mat3, Mat4};
use gltf::json::{self, Index};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

const NO_SUCH_JOINT: &str = "a vertex names a joint that is not there";

/// A file's skins, each posed when it is first asked for.
pub(super) struct Skeletons<'a> {
    parsed: &'a ParsedGltf<'a>,
    /// From each node's space to the scene's. A node within a cycle has none.
    globals: Vec<Option<Mat4>>,
    joint_matrices: FxHashMap<usize, Rc<[Mat4]>>,
}

/// A skin as one node wears it.
pub(super) struct Skin {
    /// For each joint, from the mesh's space to the scene's.
    joint_matrices: Rc<[Mat4]>,
    /// The same for a vertex with no weights, which stays with the node.
    unweighted: Mat4,
}

/// Where a mesh's joints are among those of a rig.
pub(super) struct Palette {
    /// Those of its skin, if it has one.
    pub joints: Range<u16>,
    /// The one for a vertex with no weights.
    pub unweighted: u16,
}

/// Up to four joints for each vertex, and their weights.
pub(super) struct Influences<'a> {
    pub joints: Accessor<'a>,
    pub weights: Accessor<'a>,
}

impl<'a> Skeletons<'a> {
    pub fn new(parsed: &'a ParsedGltf<'a>, nodes: &[Node]) -> Self {
        let mut globals = vec![None; nodes.len()];
        let mut pending: Vec<_> = super::parentless(&parsed.root).into_iter().map(|it| (it, Mat4::IDENTITY)).collect();
        while let Some((index, parent)) = pending.pop() {
            if let Some(unvisited @ None) = globals.get_mut(index) {
                let global = *unvisited.insert(parent * nodes[index].transform);
                pending.extend(nodes[index].children.iter().map(|&child| (child, global)));
            }
        }
        Self { parsed, globals, joint_matrices: FxHashMap::default() }
    }

    fn global(&self, node: usize) -> Result<Mat4, ModelError> {
        self.globals.get(node).ok_or_else(|| damaged(format!("it has no node {node}")))?.ok_or(ModelError::Cyclic)
    }

    pub fn skin(&mut self, index: Index<json::Skin>, node: usize) -> Result<Skin, ModelError> {
        if !self.joint_matrices.contains_key(&index.value()) {
            let skin = entry(&self.parsed.root.skins, index)?;
            let inverse_binds = skin.inverse_bind_matrices.map(|index| self.parsed.accessor(index)).transpose()?;
            let joint_matrix = |(number, joint): (usize, &Index<json::Node>)| {
                let inverse_bind = inverse_binds.as_ref().map_or(Ok(Mat4::IDENTITY), |all| all.matrix(number))?;
                Ok(self.global(joint.value())? * inverse_bind)
            };
            let matrices = skin.joints.iter().enumerate().map(joint_matrix).collect::<Result<_, ModelError>>()?;
            self.joint_matrices.insert(index.value(), matrices);
        }
        Ok(Skin { joint_matrices: self.joint_matrices[&index.value()].clone(), unweighted: self.global(node)? })
    }
}

impl Skin {
    /// Moves a face, whose vertices are `corners`, into the scene's space. It still faces outwards if it is mirrored.
    pub fn deform(&self, face: &mut Face, corners: [usize; 3], influences: &[Influences]) -> Result<(), ModelError> {
        let matrices = self.blended(corners, influences)?;
        let turns = matrices.map(Mat3::from_mat4);
        for corner in 0..3 {
            face.points[corner] = turns[corner] * face.points[corner] + matrices[corner].w_axis.truncate();
            if let Some(normals) = &mut face.normals {
                normals[corner] = turns[corner].inverse().transpose() * normals[corner];
            }
        }
        if turns.iter().map(Mat3::determinant).sum::<f32>() < 0.0 {
            face.points.swap(1, 2);
            face.normals.iter_mut().chain(&mut face.colors).for_each(|vectors| vectors.swap(1, 2));
            face.uvs.iter_mut().for_each(|uvs| uvs.swap(1, 2));
        }
        Ok(())
    }

    /// The weighted mean of each corner's joint matrices. Quantised weights seldom sum to exactly one.
    fn blended(&self, corners: [usize; 3], influences: &[Influences]) -> Result<[Mat4; 3], ModelError> {
        let mut sums = [Mat4::ZERO; 3];
        let mut totals = [0.0; 3];
        for Influences { joints, weights } in influences {
            let joints = joints.triple(corners)?;
            let weights = weights.triple(corners)?;
            for corner in 0..3 {
                let pairs = joints[corner].to_array().into_iter().zip(weights[corner].as_vec4().to_array());
                for (joint, weight) in pairs.filter(|&(_, weight)| weight > 0.0) {
                    let matrix = self.joint_matrices.get(joint as usize);
                    sums[corner] += *matrix.ok_or_else(|| damaged(NO_SUCH_JOINT))? * weight;
                    totals[corner] += weight;
                }
            }
        }
        Ok([0, 1, 2].map(|corner| if totals[corner] > 0.0 { sums[corner] / totals[corner] } else { self.unweighted }))
    }
}

impl Palette {
    /// The joints of a face's vertices, which are `corners`.
    pub fn weights(
        &self,
        corners: [usize; 3],
        influences: &[Influences],
        left_out: &mut LeftOut,
    ) -> Result<[JointWeights; 3], ModelError> {
        let mut weighted: [Vec<(u16, f32)>; 3] = Default::default();
        for Influences { joints, weights } in influences {
            let joints = joints.triple(corners)?;
            let weights = weights.triple(corners)?;
            for corner in 0..3 {
                let pairs = joints[corner].to_array().into_iter().zip(weights[corner].as_vec4().to_array());
                for (joint, weight) in pairs.filter(|&(_, weight)| weight > 0.0) {
                    let joint = self.joints.clone().nth(joint as usize);
                    weighted[corner].push((joint.ok_or_else(|| damaged(NO_SUCH_JOINT))?, weight));
                }
            }
        }
        let has_more = weighted.iter().any(|joints| joints.len() > 4);
        left_out.note_if(has_more, "all but the four strongest joints of a vertex, while it is animated");
        let unweighted = JointWeights::only(self.unweighted);
        Ok(weighted.map(|mut joints| JointWeights::strongest(&mut joints).unwrap_or(unweighted)))
    }
}

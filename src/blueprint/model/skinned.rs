//! Triangles whose vertices follow joints, by linear blend skinning.

use super::{ModelVertex, Submesh};
use crate::blueprint::{linear, srgb};
use glam::{Affine3A, Vec2, Vec3};
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3;

/// The joints that a vertex follows, the strongest first.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct JointWeights {
    pub joints: [u16; 4],
    /// In 65535ths, which sum to a whole. A joint with none is joint 0.
    pub weights: [u16; 4],
}

impl JointWeights {
    pub fn only(joint: u16) -> Self {
        Self { joints: [joint, 0, 0, 0], weights: [u16::MAX, 0, 0, 0] }
    }

    /// The four strongest of some joints whose weights are above 0, if there are any.
    pub(super) fn strongest(weighted: &mut [(u16, f32)]) -> Option<Self> {
        weighted.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut kept = Self::only(weighted.first()?.0);
        let total: f32 = weighted.iter().take(4).map(|(_, weight)| weight).sum();
        for (slot, &(joint, weight)) in weighted.iter().enumerate().take(4).skip(1) {
            kept.joints[slot] = joint;
            kept.weights[slot] = (weight / total * 65535.0) as u16;
            kept.weights[0] = kept.weights[0].saturating_sub(kept.weights[slot]);
        }
        Some(kept)
    }

    /// Where a pose's matrices take a point.
    pub fn moved(&self, point: Vec3, matrices: &[Affine3A]) -> Vec3 {
        let share = |(&joint, weight): (&u16, u16)| {
            matrices[usize::from(joint)].transform_point3(point) * (f32::from(weight) / 65535.0)
        };
        self.joints.iter().zip(self.weights).filter(|&(_, weight)| weight > 0).map(share).sum()
    }
}

#[derive(Clone, Debug)]
pub struct SkinnedMesh {
    pub submesh: Submesh,
    /// One for each vertex.
    pub weights: Arc<[JointWeights]>,
}

impl SkinnedMesh {
    /// Each vertex's position in the bind pose, with its joints.
    pub fn points(&self) -> impl Iterator<Item = (Vec3, &JointWeights)> {
        self.submesh.vertices.iter().map(|vertex| vertex.position).zip(self.weights.iter())
    }

    pub(super) fn without_texture(&self) -> Self {
        let Some(texture) = &self.submesh.texture else { return self.clone() };
        let baked = |(vertex, uv): (&ModelVertex, &Vec2)| {
            let [red, green, blue, glow] = vertex.color;
            let color = Vec3::from([red, green, blue].map(linear)) * texture.color(uv.as_dvec2());
            let [red, green, blue] = color.to_array().map(srgb);
            ModelVertex { color: [red, green, blue, glow], ..*vertex }
        };
        let vertices = self.submesh.vertices.iter().zip(self.submesh.uvs.iter()).map(baked).collect();
        Self { submesh: Submesh::untextured(vertices, self.submesh.indices.clone()), weights: self.weights.clone() }
    }

    pub(super) fn hash(&self, hash: &mut Xxh3) {
        self.submesh.hash(hash);
        hash.update(bytemuck::cast_slice(&self.weights));
    }

    pub(super) fn bytes(&self) -> usize {
        self.submesh.bytes() + size_of_val(&self.weights[..])
    }
}

//! The skeleton of a model from parts: a bone for its body, and one for each limb. `gaits` gives it clips.

use super::channel::Transform;
use super::rig::{Bone, Joint};
use super::{JointWeights, Model, ModelError, Part, Rig, Triangles, gaits, parts};
use glam::{Affine3A, Vec3};
use std::sync::Arc;

/// With the body.
const MAX_LIMBS: usize = 129;

/// In this order, a limb comes after the one that it hangs from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LimbKind {
    /// All the parts that are in no limb.
    Body,
    Leg,
    Shin,
    Arm,
    Wing,
    Tail,
    Neck,
    Head,
    Ear,
}

impl LimbKind {
    /// What it hangs from, if the model has one. Otherwise it hangs from the body.
    fn parent(self) -> Option<Self> {
        match self {
            Self::Shin => Some(Self::Leg),
            Self::Head => Some(Self::Neck),
            Self::Ear => Some(Self::Head),
            _ => None,
        }
    }
}

pub(super) struct Limb {
    pub kind: LimbKind,
    pub pivot: Vec3,
    /// An index into the limbs. Only the body has none.
    pub parent: Option<usize>,
    pub parts: Vec<Part>,
}

impl Model {
    /// The same model with the clips that its limbs make, if any of `parts`, which it was made from, is in a limb.
    pub fn with_limbs(self, parts: &[Part]) -> Result<Self, ModelError> {
        if parts.iter().all(|part| part.limb == LimbKind::Body) {
            return Ok(self);
        }
        let limbs = limbs(parts)?;
        let mut triangles = Triangles::default();
        for (joint, limb) in (0..).zip(&limbs) {
            let mut own = parts::build(&limb.parts)?;
            own.bind([JointWeights::only(joint); 3]);
            triangles.add(&own, glam::Mat4::IDENTITY)?;
        }
        let bone = |limb: &Limb| {
            let translation = limb.pivot - limb.parent.map_or(Vec3::ZERO, |parent| limbs[parent].pivot);
            Bone { parent: limb.parent, rest: Transform { translation, ..Transform::IDENTITY }, matrix: None }
        };
        let joint =
            |(bone, limb): (usize, &Limb)| Joint { bone, inverse_bind: Affine3A::from_translation(-limb.pivot) };
        let bones: Vec<_> = limbs.iter().map(bone).collect();
        let joints = limbs.iter().enumerate().map(joint).collect();
        let meshes = triangles.skinned_meshes();
        let clips = gaits::clips(&limbs, &bones, &meshes, self.forward);
        Ok(Self { rig: Some(Arc::new(Rig::new(bones, joints, meshes, clips))), ..self })
    }
}

/// The body, and then a limb for each kind and pivot among the parts.
fn limbs(parts: &[Part]) -> Result<Vec<Limb>, ModelError> {
    let trunk = parts.iter().filter(|part| part.limb == LimbKind::Body).max_by(|a, b| a.bulk().total_cmp(&b.bulk()));
    let middle = trunk.map_or(Vec3::ZERO, |part| part.at);
    let mut limbs = vec![Limb { kind: LimbKind::Body, pivot: middle, parent: None, parts: Vec::new() }];
    for part in parts {
        let pivot = pivot(part, middle);
        match limbs.iter().position(|limb| limb.kind == part.limb && limb.pivot == pivot) {
            Some(index) => limbs[index].parts.push(*part),
            None if limbs.len() == MAX_LIMBS => return Err(ModelError::TooLarge("128 limbs")),
            None => limbs.push(Limb { kind: part.limb, pivot, parent: None, parts: vec![*part] }),
        }
    }
    limbs.sort_by_key(|limb| limb.kind);
    for index in 1..limbs.len() {
        let Limb { kind, pivot, .. } = limbs[index];
        let distance = |other: &usize| (limbs[*other].pivot - pivot).with_y(0.0).length();
        let candidates = (0..index).filter(|&other| Some(limbs[other].kind) == kind.parent());
        limbs[index].parent = candidates.min_by(|a, b| distance(a).total_cmp(&distance(b))).or(Some(0));
    }
    Ok(limbs)
}

/// Where a part turns. `middle` is that of the body.
fn pivot(part: &Part, middle: Vec3) -> Vec3 {
    let turn = part.turn();
    let half = turn.abs() * part.size / 2.0;
    match (part.limb, part.pivot) {
        (LimbKind::Body, _) => middle,
        (_, Some(pivot)) => pivot,
        (LimbKind::Leg | LimbKind::Shin | LimbKind::Arm, None) => part.at + Vec3::Y * half.y,
        (LimbKind::Ear, None) => part.at - Vec3::Y * half.y,
        (_, None) => {
            let inside = (turn.transpose() * (middle - part.at)).clamp(-part.size / 2.0, part.size / 2.0);
            part.at + turn * inside
        }
    }
}

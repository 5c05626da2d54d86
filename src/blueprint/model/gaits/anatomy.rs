//! What the gaits need to know of a model's limbs. It all follows from where they are.

use crate::blueprint::model::SkinnedMesh;
use crate::blueprint::model::limbs::{Limb, LimbKind};
use glam::Vec3;

/// A limb is taken to be at least this many metres long.
const SHORTEST: f32 = 0.001;

/// A limb's place in the body. A shin has its leg's `side`, `row`, `is_hind` and `length`.
#[derive(Clone, Copy)]
pub struct Member {
    pub kind: LimbKind,
    pub pivot: Vec3,
    /// 1 on the right, and -1 on the left.
    pub side: f32,
    /// How many of its kind are ahead of it on its side.
    pub row: usize,
    /// Whether it is a leg that is behind the middle of them all, and not the first on its side.
    pub is_hind: bool,
    /// In metres: a leg's from its pivot to the ground, and another limb's to its farthest vertex.
    pub length: f32,
    /// Whether another limb hangs from it.
    pub has_child: bool,
    /// Its foremost vertex.
    pub nose: Vec3,
}

pub struct Anatomy {
    /// In the order of the limbs.
    pub members: Vec<Member>,
    pub forward: Vec3,
}

impl Anatomy {
    pub fn new(limbs: &[Limb], meshes: &[SkinnedMesh], forward: Vec3) -> Self {
        let side = |limb: &Limb| if limb.pivot.dot(forward.cross(Vec3::Y)) < 0.0 { -1.0 } else { 1.0 };
        let ahead = |limb: &Limb| limb.pivot.dot(forward);
        let member = |(index, limb): (usize, &Limb)| {
            let kin = || limbs.iter().filter(|other| other.kind == limb.kind);
            let row = kin().filter(|other| side(other) == side(limb) && ahead(other) > ahead(limb)).count();
            Member {
                kind: limb.kind,
                pivot: limb.pivot,
                side: side(limb),
                row,
                is_hind: row > 0 && kin().map(|other| ahead(other) - ahead(limb)).sum::<f32>() > 0.0,
                length: SHORTEST,
                has_child: limbs.iter().any(|other| other.parent == Some(index)),
                nose: limb.pivot,
            }
        };
        let mut members: Vec<_> = limbs.iter().enumerate().map(member).collect();
        for (point, weights) in meshes.iter().flat_map(SkinnedMesh::points) {
            let member = &mut members[usize::from(weights.joints[0])];
            member.length = member.length.max(point.distance(member.pivot));
            if (point - member.nose).dot(forward) > 0.0 {
                member.nose = point;
            }
        }
        for (index, limb) in limbs.iter().enumerate() {
            let own = members[index];
            match (own.kind, limb.parent.map(|parent| members[parent])) {
                (LimbKind::Leg, _) if own.pivot.y > SHORTEST => members[index].length = own.pivot.y,
                (LimbKind::Shin, Some(leg)) if leg.kind == LimbKind::Leg => {
                    members[index] = Member { kind: own.kind, pivot: own.pivot, ..leg };
                }
                _ => {}
            }
        }
        Self { members, forward }
    }

    pub fn all(&self, kind: LimbKind) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(move |member| member.kind == kind)
    }

    pub fn has(&self, kind: LimbKind) -> bool {
        self.all(kind).next().is_some()
    }

    /// The length of the shortest limb of a kind that it has, in metres.
    pub fn shortest(&self, kind: LimbKind) -> f32 {
        self.all(kind).map(|member| member.length).reduce(f32::min).unwrap_or(SHORTEST)
    }
}

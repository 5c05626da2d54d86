//! Poses that are sampled once along a model's clips, for all its far figures to share.

use crate::blueprint::{Playing, Poser, Rig};
use glam::{Affine3A, Mat4, Vec3, Vec4};

/// Poses in each second of a clip.
const RATE: f32 = 30.0;
/// The most matrices for one model: 12 MiB. With more than that at the full rate, its longest clips get fewer poses.
const MOST_MATRICES: usize = 1 << 18;

/// The rows of an affine matrix. The shader reads them as the columns of a `mat3x4f`, which it multiplies from the left.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct JointMatrix([Vec4; 3]);

impl JointMatrix {
    pub fn new(matrix: &Affine3A) -> Self {
        let rows = Mat4::from(*matrix).transpose();
        Self([rows.x_axis, rows.y_axis, rows.z_axis])
    }
}

/// Where each pose is among a model's matrices. The first is the pose at rest.
pub struct SampledPoses {
    joints: u32,
    clips: Vec<SampledClip>,
    /// The radius of a sphere round the model's origin that holds it in each of them, in metres.
    pub reach: f32,
}

struct SampledClip {
    first: u32,
    count: u32,
    seconds: f32,
}

impl SampledPoses {
    /// They, and their matrices.
    pub fn of(rig: &Rig) -> (Self, Vec<JointMatrix>) {
        let most = (MOST_MATRICES / rig.joints().max(rig.bones()) / rig.clips.len().max(1)).max(1) as u32;
        let spheres = spheres(rig);
        let mut poser = Poser::default();
        let mut matrices = Vec::new();
        let mut reach = 0f32;
        let mut add = |playing| {
            let pose = poser.pose(rig, playing, None);
            for (matrix, sphere) in pose.iter().zip(&spheres) {
                let Some((centre, radius)) = *sphere else { continue };
                let axes = matrix.matrix3;
                let scale = axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length());
                reach = reach.max(matrix.transform_point3(centre).length() + scale * radius);
            }
            matrices.extend(pose.iter().map(JointMatrix::new));
        };
        add(None);
        let mut clips = Vec::new();
        let mut first = 1;
        for (clip, seconds) in rig.clips.iter().map(|clip| clip.seconds).enumerate() {
            let count = ((seconds * RATE).ceil() as u32).clamp(1, most);
            (0..count).for_each(|pose| add(Some(Playing { clip, seconds: seconds * pose as f32 / count as f32 })));
            clips.push(SampledClip { first, count, seconds });
            first += count;
        }
        (Self { joints: rig.joints() as u32, clips, reach }, matrices)
    }

    /// The index of the first matrix of the pose that is nearest in time.
    pub fn nearest(&self, playing: Option<Playing>) -> u32 {
        let Some((clip, seconds)) = playing.and_then(|it| Some((self.clips.get(it.clip)?, it.seconds))) else {
            return 0;
        };
        let pose = ((seconds / clip.seconds).rem_euclid(1.0) * clip.count as f32).round() as u32 % clip.count;
        (clip.first + pose) * self.joints
    }
}

/// For each joint, the centre and radius of a sphere round the vertices that it moves. A skinned vertex is a mean of where
/// its joints would take it, so a ball that holds all the moved spheres holds it too.
fn spheres(rig: &Rig) -> Vec<Option<(Vec3, f32)>> {
    let mut boxes = vec![None; rig.joints()];
    for (point, weights) in rig.meshes.iter().flat_map(|mesh| mesh.points()) {
        for (&joint, _) in weights.joints.iter().zip(weights.weights).filter(|&(_, weight)| weight > 0) {
            let (min, max) = boxes[usize::from(joint)].get_or_insert((point, point));
            *min = point.min(*min);
            *max = point.max(*max);
        }
    }
    boxes.into_iter().map(|ends| ends.map(|(min, max)| (min.midpoint(max), min.distance(max) / 2.0))).collect()
}

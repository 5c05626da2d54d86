//! What animates a model: a skeleton, triangles that are bound to it, and clips. A glTF file's animations and the limbs
//! of a model from parts both become one. Scatter, hashes, exports and collisions never read it.

use super::channel::Transform;
use super::clips::clips_by_gait;
use super::{Appearance, Clip, JointWeights, Playing, SkinnedMesh, Submesh};
use glam::Affine3A;
use xxhash_rust::xxh3::Xxh3;

#[derive(Clone, Debug)]
pub(super) struct Bone {
    /// It comes before its children.
    pub parent: Option<usize>,
    /// What holds where a clip has no channel.
    pub rest: Transform,
    /// In place of `rest`, for a bone that no clip moves.
    pub matrix: Option<Affine3A>,
}

/// What a vertex can be bound to.
#[derive(Clone, Debug)]
pub(super) struct Joint {
    pub bone: usize,
    /// From the meshes' space to the bone's.
    pub inverse_bind: Affine3A,
}

#[derive(Clone, Debug)]
pub struct Rig {
    /// A hash of all that decides how it is drawn.
    pub fingerprint: u128,
    /// In the bind pose, in metres.
    pub meshes: Vec<SkinnedMesh>,
    pub clips: Vec<Clip>,
    pub(super) clips_by_gait: [Option<usize>; 7],
    bones: Vec<Bone>,
    joints: Vec<Joint>,
}

impl Rig {
    pub(super) fn new(bones: Vec<Bone>, joints: Vec<Joint>, meshes: Vec<SkinnedMesh>, clips: Vec<Clip>) -> Self {
        let mut hash = Xxh3::new();
        meshes.iter().for_each(|mesh| mesh.hash(&mut hash));
        for Bone { parent, rest, matrix } in &bones {
            hash.update(&parent.unwrap_or(usize::MAX).to_le_bytes());
            hash.update(bytemuck::bytes_of(&matrix.unwrap_or_default().to_cols_array()));
            hash.update(bytemuck::bytes_of(&[rest.translation, rest.scale]));
            hash.update(bytemuck::bytes_of(&rest.rotation));
        }
        for Joint { bone, inverse_bind } in &joints {
            hash.update(&bone.to_le_bytes());
            hash.update(bytemuck::bytes_of(&inverse_bind.to_cols_array()));
        }
        for clip in &clips {
            hash.update(&clip.seconds.to_le_bytes());
            for channel in &clip.channels {
                let kinds = [channel.bone as u32, channel.property as u32, channel.interpolation as u32];
                hash.update(bytemuck::cast_slice(&kinds));
                hash.update(bytemuck::cast_slice(&channel.times));
                hash.update(bytemuck::cast_slice(&channel.values));
            }
        }
        Self { fingerprint: hash.digest128(), meshes, clips_by_gait: clips_by_gait(&clips), clips, bones, joints }
    }

    /// For a model that has none of its own: one joint, and no clips.
    pub fn still(appearance: &Appearance) -> Self {
        let mesh = |submesh: &Submesh| SkinnedMesh {
            submesh: submesh.clone(),
            weights: vec![JointWeights::only(0); submesh.vertices.len()].into(),
        };
        let bone = Bone { parent: None, rest: Transform::IDENTITY, matrix: None };
        let joint = Joint { bone: 0, inverse_bind: Affine3A::IDENTITY };
        Self::new(vec![bone], vec![joint], appearance.submeshes.iter().map(mesh).collect(), Vec::new())
    }

    /// The same, in the colours that its textures have at its vertices.
    pub(super) fn without_textures(self) -> Self {
        let meshes = self.meshes.iter().map(SkinnedMesh::without_texture).collect();
        Self::new(self.bones, self.joints, meshes, self.clips)
    }

    /// How many matrices a pose has.
    pub fn joints(&self) -> usize {
        self.joints.len()
    }

    /// How many bones a pose is worked out from.
    pub fn bones(&self) -> usize {
        self.bones.len()
    }

    pub(super) fn bytes(&self) -> usize {
        let channels = self.clips.iter().flat_map(|clip| &clip.channels);
        self.meshes.iter().map(SkinnedMesh::bytes).chain(channels.map(|channel| channel.bytes())).sum()
    }

    /// Fills `locals` with each bone's transform. A clip that it lacks leaves them at rest.
    fn sample(&self, playing: Option<Playing>, locals: &mut Vec<Transform>) {
        locals.clear();
        locals.extend(self.bones.iter().map(|bone| bone.rest));
        if let Some(playing) = playing
            && let Some(clip) = self.clips.get(playing.clip)
        {
            let seconds = playing.seconds.rem_euclid(clip.seconds);
            clip.channels.iter().for_each(|channel| channel.apply(seconds, &mut locals[channel.bone]));
        }
    }
}

/// Works out poses, and keeps its memory from one to the next.
#[derive(Default)]
pub struct Poser {
    locals: Vec<Transform>,
    faded: Vec<Transform>,
    globals: Vec<Affine3A>,
    matrices: Vec<Affine3A>,
}

impl Poser {
    /// For each joint, the matrix from the meshes' space to the model's. `fading` is a second clip and its weight, from
    /// 0 to 1. The two are blended bone by bone, so a limb turns from one to the other and keeps its length.
    pub fn pose(&mut self, rig: &Rig, playing: Option<Playing>, fading: Option<(Playing, f32)>) -> &[Affine3A] {
        rig.sample(playing, &mut self.locals);
        if let Some((fading, weight)) = fading {
            rig.sample(Some(fading), &mut self.faded);
            self.locals.iter_mut().zip(&self.faded).for_each(|(local, faded)| *local = local.blended(faded, weight));
        }
        self.globals.clear();
        for (bone, local) in rig.bones.iter().zip(&self.locals) {
            let local = bone.matrix.unwrap_or_else(|| local.matrix());
            self.globals.push(bone.parent.map_or(local, |parent| self.globals[parent] * local));
        }
        self.matrices.clear();
        self.matrices.extend(rig.joints.iter().map(|joint| self.globals[joint.bone] * joint.inverse_bind));
        &self.matrices
    }
}

//! Meshes that scatter rules and players place, built from parts or read from glTF, OBJ and MagicaVoxel files.

mod appearance;
mod bitmap;
mod bvh;
mod channel;
mod clips;
mod dyeing;
mod error;
mod gaits;
mod gltf;
mod left_out;
mod limbs;
mod night_lights;
mod obj;
mod pace;
mod parts;
mod reading;
mod rig;
mod scene;
mod shells;
mod skinned;
mod surface;
#[cfg(test)]
pub mod tests;
mod texture;
mod triangles;
mod vox;

pub use appearance::{Appearance, Submesh};
pub use clips::{Clip, Gait, Playing};
pub use error::ModelError;
pub use left_out::LeftOut;
pub use limbs::LimbKind;
pub use night_lights::NightLight;
pub use parts::{Part, PartShape};
pub use rig::{Poser, Rig};
pub use skinned::{JointWeights, SkinnedMesh};
pub use texture::{Texture, WrappingMode};

use super::Color;
use error::damaged;
use glam::Vec3;
use reading::{Budget, Reading};
use std::sync::{Arc, OnceLock};
use triangles::Triangles;

/// An index into a blueprint's models.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModelId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct ModelVertex {
    /// In metres, with y up and the origin where the model meets the ground.
    pub position: Vec3,
    pub normal: Vec3,
    /// sRGB, then glow.
    pub color: [u8; 4],
}

/// Triangles that are counter-clockwise from outside. Thin parts have both their sides.
#[derive(Clone, Debug)]
pub struct Model {
    /// The full name, `mod:name`.
    pub name: String,
    pub vertices: Arc<[ModelVertex]>,
    pub indices: Arc<[u32]>,
    /// The least and greatest corner of its bounding box, in metres.
    pub bounds: [Vec3; 2],
    /// A hash of the vertices and indices.
    pub fingerprint: u128,
    /// A plainer model, for far pieces as they are exported. The renderer makes its own levels of detail (LODs).
    pub distant: Option<Arc<Model>>,
    /// What is drawn for it. A `distant` model has that of the full one.
    pub appearance: Arc<Appearance>,
    /// What animates it as a creature, if it has clips.
    pub rig: Option<Arc<Rig>>,
    forward: Vec3,
    /// All its parts if any takes a dye, and otherwise none.
    dyeable_parts: Arc<[Part]>,
    bvh: Arc<OnceLock<bvh::Bvh>>,
}

/// A model's file, and how to take it.
pub struct ModelFile<'a> {
    /// From the mod's folder.
    pub path: &'a str,
    /// The metres in one of the file's units: by default 1, or 0.1 for a MagicaVoxel voxel.
    pub scale: Option<f32>,
    /// Multiplies its colours.
    pub color: Option<Color>,
}

/// Reads a file by its path from the mod's folder, or says why not.
pub type ReadFile<'a> = dyn FnMut(&str) -> Result<Vec<u8>, String> + 'a;

impl Model {
    /// The bytes that it holds, with its plainer models and without its textured triangles.
    pub fn bytes(&self) -> usize {
        let chain = std::iter::successors(Some(self), |model| model.distant.as_deref());
        let own = |model: &Self| size_of_val(&model.vertices[..]) + size_of_val(&model.indices[..]);
        let lights = self.appearance.night_lights.iter().map(|light| light.mesh.bytes());
        chain.map(own).chain(lights).chain(self.rig.as_deref().map(Rig::bytes)).sum()
    }

    /// The same model, drawn in the colours that its textures have at its vertices.
    pub fn without_textures(self) -> Self {
        let appearance = Appearance::new(self.appearance.baked.clone(), self.fingerprint, self.bounds, Vec::new());
        let rig = self.rig.map(|rig| Arc::new(Arc::unwrap_or_clone(rig).without_textures()));
        Self { rig, ..self }.drawn_as(&Arc::new(appearance))
    }

    fn drawn_as(self, appearance: &Arc<Appearance>) -> Self {
        let distant = self.distant.map(|model| Arc::new(Arc::unwrap_or_clone(model).drawn_as(appearance)));
        Self { distant, appearance: appearance.clone(), ..self }
    }

    pub fn from_parts(name: &str, parts: &[Part]) -> Result<Self, ModelError> {
        let mut full = parts::build(parts)?.into_model(name)?;
        if parts.iter().any(|part| part.takes_dye) {
            full.dyeable_parts = parts.into();
        }
        let lods = [parts::coarsened(parts), parts::silhouette(parts)];
        Ok(full.with_lods(lods.iter().filter_map(|parts| parts::build(parts).ok())))
    }

    /// Reads `file`, and the buffers, materials and textures that it names, through `read`.
    pub fn from_file(name: &str, file: &ModelFile, read: &mut ReadFile) -> Result<(Self, LeftOut), ModelError> {
        let mut reading = Reading { file: file.path, read, budget: Budget::default(), left_out: LeftOut::default() };
        let extension = file.path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
        let (mut triangles, rig) = match extension.as_deref() {
            Some("glb" | "gltf") => gltf::load(&mut reading, file.scale.unwrap_or(1.0), file.color)?,
            Some("obj") => (obj::load(&mut reading, file.scale.unwrap_or(1.0))?, None),
            Some("vox") => (vox::load(&mut reading, file.scale.unwrap_or(0.1))?, None),
            _ => return Err(ModelError::UnknownFormat),
        };
        if let Some(color) = file.color {
            triangles.tint(color);
        }
        let left_out = reading.left_out;
        let full = triangles.into_model(name).map_err(|error| match error {
            ModelError::Empty if !left_out.is_empty() => ModelError::AllLeftOut(left_out.to_string()),
            error => error,
        })?;
        // glTF says that a model faces +z, and modellers write the other formats the same way round.
        let full = Self { rig: rig.map(Arc::new), forward: Vec3::Z, ..full };
        let lods = [256, 32].map(|count| Triangles::simplified(&full, count));
        Ok((full.with_lods(lods.into_iter()), left_out))
    }

    /// Chains on levels of detail, given from fine to coarse. One is kept only if it saves a quarter of the triangles
    /// of the one before, since each costs a draw call.
    fn with_lods(self, lods: impl Iterator<Item = Triangles>) -> Self {
        let mut chain: Vec<Self> = Vec::new();
        for model in lods.filter_map(|triangles| triangles.into_model(&self.name).ok()) {
            if model.indices.len() * 4 <= chain.last().unwrap_or(&self).indices.len() * 3 {
                chain.push(Self { appearance: self.appearance.clone(), ..model });
            }
        }
        let distant = chain.into_iter().rev().fold(None, |distant, model| Some(Arc::new(Self { distant, ..model })));
        Self { distant, ..self }
    }

    /// The mean sRGB colour, from 0 to 255, of the triangles that face up, by the area that each shows.
    pub fn color_from_above(&self) -> Vec3 {
        const TRIANGLES_SAMPLED: usize = 128;
        let triangles = self.indices.as_chunks::<3>().0;
        let mut sum = Vec3::ZERO;
        let mut total = 0.0;
        for triangle in triangles.iter().step_by(triangles.len() / TRIANGLES_SAMPLED + 1) {
            let [a, b, c] = triangle.map(|index| self.vertices[index as usize]);
            let area = (b.position - a.position).cross(c.position - a.position).y.max(1e-9);
            sum += Vec3::from_slice(&a.color.map(f32::from)) * area;
            total += area;
        }
        sum / total.max(1e-9)
    }

    /// The length of the longest side of its bounds.
    pub fn extent(&self) -> f32 {
        (self.bounds[1] - self.bounds[0]).max_element()
    }

    /// The radius of an upright cylinder round the origin that holds every vertex, in metres.
    pub fn spread(&self) -> f32 {
        self.bounds[0].abs().max(self.bounds[1].abs()).with_y(0.0).length()
    }

    /// The radius of a sphere round the origin that holds every vertex, in metres.
    pub fn reach(&self) -> f32 {
        self.bounds[0].abs().max(self.bounds[1].abs()).length()
    }
}

//! The triangles of a glTF mesh, morphed and skinned.

use super::accessor::{Accessor, ParsedGltf, entry, valid};
use super::description::Primitive;
use super::draco::DracoMesh;
use super::files::Images;
use super::material::Material;
use super::skin::{Influences, Palette, Skin};
use crate::blueprint::model::left_out::{POINTS_AND_LINES, TRANSPARENCY, UNMAPPED_TEXTURES};
use crate::blueprint::model::surface::Face;
use crate::blueprint::model::{Budget, ModelError, Reading, Triangles, damaged};
use glam::{Vec3, Vec4Swizzles};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;

/// The budget's steps for one morph target or one set of joints, on one triangle.
const DEFORMER_STEPS: usize = 40;
const DEFORMERS: &str = "morph targets and skins";

/// How a node shows its mesh.
pub(super) struct Pose<'a> {
    /// Of the morph targets.
    pub weights: &'a [f32],
    pub skin: Option<Skin>,
    /// With one, the triangles are bound to its joints, for a rig.
    pub palette: Option<Palette>,
}

/// Where a primitive's numbers are: in accessors, or compressed.
struct Source<'a> {
    parsed: &'a ParsedGltf<'a>,
    primitive: &'a Primitive,
    draco: Option<DracoMesh<'a>>,
}

impl<'a> Source<'a> {
    fn attribute(&self, semantic: Semantic, budget: &mut Budget) -> Result<Option<Accessor<'a>>, ModelError> {
        let semantic = Checked::Valid(semantic);
        let Some(&index) = self.primitive.attributes.get(&semantic) else { return Ok(None) };
        let accessor = self.parsed.accessor(index)?;
        match &self.draco {
            Some(draco) => draco.fill(accessor, &semantic, budget).map(Some),
            None => Ok(Some(accessor)),
        }
    }

    fn indices(&self) -> Result<Option<Accessor<'a>>, ModelError> {
        match &self.draco {
            Some(draco) => Ok(Some(draco.indices())),
            None => self.primitive.indices.map(|index| self.parsed.accessor(index)).transpose(),
        }
    }

    fn influences(&self, budget: &mut Budget) -> Result<Vec<Influences<'a>>, ModelError> {
        let mut sets = Vec::new();
        while let Some(joints) = self.attribute(Semantic::Joints(sets.len() as u32), budget)? {
            let weights = self.attribute(Semantic::Weights(sets.len() as u32), budget)?;
            sets.push(Influences { joints, weights: weights.ok_or_else(|| damaged("its joints have no weights"))? });
        }
        Ok(sets)
    }

    /// The morph targets that have a weight.
    fn morphs(&self, weights: &[f32]) -> Result<Vec<Morph<'a>>, ModelError> {
        let accessor = |index: Option<_>| index.map(|index| self.parsed.accessor(index)).transpose();
        let weighted = self.primitive.targets.iter().flatten().zip(weights).filter(|(_, weight)| **weight != 0.0);
        weighted
            .map(|(target, &weight)| {
                Ok(Morph { weight, positions: accessor(target.positions)?, normals: accessor(target.normals)? })
            })
            .collect()
    }
}

/// A morph target's displacements.
struct Morph<'a> {
    weight: f32,
    positions: Option<Accessor<'a>>,
    normals: Option<Accessor<'a>>,
}

impl Morph<'_> {
    fn deform(&self, face: &mut Face, corners: [usize; 3]) -> Result<(), ModelError> {
        let displace = |vectors: Option<&mut [Vec3; 3]>, by: &Option<Accessor>| {
            if let (Some(vectors), Some(by)) = (vectors, by) {
                vectors.iter_mut().zip(by.vectors(corners)?).for_each(|(vector, by)| *vector += by * self.weight);
            }
            Ok(())
        };
        displace(Some(&mut face.points), &self.positions)?;
        displace(face.normals.as_mut(), &self.normals)
    }
}

pub(super) fn add_primitive(
    out: &mut Triangles,
    parsed: &ParsedGltf,
    primitive: &Primitive,
    pose: &Pose,
    images: &mut Images,
    reading: &mut Reading,
) -> Result<(), ModelError> {
    let targets = primitive.targets.as_ref().map_or(0, Vec::len);
    // Each posed node reads its mesh anew, even a mesh of many primitives that have no triangles.
    reading.budget.spend((10 + targets + primitive.attributes.len()) * DEFORMER_STEPS, DEFORMERS)?;
    let mode = primitive.mode.as_ref().map_or(Ok(Mode::Triangles), valid)?;
    if matches!(mode, Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip) {
        reading.left_out.note(POINTS_AND_LINES);
        return Ok(());
    }
    let plain = Material::default();
    let material = primitive.material.map_or(Ok(&plain), |index| entry(&parsed.root.materials, index))?;
    let surface = material.surface(parsed, images, reading)?;

    let Reading { budget, left_out, .. } = reading;
    let source = Source { parsed, primitive, draco: DracoMesh::of(primitive, parsed, budget)? };
    let Some(positions) = source.attribute(Semantic::Positions, budget)? else { return Ok(()) };
    let normals = source.attribute(Semantic::Normals, budget)?;
    let colors = source.attribute(Semantic::Colors(0), budget)?;
    let uvs = source.attribute(Semantic::TexCoords(material.tex_coord()), budget)?;
    let has_joints = pose.skin.is_some() || pose.palette.as_ref().is_some_and(|palette| !palette.joints.is_empty());
    let influences = if has_joints { source.influences(budget)? } else { Vec::new() };
    let morphs = source.morphs(pose.weights)?;
    let indices = source.indices()?;
    left_out.note_if(surface.texture.is_some() && uvs.is_none(), UNMAPPED_TEXTURES);
    left_out.note_if(morphs.len() < targets, "morph targets with no default weight");
    let has_more_colors = primitive.attributes.contains_key(&Checked::Valid(Semantic::Colors(1)));
    left_out.note_if(has_more_colors, "all sets of vertex colours but the first");
    let uvs = uvs.filter(|_| surface.texture.is_some());
    let alphas = colors.as_ref().filter(|colors| colors.width == 4 && material.heeds_alpha());

    let corners = indices.as_ref().unwrap_or(&positions).count;
    // Draco unpacks a strip to plain triangles.
    let (count, corners_of): (usize, fn(usize) -> [usize; 3]) = match mode {
        Mode::TriangleStrip if source.draco.is_none() => {
            (corners.saturating_sub(2), |n| [n, n + 1 + n % 2, n + 2 - n % 2])
        }
        Mode::TriangleFan if source.draco.is_none() => (corners.saturating_sub(2), |n| [n + 1, n + 2, 0]),
        _ => (corners / 3, |n| [3 * n, 3 * n + 1, 3 * n + 2]),
    };
    out.make_room(count)?;
    budget.spend(count.saturating_mul((morphs.len() + influences.len()) * DEFORMER_STEPS), DEFORMERS)?;
    for number in 0..count {
        let mut corners = corners_of(number);
        if let Some(indices) = &indices {
            corners = indices.triple(corners)?.map(|index| index.x as usize);
        }
        let mut face = Face {
            points: positions.vectors(corners)?,
            normals: normals.as_ref().map(|normals| normals.vectors(corners)).transpose()?,
            colors: colors.as_ref().map(|colors| colors.vectors(corners)).transpose()?,
            uvs: uvs.as_ref().map(|uvs| uvs.triple(corners)).transpose()?.map(|uvs| uvs.map(|uv| uv.xy())),
        };
        if let Some(alphas) = alphas {
            left_out.note_if(alphas.triple(corners)?.iter().any(|color| color.w < 1.0), TRANSPARENCY);
        }
        morphs.iter().try_for_each(|morph| morph.deform(&mut face, corners))?;
        if let Some(skin) = &pose.skin {
            skin.deform(&mut face, corners, &influences)?;
        }
        surface.add(face, out)?;
        if let Some(palette) = &pose.palette {
            out.bind(palette.weights(corners, &influences, left_out)?);
        }
    }
    Ok(())
}

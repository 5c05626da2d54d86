//! Levels of detail for a skinned mesh. They only choose among its vertices, so those keep their joints.

use crate::blueprint::{ModelVertex, SkinnedMesh};
use meshopt::{SimplifyOptions, VertexDataAdapter};

/// The error that each level is allowed, as a share of the model's reach. The first is the mesh itself.
pub const ERRORS: [f32; 4] = [0.0, 1.0 / 256.0, 1.0 / 96.0, 1.0 / 36.0];

/// What the simplifier makes of a change in the normal, the colour, and the texture coordinates.
const WEIGHTS: [f32; 8] = [0.01, 0.01, 0.01, 0.2, 0.2, 0.2, 0.2, 0.2];

/// The indices of a plainer mesh, by quadric edge collapse within `allowed` metres.
pub fn simplified(SkinnedMesh { submesh, .. }: &SkinnedMesh, allowed: f32) -> Vec<u32> {
    let positions = VertexDataAdapter::new(bytemuck::cast_slice(&submesh.vertices), size_of::<ModelVertex>(), 0);
    let Some(positions) = positions.ok().filter(|_| allowed > 0.0 && allowed.is_finite()) else {
        return submesh.indices.to_vec();
    };
    let attributes = |(index, vertex): (usize, &ModelVertex)| {
        let [x, y, z] = vertex.normal.to_array();
        let [red, green, blue, _] = vertex.color.map(|channel| f32::from(channel) / 255.0);
        let [u, v] = submesh.uvs.get(index).copied().unwrap_or_default().to_array();
        [x, y, z, red, green, blue, u, v]
    };
    let attributes: Vec<_> = submesh.vertices.iter().enumerate().map(attributes).collect();
    // A border may be shared with another mesh, and a triangle across a texture's seam would show what lies between.
    let mut options = SimplifyOptions::ErrorAbsolute | SimplifyOptions::LockBorder;
    options.set(SimplifyOptions::Permissive, submesh.texture.is_none());
    meshopt::simplify_with_attributes_and_locks(
        &submesh.indices,
        &positions,
        attributes.as_flattened(),
        &WEIGHTS,
        size_of_val(&WEIGHTS),
        &vec![false; attributes.len()],
        0,
        allowed,
        options,
        None,
    )
}

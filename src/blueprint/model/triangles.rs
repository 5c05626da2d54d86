//! A triangle soup, which is gathered and then indexed into a model.

use super::{Appearance, JointWeights, Model, ModelError, ModelVertex, SkinnedMesh, Submesh, Texture};
use crate::blueprint::Color;
use glam::{Mat3, Mat4, Vec2, Vec3};
use std::collections::BTreeMap;
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3;

pub(super) const MAX_TRIANGLES: usize = 2_000_000;
/// How far a vertex may lie from its model's origin, in metres.
const MAX_REACH: f32 = 10_000.0;

#[derive(Default)]
pub(super) struct Triangles {
    corners: Vec<[ModelVertex; 3]>,
    /// For each triangle up to the last that has a texture.
    texturings: Vec<Option<Texturing>>,
    /// For each triangle of a rig, and otherwise empty.
    weights: Vec<[JointWeights; 3]>,
}

/// How a texture lies on a triangle.
#[derive(Clone)]
pub(super) struct Texturing {
    pub texture: Arc<Texture>,
    pub corners: [TexturedCorner; 3],
}

#[derive(Clone, Copy)]
pub(super) struct TexturedCorner {
    pub uv: Vec2,
    /// The sRGB colour that the texture multiplies.
    pub tint: [u8; 3],
}

impl Texturing {
    /// For the same triangle with its last two corners swapped.
    pub fn flipped(mut self) -> Self {
        self.corners.swap(1, 2);
        self
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct UvVertex {
    vertex: ModelVertex,
    uv: Vec2,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct SkinnedVertex {
    vertex: UvVertex,
    weights: JointWeights,
}

fn submesh(vertices: &[UvVertex], indices: Arc<[u32]>, texture: Option<Arc<Texture>>) -> Submesh {
    let uvs = vertices.iter().filter(|_| texture.is_some()).map(|vertex| vertex.uv).collect();
    Submesh { vertices: vertices.iter().map(|vertex| vertex.vertex).collect(), uvs, indices, texture }
}

/// The distinct corners in the order of their first use, and each corner's index among them.
fn indexed<T: Copy>(corners: &[T]) -> (Vec<T>, Arc<[u32]>) {
    let (count, indices) = meshopt::generate_vertex_remap(corners, None);
    let mut vertices = vec![corners[0]; count];
    for (&index, &corner) in indices.iter().zip(corners) {
        vertices[index as usize] = corner;
    }
    (vertices, indices.into())
}

impl Triangles {
    /// The unit normal on the side from which the corners run counter-clockwise.
    pub fn facing([a, b, c]: [Vec3; 3]) -> Vec3 {
        (b - a).cross(c - a).normalize_or(Vec3::Y)
    }

    /// About `count` triangles with a model's rough shape, by meshopt's vertex clustering.
    pub fn simplified(model: &Model, count: usize) -> Self {
        let bytes = bytemuck::cast_slice(&model.vertices);
        let Ok(positions) = meshopt::VertexDataAdapter::new(bytes, size_of::<ModelVertex>(), 0) else {
            return Self::default();
        };
        let target = (count * 3).min(model.indices.len());
        let indices = meshopt::simplify_sloppy(&model.indices, &positions, target, 0.25, None);
        let triangle = |corners: &[u32; 3]| {
            let vertices = corners.map(|index| model.vertices[index as usize]);
            let normal = Self::facing(vertices.map(|vertex| vertex.position));
            vertices.map(|vertex| ModelVertex { normal, ..vertex })
        };
        Self { corners: indices.as_chunks().0.iter().map(triangle).collect(), ..Self::default() }
    }

    /// Fails if `more` triangles would be too many.
    pub fn make_room(&self, more: usize) -> Result<(), ModelError> {
        if self.corners.len().saturating_add(more) > MAX_TRIANGLES { Err(ModelError::TooManyTriangles) } else { Ok(()) }
    }

    pub fn push(&mut self, triangle: [ModelVertex; 3]) -> Result<(), ModelError> {
        self.make_room(1)?;
        self.corners.push(triangle);
        Ok(())
    }

    pub fn push_textured(
        &mut self,
        triangle: [ModelVertex; 3],
        texturing: Option<Texturing>,
    ) -> Result<(), ModelError> {
        self.push(triangle)?;
        if texturing.is_some() {
            self.texturings.resize(self.corners.len() - 1, None);
            self.texturings.push(texturing);
        }
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.corners.len()
    }

    /// Gives joints to the corners of the triangles that have none yet. They are one face, and then any back of it; or
    /// else the three are alike.
    pub fn bind(&mut self, [a, b, c]: [JointWeights; 3]) {
        let unbound = self.corners.len() - self.weights.len();
        self.weights.extend([[a, b, c], [a, c, b]].into_iter().cycle().take(unbound));
    }

    /// Adds a moved copy of `other`, which still faces outwards if `transform` mirrors it.
    pub fn add(&mut self, other: &Self, transform: Mat4) -> Result<(), ModelError> {
        self.make_room(other.corners.len())?;
        let turn = Mat3::from_mat4(transform);
        let mirrored = turn.determinant() < 0.0;
        let normals = turn.inverse().transpose();
        let moved = |vertex: ModelVertex| ModelVertex {
            position: turn * vertex.position + transform.w_axis.truncate(),
            normal: (normals * vertex.normal).normalize_or(Vec3::Y),
            ..vertex
        };
        if !other.texturings.is_empty() {
            self.texturings.resize(self.corners.len(), None);
            let copies = other.texturings.iter().cloned();
            self.texturings.extend(copies.map(|copy| if mirrored { copy.map(Texturing::flipped) } else { copy }));
        }
        self.weights.extend(other.weights.iter().map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] }));
        self.corners
            .extend(other.corners.iter().map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] }.map(moved)));
        Ok(())
    }

    /// Multiplies every colour by `color`.
    pub fn tint(&mut self, color: Color) {
        let products: [_; 256] = std::array::from_fn(|level| Color([level as u8; 3]).times(color).0);
        let multiply = |rgb: &mut [u8]| {
            for (channel, level) in rgb.iter_mut().enumerate() {
                *level = products[usize::from(*level)][channel];
            }
        };
        self.corners.as_flattened_mut().iter_mut().for_each(|vertex| multiply(&mut vertex.color[..3]));
        let textured = self.texturings.iter_mut().flatten().flat_map(|texturing| &mut texturing.corners);
        textured.for_each(|corner| multiply(&mut corner.tint));
    }

    fn bounds(&self) -> [Vec3; 2] {
        let grow = |[min, max]: [Vec3; 2], vertex: &ModelVertex| [min.min(vertex.position), max.max(vertex.position)];
        self.corners.as_flattened().iter().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], grow)
    }

    /// Moves the middle of their underside to the origin.
    pub fn stand_on_origin(&mut self) {
        let [min, max] = self.bounds();
        let foot = ((min + max) / 2.0).with_y(min.y);
        self.corners.as_flattened_mut().iter_mut().for_each(|vertex| vertex.position -= foot);
    }

    pub fn into_model(self, name: &str) -> Result<Model, ModelError> {
        let corners = self.corners.as_flattened();
        if corners.is_empty() {
            return Err(ModelError::Empty);
        }
        if !corners.iter().all(|vertex| vertex.position.abs().cmple(Vec3::splat(MAX_REACH)).all()) {
            return Err(ModelError::TooLarge("10 km between a vertex and its origin"));
        }
        let (vertices, indices) = indexed(corners);
        let vertices = Arc::<[_]>::from(vertices);
        let mut hash = Xxh3::new();
        hash.update(bytemuck::cast_slice(&vertices));
        hash.update(bytemuck::cast_slice(&indices));
        let fingerprint = hash.digest128();
        let bounds = self.bounds();
        let baked = Submesh::untextured(vertices.clone(), indices.clone());
        let appearance = Arc::new(Appearance::new(baked, fingerprint, bounds, self.submeshes()));
        Ok(Model {
            name: name.into(),
            vertices,
            indices,
            bounds,
            fingerprint,
            distant: None,
            appearance,
            dyeable_parts: Arc::default(),
            bvh: Arc::default(),
            rig: None,
            forward: Vec3::NEG_Z,
        })
    }

    /// The triangles sorted by texture, or nothing if none has one.
    fn submeshes(&self) -> Vec<Submesh> {
        if self.texturings.is_empty() {
            return Vec::new();
        }
        let submesh = |(texture, corners): (_, Vec<UvVertex>)| {
            let (vertices, indices) = indexed(&corners);
            submesh(&vertices, indices, texture)
        };
        self.by_texture(|vertex, _| vertex).into_iter().map(submesh).collect()
    }

    /// The triangles sorted by texture. All must have been bound.
    pub fn skinned_meshes(&self) -> Vec<SkinnedMesh> {
        let mesh = |(texture, corners): (_, Vec<SkinnedVertex>)| {
            let (skinned, indices) = indexed(&corners);
            let vertices: Vec<_> = skinned.iter().map(|vertex| vertex.vertex).collect();
            let weights = skinned.iter().map(|vertex| vertex.weights).collect();
            SkinnedMesh { submesh: submesh(&vertices, indices, texture), weights }
        };
        let weights = self.weights.as_flattened();
        self.by_texture(|vertex, corner| SkinnedVertex { vertex, weights: weights[corner] })
            .into_iter()
            .map(mesh)
            .collect()
    }

    /// The corners that have each texture, or none. `finish` also gets a corner's index among them all.
    fn by_texture<T>(&self, finish: impl Fn(UvVertex, usize) -> T) -> Vec<(Option<Arc<Texture>>, Vec<T>)> {
        let mut groups = BTreeMap::new();
        for (index, vertices) in self.corners.iter().enumerate() {
            let texturing = self.texturings.get(index).and_then(Option::as_ref);
            let texture = texturing.map(|texturing| &texturing.texture);
            let key = texture.map(|texture| texture.fingerprint);
            let (_, corners) = groups.entry(key).or_insert_with(|| (texture.cloned(), Vec::new()));
            for (corner, mut vertex) in vertices.iter().copied().enumerate() {
                let textured = texturing.map(|texturing| texturing.corners[corner]);
                if let Some(textured) = textured {
                    vertex.color[..3].copy_from_slice(&textured.tint);
                }
                let uv = textured.map_or(Vec2::ZERO, |textured| textured.uv);
                corners.push(finish(UvVertex { vertex, uv }, 3 * index + corner));
            }
        }
        groups.into_values().collect()
    }
}

//! A triangle soup, which is gathered and then indexed into a model.

use super::{Model, ModelError, ModelVertex};
use glam::{Mat3, Mat4, Vec3};
use xxhash_rust::xxh3::Xxh3;

pub(super) const MAX_TRIANGLES: usize = 2_000_000;
/// How far a vertex may lie from its model's origin, in metres.
const MAX_REACH: f32 = 10_000.0;

#[derive(Default)]
pub(super) struct Triangles(Vec<[ModelVertex; 3]>);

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
        Self(indices.as_chunks().0.iter().map(triangle).collect())
    }

    /// Fails if `more` triangles would be too many.
    pub fn make_room(&self, more: usize) -> Result<(), ModelError> {
        if self.0.len().saturating_add(more) > MAX_TRIANGLES { Err(ModelError::TooManyTriangles) } else { Ok(()) }
    }

    pub fn push(&mut self, triangle: [ModelVertex; 3]) -> Result<(), ModelError> {
        self.make_room(1)?;
        self.0.push(triangle);
        Ok(())
    }

    /// Adds a moved copy of `other`, which still faces outwards if `transform` mirrors it.
    pub fn add(&mut self, other: &Self, transform: Mat4) -> Result<(), ModelError> {
        self.make_room(other.0.len())?;
        let turn = Mat3::from_mat4(transform);
        let mirrored = turn.determinant() < 0.0;
        let normals = turn.inverse().transpose();
        let moved = |vertex: ModelVertex| ModelVertex {
            position: turn * vertex.position + transform.w_axis.truncate(),
            normal: (normals * vertex.normal).normalize_or(Vec3::Y),
            ..vertex
        };
        self.0.extend(other.0.iter().map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] }.map(moved)));
        Ok(())
    }

    fn bounds(&self) -> [Vec3; 2] {
        let grow = |[min, max]: [Vec3; 2], vertex: &ModelVertex| [min.min(vertex.position), max.max(vertex.position)];
        self.0.as_flattened().iter().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], grow)
    }

    /// Moves the middle of their underside to the origin.
    pub fn stand_on_origin(&mut self) {
        let [min, max] = self.bounds();
        let foot = ((min + max) / 2.0).with_y(min.y);
        self.0.as_flattened_mut().iter_mut().for_each(|vertex| vertex.position -= foot);
    }

    pub fn into_model(self, name: &str) -> Result<Model, ModelError> {
        let corners = self.0.as_flattened();
        if corners.is_empty() {
            return Err(ModelError::Empty);
        }
        if !corners.iter().all(|vertex| vertex.position.abs().cmple(Vec3::splat(MAX_REACH)).all()) {
            return Err(ModelError::TooLarge("10 km between a vertex and its origin"));
        }
        let (count, indices) = meshopt::generate_vertex_remap(corners, None);
        let mut vertices = vec![corners[0]; count];
        for (&index, &corner) in indices.iter().zip(corners) {
            vertices[index as usize] = corner;
        }
        let mut hash = Xxh3::new();
        hash.update(bytemuck::cast_slice(&vertices));
        hash.update(bytemuck::cast_slice(&indices));
        let fingerprint = hash.digest128();
        Ok(Model { name: name.into(), vertices, indices, bounds: self.bounds(), fingerprint, distant: None })
    }
}

//! A model as it is drawn: all its triangles, sorted by texture. Hashes, exports and collisions never read it.

use super::{ModelVertex, NightLight, Texture};
use glam::{Vec2, Vec3};
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3;

/// Indexed triangles that have one texture, or none.
#[derive(Clone, Debug)]
pub struct Submesh {
    /// The texture multiplies their colours.
    pub vertices: Arc<[ModelVertex]>,
    /// One for each vertex, if there is a texture.
    pub uvs: Arc<[Vec2]>,
    pub indices: Arc<[u32]>,
    pub texture: Option<Arc<Texture>>,
}

impl Submesh {
    pub fn untextured(vertices: Arc<[ModelVertex]>, indices: Arc<[u32]>) -> Self {
        Self { vertices, uvs: Arc::default(), indices, texture: None }
    }

    pub(super) fn hash(&self, hash: &mut Xxh3) {
        hash.update(bytemuck::cast_slice(&self.vertices));
        hash.update(bytemuck::cast_slice(&self.uvs));
        hash.update(bytemuck::cast_slice(&self.indices));
        hash.update(&self.texture.as_ref().map_or(0, |texture| texture.fingerprint).to_le_bytes());
    }

    pub fn triangles(&self) -> usize {
        self.indices.len() / 3
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.vertices[..]) + size_of_val(&self.uvs[..]) + size_of_val(&self.indices[..])
    }
}

#[derive(Clone, Debug)]
pub struct Appearance {
    /// A hash of the submeshes, their textures and the night lights.
    pub fingerprint: u128,
    /// The least and greatest corner of its bounding box, in metres.
    pub bounds: [Vec3; 2],
    /// The model's own triangles, with any textures baked into the colours of their vertices.
    pub baked: Submesh,
    /// Without textures, this is `baked` alone.
    pub submeshes: Vec<Submesh>,
    pub night_lights: Arc<[NightLight]>,
}

impl Appearance {
    /// `fingerprint` is that of `baked`, and `submeshes` is empty if there are no textures.
    pub(super) fn new(baked: Submesh, fingerprint: u128, bounds: [Vec3; 2], mut submeshes: Vec<Submesh>) -> Self {
        let mut hash = Xxh3::new();
        hash.update(&fingerprint.to_le_bytes());
        submeshes.iter().for_each(|submesh| submesh.hash(&mut hash));
        if submeshes.is_empty() {
            submeshes.push(baked.clone());
        }
        Self { fingerprint: hash.digest128(), bounds, baked, submeshes, night_lights: Arc::default() }
    }

    /// Each differs from the others.
    pub fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.submeshes.iter().filter_map(|submesh| submesh.texture.as_ref())
    }

    pub fn is_textured(&self) -> bool {
        self.textures().next().is_some()
    }

    /// The bytes that it adds to its model's. Textures are left out, since models share them.
    pub fn bytes(&self) -> usize {
        if self.is_textured() { self.submeshes.iter().map(Submesh::bytes).sum() } else { 0 }
    }

    /// The radius of a sphere round the origin that holds every vertex, in metres.
    pub fn reach(&self) -> f32 {
        self.bounds[0].abs().max(self.bounds[1].abs()).length()
    }
}

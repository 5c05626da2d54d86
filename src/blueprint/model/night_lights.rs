//! Parts that are only light, and show from dusk to dawn. They are no part of a model's shape, so its hash, its collisions
//! and its exports are the same with and without them.

use super::triangles::MAX_TRIANGLES;
use super::{Appearance, Model, ModelError, Part, PartShape, Submesh, parts};
use glam::Vec3;
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3;

#[derive(Clone, Debug)]
pub struct NightLight {
    pub mesh: Submesh,
    pub centre: Vec3,
    /// About half its width, in metres, and above 0.
    pub radius: f32,
    /// Whether it is a window's: a box with no depth, of which only the side towards its own -z is kept.
    pub is_pane: bool,
}

impl NightLight {
    fn new(part: &Part) -> Result<Self, ModelError> {
        let Model { vertices, mut indices, .. } = parts::build(std::slice::from_ref(part))?.into_model("")?;
        let is_pane = part.shape == PartShape::Box && part.size.z == 0.0;
        if is_pane {
            // Twice the area of either triangle of its front. Those of its rim have none, but for rounding.
            let front = part.turn() * Vec3::NEG_Z;
            let area = part.size.x * part.size.y * part.taper.min(1.0);
            let is_front = |triangle: &&[u32; 3]| {
                let [a, b, c] = triangle.map(|index| vertices[index as usize].position);
                (b - a).cross(c - a).dot(front) > 0.1 * area
            };
            indices = indices.as_chunks().0.iter().filter(is_front).flatten().copied().collect();
        }
        let radius = (part.bulk_width() / 2.0).max(0.01);
        Ok(Self { mesh: Submesh::untextured(vertices, indices), centre: part.at, radius, is_pane })
    }
}

impl Part {
    /// The geometric mean of its two longest sides, in metres.
    fn bulk_width(&self) -> f32 {
        let mut sides = self.size.to_array();
        sides.sort_by(f32::total_cmp);
        (sides[1] * sides[2]).sqrt()
    }
}

impl Model {
    /// The same model, with these parts as its night lights.
    pub fn with_night_parts(self, parts: &[Part]) -> Result<Self, ModelError> {
        let mut lights = Vec::new();
        let mut triangles = self.indices.len() / 3;
        for part in parts {
            let light = NightLight::new(part)?;
            triangles += light.mesh.triangles();
            if triangles > MAX_TRIANGLES {
                return Err(ModelError::TooManyTriangles);
            }
            lights.push(light);
        }
        Ok(self.with_night_lights(lights.into()))
    }

    /// The model must have none yet.
    pub(super) fn with_night_lights(self, night_lights: Arc<[NightLight]>) -> Self {
        if night_lights.is_empty() {
            return self;
        }
        let mut hash = Xxh3::new();
        hash.update(&self.appearance.fingerprint.to_le_bytes());
        for light in night_lights.iter() {
            hash.update(bytemuck::cast_slice(&light.mesh.vertices));
            hash.update(bytemuck::cast_slice(&light.mesh.indices));
        }
        let fingerprint = hash.digest128();
        let appearance = Appearance { fingerprint, night_lights, ..Appearance::clone(&self.appearance) };
        self.drawn_as(&Arc::new(appearance))
    }
}

#[cfg(test)]
mod tests {
    use crate::blueprint::{Color, Model};
    use crate::terrain::tests::terrain;
    use glam::Vec3;
    use std::sync::Arc;

    fn post(more: &str) -> Arc<Model> {
        let terrain = terrain(&format!("loam.model('post', {{ parts = {{ {{ shape = 'box' }}, {more} }} }})"));
        terrain.blueprint().models.iter().find(|model| model.name == "test:post").unwrap().clone()
    }

    #[test]
    fn a_night_part_changes_how_a_model_is_drawn_and_nothing_else() {
        let plain = post("");
        let [warm, cold] = ["#fc8", "#8cf"]
            .map(|color| post(&format!("{{ shape = 'sphere', at = {{ 0, 2, 0 }}, color = '{color}', night = true }}")));
        assert_eq!((warm.fingerprint, warm.bounds), (plain.fingerprint, plain.bounds));
        assert_ne!(warm.appearance.fingerprint, plain.appearance.fingerprint);
        assert_ne!(warm.appearance.fingerprint, cold.appearance.fingerprint);
        let dyed = warm.dyed(Color([200, 0, 0]), 0.0);
        assert_eq!(dyed.fingerprint, plain.dyed(Color([200, 0, 0]), 0.0).fingerprint);
        assert_eq!(dyed.appearance.night_lights[0].mesh.vertices[0].color, [0xff, 0xcc, 0x88, 255]);
    }

    #[test]
    fn a_pane_keeps_only_its_front() {
        let model = post("{ shape = 'box', size = { 1, 2, 0 }, rotate = { 0, 90, 0 }, night = true }");
        let mesh = &model.appearance.night_lights[0].mesh;
        assert_eq!(mesh.triangles(), 2);
        assert!(mesh.indices.iter().all(|&index| mesh.vertices[index as usize].normal.dot(Vec3::NEG_X) > 0.99));
    }
}

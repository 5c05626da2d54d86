//! Models' night lights. They are drawn apart from their models, and so are the same at every level of detail.

use super::arena::{Allocation, Arena};
use super::draws::Draws;
use super::frustum::Frustum;
use super::instance::IndexRange;
use super::lights::{self, Emission, PointLight};
use super::model_vertices::{mesh_of, store};
use super::pieces::{Pieces, Resident};
use super::{RenderView, sun};
use crate::blueprint::NightLight;
use glam::Vec3;

/// The sines of the sun's height at which the first light comes on, and at which the last is on. Mirrors `DUSK` in
/// shaders/render/night.wgsl.
const DUSK: [f32; 2] = [0.1, -0.12];

/// Mirrors `NightVertex` in the shader.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct NightVertex {
    centre: Vec3,
    radius: f32,
    offset: Vec3,
    is_pane: f32,
    color: [u8; 4],
    /// Up to the arena's unit.
    padding: u32,
}

pub const NIGHT_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<NightVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Unorm8x4],
};

/// One model's lights on the device.
pub struct NightMesh {
    pub allocation: Allocation,
    triangles: IndexRange,
    /// What they shed on their surroundings. Panes shed nothing, or a village's would crowd out its lamps.
    pub emission: Option<Emission>,
}

impl NightMesh {
    pub fn new(arena: &mut Arena, night_lights: &[NightLight]) -> Option<Self> {
        let mut vertices = Vec::new();
        let mut indices = Vec::new();
        for &NightLight { ref mesh, centre, radius, is_pane } in night_lights {
            indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
            vertices.extend(mesh.vertices.iter().map(|vertex| NightVertex {
                centre,
                radius,
                offset: vertex.position - centre,
                is_pane: is_pane.into(),
                color: vertex.color,
                padding: 0,
            }));
        }
        if indices.is_empty() {
            return None;
        }
        let (allocation, triangles) = store(arena, &vertices, &indices)?;
        let lamps = night_lights.iter().filter(|light| !light.is_pane);
        let emission = lamps.filter_map(|light| lights::of_model(&mesh_of(&light.mesh))).reduce(Emission::plus);
        Some(Self { allocation, triangles, emission })
    }
}

impl Draws {
    /// Adds those of a piece's lights that the eye sees, unless it is day there.
    pub fn add_night_lights(&mut self, piece: &Resident, pieces: &Pieces, view: &RenderView, eye: &Frustum) {
        if !piece.has_night_lights {
            return;
        }
        let space = view.world.space;
        let sun = sun::towards(&view.world);
        let rise_at = |at: Vec3| space.up(piece.origin + at.as_dvec3()).dot(sun) as f32;
        let origin = (piece.origin - view.camera.eye).as_vec3();
        for batch in &piece.batches {
            let min = batch.bounds.min + origin;
            let max = batch.bounds.max + origin;
            // On a globe the sun is lower at one end of a batch, by up to the angle that the batch spans.
            let lowest = rise_at(min.midpoint(max) - origin) - min.distance(max) / space.curvature_radius() as f32;
            if lowest < DUSK[0]
                && Vec3::ZERO.max(min).min(max).length() < batch.view
                && eye.intersects(min, max)
                && let Some(mesh) = pieces.models.night_mesh(batch.model)
            {
                self.night_lights.push(mesh.triangles, batch.instances);
            }
        }
        for light in &piece.night_lights {
            let share = ((rise_at(light.at) - DUSK[0]) / (DUSK[1] - DUSK[0])).min(1.0);
            let at = light.at + origin;
            if share > 0.0 && at.length() < lights::RANGE && eye.intersects(at - light.reach, at + light.reach) {
                self.lights.push(PointLight { at, color: light.color * share, ..*light });
            }
        }
    }
}

//! Water that has a current, and the spray at the foot of its falls, as the device reads them.

use crate::mesh::{Piece, PieceKey, Vertex};
use glam::Vec3;

/// Particles of spray for each square metre of fully churned water, and the most that a piece has.
const SPRAY_DENSITY: f32 = 10.0;
const MOST_SPRAY: usize = 1024;

/// Only pieces up to this level of detail have spray.
const COARSEST_SPRAY: u8 = 2;

/// How far a particle can get from where it starts, in metres. See shaders/render/spray.wgsl.
pub const SPRAY_REACH: f32 = 14.0;

/// Mirrors `Vertex` and `Flow` in the shaders. It is twice as wide as a [`Vertex`], so it divides an arena's unit too.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct FlowVertex {
    vertex: Vertex,
    velocity: Vec3,
    churn: f32,
    /// For spray: four times the particle's own number, plus that of the corner.
    particle: u32,
}

pub const FLOW_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<FlowVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm8x4, 2 => Unorm8x4, 9 => Float32x4, 10 => Uint32],
};

/// The vertices of a piece's water and then of its spray, if it has a current.
#[derive(Default)]
pub struct Flowing {
    pub vertices: Vec<FlowVertex>,
    /// A quad for each particle, whose corners all stand where it starts.
    pub spray: Vec<u32>,
}

impl Flowing {
    /// `vertices` are those of the piece's water.
    pub fn of(piece: &Piece, vertices: &[Vertex]) -> Self {
        let vertices = vertices.iter().zip(&piece.flows);
        let vertices = vertices.map(|(&vertex, flow)| FlowVertex {
            vertex,
            velocity: flow.velocity,
            churn: flow.churn,
            particle: 0,
        });
        let mut flowing = Self { vertices: vertices.collect(), spray: Vec::new() };
        let (level, up) = match piece.key {
            PieceKey::Chunk(chunk) => (chunk.level, Vec3::Y),
            PieceKey::Prisms(prisms) => (prisms.patch.level, piece.origin.normalize_or_zero().as_vec3()),
            PieceKey::Seam(..) | PieceKey::Detail(_) | PieceKey::Placed(_) => return flowing,
        };
        if level <= COARSEST_SPRAY && piece.flows.iter().any(|flow| flow.churn > 0.0) {
            flowing.add_spray(&piece.water.indices, up);
        }
        flowing
    }

    /// Spreads particles over the churned triangles that slope by under 60°, by their area.
    fn add_spray(&mut self, indices: &[u32], up: Vec3) {
        let mut owed = 0.0;
        for triangle in indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| self.vertices[index as usize]);
            let sides = [b, c].map(|corner| corner.vertex.position - a.vertex.position);
            let normal = sides[0].cross(sides[1]);
            let churn = (a.churn + b.churn + c.churn) / 3.0;
            if normal.dot(up) < 0.5 * normal.length() {
                continue;
            }
            owed += SPRAY_DENSITY * churn * churn * normal.length() / 2.0;
            while owed >= 1.0 && self.spray.len() < 6 * MOST_SPRAY {
                owed -= 1.0;
                let number = self.spray.len() as u32 / 6;
                // The R2 sequence covers a square evenly, and its two halves fold onto the triangle.
                let [u, v] = [0.754_877_7, 0.569_840_3].map(|step: f32| (number as f32 * step).fract());
                let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
                let vertex = Vertex { position: a.vertex.position + sides[0] * u + sides[1] * v, ..a.vertex };
                let first = self.vertices.len() as u32;
                self.vertices.extend((0..4).map(|corner| FlowVertex {
                    vertex,
                    churn,
                    particle: 4 * number + corner,
                    ..a
                }));
                self.spray.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
            }
        }
    }
}

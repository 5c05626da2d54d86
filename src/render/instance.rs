//! Where a mesh stands, and where its triangles are kept.

use super::arena::Allocation;
use crate::mesh::{PieceKey, Vertex};
use crate::sim::Figure;
use crate::terrain::Object;
use glam::{DVec3, IVec3};

/// Mirrors `Instance` in shaders/render/frame.wgsl. A piece's ground and water are drawn as one instance.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Instance {
    /// The position rounded down to whole metres. The shader subtracts the eye's as integers, which is exact anywhere.
    cell: IVec3,
    /// The rest of the position, then the daylight, in 65535ths.
    fraction: [u16; 4],
    /// A quaternion, in 32767ths.
    rotation: [i16; 4],
    /// An object's scale. For ground, 1 if it has facets and 0 if it is shaded smoothly.
    size: f32,
    /// The distance at which an object has shrunk away, in metres. For ground, the width of its voxels.
    view: f32,
    /// How far a full wind moves a vertex, per square metre of its height in the model. For water that is rising,
    /// the frames' time at which it has risen, plus 1.
    bend: f32,
}

impl Instance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![
        3 => Sint32x3, 4 => Unorm16x4, 5 => Snorm16x4, 6 => Float32, 7 => Float32, 8 => Float32
    ];

    fn at(position: DVec3, daylight: f32) -> Self {
        let cell = position.floor();
        let fraction = (position - cell).as_vec3().extend(daylight) * 65535.0 + 0.5;
        Self { cell: cell.as_ivec3(), fraction: fraction.as_u16vec4().to_array(), ..Self::default() }
    }

    pub fn ground(origin: DVec3, key: PieceKey) -> Self {
        let (faceted, step) = match key {
            PieceKey::Chunk(chunk) => (true, chunk.step()),
            PieceKey::Seam(chunk, _) => (false, chunk.step()),
            PieceKey::Prisms(_) | PieceKey::Detail(_) | PieceKey::Placed(_) => (true, 1),
        };
        Self { size: f32::from(faceted), view: step as f32, ..Self::at(origin, 1.0) }
    }

    /// The same ground, for its water while that rises. The time is in seconds, and wraps as a frame's does.
    pub fn rising_until(self, time: f64) -> Self {
        Self { bend: time.rem_euclid(4096.0) as f32 + 1.0, ..self }
    }

    pub fn figure(figure: &Figure) -> Self {
        let rotation = figure.rotation.to_array().map(|part| (part * 32767.0) as i16);
        Self { rotation, size: figure.size, view: figure.view, ..Self::at(figure.at, figure.daylight) }
    }

    pub fn object(object: &Object, daylight: f32) -> Self {
        // A blade's tip moves by a third of its height, and a tree's by about half a metre.
        let height = object.model.appearance.bounds[1].y.max(0.05);
        let tip = object.sway * 0.5 * height / (height + 1.0);
        Self {
            rotation: object.rotation.to_array().map(|part| (part * 32767.0) as i16),
            size: object.size,
            view: object.view,
            bend: tip / (height * height),
            ..Self::at(object.at, daylight)
        }
    }
}

/// Indexed triangles in a page of the arena.
#[derive(Clone, Copy, Debug)]
pub struct IndexRange {
    pub page: u32,
    pub base_vertex: i32,
    pub first_index: u32,
    pub indices: u32,
}

impl IndexRange {
    /// Triangles whose vertices and indices begin at these byte offsets in `allocation`.
    pub fn within(allocation: Allocation, offsets: [usize; 2], indices: usize) -> Self {
        Self::of::<Vertex>(allocation, offsets, indices)
    }

    /// The same for vertices of another type, whose size divides their offset and the arena's unit.
    pub fn of<V>(allocation: Allocation, [vertices_at, indices_at]: [usize; 2], indices: usize) -> Self {
        Self {
            page: allocation.page,
            base_vertex: ((allocation.offset() + vertices_at as u64) / size_of::<V>() as u64) as i32,
            first_index: ((allocation.offset() + indices_at as u64) / 4) as u32,
            indices: indices as u32,
        }
    }
}

/// A run of instances in a page of the arena.
#[derive(Clone, Copy, Debug)]
pub struct InstanceRange {
    pub page: u32,
    pub first: u32,
    pub count: u32,
}

impl InstanceRange {
    /// `count` of the instances that `allocation` begins with, after the first `skipped`.
    pub fn within(allocation: Allocation, skipped: usize, count: usize) -> Self {
        let first = allocation.offset() / size_of::<Instance>() as u64 + skipped as u64;
        Self { page: allocation.page, first: first as u32, count: count as u32 }
    }
}

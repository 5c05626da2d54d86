//! Greedy meshing: a model's exposed voxel faces, merged into rectangles of one colour, first along rows and then
//! across.

use crate::blueprint::model::{ModelError, ModelVertex, Triangles};
use glam::{IVec3, Vec3};

pub(super) struct Mesher {
    colors: [[u8; 4]; 256],
    /// A cube of 256³ colour indices, empty between models.
    cells: Vec<u8>,
}

/// Faces of one colour in one slice of the cube, from the cell `first` to the cell `last`, both included.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FaceRect {
    slice: u8,
    color: u8,
    first: [u8; 2],
    last: [u8; 2],
}

impl Mesher {
    pub fn new(colors: [[u8; 4]; 256]) -> Self {
        Self { colors, cells: vec![0; 1 << 24] }
    }

    fn index(cell: IVec3) -> Option<usize> {
        (cell.min_element() >= 0 && cell.max_element() < 256).then_some((cell.z << 16 | cell.y << 8 | cell.x) as usize)
    }

    /// The exposed faces of a model, about its pivot.
    pub fn mesh(&mut self, model: &dot_vox::Model) -> Result<Triangles, ModelError> {
        let cell = |voxel: &dot_vox::Voxel| IVec3::from([voxel.x, voxel.y, voxel.z].map(i32::from));
        let filled = || model.voxels.iter().filter_map(|voxel| Some((Self::index(cell(voxel))?, voxel.i + 1)));
        filled().for_each(|(index, color)| self.cells[index] = color);
        let pivot = Vec3::from([model.size.x, model.size.y, model.size.z].map(|side| (side.min(256) / 2) as f32));
        let mut triangles = Triangles::default();
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
            let [out, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
            let open = |cell: IVec3| Self::index(cell + out * sign).is_none_or(|index| self.cells[index] == 0);
            let faces = model.voxels.iter().filter(|voxel| open(cell(voxel))).map(|voxel| {
                let [slice, u, v] = [out, u, v].map(|axis| axis.dot(cell(voxel)) as u8);
                FaceRect { slice, color: voxel.i + 1, first: [u, v], last: [u, v] }
            });
            for FaceRect { slice, color, first, last } in merged(merged(faces.collect(), 0), 1) {
                let [[u0, v0], [u1, v1]] = [first.map(i32::from), last.map(|at| i32::from(at) + 1)];
                let [a, b, c, d] = [(u0, v0), (u1, v0), (u1, v1), (u0, v1)].map(|(s, t)| ModelVertex {
                    position: (out * (i32::from(slice) + sign.max(0)) + u * s + v * t).as_vec3() - pivot,
                    normal: (out * sign).as_vec3(),
                    color: self.colors[usize::from(color)],
                });
                let (b, d) = if sign > 0 { (b, d) } else { (d, b) };
                triangles.push([a, b, c])?;
                triangles.push([a, c, d])?;
            }
        }
        filled().for_each(|(index, _)| self.cells[index] = 0);
        Ok(triangles)
    }
}

/// Joins the rects that follow each other along one of their two axes.
fn merged(mut rects: Vec<FaceRect>, along: usize) -> Vec<FaceRect> {
    let row = |rect: &FaceRect| (rect.slice, rect.color, rect.first[1 - along], rect.last[1 - along]);
    rects.sort_unstable_by_key(|rect| (row(rect), rect.first[along]));
    rects.dedup_by(|next, run| {
        let joins = row(next) == row(run) && next.first[along].saturating_sub(1) <= run.last[along];
        if joins {
            run.last[along] = next.last[along];
        }
        joins
    });
    rects
}

//! The faces of water over smooth ground.
//!
//! Over each cell a body of water is a layer between its floor and its level, cut off where its extent ends. Of that
//! layer's top, bottom and walls, only those that meet air are drawn. A top that meets land goes on into it to the end
//! of the cell, so the shore is wherever the two meshes cross, at any level of detail.

#[cfg(test)]
mod flood_tests;
mod flooded;
mod joins;
mod outline;
#[cfg(test)]
mod tests;

use super::{Mesh, Vertex};
use crate::grid::{CHUNK, ChunkKey, Mask, SIDE};
use crate::terrain::{Terrain, Voxels, WaterColumns};
use flooded::Flooded;
use glam::{IVec2, IVec3, Vec3};
use joins::Body;
use outline::{Corner, Outline};

/// How far a bottom face lies under the water's floor, in voxels, so that it does not flicker against the ground.
const SINK: f32 = 0.125;

/// A cell's corners, counter-clockwise seen from above.
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X];

/// The water of a chunk, relative to its origin, and how many of its vertices, at the end, are those of floods.
pub fn water(terrain: &Terrain, key: ChunkKey) -> (Mesh, usize) {
    let mut mesh = Mesh::default();
    let floods = terrain.floods().shown_in(&key.samples().bounds(), key.level);
    let terrain = terrain.at_level(key.level);
    if floods.is_empty() && !terrain.may_have_water(key) {
        return (mesh, 0);
    }
    let columns = terrain.generator().columns(key);
    let voxels = terrain.generator().voxels(key);
    let origin = key.origin().as_dvec3();
    if *voxels == (Voxels::Plain { solid: true }) {
        return (mesh, 0);
    }
    let present: Vec<_> = terrain.water_columns(&columns).filter(WaterColumns::is_present).collect();
    let mut bodies: Vec<_> = present.iter().map(|water_columns| body_in(key, water_columns)).collect();
    joins::join(&mut bodies);
    let flooded = (!floods.is_empty()).then(|| Flooded::new(terrain, key, &floods, &present, &voxels));
    let flood_faces = flooded.as_ref().map_or_else(Vec::new, |flooded| flooded.mesh(&mut bodies));
    let flood_vertices = flood_faces.iter().map(|(_, faces)| faces.vertices.len()).sum();
    let natural_faces =
        bodies.iter().map(|body| (body.water, WaterMesher::new(key, body, &voxels.signs(), flooded.as_ref()).mesh()));
    for (water, mut faces) in natural_faces.chain(flood_faces) {
        let position = |index: usize| origin + faces.vertices[index].position.as_dvec3();
        let colors = terrain.painter().water_colors(water, faces.vertices.len(), position);
        faces.vertices.iter_mut().zip(colors).for_each(|(vertex, color)| vertex.color = color);
        faces.materials = vec![water.material_id(); faces.vertices.len()];
        mesh.append(faces);
    }
    (mesh, flood_vertices)
}

fn body_in<'a>(key: ChunkKey, water_columns: &WaterColumns<'a>) -> Body<'a> {
    let step = key.step() as f32;
    let base = key.origin().y as f32;
    let corner = |at: IVec2| {
        let water_column = water_columns.at((at.y as usize + 1) * SIDE + at.x as usize + 1);
        Corner {
            position: Vec3::new(at.x as f32, 0.0, at.y as f32) * step,
            level: water_column.level - base,
            floor: water_column.floor - base,
            extent: water_column.extent,
        }
    };
    Body { water: water_columns.water, corners: square(CHUNK + 1).map(corner).collect(), shared: Default::default() }
}

/// Meshes one body of water in one chunk.
struct WaterMesher<'a> {
    step: f32,
    floods: bool,
    solid: &'a Mask,
    body: &'a Body<'a>,
    flooded: Option<&'a Flooded<'a>>,
    /// The vertex on top of each corner, once it has one.
    tops: Vec<Option<u32>>,
    mesh: Mesh,
}

impl<'a> WaterMesher<'a> {
    fn new(key: ChunkKey, body: &'a Body, solid: &'a Mask, flooded: Option<&'a Flooded>) -> Self {
        let tops = vec![None; body.corners.len()];
        Self { step: key.step() as f32, floods: body.water.floods, solid, body, flooded, tops, mesh: Mesh::default() }
    }

    fn mesh(mut self) -> Mesh {
        let whole: Vec<_> = square(CHUNK).filter(|&cell| self.draw_unless_plain(cell)).collect();
        let level = self.body.corners[0].level;
        if whole.len() == (CHUNK * CHUNK) as usize && self.body.corners.iter().all(|corner| corner.level == level) {
            self.open_water();
        } else {
            for cell in whole {
                let [a, b, c, d] = CORNERS.map(|corner| self.top(cell + corner));
                self.mesh.indices.extend([a, b, c, a, c, d]);
            }
        }
        self.mesh
    }

    /// Draws a cell's faces, unless it has only a whole top. Returns whether it has that.
    fn draw_unless_plain(&mut self, cell: IVec2) -> bool {
        let Some(corners) = self.body.cell(cell) else { return false };
        let hull = |of: fn(&Corner) -> f32| {
            corners.iter().map(of).fold([f32::MAX, f32::MIN], |[low, high], value| [low.min(value), high.max(value)])
        };
        let [lowest, highest] = hull(|corner| corner.level);
        let extents = hull(|corner| corner.extent);
        let floors = hull(|corner| corner.floor).map(|floor| floor - SINK * self.step);
        let depth = hull(|corner| corner.level - corner.floor)[1];
        let sink = SINK * self.step;
        if extents[1] <= 0.0 || depth <= -sink {
            return false;
        }
        // Where it runs on into a flood, there is no face between the two.
        let is_joined = self.flooded.is_some_and(|flooded| flooded.joins(self.body.water, cell, [floors[0], highest]));
        let has_bottom = !is_joined && self.meets_air(cell, [floors[0], floors[1].min(highest)], !self.floods);
        let has_top = (has_bottom || depth > 0.0) && self.meets_air(cell, [lowest, highest], false);
        let is_whole = extents[0] >= 0.0 && !self.body.shared.contains_key(&cell);
        if !has_bottom && is_whole && (!has_top || (lowest > 0.0 && highest <= self.height())) {
            return has_top;
        }
        let mut outline = Outline(corners.to_vec());
        for [from, to] in outline.clip(|corner| corner.extent) {
            let is_bare = match self.floods {
                true => self.meets_air(cell, [floors[0], highest], false),
                false => has_bottom || from.floor < from.level || to.floor < to.level,
            };
            if is_bare && !is_joined {
                self.wall(from, to);
            }
        }
        if has_bottom {
            outline.clip(|corner| corner.level - corner.floor + sink);
            self.face(outline.laid(|corner| corner.floor - sink).flipped());
        }
        if has_top {
            self.face(outline.laid(|corner| corner.level));
        }
        false
    }

    fn height(&self) -> f32 {
        self.step * CHUNK as f32
    }

    /// Whether a corner of a cell has air at or next to the heights from `low` to `high`, in this chunk.
    /// With `hollow`, only air under that corner's floor counts.
    fn meets_air(&self, cell: IVec2, [low, high]: [f32; 2], hollow: bool) -> bool {
        let layers = ((low / self.step).floor().max(0.0) as i32)..=((high / self.step).ceil() as i32).min(CHUNK);
        let is_air = |at: IVec2, layer: i32| {
            !self.solid.at_corner(IVec3::new(at.x, layer, at.y))
                && (!hollow || (layer as f32 + 0.01) * self.step < self.body.corners[index(at)].floor)
        };
        high > 0.0
            && low <= self.height()
            && layers.into_iter().any(|layer| CORNERS.iter().any(|&corner| is_air(cell + corner, layer)))
    }

    fn wall(&mut self, from: Corner, to: Corner) {
        let sink = SINK * self.step;
        let mut foot = Outline(vec![from, to]);
        foot.clip(|corner| corner.level - corner.floor + sink);
        let [first, second, ..] = foot.0[..] else { return };
        // Clipping starts from an end that stays, which may be either.
        let (from, to) = if first == from { (first, second) } else { (second, first) };
        let [under, over] = [|at: Corner, sink| at.at_height(at.floor - sink), |at: Corner, _| at.at_height(at.level)];
        self.face(Outline(vec![under(from, sink), under(to, sink), over(to, sink), over(from, sink)]));
    }

    fn face(&mut self, outline: Outline) {
        let height = self.height();
        draw_face(&mut self.mesh, outline, height);
    }

    /// A top over the whole chunk, as a fan that meets its neighbours at every corner of the border.
    fn open_water(&mut self) {
        let sides = CORNERS.iter().zip(CORNERS.iter().cycle().skip(1));
        for (&from, &to) in sides {
            for along in 0..CHUNK {
                let at = from * CHUNK + (to - from) * along;
                let triangle = [IVec2::splat(CHUNK / 2), at, at + to - from].map(|at| self.top(at));
                self.mesh.indices.extend(triangle);
            }
        }
    }

    fn top(&mut self, at: IVec2) -> u32 {
        let corner = self.body.corners[index(at)];
        *self.tops[index(at)].get_or_insert_with(|| {
            self.mesh.vertices.push(vertex(&corner.at_height(corner.level), Vec3::Y));
            self.mesh.vertices.len() as u32 - 1
        })
    }
}

/// Draws the part of a face that is in a chunk of some height. A level one on the chunk's floor is the lower chunk's.
fn draw_face(mesh: &mut Mesh, mut outline: Outline, height: f32) {
    outline.clip(|corner| corner.position.y);
    outline.clip(|corner| height - corner.position.y);
    let [apex, rest @ ..] = &outline.0[..] else { return };
    let area = |pair: &[Corner]| (pair[0].position - apex.position).cross(pair[1].position - apex.position);
    let normal: Vec3 = rest.windows(2).map(area).sum();
    if normal == Vec3::ZERO || outline.0.iter().all(|corner| corner.position.y <= 0.0) {
        return;
    }
    let first = mesh.vertices.len() as u32;
    mesh.vertices.extend(outline.0.iter().map(|corner| vertex(corner, normal)));
    let triangles = rest.windows(2).zip(first + 1..).filter(|(pair, _)| area(pair) != Vec3::ZERO);
    mesh.indices.extend(triangles.flat_map(|(_, second)| [first, second, second + 1]));
}

/// The points of a square grid with so many along a side, row by row.
fn square(side: i32) -> impl Iterator<Item = IVec2> {
    (0..side * side).map(move |index| IVec2::new(index % side, index / side))
}

fn index(at: IVec2) -> usize {
    (at.y * (CHUNK + 1) + at.x) as usize
}

fn vertex(corner: &Corner, normal: Vec3) -> Vertex {
    Vertex::new(corner.position, normal.into(), ((corner.level - corner.floor) * 4.0).round().min(127.0) as u8)
}

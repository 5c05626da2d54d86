//! Glowing ground, lava and objects as lights that shine on their surroundings.

use super::frame::linear;
use crate::mesh::Mesh;
use crate::terrain::Object;
use glam::{IVec3, Vec3, Vec4};

/// Only what glows within this many metres of the eye lights anything.
pub const RANGE: f32 = 180.0;

/// Mirrors `PointLight` in shaders/render/frame.wgsl.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct PointLight {
    /// From its piece's origin, or in a frame from the eye.
    pub at: Vec3,
    /// Where its light ends, in metres.
    pub reach: f32,
    /// Linear RGB times the intensity. The fourth number is padding.
    pub color: Vec4,
}

/// Some emissive triangles, summed. Sums add, and dividing by `power` gives their mean place and colour.
#[derive(Clone, Copy, Debug, Default)]
pub struct Emission {
    /// Square metres, times their glow.
    power: f32,
    /// These two are weighted by power.
    place: Vec3,
    color: Vec3,
}

impl Emission {
    /// The emission of a model that is scaled by `size`, then moved by `place`.
    fn placed(self, size: f32, place: impl Fn(Vec3) -> Vec3) -> Self {
        let power = self.power * size * size;
        Self { power, place: place(self.centre() * size) * power, color: self.color * size * size }
    }

    fn centre(self) -> Vec3 {
        self.place / self.power
    }

    pub fn plus(self, other: Self) -> Self {
        Self { power: self.power + other.power, place: self.place + other.place, color: self.color + other.color }
    }
}

/// Each glowing triangle's emission, from `lift` metres in front of it.
fn of_triangles(mesh: &Mesh, lift: f32) -> impl Iterator<Item = Emission> {
    let any_glows = mesh.vertices.iter().any(|vertex| vertex.color[3] > 0);
    let triangles = if any_glows { mesh.indices.as_chunks::<3>().0 } else { &[] };
    triangles.iter().filter_map(move |triangle| {
        let [a, b, c] = triangle.map(|index| &mesh.vertices[index as usize]);
        let [red, green, blue, glow] = Some(a.color).filter(|color| color[3] > 0)?;
        let normal = (b.position - a.position).cross(c.position - a.position);
        let power = normal.length() * 0.5 * f32::from(glow) / 255.0;
        let centre = (a.position + b.position + c.position) / 3.0 + normal.try_normalize()? * lift;
        Some(Emission { power, place: centre * power, color: linear([red, green, blue]) * power })
    })
}

pub fn of_model(mesh: &Mesh) -> Option<Emission> {
    of_triangles(mesh, 0.0).reduce(Emission::plus)
}

/// Clusters a piece's emissions on a grid, with one point light for each cell.
#[derive(Default)]
pub struct LightClusters {
    /// Each cell by its width and its place.
    cells: Vec<((f32, IVec3), Emission)>,
}

impl LightClusters {
    /// The width of the cubes that each become one light, in metres.
    const CELL: f32 = 32.0 / 3.0;
    /// The same for what is built, so that the lamps of two rooms do not become one in the wall between them.
    const BUILT_CELL: f32 = 2.0;
    /// Far pieces are large, and their lights would never be near enough to count.
    const MOST: usize = 256;

    pub fn add_surface(&mut self, mesh: &Mesh) {
        of_triangles(mesh, 2.0).for_each(|emission| self.add(emission, Self::CELL));
    }

    /// `emission` is that of the object's model, and `at` is from the piece's origin.
    pub fn add_object(&mut self, emission: Emission, object: &Object, at: Vec3) {
        // A scattered thing is low, and lights more ground from a little over it. A lamp may hang just under a ceiling.
        let (lift, width) = if object.shelters { (0.0, Self::BUILT_CELL) } else { (0.5, Self::CELL) };
        self.add(emission.placed(object.size, |centre| at + object.rotation * (centre + Vec3::Y * lift)), width);
    }

    fn add(&mut self, emission: Emission, width: f32) {
        let cell = (width, (emission.centre() / width).floor().as_ivec3());
        if let Some((_, sum)) = self.cells.iter_mut().rfind(|(other, _)| *other == cell) {
            *sum = sum.plus(emission);
        } else if self.cells.len() < Self::MOST {
            self.cells.push((cell, emission));
        }
    }

    pub fn lights(self) -> Vec<PointLight> {
        let light = |(_, sum): (_, Emission)| {
            let strength = sum.power / (sum.power + 6.0);
            let color = sum.color / sum.power * (0.5 + 2.2 * strength);
            PointLight { at: sum.centre(), reach: 7.0 + 17.0 * strength, color: color.extend(0.0) }
        };
        self.cells.into_iter().filter(|(_, sum)| sum.power > 0.01).map(light).collect()
    }
}

/// Keeps the `most` nearest the eye, and fades the last of them so that none pops in.
pub fn keep_nearest(lights: &mut Vec<PointLight>, most: usize) {
    let mut limit = RANGE;
    if lights.len() > most {
        let (_, first_dropped, _) =
            lights.select_nth_unstable_by(most, |a, b| a.at.length_squared().total_cmp(&b.at.length_squared()));
        limit = first_dropped.at.length().clamp(1.0, RANGE);
        lights.truncate(most);
    }
    for light in lights {
        light.color *= ((1.0 - light.at.length() / limit) * 3.0).clamp(0.0, 1.0);
    }
}

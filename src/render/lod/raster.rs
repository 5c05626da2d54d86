//! A scanline rasteriser, for small unlit pictures of a model.

use crate::blueprint::{Submesh, linear};
use crate::cancel;
use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec4};

/// What a sample sees.
#[derive(Clone, Copy)]
pub struct Fragment {
    /// Linear, then the glow.
    pub color: Vec4,
    /// In the model's axes.
    pub normal: Vec3,
    /// From -1 to 1, towards the eye.
    pub depth: f32,
}

#[derive(Clone, Copy)]
struct Hit {
    depth: f32,
    submesh: u32,
    triangle: u32,
    /// The barycentric weights of the second and third corners.
    weights: Vec2,
}

const MISS: Hit = Hit { depth: f32::NEG_INFINITY, submesh: 0, triangle: 0, weights: Vec2::ZERO };

pub struct Rasterizer<'a> {
    submeshes: &'a [Submesh],
    /// For each vertex of each submesh, as in [`Fragment::color`].
    colors: Vec<Vec<Vec4>>,
    width: usize,
    /// How far into its column each row has its samples, from 0 to 1. These follow the golden ratio, so that an upright
    /// trunk gets its due share of samples however thin it is.
    shifts: Vec<f32>,
    /// In rows from the bottom.
    hits: Vec<Hit>,
    /// The vertices of one submesh, with x and y in samples.
    projected: Vec<Vec3A>,
}

impl<'a> Rasterizer<'a> {
    pub fn new(submeshes: &'a [Submesh], [width, height]: [usize; 2]) -> Self {
        let decode = |[red, green, blue, glow]: [u8; 4]| {
            Vec4::new(linear(red), linear(green), linear(blue), f32::from(glow) / 255.0)
        };
        let colors = |submesh: &Submesh| submesh.vertices.iter().map(|vertex| decode(vertex.color)).collect();
        Self {
            submeshes,
            colors: submeshes.iter().map(colors).collect(),
            width,
            shifts: (0..height).map(|row| (0.5 + row as f32 * 0.618_034).fract()).collect(),
            hits: vec![MISS; width * height],
            projected: Vec::new(),
        }
    }

    /// Draws the front faces, as `view` places them in the cube from -1 to 1, in place of the last picture.
    pub fn draw(&mut self, view: Affine3A) {
        let half = Vec3::new(self.width as f32 / 2.0, self.shifts.len() as f32 / 2.0, 1.0);
        let project = Affine3A::from_translation(half.with_z(0.0)) * Affine3A::from_scale(half) * view;
        self.hits.fill(MISS);
        for (number, submesh) in self.submeshes.iter().enumerate() {
            self.projected.clear();
            self.projected
                .extend(submesh.vertices.iter().map(|vertex| project.transform_point3a(vertex.position.into())));
            for triangle in 0..submesh.triangles() {
                if triangle.is_multiple_of(4096) {
                    cancel::check();
                }
                self.fill(number, triangle);
            }
        }
    }

    fn fill(&mut self, number: usize, triangle: usize) {
        let submesh = &self.submeshes[number];
        let [i, j, k] = corners(submesh, triangle);
        let [a, b, c] = [self.projected[i], self.projected[j], self.projected[k]];
        let ab = b - a;
        let ac = c - a;
        let area = ab.x * ac.y - ab.y * ac.x;
        if area <= 1e-9 {
            return;
        }
        let weights_per_column = Vec2::new(ac.y, -ab.y) / area;
        let weights_per_row = Vec2::new(-ac.x, ab.x) / area;
        let depth_per_weight = Vec2::new(ab.z, ac.z);
        let cut_out = submesh.texture.as_deref().filter(|texture| texture.cutoff > 0);

        let (low, high) = if a.y <= b.y { (a, b) } else { (b, a) };
        let (middle, high) = if high.y <= c.y { (high, c) } else { (c, high) };
        let (low, middle) = if low.y <= middle.y { (low, middle) } else { (middle, low) };
        // Both triangles at an edge work it out from its lower end, so they agree and leave no gap.
        let slope = |from: Vec3A, to: Vec3A| (to.x - from.x) / (to.y - from.y);
        let [long, lower, upper] = [slope(low, high), slope(low, middle), slope(middle, high)];
        // The index of the first sample past a place, where sample n is at n.
        let after = |place: f32, count: usize| ((place + 1.0) as u32 as usize).min(count);
        for row in after(low.y - 0.5, self.shifts.len())..after(high.y - 0.5, self.shifts.len()) {
            let y = row as f32 + 0.5;
            let shift = self.shifts[row];
            let one = low.x + (y - low.y) * long;
            let other = if y <= middle.y { low.x + (y - low.y) * lower } else { middle.x + (y - middle.y) * upper };
            let at_column_0 = weights_per_column * (shift - a.x) + weights_per_row * (y - a.y);
            for column in after(one.min(other) - shift, self.width)..after(one.max(other) - shift, self.width) {
                let weights = at_column_0 + weights_per_column * column as f32;
                let depth = a.z + weights.dot(depth_per_weight);
                let hit = &mut self.hits[row * self.width + column];
                if depth >= hit.depth
                    && !cut_out.is_some_and(|texture| texture.is_hole(uv(submesh, [i, j, k], weights).as_dvec2()))
                {
                    *hit = Hit { depth, submesh: number as u32, triangle: triangle as u32, weights };
                }
            }
        }
    }

    /// The samples of the last picture, in rows from the bottom.
    pub fn fragments(&self) -> impl Iterator<Item = Option<Fragment>> {
        self.hits.iter().map(|hit| hit.depth.is_finite().then(|| self.fragment(hit)))
    }

    fn fragment(&self, hit: &Hit) -> Fragment {
        let submesh = &self.submeshes[hit.submesh as usize];
        let colors = &self.colors[hit.submesh as usize];
        let [i, j, k] = corners(submesh, hit.triangle as usize);
        // Rounding can take the weights of a sliver far outside it.
        let Vec2 { x: second, y: third } = hit.weights.clamp(Vec2::ZERO, Vec2::ONE);
        let first = (1.0 - second - third).max(0.0);
        let mut color = colors[i] * first + colors[j] * second + colors[k] * third;
        if let Some(texture) = &submesh.texture {
            color *= texture.color(uv(submesh, [i, j, k], hit.weights).as_dvec2()).extend(1.0);
        }
        let vertices = &submesh.vertices;
        let normal = vertices[i].normal * first + vertices[j].normal * second + vertices[k].normal * third;
        Fragment { color, normal, depth: hit.depth.clamp(-1.0, 1.0) }
    }
}

fn corners(submesh: &Submesh, triangle: usize) -> [usize; 3] {
    let indices = &submesh.indices[3 * triangle..][..3];
    [indices[0] as usize, indices[1] as usize, indices[2] as usize]
}

fn uv(submesh: &Submesh, [i, j, k]: [usize; 3], weights: Vec2) -> Vec2 {
    let uvs = &submesh.uvs;
    uvs[i] + (uvs[j] - uvs[i]) * weights.x + (uvs[k] - uvs[i]) * weights.y
}

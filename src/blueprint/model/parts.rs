//! Models built from simple solids.

use super::{LimbKind, ModelError, ModelVertex, Triangles};
use crate::blueprint::Color;
use glam::{Mat3, Vec3};
use noise::{NoiseFn, Perlin};
use std::f32::consts::{PI, TAU};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartShape {
    Box,
    Sphere,
    /// Its point is up.
    Cone,
    Cylinder,
    /// A thin leaf in the plane of x and y with its point up, which bends towards +z by its size there.
    Blade,
    /// A right triangular prism, at its full height at -z and sloping down to nothing at +z.
    Wedge,
}

/// One solid of a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    pub shape: PartShape,
    /// The centre.
    pub at: Vec3,
    /// The full extent along each axis, before it is turned.
    pub size: Vec3,
    /// Degrees about x, y, then z.
    pub rotate: Vec3,
    pub color: Color,
    /// A factor on the sRGB levels of `color`.
    pub shade: f32,
    /// Whether a placed model's material replaces `color`.
    pub takes_dye: bool,
    /// The colour at its top, if it fades to another.
    pub tip: Option<Color>,
    /// From 0 to 1.
    pub glow: f32,
    /// How far its corners stray, from 0 to 1 of its half size.
    pub roughen: f32,
    /// The sides round a sphere, cone or cylinder, from 3 to 64. A blade with 3 is a straight spike.
    pub sides: u32,
    /// The width of a box's or cylinder's top over that of its bottom.
    pub taper: f32,
    pub limb: LimbKind,
    /// The point that its limb turns about, if that was given.
    pub pivot: Option<Vec3>,
}

impl Part {
    /// A grey solid a metre wide, centred on the origin.
    #[cfg(test)]
    pub fn new(shape: PartShape) -> Self {
        Self {
            shape,
            at: Vec3::ZERO,
            size: Vec3::ONE,
            rotate: Vec3::ZERO,
            color: Color([0xb0; 3]),
            shade: 1.0,
            takes_dye: false,
            tip: None,
            glow: 0.0,
            roughen: 0.0,
            sides: 8,
            taper: 1.0,
            limb: LimbKind::Body,
            pivot: None,
        }
    }

    pub(super) fn turn(&self) -> Mat3 {
        let [(sx, cx), (sy, cy), (sz, cz)] = self.rotate.to_array().map(|angle| libm::sincosf(angle.to_radians()));
        let x = Mat3::from_cols_array(&[1.0, 0.0, 0.0, 0.0, cx, sx, 0.0, -sx, cx]);
        let y = Mat3::from_cols_array(&[cy, 0.0, -sy, 0.0, 1.0, 0.0, sy, 0.0, cy]);
        let z = Mat3::from_cols_array(&[cz, sz, 0.0, -sz, cz, 0.0, 0.0, 0.0, 1.0]);
        z * y * x
    }

    /// The area of its two longest sides, in m²: a measure of how much of a picture it fills.
    pub(super) fn bulk(&self) -> f32 {
        self.size.element_product() / self.size.min_element().max(1e-6)
    }

    /// Its triangles before they are sized and placed: they fill the cube from -0.5 to 0.5.
    fn unit_triangles(&self) -> Vec<[Vec3; 3]> {
        let sides = self.sides.clamp(3, 64);
        let prism = [(-0.5, 0.0, 0.0), (-0.5, 1.0, 0.0), (0.5, self.taper, 0.0), (0.5, 0.0, 0.0)];
        match self.shape {
            PartShape::Box => lathe(4, &prism.map(|(y, radius, _)| (y, radius, 0.5))),
            PartShape::Cylinder => lathe(sides, &prism),
            PartShape::Cone => lathe(sides, &[prism[0], prism[1], prism[3]]),
            PartShape::Sphere => {
                let bands = sides / 2 + 1;
                let ring = |band: u32| {
                    let (radius, depth) = libm::sincosf(PI * band as f32 / bands as f32);
                    (-depth / 2.0, if band.is_multiple_of(bands) { 0.0 } else { radius }, band as f32 / 2.0)
                };
                lathe(sides, &(0..=bands).map(ring).collect::<Vec<_>>())
            }
            PartShape::Blade => blade(sides == 3),
            PartShape::Wedge => wedge(),
        }
    }

    fn vertex_color(&self, unit: Vec3) -> [u8; 4] {
        let levels = |Color(rgb)| Vec3::from(rgb.map(f32::from));
        let foot = (levels(self.color) * self.shade).min(Vec3::splat(255.0));
        let tip = self.tip.map_or(foot, levels);
        foot.lerp(tip, unit.y + 0.5).extend(self.glow * 255.0).round().to_array().map(|channel| channel as u8)
    }
}

/// A solid turned about y through rings of (height, radius, twist in sides). The first and last have radius 0.
fn lathe(sides: u32, rings: &[(f32, f32, f32)]) -> Vec<[Vec3; 3]> {
    let corner = |(y, radius, twist): (f32, f32, f32), side: u32| {
        let (x, z) = libm::sincosf(TAU * ((side % sides) as f32 + twist) / sides as f32);
        Vec3::new(x * radius, y, z * radius)
    };
    let mut triangles = Vec::new();
    for pair in rings.windows(2) {
        let lower = pair[0];
        let upper = pair[1];
        for side in 0..sides {
            if lower.0 == upper.0 {
                // A flat end needs no vertex in its middle.
                let (rim, [b, c]) = if lower.1 == 0.0 { (upper, [1, 0]) } else { (lower, [0, 1]) };
                if rim.1 > 0.0 && (1..sides - 1).contains(&side) {
                    triangles.push([0, side + b, side + c].map(|side| corner(rim, side)));
                }
                continue;
            }
            if lower.1 > 0.0 {
                triangles.push([corner(lower, side), corner(lower, side + 1), corner(upper, side)]);
            }
            if upper.1 > 0.0 {
                triangles.push([corner(lower, side + 1), corner(upper, side + 1), corner(upper, side)]);
            }
        }
    }
    let reach = triangles.as_flattened().iter().fold(Vec3::ZERO, |reach, corner| reach.max(corner.abs()));
    triangles.iter().map(|corners| corners.map(|corner| corner / reach / 2.0)).collect()
}

fn wedge() -> Vec<[Vec3; 3]> {
    let end = |x: f32| [Vec3::new(x, -0.5, -0.5), Vec3::new(x, 0.5, -0.5), Vec3::new(x, -0.5, 0.5)];
    let left = end(-0.5);
    let right = end(0.5);
    let side = |(from, to): (usize, usize)| [[left[from], left[to], right[to]], [left[from], right[to], right[from]]];
    [(0, 1), (1, 2), (2, 0)].into_iter().flat_map(side).chain([right, [left[0], left[2], left[1]]]).collect()
}

fn blade(straight: bool) -> Vec<[Vec3; 3]> {
    let tip = Vec3::new(0.0, 0.5, 0.5);
    let across = |half: f32, y: f32, z: f32| [Vec3::new(-half, y, z), Vec3::new(half, y, z)];
    let front = if straight {
        let [left, right] = across(0.5, -0.5, -0.5);
        vec![[left, right, tip]]
    } else {
        let [left, right] = across(0.3, -0.5, -0.5);
        let [mid_left, mid_right] = across(0.5, 0.1, -0.2);
        vec![[left, right, mid_right], [left, mid_right, mid_left], [mid_left, mid_right, tip]]
    };
    front.into_iter().flat_map(|[a, b, c]| [[a, b, c], [a, c, b]]).collect()
}

pub(super) fn build(parts: &[Part]) -> Result<Triangles, ModelError> {
    let noise = Perlin::new(0);
    let mut triangles = Triangles::default();
    for part in parts {
        let turn = part.turn();
        let place = |unit: Vec3| {
            // Corners that coincide stray alike, so the solid stays closed.
            let probe = (unit * 3.7 + part.at * 5.3 + part.size * 7.1).as_dvec3();
            let stray = |lane: f64| noise.get((probe + lane).map(|at| at % 256.0).to_array()) as f32;
            let rough = part.roughen > 0.0 && probe.is_finite();
            let stray = if rough { Vec3::from([0.31, 17.57, 41.83].map(stray)) * part.roughen } else { Vec3::ZERO };
            part.at + turn * ((unit + stray.clamp_length_max(part.roughen / 2.0)) * part.size)
        };
        for units in part.unit_triangles() {
            let positions = units.map(place);
            let mut normal = Triangles::facing(positions);
            if part.shape == PartShape::Blade {
                // Light comes through a leaf, so its two sides look alike, and much like the ground under it.
                normal = (normal * 0.3 + Vec3::Y).normalize();
            }
            let vertex = |i: usize| ModelVertex { position: positions[i], normal, color: part.vertex_color(units[i]) };
            triangles.push([0, 1, 2].map(vertex))?;
        }
    }
    Ok(triangles)
}

fn bulkiest(parts: &[Part]) -> Option<&Part> {
    parts.iter().max_by(|a, b| a.bulk().total_cmp(&b.bulk()))
}

/// The parts that still show from afar, with few sides.
pub(super) fn coarsened(parts: &[Part]) -> Vec<Part> {
    let least = bulkiest(parts).map_or(0.0, Part::bulk) / 24.0;
    let coarse = |part: &Part| {
        let sides = if matches!(part.shape, PartShape::Sphere | PartShape::Cone) { 4 } else { 3 };
        Part { sides: part.sides.min(sides), ..*part }
    };
    parts.iter().filter(|part| part.bulk() >= least).map(coarse).collect()
}

/// The bulkiest part, grown to cover the others of its shape and the gap beneath them: a tree becomes its crown.
/// Nothing, if they are mostly gaps, as a few flowers are.
pub(super) fn silhouette(parts: &[Part]) -> Vec<Part> {
    let Some(main) = bulkiest(parts).filter(|part| matches!(part.shape, PartShape::Sphere | PartShape::Cone)) else {
        return Vec::new();
    };
    let mut min = Vec3::INFINITY;
    let mut max = Vec3::NEG_INFINITY;
    let kin = || parts.iter().filter(|part| part.shape == main.shape);
    for part in kin() {
        let half = part.turn().abs() * part.size / 2.0;
        min = min.min(part.at - half);
        max = max.max(part.at + half);
    }
    min.y = min.y.min(0.0);
    let whole = Part { at: (min + max) / 2.0, size: max - min, rotate: Vec3::ZERO, roughen: 0.0, sides: 4, ..*main };
    if kin().map(Part::bulk).sum::<f32>() > whole.bulk() * 0.55 { vec![whole] } else { Vec::new() }
}

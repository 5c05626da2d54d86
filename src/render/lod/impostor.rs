//! Impostors: a model's pictures from all round, to be drawn on one quad.
//!
//! The atlas has a cell for each view: azimuths across, and elevations from straight below in the first row to straight
//! above in the last. Every channel is premultiplied by the coverage, and a mip level is the plain mean of the one
//! before. So filtering, and blending between views, keep the covered area and the mean colour.

use super::cylinder::Cylinder;
use super::encode;
use super::raster::Rasterizer;
use crate::blueprint::Submesh;
use glam::Vec4;
use std::f32::consts::TAU;
use std::ops::{Add, Mul};

/// Azimuths, 15° apart, and elevations. These three are mirrored in shaders/render/impostor.wgsl.
pub const VIEWS: [usize; 2] = [24, 15];
/// Texels along a cell's side.
pub const CELL: usize = 32;
pub const MIPS: usize = 4;

/// Samples for each texel, in a rotated grid: each has a row of its own.
const SAMPLES: usize = 4;
/// An impostor's error in texels, from filtering and from blending views.
const BLUR: f32 = 1.5;
/// About how many pixels of a quad cost as much to draw as one more triangle.
const PIXELS_PER_TRIANGLE: f32 = 8.0;

/// One mip level of an atlas. A cell's first row is the bottom of its picture.
pub struct Atlas {
    /// sRGB, then the coverage.
    pub colors: Vec<[u8; 4]>,
    /// The normal in the model's axes, then the depth towards the eye in units of [`Cylinder::reach`], in 127ths.
    pub shapes: Vec<[i8; 4]>,
    pub glows: Vec<u8>,
}

pub struct Impostor {
    pub cylinder: Cylinder,
    /// From the finest.
    pub mips: [Atlas; MIPS],
}

/// As in [`Atlas`], but linear and not rounded.
#[derive(Clone, Copy, Default)]
struct Texel {
    color: Vec4,
    shape: Vec4,
    glow: f32,
}

impl Add for Texel {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { color: self.color + other.color, shape: self.shape + other.shape, glow: self.glow + other.glow }
    }
}

impl Mul<f32> for Texel {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self { color: self.color * factor, shape: self.shape * factor, glow: self.glow * factor }
    }
}

impl Impostor {
    /// With its mip levels.
    pub const BYTES: usize = VIEWS[0] * VIEWS[1] * CELL * CELL * 9 * 4 / 3;

    /// The error in metres from which to draw it in place of a mesh of so many triangles. That is the width of its
    /// blur, or more if the mesh is so plain that it is the cheaper to draw at that size.
    pub fn error(cylinder: &Cylinder, triangles: usize) -> f32 {
        let texels = (PIXELS_PER_TRIANGLE * triangles as f32).sqrt().min(CELL as f32);
        BLUR * 2.0 * cylinder.reach() / texels
    }

    pub fn bake(submeshes: &[Submesh], cylinder: Cylinder) -> Self {
        let mut mips = std::array::from_fn(Atlas::empty);
        let mut rasterizer = Rasterizer::new(submeshes, [CELL, CELL * SAMPLES]);
        let mut cell = [Texel::default(); CELL * CELL];
        for row in 0..VIEWS[1] {
            let elevation = cylinder.elevation(row as f32 / (VIEWS[1] - 1) as f32);
            for column in 0..VIEWS[0] {
                rasterizer.draw(cylinder.view(TAU * column as f32 / VIEWS[0] as f32, elevation));
                resolve(&rasterizer, &mut cell);
                for (mip, atlas) in mips.iter_mut().enumerate() {
                    atlas.put([column, row], CELL >> mip, &cell);
                    halve(&mut cell, CELL >> mip);
                }
            }
        }
        Self { cylinder, mips }
    }

    pub fn glows(&self) -> bool {
        self.mips[0].glows.iter().any(|&glow| glow > 0)
    }
}

fn resolve(rasterizer: &Rasterizer, cell: &mut [Texel]) {
    cell.fill(Texel::default());
    for (index, fragment) in rasterizer.fragments().enumerate() {
        let Some(fragment) = fragment else { continue };
        let shape = fragment.normal.extend(fragment.depth);
        let sample = Texel { color: fragment.color.with_w(1.0), shape, glow: fragment.color.w };
        let texel = &mut cell[index / (CELL * SAMPLES) * CELL + index % CELL];
        *texel = *texel + sample * (1.0 / SAMPLES as f32);
    }
}

/// Replaces a square of texels with its next mip level. No texel is written before it has been read.
fn halve(cell: &mut [Texel], side: usize) {
    for y in 0..side / 2 {
        for x in 0..side / 2 {
            let at = 2 * (y * side + x);
            cell[y * side / 2 + x] = (cell[at] + cell[at + 1] + cell[at + side] + cell[at + side + 1]) * 0.25;
        }
    }
}

impl Atlas {
    /// The width and height of a mip level, in texels.
    pub fn size(mip: usize) -> [usize; 2] {
        VIEWS.map(|views| views * (CELL >> mip))
    }

    fn empty(mip: usize) -> Self {
        let texels = Self::size(mip).iter().product();
        Self { colors: vec![[0; 4]; texels], shapes: vec![[0; 4]; texels], glows: vec![0; texels] }
    }

    fn put(&mut self, [column, row]: [usize; 2], side: usize, cell: &[Texel]) {
        for (y, texels) in cell.chunks(side).take(side).enumerate() {
            let start = ((row * side + y) * VIEWS[0] + column) * side;
            for (at, texel) in (start..).zip(texels).filter(|(_, texel)| texel.color.w > 0.0) {
                self.colors[at] = encode(texel.color.truncate(), texel.color.w);
                self.shapes[at] = (texel.shape * 127.0).round().as_i8vec4().to_array();
                self.glows[at] = (texel.glow * 255.0 + 0.5) as u8;
            }
        }
    }
}

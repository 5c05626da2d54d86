//! Squares that cover the surface at altitude 0, whatever its shape.

use super::cube_sphere::{CubeSphere, Warp};
use super::{Aabb, Space};
use glam::{DVec2, DVec3, I64Vec2};
use std::ops::Range;

/// A square is named by its face and its two indices there. A plane is one endless face, and a globe has six.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SurfaceGrid {
    Plane { side: f64 },
    Cube(CubeSphere),
}

impl SurfaceGrid {
    /// Squares `side` metres wide. On a globe they vary, and `warp` says what `side` means.
    pub fn new(space: Space, side: f64, warp: Warp) -> Self {
        match space {
            Space::Flat => Self::Plane { side },
            Space::Globe { radius } => Self::Cube(CubeSphere::new(radius, side, warp)),
        }
    }

    pub fn faces(&self) -> Range<u8> {
        0..if let Self::Cube(_) = self { 6 } else { 1 }
    }

    /// The foot at a place on a face, counted in squares.
    pub fn foot(&self, face: u8, at: DVec2) -> DVec3 {
        match self {
            Self::Plane { side } => DVec3::new(at.x, 0.0, at.y) * side,
            Self::Cube(cube) => cube.foot(face, at),
        }
    }

    /// The face and the square that a foot lies in.
    #[inline(always)]
    pub fn containing(&self, foot: DVec3) -> (u8, I64Vec2) {
        match self {
            Self::Plane { side } => (0, I64Vec2::new((foot.x / side).floor() as i64, (foot.z / side).floor() as i64)),
            Self::Cube(cube) => cube.containing(foot),
        }
    }

    /// The square one step away, along a side or a diagonal, if there is one.
    pub fn step(&self, face: u8, square: I64Vec2, way: I64Vec2) -> Option<(u8, I64Vec2)> {
        match self {
            Self::Plane { .. } => Some((face, square + way)),
            Self::Cube(cube) => cube.step(face, square, way),
        }
    }

    /// The least and greatest of a face's squares that may have a foot in `area`. A plane ignores the area's y.
    pub fn span(&self, face: u8, area: &Aabb) -> Option<[I64Vec2; 2]> {
        match self {
            Self::Plane { .. } => Some([area.min, area.max].map(|corner| self.containing(corner).1)),
            Self::Cube(cube) => cube.span(face, area),
        }
    }
}

//! The shapes that edits are made with.

use super::EditError;
use crate::grid::{self, Space};
use glam::{DVec3, Mat3, Vec3, Vec4};

/// The x, y and z of four vectors.
pub(super) type Offsets = [Vec4; 3];

/// The form of a brush. A cylinder stands upright.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    #[default]
    Sphere,
    Box,
    Cylinder,
}

impl Shape {
    pub const ALL: [Self; 3] = [Self::Sphere, Self::Box, Self::Cylinder];

    /// What Lua calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sphere => "sphere",
            Self::Box => "box",
            Self::Cylinder => "cylinder",
        }
    }
}

/// A shape at a finite position, of a size within the limits. Its y axis points against gravity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Brush {
    pub(super) shape: Shape,
    pub(super) at: DVec3,
    /// Half the extent along each of its own axes.
    pub(super) half: Vec3,
    /// Degrees about its y axis.
    pub(super) yaw: f32,
}

impl Brush {
    /// The greatest radius, and the longest side, in metres.
    pub const LARGEST: f64 = 128.0;
    /// Anything smaller counts as this many metres from the centre to the side.
    const SMALLEST: f32 = 0.01;

    pub fn with_radius(shape: Shape, at: DVec3, radius: f64) -> Result<Self, EditError> {
        Self::new(shape, at, DVec3::splat(length("radius", radius)?))
    }

    /// `size` is the full extent along each axis.
    pub fn with_size(shape: Shape, at: DVec3, size: DVec3) -> Result<Self, EditError> {
        let half = DVec3::new(length("size", size.x)?, length("size", size.y)?, length("size", size.z)?) / 2.0;
        Self::new(shape, at, half)
    }

    pub(super) fn new(shape: Shape, at: DVec3, half: DVec3) -> Result<Self, EditError> {
        for side in half.to_array() {
            length("radius", side)?;
        }
        Ok(Self { shape, at: super::position(at)?, half: half.as_vec3().max(Vec3::splat(Self::SMALLEST)), yaw: 0.0 })
    }

    /// The brush turned about its upright axis, counter-clockwise seen from above.
    pub fn turned(self, degrees: f64) -> Result<Self, EditError> {
        let yaw = (degrees % 360.0) as f32;
        if yaw.is_finite() { Ok(Self { yaw, ..self }) } else { Err(EditError::Yaw) }
    }

    /// How far outside its shape an edit still changes densities, though never their signs.
    ///
    /// A mesh needs true distances on both sides of the new surface, also at the coarsest level that can show it.
    pub(super) fn margin(&self) -> f32 {
        (self.half.min_element() / 2.0).max(2.0)
    }

    /// Its own axes in the world's, as columns.
    pub(super) fn axes(&self, space: Space) -> Mat3 {
        let [east, up, south] = upright(space, self.at).to_cols_array_2d().map(Vec3::from);
        let (sin, cos) = libm::sincosf(self.yaw.to_radians());
        Mat3::from_cols(east * cos - south * sin, up, south * cos + east * sin)
    }

    /// Half the extent of the shape along the world's axes.
    pub(super) fn extent(&self, space: Space) -> Vec3 {
        if self.is_ball() { self.half } else { self.axes(space).abs() * self.half }
    }

    /// The same with its margin.
    pub(super) fn reach(&self, space: Space) -> Vec3 {
        let half = self.half + self.margin();
        if self.is_ball() { half } else { self.axes(space).abs() * half }
    }

    /// Whether it is the same from every side.
    pub(super) fn is_ball(&self) -> bool {
        self.shape == Shape::Sphere && self.half.x == self.half.y && self.half.x == self.half.z
    }

    /// Its SDF: the metres outside the shape, negative inside, at offsets along its own axes.
    #[inline(always)]
    pub(super) fn distances(&self, [x, y, z]: Offsets) -> Vec4 {
        let half = self.half;
        if self.is_ball() {
            return norm([x, y, z]) - half.x;
        }
        let beyond = [x.abs() - half.x, y.abs() - half.y, z.abs() - half.z];
        // The round shapes' distances are estimates, which must not reach farther than their boxes' would.
        match self.shape {
            Shape::Box => corner(beyond),
            Shape::Sphere => ellipsoid([x, y, z], half).max(corner(beyond)),
            Shape::Cylinder => {
                let side = ellipsoid([x, Vec4::ZERO, z], half.with_y(half.x.min(half.z)));
                corner([side.max(beyond[0]).max(beyond[2]), beyond[1], Vec4::MIN])
            }
        }
    }
}

/// The axes of an unturned brush, as columns: east, up and south.
pub fn upright(space: Space, at: DVec3) -> Mat3 {
    let up = space.up(at);
    let east = grid::east(up);
    Mat3::from_cols(east.as_vec3(), up.as_vec3(), east.cross(up).as_vec3())
}

#[inline(always)]
fn norm([x, y, z]: Offsets) -> Vec4 {
    (x * x + y * y + z * z).sqrt()
}

/// The distance to the corner where three sides meet squarely, given the distance beyond each.
fn corner([x, y, z]: Offsets) -> Vec4 {
    norm([x, y, z].map(|beyond| beyond.max(Vec4::ZERO))) + x.max(y).max(z).min(Vec4::ZERO)
}

/// The distance to an ellipsoid: exact in sign, and to first order near the surface.
///
/// With k = |p / half|, the surface is k = 1, and the distance is about (k - 1) / |∇k|. That gradient is p / half² / k.
fn ellipsoid([x, y, z]: Offsets, half: Vec3) -> Vec4 {
    let [x, y, z] = [x / half.x, y / half.y, z / half.z];
    let level = norm([x, y, z]);
    let steepness = norm([x / half.x, y / half.y, z / half.z]);
    let deepest = Vec4::splat(-half.min_element());
    Vec4::select(steepness.cmpgt(Vec4::ZERO), (level * (level - 1.0) / steepness).max(deepest), deepest)
}

fn length(key: &'static str, metres: f64) -> Result<f64, EditError> {
    if metres > 0.0 && metres <= Brush::LARGEST { Ok(metres) } else { Err(EditError::Length { key, metres }) }
}

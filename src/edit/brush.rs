//! The shapes that edits are made with.

use super::EditError;
use crate::grid::{self, Aabb, Space};
use glam::{DVec3, Mat3, Vec3, Vec4};

/// The x, y and z of four vectors.
pub(super) type Offsets = [Vec4; 3];

/// The form of a brush. A cylinder stands upright. A save holds its number, so a new one goes last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    #[default]
    Sphere,
    Box,
    Cylinder,
    /// Its point is up.
    Cone,
    /// A right triangular prism, at its full height at -z and sloping down to nothing at +z.
    Wedge,
    /// All that lies within a radius of a line between two ends.
    Capsule,
}

impl Shape {
    pub const ALL: [Self; 6] = [Self::Sphere, Self::Box, Self::Cylinder, Self::Cone, Self::Wedge, Self::Capsule];
    /// Those that the player can choose for the brush in hand.
    pub const IN_HAND: [Self; 3] = [Self::Sphere, Self::Box, Self::Cylinder];

    /// What Lua calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sphere => "sphere",
            Self::Box => "box",
            Self::Cylinder => "cylinder",
            Self::Cone => "cone",
            Self::Wedge => "wedge",
            Self::Capsule => "capsule",
        }
    }
}

/// A shape at a finite position, of a size within the limits. Its y axis points against gravity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Brush {
    pub(super) shape: Shape,
    pub(super) at: DVec3,
    /// Half the extent along each of its own axes. For a capsule, that of the ball that is swept along it.
    pub(super) half: Vec3,
    /// From a capsule's centre to one of its ends, along its own axes. Other shapes have 0.
    pub(super) segment: Vec3,
    /// Degrees about its y axis.
    pub(super) yaw: f32,
    /// Whether water may enter what it empties. Only digging and flattening heed it.
    pub(super) floods: bool,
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

    /// All that lies within `radius` metres of the straight line between two positions.
    pub fn capsule(space: Space, from: DVec3, to: DVec3, radius: f64) -> Result<Self, EditError> {
        let at = super::position(from)?.midpoint(super::position(to)?);
        Self::capsule_about(at, upright(space, at).transpose() * (to - at).as_vec3(), radius)
    }

    pub(super) fn capsule_about(at: DVec3, segment: Vec3, radius: f64) -> Result<Self, EditError> {
        let ball = Self::with_radius(Shape::Capsule, at, radius)?;
        // To the millimetre, so that rounding refuses none of the greatest length.
        let span = (segment.as_dvec3().length() * 2e3).round() / 1e3;
        if span <= 2.0 * Self::LARGEST { Ok(Self { segment, ..ball }) } else { Err(EditError::Span(span)) }
    }

    pub(super) fn new(shape: Shape, at: DVec3, half: DVec3) -> Result<Self, EditError> {
        for side in half.to_array() {
            length("radius", side)?;
        }
        let half = if shape == Shape::Capsule { DVec3::splat(half.min_element()) } else { half };
        let half = half.as_vec3().max(Vec3::splat(Self::SMALLEST));
        Ok(Self { shape, at: super::position(at)?, half, segment: Vec3::ZERO, yaw: 0.0, floods: false })
    }

    /// The brush turned about its upright axis, counter-clockwise seen from above. A capsule stays between its ends.
    pub fn turned(self, degrees: f64) -> Result<Self, EditError> {
        let yaw = (degrees % 360.0) as f32;
        if !yaw.is_finite() {
            return Err(EditError::Yaw);
        }
        Ok(if self.shape == Shape::Capsule { self } else { Self { yaw, ..self } })
    }

    /// The brush, for a dig or a flattening that lets water in, or for one that stays dry.
    pub fn flooding(self, floods: bool) -> Self {
        Self { floods, ..self }
    }

    pub fn floods(&self) -> bool {
        self.floods
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn centre(&self) -> DVec3 {
        self.at
    }

    /// Its full extent along each of its own axes. For a capsule, that of the ball that is swept along it.
    pub fn size(&self) -> DVec3 {
        self.half.as_dvec3() * 2.0
    }

    /// In degrees.
    pub fn yaw(&self) -> f32 {
        self.yaw
    }

    /// A capsule's two ends.
    pub fn ends(&self, space: Space) -> [DVec3; 2] {
        let half = (upright(space, self.at) * self.segment).as_dvec3();
        [self.at - half, self.at + half]
    }

    /// A box round the shape and its margin. Outside that, an edit with it changes nothing.
    pub fn bounds(&self, space: Space) -> Aabb {
        Aabb::around(self.at, self.reach(space).into())
    }

    /// Its signed distance field: the metres outside the shape at a position, negative inside.
    ///
    /// The sign is exact. The distance is an estimate for shapes that are stretched or have sharp edges.
    pub fn sdf(&self, space: Space) -> impl Fn(DVec3) -> f32 + Send + Sync + use<> {
        let brush = *self;
        let to_own = self.axes(space).transpose();
        move |position| brush.distances((to_own * (position - brush.at).as_vec3()).to_array().map(Vec4::splat)).x
    }

    /// Half the extent of the box round it, along its own axes.
    pub(super) fn half_box(&self) -> Vec3 {
        self.half + self.segment.abs()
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
        if self.is_ball() { self.half } else { self.axes(space).abs() * self.half_box() }
    }

    /// The same with its margin.
    pub(super) fn reach(&self, space: Space) -> Vec3 {
        let half = self.half_box() + self.margin();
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
            Shape::Cone => cone([x, y, z], half).max(corner(beyond)),
            Shape::Wedge => ((y * half.z + z * half.y) / half.with_x(0.0).length()).max(corner(beyond)),
            Shape::Capsule => to_segment([x, y, z], self.segment) - half.x,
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

/// The distance beyond the side of a cone with an elliptical base: exact in sign, and everywhere if that is a circle.
///
/// With k = |p / half| across x and z, the side is where k is the share of the way down from the point. A step of 1 in k
/// is 1 / |∇k| metres, which is the radius of the round cone that stands in for this one there.
fn cone([x, y, z]: Offsets, half: Vec3) -> Vec4 {
    let level = norm([x / half.x, Vec4::ZERO, z / half.z]);
    let steepness = norm([x / (half.x * half.x), Vec4::ZERO, z / (half.z * half.z)]);
    let radius = Vec4::select(steepness.cmpgt(Vec4::ZERO), level / steepness, Vec4::splat(half.x.min(half.z)));
    let height = 2.0 * half.y;
    (level * height + y - half.y) * radius / (radius * radius + height * height).sqrt()
}

/// The distance to the line from `-end` to `end`.
fn to_segment([x, y, z]: Offsets, end: Vec3) -> Vec4 {
    let along = (x * end.x + y * end.y + z * end.z) / end.length_squared().max(1e-12);
    let along = along.clamp(Vec4::NEG_ONE, Vec4::ONE);
    norm([x - along * end.x, y - along * end.y, z - along * end.z])
}

fn length(key: &'static str, metres: f64) -> Result<f64, EditError> {
    if metres > 0.0 && metres <= Brush::LARGEST { Ok(metres) } else { Err(EditError::Length { key, metres }) }
}

//! Models built from simple solids.

use crate::blueprint::Color;
use glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Box,
    Sphere,
    /// Its point is up.
    Cone,
    Cylinder,
    /// A thin leaf in the plane of x and y with its point up, which bends towards +z by its size there.
    Blade,
}

/// One solid of a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    pub shape: Shape,
    /// The centre.
    pub at: Vec3,
    /// The full extent along each axis, before it is turned.
    pub size: Vec3,
    /// Degrees about x, y, then z.
    pub rotate: Vec3,
    pub color: Color,
    /// The colour at its top, if it fades to another.
    pub tip: Option<Color>,
    /// From 0 to 1.
    pub glow: f32,
    /// How far its corners stray, from 0 to 1 of its half size.
    pub roughen: f32,
    /// The sides round a sphere, cone or cylinder, from 3 to 64.
    pub sides: Option<u32>,
    /// The width of a box's or cylinder's top over that of its bottom.
    pub taper: f32,
}

impl Part {
    /// A grey solid a metre wide, centred on the origin.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            at: Vec3::ZERO,
            size: Vec3::ONE,
            rotate: Vec3::ZERO,
            color: Color([0xb0; 3]),
            tip: None,
            glow: 0.0,
            roughen: 0.0,
            sides: None,
            taper: 1.0,
        }
    }
}

//! The upright cylinder round a model, which frames it from any direction.

use crate::blueprint::Appearance;
use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles};
use std::f32::consts::PI;

/// In the model's axes, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Cylinder {
    pub centre: Vec3,
    pub radius: f32,
    pub half_height: f32,
    /// The radius of what is near the ground: a tree's trunk, or all of a house.
    pub foot: f32,
}

impl Cylinder {
    pub fn round(appearance: &Appearance) -> Self {
        let [min, max] = appearance.bounds;
        let centre = min.midpoint(max);
        let radius_below = |height: f32| {
            let below = appearance.baked.vertices.iter().filter(|vertex| vertex.position.y <= height);
            below.map(|vertex| (vertex.position - centre).xz().length()).fold(0.0, f32::max)
        };
        // A flat model, or a mere point, still gets a frame with an area.
        let least = ((max - min).max_element() * 1e-3).max(1e-6);
        Self {
            centre,
            radius: radius_below(max.y).max(least),
            half_height: (max.y - centre.y).max(least),
            foot: radius_below(0.15 * max.y),
        }
    }

    /// The radius of the sphere round it. No frame reaches farther from its middle along either axis.
    pub fn reach(&self) -> f32 {
        self.radius.hypot(self.half_height)
    }

    /// Half the width and height of its outline, from `elevation` radians above the horizon.
    pub fn frame(&self, elevation: f32) -> Vec2 {
        Vec2::new(self.radius, self.half_height * elevation.cos().abs() + self.radius * elevation.sin().abs())
    }

    /// The elevation of a row of views, given as a share of the way from straight below to straight above.
    ///
    /// A tall model's outline changes fastest near the poles, and a flat one's near the horizon, so rows crowd there.
    pub fn elevation(&self, share: f32) -> f32 {
        let (sin, cos) = (PI * (share - 0.5)).sin_cos();
        (sin * self.slenderness()).atan2(cos.abs())
    }

    /// The tangent of a row's elevation over what it would be if rows were evenly spaced.
    pub fn slenderness(&self) -> f32 {
        (self.half_height / self.radius).sqrt().clamp(1.0 / 3.0, 3.0)
    }

    /// An orthographic view from `azimuth` radians about y, from +z towards +x, and from `elevation`. It takes the
    /// cylinder into the cube from -1 to 1, with x to the right, y up and z towards the eye. `billboard` in
    /// shaders/render/impostor.wgsl mirrors it.
    pub fn view(&self, azimuth: f32, elevation: f32) -> Affine3A {
        let turn = Mat3::from_rotation_x(elevation) * Mat3::from_rotation_y(-azimuth);
        let scale = Mat3::from_diagonal(self.frame(elevation).extend(self.reach()).recip());
        Affine3A::from_mat3(scale * turn) * Affine3A::from_translation(-self.centre)
    }
}

//! What edits do to a single sample.

use glam::{IVec3, Vec3};

/// What a run of edits does to one sample: its density `d` becomes `clamp(scale·d + offset, low, high)`.
///
/// Functions of this form are closed under all that edits do. A `min` or `max` with a number applies to `low` and
/// `high`. A blend towards a number is linear and rising, so it moves inside the clamp, and applies to all four.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DensityTransform {
    pub scale: f32,
    pub offset: f32,
    pub low: f32,
    pub high: f32,
    /// An index into [`Edits::materials`](super::Edits::materials), if an edit chose the material here.
    pub material: Option<u16>,
}

impl DensityTransform {
    /// The transform of no edits. Its bounds are finite, so that transforms can be blended.
    pub(super) const NONE: Self = Self { scale: 1.0, offset: 0.0, low: -1e30, high: 1e30, material: None };

    pub fn apply(&self, density: f32) -> f32 {
        (self.scale * density + self.offset).max(self.low).min(self.high)
    }
}

/// The corners of a unit cell, each with its trilinear weight at a place inside.
pub(super) fn corners(place: Vec3) -> [(IVec3, f32); 8] {
    std::array::from_fn(|index| {
        let corner = IVec3::new(index as i32 & 1, index as i32 >> 1 & 1, index as i32 >> 2);
        (corner, Vec3::select(corner.cmpeq(IVec3::ONE), place, 1.0 - place).element_product())
    })
}

//! What edits do to a single sample.

use glam::{DVec3, IVec3, Vec3};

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

    /// The transform at a place in a unit cell, given those at its corners, if an edit reaches any that has weight.
    #[inline]
    pub(super) fn within_cell(place: DVec3, at_corner: impl Fn(IVec3) -> Option<Self>) -> Option<Self> {
        if place == DVec3::ZERO {
            return at_corner(IVec3::ZERO);
        }
        let mut transforms = [(Self::NONE, 0.0); 8];
        let mut is_reached = false;
        for (slot, (corner, weight)) in transforms.iter_mut().zip(corners(place.as_vec3())) {
            let transform = at_corner(corner);
            is_reached |= transform.is_some() && weight > 0.0;
            *slot = (transform.unwrap_or(Self::NONE), weight);
        }
        is_reached.then(|| Self::blend(transforms))
    }

    /// The weighted mean of some transforms, with the material of the one that weighs most.
    fn blend(corners: [(Self, f32); 8]) -> Self {
        let mean =
            |part: fn(&Self) -> f32| corners.iter().map(|(transform, weight)| part(transform) * weight).sum::<f32>();
        let low = mean(|transform| transform.low);
        // The skin of a built shape has the material of its inside, even where a corner in the air is nearer.
        let rank =
            |(transform, weight): &&(Self, f32)| weight + f32::from(low > -0.1 && transform.low > 0.0 && *weight > 0.0);
        let nearest = corners.iter().max_by(|a, b| rank(a).total_cmp(&rank(b)));
        let material = nearest.and_then(|(transform, _)| transform.material);
        Self {
            scale: mean(|transform| transform.scale),
            offset: mean(|transform| transform.offset),
            low,
            high: mean(|transform| transform.high),
            material,
        }
    }
}

/// The corners of a unit cell, each with its trilinear weight at a place inside.
pub(super) fn corners(place: Vec3) -> [(IVec3, f32); 8] {
    std::array::from_fn(|index| {
        let corner = IVec3::new(index as i32 & 1, index as i32 >> 1 & 1, index as i32 >> 2);
        (corner, Vec3::select(corner.cmpeq(IVec3::ONE), place, 1.0 - place).element_product())
    })
}

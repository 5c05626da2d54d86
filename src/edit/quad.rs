//! Four transforms at once, one in each SIMD lane.

use super::DensityTransform;
use crate::grid::set_bits;
use glam::{BVec4A, DVec3, Vec4};

/// Four transforms, side by side.
#[derive(Clone, Copy)]
pub(super) struct Quad {
    low: Vec4,
    high: Vec4,
    scale: Vec4,
    offset: Vec4,
    /// An index, or [`Quad::NO_MATERIAL`]. As a float, it is chosen by the same masks as the rest.
    material: Vec4,
}

impl Quad {
    const NO_MATERIAL: f32 = -1.0;

    pub const NONE: Self = {
        let DensityTransform { scale, offset, low, high, .. } = DensityTransform::NONE;
        let scale = Vec4::splat(scale);
        let offset = Vec4::splat(offset);
        Self { low: Vec4::splat(low), high: Vec4::splat(high), scale, offset, material: Vec4::splat(Self::NO_MATERIAL) }
    };

    pub fn get(&self, lane: usize) -> DensityTransform {
        let Self { low, high, scale, offset, .. } = self;
        let material = self.material(lane);
        DensityTransform { scale: scale[lane], offset: offset[lane], low: low[lane], high: high[lane], material }
    }

    fn material(&self, lane: usize) -> Option<u16> {
        (self.material[lane] != Self::NO_MATERIAL).then_some(self.material[lane] as u16)
    }

    /// Gives some lanes a material, by its index.
    pub fn paint(&mut self, material: Vec4, lanes: BVec4A) {
        self.material = Vec4::select(lanes, material, self.material);
    }

    /// The lanes whose transforms are not [`DensityTransform::NONE`], rising.
    pub fn reached(&self) -> impl Iterator<Item = usize> + use<> {
        set_bits(self.reached_mask().bitmask().into())
    }

    fn reached_mask(&self) -> BVec4A {
        let none = Self::NONE;
        let Self { low, high, scale, offset, material } = self;
        let shaped = low.cmpne(none.low) | high.cmpne(none.high) | scale.cmpne(none.scale) | offset.cmpne(none.offset);
        shaped | material.cmpne(none.material)
    }

    /// A lane's transform, unless it is [`DensityTransform::NONE`].
    pub fn reached_at(&self, lane: usize) -> Option<DensityTransform> {
        Some(self.get(lane)).filter(|transform| *transform != DensityTransform::NONE)
    }

    pub fn set(&mut self, lane: usize, DensityTransform { scale, offset, low, high, material }: DensityTransform) {
        self.scale[lane] = scale;
        self.offset[lane] = offset;
        self.low[lane] = low;
        self.high[lane] = high;
        self.material[lane] = material.map_or(Self::NO_MATERIAL, f32::from);
    }

    /// The trilinear blend at a place in a unit cell, if an edit reaches any corner that has weight there.
    ///
    /// Corner (x, y, z) is lane `x + 2y` of quad `z`. The material is that of the corner that weighs most.
    #[inline]
    pub fn blend([near, far]: &[Self; 2], place: DVec3) -> Option<DensityTransform> {
        if place == DVec3::ZERO {
            return near.reached_at(0);
        }
        let [x, y, z] = place.as_vec3().to_array();
        let in_face = Vec4::new(1.0 - x, x, 1.0 - x, x) * Vec4::new(1.0 - y, 1.0 - y, y, y);
        let near_weights = in_face * (1.0 - z);
        let far_weights = in_face * z;
        let counts = |quad: &Self, weights: Vec4| quad.reached_mask() & weights.cmpgt(Vec4::ZERO);
        if !(counts(near, near_weights) | counts(far, far_weights)).any() {
            return None;
        }
        // Floats round by the order of their sum, so it runs corner by corner, the same on every CPU.
        let mean = |near: Vec4, far: Vec4| {
            let [a, b, c, d] = (near * near_weights).to_array();
            let [e, f, g, h] = (far * far_weights).to_array();
            a + b + c + d + e + f + g + h
        };
        let low = mean(near.low, far.low);
        // The skin of a built shape has the material of its inside, even where a corner in the air is nearer.
        let bonus = f32::from(low > -0.1);
        let rank = |quad: &Self, weights: Vec4| {
            Vec4::select(quad.low.min(weights).cmpgt(Vec4::ZERO), weights + bonus, weights)
        };
        let near_ranks = rank(near, near_weights);
        let far_ranks = rank(far, far_weights);
        let best = Vec4::splat(near_ranks.max(far_ranks).max_element());
        // Of corners that tie, the last wins.
        let corner = (far_ranks.cmpeq(best).bitmask() << 4 | near_ranks.cmpeq(best).bitmask() | 1).ilog2() as usize;
        Some(DensityTransform {
            scale: mean(near.scale, far.scale),
            offset: mean(near.offset, far.offset),
            low,
            high: mean(near.high, far.high),
            material: [near, far][corner / 4].material(corner % 4),
        })
    }

    /// Raises the result to `floor` in some lanes: a CSG union.
    pub fn at_least(&mut self, floor: Vec4, lanes: BVec4A) {
        let floor = Vec4::select(lanes, floor, Self::NONE.low);
        self.low = self.low.max(floor);
        self.high = self.high.max(floor);
    }

    /// Lowers the result to `ceiling` in some lanes: a CSG intersection.
    pub fn at_most(&mut self, ceiling: Vec4, lanes: BVec4A) {
        let ceiling = Vec4::select(lanes, ceiling, Self::NONE.high);
        self.low = self.low.min(ceiling);
        self.high = self.high.min(ceiling);
    }

    /// Moves the result a share of the way to `target`.
    pub fn pull(&mut self, target: Vec4, share: Vec4, lanes: BVec4A) {
        let keep = 1.0 - share;
        // Denormal numbers would be slow, and by then the bounds have all but met.
        let scale = Vec4::select(self.scale.cmpgt(Vec4::splat(1e-12)), self.scale * keep, Vec4::ZERO);
        self.scale = Vec4::select(lanes, scale, self.scale);
        for value in [&mut self.offset, &mut self.low, &mut self.high] {
            *value = Vec4::select(lanes, *value * keep + target * share, *value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::transform::corners;

    /// The blend, one corner and one number at a time.
    fn plain_blend(transforms: [DensityTransform; 8], place: DVec3) -> Option<DensityTransform> {
        let weighted: Vec<_> = transforms.into_iter().zip(corners(place.as_vec3()).map(|(_, weight)| weight)).collect();
        let mean =
            |part: fn(&DensityTransform) -> f32| weighted.iter().map(|(it, weight)| part(it) * weight).sum::<f32>();
        let low = mean(|it| it.low);
        let rank =
            |(it, weight): &&(DensityTransform, f32)| weight + f32::from(low > -0.1 && it.low > 0.0 && *weight > 0.0);
        let material = weighted.iter().max_by(|a, b| rank(a).total_cmp(&rank(b)))?.0.material;
        let is_reached = weighted.iter().any(|(it, weight)| *it != DensityTransform::NONE && *weight > 0.0);
        let high = mean(|it| it.high);
        is_reached.then(|| DensityTransform {
            scale: mean(|it| it.scale),
            offset: mean(|it| it.offset),
            low,
            high,
            material,
        })
    }

    #[test]
    fn a_blend_in_lanes_equals_the_plain_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let unreached = [0.0, 0.5, 0.9][random.usize(..3)];
            let transforms: [_; 8] = std::array::from_fn(|corner| {
                let [scale, offset, low, span] = [(); 4].map(|()| random.f32());
                let material = random.bool().then_some(corner as u16);
                let edited = DensityTransform { scale, offset, low: low - 0.6, high: low + span, material };
                if random.f32() < unreached { DensityTransform::NONE } else { edited }
            });
            let mut quads = [Quad::NONE; 2];
            transforms.iter().enumerate().for_each(|(corner, &transform)| quads[corner / 4].set(corner % 4, transform));
            // Whole and half metres give weights that are 0, and ranks that tie.
            let place = DVec3::from([(); 3].map(|()| [0.0, 0.5, random.f64()][random.usize(..3)]));
            assert_eq!(Quad::blend(&quads, place), plain_blend(transforms, place), "at {place}");
        }
    }
}

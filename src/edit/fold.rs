//! What edits do to a single sample.

use super::{Brush, Edit, Patch};
use crate::grid::Space;
use glam::{DVec3, IVec3, Mat3, Vec3};

/// What a run of edits does to one sample: its density `d` becomes `clamp(scale·d + offset, low, high)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fold {
    pub scale: f32,
    pub offset: f32,
    pub low: f32,
    pub high: f32,
    /// An index into [`Edits::materials`](super::Edits::materials), if an edit chose the material here.
    pub material: Option<u16>,
}

impl Fold {
    /// The fold of no edits. Its bounds are finite, so that folds can be blended.
    pub(super) const NONE: Self = Self { scale: 1.0, offset: 0.0, low: -1e30, high: 1e30, material: None };

    pub fn apply(&self, density: f32) -> f32 {
        (self.scale * density + self.offset).max(self.low).min(self.high)
    }

    fn at_least(&mut self, floor: f32) {
        (self.low, self.high) = (self.low.max(floor), self.high.max(floor));
    }

    fn at_most(&mut self, ceiling: f32) {
        (self.low, self.high) = (self.low.min(ceiling), self.high.min(ceiling));
    }

    /// Moves the result a share of the way to `target`.
    fn pull(&mut self, target: f32, share: f32) {
        let keep = 1.0 - share;
        // Denormal numbers would be slow, and by then the bounds have all but met.
        self.scale = if self.scale > 1e-12 { self.scale * keep } else { 0.0 };
        for value in [&mut self.offset, &mut self.low, &mut self.high] {
            *value = *value * keep + target * share;
        }
    }

    /// The fold inside a cell, from those at its corners and their weights.
    pub(super) fn blend(corners: [(Self, f32); 8]) -> Self {
        let mean = |part: fn(&Self) -> f32| corners.iter().map(|(fold, weight)| part(fold) * weight).sum::<f32>();
        let low = mean(|fold| fold.low);
        // The skin of a built shape has the material of its inside, even where a corner in the air is nearer.
        let rank = |(fold, weight): &&(Self, f32)| weight + f32::from(low > -0.1 && fold.low > 0.0 && *weight > 0.0);
        let nearest = corners.iter().max_by(|a, b| rank(a).total_cmp(&rank(b)));
        let material = nearest.and_then(|(fold, _)| fold.material);
        Self {
            scale: mean(|fold| fold.scale),
            offset: mean(|fold| fold.offset),
            low,
            high: mean(|fold| fold.high),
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

/// An edit of the ground, made ready for many samples.
pub(super) struct Stroke<'a> {
    edit: &'a Edit,
    brush: &'a Brush,
    material: Option<u16>,
    space: Space,
    /// From the world's axes to the brush's.
    inward: Mat3,
    ball: bool,
    margin: f32,
}

impl<'a> Stroke<'a> {
    pub fn new(edit: &'a Edit, material: Option<u16>, space: Space) -> Option<Self> {
        let brush = edit.brush()?;
        let inward = brush.axes(space).transpose();
        Some(Self { edit, brush, material, space, inward, ball: brush.is_ball(), margin: brush.margin() })
    }

    /// Adds this edit to the fold at a position.
    #[inline]
    pub fn extend(&self, fold: &mut Fold, position: DVec3) {
        let offset = (position - self.brush.at).as_vec3();
        let outside =
            if self.ball { offset.length() - self.brush.half.x } else { self.brush.distance(self.inward * offset) };
        if outside >= self.margin {
            return;
        }
        match self.edit {
            Edit::Dig(_) => fold.at_most(outside),
            Edit::Build(..) => fold.at_least(-outside),
            Edit::Flatten(..) => {
                let depth = (self.space.point(self.brush.at).altitude - self.space.point(position).altitude) as f32;
                fold.at_least(depth.min(-outside));
                fold.at_most(depth.max(outside));
            }
            Edit::Smooth(_, patch) if outside < 0.0 => {
                let (limit, ease) =
                    (Patch::limit(self.brush), (-2.0 * outside / self.brush.half.min_element()).min(1.0));
                fold.at_least(-limit);
                fold.at_most(limit);
                fold.pull(patch.density(self.brush, self.inward * offset), ease * ease * (3.0 - 2.0 * ease));
            }
            _ => {}
        }
        if outside <= 0.0 && self.material.is_some() {
            fold.material = self.material;
        }
    }
}

//! Composing an edit onto the transforms of four samples at once.

use super::brush::Offsets;
use super::quad::Quad;
use super::{BlurGrid, Brush, DensityTransform, Edit};
use crate::grid::Space;
use glam::{DVec3, Mat3, Vec3, Vec4};

/// An edit of the ground, made ready for many samples. It changes only those strictly inside the edit's reach.
pub(super) struct Stroke<'a> {
    edit: &'a Edit,
    brush: &'a Brush,
    material: Option<Vec4>,
    space: Space,
    /// The brush's axes, unless it is a ball and the edit has no use for them.
    axes: Option<Mat3>,
    margin: Vec4,
}

impl<'a> Stroke<'a> {
    pub fn new(edit: &'a Edit, material: Option<u16>, space: Space) -> Option<Self> {
        let brush = edit.brush()?;
        let axes = (!brush.is_ball() || matches!(edit, Edit::Smooth(..))).then(|| brush.axes(space));
        let material = material.map(|index| Vec4::splat(index.into()));
        // A little short of the margin, so that rounding cannot carry it past the edit's box.
        Some(Self { edit, brush, material, space, axes, margin: Vec4::splat(brush.margin() * 0.99) })
    }

    pub fn centre(&self) -> DVec3 {
        self.brush.at
    }

    /// About what it costs to add to so many quads, where digging one costs 1.
    pub fn work(&self, quads: usize) -> usize {
        16 + quads * if matches!(self.edit, Edit::Smooth(..)) { 16 } else { 1 }
    }

    /// A position's offset from its centre, in all four lanes.
    pub fn offsets(&self, position: DVec3) -> Offsets {
        (position - self.centre()).as_vec3().to_array().map(Vec4::splat)
    }

    /// What this edit alone does at a position.
    pub fn transform_at(&self, position: DVec3) -> DensityTransform {
        let mut quad = Quad::NONE;
        self.extend(&mut quad, self.offsets(position));
        quad.get(0)
    }

    /// Adds this edit to the transforms at four offsets from its centre.
    #[inline(always)]
    pub fn extend(&self, quad: &mut Quad, offsets: Offsets) {
        let [x, y, z] = offsets;
        let along = |axis: Vec3| x * axis.x + y * axis.y + z * axis.z;
        let own = self.axes.map_or(offsets, |axes| [along(axes.x_axis), along(axes.y_axis), along(axes.z_axis)]);
        let outside = self.brush.distances(own);
        let near = outside.cmplt(self.margin);
        let inside = outside.cmple(Vec4::ZERO);
        match self.edit {
            Edit::Dig(_) => quad.at_most(outside, near),
            Edit::Build(..) => quad.at_least(-outside, near),
            Edit::Flatten(..) => {
                let depth = self.depths(offsets);
                quad.at_least(depth.min(-outside), near);
                quad.at_most(depth.max(outside), near);
            }
            Edit::Smooth(_, blur_grid) if inside.any() => self.smooth(quad, blur_grid, own, outside),
            _ => {}
        }
        if let Some(material) = self.material {
            quad.paint(material, inside);
        }
    }

    /// How far each sample lies below the altitude of the centre.
    fn depths(&self, offsets: Offsets) -> Vec4 {
        let altitude = |position| self.space.point(position).altitude;
        let depth = |offset: Vec3| (altitude(self.centre()) - altitude(self.centre() + offset.as_dvec3())) as f32;
        if self.space == Space::Flat { -offsets[1] } else { each_lane(offsets, depth) }
    }

    fn smooth(&self, quad: &mut Quad, blur_grid: &BlurGrid, own: Offsets, outside: Vec4) {
        let limit = Vec4::splat(BlurGrid::limit(self.brush));
        let inside = outside.cmplt(Vec4::ZERO);
        let ease = (outside * -2.0 / self.brush.half.min_element()).min(Vec4::ONE);
        quad.at_least(-limit, inside);
        quad.at_most(limit, inside);
        quad.pull(
            each_lane(own, |offset| blur_grid.density(self.brush, offset)),
            ease * ease * (3.0 - 2.0 * ease),
            inside,
        );
    }
}

fn each_lane([x, y, z]: Offsets, value: impl Fn(Vec3) -> f32) -> Vec4 {
    Vec4::from_array(std::array::from_fn(|lane| value(Vec3::new(x[lane], y[lane], z[lane]))))
}

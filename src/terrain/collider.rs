//! Collision with the triangles of solid objects.
//!
//! Each test is exact, and meets a triangle from either side. So a wall blocks however thin it is, and pieces that lie
//! flush are as smooth as one. The shapes that are tested stand upright: each triangle near one is moved to its axes,
//! and clipped to it by the Sutherland-Hodgman method.

use super::Object;
use crate::edit::upright;
use crate::grid::{Aabb, Space};
use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3Swizzles};
use smallvec::SmallVec;
use std::sync::Arc;

/// Triangles that come within this many metres of the highest bear a foot together, as a tread and its riser do.
const LEVEL_WITH: f64 = 0.01;

/// Some objects, ready for tests. Lengths are in metres.
#[derive(Default)]
pub struct Collider {
    solids: Vec<Arc<Solid>>,
}

struct Solid {
    object: Object,
    bounds: Aabb,
    /// From the model's axes and size to the world's, and back.
    outward: DMat3,
    inward: DMat3,
}

/// A place, with the axes that stand upright there.
#[derive(Clone, Copy)]
pub struct Stance {
    pub feet: DVec3,
    /// East, up and south, as columns.
    pub axes: DMat3,
}

/// What a foot would rest on.
#[derive(Clone, Copy, Debug)]
pub struct Support {
    /// Over the stance's feet.
    pub height: f64,
    /// In the stance's axes, of length 1, and not pointing down.
    pub normal: DVec3,
}

/// A convex polygon. A triangle gains at most one corner from each of six planes.
type Polygon = SmallVec<[DVec3; 9]>;

impl Stance {
    pub fn at(space: Space, feet: DVec3) -> Self {
        Self { feet, axes: upright(space, feet).as_dmat3() }
    }
}

impl Collider {
    pub fn new(objects: Vec<Object>) -> Self {
        Self { solids: objects.into_iter().map(Solid::new).map(Arc::new).collect() }
    }

    /// The same with only the objects whose bounds pass a test.
    pub fn filtered(&self, is_kept: impl Fn(&Aabb) -> bool) -> Self {
        Self { solids: self.solids.iter().filter(|solid| is_kept(&solid.bounds)).cloned().collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.solids.is_empty()
    }

    /// Whether a position is inside a closed surface of one of the objects. A room is not.
    pub fn contains(&self, position: DVec3) -> bool {
        let holds = |solid: &Solid| solid.object.model.bvh().contains(solid.inward * (position - solid.object.at));
        self.solids.iter().filter(|solid| solid.bounds.contains(position)).any(|solid| holds(solid))
    }

    /// Whether a triangle passes through an upright cylinder between two heights.
    pub fn meets_cylinder(&self, stance: Stance, radius: f64, heights: [f64; 2]) -> bool {
        let mut meets = false;
        self.for_each_triangle(stance, radius, heights, |triangle| {
            meets = meets || slice(triangle, heights).is_some_and(|(slice, _)| is_within(&slice, radius));
        });
        meets
    }

    /// The highest point of the triangles in an upright box, which reaches `half_width` to each side.
    pub fn top(&self, stance: Stance, half_width: f64, heights: [f64; 2]) -> Option<Support> {
        let mut supports = SmallVec::<[Support; 8]>::new();
        self.for_each_triangle(stance, half_width, heights, |triangle| {
            let Some((slice, normal)) = slice(triangle, heights) else { return };
            let sides = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z];
            let within = sides.into_iter().fold(slice, |polygon, side| clipped(&polygon, side, half_width));
            let height = within.iter().map(|corner| corner.y).reduce(f64::max);
            supports.extend(height.map(|height| Support { height, normal: normal * normal.y.signum() }));
        });
        let height = supports.iter().map(|support| support.height).reduce(f64::max)?;
        let bearing = supports.iter().filter(|support| support.height >= height - LEVEL_WITH);
        bearing.max_by(|a, b| a.normal.y.total_cmp(&b.normal.y)).map(|flattest| Support { height, ..*flattest })
    }

    /// Visits the triangles whose bounds reach into an upright box, in the stance's axes.
    fn for_each_triangle(
        &self,
        stance: Stance,
        half_width: f64,
        [low, high]: [f64; 2],
        mut visit: impl FnMut([DVec3; 3]),
    ) {
        let centre = stance.feet + stance.axes.y_axis * (low + high) / 2.0;
        let half = DVec3::new(half_width, (high - low) / 2.0, half_width) + 1e-3;
        let upright = Aabb::around(DVec3::Y * (low + high) / 2.0, half);
        let area = Aabb::around(centre, stance.axes.abs() * half);
        let to_stance = stance.axes.transpose();
        for solid in self.solids.iter().filter(|solid| solid.bounds.touches(&area)) {
            let Solid { object, outward, inward, .. } = &**solid;
            let local = Aabb::around(*inward * (centre - object.at), (*inward * stance.axes).abs() * half);
            let moved = DAffine3::from_mat3_translation(to_stance * *outward, to_stance * (object.at - stance.feet));
            object.model.bvh().for_each_in([local.min.as_vec3(), local.max.as_vec3()], |corners| {
                let [a, b, c] = corners.map(|corner| moved.transform_point3(corner.as_dvec3()));
                if upright.touches(&Aabb { min: a.min(b).min(c), max: a.max(b).max(c) }) {
                    visit([a, b, c]);
                }
            });
        }
    }
}

impl Solid {
    fn new(object: Object) -> Self {
        let outward = DMat3::from_quat(object.rotation.as_dquat().normalize()) * f64::from(object.size);
        let [least, most] = object.model.bounds.map(|corner| corner.as_dvec3());
        let bounds = Aabb::around(object.at + outward * least.midpoint(most), outward.abs() * (most - least) / 2.0);
        Self { object, bounds, outward, inward: outward.inverse() }
    }
}

/// What lies between two heights of a triangle, if anything does, and its unit normal.
fn slice(corners: [DVec3; 3], [low, high]: [f64; 2]) -> Option<(Polygon, DVec3)> {
    let slice = if corners.iter().all(|corner| (low..=high).contains(&corner.y)) {
        Polygon::from_slice(&corners)
    } else {
        clipped(&clipped(&corners, DVec3::Y, high), DVec3::NEG_Y, -low)
    };
    let [a, b, c] = corners;
    (b - a).cross(c - a).try_normalize().filter(|_| !slice.is_empty()).map(|normal| (slice, normal))
}

/// The part of a convex polygon that lies at most `limit` along a direction.
fn clipped(polygon: &[DVec3], direction: DVec3, limit: f64) -> Polygon {
    let mut kept = Polygon::new();
    for (from, to) in edges(polygon) {
        let before = from.dot(direction) - limit;
        let after = to.dot(direction) - limit;
        if before <= 0.0 {
            kept.push(from);
        }
        if (before <= 0.0) != (after <= 0.0) {
            kept.push(from.lerp(to, before / (before - after)));
        }
    }
    kept
}

fn edges(polygon: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// Whether a convex polygon comes within `radius` of the y axis: one of its edges does, or they go round the axis.
fn is_within(polygon: &[DVec3], radius: f64) -> bool {
    let from_above = || edges(polygon).map(|(from, to)| (from.xz(), to.xz()));
    let is_near = |(from, to): (DVec2, DVec2)| {
        let share = -from.dot(to - from) / from.distance_squared(to).max(1e-24);
        from.lerp(to, share.clamp(0.0, 1.0)).length() <= radius
    };
    // Twice the area that each edge sweeps about the axis. Seen edge-on, a wall has only rounding errors of either sign.
    let sweeps = || from_above().map(|(from, to)| from.perp_dot(to));
    let area: f64 = sweeps().sum();
    from_above().any(is_near) || area.abs() > radius * radius && sweeps().all(|sweep| sweep * area.signum() > -1e-9)
}

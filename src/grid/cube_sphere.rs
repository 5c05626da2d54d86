//! A cube-sphere: square grids on the six faces of a cube, projected from its centre onto a globe.
//!
//! A direction through a face has two *slopes*: its components along the face over the one out of it, each within
//! ±1. Even steps in slope would give squares five times as large at a face's middle as at its corners, so a [`Warp`]
//! spaces the grid lines to look nearly even from the centre.

use super::Aabb;
use glam::{DVec2, DVec3, I64Vec2};
use std::f64::consts::FRAC_PI_4;

/// How a cube-sphere's grid lines are spaced. The two differ by under 1% of a face, but they are not interchangeable:
/// where every object and river of a globe lies depends on each one's rounding and its numbering of the faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Warp {
    /// The equi-angular cube map, slope = tan(π/4 · t), for Poisson disks. The side asked for is the squares' mean.
    Tangent,
    /// Slope = t / √((8 - 3t²) / 5), for tiles. Both it and its inverse cost only a square root. The side asked for is
    /// the squares' greatest; along the middle of the cube's edges they are 30% narrower.
    Algebraic,
}

impl Warp {
    /// Squares along an edge of the cube, for each time that their side goes into the radius.
    fn squares_per_radius(self) -> f64 {
        match self {
            // A face covers 4π/6 square radii, and the root of that is 1.447.
            Self::Tangent => 1.447,
            // A step dt turns the direction most on a face's centre lines, by 8√5 / ((8 + 2t²) √(8 - 3t²)) · dt. That
            // peaks at 0.8 dt, for t = ±1, and t spans 2. So 1.6 is enough, and this leaves a little to spare.
            Self::Algebraic => 1.62,
        }
    }

    /// A lower bound on how far out along its own axis a face's points lie, in radii. The least is at the corners,
    /// which point along (1, 1, 1) / √3, and 1 / √3 is 0.57735.
    fn least_outward(self) -> f64 {
        match self {
            Self::Tangent => 0.577,
            Self::Algebraic => 0.57,
        }
    }

    /// Of the two faces across an axis, whether the one on its positive side has the odd number.
    fn is_positive_odd(self) -> bool {
        self == Self::Algebraic
    }

    /// The inverse of the warp: from slopes to even steps, both from -1 to 1.
    fn even(self, slopes: DVec2) -> DVec2 {
        match self {
            Self::Tangent => slopes.map(|slope| libm::atan(slope) / FRAC_PI_4),
            Self::Algebraic => slopes / ((5.0 + 3.0 * slopes * slopes) / 8.0).map(f64::sqrt),
        }
    }
}

/// Faces `2a` and `2a + 1` lie across axis `a`. The x and y of their grids run along the next two axes in turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CubeSphere {
    radius: f64,
    /// Squares along an edge of the cube: a whole number.
    across: f64,
    warp: Warp,
}

impl CubeSphere {
    /// `radius` and the squares' `side` are in metres.
    pub fn new(radius: f64, side: f64, warp: Warp) -> Self {
        Self { radius, across: (warp.squares_per_radius() * radius / side).ceil(), warp }
    }

    /// The foot at a place on a face's grid, counted in squares from its corner.
    pub fn foot(&self, face: u8, at: DVec2) -> DVec3 {
        let axis = usize::from(face / 2);
        let on_cube = |slopes: DVec2| {
            let mut position = DVec3::splat(if self.is_positive(face) { 1.0 } else { -1.0 });
            position[(axis + 1) % 3] = slopes.x;
            position[(axis + 2) % 3] = slopes.y;
            position
        };
        match self.warp {
            Warp::Tangent => {
                let even = at * (2.0 / self.across) - 1.0;
                on_cube(even.map(|t| libm::tan(t * FRAC_PI_4))).normalize() * self.radius
            }
            Warp::Algebraic => {
                // This is exactly ±1 at a face's edges, and odd about its middle, so faces agree on their borders.
                let half = self.across / 2.0;
                let even = (at - half) / half;
                let position = on_cube(even / ((8.0 - 3.0 * even * even) / 5.0).map(f64::sqrt));
                position * (self.radius / position.length())
            }
        }
    }

    /// The face and the square that a foot lies in.
    pub fn containing(&self, foot: DVec3) -> (u8, I64Vec2) {
        let axis = foot.abs().max_position();
        let is_odd = (foot[axis] > 0.0) == self.warp.is_positive_odd();
        (2 * axis as u8 + u8::from(is_odd), self.square(along_face(foot, axis) / foot[axis].abs()))
    }

    /// The least and greatest of a face's squares that may have a foot in `area`, if any may.
    ///
    /// This is interval arithmetic on the slopes. Their divisor, the outward component, is positive all over the face,
    /// so each slope is extreme where that is least or greatest. The warp rises with the slope, and keeps the order.
    pub fn span(&self, face: u8, area: &Aabb) -> Option<[I64Vec2; 2]> {
        let axis = usize::from(face / 2);
        let [near, far] =
            if self.is_positive(face) { [area.min[axis], area.max[axis]] } else { [-area.max[axis], -area.min[axis]] };
        let near = near.max(self.radius * self.warp.least_outward());
        let far = far.min(self.radius);
        let [low, high] = [area.min, area.max].map(|corner| along_face(corner, axis));
        let low = (low / near).min(low / far);
        let high = (high / near).max(high / far);
        let meets = near <= far && low.max_element() <= 1.0 && high.min_element() >= -1.0;
        meets.then(|| [low, high].map(|slopes| self.square(slopes)))
    }

    /// The square one step away, which may lie on the next face. There is none diagonally across a corner of the cube.
    ///
    /// In half squares from the cube's centre, a square's middle has whole coordinates. A step over an edge leaves the
    /// cube by one of those, and is folded back onto it.
    pub fn step(&self, face: u8, square: I64Vec2, way: I64Vec2) -> Option<(u8, I64Vec2)> {
        let across = self.across as i64;
        let axis = usize::from(face / 2);
        let moved = 2 * (square + way) + 1 - across;
        let mut position = [0; 3];
        position[axis] = if self.is_positive(face) { across - 1 } else { 1 - across };
        position[(axis + 1) % 3] = moved.x;
        position[(axis + 2) % 3] = moved.y;
        let next = match moved.to_array().map(|half_squares| half_squares.abs() > across) {
            [false, false] => return Some((face, square + way)),
            [true, false] => (axis + 1) % 3,
            [false, true] => (axis + 2) % 3,
            [true, true] => return None,
        };
        let is_odd = (position[next] > 0) == self.warp.is_positive_odd();
        let doubled = I64Vec2::new(position[(next + 1) % 3], position[(next + 2) % 3]);
        Some((2 * next as u8 + u8::from(is_odd), (doubled + across - 1) / 2))
    }

    fn is_positive(&self, face: u8) -> bool {
        (face % 2 == 1) == self.warp.is_positive_odd()
    }

    /// The square of a face that has some slopes, or is nearest to them.
    fn square(&self, slopes: DVec2) -> I64Vec2 {
        let at = (self.warp.even(slopes) + 1.0) * (self.across / 2.0);
        at.clamp(DVec2::ZERO, DVec2::splat(self.across - 1.0)).as_i64vec2()
    }
}

/// A vector's two components along the faces across an axis.
fn along_face(vector: DVec3, axis: usize) -> DVec2 {
    DVec2::new(vector[(axis + 1) % 3], vector[(axis + 2) % 3])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_foot_is_found_in_its_own_square_by_either_warp() {
        let mut random = fastrand::Rng::with_seed(1);
        for warp in [Warp::Tangent, Warp::Algebraic] {
            let cube = CubeSphere::new(400.0, 30.0, warp);
            for _ in 0..2000 {
                let face = random.u8(..6);
                let at = DVec2::new(random.f64(), random.f64()) * cube.across;
                let foot = cube.foot(face, at);
                let square = at.as_i64vec2();
                assert_eq!(cube.containing(foot), (face, square));
                let [low, high] = cube.span(face, &Aabb::around(foot, DVec3::splat(random.f64() * 90.0))).unwrap();
                assert!(low.cmple(square).all() && square.cmple(high).all());
            }
        }
    }

    #[test]
    fn a_step_leads_to_a_near_square_from_which_one_leads_back() {
        let cube = CubeSphere::new(100.0, 30.0, Warp::Algebraic);
        let middle = |(face, square): (u8, I64Vec2)| cube.foot(face, square.as_dvec2() + 0.5);
        let ways = || (0..9).filter(|&way| way != 4).map(|way| I64Vec2::new(way % 3, way / 3) - 1);
        let mut steps = 0;
        for from in (0..6 * 36).map(|index| ((index / 36) as u8, I64Vec2::new(index % 6, index / 6 % 6))) {
            for to in ways().filter_map(|way| cube.step(from.0, from.1, way)) {
                assert!((10.0..50.0).contains(&middle(from).distance(middle(to))));
                assert!(ways().any(|way| cube.step(to.0, to.1, way) == Some(from)));
                steps += 1;
            }
        }
        assert_eq!(steps, 6 * (36 * 8 - 4));
    }

    #[test]
    fn no_algebraic_square_is_wider_than_asked() {
        let cube = CubeSphere::new(1000.0, 16.2, Warp::Algebraic);
        let corners = (0..100 * 101).map(|index| DVec2::new(f64::from(index % 100), f64::from(index / 100)));
        let widest = corners.map(|at| cube.foot(0, at).distance(cube.foot(0, at + DVec2::X))).fold(0.0, f64::max);
        assert!((15.7..=16.2).contains(&widest), "{widest}");
    }
}

//! The shapes that edits are made with.

use super::Error;
use crate::edit::{self, Shape};

/// The part of the world that an edit changes. Its own y axis points against gravity, so it stands upright on a globe.
///
/// Lengths are in metres, over 0 and at most 128. The centre is within 10⁹ m of the origin. An edit refuses a brush
/// that breaks these limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Brush {
    shape: Shape,
    centre: [f64; 3],
    extent: Extent,
    yaw: f64,
    floods: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Extent {
    Radius(f64),
    Size([f64; 3]),
}

impl Brush {
    /// A ball.
    pub fn sphere(centre: [f64; 3], radius: f64) -> Self {
        Self { shape: Shape::Sphere, centre, extent: Extent::Radius(radius), yaw: 0.0, floods: false }
    }

    /// A box, with `size` as its full extent to the east, upwards and to the south: in a flat world, x, y and z.
    pub fn cuboid(centre: [f64; 3], size: [f64; 3]) -> Self {
        Self { shape: Shape::Box, centre, extent: Extent::Size(size), yaw: 0.0, floods: false }
    }

    /// The ellipsoid that fills that [cuboid](Self::cuboid).
    pub fn ellipsoid(centre: [f64; 3], size: [f64; 3]) -> Self {
        Self { shape: Shape::Sphere, ..Self::cuboid(centre, size) }
    }

    /// The upright cylinder that fills that [cuboid](Self::cuboid).
    pub fn cylinder(centre: [f64; 3], size: [f64; 3]) -> Self {
        Self { shape: Shape::Cylinder, ..Self::cuboid(centre, size) }
    }

    /// Turns it about its upright axis, counter-clockwise seen from above.
    #[must_use]
    pub fn yaw(self, degrees: f64) -> Self {
        Self { yaw: degrees, ..self }
    }

    /// Makes [`World::dig`](super::World::dig) and [`World::flatten`](super::World::flatten) let water in: a hollow that
    /// they join to a sea, a lake or a river fills to its level. Other edits ignore this.
    #[must_use]
    pub fn flooding(self) -> Self {
        Self { floods: true, ..self }
    }

    pub(super) fn checked(self) -> Result<edit::Brush, Error> {
        let brush = match self.extent {
            Extent::Radius(radius) => edit::Brush::with_radius(self.shape, self.centre.into(), radius),
            Extent::Size(size) => edit::Brush::with_size(self.shape, self.centre.into(), size.into()),
        };
        brush.and_then(|brush| brush.flooding(self.floods).turned(self.yaw)).map_err(Error::saying)
    }
}

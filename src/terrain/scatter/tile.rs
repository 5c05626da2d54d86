//! The areas in which a rule's objects are found and cached.

use crate::grid::{Aabb, Space};
use glam::{DVec3, I64Vec3, UVec3};

/// The feet that lie in a cube `2^scale` metres wide, its least sides included and its greatest not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ScatterTile {
    pub scale: u8,
    pub index: I64Vec3,
}

pub(super) fn widened(area: &Aabb, metres: f64) -> Aabb {
    Aabb { min: area.min - metres, max: area.max + metres }
}

impl ScatterTile {
    pub fn containing(foot: DVec3, scale: u8) -> Self {
        Self { scale, index: (foot / (1u64 << scale) as f64).floor().as_i64vec3() }
    }

    pub fn contains(self, foot: DVec3) -> bool {
        Self::containing(foot, self.scale) == self
    }

    /// A foot's place along a Z-order curve through the tile.
    pub fn order(self, foot: DVec3) -> u32 {
        const BITS: u32 = 5;
        let cell = ((foot - self.bounds().min) * f64::from(1 << BITS) / (1u64 << self.scale) as f64).as_uvec3();
        (0..BITS).map(|bit| (cell >> bit & 1).dot(UVec3::new(1, 2, 4)) << (3 * bit)).sum()
    }

    pub fn bounds(self) -> Aabb {
        let size = (1u64 << self.scale) as f64;
        Aabb { min: self.index.as_dvec3() * size, max: (self.index + 1).as_dvec3() * size }
    }

    /// The tiles that hold the feet of all positions in `area`, except on its greatest sides.
    pub fn under(space: Space, area: &Aabb, scale: u8) -> impl Iterator<Item = Self> {
        let feet = space.feet(&Aabb { max: area.max.map(f64::next_down), ..*area });
        let [first, last] = [feet.min, feet.max].map(|corner| Self::containing(corner, scale).index);
        let row = move |y, z| (first.x..=last.x).map(move |x| Self { scale, index: I64Vec3::new(x, y, z) });
        let has_feet = move |tile: &Self| space.meets(&tile.bounds());
        (first.y..=last.y).flat_map(move |y| (first.z..=last.z).flat_map(move |z| row(y, z))).filter(has_feet)
    }
}

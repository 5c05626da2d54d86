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
    #[inline]
    pub fn containing(foot: DVec3, scale: u8) -> Self {
        Self { scale, index: (foot / (1u64 << scale) as f64).floor().as_i64vec3() }
    }

    #[inline]
    pub fn contains(self, foot: DVec3) -> bool {
        let Aabb { min, max } = self.bounds();
        (min.cmple(foot) & foot.cmplt(max)).all()
    }

    /// Gives a foot's place along a Z-order curve through the tile, with `2^bits` steps to a side. `bits` is at most 8.
    pub fn order(self, bits: u8) -> impl Fn(DVec3) -> u32 {
        let corner = self.bounds().min;
        let steps_per_metre = f64::from(1 << bits) / (1u64 << self.scale) as f64;
        move |foot| {
            // Moves bit n of each coordinate to bit 3n.
            let cell = ((foot - corner) * steps_per_metre).as_uvec3() & ((1u32 << bits) - 1);
            let cell = (cell | cell << 8u32) & 0x00f00fu32;
            let cell = (cell | cell << 4u32) & 0x0c30c3u32;
            let cell = (cell | cell << 2u32) & 0x249249u32;
            cell.dot(UVec3::new(1, 2, 4))
        }
    }

    #[inline]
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

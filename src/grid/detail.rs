//! The tiles of a flat world's detail map, which is a clipmap: nested discs round the eye, each twice as wide and half as
//! fine as the one within.

use super::{Aabb, Lattice};
use glam::{DVec2, DVec3, IVec2, IVec3};

/// A square of texels that lie `2^level` metres apart, along x and z. Its first is at `index · SIDE · 2^level`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DetailKey {
    pub level: u8,
    pub index: IVec2,
}

impl DetailKey {
    /// The gaps between texels along a side. A tile has one texel more, which its neighbour repeats.
    pub const SIDE: i32 = 64;

    pub fn containing(place: DVec2, level: u8) -> Self {
        Self { level, index: (place / f64::from(Self::SIDE << level)).floor().as_ivec2() }
    }

    /// The metres between texels.
    pub fn step(self) -> i32 {
        1 << self.level
    }

    /// Its texels at altitude 0, with an apron of so many all round.
    pub fn texels(self, apron: i32) -> Lattice {
        let origin = (self.index * Self::SIDE - apron) * self.step();
        let side = Self::SIDE + 1 + 2 * apron;
        Lattice { origin: IVec3::new(origin.x, 0, origin.y), step: self.step(), size: IVec3::new(side, 1, side) }
    }

    /// Its square, at an altitude.
    pub fn bounds(self, altitude: f64) -> Aabb {
        let Aabb { min, max } = self.texels(0).bounds();
        Aabb { min: min + DVec3::Y * altitude, max: max + DVec3::Y * altitude }
    }
}

//! Cubic chunks of a flat world, at each level of detail.

use glam::{DVec3, IVec3};

/// Voxels along a chunk's side.
pub const CHUNK: i32 = 32;

/// A box with sides along the axes, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Aabb {
    pub fn around(centre: DVec3, reach: DVec3) -> Self {
        Self { min: centre - reach, max: centre + reach }
    }

    /// The least box round some positions. Round none, it is inside out and touches nothing.
    #[inline]
    pub fn enclosing(positions: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = Self { min: DVec3::MAX, max: DVec3::MIN };
        positions.into_iter().fold(empty, |all, at| all.union(Self { min: at, max: at }))
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether the boxes share a point.
    pub fn touches(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// Whether a position is inside the box or on it.
    #[inline]
    pub fn contains(&self, position: DVec3) -> bool {
        (self.min.cmple(position) & position.cmple(self.max)).all()
    }

    /// The least and greatest distance from the origin to a point of the box.
    pub fn radii(&self) -> [f64; 2] {
        [self.gap(DVec3::ZERO).length(), self.min.abs().max(self.max.abs()).length()]
    }

    /// How far `position` lies outside the box along each axis.
    #[inline]
    pub fn gap(&self, position: DVec3) -> DVec3 {
        (position - position.clamp(self.min, self.max)).abs()
    }
}

/// A cube of 32³ voxels, each `2^level` metres wide. Its first voxel is at `index · 32 · 2^level`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChunkKey {
    pub level: u8,
    pub index: IVec3,
}

impl ChunkKey {
    pub fn containing(position: DVec3, level: u8) -> Self {
        Self { level, index: (position / f64::from(CHUNK << level)).floor().as_ivec3() }
    }

    /// The width of a voxel, in metres.
    pub fn step(self) -> i32 {
        1 << self.level
    }

    /// The length of a side, in metres.
    pub fn size(self) -> i32 {
        CHUNK << self.level
    }

    pub fn origin(self) -> IVec3 {
        self.index * self.size()
    }

    pub fn bounds(self) -> Aabb {
        let min = self.origin().as_dvec3();
        Aabb { min, max: min + f64::from(self.size()) }
    }

    /// The eight chunks of the next finer level. Level 0 has none.
    pub fn children(self) -> impl Iterator<Item = Self> {
        (0..if self.level > 0 { 8 } else { 0 }).map(move |corner| Self {
            level: self.level - 1,
            index: self.index * 2 + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2),
        })
    }

    pub fn neighbour(self, face: Face) -> Self {
        Self { index: self.index + face.normal(), ..self }
    }
}

/// A side of a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Face {
    /// 0, 1 or 2, for x, y or z.
    pub axis: u8,
    pub positive: bool,
}

impl Face {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..6).map(|side| Self { axis: side / 2, positive: side % 2 == 1 })
    }

    /// The step out of the chunk through this side.
    pub fn normal(self) -> IVec3 {
        IVec3::AXES[usize::from(self.axis)] * if self.positive { 1 } else { -1 }
    }
}

/// A box of evenly spaced samples at whole metres, numbered along x, then z, then y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lattice {
    pub origin: IVec3,
    pub step: i32,
    /// Samples along each axis.
    pub size: IVec3,
}

impl Lattice {
    pub fn count(&self) -> usize {
        self.size.element_product() as usize
    }

    pub fn index(&self, cell: IVec3) -> usize {
        ((cell.y * self.size.z + cell.z) * self.size.x + cell.x) as usize
    }

    /// The cells of its lowest layer that are within `reach` metres of a box, along x and along z.
    pub fn columns_near(&self, area: &Aabb, reach: f64) -> impl Iterator<Item = IVec3> + use<> {
        let origin = self.bounds().min;
        let cell = |position: DVec3| ((position - origin) / f64::from(self.step)).with_y(0.0);
        let first = cell(area.min - reach).ceil().as_ivec3().max(IVec3::ZERO);
        let last = cell(area.max + reach).floor().as_ivec3().min(self.size - 1);
        (first.z..=last.z).flat_map(move |z| (first.x..=last.x).map(move |x| IVec3::new(x, 0, z)))
    }

    pub fn cell(&self, index: usize) -> IVec3 {
        let x = index as i32 % self.size.x;
        let row = index as i32 / self.size.x;
        IVec3::new(x, row / self.size.z, row % self.size.z)
    }

    pub fn position(&self, cell: IVec3) -> DVec3 {
        (self.origin + cell * self.step).as_dvec3()
    }

    pub fn bounds(&self) -> Aabb {
        Aabb { min: self.position(IVec3::ZERO), max: self.position(self.size - 1) }
    }
}

//! A globe's chunks: rhombuses of columns that nest in a quadtree, stacked in slabs.
//!
//! Methods here take the grid at full detail. A column's *local* coordinates count steps from its patch's least corner,
//! from 0 to 32 each way.

use super::{Column, HexGrid, icosahedron, nearest};
use crate::grid::{Aabb, CHUNK};
use glam::{DVec3, IVec2};

/// A rhombus of 32 × 32 steps at some level of detail (LOD). Its borders run through the centres of columns, which it shares
/// with its neighbours. Like a root it owns two sides: the least y, and the greatest x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Patch {
    pub level: u8,
    pub root: u8,
    pub index: IVec2,
}

impl Patch {
    /// The ten patches that cover a globe at its coarsest.
    pub fn coarsest(grid: HexGrid) -> impl Iterator<Item = Self> {
        let level = grid.coarsest_level();
        (0..10).map(move |half| Self { level, root: half / 2, index: IVec2::new(0, (half % 2).into()) })
    }

    pub fn containing(grid: HexGrid, position: DVec3, level: u8) -> Self {
        let n = grid.coarser(level).n;
        let (root, at) = icosahedron::locate(n, position);
        Self { level, root, index: at.as_ivec2().min(IVec2::new(n, 2 * n) - 1) / CHUNK }
    }

    /// The four patches of the next finer level. Level 0 has none.
    pub fn children(self) -> impl Iterator<Item = Self> {
        (0..if self.level > 0 { 4 } else { 0 }).map(move |corner| Self {
            level: self.level - 1,
            index: self.index * 2 + IVec2::new(corner & 1, corner >> 1),
            ..self
        })
    }

    /// The column at some local coordinates, by its name in this root at this level.
    pub fn column(self, local: IVec2) -> Column {
        Column { root: self.root, at: self.index * CHUNK + local }
    }

    /// The local coordinates of the column over or under a position in the patch.
    pub fn local_at(self, grid: HexGrid, position: DVec3) -> IVec2 {
        let (_, at) = icosahedron::locate(grid.coarser(self.level).n, position);
        (nearest(at) - self.index * CHUNK).clamp(IVec2::ZERO, IVec2::splat(CHUNK))
    }

    /// Whether a column is this patch's to draw. Each column is exactly one patch's.
    pub fn owns(self, grid: HexGrid, local: IVec2) -> bool {
        let grid = grid.coarser(self.level);
        let column = self.column(local);
        let is_pole = column.at == IVec2::ZERO || column.at == IVec2::new(grid.n, 2 * grid.n);
        if is_pole { grid.owner(column) == column } else { local.x > 0 && local.y < CHUNK }
    }

    /// A spherical cap that holds it: the unit vector to its middle, and the cap's radius as a chord of the unit sphere.
    ///
    /// Its borders are straight on the icosahedron, and so great circles on the globe. Its farthest points are thus its
    /// corners, and one pitch more takes in the border's whole cells and their neighbours' centres.
    pub fn cap(self, grid: HexGrid) -> (DVec3, f64) {
        let grid = grid.coarser(self.level);
        let towards = |local| grid.spoke(self.column(local)).normalize();
        let middle = towards(IVec2::splat(CHUNK / 2));
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| towards(corner * CHUNK));
        (middle, corners.iter().map(|corner| corner.distance(middle)).fold(0.0, f64::max) + grid.pitch() / grid.radius)
    }

    /// The unit vector into the patch that is nearest to another.
    ///
    /// From outside, that is a corner, or the direction's projection onto a side's great circle if it falls on the side.
    pub fn nearest(self, grid: HexGrid, direction: DVec3) -> DVec3 {
        if Self::containing(grid, direction, self.level) == self {
            return direction;
        }
        let corner = |corner| grid.coarser(self.level).spoke(self.column(corner * CHUNK)).normalize();
        let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y, IVec2::ZERO].map(corner);
        let on_side = |&[from, to]: &[DVec3; 2]| {
            let pole = from.cross(to - from).normalize();
            let foot = direction.reject_from_normalized(pole).normalize_or(from);
            let is_between = from.cross(foot - from).dot(pole) > 0.0 && to.cross(foot - to).dot(pole) < 0.0;
            if is_between { foot } else { from }
        };
        let candidates = corners.array_windows().map(on_side).chain(corners);
        candidates
            .min_by(|a, b| a.distance_squared(direction).total_cmp(&b.distance_squared(direction)))
            .unwrap_or(direction)
    }

    /// A box round its columns, and their neighbours' centres, between two altitudes.
    ///
    /// A cap whose chord is c has an angular radius θ with cos θ = 1 - c² / 2. Take an axis at the angle α from its
    /// middle. If α ≤ θ the cap holds the axis, and reaches 1 along it. Else it reaches cos(α - θ), which is
    /// cos α cos θ + sin α sin θ. A position is such a unit vector times a radius, so is extreme at one of the altitudes.
    pub fn bounds(self, grid: HexGrid, altitudes: [f64; 2]) -> Aabb {
        let (middle, spread) = self.cap(grid);
        let cosine = 1.0 - spread * spread / 2.0;
        let sine = (1.0 - cosine * cosine).sqrt();
        let aside = (1.0 - middle * middle).max(DVec3::ZERO).map(f64::sqrt) * sine;
        let farthest =
            |along: DVec3| DVec3::select(along.cmpge(DVec3::splat(cosine)), DVec3::ONE, along * cosine + aside);
        let least = -farthest(-middle);
        let most = farthest(middle);
        let [low, high] = altitudes.map(|altitude| (grid.radius + altitude).max(0.0));
        Aabb { min: (least * low).min(least * high), max: (most * low).max(most * high) }
    }

    /// The metres from the bottom of one of its slabs to the top.
    pub fn slab_height(self) -> i32 {
        CHUNK << self.level
    }

    /// How many metres under its lowest ground it is still drawn, so that skirts and the mouths of caves are whole.
    pub fn skirt(self) -> i32 {
        24 + (4 << self.level)
    }

    /// Which parts of its border touch a patch of its level that is not `drawn`.
    ///
    /// All columns along one side touch the same patch, so it tries only the four corners and the middle of each side.
    pub fn cuts(self, grid: HexGrid, drawn: impl Fn(Self) -> bool) -> Cuts {
        let is_cut = |local: &IVec2| {
            let mut corners = grid.coarser(self.level).corners(self.column(*local));
            corners.any(|corner| !drawn(Self::containing(grid, corner, self.level)))
        };
        let locals = (0..9).filter(|&part| part != 4).map(|part| IVec2::new(part % 3, part / 3) * (CHUNK / 2));
        Cuts(locals.filter(is_cut).map(Cuts::bit).sum())
    }
}

/// The sides and corners of a patch at which the level of detail changes.
///
/// Hexagons of two sizes cannot interlock. So there, and only there, each patch draws just the part of a border cell
/// that lies within it, and closes it with a skirt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cuts(u16);

impl Cuts {
    /// One of 3 × 3 bits: along each axis a column is on the first border, between the two, or on the last.
    fn bit(local: IVec2) -> u16 {
        let part = |along: i32| i32::from(along > 0) + i32::from(along == CHUNK);
        1 << (part(local.x) + 3 * part(local.y))
    }

    /// Whether the cells at some local coordinates are cut.
    pub fn contains(self, local: IVec2) -> bool {
        self.0 & Self::bit(local) != 0
    }
}

/// The prisms of a patch in one slab of altitudes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PrismKey {
    pub patch: Patch,
    pub slab: i32,
    pub cuts: Cuts,
    /// Whether it is drawn even if it lies deep under the ground.
    pub caves: bool,
}

impl PrismKey {
    /// The altitudes of its bottom and top.
    pub fn altitudes(self) -> [i32; 2] {
        [self.slab, self.slab + 1].map(|slab| slab * self.patch.slab_height())
    }
}

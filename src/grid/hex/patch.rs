//! A globe's chunks: rhombuses of columns that nest in a quadtree, stacked in slabs.
//!
//! Methods here take the grid at full detail.

use super::{Column, HexGrid, icosahedron, nearest};
use crate::grid::{Aabb, CHUNK};
use glam::{DVec3, IVec2};

/// A rhombus of 32 × 32 steps at some level of detail. Its borders run through the centres of columns, which it shares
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

    /// The column at a spot from 0 to 32 each way, by its name in this root at this level.
    pub fn column(self, spot: IVec2) -> Column {
        Column { root: self.root, at: self.index * CHUNK + spot }
    }

    /// The spot of the column over or under a position in the patch.
    pub fn spot_at(self, grid: HexGrid, position: DVec3) -> IVec2 {
        let (_, at) = icosahedron::locate(grid.coarser(self.level).n, position);
        (nearest(at) - self.index * CHUNK).clamp(IVec2::ZERO, IVec2::splat(CHUNK))
    }

    /// Whether the column at a spot is this patch's to draw. Each column is exactly one patch's.
    pub fn owns(self, grid: HexGrid, spot: IVec2) -> bool {
        let grid = grid.coarser(self.level);
        let column = self.column(spot);
        let is_pole = column.at == IVec2::ZERO || column.at == IVec2::new(grid.n, 2 * grid.n);
        if is_pole { grid.owner(column) == column } else { spot.x > 0 && spot.y < CHUNK }
    }

    /// The unit vector to its middle, and how far from that those to its cells' corners can be.
    pub fn cap(self, grid: HexGrid) -> (DVec3, f64) {
        let grid = grid.coarser(self.level);
        let towards = |spot| grid.spoke(self.column(spot)).normalize();
        let middle = towards(IVec2::splat(CHUNK / 2));
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| towards(corner * CHUNK));
        (middle, corners.iter().map(|corner| corner.distance(middle)).fold(0.0, f64::max) + grid.pitch() / grid.radius)
    }

    /// The unit vector into the patch that is nearest to another.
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
    pub fn cuts(self, grid: HexGrid, drawn: impl Fn(Self) -> bool) -> Cuts {
        let is_cut = |spot: &IVec2| {
            let mut corners = grid.coarser(self.level).corners(self.column(*spot));
            corners.any(|corner| !drawn(Self::containing(grid, corner, self.level)))
        };
        let spots = (0..9).filter(|&part| part != 4).map(|part| IVec2::new(part % 3, part / 3) * (CHUNK / 2));
        Cuts(spots.filter(is_cut).map(Cuts::bit).sum())
    }
}

/// The sides and corners of a patch at which the level of detail changes.
///
/// Hexagons of two sizes cannot interlock. So there, and only there, each patch draws just the part of a border cell
/// that lies within it, and closes it with a skirt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cuts(u16);

impl Cuts {
    fn bit(spot: IVec2) -> u16 {
        let part = |along: i32| i32::from(along > 0) + i32::from(along == CHUNK);
        1 << (part(spot.x) + 3 * part(spot.y))
    }

    /// Whether the cell at a spot of the patch is cut.
    pub fn contains(self, spot: IVec2) -> bool {
        self.0 & Self::bit(spot) != 0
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

//! Square tiles fixed to the surface of a world.

use crate::field::Foot;
use crate::grid::{Aabb, Point, Space, SurfaceGrid, Warp};
use glam::{DVec2, DVec3, I64Vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    /// On a globe, which of the cube's six faces it lies on.
    pub face: u8,
    pub index: I64Vec2,
}

/// Tiles that cover a plane, or a globe as the faces of a cube seen from its centre.
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    pub space: Space,
    /// A tile's side in metres. On a globe that is the most: see [`Warp::Algebraic`].
    pub side: f64,
    grid: SurfaceGrid,
}

impl Tiling {
    pub fn new(space: Space, side: f64) -> Self {
        Self { space, side, grid: SurfaceGrid::new(space, side, Warp::Algebraic) }
    }

    /// The place at altitude 0 that is nearest to `foot`.
    #[inline]
    pub fn project(&self, foot: Foot) -> Foot {
        self.space.project(foot)
    }

    pub fn point(&self, foot: Foot) -> Point {
        Point { foot: self.project(foot), altitude: 0.0 }
    }

    /// The place that is `within` a tile, from 0 to 1 each way. Tiles agree exactly on the borders that they share.
    pub fn foot(&self, tile: Tile, within: DVec2) -> Foot {
        self.grid.foot(tile.face, tile.index.as_dvec2() + within)
    }

    pub fn corners(&self, tile: Tile) -> [Foot; 4] {
        [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|within| self.foot(tile, within))
    }

    /// The tile that a place at altitude 0 lies in.
    #[inline(always)]
    pub fn containing(&self, foot: Foot) -> Tile {
        let (face, index) = self.grid.containing(foot);
        Tile { face, index }
    }

    /// A box that holds all of a tile.
    pub fn bounds(&self, tile: Tile) -> Aabb {
        let corners = self.corners(tile);
        // The surface rises between the corners. Over a chord c its sagitta is c² / 8r, and a diagonal's c² is 2 side².
        let radius = self.space.curvature_radius();
        let bulge = (self.side * self.side / (4.0 * radius)).min(radius);
        let Aabb { min, max } = Aabb::enclosing(corners.iter().copied());
        Aabb { min: min - bulge, max: max + bulge }
    }

    /// Every tile that comes within `reach` of `centre`, and maybe more. Any two tiles always come in the same order.
    pub fn near(&self, centre: DVec3, reach: f64) -> impl Iterator<Item = Tile> + use<> {
        self.under(&Aabb::around(centre, DVec3::splat(reach)))
    }

    /// Every tile that has a foot in a box, and maybe more, in the order of [`Tiling::near`].
    pub fn under(&self, area: &Aabb) -> impl Iterator<Item = Tile> + use<> {
        self.spans(area).flat_map(|(face, [low, high])| {
            (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| Tile { face, index: I64Vec2::new(x, y) }))
        })
    }

    /// The same tiles as faces, each with its least and greatest index.
    pub fn spans(&self, &area: &Aabb) -> impl Iterator<Item = (u8, [I64Vec2; 2])> + use<> {
        let grid = self.grid;
        grid.faces().filter_map(move |face| Some((face, grid.span(face, &area)?)))
    }

    /// The tile one step away, along a side or a diagonal, if there is one.
    pub fn step(&self, tile: Tile, way: I64Vec2) -> Option<Tile> {
        self.grid.step(tile.face, tile.index, way).map(|(face, index)| Tile { face, index })
    }

    /// The distance along the surface between places that are `chord` apart in a straight line.
    pub fn arc(&self, chord: f64) -> f64 {
        self.space.arc(chord)
    }
}

//! Square tiles fixed to the surface of a world, and a cache of what they hold.

use crate::field::Foot;
use crate::grid::{Aabb, Point, Space};
use glam::{DVec2, DVec3, I64Vec2};
use quick_cache::{Weighter, sync::Cache};
use std::{convert::Infallible, fmt, sync::Arc};

/// Feet are brought within this many metres of the origin, however far a warp has thrown them.
const FARTHEST: f64 = 1e12;

/// The most that one cache keeps, in bytes.
const CACHE_BYTES: u64 = 8 << 20;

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
    /// A tile's side in metres. On a globe that is the most: towards the cube's corners they shrink by a third.
    pub side: f64,
    /// Tiles along an edge of the cube.
    across: f64,
}

impl Tiling {
    pub fn new(space: Space, side: f64) -> Self {
        let across = match space {
            Space::Flat => 0.0,
            Space::Globe { radius } => (1.62 * radius / side).ceil(),
        };
        Self { space, side, across }
    }

    /// The place at altitude 0 that is nearest to `foot`.
    pub fn project(&self, foot: Foot) -> Foot {
        match self.space {
            Space::Flat => DVec3::new(foot.x.clamp(-FARTHEST, FARTHEST), 0.0, foot.z.clamp(-FARTHEST, FARTHEST)),
            Space::Globe { .. } => self.space.point(foot).foot,
        }
    }

    pub fn point(&self, foot: Foot) -> Point {
        Point { foot: self.project(foot), altitude: 0.0 }
    }

    /// The place that is `within` a tile, from 0 to 1 each way. Tiles agree exactly on the borders that they share.
    pub fn foot(&self, tile: Tile, within: DVec2) -> Foot {
        let at = tile.index.as_dvec2() + within;
        match self.space {
            Space::Flat => DVec3::new(at.x, 0.0, at.y) * self.side,
            Space::Globe { radius } => {
                let axis = usize::from(tile.face / 2);
                let half = self.across / 2.0;
                let mut on_cube = DVec3::splat(if tile.face % 2 == 1 { 1.0 } else { -1.0 });
                [on_cube[(axis + 1) % 3], on_cube[(axis + 2) % 3]] = spread((at - half) / half).to_array();
                on_cube * (radius / on_cube.length())
            }
        }
    }

    pub fn corners(&self, tile: Tile) -> [Foot; 4] {
        [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|within| self.foot(tile, within))
    }

    /// The tile that a place at altitude 0 lies in.
    pub fn containing(&self, foot: Foot) -> Tile {
        if self.space == Space::Flat {
            return Tile { face: 0, index: (DVec2::new(foot.x, foot.z) / self.side).floor().as_i64vec2() };
        }
        let axis = foot.abs().max_position();
        let slope = DVec2::new(foot[(axis + 1) % 3], foot[(axis + 2) % 3]) / foot[axis].abs();
        Tile { face: 2 * axis as u8 + u8::from(foot[axis] > 0.0), index: self.index(slope) }
    }

    /// The index of the tile of a face that lies in some direction, or nearest to it.
    fn index(&self, slope: DVec2) -> I64Vec2 {
        ((gather(slope) + 1.0) * self.across / 2.0).clamp(DVec2::ZERO, DVec2::splat(self.across - 1.0)).as_i64vec2()
    }

    /// A box that holds all of a tile.
    pub fn bounds(&self, tile: Tile) -> Aabb {
        let corners = self.corners(tile);
        let bulge = match self.space {
            Space::Flat => 0.0,
            Space::Globe { radius } => (self.side * self.side / (4.0 * radius)).min(radius),
        };
        let Aabb { min, max } = Aabb::enclosing(corners.iter().copied());
        Aabb { min: min - bulge, max: max + bulge }
    }

    /// Every tile that comes within `reach` of `centre`, and maybe more. Any two tiles always come in the same order.
    pub fn near(&self, centre: DVec3, reach: f64) -> impl Iterator<Item = Tile> + use<> {
        let tiling = *self;
        let faces = if self.space == Space::Flat { 1 } else { 6 };
        (0..faces).filter_map(move |face| Some((face, tiling.span(face, centre, reach)?))).flat_map(
            |(face, [low, high])| {
                (low.y..=high.y)
                    .flat_map(move |y| (low.x..=high.x).map(move |x| Tile { face, index: I64Vec2::new(x, y) }))
            },
        )
    }

    /// The least and greatest index of the tiles of one face that a ball may touch.
    fn span(&self, face: u8, centre: DVec3, reach: f64) -> Option<[I64Vec2; 2]> {
        let Space::Globe { radius } = self.space else {
            let centre = DVec2::new(centre.x, centre.z);
            return Some([centre - reach, centre + reach].map(|corner| (corner / self.side).floor().as_i64vec2()));
        };
        let axis = usize::from(face / 2);
        let out = if face % 2 == 1 { centre[axis] } else { -centre[axis] };
        // No part of a face is nearer to the plane through the globe's centre than its corners, at 1/√3.
        let near = (out - reach).max(radius * 0.57);
        let far = (out + reach).min(radius);
        let aside = DVec2::new(centre[(axis + 1) % 3], centre[(axis + 2) % 3]);
        let low = ((aside - reach) / near).min((aside - reach) / far);
        let high = ((aside + reach) / near).max((aside + reach) / far);
        (near <= far && low.max_element() <= 1.0 && high.min_element() >= -1.0)
            .then(|| [low, high].map(|slope| self.index(slope)))
    }

    /// The distance along the surface between places that are `chord` apart in a straight line.
    pub fn arc(&self, chord: f64) -> f64 {
        match self.space {
            Space::Globe { radius } if chord > radius / 64.0 => {
                2.0 * radius * libm::asin((chord / (2.0 * radius)).min(1.0))
            }
            _ => chord,
        }
    }
}

/// Moves even steps from -1 to 1 across a cube's face so that they look nearly even from its centre.
fn spread(even: DVec2) -> DVec2 {
    even / ((8.0 - 3.0 * even * even) / 5.0).map(f64::sqrt)
}

/// The inverse of [`spread`].
fn gather(slope: DVec2) -> DVec2 {
    slope / ((5.0 + 3.0 * slope * slope) / 8.0).map(f64::sqrt)
}

/// What tiles hold, worked out once and kept while there is room.
pub struct TileCache<T>(Cache<Tile, Arc<[T]>, Bytes, rustc_hash::FxBuildHasher>);

#[derive(Clone)]
struct Bytes;

impl<T> Weighter<Tile, Arc<[T]>> for Bytes {
    fn weight(&self, _: &Tile, items: &Arc<[T]>) -> u64 {
        (size_of_val(&**items) + 128) as u64
    }
}

impl<T> TileCache<T> {
    pub fn new() -> Self {
        Self(Cache::with(256, CACHE_BYTES, Bytes, Default::default(), Default::default()))
    }

    pub fn get(&self, tile: Tile, fill: impl FnOnce() -> Vec<T>) -> Arc<[T]> {
        let Ok(items) = self.0.get_or_insert_with(&tile, || Ok::<_, Infallible>(fill().into()));
        items
    }
}

impl<T> fmt::Debug for TileCache<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} tiles", self.0.len())
    }
}

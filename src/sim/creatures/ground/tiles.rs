//! The cache of tiles.
//!
//! A tile has a stamp for its land and one for its objects, each a hash of all that decides them in one load. The
//! cache of a new terrain starts with the tiles of the last one as suspects, and takes over each half whose stamp is
//! still the same.

use super::land::Land;
use super::solids::Solids;
use crate::grid::{Aabb, Point, Space, SurfaceGrid, Warp};
use crate::terrain::{Object, Terrain};
use glam::{DVec2, DVec3, I64Vec2};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

/// The altitudes that a tile answers for, in metres.
const SLAB: f64 = 32.0;
/// How many metres under and over those it is sampled, for a step down and for a tall body.
const MARGINS: [f64; 2] = [4.0, 10.0];

/// With this many tiles in use, they become the suspects, and the earlier suspects are dropped. Most take 8 KiB.
const MOST: usize = 2500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileKey {
    face: u8,
    square: I64Vec2,
    slab: i32,
}

pub struct Tile {
    pub land: Arc<Land>,
    pub solids: Arc<Solids>,
    /// Of those two.
    stamps: [u64; 2],
}

/// Where a tile lies.
pub struct TileArea {
    space: Space,
    grid: SurfaceGrid,
    key: TileKey,
    /// Those that are sampled.
    pub altitudes: [f64; 2],
    /// It holds all of the tile, and a body's width round it.
    pub bounds: Aabb,
}

/// The tiles of one terrain. A tile enters whole or not at all, so work that is cancelled leaves it sound.
pub struct Tiles {
    terrain: Arc<Terrain>,
    grid: SurfaceGrid,
    ground_fingerprint: u128,
    held: Mutex<Generations>,
}

#[derive(Default)]
struct Generations {
    in_use: FxHashMap<TileKey, Arc<Tile>>,
    suspects: FxHashMap<TileKey, Suspect>,
}

/// What may serve again of a tile.
#[derive(Clone)]
struct Suspect {
    land: Arc<Land>,
    /// An earlier load's are of no use, and would keep its models in memory.
    solids: Option<Arc<Solids>>,
    stamps: [u64; 2],
}

impl Generations {
    fn suspects_from_use(&self) -> impl Iterator<Item = (TileKey, Suspect)> {
        let suspect = |Tile { land, solids, stamps }: &Tile| Suspect {
            land: land.clone(),
            solids: Some(solids.clone()),
            stamps: *stamps,
        };
        self.in_use.iter().map(move |(&key, tile)| (key, suspect(tile)))
    }
}

impl Tile {
    pub fn stamp(&self) -> u64 {
        self.stamps[0] ^ self.stamps[1]
    }
}

impl TileArea {
    /// In metres. On a globe no tile is wider at altitude 0.
    pub const SIDE: f64 = 16.0;

    fn new(space: Space, grid: SurfaceGrid, key: TileKey) -> Self {
        let bottom = f64::from(key.slab) * SLAB;
        let altitudes = [bottom - MARGINS[0], bottom + SLAB + MARGINS[1]];
        let foot = |index: i32| key.square.as_dvec2() + DVec2::new((index % 3).into(), (index / 3).into()) / 2.0;
        let feet = Aabb::enclosing((0..9).map(|index| grid.foot(key.face, foot(index))));
        let Aabb { min, max } = space.above(&feet, altitudes);
        Self { space, grid, key, altitudes, bounds: Aabb { min: min - 2.0, max: max + 2.0 } }
    }

    /// The foot at a place in it, whose coordinates run from 0 to 1.
    pub fn foot(&self, place: DVec2) -> DVec3 {
        self.grid.foot(self.key.face, self.key.square.as_dvec2() + place)
    }

    pub fn centre(&self) -> DVec3 {
        self.space.position(Point { foot: self.foot(DVec2::splat(0.5)), altitude: self.altitudes[1] })
    }

    /// The metres from [`Self::centre`] to the farthest corner at that altitude, which is its highest.
    pub fn radius(&self) -> f64 {
        let corner = |place| self.space.position(Point { foot: self.foot(place), altitude: self.altitudes[1] });
        let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(corner);
        corners.iter().map(|corner| corner.distance(self.centre())).fold(0.0, f64::max)
    }
}

impl Tiles {
    pub fn new(terrain: &Arc<Terrain>, earlier: Option<&Self>) -> Self {
        let mut held = Generations::default();
        if let Some(earlier) = earlier {
            let earlier = earlier.held.lock();
            if earlier.suspects.len() + earlier.in_use.len() <= 2 * MOST {
                held.suspects = earlier.suspects.clone();
            }
            held.suspects.extend(earlier.suspects_from_use());
        }
        if earlier.is_some_and(|earlier| !Arc::ptr_eq(earlier.terrain.blueprint(), terrain.blueprint())) {
            held.suspects.values_mut().for_each(|suspect| suspect.solids = None);
        }
        Self {
            terrain: terrain.clone(),
            grid: SurfaceGrid::new(terrain.space(), TileArea::SIDE, Warp::Algebraic),
            ground_fingerprint: terrain.ground_fingerprint(),
            held: Mutex::new(held),
        }
    }

    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain
    }

    #[inline]
    pub(super) fn key(&self, point: Point) -> TileKey {
        let (face, square) = self.grid.containing(point.foot);
        TileKey { face, square, slab: (point.altitude / SLAB).floor() as i32 }
    }

    pub(super) fn get(&self, key: TileKey) -> Arc<Tile> {
        let held = self.held.lock();
        if let Some(tile) = held.in_use.get(&key) {
            return tile.clone();
        }
        let suspect = held.suspects.get(&key).cloned();
        drop(held);
        let tile = Arc::new(self.build(key, suspect.as_ref()));
        let mut held = self.held.lock();
        if held.in_use.len() >= MOST {
            held.suspects = held.suspects_from_use().collect();
            held.in_use.clear();
        }
        held.in_use.insert(key, tile.clone());
        tile
    }

    fn build(&self, key: TileKey, suspect: Option<&Suspect>) -> Tile {
        let terrain = &*self.terrain;
        let edits = terrain.edits();
        let area = TileArea::new(terrain.space(), self.grid, key);
        let edited = edits.stamp(&area.bounds);
        let flooded = terrain.floods().shown_in(&area.bounds, 0).stamp();
        let reach = f64::from(Object::MAX_SOLID_REACH);
        let origins = Aabb { min: area.bounds.min - reach, max: area.bounds.max + reach };
        let cleared = edits.stamp(&terrain.scatterer().stem_bounds(&origins));
        let hash = |parts: &[u64]| xxh3_64(bytemuck::cast_slice(parts));
        let stamps = [
            hash(&[self.ground_fingerprint as u64, (self.ground_fingerprint >> 64) as u64, edited, flooded]),
            hash(&[cleared, edits.placed_stamp(&origins), edits.removal_stamp(&origins)]),
        ];
        let unchanged = |half: usize| suspect.filter(|tile| tile.stamps[half] == stamps[half]);
        Tile {
            land: unchanged(0).map_or_else(
                || Arc::new(Land::sample(terrain, &area, edited != 0, flooded != 0)),
                |it| it.land.clone(),
            ),
            solids: unchanged(1)
                .and_then(|it| it.solids.clone())
                .unwrap_or_else(|| Arc::new(Solids::gather(terrain, &area))),
            stamps,
        }
    }
}

//! Columns of cells in tiles of 32 × 32, for each kind of [`Cells`](crate::grid::Cells). The rest of the module serves both.

use super::gaps::{Air, Waters};
use crate::grid::{Aabb, CHUNK, ChunkKey, Column, HexGrid, Patch, SIDE};
use crate::terrain::smooth::Smooth;
use crate::terrain::water::WaterColumn;
use crate::terrain::{HexColumns, Run, Slab, Terrain};
use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};
use smallvec::{SmallVec, smallvec};

/// A globe's patch. A flat world's tiles and columns are named in the same way, by x and z, with one root.
pub type Tile = Patch;

/// How many columns a tile has numbers for, its *places*: 33 × 33, of which it owns about 32 × 32.
pub const PLACES: usize = (HexColumns::SIDE * HexColumns::SIDE) as usize;

/// The coarsest tiles that are asked whether they have edits and water. They are 128 columns wide.
pub const DISTRICT: u8 = 2;

/// The feet within some metres of a centre, in a straight line.
#[derive(Clone, Copy, Debug)]
pub struct Disc {
    pub centre: DVec3,
    pub radius: f64,
}

impl Disc {
    pub fn grown(self, metres: f64) -> Self {
        Self { radius: self.radius + metres, ..self }
    }

    pub fn holds(self, foot: DVec3) -> bool {
        foot.distance_squared(self.centre) <= self.radius * self.radius
    }

    pub fn meets(self, other: Self) -> bool {
        self.grown(other.radius).holds(other.centre)
    }
}

pub fn place(tile: Tile, column: Column) -> usize {
    (column.at - tile.index * CHUNK).dot(IVec2::new(1, HexColumns::SIDE)) as usize
}

/// The inverse of [`place`].
pub fn column(tile: Tile, place: usize) -> Column {
    tile.column(IVec2::new(place as i32 % HexColumns::SIDE, place as i32 / HexColumns::SIDE))
}

/// The bits of the cells of a run that lie in a slab, the lowest cell first.
pub fn bits(run: Run, slab: i32) -> u32 {
    let below = |end: i32| ((1u64 << end.saturating_sub(slab * CHUNK).clamp(0, CHUNK)) - 1) as u32;
    below(run.high) & !below(run.low)
}

/// The first cell that is sampled at or above an altitude. Cell `n` is sampled `lift` metres above the altitude `n`.
pub fn first_cell_from(altitude: f32, lift: f32) -> i32 {
    (altitude - lift).ceil().clamp(-1e9, 1e9) as i32
}

/// What floods need to know of the cells. A column always goes by its owner's name.
pub trait Tiling {
    /// Tiles of at least the level [`DISTRICT`], which between them cover a disc.
    fn roots(&self, area: Disc) -> Vec<Tile>;

    /// It holds the feet of a tile's columns, and of their neighbours.
    fn disc(&self, tile: Tile) -> Disc;

    /// A box round the same between two altitudes.
    fn bounds(&self, tile: Tile, altitudes: [f64; 2]) -> Aabb;

    /// The finest tile that owns a column.
    fn tile(&self, column: Column) -> Tile;

    fn owns(&self, tile: Tile, local: IVec2) -> bool;

    fn foot(&self, column: Column) -> DVec3;

    /// The columns that share a side with one.
    fn beside(&self, column: Column) -> SmallVec<[Column; 6]>;

    /// The columns whose cells decide what is over a foot.
    fn deciding(&self, foot: DVec3) -> SmallVec<[Column; 4]>;

    /// The cells that count as some natural water's, where they are air.
    fn held(&self, water: WaterColumn) -> Run;

    fn waters(&self, terrain: &Terrain, tile: Tile) -> Waters;

    /// The air of a tile's 32 cells from the altitude `32 · slab` up, edits included.
    fn air(&self, terrain: &Terrain, tile: Tile, slab: i32) -> Air;
}

fn chunk(tile: Tile, slab: i32) -> ChunkKey {
    ChunkKey { level: tile.level, index: IVec3::new(tile.index.x, slab, tile.index.y) }
}

impl Tiling for Smooth {
    fn roots(&self, area: Disc) -> Vec<Tile> {
        let [first, last] =
            [-area.radius, area.radius].map(|reach| ChunkKey::containing(area.centre + reach, DISTRICT));
        let row = |z| (first.index.x..=last.index.x).map(move |x| IVec2::new(x, z));
        (first.index.z..=last.index.z).flat_map(row).map(|index| Tile { level: DISTRICT, root: 0, index }).collect()
    }

    fn disc(&self, tile: Tile) -> Disc {
        let Aabb { min, max } = chunk(tile, 0).bounds();
        Disc { centre: min.midpoint(max).with_y(0.0), radius: 0.76 * (max.x - min.x) }
    }

    fn bounds(&self, tile: Tile, [low, high]: [f64; 2]) -> Aabb {
        let Aabb { min, max } = chunk(tile, 0).bounds();
        Aabb { min: (min - 1.0).with_y(low), max: (max + 1.0).with_y(high) }
    }

    fn tile(&self, column: Column) -> Tile {
        Tile { level: 0, root: 0, index: column.at.div_euclid(IVec2::splat(CHUNK)) }
    }

    fn owns(&self, _: Tile, local: IVec2) -> bool {
        local.max_element() < CHUNK
    }

    fn foot(&self, column: Column) -> DVec3 {
        DVec3::new(column.at.x.into(), 0.0, column.at.y.into())
    }

    fn beside(&self, column: Column) -> SmallVec<[Column; 6]> {
        let steps = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        steps.into_iter().map(|step| Column { root: 0, at: column.at + step }).collect()
    }

    fn deciding(&self, foot: DVec3) -> SmallVec<[Column; 4]> {
        let first = foot.xz().floor().as_ivec2();
        let last = foot.xz().ceil().as_ivec2();
        let row = |z| (first.x..=last.x).map(move |x| Column { root: 0, at: IVec2::new(x, z) });
        (first.y..=last.y).flat_map(row).collect()
    }

    /// Water that is too shallow to cover a sample counts as having the one above it.
    fn held(&self, water: WaterColumn) -> Run {
        let low = first_cell_from(water.floor, 0.0);
        Run { low, high: first_cell_from(water.level, 0.0).max(low + 1) }
    }

    fn waters(&self, terrain: &Terrain, tile: Tile) -> Waters {
        let indices = HexColumns::locals().map(|local| (local.y as usize + 1) * SIDE + local.x as usize + 1);
        Waters::of(terrain, &terrain.generator().columns(chunk(tile, 0)), &indices.collect::<Vec<_>>())
    }

    fn air(&self, terrain: &Terrain, tile: Tile, slab: i32) -> Air {
        let voxels = terrain.generator().voxels(chunk(tile, slab));
        let solid = voxels.signs();
        let mut cells = vec![0; PLACES];
        for y in 0..CHUNK as usize {
            for (row, signs) in cells.chunks_mut(HexColumns::SIDE as usize).zip(&solid.layer(y + 1)[1..]) {
                for (x, cells) in row.iter_mut().enumerate() {
                    *cells |= ((!signs >> (x + 1)) as u32 & 1) << y;
                }
            }
        }
        Air { cells, floors: voxels.floors() }
    }
}

impl Tiling for HexGrid {
    fn roots(&self, _: Disc) -> Vec<Tile> {
        Patch::coarsest(*self).collect()
    }

    fn disc(&self, tile: Tile) -> Disc {
        let (middle, spread) = tile.cap(*self);
        Disc { centre: middle * self.radius, radius: spread * self.radius }
    }

    fn bounds(&self, tile: Tile, altitudes: [f64; 2]) -> Aabb {
        tile.bounds(*self, altitudes)
    }

    /// A patch owns its sides of least y and greatest x. The clamp gives the poles to the patches at their corners.
    fn tile(&self, column: Column) -> Tile {
        let at = (column.at - IVec2::X).clamp(IVec2::ZERO, IVec2::new(self.n, 2 * self.n) - 1);
        Tile { level: 0, root: column.root, index: at / CHUNK }
    }

    fn owns(&self, tile: Tile, local: IVec2) -> bool {
        tile.owns(*self, local)
    }

    fn foot(&self, column: Column) -> DVec3 {
        HexGrid::foot(*self, column)
    }

    fn beside(&self, column: Column) -> SmallVec<[Column; 6]> {
        SmallVec::from_slice(&self.neighbours(column))
    }

    fn deciding(&self, foot: DVec3) -> SmallVec<[Column; 4]> {
        smallvec![self.column_at(foot)]
    }

    fn held(&self, water: WaterColumn) -> Run {
        Run { low: first_cell_from(water.floor, 0.5), high: first_cell_from(water.level, 0.5) }
    }

    fn waters(&self, terrain: &Terrain, tile: Tile) -> Waters {
        Waters::of(terrain, &terrain.generator().hex_columns(*self, tile).columns, &Vec::from_iter(0..PLACES))
    }

    fn air(&self, terrain: &Terrain, tile: Tile, slab: i32) -> Air {
        let solids = Slab::solids(terrain, *self, tile, slab);
        let air = |place| solids.of(place).iter().fold(u32::MAX, |air, &run| air & !bits(run, slab));
        Air { cells: (0..PLACES).map(air).collect(), floors: Default::default() }
    }
}

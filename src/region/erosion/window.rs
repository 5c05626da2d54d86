//! Where the rasters of each level lie.

use super::Erosion;
use super::raster::{APRON, CELLS, CORE, Raster, WIDTH, each};
use crate::field::Foot;
use crate::grid::Chart;
use glam::{DVec2, I64Vec2, Vec2};

/// Where a tile's raster lies. Cell 0 of every level is the middle of a node on a plane, and of tile 0. Then half of
/// the tiles along an axis lie within one tile of the level before, apron and all.
pub struct Window {
    pub chart: Chart,
    /// In metres.
    pub cell: f64,
    /// The metres from the chart's middle to cell 0, along each axis.
    offset: f64,
    /// Its first cell, among all those of its level.
    pub origin: I64Vec2,
}

impl Window {
    pub fn new(erosion: &Erosion, chart: Chart, level: u8, tile: I64Vec2) -> Self {
        let origin = tile * CORE as i64 - (CORE / 2 + APRON) as i64;
        Self { chart, cell: erosion.cell(level), offset: erosion.nodes.side / 2.0, origin }
    }

    /// The tile whose core has a cell of its level.
    #[inline(always)]
    pub fn tile_of(cell: I64Vec2) -> I64Vec2 {
        (cell + CORE as i64 / 2) >> CORE.ilog2()
    }

    /// The foot at a place in the raster, in cells.
    #[inline(always)]
    pub fn foot(&self, x: i64, y: i64) -> Foot {
        self.chart.foot((self.origin + I64Vec2::new(x, y)).as_dvec2() * self.cell + self.offset)
    }

    /// The foot of each cell.
    pub fn feet(&self) -> Vec<Foot> {
        let mut feet = Vec::with_capacity(CELLS);
        (0..WIDTH as i64).for_each(|y| feet.extend((0..WIDTH as i64).map(|x| self.foot(x, y))));
        feet
    }

    /// A hash for each cell, which is the same in every window that has it.
    pub fn hashes(&self, salt: u32) -> Raster<u32> {
        let salt = salt.wrapping_add(u32::from(self.chart.face) << 28);
        let [x, y] = self.origin.to_array().map(|first| first as u32);
        each!(|i| super::hash_of(
            x.wrapping_add(i as u32 % WIDTH as u32),
            y.wrapping_add(i as u32 / WIDTH as u32),
            salt
        ))
    }

    /// The inverse of [`Window::foot`], rounded to where it is exact in any raster that is near.
    pub fn place(&self, foot: Foot) -> Vec2 {
        let cells: DVec2 = ((self.chart.place(foot) - self.offset) / self.cell * 256.0 + 0.5).floor() / 256.0;
        (cells - self.origin.as_dvec2()).as_vec2()
    }
}

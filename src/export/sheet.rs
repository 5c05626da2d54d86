//! Where the pixels of a picture from above lie.

use super::Area;
use crate::grid::{Point, Space};
use glam::DVec2;
use rayon::prelude::*;
use std::ops::Range;

/// The side of the squares of pixels that are sampled together.
const TILE: usize = 32;

/// An area laid on pixels. Flat, columns run along +x and rows along +z. On a globe, north is up and east is right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sheet {
    pub space: Space,
    /// Width and height.
    pub size: [usize; 2],
    /// The centre of the first pixel, and the step to the next column and row, as (x, z) or (longitude, latitude).
    first: DVec2,
    step: DVec2,
}

impl Sheet {
    /// The pixels fill the area.
    pub fn covering(space: Space, area: &Area, size: [usize; 2]) -> Self {
        let (start, span) = Self::frame(space, area);
        let step = span / DVec2::from(size.map(|side| side as f64));
        Self { space, size, first: start + step / 2.0, step }
    }

    /// The corner pixels' centres are the area's corners.
    pub fn spanning(space: Space, area: &Area, size: [usize; 2]) -> Self {
        let (first, span) = Self::frame(space, area);
        Self { space, size, first, step: span / DVec2::from(size.map(|side| (side.max(2) - 1) as f64)) }
    }

    /// An area's width and height in metres. On a globe the width is as at the equator.
    pub fn extent(space: Space, area: &Area) -> DVec2 {
        Self::frame(space, area).1.abs() * Self::unit(space)
    }

    fn frame(space: Space, Area { low, high, .. }: &Area) -> (DVec2, DVec2) {
        match space {
            Space::Flat => (*low, high - low),
            Space::Globe { .. } => (DVec2::new(low.y, high.x), DVec2::new(high.y - low.y, low.x - high.x)),
        }
    }

    fn unit(space: Space) -> f64 {
        match space {
            Space::Flat => 1.0,
            Space::Globe { radius } => radius.to_radians(),
        }
    }

    /// The point at altitude 0 under a place on the picture. Pixels' centres are at whole numbers.
    pub fn point(&self, pixel: DVec2) -> Point {
        let DVec2 { x, y } = self.first + pixel * self.step;
        self.space.locate(if self.space == Space::Flat { [x, y] } else { [y, x] })
    }

    /// The metres from a pixel in this row to the next across, and down.
    pub fn pitch(&self, row: usize) -> DVec2 {
        let latitude = if self.space == Space::Flat { 0.0 } else { self.first.y + row as f64 * self.step.y };
        self.step.abs() * Self::unit(self.space) * DVec2::new(libm::cos(latitude.to_radians()).max(0.01), 1.0)
    }

    /// Bands of rows, of a height that suits [`Sheet::sample`].
    pub fn bands(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let [width, height] = self.size;
        let rows = TILE * (TILE * 16 * rayon::current_num_threads()).div_ceil(width);
        (0..height).step_by(rows).map(move |top| top..height.min(top + rows))
    }

    /// A value for each pixel of some rows, from all threads. `sample` gets neighbours, and gives a value for each.
    pub fn sample<T: Clone + Send>(&self, rows: Range<usize>, sample: impl Fn(&[Point]) -> Vec<T> + Sync) -> Vec<T> {
        let (width, across) = (self.size[0], self.size[0].div_ceil(TILE));
        let columns = |tile: usize| tile % across * TILE..width.min((tile % across + 1) * TILE);
        let tile = |tile: usize| {
            let top = rows.start + tile / across * TILE;
            let pixels = (top..rows.end.min(top + TILE)).flat_map(|row| columns(tile).map(move |column| (column, row)));
            sample(&pixels.map(|(column, row)| self.point(DVec2::new(column as f64, row as f64))).collect::<Vec<_>>())
        };
        let tiles: Vec<_> = (0..across * rows.len().div_ceil(TILE)).into_par_iter().with_max_len(1).map(tile).collect();
        let mut values = Vec::with_capacity(width * rows.len());
        for row in 0..rows.len() {
            for tile in row / TILE * across..(row / TILE + 1) * across {
                let length = columns(tile).len();
                values.extend_from_slice(&tiles[tile][row % TILE * length..][..length]);
            }
        }
        values
    }
}
